"""Summaries of vectors, tables and results."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rport import _format
from rport._arguments import whole
from rport._format.matrices import column_names
from rport._format.rounding import signif, zapsmall
from rport._format.shown import Shown
from rport._format.strings import align, widest
from rport._format.values import plain
from rport._inputs import Floats, frozen
from rport._kernels.covariance import divide
from rport._kernels.extended import long_mean, long_sum
from rport.stats.quantile import quantiles

_NUMBERS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
_QUARTILES = np.array([0, 0.25, 0.5, 0.75, 1])
_MISSING = "NA's"


def summary(object: Any, **arguments: Any) -> Any:
    """Summarise a vector, each column of a table, or a result such as that of `prcomp`.

    R: ``summary(x, digits = 3)``. rport: ``r.summary(x, digits=3)``.

    Numbers take `digits` and `quantile_type`; a categorical takes `maxsum`, the most counts to
    show; a table takes all three.
    """
    if hasattr(type(object), "_summary"):
        return object._summary(**arguments)
    if object is None:
        return Summary([0, "NULL", "NULL"], ["Length", "Class", "Mode"])
    if "dist" in getattr(object, "r_class", ()):
        object = np.asarray(object)
    elif hasattr(object, "r_names") or isinstance(object, dict):
        raise NotImplementedError(
            f"a {type(object).__name__} has no summary: `r.str` lists its components"
        )
    x = plain(object)
    if x.ndim == 2:
        return _of_table(pd.DataFrame(x), **_checked(arguments, "a table"))
    kind = "factor" if isinstance(x.dtype, pd.CategoricalDtype) else "vector"
    return _of_vector(x, "`object`", **_checked(arguments, f"a {kind}"))


class Summary(Shown, pd.Series):
    """The summary of numbers, logicals or text: a Series that prints as R's."""

    __module__ = "rport"
    r_class: ClassVar = ("summaryDefault", "table")

    def _text(self, digits: int | None = None) -> str:
        cells = self._cells(digits or max(3, _format.default_digits() - 3))
        if _MISSING not in self.index:
            cells = ["" if each.strip() in ("NA", "NaN") else each for each in cells]
        return _format.vector_text(cells, self.index, quote=False)

    def _cells(self, digits: int) -> list[str]:
        """R's ``format``."""
        if self.dtype.kind != "f":
            return _format.as_text(self).tolist()
        numbers = zapsmall(self.tolist(), digits + 4)  # In R the count of NA has a say in this.
        count = len(self) - (_MISSING in self.index)
        cells = _format.format_numbers(numbers[:count], digits)
        return cells + _format.as_text(self.to_numpy()[count:]).tolist()


class FactorSummary(Shown, pd.Series):
    """The counts of a categorical: a Series that prints as R's named vector."""

    __module__ = "rport"

    def _text(self, digits: int | None = None) -> str:
        return _format.vector_text(self, self.index, digits)

    def _cells(self, digits: int) -> list[str]:
        cells = [str(count) for count in self.tolist()]
        return [each.rjust(widest(cells)) for each in cells]


class FrameSummary(Shown, pd.DataFrame):
    """The summaries of a table's columns. As in R, the cells are text."""

    __module__ = "rport"
    r_class: ClassVar = ("table",)

    def _text(self, digits: int | None = None) -> str:
        if 0 in self.shape:
            return f"< table of extent {self.shape[0]} x {self.shape[1]} >"
        return _format.matrix_text(self, self.index, self.columns, quote=False, na_print="")


def _checked(arguments: dict[str, Any], what: str) -> dict[str, int]:
    limits = {"digits": (1, 22), "quantile_type": (1, 9)} if what != "a factor" else {}
    if what != "a vector":
        limits["maxsum"] = (1, 2**31 - 1)
    for name in arguments:
        if name not in limits:
            takes = " and ".join(f"`{each}`" for each in limits)
            raise TypeError(f"the summary of {what} takes {takes}, not `{name}`")
    return {
        name: whole(value, name, *limits[name])
        for name, value in arguments.items()
        if value is not None
    }


def _of_vector(
    x: Any, where: str, maxsum: int = 100, digits: int | None = None, quantile_type: int = 7
) -> "Summary | FactorSummary":
    if isinstance(x.dtype, pd.CategoricalDtype):
        return _of_factor(pd.Categorical(x), maxsum)
    if x.dtype.kind in "Mm":
        raise NotImplementedError(f"{where} holds dates or times: use pandas' `describe` for it")
    kind, values = _format.read_atomic(x)
    if kind == "character":
        return Summary([len(values), "character", "character"], ["Length", "Class", "Mode"])
    present = values[values == values].astype(np.float64, copy=False)
    missing = {_MISSING: len(values) - len(present)} if len(present) < len(values) else {}
    if kind == "logical":
        counts = {"FALSE": int((present == 0).sum()), "TRUE": int(present.sum())}
        return Summary({"Mode": "logical"} | {k: n for k, n in counts.items() if n} | missing)
    mean = _mean(present, kind)
    numbers = np.insert(quantiles(present, _QUARTILES, quantile_type), 3, mean).tolist()
    if digits is not None:
        numbers = [signif(each, digits) for each in numbers]
    return Summary([*numbers, *missing.values()], [*_NUMBERS, *missing], dtype=np.float64)


def _mean(values: Floats, kind: str) -> float:
    if kind != "integer":
        return float(long_mean(frozen(values)))
    total = np.array([long_sum(frozen(values))])  # R takes no second pass over integers.
    divide(total, len(values))
    return float(total[0])


def _of_factor(x: pd.Categorical, maxsum: int) -> "FactorSummary":
    missing, *counts = np.bincount(x.codes + np.int64(1), minlength=len(x.categories) + 1).tolist()
    levels = _format.as_text(x.categories).tolist()
    room = maxsum - (missing > 0)
    if len(counts) > room:
        kept = np.argsort(np.negative(counts), kind="stable")[: max(0, room - 1)]
        levels = [*(levels[at] for at in kept), "(Other)"]
        counts = [*(counts[at] for at in kept), sum(counts) - sum(counts[at] for at in kept)]
    if missing:
        levels, counts = [*levels, _MISSING], [*counts, missing]
    return FactorSummary(counts, levels, dtype=np.int64)


def _of_table(
    x: pd.DataFrame, maxsum: int = 7, digits: int | None = None, quantile_type: int = 7
) -> "FrameSummary":
    digits = digits or max(3, _format.default_digits() - 3)
    heads, columns, has_counts = [], [], False
    for name, (_, column) in zip(_format.as_text(column_names(x)), x.items(), strict=True):
        found = _of_vector(column, f"column {name!r}", maxsum, 12, quantile_type)
        names, cells = found.index.tolist(), found._cells(digits)
        names = align(names or ["NULL"])
        width = _format.display_width(names[0])
        cells = align(cells) if found.dtype.kind == "O" else cells or [""]
        columns.append([f"{each}:{cell}  " for each, cell in zip(names, cells, strict=True)])
        has_counts |= len(found) > 0
        name = "NA" if name is None else name
        heads.append(" " * int(width - _format.display_width(name) / 2) + name)
    grid = np.full((max(map(len, columns), default=0), len(columns)), None, dtype=object)
    for j, column in enumerate(columns):
        grid[: len(column), j] = column
    grid = grid if has_counts else grid[:0]
    return FrameSummary(grid, [""] * len(grid), heads, dtype=object)
