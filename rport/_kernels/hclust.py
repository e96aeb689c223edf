"""Agglomerative clustering on R's vector of distances, with R's choice among ties.

This is the nearest-neighbour-list algorithm (Anderberg 1973, "Cluster Analysis for Applications";
Murtagh 1983, "A survey of recent advances in hierarchical clustering algorithms") with the updates
of Lance and Williams (1967). A cluster lives in the slot of its lowest observation and remembers
a partner: the nearest cluster in a later slot, the earliest of them when it last looked. It looks
again only when it or its partner merges, and changes partner otherwise only for a nearer one.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rport._kernels.dist import row_start
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.numba_private import address_of, call_llvm
from rport._kernels.rows import lanes_below, lowest_bit
from rport._kernels.simd import (
    LANES,
    VECTOR,
    bits,
    instruction,
    load,
    peek,
    poke,
    prefetch_far,
    splat,
    store,
    where,
)

# A linkage's code is its place here.
LINKAGES = ("ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2")
WARD_D, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID, WARD_D2 = range(8)

SPARE = 8 * LANES  # Values that must follow the distances and each array of `Slots`.
_FAR = 512  # Values between a prefetch and its use, along a row.
_AHEAD = SPARE  # Rows between a prefetch and its use.


class Slots(NamedTuple):
    """What is known of the cluster in each slot, and two lists of slots."""

    nearest: Any  # The distance to the partner.
    size: Any
    weight: Any  # The size for Ward's linkages, and 0 for the others.
    closed: Any  # 0 for a live slot, and Inf for a dead or spare one.
    partner: Any
    node: Any  # The cluster's number in `merge`.
    row: Any  # Its `row_start`.
    live: Any  # The live slots, in order.
    stale: Any  # Slots that must look for a partner.


@intrinsic
def least_lane(context: Any, vector: Any) -> Any:
    """The least of the lanes, none of which is NaN."""

    def emit(builder: Any, vector: Any) -> Any:
        for bit in (4, 2, 1):
            picks = ir.VectorType(ir.IntType(32), LANES)([at ^ bit for at in range(LANES)])
            other = builder.shuffle_vector(vector, vector, picks)
            vector = builder.select(builder.fcmp_ordered("<", other, vector), other, vector)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return instruction(types.float64, emit, VECTOR)


@intrinsic
def _remove(context: Any, array: Any, at: Any, count: Any) -> Any:
    """Move the `count` int64 values that follow offset `at` forward by one place."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        int64 = ir.IntType(64)
        target = address_of(context, builder, array, *values[:2])
        source, size = builder.gep(target, [int64(1)]), builder.mul(values[2], int64(8))
        name = "llvm.memmove.p0.p0.i64"
        call_llvm(builder, name, ir.VoidType(), target, source, size, ir.IntType(1)(0))

    return types.void(array, types.intp, types.intp), emit


@step
def first_minimum(values: Any, at: int, closed: Any, start: int, stop: int) -> tuple[float, int]:
    """The smallest of values[at + k] over live slots k from `start` on, and the first such k."""
    # Each lane keeps its least value and the slot where it first saw it, with no branch to guess.
    least = splat(np.inf)
    blocks, k = least, start
    while k < stop:
        low = load(values, at + k) + load(closed, k)
        high = load(values, at + k + LANES) + load(closed, k + LANES)
        lowest = min(min(splat(np.inf), low), high)  # A dead slot may hold NaN.
        blocks, least = where(lowest < least, splat(k), blocks), min(least, lowest)
        k += 2 * LANES
    best = least_lane(least)
    if best == np.inf:
        return best, stop
    block: Any = np.int64(least_lane(where(least == splat(best), blocks, splat(np.inf))))
    low = load(values, at + block) + load(closed, block)
    high = load(values, at + block + LANES) + load(closed, block + LANES)
    return best, block + lowest_bit(bits(low == splat(best)) | bits(high == splat(best)) << LANES)


@step
def in_merge_order(low: int, high: int) -> tuple[int, int]:
    """A row of `merge`, from the numbers of the clusters in the lower and the higher slot."""
    return (high, low) if low > 0 and high < low else (low, high)


@step
def _coefficients(method: int, h: float, p: float, q: float) -> tuple[float, float, float, float]:
    """The `terms` of `combine`, for a merge of clusters of sizes p and q that are h apart."""
    if (method == MCQUITTY) | (method == MEDIAN):
        p = q = 1.0
    shift = p * q * h / (p + q) if (method == MEDIAN) | (method == CENTROID) else 0.0
    return p, q, h, shift


@step
def combine(method: int, a: Any, b: Any, r: Any, terms: Any) -> Any:
    """The distance to a merged pair from a cluster of weight r, which was a and b from its halves.

    The order of the operations is what makes the heights R's, bit for bit. Each linkage's own
    formula is this one without the terms that are 0 and the factors that are 1.
    """
    if method == COMPLETE:
        return max(a, b)
    if method == SINGLE:
        return min(a, b)
    p, q, h, shift = terms
    return ((p + r) * a + (q + r) * b - (r * h + shift)) / (p + q + r)


