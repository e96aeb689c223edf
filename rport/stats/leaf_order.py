"""Reading and changing the order of a dendrogram's leaves."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import pandas as pd

from rport._core.arguments import choice
from rport._core.errors import DataWarning, warn
from rport._core.inputs import frozen, read_vector
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, VectorLike
from rport._kernels.dendrogram import fill_weights
from rport.stats import _nodes
from rport.stats._leaf_values import places_by_observation
from rport.stats._rows import edited, with_r_labels
from rport.stats.dendrogram import Dendrogram, centred, checked_dendrogram
from rport.stats.tree import TreeLike

_AGGLOMERATIONS: dict[str, Callable[[Floats], Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "min": np.min,
    "max": np.max,
    "median": np.median,
}


@r_function("stats", "order.dendrogram")
def order_dendrogram(x: TreeLike) -> Ints:
    """Return the observations of a tree from left to right, counted from 1.

    R: ``order.dendrogram(dend)``. rport: ``r.order_dendrogram(dend)``.

    Parameters
    ----------
    x : Dendrogram
        A dendrogram, or any other tree.

    Returns
    -------
    array of int
        R's row numbers. To pick rows, use ``df.loc[r.labels(dend)]`` or ``df.iloc[dend.leaves]``.

    Examples
    --------
    >>> import rport as r
    >>> r.order_dendrogram(r.as_dendrogram(r.hclust(r.dist([0, 9, 1])))).tolist()
    [2, 1, 3]
    """
    return checked_dendrogram(x, "x").order


@r_function("base", takes=("dendrogram",), general=True, adapt=with_r_labels)
def labels(object: TreeLike) -> pd.Index:
    """Return the labels of a tree's leaves from left to right.

    R: ``labels(dend)``. rport: ``r.labels(dend)``.

    Parameters
    ----------
    object : Dendrogram
        A dendrogram, or any other tree.

    Returns
    -------
    Index
        The rows' own labels, so that ``df.loc[r.labels(dend)]`` is the table in the tree's order.
        Under the default index they count from 0, where R's count from 1.

    Notes
    -----
    R's ``labels(dend) <- value`` is ``dend = r.set(dend, "labels", value)``.

    Examples
    --------
    >>> import rport as r
    >>> r.labels(r.as_dendrogram(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})))).tolist()
    ['b', 'a', 'c']
    """
    return checked_dendrogram(object, "object").ordered_labels


@r_function("stats", takes=("dendrogram",), general=True, by_name=tuple(_AGGLOMERATIONS))
def reorder(
    x: TreeLike,
    wts: VectorLike,
    agglo_FUN: Literal["sum", "mean", "min", "max", "median"] | Callable[[Floats], float] = "sum",
) -> Dendrogram:
    """Turn a tree's branches so that, at every node, the lighter comes first.

    R: ``reorder(dend, wts, agglo.FUN = mean)``. rport: ``r.reorder(dend, wts, agglo_FUN="mean")``.

    Parameters
    ----------
    x : Dendrogram
        A dendrogram, or any other tree.
    wts : vector
        A weight for each observation, in the order of the data. A Series is matched by label.
        Missing weights go last.
    agglo_FUN : {"sum", "mean", "min", "max", "median"} or callable
        Makes a node's weight from the array of its branches' weights. Python's and numpy's
        functions of these names stand for R's.

    Returns
    -------
    Dendrogram
        The same tree, with each node's weight as its attribute "value". Ties keep their order.

    Examples
    --------
    >>> import rport as r
    >>> dend = r.as_dendrogram(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})))
    >>> r.labels(r.reorder(dend, [2, 9, 1])).tolist()
    ['c', 'a', 'b']
    """
    tree = checked_dendrogram(x, "x")
    given = read_vector(wts, "wts").values
    weight = np.zeros(len(tree.size))
    weight[tree.size == 1] = given[places_by_observation(tree, wts, len(given), "wts")]
    _weigh_branches(tree.size, weight, agglo_FUN)
    pairs = zip(tree.attributes.tolist(), weight.tolist(), strict=True)
    attributes = np.array([{**own, "value": value} for own, value in pairs], dtype=object)
    return rotated(edited(tree, attributes=attributes), weight)


@r_function("base", takes=("dendrogram",), general=True)
def rev(x: TreeLike) -> Dendrogram:
    """Return the mirror image of a tree.

    R: ``rev(dend)``. rport: ``r.rev(dend)``.

    Parameters
    ----------
    x : Dendrogram
        A dendrogram, or any other tree. To reverse a vector, use ``x[::-1]``.

    Returns
    -------
    Dendrogram
        The same tree, with the branches of every node in the opposite order.

    Examples
    --------
    >>> import rport as r
    >>> r.labels(r.rev(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})))).tolist()
    ['c', 'a', 'b']
    """
    tree = checked_dendrogram(x, "x")
    return rotated(tree, -np.arange(len(tree.size)))


def rotated(tree: Dendrogram, key: np.ndarray) -> Dendrogram:
    """The tree with every node's branches in order of `key`, which has a value for each node."""
    nodes = _nodes.sorted_by(tree.size, key)
    leaves = _nodes.leaves_before(tree.size)[nodes[tree.size[nodes] == 1]]
    if len(tree.size) != 2 * len(tree.order) - 1:
        warn("a node with other than two branches may stand off centre, as in R", DataWarning)
    moved = {
        part: getattr(tree, part)[nodes] for part in ("size", "height", "midpoint", "attributes")
    }
    names = None if tree.labels is None else tree.labels[leaves]
    return centred(edited(tree, order=tree.order[leaves], labels=names, **moved))


def _weigh_branches(size: Ints, weight: Floats, agglomerate: Any) -> None:
    """Fill in the weights of the inner nodes."""
    if agglomerate in (sum, min, max, *_AGGLOMERATIONS.values()):
        agglomerate = agglomerate.__name__
    if not callable(agglomerate):
        name = choice(agglomerate, "agglo_FUN", list(_AGGLOMERATIONS))
        if name in ("sum", "mean"):
            fill_weights(frozen(size), name == "mean", weight)
            return
        agglomerate = _AGGLOMERATIONS[name]
    for node in np.flatnonzero(size > 1)[::-1].tolist():
        weight[node] = agglomerate(np.sort(weight[_nodes.children(size, node)]))
