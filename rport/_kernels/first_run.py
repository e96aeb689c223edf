"""Making the first run, which compiles its kernels, shorter and less of a mystery."""

import atexit
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from rport._core.options import settings
from rport._kernels import cache
from rport._kernels.fingerprint import fingerprint
from rport._runtime.progress import is_watched

_LONGEST_WAIT = 20  # Seconds. The second process may have been stopped.
_POLL = 0.01

_in_background: ContextVar[bool] = ContextVar("in_background", default=False)
_second_processes: list[subprocess.Popen[bytes]] = []


@contextmanager
def in_background() -> Iterator[None]:
    """For a process that compiles for another: it shows nothing, and starts no further one."""
    token = _in_background.set(True)
    try:
        yield
    finally:
        _in_background.reset(token)


@contextmanager
def notice(function: Callable[..., Any]) -> Iterator[None]:
    """Say on a terminal or in a notebook what is being compiled, and wipe the line afterwards."""
    if _in_background.get() or not is_watched():
        yield
        return
    line = f"rport is compiling {function.__module__.rpartition('.')[2]} for its first use..."
    print(line, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(" " * len(line), end="\r", file=sys.stderr, flush=True)


def from_second_process(
    function: Callable[..., Any], folders: Sequence[Path], name: str
) -> bytes | None:
    """A kernel that the cache lacks, if the second process has begun it: waiting is quicker."""
    claim = f"begun-{name}"
    if _in_background.get():
        cache.write(folders, claim, b"")
        return None
    compile_ahead(folders)
    if not _is_running() or cache.read(folders, claim) is None:
        return None
    deadline = time.monotonic() + _LONGEST_WAIT
    with notice(function):
        while cache.read(folders, name) is None and _is_running() and time.monotonic() < deadline:
            time.sleep(_POLL)
    return cache.read(folders, name)


def _is_running() -> bool:
    return any(process.poll() is None for process in _second_processes)


def compile_ahead(folders: Sequence[Path]) -> None:
    """At an installation's first compilation, let a second process compile the slowest kernels.

    It only fills the cache, and it ends with this process.
    """
    if _in_background.get() or settings.threads == 1:
        return
    marker = f"started-{_INSTALLATION}"
    # Where the marker cannot be stored, that process's work could not be either.
    if cache.read(folders, marker) is None and cache.write(folders, marker, b""):
        _start()


def _start() -> None:
    # A frozen or embedded Python may name the host program as its executable.
    if not Path(sys.executable or "").name.lower().startswith("python"):
        return
    with suppress(OSError):
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "rport._warm_up"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _second_processes.append(process)
        atexit.register(_end, process, os.getpid())


def _end(process: subprocess.Popen[bytes], parent: int) -> None:
    if os.getpid() == parent:  # A forked child inherits this handler.
        process.kill()
        process.wait()


_INSTALLATION = fingerprint(compile_ahead)
