"""Variances, covariances and correlations."""

import math
from typing import Any, Literal, TypeAlias, overload

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool
from rport._core.registry import TABLES, r_function
from rport._core.types import TableLike
from rport.stats._covariance import rescaled
from rport.stats._relate import relate
from rport.stats._values import all_values, as_numbers
from rport.stats.distances import Dist

Use: TypeAlias = (
    Literal["everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"]
    | str
)
Method: TypeAlias = Literal["pearson", "kendall", "spearman"] | str
Variable: TypeAlias = pd.Series | Dist

SMALLEST_VARIANCE = 1e-290  # Below this, squares lose digits as they underflow.


# Without pandas' stubs, mypy takes each first overload here to match everything.
@overload
def var(
    x: pd.DataFrame, y: TableLike | None = None, na_rm: bool = False, use: Use | None = None
) -> pd.DataFrame: ...
@overload
def var(  # type: ignore[overload-cannot-match]
    x: Variable, y: Variable | None = None, na_rm: bool = False, use: Use | None = None
) -> float: ...
@overload
def var(  # type: ignore[overload-cannot-match]
    x: TableLike, y: TableLike | None = None, na_rm: bool = False, use: Use | None = None
) -> Any: ...
@r_function("stats", takes=TABLES, general=True, incidental=True)
def var(
    x: TableLike, y: TableLike | None = None, na_rm: bool = False, use: Use | None = None
) -> Any:
    """Return the variance of a vector, or the covariances of a table's columns.

    R: ``var(x, na.rm = TRUE)``. rport: ``r.var(x, na_rm=True)``.

    Parameters
    ----------
    x : vector or table
        The variables, with a row for each observation.
    y : vector or table, optional
        Other variables of the same observations. By default, `x` itself.
    na_rm : bool
        Whether to drop the rows that have a missing value.
    use : str, optional
        What a missing value does, as for `cor`. It takes the place of `na_rm`.

    Returns
    -------
    float or DataFrame
        A float for vectors. Otherwise a row for each column of `x`, and a column for each of `y`.
        The divisor is n - 1, and the values are R's bit for bit.

    Examples
    --------
    >>> import rport as r
    >>> r.var([1, 2, None, 6], na_rm=True)
    7.0
    """
    default = "na.or.complete" if as_bool(na_rm, "na_rm") else "everything"
    return relate(x, y, default if use is None else use, "pearson", correlate=False)


@r_function("stats", takes=TABLES, general=True, incidental=True)
def sd(x: TableLike, na_rm: bool = False) -> float:
    """Return the standard deviation of all the values in a vector or a table.

    R: ``sd(x)``. rport: ``r.sd(x)``.

    Parameters
    ----------
    x : vector, table or Dist
        The values. Those of a table are taken together, as R takes a matrix's: for each column's
        standard deviation, use ``x.apply(r.sd)``.
    na_rm : bool
        Whether to drop missing values, which otherwise make the result NA.

    Returns
    -------
    float
        The root of the variance, whose divisor is n - 1.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.datasets.load("USArrests").apply(r.sd))
       Murder   Assault  UrbanPop      Rape
     4.355510 83.337661 14.474763  9.366385
    """
    values = all_values(x)
    if as_bool(na_rm, "na_rm"):
        values = values[~np.isnan(values)]
    variance = var(values)
    if not SMALLEST_VARIANCE < variance < math.inf:
        (near_one,), (unit,) = rescaled(values[None])
        return float(np.sqrt(var(near_one)) * unit)
    return math.sqrt(variance)


@overload
def cov(
    x: pd.DataFrame, y: TableLike | None = None, use: Use = "everything", method: Method = "pearson"
) -> pd.DataFrame: ...
@overload
def cov(x: Variable, y: Variable, use: Use = "everything", method: Method = "pearson") -> float: ...  # type: ignore[overload-cannot-match]
@overload
def cov(  # type: ignore[overload-cannot-match]
    x: TableLike, y: TableLike | None = None, use: Use = "everything", method: Method = "pearson"
) -> Any: ...
@r_function("stats", takes=TABLES, general=True)
def cov(
    x: TableLike, y: TableLike | None = None, use: Use = "everything", method: Method = "pearson"
) -> Any:
    """Return the covariance of two vectors, or a frame of those between columns.

    R: ``cov(x)``. rport: ``r.cov(x)``.

    Parameters
    ----------
    x : vector or table
        The variables, with a row for each observation.
    y : vector or table, optional
        Other variables of the same observations. By default, the table `x` itself.
    use : str
        What a missing value does, as for `cor`. "pairwise.complete.obs" goes only with "pearson".
    method : {"pearson", "kendall", "spearman"}
        The kind of covariance.

    Returns
    -------
    float or DataFrame
        A float for two vectors. Otherwise a row for each column of `x`, and a column for each of
        `y`. The divisor is n - 1, and the values are R's bit for bit.

    Examples
    --------
    >>> import rport as r
    >>> r.cov([1, 2, 3], [2, 4, 9])
    3.5
    """
    _require_two_variables(x, y)
    return relate(x, y, use, method, correlate=False)


@overload
def cor(
    x: pd.DataFrame, y: TableLike | None = None, use: Use = "everything", method: Method = "pearson"
) -> pd.DataFrame: ...
@overload
def cor(x: Variable, y: Variable, use: Use = "everything", method: Method = "pearson") -> float: ...  # type: ignore[overload-cannot-match]
@overload
def cor(  # type: ignore[overload-cannot-match]
    x: TableLike, y: TableLike | None = None, use: Use = "everything", method: Method = "pearson"
) -> Any: ...
@r_function("stats", takes=(*TABLES, "dist"), general=True)
def cor(
    x: TableLike, y: TableLike | None = None, use: Use = "everything", method: Method = "pearson"
) -> Any:
    """Return the correlation of two vectors, or a frame of those between columns.

    R: ``cor(x, use = "complete.obs", method = "spearman")``.
    rport: ``r.cor(x, use="complete.obs", method="spearman")``.

    Parameters
    ----------
    x : vector, table or Dist
        The variables, with a row for each observation. A `Dist` counts as its vector of distances.
    y : vector, table or Dist, optional
        Other variables of the same observations, in the same order. By default, the table `x`.
    use : str
        What a missing value does:

        - "everything": it makes the result NA.
        - "all.obs": it is an error.
        - "complete.obs": it drops its row. No row left is an error.
        - "na.or.complete": it drops its row. No row left gives NA.
        - "pairwise.complete.obs": it drops its row from each pair that it is in.
    method : {"pearson", "kendall", "spearman"}
        The kind of correlation. Kendall's is tau-b, and takes n log n steps for a pair.

    Returns
    -------
    float or DataFrame
        A float for two vectors. Otherwise a row for each column of `x`, and a column for each of
        `y`. The values are R's bit for bit. Those of a constant column are NA, with a warning.

    Examples
    --------
    >>> import rport as r
    >>> arrests = r.datasets.load("USArrests")
    >>> r.print(r.cor(arrests["Murder"], arrests["Assault"]))
    [1] 0.8018733
    """
    _require_two_variables(x, y)
    return relate(x, y, use, method, correlate=True)


def _require_two_variables(x: Any, y: Any) -> None:
    if y is None and as_numbers(x, "x").ndim < 2:
        raise ValueError("`x` is a vector: give `y` too, or a table as `x`")
