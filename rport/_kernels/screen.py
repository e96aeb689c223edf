"""Bounds on the squared distances from rows to centres, from a 16-bit copy of a wide table.

In many columns every move of a centre wakes most rows, and k-means waits for memory. The copy is a
quarter of the size. With a row y and a centre z taken from a common origin, the square is
|y|^2 + |z|^2 - 2 y.z, and only the product is estimated. By Cauchy and Schwarz, its error is at
most |z| times the sum of two lengths: that of the row's rounding, and |y| times the relative error
of a sum in single precision. A choice that the bounds leave open is made by R's own sums.
"""

import math
from typing import Any, NamedTuple

from rport._kernels.centres import SLACK, TINY
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.rows import lane_sum, load_first
from rport._kernels.simd import LANES, lane, load, peek, poke, prefetch, splat, store
from rport._kernels.singles import (
    WIDTH,
    load_singles,
    multiply_add,
    store_narrow,
    sum_each,
    zeros,
)

LARGEST = 1e15  # For values below this, no product overflows in single precision.
NO_CENTRE = 1e300  # The squared length that pads the list of centres.
_LEAST_RADIUS = 1e-20  # Covers what underflows in single precision.
_MOST_STEPS = 32767
_TO_WHOLE = 1.5 * 2.0**52  # Adding this and taking it away rounds to a whole number.
_DOUBT = SLACK - 1  # Of |y|^2 + |z|^2: far more than all the rounding in double precision.
# The columns of `Screen.facts`: twice a step's size, |y|^2, and the error for each unit of |z|.
_STEP, _SQUARE, _ERROR = range(3)
FACTS = 3


class Screen(NamedTuple):
    """The rounded table, and one run's centres. Rows are padded with zeros to whole vectors."""

    origin: Any
    rows: Any  # int16: each row, less the origin, in steps of its own.
    facts: Any
    centres: Any  # float32, less the origin. Their number is padded too, as in the next four.
    squares: Any  # |z|^2
    radii: Any  # |z|
    joins: Any  # Each cluster's `join`.
    lows: Any  # The least that it can cost the row at hand to join each cluster.
    products: Any  # That row's products with the centres, and room for a vector more.


@borrowing_kernel
def round_rows(x: Any, start: int, stop: int, origin: Any, rows: Any, facts: Any) -> None:
    """Fill these rows of a screen's `rows` and `facts`."""
    p, width = x.shape[1], rows.shape[1]
    # A lane sums width / 16 products, four folds follow, and the centre was rounded: doubled.
    relative_error = (width // WIDTH + 6) * 2.0**-23
    for i in range(start, stop):
        widest = squares = errors = splat(0.0)
        for j in range(0, p, LANES):
            values = load_first(x, i * p + j, p - j) - load(origin, j)
            widest = max(widest, abs(values))
            squares += values * values
        largest = TINY
        for at in range(LANES):
            largest = max(largest, lane(widest, at))
        size = largest / _MOST_STEPS
        for j in range(0, p, LANES):
            values = load_first(x, i * p + j, p - j) - load(origin, j)
            steps = (values * splat(1 / size) + splat(_TO_WHOLE)) - splat(_TO_WHOLE)
            store_narrow(rows, i * width + j, steps)
            gap = values - steps * splat(size)
            errors += gap * gap
        square = lane_sum(squares)
        error = math.sqrt(lane_sum(errors)) + relative_error * math.sqrt(square) + TINY
        facts[i, _STEP], facts[i, _SQUARE], facts[i, _ERROR] = 2 * size, square, 2 * error * SLACK


@step
def round_centre(screen: Any, run: Any, a: int) -> None:
    """Bring the screen up to date with a cluster that has changed."""
    width, squares = run.centres.shape[1], splat(0.0)
    for j in range(0, width, LANES):
        values = load(run.centres, a * width + j) - load(screen.origin, j)
        store_narrow(screen.centres, a * screen.centres.shape[1] + j, values)
        squares += values * values
    poke(screen.squares, a, lane_sum(squares))
    poke(screen.radii, a, math.sqrt(lane_sum(squares)) + _LEAST_RADIUS)
    poke(screen.joins, a, run.clusters[a].join)


@step
def two_products(screen: Any, i: int, a: int, b: int, later: int) -> tuple[float, float]:
    """Row i's products with two centres, in steps. Row `later` is fetched meanwhile."""
    width = screen.rows.shape[1]
    with_a = with_b = zeros()
    for j in range(0, width, WIDTH):
        prefetch(screen.rows, later * width + j)
        values = load_singles(screen.rows, i * width + j)
        with_a = multiply_add(values, load_singles(screen.centres, a * width + j), with_a)
        with_b = multiply_add(values, load_singles(screen.centres, b * width + j), with_b)
    sums = sum_each(with_a, with_b, with_a, with_b)
    return lane(sums, 0), lane(sums, 1)


@step
def all_products(screen: Any, i: int, k: int) -> None:
    """Row i's products with each of k centres, in steps."""
    centres, width = screen.centres, screen.rows.shape[1]
    for first in range(0, k, 4):
        a = b = c = d = zeros()
        for j in range(0, width, WIDTH):
            values, at = load_singles(screen.rows, i * width + j), first * width + j
            a = multiply_add(values, load_singles(centres, at), a)
            b = multiply_add(values, load_singles(centres, at + width), b)
            c = multiply_add(values, load_singles(centres, at + 2 * width), c)
            d = multiply_add(values, load_singles(centres, at + 3 * width), d)
        store(screen.products, first, sum_each(a, b, c, d))


@step
def bounds(screen: Any, i: int, a: int, product: float) -> tuple[float, float]:
    """The least and the most that R's square from row i to centre a can be."""
    lengths = peek(screen.facts, i * FACTS + _SQUARE) + peek(screen.squares, a)
    square = lengths - peek(screen.facts, i * FACTS + _STEP) * product
    error = peek(screen.facts, i * FACTS + _ERROR) * peek(screen.radii, a) + lengths * _DOUBT
    return max(square - error, 0.0), square + error


@step
def eight_bounds(screen: Any, i: int, first: int) -> tuple[Any, Any]:
    """As `bounds`, for the centres from `first` on."""
    lengths = splat(peek(screen.facts, i * FACTS + _SQUARE)) + load(screen.squares, first)
    square = lengths - splat(peek(screen.facts, i * FACTS + _STEP)) * load(screen.products, first)
    error = splat(peek(screen.facts, i * FACTS + _ERROR)) * load(screen.radii, first)
    error += lengths * splat(_DOUBT)
    return square - error, square + error
