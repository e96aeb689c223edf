"""Reductions to bidiagonal and tridiagonal form, with the reflectors of LAPACK's gebrd and sytrd.

gebrd reads the whole matrix twice for each column, and neither routine can use threads without
letting them change bits. A large matrix is read once here, in pieces that its shape fixes.
"""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rport._core.types import Floats
from rport._kernels import turns
from rport._kernels.aligned import aligned_zeros
from rport._kernels.bidiagonal import reduce_to_bidiagonal
from rport._kernels.reflector import GROUP, TINY
from rport._kernels.simd import LANES
from rport._kernels.tridiagonal import reduce_to_tridiagonal
from rport._runtime.lapack import checked, with_workspace
from rport._runtime.threads import checkpoint, run_on_threads, thread_count
from rport.stats._reflectors import Reflectors

_LARGE = 400**2  # For fewer values, LAPACK takes milliseconds, and needs no compiling.
_LEAST_PIECE = 2**15  # Values.
_BATCH = 2**26  # Values that are passed over between two looks for Ctrl-C.


class Reduced(NamedTuple):
    """The matrix is left @ B @ right.T. `off_diagonal` ends with a 0."""

    diagonal: Floats
    off_diagonal: Floats
    left: Reflectors
    right: Reflectors


def bidiagonalize(matrix: Floats) -> Reduced:
    """B is upper bidiagonal, or lower for a wide matrix. `matrix` may be overwritten."""
    n, p = matrix.shape
    if matrix.size >= _LARGE and (found := _bidiagonalize_large(matrix if n >= p else matrix.T)):
        return found if n >= p else found._replace(left=found.right, right=found.left)
    matrix = np.asfortranarray(matrix)
    diagonal, off_diagonal, left_taus, right_taus = np.zeros((4, min(n, p)))
    with_workspace("dgebrd", n, p, matrix, n, diagonal, off_diagonal, left_taus, right_taus)
    left, right = (matrix, matrix.T[1:]) if n >= p else (matrix[1:], matrix.T)
    return Reduced(
        diagonal, off_diagonal, Reflectors(left, left_taus), Reflectors(right, right_taus)
    )


def tridiagonalize(matrix: Floats) -> Reduced:
    """B is tridiagonal, and `left` is `right`. Only the lower triangle of `matrix` is read."""
    n = len(matrix)
    size = _padded(n + 1)
    columns, out = aligned_zeros((size, size), float), np.zeros((3, n))
    np.copyto(columns[:n, :n], matrix.T, where=np.tri(n, dtype=bool).T)
    unit = _unit(columns)
    columns /= unit
    row, column = np.tril_indices(LANES, -1)
    corners = np.arange(0, size, LANES)[:, None]
    columns[corners + row, corners + column] = columns[corners + column, corners + row]
    state = (columns, aligned_zeros((3, size), float), out)
    _run_steps(reduce_to_tridiagonal, state, n, lambda done: (n - done) ** 2 // 2)
    reflectors = Reflectors(columns.T[1:n, :n], out[2])
    return Reduced(out[0] * unit, out[1] * unit, reflectors, reflectors)


def square_root(diagonal: Floats, off_diagonal: Floats) -> tuple[Floats, Floats] | None:
    """The upper bidiagonal B whose B'B is this tridiagonal matrix, if it is positive definite."""
    pivots, ratios = diagonal.copy(), off_diagonal.copy()
    try:
        checked("dpttrf", len(pivots), pivots, ratios)
    except np.linalg.LinAlgError:
        return None
    return np.sqrt(pivots), ratios * np.sqrt(pivots)


def _bidiagonalize_large(matrix: Floats) -> Reduced | None:
    """None if a row is so short that products with it may underflow, as gebrd's do not."""
    n, p = matrix.shape
    height, width, unit = _padded(n), _padded(p), _unit(matrix)
    columns, rows = aligned_zeros((p + -p % GROUP, height), float), aligned_zeros((p, width), float)
    np.divide(matrix.T, unit, out=columns[:p, :n])
    vectors, out = (
        (aligned_zeros((3, height), float), aligned_zeros((2, width), float)),
        np.zeros((4, p)),
    )
    state = (columns, rows, *vectors, out)
    _run_steps(reduce_to_bidiagonal, state, p, lambda done: (n - done) * (p - done))
    diagonal, off_diagonal, left_taus, right_taus = out
    if not (np.abs(off_diagonal[right_taus != 0]) > TINY).all():
        return None
    left, right = Reflectors(columns.T[:n, :p], left_taus), Reflectors(rows.T[1:p], right_taus)
    return Reduced(diagonal * unit, off_diagonal * unit, left, right)


def _run_steps(
    kernel: Any, state: tuple[Floats, ...], steps: int, values_left: Callable[[int], int]
) -> None:
    sums = aligned_zeros((turns.MOST_SHARES, state[0].shape[1]), float)
    done, threads = 0, _power_of_2(thread_count())
    while done < steps:
        checkpoint()
        size = max(values_left(done), 1)
        pieces = min(_power_of_2(size // _LEAST_PIECE), turns.MOST_SHARES)
        stop = min(steps, done + 1 + min(_BATCH // size, max((steps - done) // 3, 64)))
        _run_batch(kernel, (*state, sums[:pieces]), (done, stop), min(threads, pieces))
        done = stop


def _run_batch(kernel: Any, state: tuple[Floats, ...], span: tuple[int, int], threads: int) -> None:
    board, shares = np.zeros(turns.BOARD, np.int64), deque(range(threads))

    def work(_: int) -> None:
        share = (
            shares.popleft()
        )  # The first to start leads, so Ctrl-C leaves none without a leader.
        try:
            kernel(*state, board, share, threads, *span)
        finally:
            if not share:
                board[turns.DISMISSED] = 1

    run_on_threads(work, range(threads), threads, None, caller_works=True)


def _power_of_2(most: int) -> int:
    return 1 << (max(most, 1).bit_length() - 1)


def _unit(matrix: Floats) -> float:
    """A power of 2 near the largest entry."""
    return float(np.ldexp(1.0, np.frexp(max(matrix.max(), -matrix.min()))[1] - 1))


def _padded(size: int) -> int:
    """An odd number of whole vectors, so that neighbouring columns fall in different cache sets."""
    return LANES * (-(-size // LANES) | 1)
