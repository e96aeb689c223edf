"""The SVD of a bidiagonal matrix by divide and conquer (Gu and Eisenstat 1995), as in LAPACK.

LAPACK's own driver, bdsdc, will not do. A merge passes a vector through untouched ("deflates" it)
if its coupling is below a tolerance, and the vector's sign depends on that. The tolerance is 64
eps in the LAPACK of the reference R, and 8 eps in others, such as those in SciPy's wheels. So the
tree is walked here, over LAPACK's leaves and merges, and each merge is given R's tolerance.
"""

import math
from functools import cache, partial

import numpy as np

from rport._core.types import Floats
from rport._runtime.lapack import checked, in_pieces

LEAF = 25  # The most rows that LAPACK solves without dividing.

_EPS = np.finfo(float).eps / 2  # LAPACK's.
Node = tuple[int, int, int]  # The first row, the count of rows, and 1 if it has one more column.


def bidiagonal_svd(diagonal: Floats, beside: Floats, upper: bool) -> tuple[Floats, Floats]:
    """The singular values in decreasing order, and the right singular vectors as rows."""
    n = len(diagonal)
    problem = _Problem(diagonal.copy(), beside.copy())
    d, e = problem.d, problem.e
    if not upper:
        _rotate_to_upper(d, e)
    scale = max(np.abs(d).max(), np.abs(e).max())
    if 1 < n <= LEAF or not scale:
        problem.solve_leaf((0, n, 0))
        return problem.in_order()
    d /= scale
    e /= scale
    negligible = 0.9 * _EPS
    np.copysign(np.maximum(np.abs(d), negligible), d, out=d)
    ends = [*(np.flatnonzero(np.abs(e[: n - 1]) < negligible) + 1).tolist(), n]
    for first, stop in zip([0, *ends], ends, strict=False):
        if first < n - 1:
            problem.solve(first, stop - first)
    d[-1] = abs(d[-1])  # If the last row stands alone, its left vector takes the sign.
    d *= scale
    return problem.in_order()


class _Problem:
    """The diagonal `d` and superdiagonal `e`, whose blocks are solved in place."""

    def __init__(self, d: Floats, e: Floats) -> None:
        self.n, self.d, self.e = len(d), d, e
        self.left, self.right = (np.eye(self.n, order="F") for _ in range(2))
        self.ranks = np.zeros(self.n, np.intc)  # Within each solved block, its increasing order.

    def in_order(self) -> tuple[Floats, Floats]:
        order = np.argsort(-self.d, kind="stable")
        return self.d[order], self.right[order]

    def solve(self, first: int, size: int) -> None:
        levels = [[(first, size, 0)]]
        for _ in range(int(math.log2(size / (LEAF + 1))) + 1 if size > LEAF else 0):
            levels.append([half for node in levels[-1] for half in _halves(node)])
        for node in levels.pop():
            self.solve_leaf(node)
        merge = partial(self.merge, widen=1 if _has_wide_tolerance() else 8)
        for nodes in reversed(levels):
            if nodes[0][1] > 200:
                in_pieces(merge, nodes, "prcomp")
            else:
                for node in nodes:
                    merge(node)

    def solve_leaf(self, node: Node) -> None:
        at, size, extra = node
        left, right, n = self.left[at:, at:], self.right[at:, at:], self.n
        checked(
            "dlasdq",
            *("U", extra, size, size + extra, size, 0, self.d[at:], self.e[at:]),
            *(right, n, left, n, left, n, np.empty(4 * size + 4)),
        )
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


def _rotate_to_upper(d: Floats, e: Floats) -> None:
    """Givens rotations from the left, which leave the right vectors as they are."""
    from scipy.linalg.lapack import dlartg

    for i in range(len(d) - 1):
        cosine, sine, d[i] = dlartg(d[i], e[i])
        e[i], d[i + 1] = sine * d[i + 1], cosine * d[i + 1]


@cache
def _has_wide_tolerance() -> bool:
    """Whether the LAPACK at hand deflates a coupling of 24 eps."""
    probe = _Problem(np.array([0.5, 1, 0.25]), np.ones(3))
    probe.right[0, 1], probe.right[1, 0] = 24 * _EPS, -24 * _EPS
    probe.ranks[:] = 1
    probe.merge((0, 3, 0), widen=1)
    return bool(np.count_nonzero(probe.left[0]) == 1)
