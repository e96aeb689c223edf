"""Where the parts of a heat map go. Lengths are in points."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from rport._core.types import Floats, Ints
from rport.graphics.heat_colors import ColorScale, Track
from rport.graphics.lettering import LabelRow, fit_row, measure

PAD = 4.0
_GAP = 4.0
_ZOOMS = (1, 0.85, 0.7, 0.55, 0.4, 0.25)
_MOST_FOR_MARGINS = 0.7  # Of the page.


class LabelPlace(NamedTuple):
    """Where a side's labels stand."""

    gap: float = 0.75 * PAD  # From the cells to each label's anchor.
    margin: float | None = None  # The room beyond the cells. By default, what the labels need.
    adj: tuple[float, float] | None = None  # The point of a label that is at its anchor, as in R.


_SNUG = LabelPlace()


@dataclass(frozen=True)
class Side:
    """The rows or the columns, in the order in which they are drawn."""

    count: int
    branches: Floats | None  # As from `TreeGeometry.branches`, with the leaves at 1 to `count`.
    tree_height: float
    gaps: Ints  # How many rows or columns come before each gap.
    labels: list[str]
    font_size: float | None
    cell: float | None
    tracks: list[Track]
    track_names: bool
    branch_style: dict[str, Any] | None = None  # By default, plain black.
    label_colors: list[str] | None = None
    label_sizes: Floats | None = None  # Where they differ, `font_size` is the largest.
    title: str | None = None
    place: LabelPlace = _SNUG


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
    number_colors: list[str]  # Like the sizes, one for all cells or one for each, row by row.
    number_sizes: list[float] | None
    font_size: float
    angle: float  # Of the columns' labels.
    row_angle: float = 0
    cell_borders: list[str] | None = None  # Row by row, in place of `border_color`.
    more_na_colors: tuple[str, ...] = ()  # For the codes -2, -3, ....

    @property
    def colors(self) -> list[str]:
        """What `codes` stand for."""
        return [*self.scale.palette, *self.more_na_colors[::-1], self.na_color]


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def transposed(self) -> "Box":
        return Box(self.top, self.left, self.height, self.width)


class Strip(NamedTuple):
    """Where the cells start along one side."""

    starts: Floats
    cell: float

    @property
    def length(self) -> float:
        return float(self.starts[-1] + self.cell)

    @property
    def middles(self) -> Floats:
        return self.starts + self.cell / 2


class Key(NamedTuple):
    """One block of a legend: colours from the top, and texts at depths below the first."""

    title: str | None
    palette: list[str]
    edges: Floats
    depths: Floats
    texts: list[str]
    outlined: bool


