"""The merges of single linkage from a spanning tree, in the order that `hclust.py` gives them.

A *group* is the clusters that edges of one height join into one. A cluster is known by its slot,
the lowest of its points. Groups merge in the order of their heights, and then of their lowest
slots. That slot takes in its partner, and then again and again the lowest cluster that it touches,
which is to say that lies at just that height from it. So only a group of three or more clusters
needs to see any distances, and no pair of points is looked at twice.
"""

from typing import Any

import numpy as np

from rport._kernels.hclust import in_merge_order
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.near_merges import distance_of, offset_of
from rport._kernels.simd import peek, poke, prefetch

_AHEAD = 32  # Pairs between a prefetch and its use.
_NEIGHBOURS_PER_PAIR = 8  # That can be read in the time that looking up one distance takes.
POINT = np.dtype(
    [
        ("leader", "i8"),  # A lower point of its cluster, or itself if it is the slot.
        ("next", "i8"),  # The points of a cluster form a ring.
        ("node", "i8"),  # A slot's number in `merge`.
        ("members", "i8"),  # The size of a slot's cluster.
        # The next three hold the number of the group in which this was last so.
        ("listed", "i8"),  # The slot's points were listed as waiting.
        ("reached", "i8"),  # The slot's cluster touched the growing one.
        ("touched", "i8"),  # The point, or the cluster that it led, touched the group's lowest.
    ]
)


@step
def _slot(points: Any, point: int) -> int:
    while points[point].leader != point:
        points[point].leader = points[points[point].leader].leader
        point = points[point].leader
    return point


@borrowing_kernel
def find_groups(ends: Any, height: Any, points: Any, lowest: Any, joined: Any) -> None:
    """Give each of the sorted edges its group's lowest slot, and the pairs of points it joins."""
    for point in range(len(points)):
        points[point].leader, points[point].members = point, 1
    first = 0
    for edge in range(len(height)):
        a, b = _slot(points, ends[edge, 0]), _slot(points, ends[edge, 1])
        joined[edge] = points[a].members * points[b].members
        points[min(a, b)].members = points[a].members + points[b].members
        points[max(a, b)].leader = min(a, b)
        if edge + 1 == len(height) or height[edge + 1] != height[edge]:
            for tied in range(first, edge + 1):
                lowest[tied] = _slot(points, ends[tied, 0])
            first = edge + 1


@step
def _first_partner(points: Any, pairs: Any, done: int, slot: int) -> int:
    """Replay the merges so far, to find the cluster that `slot` touched first when it last looked.

    It looks whenever it or its partner merges.
    """
    group, earliest = done + 1, slot
    while points[earliest].touched != group:
        earliest += 1
    partner = earliest
    for row in range(done):
        low, high = pairs[row, 0], pairs[row, 1]
        if points[high].touched == group:
            points[low].touched = group
            earliest = min(earliest, low)
        if (low == slot) | (low == partner) | (high == partner):
            partner = earliest
    return partner


@step
def _list_waiting(points: Any, ends: Any, start: int, stop: int, slot: int, waiting: Any) -> int:
    """List the points of a group's other clusters, each with its slot, and return their number."""
    group, count = start + 1, 0
    for at in range(2 * start, 2 * stop):
        points[_slot(points, peek(ends, at))].listed = group
    for point in range(slot + 1, len(points)):  # In order, as they lie in a row of distances.
        owner = _slot(points, point)
        waiting[count, 0], waiting[count, 1] = point, owner
        count += (points[owner].listed == group) & (owner != slot)
    return count


@step
def _touch(points: Any, other: int, owner: int, group: int, frontier: Any, reached: int) -> int:
    """Note that the growing cluster touches a point, and return the clusters on the frontier."""
    points[other].touched = group
    if points[owner].reached == group:
        return reached
    points[owner].reached, frontier[reached] = group, owner
    return reached + 1


