"""R's ``cmdscale``."""

from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_bool, as_int
from rport._core.errors import WHOLE_RESULT, DataWarning, RefusedError, depart, warn
from rport._core.inputs import Matrix, frame, read_matrix, require_finite
from rport._core.labels import read_labels, require_same_order
from rport._core.memory import require_memory
from rport._core.nan import mark_nan
from rport._core.registry import r_function
from rport._core.result import component, result
from rport._core.types import Floats, TableLike
from rport._format.shown import ListResult
from rport._runtime import lapack
from rport._runtime.threads import spans
from rport.stats._eigen import is_positive_definite, leading_eigenpairs
from rport.stats.distances import Dist, not_finite, read_dist, unfolded

_SMALLEST_TO_SQUARE = 1e-150
_ASYMMETRY = 1e-8  # As a share of the largest distance: more than rounding explains.
_AXES = allow.Axes(
    values="eig", kind="eigen", points="points", ask={"eig": True, "list": True}, after="ac"
)


@overload
def cmdscale(
    d: Dist | TableLike,
    k: int = 2,
    eig: Literal[False] = False,
    add: Literal[False] = False,
    x_ret: Literal[False] = False,
    list: Literal[False] | None = None,
) -> pd.DataFrame: ...
@overload
def cmdscale(
    d: Dist | TableLike,
    k: int = 2,
    *,
    eig: Literal[True],
    add: bool = False,
    x_ret: bool = False,
    list: Literal[True] | None = None,
) -> "CMDScale": ...
@overload
def cmdscale(
    d: Dist | TableLike,
    k: int = 2,
    eig: bool = False,
    add: bool = False,
    x_ret: bool = False,
    list: bool | None = None,
) -> "pd.DataFrame | CMDScale": ...
@r_function("stats", allows=[_AXES])
def cmdscale(
    d: Dist | TableLike,
    k: int = 2,
    eig: bool = False,
    add: bool = False,
    x_ret: bool = False,
    list: bool | None = None,
) -> "pd.DataFrame | CMDScale":
    """Classical multidimensional scaling: points in `k` dimensions with distances near to `d`.

    R: ``cmdscale(d, k = 2, eig = TRUE)``. rport: ``r.cmdscale(d, k=2, eig=True)``.

    Parameters
    ----------
    d : Dist or table
        The distances, or their symmetric matrix, with no NA or infinity.
    k : int
        The number of axes, below the number of objects. An axis whose eigenvalue is not positive is
        dropped, with a warning.
    eig : bool
        Whether to return all n eigenvalues.
    add : bool
        Whether to first add to every distance the least constant that makes them Euclidean.
    x_ret : bool
        Whether to return the doubly centred matrix of squared distances.
    list : bool, optional
        Whether to return a `CMDScale`. By default, that is done if `eig`, `add` or `x_ret` is set.

    Returns
    -------
    DataFrame or CMDScale
        The points, with a row for each object under its own label and the columns 0, 1, ..., or a
        `CMDScale` that holds them.

    Notes
    -----
    Values agree with R's to 1e-10 of the largest, and no bit depends on the number of threads. The
    signs are those of LAPACK's ``syevr``, as R's are. Rounding decides about one axis in twelve: R
    itself flips these when a distance changes in its last bit, or with another BLAS. Above 256
    objects rport rounds otherwise than R, so such an axis can come out mirrored.

    Above 256 objects, the points alone usually take time in proportion to n², and so does a
    `CMDScale` of Euclidean distances in a few dimensions. Any other `CMDScale` needs every
    eigenvalue, which takes n³. Memory is 16 n² bytes at most, and 40 n² or more with `add`. BLAS
    threads and Ctrl-C are handled as for `prcomp`.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.cmdscale(r.dist({"a": 0, "b": 1, "c": 5}), k=1).abs())
      [,1]
    a    2
    b    1
    c    3
    """
    eig, add, x_ret = as_bool(eig, "eig"), as_bool(add, "add"), as_bool(x_ret, "x_ret")
    as_list = eig or add or x_ret if list is None else as_bool(list, "list")
    k = as_int(k, "k")
    square, index, columns = _read_square(d, copies=1 + 3 * add + (x_ret or not as_list))
    n = len(square)
    if k >= n:
        raise ValueError(f"`k` must be less than the number of objects, {n}, not {k}")
    for name, wanted in (("eig", eig), ("x_ret", x_ret)):
        if wanted and not as_list:
            warn(f"`{name}=True` has no effect with `list=False`")

    def solve() -> tuple[float, Floats | None, Floats, Floats]:
        unit = max(square.max(), -square.min())
        if 0 < unit < _SMALLEST_TO_SQUARE:
            raise RefusedError("the squares of `d` are too small for a double: change its unit")
        constant = _additive_constant(square, unit) if add and unit else 0.0
        if add:
            np.fill_diagonal(np.add(square, constant, out=square), 0)
        centred = _double_centre(np.square(square, out=square))
        if not np.isfinite(centred.sum(axis=0)).all():
            raise ValueError("the squares of `d` are too large for a double: change its unit")
        kept = centred.copy(order="K") if x_ret and as_list else None
        centred *= -0.5
        return constant, kept, *leading_eigenpairs(centred, k, as_list)

    constant, centred, values, vectors = lapack.run(solve, n * n * (1 + 3 * add))
    if add and not constant:
        depart(
            "the distances are Euclidean, and R's additive constant is only rounding noise",
            WHOLE_RESULT,
        )
    count = int((values[:k] > 0).sum())
    if count < k:
        warn(f"only {count} of the first {k} eigenvalues are positive", DataWarning)
    points = frame(vectors[:, :count] * np.sqrt(values[:count]), index)
    if not as_list:
        return points
    with np.errstate(invalid="ignore"):
        fit = values[:count].sum() / np.array([np.abs(values).sum(), values.clip(0).sum()])
    names = (None, None) if add or isinstance(d, Dist) else (index, columns)
    x = None if centred is None else frame(centred, *names)
    return CMDScale(points, values if eig else None, x, constant, mark_nan(fit))


