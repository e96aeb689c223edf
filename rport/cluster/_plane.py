"""The plane on which `clusplot` shows observations."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, ExtraWarning, depart, warn
from rport._core.inputs import frozen, read_matrix, read_vector, require_finite
from rport._core.labels import match_rows, row_order
from rport._core.types import Floats
from rport.cluster._pam_input import as_distances
from rport.stats.cmdscale import cmdscale
from rport.stats.distances import Dist
from rport.stats.prcomp import prcomp


class Plane(NamedTuple):
    points: Floats
    rows: pd.Index | None
    explained: float
    """The share of the variability that the plane shows."""
    names: Any = None
    """Labels for the points, in place of `rows`."""


def plane_of(x: Any, diss: bool) -> Plane:
    """The first two principal components of a table, or the classical scaling of distances."""
    if diss or isinstance(x, Dist):
        d = x if isinstance(x, Dist) else as_distances(x)
        if not diss:
            depart("R takes distances for a table unless diss = TRUE", R_FAILS)
        scaled: Any = cmdscale(d, k=min(2, d.size - 1), eig=True, add=True)
        return Plane(_two_columns(np.asarray(scaled.points)), d.row_order(), float(scaled.GOF[1]))
    values = _without_gaps(x)
    n, p = values.shape
    if p == 1:
        return Plane(_two_columns(values), row_order(x), 1.0)
    varies = np.ptp(values, axis=0) > 0
    if not varies.any():
        raise ValueError("all rows of `x` are the same, so there is nothing to draw")
    if n < p or not varies.all():
        depart("R's princomp stops at a constant column, or at more columns than rows", R_FAILS)
    fit = prcomp(values[:, varies], scale=p > 2, rank=2)
    # R uses princomp here, which divides by n and makes each axis' first loading positive.
    signs = np.where(np.asarray(fit.rotation)[0] < 0, -1, 1)
    scores = np.asarray(fit.x) * signs * (np.sqrt(n / (n - 1)) if p > 2 else 1)
    variances = np.square(fit.sdev)
    return Plane(_two_columns(scores), row_order(x), float(variances[:2].sum() / variances.sum()))


def given_plane(given: Any, rows: pd.Index | None) -> Plane:
    """The argument `s_x_2d`."""
    if not isinstance(given, Mapping) or "x" not in given:
        raise TypeError('`s_x_2d` must be a dict with the points under "x"')
    table = read_matrix(match_rows(given["x"], rows, 's_x_2d["x"]', "x"), 's_x_2d["x"]')
    require_finite(table, 's_x_2d["x"]')
    if table.values.shape[1] != 2:
        raise ValueError('`s_x_2d["x"]` must have two columns')
    explained = given.get("var_dec", given.get("var.dec", np.nan))
    explained = float(read_vector(explained, 's_x_2d["var_dec"]').values[0])
    return Plane(table.values, table.index if rows is None else rows, explained, given.get("labs"))


def _without_gaps(x: Any) -> Floats:
    table = read_matrix(x)
    is_missing = np.isnan(table.values)
    if is_missing.any() and not (is_missing.all(axis=0).any() or is_missing.all(axis=1).any()):
        warn("missing values are drawn at the median of their column", ExtraWarning)
        filled = np.where(is_missing, np.nanmedian(table.values, axis=0), table.values)
        table = table._replace(values=frozen(filled))
    require_finite(table)
    return table.values


def _two_columns(points: Floats) -> Floats:
    return np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
