"""Finding the axes to draw on, and R's titles and limits on them.

Nothing here changes ``rcParams``, and pyplot is imported only when the caller gives no axes of
their own making, so that a bare ``Figure`` can be drawn in any thread.
"""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from rport._core.arguments import as_bool
from rport._core.inputs import read_vector
from rport._core.memory import require_memory
from rport._core.types import Floats
from rport.graphics.fonts import embed_truetype
from rport.graphics.labels import label_text
from rport.graphics.lettering import AS_TYPED, font_size

PAGE = 7.0  # The inches of each side of R's devices.
_NOTEBOOK_PAGE = (6, 4)  # Jupyter sets this size, and not its user.
_LARGEST_PAGE = 16.0


def new_plot(ax: Axes | None, size: tuple[float, float] = (PAGE, PAGE)) -> Axes:
    """Return `ax`, or blank axes on the current figure, or else on a new one of `size` inches.

    As R turns to a new page, a plot never draws over or erases the one before.
    """
    if ax is not None:
        return _selected(ax)
    from matplotlib import pyplot

    figure = pyplot.gcf() if pyplot.get_fignums() else None
    if figure is None or (figure.axes and _drawn_on(figure.gca())):
        figure = pyplot.figure(figsize=page_size(size))
    if not figure.axes and figure.get_layout_engine() is None:
        figure.set_layout_engine("tight")
    embed_truetype(figure)
    return figure.gca()


def plot_or_hidden(ax: Axes | None, size: tuple[float, float], hidden: bool) -> Axes:
    """`hidden_plot` if that is asked for and there is no `ax`, or else `new_plot`."""
    return hidden_plot(size) if hidden and ax is None else new_plot(ax, size)


def hidden_plot(size: tuple[float, float]) -> Axes:
    """Axes on a figure that pyplot does not know of, and so never shows."""
    figure = Figure(page_size(size), layout="tight")
    embed_truetype(figure)
    return figure.gca()


def last_plot(ax: Axes | None, function: str) -> Axes:
    """Return `ax`, or the axes of the last plot, for a function that adds to one."""
    if ax is not None:
        return _selected(ax)
    from matplotlib import pyplot

    if not pyplot.get_fignums() or not pyplot.gcf().axes:
        raise ValueError(f"`{function}` adds to a plot, but there is none: plot first or pass `ax`")
    return _selected(pyplot.gca())


def page_size(size: tuple[float, float]) -> tuple[float, float]:
    """`size`, unless the user has chosen a size for all figures."""
    chosen = tuple(matplotlib.rcParams["figure.figsize"])
    unchosen = (tuple(matplotlib.rcParamsDefault["figure.figsize"]), _NOTEBOOK_PAGE)
    return size if chosen in unchosen else chosen


def inches_for(labels: int, size: float, margins: float) -> float:
    """A side of the page that has room for so many labels side by side, within reason."""
    return float(np.clip(labels * size * 1.2 / 72 + margins, PAGE, _LARGEST_PAGE))


def figure_of(ax: Axes) -> Figure:
    """The whole figure, even for axes in a subfigure."""
    return ax.figure.figure  # type: ignore[union-attr, return-value]


def resize(figure: Figure, width: float, height: float) -> None:
    require_pixels(width * height * figure.dpi**2)
    figure.set_size_inches(width, height)


def require_pixels(count: float) -> None:
    require_memory(8 * count, "A picture of this size", "make it or its cells smaller")


