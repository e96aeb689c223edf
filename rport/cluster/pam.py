"""The cluster package's ``pam``."""

import math
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_int, choice
from rport._core.attributes import named_scaling, scaling_of, set_scaling
from rport._core.call import call_text
from rport._core.errors import R_FAILS, WHOLE_RESULT, ExtraWarning, depart, warn
from rport._core.inputs import (
    frame,
    frozen,
    names_of,
    read_labels,
    read_matrix,
    read_vector,
    series,
)
from rport._core.memory import require_memory
from rport._core.options import settings
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints
from rport._kernels.extended import long_mean
from rport._runtime.progress import Progress
from rport.base.random import RNG, resolve, sample
from rport.cluster._medoids import VARIANTS, Search, Variant, plain_sum
from rport.cluster._pam_input import BARE, as_distances, largest, measure, standardized
from rport.cluster.silhouette import COLUMNS, Silhouette, read_silhouette
from rport.generics import Partition, as_partition
from rport.stats.distances import Dist, read_dist

_PARAMETERS = (
    *("x", "k", "diss", "metric", "medoids", "nstart", "stand", "cluster.only", "do.swap"),
    *("keep.diss", "keep.data", "variant", "pamonce", "trace.lev"),
)
_OBJECTIVE = pd.Index(["build", "swap"])
_CLUSINFO = pd.Index(["size", "max_diss", "av_diss", "diameter", "separation"])
_ISOLATION = pd.CategoricalDtype(["no", "L", "L*"])


@r_function("cluster", draws=True, passable=True)
def pam(
    x: Any,
    k: int,
    diss: bool | None = None,
    metric: str = "euclidean",
    medoids: Any = ...,
    nstart: int | None = None,
    stand: bool = False,
    cluster_only: bool = False,
    do_swap: bool = True,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    variant: str | None = None,
    pamonce: int | None = None,
    trace_lev: int = 0,
    *,
    rng: RNG | None = None,
) -> Any:
    """Partition the observations around `k` of their own number, the medoids.

    R: ``pam(x, 3, metric = "manhattan")``. rport: ``r.pam(x, 3, metric="manhattan")``.

    `x` is a table, which may hold NA, or a `Dist`. The search starts from the greedy build, from
    the row numbers in `medoids` (counted from 1), or from `nstart` random sets. The result is a
    `PAM`, or with `cluster_only` the Series of cluster numbers.
    """
    diss = isinstance(x, Dist) if diss is None else as_bool(diss, "diss")
    metric, stand = choice(metric, "metric", ("euclidean", "manhattan")), as_bool(stand, "stand")
    cluster_only, do_swap = as_bool(cluster_only, "cluster_only"), as_bool(do_swap, "do_swap")
    keep_data = not diss if keep_data is None else as_bool(keep_data, "keep_data")
    keep_diss = None if keep_diss is None else as_bool(keep_diss, "keep_diss")
    search_variant, rng = _variant(variant, pamonce), resolve(rng)
    if as_int(trace_lev, "trace_lev", low=0):
        raise ValueError("`trace_lev` must be 0: rport does not print R's trace of the search")
    if diss:
        if keep_data:
            raise ValueError("`keep_data` needs observations, but `x` holds distances")
        if stand or metric != "euclidean":
            warn("`metric` and `stand` have no effect, since `x` holds distances", ExtraWarning)
        given = x if isinstance(x, Dist) else as_distances(x)
        distances, n = read_dist(given, "x"), int(given.size)
        labels = read_labels(given.labels, n, "x.labels")
    else:
        raw = read_matrix(x)
        n, labels = len(raw.values), raw.index
    k = as_int(k, "k")
    if k >= n:
        raise ValueError(f"`k` must be less than the number of observations, {n}, not {k}")
    start, count = _starts(
        medoids, nstart, variant is not None and search_variant.policy == "eager", n, k
    )
    require_memory(
        8 * n * (n * (1 if diss else 1.5) + 2 * k),
        f"pam of {n:,} observations",
        "use a sample of them, or `kmeans`",
    )
    if not diss:
        data, used = standardized(raw) if stand else (raw, {})
        distances = measure(data, metric, scaling_of(x) | used)

    search = Search(distances, n, largest(distances, n, labels))
    objective = _best_search(search, k, start, count, search_variant if do_swap else None, rng)
    cluster, centres = search.clusters()
    clustering = series(cluster + 1, labels)
    if cluster_only:
        return clustering
    isolation, clusinfo = _describe(search, cluster, centres)
    fit = PAM(
        medoids=centres + 1 if labels is None else labels[centres],
        id_med=centres + 1,
        clustering=clustering,
        objective=series(objective, _OBJECTIVE),
        isolation=isolation,
        clusinfo=clusinfo,
        silinfo=_silinfo(search, cluster, labels) if k > 1 else None,
        diss=None,
        call=call_text("pam", _PARAMETERS, f"x = x, k = {k}"),
    )
    if diss:
        if keep_diss:
            fit.diss = Dissimilarity(**vars(given))
            fit.diss.values = distances.copy()
        return fit
    fit.medoids = frame(raw.values[centres], None if labels is None else fit.medoids, raw.columns)
    if n < 100 if keep_diss is None else keep_diss:
        fit.diss = Dissimilarity(distances.copy(), n, labels, **BARE, metric=metric)
    if keep_data:
        fit.data = frame(data.values.copy(order="K"), labels, raw.columns)
        set_scaling(fit.data, named_scaling(x) | {key: series(used[key]) for key in used})
    return fit


