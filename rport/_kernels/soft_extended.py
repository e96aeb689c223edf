"""80-bit arithmetic for CPUs that lack it: a pair of doubles, rounded to 64 bits at each step.

The error-free sum is Knuth's and the rounding to odd is that of Boldo and Melquiond (2008),
"Emulation of FMA and correctly rounded sums". Sums are exact copies of x86's. Products and
quotients are rounded from about 104 bits. The exponent range is a double's.

Sums and products first try a short way, which proves its own result or else hands over.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.nan import mark_nan
from rport._kernels.simd import (
    ALL_LANES,
    LANES,
    VECTOR,
    bits,
    fused,
    in_every_lane,
    instruction,
    lane,
    plain_and_in_place,
    splat,
    with_lane,
)

_EXPONENT = 0x7FF << 52
# These are shares of a number's leading power of two.
HALF_PLACE = 2.0**-64  # Half of a long double's last place.
_ROUNDER = 1.5 * 2.0**-11  # Adding it rounds to that place.
_CLEAR_OF_TIES = HALF_PLACE * (1 - 2.0**-20)
_MOST_LOW = 2.0**-44


class Pair(NamedTuple):
    """high + low. In a running sum `low` may grow to `_MOST_LOW`, which saves a step each time."""

    high: float
    low: float


@step
def extend(x: float) -> Pair:
    return Pair(float(x), 0.0)


@step
def narrow(x: Pair) -> float:
    return x.high + x.low


@step
def two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """a + b and the error of its rounding, for doubles or vectors."""
    total = a + b
    share = total - a
    return total, (a - (total - share)) + (b - share)


@step
def _sum_to_odd(a: float, b: float) -> float:
    """a + b with the last bit set if it is inexact, so that a later rounding is not misled."""
    total, error = two_sum(a, b)
    pattern = np.float64(total).view(np.int64)
    if error != 0 and pattern & 1 == 0:
        pattern += 1 if (error > 0) == (total > 0) else -1
    return np.int64(pattern).view(np.float64)


@step
def _normalized(x: Pair) -> Pair:
    """The same number, with `high` the double nearest to it."""
    high = x.high + x.low
    return Pair(high, x.low - (high - x.high))


@intrinsic
def leading_power(context: Any, x: Any) -> Any:
    """The power of two at or under the size of a double, or of each lane of a vector."""

    def emit(builder: Any, value: Any) -> Any:
        pattern = ir.IntType(64)(_EXPONENT)
        if x == VECTOR:
            pattern = ir.VectorType(pattern.type, LANES)([pattern] * LANES)
        kept = builder.and_(builder.bitcast(value, pattern.type), pattern)
        return builder.bitcast(kept, value.type)

    kind = VECTOR if x == VECTOR else types.float64
    return instruction(kind, emit, kind)


@intrinsic
def _like(context: Any, model: Any, number: Any) -> Any:
    """A number in the form of `model`, which is a double or a vector."""

    def emit(builder: Any, _: Any, value: Any) -> Any:
        return in_every_lane(builder, value) if model == VECTOR else value

    return instruction(model, emit, model, types.float64)


@step
def to_last_place(low: Any, power: Any) -> Any:
    """A low part, rounded to the last place of a long double with this leading power."""
    rounder = power * _like(power, _ROUNDER)
    return (low + rounder) - rounder


@step
def _rounded(large: float, middle: float, small: float) -> Pair:
    """The sum of three doubles of falling size, rounded to 64 bits."""
    high, low = two_sum(large, middle)
    low = _sum_to_odd(low, small)
    power = leading_power(high)
    if abs(high) == power and (low < 0) != (high < 0):
        power /= 2  # The sum lies just under a power of two, where the spacing halves.
    high, low = two_sum(high, to_last_place(low, power))
    return Pair(high, low)


@step
def _rounded_low(high: Any, low: Any) -> tuple[Any, Any]:
    """`low`, rounded so that the pair has 64 bits, and whether `high` alone could tell where."""
    power = leading_power(high)
    room = min(abs(high) - power, power + power - abs(high))  # To the next power, either way.
    return to_last_place(low, power), abs(low) < min(room, power * _like(high, _MOST_LOW))


@step
def _is_exact(total: Any, a: Any, b: Any) -> Any:
    return (total - a == b) & (total - b == a)


@step
def add_in_lanes(high: Any, low: Any, terms: Any) -> tuple[Any, Any]:
    """Add a vector of doubles to as many running sums, whose parts are `high` and `low`."""
    new_high, rest = two_sum(high, terms)
    new_low, is_sure = _rounded_low(new_high, rest + low)
    is_sure |= rest + low == splat(0.0)  # As in a lane that is idle.
    settled = bits(is_sure & _is_exact(rest + low, rest, low))
    for at in range(0 if settled == ALL_LANES else LANES):
        if not settled >> at & 1:
            total = _add_in_full(Pair(lane(high, at), lane(low, at)), extend(lane(terms, at)))
            new_high = with_lane(new_high, total.high, at)
            new_low = with_lane(new_low, total.low, at)
    return new_high, new_low


@step
def sqrt(x: Pair) -> Pair:
    x = _normalized(x)
    high = math.sqrt(x.high)
    if high == 0 or not math.isfinite(high):
        return Pair(mark_nan(high, x.high, x.high), 0.0)
    return _rounded(high, (fused(-high, high, x.high) + x.low) / (2 * high), 0.0)


def _add(a: Any, b: Any) -> Any:
    high, rest = two_sum(a.high, b.high)
    is_exact = True
    if b.low != 0:  # For a widened double, the compiler drops this.
        is_exact = _is_exact(rest + b.low, rest, b.low)
        rest += b.low
    low, is_sure = _rounded_low(high, rest + a.low)
    if is_sure & is_exact & _is_exact(rest + a.low, rest, a.low):
        return Pair(high, low)
    return _add_in_full(a, b)


@borrowing_kernel
def _add_in_full(a: Any, b: Any) -> Any:
    a, b = _normalized(a), _normalized(b)
    high, error = two_sum(a.high, b.high)
    if not math.isfinite(high):
        return Pair(mark_nan(high, a.high, b.high), 0.0)
    low, low_error = two_sum(a.low, b.low)
    middle, middle_error = two_sum(error, low)
    return _rounded(high, middle, _sum_to_odd(middle_error, low_error))


def _subtract(a: Any, b: Any) -> Any:
    # A change of sign would turn NA into NaN.
    return a + Pair(b.high if b.high != b.high else -b.high, -b.low)


def _multiply(a: Any, b: Any) -> Any:
    high = a.high * b.high
    rest = fused(a.high, b.low, fused(a.low, b.high, fused(a.high, b.high, -high)))
    low, is_sure = _rounded_low(high, rest)
    if is_sure & (abs(rest - low) < leading_power(high) * _CLEAR_OF_TIES):
        return Pair(high, low)
    return _multiply_in_full(a, b)


@borrowing_kernel
def _multiply_in_full(a: Any, b: Any) -> Any:
    a, b = _normalized(a), _normalized(b)
    high = a.high * b.high
    if not math.isfinite(high):
        return Pair(mark_nan(high, a.high, b.high), 0.0)
    cross = a.high * b.low + a.low * b.high
    middle, small = two_sum(fused(a.high, b.high, -high), cross)
    return _rounded(high, middle, small + a.low * b.low)


def _divide(a: Any, b: Any) -> Any:
    a, b = _normalized(a), _normalized(b)
    high = a.high / b.high
    if not (math.isfinite(high) and math.isfinite(b.high)):
        return Pair(mark_nan(high, a.high, b.high), 0.0)
    remainder = (fused(-high, b.high, a.high) + a.low) - high * b.low
    return _rounded(high, remainder / b.high, 0.0)


def _define(name: str, function: Any) -> None:
    def choose(a, b):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        return function if getattr(a, "instance_class", None) is Pair and a == b else None

    options = {"error_model": "numpy", "forceinline": True}
    for operation in plain_and_in_place(name):
        overload(operation, strict=False, jit_options=options)(choose)


_define("add", _add)
_define("sub", _subtract)
_define("mul", _multiply)
_define("truediv", _divide)
