"""The statistics that `aggregate` knows by name, applied to each group with R's arithmetic."""

import builtins
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport import _format
from rport._core.arguments import as_bool
from rport._core.errors import DataWarning, warn
from rport._core.inputs import frozen
from rport._core.types import Floats, Ints
from rport._format.numbers import is_nan
from rport._kernels import row_moments as kernels
from rport._kernels.extended import long_sum
from rport._runtime.threads import for_each, spans
from rport.base.mean import mean, mean_of, median_of
from rport.stats.cor import SMALLEST_VARIANCE, sd, var

NAMES = ("mean", "median", "sum", "min", "max", "length", "sd", "var")
_FUNCTIONS: dict[Any, str] = {mean: "mean", sd: "sd", var: "var", len: "length"}
_FUNCTIONS |= {builtins.sum: "sum", builtins.min: "min", builtins.max: "max"}
_VALUES_PER_PIECE = 2**16


class Groups(NamedTuple):
    """Group j has the rows ``order[edges[j] : edges[j + 1]]``, and at least one."""

    order: Ints
    edges: Ints

    @property
    def size(self) -> int:
        return len(self.edges) - 1

    def each(self) -> list[Ints]:
        return np.split(self.order, self.edges[:-1])[1:]


def name_of(function: Any) -> str | None:
    """The name of a statistic that is known here, or None for any other function."""
    if callable(function):
        return next((name for known, name in _FUNCTIONS.items() if function is known), None)
    if not isinstance(function, str) or function not in NAMES:
        raise TypeError(f"`FUN` must be a function or one of {', '.join(NAMES)}, not {function!r}")
    return function


def by_name(
    name: str, table: pd.DataFrame, groups: Groups, arguments: dict[str, Any]
) -> list[pd.DataFrame]:
    """The statistic of each group of rows, in frames that name each column by its position."""
    known = {"length": (), "mean": ("na_rm", "trim")}.get(name, ("na_rm",))
    if unknown := [argument for argument in arguments if argument not in known]:
        raise TypeError(f"{name} takes no `{unknown[0]}`")
    if name == "length":
        return [pd.DataFrame(np.diff(groups.edges)[:, None].repeat(table.shape[1], axis=1))]
    na_rm = as_bool(arguments.get("na_rm", False), "na_rm")
    kinds = np.array([kind.kind if isinstance(kind, np.dtype) else "O" for kind in table.dtypes])
    if "trim" in arguments:
        kinds[:] = "O"
    frames = []
    for letters, kind in (("f", "numeric"), ("iub", "integer")):  # Each goes as one matrix.
        if len(alike := np.flatnonzero(np.isin(kinds, list(letters)))):
            part = table if len(alike) == len(kinds) else table.iloc[:, alike]
            found = _of_groups(name, part.to_numpy(np.float64).T, kind, groups, na_rm)
            frames.append(pd.DataFrame(_typed(name, kind, found.T), columns=alike))
    for j in np.flatnonzero(~np.isin(kinds, list("fiub"))).tolist():
        frames.append(pd.DataFrame({j: _of_column(name, table.iloc[:, j], groups, arguments)}))
    return frames


def _of_column(name: str, column: pd.Series, groups: Groups, arguments: dict[str, Any]) -> Any:
    kind, values = _format.read_atomic(column)
    if kind == "character":
        if name != "mean" or column.dtype.kind in "Mm":
            raise TypeError(f"column {column.name!r} is not numeric, so it has no {name}: drop it")
        warn(f"column {column.name!r} is not numeric, so its means are NA", DataWarning)
        return np.full(groups.size, np.nan)
    if "trim" in arguments:
        return np.array([mean(column.iloc[rows], **arguments) for rows in groups.each()])
    na_rm = as_bool(arguments.get("na_rm", False), "na_rm")
    (found,) = _of_groups(name, values.astype(np.float64)[None], kind, groups, na_rm)
    return _typed(name, kind, found)


def _typed(name: str, kind: str, found: Floats) -> Any:
    stays_whole = kind != "numeric" and name in ("sum", "min", "max")
    if stays_whole and not np.isinf(found).any():
        return pd.array(found, "Int64") if np.isnan(found).any() else found.astype(np.int64)
    return found


def _of_groups(name: str, variables: Floats, kind: str, groups: Groups, na_rm: bool) -> Floats:
    """The statistic of each variable, which is a row, for each group, which gets a column."""
    found, edges = np.empty((len(variables), groups.size)), groups.edges

    def work(span: tuple[int, int]) -> None:
        found[slice(*span)] = _plainly(name, variables[slice(*span)], kind, groups)

    if groups.size:
        count = kernels.ROWS * (_VALUES_PER_PIECE // (kernels.ROWS * edges[-1]) + 1)
        for_each(work, spans(len(variables), count), "aggregate")
    for j, group in np.argwhere(~np.isfinite(found)).tolist():
        rows = groups.order[edges[group] : edges[group + 1]]
        found[j, group] = _of_group(name, variables[j][rows], kind, na_rm)
    return found


def _plainly(name: str, variables: Floats, kind: str, groups: Groups) -> Any:
    """What `_of_group` gives, or no finite number where a group needs its care."""
    if name == "median":
        return np.nan
    values, starts = np.take(variables, groups.order, axis=1, mode="clip"), groups.edges[:-1]
    if name in ("min", "max"):
        return (np.minimum if name == "min" else np.maximum).reduceat(values, starts, axis=1)
    has_gaps: Any = False
    if (gaps := np.isnan(values)).any():  # x87 arithmetic is a hundred times slower on NaN.
        values[gaps], has_gaps = 0, np.logical_or.reduceat(gaps, starts, axis=1)
    mean = kernels.MEAN if kind == "numeric" else kernels.PLAIN_MEAN
    wanted = {"sum": kernels.SUM, "mean": mean}.get(name, kernels.VARIANCE)
    count = kernels.DEVIATION if wanted == kernels.VARIANCE else max(wanted, kernels.PLAIN_MEAN)
    moments = np.empty((count + 1, len(values), len(starts)))
    kernels.row_moments(frozen(np.ascontiguousarray(values)), 0, len(values), groups.edges, moments)
    found = np.where(has_gaps, np.nan, moments[wanted])
    return np.sqrt(np.where(found > SMALLEST_VARIANCE, found, np.nan)) if name == "sd" else found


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
