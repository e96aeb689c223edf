"""dendextend's ``color_branches``, ``color_labels`` and ``labels_colors``."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rport._core import errors
from rport._core.arguments import as_bool, as_float, as_int
from rport._core.errors import (
    R_FAILS,
    WHOLE_RESULT,
    DataWarning,
    ExtraWarning,
    RefusedError,
    depart,
)
from rport._core.inputs import read_vector
from rport._core.layout import RepeatedName
from rport._core.registry import R_WARNS_BY_CHANCE, r_function
from rport._core.types import Ints, VectorLike
from rport.dendextend._looks import (
    label_list,
    node_clusters,
    of_one_type,
    read_values,
    replacing,
    with_leaf_looks,
    with_looks,
)
from rport.graphics.colors import cluster_hues
from rport.stats import _nodes
from rport.stats._leaf_values import places_by_leaf
from rport.stats._rows import edited, with_r_labels
from rport.stats.cutree import cutree
from rport.stats.dendrogram import (
    Dendrogram,
    checked_dendrogram,
    has_inversions,
    note_inversions,
    texts_of,
)
from rport.stats.tree import TreeLike

Colors: TypeAlias = str | int | VectorLike | Callable[[int], Any]

_TRAITS: dict[str, Any] = {"adapt": with_r_labels, "calls_back": ("col", "groupLabels")}


@r_function("dendextend", **_TRAITS)
@r_function("dendextend", "colour_branches", **_TRAITS)
def color_branches(
    dend: TreeLike,
    k: int | None = None,
    h: float | None = None,
    col: Colors | None = None,
    groupLabels: bool | VectorLike | Callable[[Ints], Any] | None = None,
    clusters: VectorLike | None = None,
    warn: bool = False,
) -> Dendrogram:
    """Colour the branches of each cluster of a tree.

    R: ``color_branches(dend, k = 3)``. rport: ``r.color_branches(dend, k=3)``.

    Parameters
    ----------
    dend : Dendrogram
        A dendrogram, or any other tree.
    k : int, optional
        The number of clusters, as for `cutree`. By default, each leaf is a cluster.
    h : float, optional
        The height of the cut, in place of `k`.
    col : colours or callable, optional
        The clusters' colours from left to right, or a function of their number. By default, evenly
        spaced hues. Too few or too many give a warning.
    groupLabels : bool, vector or callable, optional
        Text for the stem of each cluster: True for 1, 2, 3, ..., or a function of those numbers.
    clusters : vector of int, optional
        In place of a cut: each leaf's cluster from left to right, or 0 for none. A Series, such as
        the result of `cutree`, is matched by label.
    warn : bool, default False
        Accepted for R's sake.

    Returns
    -------
    Dendrogram
        The tree, with the colours in its nodes' "edgePar".

    Examples
    --------
    >>> import rport as r
    >>> dend = r.color_branches(r.hclust(r.dist([0, 9, 1])), k=2, col=["red", "blue"])
    >>> r.attr(dend[1], "edgePar")
    {'col': 'blue'}
    """
    tree = checked_dendrogram(dend)
    if clusters is not None:
        given = read_vector(clusters, "clusters").values
        if len(given) != len(tree.order) or np.isnan(given).any():
            raise ValueError(f"`clusters` must have a number for each of {len(tree.order)} leaves")
        given = given[places_by_leaf(tree, clusters, len(given), "clusters")]
        along = pd.factorize(np.append(0, given))[0][1:]
        count = len(np.unique(given))
        if count == len(given) and 0 in given:
            depart("R takes 0 for a cluster where each leaf has its own number", WHOLE_RESULT)
        return with_cluster_looks(tree, along, "col", _palette(col, count))
    along = leaf_clusters(tree, k, h)
    palette = _palette(col, int(along.max()))
    tree = with_cluster_looks(edited(tree, _numeric_labels=False), along, "col", palette)
    if groupLabels is None or groupLabels is False:
        return tree
    return _with_group_labels(tree, along, groupLabels, palette)


@r_function("dendextend", **_TRAITS)
@r_function("dendextend", "colour_labels", **_TRAITS)
def color_labels(
    dend: TreeLike,
    k: int | None = None,
    h: float | None = None,
    labels: str | VectorLike | None = None,
    col: Colors | None = None,
    warn: bool = False,
) -> Dendrogram:
    """Colour the labels of a tree: by cluster, by name or one by one.

    R: ``color_labels(dend, k = 3)``. rport: ``r.color_labels(dend, k=3)``.

    Parameters
    ----------
    dend : Dendrogram
        A dendrogram, or any other tree.
    k : int, optional
        The number of clusters, as for `cutree`. By default, each leaf has its own colour.
    h : float, optional
        The height of the cut, in place of `k`.
    labels : vector, optional
        In place of a cut: colour only these labels, each with the colour at its place in `col`.
    col : colours or callable, optional
        The colours from left to right, which are recycled, or a function of their number. Without
        a cut, a Series or a dict is matched by label. By default, evenly spaced hues.
    warn : bool, default False
        Accepted for R's sake.

    Returns
    -------
    Dendrogram
        The tree, with the colours in its leaves' "nodePar".

    Examples
    --------
    >>> import rport as r
    >>> dend = r.color_labels(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})), k=2)
    >>> r.labels_colors(dend).to_dict()
    {'b': '#CC476B', 'a': '#009681', 'c': '#009681'}
    """
    tree = checked_dendrogram(dend)
    leaves = np.flatnonzero(tree.size == 1)
    if labels is not None:
        if col is None or callable(col):
            raise TypeError("give `col`, the colours for `labels`")
        return _with_named_colors(tree, label_list(labels), read_values(col, "col"))
    if k is None and h is None and not (col is None or callable(col)):
        return with_leaf_looks(tree, "lab.col", col, "col")
    along = leaf_clusters(tree, k, h)
    palette = _colors(col, int(along.max()))
    return with_looks(tree, "nodePar", "lab.col", leaves, palette, (along - 1) % len(palette))


@r_function("dendextend", adapt=with_r_labels)
@r_function("dendextend", "labels_col", adapt=with_r_labels)
def labels_colors(dend: TreeLike, labels: bool = True) -> pd.Series | np.ndarray | None:
    """Return the colours of a tree's labels from left to right.

    R: ``labels_colors(dend)``. rport: ``r.labels_colors(dend)``.

    Parameters
    ----------
    dend : Dendrogram
        A dendrogram, or any other tree.
    labels : bool, default True
        Whether to return a Series under the leaves' labels, or a plain array.

    Returns
    -------
    Series, array or None
        The colours as they were given, with NaN for a label that has none. None if no label has.

    Notes
    -----
    R's ``labels_colors(dend) <- value`` is ``dend = r.set(dend, "labels_colors", value)``.

    Examples
    --------
    >>> import rport as r
    >>> dend = r.set(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})), "labels_colors", [1, 2, 2])
    >>> r.labels_colors(dend).to_dict()
    {'b': 1, 'a': 2, 'c': 2}
    """
    tree = checked_dendrogram(dend)
    found = tree.looks("nodePar", "lab.col")[tree.size == 1].tolist()
    if all(color is None for color in found):
        return None
    if any(color is None for color in found):
        depart("R leaves out the labels without a colour, and so shifts the others", WHOLE_RESULT)
    colors = pd.Series(of_one_type(read_values(found, "dend")), tree.ordered_labels)
    return colors if as_bool(labels, "labels") else colors.to_numpy()


@r_function("dendextend", "labels_colors<-", **replacing(nodePar="lab.col"))
@r_function("dendextend", general=True, adapt=with_r_labels)
def assign_values_to_leaves_nodePar(dend: TreeLike, value: Any, nodePar: str) -> Dendrogram:
    """Change one setting of each leaf's label or symbol.

    R: ``assign_values_to_leaves_nodePar(dend, 0.5, "lab.cex")``.
    rport: ``r.assign_values_to_leaves_nodePar(dend, 0.5, "lab.cex")``.

    Parameters
    ----------
    dend : Dendrogram
        A dendrogram, or any other tree.
    value : one value or several
        Recycled over the leaves from left to right. A Series or a dict is matched by label.
        None removes the setting.
    nodePar : str
        R's name of the setting, such as "lab.cex", "lab.font" or "pch".

    Returns
    -------
    Dendrogram
        The changed tree.

    Examples
    --------
    >>> import rport as r
    >>> dend = r.assign_values_to_leaves_nodePar(r.hclust(r.dist([0, 9])), [19, 1], "pch")
    >>> r.attr(dend[0], "nodePar")
    {'pch': 19}
    """
    if not isinstance(nodePar, str):
        raise TypeError(f"`nodePar` must be the name of a setting, not {nodePar!r}")
    tree = checked_dendrogram(dend)
    if value is not None:
        return with_leaf_looks(tree, nodePar, value, "value")
    depart("R fails, or warns that it has no values to recycle", R_FAILS, R_WARNS_BY_CHANCE)
    leaves = np.flatnonzero(tree.size == 1)
    return with_looks(tree, "nodePar", nodePar, leaves, [None], np.zeros_like(leaves))


def leaf_clusters(tree: Dendrogram, k: Any, h: Any) -> Ints:
    """Each leaf's cluster, numbered from left to right. Without a cut, each leaf is one."""
    if k is None and h is None:
        if has_inversions(tree):
            note_inversions()
        return np.arange(1, len(tree.order) + 1)
    where = {"h": as_float(h, "h")} if k is None else {"k": as_int(k, "k")}
    along = cutree(tree, **where, order_clusters_as_data=False).to_numpy()
    if not along.any():
        raise RefusedError(f"tied heights allow no cut into {k} clusters: give another `k`, or `h`")
    return along


