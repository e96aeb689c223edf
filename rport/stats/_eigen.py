"""Leading eigenvectors of a symmetric matrix, with the signs of LAPACK's syevr, which R calls.

syevr reduces the matrix to a tridiagonal one, column by column. In exact arithmetic that is
Lanczos's method (Golub and Van Loan, "Matrix Computations", 10.1), so the leading eigenvectors,
signs included, are settled after a few dozen columns. The reduction stops there, once it is
proved that the rest of the matrix hides no larger eigenvalue.
"""

import numpy as np

from rport._core.types import Floats
from rport._runtime.lapack import call, checked, fortran, with_workspace
from rport.stats._bidiagonal import bidiagonal_svd
from rport.stats._householder import square_root, tridiagonalize

LARGE = 400  # For fewer rows, LAPACK takes milliseconds, and needs no compiling.

_EPS = np.finfo(float).eps
_PANEL = 32
# A sign can hang on the last bit, in R too. Up to this size, syevr itself takes milliseconds, and
# its rounding is the likeliest to be R's.
_PLAIN_UP_TO = 256
_MOST_EXTRA_COLUMNS = 16 * _PANEL  # Past k and these, the tests for stopping cost too much.
_MOST_IF_INDEFINITE = 4 * _PANEL  # Distances that are not Euclidean seldom have a low rank.
_MOST_TO_COPY = 4096  # Rows. The quicker reduction works on a copy, which then takes 134 MB.
_NEGLIGIBLE = 1e-13  # Of the largest eigenvalue: what is left of a matrix of low rank.
_GAP = 1e-9  # Of the largest eigenvalue: far more than rounding can move one.


def leading_eigenpairs(matrix: Floats, k: int, every_value: bool) -> tuple[Floats, Floats]:
    """The k largest eigenvalues, or all, and k vectors. Overwrites `matrix`, in Fortran order."""
    from scipy.linalg import eigh

    n = len(matrix)
    if n <= _PLAIN_UP_TO:
        values, vectors = eigh(matrix, driver="evr", overwrite_a=True, check_finite=False)
        return values[::-1].copy(), vectors[:, : -k - 1 : -1]
    diagonal, off_diagonal, tau = np.zeros((3, n))
    done, may_stop, tail = 0, True, None
    while done < n:
        may_stop &= done < k + _MOST_EXTRA_COLUMNS
        if every_value and done == _MOST_IF_INDEFINITE:
            may_stop &= _is_semidefinite(diagonal[:done], off_diagonal[:done])
        if not may_stop and LARGE <= n - done <= _MOST_TO_COPY:
            diagonal[done:], off_diagonal[done:], _, tail = tridiagonalize(matrix[done:, done:])
            done = n
            continue
        done += _reduce_panel(matrix, done, diagonal, off_diagonal, tau)
        if every_value and not _may_be_exhausted(diagonal[:done], off_diagonal[:done]):
            continue
        if may_stop and k < done < min(n - 2 * _PANEL, k + _MOST_EXTRA_COLUMNS):
            values, small_vectors = _tridiagonal_eigenpairs(
                diagonal[:done], off_diagonal[:done], done
            )
            coupling, scale = off_diagonal[done - 1] * small_vectors[-1], np.abs(values).max()
            rest = matrix[done:, done:]
            if every_value:
                negligible = _NEGLIGIBLE * scale
                if abs(off_diagonal[done - 1]) <= negligible and _norm(rest) <= negligible:
                    values = np.sort(np.append(values, np.zeros(n - done)))[::-1]
                    break
            elif np.abs(coupling[:k]).max() <= _EPS * scale:
                if _hides_nothing(rest, values / scale, coupling / scale, scale, k):
                    break
                may_stop = False
    else:
        values, small_vectors = _tridiagonal_eigenpairs(diagonal, off_diagonal, k)
    vectors = fortran(n, k)
    vectors[:done] = small_vectors[:, :k]
    if tail:
        tail.times(vectors)
    reflectors = (matrix[1:], n, tau)
    count = min(done, n - 1 - (len(tail.columns) if tail else 0))
    with_workspace("dormqr", "L", "N", n - 1, k, count, *reflectors, vectors[1:], n)
    return values.copy(), vectors


def all_eigenpairs(matrix: Floats, k: int) -> tuple[Floats, Floats]:
    """All eigenvalues of a large matrix's lower triangle, in decreasing order, and k vectors."""
    diagonal, off_diagonal, _, reflectors = tridiagonalize(matrix)
    # In a matrix that falls into blocks, such as a diagonal one, syevr's own steps keep its order.
    solve = _by_dividing if off_diagonal[:-1].all() else _tridiagonal_eigenpairs
    values, vectors = solve(diagonal, off_diagonal, k)
    return values.copy(), reflectors.times(np.asfortranarray(vectors))


