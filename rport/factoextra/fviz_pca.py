"""factoextra's ``fviz_pca_ind`` and ``fviz_pca_var``."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotnine as p9

from rport._core import allow
from rport._core.arguments import as_bool
from rport._core.errors import WHOLE_RESULT
from rport._core.registry import r_function
from rport._core.result import Result
from rport._core.types import TableLike, VectorLike
from rport.factoextra._factor_map import FactorMap
from rport.factoextra._help import with_shared_help
from rport.factoextra._rows import R_NAMES
from rport.factoextra._side import POINT_SIZE
from rport.factoextra.get_pca import note_dropped_axes
from rport.graphics.colors import color
from rport.graphics.style import positive


@r_function("factoextra", keeps=("data",), text_columns=R_NAMES, allows=[allow.sums()])
@with_shared_help
def fviz_pca_ind(
    X: Result,
    axes: Sequence[int] = (1, 2),
    geom: str | Sequence[str] = ("point", "text"),
    geom_ind: str | Sequence[str] | None = None,
    repel: bool = False,
    habillage: str | int | VectorLike | TableLike = "none",
    palette: str | VectorLike | None = None,
    addEllipses: bool = False,
    col_ind: str | VectorLike = "black",
    fill_ind: str | VectorLike = "white",
    col_ind_sup: str = "blue",
    alpha_ind: float | str | VectorLike = 1,
    select_ind: Mapping[str, Any] | None = None,
    *,
    gradient_cols: str | Sequence[str] | None = None,
    label: str | Sequence[str] = "all",
    invisible: str | Sequence[str] = "none",
    title: str | bool | None = "Individuals - PCA",
    ellipse_type: str = "norm",
    ellipse_level: float = 0.95,
    ellipse_alpha: float = 0.1,
    ellipse_border_remove: bool = False,
    mean_point: bool = True,
    mean_point_size: float | None = None,
    pointshape: int | None = None,
    pointsize: float | str | VectorLike = POINT_SIZE,
    labelsize: float = 4,
    arrowsize: float = 0.5,
    axes_linetype: int | str = "dashed",
    **style: Any,
) -> p9.ggplot:
    """Plot the observations on two principal components.

    R: ``fviz_pca_ind(pca, habillage = y, addEllipses = TRUE)``.
    rport: ``r.fviz_pca_ind(pca, habillage=y, addEllipses=True)``.

    Parameters
    ----------
    {pca}
    geom, geom_ind : {"point", "arrow", "text"}, or several
        How to show an observation. `geom_ind` outranks `geom`.
    {ind}
    {ellipse}
    {map}
    {palette}
    {repel}
    {style}

    Returns
    -------
    plotnine.ggplot
        Its `data` has the observations' own index, and the columns `name` (their labels), `x`,
        `y`, `label` (the text drawn), `coord` (x² + y²), `cos2` and `contrib`.

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.fviz_pca_ind(pca, col_ind="cos2", select_ind={"contrib": 3}).data["name"].tolist()
    ['Vermont', 'North Dakota', 'Florida']
    """
    drawing = FactorMap(
        X,
        axes,
        label=label,
        invisible=invisible,
        repel=repel,
        pointshape=pointshape,
        labelsize=labelsize,
        arrowsize=arrowsize,
        axes_linetype=axes_linetype,
    )
    observations = drawing.observations(habillage, col_ind, fill_ind, alpha_ind, pointsize)
    observations.select(select_ind, "select_ind")
    if as_bool(addEllipses, "addEllipses"):
        drawing.outline(
            observations, ellipse_type, ellipse_level, ellipse_alpha, ellipse_border_remove
        )
    geom = geom if geom_ind is None else geom_ind
    with_means = as_bool(mean_point, "mean_point")
    drawing.draw("ind", observations, geom, "geom_ind", with_means, mean_point_size)
    others = drawing.supplementary("ind.sup", col_ind_sup, "col_ind_sup", select_ind)
    drawing.draw("ind.sup", others, geom, "geom_ind")
    return drawing.finished(title, palette, gradient_cols, style)


@r_function("factoextra", keeps=("data",), text_columns=R_NAMES, allows=[allow.sums()])
@with_shared_help
def fviz_pca_var(
    X: Result,
    axes: Sequence[int] = (1, 2),
    geom: str | Sequence[str] = ("arrow", "text"),
    geom_var: str | Sequence[str] | None = None,
    repel: bool = False,
    col_var: str | VectorLike = "black",
    fill_var: str | VectorLike = "white",
    alpha_var: float | str | VectorLike = 1,
    col_quanti_sup: str = "blue",
    col_circle: str = "grey70",
    select_var: Mapping[str, Any] | None = None,
    *,
    palette: str | VectorLike | None = None,
    gradient_cols: str | Sequence[str] | None = None,
    label: str | Sequence[str] = "all",
    invisible: str | Sequence[str] = "none",
    title: str | bool | None = "Variables - PCA",
    circlesize: float = 0.5,
    pointshape: int | None = None,
    pointsize: float | str | VectorLike = POINT_SIZE,
    labelsize: float = 4,
    arrowsize: float = 0.5,
    axes_linetype: int | str = "dashed",
    **style: Any,
) -> p9.ggplot:
    """Plot the variables on two principal components, in the circle of correlations.

    R: ``fviz_pca_var(pca, col.var = "contrib", gradient.cols = c("blue", "red"))``.
    rport: ``r.fviz_pca_var(pca, col_var="contrib", gradient_cols=["blue", "red"])``.

    Parameters
    ----------
    {pca}
    geom, geom_var : {"arrow", "point", "text"}, or several
        How to show a variable. `geom_var` outranks `geom`.
    {var}
    col_circle : str
        The colour of the circle, which is drawn if the variables were scaled to unit variance.
    circlesize : float
        The width of its line.
    {map}
    {palette}
    {repel}
    {style}

    Returns
    -------
    plotnine.ggplot
        Its `data` has the variables' own index, and the columns `name` (their labels), `x`,
        `y`, `label` (the text drawn), `coord` (x² + y²), `cos2` and `contrib`.

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.fviz_pca_var(pca, col_var="contrib").data["contrib"].round(1).tolist()
    [25.5, 25.3, 27.3, 21.9]
    """
    drawing = FactorMap(
        X,
        axes,
        label=label,
        invisible=invisible,
        repel=repel,
        pointshape=pointshape,
        labelsize=labelsize,
        arrowsize=arrowsize,
        axes_linetype=axes_linetype,
    )
    variables = drawing.variables(col_var, fill_var, alpha_var)
    note_dropped_axes(X, WHOLE_RESULT)
    variables.paint("size", pointsize, "pointsize")
    variables.select(select_var, "select_var")
    shade, width = color(col_circle, "col_circle"), positive(circlesize, "circlesize")
    if has_circle := drawing.has_correlations():
        drawing.circle(shade, width)
    geom = geom if geom_var is None else geom_var
    drawing.draw("var", variables, geom, "geom_var")
    others = drawing.supplementary("quanti.sup", col_quanti_sup, "col_quanti_sup", select_var)
    drawing.draw("quanti.sup", others, geom, "geom_var")
    return drawing.finished(title, palette, gradient_cols, style, square=has_circle)
