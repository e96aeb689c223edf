"""plotnine layers of labels that keep clear of each other.

Room is known only once a figure has its size, so these labels are laid out as they are drawn.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from plotnine.geoms.geom import geom

from rport._core.types import Floats
from rport.graphics.lettering import AS_TYPED, fit_row, measure, spread

_MOST_TRIED = 400  # More labels than this cannot be read on one page.
_MOST_COVERED = 0.16  # The share of a panel that labels may cover before their type shrinks.
_ROOMY = 100  # Points that can each have a label.
_MOST_FORCED = 12
_SMALLEST, _CROWDED = 6.5, 8.0
_NEAR, _FAR = 5, 14  # Points. Past the first a line joins a label to its point.
_GAP = 3

_TRACK, _RING = 0.4, 0.3  # The most of a panel's side that leaf labels may take.

_PARAMS = {"stat": "identity", "position": "identity", "na_rm": False}


class geom_point_labels(geom):
    """Labels beside points. One that finds no free spot is left out.

    With `repel`, a spot may be further from its point. Rows that are `first` point away from
    the origin, and are always shown if they are few.
    """

    DEFAULT_AES = {"color": "black", "size": 11, "first": False}  # noqa: RUF012
    REQUIRED_AES = {"x", "y", "label"}  # noqa: RUF012
    DEFAULT_PARAMS = {**_PARAMS, "repel": False, "dots": False}  # noqa: RUF012

    def draw_panel(self, data: pd.DataFrame, panel_params: Any, coord: Any, ax: Axes) -> None:
        data = coord.transform(data, panel_params)
        data = data.assign(repel=self.params["repel"], dots=self.params["dots"])
        for earlier in ax.artists:  # All such layers of a panel keep clear of each other.
            if isinstance(earlier, _Lettering) and earlier.lay_out is _beside_points:
                earlier.data = pd.concat([earlier.data, data], ignore_index=True)
                return
        ax.add_artist(_Lettering(_beside_points, data, self.params["zorder"]))


class geom_leaf_labels(geom):
    """Labels that carry on the lines from (xend, yend) to (x, y), up to the panel's edge.

    Where the panel is too small for them, `room` widens the view: "track" below the leaves, with
    the boxes that end at `ymin`, or "ring" round a circle of radius 1.
    """

    DEFAULT_AES = {"color": "black", "size": 11, "ymin": None}  # noqa: RUF012
    REQUIRED_AES = {"x", "y", "xend", "yend", "label"}  # noqa: RUF012
    DEFAULT_PARAMS = {**_PARAMS, "room": None}  # noqa: RUF012

    def draw_panel(self, data: pd.DataFrame, panel_params: Any, coord: Any, ax: Axes) -> None:
        data = coord.transform(data, panel_params)
        if room := self.params.get("room"):  # A plot that 0.1.0 pickled has no such parameter.
            ax.add_artist(_Room(_widen_track if room == "track" else _widen_ring, data))
        ax.add_artist(_Lettering(_along_leaves, data, self.params["zorder"]))


class _Room(Artist):
    """Drawn before all else, so that `widen` can change the view for each size of panel."""

    zorder = -1

    def __init__(self, widen: Callable[[pd.DataFrame, Axes], None], data: pd.DataFrame) -> None:
        super().__init__()
        self.widen, self.data = widen, data.copy()
        self._widened_for: tuple[float, ...] = ()

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        if (page := tuple(_page(ax).round(1))) != self._widened_for:
            self._widened_for = page
            self.widen(self.data, ax)


class _Lettering(Artist):
    """Artists that `lay_out` makes for each size of panel, in points from its corner."""

    def __init__(
        self, lay_out: Callable[..., Iterator[Artist]], data: pd.DataFrame, zorder: float
    ) -> None:
        super().__init__()
        self.lay_out, self.data, self.zorder = lay_out, data, zorder
        self._made: list[Artist] = []
        self._made_for: tuple[float, ...] = ()

    def get_children(self) -> list[Artist]:
        return self._made

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        view = (*_page(ax).round(1), *ax.viewLim.bounds)
        if view != self._made_for:
            self._made, self._made_for = list(self.lay_out(self.data, ax)), view
        to_pixels = Affine2D().scale(ax.figure.dpi / 72).translate(*ax.bbox.p0)
        for artist in self._made:
            artist.set_figure(ax.figure)
            artist.set_transform(to_pixels)
            artist.draw(renderer)


def _beside_points(data: pd.DataFrame, ax: Axes) -> Iterator[Artist]:
    page, points = _page(ax), _in_points(ax, data["x"], data["y"])
    inside = ((points >= 0) & (points <= page)).all(axis=1)
    data, points = data[inside], points[inside]
    if data.empty:
        return
    first, shades = data["first"].to_numpy(bool), data["color"].to_numpy()
    forced = first & (first.sum() <= _MOST_FORCED)
    tried = _by_priority(points, forced)[:_MOST_TRIED]
    texts, asked = data["label"].iloc[tried].tolist(), data["size"].to_numpy(float)[tried]
    line_counts = [1 + text.count("\n") for text in texts]
    unit = np.column_stack([measure(ax, texts, 10) / 10, line_counts])
    fitting = np.sqrt(_MOST_COVERED * page.prod() / max(unit.prod(axis=1).sum(), 1))
    fitting = min(fitting, _CROWDED if len(points) > _ROOMY else np.inf)
    sizes = np.where(forced[tried], asked, np.minimum(asked, max(fitting, _SMALLEST)))
    boxes = unit * sizes[:, None] + 1
    away = (points[tried] - _in_points(ax, [0], [0])).T
    outward = np.where(first[tried], np.arctan2(away[1], away[0]), np.pi / 2)
    shifts = spread(points[tried], boxes, outward, tuple(page))
    centres, halves = points[tried] + shifts, boxes / 2
    edges = np.clip(points[tried], centres - halves, centres + halves)
    reach = np.hypot(*(edges - points[tried]).T)
    across, up = points.T.copy()  # NumPy is slow along rows of two.
    shown: list[int] = []
    for i, row in enumerate(tried):
        crowded = (abs(centres[shown] - centres[i]) < halves[shown] + halves[i] - 0.5).all(axis=1)
        if len(points) > _ROOMY:  # In a cloud, a label on top of other points cannot be read.
            (x, y), (half_width, half_height) = centres[i], halves[i]
            covers = (abs(across - x) < half_width) & (abs(up - y) < half_height)
            crowded = np.append(crowded, covers.any())
        if not forced[row] and (crowded.any() or (reach[i] > _FAR and not data["repel"].iloc[row])):
            continue
        shown.append(i)
        if reach[i] > _NEAR:
            ends = np.column_stack([points[row], edges[i]])
            yield Line2D(*ends, color=shades[row], linewidth=0.4, alpha=0.7)
        yield _text(centres[i], texts[i], sizes[i], shades[row], ha="center")
    dots = data["dots"].to_numpy(bool)  # Nothing else marks these, and a label may move or go.
    for shade in pd.unique(shades[dots]):
        x, y = points[dots & (shades == shade)].T
        yield Line2D(x, y, color=shade, linestyle="", marker=".", markersize=2)


def _by_priority(points: Floats, first: Any) -> Any:
    """Points that stand alone come early: they are the ones that a reader wants named."""
    from scipy.spatial import KDTree

    apart = KDTree(points).query(points, k=[min(4, len(points))])[0][:, 0]
    if len(points) <= _ROOMY:  # There is room for all, if the crowded ones choose first.
        apart = -apart
    return np.lexsort((-apart.round(6), ~first))


def _along_leaves(data: pd.DataFrame, ax: Axes) -> Iterator[Artist]:
    page, tips = _page(ax), _in_points(ax, data["x"], data["y"])
    way = tips - _in_points(ax, data["xend"], data["yend"])
    way /= np.hypot(*way.T)[:, None]
    inside = ((tips >= 0) & (tips <= page)).all(axis=1)
    data, tips, way = data[inside], tips[inside], way[inside]
    if data.empty:
        return
    size = float(data["size"].iloc[0])
    with np.errstate(divide="ignore"):
        depth = (np.where(way > 0, page - tips, tips) / abs(way)).min() - 2 * _GAP
    row = fit_row(ax, data["label"].tolist(), _pitch(tips, size), max(depth, 1), size)
    shown = list(zip(row.shown, row.texts, strict=True))
    if len(shown) > 2 and np.hypot(*(tips[row.shown[-1]] - tips[0])) < row.size:
        shown.pop()  # A circle has closed on its first label.
    for i, text in shown:
        angle = np.degrees(np.arctan2(way[i, 1], way[i, 0])).round(3)
        backwards = not -90 < angle <= 90  # Turned round, so that it is not upside down.
        turned = {"rotation": angle + 180 * backwards, "ha": "right" if backwards else "left"}
        yield _text(tips[i] + _GAP * way[i], text, row.size, data["color"].iloc[i], **turned)


def _widen_track(data: pd.DataFrame, ax: Axes) -> None:
    axis = int((data["x"] == data["xend"]).all())  # That of the heights: 0 is x, and 1 is y.
    side, limits = "xy"[axis], list(ax.viewLim.get_points()[:, axis])
    tip, floor = data[side].iloc[0], data[f"{side}min"].iloc[0]
    if not min(limits) <= floor <= max(limits):
        return  # The user has chosen the view.
    near = int((floor > tip) == (limits[1] > limits[0]))
    length = _page(ax)[axis]
    wanted = _depth_wanted(data, ax, _TRACK * length) / length
    edge = tip + (tip - limits[1 - near]) * wanted / (1 - wanted)
    if abs(edge - tip) <= abs(limits[near] - tip):
        return
    lowered = floor + edge - limits[near]
    for boxes in ax.collections:
        for path in boxes.get_paths() if isinstance(boxes, PolyCollection) else []:
            corners = np.array(path.vertices)
            corners[corners[:, axis] == floor, axis] = lowered
            path.vertices = corners
    data[f"{side}min"], limits[near] = lowered, edge
    ax.set(**{f"{side}lim": limits})


def _widen_ring(data: pd.DataFrame, ax: Axes) -> None:
    reach, length = abs(ax.viewLim.get_points()).min(), _page(ax).min()
    wanted = 1 / (1 - 2 * _depth_wanted(data, ax, _RING * length) / length)
    if 1 < reach < wanted:  # A view that cuts the circle is the user's choice.
        ax.set(xlim=(-wanted, wanted), ylim=(-wanted, wanted))


def _depth_wanted(data: pd.DataFrame, ax: Axes, most: float) -> float:
    """The points that the leaves' labels need, up to about `most`."""
    size, tips = float(data["size"].iloc[0]), _in_points(ax, data["x"], data["y"])
    row = fit_row(ax, data["label"].tolist(), _pitch(tips, size), most, size)
    return min(row.width + 2 * _GAP + 1, 1.5 * most)


def _pitch(tips: Floats, size: float) -> float:
    return float(np.hypot(*np.diff(tips, axis=0).T).min(initial=2 * size))


def _text(at: Floats, text: str, size: float, color: Any, **style: Any) -> Text:
    style |= {"size": size, "color": color, "va": "center_baseline", "rotation_mode": "anchor"}
    return Text(at[0], at[1], text, **style, **AS_TYPED)


def _page(ax: Axes) -> Floats:
    return np.asarray(ax.bbox.size) * 72 / ax.figure.dpi


def _in_points(ax: Axes, x: Any, y: Any) -> Floats:
    return (ax.transData.transform(np.column_stack([x, y])) - ax.bbox.p0) * 72 / ax.figure.dpi
