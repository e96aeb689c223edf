"""Singular values and vectors with the signs of LAPACK's gesdd, which R calls.

The steps are gesdd's own, less those for vectors that are not wanted. A tall matrix is first
shortened: Householder QR, signs included, depends only on the top p rows and on the inner products
of the rest, so any p x p triangle with those inner products can stand in for the rest (compare
Ballard et al. 2015, "Reconstructing Householder vectors from tall-skinny QR").
"""

from collections.abc import Callable
from functools import reduce
from operator import iadd
from typing import NamedTuple

import numpy as np

from rport._core.types import Floats
from rport._runtime.lapack import SMALL, call, checked, fortran, in_pieces, run
from rport._runtime.threads import spans
from rport.stats._bidiagonal import LEAF, Factors, Keep, bidiagonal_svd, library_has_signs
from rport.stats._householder import bidiagonalize
from rport.stats._qr import padded, qr, times_q
from rport.stats._squaring import by_tridiagonal, keeps_digits, was_harmless

Rows = Callable[[int, int], Floats]  # Makes rows start..stop of a matrix, as a new array.

LARGEST_RANK = 26_000  # Beyond it, LAPACK's 32-bit integers cannot count its workspace.

_CACHED = 2**16  # Values in a block that stays in the CPU's cache.
_PIECE = 2**19  # Values in one thread's piece.
_WELL_CONDITIONED = 10  # The ratio of singular values up to which X V / d is orthogonal enough.
_WORST_CONDITION = 1e9  # And up to which it can be made so.
_ORTHONORMAL = 32 * np.finfo(float).eps  # As gesdd's own vectors are.
_TINY = 1e-290  # Its reciprocal is still a double.
_BATCH = 16  # Pieces whose partial results are held at once.


class NotFiniteError(ValueError):
    """The matrix holds NA or an infinity, or its singular values overflow."""


class SVD(NamedTuple):
    values: Floats
    vectors: Floats
    scores: Floats | None


def decompose(rows: Rows, n: int, p: int, most: int, keep: Keep, scores: bool) -> SVD:
    """All singular values of an n x p matrix X, its leading right vectors V, and X V if wanted.

    `keep` never asks for more than `most` vectors.
    """
    if _library_will_do(n, p):
        matrix = _finite(rows(0, n))
        _, values, transposed = np.linalg.svd(matrix, full_matrices=False)
        vectors = transposed[: keep(values)].T
        return SVD(values, vectors, matrix @ vectors if scores else None)
    if p > n and _is_long(p, n):
        return _wide(_finite(rows(0, n)), most, keep, scores)
    if n < 4 * p:
        values, vectors = _by_householder(rows(0, n), most)
    else:
        found = _by_squaring(rows, n, p, most)
        values, vectors = found or _by_householder(_shortened(rows, n, p), most)
    vectors = np.array(vectors[:, : keep(values)])
    return SVD(values, vectors, project(rows, n, vectors) if scores else None)


def singular_vectors(matrix: Floats, left_count: int, right_count: int) -> Factors:
    """All singular values of a finite matrix, with so many leading left and right vectors.

    Vectors beyond the smaller dimension complete the basis, as gesdd does it.
    """
    size = max(matrix.size, left_count**2, right_count**2)
    return run(lambda: _both_sides(matrix, left_count, right_count), size)


def _both_sides(matrix: Floats, left_count: int, right_count: int) -> Factors:
    n, p = matrix.shape
    if _library_will_do(n, p):
        completed = max(left_count, right_count) > min(n, p)
        left, values, transposed = np.linalg.svd(matrix, full_matrices=completed)
        return Factors(values, left[:, :left_count], transposed[:right_count].T)
    is_tall = n >= 4 * p and left_count <= p
    if is_tall and (found := _left_by_projection(matrix, left_count, right_count)):
        return found
    if n > p and _is_long(n, p):
        reflectors = np.array(matrix, order="F")
        triangle, factors = qr(reflectors)
        values, inner, right = _bidiagonalized(triangle, min(left_count, p), right_count)
        return Factors(values, times_q(reflectors, factors, inner, left_count), right)
    if p > n and _is_long(p, n):
        reflectors = np.array(matrix.T, order="F")
        triangle, factors = qr(reflectors)
        values, left, inner = _bidiagonalized(triangle.T, left_count, min(right_count, n))
        return Factors(values, left, times_q(reflectors, factors, inner, right_count))
    return _bidiagonalized(np.array(matrix, order="F"), left_count, right_count)


