"""The software long double against exact rational arithmetic rounded to 64 bits."""

from fractions import Fraction

import numba
import numpy as np

from rport._kernels import extended, soft_extended


def rounded(x):
    if x == 0:
        return x
    exponent = x.numerator.bit_length() - x.denominator.bit_length()
    exponent -= abs(x) < Fraction(2) ** exponent
    unit = Fraction(2) ** (exponent - 63)
    return round(x / unit) * unit


def samples():
    rng = np.random.default_rng(1)
    for _ in range(100):
        yield rng.normal(size=30) * 10.0 ** rng.integers(-9, 9, 30)
        yield rng.integers(-9, 9, 30) / 10
        yield rng.choice([-1.0, 1.0], 30) * 2.0 ** rng.choice([0, -53, -63, -64, -65, -130], 30)
    yield rng.normal(size=3000)
    yield 0.1 + rng.integers(0, 2, 3000) * 2.0**-45  # Rounding errors that all lean one way.


@numba.njit
def soft_spread(values):
    extend = soft_extended.extend
    total, squares = extend(0.0), extend(0.0)
    for value in values:
        total += extend(value)
    mean = total / extend(len(values))
    for value in values:
        squares += (extend(value) - mean) * extend(value)
    return total, mean, squares


def test_software_long_double_rounds_like_the_hardware():
    for values in samples():
        total = squares = Fraction(0)
        for value in map(Fraction, values):
            total = rounded(total + value)
        mean = rounded(total / len(values))
        for value in map(Fraction, values):
            squares = rounded(squares + rounded(rounded(value - mean) * value))
        got = [Fraction(high) + Fraction(low) for high, low in soft_spread(values)]
        assert got[:2] == [total, mean]
        assert float(got[2]) == float(squares)
        assert extended.long_sum(values) == float(total)
