"""Most of R's covariances without long doubles, eight at a time.

A sum of products is taken almost exactly, by the splitting of Ozaki et al. (2012), "Error-free
transformations of matrix multiplication by using fast routines of matrix multiplication and its
applications". A running error bound (Higham 2002, "Accuracy and stability of numerical
algorithms", 3.3) says how far R's long double sum can lie from it. Where both ends of that range
round to one double, that double is R's. The other cells are left NaN for `covariance.covariances`.

Each variable's deviations are divided by its `unit`, a power of two that brings their length under
1, multiplied by `_STRETCH`, and cut into a high part, which is a multiple of 2^-26, and the rest.
Sums of products of high parts are then multiples of 2^-52 under 2, and so exact. A panel holds
eight variables, with the shape (`PARTS`, observations, 8).
"""

from typing import Any

import numpy as np

from rport._kernels.aligned import aligned_zeros
from rport._kernels.extended import extend, narrow
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.simd import LANES, fused, load, peek, splat, store, where
from rport._kernels.soft_extended import leading_power

# The bound grows with the observations. Beyond so many, it settles too few cells to pay its way.
MOST_OBSERVATIONS = 1500
UNIT, LENGTH, SPREAD = range(3)  # The rows of `sizes`. The length is in units.
PARTS = 3

_HIGH, _LOW, _WHOLE = range(PARTS)
_ROUNDER = 1.5 * 2.0**26  # Adding it rounds to a multiple of 2^-26.
_LONG_ROUNDING = 2.0**-64  # Half a long double's last place, as a share of its leading power.
# More than a partial sum can differ from that of the high parts: 2 sqrt(MOST_OBSERVATIONS) 2^-27.
_MOST_LOW = 2.0**-20
# Stretched, the high parts' sum is at least as large as R's partial sum, unless that is small.
_STRETCH = 1 + 2.0**-8
_MOST_MISSED = _MOST_LOW / (_STRETCH**2 - 1)
_MARGIN = 1 + 2.0**-10  # For terms of second order, and the roundings in the bound itself.
_BAND = 56  # So many observations of two panels stay in the first-level cache.


def work_space() -> Any:
    """What one call of `screen` needs: three vectors of sums for each variable of a panel."""
    return aligned_zeros((LANES, 3, LANES), np.float64)


@borrowing_kernel
def split_deviations(x: Any, means: Any, units: Any, first: int, last: int, panels: Any) -> None:
    """Write variables first..last-1 to their panels."""
    for i in range(first, last):
        panel, lane = i // LANES, i % LANES
        mean, shrink = extend(means[i]), extend(1 / units[i])
        for k in range(x.shape[1]):
            deviation = (extend(x[i, k]) - mean) * shrink
            high = (narrow(deviation) * _STRETCH + _ROUNDER) - _ROUNDER
            # Multiplying by `_STRETCH` itself would round away bits that the low part can hold.
            low = narrow((deviation - extend(high)) + deviation * extend(_STRETCH - 1))
            panels[panel, _HIGH, k, lane] = high
            panels[panel, _LOW, k, lane] = low
            panels[panel, _WHOLE, k, lane] = high + low


