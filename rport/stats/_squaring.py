"""The SVD of a tall X from X'X alone, with gesdd's signs, and the tests of what squaring has cost.

gesdd reduces X to a triangle R, and that to a bidiagonal B. The right reflectors of that reduction
are those that make X'X tridiagonal, in half the operations, and the result is B'B (Golub and Van
Loan, "Matrix Computations", 8.6). That leaves open the signs of B's rows, which the left
reflectors choose. They follow from the top left corner of an orthogonal factor (Ballard et al.
2015, "Reconstructing Householder vectors from tall-skinny QR").
"""

import numpy as np

from rport._core.types import Floats
from rport._runtime.lapack import call, checked, fortran, in_pieces, leading, shares
from rport.stats._bidiagonal import bidiagonal_svd
from rport.stats._householder import Reduced, square_root, tridiagonalize

_EPS = np.finfo(float).eps
_ACCURACY = 1e-12
_LARGE = 400  # For fewer columns, X'X itself takes most of the time.
_CLEAR = 1e-7  # A number whose sign decides another must be at least this far from 0.


def keeps_digits(values: Floats, reach: Floats) -> bool:
    """Whether singular values keep 12 digits if their squares are off by eps reach²."""
    return bool(np.all(_EPS * reach**2 <= _ACCURACY * values**2))


def was_harmless(values: Floats, vectors: Floats, lengths: Floats) -> bool:
    """First-order perturbation theory, with an error of eps |x_i| |x_j| in each inner product.

    Only the values that have a vector are looked at.
    """
    values = values[: vectors.shape[1]]
    reach = np.sqrt(lengths**2 @ vectors**2)
    return keeps_digits(values, reach) and _keeps_apart(values, _EPS * reach[:-1] * reach[1:])


def by_tridiagonal(rest: Floats, top: Floats, count: int) -> tuple[Floats, Floats] | None:
    """All singular values and at least `count` right vectors, or None where those could suffer.

    `top` holds the first p rows, and `rest` the lower triangle of X'X for the others.
    """
    p = len(top)
    if p < _LARGE or not _may_keep_digits(rest):
        return None
    gram = _with_rows(rest, top)
    if not gram.diagonal().max() < 1e250:
        return None
    reduced = tridiagonalize(gram)
    root = square_root(reduced.diagonal, reduced.off_diagonal) if _is_sound(reduced) else None
    signs = root and _row_signs(gram, top, reduced, *root)
    if root is None or signs is None:
        return None
    d, e = signs * root
    wanted = min(count + 1, p)  # The last one's neighbour is needed for the tests.
    values, _, inner = bidiagonal_svd(d, e, upper=True, left=False, keep=lambda _: wanted)
    # A vector takes its sign from a row in the first half of the block in which it was last
    # coupled. Only if that block starts with the first row is the sign known.
    if not inner[0].all():
        return None
    vectors = reduced.right.times(inner)
    if was_harmless(values, vectors, np.sqrt(gram.diagonal())) and (
        _keeps_apart(values[:wanted], _EPS * values[0] ** 2)
        or _keeps_apart(values[:wanted], _couplings(gram, values, vectors))
    ):
        return values, vectors
    return None


def _keeps_apart(values: Floats, couplings: Floats) -> bool:
    """Whether vectors keep 12 digits, with these errors in X'X between each one and the next.

    One need not if its neighbour is so close that gesdd itself would do little better.
    """
    allowed = np.maximum(_ACCURACY * (values[:-1] - values[1:]), 2 * _EPS * values[0])
    return bool((couplings / (values[:-1] + values[1:]) <= allowed).all())


def _couplings(gram: Floats, values: Floats, vectors: Floats) -> Floats:
    """How much of each vector's residual lies along the next vector."""
    p, count = vectors.shape
    residuals = np.asfortranarray(vectors * values[:count] ** 2)

    def subtract(span: tuple[int, int]) -> None:
        part, out = vectors[:, slice(*span)], residuals[:, slice(*span)]
        call("dsymm", "L", "L", p, part.shape[1], 1.0, gram, p, part, p, -1.0, out, p)

    in_pieces(subtract, shares(count, 2 * p * p), "prcomp")
    return np.abs(np.einsum("ij,ij->j", residuals[:, :-1], vectors[:, 1:]))


