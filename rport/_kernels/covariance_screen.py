"""Most of R's covariances without long doubles, eight at a time.

A sum of products is taken almost exactly, by the splitting of Ozaki et al. (2012), "Error-free
transformations of matrix multiplication by using fast routines of matrix multiplication and its
applications". A running error bound (Higham 2002, "Accuracy and stability of numerical
algorithms", 3.3) says how far R's long double sum can lie from it. Where both ends of that range
round to one double, that double is R's. The other cells are left NaN for `covariance.covariances`.

Each variable's deviations are divided by its `unit`, a power of two that brings their length under
1, and cut into a high part, which is a multiple of 2^-26, and the rest. Sums of products of high
parts are then multiples of 2^-52 under 2, and so exact. A panel holds eight variables, with the
shape (observations, 2 parts, 8).
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from rport._kernels.extended import extend, narrow
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.simd import LANES, VECTOR, fused, instruction, load, peek, splat, store, where

# The bound grows with the observations. Beyond so many, it settles too few cells to pay its way.
MOST_OBSERVATIONS = 1500
UNIT, LENGTH, SPREAD = range(3)  # The rows of `sizes`. The length is in units.

_ROUNDER = 1.5 * 2.0**26  # Adding it rounds to a multiple of 2^-26.
_LONG_ROUNDING = 2.0**-64  # Half a long double's last place, as a share of its leading power.
# More than a partial sum can differ from that of the high parts: 2 sqrt(MOST_OBSERVATIONS) 2^-27.
_MOST_LOW = 2.0**-20
# So it has a larger leading power only if that of the high parts is near one, or is itself small.
_NEAR_BITS = 6
_MOST_MISSED = 2 ** (_NEAR_BITS + 1) * _MOST_LOW
_MARGIN = 1 + 2.0**-10  # For terms of second order, and the roundings in the bound itself.
_ROWS = 4  # Variables that meet a panel in one pass.


@borrowing_kernel
def split_deviations(x: Any, means: Any, units: Any, first: int, last: int, panels: Any) -> None:
    """Write variables first..last-1 to their panels."""
    for i in range(first, last):
        panel, lane = i // LANES, i % LANES
        mean, shrink = extend(means[i]), extend(1 / units[i])
        for k in range(x.shape[1]):
            deviation = (extend(x[i, k]) - mean) * shrink
            high = (narrow(deviation) + _ROUNDER) - _ROUNDER
            panels[panel, k, 0, lane] = high
            panels[panel, k, 1, lane] = narrow(deviation - extend(high))


@borrowing_kernel
def screen(x: Any, x_sizes: Any, y: Any, y_sizes: Any, for_distances: bool, tile: Any) -> None:
    """Fill `tile` with the covariances of two runs of panels, or with NaN where they are in doubt.

    With `for_distances`, a cell may hold another number that gives R's 1 - correlation.
    """
    n = x.shape[1]
    for i in range(0, LANES * len(x), _ROWS):
        for j in range(0, LANES * len(y), LANES):
            x_at, y_at = (i - i % LANES) * 2 * n + i % LANES, j * 2 * n
            a = b = c = d = (splat(0.0), splat(0.0), splat(0.0))
            for k in range(0, 2 * LANES * n, 2 * LANES):
                high, low = load(y, y_at + k), load(y, y_at + k + LANES)
                a = _add_product(a, x, x_at + k, high, low)
                b = _add_product(b, x, x_at + k + 1, high, low)
                c = _add_product(c, x, x_at + k + 2, high, low)
                d = _add_product(d, x, x_at + k + 3, high, low)
            for row, sums in enumerate((a, b, c, d), i):
                length = _product(x_sizes, row, y_sizes, j, LENGTH)
                unit = _product(x_sizes, row, y_sizes, j, UNIT)
                least, most = _covariance_range(sums, length, n)
                least, most = least * unit, most * unit
                is_settled = least == most
                if for_distances:
                    spread = _product(x_sizes, row, y_sizes, j, SPREAD)
                    is_settled = splat(1.0) - least / spread == splat(1.0) - most / spread
                store(tile, row * tile.shape[1] + j, where(is_settled, least, splat(np.nan)))


@borrowing_kernel
def put_distances(tile: Any, top: int, left: int, spreads: Any, out: Any) -> None:
    """Write 1 - correlation to a dist's values, for a tile's cells above the diagonal."""
    count = len(spreads)
    for i in range(top, min(top + tile.shape[0], count)):
        first, last = max(left, i + 1), min(left + tile.shape[1], count)
        target = out[i * (2 * count - i - 1) // 2 + first - i - 1 :]
        source, others, spread = tile[i - top, first - left :], spreads[first:], spreads[i]
        for k in range(last - first):
            target[k] = 1 - min(max(source[k] / (spread * others[k]), -1.0), 1.0)


@step
def _add_product(sums: Any, x: Any, at: int, y_high: Any, y_low: Any) -> Any:
    """`sums` are the exact part, the rest, and the leading powers of the partial sums so far."""
    high, low, powers = sums
    x_high, x_low = splat(peek(x, at)), splat(peek(x, at + LANES))
    high = fused(x_high, y_high, high)
    low = fused(x_high, y_low, fused(x_low, y_high + y_low, low))
    return high, low, powers + _leading_power(high)


@step
def _covariance_range(sums: Any, length: Any, n: int) -> Any:
    """Two doubles between which R's covariance lies. `length` bounds the sum of |products|."""
    high, low, powers = sums
    # R rounds each partial sum, each product, and the quotient.
    theirs = splat(_LONG_ROUNDING) * (powers + splat(n * _MOST_MISSED) + length + abs(high + low))
    # `low` stays under sqrt(n) 2^-26. It is rounded twice for each term, and a few times besides.
    ours = (2 * n + 16) * 2.0**-53 * np.sqrt(n) * 2.0**-26
    share = splat(1 / (n - 1))
    error = (theirs + splat(ours)) * splat(_MARGIN) * share
    quotient = high * share
    rest = (fused(quotient, splat(1.0 - n), high) + low) * share
    return quotient + (rest - error), quotient + (rest + error)


@step
def _product(x_sizes: Any, i: int, y_sizes: Any, j: int, which: int) -> Any:
    return splat(x_sizes[which, i]) * load(y_sizes, which * y_sizes.shape[1] + j)


@intrinsic
def _leading_power(context: Any, vector: Any) -> Any:
    """Each lane's leading power of two, or the next if the top `_NEAR_BITS` bits are all set."""

    def emit(builder: Any, vector: Any) -> Any:
        integers = ir.VectorType(ir.IntType(64), LANES)
        nudge = integers([1 << (52 - _NEAR_BITS)] * LANES)
        nudged = builder.add(builder.bitcast(vector, integers), nudge)
        exponents = builder.and_(nudged, integers([0x7FF << 52] * LANES))
        return builder.bitcast(exponents, vector.type)

    return instruction(VECTOR, emit, VECTOR)
