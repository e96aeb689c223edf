"""The centres of one k-means run: distances to them, moving them, and bounds on their drift.

Most rows stay where they are, and a bound proves it without a distance. A row's *margin* is how
far its own centre and a rival may move, together, before the rival could win it. A clock adds up
the widest drift of any centre, twice over. The row sleeps until the clock has gone on by its
margin. Every bound errs on the side of waking, by far more than rounding can, so a sleeping row
is one that the plain algorithm would leave alone.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from rport._kernels.jit import step
from rport._kernels.rows import bit_count, lane_sum, load_first, store_ints, transpose
from rport._kernels.simd import LANES, bits, load, peek, prefetch, splat, store

# A sum of p squares is within p / 2^53 of its true value in any order, or else it underflows.
SLACK = 1 + 2.0**-20
TINY = 1e-150
TINY_SQUARE = TINY**2
_ROUND_UP = 1 + 2.0**-48
_MOVES = 100  # Between anchors: enough to cancel out, and few enough to keep bounds tight.
_HEADROOM_DECAY, _HEADROOM_MARGIN = 0.9, 1.5
BLOCK = 512  # Rows that are searched at once for those that are awake.

CLUSTER = np.dtype(
    [
        ("members", "f8"),
        ("leave", "f8"),  # n / (n - 1): the weight of a squared distance when a row leaves.
        ("join", "f8"),  # n / (n + 1): the weight when a row joins.
        ("floor", "f8"),  # The next two hold while the cluster has this many members or more.
        ("most_leave", "f8"),  # An upper bound on the root of `leave`.
        ("least_join", "f8"),  # A lower bound on the root of `join`.
        ("live_until", "i8"),  # The optimal-transfer row until which it counts as changed.
        ("changed_until", "i8"),  # The quick-transfer step until which it counts as changed.
        ("listed", "i8"),  # Its place while the rows are sorted by cluster.
    ]
)
NOW = np.dtype(
    [
        *[(name, "i8") for name in ("start", "stage", "row", "iteration", "fault")],
        *[(name, "i8") for name in ("steps", "last_move", "quiet", "moves", "awake_until")],
        *[(name, "i8") for name in ("best", "best_iteration")],
        *[(name, "f8") for name in ("clock", "drift", "headroom", "least", "explained")],
        ("credit", "i8"),  # Roughly, the rows' worth of time that a screen has saved in this stage.
        ("to_beat", "f8"),  # A start that explains less has lost, to one here or elsewhere.
    ]
)

# For each mask, its lanes in order. Storing them packs a list without a branch.
_IS_CLEAR = (~np.arange(2**LANES)[:, None] >> np.arange(LANES)) & 1
_LANES_OF = np.argsort(_IS_CLEAR, kind="stable").astype(np.float64)


class Run(NamedTuple):
    """Everything that a run changes. Rows of centres are padded with zeros to whole vectors."""

    centres: Any  # k x padded p
    anchors: Any  # The centres when the clock last advanced.
    tile: Any  # Eight rows, as one vector for each column.
    squares: Any  # Their squared distances, as one vector for each centre.
    clusters: Any
    labels: Any
    seconds: Any  # Each row's runner-up.
    wake_at: Any
    awake: Any
    now: Any  # One record, with which a run carries on where it paused.


@step
def take_tile(x: Any, rows: Any, first: int, tile: Any, centres: Any, squares: Any) -> None:
    """Give a lane to each of eight listed rows, and find their squared distances to each centre."""
    p, k = x.shape[1], len(centres)
    for j in range(0, p, LANES):
        transpose(x, rows, first, j, tile, j)
    for a in range(0, k, 2):
        square_tile(tile, p, centres, a, min(a + 1, k - 1), squares)


@step
def square_tile(tile: Any, p: int, centres: Any, a: int, b: int, squares: Any) -> None:
    """The tile's squared distances to two centres, each summed in R's order."""
    width = centres.shape[1]
    to_a = to_b = splat(0.0)
    for j in range(p):
        values = load(tile, j * LANES)
        gap_a = values - splat(peek(centres, a * width + j))
        gap_b = values - splat(peek(centres, b * width + j))
        to_a += gap_a * gap_a
        to_b += gap_b * gap_b
    store(squares, a * LANES, to_a)
    store(squares, b * LANES, to_b)


@step
def rough_squares(x: Any, i: int, centres: Any, a: int, b: int) -> tuple[float, float]:
    """Row i's squared distances to two centres, summed in the quickest order."""
    p, width = x.shape[1], centres.shape[1]
    to_a = to_b = splat(0.0)
    for j in range(0, p, LANES):
        values = load_first(x, i * p + j, p - j)
        gap_a, gap_b = values - load(centres, a * width + j), values - load(centres, b * width + j)
        to_a += gap_a * gap_a
        to_b += gap_b * gap_b
    return lane_sum(to_a), lane_sum(to_b)


