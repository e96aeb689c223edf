"""factoextra's ``fviz_eig`` and ``fviz_pca_biplot``."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int
from rport._core.arguments import choice as one_of
from rport._core.errors import ExtraWarning, RefusedError, warn
from rport._core.registry import r_function
from rport._core.result import Result
from rport._core.types import Floats, VectorLike
from rport.base.random import RNG, resolve, set_seed, using
from rport.base.variates import rnorm
from rport.factoextra import _scatter as scatter
from rport.factoextra._biplot import biplot_sides, color_scales
from rport.factoextra._figure import Plot
from rport.factoextra._help import with_shared_help
from rport.factoextra._labels import geom_point_labels
from rport.factoextra._rows import R_NAMES
from rport.factoextra._style import (
    STEELBLUE,
    counting_axis,
    finish,
    read_geoms,
    rounded,
)
from rport.generics import Ordination, as_ordination
from rport.graphics.colors import color
from rport.graphics.style import line_style, positive
from rport.stats.prcomp import prcomp

_PAPER = {"plot_background": p9.element_rect(fill="white", color="white")}
_ELEMENTS = ("all", "none", "ind", "var", "ind.sup", "quali", "quanti.sup")


@r_function("factoextra", draws=True, keeps=("data",), allows=[allow.sums()])
@r_function("factoextra", "fviz_screeplot", draws=True, keeps=("data",), allows=[allow.sums()])
@with_shared_help
def fviz_eig(
    X: Result,
    choice: Literal["variance", "eigenvalue"] | str = "variance",
    geom: str | Sequence[str] = ("bar", "line"),
    barfill: str = STEELBLUE,
    barcolor: str = STEELBLUE,
    linecolor: str = "black",
    ncp: int = 10,
    addlabels: bool = False,
    hjust: float = 0,
    main: str | bool | None = None,
    xlab: str | bool | None = None,
    ylab: str | bool | None = None,
    ggtheme: p9.theme | None = None,
    parallel: bool = False,
    parallel_color: str = "red",
    parallel_lty: int | str = "dashed",
    parallel_iter: int = 100,
    parallel_seed: int | None = None,
    *,
    rng: RNG | None = None,
    **style: Any,
) -> p9.ggplot:
    """Plot the share of variance, or the eigenvalue, of the first `ncp` components.

    R: ``fviz_eig(pca, addlabels = TRUE)``. rport: ``r.fviz_eig(pca, addlabels=True)``.

    Parameters
    ----------
    X : result
        Any principal component analysis, such as a result of `prcomp`.
    choice : {"variance", "eigenvalue"}
        Whether to draw percentages of the variance, or eigenvalues.
    geom : {"bar", "line"}, or both
        How to draw them.
    barfill, barcolor, linecolor : str
        The colours of the bars, of their edges and of the line.
    ncp : int
        The most components to show.
    addlabels : bool
        Whether to write each value above its bar.
    hjust : float
        How those values are aligned: 0 is left, 0.5 centred and 1 right.
    main, xlab, ylab : str or False, optional
        The title, and the titles of the axes.
    ggtheme : plotnine.theme, optional
        By default `theme_minimal`.
    parallel : bool
        For the eigenvalues of scaled data: whether to add the 95th percentile of those of normal
        noise (Horn 1965).
    parallel_color : str
        The colour of that line.
    parallel_lty : int or str
        R's line type for it.
    parallel_iter : int
        The number of sets of noise.
    parallel_seed : int, optional
        A seed for the noise, which leaves the caller's stream where it was.
    rng : RNG, optional
        The stream to draw from, by default the shared one.
    {style}

    Returns
    -------
    plotnine.ggplot
        Its `data` has `dim`, counted from 1, and `eig`.

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.fviz_eig(pca, addlabels=True).data["eig"].round(1).tolist()
    [62.0, 24.7, 8.9, 4.3]
    """
    variances = scatter.eigenvalues(X)
    as_shares = one_of(choice, "choice", ("variance", "eigenvalue")) == "variance"
    geoms, linecolor = read_geoms(geom, "geom", ("bar", "line")), color(linecolor, "linecolor")
    heights = (scatter.percentages(variances) if as_shares else variances)[: as_int(ncp, "ncp")]
    bars = pd.DataFrame({"dim": pd.Categorical(range(1, len(heights) + 1)), "eig": heights})

    parts: list[Any] = []
    if "bar" in geoms:
        fill, edge = color(barfill, "barfill"), color(barcolor, "barcolor")
        parts.append(p9.geom_col(fill=fill, color=edge, position="identity"))
    if "line" in geoms:
        parts += _joined(bars, linecolor, "solid")
    if as_bool(addlabels, "addlabels"):
        texts = [rounded(height, 1) + "%" * as_shares for height in heights]
        sides = ("left", "center", "right")
        parts.append(
            p9.geom_text(
                p9.aes(label="text"),
                bars.assign(text=texts)[:: -(-len(bars) // 15)],
                ha=sides[round(2 * min(max(as_float(hjust, "hjust"), 0), 1))],
                va="bottom",
                nudge_y=heights.max() * 0.015,
                size=10 if len(bars) <= 10 else 8,
            )
        )
    if as_bool(parallel, "parallel"):
        if as_shares:
            warn('`parallel` needs `choice="eigenvalue"`, and is left out')
        else:
            noise = _noise_level(as_ordination(X), variances, parallel_iter, parallel_seed, rng)
            noise = noise[: len(bars)]
            lty = line_style(parallel_lty, 1)["linestyle"]
            parts += _joined(bars.assign(eig=noise), color(parallel_color, "parallel_color"), lty)
    parts += [
        counting_axis(len(bars)),
        p9.scale_y_continuous(expand=(0.04, 0, 0.08, 0)),
    ]
    titles = {
        "title": "Scree plot",
        "x": "Dimensions",
        "y": "Percentage of explained variances" if as_shares else "Eigenvalue",
    }
    style = {"main": main, "xlab": xlab, "ylab": ylab, "ggtheme": ggtheme, **style}
    plot = Plot(bars, p9.aes("dim", "eig", group=1))
    return finish(plot, parts, style, titles, p9.theme_minimal(), tweaks=_PAPER)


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
    *,
    gradient_cols: str | Sequence[str] | None = None,
    label: str | Sequence[str] = "all",
    invisible: str | Sequence[str] = "none",
    repel: bool = False,
    habillage: str | VectorLike = "none",
    palette: str | VectorLike | None = None,
    addEllipses: bool = False,
    title: str | bool | None = "PCA - Biplot",
    biplot_type: str = "auto",
    alpha_ind: float | str | VectorLike = 1,
    alpha_var: float | str | VectorLike = 1,
    select_ind: Mapping[str, Any] | None = None,
    select_var: Mapping[str, Any] | None = None,
    ellipse_type: str = "norm",
    ellipse_level: float = 0.95,
    ellipse_alpha: float = 0.1,
    mean_point: bool = True,
    pointshape: int | None = None,
    pointsize: float = 1.5,
    labelsize: float = 4,
    arrowsize: float = 0.5,
    **style: Any,
) -> p9.ggplot:
    """Plot the observations as points and the variables as arrows, on two components.

    R: ``fviz_pca_biplot(pca, habillage = y, addEllipses = TRUE)``.
    rport: ``r.fviz_pca_biplot(pca, habillage=y, addEllipses=True)``.

    Parameters
    ----------
    {pca}
    geom, geom_ind : {"point", "text"}, or both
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
    observations, variables, titles = biplot_sides(X, axes, biplot_type)
    if isinstance(habillage, str) and habillage == "none":
        observations.paint("color", col_ind, "col_ind")
    else:
        observations.group_by(habillage)
        if not isinstance(col_ind, str) or col_ind != "black":
            warn("`col_ind` has no effect, since `habillage` colours the points", ExtraWarning)
    observations.paint("fill", fill_ind, "fill_ind")
    observations.paint("alpha", alpha_ind, "alpha_ind")
    variables.paint("color", col_var, "col_var")
    variables.paint("alpha", alpha_var, "alpha_var")
    observations.select(select_ind, "select_ind")
    variables.select(select_var, "select_var")
    hidden, named = _elements(invisible, "invisible"), _elements(label, "label")
    of_ind = read_geoms(geom if geom_ind is None else geom_ind, "geom_ind", ("point", "text"))
    of_var = read_geoms(geom_var, "geom_var", ("arrow", "point", "text"))
    size = positive(pointsize, "pointsize")
    lettering: dict[str, Any] = {
        "size": 2.5 * positive(labelsize, "labelsize"),
        "repel": as_bool(repel, "repel"),
    }
    lettering["show_legend"] = False

    dashes: dict[str, Any] = {"linetype": "dashed", "color": "#555555", "size": 0.4}
    parts: list[Any] = [
        p9.geom_hline(yintercept=0, **dashes),
        p9.geom_vline(xintercept=0, **dashes),
    ]
    labels = []
    if "ind" not in hidden:
        if as_bool(addEllipses, "addEllipses"):
            parts += observations.ellipses(ellipse_type, ellipse_level, ellipse_alpha)
        if "point" in of_ind:
            parts += observations.points(pointshape, size, as_bool(mean_point, "mean_point"))
        if "text" in of_ind and "ind" in named:
            dots = "point" not in of_ind
            labels.append(observations.layer(geom_point_labels, dots=dots, **lettering))
    if "var" not in hidden:
        if "arrow" in of_var:
            ends = {"x": 0, "y": 0, "xend": "x", "yend": "y"}
            head, width = p9.arrow(angle=20, length=0.08), positive(arrowsize, "arrowsize")
            # Under the points, which thousands of arrows would hide.
            parts.insert(2, variables.layer(p9.geom_segment, ends, size=width, arrow=head))
        if "point" in of_var:
            parts.append(variables.layer(p9.geom_point, size=size))
        if "text" in of_var and "var" in named:
            labels.append(variables.layer(geom_point_labels, first=True, **lettering))
    scales, keys = color_scales([observations, variables], palette, gradient_cols)
    parts += [*labels, *scales, p9.scale_x_continuous(expand=(0.08, 0))]
    titles |= {"title": title or False} | keys
    plot = Plot(observations.table, p9.aes("x", "y"))
    return finish(plot, parts, style, titles, p9.theme_minimal(), (8, 6.5), _PAPER)


