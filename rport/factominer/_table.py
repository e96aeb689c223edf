"""Reading the table of a `PCA`: its active rows and columns, and its categories' names."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, DataWarning, RefusedError, depart, warn
from rport._core.inputs import as_pandas, read_matrix, read_vector
from rport._core.labels import match_rows
from rport._core.types import Floats, Ints
from rport._format import as_text
from rport._format.matrices import column_names
from rport.base.factor import as_factor
from rport.base.mean import mean_of

_YES_OR_NO = ("n", "N", "y", "Y")


def read_table(x: Any, name: str) -> pd.DataFrame:
    """A frame of our own over the caller's values, with R's names for columns that have none."""
    table = pd.DataFrame(as_pandas(x, name))
    table = table.set_axis(pd.Index(column_names(table)), axis="columns")
    table.attrs = {}
    return table


def chosen(given: Any, labels: pd.Index, name: str) -> Ints:
    """The positions of rows or columns that are given by name, or by R's numbers from 1.

    As in R, names are taken in the table's order, and numbers in their own.
    """
    if given is None:
        return np.empty(0, np.int64)
    items = [given] if np.ndim(given) == 0 else list(given)
    if any(isinstance(item, (bool, np.bool_)) for item in items):
        raise TypeError(f"`{name}` must hold names, or numbers from 1, and not True or False")
    if all(isinstance(item, str) for item in items):
        for item in items:
            if (count := int((labels == item).sum())) != 1:
                raise ValueError(f"`{name}` names {item!r}, which `X` has {count} times")
        if items and name == "ind_sup":
            depart("R takes supplementary individuals only by number", R_FAILS)
        places = np.array(sorted(np.argmax(labels == item) for item in items), dtype=np.int64)
    else:
        numbers = read_vector(items, name).values
        if not ((numbers >= 1) & (numbers < len(labels) + 1)).all():
            raise ValueError(f"`{name}` must hold names, or numbers from 1 to {len(labels)}")
        places = numbers.astype(np.int64) - 1
    if len(set(places.tolist())) < len(places):
        raise RefusedError(f"`{name}` has an entry more than once")
    return places


def read_weights(given: Any, labels: pd.Index, name: str, what: str) -> Floats:
    if given is None:
        return np.ones(len(labels))
    weights = read_vector(match_rows(given, labels, name, "X"), name).values
    if len(weights) != len(labels):
        raise RefusedError(f"`{name}` has {len(weights)} values for {len(labels)} active {what}")
    if not ((weights >= 0) & (weights < np.inf)).all() or not weights.any():
        raise ValueError(f"`{name}` must hold finite numbers that are not negative, and not all 0")
    return weights.copy()


def prepared(table: pd.DataFrame, qualitative: Ints) -> pd.DataFrame:
    """The table as FactoMineR keeps it: with means for missing numbers, and factors for text."""
    table = table.copy()
    quantitative = np.setdiff1d(np.arange(table.shape[1]), qualitative)
    is_numeric = np.array([kind.kind in "fiu" for kind in table.dtypes])
    for j in quantitative[~is_numeric[quantitative]].tolist():
        if not is_quantitative(table.iloc[:, j].infer_objects()):
            raise TypeError(
                f"column {table.columns[j]!r} of `X` is not numeric: name it in `quali_sup`, or "
                "drop it"
            )
    numbers = read_matrix(columns_at(table, quantitative), "X")
    has_gaps = table.iloc[:, qualitative].isna().to_numpy().any()
    for j in np.flatnonzero(~np.isfinite(numbers.values).all(axis=0)).tolist():
        column, missing = numbers.values[:, j], np.isnan(numbers.values[:, j])
        if missing.all() or np.isinf(column).any():
            found = "no values" if missing.all() else "an infinite value"
            raise ValueError(f"{numbers.column(j)} of `X` has {found}")
        table.isetitem(quantitative[j], np.where(missing, mean_of(column[~missing]), column))
        has_gaps = True
    if has_gaps:
        warn("`X` has missing values: each missing number becomes its column's mean", DataWarning)
    _make_factors(table, qualitative)
    return table


def columns_at(table: pd.DataFrame, places: Ints) -> pd.DataFrame:
    """The columns at these rising places, with no copy if they are all."""
    return table if len(places) == table.shape[1] else table.iloc[:, places]


def is_quantitative(column: pd.Series) -> bool:
    return column.dtype.kind in "fiu"


def categories(column: pd.Series) -> pd.Categorical:
    """R's ``factor``, with text for levels."""
    factor = as_factor(column).remove_unused_categories()
    return factor.rename_categories(list(as_text(factor.categories)))


def category_names(levels: pd.Index, variable: str, n: int) -> list[str]:
    """Levels that would say nothing by themselves get their variable's name, as in FactoMineR."""
    is_cryptic = levels[0] in _YES_OR_NO or _is_row_number(levels[0], n)
    return [f"{variable}.{level}" if is_cryptic else level for level in levels]


def _make_factors(table: pd.DataFrame, qualitative: Ints) -> None:
    """A factor's levels get its name if one of them is another factor's too, or a row's number."""
    factors = {}
    for j in qualitative.tolist():
        column = table.iloc[:, j]
        if column.isna().all():
            raise ValueError(f"column {column.name!r} of `X` has no values")
        if not is_quantitative(column):
            factors[j] = categories(column)
        elif column.hasnans:
            raise RefusedError(
                f"column {column.name!r} of `X` holds categories as numbers, and a missing one "
                'would become their mean: convert it with `.astype("category")`'
            )
    uses = Counter(level for factor in factors.values() for level in factor.categories)
    for j, factor in factors.items():
        levels = factor.categories
        if any(uses[level] > 1 or _is_row_number(level, len(table)) for level in levels):
            factor = factor.rename_categories([f"{table.columns[j]}_{level}" for level in levels])
        table.isetitem(j, factor)


def _is_row_number(level: str, n: int) -> bool:
    return level.isascii() and level.isdecimal() and level[0] != "0" and int(level) <= n
