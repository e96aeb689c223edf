"""k-means from one start after another, as a machine that can pause after any block of rows.

Lloyd (1982) and MacQueen (1967) give each row to its nearest centre. Lloyd then takes the means,
while MacQueen moves two centres at once. Hartigan and Wong begin with one such pass.
"""

import math
from typing import Any

import numpy as np

from rport._kernels.centres import (
    BLOCK,
    SLACK,
    advance_clock,
    bit_of,
    copy_to_columns,
    count_move,
    earliest,
    fetch_ahead,
    lane_is,
    latest,
    list_awake,
    note_drift,
    square_to_all,
    take_means,
)
from rport._kernels.extended import extend, narrow
from rport._kernels.hartigan_wong import optimal_transfer, quick_transfer, reweigh
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.rows import lane_min, load_first, lowest_bit
from rport._kernels.simd import LANES, bits, load, peek, poke, splat, store, where

HARTIGAN_WONG, LLOYD, MACQUEEN = range(3)
# A start's stages. Those that end in _DONE come after a whole pass over the rows.
BEGIN, NEAREST, NEAREST_DONE, OPTIMAL, OPTIMAL_DONE, QUICK, QUICK_DONE, END = range(8)
# How a start ends, by R's `ifault`.
CONVERGED, EMPTY, OUT_OF_ITERATIONS, OUT_OF_STEPS = 0, 1, 2, 4
STEPS_PER_ROW = 50


@borrowing_kernel
def advance(
    x: Any, seeds: Any, starts: Any, algorithm: int, iter_max: int, run: Any, best: Any, turns: int
) -> None:
    """Take up to `turns` turns, each a block of rows or a change of stage.

    Start s has the rows `starts[s]` of `seeds` as centres. `best` keeps the first best start.
    """
    n, k = len(x), len(run.clusters)
    now, clusters = run.now[0], run.clusters
    span = block_rows(x.shape[1], k)
    last_step = step_limit(n) - 1
    while turns and now.start < len(starts):
        turns -= 1
        stage, stop = now.stage, min(now.row + span, n)
        if stage == QUICK:
            stop = min(stop, min(now.last_move + n, last_step) - now.steps)
            now.row = quick_transfer(x, run, now.row, stop)
            if now.steps + now.row == now.last_move + n:
                now.stage = END if k == 2 else NEAREST_DONE
            elif now.steps + now.row == last_step:
                now.stage, now.fault = END, OUT_OF_STEPS
            elif now.row == n:
                now.stage = QUICK_DONE
        elif stage == OPTIMAL:
            optimal_transfer(x, run, now.row, stop)
            now.row = stop
            if stop == n or now.quiet == n:
                now.stage = OPTIMAL_DONE
        elif stage == NEAREST:
            now.row = _to_nearest(
                x, run, now.row, stop, algorithm == MACQUEEN and now.iteration > 0
            )
            if now.row == n:
                now.stage = NEAREST_DONE
        elif stage == QUICK_DONE:
            now.stage, now.row, now.steps = QUICK, 0, now.steps + n
        elif stage == OPTIMAL_DONE:
            now.stage = END if now.quiet == n else QUICK
            now.row = now.steps = now.last_move = 0
            for a in range(k):
                clusters[a].live_until -= n
        elif stage == NEAREST_DONE:
            _next_iteration(x, run, algorithm, iter_max)
        elif stage == BEGIN:
            _begin(seeds, starts, run, algorithm)
        else:
            if algorithm == HARTIGAN_WONG:
                take_means(x, run.labels, run.centres, clusters)
            conclude(x, run, algorithm, best)


