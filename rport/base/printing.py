"""R's ``print``."""

import inspect
import sys
from typing import Any

import pandas as pd

from rport import _format
from rport._core.arguments import as_bool, as_int
from rport._core.inputs import names_of
from rport._core.registry import RESULTS, r_function
from rport._format.values import frame_as_matrix, is_list, is_numeric, is_opaque, plain

_WITHOUT_CLASS = ("vector", "matrix", "list")
_BASE_CLASSES = ("factor", "ordered", "data.frame", "table", "summaryDefault")


@r_function("base", takes=(*_WITHOUT_CLASS, *_BASE_CLASSES, RESULTS), general=True, prints=True)
def print(
    x: Any,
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

    A DataFrame is R's matrix if rport made it as one (`scale(x)`, `km.centers`, or a part of
    these) or if it has no column names, and otherwise R's data frame; `matrix` overrules that.
    `quote` and `na_print` are for vectors and matrices, `right` is for matrices, and `row_names`
    is for data frames. A table takes `zero_print`, a summary `zdigits`, and a result of `clusGap`
    `method` and `SE_factor`.
    """
    style = {"quote": quote, "na_print": na_print, "right": right, "row_names": row_names}
    sys.stdout.write(print_text(x, digits, matrix=matrix, **style, **more) + "\n")


def print_text(x: Any, digits: int | None = None, matrix: bool | None = None, **style: Any) -> str:
    """The text that `print` writes, without the last newline."""
    digits = None if digits is None else as_int(digits, "digits", 1, 22)
    style = {name: _checked(value, name) for name, value in style.items() if value is not None}
    if hasattr(type(x), "_text") and matrix is None:
        _require(style, f"a {type(x).__name__}", *inspect.signature(x._text).parameters)
        return _format.value_text(x, digits, **style)
    if not (x is None or hasattr(type(x), "_text") or is_list(x) or is_opaque(x)):
        x = plain(x)
        if x.ndim == 2:
            return _two_ways(
                pd.DataFrame(x, copy=False) if matrix is False else x, digits, matrix, style
            )
        if matrix is None and not isinstance(x.dtype, pd.CategoricalDtype):
            _require(style, "a vector", "quote", "na_print")
            names = names_of(x.index) if isinstance(x, pd.Series) else None
            return _format.vector_text(x, names, digits, **style)
    _require(style if matrix is None else {"matrix": matrix}, f"this {type(x).__name__}")
    return _format.value_text(x, digits)


def _two_ways(x: Any, digits: int | None, matrix: bool | None, style: dict[str, Any]) -> str:
    if isinstance(x, pd.DataFrame):
        if not (_format.is_matrix(x) if matrix is None else as_bool(matrix, "matrix")):
            _require(style, "a data frame", "row_names")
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
