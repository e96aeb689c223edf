"""Turning whatever the user passes into numbers with names, and numbers back into pandas.

An index of None is R's "no names". Values are read-only views: the caller's data cannot change,
and numba compiles each kernel for one kind of array only.
"""

from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._core.diagnose import is_number, not_numeric, reject_misread, reject_total
from rport._core.dispatch import generic
from rport._core.labels import names_of, position
from rport._core.labels import read_labels as read_labels
from rport._core.labels import require_same_order as require_same_order
from rport._core.labels import row_order as row_order
from rport._core.memory import require_copies
from rport._core.other_libraries import from_other_library
from rport._core.result import Result
from rport._core.types import Floats

# The key in `DataFrame.attrs` of a table that is a matrix in R. pandas copies it freely, so it may
# decide how a table is shown or saved, but never a number or an error.
MARK = "rport"


class Matrix(NamedTuple):
    """An n x p float64 matrix, contiguous in C or Fortran order, with NaN for NA."""

    values: Floats
    index: pd.Index | None  # type: ignore[assignment]
    columns: pd.Index | None

    def row(self, i: int) -> str:
        """How a message names row i."""
        return f"row {position(self.index, i)}"

    def column(self, j: int) -> str:
        """How a message names column j."""
        return f"column {position(self.columns, j)}"


class Vector(NamedTuple):
    values: Floats
    index: pd.Index | None  # type: ignore[assignment]


@runtime_checkable
class _Sparse(Protocol):
    def toarray(self) -> Any: ...


def read_matrix(x: Any, name: str = "x", *, derived: bool = False) -> Matrix:
    """Read a frame, Series, array or nested list. A vector is one column.

    `derived` says that `x` is not the caller's own table but, say, its transpose or a component of
    a result, so that its labels tell nothing about how a file was read.
    """
    index = columns = None
    if type(x) is not np.ndarray:
        x = as_pandas(x, name)
        if isinstance(x, pd.DataFrame):
            index, columns = names_of(x.index), names_of(x.columns)
            if not derived:
                reject_misread(x, name)
            x = _frame_values(x, name)
            if not derived:
                reject_total(x, index, columns, name)
        elif isinstance(x, pd.Series):
            index = names_of(x.index)
            x = _column_values(x, f"`{name}`")
    if x.ndim > 2:
        raise ValueError(f"`{name}` must be a vector or a matrix, but it has {x.ndim} dimensions")
    if x.ndim < 2:
        x = x.reshape(-1, 1)
    if x.dtype.kind not in "fiub":
        x = _frame_values(pd.DataFrame(x), name)
    if x.dtype != np.float64 or not (x.flags.forc and x.flags.aligned):
        require_copies(x.size, name)
        x = np.array(x, dtype=np.float64, order="K")
    return Matrix(frozen(x), index, columns)


def read_vector(x: Any, name: str) -> Vector:
    """Read a number, a list, a Series, or a matrix with one column or one row."""
    values, index, columns = read_matrix(x, name, derived=True)
    if values.shape[1] == 1:
        return Vector(values[:, 0], index)
    if values.shape[0] == 1:
        return Vector(values[0], columns)
    raise ValueError(
        f"`{name}` must be a vector, not a {values.shape[0]} x {values.shape[1]} table"
    )


