"""Reading a vector of cluster labels of any type, for the functions that judge a clustering."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core.errors import RefusedError
from rport._core.inputs import as_pandas
from rport._core.labels import names_of, position, require_same_order, row_order
from rport._core.result import Result
from rport._core.types import Ints
from rport.base.factor import Factor, read_factor


class Groups(NamedTuple):
    """The clusters that occur, in the order of R's factor levels."""

    codes: Ints
    """Each observation's cluster, from 0."""
    sizes: Ints
    levels: pd.Index
    is_numeric: bool
    """Whether the labels are numbers or booleans, and not text or categories."""

    @property
    def counts_from_one(self) -> bool:
        """Whether the labels are 1, 2, ..., k, which R's packages take for granted."""
        return self.is_numeric and self.levels.tolist() == list(range(1, len(self.sizes) + 1))


def read_label_vector(x: Any, name: str) -> Factor:
    """Labels of any type, with the code -1 for NA."""
    return read_factor(as_label_vector(x, name), name)


def as_label_vector(x: Any, name: str) -> Any:
    """The labels as a Series, or as an array or frame of one row or column."""
    if isinstance(x, Result):
        parts = [part for part in ("cluster", "clustering") if part in x]
        hint = f": pass `{name}.{parts[0]}`" if parts else ""
        raise TypeError(f"`{name}` must be a vector of labels, not a {type(x).__name__}{hint}")
    values = as_pandas(x, name)
    if sum(length > 1 for length in values.shape) > 1:
        shape = " x ".join(map(str, values.shape))
        raise ValueError(f"`{name}` must be a vector of labels, not a {shape} table")
    return values


def read_groups(x: Any, name: str) -> Groups:
    """Labels of any type, none of them missing."""
    codes, levels, was_factor, _ = read_label_vector(x, name)
    if not len(codes):
        raise ValueError(f"`{name}` is empty")
    if codes.min() < 0:
        index = row_order(x)
        row = position(None if index is None else names_of(index), int(codes.argmin()))
        raise ValueError(f"`{name}` has no label (NA) in row {row}")
    sizes = np.bincount(codes, minlength=len(levels))
    occurs = sizes > 0
    is_numeric = not was_factor and levels.dtype.kind in "fiub"
    return Groups((occurs.cumsum() - 1)[codes], sizes[occurs], levels[occurs], is_numeric)


def require_label_each(
    labels: Any, count: int, name: str, objects: Any, n: int, objects_name: str
) -> None:
    """Refuse `count` labels that are not those of the `n` objects, in their order."""
    if count != n:
        raise RefusedError(f"`{name}` has {count:,} labels, but `{objects_name}` has {n:,} rows")
    require_same_order(row_order(labels), row_order(objects), name, objects_name)
