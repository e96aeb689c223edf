"""R's ``mean``, and the other statistics of one vector that share its arithmetic."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rport import _format
from rport._core.arguments import as_bool, as_float
from rport._core.errors import WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import frozen, read_matrix
from rport._core.registry import TABLES, r_function
from rport._core.result import Result
from rport._core.types import ArrayConvertible, Floats, Numbers, TableLike
from rport._format.numbers import is_nan
from rport._format.values import plain
from rport._kernels.extended import long_mean
from rport._kernels.scale import MEAN
from rport.base._column_moments import column_moments


@r_function("base", takes=(*TABLES, "dist"), general=True, incidental=True, passable=True)
def mean(x: Numbers | TableLike, trim: float = 0, na_rm: bool = False) -> float:
    """Return the mean of all the values, with R's last digits.

    R: ``mean(x, na.rm = TRUE)``. rport: ``r.mean(x, na_rm=True)``.

    Parameters
    ----------
    x : vector, table or Dist
        Numbers or logicals. Those of a table are taken together: see `colMeans`.
    trim : float, default 0
        The share of the values to leave out at each end. From 0.5 on, the result is the median.
    na_rm : bool, default False
        Whether to drop missing values. Unlike in pandas, they otherwise make the result NA.

    Returns
    -------
    float
        The mean. R adds in a long double, and corrects the result by a second pass.

    Examples
    --------
    >>> import rport as r
    >>> r.mean([0.1, 0.2, 0.3]), sum([0.1, 0.2, 0.3]) / 3 == 0.2
    (0.2, False)
    """
    trim, na_rm = as_float(trim, "trim"), as_bool(na_rm, "na_rm")
    x = np.asarray(x) if isinstance(x, Result) and isinstance(x, ArrayConvertible) else plain(x)
    if isinstance(x, pd.DataFrame) and not _format.is_matrix(x):
        depart("R pools the values of a matrix, but gives NA for a data frame", WHOLE_RESULT)
    try:
        values = read_matrix(x, derived=True).values.ravel(order="F")
    except (TypeError, ValueError) as error:
        if isinstance(error, MemoryError):
            raise
        raise RefusedError(str(error)) from None  # R answers NA.
    missing = np.isnan(values)
    if missing.any():
        if not na_rm:
            return _format.NAN if is_nan(values[missing]).all() and trim <= 0 else np.nan
        values = values[~missing]
    if trim >= 0.5 and len(values):
        return median_of(values)
    if trim > 0:
        cut = math.floor(len(values) * trim)
        values = np.sort(values)[cut : len(values) - cut]
    return mean_of(values, _kind(x))


def mean_of(values: Floats, kind: str = "numeric") -> float:
    """The mean of values without NA. R takes no second pass over integers or logicals."""
    values = frozen(np.ascontiguousarray(values))
    if kind == "numeric":
        found = float(long_mean(values))
    else:
        found = float(column_moments(values[:, None], MEAN)[0][0])
    return _format.NAN if math.isnan(found) else found


def median_of(values: Floats) -> float:
    """The median of values without NA."""
    if not len(values):
        return np.nan
    half = len(values) // 2
    parted = np.partition(values, half)  # NumPy uses vector instructions for a single place only.
    middle = [parted[half]] if len(values) % 2 else [parted[:half].max(), parted[half]]
    return mean_of(np.array(middle))


def _kind(x: Any) -> str:
    is_double = not isinstance(x, pd.DataFrame) and x.dtype.kind == "f"
    return "numeric" if is_double else _format.read_atomic(x).kind