def _left_by_projection(matrix: Floats, left_count: int, right_count: int) -> Factors | None:
    """A tall matrix's left vectors as X V / d. None where that would leave too little of them.

    The division magnifies a vector's errors, which lie mostly along the earlier ones. A pass of
    Cholesky QR removes those (Yamamoto et al. 2015, "Roundoff error analysis of the CholeskyQR2
    algorithm").
    """
    n, p = matrix.shape
    values, right, _ = decompose(
        lambda start, stop: np.array(matrix[start:stop]), n, p, p, lambda _: p, scores=False
    )
    least = values[max(left_count, 1) - 1]
    if left_count and not least > max(values[0] / _WORST_CONDITION, _TINY):
        return None
    weights = right[:, :left_count] / values[:left_count]
    left = project(lambda start, stop: matrix[start:stop], n, weights)
    if least < values[0] / _WELL_CONDITIONED:
        _make_orthonormal(left)
    return Factors(values, left, right[:, :right_count])


def _make_orthonormal(vectors: Floats) -> None:
    n, count = vectors.shape
    gram = gram_matrix(lambda start, stop: vectors[start:stop], 0, n, count)
    if np.abs(gram - np.eye(count)).max() <= _ORTHONORMAL:
        return
    correction = np.linalg.inv(np.linalg.cholesky(gram).T)

    def correct(start: int, stop: int) -> None:
        vectors[start:stop] = vectors[start:stop] @ correction

    for_blocks(correct, n, count)


def _library_will_do(n: int, p: int) -> bool:
    """Whether gesdd itself has R's signs, and starts no threads."""
    return n * p <= SMALL and min(n, p) <= LEAF and library_has_signs()


def memory_needed(n: int, p: int, scores: int) -> float:
    """An upper bound in bytes, with `scores` columns of scores."""
    rank = min(n, p)
    return 8.0 * (3 * min(n, 4 * _BATCH * p) * p + 6 * rank**2 + n * scores)


def project(rows: Rows, n: int, vectors: Floats) -> Floats:
    """The product of a matrix of n rows and `vectors`."""
    product = np.empty((n, vectors.shape[1]))

    def multiply(start: int, stop: int) -> None:
        np.matmul(rows(start, stop), vectors, out=product[start:stop])

    for_blocks(multiply, n, len(vectors))
    return product