@result
class SilInfo(Result):
    """Silhouette widths by cluster and decreasing width, and their averages.

    The rows of `widths` have the observations' names, or else R's "1", "2", ....
    """

    widths: pd.DataFrame = component(rows=True)
    clus_avg_widths: Floats
    avg_width: float


@result
class Dissimilarity(Dist):
    """The `Dist` that `pam` keeps, which also records its `metric`."""

    r_class: ClassVar = ("dissimilarity", "dist")  # type: ignore[assignment]

    metric: str = "unspecified"

    def r_attributes(self) -> dict[str, Any]:
        found = super().r_attributes()
        if self.diag is None:  # R made these distances itself, and sets their labels last.
            return {"Size": self.size, "Metric": self.metric} | found
        return found | {"Metric": self.metric}

    def _text(self) -> str:
        return f"Dissimilarities :\n{super()._text()}\n\n{self._footer()}"

    def _footer(self) -> str:
        return f"Metric :  {self.metric} \nNumber of objects : {int(self.size)}"


@result
class PAM(Result):
    """The result of `pam`. `id_med` counts from 1.

    `medoids` holds the medoids' rows or, for distances, their labels or numbers.
    """

    r_class: ClassVar[tuple[str, ...]] = ("pam", "partition")

    medoids: Any = component(rows=True)
    id_med: Ints
    clustering: pd.Series = component(rows=True)
    objective: pd.Series
    isolation: pd.Series
    clusinfo: pd.DataFrame
    silinfo: SilInfo | None
    diss: Dissimilarity | None
    call: str | None
    data: pd.DataFrame | None = component(optional=True, rows=True, default=None)

    def _text(self, digits: int | None = None) -> str:
        from rport._format import as_text, matrix_text, value_text, vector_text

        if isinstance(self.medoids, pd.DataFrame):
            rows, columns = (names_of(axis) for axis in self.medoids.axes)
            names = [""] * self.medoids.shape[1] if columns is None else columns
            table = np.column_stack([self.id_med, self.medoids])
        else:
            rows, names = None, [""]
            medoids = self.medoids if _are_numbers(self.medoids) else as_text(self.medoids)
            table = np.column_stack([self.id_med, np.asarray(medoids, dtype=object)])
            table = table.astype(int if _are_numbers(self.medoids) else str)
        return "\n".join(
            [
                *("Medoids:", matrix_text(table, rows, pd.Index(["ID", *names]), digits)),
                *("Clustering vector:", value_text(self.clustering)),
                *("Objective function:", value_text(self.objective, digits)),
                *self._details(digits),
                *("\nAvailable components:", vector_text(self.keys())),
            ]
        )

    def _details(self, digits: int | None) -> list[str]:
        return []

    def _summary(self) -> "PAMSummary":
        return PAMSummary(
            **{each.name: getattr(self, each.name) for each in PAM.r_names().values()}
        )


