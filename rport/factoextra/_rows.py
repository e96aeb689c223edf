"""How a plot's table names its rows, and how an argument with a value for each row is read.

The index and the column `name` hold the input's own labels, so that a user's Series lines up with
the table. The column `label` holds the text that is drawn, which for unnamed rows is R's 1 to n.
"""

from typing import Any

import pandas as pd

from rport._core.inputs import as_pandas
from rport._core.labels import match_rows, names_of, position
from rport.base.categorical import NA_LEVEL
from rport.base.factor import as_factor
from rport.graphics.labels import label_texts

R_NAMES = {"name": "label"}
"""For `text_columns`: R's column `name` holds what is drawn."""


def named_rows(rows: pd.Index, **columns: Any) -> pd.DataFrame:
    """A table of `name`, then `columns`, then `label`."""
    texts = label_texts(None, len(rows), "x", names_of(rows))
    table = {"name": rows.to_flat_index().array, **columns, "label": texts}
    return pd.DataFrame(table, index=rows.copy())


def own_rows(names: pd.Index | None, n: int) -> pd.Index:
    """The labels of n rows, which without names are those of the default index."""
    return pd.RangeIndex(n) if names is None else names


def read_per_row(
    values: Any, name: str, n: int, rows: pd.Index | None, allow_na: bool = False
) -> pd.Series:
    """One value for each of n rows. A Series or dict is matched by label."""
    given = match_rows(as_pandas(values, name), rows, name)
    if given.shape != (n,):
        raise ValueError(f"`{name}` must have one value for each of {n} rows, not {given.shape}")
    column = pd.Series(given).reset_index(drop=True)
    if column.hasnans and not allow_na:
        row = position(None if rows is None else names_of(rows), int(column.isna().argmax()))
        raise ValueError(f"`{name}` has a missing value (NA) in row {row}")
    return column


def as_groups(column: pd.Series) -> pd.Categorical:
    """R's ``factor``, without unused levels. As in ggplot2, missing values are a last group."""
    groups = as_factor(column).remove_unused_categories()
    if groups.isna().any():
        return groups.set_categories(list(dict.fromkeys([*groups.categories, NA_LEVEL]))).fillna(
            NA_LEVEL
        )
    return groups


def with_missing_groups(table: pd.DataFrame) -> pd.DataFrame:
    """A plot's `data`, in which the group of the missing values is missing again."""
    groups = table.select_dtypes("category")
    named = [name for name in groups if NA_LEVEL in groups[name].cat.categories]
    table = table.copy(deep=False)
    for name in named:
        table[name] = groups[name].array.remove_categories(NA_LEVEL)
    return table
