"""rport's results, and the tables and vectors that it takes, as R's values."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.attributes import named_scaling
from rport._core.inputs import names_of
from rport._core.result import Result
from rport._format import read_atomic
from rport._format.atomic import as_text
from rport._format.numbers import is_nan
from rport._format.values import is_list, is_matrix, is_numeric, plain
from rport.io.limits import MAX_NESTING
from rport.io.values import (
    NA_INTEGER,
    NA_PAYLOAD,
    NULL,
    Foreign,
    RValue,
    integers,
    named_list,
    present,
    strings,
)
from rport.stats.numbered import NumberedMatrix

_NA_REAL = np.array(0x7FF << 52 | NA_PAYLOAD).view(np.float64)


def encode(x: Any, *, matrix: bool | None = None, depth: int = 0) -> RValue:
    """R's value for `x`. `matrix` says whether a frame of numbers is a matrix or a data frame.

    By default it is a matrix in a result, and if rport or R made it as one.
    """
    if depth > MAX_NESTING:
        raise ValueError(f"the value is nested past the limit of {MAX_NESTING} levels")
    if x is None or isinstance(x, RValue):
        return x or NULL
    if isinstance(x, NumberedMatrix):
        x = x.as_in_r()
    if isinstance(x, Result):
        return _result(x.as_in_r(), depth + 1)
    if "table" in getattr(type(x), "r_class", ()):
        return _table(x)
    if is_list(x):
        values = x.values() if isinstance(x, dict) else x
        items = [encode(each, matrix=matrix, depth=depth + 1) for each in values]
        names = strings(map(str, x)) if isinstance(x, dict) and x else NULL
        return RValue("list", items, present({"names": names}))
    if isinstance(x, pd.Index):
        return strings(as_text(x))
    if not (pd.api.types.is_scalar(x) or hasattr(x, "__len__")):
        raise TypeError(f"a {type(x).__name__} has no counterpart in R")
    x = x if isinstance(x, np.ndarray) else plain(x)
    if isinstance(x, pd.DataFrame):
        as_matrix = matrix is not False and (is_matrix(x) or (matrix and is_numeric(x)))
        if matrix and not as_matrix and depth == 0 and x.shape[1]:
            raise TypeError("the table has columns that are not numbers, so it is no matrix")
        return _matrix(x) if as_matrix else _data_frame(x)
    if isinstance(x, pd.Series):
        return _with(_column(x), {"names": _labels(x.index)})
    return _with(_atomic(x), {"dim": integers(x.shape) if x.ndim > 1 else NULL})


def _result(x: Result, depth: int) -> RValue:
    def part(name: str, each: Any) -> RValue:
        if name == "call" and isinstance(each, str):
            return RValue("call", [each])
        if name == "dimnames":
            return RValue("list", [NULL if names is None else strings(names) for names in each])
        if callable(each) or isinstance(each, Foreign) or _is_plot(each):
            return RValue("other", ["plot or function"])  # As in eclust's and clusGap's results.
        return encode(each, matrix=True, depth=depth)

    if names := x.keys():
        value = named_list({name: part(name, x[name]) for name in names})
    else:  # A vector or a matrix with attributes.
        value = _atomic(np.asarray(x))
    own = x.r_attributes() if hasattr(x, "r_attributes") else {}
    _with(value, {name: part(name, each) for name, each in own.items()})
    return _with(value, {"class": strings(x.r_class) if x.r_class else NULL})


def _is_plot(x: Any) -> bool:
    return type(x).__module__.startswith(("matplotlib", "plotnine"))


def _table(x: Any) -> RValue:
    """Counts, or a summary."""
    value = _atomic(x)
    labels = [strings(as_text(axis)) if len(axis) else NULL for axis in x.axes]
    if "summaryDefault" in x.r_class:
        value.attributes["names"] = labels[0]
    else:
        titles = {"names": strings(x.r_titles())} if hasattr(x, "r_titles") else {}
        value.attributes |= {"dim": integers(x.shape), "dimnames": RValue("list", labels, titles)}
    return _with(value, {"class": strings(x.r_class)})


def _with(value: RValue, attributes: dict[str, RValue]) -> RValue:
    value.attributes |= present(attributes)
    return value


def _atomic(x: Any) -> RValue:
    kind, values = read_atomic(x)
    values = values.ravel(order="F")
    if kind == "character":
        return strings(values)
    missing = values != values
    if kind != "numeric" and not (np.abs(values[~missing].astype(float)) >= 2**31).any():
        return RValue(kind, np.where(missing, NA_INTEGER, values).astype(np.int32))
    if kind == "integer" and len(huge := [n for n in _beyond_doubles(x) if int(float(n)) != n]):
        raise ValueError(f"R has no number that holds {huge[0]} exactly: pass it as text")
    values = values.astype(np.float64, copy=False)
    return RValue(
        "double", np.where(missing & ~is_nan(values), _NA_REAL, values) if missing.any() else values
    )


def _beyond_doubles(x: Any) -> list[int]:
    values = np.asarray(x, dtype=object).ravel()
    return [int(each) for each in values[~pd.isna(values)] if abs(int(each)) > 2**53]


def _column(x: pd.Series) -> RValue:
    if isinstance(x.dtype, pd.CategoricalDtype):
        codes = x.cat.codes.to_numpy().astype(np.int32)
        classes = ["ordered", "factor"] if x.cat.ordered else ["factor"]
        attributes = {"levels": strings(as_text(x.cat.categories)), "class": strings(classes)}
        return _with(integers(np.where(codes < 0, NA_INTEGER, codes + 1)), attributes)
    if x.dtype.kind == "M":
        seconds = (pd.to_datetime(x, utc=True) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
        attributes = {"class": strings(["POSIXct", "POSIXt"]), "tzone": strings(["UTC"])}
        return _with(_atomic(seconds), attributes)
    return _atomic(x)


def _labels(index: pd.Index) -> RValue:
    is_default = isinstance(index, pd.RangeIndex) and names_of(index) is None
    return NULL if is_default or not len(index) else strings(as_text(index))


def _matrix(x: pd.DataFrame) -> RValue:
    rows, columns = _labels(x.index), _labels(x.columns)
    dimnames = RValue("list", [rows, columns]) if rows or columns else NULL
    value = _with(_atomic(x), {"dim": integers(x.shape), "dimnames": dimnames})
    return _with(value, {name: encode(each) for name, each in named_scaling(x).items()})


def _data_frame(x: pd.DataFrame) -> RValue:
    if names_of(x.index) is None:
        rows = integers([NA_INTEGER, -len(x)] if len(x) else [])
    else:
        rows = strings(as_text(x.index))
    names = _labels(x.columns) or strings(f"V{j + 1}" for j in range(x.shape[1]))
    attributes = {"names": names, "class": strings(["data.frame"]), "row.names": rows}
    return RValue("list", [_column(column) for _, column in x.items()], attributes)
