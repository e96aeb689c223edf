"""rport's results, and the tables and vectors that it takes, as R's values."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rport._attributes import ORIGIN, added_attributes, named_scaling
from rport._core.call import RCall
from rport._core.classed import as_in_r
from rport._core.errors import TooLargeError
from rport._core.inputs import as_pandas
from rport._core.labels import names_of
from rport._core.layout import Layout
from rport._core.result import Result
from rport._format.values import are_numeric, is_list, is_matrix, is_opaque
from rport.io import encode_vectors as vectors
from rport.io.language import encode_call
from rport.io.limits import MAX_NESTING
from rport.io.matrix_package import are_sparse, encode_sparse
from rport.io.row_numbers import relabelled, to_numbers
from rport.io.values import (
    NA_INTEGER,
    NULL,
    Inert,
    RList,
    RValue,
    integers,
    named_list,
    present,
    strings,
    with_attributes,
)

_LARGEST_INTEGER = 2**31 - 1
_LONGEST_BLAME = 200
_ONLY_DOUBLES = {np.dtype(np.float64)}
_CONTAINERS = (np.ndarray, pd.Series, pd.DataFrame)


def encode(x: Any, *, matrix: bool | None = None) -> RValue:
    """R's value for `x`. `matrix` says whether a frame of numbers is a matrix or a data frame.

    By default it is a matrix in a result, and if rport or R made it as one.
    """
    return Encoder().encode(x, matrix)


class Encoder:
    """Converts one object and all that it holds."""

    def __init__(self, row_numbers: bool = False) -> None:
        self.row_numbers = row_numbers
        self._depth = 0

    def encode(self, x: Any, matrix: bool | None = None) -> RValue:
        """The choice about row numbers, and then `convert`. A result makes that choice itself."""
        if self.row_numbers and type(x) in (pd.Series, pd.DataFrame):
            x = relabelled(x, to_numbers)
        return self.convert(x, matrix)

    def convert(self, x: Any, matrix: bool | None = None) -> RValue:
        self._depth += 1
        try:
            if self._depth > MAX_NESTING + 1:
                raise ValueError(f"the value is nested past the limit of {MAX_NESTING} levels")
            return self._convert(x, matrix)
        finally:
            self._depth -= 1

    def _convert(self, x: Any, matrix: bool | None) -> RValue:
        if (simple := _simple(x)) is not None:
            return simple
        if type(x) in _CONTAINERS:  # Most values are, and need none of the questions below.
            return self._container(x, matrix)
        if isinstance(x, Result):
            return self._result(x.as_in_r())
        if hasattr(type(x), "to_layout"):
            return _with_class(self._layout(x.to_layout()), x)
        if isinstance(x, (Mapping, RList)) or is_list(x):
            return self._list(x, matrix)
        if pd.api.types.is_scalar(x):
            if (single := vectors.vector(pd.Series([x], dtype=object))) is not None:
                return single
            raise TypeError(f"a {type(x).__name__} has no counterpart in R")
        if isinstance(x, (list, tuple)):
            cells = np.array(x, dtype=object)
            return self._array(cells, mixes=vectors.are_plain_scalars(cells.flat))
        if "xarray" in sys.modules and isinstance(x, sys.modules["xarray"].DataArray):
            return self._data_array(x)
        if hasattr(type(x), "tocsc"):
            return encode_sparse(x)
        if is_opaque(x):
            raise TypeError(f"a {type(x).__name__} has no counterpart in R")
        return self._container(x, matrix)

    def _container(self, x: Any, matrix: bool | None) -> RValue:
        x = as_in_r(x)
        if type(x) is not np.ndarray or x.dtype.names:
            x = as_pandas(x, "x")
        if isinstance(x, pd.DataFrame):
            added = {name: self.encode(part) for name, part in added_attributes(x).items()}
            return with_attributes(self._frame(x, matrix), added)
        if isinstance(x, pd.Series):
            return with_attributes(self.column(x), {"names": _labels(x.index)})
        return self._array(x)

    def column(self, x: pd.Series) -> RValue:
        found = vectors.vector(x)
        return RValue("list", [self.encode(cell) for cell in x]) if found is None else found

    def frame_columns(self, x: pd.DataFrame) -> list[tuple[str, RValue]]:
        names = _labels(x.columns).data or [f"V{j + 1}" for j in range(x.shape[1])]
        if ORIGIN not in x.attrs and set(x.dtypes.array) == _ONLY_DOUBLES and len(x) < len(names):
            # A wide table is converted whole, since a Series for each column would cost the most.
            cells = vectors.atomic(x.to_numpy()).data.reshape((len(names), len(x)))
            return [(name, RValue("double", part)) for name, part in zip(names, cells, strict=True)]
        columns = []
        for name, (_, column) in zip(names, x.items(), strict=True):
            with _Blaming("column ", name):
                columns.append((name, self.column(column)))
        return columns

    def _data_frame(self, x: pd.DataFrame) -> RValue:
        if names_of(x.index) is None:
            rows = integers([NA_INTEGER, -len(x)] if len(x) else [])
        elif self.row_numbers and _are_row_numbers(x.index):
            rows = integers(x.index)
        else:
            rows = vectors.labels(x.index)
        columns = self.frame_columns(x)
        names = strings(name for name, _ in columns)
        attributes = {"names": names, "class": strings(["data.frame"]), "row.names": rows}
        return RValue("list", [column for _, column in columns], attributes)

    def _list(self, x: Any, matrix: bool | None) -> RValue:
        if not isinstance(x, Mapping):
            return RValue("list", [self._element(item, matrix) for item in x])
        items = []
        for name, item in x.items():
            with _Blaming("", name):
                items.append(self._element(item, matrix))
        return RValue("list", items, {"names": strings(map(str, x))} if x else {})

    def _element(self, x: Any, matrix: bool | None) -> RValue:
        """`encode`, by a short cut for the single values that most long lists hold."""
        return (self._depth <= MAX_NESTING and _simple(x)) or self.encode(x, matrix)

    def _array(self, x: np.ndarray, mixes: bool = False) -> RValue:
        """With `mixes`, text among numbers makes them all text."""
        if mixes or x.dtype.kind in "biufU":
            value = vectors.atomic(x)
        else:
            cells = x.ravel(order="F")
            value = self.column(pd.Series(cells, dtype=object if x.dtype.kind in "OS" else None))
        return with_attributes(value, {"dim": integers(x.shape) if x.ndim > 1 else NULL})

    def _data_array(self, x: Any) -> RValue:
        axes = [vectors.labels(x.indexes[dim]) if dim in x.indexes else NULL for dim in x.dims]
        titles = ["" if dim == f"dim_{k}" else str(dim) for k, dim in enumerate(x.dims)]
        dimnames = RValue("list", axes, {"names": strings(titles)} if any(titles) else {})
        value = self._array(np.atleast_1d(x.to_numpy()))
        if not any(axes) and not any(titles):
            return value
        return with_attributes(value, {"dim": integers(x.shape), "dimnames": dimnames})

    def _frame(self, x: pd.DataFrame, matrix: bool | None) -> RValue:
        if matrix is False:
            return self._data_frame(x)
        dtypes = set(x.dtypes.array)  # pandas builds a Series of them each time that it is asked.
        if are_sparse(dtypes):
            return encode_sparse(x.sparse.to_coo(), _labels(x.index), _labels(x.columns))
        has_numbers = are_numeric(dtypes)
        if not ((matrix and has_numbers) or is_matrix(x)):
            if matrix and self._depth == 1 and x.shape[1]:
                raise TypeError("the table has columns that are not numbers, so it is no matrix")
            return self._data_frame(x)
        rows, columns = _labels(x.index), _labels(x.columns)
        dimnames = RValue("list", [rows, columns]) if rows or columns else NULL
        scaling = {name: self.convert(values) for name, values in named_scaling(x).items()}
        if not has_numbers:
            cells = self._array(x.to_numpy(dtype=object))
        else:
            cells = vectors.atomic(x.to_numpy() if dtypes == _ONLY_DOUBLES else x)
        return with_attributes(cells, {"dim": integers(x.shape), "dimnames": dimnames} | scaling)

    def _result(self, x: Result) -> RValue:
        if self.row_numbers:
            x = relabelled(x, to_numbers)
        if to_layout := getattr(x, "to_layout", None):
            return _with_class(self._layout(to_layout()), x)
        own, names = x.r_attributes(), x.keys()
        if not names:  # A vector or a matrix with attributes.
            return _with_class(self._layout(Layout(np.asarray(x), own)), x)
        as_given, parts = [*x.added_components(), *x.data_frames()], {}
        for name in names:
            with _Blaming("component ", name):
                part = x[name]
                parts[name] = self.encode(part) if name in as_given else self._part(name, part)
        attributes = {name: self._part(name, part) for name, part in own.items()}
        return _with_class(with_attributes(named_list(parts), attributes), x)

    def _part(self, name: str, x: Any) -> RValue:
        """A component or an attribute that a class declares."""
        if name == "call" and isinstance(x, str):
            return encode_call(x)
        if (simple := _simple(x)) is not None:
            return simple
        if isinstance(x, Layout):
            return self._layout(x)
        if name == "dimnames":
            return RValue("list", [NULL if axis is None else _names(axis) for axis in x])
        if isinstance(x, pd.Index):
            return vectors.labels(x)
        if callable(x) or (is_opaque(x) and not hasattr(type(x), "to_layout")):
            return RValue("other", ["plot or function"])  # As in eclust's and clusGap's results.
        if isinstance(x, np.ndarray) and x.dtype == object:
            return self._array(x, mixes=vectors.are_plain_scalars(x.flat))
        return self.convert(x, matrix=True)

    def _layout(self, layout: Layout) -> RValue:
        """Without recursion, since a dendrogram can be as deep as it has leaves."""
        holder = RValue("list", [])
        waiting = [(layout, holder)]
        while waiting:
            node, parent = waiting.pop()
            data = node.data
            if isinstance(data, list) and data and isinstance(data[0], Layout):
                value = RValue("list", [])
                waiting += [(child, value) for child in reversed(data)]
            else:
                value = self._part("", data)
            attributes = present({name: self._part(name, x) for name, x in node.attributes.items()})
            parent.data.append(with_attributes(value, attributes) if value else NULL)
        return holder.data[0]


def _simple(x: Any) -> RValue | None:
    """The values that need no look at their contents. For any other, None."""
    if type(x) in (float, np.float64):
        return RValue("double", np.array([x])) if x == x else None
    if type(x) in _CONTAINERS:
        return None
    if x is None or isinstance(x, RValue):
        return x or NULL
    if isinstance(x, Inert):
        return x._stored
    if isinstance(x, RCall):
        return encode_call(x)
    if isinstance(x, str):
        return strings([x])
    if isinstance(x, (bytes, bytearray)):
        return RValue("raw", np.frombuffer(x, np.uint8))
    if isinstance(x, bool):
        return RValue("logical", np.array([x], np.int32))
    if type(x) in (int, np.int64) and -_LARGEST_INTEGER <= x <= _LARGEST_INTEGER:
        return integers([x])
    return None


def _with_class(value: RValue, x: Any) -> RValue:
    return with_attributes(value, {"class": strings(x.r_class) if x.r_class else NULL})


def _is_default(index: pd.Index) -> bool:
    """Other integers that happen to be 0, 1, 2, ..., as in a count of values, are names."""
    return isinstance(index, pd.RangeIndex) and names_of(index) is None


def _labels(index: pd.Index) -> RValue:
    return NULL if _is_default(index) else _names(index)


def _names(labels: Any) -> RValue:
    return vectors.labels(labels) if len(labels) else NULL


def _are_row_numbers(index: pd.Index) -> bool:
    return index.dtype.kind == "i" and index.is_unique and index.max() <= _LARGEST_INTEGER


@dataclass(slots=True)
class _Blaming:
    """Says where in a larger object the trouble is. A class is quicker than `contextmanager`."""

    kind: str
    name: object

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if not isinstance(error, (TypeError, ValueError)) or isinstance(error, TooLargeError):
            return
        if len(error.args) == 1 and len(str(error)) < _LONGEST_BLAME:
            error.args = (f"in {self.kind}{self.name!r}: {error}",)
