"""Python's values as R's four plain types, and their text cell by cell."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._format.numbers import format_each, styles
from rport._format.strings import escape, widest, widest_escaped

_TYPES = {
    "b": "logical",
    "i": "integer",
    "u": "integer",
    "f": "numeric",
    "boolean": "logical",
    "integer": "integer",
    "floating": "numeric",
    "mixed-integer-float": "numeric",
    "decimal": "numeric",
}


class Atomic(NamedTuple):
    """An array and R's class for it: logical, integer, numeric or character.

    Logicals and integers with an NA among them are floats, or objects if floats would round them.
    Text is objects, with None for NA.
    """

    kind: str
    values: NDArray[Any]


class Column(NamedTuple):
    """The width of a column, and the function that writes some of its values, unpadded."""

    width: int
    write: Callable[[NDArray[Any]], list[str]]


def read_atomic(x: Any) -> Atomic:
    """Read a scalar, list, array, Series or frame. Categories and dates become text."""
    if isinstance(x, Atomic):
        return x
    if isinstance(x, pd.DataFrame):
        kinds = {dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in x.dtypes}
        if "O" in kinds and len(own := {dtype.kind for dtype in x.dtypes}) == 1:
            (kind,) = own
            if kind in "biuf" and x.isna().all(axis=None):  # Only the dtypes tell the type.
                return Atomic(_TYPES[kind], np.full(x.shape, np.nan))
        x = x.to_numpy() if kinds <= set("iuf") or kinds == {"b"} else x.to_numpy(dtype=object)
    elif isinstance(x, (pd.Series, pd.Index, pd.api.extensions.ExtensionArray)):
        if isinstance(x.dtype, pd.CategoricalDtype):
            factor = pd.Categorical(x)
            return Atomic("character", np.append(as_text(factor.categories), [None])[factor.codes])  # type: ignore[list-item]
        if not isinstance(x.dtype, np.dtype) and x.dtype.kind in "biuf":
            floats = x.to_numpy(dtype=np.float64, na_value=np.nan)
            if x.dtype.kind == "f" or not _is_rounded(floats):
                return Atomic(_TYPES[x.dtype.kind], floats)
            x = x.astype(object)
        if isinstance(x.dtype, pd.StringDtype):
            return Atomic("character", x.to_numpy(dtype=object, na_value=None))
        x = x.to_numpy()
    values = np.atleast_1d(x if isinstance(x, np.ndarray) else np.array(x, dtype=object))
    if values.dtype.kind in "biuf":
        is_double = values.dtype.kind == "f"
        return Atomic(
            _TYPES[values.dtype.kind], values.astype(float, copy=False) if is_double else values
        )
    return _from_objects(values)


def first_values(x: Any, count: int) -> Atomic:
    """Read the start of a vector, or of a matrix column by column, and leave the rest alone."""
    if isinstance(x, pd.DataFrame):
        x = x.iloc[:count]
    elif x.dtype != object:  # The type of objects depends on all of them.
        x = (x.iloc if isinstance(x, pd.Series) else x)[:count]
    kind, values = read_atomic(x)
    return Atomic(kind, values.T.flat[:count])


def as_text(x: Any) -> NDArray[np.object_]:
    """R's ``as.character``, with None for NA."""
    if isinstance(x, pd.MultiIndex):
        x = pd.Index([".".join(map(str, parts)) for parts in x])
    kind, values = read_atomic(x)
    if kind == "character":
        return values
    flat = values.ravel()
    texts = format_each(flat, 15) if kind == "numeric" else _whole_numbers(kind, "NA", flat)
    found = np.array(texts, dtype=object)
    found[found == "NA"] = None
    return found.reshape(values.shape)


def as_string(value: Any) -> str:
    """R's ``as.character`` of one value, with "NA" for NA, as ``paste`` writes it."""
    if isinstance(value, str):
        return value
    cell = np.empty(1, dtype=object)
    cell[0] = value
    (text,) = as_text(cell)
    return "NA" if text is None else str(text)


def labels(names: Any, shown: int | None = None) -> list[str]:
    """The first names of a vector, or of a matrix's rows or columns, as they are printed."""
    names = names if isinstance(names, (pd.Index, np.ndarray)) else list(names)
    return _strings("", "<NA>", as_text(names[:shown]))


def label_width(names: Any) -> int:
    """The width of the widest name."""
    if isinstance(names, pd.Index) and names.dtype.kind in "iu" and len(names):
        return widest(labels([names.min(), names.max()]))
    return _text_width(as_text(names), "", "<NA>")


def columns(
    x: Atomic, digits: int | None = None, quote: bool = True, na: str | None = None
) -> list[Column]:
    """Lay out each column of a matrix, or a vector as one column."""
    kind, values = x
    if values.ndim == 1:
        values = values[:, None]
    if na is None:
        na = "<NA>" if kind == "character" and not quote else "NA"
    if kind == "numeric":
        found = styles(values, digits, na=na)
        distinct = {style: Column(style.width, partial(style.write, na=na)) for style in set(found)}
        return [distinct[style] for style in found]
    if kind == "character":
        mark = '"' if quote else ""
        write = partial(_strings, mark, na)
        return [Column(_text_width(column, mark, na), write) for column in values.T]
    write = partial(_whole_numbers, kind, na)
    if len(values) > 3 and values.dtype != object:
        # The widest is the least, the greatest or an NA.
        values = np.array([np.fmin.reduce(values), np.fmax.reduce(values), values.max(axis=0)])
    return [Column(widest(write(column)) or 1, write) for column in values.T]


def _from_objects(values: NDArray[Any]) -> Atomic:
    flat = values.ravel()
    missing = pd.isna(flat)
    present = flat[~missing] if missing.any() else flat
    inferred = pd.api.types.infer_dtype(present, skipna=False)
    if inferred == "complex":
        raise TypeError("complex numbers are not supported")
    kind = _TYPES.get(inferred, "character")
    if inferred == "empty" and any(isinstance(value, float) for value in flat):
        kind = "numeric"
    if kind == "character":
        found = np.full(len(flat), None, dtype=object)
        found[~missing] = present if inferred == "string" else _written(present)
    else:
        missing[missing] = [not isinstance(value, float) for value in flat[missing]]  # NaN stays.
        exact = np.where(missing, np.nan, flat)
        found = exact.astype(np.float64)
        found = exact if kind == "integer" and _is_rounded(found) else found
    return Atomic(kind, found.reshape(values.shape))


def _is_rounded(integers: NDArray[np.float64]) -> bool:
    return bool((np.abs(integers) >= 2**53).any())


def _written(values: NDArray[Any]) -> Any:
    """Dates, and text mixed with other things, as text."""
    if values.dtype.kind in "Mm":
        return pd.Series(values).astype(str).to_numpy(dtype=object)
    return [
        as_text(value)[0] if isinstance(value, (bool, np.bool_, float)) else str(value)
        for value in values
    ]


def _whole_numbers(kind: str, na: str, values: NDArray[Any]) -> list[str]:
    if kind == "logical":
        return [na if value != value else str(bool(value)).upper() for value in values.tolist()]
    return [na if value != value else str(int(value)) for value in values.tolist()]


def _strings(quote: str, na: str, values: NDArray[Any]) -> list[str]:
    return [na if value is None else escape(value, quote) for value in values.tolist()]


def _text_width(values: NDArray[Any], quote: str, na: str) -> int:
    present = [value for value in values.tolist() if value is not None]
    width = widest_escaped(present, quote)
    return max(width, len(na)) if len(present) < len(values) else width
