"""fpc's ``cluster.stats``."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_float
from rport._core.errors import (
    R_FAILS,
    WHOLE_RESULT,
    DataWarning,
    ExtraWarning,
    RefusedError,
    depart,
    warn,
)
from rport._core.inputs import frame, frozen, series
from rport._core.labels import read_labels
from rport._core.memory import require_memory
from rport._core.nan import NAN
from rport._core.registry import R_WARNS_BY_CHANCE, r_function
from rport._core.types import Floats, TableLike, VectorLike
from rport._kernels.validation import sum_of_squares
from rport._runtime.threads import for_each
from rport.cluster.groups import Groups, read_groups, require_label_each
from rport.cluster.silhouette import silhouette as silhouette_of
from rport.fpc import _indices as indices
from rport.fpc._distances import among, measure_between, measure_within, members_of
from rport.fpc._indices import mean, ratio, total
from rport.fpc.cluster_stats_result import ClusterComparison, ClusterStats
from rport.mclust.adjusted_rand import cross
from rport.stats.distances import Dist, from_square, not_finite, read_dist

_COPIES = 4  # Of the distances: one sorted by cluster, and up to three to correlate or rank them.
_WORTH_THREADS = 2**18
_TWO_DIGITS = 10  # From so many clusters on, R gives another `vi` for text than for numbers.
_NOT_AGGREGATE = (
    *("cluster_size", "diameter", "average_distance", "median_distance", "separation"),
    *("average_toother", "separation_matrix", "ave_between_matrix", "n_between", "n_within"),
    *("within_cluster_ss", "clus_avg_silwidths", "cwidegap"),
)


@overload
def cluster_stats(
    d: Dist | TableLike | None = None,
    clustering: VectorLike | None = None,
    alt_clustering: VectorLike | None = None,
    noisecluster: bool = False,
    silhouette: bool = True,
    G2: bool = False,
    G3: bool = False,
    wgap: bool = True,
    sepindex: bool = True,
    sepprob: float = 0.1,
    sepwithnoise: bool = True,
    compareonly: Literal[False] = False,
    aggregateonly: bool = False,
) -> ClusterStats: ...
@overload
def cluster_stats(
    d: Dist | TableLike | None = None,
    clustering: VectorLike | None = None,
    alt_clustering: VectorLike | None = None,
    *,
    compareonly: Literal[True],
) -> ClusterComparison: ...
# The logarithms are its own, so their allowance holds whatever rounding `d` brings.
@r_function("fpc", "cluster.stats", allows=ClusterStats.r_allows)
def cluster_stats(
    d: Dist | TableLike | None = None,
    clustering: VectorLike | None = None,
    alt_clustering: VectorLike | None = None,
    noisecluster: bool = False,
    silhouette: bool = True,
    G2: bool = False,
    G3: bool = False,
    wgap: bool = True,
    sepindex: bool = True,
    sepprob: float = 0.1,
    sepwithnoise: bool = True,
    compareonly: bool = False,
    aggregateonly: bool = False,
) -> ClusterStats | ClusterComparison:
    """Return the statistics by which a clustering is judged, or compared with another.

    R: ``cluster.stats(dist(x), km$cluster)``. rport: ``r.cluster_stats(r.dist(x), km.cluster)``.

    Parameters
    ----------
    d : Dist or table
        The finite distances, or their square matrix, of which the lower triangle is read.
    clustering : vector
        Each observation's cluster, in the order of the distances. Labels other than 1, 2, ..., k
        are numbered so, in rising order.
    alt_clustering : vector, optional
        A second clustering, to compare with.
    noisecluster : bool
        Whether the highest label marks noise. Noise keeps its entry in vectors and matrices but
        for `cwidegap`, and is left out of the indices. As in R, the distances to it still count
        in `min_separation`, `dunn` and the silhouette widths, and its size in `entropy`.
    silhouette, G2, G3, wgap, sepindex : bool
        Whether to compute the silhouette widths, `g2`, `g3`, the widest gaps and `sindex`.
    sepprob : float
        The share of the observations, nearest to another cluster, whose distances `sindex`
        averages.
    sepwithnoise : bool
        Whether noise is a cluster for `sindex`.
    compareonly : bool
        Whether only to compare the two clusterings, which needs no `d`.
    aggregateonly : bool
        Whether to leave out what has a value for each cluster.

    Returns
    -------
    ClusterStats or ClusterComparison
        R's components, bit for bit but for the logarithms in `entropy` and `vi`.

    Examples
    --------
    >>> import rport as r
    >>> stats = r.cluster_stats(r.dist([0, 1, 5, 7]), [1, 1, 2, 2], G3=True)
    >>> stats.dunn, stats.within_cluster_ss, stats.g3
    (2.0, 2.5, 0.0)
    """
    if clustering is None:
        raise TypeError("`clustering` is missing: give a label for each observation")
    noisecluster = as_bool(noisecluster, "noisecluster")
    groups = _read_clustering(clustering, "clustering", noisecluster)
    comparison = _compare(clustering, groups, alt_clustering)
    if as_bool(compareonly, "compareonly"):
        if alt_clustering is None:
            warn("`compareonly` has nothing to compare without `alt_clustering`", ExtraWarning)
        return comparison
    silhouette, wgap = as_bool(silhouette, "silhouette"), as_bool(wgap, "wgap")
    G2, G3, sepindex = as_bool(G2, "G2"), as_bool(G3, "G3"), as_bool(sepindex, "sepindex")
    sepwithnoise = as_bool(sepwithnoise, "sepwithnoise")
    aggregateonly = as_bool(aggregateonly, "aggregateonly")
    if not 0 <= (sepprob := as_float(sepprob, "sepprob")) <= 1:
        raise ValueError(f"`sepprob` must be a share from 0 to 1, not {sepprob:g}")
    values = _read_distances(d, clustering, groups)

    n, k = len(groups.codes), len(groups.sizes)
    count = k - noisecluster  # The clusters proper come first.
    if not count:
        raise RefusedError("`clustering` has one label, so with `noisecluster` all rows are noise")
    sizes, is_clustered = groups.sizes[:count], groups.codes < count
    n_clustered, n_within = int(sizes.sum()), int((sizes * (sizes - 1) // 2).sum())
    if n_clustered == 1 and not sepwithnoise:
        depart("R's separation index fails on one row outside the noise", R_FAILS)
    listed = np.empty(n_clustered * (n_clustered - 1) // 2)
    within = measure_within(values, groups, count, wgap, listed[:n_within])
    between = measure_between(values, groups, count, listed[n_within:])

    is_pair = ~np.eye(k, dtype=bool)
    separation = between.least.min(axis=1, where=is_pair, initial=np.inf)
    least_mean = between.mean[:count, :count].min(where=is_pair[:count, :count], initial=np.inf)
    has_pairs = sizes > 1
    means = within.mean[:count][has_pairs]
    max_diameter = float(within.diameter[:count][has_pairs].max(initial=-np.inf))
    average_within = ratio(total(means * sizes[has_pairs]), int(sizes[has_pairs].sum()))
    if noisecluster and groups.sizes[-1] > 1:
        depart(
            "R counts distances within the noise, against its help", "average.within", "wb.ratio"
        )
    if len(listed) > 1 and n_within in (0, len(listed)):
        cause = "there is only one cluster or none of two rows"
        warn(f"some indices are undefined, since {cause}", DataWarning)
    if count == 1 or not n_within:
        depart("R warns of some undefined indices only", R_WARNS_BY_CHANCE)

    within_ss = float((within.squares[:count] / sizes).cumsum()[-1])  # A plain sum, in order.
    gamma, average_between, squares = _side_by_side(
        len(listed),
        lambda: indices.pearson_gamma(frozen(listed), n_within),
        lambda: mean(listed[n_within:]),
        lambda: sum_of_squares(
            among(values, n, np.flatnonzero(is_clustered)) if noisecluster else values
        ),
    )
    if np.isnan(gamma) and 0 < n_within < len(listed):
        warn("all distances are equal, so `pearsongamma` is NA", DataWarning)
    between_ss = squares / n_clustered - within_ss
    cluster_widths, width = _widths(values, groups, is_clustered) if silhouette else (None, None)
    nearest = between.nearest
    if noisecluster and not sepwithnoise:
        nearest = between.nearest_but_noise[:n_clustered]

    stats = ClusterStats(
        n=n,
        cluster_number=k,
        cluster_size=groups.sizes,
        min_cluster_size=int(sizes.min()),
        noisen=n - n_clustered,
        diameter=within.diameter,
        average_distance=within.mean,
        median_distance=within.median,
        separation=separation,
        average_toother=between.mean_to_others,
        separation_matrix=frame(between.least),
        ave_between_matrix=frame(between.mean),
        average_between=average_between,
        average_within=average_within,
        n_between=len(listed) - n_within,
        n_within=n_within,
        max_diameter=max_diameter,
        min_separation=float(separation.min()) if k > 1 else NAN,
        within_cluster_ss=within_ss,
        ave_within_cluster_ss=within_ss / n_clustered if aggregateonly else None,
        clus_avg_silwidths=cluster_widths,
        avg_silwidth=width,
        g2=indices.goodman_kruskal(listed[:n_within], listed[n_within:]) if G2 else None,
        g3=indices.hubert_levin(listed, n_within) if G3 else None,
        pearsongamma=gamma,
        dunn=ratio(separation.min(), max_diameter),
        dunn2=ratio(least_mean, means.max(initial=-np.inf)),
        entropy=indices.entropy(groups.sizes),
        wb_ratio=ratio(average_within, average_between),
        ch=ratio(between_ss * (n_clustered - count), within_ss * (count - 1)),
        cwidegap=within.widest_gap[:count] if wgap else None,
        widestgap=float(within.widest_gap[:count].max()) if wgap else None,
        sindex=indices.separation_index(nearest, sepprob) if sepindex else None,
        corrected_rand=comparison.corrected_rand,
        vi=comparison.vi,
    )
    dropped: dict[str, Any] = dict.fromkeys(_NOT_AGGREGATE if aggregateonly else ())
    return replace(stats, **dropped)


def _read_clustering(labels: Any, name: str, has_noise: bool = False) -> Groups:
    groups = read_groups(labels, name)
    if groups.counts_from_one:
        return groups
    k, highest = len(groups.sizes), groups.levels.tolist()[-1]
    if not groups.is_numeric:
        depart("R takes no factor, and text only to compare", R_FAILS, R_WARNS_BY_CHANCE)
        if k >= _TWO_DIGITS:
            depart("R's `vi` of ten or more text labels is not that of the same clusters", "vi")
        return groups
    if highest == k:
        reason = "R takes labels whose highest is their number for 1, 2, ..., and loses rows"
        depart(reason, WHOLE_RESULT, R_FAILS, R_WARNS_BY_CHANCE)
    noise = f", and the label {highest} marks the noise" if has_noise else ""
    warn(f"the clusters of `{name}` are renumbered from 1 to {k}{noise}", DataWarning)
    return groups


def _compare(clustering: Any, groups: Groups, alternative: Any) -> ClusterComparison:
    if alternative is None:
        return ClusterComparison(None, None)
    other, n = _read_clustering(alternative, "alt_clustering"), len(groups.codes)
    require_label_each(alternative, len(other.codes), "alt_clustering", clustering, n, "clustering")
    table = cross(groups.codes, other.codes, len(groups.sizes), len(other.sizes))
    return ClusterComparison(table.adjusted_rand(), indices.variation_of_information(table))


def _read_distances(d: Any, clustering: Any, groups: Groups) -> Floats:
    if d is None:
        raise TypeError("`d` is missing: give the distances, or set `compareonly`")
    d = d if isinstance(d, Dist) else from_square(d, "d")
    values, n, k = read_dist(d), int(d.size), len(groups.sizes)
    require_label_each(clustering, len(groups.codes), "clustering", d, n, "d")
    require_memory(
        8 * _COPIES * len(values) + 34 * k * k,
        f"cluster_stats of {n:,} rows",
        "use a sample of the rows, or `silhouette` and `dunn`, which copy no distances",
    )
    if not np.isfinite(values).all():
        raise not_finite(values, n, read_labels(d.labels, n, "d.labels"), "d")
    return values


def _side_by_side(size: int, *sums: Callable[[], float]) -> list[float]:
    """Take several sums of `size` values. One sum keeps R's order, so threads cannot share it."""
    if size < _WORTH_THREADS:
        return [take() for take in sums]
    return for_each(lambda take: take(), sums, "sums")


def _widths(values: Floats, groups: Groups, is_clustered: Any) -> tuple[pd.Series, float]:
    """The mean silhouette width of each cluster, and of all rows that are not noise."""
    n, k = len(groups.codes), len(groups.sizes)
    if 1 < k < n:
        widths = silhouette_of(groups.codes, Dist(values, n)).sil_width.to_numpy()
        means = np.array([mean(widths[members]) for members in members_of(groups)])
        overall = mean(widths[is_clustered])
    else:
        depart("R fails where there is no silhouette", R_FAILS)
        means, overall = np.full(k, np.nan), np.nan
    return series(means, pd.RangeIndex(1, k + 1)), overall
