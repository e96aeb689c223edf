"""The distances that are left after many known merges, as `hclust.py` would have them.

An updated distance depends only on the order of the merges. So each cluster's row can be worked out
alone, in the cache: its leaves' rows *catch up* on the merges among their columns, and are combined
at the times of its own merges. Columns are placed in the order in which merges close them, followed
by those that stay, so that the live ones at any time lie together.
"""

from typing import Any, NamedTuple

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.hclust import combine
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.near_merges import NONE
from rport._kernels.simd import LANES, load, peek, poke, prefetch_far, splat, sqrt, store

AHEAD = 64  # Rows between a prefetch and its use.
_FAR = 512  # Values between a prefetch and its use, along a row.


class Columns(NamedTuple):
    """Some of the final clusters, by their leaves. Their merge number s closes place s."""

    leaf: Any  # At each place.
    weight: Any  # At each place, before any merge.
    coordinates: Any  # Of each place's leaf, a row for each variable, if distances are not stored.
    in_order: Any  # The leaves again, sorted, and then `AHEAD` spare ones.
    place: Any  # Of each of those.
    target: Any  # The place that each merge updates.
    terms: Any  # Each merge's `terms` for `combine`, and the weight that it makes.
    before: Any  # For each node of the round, the number of these merges that precede its own.


@step
def _read_row(leaves: Any, columns: Any, leaf: int, rows: Any, at: int) -> None:
    """Write a leaf's stored distances at offset `at` of `rows`."""
    d, n, count = leaves.values, leaves.n, columns.leaf.size
    number = 0
    while number < count and peek(columns.in_order, number) < leaf:
        prefetch_far(d, row_start(n, peek(columns.in_order, number + AHEAD)) + leaf)
        value = peek(d, row_start(n, peek(columns.in_order, number)) + leaf)
        poke(rows, at + peek(columns.place, number), value * value if leaves.squared else value)
        number += 1
    number += peek(columns.in_order, number) == leaf
    row = row_start(n, leaf)
    while number < count:
        other = peek(columns.in_order, number)
        prefetch_far(d, row + other + _FAR)
        value = peek(d, row + other)
        poke(rows, at + peek(columns.place, number), value * value if leaves.squared else value)
        number += 1


@step
def _measure_row(leaves: Any, columns: Any, leaf: int, rows: Any, at: int) -> None:
    """Write a leaf's Euclidean distances at offset `at` of `rows`, summed in R's order."""
    x, p = columns.coordinates, leaves.p
    for first in range(0, columns.leaf.size, LANES):
        total = splat(0.0)
        for j in range(p):
            gap = load(x, j * x.shape[1] + first) - splat(peek(leaves.values, leaf * p + j))
            total += gap * gap
        values = sqrt(total)
        store(rows, at + first, values * values if leaves.squared else values)


@step
def _catch_up(method: int, columns: Any, merge: int, r: float, rows: Any, at: int) -> Any:
    """Apply a merge of two columns to a row of weight r. Returns the two old values and the new."""
    table, target = columns.terms, at + peek(columns.target, merge)
    p, q = peek(table, 5 * merge), peek(table, 5 * merge + 1)
    h, shift = peek(table, 5 * merge + 2), peek(table, 5 * merge + 3)
    a, b = peek(rows, target), peek(rows, at + merge)
    new = combine(method, a, b, r, (p, q, h, shift))
    poke(rows, target, new)
    return a, b, new


