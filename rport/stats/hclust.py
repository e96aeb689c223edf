"""R's ``hclust``."""

from threading import Thread
from typing import Any

import numpy as np

from rport._core.arguments import choice
from rport._core.call import call_text
from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import frozen, read_vector
from rport._core.labels import read_labels, require_same_order, row_order
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, Ints
from rport._kernels import hclust as kernels
from rport._runtime.progress import Progress
from rport._runtime.threads import checkpoint, for_each, spans, thread_count
from rport.stats.dist import read_rows
from rport.stats.distances import Dist, not_finite, read_dist
from rport.stats.tree import HClust, leaves_and_gaps

METHODS = ("ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2")
_PIECE = 2**22  # Distances that one kernel call visits.
_SHARE_FROM = 3000  # With fewer slots, a merge is too short to share between threads.
_COMPACT_FROM = 1000  # Fewer slots than this fit the cache as they are.


@r_function("stats", own=("data",))
def hclust(
    d: Dist | None = None,
    method: str = "complete",
    members: Any = None,
    *,
    data: Any = None,
    metric: str | None = None,
    p: float = 2,
) -> HClust:
    """Cluster hierarchically, with R's merges, heights and leaf order, tie for tie.

    R: ``hclust(dist(x), method = "ward.D2")``. rport: ``r.hclust(r.dist(x), method="ward.D2")``.

    `method` is "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median" or
    "centroid". `members` gives each object's starting size. ``hclust(data=x, metric=..., p=...)``
    is ``hclust(dist(x, metric, p=p))`` in half the memory.
    """
    method = read_linkage(method, "method")
    if (d is None) == (data is None):
        raise TypeError("give either `d`, a Dist, or `data`, a table of observations")
    if d is None:
        rows = read_rows(data, "euclidean" if metric is None else metric, p, "data", "metric")
        name, n, labels, metric = "data", rows.n, rows.matrix.index, rows.method
        sizes = _sizes(members, n, data, name)
        work = rows.distances()
        source = frozen(work)
    else:
        if metric is not None or p != 2:
            raise TypeError("`metric` and `p` go with `data`: `d` already holds the distances")
        source = read_dist(d)
        name, n, metric = "d", int(d.size), d.method
        labels = read_labels(d.labels, n, "d.labels")
        sizes = _sizes(members, n, d, name)
        require_memory(
            source.nbytes,
            f"a working copy of the distances between {n:,} objects",
            "`hclust(data=x)` holds them once",
        )
        work = np.empty(len(source))

    floats = np.zeros((3, n))
    ints = np.zeros((4, n), dtype=np.int64)
    floats[kernels.SIZE, :n] = sizes
    squared = method == "ward.D2"
    finite: list[bool] = []
    for_each(
        lambda span: finite.append(kernels.prepare(source, n, squared, *span, work, floats, ints)),
        spans(n, _PIECE // 2 // n),
        "hclust",
    )
    if not all(finite):
        raise not_finite(source, n, labels, name)
    merge, height = _agglomerate(work, n, method, floats, ints)
    order = leaves_and_gaps(frozen(merge))[0] + 1
    fallback = f'd = {name}, method = "{method}"' if method != "complete" else f"d = {name}"
    call = call_text("hclust", ("d", "method", "members"), fallback)
    return HClust(
        merge, np.sqrt(height) if squared else height, order, labels, method, call, metric
    )


def read_linkage(method: Any, name: str) -> str:
    """The full name of a linkage. As in R, "ward" means "ward.D"."""
    return (
        "ward.D" if isinstance(method, str) and method == "ward" else choice(method, name, METHODS)
    )


def _sizes(members: Any, n: int, objects: Any, name: str) -> Floats | float:
    if n < 2:
        raise ValueError(f"clustering needs at least 2 objects, but `{name}` has {n}")
    if n > 65536:
        depart("R clusters at most 65,536 objects", WHOLE_RESULT, R_FAILS)
    if members is None:
        return 1.0
    sizes = read_vector(members, "members").values
    if len(sizes) != n:
        raise ValueError(f"`members` has {len(sizes)} values, but `{name}` has {n} objects")
    if not np.isfinite(sizes).all():
        at = np.isfinite(sizes).argmin() + 1
        raise ValueError(f"`members` is NA or infinite at position {at} (counting from 1)")
    require_same_order(row_order(members), row_order(objects), "members", name)
    return sizes


def _agglomerate(d: Floats, n: int, method: str, floats: Floats, ints: Ints) -> tuple[Ints, Floats]:
    merge, height = np.empty((n - 1, 2), dtype=np.int64), np.empty(n - 1)
    code, slots, done = METHODS.index(method), n, 0
    threads = min(thread_count(), 4) if n > _SHARE_FROM else 1
    with Progress("hclust", n * n) as progress:
        while done < n - 1:
            checkpoint()
            stop = min(n - 1, done + max(min(4 * _PIECE // slots, slots // 7), 250))
            board = np.zeros(kernels.BOARD, dtype=np.int64)  # A late helper finds its own closed.
            state = (d, slots, code, floats, ints, board)
            helpers = threads - 1 if slots > _SHARE_FROM else 0
            board[kernels.SHARES] = 2 + 3 * helpers
            board[kernels.RUNNING] = 1
            try:
                for _ in range(helpers):
                    Thread(target=kernels.assist, args=state, daemon=True).start()
                kernels.agglomerate(*state, done, stop, merge, height)
            finally:
                board[kernels.RUNNING] = 0
            if not np.isfinite(height[done:stop]).all():
                raise RefusedError(
                    f"{method} linkage overflows or divides by zero here, because the distances "
                    "are too large or `members` add up to 0; R returns an invalid tree or crashes"
                )
            progress.advance((n - done) ** 2 - (n - stop) ** 2)
            done = stop
            if slots > _COMPACT_FROM and n - done <= 0.55 * slots:
                _compact(d, slots, n - done, floats, ints)
                slots = n - done
    if height.max() >= 1e300:
        depart(
            "R returns an invalid tree, or crashes, when a merge is at 1e300 or above",
            WHOLE_RESULT,
            R_FAILS,
        )
    return merge, height


def _compact(d: Floats, slots: int, count: int, floats: Floats, ints: Ints) -> None:
    """Drop the dead slots, so that the rest fill fewer cache lines. Their order stays."""
    live = ints[kernels.LIVE, :count].copy()
    for span in spans(count, 8 * _PIECE // slots):
        kernels.compact_rows(d, slots, count, *span, live)
    floats[:, :count], ints[:, :count] = floats[:, live], ints[:, live]
    for row in (kernels.PARTNER, kernels.EARLIEST):
        ints[row, :count] = np.searchsorted(live, ints[row, :count])
    ints[kernels.LIVE, :count] = np.arange(count)
