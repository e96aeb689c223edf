"""R's ``factor``: the distinct values of a vector, in R's order."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport import _format
from rport._core.inputs import as_pandas
from rport._core.memory import fits, require_copies, require_memory
from rport._core.types import Floats, Ints
from rport.base.collation import english_order

# Two doubles that differ by more than this are never written alike to 15 digits.
_WRITTEN_APART = 1e-13
# Peak bytes, rounded up from what tracemalloc shows when all values differ. A hash table that has
# just doubled takes the most.
_BYTES_PER_VALUE = 24
_BYTES_PER_NUMBER_LEVEL = 80
_BYTES_PER_TEXT_LEVEL = 400
_HASHED_AT_ONCE = 2**16


class Factor(NamedTuple):
    """Each value's place among the levels, or -1 for NA."""

    codes: Ints
    levels: pd.Index
    was_factor: bool = False
    merged: bool = False
    """Whether distinct values that R writes alike became one level."""


def as_factor(values: Any, name: str = "x") -> pd.Categorical:
    """R's ``as.factor``: text in R's order, numbers rising, and a categorical's own levels."""
    factor = read_factor(as_pandas(values, name), name)
    return pd.Categorical.from_codes(factor.codes, factor.levels)


def read_factor(x: Any, name: str) -> Factor:
    """The factor of a Series, or of the cells of an array or frame, column by column."""
    require_copies(x.size, name, 3)
    if not isinstance(x, pd.Series):
        x = np.asarray(x).ravel(order="F")
    if isinstance(x.dtype, pd.CategoricalDtype):
        return Factor(x.cat.codes.to_numpy(dtype=np.int64), x.cat.categories, was_factor=True)
    is_whole = isinstance(x.dtype, np.dtype) and x.dtype.kind == "i"
    if is_whole and x.size and (counted := _by_counting(np.asarray(x))):
        return counted
    try:
        _require_room_for_levels(x, name)
        codes, distinct = pd.factorize(x)
    except TypeError:
        raise TypeError(f"`{name}` must hold single values, such as numbers or text") from None
    levels = pd.Index(distinct).infer_objects()
    kind, values = _format.read_atomic(levels)
    if kind == "character" and levels.dtype.kind not in "Mm":
        order = np.array(english_order(values.tolist()), dtype=np.int64)
        levels = pd.Index(values)
    else:
        order = levels.argsort()
    levels = levels[order]
    place = np.arange(len(levels))
    if kind == "character" or (kind == "numeric" and _has_near_ties(values[order])):
        place, _ = pd.factorize(_format.as_text(levels))  # What R writes alike is one level.
        levels = levels[np.unique(place, return_index=True)[1]]
    recoded = np.full(len(order) + 1, -1)
    recoded[order] = place
    return Factor(recoded[codes], levels, merged=len(levels) < len(order))


def _by_counting(values: Ints) -> Factor | None:
    """The factor of small whole numbers, as the labels of clusters are, with no hashing."""
    low, high = int(values.min()), int(values.max())
    if max(-low, high) > values.size:
        return None
    offsets = np.subtract(values, low, dtype=np.int64)
    occurs = np.bincount(offsets) > 0
    levels = pd.Index((np.flatnonzero(occurs) + low).astype(values.dtype))
    return Factor(offsets if occurs.all() else (occurs.cumsum() - 1)[offsets], levels)


def _require_room_for_levels(x: Any, name: str) -> None:
    """Levels take far more memory than values. They are counted only if their number may matter."""
    per_level = _BYTES_PER_TEXT_LEVEL if x.dtype.kind in "OUS" else _BYTES_PER_NUMBER_LEVEL
    for_codes = _BYTES_PER_VALUE * x.size
    if fits(for_codes + per_level * x.size):
        return
    hashes = np.empty(x.size, np.uint64)
    values = pd.Series(x, copy=False)
    for start in range(0, x.size, _HASHED_AT_ONCE):
        part = slice(start, start + _HASHED_AT_ONCE)
        hashes[part] = pd.util.hash_pandas_object(values.iloc[part], index=False)
    hashes.sort()
    count = 1 + np.count_nonzero(hashes[1:] != hashes[:-1])
    del hashes
    require_memory(
        for_codes + per_level * count,
        f"Counting the {count:,} distinct values of `{name}`",
        "round or group the values first",
    )


def _has_near_ties(rising: Floats) -> bool:
    return bool(np.isclose(rising[1:], rising[:-1], rtol=_WRITTEN_APART, atol=0).any())
