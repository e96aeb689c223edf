"""R's sums along the rows of a matrix and along a vector, which it takes in long doubles."""

import numpy as np

from rport._core.types import Floats
from rport._kernels.extended import extend, narrow
from rport._kernels.jit import kernel


@kernel
def long_row_sums(values: Floats) -> Floats:
    """R's ``rowSums``."""
    sums = np.empty(len(values))
    for row in range(len(values)):
        total = extend(0.0)
        for column in range(values.shape[1]):
            total += extend(values[row, column])
        sums[row] = narrow(total)
    return sums


@kernel
def long_cumsum(values: Floats) -> Floats:
    """R's ``cumsum``."""
    sums = np.empty(len(values))
    total = extend(0.0)
    for at in range(len(values)):
        total += extend(values[at])
        sums[at] = narrow(total)
    return sums
