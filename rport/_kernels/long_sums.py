"""R's sums of short columns and along a vector, which it takes in long doubles."""

import numpy as np

from rport._core.types import Floats
from rport._kernels.extended import extend, narrow
from rport._kernels.jit import borrowing_kernel, kernel
from rport._kernels.simd import peek, poke


@borrowing_kernel
def short_column_sums(
    x: Floats, row_step: int, column_step: int, n: int, average: bool, out: Floats
) -> None:
    """R's sums or means of as many columns as `out` holds. The CPU overlaps the short ones."""
    for j in range(len(out)):
        total = extend(0.0)
        for i in range(n):
            total += extend(peek(x, i * row_step + j * column_step))
        if average:
            total /= extend(n)
        poke(out, j, narrow(total))


@kernel
def long_cumsum(values: Floats) -> Floats:
    """R's ``cumsum``."""
    sums = np.empty(len(values))
    total = extend(0.0)
    for at in range(len(values)):
        total += extend(values[at])
        sums[at] = narrow(total)
    return sums
