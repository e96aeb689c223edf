"""Column sums in R's long double, and the centring and scaling that use them."""

import math
from typing import Any

import numpy as np

from rport._kernels.extended import extend, join, narrow, split
from rport._kernels.jit import HAS_LONG_DOUBLE, borrowing_kernel, kernel, step
from rport._kernels.nan import mark_nan
from rport._kernels.numba_private import compact
from rport._kernels.rows import lane_sum, lanes_below, load_first
from rport._kernels.simd import LANES, load, peek, poke, prefetch, splat, store, where, with_lane
from rport._kernels.soft_extended import add_in_lanes

SUM, MEAN, SPREAD = range(3)  # The spread is the root mean square, with n - 1.
GROUP = 6  # Columns summed side by side, to hide the latency of an 80-bit addition.
# A spread this small, next to the mean or in itself, may be nothing but rounding.
RELATIVE_NOISE, ABSOLUTE_NOISE = 1e-8, 1e-150
_BAND = 64  # Rows whose terms are made ready at once.
_STRIPE = 64 * GROUP  # Columns of row-major input that are taken from top to bottom at once.
# The work space holds a band's terms, and then three vectors for each group of columns.
_TERMS = _BAND * LANES
_HIGH, _LOW, _MISSING, _PER_GROUP = range(0, 4 * LANES, LANES)


