"""R's ``print``."""

import inspect
import sys
from typing import Any

import pandas as pd

from rport import _format
from rport._core.arguments import as_bool, as_int
from rport._core.classed import PrintsItself, as_in_r
from rport._core.errors import WHOLE_RESULT, depart
from rport._core.labels import names_of
from rport._core.registry import RESULTS, r_function
from rport._format.values import frame_as_matrix, is_list, is_numeric, is_opaque, plain

_WITHOUT_CLASS = ("vector", "matrix", "list")
_BASE_CLASSES = ("factor", "ordered", "data.frame", "table", "summaryDefault")


@r_function("base", takes=(*_WITHOUT_CLASS, *_BASE_CLASSES, RESULTS), general=True, prints=True)
def print(
    x: object,
    digits: int | None = None,
    *,
    quote: bool | None = None,
    na_print: str | None = None,
    right: bool | None = None,
    row_names: bool | None = None,
    matrix: bool | None = None,
    **more: Any,
) -> None:
    """Write a number, vector, matrix, data frame, dict or result as R's console shows it.

    R: ``print(x, digits = 3)``. rport: ``r.print(x, digits=3)``.

    Parameters
    ----------
    x : object
        What to print. Notes says how each Python value is read.
    digits : int, optional
        Significant digits, from 1 to 22. The default is that of `options`.
    quote : bool, optional
        Whether text has quotes. By default it has, except in a data frame.
    na_print : str, optional
        The text for NA in a vector or a matrix, and in a data frame's text columns.
    right : bool, optional
        Whether text in a table is aligned on the right. By default only a data frame's is.
    row_names : bool, optional
        False leaves out a DataFrame's row names.
    matrix : bool, optional
        Whether a DataFrame or a 2-D array is shown as R's matrix or as its data frame.
    **more
        The arguments of a result's own print method: `zero_print`, the text for a count of 0 in a
        `table`; `zdigits` for a `Summary`, where numbers that many digits beyond `digits` below the
        largest print as 0; `method` and `SE_factor` for a result of `clusGap`; `file` and `sep` for
        one of `PCA` or `HCPC`.

    Raises
    ------
    TypeError
        For an argument that does not apply to `x`, and for complex numbers.

    Notes
    -----
    A number, a string, a list of these, a 1-D array and a Series are R's vector, which is named if
    its index is not the default one. A categorical is a factor. A 2-D array and a list of rows are
    a matrix. A dict and any other list are R's list. None is ``NULL``, or ``NA`` inside a vector.
    Anything else, such as a plot, is shown by its type.

    A DataFrame is shown as a matrix if it has no column names or rport made it as one, such as
    ``r.scale(x)``, ``km.centers`` or ``pca.x.head()``. Any other is shown as a data frame. Rows
    with the default index are numbered from 1. Any other index is printed as it is, so a filtered
    frame shows pandas' labels, each one less than R's.

    Python's `int` is R's integer, so 100000 prints in full while 1e5 prints as ``1e+05``. Dates
    print as text. ``np.nan`` prints as ``NA``, and the NaN that arithmetic makes as ``NaN``.

    ``from rport import *`` leaves this function out, so that Python's own `print` stays.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.datasets.load("USArrests").mean(), digits=3)
      Murder  Assault UrbanPop     Rape
        7.79   170.76    65.54    21.23
    >>> r.print({"size": 1e5})
    $size
    [1] 1e+05
    <BLANKLINE>
    """
    style = {"quote": quote, "na_print": na_print, "right": right, "row_names": row_names}
    if text := print_text(x, digits, matrix=matrix, **style, **more):
        sys.stdout.write(text + "\n")


def print_text(x: Any, digits: int | None = None, matrix: bool | None = None, **style: Any) -> str:
    """The text that `print` writes, without the last newline."""
    digits = None if digits is None else as_int(digits, "digits", 1, 22)
    style = {name: _checked(value, name) for name, value in style.items() if value is not None}
    if isinstance(x, pd.DataFrame):
        x = as_in_r(x)
    if isinstance(x, PrintsItself) and matrix is None:
        _require(style, f"a {type(x).__name__}", *inspect.signature(x._text).parameters)
        return _format.value_text(x, digits, **style)
    if not (x is None or isinstance(x, PrintsItself) or is_list(x) or is_opaque(x)):
        x = plain(x)
        if x.ndim == 2:
            return _table_text(
                pd.DataFrame(x, copy=False) if matrix is False else x, digits, matrix, style
            )
        if matrix is None and not isinstance(x.dtype, pd.CategoricalDtype):
            _require(style, "a vector", "quote", "na_print")
            names = names_of(x.index) if isinstance(x, pd.Series) else None
            return _format.vector_text(x, names, digits, **style)
    _require(style if matrix is None else {"matrix": matrix}, f"this {type(x).__name__}")
    return _format.value_text(x, digits)


def _table_text(x: Any, digits: int | None, matrix: bool | None, style: dict[str, Any]) -> str:
    if isinstance(x, pd.DataFrame):
        _require(style, "a DataFrame", "quote", "na_print", "right", "row_names")
        if matrix is None:
            matrix = _format.is_matrix(x)
            # The arguments that a DataFrame takes must not depend on how it came about.
            if matrix and not style.pop("row_names", True):
                depart("R ignores `row.names` for a matrix", WHOLE_RESULT)
                return _format.data_frame_text(x, digits, row_names=False, **style)
        if not as_bool(matrix, "matrix"):
            return _format.data_frame_text(x, digits, **style)
        if not is_numeric(x) and any(kind.kind in "biuf" for kind in x.dtypes):
            raise TypeError("`x` has columns of different types, so it is no matrix")
    _require(style, "a matrix", "quote", "na_print", "right")
    if isinstance(x, pd.DataFrame):
        return frame_as_matrix(x, digits, **style)
    return _format.matrix_text(x, digits=digits, **style)


def _checked(value: Any, name: str) -> Any:
    if name in ("quote", "right", "row_names"):
        return as_bool(value, name)
    if name == "na_print" and not isinstance(value, str):
        raise TypeError(f"`na_print` must be text, not {value!r}")
    return value


def _require(style: dict[str, Any], what: str, *allowed: str) -> None:
    for name in style:
        if name not in allowed:
            raise TypeError(f"`{name}` does not apply to {what}")
