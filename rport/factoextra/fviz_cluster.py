"""factoextra's ``fviz_cluster``."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core import allow
from rport._core.arguments import as_bool, as_int
from rport._core.errors import R_FAILS, ExtraWarning, RefusedError, depart, warn
from rport._core.inputs import as_pandas, read_matrix, require_finite
from rport._core.labels import row_order
from rport._core.registry import r_function
from rport._core.result import Result
from rport._core.types import TableLike, VectorLike
from rport.base.scale import scale
from rport.factoextra import _scatter as scatter
from rport.factoextra._help import with_shared_help
from rport.factoextra._labels import geom_point_labels
from rport.factoextra._points import geom_cloud
from rport.factoextra._results import held_partition
from rport.factoextra._rows import R_NAMES, as_groups, read_per_row
from rport.factoextra._style import finish, group_scales, read_geoms
from rport.factoextra.get_eig import eigenvalues
from rport.generics import Ordination
from rport.graphics.ggplot.figure import Plot
from rport.graphics.style import positive, several
from rport.stats.distances import Dist
from rport.stats.prcomp import prcomp

# The plot has `coord` only where it finds principal components of its own.
_COMPONENTS = (
    allow.mirrored("data$x", "data$y", when={"data$coord": None}),
    allow.lapack("data$x", "data$y", "data$coord", when={"data$coord": None}),
)


@r_function("factoextra", keeps=("data",), text_columns=R_NAMES, allows=_COMPONENTS)
@with_shared_help
def fviz_cluster(
    object: Result | Mapping[str, Any],
    data: TableLike | None = None,
    choose_vars: Sequence[str | int] | None = None,
    stand: bool = True,
    axes: Sequence[int] = (1, 2),
    geom: str | Sequence[str] = ("point", "text"),
    repel: bool = False,
    show_clust_cent: bool = True,
    ellipse: bool = True,
    ellipse_type: Literal["convex", "confidence", "norm", "t", "euclid"] | str = "convex",
    ellipse_level: float = 0.95,
    ellipse_alpha: float = 0.2,
    shape: int | None = None,
    pointsize: float = 1.5,
    labelsize: float = 12,
    main: str | bool | None = "Cluster plot",
    xlab: str | bool | None = None,
    ylab: str | bool | None = None,
    *,
    palette: str | VectorLike | None = None,
    star_plot: bool = False,
    ellipse_border_remove: bool = False,
    frame: bool | None = None,
    frame_type: str | None = None,
    frame_level: float | None = None,
    frame_alpha: float | None = None,
    **style: Any,
) -> p9.ggplot:
    """Plot the clusters on two principal components, or on the data's own two columns.

    R: ``fviz_cluster(km, data = x, ellipse.type = "norm")``.
    rport: ``r.fviz_cluster(km, data=x, ellipse_type="norm")``.

    Parameters
    ----------
    object : result or dict
        Any clustering, such as a result of `kmeans`, `pam`, `hcut` or `eclust`, or
        ``{"data": x, "cluster": labels}``. The clusters are matched to the rows by label.
    data : table, optional
        The observations, for a result that does not hold them, such as that of `kmeans`.
    choose_vars : list, optional
        The columns to use, by name or by number from 1.
    stand : bool
        Whether to scale the columns first, even if the clustering did not.
    axes : two int
        The principal components to draw, counted from 1. Two columns are drawn as they are.
    geom : {"point", "text", "none"}, or several
        How to show an observation.
    {repel}
    show_clust_cent : bool
        Whether to mark each cluster's centre.
    ellipse : bool
        Whether to outline each cluster.
    {ellipse}
    shape : int, optional
        One of R's symbols 0 to 25 for all points. By default, each cluster has its own.
    pointsize, labelsize : float
        The size of the points, and the largest size of the labels.
    main, xlab, ylab : str or False
        The title, and the titles of the axes.
    {palette}
    star_plot : bool
        Whether to join each point to its cluster's centre.
    frame, frame_type, frame_level, frame_alpha : optional
        R's older names for `ellipse` and its three settings, which they outrank.
    {style}

    Returns
    -------
    plotnine.ggplot
        Its `data` has the observations' own index, and the columns `name` (their labels), `x`,
        `y`, `label` (the text drawn), `coord` (x² + y², for components) and `cluster`. As in R,
        that of an `HCPC` has the clusters as `clust` too.

    Examples
    --------
    >>> import rport as r
    >>> plot = r.fviz_cluster(r.hcut(r.datasets.load("USArrests"), 3), palette="jco")
    >>> plot.labels.x, int(plot.data.loc["Ohio", "cluster"])
    ('Dim1 (62%)', 3)
    """
    labels, table = _clustering(object, data)
    if choose_vars is not None:
        table = _chosen(table, choose_vars)
    if choose_vars is None and (ordination := held_partition(object, "object").ordination):
        points, titles = _on_own_axes(ordination, axes)
        points["clust"] = as_groups(labels)
    else:
        points, titles = _coordinates(table, as_bool(stand, "stand"), axes)
    rows = row_order(table)
    if rows is None and isinstance(labels, pd.Series) and len(labels) == len(points):
        # A plain array has no labels, but its clusters have those of the user's table.
        points = points.set_axis(labels.index).assign(name=labels.index.to_flat_index().array)
    if 0 < np.size(labels) < len(points) and len(points) % np.size(labels) == 0:
        raise RefusedError(f"R would recycle {np.size(labels)} labels over {len(points)} rows")
    points["cluster"] = as_groups(read_per_row(labels, "object.cluster", len(points), rows))
    drawn = points.dropna(subset=["x", "y"]).reset_index(drop=True)
    geoms = read_geoms(geom, "geom", ("point", "text", "none"))
    pointsize = positive(pointsize, "pointsize")
    symbol = {} if shape is None else scatter.point_shape(shape, "shape")
    marks = p9.aes(**{name: "cluster" for name in ("fill", "shape") if name not in symbol})

    parts: list[Any] = []
    if as_bool(ellipse if frame is None else frame, "ellipse"):
        kind = ellipse_type if frame_type is None else frame_type
        level = ellipse_level if frame_level is None else frame_level
        alpha = ellipse_alpha if frame_alpha is None else frame_alpha
        edge = "none" if as_bool(ellipse_border_remove, "ellipse_border_remove") else None
        parts += scatter.outlines(drawn, "cluster", kind, level, alpha, edge)
    means = scatter.centres(drawn, "cluster")
    if as_bool(star_plot, "star_plot"):
        rays = drawn.merge(means, on="cluster", suffixes=("", "end"))
        parts.append(p9.geom_segment(p9.aes(xend="xend", yend="yend"), rays, show_legend=False))
    if "point" in geoms:
        parts.append(geom_cloud(marks, size=pointsize, **symbol))
    if as_bool(show_clust_cent, "show_clust_cent"):
        parts.append(geom_cloud(marks, means, size=pointsize * 2.6, show_legend=False, **symbol))
    repel = as_bool(repel, "repel")
    if "text" in geoms and labelsize != 0:
        parts.append(
            geom_point_labels(
                p9.aes(label="label"),
                size=positive(labelsize, "labelsize") * 0.85,
                repel=repel,
                dots="point" not in geoms,
                show_legend=False,
                na_rm=True,
            )
        )
    parts += group_scales(points["cluster"].cat.categories, palette, ("color", "fill", "shape"))
    titles |= {"title": main or False} | dict.fromkeys(("color", "fill", "shape"), "cluster")
    plot = Plot(points, p9.aes("x", "y", color="cluster"))
    return finish(
        plot, parts, {"xlab": xlab, "ylab": ylab, **style}, titles, p9.theme_gray(), (8, 6.5)
    )


def _clustering(fit: Any, data: Any) -> tuple[Any, Any]:
    """The labels and the table. As in R, a table that the result holds outranks `data`."""
    partition = held_partition(fit, "object")
    labels, own = partition.cluster, partition.data
    if own is None or isinstance(own, Dist):
        if data is None:
            raise TypeError("`object` does not hold its observations: pass them as `data`")
        if "clustering" in fit:
            depart("R passes over `data` for a fit that was made from distances", R_FAILS)
        return labels, as_pandas(data, "data")
    own = as_pandas(own, "object.data")
    if data is not None and not np.array_equal(own, as_pandas(data, "data")):
        warn(
            "`data` is not used, since `object` holds its own; to plot on other data, pass "
            '{"data": data, "cluster": labels} as `object`',
            ExtraWarning,
        )
    return labels, own


def _chosen(table: Any, names: Any) -> pd.DataFrame:
    """Columns by name, or by number from 1."""
    table, names = pd.DataFrame(table), several(names, "choose_vars")
    if not any(isinstance(name, str) for name in names):
        return table.iloc[:, [as_int(name, "choose_vars", 1, table.shape[1]) - 1 for name in names]]
    if missing := [name for name in names if name not in table.columns]:
        raise ValueError(f"`choose_vars` has {missing[0]!r}, which is not a column of the data")
    return table[names]


def _on_own_axes(ordination: Ordination, axes: Any) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Clusters of principal components are shown on those, with no second PCA."""
    scores = read_matrix(ordination.scores, derived=True)
    axes = scatter.read_axes(axes, scores.values.shape[1])
    return scatter.placed(scores, axes), scatter.axis_titles(ordination.sdev**2, axes)


def _coordinates(table: Any, stand: bool, axes: Any) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The points, and the titles of their axes."""
    matrix = read_matrix(table, "data")
    count = matrix.values.shape[1]
    if count < 2:
        raise ValueError(f"a cluster plot needs two or more columns, but the data have {count}")
    if count > 2:
        require_finite(matrix, "data")
        pca = prcomp(table, center=stand, scale=stand)
        scores = read_matrix(pca.x, derived=True)
        axes = scatter.read_axes(axes, scores.values.shape[1])
        points = scatter.placed(scores, axes)
        points["coord"] = points["x"] ** 2 + points["y"] ** 2
        return points, scatter.axis_titles(eigenvalues(pca), axes)
    if read_matrix(axes, "axes").values.ravel().tolist() != [1, 2]:
        warn("`axes` has no effect on two columns: order them with `choose_vars`", ExtraWarning)
    if stand:
        matrix = read_matrix(scale(table), derived=True)
    points = scatter.placed(matrix, [0, 1])
    if matrix.columns is None:
        depart("R cannot plot two columns that have no names", R_FAILS)
        return points, {"x": "V1", "y": "V2"}
    return points, dict(zip("xy", matrix.columns, strict=True))
