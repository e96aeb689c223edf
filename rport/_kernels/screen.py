"""The choices of Hartigan-Wong that the bounds of `rounded.py` settle without the table itself."""

import math
from typing import Any

import numpy as np

from rport._kernels.centres import SLACK, TINY_SQUARE, earliest, rough_squares
from rport._kernels.jit import step
from rport._kernels.rounded import FACTS, JOIN, LEAST_JOIN, LEAVE, MOST_LEAVE, bounds
from rport._kernels.rows import bit_count, lane_max, lanes_below, lowest_bit, transpose
from rport._kernels.shorts import RUN, WIDTH, as_singles, keep, products, row_totals, zeros
from rport._kernels.simd import LANES, bits, load, peek, poke, splat, sqrt, store, where

_TURNS, _ROWS, _OWNERS, _RIVALS = range(0, 4 * LANES, LANES)  # The parts of `Screen.batch`.
# Bounds are loose where centres lie much nearer to each other than to the origin. So a screen
# earns a credit for each row, pays for each doubt, and rests for the stage once it is in debt.
FIRST_CREDIT, DOUBT_COST = 256, 4


@step
def bound_all(screen: Any, i: int, k: int) -> None:
    """Fill `lows` and `highs` for row i and k centres."""
    for first in range(0, k, 4):
        _four_products(screen, i, first)
    facts, at = screen.facts, i * FACTS
    y = (
        splat(peek(facts, at)),
        splat(peek(facts, at + 1)),
        splat(peek(facts, at + 2)),
        splat(peek(facts, at + 3)),
    )
    for first in range(0, k, LANES):
        z = _four_vectors(screen.by_fact, first, len(screen.lows))
        low, high = bounds(y, z, row_totals(screen.sums, first))
        store(screen.lows, first, low)
        store(screen.highs, first, high)


@step
def cheapest(screen: Any, own: int) -> tuple[int, bool]:
    """Another cluster that may be the cheapest for that row to join, and whether it surely is."""
    least = splat(math.inf)
    for first in range(0, len(screen.lows), LANES):
        least = min(least, _costs(screen, screen.highs, first, own))
    ceiling = splat(-lane_max(splat(0.0) - least))
    rival = contenders = 0
    for first in range(0, len(screen.lows), LANES):
        mask = bits(_costs(screen, screen.lows, first, own) <= ceiling)
        contenders += bit_count(mask)
        rival = first + lowest_bit(mask) if mask else rival
    return rival, contenders == 1


@step
def tighten(x: Any, run: Any, screen: Any, i: int, own: int, rival: int) -> None:
    """Read row i, and narrow the bounds for its centre and all that may be as cheap as `rival`.

    On a wide table this is several times as quick as R's serial sums.
    """
    clusters = run.clusters
    ceiling = peek(screen.highs, rival) * clusters[rival].join
    for a in range(len(clusters)):
        if a != own and peek(screen.lows, a) * clusters[a].join <= ceiling:
            near, far = rough_squares(x, i, run.centres, own, a)
            _bound_by(screen, own, near)
            _bound_by(screen, a, far)


@step
def _bound_by(screen: Any, a: int, rough: float) -> None:
    poke(screen.lows, a, max(rough / SLACK - TINY_SQUARE, 0.0))
    poke(screen.highs, a, rough * SLACK + TINY_SQUARE)


@step
def settle_nearest(screen: Any, run: Any, start: int, stop: int) -> None:
    """Give rows their two nearest centres where those are sure, and put those rows to sleep."""
    for i in range(start, stop):
        bound_all(screen, i, len(run.clusters))
        nearest, is_first = cheapest(screen, np.int64(-1))
        second, is_second = cheapest(screen, nearest)
        if is_first & is_second:
            poke(run.labels, i, nearest)
            poke(run.seconds, i, second)
            poke(run.wake_at, i, math.inf)


