"""R's ``cmdscale``."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_bool, as_int
from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, RefusedError, depart, warn
from rport._core.inputs import (
    Matrix,
    frame,
    read_labels,
    read_matrix,
    require_finite,
    require_same_order,
)
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats
from rport._kernels.square import unfold
from rport._runtime import lapack
from rport._runtime.threads import for_each, spans
from rport.stats._eigen import is_positive_definite, leading_eigenpairs
from rport.stats.distances import Dist, not_finite, read_dist

_AXES = allow.Axes(
    values="eig", kind="eigen", points="points", ask={"eig": True, "list": True}, after="ac"
)


@r_function("stats", allows=[_AXES])
def cmdscale(
    d: Any,
    k: int = 2,
    eig: bool = False,
    add: bool = False,
    x_ret: bool = False,
    list: bool | None = None,
) -> Any:
    """Classical multidimensional scaling: points in `k` dimensions with distances near to `d`.

    R: ``cmdscale(d, k = 2, eig = TRUE)``. rport: ``r.cmdscale(d, k=2, eig=True)``.

    `d` is a `Dist` or a symmetric matrix. The result is the table of points or, with `eig`, `add`,
    `x_ret` or `list`, a `CMDScale`. `add` first adds the least constant that makes `d` Euclidean.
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
        if 0 < unit < 1e-150:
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
            R_FAILS,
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
    return CMDScale(points, values if eig else None, x, constant, fit)


@result
class CMDScale(Result):
    """R's list from `cmdscale`. `eig` and `x` are None unless they were asked for."""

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
        square = np.empty((n, n))
        for_each(lambda span: unfold(values, *span, square), spans(n, 256), "cmdscale")
        return Matrix(square.T, labels, None)
    given = read_matrix(d, "d")
    n, width = given.values.shape
    if n != width:
        raise ValueError(
            f"`d` must be a Dist or a square matrix, not {n} x {width}; for the distances between "
            "its rows, use `dist`"
        )
    _require_room(n, copies)
    require_finite(given, "d")
    require_same_order(given.index, given.columns, "d.index", "d.columns")
    square = np.array(given.values, order="F")
    allowed = 1e-8 * max(square.max(initial=0), -square.min(initial=0))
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
