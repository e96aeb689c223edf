"""The memory behind the screen with which Hartigan-Wong passes over most rows of a wide table."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rport._core.inputs import frozen
from rport._core.memory import require_memory
from rport._core.types import Floats
from rport._kernels.screen import FACTS, LARGEST, NO_CENTRE, Screen, round_rows
from rport._kernels.simd import LANES
from rport._kernels.singles import WIDTH
from rport._runtime.threads import for_each, spans

# A narrower table gains nothing, and a smaller one too little to pay for compiling the kernels.
_LEAST_COLUMNS = 24
_LEAST_CENTRE_VALUES = 400
_LEAST_VALUES = 2**17
_SAMPLE = 128  # Rows whose mean is the origin. Any origin is right, and a central one is quick.
_PIECE = 2**19
_LINE = 64  # Bytes in a cache line.


class Rounded(NamedTuple):
    """The part of a `Screen` that all starts share."""

    origin: Floats
    rows: NDArray[np.int16]
    facts: Floats


def screen_pays(values: Floats, k: int) -> bool:
    """Whether k centres are found sooner with a screen. The result is the same."""
    n, p = values.shape
    return p >= _LEAST_COLUMNS and n * p >= _LEAST_VALUES and k * p >= _LEAST_CENTRE_VALUES


def round_table(values: Floats, largest: float) -> Rounded | None:
    """The 16-bit copy of a table whose values reach `largest`, or None if that is too large."""
    if largest >= LARGEST:
        return None
    n, p = values.shape
    width = -(-p // WIDTH) * WIDTH
    require_memory(n * (2 * width + 8 * FACTS), f"kmeans on {n:,} rows", "cluster a sample of them")
    origin = np.zeros(width)
    origin[:p] = values[:: 1 + n // _SAMPLE].mean(axis=0)
    rounded = Rounded(origin, aligned_zeros((n, width), np.int16), np.empty((n, FACTS)))
    for_each(lambda span: round_rows(values, *span, *rounded), spans(n, _PIECE // p), "kmeans")
    return rounded


def new_screen(rounded: Rounded, k: int) -> Screen:
    """A screen for one run at a time with k centres."""
    padded = -(-k // LANES) * LANES
    origin, rows, facts = (frozen(np.asarray(part)) for part in rounded)
    return Screen(
        origin,
        rows,
        facts,
        centres=aligned_zeros((padded, len(origin)), np.float32),
        squares=np.full(padded, NO_CENTRE),
        radii=np.zeros(padded),
        joins=np.ones(padded),
        lows=np.zeros(padded),
        products=np.zeros(padded + LANES),
    )


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """Zeros that begin at a cache line, so that no vector of them lies in two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LINE, np.uint8)
    start = -memory.__array_interface__["data"][0] % _LINE
    return memory[start : start + size].view(dtype).reshape(shape)