@borrowing_kernel
def row_at_birth(leaves: Any, method: int, nodes: Any, columns: Any, root: int, work: Any) -> int:
    """Put a node's distances, as they were when it was made, in the first row of `work`.

    Returns the number of merges that the row has caught up on. `work` is a stack of rows, a stack
    of their columns' weights, and a stack of nodes. The larger half of a node is done first, so
    that few rows wait.
    """
    rows, weights, todo = work
    width, count = rows.shape[1], columns.leaf.size
    node, parent, waiting, at = root, NONE, 0, -width
    while True:
        if node >= leaves.n:
            larger, smaller = nodes[node].left, nodes[node].right
            if nodes[larger].leaves < nodes[smaller].leaves:
                larger, smaller = smaller, larger
            poke(todo, waiting, ~node)  # The mark for a node whose halves will then be done.
            poke(todo, waiting + 1, parent)
            poke(todo, waiting + 2, smaller)
            poke(todo, waiting + 3, node)
            waiting += 4
            node, parent = larger, node
            continue
        if node >= 0:
            at, since = at + width, 0
            if leaves.p == 0:
                _read_row(leaves, columns, node, rows, at)
            else:
                _measure_row(leaves, columns, node, rows, at)
            for first in range(0, count, LANES):
                store(weights, at + first, load(columns.weight, first))
        else:
            node, at = ~node, at - width
            made, since = nodes[node], peek(columns.before, node) + 1
            swapped = nodes[made.left].leaves < nodes[made.right].leaves
            left, right = (at + width, at) if swapped else (at, at + width)
            terms = splat(made.p), splat(made.q), splat(made.h), splat(made.shift)
            for first in range(since & -LANES, count, LANES):
                a, b = load(rows, left + first), load(rows, right + first)
                store(rows, at + first, combine(method, a, b, load(weights, at + first), terms))
        if parent == NONE:
            return since
        r = nodes[node].weight
        for merge in range(since, peek(columns.before, parent)):
            _catch_up(method, columns, merge, r, rows, at)
            poke(weights, at + peek(columns.target, merge), peek(columns.terms, 5 * merge + 4))
        waiting -= 2
        node, parent = peek(todo, waiting), peek(todo, waiting + 1)


@borrowing_kernel
def fill_rows(
    leaves: Any,
    method: int,
    nodes: Any,
    columns: Any,
    roots: Any,
    start: int,
    stop: int,
    work: Any,
    out: Any,
    in_doubt: Any,
) -> None:
    """Fill rows start..stop-1 of the distances between `roots`. The columns begin at `start` too.

    A cluster's partner is the earliest of its nearest, unless an earlier one has come just as near
    since it last looked. That takes a merge whose result is as low as its lower half, and the rows
    where this may have happened are marked as `in_doubt`.
    """
    rows, merges, count = work[0], columns.target.size, roots.size
    for i in range(start, stop):
        root, lowest_fall = peek(roots, i), np.inf
        since, r = row_at_birth(leaves, method, nodes, columns, root, work), nodes[root].weight
        for merge in range(since, merges):
            a, b, new = _catch_up(method, columns, merge, r, rows, np.int64(0))
            if (new <= b) & (new < a):
                lowest_fall = min(lowest_fall, new)
        row, nearest = row_start(count, i), 0
        for k in range(i + 1, count):
            value = peek(rows, merges + k - start)
            poke(out, row + k, value)
            nearest += (value == lowest_fall) - count * (value < lowest_fall)
        in_doubt[i] = nearest > 1


@borrowing_kernel
def last_partner(
    method: int, columns: Any, slot: int, r: float, since: int, partner: int, rows: Any
) -> int:
    """Follow R's rule through the merges that a row has yet to catch up on, and give its partner.

    The columns are all the leaves. `partner` is the one at the start, or NONE for the earliest.
    """
    nearest, stale = np.inf, True
    for merge in range(since, columns.target.size + 1):
        if stale:
            nearest, earliest = np.inf, slot
            for place in range(merge, columns.leaf.size):
                k, value = peek(columns.leaf, place), peek(rows, place)
                if (k > slot) & ((value < nearest) | (value == nearest) & (k < earliest)):
                    nearest, earliest = value, k
            if partner == NONE or merge > since:
                partner = earliest
        if merge < columns.target.size:
            i, j = peek(columns.leaf, peek(columns.target, merge)), peek(columns.leaf, merge)
            new = _catch_up(method, columns, merge, r, rows, np.int64(0))[2]
            stale = (partner == i) | (partner == j)
            if (i > slot) & (new < nearest):
                nearest, partner, stale = new, i, False
    return partner
