"""The distances that `pam` works on, from what the user gave."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rport._attributes import SCALING
from rport._core.errors import RefusedError
from rport._core.inputs import Matrix, frozen, read_matrix, require_finite
from rport._core.types import Floats
from rport._kernels.extended import long_mean
from rport._kernels.pam import distances_with_gaps
from rport._runtime.threads import for_each, spans
from rport.base.scale import scaling, standardize
from rport.stats.dist import read_rows
from rport.stats.distances import Dist, from_square, not_finite

BARE: dict[str, Any] = {"diag": None, "upper": None}  # Attributes that R's pam does not set.


def as_distances(x: Any) -> Dist:
    """Read a square matrix or a condensed vector."""
    values = read_matrix(x).values
    if values.shape[1] == 1:
        n = (1 + math.isqrt(1 + 8 * len(values))) // 2
        return Dist(values[:, 0], n, **BARE)
    if len(values) != values.shape[1]:
        raise RefusedError(
            f"with `diss=True`, `x` must be square, not {len(values)} x {values.shape[1]}"
        )
    d = from_square(x, "x")
    d.call = "as.dist.default(m = x)"
    return d


def by_mean_deviation(x: Matrix) -> tuple[Matrix, dict[str, Floats]]:
    """Centre each column and divide it by its mean absolute deviation."""
    _require_no_infinity(x)
    means, deviations = scaling(x, True, False)[0], np.empty(x.values.shape[1])
    assert means is not None
    for j, column in enumerate(x.values.T):
        present = column[~np.isnan(column)]
        if len(present) and (present == present[0]).all():
            raise _constant_column(x, j)
        deviations[j] = long_mean(frozen(np.abs(present - long_mean(frozen(present)))))
    values = frozen(standardize(x.values, means, deviations))
    return x._replace(values=values), dict(zip(SCALING, (means, deviations), strict=True))


def _constant_column(x: Matrix, j: int) -> RefusedError:
    return RefusedError(
        f"{x.column(j)} of `x` is constant, so scaling makes it NaN, and R would silently stretch "
        "every distance to make up for it: drop the column"
    )


def _require_no_infinity(x: Matrix) -> None:
    if np.isinf(x.values).any():
        try:
            require_finite(x._replace(values=np.where(np.isnan(x.values), 0, x.values)))
        except ValueError as error:
            raise RefusedError(f"{error}, on which R would cluster blindly") from None


def require_measurable(x: Matrix, scaled: dict[str, Floats]) -> None:
    """For a table that is not all finite: raise unless what it lacks is really missing."""
    _require_no_infinity(x)
    if (constant := np.equal(scaled.get("scaled:scale", 1), 0)).any():
        raise _constant_column(x, int(constant.argmax()))


def measure(x: Matrix, metric: str, scaled: dict[str, Floats]) -> Floats:
    """The distances between rows. `scaled` is the scaling that the table has had."""
    n, p = x.values.shape
    if not np.isfinite(x.values).all():
        require_measurable(x, scaled)
    elif metric != "SqEuclidean":
        return frozen(read_rows(x.values, metric, 2).distances())
    rows, out = frozen(np.ascontiguousarray(x.values)), np.empty(n * (n - 1) // 2)
    for_each(
        lambda span: distances_with_gaps(
            rows, metric != "manhattan", metric == "euclidean", *span, out
        ),
        spans(n, 2**23 // (n * p)),
        "pam",
    )
    return frozen(out)


def largest(distances: Floats, n: int, labels: pd.Index | None) -> float:
    """The largest distance, if all can be added up."""
    bounds: list[float] = []
    for start, stop in spans(len(distances), 2**17):
        bounds += [distances[start:stop].min(), distances[start:stop].max()]
    if np.isnan(bounds).any():
        raise not_finite(np.where(np.isinf(distances), 0, distances), n, labels, "x")
    if np.isinf(bounds).any():
        error = not_finite(distances, n, labels, "x")
        raise RefusedError(f"{error}, on which R would cluster blindly")
    if np.abs(bounds).max() > 1e307 / n:
        raise RefusedError("the distances in `x` are too large to add up: change their unit")
    return float(max(bounds))
