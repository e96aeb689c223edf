"""R's ``heatmap``."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap

from rport._core.arguments import as_bool, choice
from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, depart, warn
from rport._core.inputs import Matrix
from rport._core.registry import r_function
from rport._core.result import component, result
from rport._core.types import Floats, Ints, TableLike, VectorLike
from rport.graphics import canvas
from rport.graphics import heatmap_parts as parts
from rport.graphics.colors import TRANSPARENT, Colors, colors, is_brewer
from rport.graphics.hcl_colors import hcl_colors
from rport.graphics.heat_arguments import transposed
from rport.graphics.heat_colors import ColorScale, blended
from rport.graphics.heat_drawing import add_to_cells, draw_heat_map, page_for
from rport.graphics.heat_layout import HeatMap
from rport.graphics.heat_margins import label_place, text_scale
from rport.graphics.heat_result import DrawnHeatMap, Picture
from rport.graphics.lettering import font_size
from rport.graphics.style import Limits
from rport.stats.dendrogram import Dendrogram, checked_dendrogram
from rport.stats.dist import dist
from rport.stats.hclust import hclust
from rport.stats.leaf_order import reorder, rev

_YELLOW_TO_RED = tuple(hcl_colors(12, "YlOrRd", rev=True))  # The default of R's `image`.
_TREE_HEIGHT = 90  # Points.
# Of the range: in R's `image`, a value that is on a break but for rounding takes the lower colour.
_BREAK_SLACK = 1e-9


@r_function(
    "stats",
    keeps=("rowInd", "colInd", "Rowv", "Colv"),
    calls_back=("distfun", "hclustfun", "reorderfun"),
    fixed={"silent": True, "add_expr": None},
)
def heatmap(
    x: TableLike,
    Rowv: parts.Ordering = None,
    Colv: parts.Ordering | Literal["Rowv"] = parts.BY_SYMM,
    distfun: parts.DistanceFunction = dist,
    hclustfun: parts.TreeFunction = hclust,
    reorderfun: parts.ReorderFunction = reorder,
    add_expr: Callable[[Axes], object] | None = None,
    *,
    symm: bool = False,
    revC: bool | None = None,
    scale: Literal["row", "column", "none"] | None = None,
    na_rm: bool = True,
    margins: VectorLike | None = None,
    ColSideColors: Colors = None,
    RowSideColors: Colors = None,
    cexRow: float | None = None,
    cexCol: float | None = None,
    labRow: VectorLike | bool | None = None,
    labCol: VectorLike | bool | None = None,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    keep_dendro: bool = False,
    col: Colors | Colormap | Callable[[int], Colors] = _YELLOW_TO_RED,
    breaks: VectorLike | None = None,
    zlim: Limits = None,
    silent: bool = False,
    ax: Axes | None = None,
) -> "Heatmap":
    """Draw a matrix as coloured cells, in the order of dendrograms that are turned by the means.

    R: ``heatmap(x, Colv = NA, scale = "column")``.
    rport: ``r.heatmap(x, Colv=np.nan, scale="column")``.

    Parameters
    ----------
    x : table
        The numbers to draw, in two or more rows and columns.
    Rowv, Colv : None, NaN, bool, vector or tree
        How to order each side. None clusters it, and turns the branches by the rows' or columns'
        means. A vector gives other weights to turn them by, False leaves them unturned, and a
        tree is used as it is. NaN (R's NA) keeps the order of `x`. For a square `x`, ``"Rowv"``
        orders the columns like the rows, which is the default if `symm` is set.
    distfun : callable, default `dist`
        Takes `x`, or its transpose, and returns the distances between its rows.
    hclustfun : callable, default `hclust`
        Takes the distances, and returns a tree.
    reorderfun : callable, default `reorder`
        Takes a dendrogram and its weights, and returns the dendrogram to draw.
    add_expr : callable, optional
        Is given axes that lie over the cells, to draw on: ``lambda ax: r.abline(h=2.5, ax=ax)``.
        As in R, the cells are at 1, 2, 3, ... from the left and from the bottom.
    symm : bool, default False
        Whether `x` is symmetric, so that its columns need no clustering of their own.
    revC : bool, optional
        Whether the first row is drawn at the top, and not at the bottom. By default, whether `Colv`
        is ``"Rowv"``.
    scale : {"row", "column", "none"}
        Whether to colour by z-scores. It has no effect on the order. The default is "row", or
        "none" if `symm` is set.
    na_rm : bool, default True
        Whether the means and z-scores leave missing values out.
    margins : two floats, optional
        The room for the columns' and the rows' labels, in R's lines of text. Labels that are too
        long for it shrink, and are then cut. By default the margins fit the labels.
    ColSideColors, RowSideColors : vector of colours, optional
        A strip with a colour for each column or row of `x`. A Series is matched by label.
    cexRow, cexCol : float, optional
        The relative size of the labels. By default they shrink to fit, and are then thinned out.
    labRow, labCol : vector or False, optional
        Labels in the order of `x`, or False for none. A Series is matched by its own labels.
    main, xlab, ylab : str, optional
        The title, and the titles of the columns and of the rows.
    keep_dendro : bool, default False
        Whether the result holds the dendrograms.
    col : vector of colours, Brewer name, matplotlib colour map or callable
        The colours from low to high. By default, twelve from yellow to red.
    breaks : vector, optional
        The ends of the intervals that share a colour, one more than there are colours. Values
        outside are left blank.
    zlim : two floats, optional
        In place of `breaks`: the range that the colours cover evenly.
    silent : bool, default False
        Draw on a figure that is not shown.
    ax : Axes, optional
        Where to draw. By default the current figure or, if that is drawn on already, a new one.

    Returns
    -------
    Heatmap
        The order of the rows and of the columns, and the figure.

    Examples
    --------
    >>> import rport as r
    >>> heat = r.heatmap(r.scale(r.datasets.load("USArrests")).head(10))
    >>> heat.rowInd.tolist(), heat.colInd.tolist()
    ([7, 8, 2, 4, 1, 10, 9, 3, 6, 5], [3, 4, 1, 2])
    """
    data = parts.read_image(x)
    flipped = transposed(data)
    symm, na_rm = as_bool(symm, "symm"), as_bool(na_rm, "na_rm")
    if Colv is parts.BY_SYMM:
        Colv = "Rowv" if symm else None
    like_rows = parts.is_like_rows(Colv)
    if (like_rows or symm) and len(data.values) != len(flipped.values):
        raise ValueError(f'`symm` and Colv="Rowv" need a square `x`, not {data.values.shape}')
    downwards = like_rows if revC is None else as_bool(revC, "revC")
    scaling = "none" if symm else "row"
    if scale is not None:
        scaling = choice(scale, "scale", ("row", "column", "none"))
    keep_dendro, silent = as_bool(keep_dendro, "keep_dendro"), as_bool(silent, "silent")

    clustering = parts.Clustering(distfun, hclustfun, reorderfun)
    row_tree = _tree(Rowv, "Rowv", "row", data, data, clustering, na_rm)
    if like_rows:
        column_tree = row_tree
    else:
        clustered = data if symm else flipped
        column_tree = _tree(Colv, "Colv", "column", flipped, clustered, clustering, na_rm)
    rows = np.arange(len(data.values)) if row_tree is None else row_tree.leaves
    columns = np.arange(len(flipped.values)) if column_tree is None else column_tree.leaves
    if downwards and row_tree is not None:
        row_tree = rev(row_tree)
    from_top = rows if downwards else rows[::-1]

    values = data.values[np.ix_(from_top, columns)]
    if scaling == "row":
        values = parts.scaled_rows(values, na_rm)[0]
    elif scaling == "column":
        values = parts.scaled_rows(values.T, na_rm)[0].T
    palette, codes = _image_colors(values, col, breaks, zlim)
    shrink = text_scale((2 + (ColSideColors is not None), 2 + (RowSideColors is not None)))
    heat = HeatMap(
        codes=codes,
        scale=palette,
        rows=parts.drawn_side(
            "Row",
            data,
            from_top,
            row_tree,
            tree_height=0 if row_tree is None else _TREE_HEIGHT,
            labels=labRow,
            cex=cexRow,
            shrink=shrink,
            side_colors=RowSideColors,
            title=ylab,
            place=label_place("Row", margins, shrink),
        ),
        columns=parts.drawn_side(
            "Col",
            flipped,
            columns,
            column_tree,
            tree_height=0 if column_tree is None else _TREE_HEIGHT,
            labels=labCol,
            cex=cexCol,
            shrink=shrink,
            side_colors=ColSideColors,
            title=xlab,
            place=label_place("Col", margins, shrink),
        ),
        na_color=TRANSPARENT,
        border_color=TRANSPARENT,
        key_ticks=None,
        legends=[],
        numbers=None,
        number_colors=[],
        number_sizes=None,
        font_size=font_size(),
        angle=90,
    )
    ax = canvas.plot_or_hidden(ax, page_for(heat), silent)
    canvas.titles(ax, main)
    add_to_cells(ax, draw_heat_map(ax, heat, may_resize=(False, False)), add_expr)
    trees = (row_tree, column_tree) if keep_dendro else (None, None)
    picture = Picture.of(ax, heat, data, from_top, columns)
    return Heatmap(rows + 1, columns + 1, *trees, _picture=picture)


@result
class Heatmap(DrawnHeatMap):
    """The result of `heatmap`.

    Attributes
    ----------
    rowInd, colInd : array of int
        The rows from the bottom (from the top if `revC` is set) and the columns from the left,
        counted from 1.
    Rowv, Colv : Dendrogram or None
        The dendrograms as they are drawn, if `keep_dendro` was set.

    Notes
    -----
    `figure` and `ax` hold the picture. `cell_colors` has each cell's colour as it is drawn, under
    the labels of `x`.

    Examples
    --------
    >>> import rport as r
    >>> heat = r.heatmap(r.datasets.load("USArrests").head(3), scale="column")
    >>> x = heat.cell_colors
    >>> x.index.tolist() == r.datasets.load("USArrests").index[heat.rowInd[::-1] - 1].tolist()
    True
    """

    rowInd: Ints = component("rowInd")
    colInd: Ints = component("colInd")
    Rowv: Dendrogram | None = component("Rowv")
    Colv: Dendrogram | None = component("Colv")


def _tree(
    given: Any,
    name: str,
    side: str,
    data: Matrix,
    clustered: Matrix,
    clustering: parts.Clustering,
    na_rm: bool,
) -> Dendrogram | None:
    """The dendrogram that `Rowv` or `Colv` asks for the rows of `data`, if any."""
    if parts.is_given_tree(given):
        if not isinstance(given, Dendrogram):
            depart(f"R takes no tree but a dendrogram for `{name}`", WHOLE_RESULT, R_FAILS)
        tree = checked_dendrogram(given, name)
        parts.require_cover(tree, data, side, name)
        return tree
    if parts.is_na(given):
        return None
    if given is None:
        return clustering.dendrogram(clustered, side, parts.row_means(data.values, na_rm))
    if not parts.is_flag(given):
        return clustering.dendrogram(clustered, side, parts.read_weights(given, name, data, side))
    if not given:
        return clustering.dendrogram(clustered, side, None)
    # The "value" of R's leaves shows that TRUE is the first weight, and the rest are NA.
    weights = np.append(1, np.full(len(data.values) - 1, np.nan))
    tree = clustering.dendrogram(clustered, side, weights)
    first = np.flatnonzero(tree.size == 1)[tree.order.argmin()]
    tree.attributes[first] = {**tree.attributes[first], "value": True}
    return tree


def _image_colors(values: Floats, col: Any, breaks: Any, zlim: Any) -> tuple[ColorScale, Ints]:
    """The colours of R's ``image``, which leaves blank whatever lies outside its range."""
    count = len(_YELLOW_TO_RED) if breaks is None else max(np.size(breaks) - 1, 1)
    palette = blended(col, count) if callable(col) or is_brewer(col) else colors(col)
    finite = values[np.isfinite(values)]
    if breaks is not None:
        scale = ColorScale(parts.read_breaks(breaks, len(palette)), palette)
        slack = 0.0
    else:
        if not len(finite):
            warn("every cell is blank: `x` is missing, or constant and scaled", DataWarning)
            finite = np.zeros(1)
        low, high = canvas.read_limits(zlim, "zlim") or (finite.min(), finite.max())
        if low > high:
            raise ValueError(f"`zlim` must rise, not go from {low:g} to {high:g}")
        if low == high:
            low, high = canvas.padded(low, high)
        scale = ColorScale(np.linspace(low, high, len(palette) + 1), palette)
        slack = _BREAK_SLACK * (high - low)
    inside = (values >= scale.breaks[0]) & (values <= scale.breaks[-1])
    return scale, np.where(inside, scale.codes(values - slack), -1)
