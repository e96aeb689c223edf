"""Drawing a heat map whose order and colours are settled. Lengths are in points."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from rport.graphics import canvas
from rport.graphics.colors import TRANSPARENT, channels
from rport.graphics.dendrogram import draw_branches
from rport.graphics.geometry import corners
from rport.graphics.heat_colors import Track
from rport.graphics.heat_layout import (
    PAD,
    Box,
    HeatMap,
    Key,
    Layout,
    Strip,
    fitted_layout,
    tracks_depth,
)
from rport.graphics.heat_layout import Side as Side  # Pickles of 0.1.0 look for it here.
from rport.graphics.lettering import CAPITAL_HEIGHT, measure, write
from rport.graphics.many_boxes import ManyBoxes
from rport.graphics.many_texts import ManyTexts
from rport.graphics.style import LINE

_MOST_SHAPES = 20_000  # More cells than this are drawn as images, one between any gaps.
_MOST_IMAGES = 1_000
_MOST_TEXTS = 100  # More numbers than this are drawn by one artist.
_MOST_LABELS_TO_GROW_FOR = 200
_SMALLEST_BORDERED_CELL = 4


def page_for(heat: HeatMap) -> tuple[float, float]:
    """The inches of a page that has room for the labels, within reason."""
    wide, high = (
        canvas.inches_for(len(side.labels), side.font_size or heat.font_size, 3)
        if len(side.labels) <= _MOST_LABELS_TO_GROW_FOR and side.cell is None
        else canvas.PAGE
        for side in (heat.columns, heat.rows)
    )
    return wide, high


def draw_heat_map(
    ax: Axes, heat: HeatMap, may_resize: tuple[bool, bool], within: Box | None = None
) -> Layout:
    """Draw inside `ax`, or `within` a part of it.

    Where `may_resize` allows, the figure grows to hold cells of fixed size.
    """
    ax.set_axis_off()
    whole = canvas.room(ax)
    page = whole if within is None else (within.width, within.height)
    layout = fitted_layout(ax, heat, page)
    for _ in range(3):  # Larger pages take longer labels, and legends in fewer columns.
        fixed = np.array([heat.columns.cell is not None, heat.rows.cell is not None]) & may_resize
        if not fixed.any():
            break
        figure = canvas.figure_of(ax)
        extra = np.maximum(np.add(layout.size, 2), (0, 200 if layout.keys else 0)) - page
        extra = np.where(fixed, np.maximum(extra, 0), 0)
        canvas.resize(figure, *(figure.get_size_inches() + extra / 72))
        page = whole = canvas.room(ax)
        layout = fitted_layout(ax, heat, page)
    if heat.rows.place.margin is not None and (np.subtract(layout.size, page) > 0.5).any():
        raise ValueError("`margins` leave no room for the cells: make them smaller")
    if (np.subtract(layout.size, page) > 1).any():
        raise ValueError(
            "the heat map needs {:.1f} x {:.1f} inches but has {:.1f} x {:.1f}: make the figure "
            "larger, or `cellwidth`, `cellheight` or the fonts smaller".format(
                *np.divide([*layout.size, *page], 72)
            )
        )
    # One system of points for all parts, from the top left corner of the cells.
    left, top = np.subtract(page, layout.size) / 2 + (layout.left, layout.top)
    if within is not None:
        left, top = left + within.left, top + within.top
    ax.set(xlim=(-left, whole[0] - left), ylim=(whole[1] - top, -top), autoscale_on=False)
    _cells(ax, heat, layout)
    _margin(ax, heat, layout, rows=True)
    _margin(ax, heat, layout, rows=False)
    for x, y, key in layout.keys:
        _draw_key(
            ax, key, layout.across.length + layout.label_room + x, y - layout.top, heat, layout
        )
    return layout


def _draw_key(ax: Axes, key: Key, x: float, y: float, heat: HeatMap, layout: Layout) -> None:
    size = heat.font_size * layout.zoom
    boxes = corners(x, y + key.edges[:-1], x + 1.2 * size, y + key.edges[1:])
    _fill(ax, boxes, channels(key.palette), heat.border_color if key.outlined else None, "legend")
    if key.title is not None:
        write(ax, x, y - 0.9 * size, key.title, ha="left", size=size, weight="bold")
    for depth, text in zip(key.depths, key.texts, strict=True):
        write(ax, x + 1.2 * size + PAD, y + depth, text, ha="left", size=size)


def _cells(ax: Axes, heat: HeatMap, layout: Layout) -> None:
    across, down = layout.across, layout.down
    rgba = channels(heat.colors)[heat.codes]
    row_blocks, column_blocks = _blocks(heat.rows), _blocks(heat.columns)
    if heat.codes.size > _MOST_SHAPES and len(row_blocks) * len(column_blocks) <= _MOST_IMAGES:
        for rows, columns in product(row_blocks, column_blocks):
            extent = (*_ends(across, columns), *_ends(down, rows)[::-1])
            # Only without interpolation does a vector file get every cell, and not a resampling.
            ax.imshow(
                rgba[rows, columns],
                extent=extent,
                origin="upper",
                aspect="auto",
                interpolation="none",
                gid="cells",
            )
    else:
        x, y = across.starts, down.starts[:, None]
        boxes = corners(x, y, x + across.cell, y + down.cell)
        border: Any = _border(heat, layout)
        if border is not None and heat.cell_borders is not None:
            border = heat.cell_borders
        _fill(ax, boxes, rgba.reshape(-1, 4), border, "cells")
    if heat.numbers is not None:
        _numbers(ax, heat.numbers, heat, layout)


def _numbers(ax: Axes, texts: list[str], heat: HeatMap, layout: Layout) -> None:
    across, down = layout.across, layout.down
    sizes = heat.number_sizes
    if sizes is None:
        size = 0.8 * heat.font_size
        widest = measure(ax, [max(texts, key=len)], size)[0]
        sizes = [size * min(1, 0.92 * across.cell / max(widest, 1), 0.9 * down.cell / size)]
    sizes, colors = (np.resize(look, len(texts)).tolist() for look in (sizes, heat.number_colors))
    places = np.stack(np.meshgrid(across.middles, down.middles), axis=-1).reshape(-1, 2)
    if len(texts) > _MOST_TEXTS:
        ax.add_artist(ManyTexts(places, texts, colors, sizes))
        return
    for (x, y), text, color, size in zip(places, texts, colors, sizes, strict=True):
        write(ax, x, y, text, size=size, color=color, in_layout=False)


def _blocks(side: Side) -> list[slice]:
    """The runs of rows or columns between gaps."""
    ends = np.unique([0, *side.gaps, side.count]).tolist()
    return [slice(start, stop) for start, stop in pairwise(ends)]


def _ends(strip: Strip, block: slice) -> tuple[float, float]:
    return strip.starts[block.start], strip.starts[block.stop - 1] + strip.cell


def _margin(ax: Axes, heat: HeatMap, layout: Layout, rows: bool) -> None:
    """The annotations, tree and labels of the rows or the columns.

    Places are worked out for the columns, and swapped for the rows.
    """
    side, name = (heat.rows, "row") if rows else (heat.columns, "col")
    strip, other = (layout.down, layout.across) if rows else (layout.across, layout.down)
    swap = slice(None, None, -1 if rows else 1)
    size = heat.font_size * layout.zoom
    for number, track in enumerate(side.tracks):
        near = -PAD / 2 - 1.2 * size * number
        draw_track(ax, track, strip, near, size, rows, _border(heat, layout))
        if side.track_names:
            x, y = [strip.length + PAD, near - size / 2][swap]
            write(ax, x, y, track.name, ha="left", rotation=270 * rows, size=size, weight="bold")
    if side.branches is not None and side.tree_height:
        draw_tree(ax, side, strip, -tracks_depth(side, size), side.tree_height * layout.zoom, rows)
    labels = layout.row_labels if rows else layout.column_labels
    angle = heat.row_angle if rows else heat.angle
    ha, va = ("left", "center_baseline") if rows else _alignment_below(angle)
    for i, text, width in zip(labels.shown, labels.texts, labels.widths, strict=True):
        x, y = [strip.middles[i], other.length + side.place.gap][swap]
        shift = (0.0, 0.0)
        if side.place.adj is not None:
            va = "baseline"
            ha, shift = _justified(side.place.adj, angle, width, labels.size)
        label = write(ax, x, y, text, shift, gid=f"{name}_name", ha=ha, va=va, rotation=angle)
        label.set_fontsize(labels.size if side.label_sizes is None else side.label_sizes[i])
        if side.label_colors is not None:
            label.set_color(side.label_colors[i])
    if side.title is not None:
        edge = other.length + (layout.label_room if rows else layout.bottom)
        x, y = [strip.length / 2, edge][swap]
        write(ax, x, y, side.title, va="bottom", rotation=90 * rows, size=size)


def draw_track(
    ax: Axes,
    track: Track,
    strip: Strip,
    near: float,
    depth: float,
    rows: bool,
    border: str | None = None,
) -> None:
    """A strip of colours, whose right or lower edge is at `near`."""
    boxes = corners(strip.starts, near - depth, strip.starts + strip.cell, near)
    rgba = channels([*track.palette, TRANSPARENT])[track.codes]
    gid = "row_annotation" if rows else "col_annotation"
    _fill(ax, boxes[..., :: -1 if rows else 1], rgba, border, gid)


def draw_tree(ax: Axes, side: Side, strip: Strip, near: float, depth: float, rows: bool) -> None:
    """A side's tree, whose leaves are at `near` and point to the right or down."""
    assert side.branches is not None
    branches = side.branches.copy()
    heights = branches[..., 1] - branches[..., 1].min()
    branches[..., 0] = np.interp(branches[..., 0], np.arange(1, side.count + 1), strip.middles)
    branches[..., 1] = near - heights * (depth / (heights.max() or 1))
    look = dict(side.branch_style or {"colors": "black", "linewidths": LINE})
    thinning = np.clip(strip.cell / 2 / LINE, 0.4, 1)  # So that close branches stay apart.
    look["linewidths"] = np.multiply(look["linewidths"], thinning)
    gid = "row_tree" if rows else "col_tree"
    draw_branches(ax, branches[..., :: -1 if rows else 1], gid=gid, **look)


