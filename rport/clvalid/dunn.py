"""clValid's ``dunn`` (Dunn 1974, "Well separated clusters and optimal fuzzy partitions")."""

from typing import Any

import numpy as np

from rport._core.errors import (
    R_FAILS,
    WHOLE_RESULT,
    DataWarning,
    ExtraWarning,
    RefusedError,
    depart,
    warn,
)
from rport._core.inputs import read_matrix
from rport._core.labels import require_same_order
from rport._core.nan import mark_nan
from rport._core.registry import R_WARNS_BY_CHANCE, r_function
from rport._core.types import Floats, TableLike, VectorLike
from rport._kernels.validation import extremes
from rport._runtime.threads import for_each, spans
from rport.cluster.groups import Groups, read_groups, require_label_each
from rport.stats.dist import Measure, dist
from rport.stats.distances import Dist, read_dist

_CELLS_PER_PIECE = 2**21


@r_function("clValid")
def dunn(
    distance: Dist | TableLike | None = None,
    clusters: VectorLike | None = None,
    Data: TableLike | None = None,
    method: Measure | str = "euclidean",
) -> float:
    """Return the Dunn index: the least distance between clusters over the greatest within one.

    R: ``dunn(dist(x), km$cluster)``. rport: ``r.dunn(r.dist(x), km.cluster)``.

    Parameters
    ----------
    distance : Dist or table, optional
        The distances, or their square matrix.
    clusters : vector
        A label of any type for each observation, in the order of the distances. Every label is a
        cluster, where R leaves out those below 1.
    Data : table, optional
        The observations, which are used if there is no `distance`.
    method : str
        For `Data`: a method of `dist`.

    Returns
    -------
    float
        The higher it is, the better the clusters are set apart. It is NA if a distance is, and
        infinite if there is only one cluster or none with two different observations.

    Examples
    --------
    >>> import rport as r
    >>> r.dunn(r.dist([0, 1, 5, 7]), [1, 1, 2, 2])
    2.0
    """
    if clusters is None:
        raise TypeError("`clusters` is missing: give a label for each observation")
    groups, name = read_groups(clusters, "clusters"), "distance"
    if distance is None:
        if Data is None:
            raise TypeError("give `distance` or `Data` along with `clusters`")
        distance, name = dist(Data, method), "Data"
    values = read_dist(distance, name) if isinstance(distance, Dist) else _read_square(distance)
    n = int(distance.size) if isinstance(distance, Dist) else len(values)
    require_label_each(clusters, len(groups.codes), "clusters", distance, n, name)
    _note_numbering(groups)
    pieces = for_each(
        lambda span: (extremes if values.ndim == 1 else _in_square)(values, groups.codes, *span),
        spans(n, _CELLS_PER_PIECE // n),
        "dunn",
    )
    least, greatest = np.array(pieces).T
    if np.isnan(least).any() or np.isnan(greatest).any():
        reason = "R skips a pair of clusters with an NA between them"
        depart(reason, WHOLE_RESULT, R_WARNS_BY_CHANCE)
        warn(f"a distance of `{name}` is missing (NA), and so is the index", ExtraWarning)
    with np.errstate(all="ignore"):
        return float(mark_nan(least.min() / greatest.max(), least.min(), greatest.max()))


def _read_square(distance: Any) -> Floats:
    values, index, columns = read_matrix(distance, "distance")
    if values.shape[0] != values.shape[1]:
        raise RefusedError(
            f"`distance` must be a Dist or a square matrix, not {len(values)} x {values.shape[1]}; "
            "pass observations as `Data`"
        )
    require_same_order(index, columns, "distance.index", "distance.columns")
    return values


def _in_square(square: Floats, codes: Any, start: int, stop: int) -> tuple[float, float]:
    """As `extremes`. Between two clusters, R reads the rows of the one with the lower label."""
    rows, own = square[start:stop], codes[start:stop, None]
    least = np.where(own < codes, rows, np.inf).min()
    return least, np.where(own == codes, rows, -np.inf).max()


def _note_numbering(groups: Groups) -> None:
    if not groups.is_numeric:
        depart("R takes only numbers for labels", R_FAILS)
    elif any(label < 1 or label % 1 for label in groups.levels.tolist()):
        reason = "R leaves out the rows whose label is not a whole number from 1"
        depart(reason, WHOLE_RESULT, R_FAILS, R_WARNS_BY_CHANCE)
    elif not groups.counts_from_one:
        depart("R warns of each number that is not a label", R_WARNS_BY_CHANCE)
    if len(groups.sizes) == 1:
        warn("`clusters` has only one cluster, so there is no distance between two", DataWarning)
