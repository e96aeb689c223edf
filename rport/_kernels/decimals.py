"""Reading numbers and logicals from text, with R's rounding.

R's reading is not correctly rounded. The digits are gathered in a long double, which is multiplied
or divided by a power of ten that is made by repeated squaring. Of the rules that were tried, this
alone gave R's bits for 40,000 random numbers of 1 to 25 digits with exponents from -345 to 310.
"""

import math
from typing import Any

import numpy as np

from rport._kernels.extended import extend, narrow
from rport._kernels.jit import step
from rport._kernels.simd import peek

# The kinds of field. A column is described by the union of its fields' bits.
INTEGER, DOUBLE, LOGICAL, TEXT, LOSSY = (1 << bit for bit in range(5))

_LARGEST_INTEGER = 2**31 - 1
_EXACT_BELOW = 2**53
_MOST_PLAIN_DIGITS = 18  # So many fit an integer, and are gathered without rounding.
_POWERS_OF_TEN = np.array([10**k for k in range(_MOST_PLAIN_DIGITS + 1)], np.float64)
_LOW_BITS = 2**32 - 1
_LARGEST_EXPONENT = 4900  # Of ten, in a long double.
_SHIFT = 200
_SMALLEST_NORMAL, _SMALLEST = 2.0**-1022, 2.0**-1074
_TRUE, _FALSE, _INFINITY, _NAN = (
    np.frombuffer(word, np.uint8) for word in (b"TRUE", b"FALSE", b"infinity", b"nan")
)
_LOWER_CASE = 0x20
_ZERO, _PLUS, _MINUS, _SPACE, _TAB, _RETURN = b"0+- \t\r"
_A, _E, _P, _X, _CAPITAL_A, _CAPITAL_N = b"aepxAN"


@step
def _is_space(byte: int) -> bool:
    return byte == _SPACE or _TAB <= byte <= _RETURN


@step
def _digit(byte: int, base: int) -> int:
    """A digit's value, or -1."""
    if _ZERO <= byte <= _ZERO + 9:
        return byte - _ZERO
    if base == 16 and _A <= byte | _LOWER_CASE <= _A + 5:
        return (byte | _LOWER_CASE) - _A + 10
    return -1


@step
def _spells(text: Any, start: int, stop: int, word: Any, case: int) -> bool:
    """Whether these bytes are the start of `word`, after `case` is set in each."""
    same = stop - start <= len(word)
    for k in range(min(stop - start, len(word))):
        same &= text[start + k] | case == word[k]
    return same


@step
def _in_range(value: Any, shift: int) -> tuple[Any, int]:
    """The same value times 2^shift, with a value that a software long double can square."""
    if narrow(value) > 2.0**_SHIFT:
        return value * extend(2.0**-_SHIFT), shift + _SHIFT
    return value, shift


@step
def _narrow_shifted(value: Any, shift: int) -> float:
    """The double nearest to value times 2^shift, rounded only once if it is subnormal."""
    high = narrow(value)
    nearest = math.ldexp(high, shift)
    if 0 < high < np.inf and nearest < _SMALLEST_NORMAL:
        lost, low = high - math.ldexp(nearest, -shift), narrow(value - extend(high))
        if 2 * abs(lost) == math.ldexp(_SMALLEST, -shift) and lost * low > 0:  # No true tie.
            nearest += math.copysign(_SMALLEST, lost)
    return nearest


@step
def _scaled(digits: Any, base: float, exponent: int) -> float:
    """Powers of two are kept apart, since a software long double has only a double's range."""
    power, square = extend(1.0), extend(base)
    power_shift = square_shift = 0
    remaining = min(abs(exponent), _LARGEST_EXPONENT)
    while remaining:
        if remaining & 1:
            power, power_shift = _in_range(power * square, power_shift + square_shift)
        remaining >>= 1
        if remaining:
            square, square_shift = _in_range(square * square, 2 * square_shift)
    if exponent < 0:
        return _narrow_shifted(digits / power, -power_shift)
    return _narrow_shifted(digits * power, power_shift)


