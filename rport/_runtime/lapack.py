"""Long BLAS and LAPACK work that Ctrl-C can stop and whose bits do not depend on threads.

A threaded BLAS cuts its sums by the number of threads. So BLAS is held to one thread while a job
runs, and the job spreads pieces of a fixed size over rport's own threads.
"""

import ctypes
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

from rport._core.types import Floats
from rport._runtime.threads import checkpoint, for_each, interruptible, spans

T = TypeVar("T")
U = TypeVar("U")

SMALL = 4000  # No BLAS starts threads for a matrix of this many values.
_QUICK = 250_000  # Any factorization of this many values ends well within a second.
_WORTH_SHARING = 2**24  # Fewer operations take no longer than starting a thread.
_LONGEST_SHARE = 384


def run(job: Callable[[], T], size: int) -> T:
    """Run a job on a matrix of `size` values.

    LAPACK cannot be interrupted, so a long job gets a thread of its own while the caller waits.
    After Ctrl-C that thread finishes the routine that it is in, and then stops.
    """
    if size <= SMALL:
        with np.errstate(all="ignore"):
            return job()
    _libraries()  # Imports in a cancelled thread could hold up the caller's.

    def work() -> T:
        with _serial_blas.held(), np.errstate(all="ignore"):
            return job()

    return work() if size <= _QUICK else interruptible(work)


def in_pieces(work: Callable[[T], U], pieces: Sequence[T], title: str) -> list[U]:
    """`for_each`, for pieces that call BLAS within `run`."""

    def with_serial_blas(piece: T) -> U:
        _serial_blas.join()
        return work(piece)

    return for_each(with_serial_blas, pieces, title)


def shares(count: int, operations_each: int) -> list[tuple[int, int]]:
    """Cut the columns or rows of a product into equal spans, whose number is a power of 2.

    Each span packs the other factor anew, so they are as long as a few threads allow.
    """
    pieces = 2 if count >= 16 and count * operations_each >= _WORTH_SHARING else 1
    while pieces > 1 and count > pieces * _LONGEST_SHARE:
        pieces *= 2
    return spans(count, 8 * -(-count // (8 * pieces)))


def call(name: str, *arguments: str | int | float | np.ndarray) -> None:
    """Call a BLAS or LAPACK routine by its Fortran argument list, without the GIL.

    SciPy's Python wrappers lack several of the routines, and most of them keep the GIL.
    """
    checkpoint()
    _routine(name)(*map(_pointer, arguments))


def checked(name: str, *arguments: str | int | float | np.ndarray) -> None:
    """Call a routine whose last argument, left out here, is INFO."""
    info = np.zeros(1, np.intc)
    call(name, *arguments, info)
    if info[0]:
        raise np.linalg.LinAlgError(f"LAPACK's {name} failed with code {info[0]}")


def with_workspace(name: str, *arguments: str | int | float | np.ndarray) -> None:
    """Call a routine whose last arguments, left out here, are WORK, LWORK and INFO."""
    wanted = np.zeros(1)
    checked(name, *arguments, wanted, -1)
    size = max(int(wanted[0]), 1)
    checked(name, *arguments, np.empty(size), size)


def fortran(rows: int, columns: int) -> Floats:
    """A matrix of zeros in LAPACK's memory order."""
    return np.zeros((rows, columns), order="F")


def leading(matrix: Floats) -> int:
    """The leading dimension of a matrix, or a part of one, in LAPACK's memory order."""
    return max(matrix.strides[1] // matrix.itemsize, len(matrix))


def _pointer(value: str | int | float | np.ndarray) -> Any:
    if isinstance(value, np.ndarray):
        return ctypes.c_void_p(value.ctypes.data)
    if isinstance(value, str):
        return value.encode()
    return ctypes.byref(ctypes.c_double(value) if isinstance(value, float) else ctypes.c_int(value))


@cache
def _routine(name: str) -> Any:
    from numba.extending import get_cython_function_address
    from scipy import show_config
    from scipy.linalg import cython_blas

    if show_config(mode="dicts")["Build Dependencies"]["blas"].get("cython blas ilp64"):
        raise ImportError(
            "this SciPy was built to give its LAPACK 64-bit integers, and rport passes 32-bit "
            "ones: install SciPy from PyPI or conda-forge"
        )
    module = "cython_blas" if name in cython_blas.__pyx_capi__ else "cython_lapack"
    return ctypes.CFUNCTYPE(None)(get_cython_function_address(f"scipy.linalg.{module}", name))


@cache
def _libraries() -> list[Any]:
    import scipy.linalg  # noqa: F401  # Its BLAS must be loaded to be found.
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


class _SerialBlas:
    """Most BLAS have one thread count for the process: the last job to end restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs = 0
        self._before: list[int] = []

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._jobs:
                self._before = [library.num_threads for library in _libraries()]
            self._jobs += 1
        try:
            self.join()
            yield
        finally:
            with self._lock:
                self._jobs -= 1
                if not self._jobs:
                    _set_threads(self._before)

    def join(self) -> None:
        """Called by every thread of a job, since a BLAS built on OpenMP has a count for each."""
        with self._lock:
            if self._jobs:
                _set_threads([1] * len(self._before))

    def forget_other_threads(self) -> None:
        self._lock = threading.Lock()
        if self._jobs:
            self._jobs = 0
            _set_threads(self._before)


def _set_threads(counts: list[int]) -> None:
    for library, count in zip(_libraries(), counts, strict=True):
        if library.num_threads != count:
            # threadpoolctl 3.8 silently obeys only the first thread that set the count.
            release = getattr(library, "clear_controlling_thread", lambda force: None)
            release(force=True)
            library.set_num_threads(count)
            release(force=True)


_serial_blas = _SerialBlas()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_serial_blas.forget_other_threads)
