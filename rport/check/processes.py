"""Child processes that end when this one does."""

import _thread
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from rport._runtime.interrupts import ENDING_SIGNALS

_SIGNAL_STATUS = 128
_SECONDS_TO_DIE = 5
_SECONDS_TO_REPEAT = 0.02


class _Ending(SystemExit):
    """A signal has asked this process to end."""


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Turn a request to end into `SystemExit`, so that every ``with`` block gets to clean up."""

    def end(number: int, _: object) -> None:
        for ending in taken:  # A second request must not break off the cleaning.
            signal.signal(ending, signal.SIG_IGN)
        raise _Ending(_SIGNAL_STATUS + number)

    def repeat_if_lost(lost: Any) -> None:
        """Python drops what is raised in a callback or a finalizer, and every import has some."""
        if lost.exc_type is _Ending:
            number = lost.exc_value.code - _SIGNAL_STATUS
            signal.signal(number, end)
        elif lost.exc_type is KeyboardInterrupt:
            number = signal.SIGINT
        else:
            return report_lost(lost)
        threading.Timer(_SECONDS_TO_REPEAT, _thread.interrupt_main, [number]).start()

    # A signal that is ignored, as under nohup, or that a program handles itself, is left alone.
    is_main = threading.current_thread() is threading.main_thread()
    taken = [s for s in ENDING_SIGNALS if is_main and signal.getsignal(s) == signal.SIG_DFL]
    for ending in taken:
        signal.signal(ending, end)
    report_lost = sys.unraisablehook
    if taken:
        sys.unraisablehook = repeat_if_lost
    try:
        yield
    finally:
        if taken:
            sys.unraisablehook = report_lost
        for ending in taken:
            signal.signal(ending, signal.SIG_DFL)


@contextmanager
def child_process(command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[Any]"]:
    """`subprocess.Popen`, but an exception in the block ends the child and all that it started."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
            process.wait()
        except BaseException:
            _kill_with_descendants(process)
            raise


def _kill_with_descendants(process: "subprocess.Popen[Any]") -> None:
    descendants = []
    if process.poll() is None:
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
    if sys.platform != "win32":
        # The group also holds background processes, such as a cluster's, that lost their parent.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()
    process.wait()
    if sys.platform == "win32":  # Their files cannot be removed until they have gone.
        psutil.wait_procs(descendants, _SECONDS_TO_DIE)
