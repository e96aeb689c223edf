"""The sums and means of rows and columns, and each value's share of them."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_int
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import Matrix, as_pandas, read_matrix, series
from rport._core.registry import TABLES, r_function
from rport._core.types import Floats, TableLike
from rport._format import NAN, is_matrix
from rport._format.numbers import is_nan
from rport._kernels.scale import MEAN, SUM
from rport.base._column_moments import column_moments
from rport.base.rounding import shaped_like

_SMALL: dict[str, Any] = {"takes": (*TABLES, "table"), "general": True, "incidental": True}
_ROWS, _COLUMNS = 1, 2  # R's numbers for the margins.


@r_function("base", **_SMALL)
def colSums(x: TableLike, na_rm: bool = False, dims: int = 1) -> pd.Series:
    """Return the sum of each column, with R's last digits.

    R: ``colSums(x, na.rm = TRUE)``. rport: ``r.colSums(x, na_rm=True)``.

    Parameters
    ----------
    x : table
        Numbers or logicals.
    na_rm : bool, default False
        Whether to drop missing values. Unlike in pandas, they otherwise make the sum NA.
    dims : int, default 1
        Only 1 is possible for a table.

    Returns
    -------
    Series
        The sums, under the columns' labels.

    Examples
    --------
    >>> import rport as r
    >>> r.colSums([[1, 2], [3, 6]]).tolist()
    [4.0, 8.0]
    """
    return _margin(x, _COLUMNS, na_rm, dims, average=False)


@r_function("base", **_SMALL)
def rowSums(x: TableLike, na_rm: bool = False, dims: int = 1) -> pd.Series:
    """Return the sum of each row, with R's last digits.

    R: ``rowSums(x, na.rm = TRUE)``. rport: ``r.rowSums(x, na_rm=True)``.

    Parameters
    ----------
    x : table
        Numbers or logicals.
    na_rm : bool, default False
        Whether to drop missing values. Unlike in pandas, they otherwise make the sum NA.
    dims : int, default 1
        Only 1 is possible for a table.

    Returns
    -------
    Series
        The sums, under the rows' labels.

    Examples
    --------
    >>> import rport as r
    >>> r.rowSums([[1, 2], [3, 6]]).tolist()
    [3.0, 9.0]
    """
    return _margin(x, _ROWS, na_rm, dims, average=False)


@r_function("base", **_SMALL)
def colMeans(x: TableLike, na_rm: bool = False, dims: int = 1) -> pd.Series:
    """Return the mean of each column, with R's last digits.

    R: ``colMeans(x, na.rm = TRUE)``. rport: ``r.colMeans(x, na_rm=True)``.

    Parameters
    ----------
    x : table
        Numbers or logicals.
    na_rm : bool, default False
        Whether to drop missing values. Unlike in pandas, they otherwise make the mean NA.
    dims : int, default 1
        Only 1 is possible for a table.

    Returns
    -------
    Series
        The means, under the columns' labels.

    Examples
    --------
    >>> import rport as r
    >>> r.colMeans([[1, 2], [3, 6]]).tolist()
    [2.0, 4.0]
    """
    return _margin(x, _COLUMNS, na_rm, dims, average=True)


@r_function("base", **_SMALL)
def rowMeans(x: TableLike, na_rm: bool = False, dims: int = 1) -> pd.Series:
    """Return the mean of each row, with R's last digits.

    R: ``rowMeans(x, na.rm = TRUE)``. rport: ``r.rowMeans(x, na_rm=True)``.

    Parameters
    ----------
    x : table
        Numbers or logicals.
    na_rm : bool, default False
        Whether to drop missing values. Unlike in pandas, they otherwise make the mean NA.
    dims : int, default 1
        Only 1 is possible for a table.

    Returns
    -------
    Series
        The means, under the rows' labels.

    Examples
    --------
    >>> import rport as r
    >>> r.rowMeans([[1, 2], [3, 6]]).tolist()
    [1.5, 4.5]
    """
    return _margin(x, _ROWS, na_rm, dims, average=True)


@r_function("base", "proportions", **_SMALL)
@r_function("base", "prop.table", **_SMALL)
def prop_table(x: TableLike, margin: int | str | None = None) -> Any:
    """Divide each value by the sum of all, of its row or of its column.

    R: ``prop.table(tab, 1)`` or ``proportions(tab, 1)``. rport: ``r.prop_table(tab, 1)``.

    Parameters
    ----------
    x : Table, CrossTable, vector or table
        Counts or other numbers.
    margin : {1, 2} or str, optional
        1 makes each row sum to one, and 2 each column. A header of the table names its margin.

    Returns
    -------
    Table, CrossTable, Series, DataFrame or array
        The shares, in the form of `x`.

    Examples
    --------
    >>> import rport as r
    >>> cars = r.datasets.load("mtcars")
    >>> r.round(r.prop_table(r.table(cyl=cars["cyl"], am=cars["am"]), 1), 2)
       am
    cyl    0    1
      4 0.27 0.73
      6 0.57 0.43
      8 0.86 0.14
    """
    x = _at_most_two_ways(np.atleast_1d(x) if np.isscalar(x) else x)
    values = read_matrix(x, derived=True).values
    if not values.size:
        depart("R drops the class of an empty table", WHOLE_RESULT)
    if margin is None:
        totals = margin_sums(values.reshape(-1, 1, order="F"), _COLUMNS)
    else:
        if type(x) is pd.DataFrame and not is_matrix(x):
            depart("R takes a margin of a matrix, but not of a data frame", R_FAILS)
        titles = [axis.name for axis in getattr(x, "axes", ())]
        if isinstance(margin, str) and margin not in titles:
            raise ValueError(f"`margin` = {margin!r} is not a header of `x`")
        number = titles.index(margin) + 1 if isinstance(margin, str) else margin
        number = as_int(number, "margin", 1, x.ndim)
        totals = margin_sums(values, number)
        totals = totals[:, None] if number == _ROWS else totals
    with np.errstate(all="ignore"):
        shares = values / totals
    is_missing = _is_na(values) | (_is_na(totals) & ~np.isnan(values))
    shares = np.where(np.isnan(shares), np.where(is_missing, np.nan, NAN), shares)
    return shaped_like(x, shares.reshape(x.shape))


def _at_most_two_ways(x: Any) -> Any:
    if getattr(x, "ndim", 2) > 2:
        raise NotImplementedError(f"`x` has {x.ndim} dimensions, and rport takes a table of two")
    return as_pandas(x, "x")


def _margin(x: Any, margin: int, na_rm: Any, dims: Any, average: bool) -> pd.Series:
    x = _at_most_two_ways(x)
    as_int(dims, "dims", 1, 1)
    if x.ndim < 2:
        raise ValueError("`x` must be a table, not a vector: use `r.mean` or its own `sum`")
    table: Matrix = read_matrix(x, derived=True)
    found = margin_sums(table.values, margin, as_bool(na_rm, "na_rm"), average)
    labels = table.index if margin == _ROWS else table.columns
    return series(found, labels)


def margin_sums(values: Floats, margin: int, na_rm: bool = False, average: bool = False) -> Floats:
    """The sum or mean of each row (margin 1) or column (margin 2), in R's long double."""
    lines = values if margin == _ROWS else values.T
    found = column_moments(lines.T, MEAN if average else SUM, skip_missing=na_rm)[0]
    if (undefined := np.isnan(found)).any():
        has_na = _is_na(lines[undefined]).any(axis=1) & (not na_rm)
        found[undefined] = np.where(has_na, np.nan, NAN)
    return found


def _is_na(values: Floats) -> Any:
    return np.isnan(values) & ~is_nan(values)
