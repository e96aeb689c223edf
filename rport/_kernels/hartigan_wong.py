"""The two stages of Hartigan and Wong (1979), algorithm AS 136, Applied Statistics 28, 100-108.

A row moves when that lowers the total sum of squares. Steps are counted from the start of the
quick-transfer stage, so those of the optimal-transfer stage before it run from 1 - n to 0.
"""

import math
from typing import Any

import numpy as np

from rport._kernels.centres import (
    SLACK,
    TINY,
    TINY_SQUARE,
    count_move,
    earliest,
    exact_square,
    fetch_ahead,
    fit_headroom,
    latest,
    list_awake,
    note_drift,
    rough_squares,
    square_tile,
    take_tile,
)
from rport._kernels.jit import step
from rport._kernels.rounded import new_tally, note_centre, round_lanes, step_after_move
from rport._kernels.rows import (
    lanes_below,
    load_first,
    load_ints,
    lowest_bit,
    store_ints,
)
from rport._kernels.screen import DOUBT_COST, bound_all, cheapest, first_in_doubt, tighten
from rport._kernels.simd import LANES, bits, lane, load, peek, poke, splat, sqrt, store, where


@step
def optimal_transfer(x: Any, run: Any, screen: Any, start: int, stop: int) -> None:
    """Move each row to the best of all clusters, or remember the runner-up.

    It ends early once n steps in a row have moved nothing.
    """
    n, p = x.shape
    clusters, squares, now = run.clusters, run.squares, run.now[0]
    end = start + n - now.quiet
    all_live_until = 2 * n
    for a in range(len(clusters)):
        all_live_until = min(all_live_until, clusters[a].live_until * (clusters[a].members > 1))
    list_awake(run.wake_at, start, stop, math.inf, run.awake)
    for first in range(start, stop, LANES):
        if first >= end:
            break
        take_tile(x, run.awake, first - start, run.tile, run.centres, squares)
        owners, seconds = load_ints(run.labels, first), load_ints(run.seconds, first)
        done, size = 0, min(stop - first, LANES)
        while done < size:
            rivals, margins, clear = _best_rivals(squares, clusters, owners)
            if first + LANES >= all_live_until:
                clear &= rivals == seconds
            kept = lanes_below(done)
            store_ints(run.seconds, first, where(kept, load_ints(run.seconds, first), rivals))
            margins += splat(earliest(now))
            store(run.wake_at, first, where(kept, load(run.wake_at, first), margins))
            doubtful = ~bits(clear) & ((1 << size) - (1 << done))
            done = size
            while doubtful and first + lowest_bit(doubtful) < end:
                at = lowest_bit(doubtful)
                doubtful &= doubtful - 1
                i, own = first + at, np.int64(lane(owners, at))
                rival, moves = _choose(
                    squares, at, clusters, own, np.int64(lane(seconds, at)), i + 1
                )
                poke(run.seconds, i, rival)
                near, far = peek(squares, own * LANES + at), peek(squares, rival * LANES + at)
                poke(run.wake_at, i, _margin(clusters, own, near, rival, far) + earliest(now))
                if moves:
                    _transfer(x, run, screen, i, own, rival, i + 1 - n)
                    clusters[own].live_until = clusters[rival].live_until = end = n + i + 1
                    all_live_until *= clusters[own].members > 1
                    square_tile(run.tile, p, run.centres, own, rival, squares)
                    done, doubtful = at + 1, 0
    now.quiet = n - max(end - stop, 0)


@step
def _best_rivals(squares: Any, clusters: Any, owners: Any) -> tuple[Any, Any, Any]:
    """Each lane's cheapest other cluster and its margin, and where `_choose` is sure to agree."""
    rivals = near = far = splat(0.0)
    least = next_least = splat(math.inf)
    for a in range(len(clusters)):
        cluster, values, is_own = clusters[a], load(squares, a * LANES), owners == splat(a)
        costs = where(is_own, splat(math.inf), values * splat(cluster.join))
        near = where(is_own, values * splat(cluster.most_leave * cluster.most_leave), near)
        far = where(costs < least, values * splat(cluster.least_join * cluster.least_join), far)
        rivals = where(costs < least, splat(a), rivals)
        next_least = min(next_least, max(least, costs))
        least = min(least, costs)
    margins = sqrt(far) - sqrt(near)
    untied = least * splat(SLACK) + splat(TINY_SQUARE) < next_least
    return rivals, margins, untied & (margins > splat(TINY))


