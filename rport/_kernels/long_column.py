"""R's long double sum of one long column, without waiting for each addition in turn.

While a sum stays between two powers of two, its last place is fixed. Adding a term then adds that
term rounded to the last place, so the terms can be rounded side by side. Only a term that lies
halfway depends on the sum: it goes whichever way leaves the sum even.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from rport._kernels.extended import extend, join, split
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.scale import SPREAD, moment_of
from rport._kernels.simd import LANES, bits, instruction, lane, load, splat
from rport._kernels.soft_extended import leading_power

_RUN = 64  # Terms that are taken together: one for each bit of a mask.
# These are shares of the sum's leading power of two.
_LAST_PLACE = 2.0**-63
_MOST_LOW = 2.0**-20  # A low part under this is summed exactly, and cannot hide a power of two.
_COARSE = 2.0**-40  # The grid of a term's high part.
_SAFE_POWER = 1e280  # Up to it, and down to its reciprocal, all these shares are in range.


@borrowing_kernel
def long_column_moment(x: Any, center: float, kind: int) -> float:
    """What `scale.column_moment` gives for one contiguous column."""
    high = low = power = 0.0
    missing, squared = 0, kind == SPREAD
    for start in range(0, len(x), _RUN):
        if start + _RUN <= len(x) and 1 / _SAFE_POWER < power < _SAFE_POWER:
            coarse, fine, reach, odd, above, below = _rounded_run(x, start, center, squared, power)
            room = min(abs(high) - power, 2 * power - abs(high)) - 2 * _MOST_LOW * power
            if reach < room and abs(low) < _MOST_LOW * power:
                place = power * _LAST_PLACE
                turned = _ties_after_odd_sums(odd, above | below, int(low / place) & 1)
                high += coarse
                low += fine + place * (_count(turned & above) - _count(turned & below))
                continue
        total = join(high, low)
        for k in range(start, min(start + _RUN, len(x))):
            value = x[k] - center
            if value == value:
                total += extend(value * value if squared else value)
            else:
                missing += 1
        high, low = split(total)
        power = leading_power(high)
    return moment_of(join(high, low), float(len(x) - missing), kind)


@step
def _rounded_run(x: Any, start: int, center: float, squared: bool, power: float) -> Any:
    """A run's terms, each rounded to the last place, with ties to even.

    Returns their sum in two parts, a bound on their partial sums, and three masks: the terms that
    became odd, and those that lay half a place above, and below, what they became.
    """
    place = power * _LAST_PLACE
    coarse = fine = sizes = splat(0.0)
    odd = above = below = 0
    for k in range(0, _RUN, LANES):
        terms = load(x, start + k) - splat(center)
        if squared:
            terms = terms * terms
        high = _to_multiple(terms, power * _COARSE)
        low = _to_multiple(terms - high, place)
        lost = (terms - high) - low
        coarse, fine, sizes = coarse + high, fine + low, sizes + abs(terms)
        odd |= bits(_to_multiple(low, 2 * place) != low) << k
        above |= bits(lost == splat(place / 2)) << k
        below |= bits(lost == splat(-place / 2)) << k
    total = _lane_sum(coarse)
    reach = (_lane_sum(sizes) + abs(total)) / 2  # The positive terms' sum, or the negative ones'.
    return total, _lane_sum(fine), reach, odd, above, below


@step
def _ties_after_odd_sums(odd: int, ties: int, starts_odd: int) -> int:
    """The ties that meet an odd sum. Each tie leaves the sum even, and each odd term flips it."""
    flips = odd
    for shift in (1, 2, 4, 8, 16, 32):
        flips ^= flips << shift
    # A bit that is added just after one tie is carried up to the next.
    carried = np.uint64(~ties) + np.uint64((ties & flips) << 1 | starts_odd)
    return int((flips ^ np.int64(carried)) & ties)


@step
def _to_multiple(values: Any, grid: float) -> Any:
    rounder = splat(1.5 * 2.0**52 * grid)
    return (values + rounder) - rounder


@step
def _lane_sum(v: Any) -> Any:
    first = (lane(v, 0) + lane(v, 1)) + (lane(v, 2) + lane(v, 3))
    return first + ((lane(v, 4) + lane(v, 5)) + (lane(v, 6) + lane(v, 7)))


@intrinsic
def _count(context: Any, mask: Any) -> Any:
    """The bits that are set."""
    return instruction(types.int64, lambda builder, mask: builder.ctpop(mask), types.int64)
