"""R's ``princomp``."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_int
from rport._core.call import call_text
from rport._core.errors import R_FAILS, RefusedError, depart, warn
from rport._core.inputs import (
    Matrix,
    as_pandas,
    flat,
    frozen,
    read_matrix,
    read_vector,
    require_finite,
    series,
)
from rport._core.labels import names_of, require_same_order
from rport._core.memory import require_memory
from rport._core.registry import RArgument, r_function
from rport._core.types import Floats, TableLike, VectorLike
from rport._kernels.extended import long_sum
from rport._kernels.weighted import weighted_column_sums
from rport._runtime import lapack
from rport.stats._formula import FORMULA_PARAMETERS, chosen_rows, formula_call, model_frame
from rport.stats._projection import project, row_blocks
from rport.stats._svd import gram_matrix
from rport.stats.eigen import is_uneven, read_square, symmetric_eigenpairs
from rport.stats.loadings import Loadings
from rport.stats.princomp_result import PrinComp

_PARAMETERS = ("x", "cor", "scores", "covmat", "subset", "fix.sign")
_NULL = 1e-13  # An eigenvalue within this share of the largest is 0 but for rounding.
_ROUNDING_OF_MEAN = 1e-14
_SMALLEST_VARIANCE = 1e-290  # Below it, the squares that make up a variance lose digits.


class _Moments(NamedTuple):
    covariances: Matrix
    center: pd.Series | None
    n_obs: int | float


def _name_data(given: list[RArgument]) -> list[RArgument]:
    """R's formula method takes `data` second, in a place that is `cor` or `scores` here."""
    return [
        argument._replace(name="data")
        if at
        and argument.name in ("", "cor", "scores")
        and isinstance(argument.value, pd.DataFrame)
        else argument
        for at, argument in enumerate(given)
    ]


@r_function("stats", formula=True, adapt=_name_data)
def princomp(
    x: TableLike | str | None = None,
    cor: bool = False,
    scores: bool = True,
    covmat: TableLike | Mapping[str, Any] | None = None,
    subset: VectorLike | None = None,
    fix_sign: bool = True,
    *,
    formula: str | None = None,
    data: TableLike | None = None,
    na_action: Literal["omit", "exclude", "fail", "pass"] | str | None = None,
) -> PrinComp:
    """Principal components, from the eigenvectors of the covariance or correlation matrix.

    R: ``princomp(x, cor = TRUE)``. rport: ``r.princomp(x, cor=True)``.

    Parameters
    ----------
    x : table or str
        A row for each observation, with no NA or infinity and at least as many rows as columns, or
        else a formula.
    cor : bool
        Whether to use correlations.
    scores : bool
        Whether to compute the scores.
    covmat : table or dict, optional
        A covariance matrix to use in place of the data's, or a dict with "cov", "center" and
        "n.obs". Only with a dict can there be scores.
    subset : vector, optional
        The rows to use: a mask, or row numbers from 1.
    fix_sign : bool
        Whether to give each component the sign that makes its first loading positive.
    formula, data, na_action : optional
        As for `prcomp`, but `data` must be given by name.

    Returns
    -------
    PrinComp
        The standard deviations, the loadings and the scores. `summary` and `predict` take it.

    Notes
    -----
    Variances have the divisor n, where those of `prcomp` have n - 1. A component that is 1e-8 times
    the first or smaller is lost in rounding, as in R. `prcomp` keeps it. Without `fix_sign`, the
    signs are those of `eigen`.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.princomp(r.datasets.load("USArrests"), cor=True)
    >>> r.print(fit.scores.head(2))
               Comp.1   Comp.2     Comp.3     Comp.4
    Alabama 0.9855659 1.133392  0.4442688  0.1562671
    Alaska  1.9501378 1.073213 -2.0400033 -0.4385834
    """
    if formula is None and not (isinstance(x, str) and "~" in x):
        if data is not None or na_action is not None:
            raise TypeError("`data` and `na_action` go only with a formula")
        is_nameless = False
        if x is not None and subset is not None:
            table = pd.DataFrame(as_pandas(x, "x"))
            x = table.iloc[chosen_rows(subset, table, "x")]
            is_nameless = names_of(table.index) is None
        fit = _fit(None if x is None else read_matrix(x), "x", cor, scores, covmat, fix_sign)
        fit.call = call_text("princomp", _PARAMETERS, "covmat = covmat" if x is None else "x = x")
        fit._nameless = is_nameless
        return fit
    if formula is not None and x is not None:
        raise TypeError("give `x` or `formula`, not both")
    formula = str(x) if formula is None else formula
    model = model_frame(formula, data, subset, na_action)
    matrix = read_matrix(model.table[model.complete], "data")
    fit = _fit(matrix, "data", cor, scores, covmat, fix_sign)
    call = call_text("princomp", FORMULA_PARAMETERS, "formula = formula, data = data")
    fit.call = formula_call(call, formula)
    fit.account_for_rows(model)
    return fit