@borrowing_kernel
def block_rows(p: int, k: int) -> int:
    """The rows in one turn."""
    return max(1, min(BLOCK, 2**24 // (p * k + 1)))


@borrowing_kernel
def step_limit(n: int) -> int:
    return min(STEPS_PER_ROW * n, 2**31 - 1)


@borrowing_kernel
def conclude(x: Any, run: Any, algorithm: int, best: Any) -> None:
    """Record how a start ended, and keep it if it is the best so far."""
    n, p = x.shape
    now, k, width = run.now[0], len(run.clusters), run.centres.shape[1]
    sums = run.squares
    for a in range(k):
        sums[a] = 0.0
    # Each cluster has one running sum. R fills it by columns or by rows, as the algorithm goes.
    group = 1 if algorithm == HARTIGAN_WONG else max(p, 1)
    for first in range(0, p, group):
        for i in range(n):
            own = peek(run.labels, i)
            total = peek(sums, own)
            for j in range(first, first + group):
                gap = peek(x, i * p + j) - peek(run.centres, own * width + j)
                total += gap * gap
            poke(sums, own, total)
    overall = extend(0.0)
    empty = False
    for a in range(k):
        overall += extend(sums[a])
        empty |= run.clusters[a].members == 0
    best.endings[now.start, 0] = now.fault
    best.endings[now.start, 1] = empty
    if now.start == 0 or narrow(overall) < now.least:
        now.least, now.best, now.best_iteration = narrow(overall), now.start, now.iteration
        for i in range(n):
            poke(best.labels, i, peek(run.labels, i) + 1)
        for a in range(k):
            best.sums[a], best.sizes[a] = sums[a], run.clusters[a].members
            for j in range(p):
                poke(best.centres, a * p + j, peek(run.centres, a * width + j))
    now.stage = BEGIN
    now.start += 1


@step
def _begin(seeds: Any, starts: Any, run: Any, algorithm: int) -> None:
    now, k = run.now[0], len(run.clusters)
    p, width = seeds.shape[1], run.centres.shape[1]
    for a in range(k):
        for j in range(0, p, LANES):
            values = load_first(seeds, starts[now.start, a] * p + j, p - j)
            store(run.centres, a * width + j, values)
        copy_to_columns(run.centres, a, run.columns)
    for i in range(len(run.labels)):
        poke(run.labels, i, k)
        poke(run.wake_at, i, -math.inf)
    now.stage, now.fault = NEAREST, CONVERGED
    now.iteration = 1 if algorithm == LLOYD else 0
    now.row = now.quiet = now.last_move = 0
    now.clock = now.drift = now.headroom = 0.0
    advance_clock(run.centres, run.anchors, now)


@step
def _next_iteration(x: Any, run: Any, algorithm: int, iter_max: int) -> None:
    now, clusters = run.now[0], run.clusters
    if algorithm != HARTIGAN_WONG and now.last_move == 0:
        now.stage = END
        return
    first = now.iteration == 0
    if first or algorithm == LLOYD:
        take_means(x, run.labels, run.centres, clusters)
    for a in range(len(clusters)):
        copy_to_columns(run.centres, a, run.columns)
        note_drift(run.centres, run.anchors, a, SLACK, now)
        clusters[a].changed_until = 0
        if first and algorithm == HARTIGAN_WONG:
            clusters[a].live_until = len(x) + 1
            clusters[a].floor = 0.0
            reweigh(clusters, run.joins, a)
            if clusters[a].members == 0:
                now.fault = EMPTY
    advance_clock(run.centres, run.anchors, now)
    now.iteration += 1
    now.row = now.last_move = now.awake_until = 0
    if now.iteration > iter_max:
        now.fault = OUT_OF_ITERATIONS
    now.stage = END if now.fault else OPTIMAL if algorithm == HARTIGAN_WONG else NEAREST


@step
def _to_nearest(x: Any, run: Any, start: int, stop: int, online: bool) -> int:
    """Give rows to their nearest centres, the first on ties, and return the next row."""
    k = len(run.clusters)
    squares, now = run.squares, run.now[0]
    began = latest(now)
    horizon = began + now.headroom
    for turn in range(list_awake(run.wake_at, start, stop, horizon, run.awake)):
        i = int(peek(run.awake, turn))
        fetch_ahead(x, run.awake, turn)
        least = next_least = splat(math.inf)
        for block in range(0, k, LANES):
            values = min(splat(math.inf), square_to_all(x, i, run.columns, block))  # Not NaN.
            store(squares, block, values)
            next_least = min(next_least, max(least, values))
            least = min(least, values)
        near = lane_min(least)
        nearest = _find(squares, k, near, -1)
        far = lane_min(where(lane_is(nearest % LANES), next_least, least))
        poke(run.seconds, i, _find(squares, k, far, nearest))
        margin = math.sqrt(min(far, 1e308)) / SLACK - math.sqrt(near) * SLACK
        poke(run.wake_at, i, margin + earliest(now))
        own = np.int64(peek(run.labels, i))
        poke(run.labels, i, nearest)
        now.last_move |= own != nearest
        if online and own != nearest:
            _follow(x, run, i, own, nearest)
            if latest(now) > horizon:
                now.headroom = 2 * (latest(now) - began)
                return i + 1
    now.headroom = max(0.9 * now.headroom, 1.5 * (latest(now) - began))
    return stop


@step
def _find(squares: Any, k: int, value: float, but: int) -> int:
    """The first centre at this squared distance, other than `but`."""
    found = 0
    for block in range((k - 1) // LANES * LANES, -1, -LANES):
        mask = bits(load(squares, block) == splat(value)) & ~bit_of(but, block)
        found = block + lowest_bit(mask) if mask else found
    return found


@step
def _follow(x: Any, run: Any, i: int, source: int, target: int) -> None:
    """MacQueen's update of the two centres between which row i has moved."""
    p = x.shape[1]
    centres, now = run.centres, run.now[0]
    for side in range(2):
        a, change = (target, 1.0) if side else (source, -1.0)
        run.clusters[a].members += change
        members = splat(run.clusters[a].members)
        for j in range(0, p, LANES):
            at = a * centres.shape[1] + j
            gap = load_first(x, i * p + j, p - j) * splat(change) - load(centres, at) * splat(
                change
            )
            store(centres, at, load(centres, at) + gap / members)
        copy_to_columns(centres, a, run.columns)
        note_drift(centres, run.anchors, a, SLACK, now)
    count_move(centres, run.anchors, now)


@borrowing_kernel
def total_squares(x: Any) -> float:
    """R's long sum, column by column, of the squared distances from the columns' long means."""
    n, p = x.shape
    total, ahead = extend(0.0), extend(0.0)
    mean = 0.0
    # An 80-bit addition is slow, so the next column's mean is summed beside this one's squares.
    for j in range(-1, p):
        here, following = max(j, 0), min(j + 1, p - 1)
        for i in range(n if p else 0):
            gap = peek(x, i * p + here) - mean
            total += extend(gap * gap if j >= 0 else 0.0)
            ahead += extend(peek(x, i * p + following))
        mean, ahead = narrow(ahead / extend(n)), extend(0.0)
    return narrow(total)