@step
def _unsigned(text: Any, at: int, stop: int, point: int) -> tuple[int, float]:
    """The kind and value of a decimal or hexadecimal number without a sign."""
    base, kind = 10, INTEGER
    if stop - at > 2 and text[at] == _ZERO and text[at + 1] | _LOWER_CASE == _X:
        base, kind, at = 16, DOUBLE, at + 2
    digits, count, point_at = extend(0.0), 0, -1
    while at < stop:
        digit = _digit(text[at], base)
        if digit >= 0:
            digits = digits * extend(float(base)) + extend(float(digit))
            count += 1
        elif text[at] == point and point_at < 0:
            point_at, kind = at, DOUBLE
        else:
            break
        at += 1
    if count == 0:
        return TEXT, 0.0
    if narrow(digits) >= _EXACT_BELOW:
        kind = DOUBLE | LOSSY
    decimals = 0 if point_at < 0 else at - point_at - 1
    exponent = 0
    if at < stop:
        if text[at] | _LOWER_CASE != (_E if base == 10 else _P):
            return TEXT, 0.0
        sign = text[at + 1]
        at += 2 if sign in (_PLUS, _MINUS) else 1
        if at >= stop:
            return TEXT, 0.0
        for k in range(at, stop):
            if _digit(text[k], 10) < 0:
                return TEXT, 0.0
            exponent = min(10 * exponent + _digit(text[k], 10), 100 * _LARGEST_EXPONENT)
        exponent = -exponent if sign == _MINUS else exponent
        kind = kind & LOSSY | DOUBLE
    if kind == INTEGER:
        value = narrow(digits)
        return (INTEGER if value <= _LARGEST_INTEGER else DOUBLE), value
    if base == 16:
        return kind, _scaled(digits, 2.0, exponent - 4 * decimals)
    return kind, _scaled(digits, 10.0, exponent - decimals)


@step
def read_field(text: Any, start: int, end: int, point: int, nan: float) -> tuple[int, float]:
    """The kind and value of any field. A blank one is NA, of no kind. `nan` is R's NaN."""
    at, stop = start, end
    while at < stop and _is_space(text[at]):
        at += 1
    while at < stop and _is_space(text[stop - 1]):
        stop -= 1
    if at == stop:
        return 0, np.nan
    is_negative = text[at] == _MINUS
    at += is_negative or text[at] == _PLUS
    kind, value = _unsigned(text, at, stop, point)
    if kind == TEXT:
        if end - start in (1, 4) and _spells(text, start, end, _TRUE, 0):
            return LOGICAL, 1.0
        if end - start in (1, 5) and _spells(text, start, end, _FALSE, 0):
            return LOGICAL, 0.0
        if stop - at == 3 and _spells(text, at, stop, _NAN, _LOWER_CASE):
            is_like_na = text[at] == _CAPITAL_N and text[at + 1] == _CAPITAL_A
            return (TEXT if is_like_na else DOUBLE), nan
        if stop - at in (3, 8) and _spells(text, at, stop, _INFINITY, _LOWER_CASE):
            kind, value = DOUBLE, np.inf
    if kind == INTEGER and stop < end:  # A space after a whole number makes it a double.
        kind = DOUBLE
    return kind, -value if is_negative else value


@step
def read_plain(text: Any, at: int, point: int) -> tuple[int, float, int]:
    """The quick way for a number such as -12.345: its kind, its value and where it ends.

    The kind is TEXT if there is no such number, or if it is too long.
    """
    is_negative = peek(text, at) == _MINUS
    at += is_negative
    first, whole, decimals, kind = at, 0, 0, INTEGER
    while _ZERO <= peek(text, at) <= _ZERO + 9:
        whole = 10 * whole + (peek(text, at) - _ZERO)
        at += 1
    count = at - first
    if peek(text, at) == point:
        at += 1
        first, kind = at, DOUBLE
        while _ZERO <= peek(text, at) <= _ZERO + 9:
            whole = 10 * whole + (peek(text, at) - _ZERO)
            at += 1
        decimals = at - first
    if not 0 < count + decimals <= _MOST_PLAIN_DIGITS:
        return TEXT, 0.0, at
    sign = 1.0 - 2.0 * is_negative
    if kind == INTEGER and whole <= _LARGEST_INTEGER:
        return INTEGER, sign * whole, at
    kind, digits = DOUBLE, extend(float(whole))
    if whole >= _EXACT_BELOW:
        kind = DOUBLE | LOSSY
        digits = extend(float(whole & ~_LOW_BITS)) + extend(float(whole & _LOW_BITS))
    return kind, sign * narrow(digits / extend(_POWERS_OF_TEN[decimals])), at
