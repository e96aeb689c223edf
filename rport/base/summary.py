"""Summaries of vectors, tables and results."""

from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from rport import _format
from rport._core.arguments import as_int
from rport._core.call import as_call
from rport._core.classed import class_of
from rport._core.dispatch import generic
from rport._core.layout import Layout, Stored
from rport._core.memory import require_copies
from rport._core.registry import TABLES, r_function
from rport._core.result import Result
from rport._core.types import ArrayConvertible
from rport._format.matrices import column_names
from rport._format.numbers import styles
from rport._format.rounding import signif, zapsmall
from rport._format.shown import Shown
from rport._format.strings import align
from rport._format.times import time_class
from rport._format.values import is_list, is_matrix, is_opaque, plain
from rport.base.date_summary import QUARTILES, STATISTICS, summarise_dates
from rport.base.mean import mean_of
from rport.base.order_statistics import quantiles

_MISSING = "NA's"
_DATES = ("Date", "POSIXct")


@r_function("base", takes=(*TABLES, "Date", "POSIXct"), general=True)
@generic
def summary(object: Any, **arguments: Any) -> Any:
    """Summarise a vector, each column of a table, or a result such as that of `prcomp`.

    R: ``summary(x, digits = 3)``. rport: ``r.summary(x, digits=3)``.

    Parameters
    ----------
    object : vector, table, dict or result
        What to summarise. A `Dist` counts as its vector of distances. Durations are an error.
    **arguments
        Numbers take `digits`, the significant digits to round to, and `quantile_type`, which is
        `quantile`'s `type` (7). A categorical takes `maxsum`, the most counts to show (100). A
        table takes all three, with a `maxsum` of 7. A `Silhouette` takes `FUN`, which averages
        each cluster's widths.

    Returns
    -------
    Summary
        For numbers: the extremes, the quartiles, the mean and the count of NA. For logicals: the
        count of each value. For text: its length.
    DateSummary
        For dates or times: the same six values, and the count of NA.
    FactorSummary
        For a categorical: the count of each level.
    FrameSummary
        For a table: each column's summary, as R's strings. For a dict, or a result without a
        summary of its own such as that of `kmeans`: each component's length, class and mode.
    PRCompSummary, PAMSummary or SilhouetteSummary
        For a result of `prcomp`, `pam` or `silhouette`.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.datasets.load("USArrests")["Murder"])
       Min. 1st Qu.  Median    Mean 3rd Qu.    Max.
      0.800   4.075   7.250   7.788  11.250  17.400
    """
    if object is None:
        return Summary([0, "NULL", "NULL"], ["Length", "Class", "Mode"])
    if isinstance(object, Result) and isinstance(object, ArrayConvertible):
        object = np.asarray(object)
    elif isinstance(object, (Result, dict)):
        require_known(arguments, (), object)
        return _of_list(object)
    elif class_of(object):
        raise NotImplementedError(
            f"a {type(object).__name__} has no summary: `r.str` lists its components"
        )
    x = plain(object)
    require_copies(len(x), "object", 2)  # A table is read one column at a time.
    if x.ndim == 2:
        return _of_table(pd.DataFrame(x, copy=False), **_checked(arguments, "a table"))
    if time_class(x) in _DATES:
        require_known(arguments, (), x)
        return summarise_dates(x)
    kind = "factor" if isinstance(x.dtype, pd.CategoricalDtype) else "vector"
    kind, names, values = _of_vector(x, "`object`", **_checked(arguments, f"a {kind}"))
    if kind == "counts":
        return FactorSummary(values, names, dtype=np.int64)
    return Summary(values, names, dtype=np.float64 if kind == "numbers" else "O")


class Summary(Shown, pd.Series):
    """The summary of numbers, logicals or text: a Series that prints as R's.

    `summary` makes it. Its index has R's names. Whatever is computed from it is a plain Series.

    Examples
    --------
    >>> import rport as r
    >>> float(r.summary(r.datasets.load("USArrests")["Murder"])["Median"])
    7.25
    """

    r_class: ClassVar = ("summaryDefault", "table")

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        if stored.is_list or (values := stored.values()).ndim > 1:
            return None
        return cls(values, stored.axes()[0])

    def to_layout(self) -> Layout:
        return Layout(np.asarray(self), {"names": self.index})

    def _text(self, digits: int | None = None, zdigits: int = 4) -> str:
        zdigits = as_int(zdigits, "zdigits", -22, 22)
        kind = "numbers" if self.dtype.kind == "f" else "text"
        (cells,) = _cells([_Facts(kind, self.index.tolist(), self.tolist())], digits, zdigits)
        if _MISSING not in self.index:
            cells = ["" if cell.strip() in ("NA", "NaN") else cell for cell in cells]
        return _format.vector_text([cell.rstrip() for cell in cells], self.index, quote=False)


