"""The gplots package's ``heatmap.2``."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap

from rport._core.arguments import as_bool, as_float, choice
from rport._core.call import call_text
from rport._core.errors import warn
from rport._core.inputs import frame, read_vector
from rport._core.registry import r_function
from rport._core.types import Numbers, TableLike, VectorLike
from rport.gplots import heatmap_2_drawing as drawing
from rport.gplots import heatmap_2_parts as parts
from rport.gplots.heatmap_2_key import ColorKey, TickFunction, draw_key, key_texts, read_key_par
from rport.gplots.heatmap_2_panels import draw_in_panels, draw_in_usual_places, spare_axes
from rport.gplots.heatmap_2_result import Heatmap2
from rport.graphics import canvas
from rport.graphics import heatmap_parts as shared
from rport.graphics.colors import TRANSPARENT, Color, Colors, color, colors
from rport.graphics.heat_arguments import cell_colors, cell_texts, named, transposed
from rport.graphics.heat_colors import ColorScale
from rport.graphics.heat_drawing import add_to_cells, page_for
from rport.graphics.heat_layout import HeatMap
from rport.graphics.heat_margins import label_place, text_scale
from rport.graphics.heat_result import Picture, labels_at
from rport.graphics.lettering import font_size
from rport.graphics.style import positive
from rport.stats.dist import dist
from rport.stats.hclust import hclust
from rport.stats.leaf_order import reorder, rev

_ONLY_DRAW = ("add_expr", "key_xtickfun", "key_ytickfun", "extrafun")


@r_function(
    "gplots",
    "heatmap.2",
    calls_back=("distfun", "hclustfun", "reorderfun", "col"),
    fixed={"silent": True} | dict.fromkeys(_ONLY_DRAW),
)
def heatmap_2(
    x: TableLike,
    Rowv: shared.Ordering = True,
    Colv: shared.Ordering | Literal["Rowv"] = shared.BY_SYMM,
    distfun: shared.DistanceFunction = dist,
    hclustfun: shared.TreeFunction = hclust,
    dendrogram: Literal["both", "row", "column", "none"] = "both",
    reorderfun: shared.ReorderFunction = reorder,
    symm: bool = False,
    scale: Literal["none", "row", "column"] = "none",
    na_rm: bool = True,
    revC: bool = False,
    add_expr: Callable[[Axes], object] | None = None,
    *,
    breaks: Numbers | None = None,
    symbreaks: bool | None = None,
    col: Colors | Colormap | Callable[[int], Colors] = "heat.colors",
    colsep: Numbers | None = None,
    rowsep: Numbers | None = None,
    sepcolor: Color = "white",
    sepwidth: Numbers = (0.05, 0.05),
    cellnote: TableLike | None = None,
    notecex: float | None = None,
    notecol: Colors | TableLike = "cyan",
    na_color: Color = None,
    trace: Literal["column", "row", "both", "none"] = "column",
    tracecol: Color = "cyan",
    hline: Numbers | None = None,
    vline: Numbers | None = None,
    linecol: Color = None,
    margins: VectorLike | None = None,
    ColSideColors: Colors = None,
    RowSideColors: Colors = None,
    cexRow: float | None = None,
    cexCol: float | None = None,
    labRow: VectorLike | bool | None = None,
    labCol: VectorLike | bool | None = None,
    srtRow: float | None = None,
    srtCol: float | None = None,
    adjRow: VectorLike | None = None,
    adjCol: VectorLike | None = None,
    offsetRow: float = 0.5,
    offsetCol: float = 0.5,
    colRow: Colors = None,
    colCol: Colors = None,
    key: bool = True,
    keysize: float = 1.5,
    density_info: Literal["histogram", "density", "none"] = "histogram",
    denscol: Color = None,
    symkey: bool | None = None,
    densadj: float = 0.25,
    key_title: str | None = None,
    key_xlab: str | None = None,
    key_ylab: str | None = None,
    key_xtickfun: TickFunction | None = None,
    key_ytickfun: TickFunction | None = None,
    key_par: Mapping[str, Numbers] | None = None,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    lmat: TableLike | None = None,
    lhei: VectorLike | None = None,
    lwid: VectorLike | None = None,
    extrafun: Callable[[Axes], object] | None = None,
    silent: bool = False,
    ax: Axes | None = None,
) -> Heatmap2:
    """Draw a heat map like `heatmap`, with a colour key, traces and notes in the cells.

    R: ``heatmap.2(x, scale = "row", col = bluered, trace = "none")``.
    rport: ``r.heatmap_2(x, scale="row", col=r.bluered, trace="none")``.

    Parameters
    ----------
    x : table
        The numbers to draw, in two or more rows and columns.
    Rowv, Colv : bool, vector or tree, default True
        How to order each side. True clusters it, and turns the branches by the rows' or columns'
        means. A vector gives other weights to turn them by. A tree is used as it is, and a branch
        of one draws only its own rows. False or None keeps the order of `x`. ``"Rowv"`` gives
        `Colv` the value of `Rowv`, which is the default if `symm` is set.
    distfun, hclustfun, reorderfun : callable
        As for `heatmap`.
    dendrogram : {"both", "row", "column", "none"}
        Which dendrograms to draw. It has no effect on the order.
    symm : bool, default False
        Whether `x` is symmetric, so that the columns' distances are those of the rows.
    scale : {"none", "row", "column"}
        Whether to colour by z-scores. It has no effect on the order.
    na_rm : bool, default True
        Whether the means and z-scores leave missing values out.
    revC : bool, default False
        Whether to turn the picture upside down.
    add_expr : callable, optional
        As for `heatmap`.
    breaks : int or vector, optional
        The ends of the intervals that share a colour, or how many even ones. Values outside take
        the end colours. By default 16, or one more than the colours in a vector `col`.
    symbreaks : bool, optional
        Whether even breaks are symmetric about 0. By default, whether `x` is scaled or negative.
    col : vector of colours, callable or str, default "heat.colors"
        The colours from low to high, a function of their number or its name, the name of a Brewer
        palette, or a matplotlib colour map.
    colsep, rowsep : int or vector of int, optional
        Draw a separator after so many columns from the left, or rows from the top.
    sepcolor : colour, default "white"
        The colour of the separators.
    sepwidth : two floats, default (0.05, 0.05)
        The widths of the columns' and the rows' separators, as shares of a cell.
    cellnote : table, optional
        Text for each cell of `x`. A DataFrame is matched by label.
    notecex : float, optional
        The relative size of that text. By default it is fitted to the cells.
    notecol : colour or table, default "cyan"
        Its colour, or one for each cell of `x`.
    na_color : colour, optional
        The colour of missing values. By default they are blank.
    trace : {"column", "row", "both", "none"}
        Where to draw lines that show the values by their place within the cells.
    tracecol, linecol, denscol : colour
        The colours of the traces, of their dashed lines, and of the key's curve. By default, all
        are `tracecol`, which is cyan.
    hline, vline : float or vector, optional
        The values to mark in the row and the column traces. By default, the median of `breaks`.
    margins, ColSideColors, RowSideColors, cexRow, cexCol, labRow, labCol : optional
        As for `heatmap`.
    srtRow, srtCol : float, optional
        The angles of the labels in degrees. By default, 0 and 90.
    adjRow, adjCol : one or two floats, optional
        The point of each label that faces its cells: along the text from 0 (its start) to 1, and
        across it from 0 (its baseline) to 1. By default, labels point away from the cells.
    offsetRow, offsetCol : float, default 0.5
        How far the labels stand from the cells. Each unit adds about a line of text.
    colRow, colCol : colour or vector of colours, optional
        The colours of the labels, in the order of `x`. A Series is matched by label.
    key : bool, default True
        Whether to draw the colour key.
    keysize : float, default 1.5
        The size of the key and of the dendrograms, where that of the cells is 4.
    density_info : {"histogram", "density", "none"}
        How the key shows the distribution of the values.
    symkey : bool, optional
        Whether the key is symmetric about 0. By default, whether `x` is negative or `symbreaks`.
    densadj : float, default 0.25
        The relative bandwidth of the density.
    key_title, key_xlab, key_ylab : str, optional
        The titles of the key and of its axes. Pass "" for none.
    key_xtickfun, key_ytickfun : callable, optional
        Takes the breaks, or for the y axis the usual ticks. Returns a dict with any of "at" (values
        on that axis), "labels" (texts, or False for none) and "tick" (False for no marks).
    key_par : dict, optional
        R's "mar", "mgp", "cex", "cex.main", "cex.lab" and "cex.axis" for the key.
    main, xlab, ylab : str, optional
        The title, and the titles of the columns and of the rows.
    lmat : table, optional
        A grid that arranges the page, with 0 for an empty place. The panels 1, 2, 3, ... go in turn
        to `RowSideColors` and `ColSideColors` if there are any, the cells, the row dendrogram, the
        column dendrogram, the key and `extrafun`.
    lhei, lwid : vector, optional
        The relative heights of that grid's rows, and widths of its columns. Without `lmat`, those
        of the key and of the cells, in place of `keysize`.
    extrafun : callable, optional
        Is given the axes of the next panel of `lmat`, or else of a new page, to draw on.
    silent : bool, default False
        Draw on a figure that is not shown.
    ax : Axes, optional
        Where to draw. By default the current figure or, if that is drawn on already, a new one.

    Returns
    -------
    Heatmap2
        The order, the dendrograms, the values and colours that were drawn, and the figure.

    Examples
    --------
    >>> import rport as r
    >>> arrests = r.datasets.load("USArrests").head(4)
    >>> heat = r.heatmap_2(arrests, scale="column", col=r.bluered, trace="none")
    >>> heat.carpet.columns.tolist()
    ['Arkansas', 'Arizona', 'Alabama', 'Alaska']
    """
    call = call_text("heatmap_2", _R_ARGUMENTS, "x = x", r_name="heatmap.2")
    data = shared.read_image(x)
    flipped = transposed(data)
    symm, na_rm, revC = as_bool(symm, "symm"), as_bool(na_rm, "na_rm"), as_bool(revC, "revC")
    scaling = choice(scale, "scale", ("none", "row", "column"))
    if scaling != "none" and breaks is not None:
        warn("`breaks` apply to the scaled values, and not to those of `x`")
    if Colv is shared.BY_SYMM:
        Colv = "Rowv" if symm else True
    if shared.is_like_rows(Colv):
        Colv = Rowv
    if symm and len(data.values) != len(flipped.values) and not parts.is_off(Colv):
        raise ValueError(f"`symm` needs a square `x`, not {data.values.shape}")
    draws_rows, draws_columns = parts.drawn_trees(dendrogram, Rowv, Colv)

    clustering = shared.Clustering(distfun, hclustfun, reorderfun)
    rows = parts.ordered(Rowv, "Rowv", data, data, clustering, na_rm)
    columns = parts.ordered(Colv, "Colv", flipped, data if symm else flipped, clustering, na_rm)
    row_labels = labels_at(data.index, rows.positions)
    column_labels = labels_at(data.columns, columns.positions)
    values = data.values[np.ix_(rows.positions, columns.positions)]
    values, moments = parts.scaled(values, scaling, na_rm, row_labels, column_labels)
    is_signed = bool((values < 0).any())
    symmetric = _flag(symbreaks, "symbreaks", is_signed or scaling != "none")
    edges, palette = parts.breaks_and_colors(values, breaks, col, symmetric)
    color_scale = ColorScale(edges, colors(palette))

    # From here on the rows run from the top of the picture.
    turn = slice(None, None, 1 if revC else -1)
    from_top, values = rows.positions[turn], values[turn].clip(edges[0], edges[-1])
    row_tree = rev(rows.tree) if revC else rows.tree
    drawn = np.ix_(from_top, columns.positions)
    has_strips = RowSideColors is not None, ColSideColors is not None
    layout = parts.page_layout(lmat, lhei, lwid, positive(keysize, "keysize"), *has_strips)
    key = as_bool(key, "key")
    notes = None if cellnote is None else cell_texts(cellnote, "cellnote", data, "x")[drawn]
    shrink = text_scale(layout["lmat"].shape)
    styles_rows = srtRow is not None or colRow is not None
    styles_columns = srtCol is not None or colCol is not None
    heat = HeatMap(
        codes=color_scale.codes(values),
        scale=color_scale,
        rows=shared.drawn_side(
            "Row",
            data,
            from_top,
            row_tree if draws_rows else None,
            tree_height=parts.first_panel(layout["lwid"]) if draws_rows or key else 0,
            labels=labRow,
            cex=cexRow,
            shrink=shrink,
            side_colors=RowSideColors,
            title=ylab,
            place=label_place("Row", margins, shrink, adjRow, offsetRow, styles_rows),
            label_colors=colRow,
        ),
        columns=shared.drawn_side(
            "Col",
            flipped,
            columns.positions,
            columns.tree if draws_columns else None,
            tree_height=parts.first_panel(layout["lhei"]) if draws_columns or key else 0,
            labels=labCol,
            cex=cexCol,
            shrink=shrink,
            side_colors=ColSideColors,
            title=xlab,
            place=label_place("Col", margins, shrink, adjCol, offsetCol, styles_columns),
            label_colors=colCol,
        ),
        na_color=color(na_color, "na_color"),
        border_color=TRANSPARENT,
        key_ticks=None,
        legends=[],
        numbers=None if notes is None else notes.ravel().tolist(),
        number_colors=cell_colors(notecol, "notecol", data, drawn, "x", upwards=True),
        number_sizes=None
        if notecex is None
        else [0.8 * font_size() * positive(notecex, "notecex")],
        font_size=font_size(),
        angle=90 if srtCol is None else as_float(srtCol, "srtCol"),
        row_angle=0 if srtRow is None else as_float(srtRow, "srtRow"),
    )
    trace_color = color(tracecol, "tracecol")
    traces = drawing.read_traces(trace, trace_color, linecol, vline, hline, edges)
    density = choice(density_info, "density_info", ("histogram", "density", "none"))
    color_key = ColorKey(
        density,
        *key_texts(key_title, key_xlab, key_ylab, density, scaling),
        color=trace_color if denscol is None else color(denscol, "denscol"),
        adjust=positive(densadj, "densadj"),
        symmetric=_flag(symkey, "symkey", is_signed or symmetric),
        par=read_key_par(key_par),
        xtickfun=key_xtickfun,
        ytickfun=key_ytickfun,
    )
    parts.note_departures(values, edges, na_rm, key and color_key.symmetric)
    separators = (
        parts.read_separators(rowsep, "rowsep", len(from_top)),
        parts.read_separators(colsep, "colsep", len(columns.positions)),
        np.resize(read_vector(sepwidth, "sepwidth").values, 2),
        color(sepcolor, "sepcolor"),
    )

    silent = as_bool(silent, "silent")
    ax = canvas.plot_or_hidden(ax, page_for(heat), silent)
    canvas.titles(ax, main)
    page = draw_in_usual_places(ax, heat) if lmat is None else draw_in_panels(ax, heat, layout, key)
    places = page.cells
    add_to_cells(ax, places, add_expr)
    drawing.draw_separators(ax, places, *separators)
    for name, lines in traces.items():
        drawing.draw_trace(ax, places, values, edges, lines, along_rows=name == "hline")
    if key and page.key is not None:
        draw_key(ax, page.key, values, color_scale, color_key, list(traces.values()))
    if extrafun is not None:
        extrafun(spare_axes(ax, page, silent))
    return Heatmap2(
        rowInd=rows.positions + 1,
        colInd=columns.positions + 1,
        call=call,
        carpet=frame(values[::-1].T.copy(), column_labels, labels_at(data.index, from_top[::-1])),
        rowDendrogram=row_tree,
        colDendrogram=columns.tree,
        breaks=edges,
        col=palette,
        colorTable=pd.DataFrame({"low": edges[:-1], "high": edges[1:], "color": palette}),
        layout=layout,
        _picture=Picture.of(ax, heat, data, from_top, columns.positions),
        _unnamed=(named(data).index is None, named(data).columns is None),
        **moments,
        vline=traces["vline"].reference if "vline" in traces else None,
        hline=traces["hline"].reference if "hline" in traces else None,
    )


_R_ARGUMENTS = tuple(name.replace("_", ".") for name in inspect.signature(heatmap_2).parameters)


def _flag(given: Any, name: str, default: bool) -> bool:
    return default if given is None else as_bool(given, name)
