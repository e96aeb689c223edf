"""The type of each column that `daisy` is given, and its values as numbers."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, RefusedError, depart, warn
from rport._core.inputs import read_matrix, read_vector
from rport._core.labels import names_of, position
from rport._core.registry import R_WARNS_BY_CHANCE
from rport._core.types import Floats
from rport.base.factor import read_factor

# R's letter for each entry of the argument `type`.
LETTERS = {
    "asymm": "A",
    "symm": "S",
    "factor": "N",
    "ordered": "O",
    "logratio": "I",
    "ordratio": "T",
    "numeric": "I",
    "integer": "I",
}
_WARNS_OF_BINARY_FROM = 10  # Rows. With fewer, R is silent about a column of two values.


class Variable(NamedTuple):
    values: Floats
    letter: str


class Warnings(NamedTuple):
    binary: bool
    asymmetric: bool
    constant: bool


def read_variables(table: pd.DataFrame, types: Any, warnings: Warnings) -> tuple[Floats, list[str]]:
    """A row of values and a letter for each column: as `types` declares, or its dtype suggests."""
    declared, names = _declared_types(types, table.columns), names_of(table.columns)
    is_repeated = table.columns.duplicated()
    if any(is_repeated[j] and kind.endswith("ratio") for j, kind in declared.items()):
        depart("of several columns with one name, R transforms the first", WHOLE_RESULT)
    columns, letters = np.empty(table.shape[::-1]), ["I"] * table.shape[1]
    # Plain numbers are read at once, since pandas is slow to hand over thousands of columns.
    is_plain = np.array([isinstance(own, np.dtype) and own.kind in "fiu" for own in table.dtypes])
    is_plain[list(declared)] = False
    if is_plain.any():
        columns[is_plain] = read_matrix(table.iloc[:, is_plain], derived=True).values.T
        is_plain &= ~np.isinf(columns).any(axis=1)
    for j in np.flatnonzero(~is_plain).tolist():
        where = f"column {position(names, j)} of `x`"
        columns[j], letters[j] = _variable(table.iloc[:, j], declared.get(j), where, warnings)
    if warnings.binary and len(table) >= _WARNS_OF_BINARY_FROM:
        low, high = (end.reduce(columns, axis=1, keepdims=True) for end in (np.fmin, np.fmax))
        has_two = (low < high)[:, 0] & ~((low < columns) & (columns < high)).any(axis=1)
        binary = [position(names, j) for j in np.flatnonzero(has_two).tolist() if letters[j] == "I"]
        if binary:
            warn(
                f"the binary columns {', '.join(binary)} are treated as interval scaled: "
                'see "symm" and "asymm" in `type`',
                DataWarning,
            )
    return columns, letters


def _declared_types(types: Any, columns: pd.Index) -> dict[int, str]:
    """The declared type of each column that has one, by its position."""
    if types is None or (isinstance(types, (list, tuple)) and not types):
        return {}
    if not isinstance(types, Mapping):
        raise TypeError('`type` must be a dict, such as {"asymm": ["smoker"]}')
    declared: dict[int, str] = {}
    for kind, given in types.items():
        if kind not in LETTERS:
            raise RefusedError(
                f"`type` has the entry {kind!r}, which R silently ignores: the types are "
                f"{', '.join(LETTERS)}"
            )
        for column in given if pd.api.types.is_list_like(given) else [given]:
            j = _place(column, columns, f'`type["{kind}"]`')
            if declared.setdefault(j, kind) != kind:
                raise RefusedError(
                    f"`type` makes column {position(names_of(columns), j)} both {declared[j]!r} "
                    f"and {kind!r}: give it one type"
                )
    return declared


def _place(column: Any, columns: pd.Index, name: str) -> int:
    labelled: Any = [] if names_of(columns) is None else np.flatnonzero(columns == column)
    if not isinstance(column, (int, float, np.number)):
        if not len(labelled):
            raise ValueError(f"{name} names the column {column!r}, which `x` does not have")
        return int(labelled[0])
    if len(labelled) and labelled[0] != column - 1:
        raise RefusedError(
            f"in {name}, {column} could be a column's label or its number from 1: make the labels "
            "text, with `x.rename(columns=str)`"
        )
    if not 1 <= column <= len(columns):
        raise ValueError(f"{name} counts the columns from 1 to {len(columns)}, but has {column}")
    return int(column) - 1


def _variable(column: pd.Series, kind: str | None, where: str, warnings: Warnings) -> Variable:
    values, own = _as_stored(column, where)
    is_text = own == "N" and not isinstance(column.dtype, pd.CategoricalDtype)
    if kind in ("asymm", "symm"):
        return Variable(_binary(column, values, own, kind, where), LETTERS[kind])
    if kind == "ordratio":
        return Variable(_codes(pd.Series(values), where), "T")
    if kind == "logratio":
        if own != "I" or (values <= 0).any():
            raise RefusedError(f'{where} must hold positive numbers, since it is a "logratio"')
        return Variable(np.array([math.log10(value) for value in values]), "I")  # R's C library.
    if is_text:
        depart("R takes no text columns; rport takes them as nominal", R_FAILS)
    if kind is not None and LETTERS[kind] != own:
        if LETTERS[kind] == "I" and own != "A":
            values = read_vector(column.astype(object).to_frame(), "x").values
        elif own == "I":
            values = _codes(column, where)
        depart(f'R ignores the type "{kind}", against its help page', WHOLE_RESULT, R_FAILS)
        return Variable(values, LETTERS[kind])
    if own == "A":
        if warnings.asymmetric:
            warn(f'{where} is logical, and so is given the type "asymm"', DataWarning)
        _note_all_present(values)
    return Variable(values, own)


def _as_stored(column: pd.Series, where: str) -> Variable:
    """The values or codes of a column, with the type that its dtype suggests."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Variable(_codes(column, where), "O" if column.cat.ordered else "N")
    inferred = pd.api.types.infer_dtype(column)
    if inferred == "string" and column.notna().any():
        present = column.dropna()
        is_number = pd.to_numeric(present, errors="coerce").notna()
        # Measurements with a stray word such as "n/a", which the reading below names.
        if not (is_number.mean() > 0.5 and present[is_number].str.contains(r"\d\.\d").any()):
            return Variable(_codes(column, where), "N")
    values = read_vector(column.to_frame(), "x").values
    if np.isinf(values).any():
        raise RefusedError(f"{where} has an infinite value, which has no place on a scale")
    return Variable(values, "A" if inferred == "boolean" else "I")


