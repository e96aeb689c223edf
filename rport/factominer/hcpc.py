"""FactoMineR's ``HCPC``.

Husson, Josse and Pagès (2010), "Principal component methods - hierarchical clustering - partitional
clustering: why would we need to choose for visualizing data?"
"""

import builtins
import math
from typing import Any, Literal

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.call import RCall, call_text
from rport._core.errors import R_FAILS, ExtraWarning, RefusedError, depart, warn
from rport._core.inputs import frozen
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, TableLike
from rport._kernels.extended import long_sum
from rport._kernels.long_sums import long_cumsum
from rport.base.random import RNG
from rport.factominer._describe import as_counts, level_codes
from rport.factominer._groups import Leaves, grouped
from rport.factominer.catdes import describe_clusters
from rport.factominer.components import Components, rebuilt
from rport.factominer.hcpc_result import HCPCResult
from rport.factominer.members import cluster_means, members
from rport.factominer.pca import PCA
from rport.factominer.pca_result import PCAResult
from rport.stats.cutree import cutree
from rport.stats.dist import dist
from rport.stats.hclust import hclust
from rport.stats.kmeans import kmeans
from rport.stats.tree import HClust

_PARAMETERS = (
    *("res", "nb.clust", "consol", "iter.max", "min", "max", "metric", "method", "order"),
    *("graph.scale", "nb.par", "graph", "proba", "cluster.CA", "kk", "description"),
)
_METHODS = ("ward", "single", "complete", "average")
_MOST_SUGGESTED = 10
_WITH_COLUMN_NAMES = ("data.clust", "desc.var", "call$t$res$call$X")
_ALLOWS = (
    allow.lapack(among="value"),
    allow.lapack("desc.var$quanti", "desc.axes$quanti", "desc.axes$call", "call", among="all"),
    allow.lapack("desc.ind", among="all"),
    allow.lapack("call$t$res$call$centre", among="all", at_least=1),
    allow.tied_merges("call$t$tree"),
)


