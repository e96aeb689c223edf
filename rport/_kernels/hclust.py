"""Agglomerative clustering on R's vector of distances, with R's choice among ties.

This is the nearest-neighbour-list algorithm (Anderberg 1973, "Cluster Analysis for Applications";
Murtagh 1983, "A survey of recent advances in hierarchical clustering algorithms") with the updates
of Lance and Williams (1967). A cluster lives in the slot of its lowest observation and remembers
a partner: the nearest cluster in a later slot, the earliest of them when it last looked. It looks
again only when its partner merges, and changes partner otherwise only for a strictly nearer one.
"""

from typing import Any

import numpy as np

from rport._kernels.atomic import atomic_add, atomic_read, atomic_write
from rport._kernels.dist import row_start
from rport._kernels.jit import borrowing_kernel, kernel, step
from rport._kernels.rows import lanes_below, load_first, lowest_bit
from rport._kernels.simd import LANES, bits, lane, load, peek, poke, prefetch, splat, store, where

WARD_D, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID, WARD_D2 = range(8)

# The rows of the state's table of floats. CLOSED is 0 for a live slot, and Inf for a dead one.
NEAREST, SIZE, CLOSED = range(3)
# The rows of its table of integers. EARLIEST is the first slot at the NEAREST distance, which
# PARTNER need not be. NODE is the cluster's number in `merge`. LIVE lists the live slots.
PARTNER, EARLIEST, NODE, LIVE = range(4)
# The board on which threads share a merge. The counters that they race on have a cache line each.
SHARES, _I, _J, _BEFORE, RUNNING, _OPEN, _DONE, BOARD = 0, 1, 2, 3, 8, 16, 24, 32
LEAST_SHARES = 2  # The slots before the pair's second one, and those after it.
_PATIENCE = 2**20  # Looks at the board, about a millisecond's worth, before help is given up.
_FAR = 256  # Values between a prefetch and its use, along a row.
_AHEAD = 32  # Rows between a prefetch and its use.


@step
def _fetch(values: Any, start: int, stop: int) -> None:
    """Ask for the start of a row. Memory is what merges wait for, so none is asked for in vain."""
    for at in range(start, stop, LANES):
        prefetch(values, at)


@step
def _live_values(values: Any, at: int, closed: Any, k: int, stop: int) -> Any:
    """values[at + k] for eight slots from k on, with Inf for dead ones and those from `stop` on."""
    found = load_first(values, at + k, stop - k) + load_first(closed, k, stop - k)
    return where(lanes_below(stop - k), found, splat(np.inf))


@step
def _least_lane(vector: Any) -> float:
    least = lane(vector, 0)
    for number in range(1, LANES):
        least = min(least, lane(vector, number))
    return least


@step
def _first_minimum(values: Any, at: int, closed: Any, start: int, stop: int) -> tuple[float, int]:
    """The smallest of values[at + k] over live slots k in start..stop-1, and the first such k."""
    _fetch(values, at + start, at + min(start + _FAR, stop))
    # Each lane keeps its least value and the block where it first saw it, with no branch to guess.
    least, blocks, k = splat(np.inf), splat(start), start
    while k + 4 * LANES <= stop:
        a = load(values, at + k) + load(closed, k)
        b = load(values, at + k + LANES) + load(closed, k + LANES)
        c = load(values, at + k + 2 * LANES) + load(closed, k + 2 * LANES)
        d = load(values, at + k + 3 * LANES) + load(closed, k + 3 * LANES)
        for line in range(4):
            prefetch(values, at + min(k + _FAR + line * LANES, stop))
        lowest = min(min(min(min(splat(np.inf), a), b), c), d)
        blocks, least = where(lowest < least, splat(k), blocks), min(least, lowest)
        k += 4 * LANES
    for first in range(k, stop, LANES):
        last = _live_values(values, at, closed, first, stop)
        blocks, least = where(last < least, splat(k), blocks), min(least, last)
    best = _least_lane(least)
    if best == np.inf:
        return best, -1
    found = int(_least_lane(where(least == splat(best), blocks, splat(np.inf))))
    while True:
        equal = bits(_live_values(values, at, closed, found, stop) == splat(best))
        if equal:
            return best, found + lowest_bit(equal)
        found += LANES


