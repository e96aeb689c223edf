"""dendextend's ``set``."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, overload

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_float, choice
from rport._core.errors import R_FAILS, DataWarning, ExtraWarning, depart, warn
from rport._core.registry import r_function
from rport._core.types import Bools, Numbers
from rport.dendextend._looks import (
    label_list,
    leaves_named,
    read_values,
    replacing,
    with_leaf_looks,
    with_looks,
)
from rport.dendextend._viridis import viridis
from rport.dendextend.coloring import (
    assign_values_to_leaves_nodePar,
    color_branches,
    color_labels,
    leaf_clusters,
    with_cluster_looks,
)
from rport.dendextend.dendlist import DendList, picked
from rport.dendextend.shape import hang_dendrogram
from rport.stats import _nodes
from rport.stats._leaf_values import places_by_leaf, places_by_observation
from rport.stats._rows import edited, with_r_labels
from rport.stats.dendrogram import Dendrogram, checked_dendrogram, texts_of
from rport.stats.tree import TreeLike


@overload
def set(dend: DendList, what: str, value: Any = ..., *args: Any, **options: Any) -> DendList: ...
@overload
def set(dend: TreeLike, what: str, value: Any = ..., *args: Any, **options: Any) -> Dendrogram: ...
@r_function("dendextend", "labels<-", **replacing(what="labels"))
@r_function("dendextend", takes=("dendrogram", "dendlist"), adapt=with_r_labels)
def set(
    dend: TreeLike | DendList,
    what: str,
    value: Any = ...,
    order_value: bool = False,
    *,
    which: Numbers | None = None,
    **options: Any,
) -> Dendrogram | DendList:
    """Return a tree with new labels, colours, symbols, line styles or heights.

    R: ``set(dend, "branches_k_color", k = 3)``. rport: ``r.set(dend, "branches_k_color", k=3)``.

    Parameters
    ----------
    dend : Dendrogram or DendList
        A dendrogram, or any other tree. It is not changed.
    what : str
        What to set:

        - "labels", "labels_colors" (as `color_labels`), "labels_cex", "labels_to_character".
        - "leaves_pch", "leaves_cex", "leaves_col", "leaves_bg": a symbol at each leaf.
        - "nodes_pch", "nodes_cex", "nodes_col", "nodes_bg": a symbol at each node.
        - "branches_col", "branches_lwd", "branches_lty": the line above each node.
        - "branches_k_color" (as `color_branches`), "branches_k_lty": by cluster, with `k` or `h`.
        - "by_labels_branches_col", "_lwd" and "_lty": `value` holds labels. The branches that
          have only those (``type="all"``), or any of them (``type="any"``), get the first of
          `TF_values`, and the others the second.
        - "by_lists_branches_col", "_lwd" and "_lty": `value` holds lists of labels. The branches
          that have all of one list get the first of `TF_values`.
        - "highlight_branches_col", "highlight_branches_lwd": `value` runs from the lowest node to
          the highest. By default, shades of viridis or the widths 1 to 10.
        - "hang_leaves": `value` is a share of the tree's height, or `hang_height` a distance.
        - "rank_branches": each node stands 1 above its highest child.
        - "clear_branches", "clear_leaves": remove these settings.
    value : optional
        One value or several, which are recycled: over the leaves from left to right, or over the
        nodes as `str` lists them. For leaves, a Series or a dict is matched by label. Infinity
        leaves a node as it is. For "labels_colors", None removes the colours.
    order_value : bool, default False
        Whether `value` is in the order of the data, and not in that of the leaves.
    which : int or vector of int, optional
        For a `DendList`: the trees to change, counted from 1. By default, all.
    **options
        The further arguments that are named under `what`. Any other gives a warning.

    Returns
    -------
    Dendrogram or DendList
        The changed tree.

    Notes
    -----
    ``from rport import *`` leaves this function out, so that Python's own `set` stays.

    Examples
    --------
    >>> import rport as r
    >>> dend = r.as_dendrogram(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})))
    >>> r.labels(r.set(dend, "labels", {"a": "A", "b": "B", "c": "C"})).tolist()
    ['B', 'A', 'C']
    >>> r.attr(r.set(dend, "branches_lwd", 2), "edgePar")
    {'lwd': 2}
    """
    if isinstance(dend, DendList):
        changed = DendList(dend, dend.names)
        for at in picked(dend, which):
            changed[at] = set(dend[at], what, value, order_value, **options)
        return changed
    tree = checked_dendrogram(dend)
    what = choice(what, "what", list(_SETTERS))
    if what == "labels_colors" and value is None and not options:
        return assign_values_to_leaves_nodePar(tree, None, "lab.col")
    value = None if value is ... else value
    if as_bool(order_value, "order_value"):
        column = pd.Series(value)
        value = column.array[places_by_observation(tree, value, len(column), "value")]
    return _SETTERS[what](tree, value, **_known_options(what, options))


def _known_options(what: str, options: dict[str, Any]) -> dict[str, Any]:
    """R passes over an argument that `what` does not have, without a word."""
    known = list(inspect.signature(_SETTERS[what]).parameters)[2:]
    for name in options:
        if name not in known:
            takes = ", ".join(f"`{option}`" for option in ["value", *known])
            warn(f"`{name}` has no effect: {what!r} takes only {takes}", ExtraWarning)
    return {name: option for name, option in options.items() if name in known}


def _needed(value: Any) -> Any:
    if value is None:
        raise TypeError("this `what` needs a `value`")
    return value


def _labels(tree: Dendrogram, value: Any) -> Dendrogram:
    is_vector = pd.api.types.is_list_like(_needed(value))
    labels = pd.Index(
        list(value.values() if isinstance(value, dict) else value) if is_vector else [value]
    )
    if labels.empty:
        raise ValueError("`value` is empty")
    if len(labels) < len(tree.order):
        warn(f"{len(labels)} labels are recycled over {len(tree.order)} leaves", DataWarning)
    labels = labels[places_by_leaf(tree, value, len(labels), "value")]
    return edited(tree, labels=labels, _numeric_labels=labels.dtype.kind in "iuf")


def _labels_as_text(tree: Dendrogram, value: Any) -> Dendrogram:
    return edited(tree, _numeric_labels=False)  # The rows keep their own labels in Python.


def _label_colors(
    tree: Dendrogram,
    value: Any,
    k: Any = None,
    h: Any = None,
    labels: Any = None,
    warn: bool = False,
) -> Dendrogram:
    return color_labels(tree, k, h, labels, value, warn)


def _cluster_colors(
    tree: Dendrogram,
    value: Any,
    k: Any = None,
    h: Any = None,
    groupLabels: Any = None,
    clusters: Any = None,
    warn: bool = False,
) -> Dendrogram:
    return color_branches(tree, k, h, value, groupLabels, clusters, warn)


def _of_leaves(name: str, tree: Dendrogram, value: Any) -> Dendrogram:
    return with_leaf_looks(tree, name, _needed(value), "value")


def _of_nodes(group: str, name: str, tree: Dendrogram, value: Any) -> Dendrogram:
    values, nodes = read_values(_needed(value), "value"), np.arange(len(tree.size))
    return with_looks(tree, group, name, nodes, values, nodes % len(values))


def _line_types(tree: Dendrogram, value: Any, k: Any = None, h: Any = None) -> Dendrogram:
    along = leaf_clusters(tree, k, h)
    count = int(along.max())
    values = read_values(range(1, count + 1) if value is None else value, "value")
    if not tree.is_whole():
        depart("in a branch of a larger tree, R passes over or mistakes some lines", "attributes")
    if len(values) < count:
        warn(f"{len(values)} line types are recycled over {count} clusters", DataWarning)
    return with_cluster_looks(tree, along, "lty", values)


def _by_labels(
    name: str,
    tree: Dendrogram,
    value: Any,
    TF_values: Any = 2,
    type: str = "all",
    TF_value: Any = None,
) -> Dendrogram:
    if absent := {*label_list(_needed(value))} - {*texts_of(tree.ordered_labels)}:
        warn(f"`value` has {min(absent)!r}, which is no label of the tree", DataWarning)
    needed = tree.members if choice(type, "type", ("all", "any")) == "all" else 1
    pair = read_values(TF_values if TF_value is None else TF_value, "TF_values")
    return _either(tree, name, _count_below(tree, value) >= needed, [*pair, np.inf])


def _by_lists(
    name: str, tree: Dendrogram, value: Any, TF_values: Any = 2, TF_value: Any = None
) -> Dendrogram:
    if pd.notna(tree.looks("edgePar", name)).any():
        depart("R adds a second setting of that name, which the first hides", "edgePar")
    chosen = np.zeros(len(tree.size), dtype=bool)
    for labels in _needed(value):
        chosen |= _count_below(tree, labels) >= len({*label_list(labels)})
    pair = read_values(TF_values if TF_value is None else TF_value, "TF_values")
    return _either(tree, name, chosen, [*pair, "1" if isinstance(pair[0], str) else 1])


def _count_below(tree: Dendrogram, labels: Any) -> np.ndarray:
    """How many leaves of each node's branch have one of `labels`."""
    is_named = tree.size == 1
    is_named[is_named] = leaves_named(tree, labels)
    return _nodes.sums_below(tree.size, is_named)


