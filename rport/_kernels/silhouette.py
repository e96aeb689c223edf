"""Silhouette widths (Rousseeuw 1987, "Silhouettes: a graphical aid to the interpretation and
validation of cluster analysis").

Each kernel serves a block of observations. It adds up their distances to each cluster in the
order of the observations, as R does, into `sums`: a row per cluster, a column per observation.
"""

from functools import cache
from typing import Any

import numpy as np

from rport._kernels.dist import PANEL, TILE, row_start, tile_step
from rport._kernels.jit import kernel
from rport._kernels.simd import LANES, load, peek, poke, store, with_lane


@kernel
def sum_stored(d: Any, codes: Any, start: int, stop: int, sums: Any) -> None:
    """Sum R's vector of distances for observations start..stop-1."""
    n, (k, width) = len(codes), sums.shape
    for j in range(stop):  # Earlier observations: row j holds a run of distances to the block.
        at, target, i = row_start(n, j), peek(codes, j) * width - start, max(start, j + 1)
        while i + LANES <= stop:
            store(sums, target + i, load(sums, target + i) + load(d, at + i))
            i += LANES
        for last in range(i, stop):
            poke(sums, target + last, peek(sums, target + last) + peek(d, at + last))

    # Later observations: the block's own rows, four at a time so that their additions overlap.
    own = np.empty(4 * k)
    for top in range(start, stop, 4):
        bottom = min(top + 4, stop)
        for i in range(top, top + 4):
            for cluster in range(k):
                own[4 * cluster + i - top] = sums[cluster, i - start]
            for j in range(i + 1, bottom):
                own[4 * codes[j] + i - top] += d[row_start(n, i) + j]
        r0, r1 = row_start(n, top), row_start(n, min(top + 1, bottom - 1))
        r2, r3 = row_start(n, min(top + 2, bottom - 1)), row_start(n, bottom - 1)
        for j in range(bottom, n):
            at = 4 * peek(codes, j)
            s0, s1 = peek(own, at) + peek(d, r0 + j), peek(own, at + 1) + peek(d, r1 + j)
            s2, s3 = peek(own, at + 2) + peek(d, r2 + j), peek(own, at + 3) + peek(d, r3 + j)
            poke(own, at, s0)
            poke(own, at + 1, s1)
            poke(own, at + 2, s2)
            poke(own, at + 3, s3)
        for i in range(top, bottom):
            for cluster in range(k):
                sums[cluster, i - start] = own[4 * cluster + i - top]


@cache
def summing_kernel(metric: int, gaps: bool) -> Any:
    """The kernel that measures the distances as it sums them, from a panel's edge on."""
    tile = tile_step(metric, gaps)

    def sum_measured(
        packed: Any, p: int, exponent: float, codes: Any, start: int, stop: int, sums: Any
    ) -> None:
        n, width = len(codes), sums.shape[1]
        for top in range(0, n, TILE):
            for i in range(start, stop, PANEL):
                j = top
                for low, high in tile(packed, n, p, exponent, top, i):
                    if j < n:
                        if i <= j < i + LANES:  # A row of NA is no distance from itself either.
                            low = with_lane(low, 0.0, j - i)
                        elif i <= j < i + PANEL:
                            high = with_lane(high, 0.0, j - i - LANES)
                        at = peek(codes, j) * width + i - start
                        store(sums, at, load(sums, at) + low)
                        store(sums, at + LANES, load(sums, at + LANES) + high)
                    j += 1

    return kernel(sum_measured)


@kernel
def widths(
    sums: Any, codes: Any, sizes: Any, start: int, stop: int, neighbor: Any, width: Any
) -> int:
    """Turn a block's sums into neighbours and widths.

    Returns the first observation with a sum that is not finite, or -1.
    """
    for i in range(start, stop):
        own, between = codes[i], np.inf
        for cluster in range(len(sizes)):
            total = sums[cluster, i - start]
            if not abs(total) < np.inf:
                return i
            if cluster != own and total / sizes[cluster] < between:
                between, neighbor[i] = total / sizes[cluster], cluster
        within = sums[own, i - start] / (sizes[own] - 1)
        undecided = sizes[own] == 1 or within == between
        width[i] = 0.0 if undecided else (between - within) / max(within, between)
    return -1
