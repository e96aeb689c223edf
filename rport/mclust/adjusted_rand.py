"""mclust's ``adjustedRandIndex`` (Hubert and Arabie 1985, "Comparing partitions")."""

from typing import Any, NamedTuple

import numpy as np

from rport._core.errors import ExtraWarning, warn
from rport._core.nan import NAN
from rport._core.registry import r_function
from rport._core.types import Ints, VectorLike
from rport._runtime.threads import for_each, spans
from rport.base.factor import read_factor
from rport.cluster.groups import as_label_vector, require_label_each

_LABELS_PER_PIECE = 2**16  # Their cells stay in the cache.
_LABELS_PER_CELL = 8  # At least, so that the pieces' tables cost little beside the counting.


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
    (first, height, has_gaps), (second, width, has_more_gaps) = _codes(x, "x"), _codes(y, "y")
    require_label_each(y, len(second), "y", x, len(first), "x")
    known: slice | np.ndarray = slice(None)
    if has_gaps or has_more_gaps:
        known = (first >= 0) & (second >= 0)
        warn(f"{np.count_nonzero(~known):,} rows with a missing label are left out", ExtraWarning)
    crossing = cross(first[known], second[known], height, width)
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


def cross(first: Ints, second: Ints, height: int, width: int) -> Crossing:
    """Tabulate codes below `height` and `width`, in memory that is in proportion to their count."""

    def cells(span: tuple[int, int]) -> Ints:
        found = np.multiply(first[slice(*span)], width, dtype=np.int64)
        found += second[slice(*span)]
        return found

    n, size = len(first), height * width
    if 0 < size <= n:
        pieces = spans(n, max(_LABELS_PER_PIECE, _LABELS_PER_CELL * size))
        tables = for_each(lambda span: np.bincount(cells(span), minlength=size), pieces, "table")
        table = np.sum(tables, axis=0)
        filled = np.flatnonzero(table)
        counts = table[filled]
    else:
        filled, counts = np.unique(cells((0, n)), return_counts=True)
    rows, columns = np.divmod(filled, width)
    row_totals, column_totals = (np.bincount(x, counts).astype(np.int64) for x in (rows, columns))
    return Crossing(rows, columns, counts, row_totals, column_totals)


def _codes(labels: Any, name: str) -> tuple[Ints, int, bool]:
    """Codes from 0, with -1 for NA; a number above them all; and whether any is NA."""
    values = as_label_vector(labels, name)
    kind = getattr(values, "dtype", None)
    if isinstance(kind, np.dtype) and kind.kind == "i" and kind.isnative:
        whole = np.asarray(values).reshape(-1)
        # Small labels serve as codes. Read as unsigned, a negative one is above the type's range.
        highest = int(whole.view(f"u{kind.itemsize}").max(initial=0))
        if highest <= min(len(whole), np.iinfo(kind).max):
            return whole, highest + 1, False
    factor = read_factor(values, name)
    return factor.codes, len(factor.levels), bool(factor.codes.min(initial=0) < 0)


def _pairs(sizes: Ints) -> float:
    return float((sizes * (sizes - 1) // 2).sum())


def _is_one_cluster(codes: Ints) -> bool:
    highest = codes.max(initial=-1)
    return bool(highest >= 0 and ((codes == highest) | (codes < 0)).all())
