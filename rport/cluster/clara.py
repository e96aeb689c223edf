"""The cluster package's ``clara``."""

from typing import Any, Literal, NamedTuple, overload

import numpy as np
import pandas as pd

from rport._attributes import scaling_of
from rport._core.arguments import as_bool, as_int, choice
from rport._core.call import call_text
from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, RefusedError, depart, warn
from rport._core.inputs import frame, frozen, series
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, TableLike
from rport._kernels import clara as kernels
from rport._kernels.clara_screen import count_no_better
from rport._runtime.progress import Progress
from rport._runtime.threads import for_each, spans
from rport.base.random import RNG, resolve
from rport.cluster._measure import measure_arguments
from rport.cluster._observations import Observations
from rport.cluster._pam_figures import crisp_silinfo
from rport.cluster._pam_input import BARE, require_measurable
from rport.cluster._samples import Sampler, sample_medoids
from rport.cluster.clara_result import Clara
from rport.cluster.dissimilarity import Dissimilarity
from rport.stats._nearest import CELLS_IN_CACHE, METRICS, PRESENT_ABOVE, Measure, assign_span

_PARAMETERS = (
    *("x", "k", "metric", "stand", "cluster.only", "samples", "sampsize", "trace", "medoids.x"),
    *("keep.data", "rngR", "pamLike", "correct.d"),
)
_CLUSINFO = pd.Index(["size", "max_diss", "av_diss", "isolation"])
_TERMS_PER_PIECE = 2**22
_SCREENS_FROM = 100  # Fewer samples are not worth the compiling of one more kernel.
_LONGEST_BATCH = 200
# What the last assignment of the rows decides.
_ASSIGNED = ("clustering", "medoids", "i.med", "clusinfo", "silinfo")


