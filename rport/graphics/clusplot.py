"""The cluster package's ``clusplot``."""

from dataclasses import field
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.patches import Polygon

from rport._core import allow
from rport._core.arguments import as_bool, as_int
from rport._core.errors import RefusedError, depart
from rport._core.inputs import as_pandas
from rport._core.labels import match_rows, names_of, row_order
from rport._core.registry import r_function
from rport._core.result import Result, result
from rport._core.types import Floats, Ints, TableLike, VectorLike
from rport._format.shown import ListResult
from rport.base.factor import read_factor
from rport.cluster._ellipses import Ellipse, ellipse_round, link
from rport.cluster._plane import given_plane, plane_of
from rport.cluster.pam import pam
from rport.generics import as_partition
from rport.graphics import canvas
from rport.graphics.colors import colors
from rport.graphics.labels import label_text, label_texts
from rport.graphics.lettering import write
from rport.graphics.notebook import ShowsPicture
from rport.graphics.par import apply_par
from rport.graphics.points import text
from rport.graphics.style import LINE, positive, read_points
from rport.stats.distances import Dist

_DENSITY_COLORS = [2, 4, 6, 3]  # From the sparsest cluster to the densest.
_PLAIN_COLOR, _LINK_COLOR = 5, 6
_LEAST_SHADING, _SHADING_RANGE = 3, 37  # Lines per inch, from R's help page.
_LINES_PER_HATCH = 6  # What one "/" of matplotlib draws per inch.
_SYMBOLS = 19


