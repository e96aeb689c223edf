"""The gap statistic of Tibshirani, Walther and Hastie (2001): ``clusGap`` and ``maxSE``."""

import math
import threading
from collections.abc import Callable
from contextlib import nullcontext
from copy import copy
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_float, as_int, choice
from rport._core.call import call_text
from rport._core.errors import RefusedError
from rport._core.inputs import (
    Matrix,
    as_pandas,
    frame,
    frozen,
    read_matrix,
    read_vector,
    require_finite,
    require_same_order,
    row_order,
)
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.result import Result, result
from rport._core.types import Floats
from rport._kernels.twister import fill_uniform
from rport._runtime.jobs import run_jobs, runs_in_place
from rport._runtime.progress import Progress
from rport.base.random import RNG, resolve
from rport.base.scale import scaling
from rport.cluster.sweep import Clusterer, clusterer, within_sum

_PARAMETERS = ("x", "FUNcluster", "K.max", "B", "d.power", "spaceH0", "verbose")
_RULES = ("firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax")
_WORTH_A_JOB = 0.002  # Seconds in kernels. Smaller references would only contend for the GIL.


@r_function("cluster", draws=True)
def clusGap(
    x: Any,
    FUNcluster: Callable[..., Any],
    K_max: int,
    B: int = 100,
    d_power: float = 1,
    spaceH0: str = "scaledPCA",
    verbose: bool | None = None,
    *,
    rng: RNG | None = None,
    **arguments: Any,
) -> "ClusGap":
    """Compare the spread within 1..K_max clusters with that in `B` sets of uniform data.

    R: ``clusGap(x, kmeans, K.max = 8, nstart = 20)``.
    rport: ``r.clusGap(x, r.kmeans, K_max=8, nstart=20)``.

    `FUNcluster` is called as ``FUNcluster(x, k, **arguments)``, and returns something with the
    component `cluster`. `verbose=True` prints R's dots and False nothing; by default a long run
    shows a progress bar.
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
        spread = simulated.var(axis=0, ddof=1) if count > 1 else np.full_like(observed, np.nan)
        columns = [observed, expected, expected - observed, np.sqrt((1 + 1 / count) * spread)]
    tab = frame(np.column_stack(columns), None, ["logW", "E.logW", "gap", "SE.sim"])
    return ClusGap(Tab=tab, call=call, spaceH0=space, n=n, B=count, FUNcluster=FUNcluster)


@r_function("cluster", copies=("names",))
def maxSE(f: Any, SE_f: Any, method: str = "firstSEmax", SE_factor: float = 1) -> int:
    """Return the place, from 1, of a maximum of `f`, allowing for its standard errors.

    R: ``maxSE(gap$Tab[, "gap"], gap$Tab[, "SE.sim"])``.
    rport: ``r.maxSE(gap.Tab["gap"], gap.Tab["SE.sim"])``.

    "globalmax" and "firstmax" are the highest and the first local maximum. "globalSEmax" and
    "firstSEmax" are the first value within `SE_factor` standard errors of those. "Tibs2001SEmax"
    is the first value within that many of the next one.
    """
    method = choice(method, "method", _RULES)
    values, errors = read_vector(f, "f").values, read_vector(SE_f, "SE_f").values
    if not 1 <= len(values) == len(errors):
        raise ValueError(
            f"`f` and `SE_f` need one length of 1 or more, not {len(values)} and {len(errors)}"
        )
    require_same_order(row_order(f), row_order(SE_f), "f", "SE_f")
    if not (errors >= 0).all():
        at = int((errors >= 0).argmin())
        raise ValueError(f"`SE_f` must be at least 0, but value {at + 1} is {errors[at]}")
    if (factor := as_float(SE_factor, "SE_factor")) < 0:
        raise ValueError(f"`SE_factor` must be at least 0, not {SE_factor}")
    with np.errstate(all="ignore"):
        lower = values - factor * errors
        if method == "Tibs2001SEmax":
            return _first_reaching(values[:-1], lower[1:])
        if method.startswith("first"):
            peak = _first_reaching(-np.diff(values), 0.0)
        elif np.isnan(values).all():
            raise RefusedError("`f` is all NA, and has no maximum")
        else:
            peak = int((values == np.nanmax(values)).argmax()) + 1
    return _first_reaching(values[: peak - 1], lower[peak - 1]) if "SE" in method else peak


@result
class ClusGap(Result):
    """The result of `clusGap`. `Tab` has a row for each k, from 1 to `K_max`."""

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
        from rport._format import value_text

        method = choice(method, "method", _RULES)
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
        return np.array([math.log(each) if each else -math.inf for each in spreads])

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
        axes = np.linalg.svd(scores, full_matrices=False).Vh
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


def _first_reaching(values: Floats, levels: Any) -> int:
    """The place of the first value at or above its level, or else the place after the last."""
    reached = values >= levels
    if reached.any():
        return int(reached.argmax()) + 1
    if not (values < levels).all():
        raise ValueError("`f` has NA or infinite values where the maximum has to be decided")
    return len(values) + 1