@result
class PAMSummary(PAM):
    """The result of ``summary(pam(...))``: the same components, printed in full."""

    r_class: ClassVar[tuple[str, ...]] = ("summary.pam",)

    def _details(self, digits: int | None) -> list[str]:
        from rport._format import value_text, vector_text
        from rport.base.summary import summary

        lines = ["\nNumerical information per cluster:", value_text(self.clusinfo, digits)]
        lines.append("\nIsolated clusters:")
        for kind in ("L", "L*"):
            names = np.array(self.isolation.index[self.isolation == kind], dtype=str)
            lines.append(f" {kind}-clusters: {vector_text(names, quote=False)}")
        if self.silinfo is not None:
            lines += ["\nSilhouette plot information:", value_text(self.silinfo.widths, digits)]
            lines.append("Average silhouette width per cluster:")
            lines.append(value_text(self.silinfo.clus_avg_widths, digits))
            lines.append("Average silhouette width of total data set:")
            lines.append(value_text(self.silinfo.avg_width, digits))
        if self.diss is not None:
            lines.append(f"\n{len(self.diss)} dissimilarities, summarized :")
            quartiles = summary(self.diss.values, digits=max(3, settings.digits - 2))
            lines += [quartiles._text(digits), self.diss._footer()]
        return lines


@as_partition.register(PAM)
def _as_partition(x: PAM, name: str = "object") -> Partition:
    return Partition(x.clustering, x.data, x.silinfo)


def silinfo_of(sil: Silhouette) -> SilInfo:
    """factoextra's `silinfo`: `widths` is a data frame, and the averages are R's ``mean``."""
    cluster, neighbor, width = read_silhouette(sil, "sil")
    order, index = _sorted_rows(cluster, width, names_of(pd.Series(sil.cluster).index))
    cluster, width = cluster[order], width[order]
    columns = (pd.Categorical(cluster), neighbor[order], width)
    return SilInfo(
        pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), index=index),
        np.array([long_mean(frozen(group)) for group in _groups(width, cluster)]),
        long_mean(frozen(width)),
    )


def _are_numbers(medoids: Any) -> bool:
    return not isinstance(medoids, pd.Index) and np.asarray(medoids).dtype.kind in "iuf"


def _variant(variant: Any, pamonce: Any) -> Variant:
    if variant is None:
        return list(VARIANTS.values())[0 if pamonce is None else as_int(pamonce, "pamonce", 0, 6)]
    if pamonce is not None:
        raise ValueError("give `variant` or `pamonce`, not both")
    return VARIANTS[choice(variant, "variant", list(VARIANTS))]


def _starts(medoids: Any, nstart: Any, at_random: bool, n: int, k: int) -> tuple[Ints | None, int]:
    """The given medoids, counted from 0, and the number of random starts."""
    if isinstance(nstart, float) and math.isnan(nstart):
        nstart = None
    if isinstance(medoids, str):
        if medoids != "random":
            raise ValueError(f'`medoids` must be row numbers or "random", not {medoids!r}')
        if nstart is None and not at_random:
            depart('R fails on medoids = "random" without nstart', R_FAILS)
    elif medoids is not ... or (nstart is None and not at_random):
        if nstart is not None:
            warn("`nstart` has no effect, since `medoids` is given", ExtraWarning)
        if medoids is None or medoids is ...:
            return None, 0
        numbers = np.trunc(read_vector(medoids, "medoids").values)
        if (
            not len(set(numbers)) == len(numbers) == k
            or not ((numbers >= 1) & (numbers <= n)).all()
        ):
            raise ValueError(f"`medoids` must hold {k} different row numbers from 1 to {n}")
        return numbers.astype(np.int64) - 1, 0
    return None, 1 if nstart is None else max(1, as_int(nstart, "nstart", low=0))


