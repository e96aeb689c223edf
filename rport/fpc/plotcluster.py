"""fpc's ``plotcluster``."""

from string import ascii_letters
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.errors import ExtraWarning, RefusedError, warn
from rport._core.inputs import Matrix, read_matrix, require_finite, series
from rport._core.labels import match_rows, require_same_order, row_order
from rport._core.types import Ints, TableLike, VectorLike
from rport.base.random import RNG
from rport.base.sample import sample
from rport.cluster.groups import Groups, read_groups, read_label_vector, require_label_each
from rport.fpc._projections import ASYMMETRIC, PROJECTIONS, TUNED, Classes, Tuning
from rport.graphics.colors import color_names
from rport.graphics.par import apply_par, take_par
from rport.graphics.style import Symbols
from rport.graphics.xy import plot_xy
from rport.stats.distances import Dist

Method = Literal["dc", "bc", "vbc", "mvdc", "adc", "awc", "arc", "nc", "wnc", "anc"]

# What R hands to `plot.xy` for the labels 1, 2, and so on.
_FIRST_COLORS = ("black", "red", "green", "blue")
_CHARACTERS = "1234567890" + ascii_letters
_CHARACTERS_FROM_ZERO = "0123456789" + ascii_letters
_LAST_SYMBOL = 25