@r_function("cluster", keeps=("Distances", "Shading"), fixed={"silent": True})
def clusplot(
    x: TableLike | Dist | Result,
    clus: VectorLike | None = None,
    diss: bool = False,
    s_x_2d: dict[str, Any] | None = None,
    stand: bool = False,
    lines: int = 2,
    shade: bool = False,
    color: bool = False,
    labels: int = 0,
    plotchar: bool = True,
    col_p: Any = "dark green",
    col_txt: Any = None,
    col_clus: Any = None,
    cex: float = 1,
    cex_txt: float | None = None,
    span: bool = True,
    add: bool = False,
    xlim: Any = None,
    ylim: Any = None,
    main: Any = None,
    sub: Any = None,
    xlab: Any = "Component 1",
    ylab: Any = "Component 2",
    *,
    dist: Dist | None = None,
    silent: bool = False,
    ax: Axes | None = None,
    **par: Any,
) -> "ClusPlot":
    """Draw the observations on their first two components, with an ellipse round each cluster.

    R: ``clusplot(x, km$cluster, color = TRUE, shade = TRUE, labels = 2, lines = 0)``.
    rport: ``r.clusplot(x, km.cluster, color=True, shade=True, labels=2, lines=0)``.

    Parameters
    ----------
    x : table, Dist or clustering
        A table is shown by its principal components, scaled if it has over two columns, with each
        NA at its column's median. Distances are shown by `cmdscale`. A result of `pam`, `clara`,
        `fanny` or `eclust` brings its own data and clusters.
    clus : vector, optional
        Each observation's cluster. A Series is matched by label.
    diss : bool
        Whether a square matrix or a condensed vector holds distances.
    s_x_2d : dict, optional
        Your own plane: the n x 2 points "x", and perhaps their "labs" and the share "var_dec".
    stand : bool
        Whether to scale both components.
    lines : {0, 1, 2}
        No lines between the ellipses, lines between their centres, or between their edges.
    shade, color : bool
        Whether to hatch, and to colour, each ellipse by its density of points.
    labels : {0, 1, 2, 3, 4, 5}
        2 labels the points and the ellipses, 3 the points, and 4 the ellipses. R's 1 and 5 wait for
        clicks on points, and here mean 0 and 4.
    plotchar : bool
        Whether each cluster has a symbol of its own.
    col_p, col_txt, col_clus : colour or vector of colours
        Of the points, their labels (by default as the points) and the ellipses.
    cex, cex_txt : float
        The size of the points, and of their labels (by default as the points).
    span : bool
        Whether each ellipse is the smallest that holds its cluster, or has its mean and covariance.
    add : bool
        Whether to add the ellipses to the last plot.
    xlim, ylim : two floats, optional
        The limits of the axes.
    main, sub, xlab, ylab : str
        The titles. By default `sub` gives the share of the variability that is shown.
    dist : Dist, optional
        The distances, for a clustering that kept neither them nor its data. `pam` and `fanny`
        remember those of fewer than 100 observations.
    silent : bool
        Whether to draw on a figure that is never shown, as for `pheatmap`.
    ax : matplotlib.axes.Axes, optional
        Where to draw, by default on a new figure.
    **par
        Graphical parameters such as `las` and `cex_main`, as for `plot`.

    Returns
    -------
    ClusPlot
        The distances between the ellipses, their shading, and the axes.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.pam(r.datasets.load("iris").iloc[:, :4], 3)
    >>> r.clusplot(fit, shade=True).Shading.round(1).tolist()
    [19.0, 17.2, 9.8]
    """
    lines, labels = as_int(lines, "lines", 0, 2), as_int(labels, "labels", 0, 5)
    shade, color, span = as_bool(shade, "shade"), as_bool(color, "color"), as_bool(span, "span")
    title = "CLUSPLOT"
    if isinstance(x, Result) and not isinstance(x, Dist):
        if clus is not None:
            raise TypeError("`x` brings its own clusters: give `clus` only with a table or a Dist")
        title = f"clusplot({x['call']})" if "call" in x else title
        clus = as_partition(x, "x").cluster
        x = _source(x, dist) if s_x_2d is None else clus  # A given plane needs only the labels.
        diss = isinstance(x, Dist)
    elif clus is None:
        raise TypeError("give `clus`, each observation's cluster")
    diss = as_bool(diss, "diss")
    plane = plane_of(x, diss) if s_x_2d is None else given_plane(s_x_2d, row_order(x))
    points, n = plane.points, len(plane.points)
    if as_bool(stand, "stand"):
        spread = points.std(axis=0, ddof=1)
        points = (points - points.mean(axis=0)) / np.where(spread > 0, spread, 1)
    codes, names = _read_clusters(clus, plane.rows, n)
    ellipses, shading = _ellipses(points, codes, span)
    outlines = [ellipse.outline() for ellipse in ellipses]
    edges = _ellipse_colors(shading, color, col_clus)
    symbols = codes % _SYMBOLS + 1 if as_bool(plotchar, "plotchar") else 1
    looks = read_points(col_p, symbols, cex, n, plane.rows)
    limits = canvas.read_limits(xlim, "xlim"), canvas.read_limits(ylim, "ylim")

    if ax is None and as_bool(silent, "silent"):
        ax = canvas.hidden_plot((canvas.PAGE, canvas.PAGE))
    ax = canvas.last_plot(ax, "clusplot") if as_bool(add, "add") else canvas.new_plot(ax)
    for outline, edge, density in zip(outlines, edges, np.nan_to_num(shading), strict=True):
        hatch = "/" * max(1, round(density / _LINES_PER_HATCH)) if shade else None
        ax.add_patch(Polygon(outline, fill=False, edgecolor=edge, hatch=hatch, linewidth=LINE))
    distances = _draw_links(ax, ellipses, lines == 2) if lines and len(ellipses) > 1 else None
    if not add:
        looks.draw(ax, *points.T)
        canvas.set_limits(ax, xlim=limits[0], ylim=limits[1])
        share = "NA" if np.isnan(plane.explained) else f"{round(100 * plane.explained, 2):g}"
        explains = f"These two components explain {share} % of the point variability."
        canvas.titles(
            ax, title if main is None else main, explains if sub is None else sub, xlab, ylab
        )
    if labels in (2, 3):
        rows = None if plane.rows is None else names_of(plane.rows)
        size = positive(cex if cex_txt is None else cex_txt, "cex_txt")
        label_looks = looks if col_txt is None else read_points(col_txt, 1, 1, n, plane.rows)
        paints = [to_hex(tuple(rgba), keep_alpha=True) for rgba in label_looks.rgba]
        names_of_points = label_texts(plane.names, n, "labs", rows)
        text(points, labels=names_of_points, pos=3, cex=size, col=paints, ax=ax)
    if labels in (2, 4, 5):
        style: dict[str, Any] = {
            "ha": "center",
            "va": "bottom",
            "weight": "bold",
            "style": "italic",
        }
        for outline, name, edge in zip(outlines, names, edges, strict=True):
            across, up = outline[outline[:, 1].argmax()]
            write(ax, across, up, label_text(name), (0, 2), color=edge, **style)
    return ClusPlot(distances, shading, apply_par(ax, par))


