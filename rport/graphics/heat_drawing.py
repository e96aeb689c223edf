"""Laying out and drawing a heat map whose order and colours are settled. Lengths are in points."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import NDArray

from rport._core.types import Floats, Ints
from rport.graphics import canvas
from rport.graphics.colors import TRANSPARENT, channels
from rport.graphics.dendrogram import draw_branches
from rport.graphics.geometry import TreeGeometry, corners
from rport.graphics.heat_colors import ColorScale, Track
from rport.graphics.lettering import LabelRow, fit_row, measure, write
from rport.graphics.style import LINE

_PAD = 4.0
_GAP = 4.0
_MOST_SHAPES = 20_000  # More cells than this are drawn as one image.
_COLUMN_LABELS = {
    0: ("center", "top"),
    45: ("right", "top"),
    90: ("right", "center_baseline"),
    270: ("left", "center_baseline"),
    315: ("left", "top"),
}


@dataclass(frozen=True)
class Side:
    """The rows or the columns, in the order in which they are drawn."""

    count: int
    tree: TreeGeometry | None
    tree_height: float
    gaps: Ints  # How many rows or columns come before each gap.
    labels: list[str]
    font_size: float | None
    cell: float | None
    tracks: list[Track]
    track_names: bool


@dataclass(frozen=True)
class HeatMap:
    codes: Ints  # Each cell's place in the scale's palette, or -1 for NA.
    scale: ColorScale
    rows: Side
    columns: Side
    na_color: str
    border_color: str
    key_ticks: dict[float, str] | None  # None leaves the colour key out.
    legends: list[Track]
    numbers: list[str] | None  # Row by row.
    number_color: str
    number_size: float | None
    font_size: float
    angle: int


class _Strip(NamedTuple):
    """Where the cells start along one side."""

    starts: Floats
    cell: float

    @property
    def length(self) -> float:
        return float(self.starts[-1] + self.cell)

    @property
    def middles(self) -> Floats:
        return self.starts + self.cell / 2


class _Key(NamedTuple):
    """One block of a legend: colours from the top, and texts at depths below the first."""

    title: str | None
    palette: list[str]
    edges: Floats
    depths: Floats
    texts: list[str]
    outlined: bool


class _Layout(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    across: _Strip
    down: _Strip
    row_labels: LabelRow
    column_labels: LabelRow
    beside: float  # From the cells' right edge to the first legend.
    keys: list[tuple[float, float, _Key]]  # With their offsets from the first.
    zoom: float

    @property
    def size(self) -> tuple[float, float]:
        return (
            self.left + self.across.length + self.right,
            self.top + self.down.length + self.bottom,
        )


def draw_heat_map(ax: Axes, heat: HeatMap, may_resize: tuple[bool, bool]) -> None:
    """Draw inside `ax`. Where `may_resize` allows, the figure grows to hold cells of fixed size."""
    ax.set_axis_off()
    page = canvas.room(ax)
    layout = _fitted(ax, heat, page)
    for _ in range(3):  # Larger pages take longer labels, and legends in fewer columns.
        fixed = np.array([heat.columns.cell is not None, heat.rows.cell is not None]) & may_resize
        if not fixed.any():
            break
        figure = canvas.figure_of(ax)
        extra = np.maximum(np.add(layout.size, 2), (0, 200 if layout.keys else 0)) - page
        extra = np.where(fixed, np.maximum(extra, 0), 0)
        canvas.resize(figure, *(figure.get_size_inches() + extra / 72))
        page = canvas.room(ax)
        layout = _fitted(ax, heat, page)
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
        _draw_key(ax, key, layout.across.length + layout.beside + x, y - layout.top, heat, layout)


def _fitted(ax: Axes, heat: HeatMap, page: tuple[float, float]) -> _Layout:
    """The layout in which the margins, shrunk if need be, leave a fair share to the cells."""
    for zoom in (1, 0.85, 0.7, 0.55, 0.4, 0.25):
        # Labels take their size from the cells, and the cells get what the labels leave.
        layout = _layout(ax, heat, page, zoom, page)
        layout = _layout(ax, heat, page, zoom, (layout.across.length, layout.down.length))
        margins = layout.left + layout.right, layout.top + layout.bottom
        if (np.divide(margins, page) <= 0.7).all():
            break
    return layout


def _layout(
    ax: Axes, heat: HeatMap, page: tuple[float, float], zoom: float, cells: tuple[float, float]
) -> _Layout:
    size, rows, columns = heat.font_size * zoom, heat.rows, heat.columns
    across, down = _strip(columns, cells[0]), _strip(rows, cells[1])
    turn = np.radians(heat.angle)
    sine, cosine = abs(np.sin(turn)), abs(np.cos(turn))
    row_labels = _labels(ax, rows, down.cell, 0.3 * zoom * page[0], size)
    if heat.angle == 0:
        widest = measure(ax, columns.labels[:200], size).max(initial=size) + size / 2
        column_labels = _labels(ax, columns, across.cell, page[0], size, widest / size)
    else:
        column_labels = _labels(ax, columns, across.cell * sine, 0.3 * zoom * page[1], size)
    row_names, column_names = (
        measure(ax, [each.name for each in side.tracks if side.track_names], size, "bold")
        for side in (rows, columns)
    )
    left, top = (_depth(side, size) + side.tree_height * zoom + 1 for side in (rows, columns))
    below = column_labels.width * sine + column_labels.size * cosine
    overhang = column_labels.widths * cosine - across.middles[column_labels.shown]
    beside = max(row_labels.width, column_names.max(initial=0)) + 3 * _PAD
    if heat.angle == 45:
        left = max(left, overhang.max(initial=0))
    if heat.angle == 315:
        beside = max(beside, column_labels.width * cosine)
    bottom = max(below, row_names.max(initial=0)) + _PAD
    down = _strip(rows, page[1] - top - bottom)
    keys, key_width, key_depth = _placed_keys(ax, heat, size, top, page[1])
    right = beside + key_width
    if rows.cell is not None:
        bottom = max(bottom, key_depth - top - down.length)
    across = _strip(columns, page[0] - left - right)
    return _Layout(
        left, top, right, bottom, across, down, row_labels, column_labels, beside, keys, zoom
    )


def _strip(side: Side, length: float) -> _Strip:
    length = max(length, 1)
    gap = min(_GAP, 0.3 * length / max(len(side.gaps), 1))
    cell = side.cell or (length - gap * len(side.gaps)) / side.count
    places = np.arange(side.count)
    return _Strip(places * cell + gap * np.searchsorted(side.gaps, places, side="right"), cell)


def _labels(
    ax: Axes, side: Side, pitch: float, depth: float, size: float, breadth: float = 1
) -> LabelRow:
    """`breadth` is the room that a label takes along the side, in font sizes."""
    exact = side.font_size is not None
    return fit_row(ax, side.labels, pitch / breadth, depth, side.font_size or size, exact)


def _depth(side: Side, size: float) -> float:
    """From the cells to the leaves of the tree."""
    return len(side.tracks) * 1.2 * size + (_PAD if side.tracks else 1)


def _placed_keys(
    ax: Axes, heat: HeatMap, size: float, top: float, height: float
) -> tuple[list[tuple[float, float, _Key]], float, float]:
    """The colour key, then the annotations' legends in as many columns as they need."""
    top = min(top, height / 4)
    columns: list[list[tuple[float, _Key]]] = []
    if heat.key_ticks is not None:
        breaks, length = heat.scale.breaks, min(15 * size, height - top - size)
        edges, depths = (
            (breaks[-1] - values) / np.ptp(breaks) * length
            for values in (breaks[::-1], np.array(list(heat.key_ticks)))
        )
        palette = heat.scale.palette[: len(breaks) - 1][::-1]
        key = _Key(None, palette, edges, depths, list(heat.key_ticks.values()), False)
        columns.append([(top + size / 2, key)])
    y = np.inf
    for track in heat.legends:
        for key in _track_keys(track, size, max(int((height - top) / (1.2 * size)) - 2, 1)):
            if y + 1.6 * size + key.edges[-1] > height:
                columns.append([])
                y = top
            columns[-1].append((y + 1.6 * size, key))
            y += 2.8 * size + key.edges[-1]
    placed, x = [], 0.0
    for column in columns:
        placed += [(x, y, key) for y, key in column]
        texts = measure(ax, [text for _, key in column for text in key.texts], size)
        titles = measure(ax, [key.title or "" for _, key in column], size, "bold")
        x += max(1.2 * size + _PAD + texts.max(initial=0), titles.max()) + 2 * _PAD
    return placed, x, max((y + key.edges[-1] + size / 2 for _, y, key in placed), default=0)