def _either(tree: Dendrogram, name: str, chosen: Bools, values: list[Any]) -> Dendrogram:
    return with_looks(tree, "edgePar", name, np.arange(len(chosen)), values, np.where(chosen, 0, 1))


def _by_height(name: str, tree: Dendrogram, value: Any) -> Dendrogram:
    if value is None and name == "col":
        value = viridis(1000, end=0.9)[::-1]
    values = read_values(np.linspace(1, 10, 1000) if value is None else value, "value")
    if not np.ptp(tree.height):
        depart("R fails, or sets NA, where all nodes have one height", R_FAILS, "attributes")
    share = (tree.height - tree.height.min()) / (np.ptp(tree.height) or 1)
    picks = np.rint(share * (len(values) - 1)).astype(np.int64)
    return with_looks(tree, "edgePar", name, np.arange(len(picks)), values, picks)


def _hung(tree: Dendrogram, value: Any, hang_height: Any = None) -> Dendrogram:
    return hang_dendrogram(tree, 0.1 if value is None else as_float(value, "value"), hang_height)


def _ranked(tree: Dendrogram, value: Any, diff_height: float = 1) -> Dendrogram:
    step = as_float(diff_height, "diff_height")
    height = [0.0] * len(tree.size)
    parent = _nodes.parents(tree.size).tolist()
    for node in range(len(height) - 1, 0, -1):
        height[parent[node]] = max(height[parent[node]], height[node] + step)
    return edited(tree, height=np.array(height))