@step
def _choose(
    squares: Any, at: int, clusters: Any, own: int, second: int, number: int
) -> tuple[int, bool]:
    """The published rule, for one lane: the row's runner-up, and whether the row moves there."""
    if clusters[own].members == 1:
        return second, False
    rival, cost = second, peek(squares, second * LANES + at) * clusters[second].join
    for a in range(len(clusters)):
        square, join = peek(squares, a * LANES + at), clusters[a].join
        # The first test is implied by the last, and saves most of its divisions.
        if (square * join <= cost) & (a != own) & (a != second):
            live = number < max(clusters[own].live_until, clusters[a].live_until)
            if live and square < cost / join:
                rival, cost = a, square * join
    return rival, cost < peek(squares, own * LANES + at) * clusters[own].leave


@step
def screened_optimal_transfer(x: Any, run: Any, screen: Any, start: int, stop: int) -> None:
    """As `optimal_transfer`, with R's sums only where the screen's bounds leave a doubt."""
    n, clusters, now = len(x), run.clusters, run.now[0]
    end = start + n - now.quiet
    for i in range(start, stop):
        if i >= end:
            break
        own, second = np.int64(peek(run.labels, i)), np.int64(peek(run.seconds, i))
        bound_all(screen, i, len(clusters))
        rival, sure, moves, near, far = _weigh(screen, clusters, own, second, i + 1)
        now.credit += 1
        if not sure:
            now.credit -= DOUBT_COST
            tighten(x, run, screen, i, own, rival)
            rival, sure, moves, near, far = _weigh(screen, clusters, own, second, i + 1)
        if not sure:
            _square_contenders(x, run, screen, i, own, second)
            rival, moves = _choose(run.squares, np.int64(0), clusters, own, second, i + 1)
            far = peek(screen.lows, rival)
        poke(run.seconds, i, rival)
        poke(run.wake_at, i, _margin(clusters, own, near, rival, far) + earliest(now))
        if moves:
            _transfer(x, run, screen, i, own, rival, i + 1 - n)
            clusters[own].live_until = clusters[rival].live_until = end = n + i + 1
    now.quiet = n - max(end - stop, 0)


@step
def _weigh(screen: Any, clusters: Any, own: int, second: int, number: int) -> Any:
    """The rival, whether the bounds leave no doubt, whether the row moves, and two bounds."""
    rival, sure = cheapest(screen, own)
    sure &= _may_join(clusters, own, second, rival, number) & (clusters[own].members > 1)
    least_near, near = peek(screen.lows, own), peek(screen.highs, own)
    far, most_far = peek(screen.lows, rival), peek(screen.highs, rival)
    leave, join = clusters[own].leave, clusters[rival].join
    moves = most_far * join < least_near * leave
    return rival, sure & (moves | (far * join > near * leave)), moves, near, far


@step
def _may_join(clusters: Any, own: int, second: int, a: int, number: int) -> bool:
    """Whether the published rule weighs cluster a for this row."""
    live = number < max(clusters[own].live_until, clusters[a].live_until)
    return (a != own) & (live | (a == second))


@step
def _square_contenders(x: Any, run: Any, screen: Any, i: int, own: int, second: int) -> None:
    """Put R's squares in the first lane, with Inf for each cluster that row i cannot choose."""
    clusters, ceiling = run.clusters, math.inf
    for a in range(len(clusters)):
        if _may_join(clusters, own, second, a, i + 1):
            ceiling = min(ceiling, peek(screen.highs, a) * clusters[a].join)
    for a in range(len(clusters)):
        is_cheap = peek(screen.lows, a) * clusters[a].join <= ceiling
        contends = is_cheap and _may_join(clusters, own, second, a, i + 1)
        needed = (contends or a == own) and clusters[own].members > 1
        square = exact_square(x, i, run.centres, a, 0.0) if needed else math.inf
        poke(run.squares, a * LANES, square)


