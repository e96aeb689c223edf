"""A user's table with a fit's own columns beside it, for `augment` and `autoplot`."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import as_pandas
from rport._core.labels import match_labels, names_of, row_order
from rport.generics import Partition
from rport.stats.distances import Dist


def observed(partition: Partition, data: Any) -> Any:
    """`data`, or else the table that was clustered."""
    if data is not None:
        return data
    if partition.data is None or isinstance(partition.data, Dist):
        raise TypeError("the fit does not hold its observations: pass them as `data`")
    return partition.data


def bind_columns(data: Any, fitted: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """A new frame of `data`, with each row's `fitted` columns in place of any of those names.

    Columns without names are numbered after `prefix`, and rows without labels take the fit's.
    """
    table, rows = pd.DataFrame(as_pandas(data, "data")), row_order(data)
    if names_of(table.columns) is None:
        depart("R takes no vector, and not every matrix without column names", R_FAILS)
        numbered = [f"{prefix}{number}" for number in range(1, table.shape[1] + 1)]
        table = table.set_axis(numbered, axis=1)
    places = match_labels(fitted.index, rows, "the fit", "data")
    if places is not None and not np.array_equal(places, np.arange(len(fitted))):
        depart("R pairs `data` with the fit by position, and not by name", WHOLE_RESULT, R_FAILS)
        fitted = fitted.iloc[places]
    if len(table) != len(fitted):
        raise RefusedError(
            f"`data` has {len(table):,} rows, but {len(fitted):,} were fitted: pass those rows"
        )
    kept = table.drop(columns=fitted.columns, errors="ignore")
    joined = pd.concat([kept.reset_index(drop=True), fitted.reset_index(drop=True)], axis=1)
    joined.attrs = {}  # It is no longer R's matrix, or a result of `scale`.
    return joined.set_axis((fitted.index if rows is None else table.index).copy())
