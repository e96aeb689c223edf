"""Single linkage of many objects, by way of a spanning tree, with no copy of the distances."""

import numpy as np

from rport._core.inputs import frozen
from rport._core.types import Floats, Ints
from rport._kernels import neighbours, single_linkage, spanning_tree
from rport._kernels.simd import LANES
from rport._runtime.progress import Progress
from rport._runtime.threads import checkpoint, interruptible, spans
from rport.stats.dist import Rows
from rport.stats.near_pairs import by_variable, near_pairs

_PIECE = 2**25  # Distances that one kernel call visits.
_MOST_COLUMNS = 32  # With more, it is quicker to find all the distances first, on threads.
_SAFE = 1e150  # No sum of so few squares of numbers below this can overflow.
_FEW_PAIRS = 1 / 64  # Times n^2: pairs that cost little to look up, or to keep in a list.
_FEW_NEIGHBOURS = 32  # For each object: pairs that a list always has room for.
_QUICK_UP_TO = 5000  # Objects whose ties cannot keep Ctrl-C waiting.


def needs_no_distances(rows: Rows) -> bool:
    """Whether `link_rows` can take these observations."""
    if rows.method != "euclidean" or rows.gaps or rows.p > _MOST_COLUMNS:
        return False
    return bool(np.abs(rows.matrix.values).max() < _SAFE)


def link_distances(d: Floats, n: int) -> tuple[Ints, Floats] | None:
    """R's `merge` and `height`, or None if a distance is NA or infinite."""
    parent, reached = np.zeros((2, n + LANES), np.int64)
    length, reach = np.full((2, n + LANES), np.inf)
    levels = np.full((spanning_tree.ANCHORS, n + LANES), -np.inf)  # All begin as the last point.
    forest = spanning_tree.Forest(parent, length, levels, reach, reached)
    with Progress("hclust", n * n) as progress:
        for start, stop in reversed(spans(n - 1, _PIECE // n)):
            checkpoint()
            if not spanning_tree.insert_points(d, n, start, stop, forest):
                return None
            progress.advance((n - start) ** 2 - (n - stop) ** 2)
    return _merges(np.arange(1, n), parent[1:n], length[1:n], d, 0)


def link_rows(values: Floats) -> tuple[Ints, Floats]:
    """R's `merge` and `height` for the Euclidean distances of rows, in memory that grows as n."""
    n, p = values.shape
    x = by_variable(values)
    width = x.shape[1]
    points, parent, square = np.arange(n), np.zeros(width), np.full(width, np.inf)
    newest = np.zeros(1, np.int64)
    with Progress("hclust", n * n) as progress:
        for start, stop in spans(n - 1, _PIECE // n):
            checkpoint()
            spanning_tree.attach_points(x, start, stop, points, parent, square, newest)
            progress.advance((n - start) ** 2 - (n - stop) ** 2)
    edges = slice(n - 1)  # The point that began the tree comes last, and has no edge.
    source = frozen(values.ravel())
    return _merges(points[edges], parent[edges].astype(np.int64), np.sqrt(square[edges]), source, p)


def _merges(
    child: Ints, parent: Ints, length: Floats, source: Floats, p: int
) -> tuple[Ints, Floats]:
    """The tree of a spanning tree's edges. Ties are settled by `source`, of p columns or 0."""
    n = len(length) + 1
    by_length = length.argsort()
    ends, height = np.column_stack((child, parent))[by_length], length[by_length]
    points = np.zeros(n, single_linkage.POINT)
    lowest, joined = np.empty((2, n - 1), np.int64)
    single_linkage.find_groups(ends, height, points, lowest, joined)

    by_group = np.lexsort((lowest, height))
    pairs, waiting, merge = (np.empty((n - 1, 2), np.int64) for _ in range(3))
    pairs[:, 0] = lowest[by_group]
    radius = _radius(height, pairs[:, 0], joined[by_group]) if p == 0 else -np.inf
    near = _neighbours(source, n, radius)
    work = (points, pairs, waiting, np.zeros(n // spanning_tree.WORD + 1, np.int64))

    def merge_groups() -> None:
        single_linkage.merge_groups(source, p, near, ends[by_group], height, work, merge)

    if n <= _QUICK_UP_TO:
        merge_groups()
    else:
        interruptible(merge_groups)
    return merge, height


def _radius(height: Floats, lowest: Ints, joined: Ints) -> float:
    """The least height above which ties leave few pairs to look up. Edges are sorted by group."""
    as_next = (height[1:] == height[:-1]) & (lowest[1:] == lowest[:-1])
    tied = np.append(as_next, False) | np.append(False, as_next)
    from_here_up = (joined * tied)[::-1].cumsum()[::-1]
    return float(height[from_here_up > _FEW_PAIRS * len(height) ** 2].max(initial=-np.inf))


def _neighbours(d: Floats, n: int, radius: float) -> neighbours.Neighbours:
    """The neighbours within `radius`, or none, at a radius of -Inf, if they are not few."""
    none = neighbours.Neighbours(
        -np.inf, np.zeros(n + 1, np.int64), np.empty(0, np.int64), np.empty(0)
    )
    room = max(_FEW_PAIRS, _FEW_NEIGHBOURS / n)
    found = None if radius == -np.inf else near_pairs(d, n, 0, radius, room)
    if found is None:
        return none
    pairs, distances = found
    ends = np.bincount(pairs.ravel(), minlength=n + 1).cumsum()
    lists = neighbours.Neighbours(
        radius, ends, np.empty(pairs.size, np.int64), np.empty(pairs.size)
    )
    neighbours.sort_by_object(pairs, distances, lists)
    return lists
