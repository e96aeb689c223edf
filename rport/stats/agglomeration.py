"""The merges of any linkage: in rounds while those pay, and then one at a time."""

import numpy as np

from rport._core.errors import RefusedError
from rport._core.inputs import frozen
from rport._core.memory import require_memory
from rport._core.types import Floats
from rport._kernels import hclust as kernels
from rport._kernels.hclust import LINKAGES, SPARE, Slots
from rport._kernels.near_merges import NONE, Leaves
from rport._runtime.progress import Progress
from rport._runtime.threads import checkpoint, for_each, spans
from rport.stats.merge_rounds import Clusters, Tree, merge_round, new_slots

_PIECE = 2**24  # Distances that one kernel call visits.
_COPY_PIECE = 2**17  # Distances that stay in the cache from their copy to the search for partners.
_THREADS_FROM = 3000  # For fewer objects, the merges gain from a copy in their own core's cache.
_COMPACT_FROM = 1000  # Fewer slots than this fit the cache as they are.
_COMPACT_BELOW = 0.6  # The share of live slots at which the dead ones are dropped.
_LEAST_BATCHES = 7  # So that the chance to compact comes often enough.


def agglomerate(
    source: Floats, work: Floats | None, n: int, p: int, linkage: str, sizes: Floats | float
) -> Tree | None:
    """R's `merge` and `height`. The heights of "ward.D2" are left squared.

    If p is 0, `source` is R's vector of distances, and None means that one is NA or infinite.
    `work` is then the same vector, with `SPARE` more values, if it may be overwritten.
    Otherwise `source` is rows of p finite values, and None means that their Euclidean distances
    must be stored after all.
    """
    method = LINKAGES.index(linkage)
    tree = np.empty((n - 1, 2), dtype=np.int64), np.empty(n - 1)
    leaves = Leaves(source, n, p, method == kernels.WARD_D2)
    clusters = Clusters(sizes, np.arange(-1, -n - 1, -1), None)
    while merged := merge_round(leaves, method, clusters, tree):
        work, clusters = merged
        leaves = Leaves(frozen(work[:-SPARE]), len(clusters.nodes), 0, False)
    if leaves.p:
        return None

    if work is None:
        require_memory(
            source.nbytes,
            f"a working copy of the distances between {n:,} objects",
            "`hclust(data=x)` holds them once",
        )
        work = np.empty(len(source) + SPARE)
    slots = new_slots(method, clusters.sizes, clusters.nodes)
    if not _prepare(leaves, work, method, slots, tree):
        if leaves.n < n:
            raise _overflow(method)
        return None
    if clusters.partners is not None:
        np.copyto(slots.partner[: leaves.n], clusters.partners, where=clusters.partners != NONE)
    _merge_all(work, leaves.n, method, slots, tree)
    return tree


def _overflow(method: int) -> RefusedError:
    return RefusedError(
        f"{LINKAGES[method]} linkage overflows or divides by zero here, because the distances "
        "are too large or `members` add up to 0; R returns an invalid tree or crashes"
    )


def _prepare(leaves: Leaves, d: Floats, method: int, slots: Slots, tree: Tree) -> bool:
    """Copy the distances into `d` and find the first partners. False at NA or an infinity."""
    count = leaves.n

    def prepare(rows: tuple[int, int]) -> bool:
        start, stop = (i * (2 * count - i - 1) // 2 for i in rows)
        if not kernels.copy_finite(leaves.values, leaves.squared, start, stop, d):
            return False
        return kernels.agglomerate(d, count, method, slots, tree, *rows, 0, 0)

    pieces = spans(count, 2 * _COPY_PIECE // count)
    if count < _THREADS_FROM:
        return all(map(prepare, pieces))
    return all(for_each(prepare, pieces, "hclust"))


def _merge_all(d: Floats, count: int, method: int, slots: Slots, tree: Tree) -> None:
    """Make the tree's last merges, those of `count` clusters."""
    n = len(tree[1]) + 1
    done = n - count
    with Progress("hclust", count * count) as progress:
        while done < n - 1:
            checkpoint()
            stop = min(n - 1, done + _merges_per_batch(count))
            if not kernels.agglomerate(d, count, method, slots, tree, 0, 0, done, stop):
                raise _overflow(method)
            progress.advance((n - done) ** 2 - (n - stop) ** 2)
            done = stop
            if count > _COMPACT_FROM and n - done <= _COMPACT_BELOW * count:
                slots, count = _compact(d, count, n - done, method, slots), n - done


def _merges_per_batch(count: int) -> int:
    """Few enough that Ctrl-C is soon seen."""
    if count <= _COMPACT_FROM:
        return count
    return max(1, min(_PIECE // count, count // _LEAST_BATCHES))


def _compact(d: Floats, count: int, left: int, method: int, slots: Slots) -> Slots:
    """Drop the dead slots, so that the rest fill fewer cache lines. Their order stays."""
    live = slots.live[:left]
    for span in spans(left, 2 * _PIECE // count):
        kernels.compact_rows(d, count, left, *span, live)
    kept = new_slots(method, slots.size[live], slots.node[live])
    kept.nearest[:left] = slots.nearest[live]
    kept.partner[:left] = np.searchsorted(live, slots.partner[live])
    return kept