class Layout(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    across: Strip
    down: Strip
    row_labels: LabelRow
    column_labels: LabelRow
    label_room: float  # From the cells' right edge to the first legend.
    keys: list[tuple[float, float, Key]]  # With their offsets from the first.
    zoom: float

    @property
    def size(self) -> tuple[float, float]:
        return (
            self.left + self.across.length + self.right,
            self.top + self.down.length + self.bottom,
        )


def fitted_layout(ax: Axes, heat: HeatMap, page: tuple[float, float]) -> Layout:
    """The layout in which the margins, shrunk if need be, leave a fair share to the cells."""
    for zoom in _ZOOMS:
        # Labels take their size from the cells, and the cells get what the labels leave.
        layout = _layout(ax, heat, page, zoom, page)
        layout = _layout(ax, heat, page, zoom, (layout.across.length, layout.down.length))
        margins = layout.left + layout.right, layout.top + layout.bottom
        if (np.divide(margins, page) <= _MOST_FOR_MARGINS).all():
            break
    return layout


def _layout(
    ax: Axes, heat: HeatMap, page: tuple[float, float], zoom: float, cells: tuple[float, float]
) -> Layout:
    size, rows, columns = heat.font_size * zoom, heat.rows, heat.columns
    across, down = _strip(columns, cells[0]), _strip(rows, cells[1])
    turn = np.radians(heat.angle)
    sine, cosine = abs(np.sin(turn)), abs(np.cos(turn))
    row_depth = _label_depth(rows, heat.row_angle, 0.3 * zoom * page[0], size)
    row_labels = _labels(ax, rows, down.cell, row_depth, size)
    if heat.angle % 180 == 0:
        widest = measure(ax, columns.labels[:200], size).max(initial=size) + size / 2
        column_labels = _labels(ax, columns, across.cell, page[0], size, widest / size)
    else:
        column_depth = _label_depth(columns, heat.angle + 90, 0.3 * zoom * page[1], size)
        column_labels = _labels(ax, columns, across.cell * sine, column_depth, size)
    row_names, column_names = (
        measure(ax, [track.name for track in side.tracks if side.track_names], size, "bold")
        for side in (rows, columns)
    )
    left, top = (tracks_depth(side, size) + side.tree_height * zoom + 1 for side in (rows, columns))
    below = _reach(columns, heat.angle + 90, column_labels)
    beside = _reach(rows, heat.row_angle, row_labels)
    overhang = column_labels.widths * cosine - across.middles[column_labels.shown]
    label_room = max(beside, column_names.max(initial=0)) + 3 * PAD
    if 0 < heat.angle % 180 < 90:
        left = max(left, overhang.max(initial=0))
    if heat.angle % 180 > 90:
        label_room = max(label_room, column_labels.width * cosine)
    bottom = max(below, row_names.max(initial=0)) + PAD + _title_room(columns, size)
    label_room += _title_room(rows, size)
    if rows.place.margin is not None:
        label_room = rows.place.margin
    if columns.place.margin is not None:
        bottom = columns.place.margin
    down = _strip(rows, page[1] - top - bottom)
    keys, key_width, key_depth = _placed_keys(ax, heat, size, top, page[1])
    right = label_room + key_width
    if rows.cell is not None:
        bottom = max(bottom, key_depth - top - down.length)
    across = _strip(columns, page[0] - left - right)
    return Layout(
        left, top, right, bottom, across, down, row_labels, column_labels, label_room, keys, zoom
    )


def _label_depth(side: Side, angle: float, usual: float, size: float) -> float:
    """How long a label may be. Here and below, labels run straight out at the `angle` 0."""
    share = _share_outside(side, angle)
    if side.place.margin is None or np.isclose(share, 0):
        return usual
    return (side.place.margin - side.place.gap - _title_room(side, size)) / share


def _reach(side: Side, angle: float, labels: LabelRow) -> float:
    """How much room the labels need beyond the usual gap."""
    further = side.place.gap - _SNUG.gap if labels.texts else 0
    thickness = labels.size * abs(np.sin(np.radians(angle)))
    return max(further + labels.width * _share_outside(side, angle) + thickness, 0)


def _share_outside(side: Side, angle: float) -> float:
    """How far a label reaches out past its anchor, as a share of its length."""
    outwards = np.cos(np.radians(angle))
    if side.place.adj is None:
        return abs(outwards)
    along = side.place.adj[0]
    return max(-along * outwards, (1 - along) * outwards, 0)


def _title_room(side: Side, size: float) -> float:
    return 0 if side.title is None else 1.5 * size * len(side.title.split("\n"))


def _strip(side: Side, length: float) -> Strip:
    length = max(length, 1)
    gap = min(_GAP, 0.3 * length / max(len(side.gaps), 1))
    cell = side.cell or (length - gap * len(side.gaps)) / side.count
    places = np.arange(side.count)
    return Strip(places * cell + gap * np.searchsorted(side.gaps, places, side="right"), cell)


def _labels(
    ax: Axes, side: Side, pitch: float, depth: float, size: float, breadth: float = 1
) -> LabelRow:
    """`breadth` is the room that a label takes along the side, in font sizes."""
    exact = side.font_size is not None
    has_room = side.place.margin is None or depth >= size
    texts = side.labels if has_room else []
    return fit_row(ax, texts, pitch / breadth, max(depth, 1), side.font_size or size, exact)


def tracks_depth(side: Side, size: float) -> float:
    """From the cells to the leaves of the tree."""
    return len(side.tracks) * 1.2 * size + (PAD if side.tracks else 1)


def _placed_keys(
    ax: Axes, heat: HeatMap, size: float, top: float, height: float
) -> tuple[list[tuple[float, float, Key]], float, float]:
    """The colour key, then the annotations' legends in as many columns as they need."""
    top = min(top, height / 4)
    columns: list[list[tuple[float, Key]]] = []
    if heat.key_ticks is not None:
        breaks, length = heat.scale.breaks, min(15 * size, height - top - size)
        edges, depths = (
            (breaks[-1] - values) / np.ptp(breaks) * length
            for values in (breaks[::-1], np.array(list(heat.key_ticks)))
        )
        palette = heat.scale.palette[: len(breaks) - 1][::-1]
        key = Key(None, palette, edges, depths, list(heat.key_ticks.values()), False)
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
        x += max(1.2 * size + PAD + texts.max(initial=0), titles.max()) + 2 * PAD
    return placed, x, max((y + key.edges[-1] + size / 2 for _, y, key in placed), default=0)


def _track_keys(track: Track, size: float, most: int) -> list[Key]:
    """An annotation's legend, in pieces of at most `most` levels."""
    if track.levels is None:
        assert track.span is not None
        edges = np.linspace(0, 4.8 * size, len(track.palette) + 1)
        texts = [f"{end:.4g}" for end in track.span[::-1]]
        return [
            Key(track.name, track.palette[::-1], edges, size * np.array([0.5, 4.3]), texts, False)
        ]
    keys = []
    for first in range(0, len(track.levels), most):
        levels = track.levels[first : first + most]
        edges = np.linspace(0, 1.2 * size * len(levels), len(levels) + 1)
        palette = track.palette[first : first + most]
        title = None if first else track.name
        keys.append(Key(title, palette, edges, edges[1:] - 0.6 * size, levels, True))
    return keys
