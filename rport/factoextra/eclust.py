"""factoextra's ``eclust``."""

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal, cast, overload

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, choice
from rport._core.call import RCall
from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, ExtraWarning, depart, warn
from rport._core.inputs import read_matrix
from rport._core.registry import r_function
from rport._core.types import TableLike
from rport.base.random import RNG, set_seed
from rport.cluster.clusgap import ClusGap
from rport.cluster.silhouette import silhouette
from rport.cluster.silinfo import SilInfo
from rport.factoextra._algorithms import PARTITIONERS, TREE_BUILDERS
from rport.factoextra._gap import best_k, gap_statistic
from rport.factoextra._results import extended, kept_data, show, silhouette_info
from rport.factoextra._version import stream_to_seed
from rport.factoextra.eclust_result import EClustKMeans, EClustPAM
from rport.factoextra.get_dist import Metric
from rport.factoextra.hcut import HCut, hcut
from rport.generics import as_partition
from rport.stats.distances import Dist

if TYPE_CHECKING:
    from plotnine import ggplot


@overload
def eclust(
    x: TableLike | Dist, FUNcluster: Literal["kmeans"] = "kmeans", *options: Any, **named: Any
) -> EClustKMeans: ...
@overload
def eclust(
    x: TableLike | Dist, FUNcluster: Literal["pam"], *options: Any, **named: Any
) -> EClustPAM: ...
@overload
def eclust(
    x: TableLike | Dist, FUNcluster: Literal["hclust"], *options: Any, **named: Any
) -> HCut: ...
@overload
def eclust(x: TableLike | Dist, FUNcluster: str, *options: Any, **named: Any) -> Any: ...
@r_function("factoextra", draws=True)  # type: ignore[misc]
def eclust(
    x: TableLike | Dist,
    FUNcluster: str = "kmeans",
    k: int | TableLike | None = None,
    k_max: int = 10,
    stand: bool = False,
    graph: bool = True,
    hc_metric: Metric | str = "euclidean",
    hc_method: str = "ward.D2",
    gap_maxSE: Mapping[str, Any] | None = None,
    nboot: int = 100,
    verbose: bool | None = None,
    seed: int | None = 123,
    *,
    rng: RNG | None = None,
    **arguments: Any,
) -> Any:
    """Cluster a table, and add the silhouette, the data and a plot to the result.

    R: ``eclust(x, "kmeans", k = 3, nstart = 25)``.
    rport: ``r.eclust(x, "kmeans", k=3, nstart=25)``.

    Parameters
    ----------
    x : table or Dist
        The observations. With `k`, an algorithm that works on distances also takes a `Dist`.
    FUNcluster : {"kmeans", "pam", "clara", "fanny", "hkmeans", "hclust", "agnes", "diana"}
        The algorithm.
    k : int or table, optional
        The number of clusters, or k-means' starting centres. By default the gap statistic chooses.
    k_max : int
        The most clusters that the gap statistic tries.
    stand : bool
        Whether to scale the columns first.
    graph : bool
        Whether to make the plot. It shows in a notebook and under ``pyplot.ion()``, and a script
        never waits for a window. False imports no plotting library.
    hc_metric, hc_method : str
        For a tree, as for `hcut`, or for `hkmeans`.
    gap_maxSE : dict, optional
        The `method` and `SE_factor` of `maxSE`, by default "firstSEmax" and 1.
    nboot : int
        The gap statistic's number of reference sets.
    verbose : bool, optional
        As for `clusGap`.
    seed : int or None
        The seed of the call's own draws. The caller's stream stays where it was, except under
        ``options(factoextra="1.0.7")``.
    rng : RNG, optional
        The stream whose sampler is used, by default the shared one.
    **arguments
        For the algorithm, such as `nstart`.

    Returns
    -------
    EClustKMeans, EClustPAM, EClustClara, EClustFanny, EClustHKMeans, HCut, HCutAgnes or HCutDiana
        The algorithm's own result, with `nbclust`, `silinfo`, `data`, `clust_plot` and `gap_stat`
        as far as they apply. Labels, heights and silhouette widths are R's bit for bit.

    Notes
    -----
    As in R, the gap statistic of a tree uses `hclust`'s euclidean ward.D2 trees whatever the
    arguments say, and the silhouette of any other clustering uses euclidean distances.
    After ``r.RNGversion("3.5.0")`` the sizes below are 50, 47 and 53, as in R before 3.6.

    Examples
    --------
    >>> import rport as r
    >>> flowers = r.scale(r.datasets.load("iris").iloc[:, :4])
    >>> km = r.eclust(flowers, "kmeans", k=3, nstart=25, graph=False)
    >>> km.size.tolist(), round(km.silinfo.avg_width, 2)
    ([50, 53, 47], 0.46)
    """
    name = choice(FUNcluster, "FUNcluster", [*PARTITIONERS, *TREE_BUILDERS])
    function: Any = PARTITIONERS.get(name)
    graph, is_tree = as_bool(graph, "graph"), name in TREE_BUILDERS
    if isinstance(x, Dist):
        if k is None:
            read_matrix(x)  # Refuses a Dist.
        depart(
            "R takes the rows of the square distance matrix for observations", WHOLE_RESULT, R_FAILS
        )
    if name == "hkmeans":
        depart("R's eclust does not know hkmeans", R_FAILS)
        arguments |= {"hc_metric": hc_metric, "hc_method": hc_method}
    elif not is_tree and (hc_metric, hc_method) != ("euclidean", "ward.D2"):
        warn(f"`hc_metric` and `hc_method` have no effect on {name}", ExtraWarning)
    data, gap = kept_data(x, as_bool(stand, "stand")), None
    table = data.to_frame() if isinstance(data, pd.Series) else data
    with stream_to_seed(rng):
        set_seed(seed)
        if k is None:
            # As in R, hcut's own defaults choose k, whatever the tree is built with.
            gap = gap_statistic(
                table, hcut if is_tree else function, k_max, nboot, verbose, arguments
            )
            gap.call = RCall(
                "cluster::clusGap(x = x, FUNcluster = fun_clust, K.max = k.max, B = nboot, "
                f"verbose = verbose{_in_r(arguments)})"
            )
            k = best_k(gap.Tab, gap_maxSE, "gap_maxSE")
        if is_tree:
            cut = hcut(
                table, cast(int, k), None, name, hc_method, hc_metric, graph=graph, **arguments
            )
            return extended(cut, "eclust", data=data, gap_stat=gap)
        fit = _partition(data, function, k, graph, gap, arguments)
        fit._stand = bool(stand)
        return fit


