"""factoextra's ``fviz_eig`` and ``fviz_pca_biplot``."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int
from rport._core.arguments import choice as one_of
from rport._core.errors import ExtraWarning, RefusedError, warn
from rport._core.registry import r_function
from rport._core.types import Floats
from rport.base.random import RNG, resolve, rnorm, set_seed, using
from rport.factoextra import _scatter as scatter
from rport.factoextra._biplot import biplot_sides, color_scales
from rport.factoextra._labels import geom_point_labels
from rport.factoextra._style import (
    STEELBLUE,
    counting_axis,
    finish,
    read_geoms,
    rounded,
)
from rport.graphics.colors import color
from rport.graphics.style import line_style, positive
from rport.stats.prcomp import PRComp, prcomp

_PAPER = {"plot_background": p9.element_rect(fill="white", color="white")}
_ELEMENTS = ("all", "none", "ind", "var", "ind.sup", "quali", "quanti.sup")


@r_function("factoextra", draws=True, keeps=("data",), allows=[allow.sums()])
@r_function("factoextra", "fviz_screeplot", draws=True, keeps=("data",), allows=[allow.sums()])
def fviz_eig(
    X: PRComp,
    choice: str = "variance",
    geom: Any = ("bar", "line"),
    barfill: Any = STEELBLUE,
    barcolor: Any = STEELBLUE,
    linecolor: Any = "black",
    ncp: int = 10,
    addlabels: bool = False,
    hjust: float = 0,
    main: Any = None,
    xlab: Any = None,
    ylab: Any = None,
    ggtheme: Any = None,
    parallel: bool = False,
    parallel_color: Any = "red",
    parallel_lty: Any = "dashed",
    parallel_iter: int = 100,
    parallel_seed: int | None = None,
    *,
    rng: RNG | None = None,
    **style: Any,
) -> p9.ggplot:
    """Plot the share of variance, or the eigenvalue, of the first `ncp` components.

    R: ``fviz_eig(pca, addlabels = TRUE)``. rport: ``r.fviz_eig(pca, addlabels=True)``.

    With ``choice="eigenvalue"``, `parallel` adds what uncorrelated data would reach (Horn 1965).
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
        texts = [rounded(each, 1) + "%" * as_shares for each in heights]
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
            noise = _noise_level(X, variances, parallel_iter, parallel_seed, rng)[: len(bars)]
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
    plot = p9.ggplot(bars, p9.aes("dim", "eig", group=1))
    return finish(plot, parts, style, titles, p9.theme_minimal(), tweaks=_PAPER)


@r_function("factoextra", keeps=("data",), allows=[allow.sums()])
def fviz_pca_biplot(
    X: PRComp,
    axes: Any = (1, 2),
    geom: Any = ("point", "text"),
    geom_ind: Any = None,
    geom_var: Any = ("arrow", "text"),
    col_ind: Any = "black",
    fill_ind: Any = "white",
    col_var: Any = STEELBLUE,
    *,
    gradient_cols: Any = None,
    label: Any = "all",
    invisible: Any = "none",
    repel: bool = False,
    habillage: Any = "none",
    palette: Any = None,
    addEllipses: bool = False,
    title: Any = "PCA - Biplot",
    biplot_type: str = "auto",
    alpha_ind: Any = 1,
    alpha_var: Any = 1,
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

    A colour is one colour, a value for each row, or "cos2", "contrib", "coord", "x" or "y".
    `habillage` gives each observation's group.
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
    plot = p9.ggplot(observations.table, p9.aes("x", "y"))
    return finish(plot, parts, style, titles, p9.theme_minimal(), (8, 6.5), _PAPER)


def _joined(bars: pd.DataFrame, shade: str, linetype: Any) -> list[Any]:
    line = [p9.geom_line(data=bars, color=shade, linetype=linetype)] if len(bars) > 1 else []
    return [*line, p9.geom_point(data=bars, color=shade)]


def _noise_level(pca: PRComp, variances: Floats, count: Any, seed: Any, rng: RNG | None) -> Floats:
    """The 95th percentile of each eigenvalue, over correlation matrices of normal noise."""
    if pca.x is None:
        raise ValueError("`parallel` needs the scores: call `prcomp` with `retx=True`")
    n, p = len(pca.x), len(pca.rotation)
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
