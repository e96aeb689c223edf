"""The types that rport's signatures are written in."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]


@runtime_checkable
class ArrayConvertible(Protocol):
    """Anything that numpy can read: polars, Arrow, Dask and xarray objects among others."""

    def __array__(self) -> NDArray[Any]: ...


VectorLike: TypeAlias = (
    pd.Series | pd.Index | NDArray[Any] | Sequence[Any] | Mapping[Any, Any] | ArrayConvertible
)
"""R's vector. A Series or a dict brings names."""

TableLike: TypeAlias = pd.DataFrame | VectorLike
"""R's matrix or data frame. A vector is a table of one column."""

Numbers: TypeAlias = float | VectorLike
"""One number, or several."""
