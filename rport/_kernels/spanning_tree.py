"""Trees whose edges, shortest first, join the clusters of single linkage at its heights."""

import sys
from typing import Any, NamedTuple

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.hclust import least_lane
from rport._kernels.jit import borrowing_kernel, kernel, step
from rport._kernels.rows import lanes_below, leading_zeros, load_first, lowest_bit
from rport._kernels.simd import (
    LANES,
    bits,
    lane,
    load,
    peek,
    poke,
    prefetch_far,
    splat,
    store,
    where,
    with_lane,
)

WORD = 64  # Bits.
ANCHORS = 16
_POINTS_PER_EDGE = 4  # That can be given their levels in the time that handing on an edge takes.
_HUGE = sys.float_info.max


class Forest(NamedTuple):
    """SLINK's tree. Each array of points has a vector of padding."""

    parent: Any  # Where each point's edge leads: always to an earlier point.
    length: Any  # Of that edge, or Inf until the point has one.
    levels: Any  # For each anchor, a height by which each point has joined it.
    reach: Any  # The length of the new point's edge to each point, or Inf if it has none.
    reached: Any  # A bit for each of those edges, counting from the point after the new one.


@step
def _eight(d: Any, at: int, count: int, spare: float) -> Any:
    """Eight values from offset `at`, of which any after the first `count` are `spare` instead."""
    if count >= LANES:
        return load(d, at)
    return where(lanes_below(count), load_first(d, at, count), splat(spare))


@step
def _nearest_later(d: Any, n: int, new: int) -> int:
    """The nearest of the points after `new`, or -1 if one of their distances is not finite."""
    row, next_row = row_start(n, new), row_start(n, new - 1)
    least, places, faults = splat(np.inf), splat(0.0), splat(0.0)
    for k in range(new + 1, n, LANES):
        prefetch_far(d, next_row + k)
        values = _eight(d, row + k, n - k, _HUGE)
        faults += values - values
        places, least = where(values < least, splat(k), places), min(least, values)
    if bits(faults != faults):
        return -1
    winner = lowest_bit(bits(least == splat(least_lane(least))))
    return np.int64(lane(places, winner)) + winner


@step
def _join_anchors(levels: Any, new: int, nearest: int, distance: float) -> int:
    """Give a new point its levels, and return the offset of those of the anchor it joins first."""
    width, first = levels.shape[1], 0
    for at in range(0, levels.size, width):
        poke(levels, at + new, max(distance, peek(levels, at + nearest)))
        first = at if peek(levels, at + nearest) < peek(levels, first + nearest) else first
    return first


@step
def _offer_edges(d: Any, n: int, new: int, nearest: int, anchor: int, forest: Any) -> None:
    """Fill `reach` with a new point's edge to its nearest, and with any other that may be needed.

    An edge is not needed if both its ends have joined the anchor by the height of its length.
    """
    _, _, levels, reach, reached = forest
    row, own = row_start(n, new), splat(peek(levels, anchor + new))
    for first in range(new + 1, n, WORD):
        word = 0
        for k in range(first, min(first + WORD, n), LANES):
            values = _eight(d, row + k, n - k, np.inf)
            needed = values < max(own, load(levels, anchor + k))
            store(reach, k, where(needed, values, splat(np.inf)))
            word |= bits(needed) << (k - first)
        poke(reached, (first - new - 1) // WORD, word)
    poke(reach, nearest, peek(d, row + nearest))
    set_bit(reached, nearest - new - 1)


@step
def set_bit(words: Any, at: int) -> None:
    poke(words, at // WORD, peek(words, at // WORD) | 1 << at % WORD)


@step
def _hand_on_edges(n: int, new: int, anchor: int, forest: Any) -> int:
    """Work the offered edges into the tree, from the last point on, and count those handled."""
    parent, length, levels, reach, reached = forest
    own, handled = peek(levels, anchor + new), 0
    for at in range((n - new - 2) // WORD, -1, -1):
        while peek(reached, at):
            bit = WORD - 1 - leading_zeros(peek(reached, at))
            poke(reached, at, peek(reached, at) ^ 1 << bit)
            # Point k keeps the shorter of its two edges, and hands the longer on to its parent.
            k = new + 1 + at * WORD + bit
            above, old_edge, new_edge = peek(parent, k), peek(length, k), peek(reach, k)
            longer = max(old_edge, new_edge)
            if (longer < peek(reach, above)) & (longer <= max(own, peek(levels, anchor + above))):
                poke(reach, above, longer)
                set_bit(reached, above - new - 1)
            if new_edge < old_edge:
                poke(length, k, new_edge)
                poke(parent, k, new)
            handled += 1
    return handled


@borrowing_kernel
def insert_points(d: Any, n: int, start: int, stop: int, forest: Any) -> bool:
    """Add points stop-1 down to start to the tree of the later ones. False at NA or an infinity.

    This is Sibson's SLINK (1973, The Computer Journal 16, 30-34), which reads each row of the
    distances once. Its second loop only tidies the parents, and is not needed for the heights.
    Its first loop takes only the few edges that are left after a comparison with an *anchor*.
    When those have cost as much as a new anchor does, the newest point replaces the oldest one.
    """
    parent, length, levels, _, _ = forest
    handled = oldest = 0
    for new in range(stop - 1, start - 1, -1):
        nearest = _nearest_later(d, n, new)
        if nearest < 0:
            return False
        anchor = _join_anchors(levels, new, nearest, peek(d, row_start(n, new) + nearest))
        _offer_edges(d, n, new, nearest, anchor, forest)
        handled += _hand_on_edges(n, new, anchor, forest)
        if handled * _POINTS_PER_EDGE > n:
            poke(levels, oldest + new, -np.inf)
            for k in range(new + 1, n):
                level = max(peek(length, k), peek(levels, oldest + peek(parent, k)))
                poke(levels, oldest + k, level)
            handled, oldest = 0, (oldest + levels.shape[1]) % levels.size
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
