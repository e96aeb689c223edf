"""R's ``plot`` of plain vectors."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from rport._core.arguments import as_bool, choice
from rport._core.errors import DataWarning, warn
from rport._core.inputs import read_matrix, read_vector, require_same_order, row_order
from rport._core.types import Floats
from rport.graphics import canvas
from rport.graphics.labels import label_text
from rport.graphics.style import line_style, positive, read_points
from rport.stats.distances import Dist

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
    frame_plot: bool = True,
    asp: float | None = None,
    col: Any = 1,
    pch: Any = 1,
    cex: Any = 1,
    lty: Any = "solid",
    lwd: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw `y` against `x`, a vector against 1..n, or a matrix's second column against its first.

    R: ``plot(shares, type = "b")``. rport: ``r.plot(shares, type="b")``.
    """
    across, up, names = _coordinates(x, y)
    type = choice(type, "type", ("p", "l", "b", "o", "h", "s", "S", "n"))
    log = choice(log, "log", ("", "x", "y", "xy", "yx"))
    xs, ys = _drawable(across, "x", "x" in log), _drawable(up, "y", "y" in log)
    limits = canvas.read_limits(xlim, "xlim"), canvas.read_limits(ylim, "ylim")
    for side, ends in zip("xy", limits, strict=True):
        if side in log and ends and min(ends) <= 0:
            raise ValueError(f"`{side}lim` must be above 0 on a log axis, not {min(ends):g}")
    index = row_order(y) if row_order(x) is None else row_order(x)
    points, style = read_points(col, pch, cex, len(xs), index), line_style(lty, lwd)
    frame_plot, asp = (
        as_bool(frame_plot, "frame_plot"),
        None if asp is None else positive(asp, "asp"),
    )

    ax = canvas.new_plot(ax)
    ax.set(**{f"{side}scale": "log" for side in log})
    if type in _LINES:
        ax.plot(xs, ys, color=tuple(points.rgba[0]), drawstyle=_LINES[type], zorder=1, **style)
    if type == "b":  # R's line stops short of each point.
        ax.scatter(xs, ys, s=(10 * points.cex) ** 2, color=ax.get_facecolor(), linewidths=0)
    if type in "pbo":
        points.draw(ax, xs, ys)
    if type == "h":
        ax.vlines(xs, np.nanmin(ys) if "y" in log else 0, ys, colors=points.rgba.tolist(), **style)
    if type == "n":
        ax.plot(xs, ys, linestyle="none")
    if "x" not in log and (xs == np.round(xs)).all():
        ax.locator_params("x", integer=True)
    canvas.set_limits(ax, xlim=limits[0], ylim=limits[1])
    for side in log:
        _plain_log_ticks(getattr(ax, f"{side}axis"))
    if asp is not None:
        ax.set_aspect(asp, adjustable="box" if any(limits) else "datalim")
    if not frame_plot:
        canvas.keep_spines(ax, "left", "bottom")
    canvas.titles(
        ax, main, sub, names[0] if xlab is None else xlab, names[1] if ylab is None else ylab
    )
    return ax


def _coordinates(x: Any, y: Any) -> tuple[Floats, Floats, list[Any]]:
    if y is not None:
        across, up = _values(x, "x"), _values(y, "y")
        if len(across) != len(up):
            raise ValueError(f"`x` has {len(across)} values, but `y` has {len(up)}")
        require_same_order(row_order(x), row_order(y), "x", "y")
        return across, up, [_name(x), _name(y)]
    values, _, columns = read_matrix(x.values if isinstance(x, Dist) else x)
    names = [_name(x)] * 2 if columns is None else [label_text(each) for each in columns[:2]]
    if values.shape[1] == 0:
        raise ValueError("`x` has no columns")
    if values.shape[1] == 1:
        return np.arange(1.0, len(values) + 1), values[:, 0], ["Index", names[0]]
    return values[:, 0], values[:, 1], names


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
