"""Explaining a table that is not numeric, above all one that `pandas.read_csv` misread."""

import re
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._core.errors import RefusedError

_SEPARATORS = {";": "semicolons", "\t": "tabs"}
_HEADERLESS = re.compile(r"^Unnamed: \d+$", re.MULTILINE)
_TOTAL = re.compile(r"(grand )?(total|totals|sum|all|summe|gesamt):?", re.IGNORECASE)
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
        if isinstance(value, str) and not _reads_as_number(value):
            found = f"{where} holds text, first {value[:60]!r} in row {at + 1} (counting from 1)"
            return RefusedError(f"{found}{_cause(value.strip(), column.name)}")
        if not (isinstance(value, str) or is_number(value) or pd.isna(value) is True):
            return TypeError(
                f"{where} holds a {type(value).__name__}, not a number: {str(value)[:60]} in row "
                f"{at + 1} (counting from 1)"
            )
    text = next(value for value in present if isinstance(value, str))
    return RefusedError(
        f"{where} holds numbers as text, first {text!r}: convert it with `pandas.to_numeric`"
    )


def reject_misread(x: pd.DataFrame, name: str) -> None:
    """Refuse a table whose labels show that its file was misread, even if it holds numbers."""
    if x.columns.dtype.kind == "O":
        headers = [each for each in x.columns.tolist() if isinstance(each, str)]
        if len(headers) <= 1:
            _reject_other_separator(x, [*headers, *x.index.names], name)
        if "Unnamed: " in (joined := "\n".join(headers)) and (found := _HEADERLESS.search(joined)):
            raise RefusedError(f"column {found[0]!r} of `{name}` {_why_headerless(x, found[0])}")
    if not isinstance(x.index, pd.MultiIndex) and x.index.hasnans and x.shape[1]:
        empty = x.index.isna() & x.isna().all(axis=1).to_numpy()
        if empty.any():
            raise RefusedError(
                f"row {empty.argmax() + 1} (counting from 1) of `{name}` has no name and no "
                'values, like an empty row of a file: drop it with `dropna(how="all")`'
            )


def reject_total(values: NDArray[np.float64], index: pd.Index | None, name: str) -> None:
    """Refuse a table that ends in a spreadsheet's row of totals."""
    if index is None or len(index) < 3 or not isinstance(last := index[-1], str):
        return
    if _TOTAL.fullmatch(last.strip()):
        sums, stated = np.nansum(values[:-1], axis=0), values[-1]
        agrees = np.isclose(stated, sums, rtol=1e-3)
        # A total may hold means too. "All" is also a name, so there one column proves nothing.
        is_name = last.strip().lower() == "all" and (last.isupper() or not agrees.all())
        if (agrees & (sums != 0)).any() and not is_name:
            raise RefusedError(
                f"the last row of `{name}`, {last!r}, is the sum of the others, and R would "
                "silently take it for an observation: drop it with `.iloc[:-1]`"
            )


def _reject_other_separator(x: pd.DataFrame, headers: list[Any], name: str) -> None:
    for header in headers:
        for mark, marks in _SEPARATORS.items():
            if isinstance(header, str) and re.search(rf"{mark}\S", header) and _holds(x, mark):
                raise RefusedError(
                    f"the header of `{name}` is {header[:60]!r}, so its file seems to be separated "
                    f'by {marks}: read it with `sep={mark!r}` (and perhaps `decimal=","`)'
                )


def _holds(x: pd.DataFrame, mark: str) -> bool:
    """Whether the first row has the mark too, as it would if that separated the file's fields."""
    if len(x) == 0:
        return True
    label = x.index[0]
    cells = [*(label if isinstance(label, tuple) else [label]), *x.iloc[0]]
    return any(isinstance(each, str) and mark in each for each in cells)


def _why_headerless(x: pd.DataFrame, header: str) -> str:
    if x[header].isna().to_numpy().all():
        return 'is empty, as after a separator too many: drop it with `dropna(axis=1, how="all")`'
    if header == "Unnamed: 0" and "Unnamed: 1" not in x.columns:
        return "has no header, like a file's saved row names: read the file with `index_col=0`"
    return (
        "has no header: if the file has a title row above its header, read it with `skiprows=`; "
        "otherwise name the column"
    )


def _reads_as_number(text: str) -> bool:
    return bool(pd.notna(pd.to_numeric(text, errors="coerce")))


def _cause(text: str, header: Any) -> str:
    if text == header:
        return ", which repeats the header: drop that row"
    for pattern, cause in _SPELLINGS.items():
        if re.fullmatch(pattern, text[:60]):
            return f", which looks like {cause}"
    return (
        ": drop the column or make it the index or, if that row is a header or a note, skip the "
        "row when reading the file"
    )
