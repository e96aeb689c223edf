"""A checksum of a matrix that depends on each value and its place, but not on the memory order.

It tells whether a table still holds the values that `scale` made. It is no defence against forgery.
Pickles hold these sums, so the formula must never change.
"""

from typing import Any

import numpy as np

from rport._core.inputs import frozen
from rport._core.types import Floats
from rport._kernels.jit import kernel, step
from rport._runtime.threads import for_each, spans

MODULUS = 2**64

_KEY_STEP = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, as in Fibonacci hashing.
"""Cell (i, j) of p columns has the key ``(i * p + j + 1) * _KEY_STEP``."""
_HALF = np.uint64(32)
_LOW_HALF = np.uint64(2**32 - 1)
_CELLS_PER_PIECE = 2**20


def checksum(values: Floats) -> int:
    """The sum of all cells' terms, modulo 2^64."""
    if not values.size:
        return 0
    by_row = values.flags.c_contiguous
    lines, width = values.shape if by_row else values.shape[::-1]
    bits = frozen(values.ravel("C" if by_row else "F").view(np.uint64))
    parts = for_each(
        lambda span: int(checksum_lines(bits, width, by_row, *span)),
        spans(lines, _CELLS_PER_PIECE // width),
        "checksum",
    )
    return sum(parts) % MODULUS


@kernel
def checksum_lines(bits: Any, width: int, by_row: bool, start: int, stop: int) -> Any:
    """The sum for lines start..stop-1 of a matrix's memory, each `width` long."""
    if by_row:
        return _sum_run(bits[start * width : stop * width], start * width, 1)
    total = np.uint64(0)
    for column in range(start, stop):
        total += _sum_run(bits[column * width : (column + 1) * width], column, len(bits) // width)
    return total


@step
def _sum_run(bits: Any, first_cell: int, stride: int) -> Any:
    """The sum for cells that lie `stride` apart when the matrix is read row by row."""
    key = np.uint64(first_cell + 1) * _KEY_STEP
    key_step = np.uint64(stride) * _KEY_STEP
    total = np.uint64(0)
    for at in range(len(bits)):
        keyed = bits[at] ^ key
        # The product keeps two changes from cancelling each other.
        total += (keyed >> _HALF) * (keyed & _LOW_HALF) + keyed
        key += key_step
    return total
