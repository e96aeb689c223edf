"""Clustering one table for several k, as R's loops do, and the spread within clusters."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_int
from rport._core.errors import RefusedError
from rport._core.inputs import (
    Matrix,
    as_pandas,
    frame,
    frozen,
    read_matrix,
    require_same_order,
    row_order,
)
from rport._core.types import Floats, Ints
from rport._kernels.pair_sums import sum_to_later_rows
from rport._runtime.jobs import run_jobs, runs_in_place
from rport._runtime.progress import Progress
from rport._runtime.threads import checkpoint, for_each, spans
from rport.base.random import RNG, resolve, using
from rport.stats.kmeans import kmeans
from rport.stats.kmeans_search import Search, guess_seconds


def sweep(
    x: Any,
    FUNcluster: Callable[..., Any],
    ks: Sequence[int],
    arguments: Mapping[str, Any],
    rng: RNG | None = None,
    title: str = "clustering",
) -> list[Ints]:
    """The labels of ``FUNcluster(x, k, **arguments)`` for each k, drawing as a plain loop does."""
    table, stream = read_matrix(x), resolve(rng)
    method = clusterer(FUNcluster, arguments, isinstance(x, pd.DataFrame))
    seconds = method.seconds(table.values.shape, ks)
    with Progress(title, len(ks)) as progress:
        if method.shares_work or not method.predictable or runs_in_place(seconds):
            return method.labels(table, ks, stream, progress.advance)
        with stream.held():
            streams = method.rehearse(table, ks, stream)
        work = partial(_labels_for_one, method, table.index, table.columns)
        return run_jobs(work, table.values, list(zip(ks, streams, strict=True)), seconds, progress)


def within_sum(values: Floats, labels: Any, power: float = 1.0) -> float:
    """Sum, over the clusters, the distances^power of all their pairs, over their size."""
    n, p = values.shape
    labels = np.asarray(labels)
    if labels.shape != (n,):
        raise ValueError(f"there are {labels.size} labels for {n} rows")
    order = labels.argsort(kind="stable")
    labels = labels[order]
    edges = np.concatenate(([0], (labels[1:] != labels[:-1]).nonzero()[0] + 1, [n]))
    firsts, sizes = edges[:-1], edges[1:] - edges[:-1]
    columns = np.ascontiguousarray(values.T[:, order])
    if power == 2:  # This is the sum of squares about the means.
        with np.errstate(all="ignore"):
            columns -= columns[:, firsts].repeat(sizes, axis=1)  # A far origin would cost digits.
            columns -= (np.add.reduceat(columns, firsts, axis=1) / sizes).repeat(sizes, axis=1)
            return float(np.square(columns, out=columns).sum())
    ends, sums = edges[1:].repeat(sizes), np.empty(n)
    cost = int(sizes.max()) * (p + (8 if power == 1 else 200))
    for_each(
        lambda span: sum_to_later_rows(columns, ends, float(power), *span, sums),
        spans(n, 2**27 // max(cost, 1)),
        "distances within clusters",
    )
    return float((sums / sizes.repeat(sizes)).sum())


class Clusterer:
    """Any function. What it draws is unknown, so it is called in order, in the caller's thread."""

    predictable = False  # Whether `rehearse` can tell its draws, so that jobs can run anywhere.
    shares_work = False  # Whether all k together cost little more than one.

    def __init__(self, function: Any, arguments: dict[str, Any], as_frame: bool) -> None:
        self.function, self.arguments, self.as_frame = function, arguments, as_frame

    def labels(
        self, x: Matrix, ks: Sequence[int], rng: RNG, done: Callable[[], object] = checkpoint
    ) -> list[Ints]:
        """The labels for each k. `done` is called after each."""
        found = []
        fit = self._fitter(x, rng)
        for k in ks:
            found.append(fit(k))
            done()
        return found

    def rehearse(self, x: Matrix, ks: Sequence[int], rng: RNG) -> list[RNG]:
        """Make the draws of `labels` and nothing else. Return the stream as each k finds it."""
        return [rng] * len(ks)

    def seconds(self, shape: tuple[int, ...], ks: Sequence[int]) -> float:
        """A rough guess of the time that `labels` spends in kernels."""
        return shape[0] ** 2 * (shape[1] + 20 * len(ks)) * 1e-10

    def _fitter(self, x: Matrix, rng: RNG) -> Callable[[int], Ints]:
        def fit(k: int) -> Ints:
            with using(rng):
                return _labels_of(self.function(self._table(x), k, **self.arguments), x)

        return fit

    def _table(self, x: Matrix) -> Any:
        values = x.values.copy(order="K")  # As in R, the function may change its own copy.
        return frame(values, x.index, x.columns) if self.as_frame else values


