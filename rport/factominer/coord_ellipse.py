"""FactoMineR's ``coord.ellipse``.

The points are those of Murdoch and Chow (1996), "A graphical display of large correlation
matrices".
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int
from rport._core.errors import R_FAILS, depart
from rport._core.inputs import as_pandas, read_matrix, require_finite
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, TableLike
from rport._format import NAN
from rport.base.factor import as_factor
from rport.base.margins import colMeans
from rport.factominer.components import Components
from rport.stats.cor import cov

# Another C library's arc cosine can move an angle by its last bit, too much for `powers`.
_ALLOWS = (allow.sums(among="all"),)


@r_function("FactoMineR", "coord.ellipse", allows=_ALLOWS)
def coord_ellipse(
    coord_simul: TableLike,
    centre: TableLike | None = None,
    axes: Sequence[int] = (1, 2),
    level_conf: float = 0.95,
    npoint: int = 100,
    bary: bool = False,
) -> Components:
    """Return the outline of a normal ellipse for each group, for the `ellipse` of a PCA's plot.

    R: ``coord.ellipse(cbind.data.frame(species, fit$ind$coord), bary = TRUE)``.
    rport: ``r.coord_ellipse(pd.concat([species, fit.ind.coord], axis=1), bary=True)``.

    Parameters
    ----------
    coord_simul : DataFrame
        Each row's group in the first column, and its finite coordinates in the others.
    centre : DataFrame, optional
        The same columns, with one row for each group: its centre, by default its mean.
    axes : pair of int
        The two coordinates to use, counted from 1.
    level_conf : float
        The share of a normal group that its ellipse holds.
    npoint : int
        The number of points on each outline, the last of which is the first again.
    bary : bool
        Whether to give the confidence region of the group's mean instead.

    Returns
    -------
    Components
        `res` has the group and the two coordinates of each point, which are NaN for a group with
        no rows. `call` is `npoint`.

    Examples
    --------
    >>> import pandas as pd
    >>> import rport as r
    >>> iris = r.datasets.load("iris")
    >>> fit = r.PCA(iris, quali_sup=5, graph=False)
    >>> groups = pd.concat([iris["Species"], fit.ind.coord], axis=1)
    >>> r.print(r.coord_ellipse(groups).res.head(1))
      Species     Dim.1    Dim.2
    1  setosa -1.884793 1.827381
    """
    table = pd.DataFrame(as_pandas(coord_simul, "coord_simul"))
    if table.shape[1] < 3 or not len(table):
        raise ValueError("`coord_simul` must have rows, a column of groups and two of coordinates")
    pair = [as_int(axis, "axes", 1, table.shape[1] - 1) for axis in np.ravel(axes).tolist()]
    if len(pair) != 2:
        raise ValueError(f"`axes` must be two axes, not {len(pair)}")
    if not 0 < (level := as_float(level_conf, "level_conf")) < 1:
        raise ValueError(f"`level_conf` must lie between 0 and 1, not {level:g}")
    count, bary = as_int(npoint, "npoint", 1), as_bool(bary, "bary")
    groups, points = as_factor(table.iloc[:, 0]), _coordinates(table, pair, "coord_simul")
    if (groups.codes < 0).any():
        raise ValueError("the first column of `coord_simul` has a missing group (NA)")
    levels = groups.categories
    require_memory(48 * count * len(levels), "the ellipses", "lower `npoint`")
    centres = None if centre is None else _centres(centre, table.columns, pair, levels)

    if bary and len(np.unique(groups.codes)) < len(levels):
        depart("R fails on the mean of a group with no rows", R_FAILS)
    outlines = np.full((len(levels), count, 2), NAN)
    for code in np.unique(groups.codes):
        rows = points[groups.codes == code]
        spread = np.asarray(cov(rows)) if len(rows) > 1 else np.zeros((2, 2))
        middle = np.asarray(colMeans(rows)) if centres is None else centres[code]
        outlines[code] = middle + _outline(spread / len(rows) if bary else spread, level, count)
    res = pd.DataFrame(outlines.reshape(-1, 2), columns=table.columns[pair])
    codes = np.repeat(np.arange(len(levels)), count)
    res.insert(0, table.columns[0], pd.Categorical.from_codes(codes, levels), True)
    return Components.of({"res": res, "call": count})


def _coordinates(table: pd.DataFrame, pair: list[int], name: str) -> Floats:
    matrix = read_matrix(table.iloc[:, pair], name)
    require_finite(matrix, name)
    return matrix.values


def _centres(centre: TableLike, columns: pd.Index, pair: list[int], levels: pd.Index) -> Floats:
    table = pd.DataFrame(as_pandas(centre, "centre"))
    if not table.columns[1:].equals(columns[1:]):
        raise ValueError("`centre` must have the columns of `coord_simul`")
    labels = pd.Index(table.iloc[:, 0].to_numpy())
    if not (labels.is_unique and levels.isin(labels).all()):
        raise ValueError("`centre` must have one row for each group of `coord_simul`")
    if not isinstance(table.dtypes.iloc[0], pd.CategoricalDtype):
        depart("R takes the groups of `centre` only as a factor", R_FAILS)
    return _coordinates(table, pair, "centre")[labels.get_indexer(levels)]


def _outline(spread: Floats, level: float, count: int) -> Floats:
    """Each coordinate is a cosine, and the cosine of their phases' difference the correlation."""
    deviations = np.sqrt(spread.diagonal())
    # Divided in turn, as R's bits show: near 1, the arc cosine magnifies the last of them.
    correlation = spread[0, 1] / deviations[0] / deviations[1] if deviations.all() else 0
    phases = math.acos(np.clip(correlation, -1, 1)) * np.array([0.5, -0.5])
    radius = np.sqrt(-2 * np.log1p(-level))  # By the chi-squared law of two degrees of freedom.
    angles = np.linspace(0, 2 * np.pi, count)
    return np.asarray(radius * deviations * np.cos(angles[:, None] + phases))
