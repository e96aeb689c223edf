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
from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import series
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, TableLike
from rport.factominer._describe import as_counts, group_means, has_ties
from rport.factominer.catdes import ByCluster, describe_clusters
from rport.factominer.components import Components, rebuilt
from rport.factominer.hcpc_result import HCPCResult
from rport.factominer.pca import PCA
from rport.factominer.pca_result import PCAResult
from rport.stats.cutree import cutree
from rport.stats.dist import dist
from rport.stats.hclust import hclust
from rport.stats.kmeans import kmeans

_PARAMETERS = (
    *("res", "nb.clust", "consol", "iter.max", "min", "max", "metric", "method", "order"),
    *("graph.scale", "nb.par", "graph", "proba", "cluster.CA", "kk", "description"),
)
_METHODS = ("ward", "single", "complete", "average")
_MOST_SUGGESTED = 10
_ALLOWS = (
    allow.lapack(among="value"),
    allow.lapack("desc.var$quanti", "desc.axes$quanti", "desc.axes$call", "call", among="all"),
    allow.lapack("desc.ind", among="all"),
)


@r_function("FactoMineR", fixed={"graph": False}, allows=_ALLOWS)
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
        Whether to draw the tree and the map of the clusters, on two new figures.
    proba : float
        The largest p-value that the descriptions list.
    cluster_CA : str
        Only for correspondence analysis, which rport does not have.
    kk : float
        R's k-means before the tree. Any value below the number of rows is refused.
    description : bool
        Whether to describe the clusters.

    Returns
    -------
    HCPCResult
        The data with their clusters, which are numbered along the first axis, and the descriptions.
        `fviz_cluster` and `fviz_dend` take it.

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
    if not isinstance(res, PCAResult):
        if not isinstance(res, pd.DataFrame):
            depart("R takes a table only as a data frame", R_FAILS)
        res = PCA(res, scale_unit=False, ncp=None, graph=False)
    n = len(res.ind.coord)
    if n < 3:
        raise ValueError(f"`res` has {n} active rows, but a tree to cut needs 3")
    if res.call.X.shape[1] == 1:
        depart("R loses the name of a table's only column", WHOLE_RESULT, R_FAILS)
    if as_float(kk, "kk") < n:
        raise RefusedError("`kk`, R's k-means before the tree, is not available: leave it out")
    if not res.counts.all():
        raise ValueError("a row of `res` has a weight of 0: make it supplementary, with `ind_sup`")
    least = as_int(min, "min")
    most = builtins.min(_MOST_SUGGESTED, round(n / 2)) if max is None else as_int(max, "max")
    most = builtins.min(most, n - 1)
    k = as_int(nb_clust, "nb_clust", -1, n - 1)

    rows = np.arange(n)
    if as_bool(order, "order"):
        rows = np.argsort(res.ind.coord.iloc[:, 0].to_numpy(), kind="stable")
    in_order = _with_rows(res, rows)
    coord = pd.DataFrame(res.ind.coord.iloc[rows])
    coord.attrs = {}
    points, weights = coord.to_numpy(), res.counts[rows] / res.counts.sum()
    grown = _grow(coord, weights, metric, method, least, most)
    about_tree = Components.of({"res": in_order} | grown)
    k = k if k > 1 else about_tree.nb_clust
    if k > n - 1 or k < 2:
        raise ValueError(f"`min` and `max` must allow a number of clusters from 2 to {n - 1}")
    codes = np.asarray(cutree(about_tree.tree, k)) - 1

    centres = group_means(codes, k, np.ones(n), points)[1]
    before, after = float(about_tree.inert_gain[: k - 1].sum()), None
    if as_bool(consol, "consol"):
        improved = kmeans(points, centres, iter_max=iter_max)
        codes, centres = np.asarray(improved.cluster) - 1, np.asarray(improved.centers)
        after = improved.betweenss / n
    along_axis = np.argsort(centres[:, 0], kind="stable")
    codes, centres = np.argsort(along_axis)[codes], centres[along_axis]
    clusters = pd.Categorical.from_codes(codes, [str(j + 1) for j in range(k)])

    by_axes = _with_clusters(coord, clusters)
    found = HCPCResult(_with_clusters(res.active_data, clusters[np.argsort(rows)]))
    if as_bool(description, "description"):
        proba = as_float(proba, "proba")
        counts = as_counts(res.counts, "desc.var", "desc.axes")
        if (counts[rows] != counts).any():
            depart("R sorts the rows but not their weights to describe the axes", "desc.axes")
        found.desc_var = describe_clusters(found.data_clust, counts, proba)
        found.desc_axes = describe_clusters(by_axes, counts[rows], proba)
        found.desc_ind = _members(coord, codes, centres, metric, as_int(nb_par, "nb_par"))
    found.call = Components.of(
        {"t": about_tree, "min": least, "max": most, "X": by_axes}
        | {"bw.before.consol": before, "bw.after.consol": after, "vec": False, "call": call}
    )
    found._numbered = res._numbered
    if as_bool(graph, "graph"):
        from rport.factominer._maps import draw_clusters  # matplotlib is slow to load.

        draw_clusters(found, as_roots=scale == "sqrt-inertia")
    return found