@step
def _touch_neighbours(
    near: Any, height: float, point: int, slot: int, group: int, reached: int, work: Any
) -> int:
    """Find what a point touches among its neighbours, and return the clusters on the frontier."""
    points, _, _, frontier = work
    for place in range(near.starts[point], near.starts[point + 1]):
        if peek(near.distances, place) == height:
            other = peek(near.others, place)
            owner = _slot(points, other)
            if owner != slot:
                reached = _touch(points, other, owner, group, frontier, reached)
    return reached


@step
def _touch_waiting(
    source: Any, p: int, height: float, point: int, first: bool, group: int, counts: Any, work: Any
) -> tuple[int, int]:
    """Find what a point touches among those waiting, and update the counts (waiting, reached).

    The first partner depends on every point that the `first` cluster touches. After that, one point
    of each cluster is enough.
    """
    points, _, waiting, frontier = work
    n, (count, reached) = len(points), counts
    kept, later_point, later = 0, point, _AHEAD
    for at in range(count):
        while later >= count:
            later_point, later = points[later_point].next, later - count
        if p == 0:
            prefetch(source, offset_of(n, later_point, peek(waiting, 2 * later)))
        later += 1
        other, owner = peek(waiting, 2 * at), peek(waiting, 2 * at + 1)
        if not first and points[owner].reached == group:
            continue
        if distance_of(source, n, p, point, other) == height:
            reached = _touch(points, other, owner, group, frontier, reached)
        else:
            poke(waiting, 2 * kept, other)
            poke(waiting, 2 * kept + 1, owner)
            kept += 1
    return kept, reached


@step
def _order_group(
    source: Any, p: int, near: Any, height: float, start: int, stop: int, count: int, work: Any
) -> None:
    """Fill in the higher slots of pairs start..stop-1, with `count` points waiting."""
    points, pairs, _, frontier = work
    group, slot = start + 1, pairs[start, 0]
    newest, reached = slot, np.int64(0)
    for row in range(start, stop):
        point = newest
        while count:
            neighbours = near.starts[point + 1] - near.starts[point]
            if height <= near.radius and neighbours < _NEIGHBOURS_PER_PAIR * count:
                reached = _touch_neighbours(near, height, point, slot, group, reached, work)
            else:
                count, reached = _touch_waiting(
                    source, p, height, point, row == start, group, (count, reached), work
                )
            point = points[point].next
            if point == newest:
                break
        if row == start and reached > 1:
            newest = _first_partner(points, pairs, start, slot)
        else:
            newest = len(points)
            for at in range(reached):
                newest = min(newest, peek(frontier, at))
        pairs[row, 1] = newest
        place = 0
        while frontier[place] != newest:
            place += 1
        reached -= 1
        frontier[place] = frontier[reached]


@borrowing_kernel
def merge_groups(
    source: Any, p: int, near: Any, ends: Any, height: Any, work: Any, merge: Any
) -> None:
    """Fill `merge` from edges that are sorted by group, whose lowest slots are ``pairs[:, 0]``."""
    points, pairs, waiting, _ = work
    for point in range(len(points)):
        points[point].leader = points[point].next = point
        points[point].node = -point - 1
    start = np.int64(0)  # For a literal 0, numba would compile the steps a second time.
    while start < len(merge):
        slot, stop = pairs[start, 0], start + 1
        while stop < len(merge) and pairs[stop, 0] == slot and height[stop] == height[start]:
            stop += 1
        if stop == start + 1:
            pairs[start, 1] = max(_slot(points, ends[start, 0]), _slot(points, ends[start, 1]))
        else:
            count = _list_waiting(points, ends, start, stop, slot, waiting)
            _order_group(source, p, near, height[start], start, stop, count, work)
        for row in range(start, stop):
            low, high = points[slot], points[pairs[row, 1]]
            merge[row, 0], merge[row, 1] = in_merge_order(low.node, high.node)
            low.node, high.leader = row + 1, slot
            low.next, high.next = high.next, low.next
        start = stop
