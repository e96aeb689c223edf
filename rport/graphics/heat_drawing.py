"""Drawing a heat map whose order and colours are settled. Lengths are in points."""

from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import NDArray

from rport.graphics import canvas
from rport.graphics.colors import TRANSPARENT, channels
from rport.graphics.dendrogram import draw_branches
from rport.graphics.geometry import corners
from rport.graphics.heat_layout import PAD, HeatMap, Key, Layout, Strip, fitted_layout, tracks_depth
from rport.graphics.heat_layout import Side as Side  # Pickles of 0.1.0 look for it here.
from rport.graphics.lettering import measure, write
from rport.graphics.style import LINE

_MOST_SHAPES = 20_000  # More cells than this are drawn as images, one between any gaps.
_MOST_IMAGES = 1_000
_COLUMN_LABELS = {
    0: ("center", "top"),
    45: ("right", "top"),
    90: ("right", "center_baseline"),
    270: ("left", "center_baseline"),
    315: ("left", "top"),
}


def draw_heat_map(ax: Axes, heat: HeatMap, may_resize: tuple[bool, bool]) -> None:
    """Draw inside `ax`. Where `may_resize` allows, the figure grows to hold cells of fixed size."""
    ax.set_axis_off()
    page = canvas.room(ax)
    layout = fitted_layout(ax, heat, page)
    for _ in range(3):  # Larger pages take longer labels, and legends in fewer columns.
        fixed = np.array([heat.columns.cell is not None, heat.rows.cell is not None]) & may_resize
        if not fixed.any():
            break
        figure = canvas.figure_of(ax)
        extra = np.maximum(np.add(layout.size, 2), (0, 200 if layout.keys else 0)) - page
        extra = np.where(fixed, np.maximum(extra, 0), 0)
        canvas.resize(figure, *(figure.get_size_inches() + extra / 72))
        page = canvas.room(ax)
        layout = fitted_layout(ax, heat, page)
    if (np.subtract(layout.size, page) > 1).any():
        raise ValueError(
            "the heat map needs {:.1f} x {:.1f} inches but has {:.1f} x {:.1f}: make the figure "
            "larger, or `cellwidth`, `cellheight` or the fonts smaller".format(
                *np.divide([*layout.size, *page], 72)
            )
        )
    # One system of points for all parts, from the top left corner of the cells.
    left, top = np.subtract(page, layout.size) / 2 + (layout.left, layout.top)
    ax.set(xlim=(-left, page[0] - left), ylim=(page[1] - top, -top), autoscale_on=False)
    _cells(ax, heat, layout)
    _margin(ax, heat, layout, rows=True)
    _margin(ax, heat, layout, rows=False)
    for x, y, key in layout.keys:
        _draw_key(
            ax, key, layout.across.length + layout.label_room + x, y - layout.top, heat, layout
        )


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
    rgba = channels([*heat.scale.palette, heat.na_color])[heat.codes]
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
        _fill(ax, boxes, rgba.reshape(-1, 4), _border(heat, layout), "cells")
    if heat.numbers is not None:
        size = heat.number_size or 0.8 * heat.font_size
        if heat.number_size is None:
            widest = measure(ax, [max(heat.numbers, key=len)], size)[0]
            size *= min(1, 0.92 * across.cell / max(widest, 1), 0.9 * down.cell / size)
        style: dict[str, Any] = {"size": size, "color": heat.number_color, "in_layout": False}
        xs, ys = across.middles.tolist(), down.middles.tolist()
        for (row, column), text in zip(np.ndindex(heat.codes.shape), heat.numbers, strict=True):
            write(ax, xs[column], ys[row], text, **style)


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
        boxes = corners(strip.starts, near - size, strip.starts + strip.cell, near)[..., swap]
        rgba = channels([*track.palette, TRANSPARENT])[track.codes]
        _fill(ax, boxes, rgba, _border(heat, layout), f"{name}_annotation")
        if side.track_names:
            x, y = [strip.length + PAD, near - size / 2][swap]
            write(ax, x, y, track.name, ha="left", rotation=270 * rows, size=size, weight="bold")
    if side.tree is not None and side.tree_height:
        branches = side.tree.branches()
        heights = branches[..., 1] - side.tree.y.min()
        reach = side.tree_height * layout.zoom / (heights.max() or 1)
        branches[..., 0] = np.interp(branches[..., 0], np.arange(1, side.count + 1), strip.middles)
        branches[..., 1] = -tracks_depth(side, size) - heights * reach
        width = np.clip(strip.cell / 2, 0.3, LINE)
        draw_branches(ax, branches[..., swap], colors="black", linewidths=width, gid=f"{name}_tree")
    labels = layout.row_labels if rows else layout.column_labels
    ha, va = ("left", "center_baseline") if rows else _COLUMN_LABELS[heat.angle]
    for place, text in zip(strip.middles[labels.shown], labels.texts, strict=True):
        x, y = [place, other.length + PAD * 0.75][swap]
        style = {"ha": ha, "va": va, "rotation": 0 if rows else heat.angle, "size": labels.size}
        write(ax, x, y, text, gid=f"{name}_name", **style)  # type: ignore[arg-type]


def _border(heat: HeatMap, layout: Layout) -> str | None:
    """Borders would hide very small cells."""
    return heat.border_color if min(layout.across.cell, layout.down.cell) >= 4 else None


def _fill(ax: Axes, boxes: Any, rgba: NDArray[np.uint8], border: str | None, gid: str) -> None:
    shapes = PolyCollection(boxes, fc=rgba / 255, ec=border or "none", lw=0.6, gid=gid)
    shapes.set_antialiased(False)  # Smoothed edges would show as seams.
    ax.add_collection(shapes, autolim=False)
