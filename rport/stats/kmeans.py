"""R's ``kmeans`` and ``fitted``."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import choice
from rport._core.errors import ExtraWarning, warn
from rport._core.inputs import (
    Matrix,
    frame,
    frozen,
    read_matrix,
    read_vector,
    require_finite,
    require_same_order,
    series,
)
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints
from rport._kernels.kmeans import CONVERGED, HARTIGAN_WONG, add_total_squares
from rport._runtime.threads import spans
from rport.base.random import RNG, resolve
from rport.generics import Partition, as_partition, fitted
from rport.stats.kmeans_search import Search, first_rows


@r_function("stats", draws=True, passable=True)
def kmeans(
    x: Any,
    centers: Any,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: str = "Hartigan-Wong",
    trace: bool | int = False,
    *,
    rng: RNG | None = None,
) -> "KMeans":
    """Split the rows of `x` into clusters with a small sum of squares within them.

    R: ``kmeans(x, centers = 3, nstart = 25)``. rport: ``r.kmeans(x, centers=3, nstart=25)``.

    `centers` is the number of clusters, or a table of starting centres. For a number, `nstart`
    sets of rows are drawn as starts, and the best result is kept. `algorithm` is
    "Hartigan-Wong", "Lloyd" (or "Forgy") or "MacQueen". `trace` prints Hartigan-Wong's passes.
    """
    table, stream = read_matrix(x), resolve(rng)
    search = Search(table, iter_max, nstart, algorithm, trace)
    given = None if isinstance(centers, int) else read_matrix(centers, "centers")
    if given is None or given.values.size == 1:
        found = search.run(search.draw(centers if given is None else given.values, stream))
    else:
        seeds = _checked_centres(given, table)
        search.check(len(seeds))
        if nstart != 1:
            warn("`nstart` has no effect, as `centers` gives the one start", ExtraWarning)
        found = search.run(np.arange(len(seeds))[None], seeds)
    best, k = found.best, len(found.best.sizes)
    totss = _total_squares(search.values)
    has_fault = found.fault != CONVERGED or (search.algorithm == HARTIGAN_WONG and k > 1)
    return KMeans(
        cluster=series(best.labels, table.index),
        centers=frame(best.centres, pd.RangeIndex(1, k + 1), table.columns),
        totss=totss,
        withinss=best.sums,
        tot_withinss=found.total,
        betweenss=totss - found.total,
        size=best.sizes,
        iter=found.iterations,
        ifault=found.fault if has_fault else None,
    )


@result
class KMeans(Result):
    """The result of `kmeans`. Clusters are numbered from 1.

    `ifault` is 2 if the iterations ran out and 4 if the quick-transfer stage did. Otherwise it
    is 0 for Hartigan-Wong, and None for the other algorithms and for one cluster.
    """

    r_class = ("kmeans",)

    cluster: pd.Series = component(rows=True)
    centers: pd.DataFrame
    totss: float
    withinss: Floats
    tot_withinss: float
    betweenss: float
    size: Ints
    iter: int
    ifault: int | None

    def _text(self) -> str:
        from rport._format import value_text, vector_text

        sizes = ", ".join(map(str, self.size))
        with np.errstate(all="ignore"):
            share = 100 * np.float64(self.betweenss) / self.totss
        percent = f"{share:5.1f}".replace("nan", "NaN").replace("inf", "Inf")
        lines = [
            f"K-means clustering with {len(self.size)} clusters of sizes {sizes}",
            "\nCluster means:",
            value_text(self.centers),
            "\nClustering vector:",
            value_text(self.cluster),
            "\nWithin cluster sum of squares by cluster:",
            value_text(self.withinss),
            f" (between_SS / total_SS = {percent} %)",
            "\nAvailable components:\n",
            vector_text(self.keys()),
        ]
        if self.ifault == 2:
            lines.append("Warning: did *not* converge in specified number of iterations")
        return "\n".join(lines)


@fitted.register(KMeans)
def _fitted(object: KMeans, method: str = "centers") -> Any:
    if choice(method, "method", ("centers", "classes")) == "classes":
        return object.cluster.copy()
    centres, labels = pd.DataFrame(object.centers), read_vector(object.cluster, "cluster").values
    known = np.isin(labels, np.arange(1, len(centres) + 1))
    if not known.all():
        raise ValueError(
            f"`cluster` has the label {labels[known.argmin()]:g}, "
            f"but `centers` has rows 1 to {len(centres)}"
        )
    return centres.take(labels.astype(np.intp) - 1)


@as_partition.register(KMeans)
def _as_partition(x: KMeans, name: str = "object") -> Partition:
    return Partition(x.cluster)


def _total_squares(values: Floats) -> float:
    carried = np.zeros(2)
    for first, last in spans(values.shape[1], 2**25 // len(values)):
        add_total_squares(values, first, last, carried)
    return float(carried[0])


def _checked_centres(centers: Matrix, x: Matrix) -> Floats:
    (k, width), (n, p) = centers.values.shape, x.values.shape
    if width != p:
        hint = "; a vector is one column, so give one centre as a row" if width == 1 else ""
        raise ValueError(f"`centers` has {width} columns, but `x` has {p}{hint}")
    if not 1 <= k <= n:
        raise ValueError(f"`centers` has {k} rows, and must have from 1 to the {n} of `x`")
    require_finite(centers, "centers")
    require_same_order(x.columns, centers.columns, "x.columns", "centers.columns")
    seeds = frozen(np.ascontiguousarray(centers.values))
    if len(first := first_rows(seeds)) < k:
        repeat = int(np.setdiff1d(np.arange(k), first)[0])
        raise ValueError(f"`centers` must be distinct, but {centers.row(repeat)} is a repeat")
    return seeds