class _KMeans(Clusterer):
    predictable = True

    def rehearse(self, x: Matrix, ks: Sequence[int], rng: RNG) -> list[RNG]:
        search, streams = Search(x, **self.arguments), []
        for k in ks:
            streams.append(copy(rng))
            search.draw(k, rng)
        return streams

    def seconds(self, shape: tuple[int, ...], ks: Sequence[int]) -> float:
        count = as_int(self.arguments.get("nstart", 1), "nstart")
        return sum(guess_seconds(shape, k) for k in ks) * count

    def _fitter(self, x: Matrix, rng: RNG) -> Callable[[int], Ints]:
        search = Search(x, **self.arguments)
        return lambda k: search.run(search.draw(k, rng)).best.labels


class _WithoutDraws(Clusterer):
    predictable = True


class _AllAtOnce(_WithoutDraws):
    """A function whose attribute `labels_by_k` does the whole sweep, as one tree does."""

    shares_work = True

    def labels(
        self, x: Matrix, ks: Sequence[int], rng: RNG, done: Callable[[], object] = checkpoint
    ) -> list[Ints]:
        found = self.function.labels_by_k(self._table(x), list(ks), **self.arguments)
        return [np.asarray(each) for each in found]


def clusterer(function: Any, arguments: Mapping[str, Any], as_frame: bool) -> Clusterer:
    """Pick the quickest way to call `function` that gives its answers and makes its draws."""
    if not callable(function):
        raise TypeError(f"`FUNcluster` must be a function such as rport.kmeans, not {function!r}")
    given = dict(arguments)
    if type(function) is partial and not function.args:
        function, given = function.func, function.keywords | given
    if function is kmeans and given.keys() <= {"iter_max", "nstart", "algorithm"}:
        return _KMeans(function, given, as_frame)
    # A decorator copies the attributes of the function that it wraps, but may change its answer.
    if not hasattr(function, "__wrapped__"):
        if hasattr(function, "labels_by_k"):
            return _AllAtOnce(function, given, as_frame)
        is_pam = getattr(function, "__module__", None) == "rport.cluster.pam"
        if is_pam and given.keys() <= {"metric", "stand", "do_swap", "variant", "pamonce"}:
            return _WithoutDraws(partial(_pam_labels, function), given, False)
    return Clusterer(function, given, as_frame)


def _pam_labels(pam: Callable[..., Any], x: Any, k: int, **arguments: Any) -> dict[str, Any]:
    return {"cluster": pam(x, k, cluster_only=True, **arguments)}


def _labels_for_one(
    method: Clusterer, index: Any, columns: Any, values: Floats, job: tuple[int, RNG]
) -> Ints:
    k, rng = job
    return method.labels(Matrix(frozen(np.asarray(values)), index, columns), [k], copy(rng))[0]


def _labels_of(fit: Any, x: Matrix) -> Ints:
    """R's ``fit$cluster``, which finds pam's `clustering` too, as whole numbers."""
    parts = fit if isinstance(fit, Mapping) else {}
    found = (parts.get(name, getattr(fit, name, None)) for name in ("cluster", "clustering"))
    given = next((each for each in found if each is not None), None)
    if given is None:
        raise TypeError(
            "`FUNcluster` must return a result with the component `cluster`, such as "
            f'{{"cluster": labels}}, but it returned a {type(fit).__name__}'
        )
    labels = as_pandas(given, "cluster")
    if labels.shape != (len(x.values),):
        raise RefusedError(
            f"`FUNcluster` returned labels of shape {labels.shape} for {len(x.values)} rows, "
            "and R would recycle them"
        )
    rows = pd.RangeIndex(len(labels)) if x.index is None else x.index
    require_same_order(rows, row_order(labels), "x", "cluster")
    if isinstance(labels.dtype, np.dtype) and labels.dtype.kind in "iu":
        return np.array(labels, dtype=np.int64)
    codes = pd.factorize(labels, sort=True)[0] + 1
    if not codes.all():
        raise RefusedError(
            f"`FUNcluster` returned no label for {x.row(int(codes.argmin()))}, "
            "which R would silently leave out"
        )
    return codes
