"""The gap statistic of Tibshirani, Walther and Hastie (2001): ``clusGap``."""

import math
import threading
from collections.abc import Callable
from contextlib import nullcontext
from copy import copy
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_float, as_int, choice
from rport._core.call import call_text
from rport._core.errors import RefusedError
from rport._core.inputs import Matrix, as_pandas, frame, frozen, read_matrix, require_finite
from rport._core.memory import require_memory
from rport._core.nan import mark_nan
from rport._core.registry import r_function
from rport._core.result import Result, result
from rport._core.types import Floats, TableLike
from rport._format import value_text
from rport._kernels.twister import fill_uniform
from rport._runtime.jobs import run_jobs, runs_in_place
from rport._runtime.progress import Progress
from rport.base.random import RNG, resolve
from rport.base.scale import scaling
from rport.cluster.max_se import RULES, maxSE
from rport.cluster.sweep import within_sum
from rport.stats._svd import singular_vectors
from rport.stats.clusterer import Clusterer, clusterer

_PARAMETERS = ("x", "FUNcluster", "K.max", "B", "d.power", "spaceH0", "verbose")
_WORTH_A_JOB = 0.002  # Seconds in kernels. Smaller references would only contend for the GIL.


@r_function("cluster", draws=True)
def clusGap(
    x: TableLike,
    FUNcluster: Callable[..., Any],
    K_max: int,
    B: int = 100,
    d_power: float = 1,
    spaceH0: Literal["scaledPCA", "original"] | str = "scaledPCA",
    verbose: bool | None = None,
    *,
    rng: RNG | None = None,
    **arguments: Any,
) -> "ClusGap":
    """Compare the spread within 1 to `K_max` clusters with that in sets of uniform data.

    R: ``clusGap(x, kmeans, K.max = 8, nstart = 20)``.
    rport: ``r.clusGap(x, r.kmeans, K_max=8, nstart=20)``.

    Parameters
    ----------
    x : table
        A row for each observation, with no NA or infinity.
    FUNcluster : callable
        `kmeans`, `pam`, `hcut` or a function of your own. It is called as
        ``FUNcluster(x, k, **arguments)`` for k from 2, with its own copy of the table: a DataFrame
        if you passed one, and otherwise an array. It returns an object or a dict with one label
        for each row under `cluster` or `clustering`. The tree of `agnes`, `diana` or `hclust` is
        built once, and cut for each k.
    K_max : int
        The largest number of clusters, 2 or more.
    B : int
        The number of reference sets.
    d_power : float
        The power of the Euclidean distances that make up the spread. The original paper has 2.
    spaceH0 : {"scaledPCA", "original"}
        The box that the references fill: along the principal axes, or along the columns.
    verbose : bool, optional
        True prints R's dots. False hides the progress bar that a long run shows on a terminal.
    rng : RNG, optional
        The stream for the references, and for all that `FUNcluster` draws through rport.
    **arguments
        Passed on to `FUNcluster`.

    Returns
    -------
    ClusGap
        The gap and its standard error for each k. `maxSE` chooses k from them.

    Notes
    -----
    rport cannot know what a function of your own draws, so it makes those calls one by one, in R's
    order and in your thread. With `kmeans`, `pam` (unless its starts are random) or `hcut`, or a
    ``functools.partial`` of one, the reference sets run as independent jobs, as the starts of
    `kmeans` do, and `hcut` builds one tree for all k.

    The spread takes time in proportion to the square of the number of rows, except for
    ``d_power=2``, and stores no distances. The principal axes come from LAPACK. Where another build
    flips an axis, or turns axes of equal variance, the references are another sample from a box
    that is just as valid.

    Examples
    --------
    >>> import rport as r
    >>> r.set_seed(1)
    >>> gap = r.clusGap(r.scale(r.datasets.load("USArrests")), r.pam, K_max=3, B=5)
    >>> r.print(gap.Tab["logW"])
    [1] 3.458369 3.135112 2.981802
    """
    call = call_text("clusGap", _PARAMETERS, f"x = x, FUNcluster = FUNcluster, K.max = {K_max}")
    given = as_pandas(x, "x")
    if given.ndim != 2:
        raise ValueError("`x` must be a table with rows and columns: give a vector as one column")
    table, stream = read_matrix(given), resolve(rng)
    n, p = table.values.shape
    if n < 1 or p < 1:
        raise ValueError(f"`x` must have rows and columns, but it is {n} x {p}")
    method = clusterer(FUNcluster, arguments, isinstance(given, pd.DataFrame))
    ks = range(2, as_int(K_max, "K_max", 2) + 1)
    if (count := as_int(B, "B")) != as_float(B, "B"):
        raise ValueError(f"`B` must be a whole number, not {B}")
    space = choice(spaceH0, "spaceH0", ("scaledPCA", "original"))
    dots = _Dots(count, verbose is not None and as_float(verbose, "verbose") != 0)
    _require_finite(table)
    require_memory(8 * n * (4 * p + len(ks)) + 4000 * count, "clusGap", "lower `K_max` or `B`")
    study = _Study(method, ks, as_float(d_power, "d_power"), n, table.columns)

    with stream.held() if method.predictable else nullcontext():
        dots.say(f"Clustering k = 1,2,..., K.max (= {ks[-1]}): .. ")
        observed = study.log_spreads(table, stream)
        dots.say(f'done\nBootstrapping, b = 1,2,..., B (= {count})  [one "." per sample]:\n')
        with Progress("clusGap", count) as bar:
            box = _bounding_box(table.values, space)
            simulated = _simulate(study, box, count, stream, bar if verbose is None else dots)

    with np.errstate(all="ignore"):
        expected = simulated.mean(axis=0)
        spread = np.full_like(observed, np.nan)
        if count > 1:
            spread = mark_nan(simulated.var(axis=0, ddof=1), expected)
        gap = mark_nan(expected - observed, expected, observed)
        columns = [observed, expected, gap, np.sqrt((1 + 1 / count) * spread)]
    tab = frame(np.column_stack(columns), None, ["logW", "E.logW", "gap", "SE.sim"])
    return ClusGap(Tab=tab, call=call, spaceH0=space, n=n, B=count, FUNcluster=FUNcluster)


