"""The cluster package's ``diana``."""

from typing import ClassVar

import numpy as np
import pandas as pd

from rport._core.arguments import choice
from rport._core.call import call_text
from rport._core.errors import ExtraWarning, warn
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.result import component, result
from rport._core.types import Floats, Ints, TableLike
from rport._format import value_text
from rport._kernels.diana import first_copies, split
from rport._runtime.progress import Progress
from rport.cluster._observations import require_no_trace
from rport.cluster._summaries import component_lines, summarised_as
from rport.cluster.dissimilarity import Dissimilarity, summary_lines
from rport.cluster.pam import Metric
from rport.cluster.twins import Twins, banner_coefficient, read_observations
from rport.generics import coef
from rport.stats.distances import Dist, unfolded

_PARAMETERS = ("x", "diss", "metric", "stand", "stop.at.k", "keep.diss", "keep.data", "trace.lev")


@r_function("cluster")
def diana(
    x: TableLike | Dist,
    diss: bool | None = None,
    metric: Metric = "euclidean",
    stand: bool = False,
    stop_at_k: bool | int = False,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    trace_lev: int = 0,
) -> "Diana":
    """Build a tree from the top down, by splitting a splinter group off each cluster.

    R: ``diana(x, stand = TRUE)``. rport: ``r.diana(x, stand=True)``.

    Parameters
    ----------
    x : table or Dist
        The observations or their distances. A table may hold NA if every two rows share a column.
    diss : bool, optional
        True reads a square matrix or a condensed vector as distances.
    metric : {"euclidean", "manhattan"}
        The distance between rows. For another measure, pass a `Dist`.
    stand : bool
        Whether to centre each column and divide it by its mean absolute deviation.
    stop_at_k : bool or int
        Has no effect, as in R. Use `cutree`.
    keep_diss, keep_data : bool, optional
        Whether the result keeps the distances (by default, for under 100 observations) and the
        table (by default, if there is one).
    trace_lev : int
        Must be 0: R's trace is not printed.

    Returns
    -------
    Diana
        The tree, with R's splits and heights bit for bit. Whatever takes a tree takes it.

    Notes
    -----
    The call needs 12 n² bytes. Splitting a cluster of m members takes time in proportion to m².

    Examples
    --------
    >>> import rport as r
    >>> tree = r.diana(r.scale(r.datasets.load("USArrests")))
    >>> round(tree.dc, 4), r.cutree(tree, k=2).value_counts(sort=False).tolist()
    (0.8514, [20, 30])
    """
    require_no_trace(trace_lev)
    if stop_at_k:
        warn("`stop_at_k` has no effect, as in R: cut the tree with `cutree`", ExtraWarning)
    metric = choice(metric, "metric", ("euclidean", "manhattan"))
    observations = read_observations(x, diss, metric, stand)
    n, labels = observations.n, observations.labels
    require_memory(12 * n * n, f"diana of {n:,} observations", "use a sample of them, or `clara`")
    observations.require_dissimilarities()
    leaves, height = _divide(unfolded(observations.distances, n))
    return Diana(
        order=leaves + 1,
        height=height,
        dc=banner_coefficient(height),
        merge=_merges(leaves, height),
        diss=observations.kept_distances(keep_diss),
        call=call_text("diana", _PARAMETERS, "x = x"),
        order_lab=None if labels is None else labels[leaves],
        data=observations.kept_data(keep_data),
    )


@result
class Diana(Twins):
    """The result of `diana`.

    Attributes
    ----------
    order : array of int
        The observations from left to right, counted from 1.
    height : array of float
        For each two neighbours of `order`, the diameter of the last cluster that holds both.
        ``as_hclust(x).height`` has them in the order of `merge`.
    dc : float
        The divisive coefficient: the mean of 1 - (the diameter of an observation's last cluster) /
        (the diameter of all).
    merge : array of int
        As in `HClust`: the splits, from the last to the first.
    diss : Dissimilarity or None
        The distances, if they were kept.
    call : str
        The call that made it.
    order_lab : Index or None
        The labels from left to right, or None for the default index.
    data : DataFrame or None
        The table as it was clustered, if it was kept.

    Examples
    --------
    >>> import rport as r
    >>> tree = r.diana({"a": 0, "b": 9, "c": 1})
    >>> tree.order_lab.tolist(), tree.height.tolist()
    (['a', 'c', 'b'], [1.0, 9.0])
    """

    r_class: ClassVar[tuple[str, ...]] = ("diana", "twins")

    order: Ints
    height: Floats
    dc: float
    merge: Ints
    diss: Dissimilarity | None
    call: str | None
    order_lab: pd.Index | None = component(optional=True, rows=True, default=None)
    data: pd.DataFrame | None = component(optional=True, rows=True, default=None)

    def _text(self, digits: int | None = None) -> str:
        lines = ["Merge:", value_text(self.merge), *self._order_lines()]
        lines += ["Height:", value_text(self.height, digits)]
        lines += ["Divisive coefficient:", value_text(self.dc, digits)]
        return "\n".join(lines + self._details(digits) + component_lines(self))

    def _details(self, digits: int | None) -> list[str]:
        return []


@summarised_as(Diana)
@result
class DianaSummary(Diana):
    """The result of ``summary(diana(...))``: the components of `Diana`, printed in full.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.diana([0, 9, 1]))
    Merge:
    ...
    3 dissimilarities, summarized :
    ...
    """

    r_class: ClassVar[tuple[str, ...]] = ("summary.diana",)

    def _details(self, digits: int | None) -> list[str]:
        return summary_lines(self.diss, digits)


@coef.register(Diana)
def _coef(object: Diana) -> float:
    return object.dc


def _divide(square: Floats) -> tuple[Ints, Floats]:
    """The banner. Of two parts, the one with the first observation goes to the left."""
    n = len(square)
    leaves, height, copy_of = np.arange(n), np.zeros(n - 1), np.empty(n, dtype=np.int64)
    first_copies(square, copy_of)
    waiting = [(0, n)]
    with Progress("diana", n - 1) as progress:
        while waiting:
            start, stop = waiting.pop()
            members, has_left = leaves[start:stop], np.zeros(stop - start, dtype=np.bool_)
            diameter = split(square, copy_of, members, has_left)
            if diameter == 0:  # Identical observations leave one by one, in their order.
                progress.advance(stop - start - 1)
                continue
            goes_left = has_left == has_left[0]
            middle = start + int(np.count_nonzero(goes_left))
            members[:] = np.concatenate([members[goes_left], members[~goes_left]])
            height[middle - 1] = diameter
            waiting += [part for part in ((start, middle), (middle, stop)) if part[1] - part[0] > 1]
            progress.advance()
    return leaves, height


def _merges(leaves: Ints, height: Floats) -> Ints:
    """Close the banner's gaps from the lowest up, and of equal ones from right to left."""
    n = len(leaves)
    node = (-leaves - 1).tolist()  # Of the run of leaves that starts at each place.
    other_end = list(range(n))  # Of the run that starts or ends at each place.
    merge = []
    for row, gap in enumerate(np.lexsort((-np.arange(n - 1), height)).tolist()):
        first, last = other_end[gap], other_end[gap + 1]
        merge.append((node[first], node[gap + 1]))
        node[first], other_end[first], other_end[last] = row + 1, last, first
    return np.array(merge, dtype=np.int64)