@result
class CMDScale(ListResult):
    """The result of `cmdscale` with `eig`, `add`, `x_ret` or `list`.

    Attributes
    ----------
    points : DataFrame
        A row for each object, and the columns 0, 1, ....
    eig : array of float or None
        All the eigenvalues, if `eig` was set.
    x : DataFrame or None
        The doubly centred matrix of squared distances, if `x_ret` was set.
    ac : float
        The additive constant, or 0 without `add`.
    GOF : array of float
        The kept eigenvalues' share of all absolute ones, and of all positive ones.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.cmdscale(r.dist([[0, 0], [4, 0], [0, 3], [4, 3]]), k=1, eig=True).GOF)
    [1] 0.64 0.64
    """

    r_allows = (_AXES, allow.lapack("x", "ac", "GOF", among="all"))

    points: pd.DataFrame = component(rows=True)
    eig: Floats | None
    x: pd.DataFrame | None = component(rows=True)
    ac: float
    GOF: Floats = component("GOF")


def _read_square(d: Any, copies: int) -> Matrix:
    """The distances as a new, writable, symmetric matrix in Fortran order."""
    if isinstance(d, Dist):
        values, n = read_dist(d), int(d.size)
        labels = read_labels(d.labels, n, "d.labels")
        _require_room(n, copies)
        if not all(np.isfinite(values[slice(*span)]).all() for span in spans(len(values), 2**20)):
            raise not_finite(values, n, labels, "d")
        return Matrix(unfolded(values, n).T, labels, None)
    given = read_matrix(d, "d")
    n, width = given.values.shape
    if n != width:
        raise ValueError(
            f"`d` must be a Dist or a square matrix, not {n} x {width}; for the distances between "
            "its rows, use `dist`"
        )
    _require_room(n, copies)
    require_finite(given, "d")
    if isinstance(d, pd.DataFrame):
        require_same_order(d.index, d.columns, "d.index", "d.columns")
    square = np.array(given.values, order="F")
    allowed = _ASYMMETRY * max(square.max(initial=0), -square.min(initial=0))
    for start, stop in spans(n, 64):
        uneven = np.abs(square[:, start:stop].T - square[start:stop]) > allowed
        if uneven.any():
            i, j = np.argwhere(uneven)[0]
            raise RefusedError(
                f"`d` is not symmetric at {given.row(start + i)}, {given.column(j)}, and R would "
                "mix its two triangles: pass `as_dist(d)` or `(d + d.T) / 2`"
            )
    return given._replace(values=square)


def _require_room(n: int, copies: int) -> None:
    require_memory(
        8 * n * n * copies,
        f"cmdscale of {n:,} objects",
        "for Euclidean distances, `prcomp` of the data gives the same points",
    )


def _double_centre(square: Floats) -> Floats:
    """Take out the row means, then the column means, in place and by R's plain sums."""
    n = len(square)
    row_means = square.sum(axis=1) / n  # In Fortran order, numpy adds one column after another.
    for start, stop in spans(n, 2**16 // n):
        block = square[:, start:stop]
        block -= row_means[:, None]
        block -= block.cumsum(axis=0)[-1] / n
    return square


def _additive_constant(square: Floats, unit: float) -> float:
    """The largest c at which c^2 I - c linear - quadratic is singular (Cailliez 1983)."""
    n = len(square)
    linear, quadratic = _double_centre(square * (2 / unit)), _double_centre((square / unit) ** 2)

    def is_euclidean(c: float, slack: float) -> bool:
        pencil = linear * -c
        pencil -= quadratic
        pencil[np.diag_indices(n)] += c * c + slack
        return is_positive_definite(pencil)

    if square.min() >= 0:
        if is_euclidean(0, 1e-14 * n):
            return 0.0
        if n > 100 and (c := _by_arnoldi(linear, quadratic)) > 0 and is_euclidean(c + 1e-9 * c, 0):
            return float(c * unit)
    _require_room(n, 5)
    companion = lapack.fortran(2 * n, 2 * n)
    companion[:n, n:], companion[n:, n:] = quadratic, linear
    np.fill_diagonal(companion[n:], 1)
    real, imaginary = np.empty((2, 2 * n))
    unused = (np.empty(1), 1)
    lapack.with_workspace("dgeev", "N", "N", 2 * n, companion, 2 * n, real, imaginary, *unused * 2)
    return float(real.max() * unit)


def _by_arnoldi(linear: Floats, quadratic: Floats) -> float:
    """The companion matrix's rightmost eigenvalue, or 0 if the iteration does not find one."""
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigs

    n = len(linear)

    def companion_times(vector: Floats) -> Floats:
        lower, product = vector[n:].copy(), np.append(np.zeros(n), vector[:n])
        for matrix, target in ((quadratic, product[:n]), (linear, product[n:])):
            lapack.call("dsymv", "L", n, 1.0, matrix, n, lower, 1, 1.0, target, 1)
        return product

    operator = LinearOperator((2 * n, 2 * n), companion_times, dtype=float)
    start = np.random.default_rng(0).standard_normal(2 * n)
    try:
        (found,) = eigs(
            operator, 1, which="LR", v0=start, ncv=60, maxiter=n // 8, return_eigenvectors=False
        )
    except ArpackError:
        return 0.0
    return 0.0 if found.imag else float(found.real)