def with_cluster_looks(tree: Dendrogram, along: Ints, name: str, values: list[Any]) -> Dendrogram:
    """The tree with the branches of each cluster set to its value, given each leaf's cluster."""
    clusters = node_clusters(tree, along)
    nodes = np.flatnonzero(clusters)
    return with_looks(tree, "edgePar", name, nodes, values, (clusters[nodes] - 1) % len(values))


def _colors(col: Any, count: int) -> list[Any]:
    if col is None:
        return cluster_hues(count)
    return read_values(col(count) if callable(col) else col, "col")


def _palette(col: Any, count: int) -> list[Any]:
    """Exactly `count` colours."""
    colors = _colors(col, count)
    if len(colors) != count:
        remedy = "they are recycled" if len(colors) < count else "the first are used"
        errors.warn(f"`col` has {len(colors)} colours for {count} clusters: {remedy}", DataWarning)
    return [colors[cluster % len(colors)] for cluster in range(count)]


def _with_group_labels(tree: Dendrogram, along: Ints, given: Any, palette: list[Any]) -> Dendrogram:
    numbers = np.arange(1, len(palette) + 1)
    if given is True:
        given = numbers
    texts = read_values(given(numbers) if callable(given) else given, "groupLabels")
    if len(texts) != len(numbers):
        raise ValueError(f"`groupLabels` has {len(texts)} labels for {len(numbers)} clusters")
    stems = np.flatnonzero(_nodes.topmost(tree.size, node_clusters(tree, along) > 0))
    attributes = tree.attributes.copy()
    for stem, text, color in zip(stems, texts, palette, strict=True):
        line = attributes[stem].get("edgePar", {})
        # As in R, a label that replaces another keeps the border of the first.
        border = RepeatedName("p.border") if "p.border" in line else "p.border"
        attributes[stem] = attributes[stem] | {"edgePar": line | {border: color}, "edgetext": text}
    return edited(tree, attributes=attributes)


def _with_named_colors(tree: Dendrogram, labels: list[str], colors: list[Any]) -> Dendrogram:
    leaves = np.flatnonzero(tree.size == 1)
    chosen = {label: colors[at % len(colors)] for at, label in enumerate(labels)}
    texts = texts_of(tree.ordered_labels)
    if absent := chosen.keys() - set(texts):
        errors.warn(f"`labels` has {min(absent)!r}, which is not in the tree", ExtraWarning)
    in_tree_order = [chosen[text] for text in texts if text in chosen]
    if any(color != colors[at % len(colors)] for at, color in enumerate(in_tree_order)):
        depart("R deals out `col` from left to right, and not along `labels`", WHOLE_RESULT)
    old = read_values(tree.looks("nodePar", "lab.col")[leaves], "dend")
    new = [chosen.get(text, color) for text, color in zip(texts, old, strict=True)]
    new = of_one_type(old + new)[len(old) :]  # Text that is replaced counts too, as in R.
    return with_looks(tree, "nodePar", "lab.col", leaves, new, np.arange(len(leaves)))