@overload
def clara(x: TableLike, k: int, *, cluster_only: Literal[True], **named: Any) -> pd.Series: ...  # type: ignore[overload-overlap]
@overload
def clara(x: TableLike, k: int, *options: Any, **named: Any) -> Clara: ...
@r_function("cluster", draws=True, passable=True)  # type: ignore[misc]
def clara(
    x: TableLike,
    k: int,
    metric: Literal["euclidean", "manhattan", "jaccard"] | str = "euclidean",
    stand: bool = False,
    cluster_only: bool = False,
    samples: int = 5,
    sampsize: int | None = None,
    trace: int = 0,
    medoids_x: bool = True,
    keep_data: bool | None = None,
    rngR: bool = False,
    pamLike: bool = False,
    correct_d: bool | None = None,
    *,
    rng: RNG | None = None,
) -> Clara | pd.Series:
    """Partition a large table around the `k` medoids of the best of several samples.

    R: ``clara(x, 3, samples = 50, pamLike = TRUE)``.
    rport: ``r.clara(x, 3, samples=50, pamLike=True)``.

    Parameters
    ----------
    x : table
        The observations. They may hold NA, except for "jaccard".
    k : int
        The number of clusters, below the number of observations.
    metric : {"euclidean", "manhattan", "jaccard"}
        The distance between rows. For "jaccard", a value above 0.9 counts as present.
    stand : bool
        Whether to centre each column and divide it by its mean absolute deviation.
    cluster_only : bool
        Whether to return only the Series of cluster numbers.
    samples : int
        The number of samples. Each holds the best medoids so far. R's help page advises 50 or more.
    sampsize : int, optional
        The rows in a sample, by default 40 + 2 k or all.
    trace : int
        With 1, print each sample's objective, which is that of R's trace. With 2 or more, also its
        rows and medoids, counted from 1.
    medoids_x, keep_data : bool
        Whether the result keeps the medoids' rows, and the table (by default, as `medoids_x`).
    rngR : bool
        Whether to draw from the stream that `set_seed` seeds. By default clara has a generator of
        its own, which always starts alike and can reach at most 65,536 different rows.
    pamLike : bool
        Whether to swap medoids exactly as `pam` does. The default overlooks some swaps, as in R.
    correct_d : bool, optional
        False gives R's formula of before 2016, which shrinks a distance with NA instead of
        stretching it. If it is left out, a table with NA gets a warning, as in R.
    rng : RNG, optional
        With `rngR`, the stream to draw from in place of the shared one.

    Returns
    -------
    Clara or Series
        The fit or, with `cluster_only`, each observation's cluster from 1.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.clara(r.scale(r.datasets.load("USArrests")), 4, samples=50, pamLike=True)
    >>> fit.medoids.index.tolist()
    ['Alabama', 'Michigan', 'Oklahoma', 'New Hampshire']
    """
    metric, like_pam = choice(metric, "metric", METRICS), as_bool(pamLike, "pamLike")
    cluster_only, medoids_x = as_bool(cluster_only, "cluster_only"), as_bool(medoids_x, "medoids_x")
    keep_data = medoids_x if keep_data is None else as_bool(keep_data, "keep_data")
    if keep_data and not medoids_x:
        raise ValueError("with `medoids_x=False`, `keep_data` must be False too")
    if rng is not None and not rngR:
        raise ValueError("`rng` needs `rngR=True`: otherwise clara has a generator of its own")
    stream = resolve(rng) if as_bool(rngR, "rngR") else None
    trace = as_int(trace, "trace", 0)
    observations = Observations(x, False, metric, stand)
    n, labels, k = observations.n, observations.labels, as_int(k, "k")
    if k >= n:
        raise ValueError(f"`k` must be less than the number of observations, {n}, not {k}")
    if not observations.raw.values.shape[1]:
        raise ValueError("`x` has no columns")
    size = min(n, 40 + 2 * k) if sampsize is None else as_int(sampsize, "sampsize", k + 1, n)
    count = as_int(samples, "samples")
    require_memory(
        32 * size * size + 8 * observations.raw.values.size + 48 * n,
        f"clara of {n:,} rows with samples of {size:,}",
        "lower `sampsize`, or use fewer rows",
    )
    table = _Table(observations, correct_d)
    sampler = Sampler(n, size, stream)
    best = _best_sample(table, sampler, k, count if size < n else 1, like_pam, trace)

    # Clusters are numbered as they first appear. That order then settles the ties anew.
    sizes, firsts, (farthest, sums) = np.zeros(k), np.zeros(k, dtype=np.int64), np.zeros((2, k))
    kernels.tally(best.assigned.owner, best.assigned.nearest, sizes, farthest, sums, firsts)
    order = firsts.argsort()
    medoids = best.medoids[order]
    figures = np.column_stack([sizes, farthest, sums / sizes, _isolation(best, farthest)])[order]
    if best.assigned.may_tie:
        cluster = table.assign(medoids, is_last=True).owner
        figures[:, 0] = np.bincount(cluster)
    else:
        cluster = order.argsort()[best.assigned.owner]
    clustering = series(cluster + 1, labels)
    table.note_departures(medoids, cluster_only)
    if table.stretch and (is_doubled := figures[:, -1] < 0).any():
        # Where such a medoid comes first, R's count also decides the numbers of the clusters.
        comes_first = medoids[is_doubled].min() <= firsts[order][is_doubled].max()
        renumbered = [WHOLE_RESULT] if cluster_only else _ASSIGNED
        depart(
            "with NA, R counts two medoids that are no distance apart in one cluster",
            *(renumbered if comes_first else ["clusinfo"]),
        )
    if cluster_only:
        return clustering
    rows = pd.RangeIndex(n) if labels is None else labels
    pairs = best.square[~np.tri(size, dtype=bool)]
    raw, sample = observations.raw, pd.Index(best.rows) if labels is None else labels[best.rows]
    return Clara(
        sample=sample,
        medoids=frame(raw.values[medoids], rows[medoids], raw.columns) if medoids_x else None,
        i_med=medoids + 1,
        clustering=clustering,
        objective=best.total / n,
        clusinfo=frame(figures, None, _CLUSINFO),
        diss=Dissimilarity(pairs, size, None if labels is None else sample, **BARE, metric=metric),
        call=call_text("clara", _PARAMETERS, f"x = x, k = {k}{measure_arguments(metric, stand)}"),
        silinfo=crisp_silinfo(pairs, cluster[best.rows], sample, labels is None) if k > 1 else None,
        data=observations.kept_data(keep_data, copy=table.own_copy),
        _scaling=observations.scaled[1] or None,
        _metric=metric,
    )


