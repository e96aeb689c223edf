"""``row_numbers=True``: R's row names "1", "2", "4" are the positions 0, 1, 3."""

import copy
from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rport._core.labels import names_of
from rport._core.result import Result

T = TypeVar("T")
_ROW_NUMBER = r"[1-9][0-9]{0,14}"


def to_positions(labels: pd.Index) -> pd.Index:
    """Labels that are not all row numbers stay as they are."""
    if labels.inferred_type != "string" or labels.hasnans:
        return labels
    if not labels.str.fullmatch(_ROW_NUMBER).all():
        return labels
    positions = labels.astype(np.int64) - 1
    return (
        pd.RangeIndex(len(labels), name=labels.name) if names_of(positions) is None else positions
    )


def to_numbers(labels: pd.Index) -> pd.Index:
    """The default index stays as it is, as do labels that are not integers."""
    if labels.dtype.kind not in "iu" or names_of(labels) is None:
        return labels
    if labels.hasnans or (labels < 0).any():
        raise ValueError(
            "`row_numbers=True` takes integer labels for positions, but one is negative or missing"
        )
    return labels.astype(np.int64) + 1


def relabelled(x: T, convert: Callable[[pd.Index], pd.Index]) -> T:
    """`x` with its observations' labels converted. `x` itself is not changed."""
    found: Any = x
    if isinstance(x, pd.Index):
        found = convert(x)
    elif isinstance(x, (pd.Series, pd.DataFrame)):
        found = copy.copy(x) if isinstance(x, pd.Series) else x.copy(deep=False)
        found.index = convert(x.index)
        if isinstance(x, pd.DataFrame) and x.columns.equals(x.index):  # Both name observations.
            found.columns = found.index
    elif hasattr(x, "with_rows"):  # A result whose rows lie in no field of its own.
        found = x.with_rows(convert)
    elif isinstance(x, Result):
        found = copy.copy(x)
        for field in fields(x):
            part = getattr(x, field.name)
            if field.metadata.get("rows") and not isinstance(part, Result):
                setattr(found, field.name, relabelled(part, convert))
    return found
