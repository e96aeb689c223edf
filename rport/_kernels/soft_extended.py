"""80-bit arithmetic for CPUs that lack it: a pair of doubles, rounded to 64 bits at each step.

The error-free sum is Knuth's and the rounding to odd is that of Boldo and Melquiond (2008),
"Emulation of FMA and correctly rounded sums". Sums are exact copies of x86's. Products and
quotients are rounded from about 104 bits. The exponent range is a double's.
"""

import math
import operator
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from rport._kernels.jit import step
from rport._kernels.nan import mark_nan
from rport._kernels.simd import fused

_EXPONENT = 0x7FF << 52


class Pair(NamedTuple):
    high: float
    low: float


@step
def extend(x: float) -> Pair:
    return Pair(float(x), 0.0)


@step
def narrow(x: Pair) -> float:
    return x.high + x.low


@step
def _two_sum(a: float, b: float) -> tuple[float, float]:
    total = a + b
    share = total - a
    return total, (a - (total - share)) + (b - share)


@step
def _sum_to_odd(a: float, b: float) -> float:
    """a + b with the last bit set if it is inexact, so that a later rounding is not misled."""
    total, error = _two_sum(a, b)
    pattern = np.float64(total).view(np.int64)
    if error != 0 and pattern & 1 == 0:
        pattern += 1 if (error > 0) == (total > 0) else -1
    return np.int64(pattern).view(np.float64)


@step
def _rounded(large: float, middle: float, small: float) -> Pair:
    """The sum of three doubles of falling size, rounded to 64 bits."""
    high, low = _two_sum(large, middle)
    low = _sum_to_odd(low, small)
    power = np.int64(np.float64(high).view(np.int64) & _EXPONENT).view(np.float64)
    if abs(high) == power and (low < 0) != (high < 0):
        power /= 2  # The sum lies just under a power of two, where the spacing halves.
    shift = power * (1.5 / 2048)  # Adding it rounds to a multiple of power / 2^63.
    high, low = _two_sum(high, (low + shift) - shift)
    return Pair(high, low)


@step
def sqrt(x: Pair) -> Pair:
    high = math.sqrt(x.high)
    if high == 0 or not math.isfinite(high):
        return Pair(mark_nan(high, x.high, x.high), 0.0)
    return _rounded(high, (fused(-high, high, x.high) + x.low) / (2 * high), 0.0)


def _add(a: Any, b: Any) -> Any:
    high, error = _two_sum(a.high, b.high)
    if not math.isfinite(high):
        return Pair(mark_nan(high, a.high, b.high), 0.0)
    low, low_error = _two_sum(a.low, b.low)
    middle, middle_error = _two_sum(error, low)
    return _rounded(high, middle, _sum_to_odd(middle_error, low_error))


def _subtract(a: Any, b: Any) -> Any:
    return a + (b if b.high != b.high else Pair(-b.high, -b.low))  # Negating would turn NA to NaN.


def _multiply(a: Any, b: Any) -> Any:
    high = a.high * b.high
    if not math.isfinite(high):
        return Pair(mark_nan(high, a.high, b.high), 0.0)
    cross = a.high * b.low + a.low * b.high
    middle, small = _two_sum(fused(a.high, b.high, -high), cross)
    return _rounded(high, middle, small + a.low * b.low)


def _divide(a: Any, b: Any) -> Any:
    high = a.high / b.high
    if not (math.isfinite(high) and math.isfinite(b.high)):
        return Pair(mark_nan(high, a.high, b.high), 0.0)
    remainder = (fused(-high, b.high, a.high) + a.low) - high * b.low
    return _rounded(high, remainder / b.high, 0.0)


def _define(name: str, function: Any) -> None:
    def choose(a, b):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        return function if getattr(a, "instance_class", None) is Pair and a == b else None

    for each in (name, f"i{name}"):
        overload(getattr(operator, each), strict=False, jit_options={"error_model": "numpy"})(
            choose
        )


for _name, _function in {
    "add": _add,
    "sub": _subtract,
    "mul": _multiply,
    "truediv": _divide,
}.items():
    _define(_name, _function)
