"""Tables and vectors of polars, Arrow, Dask, xarray and their like, as pandas with their names."""

from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

_NEVER_FOREIGN = (np.ndarray, np.generic, list, tuple, range, int, float, str, type(None))


@runtime_checkable
class _Converts(Protocol):
    """xarray's objects and Arrow's, whose own conversion restores their row labels."""

    def to_pandas(self) -> Any: ...


@runtime_checkable
class _DaskCollection(Protocol):
    def __dask_graph__(self) -> Any: ...

    def compute(self) -> Any: ...


def from_other_library(x: Any, name: str) -> Any:
    """A DataFrame or Series if `x` is another library's, or else `x`. A Dask array is computed."""
    if isinstance(x, _NEVER_FOREIGN) or type(x) in (pd.DataFrame, pd.Series):
        return x
    import narwhals as nw

    if isinstance(x, _DaskCollection):
        x = x.compute()
    if isinstance(x, (pd.DataFrame, pd.Series)):
        return x
    wrapped = nw.from_native(x, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        raise TypeError(f"`{name}` is a lazy frame: pass `{name}.collect()`")
    if isinstance(wrapped, nw.Series):
        return _column(wrapped) if wrapped.implementation.is_polars() else wrapped.to_pandas()
    if isinstance(wrapped, nw.DataFrame):
        if not wrapped.implementation.is_polars():
            return wrapped.to_pandas()
        return pd.DataFrame({column.name: _column(column) for column in wrapped.iter_columns()})
    if isinstance(x, _Converts) and getattr(x, "ndim", 1) <= 2:
        return x.to_pandas()
    return x


def with_labels(x: Any) -> Any:
    """`x` as pandas if it is another library's and has row labels, or else `x`."""
    if not isinstance(x, (_Converts, _DaskCollection)):
        return x
    import narwhals as nw

    if nw.dependencies.is_polars_dataframe(x) or nw.dependencies.is_polars_series(x):
        return x
    converted = from_other_library(x, "x")
    if not isinstance(converted, (pd.DataFrame, pd.Series)):
        return x
    return x if converted.index.equals(pd.RangeIndex(len(converted))) else converted


def _column(column: Any) -> pd.Series:
    """A narwhals Series. polars' own `to_pandas` needs pyarrow, and makes floats of integers."""
    import narwhals as nw

    kind = column.dtype
    if isinstance(kind, (nw.Enum, nw.Categorical)):
        levels = list(kind.categories) if isinstance(kind, nw.Enum) else None
        return pd.Series(pd.Categorical(column.to_numpy(), levels, ordered=levels is not None))
    if kind.is_integer() and column.null_count():
        return pd.Series(column.to_list(), dtype="Int64" if kind.is_signed_integer() else "UInt64")
    if kind == nw.Date:
        return pd.Series(column.to_list(), dtype=object)
    values = pd.Series(column.to_numpy())
    if isinstance(kind, nw.Datetime) and kind.time_zone:
        return values.dt.tz_localize("UTC").dt.tz_convert(kind.time_zone)
    return values
