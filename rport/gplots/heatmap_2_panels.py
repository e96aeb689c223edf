"""`heatmap_2`'s parts in the panels of an `lmat`. Lengths are in points."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from rport._core.errors import ExtraWarning, warn
from rport.graphics import canvas
from rport.graphics.heat_drawing import draw_heat_map, draw_track, draw_tree
from rport.graphics.heat_layout import PAD, Box, HeatMap, Layout, Side, Strip

_TITLES_ROOM = 36


class Page(NamedTuple):
    """Where the cells were drawn, and the room for what comes after them."""

    cells: Layout
    key: Box | None
    spare: Box | None


def draw_in_usual_places(ax: Axes, heat: HeatMap) -> Page:
    cells = draw_heat_map(ax, heat, may_resize=(False, False))
    return Page(cells, Box(-cells.left, -cells.top, cells.left, cells.top), None)


def draw_in_panels(ax: Axes, heat: HeatMap, layout: dict[str, Any], has_key: bool) -> Page:
    """R fills the panels in turn: the strips of colour, the cells, the two trees and the key."""
    strips = [rows for rows in (True, False) if (heat.rows if rows else heat.columns).tracks]
    ax.set_axis_off()
    panels = _panels(layout, canvas.room(ax))
    if len(panels) <= len(strips):
        raise ValueError(f"`lmat` needs a panel {len(strips) + 1}, for the cells")
    image = panels[len(strips)]
    bare = replace(heat, rows=_bare(heat.rows), columns=_bare(heat.columns))
    cells = draw_heat_map(ax, bare, may_resize=(False, False), within=image)
    left, top = ax.get_xlim()[0], ax.get_ylim()[1]
    boxes = [box._replace(left=box.left + left, top=box.top + top) for box in panels]
    image = boxes.pop(len(strips))
    places = iter(boxes)

    for rows, box in zip(strips, places, strict=False):
        side = heat.rows if rows else heat.columns
        strip, near, depth = _along(box, image, cells, side, rows)
        draw_track(ax, side.tracks[0], strip, near, depth, rows)
    for rows, side in ((True, heat.rows), (False, heat.columns)):
        place = next(places, None)
        if side.branches is not None and place is None:
            _warn_of_no_panel("the row dendrogram" if rows else "the column dendrogram")
        elif side.branches is not None and place is not None:
            draw_tree(ax, side, *_along(place, image, cells, side, rows), rows)
    key = next(places, None)
    if has_key and key is None:
        _warn_of_no_panel("the key")
    return Page(cells, key, next(places, None))


def spare_axes(ax: Axes, page: Page, hidden: bool) -> Axes:
    """Axes in the panel after the key's, with room for their titles, or else on a new page."""
    if (box := page.spare) is None:
        return canvas.plot_or_hidden(None, (canvas.PAGE, canvas.PAGE), hidden)
    left, below = (min(_TITLES_ROOM, length / 2) for length in (box.width, box.height))
    inner = (box.left + left, box.top, box.width - left, box.height - below)
    return ax.inset_axes(inner, transform=ax.transData, gid="extra")


def _bare(side: Side) -> Side:
    return replace(side, branches=None, tree_height=0, tracks=[])


def _panels(layout: dict[str, Any], page: tuple[float, float]) -> list[Box]:
    """As in R's ``layout``, a panel is the smallest box round the places that have its number."""
    across, down = (
        np.append(0, np.cumsum(shares)) / shares.sum() * length
        for shares, length in zip((layout["lwid"], layout["lhei"]), page, strict=True)
    )
    boxes = []
    for number in range(1, int(layout["lmat"].max()) + 1):
        rows, columns = np.nonzero(layout["lmat"] == number)
        left, top = across[columns.min()], down[rows.min()]
        boxes.append(Box(left, top, across[columns.max() + 1] - left, down[rows.max() + 1] - top))
    return boxes


def _along(
    box: Box, image: Box, cells: Layout, side: Side, rows: bool
) -> tuple[Strip, float, float]:
    """The places of a side's leaves in a panel, the panel's right or lower edge, and its depth.

    In a panel that is level with the cells' own, the leaves line up with the cells.
    """
    if rows:
        box, image = box.transposed(), image.transposed()
    strip = cells.down if rows else cells.across
    if not np.allclose((box.left, box.width), (image.left, image.width)):
        cell = box.width / side.count
        strip = Strip(box.left + cell * np.arange(side.count), cell)
    gap = min(PAD / 2, box.height / 8)
    return strip, box.top + box.height - gap, box.height - 2 * gap


def _warn_of_no_panel(part: str) -> None:
    warn(f"`lmat` has no panel for {part}, which is left out", ExtraWarning)