def _codes(column: pd.Series, where: str) -> Floats:
    codes = read_factor(column, where).codes
    return np.where(codes < 0, np.nan, codes + 1.0)


def _binary(column: pd.Series, values: Floats, own: str, kind: str, where: str) -> Floats:
    """A binary variable as 0 and 1. Of two levels, the second is 1."""
    levels: Any = np.unique(values[~np.isnan(values)])
    if own in "NO":
        levels = read_factor(column, where).levels
        numbers = pd.to_numeric(levels, errors="coerce").to_numpy(dtype=float)
        if np.isnan(numbers).any():
            depart("R warns of levels that are not numbers, and then uses them", R_WARNS_BY_CHANCE)
        if len(levels) > 2:
            raise ValueError(f"{where} is declared binary, but has {len(levels)} levels")
        values = values - 1 if len(levels) != 1 else values * (numbers[0] == 1)
    elif not np.isin(levels, (0, 1)).all():
        raise ValueError(f"{where} is declared binary, but has values other than 0, 1 and NA")
    if len(levels) < 2:
        warn(f"{where} is declared binary, but does not have two different values", DataWarning)
    if kind == "asymm":
        _note_all_present(values)
    return values


def _note_all_present(values: Floats) -> None:
    if (values == 1).any() and not (values == 0).any():
        depart("R takes an asymmetric variable that is always 1 for always 0", WHOLE_RESULT)
