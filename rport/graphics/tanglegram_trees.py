"""The two trees of a `tanglegram`: their leaves paired, and what their shapes share."""

import operator
import random
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._core.errors import DataWarning, RefusedError, warn
from rport._core.types import Ints
from rport.base.collation import english_order
from rport.graphics.geometry import TreeGeometry, tree_geometry, upward
from rport.graphics.labels import label_texts
from rport.stats._two_trees import pair_by_position
from rport.stats.dendrogram import checked_dendrogram
from rport.stats.tree import HClust, checked_tree


def matched(first: Any, second: Any, intersecting: bool) -> tuple[list[HClust], list[Ints]]:
    """Both trees with labels as text, less the leaves that only one has; and their kept nodes."""
    given = checked_tree(first, "dend1"), checked_tree(second, "dend2")
    by_position = pair_by_position(*map(checked_dendrogram, given))
    trees = []
    for tree, other, name in zip(given, given[::-1], ("dend1", "dend2"), strict=True):
        labels = pd.Index(_texts(tree, other, by_position))
        if labels.has_duplicates:
            raise RefusedError(
                f"`{name}` has several leaves labelled {labels[labels.duplicated()][0]!r}, so "
                "they cannot be matched with the other tree's"
            )
        trees.append(HClust(tree.merge, tree.height, tree.leaves + 1, labels))
    kept = [pd.Index(a.labels).isin(b.labels) for a, b in (trees, trees[::-1])]
    if kept[0].all() and kept[1].all():
        return trees, [np.arange(2 * len(keep) - 1) for keep in kept]
    if kept[0].sum() < 2:
        raise ValueError("`dend1` and `dend2` have fewer than two labels in common")
    if not intersecting:
        raise ValueError("`dend1` and `dend2` have different labels, and `intersecting` is False")
    warn(f"only the {kept[0].sum()} labels that both trees have are drawn", DataWarning)
    pruned = list(map(_pruned, trees, kept))
    return [tree for tree, _ in pruned], [nodes for _, nodes in pruned]


def _texts(tree: HClust, other: HClust, by_position: bool) -> list[str]:
    """A tree without labels borrows the other's, or has row numbers that count like the other's."""
    n = len(tree.merge) + 1
    if tree.labels is None and other.labels is not None:
        if by_position:
            return label_texts(other.labels, n, "labels")
        if pd.Index(other.labels).dtype.kind in "iuf":
            return label_texts(range(n), n, "labels")
    return label_texts(None, n, "labels", tree.labels)


def _pruned(tree: HClust, keep: NDArray[np.bool_]) -> tuple[HClust, Ints]:
    shape, numbers = tree_geometry(tree), keep.cumsum()
    stands_for = (-numbers * keep).tolist()  # Each node's entry in the new `merge`, or 0.
    merge, forks = [], []
    for node, (left, right) in enumerate(shape.children.tolist(), shape.n):
        a, b = stands_for[left], stands_for[right]
        if a and b:
            merge.append((a, b))
            forks.append(node)
        stands_for.append(len(merge) if a and b else a or b)
    order = numbers[shape.leaves[keep[shape.leaves]]]
    pruned = HClust(np.array(merge), shape.y[forks], order, pd.Index(tree.labels)[keep])
    return pruned, np.append(np.flatnonzero(keep), forks)


def in_label_order(tree: HClust) -> HClust:
    """Turn each fork so that the labels come as near to alphabetical order as the tree allows."""
    shape = tree_geometry(tree)
    ranks = np.argsort(english_order(list(pd.Index(tree.labels))))
    weight = upward(shape.children, ranks.tolist(), lambda a, b: (a + b) / 2)
    order, waiting = [], [2 * shape.n - 2]
    while waiting:
        if (node := waiting.pop()) < shape.n:
            order.append(node + 1)
        else:
            forks = sorted(shape.children[node - shape.n], key=lambda i: (weight[i], shape.x[i]))
            waiting += forks[::-1]
    return replace(tree, order=np.array(order))


def distinct_nodes(
    first: TreeGeometry, second: TreeGeometry, partner: Ints
) -> list[NDArray[np.bool_]]:
    """For each tree, the nodes whose observations form no cluster in the other.

    A sum of random 128-bit keys stands for a set, which keeps the work linear on a long chain.
    """
    source = random.Random(0)
    keys = [source.getrandbits(128) for _ in partner]
    ours = upward(first.children, [keys[i] for i in partner], operator.add)
    theirs = upward(second.children, keys, operator.add)
    both = set(ours) & set(theirs)
    return [np.array([key not in both for key in sums]) for sums in (ours, theirs)]


def shared_subtrees(first: TreeGeometry, second: TreeGeometry, partner: Ints) -> Ints:
    """For each observation of `first`, the largest subtree round it that both trees have.

    Subtrees are numbered from 1 in the order of the picture. One may be a single leaf.
    """
    above = [*second.parent.tolist(), -1, -1]  # Of the root, and of -1, which is "no twin".
    twin = upward(
        first.children, partner.tolist(), lambda a, b: above[a] if above[a] == above[b] else -1
    )
    top = list(range(len(twin)))
    for node in range(len(twin) - 1, first.n - 1, -1):
        if twin[node] >= 0:
            for child in first.children[node - first.n]:
                top[child] = top[node]
    numbers = pd.factorize(np.array(top)[first.leaves])[0] + 1
    return numbers[np.argsort(first.leaves)]