def _by_dividing(diagonal: Floats, off_diagonal: Floats, k: int) -> tuple[Floats, Floats]:
    """As `_tridiagonal_eigenpairs`, from the SVD of a square root, which threads can share.

    syevr makes positive the entry at which it twists a vector's factorization. Unless rounding
    interferes, that is the largest (Dhillon and Parlett 2004, "Orthogonal eigenvectors and relative
    gaps").
    """
    unit = max(np.abs(diagonal).max(), np.abs(off_diagonal).max())
    # A shift costs the small values their own digits, so the least one that will do is taken.
    shift, root = next(
        (shift, root)
        for shift in (0, _NEGLIGIBLE, 4)  # No eigenvalue exceeds 3 units.
        if (root := square_root(diagonal / unit + shift, off_diagonal / unit))
    )
    values, _, vectors = bidiagonal_svd(*root, upper=True, left=False, keep=lambda _: k)
    vectors *= np.where(vectors.max(axis=0) < -vectors.min(axis=0), -1, 1)
    return (values**2 - shift) * unit, vectors


def is_positive_definite(matrix: Floats) -> bool:
    """Whether Cholesky's factorization of the lower triangle succeeds. Overwrites `matrix`."""
    try:
        checked(
            "dpotrf", "L" if matrix.flags.f_contiguous else "U", len(matrix), matrix, len(matrix)
        )
    except np.linalg.LinAlgError:
        return False
    return True


def _reduce_panel(
    matrix: Floats, done: int, diagonal: Floats, off_diagonal: Floats, tau: Floats
) -> int:
    """One step of LAPACK's sytrd. Returns the number of columns that it reduced."""
    n, rest = len(matrix), matrix[done:, done:]
    size = n - done
    if size <= _PANEL:
        checked("dsytd2", "L", size, rest, n, diagonal[done:], off_diagonal[done:], tau[done:])
        return size
    update = fortran(size, _PANEL)
    call("dlatrd", "L", size, _PANEL, rest, n, off_diagonal[done:], tau[done:], update, size)
    call(
        "dsyr2k",
        *("L", "N", size - _PANEL, _PANEL, -1.0, rest[_PANEL:], n, update[_PANEL:], size),
        *(1.0, rest[_PANEL:, _PANEL:], n),
    )
    diagonal[done : done + _PANEL] = rest.diagonal()[:_PANEL]
    return _PANEL


def _may_be_exhausted(diagonal: Floats, off_diagonal: Floats) -> bool:
    """A quick test of the last coupling, against Gershgorin's bound on the eigenvalues so far."""
    bound = np.abs(diagonal).max() + 2 * np.abs(off_diagonal).max()
    return bool(abs(off_diagonal[-1]) <= _NEGLIGIBLE * bound)


def _is_semidefinite(diagonal: Floats, off_diagonal: Floats) -> bool:
    return square_root(diagonal + _GAP * np.abs(diagonal).max(), off_diagonal) is not None


def _norm(rest: Floats) -> float:
    """A bound on the eigenvalues, from the lower triangle."""
    from scipy.linalg.blas import dnrm2

    return float(2**0.5 * dnrm2([dnrm2(rest[j:, j]) for j in range(len(rest))]))


def _hides_nothing(rest: Floats, values: Floats, coupling: Floats, scale: float, k: int) -> bool:
    """Whether only k eigenvalues exceed a bar just below the k-th, by Sylvester's law of inertia.

    `values` and `coupling` come in units of `scale`.
    """
    bar = values[k - 1] - _GAP
    if not values[k] < bar - _GAP:
        return False
    correction = float((coupling**2 / (bar - values)).sum())
    if _norm(rest) / scale + max(correction, 0) < bar:
        return True
    complement = np.asfortranarray(rest / -scale)
    complement[np.diag_indices(len(rest))] += bar
    complement[0, 0] -= correction
    return is_positive_definite(complement)


def _tridiagonal_eigenpairs(
    diagonal: Floats, off_diagonal: Floats, k: int
) -> tuple[Floats, Floats]:
    """All eigenvalues in decreasing order, and the first k vectors."""
    n = len(diagonal)
    values, vectors = diagonal.copy(), fortran(n, k)
    checked("dsterf", n, values, off_diagonal.copy())
    found, accurate = np.zeros(1, np.intc), np.ones(1, np.intc)
    try:
        checked(
            "dstemr",
            *("V", "I", n, diagonal.copy(), off_diagonal.copy(), 0.0, 0.0, n - k + 1, n),
            *(found, np.empty(n), vectors, n, k, np.empty(2 * n, np.intc), accurate),
            *(np.empty(18 * n), 18 * n, np.empty(10 * n, np.intc), 10 * n),
        )
    except np.linalg.LinAlgError:  # It can fail on a tight cluster, and syevr too then falls back.
        vectors = fortran(n, n)
        checked("dsteqr", "I", n, diagonal.copy(), off_diagonal.copy(), vectors, n, np.empty(2 * n))
    return values[::-1], vectors[:, : -k - 1 : -1]
