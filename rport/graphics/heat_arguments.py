"""Checking what a heat map is given for its rows, its columns and its cells."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._core.errors import RefusedError
from rport._core.inputs import Matrix, as_pandas, read_matrix
from rport._core.labels import match_labels, names_of, position, row_order
from rport._core.memory import require_memory
from rport._core.types import Floats, Ints
from rport.graphics.colors import color, colors, is_one_color
from rport.graphics.labels import label_text
from rport.graphics.style import several

_BYTES_PER_CELL = 60
_WHOLE_NUMBER_FORMAT = re.compile(r"%[-+ #0-9.]*[di]")


def read_cells(x: Any, name: str) -> Matrix:
    """The matrix to draw. A table keeps even a default index, and only an array has None."""
    values = read_matrix(x, name)
    if not values.values.size:
        raise ValueError(f"`{name}` has no rows or no columns")
    require_memory(_BYTES_PER_CELL * values.values.size, "This heat map", "draw fewer rows")
    if row_order(x) is None:
        return values
    table = pd.DataFrame(as_pandas(x, name))
    columns = table.columns if np.ndim(x) == 2 else None
    return Matrix(values.values, table.index, columns)


def transposed(data: Matrix) -> Matrix:
    return Matrix(data.values.T, data.columns, data.index)


def named(data: Matrix) -> Matrix:
    """The matrix as R has it, where a default index is no names."""
    index, columns = (None if labels is None else names_of(labels) for labels in data[1:])
    return Matrix(data.values, index, columns)


def cell_table(given: Any, name: str, data: Matrix, owner: str) -> NDArray[np.object_]:
    """A table with an entry for each cell of `data`, matched to it by label on both sides."""
    labelled = as_pandas(given, name)
    table = pd.DataFrame(labelled)
    if isinstance(labelled, pd.DataFrame):
        rows = match_labels(table.index, data.index, name, owner)
        columns = match_labels(table.columns, data.columns, f"{name}.columns", f"{owner}.columns")
        table = table if rows is None else table.iloc[rows]
        table = table if columns is None else table.iloc[:, columns]
    if table.shape != data.values.shape:
        raise ValueError(f"`{name}` is {table.shape}, but `{owner}` is {data.values.shape}")
    return table.to_numpy(dtype=object)


def cell_texts(given: Any, name: str, data: Matrix, owner: str) -> NDArray[np.object_]:
    """The text for each cell, from a table of any values. A missing one is left blank."""
    entries = cell_table(given, name, data, owner)
    texts = ["" if pd.isna(entry) else label_text(entry) for entry in entries.ravel()]
    return np.array(texts, dtype=object).reshape(entries.shape)


def per_cell(
    given: Any, name: str, data: Matrix, drawn: tuple[Ints, ...], owner: str
) -> NDArray[np.object_]:
    """A look for each cell in the order of the picture, whose rows and columns are `drawn`.

    A table has an entry for each cell of `data`, which follows that cell. A vector is recycled down
    the columns of the picture, as in R.
    """
    if np.ndim(given) == 2:
        return cell_table(given, name, data, owner)[drawn]
    return recycled(given, name, (drawn[0].size, drawn[1].size))


def recycled(given: Any, name: str, shape: tuple[int, ...]) -> NDArray[np.object_]:
    """R's ``matrix(given, nrow, ncol)``."""
    return np.resize(np.array(several(given, name), dtype=object), shape[::-1]).T


def cell_colors(
    given: Any, name: str, data: Matrix, drawn: tuple[Ints, ...], owner: str, upwards: bool = False
) -> list[str]:
    """One colour for all cells, or else `per_cell`'s row by row.

    With `upwards`, a vector runs along the rows from the bottom, as R's ``image`` counts cells.
    """
    if is_one_color(given):
        return [color(given, name)]
    if upwards and np.ndim(given) < 2:
        shape = drawn[0].size, drawn[1].size
        return np.resize(colors(given, name), shape)[::-1].ravel().tolist()
    entries = given if np.ndim(given) == 2 else colors(given, name)
    return colors(per_cell(entries, name, data, drawn, owner).ravel(), name)


