"""The pheatmap package's clustered heat map."""

import os
import re
from collections.abc import Callable
from dataclasses import field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.errors import R_FAILS, ExtraWarning, RefusedError, depart, warn
from rport._core.inputs import (
    Matrix,
    as_pandas,
    frame,
    names_of,
    read_matrix,
    read_vector,
    require_same_order,
)
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.result import component, result
from rport._core.types import Floats, Ints
from rport._format.shown import ListResult
from rport.base.random import RNG
from rport.graphics import canvas, colors
from rport.graphics.geometry import TreeGeometry, tree_geometry
from rport.graphics.heat_colors import Track, annotation_tracks, cell_scale, read_annotation
from rport.graphics.heat_data import cluster_side, spelled_out, standardised
from rport.graphics.heat_drawing import HeatMap, Side, draw_heat_map
from rport.graphics.labels import label_text, label_texts
from rport.graphics.style import positive, several
from rport.stats.cutree import cutree
from rport.stats.kmeans import KMeans, kmeans
from rport.stats.tree import HClust

_MOST_NUMBERS = 10_000
_MOST_LEVELS = 200
_FILE_DPI = 300


@r_function(
    "pheatmap", draws=True, keeps=("tree_row", "tree_col", "kmeans"), fixed={"silent": True}
)
def pheatmap(
    mat: Any,
    color: Any = None,
    kmeans_k: int | None = None,
    breaks: Any = None,
    border_color: Any = "grey60",
    cellwidth: float | None = None,
    cellheight: float | None = None,
    scale: str = "none",
    cluster_rows: bool | HClust = True,
    cluster_cols: bool | HClust = True,
    clustering_distance_rows: Any = "euclidean",
    clustering_distance_cols: Any = "euclidean",
    clustering_method: str = "complete",
    clustering_callback: Callable[[HClust, pd.DataFrame], HClust] | None = None,
    cutree_rows: int | None = None,
    cutree_cols: int | None = None,
    treeheight_row: float = 50,
    treeheight_col: float = 50,
    legend: bool = True,
    legend_breaks: Any = None,
    legend_labels: Any = None,
    annotation_row: Any = None,
    annotation_col: Any = None,
    *,
    annotation_colors: Any = None,
    annotation_legend: bool = True,
    annotation_names_row: bool = True,
    annotation_names_col: bool = True,
    drop_levels: bool = True,
    show_rownames: bool = True,
    show_colnames: bool = True,
    main: Any = None,
    fontsize: float = 10,
    fontsize_row: float | None = None,
    fontsize_col: float | None = None,
    angle_col: int | str = 270,
    display_numbers: Any = False,
    number_format: str = "%.2f",
    number_color: Any = "grey30",
    fontsize_number: float | None = None,
    gaps_row: Any = None,
    gaps_col: Any = None,
    labels_row: Any = None,
    labels_col: Any = None,
    filename: str | os.PathLike[str] | None = None,
    width: float | None = None,
    height: float | None = None,
    silent: bool = False,
    na_col: Any = "#DDDDDD",
    rng: RNG | None = None,
    ax: Axes | None = None,
) -> "Pheatmap":
    """Draw a matrix as coloured cells, with its rows and columns in the order of their trees.

    R: ``pheatmap(x, scale = "row", annotation_col = groups, cutree_cols = 3)``.
    rport: ``r.pheatmap(x, scale="row", annotation_col=groups, cutree_cols=3)``.

    None stands for R's NA. With `filename` or `silent`, nothing goes on the current figure.
    """
    data = read_matrix(mat, "mat")
    if not data.values.size:
        raise ValueError("`mat` has no rows or no columns")
    if np.asarray(as_pandas(mat, "mat")[:1]).dtype == bool:
        depart("R cannot colour a logical matrix", R_FAILS)
    require_memory(60 * data.values.size, "This heat map", "draw fewer rows, or use `kmeans_k`")
    angle = int(choice(label_text(angle_col), "angle_col", ("270", "0", "45", "90", "315")))
    inches = [_size(width, "width"), _size(height, "height")]
    if ax is not None and any(inches):
        raise ValueError("`width` and `height` size a figure, so they do not go with `ax`")
    formats = FigureCanvasBase.get_supported_filetypes()
    if filename is not None and Path(filename).suffix[1:].lower() not in formats:
        raise ValueError(f"`filename` must end in one of .{', .'.join(formats)}")
    fontsize = positive(fontsize, "fontsize")
    scale = spelled_out(scale, "scale", ("none", "row", "column"))
    data = standardised(data, scale)
    fit = None
    if kmeans_k is not None:
        fit = kmeans(frame(*data), as_int(kmeans_k, "kmeans_k"), iter_max=100, rng=rng)
        data = read_matrix(fit.centers)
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
    palette = cell_scale(data, color, breaks, centred=scale != "none")
    by_row = read_annotation(annotation_row, "annotation_row", data.index, n)
    by_column = read_annotation(annotation_col, "annotation_col", data.columns, p)
    tracks = annotation_tracks(
        by_row + by_column, annotation_colors, as_bool(drop_levels, "drop_levels")
    )
    tracks_row, tracks_col = tracks[: len(by_row)], tracks[len(by_row) :]
    row_order, rows = _side(
        "row", data, tree_row, treeheight_row, cutree_rows, gaps_row, labels_row, show_rownames,
        fontsize_row, _size(cellheight, "cellheight"), tracks_row, annotation_names_row,
    )  # fmt: skip
    column_order, columns = _side(
        "col", flipped, tree_col, treeheight_col, cutree_cols, gaps_col, labels_col, show_colnames,
        fontsize_col, _size(cellwidth, "cellwidth"), tracks_col, annotation_names_col,
    )  # fmt: skip
    drawn = np.ix_(row_order, column_order)
    numbers = _numbers(display_numbers, number_format, data)
    legends = _legends(tracks_col[::-1] + tracks_row[::-1], annotation_legend)
    ticks = _key_ticks(palette.breaks, legend_breaks, legend_labels)
    heat = HeatMap(
        codes=palette.codes(data.values[drawn]),
        scale=palette,
        rows=rows,
        columns=columns,
        na_color=colors.color(na_col, "na_col"),
        border_color=colors.color(border_color, "border_color"),
        key_ticks=ticks if as_bool(legend, "legend") else None,
        legends=legends,
        numbers=None if numbers is None else numbers[drawn].ravel().tolist(),
        number_color=colors.color(number_color, "number_color"),
        number_size=_size(fontsize_number, "fontsize_number"),
        font_size=fontsize,
        angle=angle,
    )

    ax = _draw(heat, main, inches, as_bool(silent, "silent") or filename is not None, ax)
    if filename is not None:
        figure = canvas.figure_of(ax)
        canvas.require_pixels(figure.get_size_inches().prod() * _FILE_DPI**2)
        figure.savefig(Path(filename).expanduser(), dpi=_FILE_DPI)
    names = [
        pd.Index(order) if index is None else index[order]
        for index, order in ((data.index, row_order), (data.columns, column_order))
    ]
    return Pheatmap(tree_row, tree_col, fit, _ax=ax, _heat=heat, _names=names)