@result
class ClusPlot(ShowsPicture, ListResult):
    """The result of `clusplot`. Clusters are in the order of their sorted labels.

    Attributes
    ----------
    Distances : array of float or None
        The length of the line between each two ellipses, or NaN if they overlap on it. None for
        ``lines=0`` or one cluster.
    Shading : array of float
        3 + 37 times each ellipse's share of the densities, or NaN for a line segment.
    ax : matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import rport as r
    >>> square = [[0, 0], [0, 2], [2, 0], [2, 2]]
    >>> points = square + [[x + 10, y] for x, y in square]
    >>> r.clusplot(points, [1] * 4 + [2] * 4, lines=1).Distances.round(6).tolist()
    [[0.0, 10.0], [10.0, 0.0]]
    """

    r_allows: ClassVar = (allow.lapack("Distances", "Shading", among="all"),)

    Distances: Floats | None
    Shading: Floats
    _ax: Any = field(default=None)

    @property
    def ax(self) -> Axes:
        return self._ax  # type: ignore[no-any-return]

    def __str__(self) -> str:
        return f"<ClusPlot of {len(self.Shading)} clusters>"  # R's value is invisible.


def _own_distances(fit: Any) -> Dist | None:
    """clara's are those of a sample, and do not count."""
    kept = getattr(fit, "diss", None)
    if kept is None:
        kept = getattr(fit, "_given", None)
    return kept if kept is not None and kept.size == len(as_partition(fit).cluster) else None


def _source(fit: Any, dist: Any) -> Any:
    """A clustering's table, or its distances if it has no table or one with NA."""
    data, distances = as_partition(fit).data, _own_distances(fit) if dist is None else dist
    if data is None and distances is None:
        raise RefusedError(
            "`x` has kept neither its data nor its distances, and R would take whatever its call's "
            "variable holds now: pass the distances as `dist`"
        )
    if data is None:
        return distances
    has_gaps = np.isnan(np.asarray(data, dtype=float)).any() and "sample" not in fit
    return distances if has_gaps and distances is not None else data


def _read_clusters(clus: Any, rows: pd.Index | None, n: int) -> tuple[Ints, pd.Index]:
    """Codes from 0, and the label of each cluster that has members."""
    factor = read_factor(match_rows(as_pandas(clus, "clus"), rows, "clus", "x"), "clus")
    if len(factor.codes) != n or (factor.codes < 0).any():
        raise ValueError(f"`clus` must have a cluster for each of the {n} observations, and no NA")
    used, codes = np.unique(factor.codes, return_inverse=True)
    return codes, factor.levels[used]


def _ellipses(points: Floats, codes: Ints, span: bool) -> tuple[list[Ellipse], Floats]:
    """Each cluster's ellipse and shading."""
    sizes, ranges = np.bincount(codes), np.ptp(points, axis=0)
    found = [ellipse_round(points[codes == code], span, ranges) for code in range(len(sizes))]
    if any(is_flat for _, is_flat in found):
        depart("R gives no true ellipse to points on or near a line", "Distances", "Shading")
    density = sizes / np.array([ellipse.area or np.nan for ellipse, _ in found])
    shading = density / (np.nansum(density) or 1) * _SHADING_RANGE + _LEAST_SHADING
    return [ellipse for ellipse, _ in found], shading


def _ellipse_colors(shading: Floats, by_density: bool, given: Any) -> list[str]:
    """Beyond four clusters, `pam` sorts the densities into four groups."""
    if given is None:
        given = _DENSITY_COLORS if by_density else _PLAIN_COLOR
    palette, k = colors(given, "col_clus"), len(shading)
    if not by_density:
        return [palette[i % len(palette)] for i in range(k)]
    density = np.nan_to_num(shading, nan=_LEAST_SHADING + _SHADING_RANGE)
    order, group = density.argsort(kind="stable"), np.empty(k, dtype=np.int64)
    count = len(_DENSITY_COLORS)
    group[order] = np.arange(k) if k <= count else pam(density[order], count, cluster_only=True) - 1
    return [palette[i % len(palette)] for i in group]


def _draw_links(ax: Axes, ellipses: list[Ellipse], between_edges: bool) -> Floats:
    """Join the ellipses that do not overlap, and return the lengths of the lines."""
    distances, drawn = np.zeros((len(ellipses),) * 2), []
    for i, j in combinations(range(len(ellipses)), 2):
        ends = link(ellipses[i], ellipses[j], between_edges)
        distances[i, j] = distances[j, i] = np.nan if ends is None else np.hypot(*ends[1] - ends[0])
        drawn += [] if ends is None else [ends]
    ax.add_collection(LineCollection(drawn, colors=colors(_LINK_COLOR), linewidths=LINE))
    return distances
