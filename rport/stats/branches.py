"""Taking a dendrogram apart: R's ``cut``, ``is.leaf`` and ``dendrapply``."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_float
from rport._core.classed import Classed
from rport._core.registry import RArgument, r_function
from rport._core.result import result
from rport._core.types import Bools
from rport._format.shown import ListResult
from rport.stats import _nodes
from rport.stats._rows import edited, with_r_labels
from rport.stats.dendrogram import Dendrogram, checked_dendrogram, to_dendrogram
from rport.stats.tree import TreeLike, as_hclust


@result
class DendrogramCut(ListResult):
    """The two sides of a cut through a tree: the result of `cut`.

    Attributes
    ----------
    upper : Dendrogram
        What lies above the cut. Its leaves are labelled "Branch 1", "Branch 2", ....
    lower : list of Dendrogram
        Those branches, from left to right. R's ``lower[[1]]`` is ``lower[0]``.

    Examples
    --------
    >>> import rport as r
    >>> r.cut(r.hclust(r.dist([0, 9, 1])), 5).upper
    'dendrogram' with 2 branches and 2 members total, at height 9
    """

    upper: Dendrogram
    lower: list[Dendrogram]


@r_function("base", takes=("dendrogram",), general=True)
def cut(x: TreeLike, h: float) -> DendrogramCut:
    """Cut a tree at a height, into its top and the branches below.

    R: ``cut(dend, h = 70)``. rport: ``r.cut(dend, h=70)``.

    Parameters
    ----------
    x : Dendrogram
        A dendrogram, or any other tree. To cut numbers into intervals, use ``pandas.cut``.
    h : float
        The branches at or below this height are cut off. As in R, the root always stays.

    Returns
    -------
    DendrogramCut
        The top as `upper`, and the branches as `lower`.

    Examples
    --------
    >>> import rport as r
    >>> parts = r.cut(r.as_dendrogram(r.hclust(r.dist({"a": 0, "b": 9, "c": 1}))), h=5)
    >>> [r.labels(branch).tolist() for branch in parts.lower]
    [['b'], ['a', 'c']]
    """
    tree = checked_dendrogram(x, "x")
    tops = branches_below(tree, as_float(h, "h"))
    first_leaf, members = _nodes.leaves_before(tree.size), tree.members
    roots = np.flatnonzero(tops).tolist()
    lower = [tree.branch(top, first_leaf[top], members[top]) for top in roots]
    return DendrogramCut(_upper_part(tree, tops), lower)


def branches_below(tree: Dendrogram, height: float) -> Bools:
    """The topmost nodes, other than the root, that lie at or below `height`."""
    is_low = tree.height <= height
    is_low[0] = False
    return _nodes.topmost(tree.size, is_low)


def _upper_part(tree: Dendrogram, tops: Bools) -> Dendrogram:
    is_kept = tops | (_nodes.sums_above(tree.size, tops) == 0)
    size = _nodes.sums_below(tree.size, is_kept)[is_kept]
    attributes = tree.attributes.copy()
    members = tree.members
    for node in np.flatnonzero(tops | (is_kept & (tree.size > 1))).tolist():
        attributes[node] = attributes[node] | {"x.member": int(members[node])}

    # A leaf that hangs above the cut stays as it is.
    tips = np.flatnonzero(is_kept)[size == 1]
    old_leaves, is_stump = _nodes.leaves_before(tree.size)[tips], tops[tips]
    order = np.where(is_stump, np.cumsum(is_stump), tree.order[old_leaves])
    upper = edited(
        tree,
        size=size,
        height=tree.height[is_kept],
        midpoint=tree.midpoint[is_kept],
        attributes=attributes[is_kept],
        order=order,
    )
    if not is_stump.any():
        return upper
    labels = np.array(tree.labels_in_r(), dtype=object)[old_leaves]
    labels[is_stump] = [f"Branch {number}" for number in order[is_stump].tolist()]
    return edited(upper, labels=pd.Index(labels.tolist()), _numeric_labels=not is_stump.all())


class DendrogramNode(dict[str, Any], Classed):
    """One node, as `dendrapply` hands it to a function: a dict of its attributes by R's names.

    It has "members" and "height", a leaf has "label" and "leaf", and an inner node "midpoint".
    Functions that take a tree, such as `labels`, take a node as the branch that it heads.

    Examples
    --------
    >>> import rport as r
    >>> def show(node):
    ...     print(node["members"], r.labels(node).tolist())
    ...     return node
    >>> dend = r.dendrapply(r.hclust(r.dist({"a": 0, "b": 1})), show)
    2 ['a', 'b']
    1 ['a']
    1 ['b']
    """

    _tree: Dendrogram
    _place: tuple[int, int, int]  # The arguments of `Dendrogram.branch`.

    def r_attributes(self) -> dict[str, Any]:
        return dict(self)


@to_dendrogram.register(DendrogramNode)
def _branch_of(x: DendrogramNode, name: str, hang: float) -> Dendrogram:
    return x._tree.branch(*x._place)


as_hclust.register(DendrogramNode)(lambda x: as_hclust(checked_dendrogram(x)))


@r_function("stats", "is.leaf", takes=("dendrogram",), general=True)
def is_leaf(object: Any) -> bool:
    """Tell whether a dendrogram, or a node of one, is a single leaf.

    R: ``is.leaf(dend[[1]])``. rport: ``r.is_leaf(dend[0])``.

    Parameters
    ----------
    object : Dendrogram or DendrogramNode
        As in R, anything else is no leaf.

    Returns
    -------
    bool
        Whether it has no branches.

    Examples
    --------
    >>> import rport as r
    >>> dend = r.as_dendrogram(r.hclust(r.dist([0, 9, 1])))
    >>> [r.is_leaf(branch) for branch in dend]
    [True, False]
    """
    if isinstance(object, DendrogramNode):
        return bool(object.get("leaf"))
    return isinstance(object, Dendrogram) and len(object.size) == 1


def _on_branches(arguments: list[RArgument]) -> list[RArgument]:
    """For `adapt`: R's function takes and returns a whole branch, and rport's its top node."""
    tree, function, *others = with_r_labels(arguments)

    def on_node(node: DendrogramNode, *args: Any, **kwargs: Any) -> dict[str, Any]:
        branch = function.value(checked_dendrogram(node), *args, **kwargs)
        if not isinstance(branch, Dendrogram):
            raise NotImplementedError("`FUN` returns no dendrogram, and so neither does R")
        if not np.array_equal(branch.order, checked_dendrogram(node).order):
            raise NotImplementedError("`FUN` changes the tree's shape, which rport's cannot")
        label = {"label": branch.labels_in_r()[0]} if is_leaf(branch) else {}
        return branch.r_attributes() | label

    return [tree, function._replace(value=on_node), *others]


@r_function("stats", general=True, calls_back=("FUN",), adapt=_on_branches)
def dendrapply(
    X: TreeLike, FUN: Callable[..., dict[str, Any] | None], *args: Any, **kwargs: Any
) -> Dendrogram:
    """Apply a function to every node of a tree, to change the nodes' attributes.

    R: ``dendrapply(dend, paint)``. rport: ``r.dendrapply(dend, paint)``.

    Parameters
    ----------
    X : Dendrogram
        A dendrogram, or any other tree. It is not changed.
    FUN : callable
        Is given each `DendrogramNode`: the root first, and then each branch from left to right.
        R's ``attr(node, "label") <- "x"`` is ``node["label"] = "x"``. It returns the node, or
        None to use the node as it has left it. It cannot change the shape of the tree.
    *args, **kwargs
        Passed on to `FUN`.

    Returns
    -------
    Dendrogram
        The tree with the new attributes.

    Examples
    --------
    >>> import rport as r
    >>> def paint(node):
    ...     if r.is_leaf(node):
    ...         node["nodePar"] = {"lab.col": "red" if node["label"] == "a" else "blue"}
    ...     return node
    >>> dend = r.dendrapply(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})), paint)
    >>> r.labels_colors(dend).to_dict()
    {'b': 'blue', 'a': 'red', 'c': 'blue'}
    """
    tree = checked_dendrogram(X, "X")
    if not callable(FUN):
        raise TypeError(f"`FUN` must be a function, not a {type(FUN).__name__}")
    old_labels = tree.ordered_labels.tolist()
    labels, height, midpoint = old_labels.copy(), tree.height.copy(), tree.midpoint.copy()
    attributes = tree.attributes.copy()
    places = zip(_nodes.leaves_before(tree.size).tolist(), tree.members.tolist(), strict=True)
    for at, (leaf, members) in enumerate(places):
        node = DendrogramNode(members=members, height=float(height[at]))
        node._tree, node._place = tree, (at, leaf, members)
        if not np.isnan(midpoint[at]):
            node["midpoint"] = float(midpoint[at])
        if tree.size[at] == 1:
            node.update(label=labels[leaf], leaf=True)
        if attributes[at]:
            node.update(copy.deepcopy(attributes[at]))
        changed = _attributes_from(FUN(node, *args, **kwargs), node)
        height[at] = as_float(changed.pop("height", None), "height")
        midpoint[at] = changed.pop("midpoint", np.nan)
        if tree.size[at] == 1:
            labels[leaf] = changed.pop("label", "")
        attributes[at] = changed
    applied = edited(tree, height=height, midpoint=midpoint, attributes=attributes)
    if labels == old_labels:
        return applied
    return edited(applied, labels=pd.Index(labels), _numeric_labels=False)


def _attributes_from(returned: Any, node: DendrogramNode) -> dict[str, Any]:
    """What `FUN` made of a node, less what the tree's shape fixes. None removes, like NULL."""
    if not isinstance(returned, dict | None):
        raise TypeError(f"`FUN` must return the node, not a {type(returned).__name__}")
    return {
        name: dict(value) if isinstance(value, dict) else value  # It may be changed again later.
        for name, value in (node if returned is None else returned).items()
        if value is not None and name not in ("members", "leaf")
    }
