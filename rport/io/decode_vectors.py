"""R's atomic vectors, and their names, as numpy's and pandas' arrays."""

from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from rport._format import NAN
from rport.base.categorical import NA_LEVEL
from rport.io import times
from rport.io.values import (
    ATOMIC,
    NA_INTEGER,
    NA_INTEGER64,
    NA_PAYLOAD,
    NUMERIC,
    RValue,
    UnsupportedError,
    strings,
)

TRANSPARENT = frozenset(
    {"AsIs", "matrix", "array", "list", "omit", "exclude", "noquote"}
    | {"ts", "mts", "haven_labelled", "labelled", "vctrs_vctr", "vctrs_list_of"}
    | {"logical", "integer", "double", "numeric", "character"}
)
"""Classes that leave the meaning of the values as it is."""
_LOW_WORD = 0xFFFFFFFF
_FEW = 64


def is_plain(value: RValue) -> bool:
    """Whether no class changes the meaning of the values. The first class has the last word."""
    classes = value.classes
    return TRANSPARENT.issuperset(classes) and classes[:1] != ("vctrs_vctr",)


def has_na(value: RValue) -> bool:
    """Whether there is an NA that numpy has no value for."""
    if value.kind == "character":
        return None in value.data
    if value.kind not in ("logical", "integer"):
        return False
    return NA_INTEGER in (value.data.tolist() if len(value.data) < _FEW else value.data)


def flat(value: RValue) -> np.ndarray:
    """The bare values. Text, and whole numbers with an NA among them, are objects."""
    if value.kind == "character":
        return np.array(value.data, dtype=object)
    if value.kind in ("complex", "raw"):
        return value.data.copy()
    if value.kind not in ATOMIC:
        raise UnsupportedError(f"an R {value.kind} where a vector is expected")
    if value.kind == "double":
        values = value.data.copy()
        if np.count_nonzero(missing := np.isnan(values)):
            is_na = values[missing].view(np.int64) & _LOW_WORD == NA_PAYLOAD
            values[missing] = np.where(is_na, np.nan, NAN)
        return values
    values = value.data.astype(bool if value.kind == "logical" else np.int64)
    if has_na(value):
        values = values.astype(object)
        values[value.data == NA_INTEGER] = None
    return values


def array(value: RValue) -> np.ndarray:
    return flat(value).reshape(value.shape, order="F")


def is_bare(value: RValue) -> bool:
    """Whether it is numbers or text without attributes, and with no NA that pandas must hold."""
    if value.attributes or value.kind not in ("logical", "integer", "double", "character"):
        return False
    return value.kind == "double" or not has_na(value)


def bare(value: RValue) -> Any:
    """Python's own number or text for a vector of one, and an array for any other."""
    if len(value.data) != 1:
        return flat(value)
    if value.kind == "character":
        return value.data[0]
    only = value.data.item()
    if only != only:
        return flat(value).item()
    return bool(only) if value.kind == "logical" else only


def bare_together(values: list[RValue]) -> list[Any] | None:
    """`bare` of each, if they are many short vectors of numbers that can be converted as one."""
    if len(values) < _FEW or (kind := values[0].kind) not in NUMERIC:
        return None
    parts = [value.data for value in values if value.kind == kind and not value.attributes]
    lengths = list(map(len, parts))
    # The arrays are views, so one that is kept keeps the others' memory.
    if len(parts) < len(values) or sum(lengths) > _FEW * len(parts):
        return None
    joined = RValue(kind, np.concatenate(parts))
    if has_na(joined):
        return None
    cells = flat(joined)
    if len(set(lengths)) == 1:
        return cells.tolist() if lengths[0] == 1 else list(cells.reshape(len(parts), lengths[0]))
    spans = pairwise(accumulate(lengths, initial=0))
    return [cells.item(at) if end - at == 1 else cells[at:end] for at, end in spans]


def bare_column(value: RValue) -> Any:
    """Integers and logicals with an NA among them take pandas' nullable types."""
    if value.kind == "character" or not has_na(value):
        return flat(value)
    is_na = value.data == NA_INTEGER
    if value.kind == "logical":
        return pd.arrays.BooleanArray(value.data.astype(bool), is_na)
    return pd.arrays.IntegerArray(value.data.astype(np.int64), is_na)


def column_reader(value: RValue) -> Callable[[RValue], Any] | None:
    """What converts a vector of this class, if pandas has a type for it."""
    return next((_READERS[name] for name in value.classes if name in _READERS), None)


def index(labels: RValue | None, title: str | None = None) -> pd.Index | None:
    if not labels:
        return None
    if labels.kind == "character" and len(labels) < _FEW:
        return _known_index(tuple(labels.data)).copy(title or None, deep=True)
    return _new_index(labels, title)


def _new_index(labels: RValue, title: str | None = None) -> pd.Index:
    return pd.Index(flat(labels), name=title or None, dtype=object if has_na(labels) else None)


@lru_cache(maxsize=64)
def _known_index(labels: tuple[str | None, ...]) -> pd.Index:
    """The elements of a list often have the same names, and an index is quicker to copy."""
    return _new_index(strings(labels))


def axes(value: RValue) -> list[pd.Index | None]:
    """The labels along each dimension. The rows of a time series are labelled by their times."""
    dimnames = value.attribute("dimnames")
    found: list[pd.Index | None] = [None] * len(value.shape)
    if dimnames:
        found = list(map(index, dimnames.data, dimnames.names or [None] * len(dimnames)))
    elif len(found) == 1:
        found = [index(value.attribute("names"))]
    if "ts" in value.classes and found[0] is None:
        start, _, frequency = value.attribute("tsp").floats()
        found[0] = pd.Index(start + np.arange(value.shape[0]) * (1 / frequency), name="time")
    return found


def _factor(value: RValue) -> pd.Categorical:
    """pandas cannot have NA for a category, so that level gets the text that R prints for it."""
    levels = [NA_LEVEL if level is None else level for level in value.attribute("levels").data]
    if len(set(levels)) < len(levels):
        raise UnsupportedError("a factor whose levels repeat")
    codes = np.where(value.data == NA_INTEGER, 0, value.data) - 1
    return pd.Categorical.from_codes(codes, levels, ordered="ordered" in value.classes)


def _integer64(value: RValue) -> Any:
    """The bit64 package keeps each integer in the bits of a double."""
    numbers = value.data.view(np.int64).copy()
    is_na = numbers == NA_INTEGER64
    return pd.arrays.IntegerArray(numbers, is_na) if is_na.any() else numbers


def _roman(value: RValue) -> np.ndarray:
    """Roman numerals as their text."""
    numerals = []
    for number in value.data.tolist():
        text = ""
        for letters, worth in _NUMERALS.items():
            times_over, number = divmod(max(number, 0), worth)
            text += letters * times_over
        numerals.append(text or None)
    return np.array(numerals, dtype=object)


_NUMERALS = {
    **{"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40},
    **{"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1},
}
_READERS: dict[str, Callable[[RValue], Any]] = {
    "factor": _factor,
    "Date": times.decode_dates,
    "POSIXct": times.decode_times,
    "POSIXlt": times.decode_clock_times,
    "difftime": times.decode_durations,
    "integer64": _integer64,
    "roman": _roman,
}
