"""R's ``quantile``."""

from decimal import Decimal

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_float, as_int
from rport._core.inputs import read_vector, series
from rport._core.memory import require_copies
from rport._core.registry import TABLES, r_function
from rport._core.types import Floats, Numbers, TableLike
from rport._format import format_numbers
from rport.base.order_statistics import quantiles
from rport.stats._values import all_values
from rport.stats.distances import Dist

# R takes the probability 1 + 2.2e-14 for 1, and refuses 1 + 2.3e-14.
_SLACK = 100 * np.finfo(np.float64).eps
# R's names for 99 probabilities are each as short as can be, and those for 100 share one format.
_SHARED_FORMAT_FROM = 100


@r_function("stats", takes=(*TABLES, "dist"), general=True, incidental=True)
def quantile(
    x: TableLike | Dist,
    probs: Numbers = (0, 0.25, 0.5, 0.75, 1),
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
    digits: int = 7,
    fuzz: float | None = None,
) -> pd.Series:
    """Return sample quantiles, by any of the nine definitions of Hyndman and Fan.

    R: ``quantile(x, c(0.1, 0.9), type = 6)``. rport: ``r.quantile(x, [0.1, 0.9], type=6)``.

    Parameters
    ----------
    x : vector, table or Dist
        The sample. All the values of a table are taken together: for each column's quantiles,
        use ``x.apply(r.quantile)``.
    probs : float or vector
        Probabilities from 0 to 1. A missing one gives a missing quantile.
    na_rm : bool
        Whether to drop missing values of `x`, which are otherwise an error.
    names : bool
        Whether to label the result with percentages.
    type : int
        The definition, from 1 to 9. Types 1 to 3 are step functions, and the others interpolate.
        Type 7 is numpy's default too.
    digits : int
        The significant digits of the percentages.
    fuzz : float, optional
        The relative rounding error to allow for in ``n * probs``. By default it is 0 for type 7,
        and four times the machine's epsilon for the others.

    Returns
    -------
    Series
        A quantile for each probability, equal to R's bit for bit. An empty sample gives NA.

    References
    ----------
    Hyndman, R. J. and Fan, Y. (1996). Sample quantiles in statistical packages. The American
    Statistician 50, 361-365.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.quantile([1, 2, 3, 4]))
      0%  25%  50%  75% 100%
    1.00 1.75 2.50 3.25 4.00
    >>> r.quantile([1, 2, 3, 4], [0.5, 0.75], type=1).to_dict()
    {'50%': 2.0, '75%': 3.0}
    """
    kind = as_int(type, "type", 1, 9)
    if kind != type:
        raise ValueError(f"`type` must be a whole number from 1 to 9, not {type}")
    if fuzz is not None and (fuzz := as_float(fuzz, "fuzz")) < 0:
        raise ValueError(f"`fuzz` must be at least 0, not {fuzz}")
    levels = _read_probabilities(probs)
    labels = _percentages(levels, as_int(digits, "digits")) if as_bool(names, "names") else None
    sample = _read_sample(x, as_bool(na_rm, "na_rm"))
    return series(quantiles(sample, levels, kind, fuzz), labels or None)


def _read_sample(x: TableLike | Dist, na_rm: bool) -> Floats:
    values = all_values(x)
    require_copies(len(values), "x", 2)
    missing = np.isnan(values)
    if missing.any() and not na_rm:
        raise ValueError(
            f"`x` has a missing value (NA) at position {missing.argmax() + 1} (counting from 1): "
            "drop such values with `na_rm=True`"
        )
    return values[~missing]


def _read_probabilities(probs: Numbers) -> Floats:
    levels = read_vector(probs, "probs").values
    outside = (levels < -_SLACK) | (levels > 1 + _SLACK)
    if outside.any():
        raise ValueError(f"`probs` must lie between 0 and 1, not {levels[outside][0]}")
    return np.where(np.isnan(levels), levels, levels.clip(0, 1) + 0.0)


def _percentages(levels: Floats, digits: int) -> list[str]:
    """R's names for the quantiles. That of a missing probability is empty."""
    percents = 100 * levels
    if len(percents) >= _SHARED_FORMAT_FROM:
        texts = [text.strip() for text in format_numbers(percents, digits)]
    else:
        texts = [_short_text(percent, digits) for percent in percents.tolist()]
    missing = np.isnan(levels)
    return ["" if is_na else f"{text}%" for text, is_na in zip(texts, missing, strict=True)]


def _short_text(percent: float, digits: int) -> str:
    """A number to `digits` significant digits, with no exponent and no trailing zeros."""
    rounded = f"{percent:.{digits}g}"
    if "e-" in rounded:
        return f"{Decimal(rounded):f}"
    if "e+" not in rounded:
        return rounded
    # There are more whole digits than `digits`. R keeps them all, unless they round up to 100.
    if float(rounded) == 100:
        return "100"
    return f"{percent:.0f}" if percent >= 10 else rounded  # R names 9.9 "1e+01".