def room(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes in points, once the figure is laid out."""
    figure = figure_of(ax)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    ax.apply_aspect()
    return ax.bbox.width * 72 / figure.dpi, ax.bbox.height * 72 / figure.dpi


def panel(ax: Axes, box: tuple[float, float, float, float], size: tuple[float, float]) -> Axes:
    """Bare axes inside `ax`, whose `size` is in points, as is the left, bottom, width, height."""
    inner = ax.inset_axes(tuple(np.divide(box, np.tile(size, 2))))
    inner.set_axis_off()
    return inner


def titles(ax: Axes, main: Any = None, sub: Any = None, xlab: Any = None, ylab: Any = None) -> None:
    """R's ``title``."""
    if main is not None:
        ax.set_title(label_text(main), fontweight="bold", **AS_TYPED)
        _wrap(ax, ax.title)
    if xlab is not None:
        _wrap(ax, ax.set_xlabel(label_text(xlab), **AS_TYPED))
    if ylab is not None:
        ax.set_ylabel(label_text(ylab), **AS_TYPED)
    if sub is not None:
        ax.annotate(
            label_text(sub),
            (0.5, 0),
            (0, -font_size() / 2),
            xycoords=ax.xaxis.label,
            textcoords="offset points",
            ha="center",
            va="top",
            **AS_TYPED,
        )


def read_limits(limits: Any, name: str) -> tuple[float, float] | None:
    """Check an `xlim` or a `ylim`."""
    if limits is None:
        return None
    ends = read_vector(limits, name).values
    if len(ends) != 2 or not np.isfinite(ends).all() or ends[0] == ends[1]:
        raise ValueError(f"`{name}` must be two different finite numbers, not {ends.tolist()}")
    return ends[0], ends[1]


def read_frame(frame_plot: Any, frame: Any, default: bool) -> bool:
    """Whether to draw a box round a plot. Most R scripts shorten `frame.plot` to `frame`."""
    if frame_plot is not None and frame is not None:
        raise TypeError("`frame` is short for `frame_plot`: give only one of them")
    if frame is not None:
        return as_bool(frame, "frame")
    return default if frame_plot is None else as_bool(frame_plot, "frame_plot")


@contextmanager
def limits_kept(ax: Axes) -> Iterator[None]:
    """As in R, what is added to a plot does not change its limits."""
    xlim, ylim = ax.get_xlim(), ax.get_ylim()
    yield
    # Under `asp`, matplotlib widens one axis, and would log a warning if that were fixed.
    auto = None if ax.get_adjustable() == "datalim" else False
    ax.set_xlim(xlim, auto=auto)
    ax.set_ylim(ylim, auto=auto)


def padded(low: float, high: float, share: float = 0.04) -> tuple[float, float]:
    """A range with R's margin at each end. A single value gets a range round it."""
    margin = (high - low) * share
    if margin == 0:
        margin = (
            0.4 * abs(low) if low else 1
        )  # As par("usr") shows after plot(5, 5) and plot(0, 0).
    return low - margin, high + margin


def set_limits(ax: Axes, **limits: tuple[float, float] | None) -> None:
    """Set `xlim` and `ylim` with R's margin beyond them, so that a point at a limit shows whole."""
    for name, ends in limits.items():
        if ends is not None:
            scale = getattr(ax, f"{name[0]}axis").get_transform()
            ax.set(**{name: scale.inverted().transform(padded(*scale.transform(ends)))})


def round_ticks(low: float, high: float, most: int = 6) -> Floats:
    """Round numbers from `low` to `high`."""
    ticks = np.asarray(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high))
    slack = (high - low) * 1e-9
    return ticks[(ticks >= low - slack) & (ticks <= high + slack)] + 0.0  # No "-0".


def keep_spines(ax: Axes, *sides: str) -> None:
    for side, spine in ax.spines.items():
        spine.set_visible(side in sides)


def _wrap(ax: Axes, title: Text) -> None:
    """Break a title that is wider than the axes. matplotlib's own wrapping reads `$` as math."""
    text = title.get_text()
    share = ax.bbox.width / max(title.get_window_extent().width, 1)
    if share < 1 and "\n" not in text:
        length = max(int(0.95 * share * len(text)), 12)
        title.set_text(textwrap.fill(text, length, break_long_words=False))


def _drawn_on(ax: Axes) -> bool:
    return ax.has_data() or bool(ax.texts or ax.child_axes)


def _selected(ax: Axes) -> Axes:
    """Make `ax` the last plot, which `abline` and the like add to."""
    if not isinstance(ax, Axes):
        raise TypeError(f"`ax` must be one matplotlib Axes, not a {type(ax).__name__}")
    embed_truetype(figure_of(ax))
    if figure_of(ax).canvas.manager is not None and ax in figure_of(ax).axes:
        from matplotlib import pyplot

        pyplot.sca(ax)
    return ax
