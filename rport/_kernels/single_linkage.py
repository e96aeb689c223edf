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
from rport._kernels.rows import lowest_bit
from rport._kernels.simd import peek, poke, prefetch_far
from rport._kernels.spanning_tree import WORD, set_bit

_AHEAD = 64  # Pairs between a prefetch and its use.
_SORT_FROM = 8  # Waiting points are put in order if they are more than one in so many.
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
    points[slot].listed = group
    for at in range(2 * start, 2 * stop):
        point = owner = _slot(points, peek(ends, at))
        if points[owner].listed != group:
            points[owner].listed = group
            for _ in range(points[owner].members):
                waiting[count, 0], waiting[count, 1] = point, owner
                point, count = points[point].next, count + 1
    if count * _SORT_FROM > len(points):
        count = 0
        for point in range(slot + 1, len(points)):  # In order, as they lie in a row of distances.
            owner = _slot(points, point)
            waiting[count, 0], waiting[count, 1] = point, owner
            count += (points[owner].listed == group) & (owner != slot)
    return count


@step
def _touch(points: Any, other: int, owner: int, group: int, frontier: Any) -> None:
    """Note that the growing cluster touches a point, and put its cluster on the frontier."""
    points[other].touched = group
    if points[owner].reached != group:
        points[owner].reached = group
        set_bit(frontier, owner)


@step
def _touch_neighbours(
    near: Any, height: float, point: int, slot: int, group: int, work: Any
) -> None:
    """Find what a point touches among its neighbours."""
    points, _, _, frontier = work
    for place in range(near.starts[point], near.starts[point + 1]):
        if peek(near.distances, place) == height:
            other = peek(near.others, place)
            owner = _slot(points, other)
            if owner != slot:
                _touch(points, other, owner, group, frontier)


@step
def _touch_from_waiting(
    near: Any, height: float, cluster: int, group: int, count: int, work: Any
) -> None:
    """Find what a whole cluster touches, among the neighbours of the fewer points that wait."""
    points, _, waiting, frontier = work
    for at in range(count):
        other, owner = peek(waiting, 2 * at), peek(waiting, 2 * at + 1)
        for place in range(near.starts[other], near.starts[other + 1]):
            is_tied = peek(near.distances, place) == height
            if is_tied and _slot(points, peek(near.others, place)) == cluster:
                _touch(points, other, owner, group, frontier)
                break


@step
def _touch_waiting(
    source: Any, p: int, height: float, point: int, first: bool, group: int, count: int, work: Any
) -> int:
    """Find what a point touches among the `count` that wait, and return the number that still do.

    The first partner depends on every point that the `first` cluster touches. After that, one point
    of each cluster is enough.
    """
    points, _, waiting, frontier = work
    n = len(points)
    kept, later_point, later = 0, point, _AHEAD
    for at in range(count):
        while later >= count:
            later_point, later = points[later_point].next, later - count
        if p == 0:
            prefetch_far(source, offset_of(n, later_point, peek(waiting, 2 * later)))
        later += 1
        other, owner = peek(waiting, 2 * at), peek(waiting, 2 * at + 1)
        if not first and points[owner].reached == group:
            continue
        if distance_of(source, n, p, point, other) == height:
            _touch(points, other, owner, group, frontier)
        else:
            poke(waiting, 2 * kept, other)
            poke(waiting, 2 * kept + 1, owner)
            kept += 1
    return kept


@step
def _order_group(
    source: Any, p: int, near: Any, height: float, start: int, stop: int, count: int, work: Any
) -> None:
    """Fill in the higher slots of pairs start..stop-1, with `count` points waiting.

    The frontier has a bit for each cluster that the growing one touches and has yet to take in.
    """
    points, pairs, _, frontier = work
    group, slot = start + 1, pairs[start, 0]
    newest, has_lists = slot, height <= near.radius
    for row in range(start, stop):
        if has_lists and count < points[newest].members:
            _touch_from_waiting(near, height, newest, group, count, work)
        else:
            point = newest
            while count:
                neighbours = near.starts[point + 1] - near.starts[point]
                if has_lists and neighbours < _NEIGHBOURS_PER_PAIR * count:
                    _touch_neighbours(near, height, point, slot, group, work)
                else:
                    first = row == start
                    count = _touch_waiting(source, p, height, point, first, group, count, work)
                point = points[point].next
                if point == newest:
                    break
        word = slot // WORD
        while peek(frontier, word) == 0:
            word += 1
        newest = word * WORD + lowest_bit(peek(frontier, word))
        # The lowest is the first partner too, if it came near before the slot last looked.
        lowest = points[newest]
        if row == start and lowest.touched != group and lowest.node > points[slot].node:
            newest = _first_partner(points, pairs, start, slot)
        pairs[row, 1] = newest
        poke(frontier, newest // WORD, peek(frontier, newest // WORD) ^ 1 << newest % WORD)


@borrowing_kernel
def merge_groups(
    source: Any, p: int, near: Any, ends: Any, height: Any, work: Any, merge: Any
) -> None:
    """Fill `merge` from edges that are sorted by group, whose lowest slots are ``pairs[:, 0]``."""
    points, pairs, waiting, _ = work
    for point in range(len(points)):
        points[point].leader = points[point].next = point
        points[point].node, points[point].members = -point - 1, 1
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
            low.members += high.members
            low.next, high.next = high.next, low.next
        start = stop
