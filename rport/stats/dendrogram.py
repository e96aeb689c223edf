"""R's class ``dendrogram``, and the ways between it and ``hclust``."""

from dataclasses import Field
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_float
from rport._core.dispatch import generic
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import frozen
from rport._core.labels import read_labels
from rport._core.layout import Layout, Stored
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints
from rport._format import as_string, as_text
from rport._kernels.dendrogram import fill_midpoints, unfold
from rport.stats import _nodes
from rport.stats._dendrogram_in_r import Columns, read_columns, write_columns
from rport.stats._dendrogram_text import heading, outline
from rport.stats._rows import edited, r_numbers
from rport.stats.tree import HClust, TreeLike, as_hclust, checked_tree


@result
class Dendrogram(Result):
    """A tree whose nodes carry their own heights, labels and looks: the result of `as_dendrogram`.

    Where R nests lists, this holds arrays with an entry for each node. The nodes are listed as
    `str` shows them: the root first, and then each branch from left to right.

    Attributes
    ----------
    size : array of int
        The number of nodes in each node's branch, itself included. A leaf has 1.
    height : array of float
        Each node's height.
    midpoint : array of float
        How far each node stands to the right of its first leaf, or NaN where R has no midpoint.
    attributes : array of dict
        Each node's other attributes by R's names, such as "edgePar", "nodePar" and "value". Nodes
        and trees share these dicts, so change them through `dendrapply` or `set`.
    order : array of int
        For each leaf from left to right, its observation, counted from 1.
    labels : Index or None
        For each leaf from left to right, its label. None stands for the default index.

    Notes
    -----
    ``dend[0]`` is R's ``dend[[1]]``, the first branch, and ``dend[1, 0]`` is ``dend[[c(2, 1)]]``.
    `attr` gives the root's attributes, such as "height" and "members".

    Examples
    --------
    >>> import rport as r
    >>> dend = r.as_dendrogram(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})))
    >>> dend.size.tolist(), dend.height.tolist(), dend.labels.tolist()
    ([5, 1, 3, 1, 1], [9.0, 0.0, 1.0, 0.0, 0.0], ['b', 'a', 'c'])
    >>> r.attr(dend[1], "members")
    2
    """

    r_class: ClassVar[tuple[str, ...]] = ("dendrogram",)

    size: Ints
    height: Floats
    midpoint: Floats
    attributes: np.ndarray
    order: Ints
    labels: pd.Index | None = component(rows=True, default=None)
    _numeric_labels: bool = False  # R holds the labels that are numbers as such, not as text.

    @classmethod
    def r_names(cls) -> dict[str, Field[Any]]:  # type: ignore[override]  # The base caches it.
        return {}

    @property
    def leaves(self) -> Ints:
        """The observations from left to right, as positions for `iloc`."""
        return self.order - 1

    @property
    def ordered_labels(self) -> pd.Index:
        """The labels from left to right; without labels, the default index's 0, 1, 2, ...."""
        labels = read_labels(self.labels, len(self.order), "labels")
        if labels is None:
            return pd.Index(self.leaves)
        is_mixed = self._numeric_labels and labels.dtype == object  # As after a `cut`.
        return pd.Index([as_string(label) for label in labels]) if is_mixed else labels

    @property
    def members(self) -> Ints:
        """The number of leaves in each node's branch."""
        return _nodes.sums_below(self.size, self.size == 1)

    @property
    def widths(self) -> Ints:
        """The room that each branch takes in a plot: that of its former leaves, after a `cut`."""
        pairs = zip(self.attributes.tolist(), self.members.tolist(), strict=True)
        return np.array([own.get("x.member", members) for own, members in pairs], dtype=np.int64)

    def row_order(self) -> pd.Index:
        """The leaves' labels in the order of the data."""
        if self.labels is None and self.is_whole():
            return pd.RangeIndex(len(self.order))
        return self.ordered_labels[np.argsort(self.order, kind="stable")]

    def is_whole(self) -> bool:
        """Whether the leaves are the observations 1 to n, which those of a branch seldom are."""
        return np.array_equal(np.sort(self.order), np.arange(1, len(self.order) + 1))

    def label_texts(self) -> list[str]:
        """The labels as R writes them, from left to right."""
        labels = r_numbers(self.ordered_labels) if self.labels is None else self.ordered_labels
        return texts_of(labels)

    def labels_in_r(self) -> list[Any]:
        """The labels as R holds them: as text, or as numbers."""
        if not self._numeric_labels:
            return self.label_texts()
        return (self.order if self.labels is None else pd.Index(self.labels)).tolist()

    def positions(self) -> Floats:
        """Where each node stands in a plot whose leaves are at 1, 2, 3, ...."""
        return self.left_edges() + np.nan_to_num(self.midpoint)

    def left_edges(self) -> Floats:
        """Where each node's branch begins in such a plot."""
        widths = self.widths * (self.size == 1)
        return 1.0 + np.cumsum(widths) - widths

    def looks(self, group: str, name: str) -> np.ndarray:
        """One setting of each node's "edgePar" or "nodePar", or None where it has none."""
        found = (own[group].get(name) if group in own else None for own in self.attributes)
        return np.fromiter(found, dtype=object, count=len(self.size))

    def branch(self, node: int, first_leaf: int, members: int) -> Self:
        """The branch of `node`, given its place among the leaves. It shares this tree's arrays."""
        nodes = slice(node, node + self.size[node])
        leaves = slice(first_leaf, first_leaf + members)
        return edited(
            self,
            size=frozen(self.size[nodes]),
            height=frozen(self.height[nodes]),
            midpoint=frozen(self.midpoint[nodes]),
            attributes=self.attributes[nodes],
            order=frozen(self.order[leaves]),
            labels=None if self.labels is None else self.labels[leaves],
        )

    def r_attributes(self) -> dict[str, Any]:
        found: dict[str, Any] = {"members": len(self.order)}
        if not np.isnan(self.midpoint[0]):
            found["midpoint"] = float(self.midpoint[0])
        found["height"] = float(self.height[0])
        if len(self.size) == 1:
            found |= {"label": self.ordered_labels.tolist()[0], "leaf": True}
        return found | self.attributes[0]

    @classmethod
    def from_layout(cls, stored: Stored) -> Self:
        size, height, midpoint, attributes, order, labels = read_columns(stored)
        are_numbers = not all(isinstance(label, str) for label in labels)
        index = None if labels == order.tolist() else pd.Index(labels)
        return cls(size, height, midpoint, attributes, order, index, are_numbers)

    def to_layout(self) -> Layout:
        return write_columns(checked_dendrogram(self)._columns())

    def flattened(self) -> dict[str, Any]:
        """All that two dendrograms must share to be the same, without nesting."""
        columns = self._columns()._asdict()
        columns["attributes"] = [dict(sorted(own.items())) for own in self.attributes]
        return columns

    def __getitem__(self, path: Any) -> Any:
        if isinstance(path, str):
            return super().__getitem__(path)
        tree, node = checked_dendrogram(self), 0
        for step in path if isinstance(path, tuple) else (path,):
            branches = _nodes.children(tree.size, node)
            if not -len(branches) <= step < len(branches):
                raise IndexError(f"no branch {step}: the node has {len(branches)}, counted from 0")
            node = branches[step]
        is_leaf = tree.size == 1
        members = is_leaf[node : node + tree.size[node]].sum()
        return tree.branch(node, int(is_leaf[:node].sum()), int(members))

    def __iter__(self) -> Any:
        """The root's branches, from left to right."""
        return (self[at] for at in range(len(_nodes.children(self.size, 0))))

    def _columns(self) -> Columns:
        labels = self.labels_in_r()
        return Columns(self.size, self.height, self.midpoint, self.attributes, self.order, labels)

    def _text(self) -> str:
        return heading(self._columns())

    def _structure(
        self, levels: int | None, digits: int, give_attr: bool, *marks: str
    ) -> list[str]:
        return outline(checked_dendrogram(self)._columns(), levels, digits, give_attr, *marks)