def for_blocks(work: Callable[[int, int], None], n: int, p: int) -> None:
    """Call `work`, on threads, with the start and the stop of each block of n rows of p values."""

    def work_on_piece(piece: tuple[int, int]) -> None:
        for block in _blocks(piece, p):
            work(*block)

    if n:
        in_pieces(work_on_piece, spans(n, _even_share(n, max(_PIECE // max(p, 1), 768))), "prcomp")


def gram_matrix(rows: Rows, first: int, n: int, p: int) -> Floats:
    """X'X for the rows from `first` on."""
    upper = _gram_triangle(rows, first, n, p)
    return upper + np.triu(upper, 1).T


def _gram_triangle(rows: Rows, first: int, n: int, p: int) -> Floats:
    """The upper triangle of `gram_matrix`, with zeros below it."""

    def inner_products(piece: tuple[int, int]) -> Floats:
        lower = fortran(p, p)
        for span in _blocks(piece, p):
            block = rows(*span)
            how, turned = ("N", block.T) if block.flags.c_contiguous else ("T", block)
            turned = np.asfortranarray(turned)
            call("dsyrk", "L", how, p, len(block), 1.0, turned, len(turned), 1.0, lower, p)
        return lower

    size = _even_share(n - first, max(_PIECE // p, 3 * p))
    return _reduce_rest(n, first, size, inner_products, lambda parts: reduce(iadd, parts)).T


def _finite(matrix: Floats) -> Floats:
    if not np.isfinite(matrix).all():
        raise NotFiniteError
    return matrix


def _is_long(long: int, short: int) -> bool:
    """Whether gesdd starts with a QR or LQ factorization. The signs depend on it."""
    return long >= int(short * 11 / 6)


def _even_share(n: int, most: int) -> int:
    """The rows in each of an even number of equal pieces, unless they are too few to share."""
    return n if 2 * n <= most else -(-n // (2 * -(-n // (2 * most))))


def _blocks(piece: tuple[int, int], p: int) -> list[tuple[int, int]]:
    first, last = piece
    size = max(_CACHED // max(p, 1), 1024)
    return [(first + start, first + stop) for start, stop in spans(last - first, size)]


def _reduce_rest(
    n: int,
    first: int,
    size: int,
    work: Callable[[tuple[int, int]], Floats],
    combine: Callable[[list[Floats]], Floats],
) -> Floats:
    """Combine, in a fixed order, the results of `work` on pieces of the rows from `first` on."""
    pieces = [(first + start, first + stop) for start, stop in spans(n - first, size)]
    total: list[Floats] = []
    for start, stop in spans(len(pieces), _BATCH):
        total = [combine(total + in_pieces(work, pieces[start:stop], "prcomp"))]
    return total[0]


def _by_squaring(rows: Rows, n: int, p: int, count: int) -> tuple[Floats, Floats] | None:
    """The quick ways, by X'X. That squares the condition number: None where that would show."""
    gram = _gram_triangle(rows, p, n, p)
    lengths = np.sqrt(gram.diagonal())
    if not 1e-120 < lengths.min() <= lengths.max() < 1e120:
        return None
    top = _finite(rows(0, p))
    if found := by_tridiagonal(gram.T, top, count):
        return found
    try:
        checked("dpotrf", "L", p, gram, p)  # Lower in LAPACK's order is upper in numpy's.
    except np.linalg.LinAlgError:
        return None
    if (gram.diagonal() / lengths).min() < 1e-3:
        return None
    triangle = qr(_finite(_stacked([top, gram])), depth=p)[0]

    def needed(values: Floats) -> int:
        """The check takes one more vector, or all if it would fail on the longest column alone."""
        return min(count + 1, p) if keeps_digits(values[-1], lengths.max()) else p

    values, _, vectors = _bidiagonalized(triangle, 0, min(count + 1, p), needed)
    return (values, vectors) if was_harmless(values, vectors, lengths) else None


def _shortened(rows: Rows, n: int, p: int) -> Floats:
    """The top p rows over the triangle of the rest, by tall-skinny QR (Demmel et al. 2012)."""
    triangle = _reduce_rest(
        n,
        p,
        max(2 * _CACHED // p, 4 * p),
        lambda piece: qr(np.asfortranarray(_finite(rows(*piece))))[0],
        lambda parts: qr(_stacked(parts))[0],
    )
    return _stacked([rows(0, p), triangle])


def _stacked(parts: list[Floats]) -> Floats:
    return np.concatenate(parts, out=fortran(sum(map(len, parts)), parts[0].shape[1]))


def _by_householder(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """Bidiagonalize, then divide and conquer. `matrix` may be overwritten."""
    matrix = _finite(matrix)
    if len(matrix) > matrix.shape[1] and _is_long(*matrix.shape):
        matrix = qr(np.asfortranarray(matrix))[0]
    values, _, vectors = _bidiagonalized(matrix, 0, count)
    return values, vectors


def _bidiagonalized(
    matrix: Floats, left_count: int, right_count: int, needed: Keep | None = None
) -> Factors:
    """The SVD of a matrix, which may be overwritten, without a first QR or LQ factorization.

    `needed`, if given, may raise `right_count` once the values are known.
    """
    n, p = matrix.shape
    diagonal, off_diagonal, left, right = bidiagonalize(matrix)
    _finite(np.append(diagonal, off_diagonal))  # A length can overflow though no entry does.
    count = needed or (lambda _: min(max(left_count, right_count), n, p))
    inner = bidiagonal_svd(diagonal, off_diagonal, n >= p, left_count > 0, count)
    right_count = inner.right.shape[1] if needed else right_count
    return Factors(
        inner.values,
        left.times(padded(inner.left, n, left_count)),
        right.times(padded(inner.right, p, right_count)),
    )


def _wide(matrix: Floats, most: int, keep: Keep, scores: bool) -> SVD:
    """With X = L Q', the vectors of X are Q times those of L, and the scores are those of L."""
    reflectors = np.asfortranarray(matrix.T)
    triangle, factors = qr(reflectors)
    values, inner = _by_householder(triangle.T.copy(order="F"), most)
    inner = inner[:, : keep(values)]
    vectors = times_q(reflectors, factors, inner, inner.shape[1])
    return SVD(values, vectors, triangle.T @ inner if scores else None)
