"""`rport._core.checksum` for some lines of a matrix, taken while they are still in the cache."""

from typing import Any

import numpy as np

from rport._core.checksum import KEY_STEP, cell_term
from rport._kernels.jit import kernel, step

_cell_term = step(cell_term)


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
    key = np.uint64(first_cell + 1) * KEY_STEP
    key_step = np.uint64(stride) * KEY_STEP
    total = np.uint64(0)
    for at in range(len(bits)):
        total += _cell_term(bits[at], key)
        key += key_step
    return total
