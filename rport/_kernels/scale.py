"""Column sums in R's long double, and the centring and scaling that use them."""

from typing import Any

import numpy as np

from rport._kernels.extended import extend, join, narrow, split
from rport._kernels.jit import kernel, step
from rport._kernels.nan import mark_nan
from rport._kernels.simd import peek, prefetch

GROUP = 4  # Columns summed side by side, to hide the latency of an 80-bit addition.
# A spread this small, next to the mean or in itself, may be nothing but rounding.
RELATIVE_NOISE, ABSOLUTE_NOISE = 1e-8, 1e-150
_AHEAD = 24  # Values between a prefetch and its use. The CPU cannot follow a band's many rows.


@step
def term(value: float, center: float, squared: bool) -> tuple[float, int]:
    """What a value adds to its column's sum, and 1 if it is missing."""
    value -= center
    if value != value:
        return 0.0, 1
    return value * value if squared else value, 0


@step
def moment_of(total: Any, count: float, squared: bool) -> Any:
    return (
        np.sqrt(narrow(total) / max(1.0, count - 1)) if squared else narrow(total / extend(count))
    )


@kernel
def column_moment(
    x: Any,
    row_step: int,
    column_step: int,
    n: int,
    first: int,
    last: int,
    band: int,
    center: Any,
    squared: bool,
    out: Any,
) -> int:
    """For columns first..last-1 less `center`: R's mean or, if `squared`, R's root mean square.

    Rows go `band` at a time, so that row-major input is read from memory once. Between bands a
    sum has only a double's range. Returns how many results deserve a second look: those that are
    not finite, or that are a spread too small to tell from rounding.
    """
    sums = np.zeros(3 * (last - first + GROUP))
    for top in range(0, n, band):
        for j in range(first, last, GROUP):
            j1, j2, j3 = min(j + 1, last - 1), min(j + 2, last - 1), min(j + 3, last - 1)
            c0, c1, c2, c3 = center[j], center[j1], center[j2], center[j3]
            at = 3 * (j - first)
            s0, s1 = join(sums[at], sums[at + 1]), join(sums[at + 3], sums[at + 4])
            s2, s3 = join(sums[at + 6], sums[at + 7]), join(sums[at + 9], sums[at + 10])
            for i in range(top, min(top + band, n)):
                row = i * row_step
                prefetch(x, row + j * column_step + _AHEAD)
                t0, m0 = term(peek(x, row + j * column_step), c0, squared)
                t1, m1 = term(peek(x, row + j1 * column_step), c1, squared)
                t2, m2 = term(peek(x, row + j2 * column_step), c2, squared)
                t3, m3 = term(peek(x, row + j3 * column_step), c3, squared)
                s0, s1, s2, s3 = s0 + extend(t0), s1 + extend(t1), s2 + extend(t2), s3 + extend(t3)
                if m0 | m1 | m2 | m3:
                    for offset, missing in enumerate((m0, m1, m2, m3)):
                        sums[at + 3 * offset + 2] += missing
            for offset, total in enumerate((s0, s1, s2, s3)):
                here = at + 3 * offset
                sums[here], sums[here + 1] = split(total)
                if top + band >= n and j + offset < last:
                    out[j + offset] = moment_of(total, n - sums[here + 2], squared)
    doubtful = 0
    for j in range(first, last):
        noise = max(RELATIVE_NOISE * abs(center[j]), ABSOLUTE_NOISE)
        if not np.isfinite(out[j]) or (squared and out[j] <= noise):
            doubtful += 1
    return doubtful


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
