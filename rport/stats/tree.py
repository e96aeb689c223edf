"""R's class ``hclust``."""

from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_int
from rport._core.dispatch import generic
from rport._core.inputs import frozen, read_matrix, read_vector
from rport._core.labels import read_labels
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints
from rport._kernels.tree import first_fault, line_up
from rport.stats._rows import edited, with_r_labels


@result
class HClust(Result):
    """A tree of n observations: the result of `hclust` and `as_hclust`.

    Attributes
    ----------
    merge : array of int
        n - 1 rows of two. In each, -i is observation i and +s is the cluster that row s made, both
        counted from 1.
    height : array of float
        The height of each merge.
    order : array of int
        The observations from left to right, counted from 1.
    labels : Index or None
        The observations' labels, or None for the default index.
    method, call, dist_method : str or None
        The linkage, the call and the measure of distance that made the tree.

    Notes
    -----
    `leaves`, `ordered_labels` and `to_linkage` give the tree in Python's terms, counted from 0.

    Examples
    --------
    >>> import rport as r
    >>> tree = r.hclust(r.dist({"a": 0, "b": 9, "c": 1}))
    >>> tree.merge.tolist(), tree.height.tolist(), tree.order.tolist()
    ([[-1, -3], [-2, 1]], [1.0, 9.0], [2, 1, 3])
    >>> tree.ordered_labels.tolist()
    ['b', 'a', 'c']
    """

    r_class: ClassVar[tuple[str, ...]] = ("hclust",)
    r_allows: ClassVar = (allow.powers("height", when={"dist.method": "minkowski"}),)

    merge: Ints
    height: Floats
    order: Ints
    labels: pd.Index | None = component(rows=True, default=None)
    method: str | None = None
    call: str | None = None
    dist_method: str | None = None
    _methods_are_na: bool = False  # R's tree of a dendrogram has NA for both, and prints that.
    _is_divisive: bool = False  # R's tree of diana has a logical NA for its method alone.

    @property
    def leaves(self) -> Ints:
        """The observations from left to right, as positions for `iloc`."""
        n = len(self.merge) + 1
        order = read_vector(self.order, "order").values
        if not np.array_equal(np.sort(order), np.arange(1, n + 1)):
            raise ValueError(f"the tree's `order` must hold each number from 1 to {n} once")
        return order.astype(np.int64) - 1

    @property
    def ordered_labels(self) -> pd.Index:
        """R's ``hc$labels[hc$order]``; without labels, the default index's 0, 1, 2, ...."""
        return pd.Index(self.leaves) if self.labels is None else self.row_order()[self.leaves]

    def row_order(self) -> pd.Index:
        """The observations' index, which `cutree` gives its result."""
        n = len(self.merge) + 1
        labels = read_labels(self.labels, n, "labels")
        return pd.RangeIndex(n) if labels is None else labels

    def to_linkage(self) -> Floats:
        """The tree as SciPy's linkage matrix, whose dendrogram has R's leaf order."""
        merge, height = read_tree(self)
        n = len(merge) + 1
        nodes = children_of(merge)
        sizes = [1] * n
        for left, right in nodes.tolist():
            sizes.append(sizes[left] + sizes[right])
        return np.column_stack([nodes, height, sizes[n:]])

    def as_in_r(self) -> Self:
        if self._is_divisive and self.method is None:
            return edited(self, method=pd.array([None], dtype="boolean"))
        if not self._methods_are_na:
            return self
        missing = pd.array([None], dtype="string")
        unset = [name for name in ("method", "dist_method") if getattr(self, name) is None]
        return edited(self, **dict.fromkeys(unset, missing))

    def from_r(self) -> Self:
        missing = [name for name in ("method", "dist_method") if np.ndim(getattr(self, name))]
        return edited(self, **dict.fromkeys(missing), _methods_are_na=True) if missing else self

    def _text(self) -> str:
        lines = [] if self.call is None else ["", "Call:", self.call, ""]
        if self.method is not None:
            lines.append(f"Cluster method   : {_word(self.method)} ")
        if self.dist_method is not None:
            lines.append(f"Distance         : {_word(self.dist_method)} ")
        return "\n".join([*lines, f"Number of objects: {len(self.height) + 1} ", ""])


TreeLike: TypeAlias = Result | Floats
"""Whatever `as_hclust` takes."""


@r_function("stats", "as.hclust", adapt=with_r_labels)
@generic
def as_hclust(x: Any) -> HClust:
    """Return any tree as an `HClust`.

    R: ``as.hclust(x)``. rport: ``r.as_hclust(x)``.

    Parameters
    ----------
    x : tree
        A result that is a tree, such as that of `hclust`, `as_dendrogram` or `agnes`, or a linkage
        matrix from ``scipy.cluster.hierarchy``.

    Returns
    -------
    HClust
        The same merges and heights, with the leaves in the same order. An `HClust` is returned as
        it is. A linkage matrix has no labels: set `labels` to give the tree some. The merges of a
        dendrogram are sorted by height, and the observations of a branch are numbered from 1.

    Notes
    -----
    Every function that takes a tree calls this one. To make a class of your own a tree, decorate
    its conversion with ``@r.as_hclust.register(YourClass)``.

    Examples
    --------
    >>> import rport as r
    >>> from scipy.cluster.hierarchy import linkage
    >>> tree = r.as_hclust(linkage([[0], [9], [1]], "complete"))
    >>> tree.merge.tolist(), tree.order.tolist()
    ([[-1, -3], [-2, 1]], [2, 1, 3])
    """
    raise _not_a_tree(x, "x")


