"""The next merges of `hclust.py`, found from the near pairs alone.

In every linkage but the centroid and the median, a merged pair is no nearer to a third cluster than
the nearer of its halves was. So the merges below some limit involve only the pairs that begin below
it (Bruynooghe 1977, "Méthodes nouvelles en classification automatique de données taxinomiques
nombreuses"). Those pairs are the edges of a graph, on which slots keep their partners by R's rule.

The clusters of the `count` slots are the *leaves*, and merge t makes *node* ``count + t``.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.hclust import (
    combine,
    first_minimum,
    record_merge,
)
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.simd import peek, poke, prefetch_far

# The share of the limit at which merges stop. Rounding can lower a distance by a few parts in 1e16
# at each merge, which over any number of merges is far less than this margin.
SAFE_SHARE = 1 - 1e-8
MOST_LEAVES = 512  # Of one node. They bound the stacks, and the time between chances for Ctrl-C.
NONE = -1
NODE = np.dtype(
    [
        ("low", "i8"),  # The slot of the node.
        ("high", "i8"),  # The slot that its merge closed.
        ("left", "i8"),  # The nodes that were in those two slots.
        ("right", "i8"),
        ("leaves", "i8"),
        ("weight", "f8"),
        *((name, "f8") for name in ("p", "q", "h", "shift")),  # Its merge's `terms`.
    ]
)


class Leaves(NamedTuple):
    """The source of the distances between leaves."""

    values: Any  # R's vector of distances if p is 0, and otherwise rows of p values.
    n: int
    p: int
    squared: bool  # Whether the linkage works on the squares of those distances.


class Graph(NamedTuple):
    """Edge e has two halves, 2e and 2e + 1, one in the list of each of its slots."""

    end: Any  # The slot that each half leads to.
    length: Any  # Of each edge, or Inf once it is dropped.
    following: Any  # The next half in its list.
    first: Any  # The first half in each slot's list.
    node: Any  # The node in each slot.
    ring: Any  # For each leaf, the next of its cluster.
    halves: Any  # For each slot, the halves to it from the two that are merging, or NONE.
    touched: Any  # The slots that have such a half.
    todo: Any  # The two stacks of `_between`.
    found: Any


@step
def offset_of(n: int, a: int, b: int) -> int:
    """Where a pair is in R's vector of distances."""
    return row_start(n, min(a, b)) + max(a, b)


@step
def distance_of(values: Any, n: int, p: int, a: int, b: int) -> float:
    """From R's vector of distances if p is 0, and otherwise Euclidean, from rows of p values."""
    if p == 0:
        return peek(values, offset_of(n, a, b))
    total = 0.0
    for j in range(p):
        gap = peek(values, a * p + j) - peek(values, b * p + j)
        total += gap * gap
    return math.sqrt(total)


@step
def terms_of(node: Any) -> tuple[float, float, float, float]:
    return node.p, node.q, node.h, node.shift


@step
def _between(leaves: Any, method: int, nodes: Any, graph: Any, u: int, v: int) -> float:
    """The distance between two nodes, by the updates that led to it from their leaves."""
    todo, found = graph.todo, graph.found
    waiting = known = 0
    while True:
        older, younger = min(u, v), max(u, v)
        if older >= 0 and younger >= leaves.n:
            poke(todo, waiting, ~younger)  # The mark for a node whose halves will then be known.
            poke(todo, waiting + 1, older)
            poke(todo, waiting + 2, nodes[younger].right)
            poke(todo, waiting + 3, older)
            waiting += 4
            u, v = nodes[younger].left, older
            continue
        if older >= 0:
            value = distance_of(leaves.values, leaves.n, leaves.p, u, v)
            value = value * value if leaves.squared else value
        else:
            known -= 2
            a, b = peek(found, known), peek(found, known + 1)
            value = combine(method, a, b, nodes[v].weight, terms_of(nodes[~u]))
        if waiting == 0:
            return value
        poke(found, known, value)
        known, waiting = known + 1, waiting - 2
        u, v = peek(todo, waiting), peek(todo, waiting + 1)


@step
def _fetch_between(leaves: Any, ring: Any, i: int, k: int) -> None:
    """Ask for the distances between the leaves of two slots."""
    a, b = i, k
    while leaves.p == 0:
        prefetch_far(leaves.values, offset_of(leaves.n, a, b))
        b = peek(ring, b)
        if b == k:
            a = peek(ring, a)
            if a == i:
                break


@step
def _link(graph: Any, slot: int, half: int) -> None:
    poke(graph.following, half, peek(graph.first, slot))
    poke(graph.first, slot, half)


@step
def _look_again(graph: Any, slots: Any, k: int) -> None:
    nearest, partner, half = np.inf, k, peek(graph.first, k)
    while half != NONE:
        other, length = peek(graph.end, half), peek(graph.length, half >> 1)
        if (other > k) & ((length < nearest) | (length == nearest) & (other < partner)):
            nearest, partner = length, other
        half = peek(graph.following, half)
    poke(slots.nearest, k, nearest)
    poke(slots.partner, k, partner)


