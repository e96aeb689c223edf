"""Reading the numbers that a descriptive statistic takes, among which distances count."""

from typing import Any

import pandas as pd

from rport._core.errors import R_FAILS, depart
from rport._core.inputs import as_pandas, read_matrix
from rport._core.memory import require_copies
from rport._core.types import Floats
from rport.stats.distances import Dist, read_dist


def as_numbers(x: Any, name: str) -> Any:
    """A frame, a Series or an array. As in R, distances count as the vector that holds them."""
    return read_dist(x, name) if isinstance(x, Dist) else as_pandas(x, name)


def all_values(x: Any) -> Floats:
    """A vector's values, or a table's column by column, as R takes a matrix's."""
    table = as_numbers(x, "x")
    values = read_matrix(table).values
    if isinstance(table, pd.DataFrame):
        depart("R pools the values of a matrix, but not those of a data frame", R_FAILS)
    require_copies(values.size, "x")
    return values.ravel(order="F")
