"""The search behind `kmeans`: drawing starts as R does, running them, and keeping the best."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rport._core.arguments import as_float, as_int, choice
from rport._core.errors import ConvergenceWarning, ExtraWarning, RefusedError, warn
from rport._core.inputs import Matrix, frozen, require_finite
from rport._core.memory import require_memory
from rport._core.types import Floats, Ints
from rport._kernels import centres, kmeans
from rport._kernels.aligned import aligned_zeros
from rport._kernels.rounded import LARGEST
from rport._kernels.rows import mark_first_rows
from rport._kernels.simd import LANES
from rport._kernels.sums_of_squares import add_total_squares
from rport._runtime.jobs import run_jobs, runs_in_place, worker_count
from rport._runtime.progress import Progress
from rport._runtime.threads import checkpoint, in_job, spans
from rport.base.random import RNG
from rport.base.sampling import draw_uniformly
from rport.stats.kmeans_screen import Rounded, new_screen, round_table, screen_pays

ALGORITHMS = {
    "Hartigan-Wong": kmeans.HARTIGAN_WONG,
    "Lloyd": kmeans.LLOYD,
    "Forgy": kmeans.LLOYD,
    "MacQueen": kmeans.MACQUEEN,
}
_LEADING_COLUMNS = 8  # These mostly show that all the rows of a wide table differ.
_VALUES_PER_CALL = 2**25  # Few enough that Ctrl-C is seen soon.
_SAFE = 1e140  # No sum of squares of numbers below this can overflow.


class Best(NamedTuple):
    """The best of some starts, and for every start its `ifault` and whether a cluster is empty."""

    labels: Ints
    centres: Floats
    sums: Floats
    sizes: Ints
    endings: Ints


class Found(NamedTuple):
    best: Best
    total: float
    iterations: int
    fault: int


class _Batch(NamedTuple):
    seeds: Floats | None  # None stands for the data, which a cluster has already.
    starts: Ints
    algorithm: int
    iter_max: int
    trace: int
    rounded: Rounded | None
    reached: list[float]  # The highest `to_beat` so far, which threads share. It only saves time.


class Search:
    """One table and kmeans' settings. A sweep over k shares the work that k does not change."""

    def __init__(
        self,
        x: Matrix,
        iter_max: Any = 10,
        nstart: Any = 1,
        algorithm: Any = "Hartigan-Wong",
        trace: Any = False,
    ) -> None:
        self.algorithm = ALGORITHMS[choice(algorithm, "algorithm", tuple(ALGORITHMS))]
        self.trace = as_int(trace, "trace", 0)
        if self.trace and self.algorithm != kmeans.HARTIGAN_WONG:
            warn("`trace` has no effect, as only Hartigan-Wong reports its passes", ExtraWarning)
        self.x, self._iter_max, self._nstart = x, iter_max, nstart
        self._checked = False
        n, p = x.values.shape
        if n >= 2**31:
            raise ValueError(f"`x` has {n:,} rows, and kmeans takes at most {2**31 - 1:,}")
        copied = 0 if x.values.flags.c_contiguous else 8 * p
        require_memory(n * (copied + 64), f"kmeans on {n:,} rows", "cluster a sample of them")
        self.values = frozen(np.ascontiguousarray(x.values))

    def draw(self, k: Any, rng: RNG) -> Ints:
        """The rows of each start. Checks come between the draws where R's do."""
        k = as_int(k, "centers")
        count = as_int(self._nstart, "nstart")
        if count == 1 and as_float(self._nstart, "nstart") != 1:
            raise ValueError(f"`nstart` must be 1, or 2 or more, not {self._nstart}")
        n = len(self.values)
        if k > n:
            raise ValueError(f"`centers` asks for {k} clusters, but `x` has only {n} rows")
        require_memory(24 * k * count, f"Drawing {count:,} starts", "lower `nstart`")
        with rng.held() as state:
            if count == 1:
                rows = draw_uniformly(state, n, k, False)
                if k == 1 or len(first_rows(frozen(self.values[rows]))) == k:
                    self.check(k)
                    return rows.reshape(1, k)
            if k > (size := len(self._distinct)):
                raise ValueError(
                    f"`centers` asks for {k} clusters, but `x` has only {size} distinct rows"
                )
            try:
                self.check(k)
            except (TypeError, ValueError):
                draw_uniformly(state, size, k, False)
                raise
            return self._distinct[draw_uniformly(state, size, k, False, count)].reshape(count, k)

    def check(self, k: int) -> None:
        self.iter_max = as_int(self._iter_max, "iter_max")
        if not self._checked:
            self._require_summable()
            self._checked = True
        if k == len(self.values) > 1 and self.algorithm == kmeans.HARTIGAN_WONG:
            raise ValueError(
                f"Hartigan-Wong needs fewer `centers` than the {k} rows of `x`; "
                '`algorithm="Lloyd"` takes as many'
            )

    def run(self, starts: Ints, seeds: Floats | None = None, with_totss: bool = False) -> Found:
        """Run every start, with R's warnings, and return the first of the best.

        `with_totss` lets the first thread that runs out of starts find `totss` meanwhile.
        """
        count, k = starts.shape
        if seeds is not None:
            self._require_within_reach(seeds)
        algorithm = self.algorithm
        if k == 1:  # Every start ends alike, with the sums that MacQueen's algorithm gives.
            algorithm, starts, count = kmeans.MACQUEEN, starts[:1], 1
        screened = algorithm == kmeans.HARTIGAN_WONG and screen_pays(self.values, k)
        largest = (
            self._largest if seeds is None else max(self._largest, np.abs(seeds).max(initial=0))
        )
        rounded = self._rounded if screened and largest < LARGEST else None
        batch = _Batch(seeds, starts, algorithm, self.iter_max, self.trace, rounded, [0.0])
        seconds = count * guess_seconds(self.values.shape, k)
        if count == 1 or self.trace or runs_in_place(seconds):
            found = [_run_batch(self.values, batch)]
        else:
            # More batches share the work out better, but each holds its labels until the end.
            n, workers = len(self.values), worker_count()
            size = -(-count // max(workers, min(8 * workers, 2**24 // n)))
            running = min(count, workers)
            require_memory(
                24 * n * running, f"Running {running} starts at once", "use fewer threads"
            )
            batches = [batch._replace(starts=starts[a:b]) for a, b in spans(count, size)]
            jobs = [*batches, None] if with_totss else batches
            with Progress("kmeans", len(jobs)) as progress:
                done = run_jobs(_run_job, self.values, jobs, seconds, progress)
            found = done[: len(batches)]
            if with_totss:
                self.totss = done[-1]
        for outcome in found:
            if outcome.best.endings.any():
                self._report(outcome.best.endings)
        return min(found, key=lambda outcome: outcome.total)

    @cached_property
    def totss(self) -> float:
        return _total_squares(self.values)

    @cached_property
    def _distinct(self) -> Ints:
        if self.values.shape[1] > 2 * _LEADING_COLUMNS:
            rows = first_rows(frozen(self.values[:, :_LEADING_COLUMNS].copy()))
            if len(rows) == len(self.values):
                return rows
        return first_rows(self.values)

    @cached_property
    def _largest(self) -> float:
        return float(max(self.values.max(initial=0), -self.values.min(initial=0)))

    @cached_property
    def _rounded(self) -> Rounded:
        return round_table(self.values)

    def _require_summable(self) -> None:
        values, largest = self.values, self._largest
        if not largest < _SAFE:
            require_finite(self.x)
            with np.errstate(over="ignore"):
                spread = np.square(np.ptp(values, axis=0) + largest * 2.0**-40).sum()
                if np.isinf(len(values) * spread):
                    raise RefusedError(
                        f"`x` has values as large as {largest:.3g}, so that sums of squares "
                        "overflow, and R would return arbitrary clusters: scale `x` first"
                    )

    def _require_within_reach(self, seeds: Floats) -> None:
        with np.errstate(over="ignore"):
            if np.abs(seeds).max(initial=0) < _SAFE:
                return
            low, high = self.values.min(axis=0), self.values.max(axis=0)
            if np.isinf(np.square(np.maximum(seeds - low, high - seeds)).sum(axis=1)).all():
                raise RefusedError(
                    "`centers` are all so far from `x` that squared distances overflow, "
                    "and R would assign rows arbitrarily"
                )

    def _report(self, endings: Ints) -> None:
        advice = "a cluster is empty: try other starting `centers`"
        for fault, empty in endings.tolist():
            if fault == kmeans.EMPTY:
                raise ValueError(advice)
            if empty:
                warn(advice, ConvergenceWarning)
            if fault == kmeans.OUT_OF_ITERATIONS:
                unit = "iteration" if self.iter_max == 1 else "iterations"
                warn(
                    f"kmeans did not converge in {self.iter_max} {unit}: raise `iter_max`",
                    ConvergenceWarning,
                )
            elif fault == kmeans.OUT_OF_STEPS:
                warn(
                    "kmeans stopped early: the Quick-TRANSfer stage reached its limit of "
                    f"{kmeans.STEPS_PER_ROW} steps a row; other algorithms have no such limit",
                    ConvergenceWarning,
                )


def guess_seconds(shape: tuple[int, ...], k: int) -> float:
    """Roughly, the time of one start."""
    return shape[0] * (shape[1] + 16) * (k + 8) * 3e-10


def first_rows(values: Floats) -> Ints:
    """The numbers of the rows that R's ``unique`` keeps."""
    n, p = values.shape
    table = np.zeros(1 << (n + n // 2).bit_length(), np.int64)
    first = np.empty(n, bool)
    for start, stop in spans(n, 2**24 // (p + 8)):
        mark_first_rows(values, start, stop, table, first)
    return first.nonzero()[0]


def _run_job(values: Any, batch: _Batch | None) -> Any:
    values = frozen(np.asarray(values))
    return _total_squares(values) if batch is None else _run_batch(values, batch)


def _total_squares(values: Floats) -> float:
    carried = np.zeros(2)
    for first, last in spans(values.shape[1], _VALUES_PER_CALL // len(values)):
        checkpoint()
        add_total_squares(values, first, last, carried)
    return float(carried[0])


def _run_batch(values: Floats, batch: _Batch) -> Found:
    seeds = values if batch.seeds is None else frozen(batch.seeds)
    count, k = batch.starts.shape
    run, best = _workspace(len(values), values.shape[1], k, count)
    screen = None if batch.rounded is None else new_screen(batch.rounded, k)
    arguments = (values, seeds, frozen(batch.starts), batch.algorithm, batch.iter_max, run, screen)
    turns = 1 if batch.trace else max(1, 2**28 // (centres.BLOCK * (values.shape[1] + 8) * (k + 8)))
    now = run.now[0]
    with Progress("kmeans", count) as progress:
        while (begun := now["start"]) < count:
            checkpoint()
            now["to_beat"] = max(now["to_beat"], batch.reached[0])
            kmeans.advance(*arguments, best, turns)
            if batch.trace:
                _trace(run, len(values), batch.trace)
            if not in_job.get():
                progress.advance(int(now["start"] - begun))
    total = float(now["least"])
    batch.reached[0] = max(batch.reached[0], now["to_beat"])
    return Found(best, total, int(now["best_iteration"]), int(best.endings[now["best"], 0]))


def _workspace(n: int, p: int, k: int, count: int) -> tuple[centres.Run, Best]:
    width = -(-p // LANES) * LANES
    sizes = (k * width, k * width, width * LANES, k * LANES, -(-n // LANES) * LANES + LANES)
    require_memory(8 * (sum(sizes) + k * p), f"kmeans with {k:,} centres", "ask for fewer")
    means, anchors, tile, squares, wake_at = _aligned(sizes)
    run = centres.Run(
        centres=means.reshape(k, width),
        anchors=anchors,
        tile=tile,
        squares=squares,
        clusters=np.zeros(k, centres.CLUSTER),
        labels=np.zeros(len(wake_at), np.uint32),
        seconds=np.zeros(len(wake_at), np.uint32),
        wake_at=wake_at,
        awake=np.zeros(centres.BLOCK + 2 * LANES, np.uint32),
        now=np.zeros(1, centres.NOW),
    )
    integers = (np.empty(shape, np.int64) for shape in (n, k, (count, 2)))
    labels, members, endings = integers
    return run, Best(labels, np.empty((k, p)), np.empty(k), members, endings)


def _aligned(sizes: tuple[int, ...]) -> list[NDArray[np.float64]]:
    """Zeros, cut into whole vectors that each lie in one cache line."""
    memory, at = aligned_zeros((sum(sizes),), np.float64), 0
    return [memory[at : (at := at + size)] for size in sizes]


def _trace(run: centres.Run, n: int, level: int) -> None:
    now, k = run.now[0], len(run.clusters)
    if now["stage"] == kmeans.OPTIMAL_DONE:
        print(f"KMNS(*, k={k}): iter={now['iteration']:3d}, indx={now['quiet']}")
    elif now["stage"] == kmeans.QUICK_DONE:
        steps = now["steps"] + n
        changes = "".join(f" {step}" for step in run.clusters["changed_until"])
        details = f", NCP[1:{k}]={changes}" if level > 1 else ""
        print(f" QTRAN(): istep={steps}, icoun={steps - now['last_move']}{details}")
