"""factoextra's ``get_clust_tendency``: the statistic of Hopkins and Skellam (1954)."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from rport._core import allow
from rport._core.arguments import as_bool, as_int
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import Matrix, frame, read_matrix, require_finite
from rport._core.registry import R_WARNS_BY_CHANCE, r_function
from rport._core.result import component, result
from rport._core.types import Floats, Ints, TableLike
from rport._format.shown import ListResult
from rport.base.random import RNG, resolve, set_seed, using
from rport.base.sample import sample
from rport.base.variates import runif
from rport.factoextra._help import with_shared_help
from rport.factoextra._rows import own_rows
from rport.factoextra._version import OLD_SEED, is_old, stream_to_seed
from rport.stats.dist import dist

if TYPE_CHECKING:
    from plotnine import ggplot

_BLOCK = 2**18  # Distances that are held at once.
_GRID = 2**10
# R's squared distances are differences of matrix products, which lose digits to cancellation.
_PRODUCTS = allow.lapack("hopkins_stat")


@result
class ClustTendency(ListResult):
    """The result of `get_clust_tendency`.

    Attributes
    ----------
    hopkins_stat : float
        About 0.5 for uniform noise, and near 1 for data with clusters.
    plot : plotnine.ggplot or None
        The plot of `fviz_dist`, with `graph`.

    Examples
    --------
    >>> import rport as r
    >>> r.get_clust_tendency(r.datasets.load("USArrests"), 10, graph=False).keys()
    ['hopkins_stat', 'plot']
    """

    hopkins_stat: float = component("hopkins_stat")
    plot: "ggplot | None" = None


@r_function("factoextra", draws=True, allows=[_PRODUCTS])
@with_shared_help
def get_clust_tendency(
    data: TableLike,
    n: int,
    graph: bool = True,
    gradient: Mapping[str, Any] | None = None,
    seed: int | None = None,
    *,
    rng: RNG | None = None,
) -> ClustTendency:
    """Measure whether data have clusters at all, by Hopkins' statistic.

    It is U / (U + W). U adds up the distances from `n` uniform points in the data's bounding box to
    the nearest observation. W does so from `n` random observations to the nearest that lies
    elsewhere. Each distance is raised to the power of the number of columns.

    R: ``get_clust_tendency(x, 50, seed = 1)``. rport: ``r.get_clust_tendency(x, 50, seed=1)``.

    Parameters
    ----------
    data : table
        The observations. Rows with NA are left out.
    n : int
        How many points of each kind to draw. It must be less than the number of rows.
    graph : bool
        Whether to plot the ordered distances too.
    {gradient}
    seed : int, optional
        A seed for the points, which leaves the caller's stream where it was.
    rng : RNG, optional
        The stream to draw from, by default the shared one.

    Returns
    -------
    ClustTendency
        The statistic and the plot.

    Notes
    -----
    factoextra 2.0.0 draws the same points, but through rounding takes some observations for their
    own nearest neighbours, and so overstates the statistic. rport does not. The two agree where
    R has nothing to round, as on whole numbers.

    Under ``options(factoextra="1.0.7")`` the distances are not raised to a power, the first row
    is its own nearest neighbour, `seed` is 123 by default, and the caller's stream is left where
    the draws end.

    Examples
    --------
    >>> import rport as r
    >>> flowers = r.scale(r.datasets.load("iris").iloc[:, :4])
    >>> with r.options(factoextra="1.0.7"):
    ...     round(r.get_clust_tendency(flowers, 149, graph=False).hopkins_stat, 4)
    0.8185
    """
    table = _complete_rows(read_matrix(data, "data"))
    values, asked = table.values, n
    n, graph = as_int(n, "n"), as_bool(graph, "graph")
    if n != float(asked):
        raise ValueError(f"`n` must be a whole number, not {asked}")
    if n >= len(values):
        raise ValueError(f"`n` must be less than the {len(values):,} complete rows, not {n:,}")
    if n == 1:
        depart("R cannot draw a single point", R_FAILS)
    if is_old():
        seed = OLD_SEED if seed is None else seed
    else:
        depart("R warns once in a session that its formula has changed", R_WARNS_BY_CHANCE)
        if not _has_exact_products(values):
            depart("R takes some observations for their own nearest neighbours", "hopkins_stat")
    with using(resolve(rng)) if seed is None else stream_to_seed(rng):
        if seed is not None:
            set_seed(seed)
        uniform = np.column_stack([runif(n, column.min(), column.max()) for column in values.T])
        chosen = values[_drawn_rows(len(values), n)]
    gaps = np.array([_nearest(uniform, values, False), _nearest(chosen, values, True)])
    if is_old():  # That version takes the first row, and no other, for its own neighbour.
        gaps[1, (chosen == values[0]).all(axis=1)] = 0
    with np.errstate(invalid="ignore"):
        # As shares of the largest, the powers cannot overflow however many columns there are.
        powers = (gaps / gaps.max()) ** (1 if is_old() else values.shape[1])
    statistic = float(powers[0].sum() / powers.sum())
    return ClustTendency(statistic, _picture(table, gradient) if graph else None)


def _complete_rows(table: Matrix) -> Matrix:
    if not table.values.shape[1]:
        raise ValueError("`data` has no columns")
    complete = ~np.isnan(table.values).any(axis=1)
    rows = own_rows(table.index, len(table.values))[complete]
    kept = read_matrix(frame(table.values[complete], rows, table.columns), derived=True)
    if np.isinf(kept.values).any():
        depart("R gives NaN for data with an infinity", WHOLE_RESULT)
        require_finite(kept, "data")
    return kept


def _has_exact_products(values: Floats) -> bool:
    """Whether the values have so few binary digits that sums of their products are exact."""
    steps = values * _GRID
    return bool((steps == steps.round()).all() and abs(values).max() < _GRID)


def _drawn_rows(count: int, n: int) -> Ints:
    """The positions of n rows, drawn with replacement."""
    numbers = np.round(runif(n, 1, count)) if is_old() else sample(count, n, replace=True)
    return np.asarray(numbers, dtype=np.int64) - 1


def _nearest(points: Floats, values: Floats, elsewhere: bool) -> Floats:
    """Each point's distance from the nearest row, or from the nearest that lies `elsewhere`."""
    from scipy.spatial.distance import cdist  # Slow to import, and `readRDS` imports this module.

    least, step = np.empty(len(points)), max(_BLOCK // len(values), 1)
    values = np.ascontiguousarray(values)
    for start in range(0, len(points), step):
        squares = cdist(points[start : start + step], values, "sqeuclidean")
        if elsewhere:
            squares[squares == 0] = np.inf
        least[start : start + step] = squares.min(axis=1)
    return np.sqrt(least)


def _picture(table: Matrix, gradient: Any) -> "ggplot":
    from rport.factoextra.fviz_dist import fviz_dist  # plotnine is slow to import.

    return fviz_dist(dist(frame(table.values, table.index)), show_labels=False, gradient=gradient)
