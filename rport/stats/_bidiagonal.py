"""The SVD of a bidiagonal matrix by divide and conquer (Gu and Eisenstat 1995), as in LAPACK.

LAPACK's own driver, bdsdc, will not do. A merge passes a vector through untouched ("deflates" it)
if its coupling is below a tolerance, and the vector's sign depends on that. The tolerance is 64
eps in the LAPACK of the reference R, and 8 eps in others, such as those in SciPy's wheels. So the
tree is walked here, over LAPACK's leaves and merges, and each merge is given R's tolerance.

The signs also depend on the Givens rotations in the leaves. Where the library's are not those that
the option `lapack` asks for, `_qr_sweep` solves the leaves. LAPACK 3.9 has the tolerance of 8 eps.
"""

import math
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from rport._core.options import settings
from rport._core.types import Floats
from rport._runtime.lapack import call, checked, fortran, in_pieces
from rport._runtime.threads import spans
from rport.stats._qr_sweep import (
    Givens,
    givens_before_3_10,
    givens_since_3_10,
    rotate,
    rotate_to_upper,
    solve_by_sweeps,
)
from rport.stats._right_merge import merge_right

LEAF = 25  # The most rows that LAPACK solves without dividing.

_EPS = np.finfo(float).eps / 2  # LAPACK's.
_NEGLIGIBLE = 0.9 * _EPS
_FEWEST_COMPACT = 200  # For fewer rows, all the vectors take little longer than a few.
Node = tuple[int, int, int]  # The first row, the count of rows, and 1 if it has one more column.


class Factors(NamedTuple):
    """Singular values in decreasing order, with a column in `left` and `right` for each."""

    values: Floats
    left: Floats
    right: Floats


def library_has_signs() -> bool:
    """Whether the LAPACK at hand rotates as the one that the option `lapack` names."""
    return _wanted_givens() is _library_givens()


def bidiagonal_svd(
    diagonal: Floats, off_diagonal: Floats, upper: bool, left: bool = True
) -> Factors:
    """The SVD of the matrix that has `off_diagonal` above its diagonal, or else below it.

    Without `left`, the left vectors may be left out.
    """
    d, e = diagonal.copy(), off_diagonal.copy()
    if upper:
        return _upper_svd(d, e, left)
    rotations = rotate_to_upper(d, e, _wanted_givens())
    factors = _upper_svd(d, e)
    for i, (cosine, sine) in reversed(list(enumerate(rotations))):
        rotate(factors.left, i, cosine, -sine)
    return factors


