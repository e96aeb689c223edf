"""The statistics that `aggregate` knows by name, applied to each group with R's arithmetic."""

import builtins
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rport import _format
from rport._core.arguments import as_bool
from rport._core.errors import DataWarning, warn
from rport._core.inputs import frozen
from rport._core.types import Floats, Ints
from rport._format.numbers import is_nan
from rport._kernels.extended import long_sum
from rport.base.mean import mean, mean_of, median_of
from rport.stats.cor import sd, var

NAMES = ("mean", "median", "sum", "min", "max", "length", "sd", "var")
_FUNCTIONS: dict[Any, str] = {mean: "mean", sd: "sd", var: "var", len: "length"}
_FUNCTIONS |= {builtins.sum: "sum", builtins.min: "min", builtins.max: "max"}


def name_of(function: Any) -> str | None:
    """The name of a statistic that is known here, or None for any other function."""
    if callable(function):
        return next((name for known, name in _FUNCTIONS.items() if function is known), None)
    if not isinstance(function, str) or function not in NAMES:
        raise TypeError(f"`FUN` must be a function or one of {', '.join(NAMES)}, not {function!r}")
    return function


def by_name(name: str, column: pd.Series, groups: list[Ints], arguments: dict[str, Any]) -> Any:
    """The statistic of each group of rows."""
    known = {"length": (), "mean": ("na_rm", "trim")}.get(name, ("na_rm",))
    if unknown := [argument for argument in arguments if argument not in known]:
        raise TypeError(f"{name} takes no `{unknown[0]}`")
    if name == "length":
        return np.array([len(rows) for rows in groups], np.int64)
    kind, values = _format.read_atomic(column)
    if kind == "character":
        if name != "mean" or column.dtype.kind in "Mm":
            raise TypeError(f"column {column.name!r} is not numeric, so it has no {name}: drop it")
        warn(f"column {column.name!r} is not numeric, so its means are NA", DataWarning)
        return np.full(len(groups), np.nan)
    values = values.astype(np.float64)
    if "trim" in arguments:
        return np.array([mean(column.iloc[rows], **arguments) for rows in groups])
    na_rm = as_bool(arguments.get("na_rm", False), "na_rm")
    found = np.array([_of_group(name, values[rows], kind, na_rm) for rows in groups])
    stays_whole = kind != "numeric" and name in ("sum", "min", "max")
    known_values = found[~np.isnan(found)]
    if stays_whole and np.isfinite(known_values).all():
        return pd.array(found, "Int64") if np.isnan(found).any() else found.astype(np.int64)
    return found


def _of_group(name: str, values: Floats, kind: str, na_rm: bool) -> float:
    missing = np.isnan(values)
    if missing.any():
        if not na_rm:
            only_nan = name in ("mean", "sum", "min", "max") and is_nan(values[missing]).all()
            return _format.NAN if only_nan else np.nan
        values = values[~missing]
    if name == "mean":
        return mean_of(values, kind)
    if name in ("min", "max") and not len(values):
        warn(f"a group has only missing values, so its {name} is infinite", DataWarning)
    return float(_OF_NUMBERS[name](values))


def _sum(values: Floats) -> float:
    total = long_sum(frozen(values))
    return _format.NAN if np.isnan(total) else float(total)


_OF_NUMBERS: dict[str, Callable[[Floats], Any]] = {
    "median": median_of,
    "sum": _sum,
    "min": lambda values: values.min(initial=np.inf),
    "max": lambda values: values.max(initial=-np.inf),
    "sd": lambda values: sd(values) if len(values) else np.nan,
    "var": lambda values: var(values) if len(values) else np.nan,
}