@r_function("stats", "as.dendrogram")
def as_dendrogram(object: TreeLike, hang: float = -1, check: bool = True) -> Dendrogram:
    """Return any tree as a `Dendrogram`.

    R: ``as.dendrogram(hc, hang = 0.1)``. rport: ``r.as_dendrogram(hc, hang=0.1)``.

    Parameters
    ----------
    object : tree
        Anything that `as_hclust` takes. A dendrogram is returned as it is.
    hang : float, default -1
        How far each leaf hangs below its parent, as a share of the last merge's height. No leaf
        goes below 0, and a negative value puts them all at 0.
    check : bool, default True
        Accepted for R's sake. The tree is always checked.

    Returns
    -------
    Dendrogram
        The same tree. As in R, the order of the leaves is read from `merge`.

    Examples
    --------
    >>> import rport as r
    >>> dend = r.as_dendrogram(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})))
    >>> dend
    'dendrogram' with 2 branches and 3 members total, at height 9
    """
    as_bool(check, "check")
    return to_dendrogram(object, "object", as_float(hang, "hang"))


def checked_dendrogram(x: Any, name: str = "dend") -> Dendrogram:
    """Any tree, which its owner may have edited, as a sound `Dendrogram`."""
    tree = to_dendrogram(x, name, -1)
    if tree is not x:
        return tree
    size = np.array(tree.size, dtype=np.int64)
    if not _nodes.is_sound(size):
        raise ValueError(f"`{name}.size` does not describe a tree")
    leaf_count = int((size == 1).sum())
    parts: dict[str, Any] = {}
    for part, kind, count in (
        ("height", np.float64, len(size)),
        ("midpoint", np.float64, len(size)),
        ("attributes", object, len(size)),
        ("order", np.int64, leaf_count),
    ):
        parts[part] = np.array(getattr(tree, part), dtype=kind)
        if parts[part].shape != (count,):
            raise ValueError(f"`{name}.{part}` has {parts[part].size} values, but needs {count}")
    if not np.isfinite(parts["height"]).all():
        raise ValueError(f"`{name}.height` must hold finite numbers")
    labels = read_labels(tree.labels, leaf_count, f"{name}.labels")
    return edited(tree, size=size, labels=labels, **parts)


