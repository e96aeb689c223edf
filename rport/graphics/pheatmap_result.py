"""The result of `pheatmap`."""

from dataclasses import field
from typing import Any, ClassVar

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rport._core import allow
from rport._core.result import component, result
from rport._core.types import Floats
from rport._format.shown import ListResult
from rport.graphics import canvas
from rport.graphics.heat_result import Picture
from rport.graphics.notebook import ShowsPicture
from rport.stats.kmeans import KMeans
from rport.stats.tree import HClust


@result
class Pheatmap(ShowsPicture, ListResult):
    """The result of `pheatmap`. A component is None where R's is NA.

    Attributes
    ----------
    tree_row, tree_col : HClust or None
        The trees of the rows and of the columns.
    kmeans : KMeans or None
        The fit for `kmeans_k`.

    Notes
    -----
    `figure` and `ax` take the place of R's `gtable`. `breaks` and `cell_colors` tell how the values
    were coloured.

    Examples
    --------
    >>> import rport as r
    >>> heat = r.pheatmap([[1, 9], [8, 2], [2, 7]], ["white", "black"], cluster_cols=False)
    >>> heat.cell_colors
             0        1
    1  #000000  #FFFFFF
    0  #FFFFFF  #000000
    2  #FFFFFF  #000000
    >>> heat.figure.savefig("heat.pdf")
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
        return Picture(self.ax, self._heat, *self._names).cell_colors()

    def _drawn(self) -> "Pheatmap":
        if self._ax is None:
            raise AttributeError("this heat map came from R, and has only its trees")
        return self