@step
def quick_transfer(x: Any, run: Any, screen: Any, start: int, stop: int) -> Any:
    """Swap rows with their runners-up, for one block at most, and return the next row."""
    n = len(x)
    clusters, now = run.clusters, run.now[0]
    began = latest(now)
    horizon = math.inf if now.steps + start < now.awake_until else began + now.headroom
    turn, count = np.int64(0), list_awake(run.wake_at, start, stop, horizon, run.awake)
    while turn < count:
        if screen is None:
            fetch_ahead(x, run.awake, turn)
        elif now.credit >= 0:
            turn = first_in_doubt(screen, run, turn, count)
            if turn == count:
                break
        i = np.int64(peek(run.awake, turn))
        turn += 1
        own, rival = np.int64(peek(run.labels, i)), np.int64(peek(run.seconds, i))
        taken = now.steps + i + 1
        changed = taken < max(clusters[own].changed_until, clusters[rival].changed_until)
        near, far = rough_squares(x, i, run.centres, own, rival)
        margin = _margin(clusters, own, near, rival, far)
        poke(run.wake_at, i, margin + earliest(now))
        if margin > TINY:
            continue
        if not changed or clusters[own].members == 1:
            continue
        limit = near * clusters[own].leave / clusters[rival].join
        if far <= limit * SLACK + TINY_SQUARE and limit <= far * SLACK + TINY_SQUARE:
            # Too close for the rough sums to call.
            far = exact_square(x, i, run.centres, rival, 0.0)
            limit = (
                exact_square(x, i, run.centres, own, 0.0)
                * clusters[own].leave
                / clusters[rival].join
            )
        if far < limit:
            _transfer(x, run, screen, i, own, rival, taken)
            clusters[own].live_until = clusters[rival].live_until = n + 1
            now.last_move = taken
            if latest(now) > horizon or now.awake_until == taken + n:
                now.headroom = 2 * (latest(now) - began)
                return i + 1
    fit_headroom(now, began)
    return stop


@step
def reweigh(clusters: Any, a: int) -> bool:
    """Set the weights for a cluster's size. Tell whether the bounds on them had to change."""
    cluster = clusters[a]
    members = cluster.members
    cluster.leave = members / (members - 1)
    cluster.join = members / (members + 1)
    if cluster.floor <= members <= 4 * cluster.floor:
        return False
    floor = cluster.floor = max(members / 2, 1.0)
    cluster.most_leave = math.sqrt(1 + 1 / max(floor - 1, 1.0)) * SLACK
    cluster.least_join = math.sqrt(floor / (floor + 1)) / SLACK
    return True


@step
def _transfer(x: Any, run: Any, screen: Any, i: int, source: int, target: int, taken: int) -> None:
    n, p = x.shape
    centres, now = run.centres, run.now[0]
    for side in range(2):
        a, change = (target, 1.0) if side else (source, -1.0)
        cluster = run.clusters[a]
        before, after = splat(cluster.members), splat(cluster.members + change)
        if screen is not None:
            size = step_after_move(screen, i, a, cluster.members, cluster.members + change)
            tally, first = new_tally(), a * screen.centres.shape[1]
        for j in range(0, p, LANES):
            at = a * centres.shape[1] + j
            row = load_first(x, i * p + j, p - j) * splat(change)
            centre = (load(centres, at) * before + row) / after
            store(centres, at, centre)
            if screen is not None:  # Here it costs little, as the divisions take so long.
                centre -= load(screen.origin, j)
                tally = round_lanes(centre, size, screen.centres, first + j, tally)
        cluster.members += change
        cluster.changed_until = taken + n
        if reweigh(run.clusters, a):
            now.awake_until = taken + n
        note_drift(centres, run.anchors, a, cluster.most_leave, now)
        if screen is not None:
            note_centre(screen, cluster, a, size, tally)
    poke(run.labels, i, target)
    poke(run.seconds, i, source)
    poke(run.wake_at, i, -math.inf)
    now.quiet = 0
    count_move(centres, run.anchors, now)


@step
def _margin(clusters: Any, own: int, near: float, rival: int, far: float) -> float:
    return math.sqrt(far) * clusters[rival].least_join - math.sqrt(near) * clusters[own].most_leave
