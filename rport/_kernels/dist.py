"""Distances between rows, with one pair in each SIMD lane.

A lane adds up its own pair's columns from left to right, as R does, so the bits are R's. The
rows are first packed into panels: `PANEL` rows at a time, column by column.
"""

import sys
from functools import cache
from typing import Any

import numpy as np

from rport._kernels.jit import kernel, step
from rport._kernels.rows import lowest_bit
from rport._kernels.simd import (
    ALL_LANES,
    LANES,
    bits,
    fused,
    lane,
    load,
    peek,
    poke,
    power,
    splat,
    sqrt,
    store,
    where,
    with_lane,
)

EUCLIDEAN, MAXIMUM, MANHATTAN, CANBERRA, BINARY, MINKOWSKI = range(6)
PANEL = 2 * LANES
TILE = 4  # Rows that meet a panel at once: eight independent sums.
_CACHED = 2**15  # Values of the panels that a tile sweeps before the next tile does.
_TINY = sys.float_info.min
_MOST_PRODUCTS = 16  # For a higher power, `pow` is quicker.
_POW_MARGIN = 1.045  # A remainder that still rounds away at this size is under 0.48 ulp.
_SAFE_POWER = 1e60  # Up to here, and down to its inverse, no remainder underflows or overflows.


@kernel
def pack(
    x: Any, row_step: int, column_step: int, n: int, p: int, start: int, stop: int, packed: Any
) -> bool:
    """Pack the panels of rows start..stop-1. Returns whether all their values are finite."""
    width = min(n, PANEL)
    faults = 0
    for top in range(start, stop, PANEL):
        for k in range(p):
            for i in range(width):
                value = peek(x, min(top + i, n - 1) * row_step + k * column_step)
                poke(packed, top * p + k * width + i, value)
                faults += value - value != 0
    return faults == 0


@step
def row_start(n: int, i: int) -> int:
    """In R's vector of distances, the pair i < j is at ``row_start(n, i) + j``."""
    return (i * (2 * n - i - 3) >> 1) - 1


@step
def _power(base: Any, exponent: float) -> Any:
    """R's power of lanes that are not negative: a product for 2, and otherwise the C library's.

    A small integer power is found to about 100 bits. Unless that lies near halfway between two
    doubles, it rounds as a `pow` does whose error is under 0.52 ulp, such as glibc's.
    """
    if exponent == 2:
        return base * base
    if not (2 < exponent <= _MOST_PRODUCTS and exponent == int(exponent)):
        return power(base, splat(exponent))
    zero = splat(0.0)
    high, low = base, zero
    for _ in range(int(exponent) - 1):
        high, low = high * base, fused(high, base, zero - high * base) + low * base
    result = high + low
    clear = result + (low - (result - high)) * splat(_POW_MARGIN) == result
    in_range = (result > splat(1 / _SAFE_POWER)) & (result < splat(_SAFE_POWER))
    waiting = ~bits((clear & in_range) | (base == zero)) & ALL_LANES
    while waiting:
        at = lowest_bit(waiting)
        result = with_lane(result, lane(base, at) ** exponent, at)
        waiting &= waiting - 1
    return result


@cache
def tile_step(metric: int, gaps: bool) -> Any:
    """The step that measures `TILE` rows against a panel, compiled for one metric alone.

    With `gaps`, values may be NA or infinite, and each lane counts the columns that it used.
    """
    counted = gaps or metric == CANBERRA

    @step
    def add(state: Any, a: Any, b: Any, exponent: float) -> Any:
        total, used, present = state
        zero, one = splat(0.0), splat(1.0)
        if metric == BINARY:
            usable = (a - a) + (b - b) == zero if gaps else zero == zero
            either = where(usable & ((a != zero) | (b != zero)), one, zero)
            both = where(usable & (a != zero) & (b != zero), one, zero)
            return total + (either - both), where(usable, one, used), present + either
        term = a - b
        if metric == EUCLIDEAN:
            term *= term
        elif metric == MINKOWSKI:
            term = _power(abs(term), exponent)
        elif metric == CANBERRA:
            size, term = abs(a) + abs(b), abs(term)
            term = where(size > splat(_TINY), where(term == size, one, term / size), splat(np.nan))
        else:
            term = abs(term)
        if counted:
            used += where(term == term, one, zero)
            term = where(term == term, term, zero)
        return max(total, term) if metric == MAXIMUM else total + term, used, present

    @step
    def finish(state: Any, p: int, exponent: float) -> Any:
        total, used, present = state
        if metric == BINARY:
            total /= max(present, splat(1.0))
        elif counted and metric != MAXIMUM:
            total /= used / splat(p)
        if metric == EUCLIDEAN:
            total = sqrt(total)
        elif metric == MINKOWSKI:
            total = _power(total, 1 / exponent)
        return where(used > splat(0.0), total, splat(np.nan)) if counted else total

    @step
    def tile(packed: Any, n: int, p: int, exponent: float, i: int, j: int) -> Any:
        """Rows i..i+3 against the panel at row j: two vectors for each of the four rows."""
        width = min(n, PANEL)
        rows, panel = (i & -PANEL) * p + (i & PANEL - 1), j * p
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = (splat(0.0), splat(0.0), splat(0.0))
        for _ in range(p):
            left, right = load(packed, panel), load(packed, panel + LANES)
            a, b = splat(peek(packed, rows)), splat(peek(packed, rows + 1))
            c, d = splat(peek(packed, rows + 2)), splat(peek(packed, rows + 3))
            s0, s1 = add(s0, a, left, exponent), add(s1, a, right, exponent)
            s2, s3 = add(s2, b, left, exponent), add(s3, b, right, exponent)
            s4, s5 = add(s4, c, left, exponent), add(s5, c, right, exponent)
            s6, s7 = add(s6, d, left, exponent), add(s7, d, right, exponent)
            rows += width
            panel += width
        return (
            (finish(s0, p, exponent), finish(s1, p, exponent)),
            (finish(s2, p, exponent), finish(s3, p, exponent)),
            (finish(s4, p, exponent), finish(s5, p, exponent)),
            (finish(s6, p, exponent), finish(s7, p, exponent)),
        )

    return tile


@cache
def distance_kernel(metric: int, gaps: bool) -> Any:
    return filling_kernel(tile_step(metric, gaps))


def filling_kernel(tile: Any) -> Any:
    """The kernel that fills a rectangle of R's vector of distances, from panel edges on."""

    def fill(
        packed: Any,
        n: int,
        p: int,
        exponent: float,
        top: int,
        bottom: int,
        left: int,
        right: int,
        out: Any,
    ) -> None:
        edge = np.empty(PANEL)
        chunk = PANEL * max(1, _CACHED // max(p, 1) // PANEL)
        for first in range(left, right, chunk):
            for i in range(top, bottom, TILE):
                for j in range(max(first, i - i % PANEL), min(first + chunk, right), PANEL):
                    row = i
                    for low, high in tile(packed, n, p, exponent, i, j):
                        at = row_start(n, row) + j
                        if row < j and j + PANEL <= n:
                            store(out, at, low)
                            store(out, at + LANES, high)
                        else:
                            store(edge, 0, low)
                            store(edge, LANES, high)
                            for k in range(max(0, row + 1 - j), min(PANEL, n - j)):
                                poke(out, at + k, peek(edge, k))
                        row += 1

    return kernel(fill)
