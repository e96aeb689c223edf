"""Walks over R's merge matrix, where -i is observation i and +s is the cluster of row s."""

from typing import Any

import numpy as np

from rport._kernels.jit import kernel


@kernel
def first_fault(merge: Any) -> int:
    """The first row that names something out of range, not yet made or already used; or -1.

    This is the check that makes a merge matrix safe for every other kernel.
    """
    n = len(merge) + 1
    used = np.zeros(2 * n, np.bool_)
    for row in range(n - 1):
        for side in range(2):
            node = merge[row, side]
            if node == 0 or node < -n or node > row or used[n + node]:
                return row
            used[n + node] = True
    return -1


@kernel
def line_up(merge: Any, leaves: Any, gaps: Any) -> None:
    """The observations from left to right, and the merge row of the gap after each."""
    n = len(leaves)
    size = np.empty(n, np.int64)  # Of the cluster that each row makes.
    first = np.empty(n, np.int64)  # The place of its first leaf.
    for row in range(n - 1):
        left, right = merge[row, 0], merge[row, 1]
        size[row] = (1 if left < 0 else size[left - 1]) + (1 if right < 0 else size[right - 1])
    first[n - 2] = 0
    for row in range(n - 2, -1, -1):
        place = first[row]
        for side in range(2):
            node = merge[row, side]
            if side:
                gaps[place - 1] = row
            if node < 0:
                leaves[place] = -node - 1
                place += 1
            else:
                first[node - 1] = place
                place += size[node - 1]


@kernel
def cut(merge: Any, counts: Any, labels: Any) -> None:
    """For each count of clusters, label the observations in order of first appearance."""
    n = len(merge) + 1
    root = np.empty(2 * n, np.int64)  # Both are indexed by n + a node's number.
    label = np.empty(2 * n, np.int64)
    for which in range(len(counts)):
        for node in range(2 * n):
            root[node], label[node] = node, 0
        for row in range(n - counts[which] - 1, -1, -1):
            root[n + merge[row, 0]] = root[n + merge[row, 1]] = root[n + row + 1]
        seen = 0
        for i in range(n):
            top = root[n - 1 - i]
            if label[top] == 0:
                seen += 1
                label[top] = seen
            labels[which, i] = label[top]
