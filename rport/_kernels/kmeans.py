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
    count_move,
    earliest,
    fetch_ahead,
    fit_headroom,
    latest,
    list_awake,
    note_drift,
    square_tile,
    take_means,
    take_tile,
)
from rport._kernels.extended import extend, narrow
from rport._kernels.hartigan_wong import (
    optimal_transfer,
    quick_transfer,
    reweigh,
    screened_optimal_transfer,
)
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.numba_private import compact
from rport._kernels.reference import by_reference
from rport._kernels.rounded import round_centre
from rport._kernels.rows import load_first
from rport._kernels.screen import FIRST_CREDIT, settle_nearest
from rport._kernels.simd import LANES, lane, load, peek, poke, splat, sqrt, store, where
from rport._kernels.sums_of_squares import (
    explained_squares,
    least_to_explain,
    sort_by_cluster,
    sum_squares,
)

HARTIGAN_WONG, LLOYD, MACQUEEN = range(3)
# A start's stages. Those that end in _DONE follow a pass over the rows; NEAREST_DONE also follows
# a whole quick-transfer stage, and opens the next iteration.
BEGIN, NEAREST, NEAREST_DONE, OPTIMAL, OPTIMAL_DONE, QUICK, QUICK_DONE, END, SUMS = range(9)
# How a start ends, by R's `ifault`.
CONVERGED, EMPTY, OUT_OF_ITERATIONS, OUT_OF_STEPS = 0, 1, 2, 4
STEPS_PER_ROW = 50
# With fewer values in all the centres, a screen pays only where a row meets just two of them.
_LEAST_CENTRE_VALUES = 400
_LARGEST_INT = 2**31 - 1
# A turn is kept short, so that Ctrl-C is soon seen.
_TERMS_PER_TURN = 2**21


