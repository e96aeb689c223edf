"""The cluster package's pictures of an `agnes` or `diana` tree: its banner and its dendrogram."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from rport._core.arguments import as_bool, as_float, as_int
from rport._core.inputs import read_vector
from rport.cluster.agnes import Agnes
from rport.cluster.twins import Twins
from rport.generics import coef
from rport.graphics import canvas
from rport.graphics.colors import color, colors
from rport.graphics.dendrogram import plot_tree
from rport.graphics.generic import plot
from rport.graphics.geometry import corners
from rport.graphics.labels import label_texts
from rport.graphics.lettering import AS_TYPED
from rport.graphics.pages import chosen_plots
from rport.graphics.par import apply_par, take_par
from rport.graphics.style import LINE
from rport.stats.tree import TreeLike, as_hclust, checked_tree, leaves_and_gaps

_MOST_BORDERED = 100  # With more bars, their borders would hide them.
_ROUND_INTERVALS = 8


def pltree(
    x: TreeLike, main: Any = None, labels: Any = None, ylab: Any = "Height", **arguments: Any
) -> Axes:
    """Draw the dendrogram of an `agnes` or `diana` tree.

    R: ``pltree(tree, cex = 0.6, hang = -1)``. rport: ``r.pltree(tree, cex=0.6, hang=-1)``.

    Parameters
    ----------
    x : tree
        A result of `agnes` or `diana`, or any other tree.
    main, ylab : str
        The title, by default from the call, and that of the heights.
    labels : vector, optional
        A label for each observation, in the order of the data. A Series is matched by label.
    **arguments
        For the `plot` of an `hclust` tree, such as `hang`, `cex` and `ax`.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import rport as r
    >>> r.pltree(r.diana([0, 1, 5]), main="Three").get_title()
    'Three'
    """
    tree = as_hclust(x)
    main = f"Dendrogram of  {tree.call}" if main is None else main
    par = take_par(arguments)
    return apply_par(plot_tree(tree, labels, main=main, ylab=ylab, **arguments), par)


def bannerplot(
    x: TreeLike,
    w: Any = None,
    fromLeft: bool = True,
    main: Any = None,
    sub: Any = None,
    xlab: Any = "Height",
    adj: float = 0,
    col: Any = None,
    border: Any = 0,
    axes: bool = True,
    frame_plot: bool | None = None,
    rev_xax: bool | None = None,
    xax_pretty: bool | int = True,
    labels: Any = None,
    nmax_lab: int = 35,
    max_strlen: int = 5,
    *,
    frame: bool | None = None,
    yaxRight: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a tree as a banner, with a bar between each two neighbours from where they are joined.

    R: ``bannerplot(agnes(x))``. rport: ``r.bannerplot(r.agnes(x))``.

    Parameters
    ----------
    x : tree
        A result of `agnes` or `diana`, or any other tree.
    w : vector, optional
        The heights between the neighbours from the bottom up, in place of the tree's.
    fromLeft : bool
        Whether the heights rise from the left. The `plot` of `diana` has them fall.
    main, sub, xlab : str, optional
        The titles.
    adj : float, default 0
        Where `main` stands, from 0 for the left to 1 for the right.
    col : two colours, optional
        Of the left and the right part of each bar. By default, the part beyond the join is red.
    axes, frame_plot, frame : bool
        Whether to draw the axes and, by default alike, a box. `frame` is short for `frame_plot`.
    xax_pretty : bool or int, default True
        Whether the ticks are at round heights, or roughly how many of those. False gives tenths.
    border : colour
        Of the bars' edges.
    rev_xax, yaxRight : bool, optional
        Whether the axis counts down, and whether the labels are on the right. By default as
        `fromLeft` suggests.
    labels : vector, optional
        A label for each observation, in the order of the data. A Series is matched by label.
    nmax_lab, max_strlen : int
        The most observations that get labels, and the length that those are cut to.
    ax : matplotlib.axes.Axes, optional
        Where to draw, by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import rport as r
    >>> ax = r.bannerplot(r.agnes({"a": 0, "b": 9, "c": 1}))
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['a', 'c', 'b']
    """
    tree = checked_tree(x, "x")
    leaves, gaps = leaves_and_gaps(tree.merge)
    n, heights = len(leaves), tree.height[gaps] if w is None else read_vector(w, "w").values[::-1]
    if len(heights) != n - 1 or not (heights >= 0).all():
        raise ValueError(f"`w` must hold {n - 1} heights of 0 or more")
    from_left = as_bool(fromLeft, "fromLeft")
    counts_down = not from_left if rev_xax is None else as_bool(rev_xax, "rev_xax")
    labels_right = from_left if yaxRight is None else as_bool(yaxRight, "yaxRight")
    if col is None:
        col = (0, 2) if from_left else (2, 0)
    adj, has_axes = as_float(adj, "adj"), as_bool(axes, "axes")
    has_frame = canvas.read_frame(frame_plot, frame, has_axes)
    intervals = _ROUND_INTERVALS if xax_pretty is True else as_int(xax_pretty or 0, "xax_pretty", 0)
    fills, edge = np.resize(colors(col), 2).tolist(), color(border, "border")
    texts, length = label_texts(labels, n, "labels", tree.labels), as_int(max_strlen, "max_strlen")
    shown: Any = leaves if n <= as_int(nmax_lab, "nmax_lab", 0) and has_axes else []

    ax = canvas.new_plot(ax)
    top, places = heights.max() or 1.0, np.arange(n - 1.0)
    left, right = (top, 0.0) if counts_down else (0.0, top)
    middle = heights if from_left != counts_down else top - heights
    lines: Any = ax.get_facecolor() if border == 0 and n <= _MOST_BORDERED else edge
    for end, fill in zip((left, right), fills, strict=True):
        bars = corners(end, places, middle, places + 1)
        ax.add_collection(PolyCollection(bars, fc=fill, ec=lines, lw=LINE, antialiased=False))
    ax.set(xlim=(left, right), ylim=(n - 1, 0))
    ax.set_yticks(range(len(shown)), [texts[leaf][:length] for leaf in shown], **AS_TYPED)
    ax.yaxis.set_ticks_position("right" if labels_right else "left")
    ticks = canvas.round_ticks(0, top, intervals + 1) if intervals else np.linspace(0, top, 11)
    ax.set_xticks(ticks if has_axes else [])
    if not has_frame:
        canvas.keep_spines(ax, *["bottom"] * has_axes)
    canvas.titles(ax, main, sub, xlab)
    ax.title.set(x=adj, ha="left" if adj < 1 / 3 else "right" if adj > 2 / 3 else "center")
    return ax


