"""Agglomerative nesting (Kaufman and Rousseeuw 1990, "Finding Groups in Data", chapter 5).

A cluster lives in the slot of its first observation. Each slot remembers its nearest later slot,
or a lower bound of that distance once the neighbour has changed (Müllner 2011, "Modern
hierarchical, agglomerative clustering algorithms"). Of the nearest pairs, R merges the last.
The order of operations in each formula is the one that gives R's bits on tied distances.
"""

from typing import Any

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.jit import kernel, step

AVERAGE, SINGLE, COMPLETE, WARD, WEIGHTED, FLEXIBLE, GAVERAGE = range(7)
STALE = -1  # In place of a neighbour: the slot's distance is only a lower bound.


@step
def _linkage(
    method: int,
    to_a: float,
    to_b: float,
    between: float,
    size_a: float,
    size_b: float,
    size_other: float,
    parameters: Any,
) -> float:
    """Lance and Williams' distance from another cluster to the union of a and b."""
    size = size_a + size_b
    if method == AVERAGE:
        return size_a / size * to_a + size_b / size * to_b
    if method == SINGLE:
        return min(to_a, to_b)
    if method == COMPLETE:
        return max(to_a, to_b)
    if method == WEIGHTED:
        return (to_a + to_b) / 2
    if method == WARD:
        size += size_other
        square = (size_a + size_other) / size * to_a * to_a
        square += (size_b + size_other) / size * to_b * to_b
        return np.sqrt(square - size_other / size * between * between)
    alpha_a, alpha_b, beta, gamma = parameters
    if method == GAVERAGE:
        alpha_a, alpha_b = alpha_a * size_a / size, alpha_b * size_b / size
    return alpha_a * to_a + alpha_b * to_b + beta * between + gamma * abs(to_a - to_b)


@step
def _nearest_pair(d: Any, live: Any, count: int, neighbor: Any, bound: Any) -> int:
    """The place among the live slots of the first member of the last nearest pair."""
    n = len(live)
    while True:
        place, least = 0, np.inf
        for at in range(count - 1):
            if bound[live[at]] <= least:
                place, least = at, bound[live[at]]
        slot = live[place]
        if neighbor[slot] != STALE:
            return place
        row, least, nearest = row_start(n, slot), np.inf, live[count - 1]
        for at in range(place + 1, count):
            if d[row + live[at]] <= least:
                nearest, least = live[at], d[row + live[at]]
        neighbor[slot], bound[slot] = nearest, least


@kernel
def agglomerate(
    d: Any,
    method: int,
    parameters: Any,
    live: Any,
    neighbor: Any,
    bound: Any,
    size: Any,
    node: Any,
    start: int,
    stop: int,
    merge: Any,
    height: Any,
) -> int:
    """Make merges start..stop-1. Returns the first that gives a distance of NaN, or else -1."""
    n = len(live)
    for row in range(start, stop):
        count = n - row
        a = live[_nearest_pair(d, live, count, neighbor, bound)]
        b, between = neighbor[a], bound[a]
        merge[row, 0], merge[row, 1], height[row] = node[a], node[b], between
        kept = 0
        for at in range(count):
            other = live[at]
            live[kept] = other
            kept += other != b
            if other in (a, b):
                continue
            with_a = row_start(n, min(a, other)) + max(a, other)
            to_b = d[row_start(n, min(b, other)) + max(b, other)]
            new = _linkage(
                method, d[with_a], to_b, between, size[a], size[b], size[other], parameters
            )
            if new != new:
                return row
            d[with_a] = new
            if other < a and new < bound[other]:
                neighbor[other], bound[other] = a, new
            elif other < a and new == bound[other] and STALE < neighbor[other] <= a:
                neighbor[other] = a
            elif neighbor[other] == a or neighbor[other] == b:
                neighbor[other] = STALE
        neighbor[a], bound[a] = STALE, -np.inf
        size[a] += size[b]
        node[a] = row + 1
    return -1
