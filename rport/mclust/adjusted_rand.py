"""mclust's ``adjustedRandIndex`` (Hubert and Arabie 1985, "Comparing partitions")."""

from typing import NamedTuple

import numpy as np

from rport._core.errors import ExtraWarning, warn
from rport._core.nan import NAN
from rport._core.registry import r_function
from rport._core.types import Ints, VectorLike
from rport.cluster.groups import read_label_vector, require_label_each


@r_function("mclust")
def adjustedRandIndex(x: VectorLike, y: VectorLike) -> float:
    """Return the adjusted Rand index: how well two clusterings agree, corrected for chance.

    R: ``adjustedRandIndex(km$cluster, species)``.
    rport: ``r.adjustedRandIndex(km.cluster, species)``.

    Parameters
    ----------
    x, y : vector
        Two labels of any type for each observation, in the same order. An observation with a
        missing label is left out, as in R, with a warning.

    Returns
    -------
    float
        1 for the same partition, and about 0 for unrelated ones. As in R, it is NaN if both put
        each observation in a cluster of its own.

    Examples
    --------
    >>> import rport as r
    >>> r.adjustedRandIndex([1, 1, 2, 2], ["b", "b", "a", "a"])
    1.0
    """
    first, second = read_label_vector(x, "x").codes, read_label_vector(y, "y").codes
    require_label_each(y, len(second), "y", x, len(first), "x")
    known: slice | np.ndarray = slice(None)
    if min(first.min(initial=0), second.min(initial=0)) < 0:
        known = (first >= 0) & (second >= 0)
        warn(f"{np.count_nonzero(~known):,} rows with a missing label are left out", ExtraWarning)
    crossing = cross(first[known], second[known])
    if len(crossing.counts) <= 1 and _is_one_cluster(first) and _is_one_cluster(second):
        return 1.0
    return crossing.adjusted_rand()


class Crossing(NamedTuple):
    """The cells of two clusterings' table that are not empty, row by row, and its margins."""

    rows: Ints
    columns: Ints
    counts: Ints
    row_totals: Ints
    column_totals: Ints

    def adjusted_rand(self) -> float:
        in_both = _pairs(self.counts)
        in_first, in_second = _pairs(self.row_totals), _pairs(self.column_totals)
        in_all = _pairs(self.counts.sum(keepdims=True))
        if not in_all:
            return NAN
        expected = in_first * in_second / in_all
        room = (in_first + in_second) / 2 - expected
        return (in_both - expected) / room if room else NAN


def cross(first: Ints, second: Ints) -> Crossing:
    """Tabulate two vectors of codes from 0, in memory that is in proportion to their length."""
    height, width = int(first.max(initial=0)) + 1, int(second.max(initial=0)) + 1
    cells = first * width
    cells += second
    if height * width <= len(cells):
        table = np.bincount(cells)
        filled = np.flatnonzero(table)
        counts = table[filled]
    else:
        filled, counts = np.unique(cells, return_counts=True)
    rows, columns = np.divmod(filled, width)
    row_totals, column_totals = (np.bincount(x, counts).astype(np.int64) for x in (rows, columns))
    return Crossing(rows, columns, counts, row_totals, column_totals)


def _pairs(sizes: Ints) -> float:
    return float((sizes * (sizes - 1) // 2).sum())


def _is_one_cluster(codes: Ints) -> bool:
    highest = codes.max(initial=-1)
    return bool(highest >= 0 and ((codes == highest) | (codes < 0)).all())
