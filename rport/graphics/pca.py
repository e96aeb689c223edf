"""R's ``biplot`` and ``screeplot``."""

from functools import partial
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.errors import warn
from rport._core.inputs import Matrix, read_matrix, require_finite
from rport._core.labels import names_of, row_order
from rport._core.result import Result
from rport._core.types import Floats, Numbers, VectorLike
from rport.generics import Ordination, as_ordination
from rport.graphics import canvas
from rport.graphics.colors import Colors, colors
from rport.graphics.generic import plot
from rport.graphics.labels import label_texts
from rport.graphics.lettering import font_size, measure, shortened, spread, write
from rport.graphics.par import apply_par
from rport.graphics.style import LINE, Limits, Symbols, not_negative, positive, several
from rport.graphics.xy import plot_xy
from rport.stats.prcomp_result import PRComp
from rport.stats.princomp_result import PrinComp

_MOST_LABELS = 200  # Of each set. More cannot be read on one page.
# The arrows that R's biplot records in its display list end at 0.8 of the way to their labels.
_ARROW_SHARE = 0.8


def biplot(
    x: Result,
    choices: VectorLike = (1, 2),
    scale: float = 1,
    pc_biplot: bool = False,
    *,
    var_axes: bool = True,
    col: Colors = (1, 2),
    cex: Numbers | None = None,
    xlabs: VectorLike | None = None,
    ylabs: VectorLike | None = None,
    expand: float = 1,
    xlim: Limits = None,
    ylim: Limits = None,
    arrow_len: float = 0.1,
    main: str | None = None,
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Draw the observations and the variables of a PCA together.

    R: ``biplot(pca, choices = c(1, 3), scale = 0)``.
    rport: ``r.biplot(pca, choices=(1, 3), scale=0)``.

    Parameters
    ----------
    x : result
        A principal component analysis that has its scores, such as that of `prcomp`.
    choices : two ints, default (1, 2)
        The components to draw, counted from 1.
    scale : float, default 1
        From 0 to 1. The loadings are multiplied, and the scores divided, by the singular values to
        this power. With 0 both are drawn as they are.
    pc_biplot : bool, default False
        Whether to scale so that the scores have variance 1 at ``scale=1``.
    var_axes : bool, default True
        Whether the variables are arrows, or else points.
    col, cex : one value or two
        The colour and the relative size of text, for the observations and for the variables. By
        default the text is as large as the room allows.
    xlabs, ylabs : vector, optional
        The labels of the observations and of the variables. A Series is matched by its labels.
    expand : float, default 1
        How much to lengthen the arrows against the scores.
    xlim, ylim : two floats, optional
        The limits of the scores' axes.
    arrow_len : float, default 0.1
        The length of the arrows' heads in inches.
    main, sub, xlab, ylab : str, optional
        The title, the subtitle and the titles of the axes.
    ax : Axes, optional
        Where to draw. By default the current figure or, if that is drawn on already, a new one.
    **par
        Graphical parameters such as `las` and `cex_main`, as for `plot`.

    Returns
    -------
    Axes
        Scores are read on its bottom and left axes, and loadings on the top and right ones.

    References
    ----------
    Gabriel (1971), Biometrika 58, 453-467.

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.biplot(pca, choices=(1, 3), scale=0).get_ylabel()
    'PC3'
    """
    scores, loadings = _scaled(
        as_ordination(x), choices, as_float(scale, "scale"), as_bool(pc_biplot, "pc_biplot")
    )
    texts = (
        label_texts(xlabs, len(scores.values), "xlabs", scores.index),
        label_texts(ylabs, len(loadings.values), "ylabs", loadings.index),
    )
    if ylabs is None and (loadings.index is None or names_of(loadings.index) is None):
        texts = texts[0], [f"Var {number}" for number in texts[1]]
    limits = canvas.read_limits(xlim, "xlim"), canvas.read_limits(ylim, "ylim")
    shared = limits == (None, None)
    ratio = _ratio(scores.values, loadings.values, shared) / positive(expand, "expand")
    points = scores.values, loadings.values / ratio
    set_colors = (colors(col) * 2)[:2]
    sizes = [
        None if factor is None else font_size() * positive(factor, "cex")
        for factor in (several(cex, "cex") * 2)[:2]
    ]
    head = 72 * not_negative(arrow_len, "arrow_len")
    var_axes = as_bool(var_axes, "var_axes")

    ax = canvas.new_plot(ax)
    ax.set_box_aspect(1)
    everything = np.nan_to_num(np.vstack([*points, [0, 0]]))
    ranges = [everything] * 2 if shared else everything.T
    for name, given, values in zip(("xlim", "ylim"), limits, ranges, strict=True):
        ends = canvas.padded(*given) if given else canvas.padded(values.min(), values.max(), 0.1)
        ax.set(**{name: ends})
    convert = partial(np.multiply, ratio), partial(np.multiply, 1 / ratio)
    for second in (
        ax.secondary_xaxis("top", functions=convert),
        ax.secondary_yaxis("right", functions=convert),
    ):
        second.tick_params(color=set_colors[1], labelcolor=set_colors[1])
    names = label_texts(None, 2, "x", scores.columns)
    canvas.titles(
        ax, main, sub, names[0] if xlab is None else xlab, names[1] if ylab is None else ylab
    )
    ax.scatter(points[0][:, 0], points[0][:, 1], s=5, color=set_colors[0], linewidths=0, zorder=2)
    if var_axes:
        _arrows(ax, _ARROW_SHARE * points[1], head, set_colors[1])
    else:
        ax.scatter(points[1][:, 0], points[1][:, 1], s=5, color=set_colors[1], linewidths=0)
    _label_points(ax, points, texts, sizes, set_colors, var_axes)
    return apply_par(ax, par)


@plot.register(PRComp)
@plot.register(PrinComp)
def screeplot(
    x: Result,
    npcs: int | None = None,
    type: Literal["barplot", "lines"] = "barplot",
    main: str | None = None,
    *,
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = "Variances",
    col: Colors = None,
    pch: Symbols | None = None,
    ylim: Limits = None,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Draw the variances of the first principal components.

    R: ``screeplot(pca, type = "lines")``. rport: ``r.screeplot(pca, type="lines")``.

    Parameters
    ----------
    x : result
        A principal component analysis, such as that of `prcomp`.
    npcs : int, optional
        How many components to draw. By default, at most ten.
    type : {"barplot", "lines"}
        Bars, or points joined by lines.
    main, sub, xlab, ylab : str, optional
        The title, the subtitle and the titles of the axes.
    col : colour or vector of colours, optional
        The colours of the bars or points. By default bars are grey, and points black.
    pch : int or str, optional
        The symbol of the points.
    ylim : two floats, optional
        The limits of the vertical axis.
    ax : Axes, optional
        Where to draw. By default the current figure or, if that is drawn on already, a new one.
    **par
        Graphical parameters such as `las` and `cex_main`, as for `plot`.

    Returns
    -------
    Axes
        The axes of the plot, on which component i stands at x = i.

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> [round(float(bar.get_height()), 2) for bar in r.screeplot(pca).patches]
    [2.48, 0.99, 0.36, 0.17]
    """
    sdev = _sdev(as_ordination(x))
    variances = sdev[: 10 if npcs is None else as_int(npcs, "npcs", 1, len(sdev))] ** 2
    places = np.arange(1, len(variances) + 1)
    limits = canvas.read_limits(ylim, "ylim")
    if choice(type, "type", ("barplot", "lines")) == "lines":
        col, pch = "black" if col is None else col, 1 if pch is None else pch
        ax = plot_xy(places, variances, "b", ylim=ylim, xlab="", col=col, pch=pch, ax=ax)
    elif pch is not None:
        raise ValueError('`pch` needs type="lines"')
    else:
        fills = colors("grey" if col is None else col)
        ax = canvas.new_plot(ax)
        ax.bar(places, variances, 1 / 1.2, color=fills, edgecolor="black", linewidth=LINE)
        ax.set_ylim(limits)
    ax.set_xticks(places if len(places) <= 15 else canvas.round_ticks(1, len(places), 10))
    canvas.keep_spines(ax, "left", "bottom")
    canvas.titles(ax, main, sub, xlab, ylab)
    return apply_par(ax, par)


def _sdev(fit: Ordination) -> Floats:
    sdev = fit.sdev
    if not len(sdev) or not ((sdev >= 0) & (sdev < np.inf)).all():
        raise ValueError("`x.sdev` must hold finite numbers that are not negative")
    return sdev


def _scaled(fit: Ordination, choices: Any, scale: float, pc_biplot: bool) -> tuple[Matrix, Matrix]:
    """The two chosen columns of the scores and of the loadings, as a biplot scales them."""
    sdev = _sdev(fit)
    if fit.scores is None:
        raise ValueError("`x` has no scores: call `prcomp` with retx=True")
    scores = read_matrix(fit.scores, "x.x", derived=True)
    loadings = read_matrix(fit.loadings, "x.rotation", derived=True)
    require_finite(loadings, "x.rotation")
    if np.isinf(scores.values).any():  # NA is in order: it marks a row that the fit left out.
        require_finite(scores, "x.x")
    count = min(len(sdev), scores.values.shape[1], loadings.values.shape[1])
    chosen = [as_int(number, "choices", 1, count) - 1 for number in several(choices, "choices")]
    if len(chosen) != 2:
        raise ValueError(f"`choices` must be two components, not {len(chosen)}")
    if not 0 <= scale <= 1:
        warn(f"`scale` = {scale:g} lies outside 0 to 1")
    if scale and not sdev[chosen].all():
        raise ValueError("a component in `choices` has no variance, so it needs scale=0")
    root = np.sqrt(len(scores.values))
    stretch = (sdev[chosen] * root) ** scale / (root if pc_biplot else 1)
    names = None if scores.columns is None else scores.columns[chosen]
    return (
        Matrix(scores.values[:, chosen] / stretch, row_order(fit.scores), names),
        Matrix(loadings.values[:, chosen] * stretch, row_order(fit.loadings), names),
    )


def _ratio(scores: Floats, loadings: Floats, shared: bool) -> float:
    """How many units of the loadings' axes make one of the scores'.

    It is the least ratio at which the loadings reach no farther than the scores in any of the four
    directions. Without limits, both axes have the range of all the scores. The experiment is
    ``biplots`` in scripts/fixtures/pictures.R, which reads the ratio of R's two plot windows.
    """
    inner, outer = (np.abs([np.nanmin(m, 0), np.nanmax(m, 0)]) for m in (scores, loadings))
    if shared:
        inner = inner.max(axis=1, keepdims=True)
    return float(np.divide(outer, inner, out=np.zeros((2, 2)), where=inner > 0).max()) or 1.0


def _arrows(ax: Axes, tips: Floats, head: float, color: str) -> None:
    """Arrows from the origin, with heads that are `head` points long."""
    shaft = LINE * (1.3 if len(tips) <= _MOST_LABELS else 0.3)
    head = head / shaft * (1 if len(tips) <= _MOST_LABELS else 0.3)
    ax.quiver(
        *np.zeros_like(tips).T,
        *tips.T,
        color=color,
        angles="xy",
        scale_units="xy",
        scale=1,
        units="inches",
        width=shaft / 72,
        headwidth=0.8 * head or 1,
        headlength=head,
        headaxislength=0.8 * head,
    )


def _uncrowded_size(ax: Axes, texts: list[str], page: tuple[float, float]) -> float:
    """The type size at which the labels cover at most a tenth of the plot, if that is legible."""
    size = font_size()
    covered = measure(ax, texts, size).sum() * size + len(texts) * size**2
    return size * float(np.clip(np.sqrt(0.1 * page[0] * page[1] / max(covered, 1)), 0.55, 1))


def _label_points(
    ax: Axes,
    points: tuple[Floats, Floats],
    texts: tuple[list[str], list[str]],
    sizes: list[float | None],
    set_colors: list[str],
    var_axes: bool,
) -> None:
    """Label the variables and then the observations, those farthest from the origin first."""
    page = canvas.room(ax)
    corner, far = np.transpose([ax.get_xlim(), ax.get_ylim()])
    unit = page / (far - corner)
    labels: list[tuple[Floats, str, float, str]] = []
    boxes, outward = [], []
    for side in (1, 0):
        arrows = side == 1 and var_axes
        at = points[side] * (_ARROW_SHARE if arrows else 1)
        inside = (np.abs((at - corner) / (far - corner) - 0.5) <= 0.5).all(axis=1)
        order = np.argsort(-np.hypot(*(at * unit).T), kind="stable")
        order = order[inside[order]]
        order = order[: _MOST_LABELS if len(order) <= _MOST_LABELS else _MOST_LABELS // 4]
        shown = [texts[side][i] for i in order]
        size = sizes[side] or _uncrowded_size(ax, shown, page)
        shown, widths = shortened(ax, shown, size, 0.6 * page[0])
        for i, text, width in zip(order, shown, widths, strict=True):
            labels.append((at[i], text, size, set_colors[side]))
            boxes.append((width + 1, 1.15 * size * (1 + text.count("\n"))))
        outward += [np.arctan2(*at[i, ::-1]) if arrows else np.pi / 2 for i in order]
    if not labels:
        return
    anchors, halves = np.array([label[0] for label in labels]), np.array(boxes) / 2
    shifts = spread((anchors - corner) * unit, 2 * halves, np.array(outward), page)
    for (anchor, text, size, color), shift in zip(labels, shifts, strict=True):
        write(ax, anchor[0], anchor[1], text, tuple(shift), size=size, color=color)
    # A label that had to move away is tied to its point.
    gaps = shifts - shifts.clip(-halves, halves)
    ties = np.stack([anchors, anchors + gaps / unit], axis=1)[np.hypot(*gaps.T) > 5]
    ax.add_collection(LineCollection(list(ties), colors="0.55", linewidths=0.5), autolim=False)
