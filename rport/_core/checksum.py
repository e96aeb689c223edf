"""A checksum of a matrix that depends on each value and its place, but not on the memory order.

It tells whether a table still holds the values that `scale` made. It is no defence against forgery.
Pickles hold these sums, so the formula must never change.
"""

from typing import Any

import numpy as np

from rport._core.types import Floats

KEY_STEP = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, as in Fibonacci hashing.
"""Cell (i, j) of p columns has the key ``(i * p + j + 1) * KEY_STEP``."""
MODULUS = 2**64

_HALF = np.uint64(32)
_LOW_HALF = np.uint64(2**32 - 1)
_BLOCK = 2**14  # Cells whose working copies stay in the cache.


def cell_term(bits: Any, key: Any) -> Any:
    """What a cell adds to the sum. The product keeps two changes from cancelling each other."""
    keyed = bits ^ key
    return (keyed >> _HALF) * (keyed & _LOW_HALF) + keyed


def checksum(values: Floats) -> int:
    """The sum of all cells' terms, modulo 2^64."""
    n, p = values.shape
    lines, keys_down, keys_across = values.view(np.uint64), _keys(n, p), _keys(p, 1) + KEY_STEP
    if not values.flags.c_contiguous:
        lines, keys_down, keys_across = lines.T, keys_across, keys_down
    height = max(1, _BLOCK // max(1, len(keys_across)))
    total = 0
    for top in range(0, len(keys_down), height):
        for left in range(0, len(keys_across), _BLOCK):
            down, across = slice(top, top + height), slice(left, left + _BLOCK)
            keys = keys_down[down, None] + keys_across[across]
            total += int(cell_term(lines[down, across], keys).sum())
    return total % MODULUS


def _keys(count: int, stride: int) -> Any:
    return np.arange(count, dtype=np.uint64) * np.uint64(stride) * KEY_STEP
