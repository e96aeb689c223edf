"""fpc's ``plotcluster``, on discriminant coordinates (Seber 1984, Multivariate Observations)."""

from string import ascii_letters
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from rport._core.arguments import as_bool
from rport._core.errors import RefusedError
from rport._core.inputs import read_matrix, require_finite, series
from rport._core.labels import match_rows, row_order
from rport._core.types import Floats, Ints, TableLike, VectorLike
from rport.base.random import RNG
from rport.base.sample import sample
from rport.cluster.groups import Groups, read_groups, read_label_vector, require_label_each
from rport.graphics.colors import color_names
from rport.graphics.style import Symbols
from rport.graphics.xy import plot_xy
from rport.stats.cor import cov
from rport.stats.distances import Dist
from rport.stats.eigen import symmetric_eigenpairs

_LEAST_SCATTER = 1e-6  # In any direction within the clusters: from the help of fpc's `tdecomp`.
# What R hands to `plot.xy` for the labels 1, 2, and so on.
_FIRST_COLORS = ("black", "red", "green", "blue")
_CHARACTERS = "1234567890" + ascii_letters
_CHARACTERS_FROM_ZERO = "0123456789" + ascii_letters
_LAST_SYMBOL = 25


def plotcluster(
    x: TableLike,
    clvecd: VectorLike,
    clnum: int | None = None,
    method: Literal["dc"] | None = None,
    bw: bool = False,
    ignorepoints: bool = False,
    ignorenum: float | str = 0,
    pointsbyclvecd: bool = True,
    xlab: str | None = None,
    ylab: str | None = None,
    pch: Symbols | None = None,
    col: Any = None,
    *,
    rng: RNG | None = None,
    ax: Axes | None = None,
    **looks: Any,
) -> Axes:
    """Draw the observations on the two discriminant coordinates, which best part the clusters.

    R: ``plotcluster(x, km$cluster)``. rport: ``r.plotcluster(x, km.cluster)``.

    As for `eigen`, rounding can mirror an axis. Two clusters fix only the first coordinate, and
    rounding chooses the second, in R too.

    Parameters
    ----------
    x : table
        The finite observations. One column is drawn against the clusters' numbers. As in R, a sum
        of squares below 1e-6 within the clusters counts as 1e-6, so scale data in tiny units.
    clvecd : vector
        Each observation's cluster. A Series is matched by label.
    clnum : int, optional
        In R it selects an asymmetric projection, so it is refused unless `method` is "dc".
    method : {"dc"}, optional
        Discriminant coordinates. R's nine other projections are refused.
    bw : bool
        Whether all points are black.
    ignorepoints : bool
        Whether the points labelled `ignorenum` have no say in the projection, and are drawn as N.
    ignorenum : number or str
        The label of those points.
    pointsbyclvecd : bool
        Whether the clusters are drawn as digits and letters, in black, red, green, blue and then
        random colours. Otherwise they take R's symbols and palette in turn.
    xlab, ylab : str, optional
        The titles of the axes.
    pch, col : one value or a vector, optional
        The points' symbols and colours, as in `plot`.
    rng : RNG, optional
        The stream for the random colours, by default the global one.
    ax : matplotlib.axes.Axes, optional
        Where to draw, by default on a new figure.
    **looks
        Further arguments of `plot`, such as `main`, `xlim` and `cex`.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import rport as r
    >>> iris = r.datasets.load("iris")
    >>> r.plotcluster(iris.iloc[:, :4], iris["Species"]).get_xlabel()
    'dc 1'
    """
    _require_discriminant_coordinates(method, clnum)
    bw, ignorepoints = as_bool(bw, "bw"), as_bool(ignorepoints, "ignorepoints")
    pointsbyclvecd = as_bool(pointsbyclvecd, "pointsbyclvecd")
    if isinstance(x, Dist):
        raise RefusedError("`x` must be the observations: for distances, pass `cmdscale(x)`")
    matrix, rows = read_matrix(x), row_order(x)
    require_finite(matrix)
    clvecd = match_rows(clvecd, rows, "clvecd", "x")
    groups, (n, p) = read_groups(clvecd, "clvecd"), matrix.values.shape
    require_label_each(clvecd, len(groups.codes), "clvecd", x, n, "x")
    if not p:
        raise ValueError("`x` has no columns")
    numbers = _numbers(clvecd, groups)
    is_ignored = np.array([ignorepoints and label == ignorenum for label in groups.levels])
    is_ignored = is_ignored[groups.codes]

    if p == 1:
        xs, ys, titles = matrix.values[:, 0], numbers, ("x", "cluster")
    else:
        units = _discriminant_units(matrix.values[~is_ignored], groups.codes[~is_ignored])
        (xs, ys), titles = (matrix.values @ units[:, :2]).T, ("dc 1", "dc 2")
    symbols, colors = _marks(numbers, groups, pointsbyclvecd, rng)
    symbols[is_ignored] = "N"
    return plot_xy(
        xs if rows is None else series(xs, rows),
        ys,
        xlab=titles[0] if xlab is None else xlab,
        ylab=titles[1] if ylab is None else ylab,
        pch=symbols if pch is None else pch,
        col=("black" if bw else colors) if col is None else col,
        ax=ax,
        **looks,
    )


