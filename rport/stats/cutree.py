"""R's ``cutree``."""

from typing import Any

import numpy as np

from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import frame, read_labels, read_vector, series
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats
from rport._kernels.tree import cut
from rport._runtime.threads import for_each, spans
from rport.stats.tree import HClust, read_tree


@r_function("stats")
def cutree(tree: HClust, k: Any = None, h: Any = None) -> Any:
    """Cut a tree into `k` clusters, or at the height `h`.

    R: ``cutree(hc, k = 4)``. rport: ``r.cutree(hc, k=4)``.

    Clusters are numbered from 1 in order of first appearance. One value gives a Series; several
    give a DataFrame with a column for each. As in R, `k` wins if both are given.
    """
    merge, height = read_tree(tree)
    n = len(merge) + 1
    wanted: np.ndarray
    if k is not None:
        wanted = _values(k, "k")
        if outside := [each for each in wanted.tolist() if not 1 <= each < n + 1]:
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
                R_FAILS,
            )
        counts = n - np.searchsorted(height, wanted, side="right").astype(np.int64)
    else:
        raise ValueError("give `k`, a number of clusters, or `h`, a height")
    require_memory(8 * n * len(counts), f"making {len(counts):,} cuts", "ask for fewer at a time")
    labels = np.empty((len(counts), n), dtype=np.int64)
    for_each(
        lambda span: cut(merge, counts[slice(*span)], labels[slice(*span)]),
        spans(len(counts), 2**19 // n),
        "cutree",
    )
    index = read_labels(tree.labels, n, "tree.labels")
    return series(labels[0], index) if len(counts) == 1 else frame(labels.T, index, wanted.copy())


def _values(given: Any, name: str) -> Floats:
    values = read_vector(given, name).values
    if np.isnan(values).any():
        raise ValueError(f"`{name}` must hold numbers, not NA")
    return values