class FactorSummary(Shown, pd.Series):
    """The counts of a categorical: a Series that prints as R's named vector.

    `summary` makes it. Its index has the levels, then "(Other)" and "NA's" if they are needed.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.datasets.load("iris")["Species"])
        setosa versicolor  virginica
            50         50         50
    """

    def _text(self, digits: int | None = None) -> str:
        return _format.vector_text(self, self.index, digits)


class FrameSummary(Shown, pd.DataFrame):
    """The summaries of a table's columns. As in R, the cells are text.

    `summary` makes it. For numbers to compute with, summarise one column at a time.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.datasets.load("iris").iloc[:, :2])
      Sepal.Length    Sepal.Width
     Min.   :4.300   Min.   :2.000
     1st Qu.:5.100   1st Qu.:2.800
     Median :5.800   Median :3.000
     Mean   :5.843   Mean   :3.057
     3rd Qu.:6.400   3rd Qu.:3.300
     Max.   :7.900   Max.   :4.400
    """

    r_class: ClassVar = ("table",)

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        if stored.is_list or (cells := stored.values()).ndim != 2 or cells.dtype != object:
            return None
        rows, columns = stored.axes()
        return cls(cells, rows, columns, dtype=object)

    def to_layout(self) -> Layout:
        return Layout(np.asarray(self), {"dimnames": [self.index, self.columns]})

    def _text(self, digits: int | None = None) -> str:
        if 0 in self.shape:
            return f"< table of extent {self.shape[0]} x {self.shape[1]} >"
        return _format.matrix_text(self, self.index, self.columns, quote=False, na_print="")


class _Facts(NamedTuple):
    kind: str  # "numbers", "counts", "dates" or "text"
    names: list[str]
    values: list[Any]


def _checked(arguments: dict[str, Any], what: str) -> dict[str, int]:
    limits = {"digits": (1, 22), "quantile_type": (1, 9)} if what != "a factor" else {}
    if what != "a vector":
        limits["maxsum"] = (1, 2**31 - 1)
    for name in arguments:
        if name not in limits:
            takes = " and ".join(f"`{known}`" for known in limits)
            raise TypeError(f"the summary of {what} takes {takes}, not `{name}`")
    return {
        name: as_int(value, name, *limits[name])
        for name, value in arguments.items()
        if value is not None
    }


def require_known(arguments: dict[str, Any], known: Any, x: Any) -> None:
    """For a method of `summary`: refuse the arguments that are not among the `known` names."""
    for name in arguments:
        if name not in known:
            hint = ": give it to `r.print`" if name == "digits" else ""
            raise TypeError(f"the summary of a {type(x).__name__} takes no `{name}`{hint}")


def _of_list(x: Result | dict[str, Any]) -> "FrameSummary":
    """R's summary of a list: the length, class and mode of each component."""
    rows = [
        _call(x[name]) if name == "call" and isinstance(x[name], str) else _component(x[name])
        for name in x
    ]
    width = max((len(str(row[0])) for row in rows), default=0)
    cells = [(str(length).rjust(width), *rest) for length, *rest in rows]
    return FrameSummary(cells, list(x), ["Length", "Class", "Mode"], dtype=object)


def _call(text: str) -> tuple[int, str, str]:
    """A call's length is one more than the number of its arguments."""
    return len(as_call(text).arguments) + 1, "-none-", "call"


def _component(x: Any) -> tuple[int, str, str]:
    r_class = (*class_of(x), "-none-")[0]
    if x is None:
        return 0, r_class, "NULL"
    if isinstance(x, pd.Index):
        return len(x), r_class, "character"
    if is_list(x) or (isinstance(x, Result) and not isinstance(x, ArrayConvertible)):
        return len(list(x)), r_class, "list"
    if is_opaque(x):
        return (1, r_class, "function") if callable(x) else (1, type(x).__name__, "object")
    x = np.asarray(x) if isinstance(x, Result) else plain(x)
    if isinstance(x, pd.DataFrame) and not is_matrix(x) and r_class == "-none-":
        return x.shape[1], "data.frame", "list"
    if x.ndim == 1 and isinstance(x.dtype, pd.CategoricalDtype):
        return len(x), "factor", "numeric"
    return x.size, r_class, _format.read_atomic(x).kind.replace("integer", "numeric")


