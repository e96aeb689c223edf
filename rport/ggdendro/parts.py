"""ggdendro's ``segment``, ``label`` and ``theme_dendro``, for a plot of your own."""

import pandas as pd
import plotnine as p9

from rport._core.registry import r_function
from rport.ggdendro.dendro_data import DendroData


@r_function("ggdendro", general=True)
def segment(x: DendroData) -> pd.DataFrame:
    """Return the table of a tree's lines.

    R: ``segment(dendro_data(hc))``. rport: ``r.segment(r.dendro_data(hc))``.

    Parameters
    ----------
    x : DendroData
        A result of `dendro_data`.

    Returns
    -------
    DataFrame
        Its `segments`.

    Examples
    --------
    >>> import rport as r
    >>> r.segment(r.dendro_data(r.hclust(r.dist([0, 9])))).columns.tolist()
    ['x', 'y', 'xend', 'yend']
    """
    return _checked(x).segments.copy()


@r_function("ggdendro", general=True)
def label(x: DendroData) -> pd.DataFrame:
    """Return the table of a tree's labels.

    R: ``label(dendro_data(hc))``. rport: ``r.label(r.dendro_data(hc))``.

    Parameters
    ----------
    x : DendroData
        A result of `dendro_data`.

    Returns
    -------
    DataFrame
        Its `labels`.

    Examples
    --------
    >>> import rport as r
    >>> r.label(r.dendro_data(r.hclust(r.dist({"a": 0, "b": 9}))))["label"].tolist()
    ['a', 'b']
    """
    return _checked(x).labels.copy()


def theme_dendro() -> p9.theme:
    """Return a plotnine theme with no background, grid or axes.

    R: ``plot + theme_dendro()``. rport: ``plot + r.theme_dendro()``.

    Returns
    -------
    plotnine.theme
        To add to a plot.

    Examples
    --------
    >>> import rport as r
    >>> plot = r.ggdendrogram(r.hclust(r.dist([0, 9, 1]))) + r.theme_dendro()
    """
    parts = ("panel_background", "panel_grid", "axis_title", "axis_ticks", "axis_line")
    return p9.theme(**dict.fromkeys((*parts, "axis_text_x", "axis_text_y"), p9.element_blank()))


def _checked(x: object) -> DendroData:
    if not isinstance(x, DendroData):
        raise TypeError(f"`x` must be a result of `dendro_data`, not a {type(x).__name__}")
    return x
