"""Bounds on the squared distances from rows to centres, from a 16-bit copy of a wide table.

In many columns every move of a centre wakes most rows, and k-means waits for memory. The copy is a
quarter of the size. With a row y and a centre z taken from a common origin, the square is
|y|^2 + |z|^2 - 2 y.z, and only the product is estimated, from the rounded row and centre. By
Cauchy and Schwarz, its error is at most the length of each one's rounding times that of the other,
plus that of a short sum in single precision. A choice that the bounds leave open is made by R's own
sums.
"""

import math
from typing import Any, NamedTuple

from rport._kernels.centres import SLACK, TINY
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.numba_private import compact
from rport._kernels.rows import lane_max, lane_sum, load_first
from rport._kernels.shorts import MOST, RUN, store_shorts
from rport._kernels.simd import LANES, load, splat

LARGEST = 1e100  # For values below this, no bound comes near `NO_CENTRE`.
NO_CENTRE = 1e300  # The squared length that pads the list of centres.
_TO_WHOLE = 1.5 * 2.0**52  # Adding this and taking it away rounds to a whole number.
_DOUBT = SLACK - 1  # Of |y|^2 + |z|^2: far more than all the rounding in double precision.
_SINGLE_ROUNDING = 2.0**-24
# The facts of a row or a centre: the size of its steps, its squared length, a bound on its length
# that holds after rounding too, and one on its rounding. A row's are doubled, but for the square.
STEP, SQUARE, LENGTH, ERROR = range(4)
FACTS = 4
# A centre's further facts are its cluster's weights.
JOIN, LEAVE, LEAST_JOIN, MOST_LEAVE = range(FACTS, LANES)


class Screen(NamedTuple):
    """The rounded table, and one run's centres. Rows are padded with zeros to whole vectors."""

    origin: Any
    rows: Any  # int16: each row, less the origin, in steps of its own.
    facts: Any  # rows x FACTS
    centres: Any  # Like `rows`. Their number is padded too, as in the next six.
    widest: Any  # Each one's largest value, less the origin.
    centre_facts: Any  # centres x LANES
    by_fact: Any  # Its transpose.
    lows: Any  # The least that the square can be from the row at hand to each centre,
    highs: Any  # and the most.
    sums: Any  # float32: products whose lanes are yet to be added up.
    batch: Any  # Eight rows' turns, numbers, clusters and runners-up.
    batch_facts: Any  # A vector for each fact of those rows, then of each of their two centres.


@borrowing_kernel
@compact
def round_rows(x: Any, start: int, stop: int, origin: Any, rows: Any, facts: Any) -> None:
    """Fill these rows of a screen's `rows` and `facts`."""
    # Each run's sum is rounded and added, and four folds follow.
    relative_error = (rows.shape[1] // RUN + 8) * _SINGLE_ROUNDING
    for i in range(start, stop):
        size, tally = _round_row(x, i, origin, rows)
        square, error = _measures(size, tally)
        length = math.sqrt(square) + error
        facts[i, STEP], facts[i, SQUARE], facts[i, LENGTH] = 2 * size, square, 2 * length * SLACK
        facts[i, ERROR] = 2 * (error + relative_error * length) * SLACK


@step
def round_centre(screen: Any, run: Any, a: int) -> None:
    size, tally = _round_row(run.centres, a, screen.origin, screen.centres)
    note_centre(screen, run.clusters[a], a, size, tally)


@step
def step_after_move(screen: Any, i: int, a: int, before: float, after: float) -> float:
    """A step for centre a once row i has joined or left. Too small a one costs only time."""
    row = screen.facts[i, STEP] * (MOST / 2)
    return _step_for((screen.widest[a] * before + row) / after)


@step
def new_tally() -> Any:
    """Each lane's largest value, sum of squares, and sum of squared roundings in steps."""
    return splat(0.0), splat(0.0), splat(0.0)


@step
def round_lanes(values: Any, size: float, out: Any, at: int, tally: Any) -> Any:
    """Write eight values in whole steps, and return the tally with them."""
    widest, squares, errors = tally
    steps = values * splat(1 / size)
    whole = (max(splat(-MOST), min(steps, splat(MOST))) + splat(_TO_WHOLE)) - splat(_TO_WHOLE)
    store_shorts(out, at, whole)
    lost = steps - whole
    return max(widest, abs(values)), squares + values * values, errors + lost * lost


@step
def note_centre(screen: Any, cluster: Any, a: int, size: float, tally: Any) -> None:
    """Record the facts of a centre that has just been rounded."""
    square, error = _measures(size, tally)
    screen.widest[a] = lane_max(tally[0])
    weights = cluster.join, cluster.leave, cluster.least_join, cluster.most_leave
    for fact, value in enumerate((size, square, math.sqrt(square) + error, error, *weights)):
        screen.centre_facts[a, fact] = screen.by_fact[fact, a] = value


@step
def bounds(y: Any, z: Any, products: Any) -> tuple[Any, Any]:
    """The least and the most that R's squares can be. y and z hold a vector for each fact."""
    squares = y[SQUARE] + z[SQUARE]
    estimate = squares - y[STEP] * z[STEP] * products
    error = y[ERROR] * z[LENGTH] + y[LENGTH] * z[ERROR] + squares * splat(_DOUBT)
    return max(estimate - error, splat(0.0)), estimate + error


@step
def _round_row(x: Any, i: int, origin: Any, out: Any) -> tuple[float, Any]:
    p, widest = x.shape[1], splat(0.0)
    for j in range(0, p, LANES):
        widest = max(widest, abs(load_first(x, i * p + j, p - j) - load(origin, j)))
    size, tally = _step_for(lane_max(widest)), new_tally()
    for j in range(0, p, LANES):
        values = load_first(x, i * p + j, p - j) - load(origin, j)
        tally = round_lanes(values, size, out, i * out.shape[1] + j, tally)
    return size, tally


@step
def _step_for(widest: float) -> float:
    return widest * (1 / MOST) + TINY


@step
def _measures(size: float, tally: Any) -> tuple[float, float]:
    """The squared length, and a bound on the length of the rounding."""
    return lane_sum(tally[1]), math.sqrt(lane_sum(tally[2])) * size + TINY
