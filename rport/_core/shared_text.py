"""A quick proof that two indexes of text have no label in common."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_WORD = 8
_BLOCK = 2**14  # Labels whose arrays stay in the CPU's cache.
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Odd, so that a product loses no bit.


def share_no_text(first: pd.Index, second: pd.Index) -> bool:
    """True only if no label is in both. For long labels that are much alike, False proves nothing.

    Each index must hold some text, and nothing else.
    """
    if not all(getattr(x.dtype, "storage", None) == "pyarrow" for x in (first, second)):
        return set(first.to_numpy()).isdisjoint(second.to_numpy())
    if _sorts_before(first, second) or _sorts_before(second, first):
        return True
    return not pd.Index(_fingerprints(first), copy=False).isin(_fingerprints(second)).any()


def _sorts_before(first: pd.Index, second: pd.Index) -> bool:
    """As cell1, cell2 and gene1, gene2 do. If they do not, their ends mostly show it."""
    return max(first[0], first[-1]) < min(second[0], second[-1]) and first.max() < second.min()


def _fingerprints(labels: Any) -> NDArray[np.uint64]:
    """A number for each of Arrow's strings, from its first, middle and last eight bytes."""
    strings = labels.array.__arrow_array__().cast("large_string").combine_chunks()
    _, offsets, text = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1, _WORD * strings.offset)
    padded = bytes(text[bounds[0] : bounds[-1]]) + bytes(_WORD)
    word_at = np.ndarray(len(padded) - _WORD + 1, "<u8", padded, strides=(1,))
    found = np.zeros(len(strings), np.uint64)
    for at in range(0, len(found), _BLOCK):
        mixed, edges = found[at : at + _BLOCK], bounds[at : at + _BLOCK + 1] - bounds[0]
        spare = np.diff(edges) - _WORD
        last = np.maximum(spare, 0)
        bits_past_end = (8 * (last - spare)).view(np.uint64)
        for shift in (0, last >> 1, last):
            mixed += word_at[edges[:-1] + shift] << bits_past_end
            mixed ^= mixed >> 32
            mixed *= _MIXER
    return found
