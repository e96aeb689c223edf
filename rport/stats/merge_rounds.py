"""Many merges at once: they are found among the near pairs, and then the distances catch up.

One merge at a time reads and writes columns of the distances, a cache line for each value. A round
reads each distance once, writes only those that are left, and keeps threads apart.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rport._core.memory import fits
from rport._core.types import Floats, Ints
from rport._kernels import hclust, merged_distances, near_merges
from rport._kernels.hclust import SPARE, Slots
from rport._kernels.merged_distances import AHEAD, Columns
from rport._kernels.near_merges import MOST_LEAVES, NONE, Graph, Leaves
from rport._kernels.simd import LANES
from rport._runtime.threads import for_each, interruptible
from rport.stats.near_pairs import by_variable, near_pairs

Tree = tuple[Ints, Floats]  # R's `merge` and `height`.

_ROUNDS_FROM = 2500  # With fewer clusters, the distances fit the cache.
_QUICK_UP_TO = 10_000  # Clusters whose near merges cannot keep Ctrl-C waiting.
_PAIRS_PER_CLUSTER = 8  # The near pairs to aim at.
_MOST_PAIRS = 1 / 64  # Times n^2: the near pairs that ties may bring.
_MOST_LOOK_UPS = 1 / 64  # Times n^2: the other distances that the near merges may need.
_LEAST_MERGES = 0.15  # The share of the clusters that a round must merge to be worth its pass.
_IN_SAMPLE = 32  # The near pairs that a sample should hold, for their radius to be about right.
_ROOM_FOR_TIES = 1e-6  # The share by which the radius misses a distance, so as to part no ties.
_TINY = 1e-50  # No distance above this, squared and times a size above this, underflows.
_PIECE = 2**23  # Distances that one kernel call visits.
_LEAST_PIECES = 12  # Each piece also works on the pairs within it twice.
_LEVELS = MOST_LEAVES.bit_length() + 1  # Rows that can wait for their other halves.


class Clusters(NamedTuple):
    """The clusters that are left, in the order of their lowest observations."""

    sizes: Floats | float
    nodes: Ints  # Their numbers in `merge`.
    partners: Ints | None  # NONE for the earliest of a cluster's nearest, or None if all are so.


def new_slots(method: int, sizes: Floats | float, nodes: Ints) -> Slots:
    """Slots for clusters that have no partners yet."""
    count = len(nodes)
    nearest, size, weight, closed = np.zeros((4, count + SPARE))
    size[:count], closed[count:] = sizes, np.inf
    if method in (hclust.WARD_D, hclust.WARD_D2):
        weight[:] = size
    live = np.arange(count + SPARE)
    live[count:] = 0
    row = (live * (2 * count - 3 - live) >> 1) - 1
    return Slots(nearest, size, weight, closed, live.copy(), nodes.copy(), row, live, live.copy())


def merge_round(
    leaves: Leaves, method: int, clusters: Clusters, tree: Tree
) -> tuple[Floats, Clusters] | None:
    """Add a round of merges to `tree`, and return the clusters left, after their distances.

    Those are followed by `SPARE` values. Returns None where a round cannot be made or does not pay.
    """
    n = leaves.n
    if n < _ROUNDS_FROM or method in (hclust.MEDIAN, hclust.CENTROID):
        return None
    if np.min(clusters.sizes) < _TINY:
        return None
    radius = _radius(leaves)
    near = near_pairs(leaves.values, n, leaves.p, radius, _MOST_PAIRS) if radius > 0 else None
    if near is None or not np.all((near[1] >= 0) & (near[1] < np.inf)):
        return None

    slots = new_slots(method, clusters.sizes, clusters.nodes)
    nodes = np.zeros(2 * n, near_merges.NODE)
    nodes["leaves"][:n], nodes["weight"][:n] = 1, slots.weight[:n]
    partners = np.full(n, NONE) if clusters.partners is None else clusters.partners
    graph = _graph(n, near[0], near[1] * near[1] if leaves.squared else near[1])
    limit = radius * radius if leaves.squared else radius
    budget = int(_MOST_LOOK_UPS * n * n)
    state = (graph, slots, partners, nodes, tree)
    merge_near_pairs = partial(near_merges.merge_near_pairs, leaves, method, limit, budget, *state)
    made = merge_near_pairs() if n <= _QUICK_UP_TO else interruptible(merge_near_pairs)

    left = n - made
    if made < _LEAST_MERGES * n or not fits(4 * left * left):
        return None
    live = np.flatnonzero(slots.closed == 0)
    d, partners = _catch_up(leaves, method, nodes[: n + made], live, graph.node[live], partners)
    return d, Clusters(slots.size[live], slots.node[live], partners)


def _radius(leaves: Leaves) -> float:
    """A distance with about the wanted number of pairs below it, or 0 if ties allow none."""
    values, n, p, _ = leaves
    share = 2 * _PAIRS_PER_CLUSTER / n
    count = int(_IN_SAMPLE / share)
    if p:
        rows = values.reshape(n, p)
        first, step = np.random.default_rng(0).integers([[0], [1]], n, (2, count))
        sample = np.linalg.norm(rows[first] - rows[(first + step) % n], axis=1)
    else:
        sample = values[:: max(1, len(values) // count) | 1].copy()
    at = min(int(share * len(sample)), len(sample) - 1)
    quantile = float(np.partition(sample, at)[at])
    if not 0 <= quantile < 1 / _TINY:
        return 0
    radius = quantile * (1 + _ROOM_FOR_TIES) + _TINY
    below, within = np.count_nonzero(sample < quantile), np.count_nonzero(sample <= radius)
    if below * within <= at * at and within <= _MOST_PAIRS * len(sample):
        return radius  # With its ties, the quantile is nearer to the aim than without them.
    return quantile * (1 - _ROOM_FOR_TIES) if quantile > _TINY else 0


def _graph(n: int, pairs: Ints, lengths: Floats) -> Graph:
    """Room for the graph of these edges. The kernel links them into lists."""
    return Graph(
        end=pairs.ravel(),
        length=lengths,
        following=np.empty(pairs.size, np.int64),
        first=np.full(n, NONE),
        node=np.arange(n),
        ring=np.arange(n),
        halves=np.full(2 * n, NONE),
        touched=np.empty(n, np.int64),
        todo=np.empty(8 * MOST_LEAVES, np.int64),
        found=np.empty(2 * MOST_LEAVES),
    )


def _catch_up(
    leaves: Leaves, method: int, nodes: np.ndarray, live: Ints, roots: Ints, partners: Ints
) -> tuple[Floats, Ints]:
    """The distances between the nodes `roots`, in slots `live`, and their `partners` afresh."""
    n, count = leaves.n, len(live)
    d, in_doubt = np.empty(count * (count - 1) // 2 + SPARE), np.empty(count, np.bool_)
    columns_from = _column_maker(leaves, nodes, live)

    def fill(rows: tuple[int, int]) -> None:
        columns = columns_from(rows[0])
        merged_distances.fill_rows(
            leaves, method, nodes, columns, roots, *rows, _work(columns), d, in_doubt
        )

    leaves_so_far = nodes["leaves"][roots].cumsum()
    per_piece = max(1, min(_PIECE // n, n // _LEAST_PIECES))
    cuts = np.searchsorted(leaves_so_far, np.arange(0, n, per_piece))
    for_each(fill, list(pairwise([*np.unique(cuts).tolist(), count])), "hclust")

    named = np.where(roots < n, partners[live], NONE)  # A cluster that merged has looked again.
    doubtful = np.flatnonzero(in_doubt | (named != NONE))
    if len(doubtful):
        columns = columns_from(0)

        def last_partner(i: int) -> int:
            root, work = roots[i], _work(columns)
            since = merged_distances.row_at_birth(leaves, method, nodes, columns, root, work)
            weight = nodes["weight"][root]
            return int(
                merged_distances.last_partner(
                    method, columns, live[i], weight, since, named[i], work[0]
                )
            )

        named[doubtful] = np.searchsorted(live, for_each(last_partner, doubtful.tolist(), "hclust"))
    return d, named


def _column_maker(leaves: Leaves, nodes: np.ndarray, live: Ints) -> Callable[[int], Columns]:
    """A function that gives the columns of the final clusters from some number on."""
    n, merges = leaves.n, nodes[leaves.n :]
    low, high, weights = merges["low"].copy(), merges["high"].copy(), nodes["weight"][:n].copy()
    terms = np.column_stack([merges[name] for name in ("p", "q", "h", "shift", "weight")])
    final = np.arange(n)  # The slot in which each leaf ends up.
    final[high] = low
    while not np.array_equal(further := final[final], final):
        final = further
    final_of_merge = final[low]

    def columns_from(first: int) -> Columns:
        included = final_of_merge >= live[first]
        chosen = np.flatnonzero(included)
        leaf = np.concatenate((high[chosen], live[first:]))
        place = np.empty(n, np.int64)
        place[leaf] = np.arange(len(leaf))
        in_order = np.flatnonzero(final >= live[first])
        before = np.zeros(len(nodes) + 1, np.int64)
        included.cumsum(out=before[n + 1 :])
        return Columns(
            leaf=leaf,
            weight=np.concatenate((weights[leaf], np.zeros(LANES))),
            coordinates=by_variable(leaves.values.reshape(n, -1)[leaf])
            if leaves.p
            else np.empty((0, 0)),
            in_order=np.concatenate((in_order, np.zeros(AHEAD, np.int64))),
            place=place[in_order],
            target=place[low[chosen]],
            terms=terms.take(chosen, axis=0),
            before=before,
        )

    return columns_from


def _work(columns: Columns) -> tuple[Floats, Floats, Ints]:
    """Room for `row_at_birth`."""
    rows, weights = np.empty((2, _LEVELS, len(columns.weight) // LANES * LANES))
    return rows, weights, np.empty(4 * MOST_LEAVES, np.int64)
