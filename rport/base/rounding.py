"""R's ``round``."""

from typing import Any

import numpy as np
import pandas as pd

from rport._attributes import SCALING
from rport._core.arguments import as_float
from rport._core.classed import Classed
from rport._core.inputs import MARK, as_pandas, read_matrix
from rport._core.registry import TABLES, r_function
from rport._core.result import Result
from rport._core.types import Floats, Numbers, TableLike
from rport._format.rounding import round_each
from rport._runtime.threads import for_each, spans

_VALUES_IN_CACHE = 2**15
_MOST_DIGITS = 400  # More than any double has, on either side of the point.


@r_function(
    "base",
    takes=(*TABLES, "table", "dist"),
    general=True,
    incidental=True,
    eager=True,
    copies=SCALING,
)
def round(x: Numbers | TableLike, digits: float = 0) -> Any:
    """Round to a number of decimals as R 4 does.

    R: ``round(x, 2)``. rport: ``r.round(x, 2)``.

    Parameters
    ----------
    x : number, vector, table or Dist
        Numbers or logicals.
    digits : int, default 0
        The decimals to keep. -2 rounds to hundreds.

    Returns
    -------
    float, array, Series, DataFrame or Dist
        The rounded values, in the form of `x`. A `Table` or a `Summary` stays one.

    Notes
    -----
    Of the two nearest numbers with so many decimals, R takes the one that is nearer in double
    arithmetic, and the even one if they tie. Python's ``round`` and numpy's each differ from that.

    Examples
    --------
    >>> import rport as r
    >>> r.round([0.15, 0.25, 0.35, 0.45, 0.65], 1).tolist()
    [0.1, 0.2, 0.3, 0.4, 0.7]
    """
    if np.size(digits) != 1:
        raise NotImplementedError("`digits` must be one number: round each part by itself")
    limited = np.clip(as_float(digits, "digits"), -_MOST_DIGITS, _MOST_DIGITS)
    decimals = int(np.floor(limited + 0.5))
    if isinstance(x, Result) and hasattr(x, "__round__"):
        return x.__round__(decimals)
    if np.isscalar(x):
        return float(round([x], decimals)[0])
    x = as_pandas(x, "x")
    values = read_matrix(x.reshape(-1) if x.ndim > 2 else x, derived=True).values
    rounded = np.empty_like(values)
    source, target = values.ravel("K"), rounded.ravel("K")

    def round_span(span: tuple[int, int]) -> None:
        target[slice(*span)] = round_each(source[slice(*span)], decimals)

    for_each(round_span, spans(len(source), _VALUES_IN_CACHE), "round")
    return shaped_like(x, rounded.reshape(x.shape))


def shaped_like(x: Any, values: Floats) -> Any:
    """New values under the labels of `x`, and in its class if that is one of R's."""
    if isinstance(x, np.ndarray):
        return values
    plain_class = pd.Series if x.ndim == 1 else pd.DataFrame
    cls: Any = type(x) if isinstance(x, Classed) else plain_class
    made = cls(values, *(axis.view() for axis in x.axes), copy=False)
    for name in x._metadata:  # What pandas keeps with an object, such as a Series' name.
        setattr(made, name, getattr(x, name, None))
    if MARK in x.attrs:
        made.attrs[MARK] = ""
    return made
