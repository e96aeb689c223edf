"""R's ``colSums(w * x)``."""

from typing import Any

import numpy as np

from rport._kernels.extended import extend, join, split
from rport._kernels.jit import kernel

_BAND = 128  # Rows that stay in the cache while each column is added up.


@kernel
def weighted_column_sums(source: Any, row_step: int, column_step: int, weights: Any, p: int) -> Any:
    """Each product is rounded to a double, and the products are added in long double."""
    high, low = np.zeros(p), np.zeros(p)
    for first in range(0, len(weights), _BAND):
        for j in range(p):
            total = join(high[j], low[j])
            for i in range(first, min(first + _BAND, len(weights))):
                total += extend(weights[i] * source[i * row_step + j * column_step])
            high[j], low[j] = split(total)
    return high
