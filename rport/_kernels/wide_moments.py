"""`scale.column_moment` for many columns in row-major order.

Vector code prepares a strip's terms, so that the x87 unit has nothing to do but add.
"""

from typing import Any

import numpy as np

from rport._kernels.extended import extend, join, split
from rport._kernels.jit import kernel, step
from rport._kernels.scale import moment_of
from rport._kernels.simd import LANES, load, peek, prefetch, splat, store, where

_GROUP = 6  # As many sums as the x87's registers hold beside a term.
STRIP = 24  # Whole vectors, and whole groups.
_BAND = 16  # Rows that are read side by side. The CPU cannot follow many more.


@kernel
def wide_moment(
    x: Any, p: int, first: int, last: int, center: Any, squared: bool, out: Any
) -> None:
    """Columns first..last-1. A short last strip starts early, so `last` is at least `STRIP`."""
    n, strips = len(x) // p, -((first - last) // STRIP)
    sums, counts = np.zeros(2 * STRIP * strips), np.zeros(STRIP * strips)
    terms = np.empty(_BAND * STRIP)
    for top in range(0, n, _BAND):
        rows = min(_BAND, n - top)
        for strip in range(strips):
            at = strip * STRIP
            left = min(first + at, last - STRIP)
            for j in range(0, STRIP, LANES):
                shift, count = load(center, left + j), load(counts, at + j)
                for i in range(rows):
                    cell = (top + i) * p + left + j
                    prefetch(x, cell + 2 * STRIP)
                    values = load(x, cell) - shift
                    is_present = values == values
                    count += where(is_present, splat(1.0), splat(0.0))
                    values = values * values if squared else values
                    store(terms, i * STRIP + j, where(is_present, values, splat(0.0)))
                store(counts, at + j, count)
            for j in range(0, STRIP, _GROUP):
                _add_group(terms, j, rows, sums, at + j)
    for j in range(first, last):
        strip = (j - first) // STRIP
        at = strip * STRIP + j - min(first + strip * STRIP, last - STRIP)
        out[j] = moment_of(_sum(sums, at), counts[at], squared)


@step
def _add_group(terms: Any, j: int, rows: int, sums: Any, at: int) -> None:
    s0, s1, s2 = _sum(sums, at), _sum(sums, at + 1), _sum(sums, at + 2)
    s3, s4, s5 = _sum(sums, at + 3), _sum(sums, at + 4), _sum(sums, at + 5)
    for k in range(j, rows * STRIP, STRIP):
        s0, s1 = s0 + extend(peek(terms, k)), s1 + extend(peek(terms, k + 1))
        s2, s3 = s2 + extend(peek(terms, k + 2)), s3 + extend(peek(terms, k + 3))
        s4, s5 = s4 + extend(peek(terms, k + 4)), s5 + extend(peek(terms, k + 5))
    _keep(sums, at, s0)
    _keep(sums, at + 1, s1)
    _keep(sums, at + 2, s2)
    _keep(sums, at + 3, s3)
    _keep(sums, at + 4, s4)
    _keep(sums, at + 5, s5)


@step
def _sum(sums: Any, at: int) -> Any:
    return join(peek(sums, 2 * at), peek(sums, 2 * at + 1))


@step
def _keep(sums: Any, at: int, total: Any) -> None:
    sums[2 * at], sums[2 * at + 1] = split(total)