def _of_vector(
    x: Any, where: str, maxsum: int = 100, digits: int | None = None, quantile_type: int = 7
) -> _Facts:
    if isinstance(x.dtype, pd.CategoricalDtype):
        return _of_factor(pd.Categorical(x), maxsum)
    if time_class(x) in _DATES:
        cells = summarise_dates(x).cells()
        return _Facts("dates", list(cells), list(cells.values()))
    if time_class(x):
        raise NotImplementedError(f"{where} holds durations: use pandas' `describe` for it")
    kind, values = _format.read_atomic(x)
    if kind == "character":
        return _Facts("text", ["Length", "Class", "Mode"], [len(values), "character", "character"])
    present = values[values == values].astype(np.float64, copy=False)
    missing = {_MISSING: len(values) - len(present)} if len(present) < len(values) else {}
    if kind == "logical":
        counts = {"FALSE": int((present == 0).sum()), "TRUE": int(present.sum())}
        counts = {name: count for name, count in counts.items() if count} | missing
        return _Facts("text", ["Mode", *counts], ["logical", *counts.values()])
    numbers = quantiles(present, QUARTILES, quantile_type).tolist()
    numbers.insert(3, mean_of(present, kind))
    if digits is not None:
        numbers = [signif(number, digits) for number in numbers]
    return _Facts("numbers", [*STATISTICS, *missing], [*numbers, *missing.values()])


def _of_factor(x: pd.Categorical, maxsum: int) -> _Facts:
    missing, *counts = np.bincount(x.codes + np.int64(1), minlength=len(x.categories) + 1).tolist()
    levels = _format.as_text(x.categories).tolist()
    room = maxsum - (missing > 0)
    if len(counts) > room:
        kept = np.argsort(np.negative(counts), kind="stable")[: max(0, room - 1)]
        levels = [*(levels[at] for at in kept), "(Other)"]
        counts = [*(counts[at] for at in kept), sum(counts) - sum(counts[at] for at in kept)]
    if missing:
        levels, counts = [*levels, _MISSING], [*counts, missing]
    return _Facts("counts", levels, counts)


def _of_table(
    x: pd.DataFrame, maxsum: int = 7, digits: int | None = None, quantile_type: int = 7
) -> "FrameSummary":
    titles = ["NA" if title is None else title for title in _format.as_text(column_names(x))]
    facts = [
        _of_vector(column, f"column {title!r}", maxsum, 12, quantile_type)
        for title, (_, column) in zip(titles, x.items(), strict=True)
    ]
    height = max((len(column.names) for column in facts), default=0)
    grid = np.full((height, len(facts)), None, dtype=object)
    heads = []
    for j, cells in enumerate(_cells(facts, digits)):
        names = align(facts[j].names or ["NULL"])
        lines = [f"{name}:{cell}  " for name, cell in zip(names, cells or [""], strict=True)]
        grid[: len(lines), j] = lines[:height]
        indent = _format.display_width(names[0]) - _format.display_width(titles[j]) / 2
        heads.append(" " * int(indent) + titles[j])
    return FrameSummary(grid, [""] * height, heads, dtype=object)


def _cells(summaries: list[_Facts], digits: int | None, zdigits: int = 4) -> list[list[str]]:
    """R's ``format`` of each summary."""
    digits = digits or max(3, _format.default_digits() - 3)
    # In R, the count of NA has a say in which numbers are small enough to drop.
    rows = [
        zapsmall(values, digits + zdigits)[:6] for kind, _, values in summaries if kind == "numbers"
    ]
    numbers = np.reshape(rows, (-1, 6))
    laid = zip(styles(numbers.T, digits), numbers, strict=True)
    found = []
    for kind, _, values in summaries:
        if kind == "numbers":
            style, row = next(laid)
            cells = [cell.rjust(style.width) for cell in style.write(row)]
            found.append(cells + [_format.as_string(float(count)) for count in values[6:]])
        elif kind == "dates":
            found.append(["NA" if cell is None else cell for cell in values])
        elif kind == "counts":
            width = len(str(max(values, default=0)))
            found.append([str(count).rjust(width) for count in values])
        else:
            found.append(align([str(value) for value in values]))
    return found
