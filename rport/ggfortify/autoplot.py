"""ggfortify's ``autoplot`` for principal components and clusterings."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.registry import r_function
from rport._core.result import Result
from rport._core.types import TableLike, VectorLike
from rport.factoextra._labels import geom_point_labels
from rport.factoextra._points import geom_cloud
from rport.factoextra._rows import named_rows, with_missing_groups
from rport.factoextra._scatter import outlines
from rport.factoextra._style import finish, rounded
from rport.factoextra.get_eig import eigenvalues, percentages
from rport.generics import as_ordination, as_partition
from rport.ggfortify._paints import Paints
from rport.ggfortify._points import clustered, points_table, require_true_values
from rport.graphics.colors import color as read_color
from rport.graphics.ggplot.figure import Plot
from rport.graphics.labels import label_texts
from rport.graphics.style import positive

# No help page gives this. In `layer_data` of R's plot, the arrows are this share of the length at
# which the first of them would reach as far as the furthest point, along either axis.
_REACH = 0.8
_LABEL_SIZE, _POINTS_PER_SIZE = 3.88, 2.5  # The first is ggplot2's, in its millimetres.
_FRAME_FILL, _DOT = "#333333", 0.2
_FITS = ("prcomp", "princomp", "kmeans", "pam", "clara", "fanny")
# The plot of a clustering finds principal components of its own.
_NUMBERS = (allow.sums("data"), allow.lapack("data", when={"data$cluster": None}))

Paint = str | float | VectorLike | None


@r_function("ggplot2", general=True, takes=_FITS, keeps=("data",), allows=_NUMBERS)
def autoplot(
    object: Result,
    data: TableLike | None = None,
    *,
    scale: float = 1,
    x: int = 1,
    y: int = 2,
    variance_percentage: bool = True,
    colour: Paint = None,
    color: Paint = None,
    size: Paint = None,
    alpha: Paint = None,
    fill: Paint = None,
    shape: Paint | Literal[False] = None,
    label: bool | None = None,
    label_label: str | VectorLike = "rownames",
    label_colour: Paint = None,
    label_size: float = _LABEL_SIZE,
    label_repel: bool = False,
    label_hjust: float | None = None,
    label_vjust: float | None = None,
    loadings: bool | None = None,
    loadings_colour: str = "#FF0000",
    loadings_linewidth: float = 0.5,
    loadings_label: bool = False,
    loadings_label_label: VectorLike | None = None,
    loadings_label_colour: str = "#FF0000",
    loadings_label_size: float = _LABEL_SIZE,
    loadings_label_repel: bool = False,
    loadings_label_hjust: float | None = None,
    loadings_label_vjust: float | None = None,
    frame: bool | None = None,
    frame_type: Literal["convex", "norm", "t", "euclid"] | str | None = None,
    frame_colour: Paint = None,
    frame_level: float = 0.95,
    frame_alpha: float = 0.2,
    xlim: Sequence[float] | None = None,
    ylim: Sequence[float] | None = None,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    asp: float | None = None,
) -> p9.ggplot:
    """Plot a PCA, or a clustering on the principal components of its unscaled variables.

    R: ``autoplot(pca, data = iris, colour = "Species", loadings = TRUE)``.
    rport: ``r.autoplot(pca, data=iris, colour="Species", loadings=True)``.

    Parameters
    ----------
    object : result
        Any principal component analysis or clustering, such as a result of `prcomp`, `kmeans` or
        `pam`.
    data : table, optional
        The observations, with any other columns. The rows are matched to the fit by label. It is
        needed for a clustering that does not hold its data, such as k-means.
    scale : float
        The scores are divided by this power of their component's length, sdev √n. With 0 they are
        drawn as they are.
    x, y : int
        The components to draw, counted from 1.
    variance_percentage : bool
        Whether the titles of the axes give their shares of the variance.
    colour, color, size, alpha, fill, shape : str, float or vector, optional
        How the points look: the name of a column, a value for each row, or one value. `color` is
        another spelling of `colour`, which for a clustering is "cluster" by default. `shape` is
        one of R's symbols 0 to 25, or False for labels beside mere dots. As in R, a vector of
        colours, of the palette numbers 1 to 8, or of symbols is taken as it is. Other numbers make
        a gradient, and other text or a categorical makes groups.
    label, loadings, loadings_label, frame : bool, optional
        Whether to name the observations, to draw the variables as arrows, to name those, and to
        outline the groups. `loadings_label` implies `loadings`, and `frame_type` implies `frame`.
    label_label : str or vector
        The observations' names, or the column that holds them.
    loadings_label_label : vector, optional
        Other names for the variables.
    label_colour, frame_colour : str or vector, optional
        As for `colour`, which they follow by default.
    loadings_colour, loadings_label_colour : str
        The colours of the arrows and of their names.
    label_size, loadings_label_size, loadings_linewidth : float
        The largest sizes of the names, and the width of the arrows.
    label_repel, loadings_label_repel : bool
        Whether a name may move further from its point, on a thin line. Either way it takes the
        nearest free spot, and one without a free spot is left out.
    label_hjust, label_vjust, loadings_label_hjust, loadings_label_vjust : float, optional
        In R these move the names off their points. They have no effect, since that is done anyway.
    frame_type : {"convex", "norm", "t", "euclid"}, optional
        The outline: by default the convex hull, or else an ellipse as for `fviz_cluster`.
    frame_level, frame_alpha : float
        The level of an ellipse, and the opacity of an outline's fill.
    xlim, ylim : two float, optional
        The range that is shown.
    main, xlab, ylab : str, optional
        The title, and the titles of the axes.
    asp : float, optional
        The panel's height over its width.

    Returns
    -------
    plotnine.ggplot
        Its `data` has the observations' own index. The columns are the two scaled components, the
        data, any "cluster", any variables of the PCA that the data lack, the other components, and
        "rownames" (the text drawn).

    Examples
    --------
    >>> import rport as r
    >>> iris = r.datasets.load("iris")
    >>> plot = r.autoplot(r.prcomp(iris.iloc[:, :4]), data=iris, colour="Species", frame=True)
    >>> plot.labels.x, plot.data["PC1"][:2].round(4).tolist()
    ('PC1 (92.46%)', [-0.1066, -0.1078])
    """
    pca, colour = object, color if colour is None else colour
    if as_partition.has_method(object):
        pca, data = clustered(object, data)
        colour = "cluster" if colour is None else colour
    elif not as_ordination.has_method(object):
        raise TypeError(
            "`object` must be a PCA or a clustering, such as a result of `prcomp`, `kmeans` or "
            f"`pam`, not a {type(object).__name__}; `plot` draws other results"
        )
    rotation = as_ordination(pca).loadings
    axes = [as_int(x, "x", 1, rotation.shape[1]) - 1, as_int(y, "y", 1, rotation.shape[1]) - 1]
    if axes[0] == axes[1]:
        raise ValueError(f"`x` and `y` must be two components, but both are {x}")
    table = points_table(pca, data, axes, as_float(scale, "scale"))
    paints, parts = Paints(table), []

    if as_bool(frame_type is not None if frame is None else frame, "frame"):
        edge = colour if frame_colour is None else frame_colour
        parts += _frames(paints, edge, frame_type or "convex", frame_level, frame_alpha)
    if shape is False:  # A label may move or be left out, so a dot marks each row and its legend.
        mapping, fixed = paints.read(color=(colour, "colour"))
        parts.append(geom_cloud(p9.aes(**mapping), table, size=_DOT, na_rm=True, **fixed))
    else:
        given = {"size": size, "alpha": alpha, "fill": fill, "shape": shape}
        looks = {name: (value, name) for name, value in given.items()}
        mapping, fixed = paints.read(color=(colour, "colour"), **looks)
        parts.append(geom_cloud(p9.aes(**mapping), table, na_rm=True, **fixed))
    if as_bool(shape is False if label is None else label, "label"):
        text_colour = (colour, "colour") if label_colour is None else (label_colour, "label_colour")
        mapping, fixed = paints.read(color=text_colour)
        fixed |= _lettering(label_size, label_repel, "label")
        texts = table.assign(**{".text": _texts(paints, label_label)})
        parts.append(geom_point_labels(p9.aes(label=".text", **mapping), texts, **fixed))
    if as_bool(loadings_label if loadings is None else loadings, "loadings"):
        tips = _arrow_tips(rotation.iloc[:, axes], table.iloc[:, :2], loadings_label_label)
        look: dict[str, Any] = {"color": read_color(loadings_colour, "loadings_colour")}
        look |= {"size": positive(loadings_linewidth, "loadings_linewidth")}
        look |= {"arrow": p9.arrow(angle=30, length=0.08), "inherit_aes": False}
        parts.append(p9.geom_segment(p9.aes(x=0, y=0, xend="x", yend="y"), tips, **look))
        if as_bool(loadings_label, "loadings_label"):
            look = _lettering(loadings_label_size, loadings_label_repel, "loadings_label")
            look["color"] = read_color(loadings_label_colour, "loadings_label_colour")
            names = p9.aes("x", "y", label="label")
            parts.append(geom_point_labels(names, tips, first=True, inherit_aes=False, **look))
    given_columns = getattr(data, "columns", ())
    require_true_values(pca, [name for name in paints.columns if name not in given_columns])

    titles = dict(zip("xy", table.columns[:2], strict=True))
    plot = Plot(with_missing_groups(table), p9.aes(**titles))
    if as_bool(variance_percentage, "variance_percentage"):
        for side, part in zip("xy", percentages(eigenvalues(pca, "object"))[axes], strict=True):
            titles[side] += f" ({rounded(part, 2)}%)"
    style = {"main": main, "xlab": xlab, "ylab": ylab, "xlim": xlim, "ylim": ylim}
    tweaks = {} if asp is None else {"aspect_ratio": positive(asp, "asp")}
    parts += paints.scales()
    return finish(plot, parts, style, titles | paints.titles, p9.theme_gray(), (8, 6.5), tweaks)


def _frames(paints: Paints, colour: Any, kind: Any, level: Any, alpha: Any) -> list[Any]:
    """An outline round each group, or round all the points if `colour` shows no groups."""
    kind = choice(kind, "frame_type", ("convex", "norm", "t", "euclid"))
    table, column = paints.table, paints.column(colour, "frame_colour")
    points = pd.DataFrame(table.iloc[:, :2].to_numpy(), columns=["x", "y"]).assign(group=1)
    if column is None or not paints.has_groups(column):
        shade = None if column or colour is None else read_color(colour, "frame_colour")
        edge, fill = shade or "none", shade or _FRAME_FILL
        return outlines(points, "group", kind, level, alpha, edge, fill, "frame")
    for aesthetic in ("color", "fill"):
        paints.show(aesthetic, column, "frame_colour")
    points["group"] = table[column].array
    return outlines(points, "group", kind, level, alpha, prefix="frame")


def _texts(paints: Paints, names: Any) -> list[str]:
    if (column := paints.column(names, "label_label")) is None:
        raise ValueError(f"`label_label` is {names!r}, which is not a column of the data")
    return label_texts(paints.table[column].tolist(), len(paints.table), "label_label")


def _lettering(size: Any, repel: Any, name: str) -> dict[str, Any]:
    points = _POINTS_PER_SIZE * positive(size, f"{name}_size")
    repel = as_bool(repel, f"{name}_repel")
    return {"size": points, "repel": repel, "show_legend": False, "na_rm": True}


def _arrow_tips(loadings: pd.DataFrame, points: pd.DataFrame, names: Any) -> pd.DataFrame:
    reaches = points.abs().max().to_numpy() / loadings.abs().max().to_numpy()
    x, y = loadings.to_numpy().T * _REACH * np.fmin.reduce(reaches)
    tips = named_rows(loadings.index, x=x, y=y)
    if names is not None:
        tips["label"] = label_texts(names, len(tips), "loadings_label_label", loadings.index)
    return tips
