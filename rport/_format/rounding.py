"""R's ``round``, ``signif`` and ``zapsmall``, which settle near ties otherwise than Python."""

import math

import numpy as np

from rport._core.types import Floats

_LARGEST_EXPONENT = 308
_DIGITS_OF_A_DOUBLE = 15


def round_each(x: Floats, decimals: int) -> Floats:
    """The nearer, as doubles measure it, of the two candidates; the even one if they tie.

    Maechler (2020), "Rounding to decimal digits in binary".
    """
    with np.errstate(all="ignore"):
        if decimals == 0:
            return np.rint(x)
        if decimals < -_LARGEST_EXPONENT:
            return np.where(np.isfinite(x), 0.0, x)
        size, (scale, rest) = np.abs(x), _scales(abs(decimals))
        scale = scale if decimals > 0 else 1 / scale
        scaled = size * scale * rest
        units = np.floor(scaled)
        down, up = units / scale / rest, np.ceil(scaled) / scale / rest
        below, above = size - down, up - size
        is_down = (below < above) | ((below == above) & (np.rint(units / 2) * 2 == units))
        digits = decimals + (np.frexp(x)[1] - 0.5) * math.log10(2)
        stays = (digits > _DIGITS_OF_A_DOUBLE) | ~np.isfinite(x)
        return np.where(stays, x, np.copysign(np.where(is_down, down, up), x))


def round_to(x: float, decimals: int) -> float:
    return float(round_each(np.array(x, np.float64), decimals))


def signif(x: float, digits: int) -> float:
    if not math.isfinite(x) or x == 0:
        return x
    shift = digits - 1 - math.floor(math.log10(abs(x)))
    scale, rest = _scales(abs(shift))
    if shift > 0:
        return round(x * scale * rest) / scale / rest
    nearest = round(x / scale) * scale
    return nearest if math.isfinite(nearest) else math.trunc(x / scale) * scale


def zapsmall(values: list[float], digits: int) -> list[float]:
    """Round to the decimals that `digits` gives the largest finite value."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if largest > 0:
        digits = max(0, math.floor(digits - math.log10(largest) + 0.5))
    return list(round_each(np.array(values, np.float64), digits).tolist())


def _scales(exponent: int) -> tuple[float, float]:
    """A power of ten as two factors, since it may be too large for one double."""
    return _power_of_ten(min(exponent, 308)), _power_of_ten(max(exponent - 308, 0))


def _power_of_ten(exponent: int) -> float:
    """By repeated squaring, whose rounding errors beyond 1e22 show in R's results."""
    power, square = 1.0, 10.0
    for bit in reversed(f"{exponent:b}"):
        power *= square if bit == "1" else 1
        square *= square
    return power