@result
class ClusGap(Result):
    """The result of `clusGap`.

    Attributes
    ----------
    Tab : DataFrame
        A row for each k from 1, so that k is ``Tab.index + 1``, and four columns:

        - "logW": the log of the spread W, which is half the sum, over the clusters, of the sum of
          their pairs' distances over their size.
        - "E.logW": the mean of logW over the reference sets.
        - "gap": E.logW less logW.
        - "SE.sim": the references' standard deviation of logW, times sqrt(1 + 1/B). NaN for
          ``B=1``.
    call, spaceH0 : str
        The call, and the kind of box that the references filled.
    n, B : int
        The numbers of observations and of reference sets.
    FUNcluster : callable
        The clustering function.

    Notes
    -----
    ``r.print(gap, method=..., SE_factor=...)`` shows the k that `maxSE` chooses by that rule.

    Examples
    --------
    >>> import rport as r
    >>> r.clusGap(r.datasets.load("USArrests"), r.pam, K_max=2, B=2).Tab.columns.tolist()
    ['logW', 'E.logW', 'gap', 'SE.sim']
    """

    r_class = ("clusGap",)
    # The reference sets are turned by a singular value decomposition.
    r_allows = (
        allow.sums("Tab$logW", at_least=1),
        allow.lapack("Tab$E.logW", "Tab$gap", "Tab$SE.sim", at_least=1),
    )

    Tab: pd.DataFrame
    call: str
    spaceH0: str
    n: int
    B: int
    FUNcluster: Any

    def __getstate__(self) -> dict[str, Any]:
        """`FUNcluster` is often a lambda, which pickle alone cannot store."""
        from joblib import wrap_non_picklable_objects

        return vars(self) | {"FUNcluster": wrap_non_picklable_objects(self.FUNcluster, False)}

    def _text(self, *, method: str = "firstSEmax", SE_factor: float = 1) -> str:
        method = choice(method, "method", RULES)
        gap, errors = self.Tab["gap"], self.Tab["SE.sim"]
        # R fails to print a result without standard errors, such as that of B = 1.
        known = not (gap.isna().any() or errors.isna().any())
        best = maxSE(gap, errors, method, SE_factor) if known else "NA"
        factor = f", SE.factor={SE_factor:g}" if "SE" in method else ""
        return (
            f'Clustering Gap statistic ["clusGap"] from call:\n{self.call}\n'
            f"B={self.B} simulated reference sets, k = 1..{len(gap)}; "
            f'spaceH0="{self.spaceH0}"\n'
            f" --> Number of clusters (method '{method}'{factor}): {best}\n{value_text(self.Tab)}"
        )