@result
class Pheatmap(ListResult):
    """The result of `pheatmap`. A component is None where R's is NA.

    `figure` and `ax` take the place of R's `gtable`.
    """

    r_class: ClassVar[tuple[str, ...]] = ("pheatmap",)
    r_allows = (allow.absent("tree_row", "tree_col", "kmeans", "gtable"),)

    tree_row: HClust | None = component("tree_row")
    tree_col: HClust | None = component("tree_col")
    kmeans: KMeans | None = None
    _ax: Any = field(default=None, kw_only=True)
    _heat: Any = field(default=None, kw_only=True)
    _names: Any = field(default=None, kw_only=True)

    @property
    def ax(self) -> Axes:
        """What the heat map was drawn on."""
        return self._drawn()._ax

    @property
    def figure(self) -> Figure:
        return canvas.figure_of(self.ax)

    @property
    def breaks(self) -> Floats:
        """The ends of the intervals that share a colour."""
        return self._drawn()._heat.scale.breaks

    @property
    def cell_colors(self) -> pd.DataFrame:
        """Each cell's hex code, with rows and columns in the order of the picture."""
        heat = self._drawn()._heat
        table = np.array([*heat.scale.palette, heat.na_color], dtype=object)
        return frame(table[heat.codes], *self._names)

    def _drawn(self) -> "Pheatmap":
        if self._ax is None:
            raise AttributeError("this heat map came from R, and has only its trees")
        return self


def _size(value: Any, name: str) -> float | None:
    return None if value is None else positive(value, name)


def _side(
    side: str,
    data: Matrix,
    tree: HClust | None,
    tree_height: Any,
    pieces: Any,
    gaps: Any,
    labels: Any,
    show_labels: Any,
    font_size: Any,
    cell: float | None,
    tracks: list[Track],
    track_names: Any,
) -> tuple[Ints, Side]:
    """Check the arguments for the rows of `data`, and put them in the order of their tree."""
    n = len(data.values)
    geometry, order = None, np.arange(n)
    if tree is not None:
        geometry = tree_geometry(tree)
        order = geometry.leaves
    if labels is not None and (count := len(several(labels, f"labels_{side}"))) != n:
        raise RefusedError(f"`labels_{side}` has {count} labels for {n} (R would draw them askew)")
    texts = label_texts(labels, n, f"labels_{side}", data.index)
    shown = as_bool(show_labels, f"show_{side}names") and not (
        labels is None and data.index is None
    )
    tree_height = as_float(tree_height, f"treeheight_{side}")
    return order, Side(
        count=n,
        tree=geometry,
        tree_height=0
        if tree is None
        else tree_height and positive(tree_height, f"treeheight_{side}"),
        gaps=_gaps(side, n, tree, geometry, pieces, gaps),
        labels=[texts[i] for i in order] if shown else [],
        font_size=_size(font_size, f"fontsize_{side}"),
        cell=cell,
        tracks=[each._replace(codes=each.codes[order]) for each in tracks],
        track_names=as_bool(track_names, f"annotation_names_{side}"),
    )