@step
def _list_neighbours(graph: Any, i: int, j: int) -> int:
    """Fill `halves` and `touched` for a merging pair, and return the number of slots touched."""
    count = 0
    for side in range(2):
        half = peek(graph.first, j if side else i)
        while half != NONE:
            k = peek(graph.end, half)
            if (peek(graph.length, half >> 1) < np.inf) & (k != i) & (k != j):
                poke(graph.touched, count, k)
                count += peek(graph.halves, 2 * k) == NONE
                poke(graph.halves, 2 * k + side, half)
            half = peek(graph.following, half)
    return count


@step
def _least_possible(method: int, graph: Any, slots: Any, k: int, terms: Any, limit: float) -> Any:
    """Slot k's halves and distances to the merging pair, with `limit` for one that has no edge."""
    from_i, from_j = peek(graph.halves, 2 * k), peek(graph.halves, 2 * k + 1)
    a = limit if from_i == NONE else peek(graph.length, from_i >> 1)
    b = limit if from_j == NONE else peek(graph.length, from_j >> 1)
    return from_i, from_j, a, b, combine(method, a, b, peek(slots.weight, k), terms)


@step
def _join(
    leaves: Any, method: int, limit: float, nodes: Any, graph: Any, slots: Any, new: Any
) -> int:
    """Give a new node its edges, and its neighbours their partners. Returns the pairs looked up."""
    i, j, terms = new.low, new.high, terms_of(new)
    count, looked_up = _list_neighbours(graph, i, j), 0
    for place in range(count):
        k = peek(graph.touched, place)
        from_i, from_j, _, _, least = _least_possible(method, graph, slots, k, terms, limit)
        if (least < limit) & (min(from_i, from_j) == NONE):
            _fetch_between(leaves, graph.ring, i if from_i == NONE else j, k)
    poke(graph.first, i, NONE)
    for place in range(count):
        k = peek(graph.touched, place)
        from_i, from_j, a, b, length = _least_possible(method, graph, slots, k, terms, limit)
        kept, spare = max(from_i, from_j), min(from_i, from_j)
        if spare != NONE:
            poke(graph.length, spare >> 1, np.inf)
        elif length < limit:
            u, v = new.left if from_i == NONE else new.right, peek(graph.node, k)
            missing = _between(leaves, method, nodes, graph, u, v)
            looked_up += nodes[u].leaves * nodes[v].leaves
            a, b = (missing, b) if from_i == NONE else (a, missing)
            length = combine(method, a, b, peek(slots.weight, k), terms)
        if length < limit:
            poke(graph.end, kept ^ 1, i)
            _link(graph, i, kept)
        else:
            length = np.inf
        poke(graph.length, kept >> 1, length)
        poke(graph.halves, 2 * k, NONE)
        poke(graph.halves, 2 * k + 1, NONE)
        if (k < i) & (length < peek(slots.nearest, k)):
            poke(slots.nearest, k, length)
            poke(slots.partner, k, i)
        elif (peek(slots.partner, k) == i) | (peek(slots.partner, k) == j):
            _look_again(graph, slots, k)
    return looked_up


@borrowing_kernel
def merge_near_pairs(
    leaves: Any,
    method: int,
    limit: float,
    budget: int,
    graph: Any,
    slots: Any,
    partners: Any,
    nodes: Any,
    tree: Any,
) -> int:
    """Make the merges below `limit`, or as many as `budget` pairs looked up allow, and count them.

    A slot's first partner is the earliest of its nearest, unless `partners` names one.
    """
    n, before = leaves.n, tree[1].size + 1 - leaves.n
    for half in range(graph.end.size):
        _link(graph, peek(graph.end, half ^ 1), half)
    for k in range(n):
        _look_again(graph, slots, k)
        if peek(partners, k) != NONE:
            poke(slots.partner, k, peek(partners, k))
    origin = np.int64(0)  # For a literal 0, numba would compile the step a second time.
    for done in range(n - 2):
        h, i = first_minimum(slots.nearest, origin, slots.closed, origin, n)
        if not (h < limit * SAFE_SHARE and budget > 0):
            return done
        j, new = peek(slots.partner, i), nodes[n + done]
        new.low, new.high, new.left, new.right = i, j, peek(graph.node, i), peek(graph.node, j)
        new.leaves = nodes[new.left].leaves + nodes[new.right].leaves
        if new.leaves > MOST_LEAVES:
            return done
        new.p, new.q, new.h, new.shift = record_merge(method, slots, i, j, before + done, tree)
        new.weight = peek(slots.weight, i)
        budget -= _join(leaves, method, limit, nodes, graph, slots, new)
        _look_again(graph, slots, i)
        poke(graph.node, i, n + done)
        after_i = peek(graph.ring, i)
        poke(graph.ring, i, peek(graph.ring, j))
        poke(graph.ring, j, after_i)
    return n - 2
