"""R's ``kmeans`` and ``fitted``."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Literal, Self

import numpy as np
import pandas as pd

from rport._core.arguments import as_int, choice
from rport._core.errors import ExtraWarning, warn
from rport._core.inputs import (
    Matrix,
    frame,
    frozen,
    read_matrix,
    read_vector,
    require_finite,
    series,
)
from rport._core.labels import require_same_order
from rport._core.nan import mark_nan
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints, TableLike
from rport._format import value_text, vector_text
from rport._kernels.kmeans import CONVERGED, HARTIGAN_WONG
from rport.base.random import RNG, resolve
from rport.generics import Partition, as_partition, fitted, predict
from rport.stats._nearest import nearest_cluster
from rport.stats._rows import by_cluster, edited
from rport.stats.clusterer import Clusterer, fast_sweep
from rport.stats.kmeans_search import Search, first_rows, guess_seconds
from rport.stats.numbered import numbered

_OUT_OF_ITERATIONS = 2  # R's code in `ifault`.


@r_function("stats", draws=True, passable=True)
def kmeans(
    x: TableLike,
    centers: int | TableLike,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: Literal["Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"] | str = "Hartigan-Wong",
    trace: bool | int = False,
    *,
    rng: RNG | None = None,
) -> "KMeans":
    """Split the rows of `x` into clusters with a small sum of squares within them.

    R: ``kmeans(x, centers = 3, nstart = 25)``. rport: ``r.kmeans(x, centers=3, nstart=25)``.

    Parameters
    ----------
    x : table
        A row for each observation, with no NA or infinity. A vector is one column.
    centers : int or table
        The number of clusters, or a table with one distinct starting centre in each row. A vector
        is one column, and any single value is a number of clusters.
    iter_max : int
        The most iterations for one start.
    nstart : int
        How many sets of distinct rows to draw as starts. The first with the smallest `tot_withinss`
        wins. Given centres are the only start, and draw nothing.
    algorithm : {"Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"}
        "Lloyd" and "Forgy" are one algorithm.
    trace : bool or int
        True prints a line for each pass of Hartigan-Wong, and 2 prints more.
    rng : RNG, optional
        The stream to draw the starts from, in place of the one that `set_seed` seeds.

    Returns
    -------
    KMeans
        The best start's result. Its `cluster` holds a number from 1 for each row of `x`.

    Warns
    -----
    ConvergenceWarning
        For each start that ends badly, whether or not it wins: its iterations run out,
        Hartigan-Wong's quick-transfer stage takes 50 steps for each row (as it often does on large
        data without clusters), or Lloyd or MacQueen leave a cluster empty, with a NaN centre.

    Raises
    ------
    ValueError
        If there are more clusters than distinct rows, or values so large (from about 1e150) that
        sums of squares could overflow. In Hartigan-Wong, also for an empty cluster, and for as many
        clusters as rows.

    Notes
    -----
    `x` may have up to 2^31 - 1 rows. Input that is not a C-ordered float64 array is copied once.
    Beyond that, a call takes about 64 bytes a row, and 24 more for each start that runs at one
    time. Hartigan-Wong also holds a copy of a large, wide table at a quarter of its size.

    Starts are independent jobs. They run on threads once there is enough work, and
    ``r.options(threads=...)`` limits those. Under ``joblib.parallel_config(backend=...)`` they run
    on that backend, whatever their size. A Dask cluster is sent the data once for each call, and
    its workers need rport. All starts are drawn beforehand, so the result, the warnings and the
    stream afterwards are the same wherever the jobs run.

    Examples
    --------
    >>> import rport as r
    >>> flowers = r.scale(r.datasets.load("iris").drop(columns="Species"))
    >>> r.set_seed(12)
    >>> km = r.kmeans(flowers, centers=3, nstart=25)
    >>> km.size.tolist()
    [53, 50, 47]
    >>> len(flowers[km.cluster == 1])
    53
    """
    table, stream = read_matrix(x), resolve(rng)
    search = Search(table, iter_max, nstart, algorithm, trace)
    given = None if isinstance(centers, int) else read_matrix(centers, "centers")
    if given is None or given.values.size == 1:
        starts = search.draw(centers if given is None else given.values, stream)
        found = search.run(starts, with_totss=True)
    else:
        seeds = _checked_centres(given, table)
        search.check(len(seeds))
        if nstart != 1:
            warn("`nstart` has no effect, as `centers` gives the one start", ExtraWarning)
        found = search.run(np.arange(len(seeds))[None], seeds)
    best, k = found.best, len(found.best.sizes)
    totss = search.totss
    has_fault = found.fault != CONVERGED or (search.algorithm == HARTIGAN_WONG and k > 1)
    return KMeans(
        cluster=series(best.labels, table.index),
        centers=frame(mark_nan(best.centres), pd.RangeIndex(1, k + 1), table.columns),
        totss=totss,
        withinss=best.sums,
        tot_withinss=found.total,
        betweenss=mark_nan(totss - found.total),
        size=best.sizes,
        iter=found.iterations,
        ifault=found.fault if has_fault else None,
    )


@result
class KMeans(Result):
    """The result of `kmeans`. Cluster j, counted from 1, grew from starting centre j.

    Attributes
    ----------
    cluster : Series
        Each observation's cluster, from 1, with the index of the data.
    centers : DataFrame
        The clusters' means, indexed from 1.
    totss : float
        The sum of squares about the mean of all rows.
    withinss : array of float
        The sum of squares within each cluster.
    tot_withinss : float
        The total of `withinss`.
    betweenss : float
        ``totss - tot_withinss``.
    size : array of int
        The number of rows in each cluster.
    iter : int
        The iterations used, or ``iter_max + 1`` if they ran out.
    ifault : int or None
        2 if the iterations ran out, and 4 if the quick-transfer stage did. Otherwise 0 for
        Hartigan-Wong, and None for the other algorithms and for one cluster.

    Notes
    -----
    ``r.fitted(km)`` gives each observation's centre under the observation's own label, so
    ``x - r.fitted(km)`` is the residuals. It prints as in R, where a row is named by its cluster.
    ``r.fitted(km, "classes")`` gives `cluster`.

    Examples
    --------
    >>> import rport as r
    >>> km = r.kmeans([1, 2, 10, 12], centers=[1, 10])
    >>> km.cluster.tolist(), km.tot_withinss
    ([1, 1, 2, 2], 2.5)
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

    def from_r(self) -> Self:
        return edited(super().from_r(), centers=by_cluster(self.centers))

    def _text(self) -> str:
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
        if self.ifault == _OUT_OF_ITERATIONS:
            lines.append("Warning: did *not* converge in specified number of iterations")
        return "\n".join(lines)


