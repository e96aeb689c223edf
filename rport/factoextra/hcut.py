"""factoextra's ``hcut``."""

from collections.abc import Sequence
from inspect import signature
from typing import Any, ClassVar, Literal, overload

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_bool, as_float, choice
from rport._core.call import RCall
from rport._core.errors import R_FAILS, WHOLE_RESULT, ExtraWarning, RefusedError, depart, warn
from rport._core.inputs import read_matrix, require_finite
from rport._core.registry import r_function
from rport._core.result import component, result
from rport._core.types import Ints, TableLike
from rport.cluster.clusgap import ClusGap
from rport.cluster.silhouette import silhouette
from rport.cluster.silinfo import HoldsSilInfo, SilInfo
from rport.cluster.sweep import sweeps_at_once
from rport.factoextra._algorithms import TREE_BUILDERS
from rport.factoextra._results import extended, kept_data, note_repeats, show, silhouette_info
from rport.factoextra.cut_twins import HCutAgnes, HCutDiana
from rport.factoextra.get_dist import Metric, get_dist, read_metric
from rport.generics import Partition, as_partition
from rport.stats.cutree import cutree
from rport.stats.distances import Dist
from rport.stats.tree import HClust, as_hclust


@overload
def hcut(
    x: TableLike | Dist, k: int = 2, *, hc_func: Literal["agnes"], **named: Any
) -> HCutAgnes: ...  # type: ignore[overload-overlap]
@overload
def hcut(
    x: TableLike | Dist, k: int = 2, *, hc_func: Literal["diana"], **named: Any
) -> HCutDiana: ...  # type: ignore[overload-overlap]
@overload
def hcut(x: TableLike | Dist, k: int = 2, *options: Any, **named: Any) -> "HCut": ...
@r_function("factoextra", passable=True)  # type: ignore[misc]
def hcut(
    x: TableLike | Dist,
    k: int = 2,
    isdiss: bool | None = None,
    hc_func: Literal["hclust", "agnes", "diana"] | str = "hclust",
    hc_method: str = "ward.D2",
    hc_metric: Metric | str = "euclidean",
    stand: bool = False,
    graph: bool = False,
    **arguments: Any,
) -> Any:
    """Build a tree from a table or a `Dist`, and cut it into `k` clusters.

    R: ``hcut(x, k = 4, stand = TRUE)``. rport: ``r.hcut(x, k=4, stand=True)``.

    Parameters
    ----------
    x : table or Dist
        The observations, or their distances.
    k : int
        The number of clusters, from 1 to n - 1.
    isdiss : bool, optional
        Whether `x` holds distances. By default, whether it is a `Dist`.
    hc_func : {"hclust", "agnes", "diana"}
        The function that builds the tree.
    hc_method : str
        A linkage of `hclust` or `agnes`. For `agnes`, "ward.D" and "ward.D2" both mean "ward".
    hc_metric : str
        A method of `get_dist`.
    stand : bool
        Whether to scale the columns first.
    graph : bool
        Whether to show the tree, in a notebook or under ``pyplot.ion()``.
    **arguments
        `p`, the power of "minkowski", which R ignores. Any others have no effect.

    Returns
    -------
    HCut, HCutAgnes or HCutDiana
        The tree with its cut. Labels, heights and silhouette widths are R's bit for bit.

    Notes
    -----
    The call holds the distances twice, in 8 n² bytes. As `FUNcluster` of `clusGap` or
    `fviz_nbclust`, `hcut` builds one tree for all k.

    Examples
    --------
    >>> import rport as r
    >>> cut = r.hcut(r.datasets.load("USArrests"), k=4, stand=True)
    >>> cut.size.tolist(), int(cut.cluster["Ohio"])
    ([7, 12, 19, 12], 3)
    """
    data, d, tree = _grow(x, [k], isdiss, hc_func, hc_method, hc_metric, stand, graph, **arguments)
    cluster = cutree(tree, k)
    cut = extended(
        tree,
        "hcut",
        cluster=cluster,
        nbclust=int(k),
        silinfo=silhouette_info(silhouette(cluster, d)) if k > 1 else None,
        size=np.bincount(cluster)[1:],
        data=data,
    )
    if graph:
        show(lambda: _dendrogram(cut))
    return cut


