"""The types and names of a text table's columns: R's ``type.convert`` and ``make.names``."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._core.errors import WHOLE_RESULT, DataWarning, RefusedError, depart, warn
from rport._core.types import Floats
from rport._kernels.decimals import DOUBLE, INTEGER, LOGICAL, LOSSY, TEXT
from rport.base.factor import as_factor
from rport.io.text_dialect import as_csv
from rport.io.text_fields import CSV, Body, Numbers
from rport.io.times import decode_dates
from rport.io.values import RValue

CLASSES = ("character", "factor", "numeric", "double", "integer", "logical", "Date", "NULL")

_RESERVED = re.compile(
    "if|else|repeat|while|function|for|next|break|in|TRUE|FALSE|NULL|Inf|NaN"
    "|NA(_(integer|real|character|complex)_)?"
)
_LOGICALS = dict.fromkeys(["T", "TRUE", "true", "True"], 1.0)
_LOGICALS |= dict.fromkeys(["F", "FALSE", "false", "False"], 0.0)
_IMAGINARY_PART = r"([+-]?[\d.,]+(?:[eE][+-]?\d+)?)i\s*$"


@dataclass(frozen=True)
class Converter:
    """The arguments that decide what a column becomes."""

    na_strings: tuple[str, ...]
    dec: str
    numerals: str
    try_logical: bool

    def typed(self, numbers: Numbers, r_class: str | None = None) -> Any:
        """The logical, integer or double column that R would make, or None if it makes none."""
        values, found = numbers
        if r_class in ("numeric", "double"):
            return None if found & (TEXT | LOGICAL) else values
        if r_class == "integer":
            return None if found & ~INTEGER else _whole(values, np.int64)
        if r_class is not None:
            return None
        if found & TEXT or (found & LOSSY and self.numerals == "no.loss"):
            return None
        if found & LOGICAL and (found & (INTEGER | DOUBLE) or not self.try_logical):
            return None
        if found & LOSSY and self.numerals == "warn.loss":
            warn("a number has more digits than a double holds", DataWarning)
        if found & DOUBLE:
            return values
        return _whole(values, np.int64 if found & INTEGER else np.bool_)

    def from_text(self, text: pd.Series, r_class: str | None, as_is: bool, name: str) -> Any:
        """A column of the class that was asked for, or else complex, a factor or text."""
        if r_class not in (None, "character", "factor"):
            return self._as_class(text.fillna("").str.strip(), r_class, name)
        if r_class is None and (complex_numbers := self._complex(text)) is not None:
            return complex_numbers
        is_factor = r_class == "factor" or (r_class is None and not as_is)
        return as_factor(text) if is_factor else text.array

    def _of_text(self, cells: pd.Series) -> Numbers:
        fields = np.frombuffer(bytearray("\0".join([*cells.tolist(), ""]), "utf-8"), np.uint8)
        data, _ = as_csv(fields, np.ones(len(cells), np.int64), 1)
        (numbers,) = Body(data, 0, 1, CSV).numbers([True], self.na_strings, self.dec)[1]
        return numbers

    def _complex(self, text: pd.Series) -> NDArray[np.complex128] | None:
        first = text.iloc[:100].dropna()  # These nearly always show that a column is text.
        if not all(re.fullmatch(r"[\d\s.,eE+-]*i?\s*", cell) for cell in first.tolist()):
            return None
        if not text.str.rstrip().str.endswith("i", na=False).any():
            return None
        parts = text.fillna("").astype(object).str.extract(f"(?s)^(.*?)(?:{_IMAGINARY_PART}|$)")
        real, imaginary = (self._of_text(parts[j].fillna("")) for j in (0, 1))
        if (real.found | imaginary.found) & (TEXT | LOGICAL):
            return None
        values = np.where(parts[0].eq("") & parts[1].notna(), 0, real.values).astype(complex)
        values.imag = np.where(parts[1].isna() & ~np.isnan(real.values), 0, imaginary.values)
        return values

    def _as_class(self, cells: pd.Series, r_class: str, name: str) -> Any:
        missing = cells.isin([*self.na_strings, ""]).to_numpy()
        if r_class in ("logical", "Date"):
            values = cells.map(_LOGICALS).to_numpy(float) if r_class == "logical" else _days(cells)
            values = np.where(missing, np.nan, values)
            wrong = np.isnan(values) & ~missing
            if not wrong.any() and r_class == "Date":
                return decode_dates(RValue("double", values))
            if not wrong.any():
                return _whole(values, np.bool_)
            row = int(wrong.argmax())
        else:
            if (typed := self.typed(self._of_text(cells), r_class)) is not None:
                return typed
            row = bisect_left(
                range(len(cells)),
                True,
                key=lambda row: self.typed(self._of_text(cells.iloc[: row + 1]), r_class) is None,
            )
        raise (RefusedError if r_class == "Date" else ValueError)(  # R makes such a date NA.
            f"`colClasses` says that column {name!r} is {r_class}, but row {row + 1:,} (counting "
            f"from 1) holds {cells.iloc[row][:50]!r}. If that means NA, add it to `na_strings`"
        )


def make_names(names: list[str]) -> list[str]:
    """R's ``make.names(unique = TRUE)``. A name that was valid already has the first claim."""
    valid = [_valid_name(name) for name in names]
    taken, seen = set(valid), set()
    suffixes: dict[str, int] = {}
    for j in sorted(range(len(names)), key=lambda j: valid[j] != names[j]):
        stem = valid[j]
        if stem in seen:
            while valid[j] in taken:
                suffixes[stem] = suffixes.get(stem, 0) + 1
                valid[j] = f"{stem}.{suffixes[stem]}"
            taken.add(valid[j])
        seen.add(stem)
    return valid


def _valid_name(name: str) -> str:
    if not (name[:1].isalpha() or re.match(r"\.(?![0-9])", name)):
        name = "X" + name
    if not name.isascii():  # Python's \w takes in signs such as ² and ½, which R's letters do not.
        name = "".join(c if c.isalpha() or c.isdecimal() or c == "_" else "." for c in name)
    name = re.sub(r"\W", ".", name)
    return name + "." if _RESERVED.fullmatch(name) else name


def _days(cells: pd.Series) -> Floats:
    """R's ``as.Date`` of year-month-day or year/month/day, which ignores what follows."""
    marks = cells.str[4:5]
    if {"-", "/"} <= set(marks):
        depart("R reads only the dates that are written like the first", WHOLE_RESULT)
    day = cells.str.extract(r"^(\d{4}[-/]\d\d?[-/]\d\d?)")[0].str.replace("/", "-")
    dates = pd.to_datetime(day, format="%Y-%m-%d", errors="coerce")
    return np.asarray((dates - pd.Timestamp(0).as_unit("s")).dt.days, dtype=np.float64)


def _whole(values: Floats, dtype: type) -> Any:
    """Integers or logicals, in pandas' nullable type if one is missing."""
    missing = np.isnan(values)
    if not missing.any():
        return values.astype(dtype)
    nullable = pd.arrays.BooleanArray if dtype is np.bool_ else pd.arrays.IntegerArray
    return nullable(np.where(missing, 0, values).astype(dtype), missing)