def _require_discriminant_coordinates(method: str | None, clnum: int | None) -> None:
    if method is None and clnum is not None:
        raise RefusedError(
            '`clnum` selects the projection "awc", which rport does not have. '
            "Leave it out for discriminant coordinates"
        )
    if method not in (None, "dc"):
        raise RefusedError(
            f'`method` must be "dc", not {method!r}: rport has only discriminant coordinates'
        )


def _discriminant_units(values: Floats, codes: Ints) -> Floats:
    """The directions of most scatter between clusters, each with a variance of 1 within them."""
    clusters = [values[codes == code] for code in np.unique(codes)]
    freedom = len(values) - len(clusters)
    if not freedom:
        raise ValueError("`clvecd` must have a cluster of two or more rows that are not ignored")
    within = np.sum([_scatter(cluster) for cluster in clusters if len(cluster) > 1], axis=0)
    between = _scatter(values) - within
    spread, axes = symmetric_eigenpairs(within)
    whitening = axes / np.sqrt(np.maximum(spread, _LEAST_SCATTER))
    _, directions = symmetric_eigenpairs(whitening.T @ between @ whitening)
    return np.asarray(whitening @ directions * np.sqrt(freedom))


def _scatter(values: Floats) -> Floats:
    return (len(values) - 1) * np.asarray(cov(values))


def _numbers(labels: Any, groups: Groups) -> Ints:
    """Each row's label if all are whole numbers, and otherwise the number of its level."""
    if groups.is_numeric:
        levels = groups.levels.to_numpy(float)
        if (np.abs(levels) <= np.iinfo(np.int32).max).all() and not (levels % 1).any():
            return levels.astype(np.int64)[groups.codes]
    return read_label_vector(labels, "clvecd").codes.astype(np.int64) + 1


def _marks(numbers: Ints, groups: Groups, as_characters: bool, rng: RNG | None) -> tuple[Any, Any]:
    """Each row's symbol and colour. R counts them from the least label, gaps included."""
    steps = numbers - numbers.min()
    if not as_characters:
        return (_within(steps, groups, _LAST_SYMBOL) + 1).astype(object), steps + 1
    characters = _CHARACTERS_FROM_ZERO if numbers.min() == 0 else _CHARACTERS
    symbols = np.array(list(characters), dtype=object)[_within(steps, groups, len(characters))]
    palette, others = list(_FIRST_COLORS), [name for name in color_names() if name != "white"]
    steps = _within(steps, groups, len(palette) + len(others))
    if (lacking := int(steps.max()) + 1 - len(palette)) > 0:
        palette += [others[draw - 1] for draw in sample(len(others), lacking, rng=rng)]
    return symbols, np.array(palette, dtype=object)[steps]


def _within(steps: Ints, groups: Groups, count: int) -> Ints:
    """Where the steps run past the `count` marks that there are, clusters take them in turn."""
    return steps if steps.max() < count else groups.codes % count