def _partition(
    data: Any,
    function: Callable[..., Any],
    k: Any,
    graph: bool,
    gap: ClusGap | None,
    arguments: dict[str, Any],
) -> Any:
    if arguments.get("cluster_only"):
        raise ValueError(
            f"`cluster_only` leaves nothing for eclust to add to: call `{function.__name__}`"
        )
    fit = function(data, k, **arguments)
    if "call" in fit:
        fit["call"] = RCall(f"fun_clust(x = x, k = k{_in_r(arguments)})")
    labels, centres = as_partition(fit).cluster, read_matrix(k, "k", derived=True).values
    nbclust = len(centres) if centres.size > 1 else int(centres.item())
    silinfo = _silinfo(labels, data) if nbclust > 1 else None
    is_drawn = graph and isinstance(data, pd.DataFrame) and data.shape[1] > 1
    plot = _cluster_plot(labels, data) if is_drawn else None
    return extended(
        fit, "eclust", clust_plot=plot, silinfo=silinfo, nbclust=nbclust, data=data, gap_stat=gap
    )


def _silinfo(labels: pd.Series, data: Any) -> SilInfo:
    sil = silhouette(labels, data) if isinstance(data, Dist) else silhouette(labels, data=data)
    if isinstance(sil, float):
        raise ValueError(
            f"{len(np.unique(labels))} filled clusters of {len(labels)} observations have no "
            "silhouette: choose another `k`"
        )
    return silhouette_info(sil)


def _cluster_plot(labels: pd.Series, data: pd.DataFrame) -> "ggplot":
    from rport.factoextra.fviz_cluster import fviz_cluster  # plotnine is slow to import.

    try:
        plot = fviz_cluster({"data": data, "cluster": labels})
    except ValueError as error:
        error.add_note("Only the cluster plot fails: `graph=False` gives the clustering alone.")
        raise
    points = cast(pd.DataFrame, plot.data)
    if lost := int(points[["x", "y"]].isna().any(axis=1).sum()):
        warn(f"the cluster plot leaves out {lost} rows whose place is NA", DataWarning)
    show(lambda: plot)
    return plot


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
