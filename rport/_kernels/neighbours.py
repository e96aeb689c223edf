"""For each object, those within some distance of it, from one pass over the pairs."""

import math
from typing import Any, NamedTuple

from rport._kernels.dist import row_start
from rport._kernels.jit import borrowing_kernel
from rport._kernels.rows import load_first, lowest_bit
from rport._kernels.simd import LANES, bits, lane, load, peek, prefetch_far, splat

_FAR = 640  # Values between a prefetch and its use.


class Neighbours(NamedTuple):
    """Object i's neighbours are at places ``starts[i]`` up to ``starts[i + 1]`` of two lists."""

    radius: float
    starts: Any
    others: Any
    distances: Any


@borrowing_kernel
def list_pairs(
    d: Any, n: int, radius: float, start: int, stop: int, pairs: Any, distances: Any
) -> int:
    """List the pairs of rows start..stop-1 that are near or not finite, and count them.

    Returns -1 if they do not fit.
    """
    count = 0
    for i in range(start, stop):
        row = row_start(n, i)
        for k in range(i + 1, n, LANES):
            prefetch_far(d, row + k + _FAR)
            values = load(d, row + k) if k + LANES <= n else load_first(d, row + k, n - k)
            near = bits((values <= splat(radius)) | (values - values != splat(0.0)))
            while near and k + lowest_bit(near) < n:
                if count == len(pairs):
                    return -1
                j = k + lowest_bit(near)
                pairs[count, 0], pairs[count, 1], distances[count] = i, j, peek(d, row + j)
                count += 1
                near &= near - 1
    return count


@borrowing_kernel
def list_near_rows(
    x: Any, n: int, radius: float, start: int, stop: int, pairs: Any, distances: Any
) -> int:
    """`list_pairs` for the Euclidean distances between the first n columns of `x`.

    Two vectors of padding follow those. A pair within rounding of the radius may be left out.
    """
    (p, width), count = x.shape, 0
    reach = splat(radius * radius)
    for i in range(start, stop):
        for k in range(i + 1, n, 2 * LANES):
            low = high = splat(0.0)
            for j in range(p):  # In R's order, so that the root of each sum is R's distance.
                value = splat(peek(x, j * width + i))
                low_gap = load(x, j * width + k) - value
                high_gap = load(x, j * width + k + LANES) - value
                low += low_gap * low_gap
                high += high_gap * high_gap
            near = bits(low <= reach) | bits(high <= reach) << LANES
            while near and k + lowest_bit(near) < n:
                if count == len(pairs):
                    return -1
                at = lowest_bit(near)
                square = lane(low, at) if at < LANES else lane(high, at - LANES)
                pairs[count, 0], pairs[count, 1], distances[count] = i, k + at, math.sqrt(square)
                count += 1
                near &= near - 1
    return count


@borrowing_kernel
def sort_by_object(pairs: Any, distances: Any, lists: Any) -> None:
    """Enter each pair in both its objects' lists. `starts` comes in as the lists' ends."""
    for pair in range(len(pairs)):
        for side in range(2):
            owner = pairs[pair, side]
            lists.starts[owner] -= 1
            place = lists.starts[owner]
            lists.others[place], lists.distances[place] = pairs[pair, 1 - side], distances[pair]