@result
class HCut(HoldsSilInfo, HClust):
    """A tree with its cut: the result of `hcut`, and of `eclust` with "hclust".

    It has the components of `HClust` too.

    Attributes
    ----------
    cluster : Series
        Each observation's cluster, counted from 1, under its own label.
    nbclust : int
        The number of clusters.
    silinfo : SilInfo or None
        The silhouette, by the tree's own distances. None for one cluster.
    size : array of int
        The number of observations in each cluster.
    data : DataFrame or Dist
        A copy of `x`, scaled if `stand` was given.
    gap_stat : ClusGap or None
        The gap statistic, if it chose the number of clusters.

    Examples
    --------
    >>> import rport as r
    >>> r.hcut(r.dist({"a": 0, "b": 9, "c": 1}), 2).cluster.to_dict()
    {'a': 1, 'b': 2, 'c': 1}
    """

    r_class: ClassVar[tuple[str, ...]] = ("hclust", "hcut")
    r_allows: ClassVar = (  # type: ignore[assignment]
        *HClust.r_allows,
        allow.powers("silinfo", at_least=1, when={"dist.method": "minkowski"}),
    )

    cluster: pd.Series = component(kw_only=True)
    nbclust: int = component(kw_only=True)
    silinfo: SilInfo | None = component(optional=True, default=None)
    size: Ints = component(kw_only=True)
    data: Any = component(kw_only=True)
    gap_stat: ClusGap | None = component("gap_stat", optional=True, default=None)


@as_partition.register(HCut)
def _as_partition(x: HCut, name: str = "object") -> Partition:
    return Partition(x.cluster, x.data, x.silinfo)


@sweeps_at_once(hcut)
def _labels_by_k(x: Any, ks: Sequence[int], **arguments: Any) -> list[Ints]:
    """The labels of ``hcut(x, k, **arguments)`` for each k, from one tree."""
    call = signature(hcut).bind(x, ks, **arguments)
    call.apply_defaults()
    tree = _grow(*call.args, **call.kwargs)[2]
    note_repeats(as_hclust(tree).labels)
    return list(np.asarray(cutree(tree, ks)).reshape(-1, len(ks)).T)


def _grow(
    x: Any,
    ks: Any,
    isdiss: Any,
    hc_func: Any,
    hc_method: Any,
    hc_metric: Any,
    stand: Any,
    graph: Any,
    **arguments: Any,
) -> tuple[Any, Dist, Any]:
    """Check `hcut`'s arguments. Return the data as it keeps them, their distances and the tree."""
    builder = TREE_BUILDERS[choice(hc_func, "hc_func", list(TREE_BUILDERS))]
    hc_method = builder.read_method(hc_method, "hc_method")
    hc_metric, stand = read_metric(hc_metric, "hc_metric"), as_bool(stand, "stand")
    as_bool(graph, "graph")
    given_distances = isinstance(x, Dist)
    if isdiss is not None and as_bool(isdiss, "isdiss") and not given_distances:
        raise TypeError("`isdiss` is True, but `x` is not a Dist: make one with `as_dist`")
    if isdiss is not None and not isdiss:
        read_matrix(x)  # Refuses a Dist.
    power = _spare_arguments(arguments, hc_metric)
    data = kept_data(x, stand)
    if given_distances:
        if hc_metric != "euclidean":
            warn("`hc_metric` has no effect, since `x` already holds distances", ExtraWarning)
    elif np.ndim(x) == 1:
        raise TypeError("`x` must be a table or a Dist: make a vector a table of one column")
    elif stand:
        require_finite(read_matrix(data, derived=True), "scale(x)")
    n = data.size if given_distances else len(data)
    for k in ks:
        if not as_float(k, "k").is_integer() or not 1 <= k < n:
            raise ValueError(f"`k` must be a whole number below the {n} observations, not {k}")
        if k == 1:
            depart("R's hcut stops at k = 1", R_FAILS)
    d = data if given_distances else get_dist(data, hc_metric, p=power)
    tree = builder.build(d, hc_method)
    tree["call"] = RCall(builder.call)
    return data, d, tree


def _dendrogram(cut: Any) -> Any:
    from rport.factoextra.fviz_dend import fviz_dend  # plotnine is slow to import.

    return fviz_dend(cut)


def _spare_arguments(arguments: dict[str, Any], metric: str) -> float:
    """Answer for the arguments that R takes and never reads, and return minkowski's power."""
    power = arguments.pop("p", 2) if "minkowski".startswith(metric) else 2
    if power != 2:
        depart("R ignores `p` here, and gives euclidean distances", WHOLE_RESULT)
    for name in ("method", "metric"):
        if name in arguments:
            raise RefusedError(f"R silently ignores `{name}` here: the argument is `hc_{name}`")
    if arguments:
        names = ", ".join(f"`{name}`" for name in arguments)
        warn(f"a hierarchical clustering has no use for {names}", ExtraWarning)
    return power
