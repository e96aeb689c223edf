"""The memory behind the screen with which Hartigan-Wong passes over most rows of a wide table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rport._core.inputs import frozen
from rport._core.memory import require_memory
from rport._core.types import Floats
from rport._kernels.aligned import aligned_zeros
from rport._kernels.rounded import FACTS, JOIN, NO_CENTRE, SQUARE, Screen, round_rows
from rport._kernels.shorts import SUMS, WIDTH
from rport._kernels.simd import LANES
from rport._runtime.threads import for_each, spans

# A narrower table gains nothing, and a smaller one too little to pay for compiling the kernels.
_LEAST_COLUMNS = 48
_LEAST_VALUES = 2**17
# Where clusters are clear it costs up to a half more, unless the table is wide, or too large for
# the cache, or the centres hold many values.
_WIDE, _LARGE, _MANY_CENTRE_VALUES = 96, 2**21, 1000
_SAMPLE = 128  # Rows whose mean is the origin. Any origin is right, and a central one is quick.
_OUTLYING = 16  # Times the median of the rows' squared distances from their mean.
_PIECE = 2**19


class Rounded(NamedTuple):
    """The part of a `Screen` that all starts share."""

    origin: Floats
    rows: NDArray[np.int16]
    facts: Floats


def screen_pays(values: Floats, k: int) -> bool:
    """Whether k centres are found sooner with a screen. The result is the same."""
    n, p = values.shape
    if p < _LEAST_COLUMNS or n * p < _LEAST_VALUES:
        return False
    return p >= _WIDE or n * p >= _LARGE or k * p >= _MANY_CENTRE_VALUES


def round_table(values: Floats) -> Rounded:
    """The 16-bit copy of a table whose values stay below `rounded.LARGEST`."""
    n, p = values.shape
    width = -(-p // WIDTH) * WIDTH
    require_memory(n * (2 * width + 8 * FACTS), f"kmeans on {n:,} rows", "cluster a sample of them")
    origin = np.zeros(width)
    origin[:p] = _middle(values[:: 1 + n // _SAMPLE])
    rounded = Rounded(origin, aligned_zeros((n, width), np.int16), np.empty((n, FACTS)))
    for_each(lambda span: round_rows(values, *span, *rounded), spans(n, _PIECE // p), "kmeans")
    return rounded


def _middle(sample: Floats) -> Floats:
    """The mean of the rows but for outliers, one of which would loosen the bounds of all."""
    gaps = sample - sample.mean(axis=0)
    squares = np.einsum("ij,ij->i", gaps, gaps)
    return sample[squares <= _OUTLYING * np.median(squares)].mean(axis=0)


def new_screen(rounded: Rounded, k: int) -> Screen:
    """A screen for one run at a time with k centres."""
    padded = -(-k // LANES) * LANES
    origin, rows, facts = (frozen(np.asarray(part)) for part in rounded)
    by_fact = aligned_zeros((LANES, padded), np.float64)
    by_fact[SQUARE], by_fact[JOIN] = NO_CENTRE, 1
    return Screen(
        origin,
        rows,
        facts,
        centres=aligned_zeros((padded, len(origin)), np.int16),
        widest=np.zeros(padded),
        centre_facts=aligned_zeros((padded, LANES), np.float64),
        by_fact=by_fact,
        lows=aligned_zeros((padded,), np.float64),
        highs=aligned_zeros((padded,), np.float64),
        sums=aligned_zeros((padded + LANES, SUMS), np.float32),
        batch=np.zeros(4 * LANES, np.uint32),
        batch_facts=aligned_zeros((3, LANES * LANES), np.float64),
    )
