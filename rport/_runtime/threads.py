"""The one way to run work on threads, and the one way to cancel it.

Kernels release the GIL, and each piece of work is short, so Ctrl-C is seen between pieces. Only the
main thread sees it. It cancels the threads that it started, which stop at their next `checkpoint`.
Threads last for one call: nothing is left behind to break after a fork.
"""

import atexit
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from rport._core.options import settings
from rport._runtime.progress import Progress

T = TypeVar("T")
U = TypeVar("U")

_WAKE_SECONDS = 0.2  # Windows cannot interrupt an endless wait.

# An event for each call of `run_on_threads` that this code is inside. Setting one cancels it.
_cancellations: ContextVar[tuple[threading.Event, ...]] = ContextVar("cancellations", default=())

# Whether this code is in one of several jobs (see `jobs`), which between them fill the CPUs.
in_job: ContextVar[bool] = ContextVar("in_job", default=False)


def checkpoint() -> None:
    """Raise KeyboardInterrupt if the result of this thread's work is no longer wanted."""
    for cancelled in _cancellations.get():
        if cancelled.is_set():
            raise KeyboardInterrupt


def thread_count() -> int:
    """The threads that one call may use, within the process's CPU affinity and quota."""
    if settings.threads == 1 or in_job.get():
        return 1
    from joblib import cpu_count

    available = int(cpu_count())
    return min(settings.threads or available, available)


def for_each(work: Callable[[T], U], pieces: Sequence[T], title: str) -> list[U]:
    """Return ``[work(piece) for piece in pieces]``, made on threads. Each piece must be short.

    One piece costs no more than a plain call. Cut the pieces by the input alone, never by the
    thread count, if the cut can change a result.
    """
    if len(pieces) == 1:
        return [work(pieces[0])]
    with Progress(title, len(pieces)) as progress:
        return run_on_threads(work, pieces, thread_count(), progress, caller_works=True)


def interruptible(work: Callable[[], U]) -> U:
    """Run work that cannot be cut into short pieces. Ctrl-C ends the wait for it at once."""
    if in_job.get():  # A job has a thread of its own already.
        return work()
    return run_on_threads(lambda _: work(), [None], 1, None, caller_works=False)[0]


def run_on_threads(
    work: Callable[[T], U],
    pieces: Sequence[T],
    threads: int,
    progress: Progress | None,
    *,
    caller_works: bool,
) -> list[U]:
    """Return ``[work(piece) for piece in pieces]``, or raise that loop's first error.

    With `caller_works`, the calling thread is one of the `threads`. Otherwise it only waits, and so
    stays free for Ctrl-C. The threads see the caller's context variables.
    """
    waiting = deque(enumerate(pieces))
    results: list[Any] = [None] * len(pieces)
    failures: dict[int, BaseException] = {}
    cancelled = threading.Event()

    def take_pieces(caught: type[BaseException]) -> None:
        _cancellations.set((*_cancellations.get(), cancelled))
        while True:
            try:
                number, piece = waiting.popleft()
            except IndexError:
                return
            try:
                checkpoint()
                results[number] = work(piece)
                if progress is not None:
                    progress.advance()
            except caught as failure:
                waiting.clear()
                failures[number] = failure

    count = min(threads, len(pieces)) - caller_works
    workers = [_Worker(lambda: take_pieces(BaseException)) for _ in range(count)]
    try:
        for worker in workers:
            worker.start()
        if caller_works:
            copy_context().run(take_pieces, Exception)  # Ctrl-C passes, and ends the call at once.
        for worker in workers:
            worker.wait()
    finally:
        cancelled.set()
    if failures:
        raise failures[min(failures)]
    return results


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """Cut range(count) into (start, stop) pairs of `size` items, the last one shorter."""
    if 0 < count <= size:
        return [(0, count)]
    size = max(size, 1)
    return [(start, min(start + size, count)) for start in range(0, count, size)]


class _Worker(threading.Thread):
    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__(name="rport", daemon=True)
        self._work, self._caller_context = work, copy_context()
        self._finished = threading.Event()

    def run(self) -> None:
        try:
            self._caller_context.run(self._work)
        finally:
            self._finished.set()

    def wait(self) -> None:
        """Not `join`: before Python 3.13, Ctrl-C there marks a running thread as ended."""
        while not self._finished.wait(_WAKE_SECONDS):
            pass


@atexit.register
def _wait_for_cancelled_threads() -> None:
    """OpenBLAS frees its buffers at exit, which would crash a thread that is still in LAPACK.

    A script that dies of Ctrl-C ends by the signal, which frees nothing, so it need not wait.
    """
    if isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) and not hasattr(sys, "ps1"):
        return
    for thread in threading.enumerate():
        if isinstance(thread, _Worker):
            thread.wait()