@fitted.register(KMeans)
def _fitted(object: KMeans, method: str = "centers") -> pd.Series | pd.DataFrame:
    if choice(method, "method", ("centers", "classes")) == "classes":
        return object.cluster.copy()
    centres = pd.DataFrame(object.centers)
    labels, index = read_vector(object.cluster, "cluster")
    known = np.isin(labels, np.arange(1, len(centres) + 1))
    if not known.all():
        raise ValueError(
            f"`cluster` has the label {labels[known.argmin()]:g}, "
            f"but `centers` has rows 1 to {len(centres)}"
        )
    own_centres = centres.take(labels.astype(np.intp) - 1)
    rows = frame(own_centres.to_numpy(), index, own_centres.columns)
    return numbered(rows, own_centres.index)


@predict.register(KMeans)
def _predict(object: KMeans, newdata: TableLike | None = None) -> pd.Series:
    if newdata is None:
        return object.cluster.copy()
    return nearest_cluster(newdata, read_matrix(object.centers, "centers", derived=True))


@as_partition.register(KMeans)
def _as_partition(x: KMeans, name: str = "object") -> Partition:
    return Partition(x.cluster)


@fast_sweep(kmeans, takes={"iter_max", "nstart", "algorithm"})
class _KMeansSweep(Clusterer):
    """The table is checked once for all k, and the starts can be drawn ahead of the work."""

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