def add_to_cells(ax: Axes, layout: Layout, add_expr: Callable[[Axes], object] | None) -> None:
    """Hand `add_expr` axes over the cells, which count from 1 at the bottom left, as R's do."""
    if add_expr is None:
        return
    if not callable(add_expr):
        raise TypeError("`add_expr` must be a function of the axes, as `lambda ax: ax.axhline(2)`")
    box = (0, 0, layout.across.length, layout.down.length)
    over = ax.inset_axes(box, transform=ax.transData, gid="added")
    over.set_axis_off()
    columns, rows = len(layout.across.starts), len(layout.down.starts)
    over.set(xlim=(0.5, columns + 0.5), ylim=(0.5, rows + 0.5), autoscale_on=False)
    add_expr(over)


def _alignment_below(angle: float) -> tuple[str, str]:
    """How to align a label at this angle so that it hangs below its anchor."""
    angle %= 360
    ha = "center" if angle % 180 == 0 else "right" if angle < 180 else "left"
    if angle % 180 == 90:
        return ha, "center_baseline"
    return ha, "bottom" if 90 < angle < 270 else "top"


def _justified(
    adj: tuple[float, float], angle: float, width: float, size: float
) -> tuple[str, tuple[float, float]]:
    """The alignment of matplotlib's that is nearest to R's `adj`, and the baseline's shift."""
    halves = int(np.clip(round(2 * adj[0]), 0, 2))
    along, up = (halves / 2 - adj[0]) * width, -adj[1] * CAPITAL_HEIGHT * size
    x, y = Affine2D().rotate_deg(angle).transform((along, up))
    return ("left", "center", "right")[halves], (x, y)


def _border(heat: HeatMap, layout: Layout) -> str | None:
    """Borders would hide very small cells."""
    is_small = min(layout.across.cell, layout.down.cell) < _SMALLEST_BORDERED_CELL
    return None if is_small else heat.border_color


def _fill(ax: Axes, boxes: Any, rgba: NDArray[np.uint8], border: str | None, gid: str) -> None:
    shapes = ManyBoxes(boxes, fc=rgba / 255, ec=border or "none", lw=0.6, gid=gid)
    shapes.set_antialiased(False)  # Smoothed edges would show as seams.
    ax.add_collection(shapes, autolim=False)