@plot.register(Twins)
def plot_twins(
    x: Twins,
    which_plots: Any = None,
    main: Any = None,
    sub: Any = None,
    nmax_lab: int = 35,
    max_strlen: int = 5,
    *,
    adj: float = 0,
    xax_pretty: bool | int = True,
    labels: Any = None,
    ax: Axes | None = None,
    **arguments: Any,
) -> Axes:
    """Draw the banner (1) and then the dendrogram (2), or on `ax` by default only the dendrogram.

    R: ``plot(tree, which.plots = 2, cex = 0.6)``. rport: ``r.plot(tree, which_plots=2, cex=0.6)``.
    """
    chosen, is_agnes = chosen_plots(which_plots, ax), isinstance(x, Agnes)
    if sub is None:
        kind = "Agglomerative" if is_agnes else "Divisive"
        sub = f"{kind} Coefficient =  {round(coef(x), 2):g}"
    if 1 in chosen:
        drawn = bannerplot(
            x,  # type: ignore[arg-type]
            fromLeft=is_agnes,
            main=f"Banner of  {x.call}" if main is None else main,
            sub=sub,
            labels=labels,
            nmax_lab=nmax_lab,
            max_strlen=max_strlen,
            adj=adj,
            xax_pretty=xax_pretty,
            ax=ax,
            **({} if 2 in chosen else arguments),
        )
    if 2 in chosen:
        drawn = pltree(x, main, labels, sub=sub, ax=ax, **arguments)  # type: ignore[arg-type]
    return drawn
