"""Reduction to bidiagonal form, with the reflectors, signs and storage of LAPACK's gebrd.

gebrd waits for memory, since it reads the whole matrix twice for each column. A large matrix is
read once here, in pieces that its shape fixes. The reflections of a panel of columns are applied
together (Dongarra, Sorensen and Hammarling 1989, "Block reduction of matrices to condensed forms
for eigenvalue computations").
"""

import math
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np

from rport._core.types import Floats
from rport._kernels.bidiagonal import reflect_and_gather
from rport._kernels.simd import LANES
from rport._runtime.lapack import call, in_pieces, with_workspace
from rport._runtime.threads import checkpoint, spans, thread_count

_LARGE = 2**20  # For fewer values, gebrd is as fast, and needs no compiling.
_TAIL = 2**19  # The values that are left to gebrd at the end.
_PANEL = 24
_PIECES = 8
_TINY = 1e-280  # A smaller sum of squares, in a matrix of size 1, may have lost terms to underflow.


def bidiagonalize(matrix: Floats) -> Floats:
    """Overwrite a matrix in LAPACK's order with its reflectors.

    Returns four rows: the diagonal, the one beside it, and the left and the right reflectors' taus.
    """
    n, p = matrix.shape
    if matrix.size >= _LARGE:
        try:
            return _reduce_large(matrix) if n >= p else _reduce_large(matrix.T)[[0, 1, 3, 2]]
        except FloatingPointError:
            pass  # gebrd rescales each reflector, and so needs no more range than the matrix.
    out = np.zeros((4, min(n, p)))
    with_workspace("dgebrd", n, p, matrix, n, *out)
    return out


def _reduce_large(matrix: Floats) -> Floats:
    n, p = matrix.shape
    unit = np.ldexp(1.0, np.frexp(max(matrix.max(), -matrix.min()))[1] - 1)
    threads = min(thread_count(), _PIECES)
    # A step is too short to start threads for, so these last for the whole reduction.
    with ThreadPoolExecutor(threads, "rport") as pool:
        work = _Reduction(n, p, pool, threads)
        np.divide(matrix.T, unit, out=work.columns[:, :n])
        done = 0
        while (n - done) * (p - done) > _TAIL and p - done > 2 * _PANEL:
            work.reduce_panel(done)
            done += _PANEL
    tail, height = work.columns[done:, done:], work.columns.shape[1]
    with_workspace("dgebrd", n - done, p - done, tail, height, *work.out[:, done:])
    matrix[:] = work.columns[:, :n].T
    work.out[:2] *= unit
    return work.out


class _Reduction:
    """Within a panel, the matrix as reduced so far is ``columns.T - left.T @ right``."""

    def __init__(self, n: int, p: int, pool: Executor, threads: int) -> None:
        height = LANES * -(-n // LANES)
        self.columns, self.sums = _aligned_zeros(p, height), _aligned_zeros(_PIECES, height)
        self.left, self.right = _aligned_zeros(2 * _PANEL, height), np.zeros((2 * _PANEL, p))
        self.out = np.zeros((4, p))
        self.pool, self.shares = pool, np.array_split(np.arange(_PIECES), threads)

    def reduce_panel(self, first: int) -> None:
        p, height = self.columns.shape
        stop = first + _PANEL
        self.left[:] = 0
        for i in range(first, stop):
            checkpoint()
            self.reduce_column_and_row(i, 2 * (i - first))
        beyond = ~np.tri(_PANEL, p - first, 1, dtype=bool)
        np.copyto(self.columns[first:, first:stop].T, self.right[1::2, first:], where=beyond)

        def update(span: tuple[int, int]) -> None:
            at = stop + span[0]
            call(
                "dgemm",
                *("N", "T", height - stop, span[1] - span[0], 2 * _PANEL, -1.0),
                *(self.left[:, stop:], height, self.right[:, at:], p),
                *(1.0, self.columns[at:, stop:], height),
            )

        in_pieces(update, spans(p - stop, -(-(p - stop) // _PIECES)), "prcomp")

    def reduce_column_and_row(self, i: int, m: int) -> None:
        """Step `i`, which fills rows m and m + 1 of `left` and `right`."""
        columns, left, right, after = self.columns, self.left, self.right, slice(i + 1, None)
        u = left[m, i:]
        np.subtract(columns[i, i:], right[:m, i] @ left[:m, i:], out=u)
        diagonal, left_tau, _ = _make_reflector(u)
        columns[i, after] = u[1:]
        np.matmul(left[:m, i:] @ u, right[:m, after], out=right[m, after])
        np.matmul(left[:m, i], right[:m, after], out=right[m + 1, after])
        gathered = self.pass_over(i, left[m], left_tau, right[m : m + 2])

        v = right[m + 1, after]
        off_diagonal, right_tau, divisor = _make_reflector(v)
        # The pass multiplied by the row, and v is that row less `off_diagonal` in its first place.
        product = (gathered - off_diagonal * columns[i + 1, after]) / divisor
        product -= (right[: m + 1, after] @ v) @ left[: m + 1, after]
        np.multiply(product, right_tau, out=left[m + 1, after])
        self.out[:, i] = diagonal, off_diagonal, left_tau, right_tau

    def pass_over(self, i: int, u: Floats, tau: float, lines: Floats) -> Floats:
        edges = i + 1 + (len(self.columns) - i - 1) * np.arange(_PIECES + 1) // _PIECES

        def work(pieces: np.ndarray) -> None:
            # Going to and fro, a pass starts with what the last one left in the cache.
            in_order = pieces[::-1].copy() if i % 2 else pieces
            reflect_and_gather(self.columns, i, u, tau, edges, in_order, lines, self.sums)

        others = [self.pool.submit(work, share) for share in self.shares[1:]]
        work(self.shares[0])
        for other in others:
            other.result()
        return np.add.reduce(self.sums[:, i + 1 :])


def _make_reflector(x: Floats) -> tuple[float, float, float]:
    """Overwrite x with the v, starting with 1, for which I - tau v v' takes x to (beta, 0, ...).

    Returns beta, tau and the number by which x was divided.
    """
    first, rest = float(x[0]), x[1:]
    squares = float(rest @ rest)
    x[0] = 1.0
    if squares < _TINY:
        if rest.any():
            raise FloatingPointError
        return first, 0.0, 1.0
    beta = -math.copysign(math.sqrt(first * first + squares), first)
    rest /= first - beta
    return beta, (beta - first) / beta, first - beta


def _aligned_zeros(rows: int, width: int) -> Floats:
    """No vector of these straddles two cache lines."""
    memory = np.zeros(rows * width + LANES)
    skip = -(memory.ctypes.data // memory.itemsize) % LANES
    return memory[skip : skip + rows * width].reshape(rows, width)
