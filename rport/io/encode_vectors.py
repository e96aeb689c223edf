"""numpy's and pandas' arrays as R's atomic vectors."""

import decimal
import numbers
from typing import Any

import numpy as np
import pandas as pd

from rport._core.memory import fits, require_memory
from rport._format.atomic import as_text, read_atomic
from rport._format.numbers import is_nan
from rport.io import times
from rport.io.values import NA_INTEGER, NA_REAL, RValue, integers, strings

_INTEGER_LIMIT = 2**31
_EXACT_LIMIT = 2**53
_BYTES_PER_NUMBER = 20  # A copy in R's order, one with R's NA, and the masks between them.
_BYTES_PER_STRING = 100
_NUMBERS = ("boolean", "integer", "floating", "mixed-integer-float", "decimal")
_PLAIN_SCALARS = (str, bool, np.bool_, numbers.Real, decimal.Decimal)


class InexactError(ValueError):
    """An integer is too large for R's numbers."""


def atomic(x: Any) -> RValue:
    """Numbers, logicals or text, column by column. A mixture becomes text, as in R's ``c``."""
    _require_room(x)
    kind, values = read_atomic(x)
    values = values.ravel(order="F")
    if kind == "character":
        return strings(values)
    if values.dtype.kind in "biu" and _largest(values) < _INTEGER_LIMIT:
        return RValue(kind, values.astype(np.int32))
    missing = values != values
    if kind != "numeric":
        known = values[~missing] if missing.any() else values
        largest = _largest(known)
        if largest < _INTEGER_LIMIT:
            return RValue(kind, np.where(missing, np.int32(NA_INTEGER), values).astype(np.int32))
        if largest > _EXACT_LIMIT:
            _require_exact(known)
    values = values.astype(np.float64, copy=False)
    if missing.any():
        values = np.where(missing & ~is_nan(values), NA_REAL, values)
    return RValue("double", values)


def labels(index: Any) -> RValue:
    _require_room(index, _BYTES_PER_STRING)
    return strings(as_text(index))


def vector(x: pd.Series) -> RValue | None:
    """R's atomic vector for a column, or None if only a list can hold its cells."""
    dtype = x.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _factor(x)
    if isinstance(dtype, pd.SparseDtype):
        return vector(x.sparse.to_dense())
    if isinstance(dtype, pd.StringDtype) or dtype.kind in "biuf":
        return atomic(x)
    if dtype.kind == "c":
        return RValue("complex", x.to_numpy(dtype=np.complex128))
    if isinstance(dtype, (np.dtype, pd.DatetimeTZDtype)) and dtype.kind in "Mm":
        return times.encode_datetimes(x) if dtype.kind == "M" else times.encode_durations(x)
    cells = x.to_numpy(dtype=object)
    known = cells[~pd.isna(cells)]
    inferred = pd.api.types.infer_dtype(known, skipna=False)
    if inferred in ("string", "empty", *_NUMBERS):
        return atomic(cells)
    if inferred == "complex":
        return RValue("complex", np.where(pd.isna(cells), NA_REAL, cells).astype(np.complex128))
    return times.encode_time_objects(cells)


def are_plain_scalars(cells: Any) -> bool:
    """Whether each is text, a real number, a logical or missing."""
    kinds = set(map(type, cells)) - {type(None), type(pd.NA)}
    return all(issubclass(kind, _PLAIN_SCALARS) and kind is not np.timedelta64 for kind in kinds)


def _largest(whole_numbers: np.ndarray) -> int:
    return max(int(whole_numbers.max(initial=0)), -int(whole_numbers.min(initial=0)))


def _factor(x: pd.Series) -> RValue:
    levels = labels(x.cat.categories)
    if len(set(levels.data)) < len(levels):
        raise ValueError("two categories are the same as text, which is how R holds them")
    codes = x.cat.codes.to_numpy().astype(np.int32)
    value = integers(np.where(codes < 0, NA_INTEGER, codes + 1))
    classes = ["ordered", "factor"] if x.cat.ordered else ["factor"]
    value.attributes = {"levels": levels, "class": strings(classes)}
    return value


def _require_exact(whole_numbers: np.ndarray) -> None:
    for number in map(int, whole_numbers):
        if abs(number) > _EXACT_LIMIT and (number.bit_length() > 1023 or float(number) != number):
            raise InexactError(f"R has no number that holds {number} exactly: pass it as text")


def _require_room(x: Any, cell_bytes: int = _BYTES_PER_NUMBER) -> None:
    if isinstance(getattr(x, "dtype", None), pd.StringDtype):
        cell_bytes = _BYTES_PER_STRING
    count = getattr(x, "size", 0)
    if not fits(size := cell_bytes * count):
        require_memory(size, f"converting {count:,} values for R", "save them in parts")
