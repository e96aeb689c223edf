"""A statistic of each column, for each group of rows."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.labels import match_rows, names_of, row_order
from rport._core.memory import require_memory
from rport._core.registry import TABLES, r_function
from rport._core.types import Ints, TableLike, VectorLike
from rport._format.values import plain
from rport.base.categorical import NA_LEVEL, NO_NA_LEVEL
from rport.base.factor import read_factor
from rport.stats import _statistics
from rport.stats._formula import grouped_columns
from rport.stats._statistics import Groups

Statistic = Literal["mean", "median", "sum", "min", "max", "length", "sd", "var"]
Columns = list[tuple[Any, pd.Series]]

_BYTES_PER_CELL = 40


@r_function(
    "stats",
    takes=(*TABLES, "formula"),
    general=True,
    incidental=True,
    sorts_text=True,
    formula=True,
    by_name=_statistics.NAMES,
)
def aggregate(
    x: TableLike | str,
    by: Sequence[VectorLike] | Mapping[str, VectorLike] | TableLike | str | None = None,
    FUN: Statistic | Callable[..., Any] | None = None,
    *,
    data: TableLike | None = None,
    simplify: bool = True,
    drop: bool = True,
    subset: VectorLike | None = None,
    na_action: str | None = "na.omit",
    **arguments: Any,
) -> pd.DataFrame:
    """Compute a statistic of each column for each group of rows, in R's layout and order.

    R: ``aggregate(x, by = list(cluster = km$cluster), mean)`` or ``aggregate(. ~ g, x, mean)``.
    rport: ``r.aggregate(x, {"cluster": km.cluster}, "mean")`` or
    ``r.aggregate(". ~ g", x, "mean")``.

    Parameters
    ----------
    x : table, vector or str
        The values, or a formula of column names: "y ~ g", "cbind(y, z) ~ g + h" or ". ~ g".
    by : dict, list of vectors, DataFrame or str
        What groups the rows. A Series is matched to `x` by label. Rows with NA here are left out.
        After a formula this is the table, and after a table it may be a formula.
    FUN : str or function
        "mean", "median", "sum", "min", "max", "length", "sd" or "var" for R's own. Any other
        function is given each group of each column as a Series. If it returns several values, each
        gets a column.
    data : DataFrame, optional
        The table for a formula.
    simplify : bool, default True
        Only True is supported.
    drop : bool, default True
        Whether to leave out the combinations of groups that have no rows.
    subset : vector, optional
        With a formula, the rows to use: a mask, or row numbers from 1.
    na_action : {"na.omit", "na.fail", "na.pass"} or None, default "na.omit"
        With a formula, "na.omit" drops each row that has NA in any of its columns. None keeps them.
    **arguments
        For `FUN`, such as ``na_rm=True``.

    Returns
    -------
    DataFrame
        The groups' columns, of which the first varies fastest, and then the statistics. As in R,
        the mean of a column of text is NA, with a warning.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.aggregate("cbind(mpg, hp) ~ cyl", r.datasets.load("mtcars"), "mean"))
      cyl      mpg        hp
    1   4 26.66364  82.63636
    2   6 19.74286 122.28571
    3   8 15.10000 209.21429
    """
    if not as_bool(simplify, "simplify"):
        raise NotImplementedError("`simplify=False` is not supported: use pandas' `groupby`")
    given: Any = by
    if isinstance(x, str) and data is not None and FUN is None:
        given, FUN = None, given  # As in R's aggregate(y ~ g, data = x, mean).
    name = _statistics.name_of(FUN)
    if isinstance(x, str) or isinstance(given, str):
        formula, table = (x, given if data is None else data) if isinstance(x, str) else (given, x)
        values, groups = grouped_columns(formula, table, subset, na_action or "pass")
        keys = list(groups.items())
        if values.shape[1] > 1 and any(kind.kind not in "fiub" for kind in values.dtypes):
            depart("R binds the columns into one matrix, of text or of codes", WHOLE_RESULT)
    elif data is not None or subset is not None:
        raise TypeError("`data` and `subset` go with a formula")
    else:
        values, keys = _read_lists(x, given)
    if values.empty:
        raise ValueError("there are no rows or no columns to aggregate")

    labels, rows, places = _groups(keys, len(values), as_bool(drop, "drop"))
    if not rows.size:
        depart("R makes lists of the columns when every row's group is NA", WHOLE_RESULT)
    if name:
        parts, titles = _statistics.by_name(name, values, rows, arguments), values.columns.tolist()
    else:
        assert callable(FUN)
        results: Columns = []
        each = rows.each()
        for title, column in values.items():
            results += _spread(title, [FUN(column.iloc[group], **arguments) for group in each])
        parts, titles = [_by_position(results)], [title for title, _ in results]
    height = len(labels[0][1]) if labels else 1
    if rows.size < height:
        parts = [_padded(part, places, height) for part in parts]
    table = pd.concat([_by_position(labels, -len(labels)), *parts], axis=1).sort_index(axis=1)
    return table.set_axis([title for title, _ in labels] + titles, axis=1)


def _by_position(columns: Columns, first: int = 0) -> pd.DataFrame:
    return pd.DataFrame(dict(enumerate((column for _, column in columns), first)))


def _read_lists(x: Any, by: Any) -> tuple[pd.DataFrame, Columns]:
    table = plain(x)
    index = row_order(table)
    if table.ndim == 1:
        table = pd.Series(table).infer_objects().to_frame("x")
    else:
        table = pd.DataFrame(table).infer_objects()
        if names_of(table.columns) is None:
            table = table.set_axis([f"V{j + 1}" for j in range(table.shape[1])], axis=1)
    if by is None:
        raise TypeError('`by` must say what groups the rows, as in `{"cluster": km.cluster}`')
    if isinstance(by, (Mapping, pd.DataFrame)):
        named = list(by.items())
    else:
        is_one_vector = not isinstance(by, (list, tuple)) or (
            len(table) > 1 and len(by) > 0 and all(map(np.isscalar, by))
        )
        if is_one_vector:
            depart("R wants even one grouping in a list", R_FAILS)
        named = [(f"Group.{j + 1}", key) for j, key in enumerate([by] if is_one_vector else by)]
    if not named:
        raise ValueError("`by` is empty: give at least one grouping")
    keys = []
    for title, key in named:
        key = plain(match_rows(key, index, f"by[{title!r}]", "x"))
        if key.shape not in ((len(table),), (len(table), 1)):
            raise ValueError(
                f"`by` has {key.size:,} values for {title!r}, but `x` has {len(table):,} rows"
            )
        keys.append((title, pd.DataFrame(key).iloc[:, 0].infer_objects()))
    return table, keys


def _groups(keys: Columns, count: int, drop: bool) -> tuple[Columns, Groups, Ints]:
    """The result's first columns, the rows of each group that has any, and its row there."""
    if not keys:
        return [], Groups(np.arange(count), np.array([0, count])), np.zeros(1, np.int64)
    factors = [read_factor(key, str(title)) for title, key in keys]
    if any(factor.was_factor and NA_LEVEL in factor.levels for factor in factors):
        depart(NO_NA_LEVEL, WHOLE_RESULT)
    most = max(len(factor.levels) for factor in factors)
    # numpy sorts 16 bits or fewer by counting.
    codes = np.array([factor.codes for factor in factors], np.min_scalar_type(-most - 1))
    kept = np.flatnonzero((codes >= 0).all(axis=0))
    order = kept[np.lexsort(codes.take(kept, axis=1))]
    starts = np.flatnonzero(np.diff(codes.take(order, axis=1), prepend=-1).any(axis=0))
    rows, firsts = Groups(order, np.append(starts, len(order))), order[starts]
    if drop:
        labels = [(title, key.iloc[firsts].reset_index(drop=True)) for title, key in keys]
        return labels, rows, np.arange(rows.size)

    # A factor keeps its unused levels, and any other vector has those of the rows that are left.
    levels = [
        np.arange(len(factor.levels)) if factor.was_factor else np.unique(factor.codes[kept])
        for factor in factors
    ]
    shape = [len(used) for used in levels]
    height = math.prod(shape)
    what = f"A table of {height:,} groups"
    require_memory(_BYTES_PER_CELL * height * (len(keys) + 1), what, "leave `drop=True`")
    grid = np.indices(shape).reshape(len(shape), -1, order="F")
    labels = []
    for (title, key), factor, used, at in zip(keys, factors, levels, grid, strict=True):
        labels.append((title, pd.Series(factor.levels[used[at]]).astype(key.dtype)))
    found = [np.searchsorted(used, code[firsts]) for used, code in zip(levels, codes, strict=True)]
    return labels, rows, np.ravel_multi_index(found, shape, order="F") if rows.size else firsts


def _spread(title: Any, results: list[Any]) -> Columns:
    """R makes a matrix of several values to a group, and prints its columns under these names."""
    if not any(map(pd.api.types.is_list_like, results)):
        return [(title, pd.Series(results))]
    parts = [pd.Series(result) for result in results]
    if any(not part.index.equals(parts[0].index) for part in parts):
        return [(title, pd.Series(results, dtype=object))]
    names = names_of(parts[0].index)
    table = pd.DataFrame([part.tolist() for part in parts])
    if table.shape[1] == 1:
        return [(title, table[0])]
    return [(f"{title}.{j + 1 if names is None else names[j]}", table[j]) for j in table]


def _padded(table: pd.DataFrame, places: Ints, height: int) -> pd.DataFrame:
    """With NA for the groups that have no rows."""
    whole = table.loc[:, [kind.kind in "ib" for kind in table.dtypes]]
    if whole.shape[1]:
        table = table.astype(whole.convert_dtypes().dtypes.to_dict())
    return table.set_axis(places).reindex(range(height))
