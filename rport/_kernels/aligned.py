"""Work space for vector instructions."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LINE = 64  # Bytes in a cache line.


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """Zeros that begin at a cache line, so that no vector of them lies in two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LINE, np.uint8)
    start = -memory.__array_interface__["data"][0] % _LINE
    return memory[start : start + size].view(dtype).reshape(shape)
