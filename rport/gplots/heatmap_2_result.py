"""The result of `heatmap_2`."""

from copy import copy
from dataclasses import field
from typing import Any, Self

import numpy as np
import pandas as pd

from rport._core.result import component, result
from rport._core.types import Floats, Ints
from rport.graphics.heat_result import DrawnHeatMap
from rport.stats.dendrogram import Dendrogram


@result
class Heatmap2(DrawnHeatMap):
    """The result of `heatmap_2`. A component that R's list lacks is None.

    Attributes
    ----------
    rowInd, colInd : array of int
        The rows from the bottom (from the top if `revC` is set) and the columns from the left,
        counted from 1.
    call : str
        The call, as R would show it.
    rowMeans, rowSDs, colMeans, colSDs : Series or None
        What the rows or the columns were scaled by, in the order of `rowInd` or `colInd`.
    carpet : DataFrame
        The values that were coloured: ordered, scaled, held within `breaks`, and transposed.
    rowDendrogram, colDendrogram : Dendrogram
        The dendrograms. As in R, that of a side which was not clustered is a mere placeholder.
    breaks : array of float
        The ends of the intervals that share a colour.
    col : array
        The colour of each interval.
    vline, hline : array of float or None
        The values that the dashed lines of the column and the row traces mark.
    colorTable : DataFrame
        `breaks` and `col` together, in the columns low, high and color.
    layout : dict
        R's arrangement of the page: "lmat", "lhei" and "lwid".

    Notes
    -----
    `figure` and `ax` hold the picture. `cell_colors` has each cell's colour as it is drawn, under
    the labels of `x`.

    Examples
    --------
    >>> import rport as r
    >>> heat = r.heatmap_2([[1, 9], [8, 2], [2, 7]], col=["blue", "red"])
    >>> r.print(heat.colorTable)
      low high color
    1   1    5  blue
    2   5    9   red
    """

    rowInd: Ints = component("rowInd")
    colInd: Ints = component("colInd")
    call: str
    rowMeans: pd.Series | None = component("rowMeans", optional=True, default=None, kw_only=True)
    rowSDs: pd.Series | None = component("rowSDs", optional=True, default=None, kw_only=True)
    colMeans: pd.Series | None = component("colMeans", optional=True, default=None, kw_only=True)
    colSDs: pd.Series | None = component("colSDs", optional=True, default=None, kw_only=True)
    carpet: pd.DataFrame
    rowDendrogram: Dendrogram = component("rowDendrogram")
    colDendrogram: Dendrogram = component("colDendrogram")
    breaks: Floats
    col: np.ndarray
    vline: Floats | None = component(optional=True, default=None, kw_only=True)
    hline: Floats | None = component(optional=True, default=None, kw_only=True)
    colorTable: pd.DataFrame = component("colorTable")
    layout: dict[str, Any]
    # Whether the rows and the columns had no names, and so are labelled by their positions.
    _unnamed: tuple[bool, bool] = field(default=(False, False), kw_only=True)

    def as_in_r(self) -> Self:
        shown = copy(self)
        for is_unnamed, side, axis in zip(self._unnamed, ("row", "col"), (1, 0), strict=True):
            if not is_unnamed:
                continue
            shown.carpet = shown.carpet.set_axis(range(self.carpet.shape[axis]), axis=axis)
            for name in (f"{side}Means", f"{side}SDs"):
                if self[name] is not None:
                    shown[name] = self[name].reset_index(drop=True)
        return shown