@r_function("FactoMineR", draws=True, random_labels="graph", fixed={"graph": False}, allows=_ALLOWS)
def HCPC(
    res: PCAResult | TableLike,
    nb_clust: int = 0,
    consol: bool = True,
    iter_max: int = 10,
    min: int = 3,
    max: int | None = None,
    metric: Literal["euclidean", "manhattan"] | str = "euclidean",
    method: Literal["ward", "single", "complete", "average"] | str = "ward",
    order: bool = True,
    graph_scale: Literal["inertia", "sqrt-inertia"] | str = "inertia",
    nb_par: int = 5,
    graph: bool = True,
    proba: float = 0.05,
    cluster_CA: str = "rows",
    kk: float = math.inf,
    description: bool = True,
    *,
    rng: RNG | None = None,
) -> HCPCResult:
    """Cluster the individuals of a `PCA` by a tree, improve the cut by k-means, and describe it.

    R: ``HCPC(fit, nb.clust = -1)``. rport: ``r.HCPC(fit, nb_clust=-1)``.

    Parameters
    ----------
    res : PCAResult or table
        The fit, whose kept axes are clustered. A numeric table is clustered as it is, unscaled.
    nb_clust : int
        The number of clusters. With 1 or less it is the k, from `min` to `max`, at which the
        inertia within k clusters is the least share of that within k - 1. No click is awaited.
        As in R, merges that are tied at the cut give fewer clusters, here with a warning.
    consol : bool
        Whether to run k-means from the centres of the tree's clusters.
    iter_max : int
        The most iterations of k-means.
    min, max : int
        The range of k that is searched. By default `max` is half the rows, or at most 10.
    metric : {"euclidean", "manhattan"}
        The distance, whose weighted square the tree is built on.
    method : {"ward", "single", "complete", "average"}
        The linkage.
    order : bool
        Whether to sort the rows along the first axis before building the tree.
    graph_scale : {"inertia", "sqrt-inertia"}
        Whether the drawn tree's heights are gains in inertia, or their square roots.
    nb_par : int
        How many typical members, and how many extreme ones, to list for each cluster.
    graph : bool
        Whether to draw the tree, the tree on the map, and the map, on three new figures.
    proba : float
        The largest p-value that the descriptions list.
    cluster_CA : str
        Only for correspondence analysis, which rport does not have.
    kk : float
        For many rows: first make this many groups by k-means, and build the tree on those. There
        is then no consolidation and no `desc_axes`, and the rows must have equal weights.
    description : bool
        Whether to describe the clusters.
    rng : RNG, optional
        The stream for the starts of `kk`, by default the global one.

    Returns
    -------
    HCPCResult
        The data with their clusters, which are numbered along the first axis, and the descriptions.
        `plot`, `fviz_cluster` and `fviz_dend` take it.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.HCPC(r.PCA(r.datasets.load("USArrests"), ncp=3, graph=False), -1, graph=False)
    >>> fit.data_clust["clust"].value_counts(sort=False).to_dict()
    {'1': 13, '2': 16, '3': 8, '4': 13}
    """
    call = call_text("HCPC", _PARAMETERS, "res = res")
    metric = choice(metric, "metric", ("euclidean", "manhattan"))
    method = choice(method, "method", _METHODS)
    scale = choice(graph_scale, "graph_scale", ("inertia", "sqrt-inertia"))
    consol = as_bool(consol, "consol")
    is_table = not isinstance(res, PCAResult)
    if is_table and not isinstance(res, pd.DataFrame):
        depart("R takes a table only as a data frame", R_FAILS)
    fit = res if isinstance(res, PCAResult) else PCA(res, scale_unit=False, ncp=None, graph=False)
    if (n := len(fit.ind.coord)) < 3:
        raise ValueError(f"`res` has {n} active rows, but a tree to cut needs 3")
    if fit.call.X.shape[1] == 1:
        depart("R loses the name of a table's only column", R_FAILS, *_WITH_COLUMN_NAMES)
    if not fit.counts.all():
        raise ValueError("a row of `res` has a weight of 0: make it supplementary, with `ind_sup`")

    leaves = Leaves(fit, np.arange(n))
    individuals = fit.active_data if is_table else fit.ind.coord
    if is_grouped := as_float(kk, "kk") < n:
        leaves = grouped(individuals, fit.counts, as_int(kk, "kk", 3), rng)
        if individuals.shape[1] == 1:
            depart("R loses the name of a table's only column", R_FAILS, "call$t$res$call$X")
        if consol:
            warn("with `kk` the clusters are not consolidated: pass `consol=False`")
    elif math.isfinite(kk):
        depart("R fails unless `kk` is below the number of rows", R_FAILS)
    size = len(leaves.fit.ind.coord)
    least = as_int(min, "min")
    most = builtins.min(_MOST_SUGGESTED, round(size / 2)) if max is None else as_int(max, "max")
    most = builtins.min(most, size - 1)
    k = as_int(nb_clust, "nb_clust", -1, size - 1)

    rows = np.arange(size)
    if order := as_bool(order, "order"):
        rows = np.argsort(leaves.fit.ind.coord.iloc[:, 0].to_numpy(), kind="stable")
    coord = pd.DataFrame(leaves.fit.ind.coord.iloc[rows])
    coord.attrs = {}
    points, weights = coord.to_numpy(), leaves.fit.counts[rows]
    grown = _grow(coord, weights, metric, method, least, most, leaves.within)
    about_tree = Components.of({"res": _with_rows(leaves.fit, rows, order)} | grown)
    k = k if k > 1 else about_tree.nb_clust
    if k > size - 1 or k < 2:
        raise ValueError(f"`min` and `max` must allow a number of clusters from 2 to {size - 1}")
    codes = _cut(about_tree.tree, k)
    k = int(codes.max()) + 1

    centres = cluster_means(points, codes)
    before, after = float(about_tree.inert_gain[: k - 1].sum()), None
    if consol and not is_grouped:
        improved = kmeans(points, centres, iter_max=iter_max)
        codes, centres = np.asarray(improved.cluster) - 1, np.asarray(improved.centers)
        after = improved.betweenss / n
    codes = np.argsort(np.argsort(centres[:, 0], kind="stable"))[codes]
    clusters = pd.Categorical.from_codes(codes, [str(j + 1) for j in range(k)])
    by_axes = _with_clusters(coord, clusters)
    of_rows = clusters[np.argsort(rows)[leaves.of_rows]]
    if is_grouped:
        depart("R sorts the groups of `kk`, but not their clusters", "call$X$clust")

    found = HCPCResult(_with_clusters(fit.active_data, of_rows))
    if as_bool(description, "description"):
        proba, count = as_float(proba, "proba"), as_int(nb_par, "nb_par")
        counts = as_counts(fit.counts, "desc.var", "desc.axes")
        found.desc_var = describe_clusters(found.data_clust, counts, proba)
        if not is_grouped:
            if (counts[rows] != counts).any():
                depart("R sorts the rows but not their weights to describe the axes", "desc.axes")
            found.desc_axes = describe_clusters(by_axes, counts[rows], proba)
        found.desc_ind = members(individuals, level_codes(of_rows), metric, count)
    found.call = Components.of(
        {"t": about_tree, "min": least, "max": most, "X": by_axes}
        | {"bw.before.consol": before, "bw.after.consol": after, "vec": False, "call": call}
    )
    found._numbered = fit._numbered
    if as_bool(graph, "graph"):
        from rport.factominer.plot_hcpc import draw_clusters  # matplotlib is slow to load.

        draw_clusters(found, as_roots=scale == "sqrt-inertia")
    return found


