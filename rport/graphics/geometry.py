"""Where a tree's leaves, branches and clusters lie. Everything that draws a tree starts here.

A tree of n observations has 2n - 1 nodes, numbered as SciPy numbers them: node i < n is
observation i, node n + s is row s of `merge` (both from 0), and the root is last. Leaves stand
at x = 1..n, as in R. A node always comes after its children, so one pass replaces recursion.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from rport._core.types import Floats, Ints
from rport.stats.tree import checked_tree, children_of

T = TypeVar("T")


class Spans(NamedTuple):
    """Clusters from left to right: each one's label, and the x of its first and last leaf."""

    cluster: Ints
    first: Ints
    last: Ints


@dataclass(frozen=True, eq=False)
class TreeGeometry:
    leaves: Ints  # The observations from left to right, counted from 0.
    children: Ints  # The two nodes that each merge joins.
    parent: Ints  # Of every node but the root.
    x: Floats  # Of every node: a merge lies midway between its children.
    y: Floats  # Of every node: a merge's height, and 0 for a leaf unless it hangs.

    @property
    def n(self) -> int:
        return len(self.leaves)

    @property
    def height(self) -> Floats:
        return self.y[self.n :]

    def hanging(self, drop: float, floor: float = -np.inf) -> Self:
        """The same tree with each leaf `drop` below its parent, but not below `floor`."""
        tips = np.maximum(self.y[self.parent[: self.n]] - drop, floor)
        return replace(self, y=np.concatenate([tips, self.height]))

    def level_between(self, count: int) -> float:
        """The height at which R draws a cut into `count` clusters, for 2 <= `count` < n.

        It lies midway between the last merge that the cut keeps and the first that it undoes.
        """
        kept = self.n - count
        return float(self.height[kept - 1] + self.height[kept]) / 2

    def branches(self) -> Floats:
        """Row i is node i's way to its parent, as three (x, y) points: itself, corner, parent.

        So ``[:, :2]`` are the upright segments and ``[:, 1:]`` the level ones.
        """
        points = np.column_stack([self.x, self.y])
        corners = np.column_stack([self.x[:-1], self.y[self.parent]])
        return np.stack([points[:-1], corners, points[self.parent]], axis=1)

    def node_clusters(self, cluster: Any) -> Ints:
        """For every node, the label (from 1) that all its observations share, or else 0."""
        labels = np.asarray(cluster, dtype=np.int64).tolist()
        return np.array(upward(self.children, labels, lambda a, b: a if a == b else 0))

    def spans(self, cluster: Any) -> Spans:
        """Where the clusters lie, given a label for each observation, as from `cutree`."""
        along = np.asarray(cluster, dtype=np.int64)[self.leaves]
        last = np.append(np.flatnonzero(np.diff(along)) + 1, self.n)
        labels = along[last - 1]
        if len(np.unique(labels)) < len(labels):
            raise ValueError(
                "the leaves of a cluster are not side by side: the tree's `order` must agree "
                "with its `merge`, and the clusters must come from cutting this tree"
            )
        return Spans(labels, np.append(0, last[:-1]) + 1, last)


def tree_geometry(tree: Any, name: str = "tree") -> TreeGeometry:
    """Check a tree, which the user may have edited, and lay it out in its own `order`."""
    checked = checked_tree(tree, name)
    merge, height, leaves = checked.merge, checked.height, checked.leaves
    n = len(leaves)
    children = children_of(merge)
    parent = np.empty(2 * n - 2, dtype=np.int64)
    parent[children] = np.arange(n, 2 * n - 1)[:, None]
    x = upward(children, (np.argsort(leaves) + 1.0).tolist(), lambda a, b: (a + b) / 2)
    return TreeGeometry(leaves, children, parent, np.array(x), np.append(np.zeros(n), height))


def upward(children: Ints, leaf_values: Iterable[T], join: Callable[[T, T], T]) -> list[T]:
    """A value for every node: the leaves' own, and for each merge `join` of its children's."""
    values = list(leaf_values)
    for left, right in children.tolist():
        values.append(join(values[left], values[right]))
    return values


def corners(left: Any, bottom: Any, right: Any, top: Any) -> Any:
    """The four corners of each of many rectangles, whose sides broadcast together."""
    sides = np.broadcast_arrays(left, bottom, right, bottom, right, top, left, top)
    return np.stack(sides, axis=-1).reshape(-1, 4, 2)
