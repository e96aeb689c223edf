"""The SVD of a diagonal matrix of `poles` whose first row is `weights` (Gu and Eisenstat 1995).

Its squared values x are the roots of the secular equation, 1 + sum(weight² / (pole² - x)) = 0. A
root is kept as its nearest pole, the origin, and as its offset from that pole's square. So its gap
to every pole has all its digits. Arrays of poles are padded to whole `LANES`, with weights of 0.
"""

import math
from typing import Any

from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.reflector import total
from rport._kernels.simd import LANES, load, peek, poke, splat, store, where

_EPS = 2.0**-52
_MOST_STEPS = 400  # Five are usual, and halving alone would need fewer than 200.


@borrowing_kernel
def find_roots(poles: Any, weights: Any, origins: Any, offsets: Any, start: int, stop: int) -> None:
    """Root j lies above pole j. The poles increase from 0.

    Each step solves a model with only the two poles around the root: the "middle way" of Li (1993),
    "Solving secular equations stably and efficiently". A step out of bounds halves them instead.
    """
    for j in range(start, stop):
        origin, is_last = peek(poles, j), j + 1 == len(origins)
        if is_last:  # A pole of no weight stands in for the one above.
            squares = splat(0.0)
            for k in range(0, len(poles), LANES):
                squares += load(weights, k) * load(weights, k)
            other = 2 * total(squares)
        else:
            other = (peek(poles, j + 1) - origin) * (peek(poles, j + 1) + origin)
        low, x, high = 0.0, other / 2, other
        for steps in range(_MOST_STEPS):
            value, size, near, far = _evaluate(poles, weights, origin, x)
            if steps == 0 and value < 0 and not is_last:
                origin, other, x, high = peek(poles, j + 1), -other, -x, 0.0
            if other < 0:
                near, far = far, near
            low, high = (x, high) if value < 0 else (low, x)
            better = _model_root(x, other, value, near, far)
            is_inside = low < better < high
            if abs(value) <= 4 * _EPS * size or high - low <= 2 * _EPS * abs(x):
                x = better if is_inside else x
                break
            x = better if is_inside else (low + high) / 2
        poke(origins, j, origin)
        poke(offsets, j, x)


@step
def _gaps(poles: Any, origin: float, offset: float) -> Any:
    return (poles - splat(origin)) * (poles + splat(origin)) - splat(offset)


@step
def _evaluate(poles: Any, weights: Any, origin: float, x: float) -> tuple[float, ...]:
    """The function, the size of its terms, and its slopes from the poles below x and above x."""
    zero = value = size = below = above = splat(0.0)
    for k in range(0, len(poles), LANES):
        ratio = load(weights, k) / _gaps(load(poles, k), origin, x)
        term, slope = ratio * load(weights, k), ratio * ratio
        value, size = value + term, size + abs(term)
        below += where(term < zero, slope, zero)
        above += where(term < zero, zero, slope)
    return 1 + total(value), 1 + total(size), total(below), total(above)


@step
def _model_root(x: float, other: float, value: float, near: float, far: float) -> float:
    """Between poles at 0 and at `other`, which give the slopes `near` and `far` at x."""
    near_weight, far_weight = near * x * x, far * (other - x) * (other - x)
    constant = value + near * x - far * (other - x)
    shifted = constant * other + far_weight
    root = math.sqrt(
        (shifted - near_weight) * (shifted - near_weight) + 4 * near_weight * far_weight
    )
    if shifted + near_weight > 0:
        return 2 * near_weight * other / (shifted + near_weight + root)
    return (shifted + near_weight - root) / (2 * constant)


@borrowing_kernel
def fit_weights(poles: Any, origins: Any, offsets: Any, out: Any, start: int, stop: int) -> None:
    """The squared weights for which the roots are exact, which makes the vectors orthogonal."""
    last = len(origins) - 1
    for k in range(start, stop, LANES):
        own = load(poles, k)
        product = abs(_gaps(own, peek(origins, last), peek(offsets, last)))
        for j in range(last):
            lower, upper = splat(peek(poles, j)), splat(peek(poles, j + 1))
            beyond = where(lower < own, lower, upper)
            gaps = _gaps(own, peek(origins, j), peek(offsets, j))
            product *= gaps / ((own - beyond) * (own + beyond))
        store(out, k, product)


@borrowing_kernel
def make_vectors(
    poles: Any, numerators: Any, origins: Any, offsets: Any, fixed: int, out: Any
) -> None:
    """A unit vector for each root, along numerators / gaps, with -1 at `fixed` if there is one."""
    width = len(poles)
    for j in range(len(out)):
        squares = splat(0.0)
        for k in range(0, width, LANES):
            part = load(numerators, k) / _gaps(load(poles, k), peek(origins, j), peek(offsets, j))
            store(out, j * width + k, part)
            squares += part * part
        if fixed >= 0:
            poke(out, j * width + fixed, -1.0)
        factor = splat(1 / math.sqrt(total(squares) + (fixed >= 0)))
        for k in range(j * width, (j + 1) * width, LANES):
            store(out, k, load(out, k) * factor)
