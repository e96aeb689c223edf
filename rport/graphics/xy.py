"""R's ``plot`` of plain vectors."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from rport._core.arguments import as_bool, choice
from rport._core.errors import DataWarning, warn
from rport._core.inputs import read_matrix, read_vector, require_same_order, row_order
from rport._core.labels import match_rows
from rport._core.types import Floats
from rport.graphics import canvas
from rport.graphics.labels import label_text
from rport.graphics.style import Points, line_style, positive, read_points
from rport.stats.distances import Dist

PlotType: TypeAlias = Literal["p", "l", "b", "o", "h", "s", "S", "n"]
TYPES = get_args(PlotType)

_LINES = {"l": "default", "b": "default", "o": "default", "s": "steps-post", "S": "steps-pre"}


def plot_xy(
    x: Any,
    y: Any = None,
    type: str = "p",
    xlim: Any = None,
    ylim: Any = None,
    log: str = "",
    main: Any = None,
    sub: Any = None,
    xlab: Any = None,
    ylab: Any = None,
    *,
    axes: bool = True,
    frame_plot: bool | None = None,
    frame: bool | None = None,
    asp: float | None = None,
    col: Any = "black",
    bg: Any = None,
    pch: Any = 1,
    cex: Any = 1,
    lty: Any = "solid",
    lwd: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw `y` against `x`, a vector against 1..n, or a matrix's second column against its first.

    R: ``plot(shares, type = "b")``. rport: ``r.plot(shares, type="b")``.
    """
    given = read_coordinates(x, y)
    type = choice(type, "type", TYPES)
    log = choice(log, "log", ("", "x", "y", "xy", "yx"))
    xs, ys = _drawable(given.x, "x", "x" in log), _drawable(given.y, "y", "y" in log)
    limits = canvas.read_limits(xlim, "xlim"), canvas.read_limits(ylim, "ylim")
    for side, ends in zip("xy", limits, strict=True):
        if side in log and ends and min(ends) <= 0:
            raise ValueError(f"`{side}lim` must be above 0 on a log axis, not {min(ends):g}")
    points, style = read_points(col, pch, cex, len(xs), given.rows, bg), line_style(lty, lwd)
    axes = as_bool(axes, "axes")
    framed = canvas.read_frame(frame_plot, frame, default=axes)
    asp = None if asp is None else positive(asp, "asp")

    ax = canvas.new_plot(ax)
    ax.set(**{f"{side}scale": "log" for side in log})
    draw_xy(ax, xs, ys, type, points, style)
    if "x" not in log and (xs == np.round(xs)).all():
        ax.locator_params("x", integer=True)
    canvas.set_limits(ax, xlim=limits[0], ylim=limits[1])
    for side in log:
        _plain_log_ticks(getattr(ax, f"{side}axis"))
    if asp is not None:
        ax.set_aspect(asp, adjustable="box" if any(limits) else "datalim")
    if not framed:
        canvas.keep_spines(ax, *(("left", "bottom") if axes else ()))
    if not axes:
        ax.set(xticks=[], yticks=[])
    canvas.titles(
        ax, main, sub, given.xlab if xlab is None else xlab, given.ylab if ylab is None else ylab
    )
    return ax


def draw_xy(
    ax: Axes, xs: Floats, ys: Floats, type: str, points: Points, style: dict[str, Any]
) -> None:
    """Draw points, lines or both, as R's `type` says."""
    if type in _LINES:
        ax.plot(xs, ys, color=tuple(points.rgba[0]), drawstyle=_LINES[type], zorder=1, **style)
    if type == "b":  # R's line stops short of each point.
        ax.scatter(xs, ys, s=(10 * points.cex) ** 2, color=ax.get_facecolor(), linewidths=0)
    if type in "pbo":
        points.draw(ax, xs, ys, style["linewidth"])
    if type == "h":
        ax.vlines(
            xs,
            np.nanmin(ys) if ax.get_yscale() == "log" else 0,
            ys,
            colors=points.rgba.tolist(),
            **style,
        )
    if type == "n":
        ax.plot(xs, ys, linestyle="none")


class Coordinates(NamedTuple):
    """Points, their labels, and the titles that their axes get by default."""

    x: Floats
    y: Floats
    rows: pd.Index | None
    xlab: str | None
    ylab: str | None


def read_coordinates(x: Any, y: Any) -> Coordinates:
    """R's ``xy.coords``: two vectors, a vector against 1..n, or the first two columns."""
    if y is not None:
        rows = row_order(x)
        if isinstance(x, Dist) or isinstance(y, Dist):
            require_same_order(rows, row_order(y), "x", "y")
            rows = None  # The points are pairs of rows.
        else:
            y = match_rows(y, rows, "y", "x")
            rows = row_order(y) if rows is None else rows
        xs, ys = _values(x, "x"), _values(y, "y")
        if len(xs) != len(ys):
            raise ValueError(f"`x` has {len(xs)} values, but `y` has {len(ys)}")
        return Coordinates(xs, ys, rows, _name(x), _name(y))
    x = x.values if isinstance(x, Dist) else x
    values, _, columns = read_matrix(x)
    names = [_name(x)] * 2 if columns is None else [label_text(name) for name in columns[:2]]
    if values.shape[1] == 0:
        raise ValueError("`x` has no columns")
    if values.shape[1] == 1:
        places = np.arange(1.0, len(values) + 1)
        return Coordinates(places, values[:, 0], row_order(x), "Index", names[0])
    return Coordinates(values[:, 0], values[:, 1], row_order(x), *names)


def _values(vector: Any, name: str) -> Floats:
    """A `Dist` is here what it is in R: the vector of its distances."""
    return read_vector(vector.values if isinstance(vector, Dist) else vector, name).values


def _plain_log_ticks(axis: Axis) -> None:
    """R's 20, 50, 100, 200, in place of powers of ten."""
    decades = np.ptp(np.log10(axis.get_view_interval()))
    if decades < 1:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    elif decades <= 3:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_locator(NullLocator())


def _name(vector: Any) -> str | None:
    name = getattr(vector, "name", None)
    return None if name is None else label_text(name)


def _drawable(values: Floats, name: str, log: bool) -> Floats:
    """The values, with NA for those that have no place on the axis."""
    if log and (dropped := np.count_nonzero(values <= 0)):
        warn(f"a log axis leaves out {dropped} `{name}` values that are not above 0", DataWarning)
    placed = np.isfinite(values) & ((values > 0) | (not log))
    if not placed.any():
        raise ValueError(f"there is no finite `{name}` value to plot")
    return np.where(placed, values, np.nan)
