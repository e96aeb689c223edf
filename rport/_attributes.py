"""R's ``attr`` and ``names``."""

import json
from typing import Any

import numpy as np
import pandas as pd

from rport._inputs import MARK, Floats, names_of, series
from rport._result import Result

SCALING = ("scaled:center", "scaled:scale")


def attr(x: Any, which: str) -> Any:
    """Return an attribute by R's name, or None if `x` has no such attribute.

    R: ``attr(x, "scaled:center")``. rport: ``r.attr(x, "scaled:center")``.
    """
    return attributes(x).get(which)


def names(x: Any) -> list[str] | None:
    """Return the names of a result's components, a frame's columns or a vector's elements.

    R: ``names(km)``. rport: ``r.names(km)``.
    """
    if isinstance(x, (pd.DataFrame, pd.Series)):
        return _as_text(x.axes[-1])
    if isinstance(x, (Result, dict)):
        return [str(name) for name in x.keys()] or None  # noqa: SIM118
    return None


def attributes(x: Any) -> dict[str, Any]:
    """All of R's attributes. A class with attributes of its own gives them by `r_attributes`."""
    found: dict[str, Any] = {}
    if isinstance(x, pd.DataFrame):
        found["dim"] = np.array(x.shape)
        if any(dimnames := [_as_text(x.index), _as_text(x.columns)]):
            found["dimnames"] = dimnames
        found |= named_scaling(x)
    elif (labels := names(x)) is not None:
        found["names"] = labels
    if hasattr(x, "r_attributes"):
        found |= x.r_attributes()
    if getattr(type(x), "r_class", None):
        found["class"] = list(x.r_class)
    return found


def set_scaling(x: pd.DataFrame, scaling: dict[str, Any]) -> None:
    """Give a frame the attributes of `scale`. An array is named by the columns, a Series by itself.

    They are kept as one string, which pandas can copy, compare and write to Parquet at no cost.
    """
    if scaling:
        stored = {
            which: [values.tobytes().hex()]
            if isinstance(values, np.ndarray)
            else [values.to_numpy(np.float64).tobytes().hex(), _as_text(values.index)]
            for which, values in scaling.items()
        }
        x.attrs[MARK] = json.dumps([_layout(x), stored])


def scaling_of(x: Any) -> dict[str, Floats]:
    """The attributes that `scale` left on a frame. As in R, a subset of it has none."""
    return {which: np.array(values) for which, values in named_scaling(x).items()}


def named_scaling(x: Any) -> dict[str, pd.Series]:
    """The same, with their names."""
    if not isinstance(x, pd.DataFrame) or not x.attrs.get(MARK):
        return {}
    layout, stored = json.loads(x.attrs[MARK])
    if layout != _layout(x):
        return {}
    return {
        which: series(np.frombuffer(bytearray.fromhex(text)), own[0] if own else x.columns)
        for which, (text, *own) in stored.items()
    }


def _layout(x: pd.DataFrame) -> list[Any]:
    return [len(x.index), _as_text(x.columns) or len(x.columns)]


def _as_text(index: pd.Index) -> list[str] | None:
    return None if names_of(index) is None else [str(each) for each in index.tolist()]
