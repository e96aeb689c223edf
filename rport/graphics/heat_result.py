"""What the results of `heatmap` and `heatmap_2` keep of their picture."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rport._core.inputs import Matrix, frame
from rport._core.types import Ints
from rport._format.shown import ListResult
from rport.graphics import canvas
from rport.graphics.heat_layout import HeatMap
from rport.graphics.notebook import ShowsPicture


class Picture(NamedTuple):
    ax: Axes
    heat: HeatMap
    rows: pd.Index
    columns: pd.Index

    @classmethod
    def of(cls, ax: Axes, heat: HeatMap, data: Matrix, rows: Ints, columns: Ints) -> Self:
        """`rows` and `columns` are the positions in `data`, from the top and from the left."""
        return cls(ax, heat, labels_at(data.index, rows), labels_at(data.columns, columns))

    def cell_colors(self) -> pd.DataFrame:
        palette = np.array(self.heat.colors, dtype=object)
        return frame(palette[self.heat.codes], self.rows, self.columns)


def labels_at(labels: pd.Index | None, positions: Ints) -> pd.Index:
    """The labels at some positions. Those of a plain array are the positions themselves."""
    return pd.Index(positions) if labels is None else labels[positions]


@dataclass(eq=False, repr=False)
class DrawnHeatMap(ShowsPicture, ListResult):
    """A result that holds its picture, unless it came from R."""

    _picture: Picture | None = field(default=None, kw_only=True)

    @property
    def ax(self) -> Axes:
        """What the heat map was drawn on."""
        return self._drawn().ax

    @property
    def figure(self) -> Figure:
        """The figure of `ax`."""
        return canvas.figure_of(self.ax)

    @property
    def cell_colors(self) -> pd.DataFrame:
        """Each cell's hex code, with rows and columns in the order of the picture."""
        return self._drawn().cell_colors()

    def _drawn(self) -> Picture:
        if self._picture is None:
            raise AttributeError("this heat map came from R, and has no picture")
        return self._picture