class _Study(NamedTuple):
    """What is done alike to the data and to each reference set."""

    method: Clusterer
    ks: range
    power: float
    n: int
    columns: pd.Index | None

    def log_spreads(self, x: Matrix, rng: RNG) -> Floats:
        groupings = [np.zeros(self.n, np.int64), *self.method.labels(x, self.ks, rng)]
        spreads = [0.5 * within_sum(x.values, labels, self.power) for labels in groupings]
        return np.array([math.log(spread) if spread else -math.inf for spread in spreads])

    def reference(self, box: Floats, means: Floats, rng: RNG) -> Matrix:
        low, width, axes = box[:, :1], box[:, 1:2], box[:, 2:]
        points = np.zeros((len(box), self.n))
        with rng.held() as state:
            for axis in width.nonzero()[0]:  # As in runif, an empty range uses no draws.
                fill_uniform(state, points[axis])
        points *= width
        points += low
        values = points.T @ axes if axes.size else np.ascontiguousarray(points.T)
        values += means
        return Matrix(frozen(values), None, self.columns)

    def replicate(self, means: Floats, box: Floats, rng: RNG) -> Floats:
        return self.log_spreads(self.reference(box, means, rng), rng)


class _Dots:
    """R's account of its progress."""

    def __init__(self, total: int, shown: bool) -> None:
        self._total, self._shown, self._done = total, shown, 0
        self._lock = threading.Lock()

    def say(self, text: str) -> None:
        if self._shown:
            print(text, end="", flush=True)

    def advance(self) -> None:
        with self._lock:
            self._done += 1
            ends_line = self._done % 50 == 0 or self._done == self._total
            self.say(f". {self._done} \n" if ends_line else ".")


def _require_finite(x: Matrix) -> None:
    try:
        require_finite(x)
    except ValueError as error:
        raise RefusedError(f"{error}: no reference data can be drawn for it") from None


def _bounding_box(values: Floats, space: str) -> tuple[Floats, Floats]:
    """The box that references are drawn in, and the means that they are then shifted by.

    The box has a row for each axis: its lower end, its width and, if rotated, its direction.
    """
    means = np.asarray(scaling(Matrix(values, None, None), True, False)[0])
    scores = values - means
    axes = np.empty((len(means), 0))
    if space == "scaledPCA":
        axes = singular_vectors(scores, 0, min(scores.shape)).right.T
        scores = scores @ axes.T
    low, high = scores.min(axis=0), scores.max(axis=0)
    return np.column_stack([low, high - low, axes]), means


def _simulate(
    study: _Study, bounds: tuple[Floats, Floats], count: int, rng: RNG, progress: Any
) -> Floats:
    """log W for each reference set and k. A job draws its set anew from where the stream stood."""
    (box, means), method = bounds, study.method
    shape = study.n, len(means)
    seconds = method.seconds(shape, study.ks) + study.n**2 * (len(means) + 8) * 1e-10
    seconds = seconds * count if seconds > _WORTH_A_JOB else 0.0
    if not method.predictable or runs_in_place(seconds):
        rows = []
        for _ in range(count):
            rows.append(study.replicate(means, box, rng))
            progress.advance()
        return np.array(rows)
    streams = []
    for _ in range(count):
        streams.append(copy(rng))
        method.rehearse(study.reference(box, means, rng), study.ks, rng)
    return np.array(run_jobs(partial(_replicate, study, means), box, streams, seconds, progress))


def _replicate(study: _Study, means: Floats, box: Floats, rng: RNG) -> Floats:
    return study.replicate(means, box, copy(rng))  # A cluster may run a job twice.
