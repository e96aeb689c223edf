"""Sample quantiles: Hyndman and Fan (1996), "Sample quantiles in statistical packages"."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_float, as_int
from rport._core.inputs import read_vector, series
from rport._core.registry import TABLES, r_function
from rport._core.types import Floats
from rport.stats.cor import all_values

_EPSILON = 2.0**-52
# For each continuous type, a and b of the plotting position (k - a) / (n + 1 - a - b).
_POSITIONS = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 7: (1, 1), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


@r_function("stats", takes=(*TABLES, "dist"), general=True)
def quantile(
    x: Any,
    probs: Any = (0, 0.25, 0.5, 0.75, 1),
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
    digits: int = 7,
    fuzz: float | None = None,
) -> pd.Series:
    """Return sample quantiles, named by their percentages.

    R: ``quantile(x, c(0.1, 0.9), type = 6)``. rport: ``r.quantile(x, [0.1, 0.9], type=6)``.

    `type` is 1 to 9. `digits` is that of the names. `fuzz` guards n * probs against rounding; it
    is 0 for type 7, and otherwise four times the machine's epsilon.
    """
    if as_float(type, "type") not in range(1, 10):
        raise ValueError(f"`type` must be a whole number from 1 to 9, not {type}")
    digits = as_int(digits, "digits", 1, 22)
    if fuzz is not None and not 0 <= as_float(fuzz, "fuzz") < 1:
        raise ValueError(f"`fuzz` must be at least 0 and below 1, not {fuzz}")
    values = all_values(x, "quantile")
    missing = np.isnan(values)
    if not as_bool(na_rm, "na_rm") and missing.any():
        raise ValueError(
            f"`x` has a missing value (NA) at position {missing.argmax() + 1} (counting from 1): "
            "pass `na_rm=True` to leave such values out"
        )
    probs = read_vector(probs, "probs").values
    if (outside := (probs < -100 * _EPSILON) | (probs > 1 + 100 * _EPSILON)).any():
        raise ValueError(f"`probs` must lie between 0 and 1, but it holds {probs[outside][0]}")
    probs = probs.clip(0, 1)
    found = np.full(len(probs), np.nan)
    known = ~np.isnan(probs)
    found[known] = quantiles(values[~missing], probs[known], int(type), fuzz)
    named = as_bool(names, "names") and len(probs) > 0
    return series(found, _percentages(probs, digits) if named else None)


def quantiles(values: Floats, probs: Floats, kind: int, fuzz: float | None = None) -> Floats:
    """The quantiles of values without NA, which are sorted in place."""
    n = len(values)
    if n == 0:
        return np.full(len(probs), np.nan)
    if fuzz is None:
        fuzz = 0 if kind == 7 else 4 * _EPSILON
    if kind <= 3:
        position = n * probs - (0.5 if kind == 3 else 0)
        below = np.floor(position * (1 + fuzz))
        beyond = position > below
        weight = (beyond, (beyond + 1) / 2, (position != below) | (below % 2 == 1))[kind - 1]
    else:
        a, b = _POSITIONS[kind]
        position = a + probs * (n + 1 - a - b)
        below = np.floor(position * (1 + fuzz))
        weight = position - below
        weight[weight < (0 if kind == 7 else fuzz)] = 0
    values.sort()
    low, high = values.take([below.astype(int) - 1, below.astype(int)], mode="clip")
    with np.errstate(invalid="ignore", over="ignore"):
        between = (1 - weight) * low + weight * high
    return np.where((weight == 0) | (low == high), low, np.where(weight == 1, high, between))


def _percentages(probs: Floats, digits: int) -> list[str]:
    from rport._format import format_numbers

    if len(probs) < 100:
        texts = [_short(each, digits) for each in (100 * probs).tolist()]
    else:
        texts = [each.strip() for each in format_numbers(100 * probs, digits)]
    return ["" if np.isnan(p) else f"{text}%" for p, text in zip(probs, texts, strict=True)]


def _short(number: float, digits: int) -> str:
    """R's ``formatC(format = "fg")``: significant digits, but never fewer than the whole part."""
    text = f"{number:.{digits}g}"
    if number >= 10**digits:
        return "100" if float(text) == 100 else f"{number:.0f}"
    return np.format_float_positional(float(text)) if "e-" in text else text