@step
def exact_square(x: Any, i: int, centres: Any, a: int, total: float) -> float:
    """Add row i's squared distance to a centre onto `total`, in R's order."""
    for j in range(x.shape[1]):
        gap = peek(x, i * x.shape[1] + j) - peek(centres, a * centres.shape[1] + j)
        total += gap * gap
    return total


@step
def take_means(x: Any, labels: Any, centres: Any, clusters: Any) -> None:
    """Each centre becomes the plain sum of its rows, in order, over their number."""
    n, p = x.shape
    width = centres.shape[1]
    for at in range(0, centres.size, LANES):
        store(centres, at, splat(0.0))
    for a in range(len(clusters)):
        clusters[a].members = 0.0
    for i in range(n):
        own = peek(labels, i)
        clusters[own].members += 1.0
        for j in range(0, p, LANES):
            at = own * width + j
            store(centres, at, load(centres, at) + load_first(x, i * p + j, p - j))
    for a in range(len(clusters)):
        for at in range(a * width, (a + 1) * width, LANES):
            store(centres, at, load(centres, at) / splat(clusters[a].members))


@step
def note_drift(centres: Any, anchors: Any, a: int, weight: float, now: Any) -> None:
    """Account for centre a's move. The NaN centre of an empty cluster wins no row, and is left."""
    total = splat(0.0)
    for at in range(a * centres.shape[1], (a + 1) * centres.shape[1], LANES):
        gap = load(centres, at) - load(anchors, at)
        total += gap * gap
    drift = math.sqrt(lane_sum(total)) * weight + TINY
    if drift > now.drift:
        now.drift = drift


@step
def advance_clock(centres: Any, anchors: Any, now: Any) -> None:
    """Measure drift from here on. Moves that cancel out between two anchors cost nothing."""
    now.clock = latest(now)
    now.drift = 0.0
    now.moves = 0
    for at in range(0, centres.size, LANES):
        store(anchors, at, load(centres, at))


@step
def latest(now: Any) -> float:
    """A row that is to wake at this time, or earlier, is awake."""
    return (now.clock + 2 * now.drift) * _ROUND_UP


@step
def earliest(now: Any) -> float:
    """What to add to a margin. The centres may first go back to their anchors, and then on."""
    return now.clock - 2 * now.drift - TINY


@step
def fit_headroom(now: Any, began: float) -> None:
    """After a block, guess how far the clock will move in the next. A bad guess costs only time."""
    now.headroom = max(_HEADROOM_DECAY * now.headroom, _HEADROOM_MARGIN * (latest(now) - began))


@step
def list_awake(wake_at: Any, start: int, stop: int, horizon: float, awake: Any) -> int:
    """List the rows of start..stop that are awake by `horizon`, and return their number.

    A tile may read on past the end of the list, so what stands there is a row too.
    """
    count = 0
    for i in range(start, stop, LANES):
        mask = ~bits(load(wake_at, i) > splat(horizon)) & ((1 << min(stop - i, LANES)) - 1)
        store_ints(awake, count, load(_LANES_OF, mask * LANES) + splat(i))
        count += bit_count(mask)
    store_ints(awake, count, splat(start))
    return count


@step
def count_move(centres: Any, anchors: Any, now: Any) -> None:
    now.moves += 1
    if now.moves >= _MOVES + len(centres):
        advance_clock(centres, anchors, now)


@step
def fetch_ahead(x: Any, awake: Any, turn: int) -> None:
    p = x.shape[1]
    ahead = np.int64(peek(awake, turn + LANES)) * p
    prefetch(x, ahead)
    prefetch(x, ahead + p - 1)
