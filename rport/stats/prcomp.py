"""R's ``prcomp``."""

from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd

from rport._attributes import SCALING, named_scaling
from rport._core.arguments import as_bool, as_float, as_int
from rport._core.call import call_text
from rport._core.errors import TooLargeError
from rport._core.inputs import (
    Matrix,
    frame,
    read_matrix,
    read_vector,
    require_finite,
    series,
)
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, TableLike, VectorLike
from rport._runtime import lapack
from rport.base.scale import scaling
from rport.stats import _svd
from rport.stats._formula import FORMULA_PARAMETERS, formula_call, model_frame
from rport.stats._projection import row_blocks
from rport.stats.prcomp_result import PRComp


@r_function("stats", formula=True)
def prcomp(
    x: TableLike | str | None = None,
    retx: bool | pd.DataFrame = True,
    center: bool | VectorLike = True,
    scale: bool | VectorLike = False,
    tol: float | None = None,
    rank: int | None = None,
    *,
    formula: str | None = None,
    data: TableLike | None = None,
    subset: VectorLike | None = None,
    na_action: Literal["omit", "exclude", "fail", "pass"] | str | None = None,
) -> PRComp:
    """Principal components, by a singular value decomposition, with R's signs.

    R: ``prcomp(x, scale. = TRUE, rank. = 2)``. rport: ``r.prcomp(x, scale=True, rank=2)``.

    R: ``prcomp(~ . - Species, data = iris)``. rport: ``r.prcomp("~ . - Species", data=iris)``.

    Parameters
    ----------
    x : table or str
        A row for each observation, with no NA or infinity, or else a formula. The table may have
        more columns than rows.
    retx : bool
        Whether to compute the scores. As in R, the argument after a formula is `data`.
    center, scale : bool or vector
        As for `scale`. A constant column cannot be scaled.
    tol : float, optional
        Keep only the components whose standard deviation is above `tol` times the first's.
    rank : int, optional
        Keep at most this many components.
    formula : str, optional
        After a ``~``: column names, ``.`` for every column, ``+`` and ``-``. Other names go in
        backquotes. It is never evaluated, so a term such as ``log(a)`` must be made a column first.
    data : DataFrame, optional
        The table whose columns the formula names.
    subset : vector, optional
        The rows of `data` to use: a mask, or row numbers from 1.
    na_action : {"omit", "exclude", "fail", "pass"}, optional
        What an incomplete row of `data` does. "omit", the default, drops it, and "exclude" drops it
        and gives it NA scores. The other two raise an error.

    Returns
    -------
    PRComp
        The standard deviations, the loadings and the scores. `summary` and `predict` take it.

    Notes
    -----
    Values agree with R's to 1e-10 of the largest, and no bit depends on the number of threads. Tall
    input goes through X'X only where error bounds and residuals show that no accuracy is lost, and
    through Householder QR otherwise.

    No sign rule is applied: the signs are those of LAPACK's ``gesdd`` in the reference R, whichever
    LAPACK SciPy has. A sign that hangs on the last bit can still differ, as it does between builds
    of R, and so can the basis of components with equal or zero variance.
    ``r.options(lapack="3.9")`` gives the signs of LAPACK before 3.10.

    The smaller of n and p is at most 26,000. Tall input is read in blocks, so it needs little
    memory beyond the scores. Other input needs up to 3 n p + 6 min(n, p)² doubles more.

    While a large `prcomp`, `predict` or `cmdscale` runs, BLAS is held to one thread in the whole
    process, and rport's own threads share the work. Ctrl-C returns at once. The LAPACK routine that
    was running finishes in the background, and a program that exits waits for it.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.print(fit.sdev)
    [1] 1.5748783 0.9948694 0.5971291 0.4164494
    """
    if formula is None and not (isinstance(x, str) and "~" in x):
        if data is not None or subset is not None or na_action is not None:
            raise TypeError("`data`, `subset` and `na_action` go only with a formula")
        fit = _fit(read_matrix(x), "x", retx, center, scale, tol, rank)
        _name_given_vectors(fit, center, scale)
        _inherit_scaling(fit, x)
        return fit
    if formula is not None and x is not None:
        raise TypeError("give `x` or `formula`, not both")
    if data is None and not np.isscalar(retx):  # R's formula method takes `data` second.
        data, retx = retx, True
    formula = str(x) if formula is None else formula
    model = model_frame(formula, data, subset, na_action)
    matrix = read_matrix(model.table[model.complete], "data")
    fit = _fit(matrix, "data", retx, center, scale, tol, rank)
    _name_given_vectors(fit, center, scale)
    call = call_text("prcomp", FORMULA_PARAMETERS, "formula = formula, data = data")
    fit.call = formula_call(call, formula)
    fit.account_for_rows(model)
    return fit