def _with_rows(fit: PCAResult, rows: Ints, is_sorted: bool) -> PCAResult:
    """The fit as R keeps it: with the coordinates, the weights and the data in the tree's order."""
    twin = rebuilt(fit, lambda part: part)
    twin._sorted = is_sorted
    twin.ind.coord = fit.ind.coord.iloc[rows]
    twin.call.X = fit.active_data.iloc[rows]
    twin.call.row_w = np.asarray(fit.call.row_w)[rows]
    twin.call.row_w_init = fit.counts[rows]
    return twin


def _grow(
    coord: pd.DataFrame,
    weights: Floats,
    metric: str,
    method: str,
    least: int,
    most: int,
    within_leaves: float | None,
) -> dict[str, Any]:
    """The tree of the inertia that each merge adds, and the number of clusters that it suggests."""
    gains = dist(coord, metric)
    values, start = gains.values, 0
    np.square(values, out=values)
    total = long_sum(frozen(weights))

    def share(one: Any, other: Any) -> Any:  # In this order, ties among merges fall as in R.
        return one * other / total / (one + other)

    if np.ptp(weights) == 0:
        values *= share(weights[0], weights[0])
    else:
        for i, weight in enumerate(weights[:-1]):
            others = weights[i + 1 :]
            values[start : start + len(others)] *= share(weight, others)
            start += len(others)
    linkage: Any = "ward.D" if method == "ward" else method
    tree = hclust(gains, linkage, members=weights)
    tree.method, tree.call = method, RCall("hclust(d = dissi, method = method, members = weight)")
    heights = tree.height if within_leaves is None else np.append(within_leaves, tree.height)
    within = long_cumsum(frozen(heights))[::-1]
    if least < 2 or most < 2:
        raise RefusedError("`min` and `max` must be at least 2")
    step = 1 if least <= most else -1  # R's `min:max` can run backwards.
    ks = np.arange(least, most + step, step)
    with np.errstate(all="ignore"):
        padded = np.append(within, np.full(least, np.nan))
        ratios = padded[ks - 1] / padded[ks - 2]
    suggested = least + int(np.nan_to_num(ratios, nan=np.inf).argmin())
    return {
        "tree": tree,
        "nb.clust": suggested,
        "within": within,
        "inert.gain": heights[::-1].copy(),
        "quot": ratios,
    }


def _cut(tree: HClust, k: int) -> Ints:
    """Each leaf's cluster from 0. As in R, the cut is by height, so a tie there gives fewer."""
    height = tree.height[-k : len(tree.height) - k + 2].mean()
    count = 1 + np.count_nonzero(tree.height > height)
    if count < 2:
        raise RefusedError(
            f"the last {k} merges are tied, so no cut parts them: try another `method`"
        )
    if count < k:
        warn(f"merges are tied at the cut, which gives {count} clusters and not {k}", ExtraWarning)
    return np.asarray(cutree(tree, count)) - 1


def _with_clusters(table: pd.DataFrame, clusters: pd.Categorical) -> pd.DataFrame:
    table = table.copy()
    table.insert(table.shape[1], "clust", clusters, allow_duplicates=True)
    return table
