"""factoextra's ``fviz_nbclust`` and ``fviz_gap_stat``."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core import allow
from rport._core.arguments import as_bool, as_int, choice
from rport._core.errors import ExtraWarning, warn
from rport._core.inputs import as_pandas, read_matrix
from rport._core.labels import require_same_order, row_order
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, TableLike
from rport._kernels.extended import long_mean
from rport._runtime.progress import Progress
from rport.base.random import RNG, resolve, set_seed, using
from rport.cluster.clusgap import ClusGap
from rport.cluster.silhouette import silhouette
from rport.cluster.sweep import sweep, within_sum
from rport.factoextra._gap import best_k, gap_statistic
from rport.factoextra._style import STEELBLUE, counting_axis, finish
from rport.factoextra._version import OLD_SEED, is_old
from rport.graphics.colors import color
from rport.graphics.ggplot.figure import Plot
from rport.stats.dist import dist
from rport.stats.distances import Dist, as_dist, read_dist

_TITLE = "Optimal number of clusters"
_MOST_STORED = 4000  # Rows whose distances are kept for all k. Past that, memory stays linear.
_GAP = allow.lapack(
    "data$logW", "data$E.logW", "data$gap", "data$SE.sim", "data$ymin", "data$ymax", at_least=1
)


@r_function("factoextra", draws=True, keeps=("data",), allows=[allow.sums("data$y"), _GAP])
def fviz_nbclust(
    x: TableLike,
    FUNcluster: Callable[..., Any] | None = None,
    method: Literal["silhouette", "wss", "gap_stat"] | str = "silhouette",
    diss: Dist | TableLike | None = None,
    k_max: int = 10,
    nboot: int = 100,
    verbose: bool | None = None,
    barfill: str = STEELBLUE,
    barcolor: str = STEELBLUE,
    linecolor: str = STEELBLUE,
    print_summary: bool = True,
    *,
    maxSE: Mapping[str, Any] | None = None,
    rng: RNG | None = None,
    **arguments: Any,
) -> p9.ggplot:
    """Plot a measure of the clustering for 1 to `k_max` clusters.

    R: ``fviz_nbclust(x, kmeans, method = "wss", nstart = 25)``.
    rport: ``r.fviz_nbclust(x, r.kmeans, method="wss", nstart=25)``.

    Parameters
    ----------
    x : table
        The observations.
    FUNcluster : function
        Such as `kmeans`, `pam`, `hcut` or your own, as for `clusGap`. It is called as
        ``FUNcluster(x, k, **arguments)``.
    method : {"silhouette", "wss", "gap_stat"}
        The average silhouette width, which is 0 at k = 1; the sum of squares within clusters; or
        the gap statistic. A dashed line marks the best k of the first and the last.
    diss : Dist or table, optional
        For "silhouette" and "wss": distances in place of the euclidean ones, in the order of `x`.
    k_max : int
        The most clusters, at least 2.
    nboot : int
        For "gap_stat": the number of reference sets, at least 2.
    verbose : bool, optional
        For "gap_stat": as for `clusGap`.
    barfill, barcolor, print_summary
        These belong to R's plot of NbClust results, which rport does not have.
    linecolor : str
        The colour of the curve.
    maxSE : dict, optional
        For "gap_stat": the `method` and `SE_factor` of `maxSE`, by default "firstSEmax" and 1.
    rng : RNG, optional
        The stream to draw from, by default the shared one.
    **arguments
        For `FUNcluster`, such as `nstart`.

    Returns
    -------
    plotnine.ggplot
        Its `data` has `clusters` and `y`, or for "gap_stat" the columns of `fviz_gap_stat`.

    Notes
    -----
    The fits run through joblib, and a long run shows its progress on a terminal.

    Under ``options(factoextra="1.0.7")`` the call starts with ``set_seed(123)``.

    Examples
    --------
    >>> import rport as r
    >>> x = r.scale(r.datasets.load("USArrests"))
    >>> r.fviz_nbclust(x, r.pam, k_max=4).data["y"].round(4).tolist()
    [0.0, 0.4085, 0.3144, 0.339]
    """
    method = choice(method, "method", ("silhouette", "wss", "gap_stat"))
    k_max, linecolor = as_int(k_max, "k_max", 2), color(linecolor, "linecolor")
    if isinstance(x, Dist):
        raise TypeError("`x` must hold the observations: distances go in `diss`")
    data = as_pandas(x, "x")
    if data.ndim != 2:
        raise TypeError("`x` must be a table: make a vector a table of one column")
    if FUNcluster is None:
        raise TypeError("`FUNcluster` is needed: pass rport's `kmeans`, `pam` or `hcut`")
    idle = {
        "barfill": barfill != STEELBLUE,
        "barcolor": barcolor != STEELBLUE,
        "diss": method == "gap_stat" and diss is not None,
        "maxSE": method != "gap_stat" and maxSE is not None,
    }
    as_bool(print_summary, "print_summary")
    for name in filter(idle.get, idle):
        warn(f"`{name}` has no effect on the {method} plot", ExtraWarning)
    title = _TITLE if is_old() else f'{_TITLE} (method = "{method}")'
    if is_old():
        with using(resolve(rng)):
            set_seed(OLD_SEED)
    if method == "gap_stat":
        with using(resolve(rng)):
            gap = gap_statistic(data, FUNcluster, k_max, nboot, verbose, arguments)
        return _gap_plot(gap, linecolor, maxSE, title)

    table = read_matrix(data)
    d = _distances(diss, data)
    if method == "wss":
        cuts = sweep(data, FUNcluster, range(1, k_max + 1), arguments, rng, "fviz_nbclust")
        if d is None and not np.isfinite(table.values).all():
            d = dist(data)
        y = [within_sum(table.values, cut, 2) if d is None else _wss(d, cut) for cut in cuts]
        return _curve(_by_k({}, y=y), "y", [], linecolor, _TITLE, "Total Within Sum of Square")
    cuts = sweep(data, FUNcluster, range(2, k_max + 1), arguments, rng, "fviz_nbclust")
    if d is None and len(table.values) <= _MOST_STORED:
        d = dist(data)
    y = [0.0, *_average_widths(cuts, d, table.values)]
    best = [_marker(int(np.nanargmax(y)) + 1, linecolor)]
    return _curve(_by_k({}, y=y), "y", best, linecolor, title, "Average silhouette width")


@r_function("factoextra", keeps=("data",))
def fviz_gap_stat(
    gap_stat: ClusGap, linecolor: str = STEELBLUE, maxSE: Mapping[str, Any] | None = None
) -> p9.ggplot:
    """Plot a gap statistic with its standard errors, and mark the best number of clusters.

    R: ``fviz_gap_stat(gap, maxSE = list(method = "globalmax"))``.
    rport: ``r.fviz_gap_stat(gap, maxSE={"method": "globalmax"})``.

    Parameters
    ----------
    gap_stat : ClusGap
        A result of `clusGap`.
    linecolor : str
        The colour of the curve.
    maxSE : dict, optional
        The `method` and `SE_factor` of `maxSE`, by default "firstSEmax" and 1.

    Returns
    -------
    plotnine.ggplot
        Its `data` has the columns of the gap table, `clusters`, and the bars' `ymin` and `ymax`.

    Examples
    --------
    >>> import rport as r
    >>> gap = r.clusGap(r.scale(r.datasets.load("USArrests")), r.pam, K_max=3, B=5)
    >>> r.fviz_gap_stat(gap).data["logW"].round(3).tolist()
    [3.458, 3.135, 2.982]
    """
    if not isinstance(gap_stat, ClusGap):
        raise TypeError(
            f"`gap_stat` must be a result of `clusGap`, not a {type(gap_stat).__name__}"
        )
    return _gap_plot(gap_stat, color(linecolor, "linecolor"), maxSE, _TITLE)


def _gap_plot(gap: ClusGap, linecolor: str, rule: Any, title: str) -> p9.ggplot:
    best = best_k(gap.Tab, rule, "maxSE")
    columns = {name: column.to_numpy() for name, column in gap.Tab.items()}
    ends = columns["gap"] - columns["SE.sim"], columns["gap"] + columns["SE.sim"]
    parts = [
        p9.geom_errorbar(p9.aes(ymin="ymin", ymax="ymax"), width=0.2, color=linecolor, na_rm=True),
        _marker(best, linecolor),
    ]
    table = _by_k(columns, ymin=ends[0], ymax=ends[1])
    return _curve(table, "gap", parts, linecolor, title, "Gap statistic (k)")


def _by_k(before: dict[Any, Any], **after: Any) -> pd.DataFrame:
    count = len(next(iter(after.values())))
    return pd.DataFrame({**before, "clusters": pd.Categorical(range(1, count + 1)), **after})


def _marker(k: int, linecolor: str) -> Any:
    return p9.geom_vline(xintercept=k, linetype="dashed", color=linecolor)


def _curve(
    table: pd.DataFrame, y: str, parts: list[Any], linecolor: str, title: str, ylab: str
) -> p9.ggplot:
    parts = [
        p9.geom_line(color=linecolor, na_rm=True),
        p9.geom_point(color=linecolor, na_rm=True),
        *parts,
        counting_axis(len(table)),
    ]
    plot = Plot(table, p9.aes("clusters", y, group=1))
    titles = {"title": title, "x": "Number of clusters k", "y": ylab}
    return finish(plot, parts, {}, titles, p9.theme_classic())


def _distances(diss: Any, x: Any) -> Dist | None:
    if diss is None:
        return None
    d = diss if isinstance(diss, Dist) else as_dist(diss)
    read_dist(d, "diss")
    if d.size != len(x):
        raise ValueError(f"`diss` has {d.size:,} observations, but `x` has {len(x):,}")
    require_same_order(row_order(d), row_order(x), "diss", "x")
    return d


def _wss(d: Dist, labels: Ints) -> float:
    """The sum of squares within clusters, from the distances alone."""
    values, n = read_dist(d), len(labels)
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    total, start = 0.0, 0
    for i, code in enumerate(codes[:-1]):
        own = values[start : start + n - i - 1][codes[i + 1 :] == code]
        total += np.square(own).sum() / sizes[code]
        start += n - i - 1
    return total


def _average_widths(cuts: list[Ints], d: Dist | None, values: Floats) -> list[float]:
    found = []
    with Progress("silhouettes", len(cuts)) as progress:
        for labels in cuts:
            sil = silhouette(labels, data=values) if d is None else silhouette(labels, d)
            found.append(sil if isinstance(sil, float) else long_mean(sil.sil_width.to_numpy()))
            progress.advance()
    return found
