"""Thousands of boxes that do not overlap, such as a heat map's cells."""

from typing import Any

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PolyCollection
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from rport._core.types import Floats

_MOST_ONE_BY_ONE = 1_000
_CHANNELS = 4
_ROUND_A_BOX = [0, 1, 2, 3, 0]
_BOX_CODES = np.array([Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY])
_DECIMALS = 3  # Of a point. More only make the file larger and slower to compress.


class ManyBoxes(PolyCollection):
    """In a vector file, the boxes of one colour are one shape, which is much quicker to write."""

    def __init__(self, boxes: Floats, **style: Any) -> None:
        """`boxes` has the four corners of each."""
        super().__init__([], **style)
        self._boxes: Any = boxes

    def get_paths(self) -> Any:
        """The boxes become matplotlib's paths only when asked for, since that takes long."""
        if self._boxes is not None and not super().get_paths():
            super().set_verts(self._boxes)
        return super().get_paths()

    def set_verts(self, verts: Any, closed: bool = True) -> None:
        self._boxes = None
        super().set_verts(verts, closed)

    set_paths = set_verts

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        boxes = self._boxes
        if boxes is None or isinstance(renderer, RendererAgg) or not self._can_be_merged(boxes):
            super().draw(renderer)
            return
        fills = np.resize(self.get_facecolor(), (len(boxes), _CHANNELS))
        keys = fills.view(f"V{fills[0].nbytes}").ravel()
        _, firsts, color_of = np.unique(keys, return_index=True, return_inverse=True)
        corners = boxes[:, _ROUND_A_BOX].reshape(-1, 2)
        corners = self.get_transform().transform(corners).round(_DECIMALS).reshape(len(boxes), -1)
        renderer.open_group(type(self).__name__, self.get_gid())
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        context.set_linewidth(0)
        for border in np.asarray(self.get_edgecolor())[:1]:
            context.set_foreground(tuple(border), isRGBA=True)
            context.set_linewidth(np.ravel(self.get_linewidth())[0])
        by_color = np.split(corners[color_of.argsort()], np.bincount(color_of).cumsum()[:-1])
        for fill, alike in zip(fills[firsts], by_color, strict=True):
            shape = Path(alike.reshape(-1, 2), np.tile(_BOX_CODES, len(alike)))
            renderer.draw_path(context, shape, IdentityTransform(), tuple(fill))
        context.restore()
        renderer.close_group(type(self).__name__)
        self.stale = False

    def _can_be_merged(self, boxes: Floats) -> bool:
        """With borders of several colours, the order of the boxes decides which one shows."""
        has_one_border = len(self.get_edgecolor()) <= 1 and np.size(self.get_linewidth()) == 1
        is_plain = self.get_array() is None and not (self.get_hatch() or self.get_path_effects())
        is_many = len(boxes) > _MOST_ONE_BY_ONE
        return is_many and has_one_border and is_plain and self.get_visible()
