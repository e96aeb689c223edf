"""R's ``attr`` and ``names``."""

import json
from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool
from rport._core.inputs import MARK, names_of, series
from rport._core.result import Result
from rport._core.types import Floats

SCALING = ("scaled:center", "scaled:scale")


def attr(x: Any, which: str, exact: bool = False) -> Any:
    """Return an attribute by R's name, or None if `x` has no such attribute.

    R: ``attr(x, "scaled:center")``. rport: ``r.attr(x, "scaled:center")``.

    Unless `exact`, a prefix that fits one attribute alone serves too.
    """
    if not isinstance(which, str):
        raise TypeError(f"`which` must be the name of an attribute, not {which!r}")
    found = attributes(x)
    if as_bool(exact, "exact") or which in found:
        return found.get(which)
    matches = [value for name, value in found.items() if name.startswith(which)]
    return matches[0] if len(matches) == 1 else None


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
        lines = [_layout(x)]
        for which, values in scaling.items():
            own = "" if isinstance(values, np.ndarray) else json.dumps(_as_text(values.index))
            lines += [which, np.asarray(values, np.float64).tobytes().hex(), own]
        x.attrs[MARK] = "\n".join(lines)


def scaling_of(x: Any) -> dict[str, Floats]:
    """The attributes that `scale` left on a frame. As in R, a subset of it has none."""
    return {which: np.array(values) for which, values in named_scaling(x).items()}


def named_scaling(x: Any) -> dict[str, pd.Series]:
    """The same, with their names."""
    if not isinstance(x, pd.DataFrame) or not x.attrs.get(MARK):
        return {}
    layout, *lines = x.attrs[MARK].split("\n")
    if layout != _layout(x):
        return {}
    return {
        which: series(np.frombuffer(bytearray.fromhex(text)), json.loads(own) if own else x.columns)
        for which, text, own in zip(lines[::3], lines[1::3], lines[2::3], strict=True)
    }


def _layout(x: pd.DataFrame) -> str:
    names = _as_text(x.columns)
    return f"{len(x.index)} {json.dumps(names) if names else len(x.columns)}"


def _as_text(index: pd.Index) -> list[str] | None:
    return None if names_of(index) is None else [str(each) for each in index.tolist()]
