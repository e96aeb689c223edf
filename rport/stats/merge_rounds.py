"""Many merges at once: they are found among the near pairs, and then the distances catch up.

One merge at a time reads and writes columns of the distances, a cache line for each value. A round
reads each distance once, writes only those that are left, and keeps threads apart.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from rport._core.memory import fits
from rport._core.types import Floats, Ints
from rport._kernels import hclust, near_merges
from rport._kernels.hclust import SPARE, Slots
from rport._kernels.near_merges import MOST_LEAVES, NONE, Graph, Leaves
from rport._runtime.threads import interruptible
from rport.stats.merged_distances import catch_up
from rport.stats.near_pairs import near_pairs

Tree = tuple[Ints, Floats]  # R's `merge` and `height`.

_ROUNDS_FROM = 2500  # With fewer clusters, the distances fit the cache.
_QUICK_UP_TO = 10_000  # Clusters whose near merges cannot keep Ctrl-C waiting.
_PAIRS_PER_CLUSTER = 6  # The near pairs to aim at.
_MOST_PAIRS = 1 / 64  # Times n^2: the near pairs that ties may bring.
_MOST_PAIRS_PER_CLUSTER = 256  # So that their memory grows only as n.
_BYTES_PER_PAIR = 48  # Its two slots, its length, and their copy or its links.
_MOST_LOOK_UPS = 1 / 64  # Times n^2: the other distances that the near merges may need.
_LEAST_MERGES = 0.15  # The share of the clusters that a round must merge to be worth its pass.
_IN_SAMPLE = 32  # The near pairs that a sample should hold, for their radius to be about right.
_ROOM_FOR_TIES = 1e-6  # The share by which the radius misses a distance, so as to part no ties.
_TINY = 1e-50  # No distance above this, squared and times a size above this, underflows.


class Clusters(NamedTuple):
    """The clusters that are left, in the order of their lowest observations."""

    sizes: Floats | float
    nodes: Ints  # Their numbers in `merge`.
    partners: Ints | None  # NONE for the earliest of a cluster's nearest, or None if all are so.


def new_slots(method: int, sizes: Floats | float, nodes: Ints) -> Slots:
    """Slots for clusters that have no partners yet."""
    count = len(nodes)
    floats = np.zeros((4, count + SPARE))
    nearest, size, weight, closed = floats[0], floats[1], floats[2], floats[3]
    size[:count], closed[count:] = sizes, np.inf
    if method in (hclust.WARD_D, hclust.WARD_D2):
        weight[:] = size
    live = np.arange(count + SPARE)
    row = (live * (2 * count - 3 - live) >> 1) - 1
    return Slots(nearest, size, weight, closed, np.empty_like(live), nodes, row, live, live.copy())


def merge_round(
    leaves: Leaves, method: int, clusters: Clusters, tree: Tree
) -> tuple[Floats, Clusters] | None:
    """Add a round of merges to `tree`, and return the clusters left, after their distances.

    Those are followed by `SPARE` values. Returns None where a round cannot be made or does not pay.
    """
    n = leaves.n
    if n < _ROUNDS_FROM or method in (hclust.MEDIAN, hclust.CENTROID):
        return None
    # With a size or a distance below 0, a merged pair can be nearer than both its halves were.
    if np.min(clusters.sizes) < _TINY:
        return None
    most_pairs = min(_MOST_PAIRS, _MOST_PAIRS_PER_CLUSTER / n)
    # A round leaves about half of the clusters. If they cannot fit, the refusal should not wait.
    if not fits(max(_BYTES_PER_PAIR * most_pairs * n * n, 4 * (n / 2) ** 2)):
        return None
    radius = _radius(leaves, most_pairs)
    near = near_pairs(leaves.values, n, leaves.p, radius, most_pairs) if radius > 0 else None
    if near is None or not np.all((near[1] >= 0) & (near[1] < np.inf)):
        return None

    slots = new_slots(method, clusters.sizes, clusters.nodes.copy())  # The round may be given up.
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
    d, partners = catch_up(leaves, method, nodes[: n + made], live, graph.node[live], partners)
    return d, Clusters(slots.size[live], slots.node[live], partners)


def _radius(leaves: Leaves, most_pairs: float) -> float:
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
    if below * within <= at * at and within <= most_pairs * len(sample):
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
