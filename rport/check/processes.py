"""Child processes that end when this one does."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psutil

# Windows has only the first.
_ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)
]
_SIGNAL_STATUS = 128
_SECONDS_TO_DIE = 5


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Turn a request to end into `SystemExit`, so that every ``with`` block gets to clean up."""

    def end(number: int, _: object) -> None:
        for ending in taken:  # A second request must not break off the cleaning.
            signal.signal(ending, signal.SIG_IGN)
        sys.exit(_SIGNAL_STATUS + number)

    # A signal that is ignored, as under nohup, or that a program handles itself, is left alone.
    is_main = threading.current_thread() is threading.main_thread()
    taken = [s for s in _ENDING_SIGNALS if is_main and signal.getsignal(s) == signal.SIG_DFL]
    for ending in taken:
        signal.signal(ending, end)
    try:
        yield
    finally:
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