def plotcluster(
    x: TableLike,
    clvecd: VectorLike,
    clnum: int | str | None = None,
    method: Method | None = None,
    bw: bool = False,
    ignorepoints: bool = False,
    ignorenum: float | str = 0,
    pointsbyclvecd: bool = True,
    xlab: str | None = None,
    ylab: str | None = None,
    pch: Symbols | None = None,
    col: Any = None,
    *,
    pool: Literal["n", "equal"] | None = None,
    sphere: Literal["mcd", "classical", "none"] | TableLike | None = None,
    mahal: Literal["square", "md"] | None = None,
    alpha: float | None = None,
    clweight: bool | None = None,
    nn: int | None = None,
    rng: RNG | None = None,
    ax: Axes | None = None,
    **looks: Any,
) -> Axes:
    """Draw the observations on the two directions that best part the clusters.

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
    clnum : int or str, optional
        The cluster that an asymmetric `method` sets against all the others.
    method : {"dc", "bc", "vbc", "mvdc", "adc", "awc", "arc", "nc", "wnc", "anc"}, optional
        The projection: by default "dc", or "awc" if there is a `clnum`.

        - "dc": discriminant coordinates, which part the clusters' means.
        - "mvdc": differences in both means and variances.
        - "nc", "wnc": differences among each row's `nn` nearest rows, plain or weighted.
        - "bc", "vbc" (asymmetric): Bhattacharyya coordinates, led by means or by variances.
        - "adc", "awc", "arc", "anc" (asymmetric): `clnum` is kept compact. They are plain, weighted
          against outliers, robust, and by nearest rows.

        "mvdc", "nc", "wnc", "arc" and "anc" find a robust covariance from random starts.
    bw : bool
        Whether all points are black.
    ignorepoints : bool
        Whether the points labelled `ignorenum` have no say in the projection, and are drawn as N.
    ignorenum : number or str
        The label of those points.
    pointsbyclvecd : bool
        Whether the clusters are drawn as digits and letters, in black, red, green, blue and then
        random colours. Otherwise they take R's symbols and palette in turn, and an asymmetric
        `method` shows only which rows are in `clnum`.
    xlab, ylab : str, optional
        The titles of the axes.
    pch, col : one value or a vector, optional
        The points' symbols and colours, as in `plot`.
    pool : {"n", "equal"}, optional
        For "dc": whether the clusters' covariances are pooled by size, the default, or equally.
    sphere : {"mcd", "classical", "none"} or table, optional
        For "mvdc", "nc" and "wnc": the covariances by which the data are first sphered. They are
        robust ones by default, or plain ones, none, or a matrix of your own.
    mahal : {"square", "md"}, optional
        For "awc" and "arc": whether an outlier's weight falls with its squared Mahalanobis
        distance, the default, or with the distance.
    alpha : float, optional
        For "awc" and "arc": the share of a normal class that has full weight, by default 0.99.
    clweight : bool, optional
        Whether the rows of `clnum` are weighted too, as by default in "arc" and not in "awc".
    nn : int, optional
        For "nc", "wnc" and "anc": the rows in a neighbourhood, by default 50.
    rng : RNG, optional
        The stream for the random starts and colours, by default the global one.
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
    default = "dc" if clnum is None else "awc"
    name = choice(default if method is None else method, "method", tuple(PROJECTIONS))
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
    tuning = _read_tuning(
        name, matrix, pool=pool, sphere=sphere, mahal=mahal, alpha=alpha, clweight=clweight, nn=nn
    )
    numbers = _numbers(clvecd, groups)
    is_ignored = np.array([ignorepoints and label == ignorenum for label in groups.levels])
    is_ignored = is_ignored[groups.codes]

    if is_ignored.all():
        raise ValueError("every row of `x` is ignored")
    chosen = _chosen_class(name, clnum, groups, numbers, ~is_ignored)
    symbols, colors = _marks(numbers, groups, pointsbyclvecd, rng)  # R draws these first.

    if p == 1:
        xs, ys, titles = matrix.values[:, 0], numbers, ("x", "cluster")
    else:
        classes = Classes(
            matrix.values[~is_ignored], groups.codes[~is_ignored], chosen, rng, tuning
        )
        units = PROJECTIONS[name](classes)
        (xs, ys), titles = (matrix.values @ units[:, :2]).T, (f"{name} 1", f"{name} 2")
    if name in ASYMMETRIC and not pointsbyclvecd:
        colors = 1 + (groups.codes == chosen)
        symbols = colors.astype(object)
    symbols[is_ignored] = "N"
    par = take_par(looks)
    drawn = plot_xy(
        xs if rows is None else series(xs, rows),
        ys,
        xlab=titles[0] if xlab is None else xlab,
        ylab=titles[1] if ylab is None else ylab,
        pch=symbols if pch is None else pch,
        col=("black" if bw else colors) if col is None else col,
        ax=ax,
        **looks,
    )
    return apply_par(drawn, par)


def _read_tuning(method: str, x: Matrix, **arguments: Any) -> Tuning:
    given = {name: value for name, value in arguments.items() if value is not None}
    for name in given:
        if method not in TUNED[name]:
            warn(f"`{name}` has no effect on the `method` {method!r}", ExtraWarning)
    pool, sphere, mahal, alpha, clweight, nn = Tuning(**given)
    if not 0 < (alpha := as_float(alpha, "alpha")) < 1:
        raise ValueError(f"`alpha` must lie between 0 and 1, not {alpha:g}")
    if isinstance(sphere, str):
        sphere = choice(sphere, "sphere", ("mcd", "classical", "none"))
    else:
        spread, p = read_matrix(sphere, "sphere"), x.values.shape[1]
        require_finite(spread, "sphere")
        if (sphere := spread.values).shape != (p, p) or not np.allclose(sphere, sphere.T):
            raise ValueError(f"`sphere` must be a symmetric {p} x {p} matrix, or a word")
        require_same_order(spread.columns, x.columns, "sphere.columns", "x.columns")
    return Tuning(
        choice(pool, "pool", ("n", "equal")),
        sphere,
        choice(mahal, "mahal", ("square", "md")),
        alpha,
        None if clweight is None else as_bool(clweight, "clweight"),
        as_int(nn, "nn", 2),
    )


def _chosen_class(method: str, clnum: Any, groups: Groups, numbers: Ints, is_used: Any) -> int:
    """The code of the class `clnum`. The symmetric methods start from class 1, or the first."""
    if method not in ASYMMETRIC:
        return int(groups.codes[is_used][np.argmax(numbers[is_used] == 1)])
    if clnum is None:
        raise ValueError(f"the `method` {method!r} sets one class against the rest: give `clnum`")
    is_chosen = np.array([label == clnum for label in groups.levels])[groups.codes]
    if not (is_chosen.any() or groups.is_numeric):  # As in R, a factor's levels count from 1.
        is_chosen = numbers == clnum
    if not is_chosen.any():
        raise ValueError(f"`clnum` is {clnum!r}, which is not a class of `clvecd`")
    return int(groups.codes[is_chosen][0])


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