@step
def first_in_doubt(screen: Any, run: Any, turn: int, count: int) -> Any:
    """From `turn` on, the first of `count` awake rows that a quick transfer might move."""
    batch, facts = screen.batch, screen.batch_facts
    rows, owners, rivals = facts[0], facts[1], facts[2]
    while turn < count:
        turn, size = _fill_batch(batch, run, turn, count)
        for at in range(size):
            _two_products(screen, at)
        transpose(screen.facts, batch, _ROWS, 0, rows, 0)
        transpose(screen.centre_facts, batch, _OWNERS, 0, owners, 0)
        transpose(screen.centre_facts, batch, _RIVALS, 0, rivals, 0)
        y = _four_vectors(rows, 0, LANES)
        near = bounds(y, _four_vectors(owners, 0, LANES), row_totals(screen.sums, 0))[1]
        far = bounds(y, _four_vectors(rivals, 0, LANES), row_totals(screen.sums, LANES))[0]
        margins = sqrt(far) * load(rivals, LEAST_JOIN * LANES)
        margins -= sqrt(near) * load(owners, MOST_LEAVE * LANES)
        store(rows, 0, margins + splat(earliest(run.now[0])))
        for at in range(size):
            poke(run.wake_at, peek(batch, _ROWS + at), peek(rows, at))
        stays = far * load(rivals, JOIN * LANES) > near * load(owners, LEAVE * LANES)
        doubtful = ~bits(stays) & ((1 << size) - 1)
        run.now[0].credit += lowest_bit(doubtful) - DOUBT_COST if doubtful else size
        if doubtful:
            return np.int64(peek(batch, _TURNS + lowest_bit(doubtful)))
    return count


@step
def _fill_batch(batch: Any, run: Any, turn: int, count: int) -> tuple[int, int]:
    """List up to eight rows with a cluster that has changed. Return the next turn and the size."""
    clusters, steps, size = run.clusters, run.now[0].steps, 0
    while (turn < count) & (size < LANES):
        i = peek(run.awake, turn)
        own, rival = peek(run.labels, i), peek(run.seconds, i)
        poke(run.wake_at, i, -math.inf)
        poke(batch, _TURNS + size, turn)
        poke(batch, _ROWS + size, i)
        poke(batch, _OWNERS + size, own)
        poke(batch, _RIVALS + size, rival)
        size += steps + i + 1 < max(clusters[own].changed_until, clusters[rival].changed_until)
        turn += 1
    return turn, size


@step
def _two_products(screen: Any, at: int) -> None:
    """Keep the products of a batch's row with its two centres."""
    rows, centres, width = screen.rows, screen.centres, screen.rows.shape[1]
    row = peek(screen.batch, _ROWS + at) * width
    own, rival = peek(screen.batch, _OWNERS + at) * width, peek(screen.batch, _RIVALS + at) * width
    a = b = as_singles(zeros())
    for start in range(0, width, RUN):
        run_a = run_b = zeros()
        for j in range(start, min(start + RUN, width), WIDTH):
            run_a += products(rows, row + j, centres, own + j)
            run_b += products(rows, row + j, centres, rival + j)
        a += as_singles(run_a)
        b += as_singles(run_b)
    keep(screen.sums, at, a)
    keep(screen.sums, LANES + at, b)


@step
def _four_products(screen: Any, i: int, first: int) -> None:
    """Keep row i's products with the four centres from `first` on."""
    rows, centres, width = screen.rows, screen.centres, screen.rows.shape[1]
    a = b = c = d = as_singles(zeros())
    for start in range(0, width, RUN):
        run_a = run_b = run_c = run_d = zeros()
        for j in range(start, min(start + RUN, width), WIDTH):
            row, at = i * width + j, first * width + j
            run_a += products(rows, row, centres, at)
            run_b += products(rows, row, centres, at + width)
            run_c += products(rows, row, centres, at + 2 * width)
            run_d += products(rows, row, centres, at + 3 * width)
        a += as_singles(run_a)
        b += as_singles(run_b)
        c += as_singles(run_c)
        d += as_singles(run_d)
    keep(screen.sums, first, a)
    keep(screen.sums, first + 1, b)
    keep(screen.sums, first + 2, c)
    keep(screen.sums, first + 3, d)


@step
def _costs(screen: Any, squares: Any, first: int, own: int) -> Any:
    """What it costs to join each of eight clusters, with Inf for the row's own."""
    costs = load(squares, first) * load(screen.by_fact, JOIN * len(screen.lows) + first)
    before_own, up_to_own = lanes_below(own - first), lanes_below(own - first + 1)
    return where(before_own, costs, where(up_to_own, splat(math.inf), costs))


@step
def _four_vectors(array: Any, at: int, apart: int) -> Any:
    first, second = load(array, at), load(array, at + apart)
    return first, second, load(array, at + 2 * apart), load(array, at + 3 * apart)
