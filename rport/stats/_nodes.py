"""Arithmetic on a tree whose nodes are listed parent first, from left to right.

`size` holds the number of nodes in each node's branch, so that the branch of node i is the slice
``i : i + size[i]``. Nothing here recurs, or loops over the nodes in Python.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rport._core.types import Bools, Ints


def branch_ends(size: Ints) -> Ints:
    """The first node after each node's branch."""
    return np.arange(len(size)) + size


def sums_below(size: Ints, values: Ints | Bools) -> Ints:
    """For each node, the sum of `values` over its branch."""
    running = np.append(0, np.cumsum(values, dtype=np.int64))
    return running[branch_ends(size)] - running[:-1]


def sums_above(size: Ints, values: Ints | Bools) -> Ints:
    """For each node, the sum of `values` over itself and its ancestors."""
    steps = np.append(values, 0).astype(np.int64)
    np.subtract.at(steps, branch_ends(size), steps[:-1].copy())
    return np.cumsum(steps[:-1])


def depths(size: Ints) -> Ints:
    """The number of each node's ancestors."""
    return sums_above(size, np.ones(len(size), np.int64)) - 1


def parents(size: Ints) -> Ints:
    """Each node's parent, which is the last node before it on the level above; -1 for the root."""
    count = len(size)
    keys = np.sort(depths(size) * count + np.arange(count))
    parent = np.full(count, -1)
    parent[keys[1:] % count] = keys[np.searchsorted(keys, keys[1:] - count) - 1] % count
    return parent


def children(size: Ints, node: int) -> list[int]:
    """One node's children, from left to right."""
    found, child, end = [], node + 1, node + size[node]
    while child < end:
        found.append(child)
        child += int(size[child])
    return found


def child_counts(size: Ints) -> Ints:
    return np.bincount(parents(size)[1:], minlength=len(size))


def leaves_before(size: Ints) -> Ints:
    """The place, among the leaves, of each node's first leaf."""
    is_leaf = size == 1
    return np.cumsum(is_leaf) - is_leaf


def topmost(size: Ints, chosen: Bools) -> Bools:
    """The chosen nodes that have no chosen ancestor."""
    return chosen & (sums_above(size, chosen) == 1)


def branch_numbers(size: Ints, tops: Bools) -> Ints:
    """For each node, which of the disjoint branches `tops` holds it: from 1, or 0 for none."""
    return sums_above(size, np.cumsum(tops) * tops)


def sorted_by(size: Ints, key: NDArray[Any]) -> Ints:
    """The nodes, listed anew with each one's children in order of `key`. Ties keep their order."""
    parent = parents(size)
    families = np.lexsort((key, parent))
    nodes_before = np.cumsum(size[families]) - size[families]
    is_eldest = np.append(True, np.diff(parent[families]) != 0)
    family_start = np.maximum.accumulate(nodes_before * is_eldest)
    from_parent = np.empty_like(size)
    from_parent[families] = 1 + nodes_before - family_start
    listed = np.empty_like(size)
    listed[sums_above(size, from_parent) - 1] = np.arange(len(size))
    return listed


def is_sound(size: Ints) -> bool:
    """Whether the first branch holds all nodes, and every other lies inside its parent's."""
    ends = branch_ends(size)
    if not len(size) or size[0] != len(size) or size.min() < 1 or ends.max() > len(size):
        return False
    return bool((ends[1:] <= ends[parents(size)[1:]]).all())
