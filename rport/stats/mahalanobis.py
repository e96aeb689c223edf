"""R's ``mahalanobis``."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_bool, as_float
from rport._core.errors import RefusedError
from rport._core.inputs import Matrix, as_pandas, frozen, read_matrix, read_vector, series
from rport._core.labels import require_same_order
from rport._core.registry import TABLES, r_function
from rport._core.types import Floats, TableLike, VectorLike
from rport._runtime import lapack
from rport.stats._projection import row_blocks
from rport.stats._svd import for_blocks
from rport.stats.eigen import read_square


@r_function("stats", takes=TABLES, general=True, allows=[allow.lapack()])
def mahalanobis(
    x: TableLike,
    center: VectorLike | float | bool,
    cov: TableLike | float,
    inverted: bool = False,
    *,
    tol: float = float(np.finfo(float).eps),
) -> pd.Series:
    """The squared Mahalanobis distance of each row from a centre.

    R: ``mahalanobis(x, colMeans(x), cov(x))``. rport: ``r.mahalanobis(x, x.mean(), r.cov(x))``.

    Parameters
    ----------
    x : table or vector
        A row for each observation. A vector is one observation. A row with NA gets NA.
    center : vector, float or False
        A value for each column, one value for all, or False for none.
    cov : table
        The covariance matrix of the columns.
    inverted : bool
        Whether `cov` is already the inverse of the covariance matrix.
    tol : float
        `cov` counts as singular if its reciprocal condition number is below this.

    Returns
    -------
    Series
        The squared distances, under the rows' own labels.

    Raises
    ------
    RefusedError
        If the labels of `center` or `cov` are in another order than the columns of `x`.

    Examples
    --------
    >>> import rport as r
    >>> arrests = r.datasets.load("USArrests")
    >>> r.print(r.mahalanobis(arrests, arrests.mean(), r.cov(arrests)).head(2))
      Alabama    Alaska
     2.336167 15.168064
    """
    matrix = read_matrix(x)
    if np.ndim(as_pandas(x, "x")) < 2:
        matrix = Matrix(frozen(matrix.values.reshape(1, -1)), None, matrix.index)
    n, p = matrix.values.shape
    covariance = read_square(cov, "cov")
    if len(covariance.values) != p:
        size = len(covariance.values)
        hint = "; a vector is one observation, so pass one variable as a table" if n == 1 else ""
        raise ValueError(f"`cov` is {size} x {size}, but `x` has {p} columns{hint}")
    require_same_order(matrix.columns, covariance.columns, "x.columns", "cov.columns")
    rows = row_blocks(matrix, _read_center(center, matrix, covariance), None)
    inverted, tol = as_bool(inverted, "inverted"), as_float(tol, "tol")
    distances = np.empty(n)

    def measure() -> None:
        inverse = covariance.values if inverted else _inverse(covariance.values, tol)

        def measure_block(start: int, stop: int) -> None:
            centred = rows(start, stop)
            np.einsum("ij,ij->i", centred @ inverse, centred, out=distances[start:stop])

        for_blocks(measure_block, n, p)

    lapack.run(measure, max(n, p) * p)
    return series(distances, matrix.index)


def _read_center(center: Any, x: Matrix, covariance: Matrix) -> Floats | None:
    if center is False:
        return None
    values, names = read_vector(center, "center")
    p = x.values.shape[1]
    if len(values) == 1:
        return np.full(p, values[0])
    if len(values) != p:
        raise RefusedError(f"`center` has {len(values)} values, but `x` has {p} columns")
    require_same_order(x.columns, names, "x.columns", "center")
    require_same_order(covariance.columns, names, "cov.columns", "center")
    return values


def _inverse(matrix: Floats, tol: float) -> Floats:
    """R's ``solve``: an LU factorization, and an error if it is too ill-conditioned to trust."""
    p = len(matrix)
    factors, inverse = np.array(matrix, order="F"), np.eye(p, order="F")
    reciprocal = np.zeros(1)
    try:
        lapack.checked("dgesv", p, p, factors, p, np.empty(p, np.intc), inverse, p)
        norm = float(np.abs(matrix).sum(axis=0).max())
        work = np.empty(4 * p), np.empty(p, np.intc)
        lapack.checked("dgecon", "1", p, factors, p, norm, reciprocal, *work)
    except np.linalg.LinAlgError:
        tol = np.inf
    if reciprocal[0] < tol:
        raise ValueError(
            f"`cov` is singular (reciprocal condition number {reciprocal[0]:.3g}): drop columns "
            "that are constant or that others determine, or `scale` those of very different sizes"
        )
    return inverse
