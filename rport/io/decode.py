"""R's values as the Python objects that rport takes and returns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rport._attributes import SCALING, set_scaling
from rport._core.inputs import frame
from rport._core.result import Result
from rport.io import decode_vectors as vectors
from rport.io.decode_results import decode_result
from rport.io.language import decode_call
from rport.io.limits import MAX_NESTING
from rport.io.matrix_package import decode_matrix, is_matrix_package
from rport.io.row_numbers import relabelled, to_positions
from rport.io.values import (
    CODE,
    NA_INTEGER,
    NUMERIC,
    RValue,
    UnreadableError,
    UnsupportedError,
    counted_rows,
    strings,
)

__all__ = ["Decoder", "UnsupportedError", "decode"]

SHAPE_ATTRIBUTES = frozenset({"names", "dim", "dimnames"})


def decode(value: RValue) -> Any:
    """The Python object for `value`. Raises `UnsupportedError` if any part has no counterpart."""
    return Decoder().decode(value)


class Decoder:
    """Converts one value and all that it holds."""

    def __init__(self, row_numbers: bool = False) -> None:
        self.row_numbers = row_numbers
        self._depth = 0

    def decode(self, value: RValue) -> Any:
        """`convert`, and then the choice about row numbers. A result has made that itself."""
        found = self.convert(value)
        if self.row_numbers and type(found) in (pd.Series, pd.DataFrame):
            return relabelled(found, to_positions)
        return found

    def convert(self, value: RValue) -> Any:
        self._depth += 1
        try:
            if self._depth > MAX_NESTING + 1:
                raise UnreadableError(f"is nested past the limit of {MAX_NESTING} levels")
            return self._convert(value)
        finally:
            self._depth -= 1

    def _convert(self, value: RValue) -> Any:
        if not value:
            return None
        if value.kind in CODE:
            return decode_call(value)
        if is_matrix_package(value):
            return decode_matrix(value)
        if value.kind in ("function", "other"):
            what = "function" if value.kind == "function" else value.data[0]
            raise UnsupportedError(f"an R {what}")
        if "data.frame" in value.classes and value.kind == "list":
            return self._data_frame(value)
        if vectors.column_reader(value):
            return self._labelled(value)
        is_plain = vectors.is_plain(value)
        may_be_result = not is_plain or (value.kind == "list" and value.names and not value.classes)
        if may_be_result and (found := decode_result(value, self)) is not None:
            is_numbered = self.row_numbers and isinstance(found, Result)
            return relabelled(found, to_positions) if is_numbered else found
        if not is_plain and not ("table" in value.classes and len(value.shape) > 2):
            raise UnsupportedError(f"an R object of class {value.classes[0]!r}")
        if value.kind == "list":
            return self._labelled(value) if len(value.shape) > 1 else self.plain_list(value)
        if self.needs_labels(value):
            return self._labelled(value)
        if value.kind == "raw" and len(value.shape) == 1:
            return value.data.tobytes()
        if value.shape == (1,) and not vectors.has_na(value):
            return vectors.bare(value)
        return vectors.array(value)

    def needs_labels(self, value: RValue) -> bool:
        """Whether a bare numpy array would lose something of an atomic vector or array."""
        if any(name in value.attributes for name in ("names", "dimnames", "tsp", *SCALING)):
            return True
        if value.kind not in ("logical", "integer") or not len(value):
            return False
        is_na = value.data == NA_INTEGER
        # A matrix of None alone would not tell its type.
        return bool(is_na.any() if len(value.shape) == 1 else is_na.all())

    def plain_list(self, value: RValue) -> Any:
        names = value.names
        if names and (len(set(names)) < len(names) or not all(names)):
            raise UnsupportedError("a list in which names repeat or are missing")
        # Most elements of a long list are bare, and need none of `convert`'s questions.
        items = vectors.bare_together(value.data) or [
            vectors.bare(x) if vectors.is_bare(x) else self.decode(x) for x in value.data
        ]
        return dict(zip(names, items, strict=True)) if names else items

    def series(self, value: RValue) -> pd.Series:
        cells = self._cells(value)
        labels = None if "POSIXlt" in value.classes else vectors.axes(value)[0]
        return pd.Series(cells, labels, dtype=_kept_dtype(value, cells), copy=False)

    def matrix(self, value: RValue) -> pd.DataFrame:
        rows, columns = vectors.axes(value)
        is_nullable = value.kind != "character" and vectors.has_na(value)
        if value.kind == "list" or vectors.column_reader(value) or is_nullable:
            cells = [self._unlabelled(column) for column in _matrix_columns(value)]
            table = _table(cells, pd.RangeIndex(value.shape[0]) if rows is None else rows, columns)
            if not is_nullable or value.classes:
                return table
            table = table.astype("boolean" if value.kind == "logical" else "Int64")
            table.attrs = frame(np.empty((0, 0))).attrs
        else:
            table = frame(vectors.array(value), rows, columns)
        scaling = {name: value.attribute(name) for name in SCALING}
        fitting = {name: x for name, x in scaling.items() if x and len(x) == table.shape[1]}
        set_scaling(table, {name: self.series(x).astype(float) for name, x in fitting.items()})
        return table

    def columns(self, name: str, value: RValue, height: int) -> Iterator[tuple[str, Any]]:
        """One column of a data frame. A matrix or a table in it is spread out, as R prints it."""
        if value.kind in NUMERIC and not value.attributes and len(value) == height:
            yield name, vectors.bare_column(value)  # A Series would be most of a wide table's cost.
            return
        if "data.frame" in value.classes and value.kind == "list":
            inner: list[tuple[Any, RValue]] = list(zip(value.names or (), value.data, strict=True))
        elif len(value.shape) == 2 and value.shape[0] == height and value.inside is None:
            labels = vectors.axes(value)[1]
            numbers = range(1, value.shape[1] + 1)
            inner = list(
                zip(numbers if labels is None else labels, _matrix_columns(value), strict=True)
            )
        else:
            yield name, self.column(name, value, height)
            return
        for label, part in inner:
            yield from self.columns(name if len(inner) == 1 else f"{name}.{label}", part, height)

    def column(self, name: str, value: RValue, height: int) -> pd.Series:
        if len(value.shape) > 1 or not (vectors.is_plain(value) or vectors.column_reader(value)):
            raise UnsupportedError(f"a column of class {(*value.classes, 'array')[0]!r}")
        column = self._unlabelled(value)
        if len(column) != height:
            raise ValueError(f"column {name!r} does not have the table's {height:,} rows")
        return column

    def _labelled(self, value: RValue) -> Any:
        if len(value.shape) <= 2:
            return self.series(value) if len(value.shape) == 1 else self.matrix(value)
        if value.kind == "list" or vectors.column_reader(value):
            raise UnsupportedError(
                f"an array of lists or classed values in {len(value.shape)} ways"
            )
        return _data_array(value)

    def _unlabelled(self, value: RValue) -> pd.Series:
        cells = self._cells(value)
        return pd.Series(cells, dtype=_kept_dtype(value, cells), copy=False)

    def _cells(self, value: RValue) -> Any:
        if read := vectors.column_reader(value):
            return read(value)
        if value.kind != "list":
            return vectors.bare_column(value)
        return np.fromiter(map(self.decode, value.data), object, len(value))

    def _data_frame(self, value: RValue) -> pd.DataFrame:
        rows = _row_labels(value.attribute("row.names"))
        names = value.names or [f"V{j + 1}" for j in range(len(value))]
        columns = [
            column
            for name, part in zip(names, value.data, strict=True)
            for column in self.columns(name, part, len(rows))  # type: ignore[arg-type]
        ]
        return _table(
            [cells for _, cells in columns], rows, pd.Index([name for name, _ in columns])
        )


def _kept_dtype(value: RValue, cells: Any) -> type | None:
    """pandas would guess a type for objects, which is wanted for text alone."""
    return object if cells.dtype == object and value.kind != "character" else None


def _row_labels(row_names: RValue) -> pd.Index:
    """Automatic row names are the default index, and all others are text, as in ``rownames``."""
    count = counted_rows(row_names)
    if not len(row_names) or (count is not None and count <= 0):
        return pd.RangeIndex(-(count or 0))
    if row_names.kind == "integer":
        numbers = row_names.data.tolist() if count is None else range(1, count + 1)
        row_names = strings(map(str, numbers))
    labels = vectors.index(row_names)
    assert labels is not None
    return labels


def _table(columns: list[Any], rows: pd.Index, names: pd.Index | None) -> pd.DataFrame:
    table = pd.DataFrame(dict(enumerate(columns)), index=pd.RangeIndex(len(rows)))
    table.index = rows
    table.columns = pd.RangeIndex(len(columns)) if names is None else names
    return table


def _matrix_columns(value: RValue) -> list[RValue]:
    """Each column as a vector of the matrix's class."""
    height, width = value.shape
    shared = {name: x for name, x in value.attributes.items() if name not in SHAPE_ATTRIBUTES}
    return [
        RValue(value.kind, value.data[j * height : (j + 1) * height], shared) for j in range(width)
    ]


def _data_array(value: RValue) -> Any:
    import xarray

    axes = vectors.axes(value)
    titles = value.attribute("dimnames").names or [""] * len(axes)
    dims = [x if x and titles.count(x) == 1 else f"dim_{k}" for k, x in enumerate(titles)]
    coords = {dim: x.to_numpy(object) for dim, x in zip(dims, axes, strict=True) if x is not None}
    return xarray.DataArray(vectors.array(value), coords, dims)
