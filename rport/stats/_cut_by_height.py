"""dendextend's way to cut a dendrogram by its heights, where it cannot be an ``hclust``."""

import numpy as np

from rport._core.types import Bools, Ints
from rport.stats import _nodes
from rport.stats.branches import branches_below
from rport.stats.dendrogram import Dendrogram


def clusters_at(tree: Dendrogram, height: float) -> Ints:
    """Each leaf's cluster, from left to right. A leaf that hangs above the cut is on its own."""
    if height > tree.height[0]:
        return np.ones(len(tree.order), np.int64)
    return _numbered(
        tree, _nodes.topmost(tree.size, branches_below(tree, height) | (tree.size == 1))
    )


def clusters_of(tree: Dendrogram, count: int) -> Ints:
    """The same for a number of clusters, or zeros if tied heights allow no such cut."""
    if count == 1:
        return np.ones(len(tree.order), np.int64)
    if count == len(tree.order):
        return _numbered(tree, tree.size == 1)
    levels = np.unique(tree.height[(tree.size > 1) & (tree.height < tree.height[0])])
    low, high = 0, len(levels)  # A higher cut never leaves more clusters.
    while low < high:
        middle = (low + high) // 2
        clusters = clusters_at(tree, levels[middle])
        if clusters.max() == count:
            return clusters
        low, high = (middle + 1, high) if clusters.max() > count else (low, middle)
    return np.zeros(len(tree.order), np.int64)


def _numbered(tree: Dendrogram, tops: Bools) -> Ints:
    return np.repeat(np.arange(1, tops.sum() + 1), tree.members[tops])
