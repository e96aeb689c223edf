"""factoextra's ``fviz_eig`` and ``fviz_screeplot``."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int
from rport._core.arguments import choice as one_of
from rport._core.errors import RefusedError, warn
from rport._core.registry import r_function
from rport._core.result import Result
from rport._core.types import Floats
from rport.base.random import RNG, resolve, set_seed, using
from rport.base.variates import rnorm
from rport.factoextra._help import with_shared_help
from rport.factoextra._style import (
    PAPER,
    STEELBLUE,
    bar_colors,
    counting_axis,
    finish,
    read_geoms,
    rounded,
)
from rport.factoextra.get_eig import eigenvalues, percentages
from rport.generics import Ordination, as_ordination
from rport.graphics.colors import Colors, color
from rport.graphics.ggplot.figure import Plot
from rport.graphics.style import line_style, positive
from rport.stats.prcomp import prcomp


@r_function("factoextra", draws=True, keeps=("data",), allows=[allow.sums()])
@with_shared_help
def fviz_eig(
    X: Result,
    choice: Literal["variance", "eigenvalue"] | str = "variance",
    geom: str | Sequence[str] = ("bar", "line"),
    barfill: Colors = STEELBLUE,
    barcolor: Colors = STEELBLUE,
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
    bar_width: float = 0.9,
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
    barfill, barcolor : str or vector
        The colours of the bars and of their edges: one, or several from left to right, or the name
        of a Brewer palette.
    linecolor : str
        The colour of the line.
    bar_width : float
        The share of its place that a bar fills.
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
    variances = eigenvalues(X)
    as_shares = one_of(choice, "choice", ("variance", "eigenvalue")) == "variance"
    geoms, linecolor = read_geoms(geom, "geom", ("bar", "line")), color(linecolor, "linecolor")
    heights = (percentages(variances) if as_shares else variances)[: as_int(ncp, "ncp")]
    bars = pd.DataFrame({"dim": pd.Categorical(range(1, len(heights) + 1)), "eig": heights})

    parts: list[Any] = []
    if "bar" in geoms:
        fill = bar_colors(barfill, "barfill", len(bars))
        edge = bar_colors(barcolor, "barcolor", len(bars))
        width = positive(bar_width, "bar_width")
        parts.append(p9.geom_col(fill=fill, color=edge, width=width, position="identity"))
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
    return finish(plot, parts, style, titles, p9.theme_minimal(), tweaks=PAPER)


@r_function("factoextra", draws=True, keeps=("data",), allows=[allow.sums()])
def fviz_screeplot(X: Result, *args: Any, **kwargs: Any) -> p9.ggplot:
    """Draw a scree plot: another name for `fviz_eig`.

    R: ``fviz_screeplot(pca, ncp = 3)``. rport: ``r.fviz_screeplot(pca, ncp=3)``.

    Parameters
    ----------
    X : result
        Any principal component analysis, such as a result of `prcomp`.
    *args, **kwargs
        As for `fviz_eig`.

    Returns
    -------
    plotnine.ggplot
        As for `fviz_eig`.

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.fviz_screeplot(pca, ncp=3).data["eig"].round(1).tolist()
    [62.0, 24.7, 8.9]
    """
    return fviz_eig(X, *args, **kwargs)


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
