"""R's ``cutree``."""

from typing import Any, overload

import numpy as np
import pandas as pd

from rport._core import errors
from rport._core.arguments import as_bool
from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, depart
from rport._core.inputs import frame, read_vector, series
from rport._core.labels import names_of
from rport._core.memory import require_memory
from rport._core.registry import RArgument, r_function
from rport._core.types import Floats, Ints, Numbers, VectorLike
from rport._kernels.tree import cut
from rport._runtime.threads import for_each, spans
from rport.stats._cut_by_height import clusters_at, clusters_of
from rport.stats._rows import edited, with_r_labels
from rport.stats.dendrogram import (
    Dendrogram,
    checked_dendrogram,
    has_inversions,
    is_binary,
    note_inversions,
)
from rport.stats.tree import HClust, TreeLike, checked_tree

_LABELS_PER_PIECE = 2**19


def _as_r_reads_them(arguments: list[RArgument]) -> list[RArgument]:
    """For `adapt`: R's cutree does not find the labels of an agnes or diana tree."""
    return [
        given._replace(value=edited(given.value, order_lab=None))
        if "twins" in getattr(given.value, "r_class", ())
        else given
        for given in with_r_labels(arguments)
    ]


@overload
def cutree(
    tree: TreeLike, k: float | None = None, h: float | None = None, **options: Any
) -> pd.Series: ...
@overload
def cutree(
    tree: TreeLike, k: Numbers | None = None, h: Numbers | None = None, **options: Any
) -> pd.Series | pd.DataFrame: ...
@r_function("stats", adapt=_as_r_reads_them)  # type: ignore[misc]
@r_function("dendextend", adapt=with_r_labels)
def cutree(
    tree: TreeLike,
    k: Numbers | None = None,
    h: Numbers | None = None,
    *,
    dend_heights_per_k: VectorLike | None = None,
    use_labels_not_values: bool = True,
    order_clusters_as_data: bool = True,
    warn: bool = False,
    try_cutree_hclust: bool = True,
    NA_to_0L: bool = True,
) -> pd.Series | pd.DataFrame:
    """Cut a tree into `k` clusters, or at the height `h`.

    R: ``cutree(hc, k = 4)``. rport: ``r.cutree(hc, k=4)``.

    Parameters
    ----------
    tree : HClust or Dendrogram
        A tree, or anything that `as_hclust` takes.
    k : int or vector of int, optional
        The number of clusters. There are exactly that many, even among tied heights.
    h : float or vector of float, optional
        Keep every merge at or below this height. The tree's heights must never fall. As in R, `k`
        wins if both are given.
    dend_heights_per_k, use_labels_not_values, warn : optional
        dendextend's ways to save time and to warn. They change nothing here.
    order_clusters_as_data : bool, default True
        As in dendextend, False puts the rows in the order of the leaves, and numbers the clusters
        from left to right.
    try_cutree_hclust : bool, default True
        As in dendextend, False cuts a dendrogram by its heights alone. So is a tree cut that has a
        node of more than two branches. Tied heights may then allow no cut into `k`.
    NA_to_0L : bool, default True
        Whether such an impossible cut gives 0 for every row, or NaN. Both come with a warning.

    Returns
    -------
    Series or DataFrame
        Each observation's cluster, under its own label. Clusters are numbered from 1 in order of
        first appearance. Several values of `k` or `h` give a DataFrame with a column for each.

    Examples
    --------
    >>> import rport as r
    >>> tree = r.hclust(r.dist({"a": 0, "b": 9, "c": 1}))
    >>> r.cutree(tree, k=2).to_dict()
    {'a': 1, 'b': 2, 'c': 1}
    >>> r.print(r.cutree(tree, h=[0.5, 10]))
      0.5 10
    a   1  1
    b   2  1
    c   3  1
    """
    if k is None and h is None:
        raise ValueError("give `k`, a number of clusters, or `h`, a height")
    as_data = as_bool(order_clusters_as_data, "order_clusters_as_data")
    by_merges = as_bool(try_cutree_hclust, "try_cutree_hclust")
    zeros = as_bool(NA_to_0L, "NA_to_0L")
    if isinstance(tree, Dendrogram):
        depart("R needs dendextend to cut a dendrogram", R_FAILS)
        tree = checked_dendrogram(tree, "tree")
    if isinstance(tree, Dendrogram) and not (by_merges and _has_merges(tree, k)):
        wanted, clusters = _cut_heights(tree, k, h)
        index, leaves = tree.row_order(), np.argsort(np.argsort(tree.order, kind="stable"))
        if k is not None and not as_data and len(index) in wanted:
            depart("R names the rows in the data's order if each is a cluster", "names", "rownames")
        if not use_labels_not_values:
            depart("R names the rows by their numbers", "names", "rownames")
    else:
        checked = checked_tree(tree)
        wanted, clusters = _cut_merges(checked, k, h)
        index, leaves = checked.row_order(), checked.leaves
    is_cut = clusters[:, :1] > 0
    if not as_data:
        if names_of(index) is None:
            depart("R does not say which row is which", "names", "rownames")
        index = index[leaves]
        clusters = np.array([pd.factorize(row[leaves])[0] + 1 for row in clusters]) * is_cut
    if not is_cut.all():
        depart("R does not name the rows of an impossible cut", "names", "rownames")
        if is_cut.any():
            depart("beside an impossible cut, R numbers the clusters from the right", WHOLE_RESULT)
        impossible = wanted[~is_cut[:, 0]][0]
        errors.warn(f"tied heights allow no cut into {impossible} clusters", DataWarning)
        clusters = clusters if zeros else np.where(is_cut, clusters, np.nan)
    if len(wanted) == 1:
        return series(clusters[0], index)
    return frame(clusters.T, index, wanted.copy())


