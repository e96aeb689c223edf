"""The SVD of a bidiagonal matrix by divide and conquer (Gu and Eisenstat 1995), as in LAPACK.

LAPACK's own driver, bdsdc, will not do. A merge passes a vector through untouched ("deflates" it)
if its coupling is below a tolerance, and the vector's sign depends on that. The tolerance is 64
eps in the LAPACK of the reference R, and 8 eps in others, such as those in SciPy's wheels. So the
tree is walked here, over LAPACK's leaves and merges, and each merge is given R's tolerance.
The large merges are those of `_merge`.

The signs also depend on the Givens rotations in the leaves. Where the library's are not those that
the option `lapack` asks for, `_qr_sweep` solves the leaves. LAPACK 3.9 has the tolerance of 8 eps.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rport._core.options import settings
from rport._core.types import Floats
from rport._runtime.lapack import call, checked, fortran, in_pieces
from rport.stats._merge import Merge
from rport.stats._qr_sweep import (
    Givens,
    givens_before_3_10,
    givens_since_3_10,
    rotate,
    rotate_to_upper,
    solve_by_sweeps,
)

LEAF = 25  # The most rows that LAPACK solves without dividing.

_EPS = np.finfo(float).eps / 2  # LAPACK's.
_NEGLIGIBLE = 0.9 * _EPS
_LARGE = 400  # For fewer rows, LAPACK's merges take milliseconds, and need no compiling.
_MOST_FOR_LAPACK = 100  # In a large matrix, the rows up to which its merges are still the quicker.
_FEWEST_TO_SHARE = 1200
Keep = Callable[[Floats], int]  # How many vectors are wanted, given the singular values.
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
    diagonal: Floats, off_diagonal: Floats, upper: bool, left: bool = True, keep: Keep = len
) -> Factors:
    """The SVD of the matrix that has `off_diagonal` above its diagonal, or else below it.

    Only the first `keep` vectors are returned. Without `left`, the left ones may be left out.
    """
    d, e = diagonal.copy(), off_diagonal.copy()
    rotations = [] if upper else rotate_to_upper(d, e, _wanted_givens())
    factors = _upper_svd(d, e, left, keep)
    if left:
        for i, (cosine, sine) in reversed(list(enumerate(rotations))):
            rotate(factors.left, i, cosine, -sine)
    return factors


def _level_count(size: int) -> int:
    """How often a block is halved."""
    return int(math.log2(size / (LEAF + 1))) + 1 if size > LEAF else 0


def _upper_svd(d: Floats, e: Floats, with_left: bool, keep: Keep) -> Factors:
    n = len(d)
    scale = max(np.abs(d).max(), np.abs(e).max())
    if n == 1:
        return Factors(np.abs(d), np.copysign([[1.0]], d), np.ones((1, 1)))
    if n <= LEAF or not scale:
        unit = np.ldexp(1.0, np.frexp(scale)[1] - 1)  # Sweeps take tiny entries for zeros.
        leaf = _Problem(d / unit, e / unit)
        leaf.solve_leaf((0, n, 0))
        return _in_order(leaf.d * unit, leaf.left.T, leaf.right, keep)
    d /= scale
    e /= scale
    np.copysign(np.maximum(np.abs(d), _NEGLIGIBLE), d, out=d)
    ends = [*(np.flatnonzero(np.abs(e[: n - 1]) < _NEGLIGIBLE) + 1).tolist(), n]
    tree = _Tree(d, e, np.eye(n) if with_left else None, np.eye(n))
    blocks = [(first, stop - first, 0) for first, stop in pairwise([0, *ends]) if first < n - 1]
    last_merges = [tree.solve(block, _level_count(block[1])) for block in blocks]
    if d[-1] < 0:  # The last row stands alone, and its left vector takes the sign.
        d[-1] = -d[-1]
        if tree.left is not None:
            tree.left[-1, -1] = -1
    values = np.sort(d)[::-1]
    count = keep(values * scale)
    for merge in filter(None, last_merges):
        merge.make_vectors(values[count - 1] if count else np.inf)
    factors = _in_order(d, tree.left, tree.right, lambda _: count)
    return factors._replace(values=factors.values * scale)


def _in_order(values: Floats, left: Floats | None, right: Floats, keep: Keep) -> Factors:
    """From vectors in rows."""
    order = np.argsort(-values, kind="stable")
    kept = order[: keep(values[order])]
    return Factors(
        values[order], fortran(len(values), 0) if left is None else left[kept].T, right[kept].T
    )


class _Tree(NamedTuple):
    """The diagonal `d` and superdiagonal `e`, and the vectors of their solved blocks, in rows."""

    d: Floats
    e: Floats
    left: Floats | None
    right: Floats

    def solve(self, node: Node, levels: int) -> Merge | None:
        """Solve a block. If a Merge is returned, it has yet to make its vectors."""
        at, size, extra = node
        rows, columns = slice(at, at + size), slice(at, at + size + extra)
        left = None if self.left is None else self.left[rows, rows]
        if size <= _MOST_FOR_LAPACK or len(self.d) < _LARGE:
            problem = _Problem(self.d[columns], self.e[columns])
            problem.solve((0, size, extra), levels)
            self.right[columns, columns] = problem.right
            if left is not None:
                left[:] = problem.left[:size, :size].T
            return None

        def solve_half(half: Node) -> None:
            if merge := self.solve(half, levels - 1):
                merge.make_vectors()

        if size * 2 > len(self.d) or size >= _FEWEST_TO_SHARE:
            in_pieces(solve_half, _halves(node), "prcomp")
        else:
            for half in _halves(node):
                solve_half(half)
        tolerance = _EPS * (8 if settings.lapack == "3.9" else 64)
        beta = float(self.e[at + size // 2])
        return Merge(self.d[rows], beta, left, self.right[columns, columns], tolerance)


class _Problem:
    """The diagonal `d` and superdiagonal `e`, whose blocks LAPACK solves in place."""

    def __init__(self, d: Floats, e: Floats) -> None:
        self.n, self.d, self.e = len(d), d, e
        self.left, self.right = (np.eye(self.n, order="F") for _ in range(2))
        self.ranks = np.zeros(self.n, np.intc)  # Within each solved block, its increasing order.

    def solve(self, node: Node, levels: int) -> None:
        if not levels:
            self.solve_leaf(node)
            return
        for half in _halves(node):
            self.solve(half, levels - 1)
        self.merge(node, widen=1 if _has_wide_tolerance() or settings.lapack == "3.9" else 8)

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
