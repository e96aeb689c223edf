"""R's ``svd``."""

from typing import Self

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_int
from rport._core.errors import TooLargeError
from rport._core.inputs import frame, read_matrix, require_finite
from rport._core.memory import require_memory
from rport._core.registry import TABLES, r_function
from rport._core.result import component, result
from rport._core.types import Floats, TableLike
from rport._format.shown import ListResult
from rport.stats._rows import edited
from rport.stats._svd import LARGEST_RANK, NotFiniteError, singular_vectors

_AXES = allow.Axes(values="d", vectors=("v", "u"))


@r_function("base", takes=TABLES, general=True, allows=[_AXES])
def svd(x: TableLike, nu: int | None = None, nv: int | None = None) -> "SVD":
    """The singular value decomposition X = U D V', with R's signs.

    R: ``svd(x, nu = 0)``. rport: ``r.svd(x, nu=0)``.

    Parameters
    ----------
    x : table
        An n x p matrix of real numbers, with no NA or infinity. A vector is one column.
    nu, nv : int, optional
        How many left and right vectors to return, by default min(n, p). Further ones, up to n and
        p, complete the basis.

    Returns
    -------
    SVD
        The singular values `d`, and the vectors as the columns of `u` and `v`.

    Notes
    -----
    Accuracy, signs, limits and threads are as for `prcomp`. ``r.options(lapack="3.9")`` gives the
    signs of LAPACK before 3.10.

    Examples
    --------
    >>> import rport as r
    >>> r.svd([[3, 0], [4, 5]], nu=0)
    $d
    [1] 6.708204 2.236068
    <BLANKLINE>
    $v
               [,1]       [,2]
    [1,] -0.7071068 -0.7071068
    [2,] -0.7071068  0.7071068
    <BLANKLINE>
    """
    matrix = read_matrix(x)
    n, p = matrix.values.shape
    if not n or not p:
        raise ValueError(f"`x` has no {'columns' if n else 'rows'}")
    rank = min(n, p)
    nu = rank if nu is None else min(as_int(nu, "nu", 0), n)
    nv = rank if nv is None else min(as_int(nv, "nv", 0), p)
    job = f"svd of {n:,} x {p:,} values"
    if rank > LARGEST_RANK:
        raise TooLargeError(f"{job}: LAPACK takes at most {LARGEST_RANK:,} rows or columns")
    require_memory(8 * (3 * n * p + 8 * rank**2 + n * nu + p * nv), job, "lower `nu` and `nv`")
    require_finite(matrix)
    try:
        values, left, right = singular_vectors(matrix.values, nu, nv)
        if not np.isfinite(values[0]):
            raise NotFiniteError
    except NotFiniteError:
        raise ValueError(
            "the singular values of `x` are too large for a double: change its unit"
        ) from None
    return SVD(
        d=values,
        u=frame(left, matrix.index) if nu else None,
        v=frame(right, matrix.columns) if nv else None,
    )


@result
class SVD(ListResult):
    """The result of `svd`.

    Attributes
    ----------
    d : array of float
        All min(n, p) singular values, from the largest down.
    u : DataFrame or None
        The left vectors, in the columns 0, 1, ..., under the labels of the rows of `x`. It is None
        with ``nu=0``. R has no labels here, so `print` and `saveRDS` leave them out.
    v : DataFrame or None
        The right vectors, under the labels of the columns of `x`, or None with ``nv=0``.

    Examples
    --------
    >>> import rport as r
    >>> parts = r.svd([[3, 0], [4, 5]])
    >>> ((parts.u * parts.d) @ parts.v.T).round().abs().to_numpy().tolist()
    [[3.0, 0.0], [4.0, 5.0]]
    """

    r_allows = (_AXES,)

    d: Floats
    u: pd.DataFrame | None = component(optional=True, default=None)
    v: pd.DataFrame | None = component(optional=True, default=None)

    def as_in_r(self) -> Self:
        return edited(self, u=without_row_labels(self.u), v=without_row_labels(self.v))


def without_row_labels(vectors: pd.DataFrame | None) -> pd.DataFrame | None:
    """R drops the names of a matrix that it decomposes. Anything else that was put here stays."""
    return vectors.reset_index(drop=True) if isinstance(vectors, pd.DataFrame) else vectors
