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
    bit_of,
    copy_to_columns,
    count_move,
    earliest,
    exact_square,
    fetch_ahead,
    latest,
    list_awake,
    note_drift,
    rough_squares,
    square_to_all,
)
from rport._kernels.jit import step
from rport._kernels.rows import load_first, lowest_bit
from rport._kernels.simd import LANES, bits, load, peek, poke, splat, store


@step
def optimal_transfer(x: Any, run: Any, start: int, stop: int) -> None:
    """Move each row to the best of all clusters, or remember the runner-up.

    It ends early once n steps in a row have moved nothing.
    """
    n, k = len(x), len(run.clusters)
    clusters, joins, squares, now = run.clusters, run.joins, run.squares, run.now[0]
    for i in range(start, stop):
        now.quiet += 1
        own, rival = np.int64(peek(run.labels, i)), np.int64(peek(run.seconds, i))
        for block in range(0, k, LANES):
            store(squares, block, square_to_all(x, i, run.columns, block))
        cost = peek(squares, rival) * peek(joins, rival)
        second = rival
        for block in range(0, k, LANES):
            # No cluster outside this mask can pass the test below.
            hopeful = bits(load(squares, block) * load(joins, block) <= splat(cost))
            hopeful &= ~(bit_of(own, block) | bit_of(second, block))
            while hopeful:
                other = block + lowest_bit(hopeful)
                hopeful &= hopeful - 1
                live = i + 1 < max(clusters[own].live_until, clusters[other].live_until)
                if live and peek(squares, other) < cost / peek(joins, other):
                    cost = peek(squares, other) * peek(joins, other)
                    rival = other
        if clusters[own].members == 1:
            poke(run.wake_at, i, -math.inf)
        elif cost >= peek(squares, own) * clusters[own].leave:
            poke(run.seconds, i, rival)
            margin = _margin(clusters, own, peek(squares, own), rival, peek(squares, rival))
            poke(run.wake_at, i, margin + earliest(now))
        else:
            _transfer(x, run, i, own, rival, i + 1 - n)
            for side in range(2):
                each = rival if side else own
                clusters[each].live_until = n + i + 1
                copy_to_columns(run.centres, each, run.columns)
        if now.quiet == n:
            return


@step
def quick_transfer(x: Any, run: Any, start: int, stop: int) -> int:
    """Swap rows with their runners-up, for one block at most, and return the next row."""
    n = len(x)
    clusters, joins, now = run.clusters, run.joins, run.now[0]
    began = latest(now)
    horizon = math.inf if now.steps + start < now.awake_until else began + now.headroom
    for turn in range(list_awake(run.wake_at, start, stop, horizon, run.awake)):
        i = int(peek(run.awake, turn))
        fetch_ahead(x, run.awake, turn)
        own, rival = np.int64(peek(run.labels, i)), np.int64(peek(run.seconds, i))
        near, far = rough_squares(x, i, run.centres, own, rival)
        margin = _margin(clusters, own, near, rival, far)
        poke(run.wake_at, i, margin + earliest(now))
        if margin > TINY:
            continue
        taken = now.steps + i + 1
        changed = taken < max(clusters[own].changed_until, clusters[rival].changed_until)
        if not changed or clusters[own].members == 1:
            continue
        limit = near * clusters[own].leave / peek(joins, rival)
        if far <= limit * SLACK + TINY**2 and limit <= far * SLACK + TINY**2:
            # Too close for the rough sums to call.
            far = exact_square(x, i, run.centres, rival)
            limit = exact_square(x, i, run.centres, own) * clusters[own].leave / peek(joins, rival)
        if far < limit:
            _transfer(x, run, i, own, rival, taken)
            clusters[own].live_until = clusters[rival].live_until = n + 1
            now.last_move = taken
            if latest(now) > horizon or now.awake_until == taken + n:
                now.headroom = 2 * (latest(now) - began)
                return i + 1
    now.headroom = max(0.9 * now.headroom, 1.5 * (latest(now) - began))
    return stop


@step
def reweigh(clusters: Any, joins: Any, a: int) -> bool:
    """Set the weights for a cluster's size. Tell whether the bounds on them had to change."""
    cluster = clusters[a]
    members = cluster.members
    cluster.leave = members / (members - 1)
    poke(joins, a, members / (members + 1))
    if cluster.floor <= members <= 4 * cluster.floor:
        return False
    floor = cluster.floor = max(members / 2, 1.0)
    cluster.most_leave = math.sqrt(1 + 1 / max(floor - 1, 1.0)) * SLACK
    cluster.least_join = math.sqrt(floor / (floor + 1)) / SLACK
    return True


@step
def _transfer(x: Any, run: Any, i: int, source: int, target: int, taken: int) -> None:
    n, p = x.shape
    centres, now = run.centres, run.now[0]
    for side in range(2):
        a, change = (target, 1.0) if side else (source, -1.0)
        cluster = run.clusters[a]
        before, after = splat(cluster.members), splat(cluster.members + change)
        for j in range(0, p, LANES):
            at = a * centres.shape[1] + j
            row = load_first(x, i * p + j, p - j) * splat(change)
            store(centres, at, (load(centres, at) * before + row) / after)
        cluster.members += change
        cluster.changed_until = taken + n
        if reweigh(run.clusters, run.joins, a):
            now.awake_until = taken + n
        note_drift(centres, run.anchors, a, cluster.most_leave, now)
    poke(run.labels, i, target)
    poke(run.seconds, i, source)
    poke(run.wake_at, i, -math.inf)
    now.quiet = 0
    count_move(centres, run.anchors, now)


@step
def _margin(clusters: Any, own: int, near: float, rival: int, far: float) -> float:
    return math.sqrt(far) * clusters[rival].least_join - math.sqrt(near) * clusters[own].most_leave
