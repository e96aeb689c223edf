"""Agglomerative clustering on R's vector of distances, with R's choice among ties.

This is the nearest-neighbour-list algorithm (Anderberg 1973, "Cluster Analysis for Applications";
Murtagh 1983, "A survey of recent advances in hierarchical clustering algorithms") with the updates
of Lance and Williams (1967). A cluster lives in the slot of its lowest observation and remembers
a partner: the nearest cluster in a later slot, the earliest of them when it last looked. It looks
again only when its partner merges, and changes partner otherwise only for a strictly nearer one.
"""

from typing import Any

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.jit import kernel, step
from rport._kernels.simd import LANES, bits, lane, load, peek, poke, prefetch, splat, store

WARD_D, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID, WARD_D2 = range(8)

# The rows of the state's table of floats. CLOSED is 0 for a live slot, and Inf for a dead one.
NEAREST, SIZE, CLOSED = range(3)
# The rows of its table of integers. EARLIEST is the first slot at the NEAREST distance, which
# PARTNER need not be. NODE is the cluster's number in `merge`. LIVE lists the live slots.
PARTNER, EARLIEST, NODE, LIVE, PENDING = range(5)
AHEAD = 32  # Rows between a prefetch and its use. The tables have this many spare columns.


@step
def _first_minimum(values: Any, at: int, closed: Any, start: int, stop: int) -> tuple[float, int]:
    """The smallest of values[at + k] over live slots k in start..stop-1, and the first such k."""
    best, found, k = np.inf, -1, start
    while k + 4 * LANES <= stop:
        a = load(values, at + k) + load(closed, k)
        b = load(values, at + k + LANES) + load(closed, k + LANES)
        c = load(values, at + k + 2 * LANES) + load(closed, k + 2 * LANES)
        d = load(values, at + k + 3 * LANES) + load(closed, k + 3 * LANES)
        bound = splat(best)
        if bits((a < bound) | (b < bound) | (c < bound) | (d < bound)):
            least, found = min(min(min(min(bound, a), b), c), d), k
            for each in range(LANES):
                best = min(best, lane(least, each))
        k += 4 * LANES
    if found >= 0:
        while peek(values, at + found) + peek(closed, found) != best:
            found += 1
    for last in range(k, stop):
        value = peek(values, at + last) + peek(closed, last)
        if value < best:
            best, found = value, last
    return best, found


@step
def _place(live: Any, count: int, slot: int) -> int:
    low, high = 0, count
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if peek(live, middle) < slot else (low, middle)
    return low


@step
def _combine(method: int, a: Any, b: Any, h: Any, p: Any, q: Any, r: Any, half: Any) -> Any:
    """The distance from a merged pair (sizes p and q, h apart) to a cluster of size r.

    The order of the operations is what makes the heights R's, bit for bit.
    """
    if method == SINGLE:
        return min(a, b)
    if method == COMPLETE:
        return max(a, b)
    if method == AVERAGE:
        return (p * a + q * b) / (p + q)
    if method == MCQUITTY:
        return (a + b) * half
    if method == MEDIAN:
        return ((a + b) - h * half) * half
    if method == CENTROID:
        return (p * a + q * b - p * q * h / (p + q)) / (p + q)
    return ((p + r) * a + (q + r) * b - r * h) / (p + q + r)


@kernel
def prepare(
    source: Any, n: int, squared: bool, start: int, stop: int, d: Any, floats: Any, ints: Any
) -> bool:
    """Copy rows start..stop-1 of the distances into `d`, and give them their first partners.

    Returns False, leaving that row as it was, at a row that holds NA or an infinity.
    """
    for i in range(start, stop):
        at = row_start(n, i)
        faults = 0
        for k in range(i + 1, n):
            faults += not abs(peek(source, at + k)) < np.inf
        if faults:
            return False
        k = i + 1
        while k + LANES <= n:
            values = load(source, at + k)
            store(d, at + k, values * values if squared else values)
            k += LANES
        for last in range(k, n):
            value = peek(source, at + last)
            poke(d, at + last, value * value if squared else value)
        floats[NEAREST, i], ints[PARTNER, i] = _first_minimum(d, at, floats[CLOSED], i + 1, n)
        ints[EARLIEST, i], ints[NODE, i], ints[LIVE, i] = ints[PARTNER, i], -i - 1, i
    return True


