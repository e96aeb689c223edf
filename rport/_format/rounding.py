"""R's ``round``, ``signif`` and ``zapsmall``, which settle near ties otherwise than Python."""

import math


def round_to(x: float, decimals: int) -> float:
    """The nearer, as doubles measure it, of the two candidates; the even one if they tie.

    Maechler (2020), "Rounding to decimal digits in binary".
    """
    if not math.isfinite(x) or x == 0:
        return x
    if decimals + (math.frexp(x)[1] - 0.5) * math.log10(2) > 15:
        return x
    size, (scale, rest) = abs(x), _scales(decimals)
    units = math.floor(size * scale * rest)
    down, up = units / scale / rest, math.ceil(size * scale * rest) / scale / rest
    is_down = size - down < up - size or (size - down == up - size and units % 2 == 0)
    return math.copysign(down if is_down else up, x)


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
    return [round_to(value, digits) for value in values]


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