@step
def record_merge(method: int, slots: Any, i: int, j: int, done: int, tree: Any) -> Any:
    """Merge slot i with its partner j, after `done` other merges, and return its `terms`."""
    nearest, size, weight, closed, _, node, _, _, _ = slots
    merge, height = tree
    h, p, q = peek(nearest, i), peek(size, i), peek(size, j)
    low, high = in_merge_order(peek(node, i), peek(node, j))
    poke(merge, 2 * done, low)
    poke(merge, 2 * done + 1, high)
    poke(height, done, h)
    poke(node, i, done + 1)
    poke(size, i, p + q)
    poke(weight, i, peek(weight, i) + peek(weight, j))
    poke(closed, j, np.inf)
    return _coefficients(method, h, p, q)


@step
def _update_earlier(d: Any, method: int, slots: Any, i: int, j: int, terms: Any) -> tuple[int, int]:
    """Update the live slots before j, and list as stale those that lose their partners.

    Their distances to j, and to i for those before i, lie in a column: a cache line for each.
    Returns the place of j among the live slots, and the number of stale ones.
    """
    nearest, _, weight, _, partner, _, row, live, stale = slots
    place = listed = 0
    while peek(live, place) < i:
        k, ahead = peek(live, place), peek(live, place + _AHEAD)
        prefetch_far(d, peek(row, ahead if ahead < i else i) + i)
        prefetch_far(d, peek(row, ahead if ahead < j else j) + j)
        at = peek(row, k)
        new = combine(method, peek(d, at + i), peek(d, at + j), peek(weight, k), terms)
        poke(d, at + i, new)
        if new < peek(nearest, k):
            poke(nearest, k, new)
            poke(partner, k, i)
        elif (peek(partner, k) == i) | (peek(partner, k) == j):
            poke(stale, listed, k)
            listed += 1
        place += 1
    at, place = peek(row, i), place + 1
    while peek(live, place) < j:
        k, ahead = peek(live, place), peek(live, place + _AHEAD)
        prefetch_far(d, peek(row, ahead if ahead < j else j) + j)
        new = combine(method, peek(d, at + k), peek(d, peek(row, k) + j), peek(weight, k), terms)
        poke(d, at + k, new)
        if peek(partner, k) == j:
            poke(stale, listed, k)
            listed += 1
        place += 1
    poke(stale, listed, i)
    return place, listed + 1


@step
def _update_later(d: Any, count: int, method: int, slots: Any, i: int, j: int, terms: Any) -> None:
    """Update the slots after j. Their distances lie in rows, so taking the dead too is quicker."""
    row_i, row_j, k = peek(slots.row, i), peek(slots.row, j), j + 1
    in_lanes = splat(terms[0]), splat(terms[1]), splat(terms[2]), splat(terms[3])
    while k < count:
        old = load(d, row_i + k)
        new = combine(method, old, load(d, row_j + k), load(slots.weight, k), in_lanes)
        store(d, row_i + k, where(lanes_below(count - k), new, old))
        k += LANES


@borrowing_kernel
def agglomerate(
    d: Any,
    count: int,
    method: int,
    slots: Any,
    tree: Any,
    first: int,
    last: int,
    done: int,
    stop: int,
) -> bool:
    """Give partners to the stale slots at places first..last-1, and make merges done..stop-1.

    `tree` is R's `merge` and `height`. Returns False if no finite distance is left.
    """
    nearest, _, _, closed, partner, _, row, live, stale = slots
    origin = np.int64(0)  # For a literal 0, numba would compile the step a second time.
    while True:
        while first < last:
            k, first = peek(stale, first), first + 1
            distance, found = first_minimum(d, peek(row, k), closed, k + 1, count)
            poke(nearest, k, distance)
            poke(partner, k, found)
        if done == stop:
            return True
        h, i = first_minimum(nearest, origin, closed, origin, count)
        if h - h != 0:
            return False
        j = peek(partner, i)
        terms = record_merge(method, slots, i, j, done, tree)
        _update_later(d, count, method, slots, i, j, terms)
        place, last = _update_earlier(d, method, slots, i, j, terms)
        _remove(live, place, tree[1].size - done - place)
        first, done = 0, done + 1


@borrowing_kernel
def copy_finite(source: Any, squared: bool, at: int, stop: int, d: Any) -> bool:
    """Copy the values from `at` to stop-1, or their squares. Stop with False before NA or Inf."""
    while at + LANES <= stop:
        prefetch_far(source, at + _FAR)
        values = load(source, at)
        if bits(values - values != splat(0.0)):
            return False
        store(d, at, values * values if squared else values)
        at += LANES
    while at < stop:
        value = peek(source, at)
        if value - value != 0:
            return False
        poke(d, at, value * value if squared else value)
        at += 1
    return True


@borrowing_kernel
def compact_rows(d: Any, slots: int, count: int, start: int, stop: int, live: Any) -> None:
    """Move the rows of live slots start..stop-1 to where they belong among `count` slots."""
    for i in range(start, stop):
        source, target = row_start(slots, live[i]), row_start(count, i)
        for j in range(i + 1, count):
            prefetch_far(d, source + peek(live, j) + _FAR)
            poke(d, target + j, peek(d, source + peek(live, j)))
