"""R's ``pairs``."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rport._core.arguments import as_bool
from rport._core.inputs import Matrix, as_pandas, read_matrix, row_order
from rport._core.types import Numbers, TableLike, VectorLike
from rport._format import is_matrix
from rport.base.factor import as_factor
from rport.graphics import canvas
from rport.graphics.colors import Colors
from rport.graphics.labels import label_texts
from rport.graphics.lettering import font_size, measure, write
from rport.graphics.style import Symbols, not_negative, positive, read_points

_MOST_COLUMNS = 30


def pairs(
    x: TableLike,
    labels: VectorLike | None = None,
    *,
    col: Colors = "black",
    pch: Symbols = 1,
    cex: Numbers = 1,
    main: str | None = None,
    lower_panel: bool | None = True,
    upper_panel: bool | None = True,
    cex_labels: float | None = None,
    row1attop: bool = True,
    gap: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw each column of a table against each other one.

    R: ``pairs(iris[1:4], col = iris$Species)``.
    rport: ``r.pairs(iris.iloc[:, :4], col=iris["Species"])``.

    Parameters
    ----------
    x : table
        From 2 to 30 columns. A categorical or text column is drawn as the numbers of its levels.
    labels : vector of str, optional
        The names on the diagonal. By default, the columns' names.
    col, pch, cex : one value or a vector
        The colours, symbols and relative sizes of the points, which are recycled over the rows. A
        Series is matched to the rows by label. A categorical gives each level its own look.
    main : str, optional
        The title.
    lower_panel, upper_panel : bool or None, default True
        None or False leaves that triangle out.
    cex_labels : float, optional
        The relative size of the names. By default they are fitted to the panels.
    row1attop : bool, default True
        Whether the first row of panels is at the top, as in a matrix.
    gap : float, default 1
        The relative space between panels.
    ax : Axes, optional
        Where to draw. By default the current figure or, if that is drawn on already, a new one.

    Returns
    -------
    Axes
        The axes round the panels, which are its ``child_axes``, row by row.

    Examples
    --------
    >>> import rport as r
    >>> iris = r.datasets.load("iris")
    >>> len(r.pairs(iris.iloc[:, :3], col=iris["Species"]).child_axes)
    9
    """
    values, _, columns = _read_columns(x)
    n, p = values.shape
    names = label_texts(labels, p, "labels", columns)
    if labels is None and columns is None:
        names = [f"var {number}" for number in names]
    points = read_points(col, pch, cex, n, row_order(x))
    # R's par("cex") is 0.83 in a grid of 2 x 2 panels, and 0.66 in any larger one.
    points = points._replace(cex=points.cex * (0.83 if p == 2 else 0.66))
    drawn = {
        side: given is not None and as_bool(given, name)
        for side, given, name in ((1, lower_panel, "lower_panel"), (-1, upper_panel, "upper_panel"))
    }
    size = font_size() * (1.4 if cex_labels is None else positive(cex_labels, "cex_labels"))
    space = not_negative(gap, "gap") * min(0.07, 0.3 / p + 0.02)
    row1attop = as_bool(row1attop, "row1attop")
    values = np.where(np.isfinite(values), values, np.nan)
    limits = [canvas.padded(np.nanmin(column), np.nanmax(column), 0.06) for column in values.T]

    ax = canvas.new_plot(ax, (canvas.inches_for(p, 60, 0),) * 2)  # type: ignore[arg-type]
    ax.set_axis_off()
    canvas.titles(ax, main)
    page = np.array(canvas.room(ax))
    margin = np.minimum(1.9 * font_size(), page / 8)  # For the tick labels.
    side = (page - 2 * margin) / (p + space * (p - 1))
    if cex_labels is None:
        size *= min(1, 0.88 * side[0] / max(measure(ax, names, size).max(), 1))
    tick_size = min(0.85 * font_size(), side.min() / 7)
    for i, j in np.ndindex(p, p):
        if i != j and not drawn[np.sign(i - j)]:
            continue
        row = p - 1 - i if row1attop else i
        left, bottom = margin + side * (1 + space) * (j, row)
        panel = canvas.panel(ax, (left, bottom, *side), tuple(page))
        panel.set(xlim=limits[j], ylim=limits[i])
        panel.set_axis_on()
        panel.tick_params(labelsize=tick_size, length=3, pad=2)
        # Scales alternate between the two ends of a row or column, as in R, where both are drawn.
        both = drawn[1] and drawn[-1]
        first_row = j % 2 == 1 if both else drawn[-1]
        first_column = i % 2 == 1 if both else not drawn[-1]
        top = first_row == row1attop
        wide, high = side / tick_size
        outer_row, outer_column = (0 if first else p - 1 for first in (first_row, first_column))
        _scale(panel.xaxis, limits[j], wide, "top" if top else "bottom", i == outer_row)
        _scale(panel.yaxis, limits[i], high, "left" if first_column else "right", j == outer_column)
        if i == j:
            write(panel, 0.5, 0.5, names[i], transform=panel.transAxes, size=size)
        else:
            points.draw(panel, values[:, j], values[:, i])
    return ax


def is_wide_frame(x: Any) -> bool:
    """Whether R's ``plot`` draws `x` as `pairs`: a data frame of more than two columns."""
    table = as_pandas(x, "x")
    return isinstance(table, pd.DataFrame) and table.shape[1] > 2 and not is_matrix(table)


def _read_columns(x: Any) -> Matrix:
    """As in R, a categorical or text column stands for the numbers of its levels."""
    table = as_pandas(x, "x")
    if isinstance(table, pd.DataFrame):
        table = table.copy(deep=False)
        for j, (_, column) in enumerate(table.items()):
            if _holds_groups(column):
                codes = as_factor(column).codes
                table.isetitem(j, np.where(codes < 0, np.nan, codes + 1.0))
    matrix = read_matrix(table)
    p = matrix.values.shape[1]
    if not 2 <= p <= _MOST_COLUMNS:
        raise ValueError(f"`pairs` draws 2 to {_MOST_COLUMNS} columns, but `x` has {p}")
    empty = ~np.isfinite(matrix.values).any(axis=0)
    if empty.any():
        raise ValueError(f"{matrix.column(int(empty.argmax()))} of `x` has no finite value")
    return matrix


def _holds_groups(column: pd.Series) -> bool:
    """Text with numbers in it is left to `read_matrix`, which says what kept it from being read."""
    if pd.api.types.infer_dtype(column) == "string":
        return bool(pd.to_numeric(column, errors="coerce").isna().all())
    return isinstance(column.dtype, pd.CategoricalDtype)


def _scale(axis: Any, limits: tuple[float, float], length: float, side: str, shown: bool) -> None:
    """Ticks on an axis that is `length` font sizes long, with as many numbers as have room."""
    ticks = canvas.round_ticks(*limits, most=6) if shown else np.empty(0)
    texts = [f"{tick:.10g}" for tick in ticks]
    pitch = length * np.diff(ticks).min(initial=np.inf) / (limits[1] - limits[0])
    step = max(int(np.ceil((0.62 * max(map(len, texts), default=0) + 0.3) / pitch)), 1)
    axis.set_ticks_position(side)
    axis.set_ticks(ticks, [text if i % step == 0 else "" for i, text in enumerate(texts)])
    if side in ("left", "right"):
        for label in axis.get_ticklabels():
            label.set(rotation=90, va="center")
