"""factoextra's ``eclust``."""

import json
from collections.abc import Mapping
from copy import copy
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

import rport
from rport._core.arguments import as_bool, as_int, choice
from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, ExtraWarning, depart, warn
from rport._core.inputs import read_matrix
from rport._core.registry import r_function
from rport._core.result import component, result
from rport.base.random import RNG, resolve, set_seed, using
from rport.cluster.pam import PAM, pam
from rport.cluster.silhouette import silhouette
from rport.cluster.silinfo import HoldsSilInfo, SilInfo
from rport.factoextra._results import kept_data, show, silhouette_info
from rport.factoextra.hcut import HCut, hcut, require_ported
from rport.generics import Partition, as_partition
from rport.stats.distances import Dist
from rport.stats.kmeans import KMeans, kmeans

if TYPE_CHECKING:
    from plotnine import ggplot

    from rport.cluster.clusgap import ClusGap

_FUNCTIONS = ("kmeans", "pam", "clara", "fanny", "hclust", "agnes", "diana")


@r_function("factoextra", draws=True)
def eclust(
    x: Any,
    FUNcluster: str = "kmeans",
    k: Any = None,
    k_max: int = 10,
    stand: bool = False,
    graph: bool = True,
    hc_metric: str = "euclidean",
    hc_method: str = "ward.D2",
    gap_maxSE: Mapping[str, Any] | None = None,
    nboot: int = 100,
    verbose: bool | None = None,
    seed: int | None = 123,
    *,
    rng: RNG | None = None,
    **arguments: Any,
) -> Any:
    """Cluster with "kmeans", "pam" or "hclust", and add the silhouette, the data and a plot.

    R: ``eclust(x, "kmeans", k = 3, nstart = 25)``.
    rport: ``r.eclust(x, "kmeans", k=3, nstart=25)``.

    Without `k`, the gap statistic chooses it. The draws come from `seed`, under the current
    sampler (or that of `rng`), and the caller's stream stays where it was. Other `arguments` go
    to the clustering function.
    """
    name = choice(FUNcluster, "FUNcluster", _FUNCTIONS)
    require_ported(name, "FUNcluster")
    graph = as_bool(graph, "graph")
    if isinstance(x, Dist):
        if name == "kmeans" or k is None:
            read_matrix(x)  # Refuses a Dist.
        depart(
            "R takes the rows of the square distance matrix for observations", WHOLE_RESULT, R_FAILS
        )
    if name != "hclust" and (hc_metric, hc_method) != ("euclidean", "ward.D2"):
        warn(f"`hc_metric` and `hc_method` have no effect on {name}", ExtraWarning)
    data, gap = kept_data(x, as_bool(stand, "stand")), None
    with using(copy(resolve(rng))):
        set_seed(seed)
        if k is None:
            # As in R, hcut's own metric and linkage choose k, whatever the tree is built with.
            function = {"kmeans": kmeans, "pam": pam, "hclust": hcut}[name]
            table = data.to_frame() if isinstance(data, pd.Series) else data
            gap = gap_statistic(table, function, k_max, nboot, verbose, arguments)
            gap.call = (
                "cluster::clusGap(x = x, FUNcluster = fun_clust, K.max = k.max, B = nboot, "
                f"verbose = verbose{_in_r(arguments)})"
            )
            k = best_k(gap.Tab, gap_maxSE, "gap_maxSE")
        fit: Any
        if name == "hclust":
            fit = _tree(data, k, hc_metric, hc_method, graph, arguments)
        else:
            fit = _partition(data, name, k, graph, arguments)
    fit.gap_stat = gap
    return fit


@result
class EClustKMeans(HoldsSilInfo, KMeans):
    """The result of `eclust` with "kmeans"."""

    r_class: ClassVar[tuple[str, ...]] = ("kmeans", "eclust")  # type: ignore[assignment]

    clust_plot: "ggplot | None" = component("clust_plot", optional=True, default=None)
    silinfo: SilInfo | None = component(optional=True, default=None)
    nbclust: int = component(kw_only=True)
    data: Any = component(kw_only=True)
    gap_stat: "ClusGap | None" = component("gap_stat", optional=True, default=None)