@borrowing_kernel
@compact
def advance(
    x: Any,
    seeds: Any,
    starts: Any,
    algorithm: int,
    iter_max: int,
    arrays: Any,
    screen: Any,
    best: Any,
    turns: int,
) -> None:
    """Take up to `turns` turns, each a block of rows or a change of stage.

    Start s has the rows `starts[s]` of `seeds` as centres. `best` keeps the first best start.
    `screen` is for Hartigan-Wong alone. With None, numba leaves out the code that uses it.
    """
    run = by_reference(arrays)
    n, k = len(x), len(run.clusters)
    now, clusters = run.now[0], run.clusters
    span = min(BLOCK, LANES * (1 + _TERMS_PER_TURN // (x.shape[1] * k + 1)))
    last_step = min(STEPS_PER_ROW * n, _LARGEST_INT) - 1
    while turns > 0 and now.start < len(starts):
        turns -= 1
        stage, stop = now.stage, min(now.row + span, n)
        if stage == QUICK:
            stop = min(stop, min(now.last_move + n, last_step) - now.steps)
            now.row = quick_transfer(x, run, screen, now.row, stop)
            if now.steps + now.row == now.last_move + n:
                now.stage = END if k == 2 else NEAREST_DONE
            elif now.steps + now.row == last_step:
                now.stage, now.fault = END, OUT_OF_STEPS
            elif now.row == n:
                now.stage = QUICK_DONE
        elif stage == OPTIMAL:
            if screen is None:
                optimal_transfer(x, run, screen, now.row, stop)
            elif k * x.shape[1] >= _LEAST_CENTRE_VALUES and now.credit >= 0:
                screened_optimal_transfer(x, run, screen, now.row, stop)
            else:
                optimal_transfer(x, run, screen, now.row, stop)
            now.row = stop
            if stop == n or now.quiet == n:
                now.stage = OPTIMAL_DONE
        elif stage == NEAREST:
            if screen is not None:  # noqa: SIM102
                if k * x.shape[1] >= _LEAST_CENTRE_VALUES:
                    settle_nearest(screen, run, now.row, stop)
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
        elif stage == END:
            if algorithm == HARTIGAN_WONG:
                take_means(x, run.labels, run.centres, clusters)
            sort_by_cluster(run, n)
            now.stage, now.row = SUMS, 0
            # MacQueen's centres have drifted from the means by their roundings.
            now.explained = math.nan if algorithm == MACQUEEN else explained_squares(run)
            if now.explained < now.to_beat:  # R's serial sums would be taken for nothing.
                now.row = k * x.shape[1]
                poke(run.squares, 0, math.inf)
        else:
            if now.row < k * x.shape[1]:
                turns -= sum_squares(x, run, algorithm == HARTIGAN_WONG) // BLOCK
            else:
                _conclude(run, by_reference(best))
        if screen is not None:
            if stage == NEAREST_DONE or stage == OPTIMAL_DONE:  # noqa: SIM109
                now.credit = FIRST_CREDIT
            if stage == BEGIN or stage == NEAREST_DONE:  # noqa: SIM109
                for a in range(k):
                    round_centre(screen, run, a)


@step
def _conclude(run: Any, best: Any) -> None:
    """Record how a start ended, and keep it if it is the best so far."""
    (k, p), width = best.centres.shape, run.centres.shape[1]
    now, sums = run.now[0], run.squares
    overall = extend(0.0)
    empty = False
    for a in range(k):
        overall += extend(sums[a])
        empty |= run.clusters[a].members == 0
    best.endings[now.start, 0] = now.fault
    best.endings[now.start, 1] = empty
    to_beat = least_to_explain(now.explained, narrow(overall), len(best.labels), p, k)
    if to_beat > now.to_beat:
        now.to_beat = to_beat
    if now.start == 0 or narrow(overall) < now.least:
        now.least, now.best, now.best_iteration = narrow(overall), now.start, now.iteration
        for i in range(len(best.labels)):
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
        run.clusters[a].join = 1.0  # At first a row simply takes its nearest centre.
        for j in range(0, p, LANES):
            values = load_first(seeds, starts[now.start, a] * p + j, p - j)
            store(run.centres, a * width + j, values)
    for i in range(len(run.wake_at)):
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
        note_drift(run.centres, run.anchors, a, SLACK, now)
        clusters[a].changed_until = 0
        if first and algorithm == HARTIGAN_WONG:
            clusters[a].live_until = len(x) + 1
            clusters[a].floor = 0.0
            reweigh(clusters, a)
            if clusters[a].members == 0:
                now.fault = EMPTY
    advance_clock(run.centres, run.anchors, now)
    now.iteration += 1
    now.row = now.last_move = now.awake_until = 0
    if now.iteration > iter_max:
        now.fault = OUT_OF_ITERATIONS
    now.stage = END if now.fault else OPTIMAL if algorithm == HARTIGAN_WONG else NEAREST


@step
def _to_nearest(x: Any, run: Any, start: int, stop: int, online: bool) -> Any:
    """Give rows to their nearest centres, and return the next row."""
    now = run.now[0]
    began = latest(now)
    horizon = began + now.headroom
    count = list_awake(run.wake_at, start, stop, horizon, run.awake)
    for first in range(0, count, LANES):
        take_tile(x, run.awake, first, run.tile, run.centres, run.squares)
        turn, last = first, min(first + LANES, count)
        while turn < last:
            nearest, seconds, margins = _nearest_two(run.squares, len(run.clusters))
            margins += splat(earliest(now))
            i = own = target = np.int64(0)
            while turn < last and not (online and own != target):
                fetch_ahead(x, run.awake, turn)
                i = np.int64(peek(run.awake, turn))
                own, target = np.int64(peek(run.labels, i)), np.int64(lane(nearest, turn - first))
                poke(run.labels, i, target)
                poke(run.seconds, i, np.int64(lane(seconds, turn - first)))
                poke(run.wake_at, i, lane(margins, turn - first))
                now.last_move |= own != target
                turn += 1
            if online and own != target:
                _follow(x, run, i, own, target)
                if latest(now) > horizon:
                    now.headroom = 2 * (latest(now) - began)
                    return i + 1
                square_tile(run.tile, x.shape[1], run.centres, own, target, run.squares)
    fit_headroom(now, began)
    return stop


@step
def _nearest_two(squares: Any, k: int) -> tuple[Any, Any, Any]:
    """Each lane's nearest and next centre, the earlier on ties and never a NaN, and its margin."""
    nearest = seconds = splat(0.0)
    near = far = splat(math.inf)
    for a in range(k):
        values = load(squares, a * LANES)
        nearer, second = values < near, values < far
        seconds = where(nearer, nearest, where(second, splat(a), seconds))
        far = where(nearer, near, where(second, values, far))
        nearest, near = where(nearer, splat(a), nearest), where(nearer, values, near)
    margins = sqrt(min(far, splat(1e308))) * splat(1 / SLACK) - sqrt(near) * splat(SLACK)
    return nearest, seconds, margins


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
            row, centre = load_first(x, i * p + j, p - j), load(centres, at)
            store(centres, at, centre + (row - centre if side else centre - row) / members)
        note_drift(centres, run.anchors, a, SLACK, now)
    count_move(centres, run.anchors, now)
