"""The figure that `pheatmap` draws on, and the file that it saves."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from rport.graphics import canvas
from rport.graphics import pheatmap_parts as parts
from rport.graphics.heat_drawing import draw_heat_map, page_for
from rport.graphics.heat_layout import HeatMap

_PDF_COMPRESSION = 4  # matplotlib's 6 is much slower, for a file that is 5% smaller.
_FILE_DPI = 300


def read_inches(width: Any, height: Any, ax: Axes | None) -> list[float | None]:
    inches = [parts.optional_size(width, "width"), parts.optional_size(height, "height")]
    if ax is not None and any(inches):
        raise ValueError("`width` and `height` size a figure, so they do not go with `ax`")
    return inches


def check_filename(filename: str | os.PathLike[str] | None) -> None:
    formats = FigureCanvasBase.get_supported_filetypes()
    if filename is not None and Path(filename).suffix[1:].lower() not in formats:
        raise ValueError(f"`filename` must end in one of .{', .'.join(formats)}")


def draw(
    heat: HeatMap, main: Any, inches: list[float | None], hidden: bool, ax: Axes | None
) -> Axes:
    own = ax is None
    ax = canvas.plot_or_hidden(ax, page_for(heat), hidden)
    figure = canvas.figure_of(ax)
    if any(inches):
        now = figure.get_size_inches()
        canvas.resize(figure, inches[0] or now[0], inches[1] or now[1])
    canvas.titles(ax, main)
    ax.title.set_fontsize(1.3 * heat.font_size)
    alone = own and len(figure.axes) == 1
    draw_heat_map(ax, heat, (alone and inches[0] is None, alone and inches[1] is None))
    return ax


def save(ax: Axes, filename: str | os.PathLike[str]) -> None:
    figure = canvas.figure_of(ax)
    canvas.require_pixels(figure.get_size_inches().prod() * _FILE_DPI**2)
    level = min(matplotlib.rcParams["pdf.compression"], _PDF_COMPRESSION)
    with _laid_out(figure), matplotlib.rc_context({"pdf.compression": level}):
        figure.savefig(Path(filename).expanduser(), dpi=_FILE_DPI)


@contextmanager
def _laid_out(figure: Figure) -> Iterator[None]:
    """Settle the layout beforehand. With a layout engine, ``savefig`` draws everything twice."""
    engine = figure.get_layout_engine()
    if engine is None:
        yield
        return
    engine.execute(figure)
    figure.set_layout_engine(None)
    try:
        yield
    finally:
        figure.set_layout_engine(engine)
