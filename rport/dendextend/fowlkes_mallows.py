"""dendextend's ``FM_index`` and ``cor_FM_index``.

The formulas are those of Fowlkes and Mallows (1983), "A method for comparing two hierarchical
clusterings", Journal of the American Statistical Association 78, 553-569.
"""

from typing import Any, Self

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_int
from rport._core.classed import Classed
from rport._core.errors import WHOLE_RESULT, depart
from rport._core.inputs import as_pandas
from rport._core.labels import match_rows, require_same_order, row_order
from rport._core.layout import Layout
from rport._core.registry import r_function
from rport._core.types import Ints, VectorLike
from rport._format import vector_text
from rport.dendextend._matching import partners
from rport.dendextend.coloring import leaf_clusters
from rport.stats.dendrogram import checked_dendrogram
from rport.stats.tree import TreeLike


class FMIndex(float, Classed):
    """The Fowlkes-Mallows index: a number, with its moments for unrelated clusterings.

    Attributes
    ----------
    E_FM, V_FM : float
        The index's expectation and variance if the two clusterings have nothing to do with each
        other.

    Examples
    --------
    >>> import rport as r
    >>> round(r.FM_index([1, 1, 2, 2, 3], [1, 2, 2, 2, 1]).E_FM, 3)
    0.283
    """

    E_FM: float
    V_FM: float

    def __new__(cls, value: float, E_FM: float = np.nan, V_FM: float = np.nan) -> Self:
        index = super().__new__(cls, value)
        index.E_FM, index.V_FM = float(E_FM), float(V_FM)
        return index

    def r_attributes(self) -> dict[str, Any]:
        return {"E_FM": self.E_FM, "V_FM": self.V_FM}

    def to_layout(self) -> Layout:
        return Layout(np.array([self]), self.r_attributes())

    def _text(self) -> str:
        lines = [vector_text(np.array([self]))]
        for name, value in self.r_attributes().items():
            lines += [f'attr(,"{name}")', vector_text(np.array([value]))]
        return "\n".join(lines)


@r_function("dendextend")
def FM_index(
    A1_clusters: VectorLike,
    A2_clusters: VectorLike,
    assume_sorted_vectors: bool = False,
    warn: bool = False,
) -> FMIndex:
    """How alike two clusterings are, by the pairs that both put together: from 0 to 1.

    R: ``FM_index(cutree(hc1, 3), cutree(hc2, 3))``.
    rport: ``r.FM_index(r.cutree(hc1, 3), r.cutree(hc2, 3))``.

    Parameters
    ----------
    A1_clusters, A2_clusters : vector
        Each observation's cluster in the two clusterings. Series are matched by label.
    assume_sorted_vectors : bool, default False
        Whether the two are in one order. If their labels say that they are not, that is refused.
    warn : bool, default False
        Accepted for R's sake.

    Returns
    -------
    FMIndex
        A float, with `E_FM` and `V_FM`. It is NaN if a cluster is missing, or if one clustering
        puts no two observations together.

    Examples
    --------
    >>> import rport as r
    >>> round(r.FM_index([1, 1, 2, 2, 3], [1, 2, 2, 2, 1]), 3)
    0.354
    """
    rows = row_order(A1_clusters)
    first, second = _codes(A1_clusters, "A1_clusters"), _codes(A2_clusters, "A2_clusters")
    if len(first) != len(second):
        raise ValueError(f"`A1_clusters` has {len(first)} values, but `A2_clusters` {len(second)}")
    if as_bool(assume_sorted_vectors, "assume_sorted_vectors"):
        require_same_order(rows, row_order(A2_clusters), "A1_clusters", "A2_clusters")
    else:
        second = _codes(match_rows(A2_clusters, rows, "A2_clusters", "A1_clusters"), "A2_clusters")
    return FMIndex(np.nan) if min(first.min(), second.min()) < 0 else _index(first, second)


@r_function("dendextend")
def cor_FM_index(dend1: TreeLike, dend2: TreeLike, k: int) -> FMIndex:
    """The Fowlkes-Mallows index of two trees that are each cut into `k` clusters.

    R: ``cor_FM_index(dend1, dend2, k = 3)``. rport: ``r.cor_FM_index(dend1, dend2, k=3)``.

    Parameters
    ----------
    dend1, dend2 : Dendrogram
        Any trees of the same observations, which are matched by label.
    k : int
        The number of clusters.

    Returns
    -------
    FMIndex
        As from `FM_index`.

    Notes
    -----
    R pairs the leaves by their places from the left, so that a tree differs from its own mirror
    image. rport gives R's ``FM_index(cutree(dend1, k), cutree(dend2, k))``.

    Examples
    --------
    >>> import rport as r
    >>> d = r.dist([0, 2, 5, 9, 14])
    >>> round(r.cor_FM_index(r.hclust(d), r.hclust(d, "single"), k=2), 3)
    1.0
    """
    first, second = checked_dendrogram(dend1, "dend1"), checked_dendrogram(dend2, "dend2")
    places, k = partners(first, second), as_int(k, "k")
    ours, theirs = leaf_clusters(first, k, None), leaf_clusters(second, k, None)
    if not np.array_equal(theirs, theirs[places]):
        depart("R pairs the leaves by their places from the left, and not by label", WHOLE_RESULT)
    return _index(ours, theirs[places])


def _codes(clusters: Any, name: str) -> Ints:
    """The clusters numbered from 0, with -1 for a missing one."""
    values = as_pandas(clusters, name)
    if values.ndim != 1 or not len(values):
        raise ValueError(f"`{name}` must be a vector with a cluster for each observation")
    return pd.factorize(values)[0]


def _index(first: Ints, second: Ints) -> FMIndex:
    n = np.float64(len(first))
    cells = np.unique(first * (second.max() + 1) + second, return_counts=True)[1]
    together = (cells**2).sum() - n
    (p, p_triples), (q, q_triples) = (_pairs_and_triples(codes) for codes in (first, second))
    with np.errstate(all="ignore"):
        variance = (
            2 / (n * (n - 1))
            + 4 * p_triples * q_triples / ((n * (n - 1) * (n - 2)) * p * q)
            + (p - 2 - 4 * p_triples / p)
            * (q - 2 - 4 * q_triples / q)
            / (n * (n - 1) * (n - 2) * (n - 3))
            - p * q / (n**2 * (n - 1) ** 2)
        )
        return FMIndex(together / np.sqrt(p * q), np.sqrt(p * q) / (n * (n - 1)), variance)


def _pairs_and_triples(codes: Ints) -> tuple[np.float64, np.float64]:
    """How many ordered pairs, and ordered triples, of observations share a cluster."""
    sizes = np.bincount(codes).astype(np.float64)
    pairs = sizes * (sizes - 1)
    return pairs.sum(), (pairs * (sizes - 2)).sum()