class _Table:
    """The observations as they are measured, with a row per variable."""

    def __init__(self, observations: Observations, correct_d: Any) -> None:
        data, used = observations.scaled
        self.metric, values = METRICS.index(observations.metric), data.values
        is_correct = correct_d is None or as_bool(correct_d, "correct_d")
        self.stretch = 0
        self.own_copy, is_finite = _by_column(values)
        if not is_finite:
            require_measurable(data, scaling_of(observations.x) | used)
            if (is_empty := np.isnan(values).all(axis=1)).any():
                raise ValueError(f"{data.row(int(is_empty.argmax()))} of `x` holds only NA")
            if self.metric == kernels.JACCARD:
                raise RefusedError('with NA, R has no one distance for "jaccard": use `daisy`')
            if correct_d is None:
                warn("`x` holds NA: to confirm R's formula, set `correct_d=True`", DataWarning)
            self.stretch = 1 if is_correct else -1
        self.columns = frozen(self.own_copy.T)
        if self.metric == kernels.JACCARD:
            self.columns = frozen((self.columns > PRESENT_ABOVE).astype(np.float64))

    def square(self, rows: Ints) -> Floats:
        """The distances within a sample. A pair that shares no column is infinitely far apart."""
        columns = frozen(self.columns.take(rows, axis=1))
        square = np.empty((len(rows), len(rows)))
        for_each(
            lambda span: kernels.distances(columns, self.metric, abs(self.stretch), *span, square),
            spans(len(rows), _TERMS_PER_PIECE // columns.size),
            "clara",
        )
        return square

    def assign(self, medoids: Ints, is_last: bool = False) -> "_Assignment":
        """Each row's nearest medoid: the first on a tie, except that a medoid is its own.

        R compares squared Euclidean distances, but in its last assignment their roots.
        """
        (p, n), centres = self.columns.shape, self.columns.take(medoids, axis=1).T.copy()
        found = owner, nearest = np.empty(n, dtype=np.int64), np.empty(n)
        measure = Measure(self.metric, self.stretch, self.metric == kernels.EUCLIDEAN and is_last)

        def assign_rows(span: tuple[int, int]) -> bool:
            return assign_span(self.columns, centres, measure, span, *found)

        rows_per_piece = max(1024, _TERMS_PER_PIECE // (p * len(medoids)))
        tied = for_each(assign_rows, spans(n, rows_per_piece), "clara")
        owner[medoids] = np.arange(len(medoids))
        return _Assignment(owner, nearest, any(tied))

    def note_departures(self, medoids: Ints, cluster_only: bool) -> None:
        is_jaccard = self.metric == kernels.JACCARD
        if is_jaccard and np.count_nonzero(~self.columns.any(axis=0)) > 0:
            depart("R's Jaccard distance between rows of zeros is NaN, and not 0", WHOLE_RESULT)
        elif is_jaccard or (self.stretch and self._misleads_r(medoids)):
            depart(
                "with NA or Jaccard's distance, R puts some rows with a medoid that is not nearest",
                *([WHOLE_RESULT] if cluster_only else _ASSIGNED),
            )

    def _misleads_r(self, medoids: Ints) -> bool:
        """Of a table with NA, R gets only Manhattan distances right, and only where they exist."""
        if self.metric == kernels.EUCLIDEAN:
            return True
        is_present = ~np.isnan(self.columns)
        return not all(is_present[is_present[:, medoid]].any(axis=0).all() for medoid in medoids)


def _by_column(values: Floats) -> tuple[Floats, bool]:
    """A copy in Fortran's order, and whether it is all finite. Each strip is read once."""
    copy, finite = np.empty(values.shape, order="F"), []

    def copy_rows(span: tuple[int, int]) -> None:
        rows = slice(*span)
        copy[rows] = values[rows]
        finite.append(np.isfinite(values[rows]).all())

    for_each(copy_rows, spans(len(values), max(64, CELLS_IN_CACHE // values.shape[1])), "clara")
    return copy, all(finite)


class _Assignment(NamedTuple):
    owner: Ints
    """Each row's medoid, as its place among the medoids."""
    nearest: Floats
    """Each row's distance from that medoid."""
    may_tie: bool


class _Trial(NamedTuple):
    """A sample with its medoids, and how the whole table fares with them."""

    rows: Ints
    square: Floats
    medoids: Ints
    assigned: _Assignment
    total: float


def _best_sample(
    table: _Table, sampler: Sampler, k: int, count: int, like_pam: bool, trace: int
) -> _Trial:
    best, number = None, 0
    batch = 0 if trace else _screened_at_once(table, sampler.size, k, count)
    with Progress("clara: samples", count) as progress:
        while number < count:
            if best is not None and batch:
                passed = _pass_over(table, sampler, best, min(batch, count - number - 1), like_pam)
                number += passed
                progress.advance(passed)
            number += 1
            rows = sampler.draw(np.empty(0, dtype=np.int64) if best is None else best.medoids)
            square = table.square(rows)
            progress.advance()
            if np.isinf(square.max()):
                _report(trace, number, rows, rows[:0], np.inf)
                continue
            places = sample_medoids(square, k, like_pam)
            if table.stretch and np.count_nonzero(square[np.ix_(places, places)]) < k * (k - 1):
                depart(
                    "with NA, R can fail or crash on medoids that are no distance apart", R_FAILS
                )
            medoids = rows[places]
            if best is not None and np.array_equal(medoids, best.medoids):
                _report(trace, number, rows, medoids, best.total / sampler.n)
                continue
            assigned = table.assign(medoids)
            total = kernels.serial_sum(assigned.nearest)
            _report(trace, number, rows, medoids, total / sampler.n)
            if np.isinf(total):
                depart("R can fail when a row shares no column with any medoid", R_FAILS)
            if total < (np.inf if best is None else best.total):
                best = _Trial(rows, square, medoids, assigned, total)
    if best is None:
        raise RefusedError(
            "in every sample, some rows have no finite distance between them or to the medoids: "
            "drop the rows with most NA, raise `samples`, or change the unit of huge values"
        )
    return best


def _screened_at_once(table: _Table, size: int, k: int, count: int) -> int:
    """How many samples one call of `_pass_over` may take, or 0 where it does not apply or pay."""
    p, n = table.columns.shape
    is_plain = table.metric != kernels.JACCARD and not table.stretch and k > 1 and n >= kernels.WIDE
    terms = n * p * k + size * size * (p + k * k)
    if not is_plain or count < _SCREENS_FROM or terms > _TERMS_PER_PIECE:
        return 0
    return min(_LONGEST_BATCH, 16 * _TERMS_PER_PIECE // terms)


def _pass_over(table: _Table, sampler: Sampler, best: _Trial, most: int, like_pam: bool) -> int:
    """Draw and drop up to `most` samples, as long as they are no better. Returns how many."""
    size = sampler.size
    uniforms = sampler.coming(most * size * 3 // 2)  # Some will hit a row twice.
    passed, used = count_no_better(
        table.columns, table.metric, size, like_pam, best.medoids, best.total, uniforms, most
    )
    sampler.uniforms(used)
    return int(passed)


def _report(trace: int, number: int, rows: Ints, medoids: Ints, objective: float) -> None:
    if trace:
        print(f"sample {number}: objective {objective:g}")
    if trace > 1:
        print("  rows:", *rows + 1)
        print("  medoids:", *medoids + 1)


def _isolation(best: _Trial, farthest: Floats) -> Floats:
    """Each cluster's radius over the distance to the nearest other medoid, or -1 if that is 0."""
    places = np.searchsorted(best.rows, best.medoids)
    apart = best.square[np.ix_(places, places)]
    np.fill_diagonal(apart, np.inf)
    gap = apart.min(axis=1)
    return np.divide(farthest, gap, out=np.full(len(gap), -1.0), where=gap > 0)
