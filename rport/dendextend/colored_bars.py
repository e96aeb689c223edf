"""dendextend's ``colored_bars``."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.transforms import blended_transform_factory

from rport._core.arguments import as_bool, as_float
from rport._core.inputs import as_pandas
from rport._core.labels import names_of
from rport._core.types import TableLike, VectorLike
from rport.graphics import canvas
from rport.graphics.colors import colors as read_colors
from rport.graphics.geometry import corners
from rport.graphics.labels import label_texts
from rport.graphics.lettering import font_size, write
from rport.graphics.style import positive
from rport.stats._leaf_values import places_by_leaf, places_by_observation
from rport.stats.dendrogram import checked_dendrogram
from rport.stats.tree import TreeLike

_BAR = 14.0  # Points.


def colored_bars(
    colors: TableLike,
    dend: TreeLike | None = None,
    rowLabels: VectorLike | str | None = None,
    cex_rowLabels: float = 0.9,
    add: bool = True,
    y_scale: float | None = None,
    y_shift: float | None = None,
    text_shift: float = 1,
    sort_by_labels_order: bool = True,
    horiz: bool = False,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Add bars of colours beyond the labels of a plotted tree, with a cell for each leaf.

    R: ``colored_bars(cbind(k3, k5), dend)``.
    rport: ``r.colored_bars(pd.DataFrame({"k3": k3, "k5": k5}), dend)``.

    Parameters
    ----------
    colors : vector or table
        A colour for each observation, and a column for each bar. A Series or a DataFrame is matched
        by label. Numbers, such as those of `cutree`, and categories take R's palette.
    dend : Dendrogram, optional
        The tree that was plotted. Without it, `colors` runs from left to right.
    rowLabels : vector of str, optional
        The bars' names. By default, the names of the columns.
    cex_rowLabels : float, default 0.9
        The size of those names.
    add : bool, default True
        Whether to add to the last plot, or to draw the bars alone.
    y_scale : float, optional
        The thickness of all bars together, in units of height. By default, 14 points each.
    y_shift : float, optional
        The height at which the bars begin. By default, just beyond the labels.
    text_shift : float, default 1
        How far the names stand from the bars, in letters.
    sort_by_labels_order : bool, default True
        Whether `colors` is in the order of the data, and not in that of the leaves.
    horiz : bool, default False
        Whether the tree was plotted with `horiz`.
    ax : Axes, optional
        The tree's axes. By default, those of the last plot.

    Returns
    -------
    Axes
        The tree's axes. As in R, the first bar is the furthest from the tree.

    Examples
    --------
    >>> import rport as r
    >>> dend = r.as_dendrogram(r.hclust(r.dist(r.datasets.load("USArrests"))))
    >>> ax = r.colored_bars(r.cutree(dend, k=[2, 4]), dend, ax=r.plot(dend))
    >>> [text.get_text() for text in ax.texts[-2:]]
    ['2', '4']
    """
    given = as_pandas(colors, "colors")
    table = pd.DataFrame(given)
    n, bars = table.shape
    if dend is not None:
        table = table.iloc[
            _rows_for(dend, given, as_bool(sort_by_labels_order, "sort_by_labels_order"))
        ]
    shades = [shade for _, column in table.items() for shade in read_colors(column, "colors")]
    if rowLabels is None and names_of(table.columns) is None and bars == 1:
        rowLabels = ""
    names = label_texts(rowLabels, bars, "rowLabels", names_of(table.columns))
    horiz, size = as_bool(horiz, "horiz"), font_size() * positive(cex_rowLabels, "cex_rowLabels")
    gap = size / 2 * as_float(text_shift, "text_shift")

    if as_bool(add, "add"):
        ax = canvas.last_plot(ax, "colored_bars")
        near, far = _span(ax, bars, y_scale, y_shift, horiz)
    else:
        ax, near, far = canvas.new_plot(ax), 1.0, 0.0
        ax.set(**{"ylim" if horiz else "xlim": (0.5, n + 0.5)})
        ax.set_axis_off()
    # Along the tree's height, places are shares of the axes, so that the limits need not change.
    edges = np.linspace(far, near, bars + 1)[:, None]
    leaves = np.arange(1, n + 1)
    cells = corners(leaves - 0.5, edges[:-1], leaves + 0.5, edges[1:])
    pair = (ax.transData, ax.transAxes)
    transform = blended_transform_factory(*(pair[::-1] if horiz else pair))
    look: dict[str, Any] = {"facecolors": shades, "edgecolors": "none", "antialiaseds": False}
    drawn = PolyCollection(list(cells[..., ::-1] if horiz else cells), transform=transform, **look)
    ax.add_collection(drawn, autolim=False).set_clip_on(False)
    for name, middle in zip(names, (edges[:-1, 0] + edges[1:, 0]) / 2, strict=True):
        if horiz:
            write(ax, middle, 0.5, name, (0, -gap), transform, size=size, ha="right", rotation=90)
        else:
            write(ax, 0.5, middle, name, (-gap, 0), transform, size=size, ha="right")
    return ax


def _rows_for(dend: Any, colors: Any, in_data_order: bool) -> np.ndarray:
    tree = checked_dendrogram(dend)
    has_labels = names_of(pd.DataFrame(colors).index) is not None
    if len(colors) != len(tree.order) and not has_labels:
        raise ValueError(f"`colors` has {len(colors)} rows, but the tree {len(tree.order)} leaves")
    places = places_by_observation if in_data_order else places_by_leaf
    return places(tree, colors, len(colors), "colors")


def _span(ax: Axes, bars: int, y_scale: Any, y_shift: Any, horiz: bool) -> tuple[float, float]:
    """Where the bars begin and end, as shares of the axes."""
    points = canvas.room(ax)[0 if horiz else 1]
    top, floor = ax.get_xlim() if horiz else ax.get_ylim()[::-1]
    start = -_BAR / 4 / points
    if y_shift is not None:
        start = (as_float(y_shift, "y_shift") - floor) / (top - floor)
    thickness = bars * _BAR / points
    if y_scale is not None:
        thickness = positive(y_scale, "y_scale") / (top - floor)
    return (1 - start, 1 - start + thickness) if horiz else (start, start - thickness)
