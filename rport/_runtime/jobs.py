"""Independent jobs, run on threads, or on the joblib backend that the user has chosen.

``joblib.parallel_config(backend="dask")`` spreads them over a cluster. A job draws nothing from
the caller's random stream, so results are the same wherever it runs.
"""

import sys
from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import Any, NamedTuple, TypeVar

from rport._core.errors import Departure, RWarning, depart, departures, held_warnings, warn
from rport._runtime.progress import Progress
from rport._runtime.threads import in_job, run_on_threads, thread_count

T = TypeVar("T")

_WORTH_THREADS = 0.004  # Seconds of work, below which starting threads costs more than it saves.


def runs_in_place(seconds: float) -> bool:
    """Whether work that takes about this long on one thread stays in the calling thread."""
    if in_job.get():
        return True
    return not _has_backend() and (seconds < _WORTH_THREADS or thread_count() == 1)


def worker_count() -> int:
    """How many jobs run at once."""
    from joblib import effective_n_jobs

    return max(1, int(effective_n_jobs(None))) if _has_backend() else thread_count()


def run_jobs(
    work: Callable[[Any, Any], T],
    data: Any,
    jobs: Sequence[Any],
    seconds: float,
    progress: Progress,
) -> list[T]:
    """Return ``[work(data, job) for job in jobs]``, with that loop's warnings and first error.

    `data` is the one large array, which a cluster is sent once. `seconds` is a rough guess of
    the time on one thread.
    """
    if len(jobs) == 1 or runs_in_place(seconds):
        values = []
        for job in jobs:
            values.append(work(data, job))
            progress.advance()
        return values
    run = _on_backend if _has_backend() else _on_threads
    return [outcome.deliver() for outcome in run(work, data, jobs, progress)]


class _Outcome(NamedTuple):
    """What a job did, to be told in the caller's thread."""

    value: Any
    error: Exception | None
    warnings: list[tuple[str, type[RWarning]]]
    departures: list[Departure]

    def deliver(self) -> Any:
        for message, category in self.warnings:
            warn(message, category)
        for reason, components in self.departures:
            depart(reason, *components)
        if self.error is not None:
            raise self.error
        return self.value


def _has_backend() -> bool:
    """Whether the user has chosen a backend other than threads. Then they have imported joblib."""
    joblib = sys.modules.get("joblib.parallel")
    if not hasattr(joblib, "Parallel"):
        return False
    backend, _ = joblib.get_active_backend(prefer="threads")  # type: ignore[union-attr]
    return not isinstance(backend, joblib.ThreadingBackend)  # type: ignore[union-attr]


def _on_threads(
    work: Callable[..., Any], data: Any, jobs: Sequence[Any], progress: Progress
) -> list[_Outcome]:
    failed: list[int] = []

    def attempt(number: int) -> _Outcome:
        if number > min(failed, default=number):  # The plain loop would not have come this far.
            return _Outcome(None, None, [], [])
        outcome = _attempt(work, data, jobs[number])
        if outcome.error is not None:
            failed.append(number)
        return outcome

    return run_on_threads(attempt, range(len(jobs)), thread_count(), progress, caller_works=False)


def _on_backend(
    work: Callable[..., Any], data: Any, jobs: Sequence[Any], progress: Progress
) -> list[_Outcome]:
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    streams = get_active_backend()[0].supports_return_generator
    pool = Parallel(return_as="generator" if streams else "list", verbose=0)
    outcomes = []
    # joblib scatters an array once only if it is an argument in its own right.
    for outcome in pool(delayed(_attempt)(work, data, job) for job in jobs):
        outcomes.append(outcome)
        progress.advance()
    return outcomes


def _attempt(work: Callable[..., Any], data: Any, job: Any) -> _Outcome:
    def attempt() -> _Outcome:
        in_job.set(True)
        warnings: list[tuple[str, type[RWarning]]] = []
        held_warnings.set(warnings)
        with departures() as reasons:
            try:
                return _Outcome(work(data, job), None, warnings, reasons)
            except Exception as error:
                return _Outcome(None, error, warnings, reasons)

    return copy_context().run(attempt)