def _fit(
    x: Matrix | None, name: str, cor: Any, scores: Any, covmat: Any, fix_sign: Any
) -> PrinComp:
    cor, scores = as_bool(cor, "cor"), as_bool(scores, "scores")
    if covmat is not None:
        moments = _given_moments(covmat, x, name)
    elif x is not None:
        moments = _moments(x, name, cor)
    else:
        raise TypeError("give the data as `x`, or their covariance matrix as `covmat`")
    covariances, variables, columns = moments.covariances
    p = len(covariances)
    scale = np.ones(p)
    if cor:
        if (covariances.diagonal() <= 0).any():
            column = moments.covariances.column(int(covariances.diagonal().argmin()))
            raise ValueError(f"{column} has no positive variance, so it has no correlations")
        scale = np.sqrt(covariances.diagonal())
        covariances = covariances / np.outer(scale, scale)
    variances, vectors = symmetric_eigenpairs(covariances)
    if covmat is not None and variances[-1] < -_NULL * variances[0]:
        raise ValueError(f"`covmat` has the negative eigenvalue {variances[-1]:.3g}")
    if variances[-1] < _NULL * variances[0]:
        depart("R fails if rounding makes a variance of 0 negative", R_FAILS)
    if as_bool(fix_sign, "fix_sign"):
        vectors[:, vectors[0] < 0] *= -1
    names = pd.Index([f"Comp.{j + 1}" for j in range(p)])
    center = series(np.full(p, np.nan)) if moments.center is None else moments.center
    projected = None
    if scores and x is not None and moments.center is not None:
        projected = project(x, center.to_numpy(), scale, Matrix(vectors, variables, names))
    return PrinComp(
        sdev=series(np.sqrt(variances.clip(0)), names),
        loadings=Loadings(vectors, None if variables is None else variables.view(), names.view()),
        center=center,
        scale=series(scale, columns),
        n_obs=moments.n_obs,
        scores=projected,
        call="",
    )


def _moments(x: Matrix, name: str, cor: bool) -> _Moments:
    """Covariances in the steps of R's ``cov.wt``, on whose rounding the signs of `eigen` hang."""
    n, p = x.values.shape
    if not p or n < max(p, 2):
        raise ValueError(
            f"`{name}` is {n} x {p}, but princomp needs a column, two rows, and as many rows as "
            "columns: `prcomp` takes a table of any shape"
        )
    require_memory(8 * p * (n + 24 * p), f"princomp of {n:,} x {p:,} values", "use fewer columns")
    weights = frozen(np.full(n, 1 / n))
    center = weighted_column_sums(*flat(x.values), weights, p)
    if not np.isfinite(center).all():
        require_finite(x, name)
    centred = row_blocks(x, center, None)

    def weighted(start: int, stop: int) -> Floats:
        block = centred(start, stop)
        block *= weights[0] ** 0.5
        return block

    covariances = lapack.run(lambda: gram_matrix(weighted, 0, n, p), n * p)
    if not np.isfinite(covariances).all():
        raise ValueError(f"the squares of `{name}` are too large for a double: change its unit")
    covariances = covariances / (1 - long_sum(frozen(weights**2))) * (1 - 1 / n)
    variances = covariances.diagonal()
    doubtful = variances <= (_ROUNDING_OF_MEAN * center) ** 2 + _SMALLEST_VARIANCE
    for j in np.flatnonzero(doubtful).tolist():
        is_constant = np.ptp(x.values[:, j]) == 0
        if is_constant and cor:  # R notices only if the mean has no rounding error.
            raise RefusedError(f"{x.column(j)} of `{name}` is constant, so it has no correlations")
        if not is_constant and (variances[j] if cor else variances.max()) < _SMALLEST_VARIANCE:
            raise RefusedError(
                f"the squares of `{name}` are too small for a double: change its unit"
            )
    return _Moments(Matrix(covariances, x.columns, x.columns), series(center, x.columns), n)


def _given_moments(covmat: Any, x: Matrix | None, name: str) -> _Moments:
    if not isinstance(covmat, Mapping):
        if x is not None:
            warn(f"both `{name}` and `covmat` were given: `{name}` is not used")
        return _Moments(_read_covariances(covmat, "covmat"), None, np.nan)
    parts = {str(key).replace("_", "."): part for key, part in covmat.items()}
    if not {"cov", "center", "n.obs"} <= parts.keys():
        raise ValueError('`covmat` must be a matrix, or a dict with "cov", "center" and "n.obs"')
    covariances = _read_covariances(parts["cov"], 'covmat["cov"]')
    center, names = read_vector(parts["center"], 'covmat["center"]')
    p = len(covariances.values)
    if len(center) != p or (x is not None and x.values.shape[1] != p):
        raise ValueError(f'`covmat["cov"]` has {p} columns, and so must its centre and `{name}`')
    require_same_order(covariances.columns, names, 'covmat["cov"]', 'covmat["center"]')
    if x is not None:
        require_same_order(covariances.columns, x.columns, 'covmat["cov"]', f"{name}.columns")
    count = as_int(parts["n.obs"], 'covmat["n.obs"]')
    return _Moments(covariances, series(center.copy(), names), count)


def _read_covariances(given: Any, name: str) -> Matrix:
    matrix = read_square(given, name)
    if is_uneven(matrix.values) and np.triu(matrix.values, 1).any():
        raise RefusedError(f"`{name}` is not symmetric, and R would read only its lower triangle")
    return matrix
