"""The pheatmap package's clustered heat map."""

import os
from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap

from rport._core.arguments import as_bool, as_int, choice
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import (
    Matrix,
    as_pandas,
    frame,
    read_matrix,
)
from rport._core.registry import r_function
from rport._core.types import Numbers, TableLike, VectorLike
from rport.base.random import RNG
from rport.graphics import pheatmap_page as page
from rport.graphics import pheatmap_parts as parts
from rport.graphics.colors import Colors
from rport.graphics.heat_arguments import cell_colors, named, read_annotation, read_cells
from rport.graphics.heat_colors import annotation_tracks, cell_scale
from rport.graphics.heat_data import cluster_side, spelled_out, z_scores
from rport.graphics.heat_layout import HeatMap
from rport.graphics.heat_result import labels_at
from rport.graphics.labels import label_text
from rport.graphics.pheatmap_result import Pheatmap
from rport.stats.distances import Dist
from rport.stats.hclust import Linkage
from rport.stats.kmeans import kmeans
from rport.stats.tree import HClust, TreeLike


@r_function(
    "pheatmap",
    draws=True,
    keeps=("tree_row", "tree_col", "kmeans"),
    calls_back=("clustering_callback",),
    fixed={"silent": True},
)
def pheatmap(
    mat: TableLike,
    color: Colors | Colormap = None,
    kmeans_k: int | None = None,
    breaks: VectorLike | None = None,
    border_color: Colors | TableLike = "grey60",
    cellwidth: float | None = None,
    cellheight: float | None = None,
    scale: Literal["none", "row", "column"] = "none",
    cluster_rows: bool | TreeLike = True,
    cluster_cols: bool | TreeLike = True,
    clustering_distance_rows: str | Dist = "euclidean",
    clustering_distance_cols: str | Dist = "euclidean",
    clustering_method: Linkage = "complete",
    clustering_callback: Callable[[HClust, pd.DataFrame], TreeLike] | None = None,
    cutree_rows: int | None = None,
    cutree_cols: int | None = None,
    treeheight_row: float = 50,
    treeheight_col: float = 50,
    legend: bool = True,
    legend_breaks: VectorLike | None = None,
    legend_labels: VectorLike | None = None,
    annotation_row: TableLike | None = None,
    annotation_col: TableLike | None = None,
    annotation: TableLike | None = None,
    *,
    annotation_colors: Mapping[Any, Colors] | None = None,
    annotation_legend: bool = True,
    annotation_names_row: bool = True,
    annotation_names_col: bool = True,
    drop_levels: bool = True,
    show_rownames: bool = True,
    show_colnames: bool = True,
    main: str | None = None,
    fontsize: Numbers = 10,
    fontsize_row: Numbers | None = None,
    fontsize_col: Numbers | None = None,
    angle_col: Literal[270, 0, 45, 90, 315, "270", "0", "45", "90", "315"] = 270,
    display_numbers: bool | TableLike = False,
    number_format: str | TableLike = "%.2f",
    number_color: Colors | TableLike = "grey30",
    fontsize_number: float | TableLike | None = None,
    gaps_row: Numbers | None = None,
    gaps_col: Numbers | None = None,
    labels_row: VectorLike | None = None,
    labels_col: VectorLike | None = None,
    filename: str | os.PathLike[str] | None = None,
    width: float | None = None,
    height: float | None = None,
    silent: bool = False,
    na_col: Colors = "#DDDDDD",
    rng: RNG | None = None,
    ax: Axes | None = None,
) -> Pheatmap:
    """Draw a matrix as coloured cells, with its rows and columns in the order of their trees.

    R: ``pheatmap(x, scale = "row", annotation_col = groups, cutree_cols = 3)``.
    rport: ``r.pheatmap(x, scale="row", annotation_col=groups, cutree_cols=3)``.

    Parameters
    ----------
    mat : table
        The numbers to draw. They may have missing values.
    color : vector of colours, Brewer name or matplotlib colour map, optional
        The colours from low to high. By default, 100 from blue through yellow to red.
    kmeans_k : int, optional
        Draw the centres of this many k-means clusters in place of the rows.
    breaks : vector, optional
        The ends of the intervals that share a colour. An interval includes its upper end, and
        values outside take the end colours. By default they are even, and symmetric if scaled.
    border_color : colour, vector or table, default "grey60"
        The cells' borders, or None for none. Cells under 4 points wide or high have none.
    cellwidth, cellheight : float, optional
        The size of a cell in points. The figure grows to hold it. By default cells fill the page.
    scale : {"none", "row", "column"}
        Whether to turn each row or column into z-scores, before it is clustered.
    cluster_rows, cluster_cols : bool or tree, default True
        Whether to cluster, or a tree of the rows or columns in the order of `mat`.
    clustering_distance_rows, clustering_distance_cols : str or Dist, default "euclidean"
        "correlation" (one minus Pearson's), a method of `dist`, or the distances themselves.
    clustering_method : str, default "complete"
        A linkage of `hclust`.
    clustering_callback : callable, optional
        Takes each tree and the table of its rows, and returns the tree to draw.
    cutree_rows, cutree_cols : int, optional
        Split the picture into this many clusters, with gaps between.
    treeheight_row, treeheight_col : float, default 50
        The height of each tree in points. With 0 the order stays, and the tree is not drawn.
    legend : bool, default True
        Whether to draw the colour key.
    legend_breaks, legend_labels : vector, optional
        The values to mark on the key, and the text for each.
    annotation_row, annotation_col : DataFrame or Series, optional
        A strip of colours for each column, matched by label to the rows or the columns of `mat`.
        Numbers are shaded continuously, so make cluster numbers categorical to tell them apart.
    annotation : DataFrame or Series, optional
        The old name of `annotation_col`, which outranks it.
    annotation_colors : dict, optional
        For each annotation, a dict from level to colour, the colours to shade numbers with, or the
        name of a Brewer palette. The legend lists a dict's levels in its order, used or not.
    annotation_legend : bool, default True
        Whether to draw the annotations' legends.
    annotation_names_row, annotation_names_col : bool, default True
        Whether to name the annotations' strips.
    drop_levels : bool, default True
        Whether the legends leave out levels that do not occur.
    show_rownames, show_colnames : bool, default True
        Whether to label the rows or the columns. As in R, a default index is not shown.
    main : str, optional
        The title.
    fontsize : float or vector, default 10
        The size of text in points. A vector is recycled over the labels and the numbers, and all
        other text has its first size.
    fontsize_row, fontsize_col : float or vector, optional
        The size of the labels. By default they shrink to fit, and are then thinned out.
    angle_col : {270, 0, 45, 90, 315}
        The angle of the columns' labels.
    display_numbers : bool or table, default False
        Whether to write each cell's value in it, or a table of what to write.
    number_format : str, vector or table, default "%.2f"
        The format of the values, as for ``sprintf``.
    number_color : colour, vector or table, default "grey30"
        The colour of the text in the cells.
    fontsize_number : float, vector or table, optional
        Its size. By default 0.8 of `fontsize`, or less if that does not fit.
    gaps_row, gaps_col : int or vector of int, optional
        For a side that is not clustered: how many rows or columns come before each gap.
    labels_row, labels_col : vector, optional
        Labels to draw, in the order of `mat`. A Series is matched by its own labels.
    filename : path, optional
        Save the picture, in the format of this extension, and show nothing.
    width, height : float, optional
        The size of the figure in inches.
    silent : bool, default False
        Draw on a figure that is not shown.
    na_col : colour or vector, default "#DDDDDD"
        The colour of missing values. A vector is recycled over them, down the picture's columns.
    rng : RNG, optional
        The generator for `kmeans_k`. By default, the one that `set_seed` seeds.
    ax : Axes, optional
        Where to draw. By default the current figure or, if that is drawn on already, a new one.

    Returns
    -------
    Pheatmap
        The trees, and the figure.

    Notes
    -----
    Where R's default is NA, NaN means the same as None.

    A table in `border_color`, `number_color`, `fontsize_number` or `number_format` has an entry for
    each cell of `mat`, which follows that cell wherever the clustering puts it. A vector is
    recycled as in R: down the columns of the picture, or for `number_format` those of `mat`.

    Examples
    --------
    >>> import rport as r
    >>> heat = r.pheatmap(r.datasets.load("USArrests").head(4), scale="column")
    >>> heat.tree_row.ordered_labels.tolist()
    ['Alabama', 'Arkansas', 'Alaska', 'Arizona']
    """
    kmeans_k, breaks, main, filename = parts.unless_na(kmeans_k, breaks, main, filename)
    cellwidth, cellheight, width, height = parts.unless_na(cellwidth, cellheight, width, height)
    cutree_rows, cutree_cols = parts.unless_na(cutree_rows, cutree_cols)
    legend_breaks, legend_labels = parts.unless_na(legend_breaks, legend_labels)
    annotation_row, annotation_col, annotation, annotation_colors = parts.unless_na(
        annotation_row, annotation_col, annotation, annotation_colors
    )
    data = read_cells(mat, "mat")
    if np.asarray(as_pandas(mat, "mat")[:1]).dtype == bool:
        depart("R cannot colour a logical matrix", R_FAILS)
    angle = int(choice(label_text(angle_col), "angle_col", ("270", "0", "45", "90", "315")))
    inches = page.read_inches(width, height, ax)
    page.check_filename(filename)
    text_size, fontsize_row, fontsize_col, fontsize_number = parts.read_font_sizes(
        fontsize, fontsize_row, fontsize_col, fontsize_number
    )
    scaling = spelled_out(scale, "scale", ("none", "row", "column"))
    data = z_scores(data, scaling)
    fit = None
    if kmeans_k is not None:
        fit = kmeans(frame(*data), as_int(kmeans_k, "kmeans_k"), iter_max=100, rng=rng)
        data = read_matrix(fit.centers, derived=True)._replace(columns=data.columns)
        if labels_row is None:
            labels_row = [f"Cluster: {i} Size: {size}" for i, size in enumerate(fit.size, 1)]
    n, p = data.values.shape

    how = clustering_method, clustering_callback
    tree_row = cluster_side(data, "row", cluster_rows, clustering_distance_rows, *how)
    # R clusters the columns after it has moved the rows, and the order of a sum shows in its bits.
    moved = slice(None) if tree_row is None else tree_row.leaves
    flipped = Matrix(
        data.values[moved].T, data.columns, None if data.index is None else data.index[moved]
    )
    tree_col = cluster_side(flipped, "column", cluster_cols, clustering_distance_cols, *how)
    palette = cell_scale(named(data), color, breaks, centred=scaling != "none")
    by_row = read_annotation(annotation_row, "annotation_row", data.index, n)
    if annotation_col is None:
        by_column = read_annotation(annotation, "annotation", data.columns, p)
    else:
        by_column = read_annotation(annotation_col, "annotation_col", data.columns, p)
    if (by_row and named(data).index is None) or (by_column and named(data).columns is None):
        depart("R matches annotations by name only", WHOLE_RESULT, R_FAILS)
    tracks = annotation_tracks(
        by_row + by_column, annotation_colors, as_bool(drop_levels, "drop_levels")
    )
    tracks_row, tracks_col = tracks[: len(by_row)], tracks[len(by_row) :]
    row_order, rows = parts.read_side(
        "row",
        data,
        tree_row,
        tree_height=treeheight_row,
        pieces=cutree_rows,
        gaps=gaps_row,
        labels=labels_row,
        show_labels=show_rownames,
        font_size=fontsize_row,
        cell=parts.optional_size(cellheight, "cellheight"),
        tracks=tracks_row,
        track_names=annotation_names_row,
    )
    column_order, columns = parts.read_side(
        "col",
        flipped,
        tree_col,
        tree_height=treeheight_col,
        pieces=cutree_cols,
        gaps=gaps_col,
        labels=labels_col,
        show_labels=show_colnames,
        font_size=fontsize_col,
        cell=parts.optional_size(cellwidth, "cellwidth"),
        tracks=tracks_col,
        track_names=annotation_names_col,
    )
    drawn = np.ix_(row_order, column_order)
    numbers = parts.cell_numbers(display_numbers, number_format, data)
    legends = parts.legend_tracks(tracks_col[::-1] + tracks_row[::-1], annotation_legend)
    ticks = parts.key_ticks(palette.breaks, legend_breaks, legend_labels)
    borders = cell_colors(border_color, "border_color", data, drawn, "mat")
    codes, na_colors = parts.missing_colors(palette.codes(data.values[drawn]), na_col)
    heat = HeatMap(
        codes=codes,
        scale=palette,
        rows=rows,
        columns=columns,
        na_color=na_colors[0],
        more_na_colors=tuple(na_colors[1:]),
        border_color=borders[0],
        cell_borders=borders if len(borders) > 1 else None,
        key_ticks=ticks if as_bool(legend, "legend") else None,
        legends=legends,
        numbers=None if numbers is None else numbers[drawn].ravel().tolist(),
        number_colors=cell_colors(number_color, "number_color", data, drawn, "mat"),
        number_sizes=parts.number_sizes(fontsize_number, data, drawn),
        font_size=text_size,
        angle=angle,
    )

    ax = page.draw(heat, main, inches, as_bool(silent, "silent") or filename is not None, ax)
    if filename is not None:
        page.save(ax, filename)
    names = [labels_at(data.index, row_order), labels_at(data.columns, column_order)]
    return Pheatmap(tree_row, tree_col, fit, _ax=ax, _heat=heat, _names=names)
