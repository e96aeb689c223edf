"""R's ``eigen``."""

from typing import ClassVar, Self

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_bool
from rport._core.errors import WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import Matrix, frame, read_matrix, require_finite
from rport._core.labels import require_same_order
from rport._core.memory import require_memory
from rport._core.registry import TABLES, r_function
from rport._core.result import result
from rport._core.types import Floats, TableLike
from rport._format.shown import ListResult
from rport._runtime import lapack
from rport.stats._eigen import LARGE, all_eigenpairs
from rport.stats._rows import edited
from rport.stats.svd import without_row_labels

ASYMMETRY = 1e-8  # As a share of the largest entry: more than rounding explains.

_AXES = allow.Axes(values="values", kind="eigen", vectors=("vectors",))
_USUAL_SKEW = 32 * np.finfo(float).eps  # For each row, in the product of two of syevr's vectors.
_TOLERANCE = 100 * np.finfo(float).eps  # That of R's `isSymmetric`.


@r_function("base", takes=TABLES, general=True, allows=[_AXES])
def eigen(x: TableLike, symmetric: bool | None = None, only_values: bool = False) -> "Eigen":
    """The eigenvalues and eigenvectors of a symmetric matrix, with R's order and signs.

    R: ``eigen(cov(x), symmetric = TRUE)``. rport: ``r.eigen(r.cov(x), symmetric=True)``.

    Parameters
    ----------
    x : table
        A square matrix of real numbers, with no NA or infinity.
    symmetric : bool, optional
        True reads only the lower triangle. By default `x` is tested, as by R's ``isSymmetric``. A
        matrix that is not symmetric, and False, are refused: use `numpy.linalg.eig` for those.
    only_values : bool
        Whether to leave out the vectors.

    Returns
    -------
    Eigen
        The `values`, from the largest down, and the unit `vectors` as columns.

    Notes
    -----
    The signs are those of LAPACK's ``syevr``, as R's are, and ``r.options(lapack=...)`` does not
    change them. Some hang on the last bit of `x`, and these differ between builds of R too. From
    400 rows on, ``syevr``'s rule of signs is applied to vectors that are found in a quicker way.
    Threads and Ctrl-C are handled as for `prcomp`.

    Examples
    --------
    >>> import rport as r
    >>> r.eigen([[2, 1], [1, 2]])
    eigen() decomposition
    $values
    [1] 3 1
    <BLANKLINE>
    $vectors
              [,1]       [,2]
    [1,] 0.7071068 -0.7071068
    [2,] 0.7071068  0.7071068
    <BLANKLINE>
    """
    only_values = as_bool(only_values, "only_values")
    matrix = read_square(x, "x")
    if symmetric is None:
        symmetric = _is_symmetric(matrix.values)
    if not as_bool(symmetric, "symmetric"):
        raise RefusedError(
            "rport decomposes only symmetric matrices. If `x` is one but for rounding, pass "
            "`symmetric=True`, and otherwise use `numpy.linalg.eig`"
        )
    values, vectors = symmetric_eigenpairs(matrix.values, not only_values)
    if only_values:
        return edited(Eigen(values, None), r_class=())  # R then returns a plain list.
    return Eigen(values, frame(vectors, matrix.index))


@result
class Eigen(ListResult):
    """The result of `eigen`.

    Attributes
    ----------
    values : array of float
        The eigenvalues, from the largest down.
    vectors : DataFrame or None
        A unit vector in each of the columns 0, 1, ..., under the labels of the rows of `x`. R has
        no labels here, so `print` and `saveRDS` leave them out. It is None with `only_values`.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.eigen(r.cor(r.datasets.load("USArrests"))).values)
    [1] 2.4802416 0.9897652 0.3565632 0.1734301
    """

    r_class: ClassVar[tuple[str, ...]] = ("eigen",)
    r_allows = (_AXES,)

    values: Floats
    vectors: pd.DataFrame | None

    def as_in_r(self) -> Self:
        return edited(self, vectors=without_row_labels(self.vectors))

    def _text(self) -> str:
        return ("eigen() decomposition\n" if self.r_class else "") + super()._text()


def read_square(x: TableLike, name: str) -> Matrix:
    """A finite square matrix, whose rows and columns are not in two orders."""
    matrix = read_matrix(x, name, derived=True)
    n, p = matrix.values.shape
    if n != p or not n:
        raise ValueError(f"`{name}` must be a square matrix that is not empty, not {n} x {p}")
    require_memory(48 * n * n, f"decomposing {n:,} x {n:,} values", "use fewer variables")
    require_finite(matrix, name)
    require_same_order(matrix.index, matrix.columns, f"{name}.index", f"{name}.columns")
    return matrix


def symmetric_eigenpairs(matrix: Floats, with_vectors: bool = True) -> tuple[Floats, Floats]:
    """As LAPACK's syevr gives them for the lower triangle, but from the largest value down."""
    n = len(matrix)
    if n >= LARGE and max(matrix.max(), -matrix.min()) < np.finfo(float).max / (4 * n):
        return lapack.run(lambda: all_eigenpairs(matrix, n if with_vectors else 0), n * n)
    values, vectors = np.empty(n), lapack.fortran(n, n if with_vectors else 0)

    def solve() -> None:
        problem = ("V" if with_vectors else "N", "A", "L", n, np.array(matrix, order="F"), n)
        no_range = (0.0, 0.0, 0, 0, 0.0)
        answer = (np.zeros(1, np.intc), values, vectors, n, np.empty(2 * n, np.intc))
        arguments = (*problem, *no_range, *answer)
        wanted, integers = np.zeros(1), np.empty(10 * n, np.intc)
        lapack.checked("dsyevr", *arguments, wanted, -1, integers, -1)
        size = int(wanted[0])
        lapack.checked("dsyevr", *arguments, np.empty(size), size, integers, 10 * n)

    lapack.run(solve, n * n)
    vectors = lapack.run(lambda: _at_right_angles(vectors), n * n)
    return values[::-1].copy(), vectors[:, ::-1].copy(order="F")


def _at_right_angles(vectors: Floats) -> Floats:
    """syevr's vectors are now and then off by a thousand roundings. A step of Newton's mends it."""
    n, count = vectors.shape
    excess = vectors.T @ vectors - np.eye(count)
    if np.abs(excess).max(initial=0) <= n * _USUAL_SKEW:
        return vectors
    return vectors - vectors @ excess / 2


def is_uneven(matrix: Floats) -> bool:
    """Whether the two triangles differ by more than rounding could explain."""
    return bool(np.abs(matrix - matrix.T).max() > ASYMMETRY * np.abs(matrix).max())


def _is_symmetric(matrix: Floats) -> bool:
    """R's test, which takes the mean relative difference of the entries that differ at all."""
    differs = matrix != matrix.T
    if not differs.any():
        return True
    size, gap = np.abs(matrix[differs]).mean(), np.abs(matrix - matrix.T)[differs].mean()
    if gap > _TOLERANCE * (size if size > _TOLERANCE else 1):
        return False
    if is_uneven(matrix):
        depart("R takes any matrix of tiny numbers for a symmetric one", WHOLE_RESULT)
        return False
    return True
