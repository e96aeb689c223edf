"""dendextend's ``cor_cophenetic``."""

from typing import Literal

import numpy as np

from rport._core.arguments import choice
from rport._core.errors import WHOLE_RESULT, depart
from rport._core.labels import read_labels, require_same_order
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, VectorLike
from rport.base.collation import english_order
from rport.dendextend._matching import places_among
from rport.stats.cophenetic import cophenetic, meeting_heights
from rport.stats.cor import cor
from rport.stats.dendrogram import Dendrogram
from rport.stats.distances import Dist, read_dist
from rport.stats.tree import HClust, TreeLike, checked_tree, leaves_and_gaps, two_trees


@r_function("dendextend")
def cor_cophenetic(
    dend1: TreeLike | list[Dendrogram],
    dend2: TreeLike | Dist | None = None,
    method_coef: Literal["pearson", "kendall", "spearman"] | str = "pearson",
    *,
    which: VectorLike = (1, 2),
) -> float:
    """The correlation of a tree's cophenetic distances with another tree's, or with a `Dist`.

    R: ``cor_cophenetic(hc1, hc2)``. rport: ``r.cor_cophenetic(hc1, hc2)``.

    Parameters
    ----------
    dend1 : HClust
        A tree, or anything that `as_hclust` takes.
    dend2 : HClust or Dist
        Another tree of the same observations, or their distances.
    method_coef : {"pearson", "kendall", "spearman"}
        The kind of correlation.
    which : pair of int, default (1, 2)
        If `dend1` alone is given, as a list of trees: the two to compare, counted from 1.

    Returns
    -------
    float
        The correlation over all pairs of observations.

    Notes
    -----
    Observations are matched by label where both sides have the same labels, and by position where
    they have none in common. R always goes by position. A tree of n leaves needs 4 n² bytes.

    Examples
    --------
    >>> import rport as r
    >>> d = r.dist([0, 1, 4, 9])
    >>> r.print(r.cor_cophenetic(r.hclust(d, "single"), d), digits=3)
    [1] 0.888
    """
    method = choice(method_coef, "method_coef", ("pearson", "kendall", "spearman"))
    dend1, dend2 = two_trees(dend1, dend2, which)
    tree = checked_tree(dend1, "dend1")
    other = dend2 if isinstance(dend2, Dist) else cophenetic(checked_tree(dend2, "dend2"))
    distances, n = read_dist(other, "dend2"), len(tree.merge) + 1
    if other.size != n:
        raise ValueError(f"`dend1` has {n} observations, but `dend2` has {other.size}")
    places = _places_in(other, tree)
    if isinstance(dend1, Dendrogram) and isinstance(dend2, Dendrogram):
        # R sorts the observations of dendrograms by label, and a sum's order shows in its bits.
        texts = np.array(dend2.label_texts(), dtype=object)[np.argsort(dend2.order, kind="stable")]
        ranks = np.argsort(english_order(texts.tolist()))
        places, distances = ranks[places], _heights(checked_tree(dend2, "dend2"), ranks)
    return float(cor(_heights(tree, places), distances, method=method))


def _heights(tree: HClust, places: Ints) -> Floats:
    """The cophenetic distances, with each observation moved to its place."""
    leaves, gaps = leaves_and_gaps(tree.merge)
    return meeting_heights(places[leaves], gaps, tree.height)


def _places_in(other: Dist, tree: HClust) -> Ints:
    """Where each of the tree's observations is among those of `other`."""
    in_order = np.arange(other.size)
    theirs = read_labels(other.labels, other.size, "dend2.labels")
    places = None if tree.labels is None or theirs is None else places_among(tree.labels, theirs)
    if places is None:
        require_same_order(tree.row_order(), other.row_order(), "dend1", "dend2")
        return in_order
    if (places != in_order).any():
        depart(
            "R pairs the observations by position, though their labels show another order",
            WHOLE_RESULT,
        )
    return places