@step
def _place(live: Any, count: int, slot: int) -> int:
    """Where `slot` stands, or would stand, among the first `count` live slots."""
    low, high = 0, count
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if peek(live, middle) < slot else (low, middle)
    return low


@step
def in_merge_order(low: int, high: int) -> tuple[int, int]:
    """A row of `merge`, from the numbers of the clusters in the lower and the higher slot."""
    return (high, low) if low > 0 and high < low else (low, high)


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

    Returns False, leaving that value as it was, at NA or an infinity.
    """
    for i in range(start, stop):
        at = row_start(n, i)
        k = i + 1
        while k + LANES <= n:
            prefetch(source, at + k + _FAR)
            values = load(source, at + k)
            if bits(values - values != splat(0.0)):
                return False
            store(d, at + k, values * values if squared else values)
            k += LANES
        for last in range(k, n):
            value = peek(source, at + last)
            if value - value != 0:
                return False
            poke(d, at + last, value * value if squared else value)
        floats[NEAREST, i], ints[PARTNER, i] = _first_minimum(d, at, floats[CLOSED], i + 1, n)
        ints[EARLIEST, i], ints[NODE, i], ints[LIVE, i] = ints[PARTNER, i], -i - 1, i
    return True


@step
def _look_again(d: Any, slots: int, k: int, keep_partner: bool, floats: Any, ints: Any) -> None:
    """Find slot k's nearest later cluster afresh."""
    found = _first_minimum(d, row_start(slots, k), floats[CLOSED], k + 1, slots)
    floats[NEAREST, k], ints[EARLIEST, k] = found
    if not keep_partner:
        ints[PARTNER, k] = found[1]


@step
def _fetch_pair(d: Any, slots: int, k: int, i: int, j: int) -> None:
    """Ask for the distances from slot k, which lies before j, to i and j."""
    row = row_start(slots, k)
    prefetch(d, row + i if k < i else row_start(slots, i) + k)
    prefetch(d, row + j)


@step
def _update_earlier(
    d: Any, slots: int, method: int, i: int, j: int, start: int, stop: int, floats: Any, ints: Any
) -> None:
    """Update the live slots at places start..stop-1, which lie before j.

    Their distances to j, and to i for those before i, lie in a column: a cache line for each.
    """
    nearest, size = floats[NEAREST], floats[SIZE]
    partner, earliest, live = ints[PARTNER], ints[EARLIEST], ints[LIVE]
    row_i = row_start(slots, i)
    h, p, q = peek(d, row_i + j), peek(size, i), peek(size, j)
    for place in range(start, min(start + _AHEAD, stop)):
        _fetch_pair(d, slots, peek(live, place), i, j)
    place_i = _place(live, stop, i)
    for place in range(start, place_i):
        _fetch_pair(d, slots, peek(live, min(place + _AHEAD, stop - 1)), i, j)
        k = peek(live, place)
        row = row_start(slots, k)
        new = _combine(method, peek(d, row + i), peek(d, row + j), h, p, q, peek(size, k), 0.5)
        poke(d, row + i, new)
        known, first = peek(partner, k), peek(earliest, k)
        lost = (known == i) | (known == j)
        if new < peek(nearest, k):
            nearest[k], earliest[k], partner[k] = new, i, i
        elif (new == peek(nearest, k)) & (i <= first):
            if lost | (i < first):
                earliest[k], partner[k] = i, i if lost else known
        elif lost | (first == i) | (first == j):
            _look_again(d, slots, k, not lost, floats, ints)
    for place in range(max(start, place_i + 1), stop):
        _fetch_pair(d, slots, peek(live, min(place + _AHEAD, stop - 1)), i, j)
        k = peek(live, place)
        a, b = peek(d, row_i + k), peek(d, row_start(slots, k) + j)
        poke(d, row_i + k, _combine(method, a, b, h, p, q, peek(size, k), 0.5))
        if (peek(partner, k) == j) | (peek(earliest, k) == j):
            _look_again(d, slots, k, partner[k] != j, floats, ints)


