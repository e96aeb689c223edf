"""The distances and partners that are left after a round of merges, worked out on threads."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from rport._core.types import Floats, Ints
from rport._kernels import merged_distances as kernels
from rport._kernels.hclust import SPARE
from rport._kernels.merged_distances import AHEAD, Columns
from rport._kernels.near_merges import MOST_LEAVES, NONE, Leaves
from rport._kernels.simd import LANES
from rport._runtime.threads import for_each
from rport.stats.near_pairs import by_variable

_PIECE = 384  # Leaves whose rows one kernel call works out. Listing its columns costs about ten.
_LEAST_PIECES = 12  # A piece works twice on the pairs within it, so it must be a small share.
_LEVELS = MOST_LEAVES.bit_length() + 1  # Rows that can wait for their other halves.


def catch_up(
    leaves: Leaves, method: int, nodes: np.ndarray, live: Ints, roots: Ints, partners: Ints
) -> tuple[Floats, Ints]:
    """The distances between the nodes `roots`, in slots `live`, and their `partners` afresh."""
    n, count = leaves.n, len(live)
    d, in_doubt = np.empty(count * (count - 1) // 2 + SPARE), np.empty(count, np.bool_)
    columns_from = _column_maker(leaves, nodes, live)

    def fill(rows: tuple[int, int]) -> None:
        columns = columns_from(rows[0])
        kernels.fill_rows(leaves, method, nodes, columns, roots, *rows, _work(columns), d, in_doubt)

    leaves_so_far = nodes["leaves"][roots].cumsum()
    per_piece = max(1, min(_PIECE, n // _LEAST_PIECES))
    cuts = np.searchsorted(leaves_so_far, np.arange(0, n, per_piece))
    for_each(fill, list(pairwise([*np.unique(cuts).tolist(), count])), "hclust")

    named = np.where(roots < n, partners[live], NONE)  # A cluster that merged has looked again.
    doubtful = np.flatnonzero(in_doubt | (named != NONE))
    if len(doubtful):
        columns = columns_from(0)

        def last_partner(i: int) -> int:
            root, work = roots[i], _work(columns)
            since = kernels.row_at_birth(leaves, method, nodes, columns, root, work)
            weight = nodes["weight"][root]
            return int(
                kernels.last_partner(method, columns, live[i], weight, since, named[i], work[0])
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