@generic
def as_pandas(x: Any, name: str) -> Any:
    """Return a DataFrame, a Series or a plain array, with the values' own types."""
    if isinstance(x, (pd.DataFrame, pd.Series)):
        return x
    if x is None or isinstance(x, (str, bytes, set, Result)):
        raise TypeError(f"`{name}` must be a table or a vector of values, not a {type(x).__name__}")
    if isinstance(x, dict):
        return pd.DataFrame(x) if any(np.ndim(value) for value in x.values()) else pd.Series(x)
    if isinstance(x, pd.MultiIndex):
        x = x.to_flat_index()
    if isinstance(x, (pd.Index, pd.api.extensions.ExtensionArray)):
        return pd.Series(x)
    x = from_other_library(x, name)
    if isinstance(x, (pd.DataFrame, pd.Series)):
        return x
    if isinstance(x, _Sparse):
        raise TypeError(f"`{name}` is a sparse matrix: pass `{name}.toarray()`")
    if isinstance(x, np.ma.MaskedArray):
        widened = x.astype(np.float64 if x.dtype.kind in "fiub" else object)
        return np.asarray(np.ma.filled(widened, np.nan))
    try:
        array = np.asarray(x)
    except ValueError:
        raise ValueError(f"the rows of `{name}` are not all of one length") from None
    if array.dtype.names:
        return pd.DataFrame(array)
    if array.dtype.kind == "U" and not isinstance(x, np.ndarray):
        return np.asarray(x, dtype=object)  # numpy would turn the numbers into text too.
    return array


def require_finite(x: Matrix, name: str = "x") -> None:
    """Raise at the first NA or infinity, reading row by row."""
    finite = np.isfinite(x.values)
    if finite.all():
        return
    i = int(finite.all(axis=1).argmin())
    j = int(finite[i].argmin())
    found = "a missing value (NA)" if np.isnan(x.values[i, j]) else "an infinite value"
    hint = ""
    if np.isnan(x.values[i]).all() and x.values.shape[1] > 1:
        hint = '; that whole row is empty, and `dropna(how="all")` drops such rows'
    elif np.isnan(x.values[:, j]).all() and len(x.values) > 1:
        hint = "; that whole column is missing, as a constant column is after `scale`"
    raise ValueError(f"`{name}` has {found} in {x.row(i)}, {x.column(j)}{hint}")


def flat(values: Floats) -> tuple[Floats, int, int]:
    """A contiguous matrix's memory, with its steps from row to row and from column to column."""
    n, p = values.shape
    by_row = values.flags.c_contiguous
    memory = values.ravel("C" if by_row else "F")  # Always a new view.
    memory.setflags(write=False)
    return (memory, p, 1) if by_row else (memory, 1, n)


def frozen(values: NDArray[Any]) -> NDArray[Any]:
    """A read-only view."""
    view = values.view()
    view.setflags(write=False)
    return view


def frame(values: NDArray[Any], index: Any = None, columns: Any = None) -> pd.DataFrame:
    """Wrap an array that rport made, without copying it, and mark it as R's matrix."""
    made = pd.DataFrame(values, index=_own(index), columns=_own(columns), copy=False)
    made.attrs[MARK] = ""
    return made


def series(values: NDArray[Any], index: Any = None) -> pd.Series:
    """Wrap a vector that rport made, without copying it."""
    return pd.Series(values, index=_own(index), copy=False)


def _own(index: Any) -> Any:
    # Sharing the object would let `result.index.name = ...` rename the caller's index.
    return index.view() if isinstance(index, pd.Index) else index


def _frame_values(x: pd.DataFrame, name: str) -> NDArray[Any]:
    kinds = set(x.dtypes.values)
    if kinds != {np.dtype(np.float64)}:  # Doubles are as a rule read in place.
        require_copies(x.shape[0] * x.shape[1], name)
    if all(isinstance(kind, np.dtype) and kind.kind in "fiub" for kind in kinds):
        return x.to_numpy(dtype=np.float64)
    values = np.empty(x.shape, order="F")
    columns = names_of(x.columns)
    for j, (_, column) in enumerate(x.items()):
        values[:, j] = _column_values(column, f"column {position(columns, j)} of `{name}`")
    return values


def _column_values(column: pd.Series, where: str) -> Floats:
    kind = column.dtype
    if isinstance(kind, pd.CategoricalDtype) or not (
        kind.kind in "fiub" or all(map(is_number, column.dropna()))
    ):
        raise not_numeric(column, where)
    if kind.kind not in "fiub":
        column = column.astype(object)
    return column.to_numpy(dtype=np.float64, na_value=np.nan)
