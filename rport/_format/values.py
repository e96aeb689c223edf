"""Choosing the print-out for any Python value, and lists of such values."""

import inspect
import re
from collections.abc import Collection, Iterable
from contextvars import ContextVar
from typing import Any

import numpy as np
import pandas as pd

from rport._attributes import added_attributes, named_scaling
from rport._core.classed import PrintsItself
from rport._core.inputs import MARK, as_pandas
from rport._core.labels import names_of
from rport._core.language import NAME_PATTERN
from rport._core.result import Result
from rport._core.types import ArrayConvertible
from rport._format.matrices import data_frame_text, matrix_text
from rport._format.numbers import using_digits
from rport._format.strings import escape
from rport._format.vectors import entries_shown, factor_text, omitted, vector_text

_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|next|break|in|TRUE|FALSE|NULL|Inf|NaN"
    r"|NA(_(integer|real|character|complex)_)?"
)
# The path, such as ``$silinfo``, to the component that is being printed. A list within it, even one
# that a print method writes, carries that path on in its own tags.
_outer_tag: ContextVar[str] = ContextVar("outer_tag", default="")


def value_text(x: Any, digits: int | None = None, **more: Any) -> str:
    """R's ``print`` of a value. A frame whose columns are all numbers counts as a matrix."""
    if x is None:
        return "NULL"
    if isinstance(x, PrintsItself):
        method = (x.as_in_r() if isinstance(x, Result) else x)._text
        if "digits" in inspect.signature(method).parameters:
            more["digits"] = digits
            return method(**more)
        with using_digits(digits):
            return method(**more)
    if is_list(x):
        return list_text(x, digits)
    if is_opaque(x):
        return f"<{type(x).__name__}>"
    x = plain(x)
    if isinstance(x, pd.DataFrame):
        as_matrix = is_numeric(x) or is_matrix(x)
        return frame_as_matrix(x, digits) if as_matrix else data_frame_text(x, digits)
    if isinstance(x, pd.Series):
        if isinstance(x.dtype, pd.CategoricalDtype):
            return factor_text(x, names_of(x.index))
        return vector_text(x, names_of(x.index), digits)
    return matrix_text(x, digits=digits) if x.ndim == 2 else vector_text(x, digits=digits)


def list_text(items: Any, digits: int | None = None) -> str:
    """R's ``print`` of a dict as a list with names, or of a sequence as one without."""
    named = isinstance(items, dict)
    if len(items) == 0:
        return "list()"
    shown = entries_shown(len(items))
    pairs = items.items() if named else (("", item) for item in items)
    lines = []
    for at, (name, value) in zip(range(shown), pairs, strict=False):
        tag = _outer_tag.get() + (f"${symbol(str(name))}" if name != "" else f"[[{at + 1}]]")
        token = _outer_tag.set(tag)
        try:
            lines += [tag, value_text(value, digits), ""]
        finally:
            _outer_tag.reset(token)
    if shown < len(items):
        lines.append(omitted(f"{len(items) - shown} entries"))
    return "\n".join(lines)


def frame_as_matrix(x: pd.DataFrame, digits: int | None = None, **style: Any) -> str:
    """A frame as R's matrix, followed by the attributes that `scale` or `decostand` gave it."""
    columns = names_of(x.columns)
    lines = [matrix_text(x, names_of(x.index), columns, digits, **style)]
    for which, values in named_scaling(x).items():
        lines += [f'attr(,"{which}")', vector_text(values, names_of(values.index), digits)]
    for which, value in added_attributes(x).items() if is_matrix(x) else ():
        token = _outer_tag.set(tag := f'attr(,"{which}")')
        try:
            lines += [tag, value_text(value, digits)]
        finally:
            _outer_tag.reset(token)
    return "\n".join(lines)


def is_list(x: Any) -> bool:
    """Whether `x` is R's list, and not a vector or the rows of a matrix."""
    if not isinstance(x, (list, tuple)):
        return isinstance(x, dict)
    if len(x) > 0 and all(map(pd.api.types.is_scalar, x)):
        return False
    rows = all(isinstance(row, (list, tuple)) and not is_list(row) for row in x)
    return not rows or len({len(row) for row in x}) != 1


def is_opaque(x: Any) -> bool:
    """Whether `x` is no data at all, but a plot or the like, which is shown by its type."""
    is_data = pd.api.types.is_scalar(x) or isinstance(x, Collection)
    return not (is_data or isinstance(x, (Result, ArrayConvertible)))


def is_matrix(x: pd.DataFrame) -> bool:
    """Whether a frame stands for R's matrix: rport made it as one, or it has no column names."""
    marked = MARK in x.attrs or (x.shape[1] > 0 and names_of(x.columns) is None)
    return marked and (is_numeric(x) or all(map(pd.api.types.is_string_dtype, x.dtypes)))


def is_numeric(x: pd.DataFrame) -> bool:
    return are_numeric(x.dtypes)


def are_numeric(dtypes: Iterable[Any]) -> bool:
    """Whether columns of these types are all numbers, or all logicals."""
    kinds = {dtype.kind for dtype in dtypes}
    return kinds <= set("iuf") or kinds == {"b"}


def plain(x: Any) -> Any:
    """Anything that is neither a list nor a result, as a frame, a Series or an array."""
    if pd.api.types.is_scalar(x):
        return np.array([x], dtype=object)
    if isinstance(x, (list, tuple)):
        return np.array(x, dtype=object)  # numpy would choose a type before None is seen as NA.
    x = as_pandas(x, "x")
    if x.ndim > 2:
        raise ValueError(f"`x` must be a vector or a matrix, but it has {x.ndim} dimensions")
    return x if x.ndim else x.reshape(1)


def symbol(name: str) -> str:
    """A name as R's code has it: in backticks, unless it is a valid identifier."""
    valid = re.fullmatch(NAME_PATTERN, name) and not _RESERVED.fullmatch(name)
    return name if valid else f"`{escape(name)}`"
