"""Partitioning around medoids (Kaufman and Rousseeuw 1990, "Finding Groups in Data", chapter 2).

Each SIMD lane has its own candidate and adds up the observations in order, as R does, since
rounding in these sums is what breaks R's ties. `square` is the symmetric matrix of distances,
with `LANES` readable values after its end.
"""

from typing import Any

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.jit import kernel, step
from rport._kernels.simd import LANES, bits, load, prefetch, splat, store, where, with_lane

# How the change in the total distance is added up.
BUILD = 0  # Only the gain from a new medoid, in the last row.
DIRECT = 1  # Row i: the change when the candidate replaces medoid i.
AFTER_REMOVAL = 2  # The same, counted from the state without medoid i (Reynolds et al. 2006).
SHARED = 3  # The gain, and in row i what differs from it (Schubert and Rousseeuw 2021).

_AHEAD = 4  # Rows between the one that is fetched and the one that is read.


@kernel
def two_nearest(
    square: Any, medoids: Any, ceiling: float, nearest: Any, runner_up: Any, owner: Any
) -> None:
    """Each observation's distances to its two nearest medoids, and the place of the nearest."""
    for j in range(len(nearest)):
        nearest[j] = runner_up[j] = ceiling
    for i in range(len(medoids)):
        for j in range(len(nearest)):
            d = square[medoids[i], j]
            owner[j] = i if d < nearest[j] else owner[j]
            runner_up[j] = min(runner_up[j], max(d, nearest[j]))
            nearest[j] = min(nearest[j], d)


@step
def _add(sums: Any, at: int, term: Any) -> None:
    store(sums, at, load(sums, at) + term)


@kernel
def add_changes(
    square: Any,
    nearest: Any,
    runner_up: Any,
    owner: Any,
    form: int,
    skip_self: bool,
    start: int,
    sums: Any,
) -> None:
    """Add each observation's term to `sums`, which has a column per candidate from `start` on."""
    n, k, width = len(nearest), len(sums) - 1, sums.shape[1]
    zero = splat(0.0)
    for j in range(n):
        first, second, own = splat(nearest[j]), splat(runner_up[j]), owner[j]
        for h in range(0, width, LANES):
            prefetch(square, (j + _AHEAD) * n + start + h)
            d = load(square, j * n + start + h)
            if skip_self and 0 <= j - start - h < LANES:
                d = with_lane(d, np.inf, j - start - h)
            gain = min(d, first) - first
            if form == BUILD:
                _add(sums, k * width + h, gain)
            elif form == SHARED:
                _add(sums, k * width + h, gain)
                _add(sums, own * width + h, min(max(d, first), second) - second)
            else:
                loss = min(d, second) - (first if form == DIRECT else second)
                total = load(sums, own * width + h) + loss
                if bits(gain != zero):
                    for i in range(k):
                        _add(sums, i * width + h, gain)
                store(sums, own * width + h, total)


@kernel
def extremes(square: Any, cluster: Any, start: int, within: Any, between: Any) -> None:
    """From observation `start` on: the farthest one of its cluster, and the nearest of another."""
    n = len(square)
    for j in range(n):
        own = splat(cluster[j])
        for h in range(0, len(within), LANES):
            prefetch(square, (j + _AHEAD) * n + start + h)
            d, same = load(square, j * n + start + h), load(cluster, start + h) == own
            store(within, h, where(same, max(load(within, h), d), load(within, h)))
            store(between, h, where(same, load(between, h), min(load(between, h), d)))


@kernel
def distances_with_gaps(
    x: Any, squared: bool, rooted: bool, start: int, stop: int, out: Any
) -> None:
    """Distances from rows start..stop-1 to later rows, over the columns that both have.

    `dist` divides by the share of columns used. pam multiplies by its inverse, with other bits.
    """
    n, p = x.shape
    for i in range(start, stop):
        for j in range(i + 1, n):
            total, used = 0.0, 0
            for column in range(p):
                gap = x[i, column] - x[j, column]
                term = gap * gap if squared else abs(gap)
                total += term if gap == gap else 0.0
                used += gap == gap
            total *= p / used
            out[row_start(n, i) + j] = np.sqrt(total) if rooted else total
