"""Thousands of boxes that do not overlap, such as a heat map's cells."""

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PolyCollection
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

_MOST_ONE_BY_ONE = 1_000
_CHANNELS = 4
_DECIMALS = 3  # Of a point. More only make the file larger and slower to compress.


class ManyBoxes(PolyCollection):
    """In a vector file, the boxes of one colour are one shape, which is much quicker to write."""

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if isinstance(renderer, RendererAgg) or not self._can_be_merged():
            super().draw(renderer)
            return
        boxes = self.get_paths()
        fills = np.resize(self.get_facecolor(), (len(boxes), _CHANNELS))
        keys = fills.view(f"V{fills[0].nbytes}").ravel()
        _, firsts, color_of = np.unique(keys, return_index=True, return_inverse=True)
        corners = np.concatenate([box.vertices for box in boxes])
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
            shape = Path(alike.reshape(-1, 2), np.tile(np.asarray(boxes[0].codes), len(alike)))
            renderer.draw_path(context, shape, IdentityTransform(), tuple(fill))
        context.restore()
        renderer.close_group(type(self).__name__)
        self.stale = False

    def _can_be_merged(self) -> bool:
        """With borders of several colours, the order of the boxes decides which one shows."""
        has_one_border = len(self.get_edgecolor()) <= 1 and np.size(self.get_linewidth()) == 1
        is_plain = self.get_array() is None and not (self.get_hatch() or self.get_path_effects())
        is_many = len(self.get_paths()) > _MOST_ONE_BY_ONE
        return is_many and has_one_border and is_plain and self.get_visible()
