"""For each object, those within some distance of it, from one pass along R's vector."""

from typing import Any, NamedTuple

from rport._kernels.dist import row_start
from rport._kernels.jit import borrowing_kernel
from rport._kernels.rows import lanes_below, load_first, lowest_bit
from rport._kernels.simd import LANES, bits, peek, prefetch, splat

_FAR = 640  # Values between a prefetch and its use.


class Neighbours(NamedTuple):
    """Object i's neighbours are at places ``starts[i]`` up to ``starts[i + 1]`` of two lists."""

    radius: float
    starts: Any
    others: Any
    distances: Any


@borrowing_kernel
def list_pairs(
    d: Any, n: int, radius: float, start: int, stop: int, count: int, pairs: Any, distances: Any
) -> int:
    """Add the near pairs of rows start..stop-1 to `count` others. Returns -1 if they do not fit."""
    for i in range(start, stop):
        row = row_start(n, i)
        for k in range(i + 1, n, LANES):
            prefetch(d, row + k + _FAR)
            near = bits((load_first(d, row + k, n - k) <= splat(radius)) & lanes_below(n - k))
            while near:
                if count == len(pairs):
                    return -1
                j = k + lowest_bit(near)
                pairs[count, 0], pairs[count, 1], distances[count] = i, j, peek(d, row + j)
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
