"""ggdendro's ``ggdendrogram``."""

from typing import Any

import plotnine as p9

from rport._core.arguments import as_bool
from rport.ggdendro.dendro_data import DendroData, dendro_data
from rport.graphics.canvas import PAGE, inches_for
from rport.graphics.ggplot.figure import Plot
from rport.graphics.labels import label_text, literal
from rport.stats.tree import TreeLike

_LABEL_SIZE = 9.0  # Points, where there is room.
_MOST_LABELS = 200  # Past this, every second, third, ... label is shown.


def ggdendrogram(
    data: TreeLike | DendroData,
    segments: bool = True,
    labels: bool = True,
    leaf_labels: bool = True,
    rotate: bool = False,
    theme_dendro: bool = True,
    **text: Any,
) -> p9.ggplot:
    """Plot a tree with plotnine, with its labels along an axis.

    R: ``ggdendrogram(hc, rotate = TRUE)``. rport: ``r.ggdendrogram(hc, rotate=True)``.

    Parameters
    ----------
    data : tree or DendroData
        Any tree, or the result of `dendro_data`.
    segments, labels : bool, default True
        Whether to draw the lines, and the labels.
    leaf_labels : bool, default True
        Has no effect: R uses it only for regression trees.
    rotate : bool, default False
        Whether to lay the tree on its side.
    theme_dendro : bool, default True
        Whether to leave out the background, the grid and the axes' titles.
    **text
        Accepted for R's sake: there, they style only the labels of regression trees.

    Returns
    -------
    plotnine.ggplot
        Its `data` holds the `segments` of `dendro_data`.

    Examples
    --------
    >>> import rport as r
    >>> len(r.ggdendrogram(r.hclust(r.dist(r.datasets.load("USArrests"))), rotate=True).data)
    196
    """
    tables = (data if isinstance(data, DendroData) else dendro_data(data)).as_in_r()
    rotate = as_bool(rotate, "rotate")
    plot = Plot(tables.segments, p9.aes("x", "y")) + p9.geom_blank()
    if as_bool(segments, "segments"):
        plot += p9.geom_segment(p9.aes(xend="xend", yend="yend"), lineend="projecting")
    shown = tables.labels.iloc[:: -(-len(tables.labels) // _MOST_LABELS)]
    if as_bool(labels, "labels"):
        texts = [literal(label_text(label)) for label in shown["label"]]
        plot += p9.scale_x_continuous(breaks=shown["x"].tolist(), labels=texts)
    if as_bool(theme_dendro, "theme_dendro"):
        parts = ("panel_background", "panel_grid", "axis_title", "axis_ticks")
        plot += p9.theme(**dict.fromkeys(parts, p9.element_blank()))
    side = inches_for(len(shown), _LABEL_SIZE, 1)
    size = min(_LABEL_SIZE, 55 * side / len(shown))
    if rotate:
        look = p9.theme(axis_text_y=p9.element_text(size=size), figure_size=(PAGE, side))
        return plot + p9.coord_flip() + look
    upright = p9.element_text(size=size, angle=90)
    return plot + p9.theme(axis_text_x=upright, figure_size=(side, PAGE))
