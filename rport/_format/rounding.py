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
    if decimals > 308:
        return round(x, decimals)
    size, scale = abs(x), float(f"1e{decimals}")
    units = math.floor(size * scale)
    down, up = units / scale, math.ceil(size * scale) / scale
    is_down = size - down < up - size or (size - down == up - size and units % 2 == 0)
    return math.copysign(down if is_down else up, x)


def signif(x: float, digits: int) -> float:
    if not math.isfinite(x) or x == 0:
        return x
    shift = digits - 1 - math.floor(math.log10(abs(x)))
    if abs(shift) > 300:
        return float(f"{x:.{digits - 1}e}")
    scale = float(f"1e{abs(shift)}")
    return round(x * scale) / scale if shift > 0 else round(x / scale) * scale


def zapsmall(values: list[float], digits: int) -> list[float]:
    """Round to the decimals that `digits` gives the largest finite value."""
    largest = max((abs(each) for each in values if math.isfinite(each)), default=0)
    if largest > 0:
        digits = max(0, math.floor(digits - math.log10(largest) + 0.5))
    return [round_to(each, digits) for each in values]