def formatted(values: Floats, formats: NDArray[np.object_]) -> NDArray[np.object_]:
    """R's ``sprintf`` of each value in its own format."""
    finite = np.where(np.isfinite(values), values, 0)
    texts = np.empty(values.shape, dtype=object)
    for pattern in pd.unique(formats.ravel()):
        own = formats == pattern
        try:
            texts[own] = [str(pattern) % value for value in finite[own].tolist()]
        except (TypeError, ValueError):
            raise ValueError(
                f"`number_format` must format one number, as '%.2f' does, not {pattern!r}"
            ) from None
        if _WHOLE_NUMBER_FORMAT.search(pattern.replace("%%", "")) and (finite[own] % 1).any():
            raise ValueError(f"`number_format` = {pattern!r} is for whole numbers: use '%.0f'")
    texts[np.isnan(values)] = "NA"
    texts[values == np.inf] = "Inf"
    texts[values == -np.inf] = "-Inf"
    return texts


def read_annotation(given: Any, name: str, rows: pd.Index | None, n: int) -> list[pd.Series]:
    """The columns of an annotation, matched by label to the n rows or columns of the matrix.

    As in R, the annotation may have rows to spare, and rows that it lacks are left blank.
    """
    if given is None:
        return []
    table = as_pandas(given, name)
    if isinstance(table, pd.Series):
        table = table.to_frame("annotation" if table.name is None else table.name)
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"`{name}` must be a DataFrame or a Series, not an array")
    wanted = pd.RangeIndex(n) if rows is None else rows
    if not table.index.equals(wanted):
        if rows is None and len(table) == n and wanted.isin(table.index).any():
            raise _ambiguous_default_index(name)
        table = _looked_up(table, wanted, name)
    return [column for _, column in table.items()]


def _looked_up(table: pd.DataFrame, wanted: pd.Index, name: str) -> pd.DataFrame:
    given, wanted = table.index.to_flat_index(), wanted.to_flat_index()
    if given.has_duplicates:
        repeated = position(given, int(given.duplicated().argmax()))
        raise ValueError(f"`{name}` has several rows named {repeated}")
    found = wanted.isin(given)
    if not found.any():
        given, wanted = _as_common_text(given, wanted, name)
    elif names_of(wanted) is None and not found.all() and not given.isin(wanted).all():
        raise _ambiguous_default_index(name)
    return table.set_axis(given).reindex(wanted)


def _ambiguous_default_index(name: str) -> RefusedError:
    return RefusedError(
        f"`mat` has only the default index 0, 1, 2, ..., which may not mean what the labels of "
        f"`{name}` do. Pass `mat` as a DataFrame with its own labels or, if both are in one order, "
        f"pass `{name}` with `.reset_index(drop=True)`"
    )


def _as_common_text(given: pd.Index, wanted: pd.Index, name: str) -> tuple[pd.Index, pd.Index]:
    """Labels that differ only in type, such as the ids 101 and "101" from two CSV files."""
    given_text, wanted_text = (pd.Index(map(label_text, labels)) for labels in (given, wanted))
    if not wanted_text.isin(given_text).any():
        raise ValueError(
            f"no row name of `{name}` matches those of `mat`, such as {position(wanted, 0)}: "
            "annotations are matched by name, so set its index"
        )
    # R's row numbers "1", "2", ... overlap the positions 0, 1, ..., but are never the same set.
    if set(given_text) != set(wanted_text):
        raise RefusedError(
            f"the labels of `{name}` and of `mat` are of different types. If some are R's row "
            "numbers, which count from 1, read them with `row_numbers=True`. If both are ids, give "
            "them one type with `.rename(index=str, columns=str)`"
        )
    return given_text, wanted_text
