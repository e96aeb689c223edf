"""dendextend's functions that give clusters and leaves other numbers."""

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool
from rport._core.inputs import read_vector, series
from rport._core.registry import r_function
from rport._core.types import VectorLike
from rport.dendextend._matching import partners
from rport.stats._rows import edited, with_r_labels
from rport.stats.dendrogram import Dendrogram, checked_dendrogram
from rport.stats.tree import TreeLike


@r_function("dendextend", general=True, takes=("vector",))
def sort_levels_values(x: VectorLike, *, decreasing: bool = False) -> pd.Series:
    """Exchange a vector's values, so that they rise in the order in which they first appear.

    R: ``sort_levels_values(groups)``. rport: ``r.sort_levels_values(groups)``.

    Parameters
    ----------
    x : vector
        Numbers, such as the clusters of a tree's leaves. As in R, one NA leaves them all unchanged.
    decreasing : bool, default False
        Whether they are to fall.

    Returns
    -------
    Series
        The same groups under their new numbers.

    Examples
    --------
    >>> import rport as r
    >>> r.sort_levels_values([5, 5, 2, 9, 2]).tolist()
    [2, 2, 5, 9, 5]
    """
    values, index = read_vector(x, "x")
    if np.isnan(values).any():
        return series(values.copy(), index)
    codes, levels = pd.factorize(values)
    levels = np.sort(levels)[:: -1 if as_bool(decreasing, "decreasing") else 1]
    are_integers = np.asarray(x).dtype.kind in "iu"
    return series(levels[codes].astype(np.int64 if are_integers else np.float64), index)


@r_function("dendextend", general=True, adapt=with_r_labels)
def match_order_by_labels(
    dend_change: TreeLike, dend_template: TreeLike, check_that_labels_match: bool = True
) -> Dendrogram:
    """Give each leaf the observation number that its label has in another tree.

    R: ``match_order_by_labels(a, b)``. rport: ``r.match_order_by_labels(a, b)``.

    Parameters
    ----------
    dend_change, dend_template : Dendrogram
        Two trees of any kind, with the same labels.
    check_that_labels_match : bool, default True
        Accepted for R's sake. The labels are always checked.

    Returns
    -------
    Dendrogram
        `dend_change`, with the `order` of its leaves as in the data of `dend_template`.

    Examples
    --------
    >>> import rport as r
    >>> a, b = r.hclust(r.dist({"x": 0, "y": 9})), r.hclust(r.dist({"y": 9, "x": 0}))
    >>> r.match_order_by_labels(a, b).order.tolist()
    [2, 1]
    """
    as_bool(check_that_labels_match, "check_that_labels_match")
    tree = checked_dendrogram(dend_change, "dend_change")
    template = checked_dendrogram(dend_template, "dend_template")
    order = template.order[partners(tree, template)]
    return tree if np.array_equal(order, tree.order) else edited(tree, order=order)