@result
class EClustPAM(PAM):
    """The result of `eclust` with "pam"."""

    r_class: ClassVar[tuple[str, ...]] = ("pam", "partition", "eclust")

    clust_plot: "ggplot | None" = component("clust_plot", optional=True, default=None)
    nbclust: int = component(kw_only=True)
    gap_stat: "ClusGap | None" = component("gap_stat", optional=True, default=None)


@as_partition.register(EClustKMeans)
def _as_partition(x: EClustKMeans, name: str = "object") -> Partition:
    return Partition(x.cluster, x.data, x.silinfo)


def gap_statistic(
    x: Any, function: Any, k_max: Any, nboot: Any, verbose: Any, arguments: dict[str, Any]
) -> "ClusGap":
    """`clusGap`, under factoextra's names for its arguments."""
    # One reference set would give no standard errors to choose by.
    k_max, nboot = as_int(k_max, "k_max", 2), as_int(nboot, "nboot", 2)
    return rport.clusGap(x, function, k_max, nboot, verbose=verbose, **arguments)


def best_k(table: pd.DataFrame, rule: Mapping[str, Any] | None, name: str) -> int:
    """The k that `maxSE` picks from a gap table. `rule` holds its `method` and `SE_factor`."""
    rule = {} if rule is None else rule
    if not isinstance(rule, Mapping) or rule.keys() - {"method", "SE_factor", "SE.factor"}:
        raise TypeError(
            f'`{name}` must be a dict such as {{"method": "firstSEmax", "SE_factor": 1}}, '
            f"not {rule!r}"
        )
    options = {key.replace(".", "_"): value for key, value in rule.items()}
    return rport.maxSE(table["gap"], table["SE.sim"], **options)


def _tree(
    data: Any, k: Any, metric: str, method: str, graph: bool, arguments: dict[str, Any]
) -> HCut:
    table = data.to_frame() if isinstance(data, pd.Series) else data
    cut = hcut(table, k, hc_method=method, hc_metric=metric, graph=graph, **arguments)
    cut.data = data
    vars(cut)["r_class"] = (*cut.r_class, "eclust")
    return cut


def _partition(
    data: Any, name: str, k: Any, graph: bool, arguments: dict[str, Any]
) -> EClustKMeans | EClustPAM:
    fit: EClustKMeans | EClustPAM
    if name == "kmeans":
        plain = kmeans(data, k, **arguments)
        fit = EClustKMeans(**vars(plain), nbclust=len(plain.size), data=data)
        labels = fit.cluster
    else:
        if arguments.get("cluster_only"):
            raise ValueError("`cluster_only` leaves nothing for eclust to add to: call `pam`")
        medoids = pam(data, k, **arguments)
        fit = EClustPAM(**{**vars(medoids), "data": data}, nbclust=len(medoids.id_med))
        fit.call = f"fun_clust(x = x, k = k{_in_r(arguments)})"
        labels = fit.clustering
    if fit.nbclust > 1:
        sil = silhouette(labels, data) if isinstance(data, Dist) else silhouette(labels, data=data)
        if isinstance(sil, float):
            raise ValueError(
                f"{len(np.unique(labels))} filled clusters of {len(labels)} observations have no "
                "silhouette: choose another `k`"
            )
        fit.silinfo = silhouette_info(sil)
    if graph and isinstance(data, pd.DataFrame) and data.shape[1] > 1:
        try:
            fit.clust_plot = rport.fviz_cluster(fit)
        except ValueError as error:
            error.add_note("Only the cluster plot fails: `graph=False` gives the clustering alone.")
            raise
        points: pd.DataFrame = fit.clust_plot.data
        if lost := int(points.isna().any(axis=1).sum()):
            warn(f"the cluster plot leaves out {lost} rows whose place is NA", DataWarning)
        show(lambda: fit.clust_plot)
    return fit


def _in_r(arguments: dict[str, Any]) -> str:
    """Further arguments as they stand in the text of R's call."""
    shown = ""
    for name, value in arguments.items():
        if isinstance(value, bool):
            value = str(value).upper()
        elif isinstance(value, str):
            value = json.dumps(value, ensure_ascii=False)
        elif np.ndim(value):
            value = f"c({', '.join(map(str, np.ravel(value)))})"
        shown += f", {name.replace('_', '.')} = {value}"
    return shown
