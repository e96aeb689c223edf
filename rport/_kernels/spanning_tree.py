"""Trees whose edges, shortest first, join the clusters of single linkage at its heights."""

from typing import Any

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.jit import kernel
from rport._kernels.simd import (
    LANES,
    lane,
    load,
    peek,
    poke,
    prefetch,
    splat,
    store,
    where,
    with_lane,
)


@kernel
def insert_points(d: Any, start: int, stop: int, parent: Any, length: Any, reach: Any) -> bool:
    """Add points stop-1 down to start to the tree of the later ones. False at NA or an infinity.

    This is Sibson's SLINK (1973, The Computer Journal 16, 30-34), which reads each row of the
    distances once. Its second loop only tidies the parents, and is not needed for the heights.
    Point k's edge runs to ``parent[k]``, and its `length` is infinite until it has one.
    """
    n = len(parent)
    for new in range(stop - 1, start - 1, -1):
        row, faults = row_start(n, new), 0
        for k in range(new + 1, n):
            value = peek(d, row + k)
            poke(reach, k, value)
            faults += value - value != 0
        if faults:
            return False
        next_row = row_start(n, new - 1)
        for k in range(n - 1, new, -1):
            # Point k keeps the shorter of its two edges, and hands the longer on to its parent.
            prefetch(d, next_row + k)
            above, old_edge, new_edge = peek(parent, k), peek(length, k), peek(reach, k)
            poke(reach, above, min(peek(reach, above), max(old_edge, new_edge)))
            if new_edge < old_edge:
                poke(length, k, new_edge)
                poke(parent, k, new)
    return True


@kernel
def attach_points(
    x: Any, start: int, stop: int, points: Any, parent: Any, square: Any, newest: Any
) -> None:
    """Take steps start..stop-1 of Prim's algorithm (1957), on squared Euclidean distances.

    Column c of `x` and item c of `parent` and `square` belong to ``points[c]``. Each step moves the
    point last attached behind those that are still outside the tree, and finds the next one, whose
    column it leaves in ``newest[0]``. The arrays of floats have two vectors of padding.
    """
    (p, width), n = x.shape, len(points)
    numbers = splat(0.0)
    for at in range(LANES):
        numbers = with_lane(numbers, at, at)
    for done in range(start, stop):
        column, outside = newest[0], n - 1 - done
        for j in range(p):
            x[j, column], x[j, outside] = x[j, outside], x[j, column]
        points[column], points[outside] = points[outside], points[column]
        parent[column], parent[outside] = parent[outside], parent[column]
        square[column], square[outside] = square[outside], square[column]

        source, least, places = splat(points[outside]), splat(np.inf), splat(0.0)
        for first in range(0, outside, 2 * LANES):
            low = high = splat(0.0)
            for j in range(p):  # In R's order, so that the root of each sum is R's distance.
                value = splat(peek(x, j * width + outside))
                low_gap = load(x, j * width + first) - value
                high_gap = load(x, j * width + first + LANES) - value
                low += low_gap * low_gap
                high += high_gap * high_gap
            at = first
            for new in (low, high):
                columns, old = numbers + splat(at), load(square, at)
                is_outside = columns < splat(outside)
                nearer = is_outside & (new < old)
                best = where(nearer, new, old)
                store(square, at, best)
                store(parent, at, where(nearer, source, load(parent, at)))
                best = where(is_outside, best, splat(np.inf))
                places, least = where(best < least, columns, places), min(least, best)
                at += LANES
        winner = 0
        for at in range(1, LANES):
            if lane(least, at) < lane(least, winner):
                winner = at
        newest[0] = int(lane(places, winner))
