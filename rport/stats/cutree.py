"""R's ``cutree``."""

from typing import Any, overload

import numpy as np
import pandas as pd

from rport._core.errors import WHOLE_RESULT, depart
from rport._core.inputs import frame, read_vector, series
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, Numbers
from rport._kernels.tree import cut
from rport._runtime.threads import for_each, spans
from rport.stats.tree import TreeLike, checked_tree

_LABELS_PER_PIECE = 2**19


@overload
def cutree(tree: TreeLike, k: float | None = None, h: float | None = None) -> pd.Series: ...
@overload
def cutree(
    tree: TreeLike, k: Numbers | None = None, h: Numbers | None = None
) -> pd.Series | pd.DataFrame: ...
@r_function("stats")
def cutree(
    tree: TreeLike, k: Numbers | None = None, h: Numbers | None = None
) -> pd.Series | pd.DataFrame:
    """Cut a tree into `k` clusters, or at the height `h`.

    R: ``cutree(hc, k = 4)``. rport: ``r.cutree(hc, k=4)``.

    Parameters
    ----------
    tree : HClust
        A tree, or anything that `as_hclust` takes.
    k : int or vector of int, optional
        The number of clusters. There are exactly that many, even among tied heights.
    h : float or vector of float, optional
        Keep every merge at or below this height. The tree's heights must never fall. As in R, `k`
        wins if both are given.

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
    checked = checked_tree(tree)
    merge, height = checked.merge, checked.height
    n = len(merge) + 1
    wanted: np.ndarray
    if k is not None:
        wanted = _values(k, "k")
        if outside := [count for count in wanted.tolist() if not 1 <= count < n + 1]:
            raise ValueError(f"`k` must lie between 1 and {n}, the tree's size, not {outside[0]:g}")
        wanted = counts = wanted.astype(np.int64)
    elif h is not None:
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
    else:
        raise ValueError("give `k`, a number of clusters, or `h`, a height")
    require_memory(8 * n * len(counts), f"making {len(counts):,} cuts", "ask for fewer at a time")
    labels = np.empty((len(counts), n), dtype=np.int64)
    for_each(
        lambda span: cut(merge, counts[slice(*span)], labels[slice(*span)]),
        spans(len(counts), _LABELS_PER_PIECE // n),
        "cutree",
    )
    index = checked.labels
    return series(labels[0], index) if len(counts) == 1 else frame(labels.T, index, wanted.copy())


def _values(given: Any, name: str) -> Floats:
    values = read_vector(given, name).values
    if np.isnan(values).any():
        raise ValueError(f"`{name}` must hold numbers, not NA")
    return values