def _cleared(group: str, tree: Dendrogram, value: Any) -> Dendrogram:
    attributes = tree.attributes.copy()
    for node in np.flatnonzero((tree.size == 1) | (group == "edgePar")):
        attributes[node] = {name: own for name, own in attributes[node].items() if name != group}
    return edited(tree, attributes=attributes)


_SYMBOL, _LINE = ("pch", "cex", "col", "bg"), ("col", "lwd", "lty")
_SETTERS: dict[str, Callable[..., Dendrogram]] = {
    "labels": _labels,
    "labels_colors": _label_colors,
    "labels_cex": partial(_of_leaves, "lab.cex"),
    "labels_to_character": _labels_as_text,
    **{f"leaves_{name}": partial(_of_leaves, name) for name in _SYMBOL},
    **{f"nodes_{name}": partial(_of_nodes, "nodePar", name) for name in _SYMBOL},
    "hang_leaves": _hung,
    "rank_branches": _ranked,
    "branches_k_color": _cluster_colors,
    "branches_k_lty": _line_types,
    **{f"branches_{name}": partial(_of_nodes, "edgePar", name) for name in _LINE},
    **{f"by_labels_branches_{name}": partial(_by_labels, name) for name in _LINE},
    **{f"by_lists_branches_{name}": partial(_by_lists, name) for name in _LINE},
    **{f"highlight_branches_{name}": partial(_by_height, name) for name in ("col", "lwd")},
    "clear_branches": partial(_cleared, "edgePar"),
    "clear_leaves": partial(_cleared, "nodePar"),
}
