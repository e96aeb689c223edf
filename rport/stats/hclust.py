"""R's ``hclust``."""

from typing import Any, Literal, cast, get_args

import numpy as np

from rport._core.arguments import choice
from rport._core.call import call_text
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import frozen, read_vector
from rport._core.labels import read_labels, require_same_order, row_order
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, Numbers, TableLike
from rport._kernels.hclust import SPARE
from rport.stats.agglomeration import agglomerate
from rport.stats.dist import Rows, read_rows
from rport.stats.distances import Dist, not_finite, read_dist
from rport.stats.single_linkage import link_distances, link_rows, needs_no_distances
from rport.stats.tree import HClust, leaves_and_gaps

Linkage = Literal[
    "ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2"
]
METHODS: tuple[str, ...] = get_args(Linkage)

_SPAN_FROM = 256  # For fewer objects, single linkage is not worth compiling its own kernels.
_MOST_OBJECTS_IN_R = 65536
_HIGHEST_MERGE_IN_R = 1e300


@r_function("stats", own=("data",))
def hclust(
    d: Dist | None = None,
    method: Linkage = "complete",
    members: Numbers | None = None,
    *,
    data: TableLike | None = None,
    metric: str | None = None,
    p: float = 2,
) -> HClust:
    """Cluster hierarchically, with R's merges, heights and leaf order, tie for tie.

    R: ``hclust(dist(x), method = "ward.D2")``. rport: ``r.hclust(r.dist(x), method="ward.D2")``.

    Parameters
    ----------
    d : Dist, optional
        The distances, from `dist` or `as_dist`, with no NA or infinity. Give either `d` or `data`.
    method : str, default "complete"
        The linkage: "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median" or
        "centroid". "ward.D2" squares the distances first, as Ward's criterion requires, and
        "ward.D" does not. "median" and "centroid" are meant for squared Euclidean distances, and
        their heights may fall from one merge to the next.
    members : vector, optional
        The size of each object, if the objects are clusters themselves. The default is 1 for all.
    data : table, optional
        Observations, one to a row. ``hclust(data=x, metric=m, p=p)`` gives the tree of
        ``hclust(dist(x, m, p=p))`` with no second copy of the distances. For Euclidean distances in
        up to 32 columns, single linkage stores none at all, and the others, apart from "centroid"
        and "median", mostly store less than half of them. R has no such argument.
    metric : str, optional
        With `data`, one of the methods of `dist`. The default is "euclidean".
    p : float, default 2
        With `data`, the power of the Minkowski distance.

    Returns
    -------
    HClust
        The tree. Its `merge` and `order` count from 1, as in R.

    See Also
    --------
    cutree : Cut the tree into clusters.

    Examples
    --------
    >>> import rport as r
    >>> tree = r.hclust(r.dist({"a": 0, "b": 9, "c": 1}), method="average")
    >>> tree.merge.tolist()
    [[-1, -3], [-2, 1]]
    >>> tree.height.tolist()
    [1.0, 8.5]
    >>> tree.order.tolist()
    [2, 1, 3]
    """
    linkage = read_linkage(method, "method")
    if (d is None) == (data is None):
        raise TypeError("give either `d`, a Dist, or `data`, a table of observations")
    if d is None:
        rows = read_rows(data, "euclidean" if metric is None else metric, p, "data", "metric")
        name, n, labels, metric = "data", rows.n, rows.matrix.index, rows.method
        merge, height = _link_rows(rows, linkage, _sizes(members, n, data, name))
    else:
        if metric is not None or p != 2:
            raise TypeError("`metric` and `p` go with `data`: `d` already holds the distances")
        source = read_dist(d)
        name, n, metric = "d", int(d.size), d.method
        labels = read_labels(d.labels, n, "d.labels")
        tree = _link(source, None, n, linkage, _sizes(members, n, d, name))
        if tree is None:
            raise not_finite(source, n, labels, name)
        merge, height = tree

    if height.max() >= _HIGHEST_MERGE_IN_R:
        depart(
            "R returns an invalid tree, or crashes, when a merge is at 1e300 or above",
            WHOLE_RESULT,
            R_FAILS,
        )
    if linkage == "ward.D2":
        height = np.sqrt(height)
    order = leaves_and_gaps(frozen(merge))[0] + 1
    fallback = f'd = {name}, method = "{linkage}"' if linkage != "complete" else f"d = {name}"
    call = call_text("hclust", ("d", "method", "members"), fallback)
    return HClust(merge, height, order, labels, linkage, call, metric)


def read_linkage(method: Any, name: str) -> Linkage:
    """The full name of a linkage. As in R, "ward" means "ward.D"."""
    if isinstance(method, str) and method == "ward":
        return "ward.D"
    return cast("Linkage", choice(method, name, METHODS))


def _sizes(members: Any, n: int, objects: Any, name: str) -> Floats | float:
    if n < 2:
        raise ValueError(f"clustering needs at least 2 objects, but `{name}` has {n}")
    if n > _MOST_OBJECTS_IN_R:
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


def _by_spanning_tree(linkage: str, n: int) -> bool:
    return linkage == "single" and n >= _SPAN_FROM


def _link_rows(rows: Rows, linkage: str, sizes: Floats | float) -> tuple[Ints, Floats]:
    """The merges and their heights, from observations."""
    if needs_no_distances(rows):
        if _by_spanning_tree(linkage, rows.n):
            return link_rows(rows.matrix.values)
        values = frozen(rows.matrix.values.ravel())
        if tree := agglomerate(values, None, rows.n, rows.p, linkage, sizes):
            return tree
    work = rows.distances(SPARE)
    source = frozen(work[:-SPARE])
    if tree := _link(source, work, rows.n, linkage, sizes):
        return tree
    raise not_finite(source, rows.n, rows.matrix.index, "data")


def _link(
    source: Floats, work: Floats | None, n: int, linkage: str, sizes: Floats | float
) -> tuple[Ints, Floats] | None:
    """The merges and their heights, or None if a distance is NA or infinite.

    `work` is the distances again, with `SPARE` more values, if they may be overwritten.
    """
    if _by_spanning_tree(linkage, n):
        return link_distances(source, n)
    return agglomerate(source, work, n, 0, linkage, sizes)
