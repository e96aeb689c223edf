"""How R writes doubles.

The numbers of a vector, or of a matrix's column, share one style: the fewest digits that show
each of them to `digits` significant digits, in fixed notation unless scientific is narrower.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rport._core.options import settings
from rport._core.types import Floats, Ints

_NA_PAYLOAD = 1954  # The low bits of an NA that came from R.
_RELIABLE = 15  # Decimal digits that survive a trip through a double.
_BLOCK = 2**15
_POWERS = np.array([float(f"1e{power}") for power in range(-400, 401)])
_digits: ContextVar[int | None] = ContextVar("digits", default=None)
_scipen: ContextVar[int | None] = ContextVar("scipen", default=None)


class Style(NamedTuple):
    width: int
    decimals: int
    scientific: bool

    def write(self, values: Floats, na: str = "NA") -> list[str]:
        """The numbers in this style, without padding."""
        pattern = f"%.{self.decimals}{'e' if self.scientific else 'f'}"
        return [
            pattern % (value + 0.0) if value - value == 0 else _non_finite(value, na)
            for value in values.tolist()
        ]


def format_numbers(values: Any, digits: int | None = None, nsmall: int = 0) -> list[str]:
    """R's ``format`` of doubles: strings of one width."""
    values = np.asarray(values, dtype=np.float64).ravel()
    (style,) = styles(values[:, None], digits, nsmall)
    return [text.rjust(style.width) for text in style.write(values)]


def format_each(values: Any, digits: int | None = None) -> list[str]:
    """R's ``format`` of each number on its own."""
    row = np.asarray(values, dtype=np.float64).reshape(1, -1)
    return [style.write(row[:, j])[0] for j, style in enumerate(styles(row, digits))]


def default_digits() -> int:
    """The digits given to the `print` that is running, or else those of the options."""
    return _digits.get() or settings.digits


@contextmanager
def using_digits(digits: int | None) -> Iterator[None]:
    """Set `default_digits` for this thread alone."""
    token = _digits.set(digits or _digits.get())
    try:
        yield
    finally:
        _digits.reset(token)


@contextmanager
def using_scipen(scipen: int) -> Iterator[None]:
    """Overrule the option `scipen` for this thread alone."""
    token = _scipen.set(scipen)
    try:
        yield
    finally:
        _scipen.reset(token)


def _penalty() -> int:
    """How many columns wider than scientific notation fixed notation may be."""
    scipen = _scipen.get()
    return settings.scipen if scipen is None else scipen