@as_hclust.register(HClust)
def _as_it_is(x: HClust) -> HClust:
    return x


@as_hclust.register(np.ndarray)
def _from_linkage(x: Floats) -> HClust:
    """A row of SciPy's matrix holds two nodes, their distance and their number of leaves."""
    if x.ndim != 2 or x.shape[1] != 4 or not len(x):
        raise ValueError(f"a linkage matrix has four columns and some rows, not shape {x.shape}")
    linkage, n = read_matrix(x, "linkage").values, len(x) + 1
    nodes = linkage[:, :2]
    if not ((nodes >= 0) & (nodes < 2 * n) & (nodes == np.trunc(nodes))).all():
        raise ValueError(
            "the first two columns of a linkage matrix number its nodes, but these do not; "
            "to make a tree from observations, use `hclust(dist(x))`"
        )
    merge = np.where(nodes < n, -nodes - 1, nodes - n + 1).astype(np.int64, order="C")
    if (row := first_fault(frozen(merge))) >= 0:
        raise ValueError(
            f"row {row + 1} (counting from 1) of the linkage matrix names a node that does not "
            "exist by then or is already merged"
        )
    return HClust(merge, linkage[:, 2].copy(), leaves_and_gaps(frozen(merge))[0] + 1)


def is_tree(x: Any) -> bool:
    """Whether `as_hclust` takes the class of `x`."""
    return as_hclust.has_method(x)


def two_trees(first: Any, second: Any, which: Any) -> tuple[Any, Any]:
    """Two trees that were given one by one, or in a list from which `which` picks them."""
    if second is not None:
        return first, second
    if not isinstance(first, (list, tuple, dict)):
        raise TypeError("give two trees, or a list of trees")
    trees = list(first.values() if isinstance(first, dict) else first)
    numbers = [as_int(number, "which", 1, len(trees)) for number in np.ravel(which)]
    if len(numbers) != 2:
        raise ValueError("`which` must hold the numbers of two trees, counted from 1")
    return trees[numbers[0] - 1], trees[numbers[1] - 1]


def read_tree(tree: Any, name: str = "tree") -> tuple[Ints, Floats]:
    """The `merge` and `height` of `checked_tree`."""
    checked = checked_tree(tree, name)
    return checked.merge, checked.height


def checked_tree(x: Any, name: str = "tree") -> HClust:
    """Any tree, which its owner may have edited, as a sound `HClust` with read-only arrays."""
    if not is_tree(x):
        raise _not_a_tree(x, name)
    tree = as_hclust(x)
    merge = tree.merge
    if type(merge) is not np.ndarray or merge.dtype != np.int64 or not merge.flags.carray:
        given = read_matrix(merge, f"{name}.merge").values
        if not (np.abs(given) < 2**62).all() or (given != np.trunc(given)).any():
            raise ValueError(f"`{name}.merge` must hold whole numbers")
        merge = np.ascontiguousarray(given, dtype=np.int64)
    if merge.ndim != 2 or merge.shape[1] != 2 or not len(merge):
        raise ValueError(f"`{name}.merge` must have two columns and some rows, not {merge.shape}")
    merge = frozen(merge)
    if (row := first_fault(merge)) >= 0:
        raise ValueError(
            f"row {row + 1} (counting from 1) of `{name}.merge`, {merge[row].tolist()}, names an "
            "observation or a cluster that does not exist by then or is already merged"
        )
    height = read_vector(tree.height, f"{name}.height").values
    if len(height) != len(merge):
        raise ValueError(f"`{name}.height` has {len(height)} values for {len(merge)} merges")
    if not np.isfinite(height).all():
        raise ValueError(f"`{name}.height` must hold finite numbers")
    labels = read_labels(tree.labels, len(merge) + 1, f"{name}.labels")
    return edited(tree, merge=merge, height=height, labels=labels)


def leaves_and_gaps(merge: Ints) -> tuple[Ints, Ints]:
    """A checked tree's leaves from left to right, and the merge that joins each to the next."""
    leaves, gaps = np.empty(len(merge) + 1, np.int64), np.empty(len(merge), np.int64)
    line_up(merge, leaves, gaps)
    return leaves, gaps


def children_of(merge: Ints) -> Ints:
    """A checked `merge` in SciPy's numbering: i < n is observation i, and n + s is row s."""
    return np.where(merge < 0, -merge - 1, merge + len(merge))


def _word(method: Any) -> str:
    return "NA" if np.ndim(method) else str(method)


def _not_a_tree(x: Any, name: str) -> TypeError:
    return TypeError(
        f"`{name}` must be a tree, such as one from `hclust`, or a linkage matrix, "
        f"not a {type(x).__name__}"
    )