def centred(tree: Dendrogram) -> Dendrogram:
    """The tree with each inner node midway between its children."""
    midpoint = tree.midpoint.copy()
    fill_midpoints(frozen(tree.size), frozen(tree.widths), midpoint)
    return edited(tree, midpoint=midpoint)


def texts_of(labels: Any) -> list[str]:
    """R's ``as.character`` of labels."""
    return list(as_text(pd.Index(labels)))


@generic
def to_dendrogram(x: Any, name: str, hang: float) -> Dendrogram:
    """The generic behind `as_dendrogram`. `name` is the argument that an error blames."""
    tree = checked_tree(x, name)
    count = 2 * len(tree.merge) + 1
    source, size = np.empty(count, np.int64), np.empty(count, np.int64)
    unfold(tree.merge, source, size)
    is_leaf = source < 0
    height = np.zeros(count)
    height[~is_leaf] = tree.height[source[~is_leaf] - 1]
    if hang >= 0:
        above = height[_nodes.parents(size)[is_leaf]]
        height[is_leaf] = np.maximum(0, above - hang * tree.height[-1])
    midpoint = np.full(count, np.nan)
    fill_midpoints(frozen(size), frozen((size + 1) // 2), midpoint)
    order = -source[is_leaf]
    labels = None if tree.labels is None else tree.labels[order - 1]
    attributes = np.full(count, {}, dtype=object)
    return Dendrogram(size, height, midpoint, attributes, order, labels, labels is None)


@to_dendrogram.register(Dendrogram)
def _as_it_is(x: Dendrogram, name: str, hang: float) -> Dendrogram:
    return x


@as_hclust.register(Dendrogram)
def _to_hclust(x: Dendrogram) -> HClust:
    tree = checked_dendrogram(x, "x")
    if len(tree.size) == 1 or not is_binary(tree):
        raise ValueError(
            "this needs a tree in which every merge joins two branches, but the dendrogram is a "
            "single leaf, or has a node with another number of branches"
        )
    if not tree.is_whole():
        depart("R cannot convert a branch whose leaves are not numbered from 1", R_FAILS)
    inner = merge_order(tree)
    number = np.empty(len(tree.size), np.int64)
    number[inner] = np.arange(1, len(inner) + 1)
    order = np.argsort(np.argsort(tree.order, kind="stable")) + 1
    number[tree.size == 1] = -order
    merge = np.column_stack([number[inner + 1], number[inner + 1 + tree.size[inner + 1]]])
    labels = None if tree.labels is None and tree.is_whole() else tree.row_order()
    call = "as.hclust.dendrogram(x = x)"
    made = HClust(merge, tree.height[inner], order, labels, call=call, _methods_are_na=True)
    made.set_key_order(["merge", "height", "order", "labels", "call"])
    return made


def is_binary(tree: Dendrogram) -> bool:
    """Whether every inner node has two branches."""
    return bool((tree.size == 2 * tree.members - 1).all())


def has_inversions(tree: Dendrogram) -> bool:
    """Whether an inner node stands above its parent, as centroid and median linkage allow."""
    inner = np.flatnonzero(tree.size > 1)[1:]
    return bool((tree.height[inner] > tree.height[_nodes.parents(tree.size)[inner]]).any())


def note_inversions() -> None:
    reason = "R sorts the merges by height, and so uses a cluster before it is made"
    depart(reason, WHOLE_RESULT, R_FAILS)


def merge_order(tree: Dendrogram) -> Ints:
    """The inner nodes from the lowest up. Of tied nodes, R takes the last listed first."""
    inner = np.flatnonzero(tree.size > 1)[::-1]
    height = tree.height
    if has_inversions(tree):
        parent = _nodes.parents(tree.size)
        note_inversions()
        highest = height.tolist()  # In each node's branch.
        for node, above in zip(inner[:-1].tolist(), parent[inner[:-1]].tolist(), strict=True):
            highest[above] = max(highest[above], highest[node])
        height = np.array(highest)
    return inner[np.argsort(height[inner], kind="stable")]