def leading_right(diagonal: Floats, off_diagonal: Floats, count: int) -> Factors | None:
    """All values of an upper bidiagonal matrix and its first right vectors, in n² steps for each.

    lasda walks the same tree as `bidiagonal_svd`, with R's tolerance, and keeps each merge as its
    poles and weights. None where that saves nothing, or where the signs could differ.
    """
    n = len(diagonal)
    if n < _FEWEST_COMPACT or count > n // 8 or settings.lapack == "3.9" or not library_has_signs():
        return None
    scale = max(np.abs(diagonal).max(), np.abs(off_diagonal).max())
    if np.abs(off_diagonal[:-1]).min() <= _EPS * scale:  # The matrix falls into blocks.
        return None
    d, e = diagonal / scale, off_diagonal / scale
    np.copysign(np.maximum(np.abs(d), _NEGLIGIBLE), d, out=d)
    levels = _level_count(n) + 1

    def integers(columns: int) -> np.ndarray:
        return np.zeros(n * columns, np.intc)

    leaves = fortran(n, LEAF), n, fortran(n, LEAF + 1)
    secular = integers(1), *(fortran(n, width * levels) for width in (1, 2, 1, 2))
    deflations = integers(1), integers(2 * levels), n, integers(levels), fortran(n, 2 * levels)
    tree: tuple[Any, ...] = (*leaves, *secular, *deflations, np.zeros(n), np.zeros(n))
    checked("dlasda", 1, LEAF, n, 0, d, e, *tree, np.zeros(6 * n + (LEAF + 1) ** 2), integers(7))
    order = np.argsort(-d, kind="stable")
    chosen, right = fortran(n, count), fortran(n, count)
    chosen[order[:count], np.arange(count)] = 1.0

    def multiply(span: tuple[int, int]) -> None:
        source, target = chosen[:, slice(*span)], right[:, slice(*span)]
        work = np.zeros(n), integers(3)
        checked("dlalsa", 1, LEAF, n, source.shape[1], source, n, target, n, *tree, *work)

    in_pieces(multiply, spans(count, max(32, -(-count // 4))), "prcomp")
    return Factors(d[order] * scale, fortran(n, 0), right)


def _level_count(size: int) -> int:
    """How often a block is halved."""
    return int(math.log2(size / (LEAF + 1))) + 1 if size > LEAF else 0


def _upper_svd(d: Floats, e: Floats, left: bool = True) -> Factors:
    n = len(d)
    problem = _Problem(d, e)
    scale = max(np.abs(d).max(), np.abs(e).max())
    if n <= LEAF or not scale:
        if n == 1:
            return Factors(np.abs(d), np.copysign([[1.0]], d), np.ones((1, 1)))
        unit = np.ldexp(1.0, np.frexp(scale)[1] - 1)  # Sweeps take tiny entries for zeros.
        d /= unit
        e /= unit
        problem.solve_leaf((0, n, 0))
        d *= unit
        return problem.in_order()
    d /= scale
    e /= scale
    np.copysign(np.maximum(np.abs(d), _NEGLIGIBLE), d, out=d)
    ends = [*(np.flatnonzero(np.abs(e[: n - 1]) < _NEGLIGIBLE) + 1).tolist(), n]
    if not left and ends == [n] and n >= _FEWEST_COMPACT and settings.lapack != "3.9":
        problem.solve(0, n, merges_last=False)
        right = merge_right(d, e, problem.ranks, problem.right)
        order = np.argsort(-d, kind="stable")
        return Factors(d[order] * scale, fortran(n, 0), right[order].T)
    for first, stop in zip([0, *ends], ends, strict=False):
        if first < n - 1:
            problem.solve(first, stop - first)
    if d[-1] < 0:  # The last row stands alone, and its left vector takes the sign.
        d[-1], problem.left[-1, -1] = -d[-1], -1
    d *= scale
    return problem.in_order()


class _Problem:
    """The diagonal `d` and superdiagonal `e`, whose blocks are solved in place."""

    def __init__(self, d: Floats, e: Floats) -> None:
        self.n, self.d, self.e = len(d), d, e
        self.left, self.right = (np.eye(self.n, order="F") for _ in range(2))
        self.ranks = np.zeros(self.n, np.intc)  # Within each solved block, its increasing order.

    def in_order(self) -> Factors:
        order = np.argsort(-self.d, kind="stable")
        return Factors(self.d[order], self.left[:, order], self.right[order].T)

    def solve(self, first: int, size: int, merges_last: bool = True) -> None:
        levels = [[(first, size, 0)]]
        for _ in range(_level_count(size)):
            levels.append([half for node in levels[-1] for half in _halves(node)])
        for node in levels.pop():
            self.solve_leaf(node)
        keeps_tolerance = _has_wide_tolerance() or settings.lapack == "3.9"
        merge = partial(self.merge, widen=1 if keeps_tolerance else 8)
        for nodes in reversed(levels if merges_last else levels[1:]):
            if nodes[0][1] > 200:
                in_pieces(merge, nodes, "prcomp")
            else:
                for node in nodes:
                    merge(node)

    def solve_leaf(self, node: Node) -> None:
        at, size, extra = node
        left, right, n = self.left[at:, at:], self.right[at:, at:], self.n
        if library_has_signs():
            checked(
                "dlasdq",
                *("U", extra, size, size + extra, size, 0, self.d[at:], self.e[at:]),
                *(right, n, left, n, left, n, np.empty(4 * size + 4)),
            )
        else:
            rows, width = slice(at, at + size), size + extra
            vectors = left[:size, :size].T, right[:width, :width]
            solve_by_sweeps(self.d[rows], self.e[rows], *vectors, _wanted_givens())
        self.ranks[at : at + size] = np.arange(1, size + 1)

    def merge(self, node: Node, widen: int) -> None:
        """Join a node's solved halves, with `widen` times the library's tolerance.

        The tolerance follows the largest entry. The joining entry counts only through its product
        with one column of the vectors, so it can be made the largest while that column shrinks.
        """
        at, size, extra = node
        half, n, width = size // 2, self.n, size + extra
        alpha, beta = float(self.d[at + half]), float(self.e[at + half])
        largest = max(np.abs(self.d[at : at + size]).max(), abs(beta))
        factor = 1.0 if widen == 1 else float(widen * largest / abs(alpha))
        column = self.right[at : at + width, at + half]
        column /= factor
        checked(
            "dlasd1",
            *(half, size - half - 1, extra, self.d[at:], alpha * factor, beta),
            *(self.left[at:, at:], n, self.right[at:, at:], n, self.ranks[at:]),
            *(np.empty(4 * size, np.intc), np.empty(3 * width**2 + 2 * width)),
        )
        column *= factor


def _halves(node: Node) -> tuple[Node, Node]:
    first, size, extra = node
    return (first, size // 2, 1), (first + size // 2 + 1, size - size // 2 - 1, extra)


def _wanted_givens() -> Givens:
    return givens_before_3_10 if settings.lapack == "3.9" else givens_since_3_10


@cache
def _library_givens() -> Givens:
    cosine, sine, length = np.zeros((3, 1))
    call("dlartg", -1.0, 2.0, cosine, sine, length)
    return givens_before_3_10 if cosine[0] < 0 else givens_since_3_10


@cache
def _has_wide_tolerance() -> bool:
    """Whether the LAPACK at hand deflates a coupling of 24 eps."""
    probe = _Problem(np.array([0.5, 1, 0.25]), np.ones(3))
    probe.right[0, 1], probe.right[1, 0] = 24 * _EPS, -24 * _EPS
    probe.ranks[:] = 1
    probe.merge((0, 3, 0), widen=1)
    return bool(np.count_nonzero(probe.left[0]) == 1)