def styles(
    values: Floats, digits: int | None = None, nsmall: int = 0, na: str = "NA"
) -> list[Style]:
    """The style of each column of a matrix."""
    digits = digits or default_digits()
    rows, columns = values.shape
    step = max(1, _BLOCK // max(1, min(rows, 256)))
    found = []
    for first in range(0, columns, step):
        part = values[:, first : first + step]
        needs = _Needs(part.shape[1], digits, len(na))
        height = max(1, 2 * _BLOCK // part.shape[1])
        # In a large job, a few rows go first: what they ask for settles most of the others.
        head = [0] if values.size > _BLOCK and rows > 8 else []
        for start, stop in pairwise([*head, *range(8 * len(head), rows, height), rows]):
            needs.include(np.ascontiguousarray(part[start:stop].T))
        found += needs.styles(nsmall)
    return found


def is_nan(values: Any) -> Any:
    """Which values are written NaN, and not NA."""
    bits = np.asarray(values, dtype=np.float64).view(np.int64)
    return np.isnan(values) & (bits < 0) & (bits & 0xFFFFFFFF != _NA_PAYLOAD)


class _Needs:
    """What the numbers seen so far ask of each column's style."""

    def __init__(self, columns: int, digits: int, na_width: int) -> None:
        self.digits, self.na_width = digits, na_width
        self.lowest, self.highest = np.zeros((2, columns))
        self.significant = np.ones(columns, dtype=np.int64)
        self.decimals, self.exponent, self.non_finite_width = np.zeros((3, columns), dtype=np.int64)
        self.any_finite = np.zeros(columns, dtype=bool)

    def include(self, block: Floats) -> None:
        """Take in more numbers, with a row of `block` for each column."""
        low, high = block.min(axis=1), block.max(axis=1)
        if np.isfinite(low).all() and np.isfinite(high).all():
            self.any_finite[:] = True
        else:
            block = self._finite_only(block)
            low, high = block.min(axis=1), block.max(axis=1)
        np.minimum(self.lowest, low, out=self.lowest)
        np.maximum(self.highest, high, out=self.highest)

        # Counting digits is slow, so pass over the numbers that cannot ask for more.
        full = self.significant == self.digits
        enough = np.where(full, _power(self.digits - 1 - self.decimals), np.inf)
        if (low >= enough).all():
            return
        size = np.abs(block)
        undecided = size < enough[:, None]
        if self.digits <= _RELIABLE and np.count_nonzero(undecided) > _BLOCK // 16:
            shift = np.where(self.decimals <= 22, _power(self.decimals), np.nan)[:, None]
            with np.errstate(over="ignore"):
                inexact = np.rint(size * shift) / shift != size
            undecided &= inexact | (size >= _power(self.significant - self.decimals)[:, None])
        at = np.flatnonzero(undecided)
        column = at // block.shape[1]
        exponent, significant = _decimal_form(size.ravel()[at], self.digits)
        np.maximum.at(self.significant, column, significant)
        np.maximum.at(self.decimals, column, significant - exponent - 1)
        np.maximum.at(self.exponent, column, np.abs(exponent))

    def styles(self, nsmall: int) -> list[Style]:
        size = np.abs([self.lowest, self.highest])
        exponent = _decimal_form(size.ravel(), self.digits)[0].reshape(size.shape)
        # 99999.7 is 1e+05 to three digits, but fixed notation may still have room for it.
        slack = 0.5 * _power(-np.clip(self.digits - exponent, 0, 27))
        carried = (exponent > 0) & (exponent <= 27) & (_power(exponent) - size > slack)
        integer_width = np.maximum(exponent + 1 - carried, 1)
        negative = self.lowest < 0
        integer_width = np.maximum(integer_width[0] + negative, integer_width[1])
        long_exponent = np.maximum(self.exponent, exponent.max(axis=0)) >= 100
        short = negative + self.significant + (self.significant > 1) + 4 + long_exponent
        scientific = integer_width + self.decimals + (self.decimals > 0) > short + _penalty()
        decimals = np.where(scientific, self.significant - 1, np.maximum(self.decimals, nsmall))
        width = np.where(scientific, short, integer_width + decimals + (decimals > 0))
        width = np.maximum(width * self.any_finite, self.non_finite_width)
        return list(map(Style, width.tolist(), decimals.tolist(), scientific.tolist()))

    def _finite_only(self, block: Floats) -> Floats:
        """Note the room that NA, NaN and Inf take, and put zeros, which ask for none, there."""
        finite = np.isfinite(block)
        self.any_finite |= finite.any(axis=1)
        at = np.flatnonzero(~finite)
        odd = block.ravel()[at]
        widths = np.where(np.isnan(odd) & ~is_nan(odd), self.na_width, 3 + (odd < 0))
        np.maximum.at(self.non_finite_width, at // block.shape[1], widths)
        return np.where(finite, block, 0.0)


def _power(exponent: Any) -> Any:
    return _POWERS[exponent + 400]


def _decimal_form(size: Floats, digits: int) -> tuple[Ints, Ints]:
    """The exponent and the significant digits of numbers from 0 up, once rounded to `digits`."""
    size = np.where(size == 0, 1.0, size)
    exponent = np.floor(np.log10(size)).astype(np.int64)
    significant = np.full(len(size), digits)
    doubtful = np.ones(len(size), dtype=bool)
    if digits <= _RELIABLE:
        scaled = size * _power(np.minimum(digits - 1 - exponent, 308))
        rounded = np.rint(scaled)
        doubtful = np.abs(scaled - rounded) >= 0.5 - scaled * 2.3e-16
        doubtful |= (scaled < _power(digits - 1)) | (rounded >= _power(digits)) | (size < 1e-290)
        for zeros in (8, 4, 2, 1):
            shorter = rounded / 10.0**zeros
            ends_in_zeros = shorter == np.floor(shorter)
            rounded = np.where(ends_in_zeros, shorter, rounded)
            significant -= zeros * ends_in_zeros
    if doubtful.any():
        distinct, inverse = np.unique(size[doubtful], return_inverse=True)
        forms = np.array([_exact_form(value, digits) for value in distinct.tolist()])
        exponent[doubtful], significant[doubtful] = forms[inverse].T
    return exponent, significant


def _exact_form(size: float, digits: int) -> tuple[int, int]:
    """R scales a number in long double before it rounds, which can make a near tie a tie."""
    mantissa, exponent = f"{size:.{digits + 2}e}".split("e")
    if digits > _RELIABLE or not mantissa.endswith("500"):
        mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
        return int(exponent), len(mantissa.replace(".", "").rstrip("0"))
    shift = int(exponent) - digits + 1
    unit = Fraction(10) ** shift
    scaled = _to_64_bits(Fraction(size) / (unit if abs(shift) < 10 else _to_64_bits(unit)))
    kept = str(round(scaled))
    return shift + len(kept) - 1, len(kept.rstrip("0"))


def _to_64_bits(value: Fraction) -> Fraction:
    bits = value.numerator.bit_length() - value.denominator.bit_length()
    unit = Fraction(2) ** (bits - 63 - (value < Fraction(2) ** bits))
    return round(value / unit) * unit


def _non_finite(value: float, na: str) -> str:
    if value == value:
        return "Inf" if value > 0 else "-Inf"
    return "NaN" if is_nan(value) else na
