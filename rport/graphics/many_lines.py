"""Thousands of lines, such as a tree's branches."""

from typing import Any

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection
from matplotlib.path import Path

_MOST_ONE_BY_ONE = 200


class ManyLines(LineCollection):
    """In a vector file, solid lines that look alike are one shape, which is quicker to write."""

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if isinstance(renderer, RendererAgg) or not self._can_be_merged():
            super().draw(renderer)
            return
        shape = Path.make_compound_path(*self.get_paths())
        shape.should_simplify = False
        renderer.open_group(type(self).__name__, self.get_gid())
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        context.set_foreground(tuple(np.asarray(self.get_edgecolor())[0]), isRGBA=True)
        context.set_linewidth(np.ravel(self.get_linewidth())[0])
        context.set_joinstyle(self.get_joinstyle() or context.get_joinstyle())
        context.set_capstyle(self.get_capstyle() or context.get_capstyle())
        renderer.draw_path(context, shape, self.get_transform())
        context.restore()
        renderer.close_group(type(self).__name__)
        self.stale = False

    def _can_be_merged(self) -> bool:
        if len(self.get_paths()) <= _MOST_ONE_BY_ONE or not self.get_visible():
            return False
        looks = self.get_edgecolor(), np.ravel(self.get_linewidth())
        are_alike = all(len(np.unique(look, axis=0)) == 1 for look in looks)
        styles: Any = self.get_linestyle()  # An offset and dashes for each line.
        are_solid = all(dashes is None for _, dashes in styles)
        return are_alike and are_solid and self.get_array() is None and not self.get_path_effects()
