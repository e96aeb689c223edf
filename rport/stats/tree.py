"""R's class ``hclust``."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.dispatch import generic
from rport._core.inputs import frozen, read_labels, read_matrix, read_vector
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints
from rport._kernels.tree import first_fault, line_up


@result
class HClust(Result):
    """A tree of n observations, with R's components.

    In row s of `merge`, -i is observation i and +s is the cluster that row s made, all counted
    from 1, as is `order`. `leaves`, `ordered_labels` and `to_linkage` count from 0.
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

    def _text(self) -> str:
        lines = [] if self.call is None else ["", "Call:", self.call, ""]
        if self.method is not None:
            lines.append(f"Cluster method   : {self.method} ")
        if self.dist_method is not None:
            lines.append(f"Distance         : {self.dist_method} ")
        return "\n".join([*lines, f"Number of objects: {len(self.height) + 1} ", ""])


@generic
def as_hclust(x: Any, name: str = "x") -> HClust:
    """Return any tree as an `HClust`. `name` is the argument that an error blames."""
    raise TypeError(f"`{name}` must be a tree from `hclust`, not a {type(x).__name__}")


@as_hclust.register(HClust)
def _as_it_is(x: HClust, name: str = "x") -> HClust:
    return x


def read_tree(tree: Any, name: str = "tree") -> tuple[Ints, Floats]:
    """Check a tree, which its owner may have edited, and return read-only `merge` and `height`."""
    if not isinstance(tree, HClust):
        raise TypeError(f"`{name}` must be a tree from `hclust`, not a {type(tree).__name__}")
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
    read_labels(tree.labels, len(merge) + 1, f"{name}.labels")
    return merge, height


def leaves_and_gaps(merge: Ints) -> tuple[Ints, Ints]:
    """A checked tree's leaves from left to right, and the merge that joins each to the next."""
    leaves, gaps = np.empty(len(merge) + 1, np.int64), np.empty(len(merge), np.int64)
    line_up(merge, leaves, gaps)
    return leaves, gaps


def children_of(merge: Ints) -> Ints:
    """A checked `merge` in SciPy's numbering: i < n is observation i, and n + s is row s."""
    return np.where(merge < 0, -merge - 1, merge + len(merge))
