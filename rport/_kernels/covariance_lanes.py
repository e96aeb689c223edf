"""R's long double sums of products, copied rounding for rounding in the lanes of vectors.

A long double is held as two doubles. Each lane follows one pair of variables through R's three
roundings to 64 bits: of the deviation, of the product and of the sum. Where doubles cannot tell
which way one of those goes, the pair is left NaN for `covariance.covariances`.

Observations go by bands. Within one, `scale` is a power of two above every partial sum, and a sum
is ``high - 3 * scale + low``. The bias makes the error of each addition to `high` quick to find
(Dekker 1971, "A floating-point technique for extending the available precision"), and `low` stays
under 2^-44 scale. So `low` is summed exactly while products and sums are at least `_SMALL` scale.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rport._kernels.extended import extend, join, narrow
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.numba_private import call_llvm, compact
from rport._kernels.rows import load_first, transpose
from rport._kernels.simd import (
    LANES,
    MASK,
    VECTOR,
    bits,
    fused,
    instruction,
    load,
    peek,
    prefetch,
    splat,
    sqrt,
    store,
    where,
)
from rport._kernels.soft_extended import HALF_PLACE, leading_power, to_last_place, two_sum

BAND = 64
# A panel has a band of eight variables: their deviations' high parts, low parts, and lengths.
_LOWS, _LENGTHS = BAND * LANES, 2 * BAND * LANES
PANEL = _LENGTHS + LANES

_LOW_WORD = 2**32 - 1
# These are shares of a number's leading power of two.
_FIXER = 1.5 * 2.0**-43  # Adding it leaves what lies under the last place in a double's low word.
_NEAR = 8  # A low word under this shows a power of two or, after `_NUDGE`, a tie.
_NUDGE = HALF_PLACE + _NEAR // 2 * 2.0**-95
# These are shares of `scale`.
_SMALL = 2.0**-32
_MOST_LOST = 2.0**-96  # From `low`, when a smaller product is added.
_LEAST_LENGTH = 2.0**-440  # It keeps all these shares from underflow.
_ROUND_UP = 1 + 2.0**-20
_JUST_UNDER_1 = 1 - 2.0**-53


@borrowing_kernel
@compact
def _split_band(x: Any, means: Any, numbers: Any, top: int, height: int, panels: Any) -> None:
    """Fill the panels with a band's deviations. `numbers` lists the variables, in whole panels."""
    for number in range(len(panels)):
        panel, first = panels[number], number * LANES
        mean, squares = load_first(means, first, len(means) - first), splat(0.0)
        for k in range(0, height, LANES):
            transpose(x, numbers, first, top + k, panel, k)
        for at in range(0, height * LANES, LANES):
            variable = peek(numbers, first + at // BAND)  # Its next band has eight cache lines.
            prefetch(x, variable * x.shape[1] + top + BAND + at % BAND)
            high, low = two_sum(load(panel, at), _negated(mean))
            # Just under a power of two, the last place is half the size.
            is_under = (low < splat(0.0)) & (high > splat(0.0))
            is_under |= (low > splat(0.0)) & (high < splat(0.0))
            power = leading_power(where(is_under, high * splat(_JUST_UNDER_1), high))
            store(panel, at, high)
            store(panel, _LOWS + at, to_last_place(low, power))
            squares = fused(high, high, squares)
        store(panel, _LENGTHS, sqrt(squares) * splat(_ROUND_UP) + splat(_LEAST_LENGTH))


@borrowing_kernel
@compact
def add_products(
    pair: Any, start: int, stop: int, same: bool, numbers: Any, panels: Any, sums: Any
) -> None:
    """Carry `sums[part, i, j]` of x's variable i and y's variable j through these observations."""
    (x, x_means, y, y_means), (x_numbers, y_numbers), (x_panels, y_panels) = pair, numbers, panels
    for top in range(start, stop, BAND):
        height = min(BAND, stop - top)
        _split_band(x, x_means, x_numbers, top, height, x_panels)
        if not same:
            _split_band(y, y_means, y_numbers, top, height, y_panels)
        for i in range(0, len(x), 2):
            for j in range(0, i + 1 if same else len(y), LANES):
                x_at, y_at = i // LANES * PANEL + i % LANES, j // LANES * PANEL
                _add_band(x_panels, x_at, y_panels, y_at, height, sums, i * sums.shape[2] + j)


@borrowing_kernel
@compact
def divide_sums(sums: Any, freedom: int, tile: Any) -> None:
    """Fill `tile` with the covariances."""
    for i in range(tile.shape[0]):
        for j in range(tile.shape[1]):
            tile[i, j] = narrow(join(sums[0, i, j], sums[1, i, j]) / extend(freedom))


@step
def _add_band(x: Any, x_at: int, y: Any, y_at: int, height: int, sums: Any, at: int) -> None:
    """For two variables of x, which hides the latency, and a panel of y."""
    below, lengths = at + sums.shape[2], load(y, y_at + _LENGTHS)
    if not bits((load(sums, at) == load(sums, at)) | (load(sums, below) == load(sums, below))):
        return
    a, a_scale = _take(sums, at, splat(peek(x, x_at + _LENGTHS)) * lengths)
    b, b_scale = _take(sums, below, splat(peek(x, x_at + 1 + _LENGTHS)) * lengths)
    for k in range(0, height * LANES, LANES):
        y_high, y_low = load(y, y_at + k), load(y, y_at + k + _LOWS)
        a, a_facts = _add(a, _product(x, x_at + k, y_high, y_low), a_scale)
        b, b_facts = _add(b, _product(x, x_at + k + 1, y_high, y_low), b_scale)
        if bits(_is_small(a_facts, a_scale) | _is_small(b_facts, b_scale)):
            a, b = _checked(a, a_facts, a_scale), _checked(b, b_facts, b_scale)
    _leave(sums, at, a, a_scale)
    _leave(sums, below, b, b_scale)


@step
def _take(sums: Any, at: int, most_added: Any) -> Any:
    """A running sum: `high`, `low`, and the least of the low words that must not be near 0."""
    high, low = load(sums, at), load(sums, at + sums.shape[1] * sums.shape[2])
    scale = leading_power((abs(high) + most_added) * splat(2 * _ROUND_UP))
    biased = splat(3.0) * scale + high
    low += high - (biased - splat(3.0) * scale)
    is_small = (high != splat(0.0)) & (abs(high) < scale * splat(_SMALL))
    return (biased, low, where(is_small, splat(0.0), splat(_JUST_UNDER_1))), scale


@step
def _leave(sums: Any, at: int, total: Any, scale: Any) -> None:
    biased, low, words = total
    coarse = biased - splat(3.0) * scale
    high = coarse + low
    store(sums, at, where(_has_none(words, _LOW_WORD - (_NEAR - 1)), splat(np.nan), high))
    store(sums, at + sums.shape[1] * sums.shape[2], low - (high - coarse))


@step
def _product(x: Any, at: int, y_high: Any, y_low: Any) -> Any:
    """R's product in two parts, its leading power, and the low words that show a doubt of it."""
    x_high, x_low = splat(peek(x, at)), splat(peek(x, at + _LOWS))
    high = x_high * y_high
    rest = fused(x_low, y_high, fused(x_high, y_low, fused(x_high, y_high, _negated(high))))
    nearest = high + rest
    power = leading_power(nearest)
    fixed = fused(power, splat(_FIXER + _NUDGE), rest)
    low = fused(power, splat(-_FIXER), _masked(fixed, ~_LOW_WORD))
    return high, low, power, _least_words(nearest, fixed)


@step
def _add(total: Any, product: Any, scale: Any) -> Any:
    """The new sum, and the leading powers of the product and the sum with what was rounded."""
    (before, low, words), (high, rest, product_power, doubts) = total, product
    biased = before + high
    exact = low + ((high - (biased - before)) + rest)
    nearest = (biased - splat(3.0) * scale) + exact
    power = leading_power(nearest)
    words = _least_words(_least_words(words, doubts), nearest)
    return (biased, to_last_place(exact, power), words), (product_power, power, exact)


@step
def _is_small(facts: Any, scale: Any) -> Any:
    return _least_words(facts[0], facts[1]) < scale * splat(_SMALL)


@step
def _checked(total: Any, facts: Any, scale: Any) -> Any:
    """Give up on a sum that is small, or that a small product has brought near a tie."""
    (biased, low, words), (product_power, power, exact) = total, facts
    is_near_tie = abs(exact - low) + scale * splat(_MOST_LOST) >= power * splat(HALF_PLACE)
    small = scale * splat(_SMALL)
    is_lost = (power < small) | ((product_power < small) & is_near_tie)
    return biased, low, where(is_lost, splat(0.0), words)


def _and(builder: Any, vector: Any, pattern: Any) -> Any:
    integers = ir.VectorType(ir.IntType(64), LANES)
    first = builder.insert_element(integers(None), pattern, ir.IntType(32)(0))
    patterns = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
    return builder.and_(builder.bitcast(vector, integers), patterns)


@intrinsic
def _masked(context: Any, vector: Any, pattern: Any) -> Any:
    """Each lane with only these of its bits."""

    def emit(builder: Any, *values: Any) -> Any:
        return builder.bitcast(_and(builder, *values), VECTOR.llvm)

    return instruction(VECTOR, emit, VECTOR, types.int64)


@intrinsic
def _has_none(context: Any, vector: Any, pattern: Any) -> Any:
    """The lanes that have none of these bits."""

    def emit(builder: Any, *values: Any) -> Any:
        kept = _and(builder, *values)
        return builder.icmp_unsigned("==", kept, kept.type(None))

    return instruction(MASK, emit, VECTOR, types.int64)


@intrinsic
def _least_words(context: Any, a: Any, b: Any) -> Any:
    """The lesser of each pair of unsigned 32-bit words."""

    def emit(builder: Any, *values: Any) -> Any:
        words = ir.VectorType(ir.IntType(32), 2 * LANES)
        operands = (builder.bitcast(value, words) for value in values)
        least = call_llvm(builder, f"llvm.umin.v{2 * LANES}i32", words, *operands)
        return builder.bitcast(least, VECTOR.llvm)

    return instruction(VECTOR, emit, VECTOR, VECTOR)


@intrinsic
def _negated(context: Any, vector: Any) -> Any:
    return instruction(VECTOR, ir.IRBuilder.fneg, VECTOR)