def _track_keys(track: Track, size: float, most: int) -> list[_Key]:
    """An annotation's legend, in pieces of at most `most` levels."""
    if track.levels is None:
        assert track.span is not None
        edges = np.linspace(0, 4.8 * size, len(track.palette) + 1)
        texts = [f"{end:.4g}" for end in track.span[::-1]]
        return [
            _Key(track.name, track.palette[::-1], edges, size * np.array([0.5, 4.3]), texts, False)
        ]
    keys = []
    for first in range(0, len(track.levels), most):
        levels = track.levels[first : first + most]
        edges = np.linspace(0, 1.2 * size * len(levels), len(levels) + 1)
        palette = track.palette[first : first + most]
        title = None if first else track.name
        keys.append(_Key(title, palette, edges, edges[1:] - 0.6 * size, levels, True))
    return keys


def _draw_key(ax: Axes, key: _Key, x: float, y: float, heat: HeatMap, layout: _Layout) -> None:
    size = heat.font_size * layout.zoom
    boxes = corners(x, y + key.edges[:-1], x + 1.2 * size, y + key.edges[1:])
    _fill(ax, boxes, channels(key.palette), heat.border_color if key.outlined else None, "legend")
    if key.title is not None:
        write(ax, x, y - 0.9 * size, key.title, ha="left", size=size, weight="bold")
    for depth, text in zip(key.depths, key.texts, strict=True):
        write(ax, x + 1.2 * size + _PAD, y + depth, text, ha="left", size=size)


