"""Reading the numbers that a descriptive statistic takes, among which distances count."""

from typing import Any

from rport._core.inputs import as_pandas, read_matrix
from rport._core.memory import require_copies
from rport._core.types import Floats
from rport.stats.distances import Dist, read_dist


def as_numbers(x: Any, name: str) -> Any:
    """A frame, a Series or an array. As in R, distances count as the vector that holds them."""
    return read_dist(x, name) if isinstance(x, Dist) else as_pandas(x, name)


def all_values(x: Any) -> Floats:
    """A vector's values, or a table's column by column, as R takes a matrix's."""
    values = read_matrix(as_numbers(x, "x")).values
    require_copies(values.size, "x")
    return values.ravel(order="F")
