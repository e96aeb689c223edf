"""Scaling and clustering the rows and columns of a heat map."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rport._core.arguments import as_bool, choice
from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import Matrix, frame, frozen, position, require_same_order
from rport._core.memory import require_memory
from rport._core.types import Floats
from rport.graphics.heat_arguments import named
from rport.stats._covariance_tiles import with_moments
from rport.stats.cor import cor
from rport.stats.dist import METHODS, dist
from rport.stats.distances import Dist, as_dist
from rport.stats.hclust import Linkage, hclust
from rport.stats.tree import HClust, TreeLike, as_hclust, checked_tree, is_tree

_BYTES_PER_CORRELATION = 20  # The square matrix, one minus it, and a triangle of that.


def spelled_out(value: Any, name: str, choices: Sequence[str]) -> str:
    """A string choice. Abbreviations work as elsewhere, though not in R's pheatmap."""
    full = choice(value, name, choices)
    if full != value:
        depart(f"R's pheatmap takes `{name}` only in full", WHOLE_RESULT, R_FAILS)
    return full


def z_scores(data: Matrix, scale: str) -> Matrix:
    """Subtract each row's or column's ``mean`` and divide by its ``sd``, leaving NA out.

    The last bits differ from `scale`'s, and can decide a tie in the tree.
    """
    if scale == "none":
        return data
    rows = np.ascontiguousarray(data.values if scale == "row" else data.values.T)
    mean, variance = row_moments(rows)
    with np.errstate(all="ignore"):
        scaled = (rows - mean[:, None]) / np.sqrt(variance)[:, None]
    return data._replace(values=scaled if scale == "row" else scaled.T)


def row_moments(rows: Floats) -> tuple[Floats, Floats]:
    """R's ``mean`` and ``var`` of each row, leaving NA out. Both need two values."""
    mean, variance = np.full((2, len(rows)), np.nan)
    known = ~np.isnan(rows)
    counts = known.sum(axis=1)
    for count in np.unique(counts[counts > 1]):
        alike = counts == count
        values = rows[alike][known[alike]].reshape(-1, count)
        mean[alike], variance[alike] = _mean_and_variance(values)
    return mean, variance


def cluster_side(
    data: Matrix,
    side: str,
    wanted: Any,
    distance: Any,
    method: Linkage,
    callback: Callable[..., TreeLike] | None,
) -> HClust | None:
    """The tree of the rows of `data`, which are the `side` of the heat map, if one is `wanted`."""
    suffix = f"{side[:3]}s"
    if is_tree(wanted):
        return _matching(as_hclust(wanted), data, side, f"cluster_{suffix}")
    if not as_bool(wanted, f"cluster_{suffix}"):
        return None
    if len(data.values) < 2:
        raise ValueError(
            f"`mat` has one {side}, which cannot be clustered: set cluster_{suffix}=False"
        )
    if not isinstance(distance, Dist):
        name = spelled_out(distance, f"clustering_distance_{suffix}", ("correlation", *METHODS))
        distance = _distances(data, name)
        require_known(distance, data, side, "mat")
    tree = hclust(distance, method)
    if method not in (tree.method, "ward"):
        depart("R's pheatmap takes `clustering_method` only in full", WHOLE_RESULT, R_FAILS)
    tree.call = "hclust(d = d, method = method)"
    tree = _matching(tree, data, side, f"clustering_distance_{suffix}")
    if callback is None:
        return tree
    return _matching(callback(tree, frame(*data).copy()), data, side, "clustering_callback(...)")


def _distances(data: Matrix, measure: str) -> Dist:
    """The labels are added last, since a column called Total is here a row, but no misread one."""
    if measure == "correlation":
        require_memory(
            _BYTES_PER_CORRELATION * len(data.values) ** 2,
            "Clustering by correlation",
            "draw fewer rows, or use `kmeans_k`",
        )
        distances = as_dist(1 - np.asarray(cor(data.values.T)))
    else:
        distances = dist(frame(data.values, None, data.columns), measure)
    distances.labels = named(data).index
    return distances


def _matching(tree: Any, data: Matrix, side: str, name: str) -> HClust:
    rows = checked_tree(tree, name).row_order()
    n = len(rows)
    if n != len(data.values):
        raise RefusedError(
            f"`{name}` covers {n} objects, but `mat` has {len(data.values)} {side}s "
            "(R would draw only some of them, or fail)"
        )
    require_same_order(rows, data.index, name, "mat")
    return as_hclust(tree)


def _mean_and_variance(rows: Floats) -> Floats:
    table = with_moments(frozen(rows))
    return np.array([table.means, table.variances])


def require_known(d: Dist, data: Matrix, side: str, owner: str) -> None:
    """Name the row or column that has the most distances missing."""
    missing = np.flatnonzero(~np.isfinite(d.values))[:100_000]
    if not len(missing):
        return
    starts = np.append(0, np.arange(d.size - 1, 0, -1).cumsum())
    first = np.searchsorted(starts, missing, side="right") - 1
    worst = int(np.bincount(np.append(first, missing - starts[first] + first + 1)).argmax())
    culprit = position(named(data).index, worst)
    raise ValueError(
        f"the {side}s of `{owner}` cannot be clustered, because {side} {culprit} "
        "has no distance to another: it has missing or infinite values, or is constant, which "
        "neither `scale` nor a correlation allows"
    )