def _joined(bars: pd.DataFrame, shade: str, linetype: Any) -> list[Any]:
    line = [p9.geom_line(data=bars, color=shade, linetype=linetype)] if len(bars) > 1 else []
    return [*line, p9.geom_point(data=bars, color=shade)]


def _noise_level(
    pca: Ordination, variances: Floats, count: Any, seed: Any, rng: RNG | None
) -> Floats:
    """The 95th percentile of each eigenvalue, over correlation matrices of normal noise."""
    if pca.scores is None:
        raise ValueError("`parallel` needs the scores: call `prcomp` with `retx=True`")
    n, p = len(pca.scores), len(pca.loadings)
    if not np.isclose(variances.sum(), p):
        raise RefusedError(
            "`parallel` needs a PCA of scaled variables: R would set their variances against the "
            "eigenvalues of a correlation matrix"
        )
    found = []
    with using(resolve(rng) if seed is None else copy(resolve(rng))):
        if seed is not None:
            set_seed(seed)
        for _ in range(as_int(count, "parallel_iter")):
            found.append(prcomp(rnorm(n * p).reshape(p, n).T, retx=False, scale=True).sdev ** 2)
    return np.quantile(found, 0.95, axis=0)


def _elements(value: Any, name: str) -> set[str]:
    given = read_geoms(value, name, _ELEMENTS)
    return {"ind", "var"} if "all" in given else given