def _with_rows(fit: PCAResult, rows: Ints) -> PCAResult:
    """The fit as R keeps it: with the coordinates, the weights and the data in the tree's order."""
    twin = rebuilt(fit, lambda part: part)
    twin.ind.coord = fit.ind.coord.iloc[rows]
    twin.call.X = fit.active_data.iloc[rows]
    twin.call.row_w = np.asarray(fit.call.row_w)[rows]
    twin.call.row_w_init = fit.counts[rows]
    return twin


def _grow(
    coord: pd.DataFrame, weights: Floats, metric: str, method: str, least: int, most: int
) -> dict[str, Any]:
    """The tree of the inertia that each merge adds, and the number of clusters that it suggests."""
    gains = dist(coord, metric)
    values, start = gains.values, 0
    np.square(values, out=values)
    if np.ptp(weights) == 0:
        values *= weights[0] / 2
    else:
        for i, weight in enumerate(weights[:-1]):
            others = weights[i + 1 :]
            values[start : start + len(others)] *= weight * others / (weight + others)
            start += len(others)
    linkage: Any = "ward.D" if method == "ward" else method
    tree = hclust(gains, linkage, members=weights)
    tree.method, tree.call = method, RCall("hclust(d = dissi, method = method, members = weight)")
    within = tree.height.cumsum()[::-1]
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
        "inert.gain": tree.height[::-1].copy(),
        "quot": ratios,
    }


def _with_clusters(table: pd.DataFrame, clusters: pd.Categorical) -> pd.DataFrame:
    table = table.copy()
    table.insert(table.shape[1], "clust", clusters, allow_duplicates=True)
    return table


def _members(
    coord: pd.DataFrame, codes: Ints, centres: Floats, metric: str, count: int
) -> Components:
    """Each cluster's members nearest to its centre, and those farthest from every other centre."""
    from scipy.spatial.distance import cdist

    distances = cdist(coord.to_numpy(), centres, "cityblock" if metric == "manhattan" else metric)
    typical, extreme = ByCluster(), ByCluster()
    for j in range(len(centres)):
        members = np.flatnonzero(codes == j)
        if len(members) == 1:
            depart("R lists the member of a cluster of one as a data frame", "desc.ind")
        to_own = distances[members, j]
        to_others = np.delete(distances[members], j, axis=1).min(axis=1)
        for listed, values, key in ((typical, to_own, to_own), (extreme, to_others, -to_others)):
            ranked = np.argsort(key, kind="stable")
            if has_ties(values[ranked[: count + 1]]):
                depart("rounding decides the order of members at equal distances", "desc.ind")
            first = ranked[:count]
            listed[str(j + 1)] = series(values[first], coord.index[members[first]])
    return Components.of({"para": typical, "dist": extreme})