@kernel
def agglomerate(
    d: Any,
    slots: int,
    method: int,
    start: int,
    stop: int,
    floats: Any,
    ints: Any,
    merge: Any,
    height: Any,
) -> bool:
    """Make merges start..stop-1. Returns False if no finite distance is left to merge at."""
    nearest, size, closed = floats[NEAREST], floats[SIZE], floats[CLOSED]
    partner, earliest, node = ints[PARTNER], ints[EARLIEST], ints[NODE]
    live, pending = ints[LIVE], ints[PENDING]
    for done in range(start, stop):
        count = len(merge) + 1 - done
        h, i = _first_minimum(nearest, 0, closed, 0, slots)
        if not abs(h) < np.inf:
            return False
        j = partner[i]
        p, q = size[i], size[j]
        row_i, row_j = row_start(slots, i), row_start(slots, j)
        height[done] = d[row_i + j]
        first, second = node[i], node[j]
        if first > 0 and second < first:
            first, second = second, first
        merge[done, 0], merge[done, 1] = first, second
        node[i], size[i], closed[j] = done + 1, p + q, np.inf

        # Slots before i: both distances lie in a column, a cache line for each.
        pending[0], waiting = i, 1
        place_i, place_j = _place(live, count, i), _place(live, count, j)
        for place in range(place_i):
            k = peek(live, place)
            later = row_start(slots, peek(live, place + AHEAD))
            prefetch(d, later + i)
            prefetch(d, later + j)
            row = row_start(slots, k)
            new = _combine(method, peek(d, row + i), peek(d, row + j), h, p, q, peek(size, k), 0.5)
            poke(d, row + i, new)
            known, old = peek(partner, k), peek(earliest, k)
            lost = (known == i) | (known == j)
            if new <= peek(nearest, k):
                if new < peek(nearest, k):
                    nearest[k], partner[k], earliest[k] = new, i, i
                else:
                    earliest[k] = min(old, i)
                    partner[k] = earliest[k] if lost else known
            elif lost | (old == i) | (old == j):
                pending[waiting] = k if lost else ~k
                waiting += 1

        # Slots between i and j: one distance lies in row i, the other in column j.
        for place in range(place_i + 1, place_j):
            k = peek(live, place)
            prefetch(d, row_start(slots, peek(live, place + AHEAD)) + j)
            other = peek(d, row_start(slots, k) + j)
            new = _combine(method, peek(d, row_i + k), other, h, p, q, peek(size, k), 0.5)
            poke(d, row_i + k, new)
            if (peek(partner, k) == j) | (peek(earliest, k) == j):
                pending[waiting] = k if partner[k] == j else ~k
                waiting += 1
        for place in range(place_j, count - 1):
            poke(live, place, peek(live, place + 1))

        # Slots after j: both lie in rows, and updating the dead slots too is quicker.
        k = j + 1
        while k + LANES <= slots:
            a, b, r = load(d, row_i + k), load(d, row_j + k), load(size, k)
            store(d, row_i + k, _combine(method, a, b, splat(h), splat(p), splat(q), r, splat(0.5)))
            k += LANES
        for last in range(k, slots):
            x, y = peek(d, row_i + last), peek(d, row_j + last)
            poke(d, row_i + last, _combine(method, x, y, h, p, q, peek(size, last), 0.5))

        # A complemented slot keeps its partner, and only needs its earliest tie found.
        for place in range(waiting):
            k = max(pending[place], ~pending[place])
            nearest[k], earliest[k] = _first_minimum(d, row_start(slots, k), closed, k + 1, slots)
            if pending[place] >= 0:
                partner[k] = earliest[k]
    return True


@kernel
def compact_rows(d: Any, slots: int, count: int, start: int, stop: int, live: Any) -> None:
    """Move the rows of live slots start..stop-1 to where they belong among `count` slots."""
    for i in range(start, stop):
        source, target = row_start(slots, live[i]), row_start(count, i)
        for j in range(i + 1, count):
            poke(d, target + j, peek(d, source + peek(live, j)))


@kernel
def leaf_order(merge: Any, order: Any) -> None:
    """List the observations depth first from the last merge, the first column first."""
    n = len(order)
    top, found = n - 1, 0  # The stack grows down from the end of `order`, and never meets the list.
    order[top] = n - 1
    while top < n:
        node = order[top]
        if node < 0:
            order[found] = -node
            found, top = found + 1, top + 1
        else:
            order[top], order[top - 1] = merge[node - 1, 1], merge[node - 1, 0]
            top -= 1
