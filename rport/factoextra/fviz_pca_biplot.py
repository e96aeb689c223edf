"""factoextra's ``fviz_pca_biplot`` and ``fviz_pca``."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotnine as p9

from rport._core import allow
from rport._core.arguments import as_bool, choice
from rport._core.registry import R_WARNS_BY_CHANCE, r_function
from rport._core.result import Result
from rport._core.types import Floats, TableLike, VectorLike
from rport.factoextra._factor_map import FactorMap
from rport.factoextra._help import with_shared_help
from rport.factoextra._rows import R_NAMES
from rport.factoextra._side import POINT_SIZE
from rport.factoextra._style import STEELBLUE
from rport.factoextra._version import is_old
from rport.factoextra.get_pca import note_dropped_axes

# No help page gives these. They come from dividing the arrows' ends in `layer_data` of R's biplot
# by rotation * sdev, and that quotient by the rest of each formula in `_stretch`. Tables of 10, 40
# and 160 rows, scaled or not, give the same three numbers to 15 digits.
_AUTO, _FORM, _COVARIANCE = 0.7, 0.56, 0.105


@r_function("factoextra", keeps=("data",), text_columns=R_NAMES, allows=[allow.sums()])
@with_shared_help
def fviz_pca_biplot(
    X: Result,
    axes: Sequence[int] = (1, 2),
    geom: str | Sequence[str] = ("point", "text"),
    geom_ind: str | Sequence[str] | None = None,
    geom_var: str | Sequence[str] = ("arrow", "text"),
    col_ind: str | VectorLike = "black",
    fill_ind: str | VectorLike = "white",
    col_var: str | VectorLike = STEELBLUE,
    fill_var: str | VectorLike = "white",
    *,
    gradient_cols: str | Sequence[str] | None = None,
    label: str | Sequence[str] = "all",
    invisible: str | Sequence[str] = "none",
    repel: bool = False,
    habillage: str | int | VectorLike | TableLike = "none",
    palette: str | VectorLike | None = None,
    addEllipses: bool = False,
    title: str | bool | None = "PCA - Biplot",
    biplot_type: str = "auto",
    alpha_ind: float | str | VectorLike = 1,
    alpha_var: float | str | VectorLike = 1,
    col_ind_sup: str = "blue",
    col_quanti_sup: str = "blue",
    select_ind: Mapping[str, Any] | None = None,
    select_var: Mapping[str, Any] | None = None,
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
    """Plot the observations as points and the variables as arrows, on two components.

    R: ``fviz_pca_biplot(pca, habillage = y, addEllipses = TRUE)``.
    rport: ``r.fviz_pca_biplot(pca, habillage=y, addEllipses=True)``.

    Parameters
    ----------
    {pca}
    geom, geom_ind : {"point", "arrow", "text"}, or several
        How to show an observation. `geom_ind` outranks `geom`.
    geom_var : {"arrow", "point", "text"}, or several
        How to show a variable.
    biplot_type : {"auto", "form", "covariance"}
        How far the arrows are stretched: by the ranges of the points, by their largest score, or
        by the root of their number.
    {ind}
    {ellipse}
    {var}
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
    >>> iris = r.datasets.load("iris")
    >>> pca = r.prcomp(iris.iloc[:, :4], scale=True)
    >>> plot = r.fviz_pca_biplot(pca, habillage=iris.Species, addEllipses=True, label="var")
    >>> plot.labels.x, plot.data["cos2"][:2].round(4).tolist()
    ('Dim1 (73%)', [0.9969, 0.9865])
    """
    kind = choice(biplot_type, "biplot_type", ("auto", "form", "covariance"))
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
    variables = drawing.variables(col_var, fill_var, alpha_var)
    variables.fixed["size"] = observations.fixed.get("size", POINT_SIZE)
    note_dropped_axes(
        X, R_WARNS_BY_CHANCE
    )  # Only the arrows differ, and `data` does not hold them.
    other_rows = drawing.supplementary("ind.sup", col_ind_sup, "col_ind_sup", select_ind)
    other_arrows = drawing.supplementary("quanti.sup", col_quanti_sup, "col_quanti_sup", select_var)
    cloud = observations.table[["x", "y"]].dropna().to_numpy()
    stretch = _stretch(cloud, variables.table[["x", "y"]].to_numpy(), kind)
    for arrows in filter(None, (variables, other_arrows)):
        arrows.table[["x", "y"]] *= stretch
    observations.select(select_ind, "select_ind")
    variables.select(select_var, "select_var")

    if as_bool(addEllipses, "addEllipses"):
        drawing.outline(
            observations, ellipse_type, ellipse_level, ellipse_alpha, ellipse_border_remove
        )
    geom = geom if geom_ind is None else geom_ind
    with_means = as_bool(mean_point, "mean_point")
    drawing.draw("ind", observations, geom, "geom_ind", with_means, mean_point_size)
    drawing.draw("ind.sup", other_rows, geom, "geom_ind")
    drawing.draw("var", variables, geom_var, "geom_var")
    drawing.draw("quanti.sup", other_arrows, geom_var, "geom_var")
    return drawing.finished(title, palette, gradient_cols, style)


@r_function("factoextra", keeps=("data",), text_columns=R_NAMES, allows=[allow.sums()])
def fviz_pca(X: Result, *args: Any, **kwargs: Any) -> p9.ggplot:
    """Draw a biplot: another name for `fviz_pca_biplot`.

    R: ``fviz_pca(pca, repel = TRUE)``. rport: ``r.fviz_pca(pca, repel=True)``.

    Parameters
    ----------
    X : result
        Any principal component analysis, such as a result of `prcomp`.
    *args, **kwargs
        As for `fviz_pca_biplot`.

    Returns
    -------
    plotnine.ggplot
        As for `fviz_pca_biplot`.

    Examples
    --------
    >>> import rport as r
    >>> r.fviz_pca(r.prcomp(r.datasets.load("USArrests"), scale=True), repel=True).labels.y
    'Dim2 (24.7%)'
    """
    return fviz_pca_biplot(X, *args, **kwargs)


def _stretch(points: Floats, arrows: Floats, kind: str) -> float:
    """By how much factoextra lengthens the arrows, to suit the cloud of points."""
    if kind == "covariance":
        return _COVARIANCE * np.sqrt(len(points))
    with np.errstate(all="ignore"):
        if kind == "form":
            ratio = _FORM * abs(points).max() / abs(arrows).max()
        elif is_old():  # Moving R's outermost scores one at a time shows that only one is divided.
            ratio = _AUTO * np.fmin.reduce(points.max(0) - points.min(0) / np.ptp(arrows, axis=0))
        else:
            ratio = _AUTO * np.fmin.reduce(np.ptp(points, axis=0) / np.ptp(arrows, axis=0))
    return float(ratio) if np.isfinite(ratio) else 1.0
