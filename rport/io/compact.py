"""Vectors that R stores by a recipe (ALTREP): sequences, wrappers and numbers due to be text."""

from collections.abc import Callable

import numpy as np

from rport._format.atomic import as_text
from rport._format.numbers import using_scipen
from rport.io.decode_vectors import flat
from rport.io.values import NULL, RValue, strings

_SEQUENCES = {"compact_intseq": ("integer", np.int32), "compact_realseq": ("double", np.float64)}


def expand(
    form: RValue, state: RValue, spend: Callable[[int], None], spend_strings: Callable[[int], None]
) -> RValue:
    """The vector written out, or NULL if only the package that made it knows the recipe."""
    name, package = (part.inside.names[0] for _, part in list(form.pairs())[:2] if part.inside)
    if package != "base":
        return NULL
    if name in _SEQUENCES:
        kind, dtype = _SEQUENCES[name]
        length, start, step = map(int, state.data)
        spend(8 * length)
        return RValue(kind, (start + step * np.arange(length)).astype(dtype, copy=False))
    if state.inside is None or not state.inside.parts or state.inside.parts[0].inside:
        return NULL
    vector = state.inside.parts[0]
    if name.startswith("wrap_"):
        return RValue(vector.kind, vector.data)
    if name != "deferred_string":
        return NULL
    spend_strings(len(vector))
    return _as_character(vector, state.inside.rest)


def _as_character(numbers: RValue, scipen: RValue) -> RValue:
    """R writes the numbers under the options that held when ``as.character`` was called."""
    with using_scipen(int(scipen.data[0])):
        texts = as_text(flat(numbers)).tolist()
    for mark in scipen.attribute("OutDec").data:
        texts = [text and text.replace(".", mark) for text in texts]
    return strings(texts)
