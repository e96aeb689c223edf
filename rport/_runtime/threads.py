"""Running the pieces of one kernel call on threads.

Kernels release the GIL, and each piece is short, so Ctrl-C is seen between pieces. Threads last
for one call: nothing is left behind to break after a fork.
"""

import atexit
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TypeVar

from rport._core.options import settings
from rport._runtime.progress import Progress

T = TypeVar("T")

# Inside one of `_jobs`' jobs, an event that says when its result is no longer wanted.
abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


def checkpoint() -> None:
    """End a job that was abandoned. Only the main thread sees Ctrl-C itself."""
    if (event := abandoned.get()) is not None and event.is_set():
        raise KeyboardInterrupt


def thread_count() -> int:
    """The threads that one call may use, within the process's CPU affinity and quota."""
    if settings.threads == 1 or abandoned.get() is not None:
        return 1
    from joblib import cpu_count

    available = int(cpu_count())
    return min(settings.threads or available, available)


def for_each(work: Callable[[T], object], pieces: Sequence[T], title: str) -> None:
    """Call `work` on every piece, in no fixed order. One piece costs no more than a plain call.

    Cut the pieces by the input alone, never by the thread count, if the cut can change a result.
    """
    if len(pieces) == 1:
        work(pieces[0])
        return
    waiting = deque(pieces)
    failures: list[BaseException] = []

    def drain() -> None:
        try:
            while True:
                try:
                    piece = waiting.popleft()
                except IndexError:
                    return
                checkpoint()
                work(piece)
                progress.advance()
        except BaseException as failure:
            waiting.clear()
            failures.append(failure)

    with Progress(title, len(pieces)) as progress:
        count = min(thread_count(), len(pieces))
        helpers = [threading.Thread(target=drain, daemon=True) for _ in range(count - 1)]
        try:
            for helper in helpers:
                helper.start()
            drain()
        finally:
            waiting.clear()
        for helper in helpers:
            helper.join()
    if failures:
        raise failures[0]


def interruptible(job: Callable[[threading.Event], T]) -> T:
    """Run a job that cannot be cut into short pieces on a thread of its own, and wait for it.

    Ctrl-C ends the wait at once. The job is given an event that then tells it to stop when it can.
    """
    from concurrent.futures import Future, wait

    outcome: Future[T] = Future()
    unwanted = threading.Event()

    def work() -> None:
        try:
            outcome.set_result(job(unwanted))
        except BaseException as failure:
            outcome.set_exception(failure)

    try:
        threading.Thread(target=work, name=__name__, daemon=True).start()
        while wait([outcome], timeout=0.2).not_done:  # Windows interrupts no endless wait.
            pass
    finally:
        unwanted.set()
    return outcome.result()


@atexit.register
def _let_routines_end() -> None:
    """OpenBLAS frees its buffers at exit, which would crash a thread left by `interruptible`.

    A script that dies of Ctrl-C ends by the signal, which frees nothing, so it need not wait.
    """
    if isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) and not hasattr(sys, "ps1"):
        return
    for thread in threading.enumerate():
        if thread.name == __name__:
            thread.join()


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """Cut range(count) into (start, stop) pairs of `size` items, the last one shorter."""
    if 0 < count <= size:
        return [(0, count)]
    size = max(size, 1)
    return [(start, min(start + size, count)) for start in range(0, count, size)]