def _cells(ax: Axes, heat: HeatMap, layout: _Layout) -> None:
    across, down = layout.across, layout.down
    rgba = channels([*heat.scale.palette, heat.na_color])[heat.codes]
    if heat.codes.size > _MOST_SHAPES:
        # An image has pixels of one size, so each gap becomes the nearest number of empty ones.
        i, j = (np.floor(each.starts / each.cell + 0.5).astype(int) for each in (down, across))
        image = np.zeros((i[-1] + 1, j[-1] + 1, 4), dtype=np.uint8)
        image[np.ix_(i, j)] = rgba
        extent = (0, across.length, down.length, 0)
        ax.imshow(image, extent=extent, origin="upper", aspect="auto", interpolation="nearest")
        ax.images[-1].set_gid("cells")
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


def _margin(ax: Axes, heat: HeatMap, layout: _Layout, rows: bool) -> None:
    """The annotations, tree and labels of the rows or the columns.

    Places are worked out for the columns, and swapped for the rows.
    """
    side, name = (heat.rows, "row") if rows else (heat.columns, "col")
    strip, other = (layout.down, layout.across) if rows else (layout.across, layout.down)
    swap = slice(None, None, -1 if rows else 1)
    size = heat.font_size * layout.zoom
    for number, track in enumerate(side.tracks):
        near = -_PAD / 2 - 1.2 * size * number
        boxes = corners(strip.starts, near - size, strip.starts + strip.cell, near)[..., swap]
        rgba = channels([*track.palette, TRANSPARENT])[track.codes]
        _fill(ax, boxes, rgba, _border(heat, layout), f"{name}_annotation")
        if side.track_names:
            x, y = [strip.length + _PAD, near - size / 2][swap]
            write(ax, x, y, track.name, ha="left", rotation=270 * rows, size=size, weight="bold")
    if side.tree is not None and side.tree_height:
        branches = side.tree.branches()
        heights = branches[..., 1] - side.tree.y.min()
        reach = side.tree_height * layout.zoom / (heights.max() or 1)
        branches[..., 0] = np.interp(branches[..., 0], np.arange(1, side.count + 1), strip.middles)
        branches[..., 1] = -_depth(side, size) - heights * reach
        width = np.clip(strip.cell / 2, 0.3, LINE)
        draw_branches(ax, branches[..., swap], colors="black", linewidths=width, gid=f"{name}_tree")
    labels = layout.row_labels if rows else layout.column_labels
    ha, va = ("left", "center_baseline") if rows else _COLUMN_LABELS[heat.angle]
    for place, text in zip(strip.middles[labels.shown], labels.texts, strict=True):
        x, y = [place, other.length + _PAD * 0.75][swap]
        style = {"ha": ha, "va": va, "rotation": 0 if rows else heat.angle, "size": labels.size}
        write(ax, x, y, text, gid=f"{name}_name", **style)  # type: ignore[arg-type]


def _border(heat: HeatMap, layout: _Layout) -> str | None:
    """Borders would hide very small cells."""
    return heat.border_color if min(layout.across.cell, layout.down.cell) >= 4 else None


def _fill(ax: Axes, boxes: Any, rgba: NDArray[np.uint8], border: str | None, gid: str) -> None:
    shapes = PolyCollection(boxes, fc=rgba / 255, ec=border or "none", lw=0.6, gid=gid)
    shapes.set_antialiased(False)  # Smoothed edges would show as seams.
    ax.add_collection(shapes, autolim=False)
