"""Explaining a table that is not numeric, above all one that `pandas.read_csv` misread.

A table of numbers is refused only for a mark that a sound table does not have. Weaker signs are
used only to explain an error that is raised in any case.
"""

import re
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import RefusedError
from rport._core.types import Floats

_SEPARATORS = {";": "semicolons", "\t": "tabs"}
_HEADERLESS = re.compile(r"Unnamed: \d+")  # What pandas calls a column without a header.
_TOTAL = re.compile(r"(grand )?(total|totals|sum|all|summe|gesamt):?", re.IGNORECASE)
_ROUNDED_TOTAL = 1e-3  # How far, relatively, a spreadsheet's rounding may move a total.
_ROWS_INSPECTED = 10
_LONGEST_QUOTE = 60
_SPELLINGS = {
    r"[-+]?[1-9]\d{0,2},\d{3}": 'a comma in a number: read the file with `decimal=","` or '
    '`thousands=","`, whichever it is',
    r"[-+]?\d*,\d+([eE][-+]?\d+)?": 'a decimal comma: read the file with `decimal=","`',
    r"[-+]?\d{1,3}([,.'’_\s]\d{2,3})+([.,]\d+)?": "a number with grouping marks: read the file "
    "with `thousands=` (and `decimal=`)",
    r"[-–—?.]*|(?i:n\.?/?a\.?|missing|null|none)|#.*": "a mark for a missing value: read the file "
    "with `na_values=`",
    r"\W*\d[\d.,\s]*\W*": "a number with a sign or unit attached: strip that and convert it",
}


def is_number(value: Any) -> bool:
    return isinstance(value, (Real, Decimal, np.bool_))


def not_numeric(column: pd.Series, where: str) -> Exception:
    """The error for a column that holds something other than numbers."""
    present = column.dropna()
    first = present.iloc[:1].tolist()
    if isinstance(column.dtype, pd.CategoricalDtype):
        example = f" (its first value is {first[0]!r})" if first else ""
        return RefusedError(f"{where} is categorical, not numeric{example}: drop it or encode it")
    if column.dtype.kind in "Mmc":
        kind = {"M": "dates", "m": "durations", "c": "complex numbers"}[column.dtype.kind]
        return TypeError(
            f"{where} holds {kind}, first {first[0]}: drop it or convert it to numbers"
        )
    for at, value in enumerate(column.tolist()):
        row = f"row {at + 1} (counting from 1)"
        if isinstance(value, str) and not _reads_as_number(value):
            found = f"{where} holds text, first {value[:_LONGEST_QUOTE]!r} in {row}"
            return RefusedError(f"{found}{_cause(value.strip(), column.name)}")
        if not (isinstance(value, str) or is_number(value) or pd.isna(value) is True):
            return TypeError(
                f"{where} holds a {type(value).__name__}, not a number: "
                f"{str(value)[:_LONGEST_QUOTE]} in {row}"
            )
    text = next(value for value in present if isinstance(value, str))
    return RefusedError(
        f"{where} holds numbers as text, first {text!r}: convert it with `pandas.to_numeric`"
    )


def reject_misread(x: pd.DataFrame, name: str) -> None:
    """Refuse a table whose labels show that its file was misread, even if it holds numbers."""
    if x.columns.dtype.kind == "O":
        headers = [header for header in x.columns.tolist() if isinstance(header, str)]
        if len(headers) <= 1:
            _reject_other_separator(x, [*headers, *x.index.names], name)
        if "Unnamed: " in "\n".join(headers):
            _reject_headerless(x, name)
    if not isinstance(x.index, pd.MultiIndex) and x.index.hasnans and x.shape[1]:
        empty = x.index.isna() & x.isna().all(axis=1).to_numpy()
        if empty.any():
            raise RefusedError(
                f"row {empty.argmax() + 1} (counting from 1) of `{name}` has no name and no "
                'values, like an empty row of a file: drop it with `dropna(how="all")`'
            )


def reject_total(
    values: Floats, index: pd.Index | None, columns: pd.Index | None, name: str
) -> None:
    """Refuse a table that ends in a row that is called a total, and is one in every column."""
    if index is None or len(index) < 3 or not isinstance(last := index[-1], str):
        return
    if not _TOTAL.fullmatch(last.strip()) or last.strip() == "ALL":  # ALL is also a leukaemia.
        return
    if columns is not None and index.equals(columns):  # Covariances with a total add up too.
        return
    sums = np.nansum(values[:-1], axis=0)
    if sums.any() and np.allclose(values[-1], sums, rtol=_ROUNDED_TOTAL):
        raise RefusedError(
            f"the last row of `{name}`, {last!r}, is the sum of the others, and R would silently "
            "take it for an observation: drop it with `.iloc[:-1]`, or rename it if it is one"
        )


def _reject_other_separator(x: pd.DataFrame, headers: list[Any], name: str) -> None:
    for header in headers:
        for mark, marks in _SEPARATORS.items():
            if not (isinstance(header, str) and re.search(rf"{mark}\S", header)):
                continue
            if _separates_rows(x, mark, header.count(mark)):
                raise RefusedError(
                    f"the header of `{name}` is {header[:_LONGEST_QUOTE]!r}, so its file seems to "
                    f"be separated by {marks}: read it with `sep={mark!r}` (and perhaps "
                    '`decimal=","`)'
                )


def _separates_rows(x: pd.DataFrame, mark: str, count: int) -> bool:
    """Whether each of the first rows has the mark `count` times, as its header does, or more."""
    for label, *cells in x.head(_ROWS_INSPECTED).itertuples(name=None):
        fields = [*(label if isinstance(label, tuple) else [label]), *cells]
        if sum(field.count(mark) for field in fields if isinstance(field, str)) < count:
            return False
    return True


def _reject_headerless(x: pd.DataFrame, name: str) -> None:
    for header, column in x.items():
        is_headerless = isinstance(header, str) and _HEADERLESS.fullmatch(header)
        if is_headerless and (why := _why_headerless(x, column)):
            raise RefusedError(f"column {header!r} of `{name}` {why}")


def _why_headerless(x: pd.DataFrame, column: pd.Series) -> str | None:
    """What is wrong with a column that has no header, or None if it is a sound variable."""
    if column.isna().all():
        return 'is empty, as after a separator too many: drop it with `dropna(axis=1, how="all")`'
    if column.name == "Unnamed: 0" and "Unnamed: 1" not in x.columns and column.is_unique:
        return (
            "has no header, like a file's saved row names: read the file with `index_col=0`, or "
            "name the column if it is a variable"
        )
    if column.dtype.kind in "fiub":
        return None
    return (
        "has no header and holds text: if the file has a title row above its header, read it with "
        "`skiprows=`; otherwise drop the column"
    )


def _reads_as_number(text: str) -> bool:
    return bool(pd.notna(pd.to_numeric(text, errors="coerce")))


def _cause(text: str, header: Any) -> str:
    if text == header:
        return ", which repeats the header: read the file with `skiprows=` for that line"
    for pattern, cause in _SPELLINGS.items():
        if re.fullmatch(pattern, text[:_LONGEST_QUOTE]):
            return f", which looks like {cause}"
    return (
        ": drop the column or make it the index or, if that row is a header or a note, skip the "
        "row when reading the file"
    )