def _has_merges(tree: Dendrogram, k: Any) -> bool:
    """Whether the dendrogram can be cut as an `HClust`. At a height, that needs rising merges."""
    if len(tree.size) == 1 or not is_binary(tree):
        return False
    if k is None and has_inversions(tree):
        note_inversions()
        return False
    return True


def _cut_merges(tree: HClust, k: Any, h: Any) -> tuple[np.ndarray, np.ndarray]:
    """The values of `k` or `h`, and a row of clusters for each."""
    merge, height = tree.merge, tree.height
    n = len(merge) + 1
    wanted: np.ndarray
    if k is not None:
        wanted = counts = _counts(k, n)
    else:
        wanted = _values(h, "h")
        if (height[1:] < height[:-1]).any():
            raise ValueError(
                "the tree's heights do not rise steadily (centroid and median linkage allow "
                "that), so it cannot be cut at a height `h`: give `k`"
            )
        if np.inf in wanted:
            depart(
                "R cuts a tree at h = Inf into single observations, not into one cluster",
                WHOLE_RESULT,
            )
        counts = n - np.searchsorted(height, wanted, side="right").astype(np.int64)
    clusters = _room_for(len(counts), n)
    for_each(
        lambda span: cut(merge, counts[slice(*span)], clusters[slice(*span)]),
        spans(len(counts), _LABELS_PER_PIECE // n),
        "cutree",
    )
    return wanted, clusters


def _cut_heights(tree: Dendrogram, k: Any, h: Any) -> tuple[np.ndarray, np.ndarray]:
    n = len(tree.order)
    wanted = _values(h, "h") if k is None else _counts(k, n)
    if (
        k is not None
        and n > 1
        and (has_inversions(tree) or np.ptp(tree.height[tree.size > 1]) == 0)
    ):
        depart("R's count of clusters fails where the heights do not rise", WHOLE_RESULT)
    in_data_order = np.argsort(tree.order, kind="stable")
    clusters = _room_for(len(wanted), n)
    for row, value in zip(clusters, wanted.tolist(), strict=True):
        along = clusters_at(tree, value) if k is None else clusters_of(tree, value)
        row[:] = pd.factorize(along[in_data_order])[0] + 1 if along.any() else 0
    return wanted, clusters


def _room_for(cuts: int, n: int) -> Ints:
    require_memory(8 * n * cuts, f"making {cuts:,} cuts", "ask for fewer at a time")
    return np.empty((cuts, n), dtype=np.int64)


def _counts(k: Any, n: int) -> Ints:
    wanted = _values(k, "k")
    if outside := [count for count in wanted.tolist() if not 1 <= count < n + 1]:
        raise ValueError(f"`k` must lie between 1 and {n}, the tree's size, not {outside[0]:g}")
    return wanted.astype(np.int64)


def _values(given: Any, name: str) -> Floats:
    values = read_vector(given, name).values
    if np.isnan(values).any():
        raise ValueError(f"`{name}` must hold numbers, not NA")
    return values
