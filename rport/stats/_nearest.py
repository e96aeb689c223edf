"""Giving each row of a table to its nearest centre."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, depart
from rport._core.inputs import Matrix, frozen, require_finite, series
from rport._core.types import Floats, Ints
from rport._kernels import clara as kernels
from rport._runtime.threads import for_each, spans
from rport.base.scale import standardize
from rport.stats._projection import fitted_columns

METRICS = ("euclidean", "manhattan", "jaccard")
PRESENT_ABOVE = 0.9  # R's Jaccard distances count 0.95 as present, and 0.9 as absent.
CELLS_IN_CACHE = 2**16


class Measure(NamedTuple):
    """The arguments of the kernel `assign` that say how it measures."""

    metric: int
    stretch: int = 0
    by_roots: bool = False


def assign_span(
    columns: Floats,
    centres: Floats,
    measure: Measure,
    span: tuple[int, int],
    owner: Ints,
    nearest: Floats,
) -> bool:
    """The kernel `assign`, or its quicker form where that applies. Returns whether rows may tie."""
    start, stop = span
    if measure.metric == kernels.JACCARD or measure.stretch or stop - start < kernels.WIDE:
        kernels.assign(columns, centres, *measure, start, stop, owner, nearest)
        return True
    given = columns, centres, measure.metric == kernels.EUCLIDEAN, measure.by_roots
    # A last run that is short overlaps the one before.
    runs = (start, stop - (stop - start) % kernels.WIDE), (stop - kernels.WIDE, stop)
    ties = [kernels.assign_plain(*given, *run, owner, nearest) for run in runs]
    return any(ties)


def nearest_cluster(
    newdata: Any,
    centres: Matrix,
    metric: str = "euclidean",
    scaling: dict[str, Floats] | None = None,
    *,
    skips_missing: bool = False,
) -> pd.Series:
    """For each row, the number from 1 of the nearest of `centres`, and the lowest on a tie.

    `scaling` is applied to the rows and to the centres. A centre that is all NA is never chosen.
    """
    depart("R has no `predict` for a clustering", R_FAILS)
    table = fitted_columns(newdata, Matrix(centres.values.T, centres.columns, None))
    numbers = np.flatnonzero(~np.isnan(centres.values).all(axis=1)) + 1
    prepared = _prepared(centres.values[numbers - 1], metric, scaling).copy(order="C")
    n, p = table.values.shape
    owner, nearest = np.empty(n, dtype=np.int64), np.empty(n)
    has_gaps = skips_missing and metric != "jaccard"
    if metric == "jaccard":
        require_finite(table, "newdata")

    def assign_strip(span: tuple[int, int]) -> None:
        rows = slice(*span)
        columns = frozen(np.ascontiguousarray(_prepared(table.values[rows], metric, scaling).T))
        stretch = int(has_gaps and (np.isnan(columns).any() or np.isnan(prepared).any()))
        measure, strip = Measure(METRICS.index(metric), stretch), (0, span[1] - span[0])
        assign_span(columns, prepared, measure, strip, owner[rows], nearest[rows])
        if not stretch:  # The kernels pass over a distance that is NaN.
            nearest[rows][np.isnan(columns.sum(axis=0))] = np.nan

    for_each(assign_strip, spans(n, max(kernels.WIDE, CELLS_IN_CACHE // max(p, 1))), "predict")
    if not np.isfinite(nearest).all():
        raise _unplaced(table, int(np.isfinite(nearest).argmin()), has_gaps)
    return series(numbers[owner], table.index)


def _prepared(values: Floats, metric: str, scaling: dict[str, Floats] | None) -> Floats:
    if scaling:
        whole = frozen(values if values.flags.forc else np.ascontiguousarray(values))
        values = standardize(whole, scaling.get("scaled:center"), scaling.get("scaled:scale"))
    return (values > PRESENT_ABOVE).astype(np.float64) if metric == "jaccard" else values


def _unplaced(table: Matrix, row: int, has_gaps: bool) -> ValueError:
    values = table.values[row]
    is_bad = np.isinf(values) if has_gaps else ~np.isfinite(values)
    if is_bad.any():
        column = int(is_bad.argmax())
        found = "an infinite value" if np.isinf(values[column]) else "a missing value (NA)"
        return ValueError(f"`newdata` has {found} in {table.row(row)}, {table.column(column)}")
    cause = "shares no column with any of them" if np.isnan(values).any() else "is too far away"
    return ValueError(f"no cluster is nearest to {table.row(row)} of `newdata`, which {cause}")