@step
def _update_later(d: Any, slots: int, method: int, i: int, j: int, size: Any) -> None:
    """Update the slots after j. Their distances lie in rows, so taking the dead too is quicker."""
    row_i, row_j = row_start(slots, i), row_start(slots, j)
    h, p, q = peek(d, row_i + j), peek(size, i), peek(size, j)
    k = j + 1
    _fetch(d, row_i + k, row_i + min(k + _FAR, slots))
    _fetch(d, row_j + k, row_j + min(k + _FAR, slots))
    while k + LANES <= slots:
        prefetch(d, row_i + min(k + _FAR, slots))
        prefetch(d, row_j + min(k + _FAR, slots))
        a, b, r = load(d, row_i + k), load(d, row_j + k), load(size, k)
        store(d, row_i + k, _combine(method, a, b, splat(h), splat(p), splat(q), r, splat(0.5)))
        k += LANES
    for last in range(k, slots):
        x, y = peek(d, row_i + last), peek(d, row_j + last)
        poke(d, row_i + last, _combine(method, x, y, h, p, q, peek(size, last), 0.5))


@borrowing_kernel
def _take_shares(d: Any, slots: int, method: int, floats: Any, ints: Any, board: Any) -> None:
    """Do shares of the merge on the board until none is left to take."""
    while atomic_read(board, _OPEN) > 0:
        left = atomic_add(board, _OPEN, -1)
        if left <= 0:
            return
        i, j, before, shares = board[_I], board[_J], board[_BEFORE], board[SHARES]
        if left == 1:
            _update_later(d, slots, method, i, j, floats[SIZE])
        else:
            start = before * (shares - left) // (shares - 1)
            stop = before * (shares - left + 1) // (shares - 1)
            _update_earlier(d, slots, method, i, j, start, stop, floats, ints)
        atomic_add(board, _DONE, 1)


@borrowing_kernel
def assist(d: Any, slots: int, method: int, floats: Any, ints: Any, board: Any) -> None:
    """Take shares of the merges that `agglomerate` makes on another thread, while RUNNING."""
    while atomic_read(board, RUNNING):
        _take_shares(d, slots, method, floats, ints, board)


@borrowing_kernel
def agglomerate(
    d: Any,
    slots: int,
    method: int,
    floats: Any,
    ints: Any,
    board: Any,
    start: int,
    stop: int,
    merge: Any,
    height: Any,
) -> None:
    """Make merges start..stop-1. At one with no finite distance left, stop with such a height.

    A merge's updates are independent, and go on the board as shares. This thread does every share
    that no other has taken, so it needs no help and the result does not depend on any.
    """
    node, live = ints[NODE], ints[LIVE]
    origin = np.int64(0)  # For a literal 0, numba would compile the step a second time.
    for done in range(start, stop):
        height[done], i = _first_minimum(floats[NEAREST], origin, floats[CLOSED], origin, slots)
        if not abs(height[done]) < np.inf:
            break
        j, count = ints[PARTNER, i], len(merge) + 1 - done
        merge[done, 0], merge[done, 1] = in_merge_order(node[i], node[j])
        node[i] = done + 1
        floats[CLOSED, j] = np.inf

        board[_I], board[_J], board[_BEFORE], board[_DONE] = i, j, _place(live, count, j), 0
        atomic_write(board, _OPEN, board[SHARES])
        _take_shares(d, slots, method, floats, ints, board)
        waited = 0
        while atomic_read(board, _DONE) < board[SHARES]:
            waited += 1
        if waited > _PATIENCE:  # An assistant lost its CPU, so the machine is busy: go on alone.
            board[SHARES] = LEAST_SHARES
            atomic_write(board, RUNNING, 0)

        floats[SIZE, i] += floats[SIZE, j]
        _look_again(d, slots, i, False, floats, ints)
        for place in range(board[_BEFORE], count - 1):
            poke(live, place, peek(live, place + 1))


@kernel
def compact_rows(d: Any, slots: int, count: int, start: int, stop: int, live: Any) -> None:
    """Move the rows of live slots start..stop-1 to where they belong among `count` slots."""
    for i in range(start, stop):
        source, target = row_start(slots, live[i]), row_start(count, i)
        for j in range(i + 1, count):
            prefetch(d, source + peek(live, j) + _FAR)
            poke(d, target + j, peek(d, source + peek(live, j)))