def _fit(x: Matrix, name: str, retx: Any, center: Any, scale: Any, tol: Any, rank: Any) -> PRComp:
    n, p = x.values.shape
    if not n or not p:
        raise ValueError(f"`{name}` has no {'columns' if n else 'rows'}")
    retx = as_bool(retx, "retx")
    most = min(n, p) if rank is None else min(n, p, as_int(rank, "rank"))
    tol = None if tol is None else as_float(tol, "tol")
    _require_room(n, p, most if retx else 0)
    means, divisors = scaling(x, center, scale)
    if divisors is not None and not divisors.all():
        require_finite(x, name)
        raise ValueError(
            f"{x.column(int(np.argmax(divisors == 0)))} of `{name}` is constant or has a `scale` "
            "of 0, so it cannot be scaled to unit variance: drop it"
        )

    def keep(values: Floats) -> int:
        if not np.isfinite(values[0]):
            raise _svd.NotFiniteError
        if tol is None:
            return most
        sdev = _deviations(values, n)
        if not (count := int((sdev > sdev[0] * tol).sum())):
            raise ValueError(f"no component has a standard deviation above `tol` = {tol} x PC1's")
        return min(most, count)

    rows = row_blocks(x, means, divisors)
    try:
        svd = lapack.run(lambda: _svd.decompose(rows, n, p, most, keep, retx), n * p)
    except _svd.NotFiniteError:
        require_finite(x, name)
        raise ValueError(
            f"`{name}` is not finite once centred and scaled: `center` or `scale` holds NA or an "
            "infinity, or the values are too large for a double"
        ) from None
    names = _component_names(svd.vectors.shape[1])
    return PRComp(
        sdev=_deviations(svd.values, n),
        rotation=frame(svd.vectors, x.columns, names),
        center=means is not None and series(means, x.columns),
        scale=divisors is not None and series(divisors, x.columns),
        x=None if svd.scores is None else frame(svd.scores, x.index, names),
    )


def _require_room(n: int, p: int, scores: int) -> None:
    job = f"prcomp of {n:,} x {p:,} values"
    if min(n, p) > _svd.LARGEST_RANK:
        raise TooLargeError(f"{job}: LAPACK takes at most {_svd.LARGEST_RANK:,} rows or columns")
    require_memory(
        _svd.memory_needed(n, p, scores), job, "use `rank` or `retx=False`, or fewer columns"
    )


def _deviations(singular_values: Floats, n: int) -> Floats:
    return singular_values / max(1, n - 1) ** 0.5


@lru_cache(maxsize=32)
def _component_names(count: int) -> pd.Index:
    return pd.Index([f"PC{j + 1}" for j in range(count)])


def _name_given_vectors(fit: PRComp, center: Any, scale: Any) -> None:
    """R returns a numeric `center` or `scale` as it was given, with its own names or none."""
    for name, given in (("center", center), ("scale", scale)):
        if type(given) is not bool and fit[name] is not False and np.asarray(given).dtype != bool:
            fit[name] = series(fit[name].to_numpy(), read_vector(given, name).index)


def _inherit_scaling(fit: PRComp, x: Any) -> None:
    """For a step that prcomp does not take, R reports the one that an earlier `scale` took."""
    earlier = named_scaling(x)
    if not earlier:
        return
    from_raw = fit.center is False and (fit.scale is False or "scaled:scale" not in earlier)
    for name, which in zip(("center", "scale"), SCALING, strict=True):
        if fit[name] is False and which in earlier:
            fit[name] = earlier[which]
            fit._inherited += (name,)
    fit._reports_all_steps = from_raw and bool(fit._inherited)