@borrowing_kernel
def screen(
    x: Any,
    x_sizes: Any,
    y: Any,
    y_sizes: Any,
    same: bool,
    for_distances: bool,
    sums: Any,
    tile: Any,
) -> None:
    """Fill `tile` with the covariances of two runs of panels, or with NaN where they are in doubt.

    With `same`, x is y, and the cells above the diagonal may be left as they are. With
    `for_distances`, a cell may hold another number that gives R's 1 - correlation.
    """
    n = x.shape[2]
    for i in range(0, LANES * len(x), LANES):
        for j in range(0, i + 1 if same else LANES * len(y), LANES):
            for at in range(0, sums.size, LANES):
                store(sums, at, splat(0.0))
            for top in range(0, n, _BAND):
                x_at, y_at = i * PARTS * n + top * LANES, j * PARTS * n + top * LANES
                height = min(_BAND, n - top)
                # Each pass keeps its sums in the sixteen registers of AVX2.
                for lane in range(0, LANES, 2):
                    _add_with_high(x, x_at + lane, y, y_at, height, sums, lane)
                for lane in range(0, LANES, 4):
                    _add_with_low(x, x_at + lane, y, y_at, height, sums, lane)
            for row in range(i, i + LANES):
                length = _product(x_sizes, row, y_sizes, j, LENGTH)
                unit = _product(x_sizes, row, y_sizes, j, UNIT)
                least, most = _covariance_range(_take(sums, row - i), length, n)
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
def _add_with_high(x: Any, x_at: int, y: Any, y_at: int, height: int, sums: Any, row: int) -> None:
    """Add two variables' products with a panel's high parts."""
    a, b = _take(sums, row), _take(sums, row + 1)
    for k in range(0, LANES * height, LANES):
        y_high = load(y, y_at + k)
        a = _add_product(a, x, x_at + k, y_high)
        b = _add_product(b, x, x_at + k + 1, y_high)
    _leave(sums, row, a)
    _leave(sums, row + 1, b)


@step
def _add_product(sums: Any, x: Any, at: int, y_high: Any) -> Any:
    """`sums` are the exact part, the rest, and the leading powers of the partial sums so far."""
    high, low, powers = sums
    high = fused(splat(peek(x, at)), y_high, high)
    low = fused(splat(peek(x, at + _LOW * LANES * x.shape[2])), y_high, low)
    return high, low, powers + leading_power(high)


@step
def _add_with_low(x: Any, x_at: int, y: Any, y_at: int, height: int, sums: Any, row: int) -> None:
    """Add four variables' products with a panel's low parts."""
    part = LANES * x.shape[2]
    a = b = c = d = splat(0.0)
    for k in range(0, LANES * height, LANES):
        y_low, at = load(y, y_at + _LOW * part + k), x_at + _WHOLE * part + k
        a = fused(splat(peek(x, at)), y_low, a)
        b = fused(splat(peek(x, at + 1)), y_low, b)
        c = fused(splat(peek(x, at + 2)), y_low, c)
        d = fused(splat(peek(x, at + 3)), y_low, d)
    for each, rest in enumerate((a, b, c, d), row):
        high, low, powers = _take(sums, each)
        _leave(sums, each, (high, low + rest, powers))


@step
def _take(sums: Any, row: int) -> Any:
    at = row * sums.shape[1] * LANES
    return load(sums, at), load(sums, at + LANES), load(sums, at + 2 * LANES)


@step
def _leave(sums: Any, row: int, vectors: Any) -> None:
    at = row * sums.shape[1] * LANES
    store(sums, at, vectors[0])
    store(sums, at + LANES, vectors[1])
    store(sums, at + 2 * LANES, vectors[2])


@step
def _covariance_range(sums: Any, length: Any, n: int) -> Any:
    """Two doubles between which R's covariance lies. `length` bounds the sum of |products|."""
    high, low, powers = sums
    # R rounds each partial sum, each product, and the quotient.
    theirs = splat(_LONG_ROUNDING) * (powers + splat(n * _MOST_MISSED) + length + abs(high + low))
    # `low` stays under sqrt(n) 2^-26, and a band's share from `_add_with_low` under half of that.
    # Each is rounded once for a term, and `low` once for a band and a few times besides.
    ours = (1.5 * n + n / _BAND + 16) * 2.0**-53 * np.sqrt(n) * 2.0**-26
    error = (theirs + splat(ours)) * splat(_MARGIN / (n - 1))
    divisor = _STRETCH**2 * (n - 1)  # This is exact.
    share = splat(1 / divisor)
    quotient = high * share
    rest = (fused(quotient, splat(-divisor), high) + low) * share
    return quotient + (rest - error), quotient + (rest + error)


@step
def _product(x_sizes: Any, i: int, y_sizes: Any, j: int, which: int) -> Any:
    return splat(x_sizes[which, i]) * load(y_sizes, which * y_sizes.shape[1] + j)