def _gaps(
    side: str, n: int, tree: HClust | None, geometry: TreeGeometry | None, pieces: Any, gaps: Any
) -> Ints:
    if tree is None and pieces is not None:
        warn(f"`cutree_{side}s` has no effect without `cluster_{side}s`", ExtraWarning)
    if tree is not None and gaps is not None:
        warn(f"`gaps_{side}` has no effect with `cluster_{side}s`", ExtraWarning)
    if tree is not None and geometry is not None and pieces is not None:
        return geometry.spans(cutree(tree, as_int(pieces, f"cutree_{side}s", 1, n))).last[:-1]
    if tree is None and gaps is not None:
        places = np.sort([as_int(each, f"gaps_{side}", 0, n) for each in several(gaps, "gaps")])
        return places[(places > 0) & (places < n)]
    return np.empty(0, dtype=np.int64)


def _numbers(display: Any, number_format: str, data: Matrix) -> Any:
    """The text of each cell, or None."""
    own = pd.api.types.is_list_like(display)
    if not own and not as_bool(display, "display_numbers"):
        return None
    if data.values.size > _MOST_NUMBERS:
        raise ValueError(
            f"`display_numbers` writes at most {_MOST_NUMBERS:,} cells, not {data.values.size:,}"
        )
    if own:
        table = pd.DataFrame(as_pandas(display, "display_numbers"))
        if table.shape != data.values.shape:
            raise ValueError(
                f"`display_numbers` is {table.shape}, but `mat` is {data.values.shape}"
            )
        for ours, theirs in ((table.index, data.index), (table.columns, data.columns)):
            require_same_order(names_of(ours), theirs, "display_numbers", "mat")
        return table.astype(object).map(lambda x: "" if pd.isna(x) else label_text(x)).to_numpy()
    finite = np.where(np.isfinite(data.values), data.values, 0)
    try:
        texts = np.array([[number_format % value for value in row] for row in finite.tolist()])
    except (TypeError, ValueError):
        raise ValueError(
            f"`number_format` must format one number, as '%.2f' does, not {number_format!r}"
        ) from None
    if re.search(r"%[-+ #0-9.]*[di]", number_format.replace("%%", "")) and (finite % 1).any():
        raise ValueError(f"`number_format` = {number_format!r} is for whole numbers: use '%.0f'")
    special = [np.isnan(data.values), data.values == np.inf, data.values == -np.inf]
    return np.select(special, ["NA", "Inf", "-Inf"], texts)


def _legends(tracks: list[Track], wanted: Any) -> list[Track]:
    """The annotations that get a legend. Two that look alike share one."""
    if not as_bool(wanted, "annotation_legend"):
        return []
    for each in tracks:
        if len(each.levels or ()) > _MOST_LEVELS:
            raise ValueError(
                f"the annotation {each.name!r} has more than the {_MOST_LEVELS} levels that a "
                "legend can show: set annotation_legend=False"
            )
    looks = {(each.name, each.span, *each.palette, *(each.levels or ())): each for each in tracks}
    return list(looks.values())


def _key_ticks(breaks: Floats, at: Any, labels: Any) -> dict[float, str]:
    if at is None and labels is not None:
        raise ValueError("`legend_labels` needs `legend_breaks`")
    if at is None:
        return {tick: f"{tick:.10g}" for tick in canvas.round_ticks(breaks[0], breaks[-1], 8)}
    ticks = read_vector(at, "legend_breaks").values
    texts = label_texts(ticks if labels is None else labels, len(ticks), "legend_labels")
    return {
        tick: text
        for tick, text in zip(ticks, texts, strict=True)
        if breaks[0] <= tick <= breaks[-1]
    }


def _draw(
    heat: HeatMap, main: Any, inches: list[float | None], hidden: bool, ax: Axes | None
) -> Axes:
    wide, high = (
        canvas.inches_for(len(side.labels), side.font_size or heat.font_size, 3)
        if len(side.labels) <= 200 and side.cell is None
        else canvas.PAGE
        for side in (heat.columns, heat.rows)
    )
    own = ax is None
    ax = canvas.hidden_plot((wide, high)) if hidden and own else canvas.new_plot(ax, (wide, high))
    figure = canvas.figure_of(ax)
    if any(inches):
        now = figure.get_size_inches()
        canvas.resize(figure, inches[0] or now[0], inches[1] or now[1])
    canvas.titles(ax, main)
    ax.title.set_fontsize(1.3 * heat.font_size)
    alone = own and len(figure.axes) == 1
    draw_heat_map(ax, heat, (alone and inches[0] is None, alone and inches[1] is None))
    return ax
