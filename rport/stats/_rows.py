"""Between the labels of the default index, 0, 1, 2, ..., and R's row numbers, "1", "2", ...."""

import re
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rport._core.registry import RArgument
from rport._core.result import Result

AnyResult = TypeVar("AnyResult", bound=Result)


def r_numbers(positions: pd.Index) -> pd.Index:
    """R's names for these rows. Labels that the owner has since replaced with text stay."""
    return (positions + 1).astype(str) if positions.dtype.kind in "iu" else positions


def positions_of(names: pd.Index) -> pd.Index | None:
    """The inverse of `r_numbers`, if `names` are the text "1" to "n" in some order."""
    places = r_numbers(pd.RangeIndex(len(names))).get_indexer(names.astype(object))
    return pd.Index(places.astype(np.int64)) if names.is_unique and (places >= 0).all() else None


def by_cluster(part: Any) -> Any:
    """A Series or frame from R, with its clusters' numbers as integers and no longer as text."""
    if not isinstance(part, (pd.Series, pd.DataFrame)):
        return part
    if not all(isinstance(name, str) and re.fullmatch(r"-?\d{1,10}", name) for name in part.index):
        return part
    return part.set_axis(part.index.astype(np.int64))


def edited(original: AnyResult, **changes: Any) -> AnyResult:
    """A shallow copy with some fields replaced. Unlike `replace`, it keeps what was added to it."""
    twin = object.__new__(type(original))
    vars(twin).update(vars(original), **changes)
    return twin


def with_r_labels(arguments: list[RArgument]) -> list[RArgument]:
    """For `adapt`: give a dendrogram without labels R's, which count from 1 and not from 0."""
    return [argument._replace(value=_with_labels(argument.value)) for argument in arguments]


def _with_labels(x: Any) -> Any:
    if hasattr(x, "labels_in_r") and x.labels is None:
        return edited(x, labels=pd.Index(x.labels_in_r()))
    return x