def work_space(columns: int) -> Any:
    """What one call of `column_moment` needs."""
    return np.zeros(_TERMS + _PER_GROUP * (columns // GROUP + 1))


@step
def moment_of(total: Any, count: float, kind: int) -> Any:
    if kind == SPREAD:
        return math.sqrt(narrow(total) / (count - 1 if count > 1 else 1.0))
    return narrow(total / extend(count) if kind == MEAN else total)


@borrowing_kernel
@compact
def column_moment(
    x: Any,
    row_step: int,
    column_step: int,
    n: int,
    first: int,
    last: int,
    center: Any,
    kind: int,
    skip_missing: bool,
    work: Any,
    out: Any,
) -> int:
    """R's sum, mean or spread of columns first..last-1 less `center`.

    Between bands of rows a sum has only a double's range. Returns how many results deserve a second
    look: those that are not finite, or that are a spread too small to tell from rounding.
    """
    by_row = row_step > 1
    stripe = min(_STRIPE, last - first) if by_row else GROUP
    for left in range(first, last, stripe):
        for top in range(0, n, _BAND):
            height, corner = min(_BAND, n - top), top * row_step + left * column_step
            later = corner + _BAND * row_step if top + _BAND < n else (left + stripe) * column_step
            ahead = later, np.int64(0), stripe if by_row else _BAND, row_step * column_step
            for j in range(left, min(left + stripe, last), GROUP):
                at, width = corner + (j - left) * column_step, min(GROUP, last - j)
                sums = _TERMS + (j - first) // GROUP * _PER_GROUP
                if by_row:
                    _terms_by_row(x, at, row_step, height, width, center, j, kind, work, sums)
                else:
                    _terms_by_column(x, at, column_step, height, width, center, j, kind, work, sums)
                if HAS_LONG_DOUBLE:
                    ahead = _add_terms(work, height, by_row, sums, x, ahead)
                else:
                    ahead = _add_in_software(work, height, width, by_row, sums, x, ahead)
    doubtful = 0
    for j in range(first, last):
        at = _TERMS + (j - first) // GROUP * _PER_GROUP + (j - first) % GROUP
        missing = peek(work, at + _MISSING)
        moment = moment_of(_take(work, at), n - missing, kind)
        out[j] = moment = moment if skip_missing or missing == 0 else np.nan
        is_noise = (moment <= RELATIVE_NOISE * abs(center[j])) | (moment <= ABSOLUTE_NOISE)
        doubtful += (moment - moment != 0) | ((kind == SPREAD) & is_noise)
    return doubtful


@step
def _terms_by_row(
    x: Any,
    at: int,
    row_step: int,
    height: int,
    width: int,
    center: Any,
    j: int,
    kind: int,
    work: Any,
    sums: int,
) -> None:
    shift, missing = load_first(center, j, width), load(work, sums + _MISSING)
    for i in range(height):
        missing += _put_terms(
            load_first(x, at + i * row_step, width) - shift, kind, work, i * LANES
        )
    store(work, sums + _MISSING, missing)


@step
def _terms_by_column(
    x: Any,
    at: int,
    column_step: int,
    height: int,
    width: int,
    center: Any,
    j: int,
    kind: int,
    work: Any,
    sums: int,
) -> None:
    for column in range(width):
        shift, missing, top = splat(center[j + column]), splat(0.0), at + column * column_step
        for i in range(0, height, LANES):
            values = load_first(x, top + i, height - i) - shift
            values = where(lanes_below(height - i), values, splat(0.0))
            missing += _put_terms(values, kind, work, column * _BAND + i)
        work[sums + _MISSING + column] += lane_sum(missing)


@step
def _put_terms(values: Any, kind: int, work: Any, at: int) -> Any:
    """Store what the values add to their sums, and return 1 for each that is missing."""
    terms = values * values if kind == SPREAD else values
    store(work, at, where(values == values, terms, splat(0.0)))
    return where(values == values, splat(0.0), splat(1.0))


@step
def _fetched(x: Any, ahead: Any) -> Any:
    """Fetch a group's worth of the next band, in the order of memory, and move `ahead` past it.

    `ahead` is a line's start, the place in it, its length and the step to the next.
    """
    line, place, length, apart = ahead
    prefetch(x, line + place)
    prefetch(x, line + place + GROUP - 1)
    place += GROUP
    if place >= length:
        line, place = line + apart, place - length
    return line, place, length, apart


@step
def _add_terms(work: Any, height: int, by_row: bool, sums: int, x: Any, ahead: Any) -> Any:
    """Add a band's terms, and meanwhile fetch as many of the next band's."""
    down, across = (LANES, 1) if by_row else (1, _BAND)
    a, b, c = _take(work, sums), _take(work, sums + 1), _take(work, sums + 2)
    d, e, f = _take(work, sums + 3), _take(work, sums + 4), _take(work, sums + 5)
    for i in range(height):
        ahead = _fetched(x, ahead)
        at = i * down
        a += extend(peek(work, at))
        b += extend(peek(work, at + across))
        c += extend(peek(work, at + 2 * across))
        d += extend(peek(work, at + 3 * across))
        e += extend(peek(work, at + 4 * across))
        f += extend(peek(work, at + 5 * across))
    _leave(work, sums, a)
    _leave(work, sums + 1, b)
    _leave(work, sums + 2, c)
    _leave(work, sums + 3, d)
    _leave(work, sums + 4, e)
    _leave(work, sums + 5, f)
    return ahead


@step
def _add_in_software(
    work: Any, height: int, width: int, by_row: bool, sums: int, x: Any, ahead: Any
) -> Any:
    """`_add_terms` with no 80-bit unit, a column to each lane."""
    high, low = load(work, sums + _HIGH), load(work, sums + _LOW)
    for i in range(height):
        ahead = _fetched(x, ahead)
        terms = load(work, i * LANES) if by_row else splat(0.0)
        if not by_row:
            for column in range(GROUP):
                terms = with_lane(terms, peek(work, column * _BAND + i), column)
        high, low = add_in_lanes(high, low, where(lanes_below(width), terms, splat(0.0)))
    store(work, sums + _HIGH, high)
    store(work, sums + _LOW, low)
    return ahead


@step
def _take(work: Any, at: int) -> Any:
    return join(peek(work, at + _HIGH), peek(work, at + _LOW))


@step
def _leave(work: Any, at: int, total: Any) -> None:
    high, low = split(total)
    poke(work, at + _HIGH, high)
    poke(work, at + _LOW, low)


@kernel
def shift_and_divide(
    x: Any, width: int, by_row: bool, center: Any, scale: Any, start: int, stop: int, out: Any
) -> None:
    """(x - center) / scale on lines start..stop-1 of a matrix's memory, each `width` long."""
    for line in range(start, stop):
        source, target = x[line * width : (line + 1) * width], out[line * width :]
        if by_row:
            for k in range(width):
                target[k] = _standardized(source[k], center[k], scale[k])
        else:
            shift, divisor = center[line], scale[line]
            for k in range(width):
                target[k] = _standardized(source[k], shift, divisor)


@step
def _standardized(value: float, center: float, scale: float) -> float:
    deviation = mark_nan(value - center, value, center)
    return mark_nan(deviation / scale, deviation, scale)
