"""Clustering one table for several k, as R's loops do, and the spread within clusters."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import Matrix, frozen, read_matrix
from rport._core.types import Floats, Ints
from rport._kernels.pair_sums import sum_to_later_rows
from rport._runtime.jobs import run_jobs, runs_in_place
from rport._runtime.progress import Progress
from rport._runtime.threads import checkpoint, for_each, spans
from rport.base.random import RNG, resolve
from rport.cluster.agnes import agnes
from rport.cluster.diana import diana
from rport.stats.clusterer import Clusterer, clusterer, fast_sweep
from rport.stats.cutree import cutree
from rport.stats.hclust import hclust

F = TypeVar("F", bound=Callable[..., Any])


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


def sweeps_at_once(function: Callable[..., Any]) -> Callable[[F], F]:
    """Declare ``labels_by_k(x, ks, **arguments)`` to give `function`'s labels for all k together.

    This suits a function that draws no random numbers and cuts one tree.
    """

    def declare(labels_by_k: F) -> F:
        fast_sweep(function)(lambda _, *rest: _AllAtOnce(labels_by_k, *rest))
        return labels_by_k

    return declare


class _AllAtOnce(Clusterer):
    """Its function takes all k in one call."""

    predictable = True
    shares_work = True

    def labels(
        self, x: Matrix, ks: Sequence[int], rng: RNG, done: Callable[[], object] = checkpoint
    ) -> list[Ints]:
        found = self.function(self._table(x), list(ks), **self.arguments)
        return [np.asarray(labels) for labels in found]


def _cuts(build: Callable[..., Any], x: Any, ks: Sequence[int], **arguments: Any) -> list[Ints]:
    depart(
        "R gives k to a function that builds a tree as its second argument", WHOLE_RESULT, R_FAILS
    )
    return list(np.asarray(cutree(build(x, **arguments), ks)).reshape(-1, len(ks)).T)


def _hclust_of_rows(x: Any, **arguments: Any) -> Any:
    return hclust(data=x, **arguments)


sweeps_at_once(agnes)(partial(_cuts, agnes))
sweeps_at_once(diana)(partial(_cuts, diana))
sweeps_at_once(hclust)(partial(_cuts, _hclust_of_rows))


def _labels_for_one(
    method: Clusterer, index: Any, columns: Any, values: Floats, job: tuple[int, RNG]
) -> Ints:
    k, rng = job
    return method.labels(Matrix(frozen(np.asarray(values)), index, columns), [k], copy(rng))[0]