def _may_keep_digits(lower: Floats) -> bool:
    """A quick look: no column is longer than the largest eigenvalue, and no square is below all."""
    longest = np.sqrt(np.einsum("ij,ij->j", lower, lower).max())
    return keeps_digits(np.sqrt(lower.diagonal().min()), np.sqrt(longest))


def _with_rows(lower: Floats, rows: Floats) -> Floats:
    """The lower triangle of X'X, with more rows."""
    p = len(lower)
    gram, columns = lower.copy(order="F"), np.asfortranarray(rows.T)
    # Two triangles take as long as the square between them.
    half, depth = p // 2, len(rows)

    def add(is_square: bool) -> None:
        if is_square:
            factors = (1.0, columns[half:], p, columns, p)
            call("dgemm", "N", "T", p - half, half, depth, *factors, 1.0, gram[half:], p)
            return
        for at, size in ((0, half), (half, p - half)):
            call("dsyrk", "L", "N", size, depth, 1.0, columns[at:], p, 1.0, gram[at:, at:], p)

    in_pieces(add, [True, False], "prcomp")
    return gram


def _is_sound(reduced: Reduced) -> bool:
    """Whether each value keeps its digits beside the largest, and no reflector hangs on a bit."""
    from scipy.linalg import eigvalsh_tridiagonal

    unit = reduced.diagonal.max()
    matrix = reduced.diagonal / unit, reduced.off_diagonal[:-1] / unit
    least, largest = (
        eigvalsh_tridiagonal(*matrix, select="i", select_range=(at, at))
        for at in (0, len(reduced.diagonal) - 1)
    )
    is_clear = (reduced.right.taus[:-2] > 1 + _CLEAR).all()
    return bool(is_clear and keeps_digits(np.sqrt(least), np.sqrt(largest)))


def _row_signs(gram: Floats, top: Floats, reduced: Reduced, d: Floats, e: Floats) -> Floats | None:
    """The signs that gesdd gives the rows of B, as far as the middle one. The others are left as 1.

    With positive diagonals, X = Q R and R P = U B, so Q = X / R and U = R' \\ P B'.
    """
    p = len(gram)
    size = p // 2 + 1
    turned = fortran(p, size)
    np.fill_diagonal(turned, d[:size])
    np.fill_diagonal(turned[1:], e[:size])
    u = np.asfortranarray(reduced.right.times(turned)[:size])
    q = np.array(top[:size, :size], order="F")
    lower = np.array(gram[:size, :size], order="F")
    checked("dpotrf", "L", size, lower, size)

    def divide(job: tuple[str, str, Floats]) -> None:
        side, how, target = job
        call("dtrsm", side, "L", how, "N", size, size, 1.0, lower, size, target, size)

    in_pieces(divide, [("R", "T", q), ("L", "N", u)], "prcomp")
    of_triangle, signs = np.empty(size), np.ones(p)
    if not _eliminate(q, of_triangle):
        return None
    u *= of_triangle[:, None]
    signs[0] = of_triangle[0]  # The triangle's first column needs no reflection.
    return signs if _eliminate(u[1:, 1:], signs[1:size]) else None


def _eliminate(corner: Floats, signs: Floats) -> bool:
    """Overwrite the corner of an orthogonal Q with the LU factors of Q - S, and find the signs S.

    Those are the signs of the diagonal in Q's Householder QR. False if one hangs on rounding.
    """
    size, stride = len(corner), leading(corner)
    if size <= 16:
        for i in range(size):
            pivot = corner[i, i]
            if not _CLEAR < abs(pivot) < 1 - _CLEAR:
                return False
            signs[i] = -1.0 if pivot > 0 else 1.0
            corner[i, i] -= signs[i]
            corner[i + 1 :, i] /= corner[i, i]
            corner[i + 1 :, i + 1 :] -= corner[i + 1 :, i, None] * corner[i, i + 1 :]
        return True
    half, others = size // 2, size - size // 2
    if not _eliminate(corner[:half, :half], signs[:half]):
        return False
    below, beside, rest = corner[half:], corner[:, half:], corner[half:, half:]
    call("dtrsm", "R", "U", "N", "N", others, half, 1.0, corner, stride, below, stride)
    call("dtrsm", "L", "L", "N", "U", half, others, 1.0, corner, stride, beside, stride)
    update = (-1.0, below, stride, beside, stride, 1.0, rest, stride)
    call("dgemm", "N", "N", others, others, half, *update)
    return _eliminate(rest, signs[half:])