def _best_search(
    search: Search, k: int, start: Ints | None, count: int, variant: Variant | None, rng: RNG | None
) -> Floats:
    """Leave `search` at the best medoids. Returns the mean distance before and after swapping."""
    best = None
    with Progress("pam: starts", count) as progress:
        for _ in range(max(count, 1)):
            if count:
                start = sample(search.n, k, rng=rng) - 1
            if start is None:
                search.build(k)
            else:
                search.choose(np.sort(start))
            before = after = search.total()
            if start is None and k == 1:
                before = after = _mend_lone_medoid(search)
            elif variant is not None:
                after = search.swap(variant)
            if best is None or after / search.n < best[0][1]:
                best = np.array([before, after]) / search.n, search.medoids.copy()
            progress.advance()
    assert best is not None
    search.choose(best[1])
    return best[0]


def _mend_lone_medoid(search: Search) -> float:
    """The build subtracts each distance from a number above 1, which wipes out tiny ones."""
    if search.ceiling < 1.001:
        totals = search.square.sum(axis=1)
        if totals.min() < search.total() - 1e-9 * abs(search.total()):
            depart(
                "R loses tiny distances in rounding, and so misses the single best medoid",
                WHOLE_RESULT,
                R_FAILS,
            )
            search.choose(totals.argmin(keepdims=True))
    return search.total()


def _describe(search: Search, cluster: Ints, centres: Ints) -> tuple[pd.Series, pd.DataFrame]:
    """R's `isolation` and `clusinfo`."""
    k, sizes = len(centres), np.bincount(cluster)
    within, between = search.extremes(cluster)
    to_medoid = search.square[centres[cluster], np.arange(search.n)]
    order, firsts = cluster.argsort(kind="stable"), sizes.cumsum() - sizes
    diameter = np.maximum.reduceat(within[order], firsts)
    separation = np.minimum.reduceat(between[order], firsts) if k > 1 else np.zeros(1)
    isolated = np.logical_and.reduceat((within < between)[order], firsts) & (sizes > 1) & (k > 1)
    codes = isolated * (1 + (diameter < separation))
    farthest = np.maximum.reduceat(to_medoid[order], firsts)
    table = [sizes, farthest, np.bincount(cluster, to_medoid) / sizes, diameter, separation]
    return (
        pd.Series(pd.Categorical.from_codes(codes, dtype=_ISOLATION), pd.RangeIndex(1, k + 1)),
        frame(np.column_stack(table), None, _CLUSINFO),
    )


def _silinfo(search: Search, cluster: Ints, labels: pd.Index | None) -> SilInfo:
    sizes = np.bincount(cluster)
    neighbor, width = search.silhouette(cluster, sizes)
    order, index = _sorted_rows(cluster, width, labels)
    sums = np.bincount(cluster[order], width[order]).astype(np.float64)
    table = np.column_stack([cluster + 1, neighbor + 1, width])[order]
    return SilInfo(frame(table, index, COLUMNS), sums / sizes, plain_sum(sums) / search.n)


def _sorted_rows(cluster: Ints, width: Floats, labels: pd.Index | None) -> tuple[Ints, pd.Index]:
    """R's row numbers are given as text, so that pandas cannot align them with 0, 1, 2, ...."""
    order = np.lexsort((-width, cluster))
    return order, pd.Index((order + 1).astype(str)) if labels is None else labels[order]


def _groups(values: Floats, sorted_cluster: Ints) -> list[Floats]:
    return np.split(values, np.flatnonzero(np.diff(sorted_cluster)) + 1)
