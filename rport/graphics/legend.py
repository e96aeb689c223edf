"""R's ``legend``."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any, Literal

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.inputs import read_vector
from rport._core.types import Numbers, VectorLike
from rport.graphics import canvas
from rport.graphics.colors import Color, Colors, color, colors
from rport.graphics.labels import label_text
from rport.graphics.lettering import AS_TYPED, font_size
from rport.graphics.style import (
    FILLABLE_SYMBOLS,
    LINE,
    LineTypes,
    Symbols,
    font_face,
    line_style,
    not_negative,
    positive,
    read_symbols,
    several,
    symbol_markers,
)

_TEXT_GAP, _ROW_HEIGHT = 0.8, 1.5  # matplotlib's own, in font sizes.
_PLACES = {
    "bottomright": "lower right",
    "bottom": "lower center",
    "bottomleft": "lower left",
    "left": "center left",
    "topleft": "upper left",
    "top": "upper center",
    "topright": "upper right",
    "right": "center right",
    "center": "center",
}


def legend(
    x: str | float,
    y: float | VectorLike | str | None = None,
    legend: VectorLike | str | None = None,
    fill: Colors = None,
    col: Colors = "black",
    border: Colors = "black",
    lty: LineTypes | None = None,
    lwd: Numbers | None = None,
    pch: Symbols | None = None,
    *,
    bty: Literal["o", "n"] = "o",
    bg: Color = "white",
    pt_bg: Colors = None,
    cex: float = 1,
    pt_cex: Numbers | None = None,
    text_col: Colors = "black",
    ncol: int = 1,
    horiz: bool = False,
    title: str | None = None,
    inset: Numbers = 0,
    box_lty: int | str = "solid",
    box_lwd: float = 1,
    box_col: Color = "black",
    text_font: Numbers = 1,
    title_col: Color = None,
    x_intersp: float = 1,
    y_intersp: float = 1,
    xpd: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Add a legend to the last plot. Any earlier legend stays.

    R: ``legend("topright", legend = levels(g), col = 1:3, pch = 19)``.
    rport: ``r.legend("topright", legend=g.cat.categories, col=[1, 2, 3], pch=19)``.

    Parameters
    ----------
    x, y : str, or two floats
        "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom" or
        "bottomright", or else the coordinates of the top left corner.
    legend : vector
        The text of each entry. After a place by name, it may come second, as in R.
    fill, border : colour or vector of colours
        The insides and the edges of boxes. Without `fill` there are no boxes.
    col : colour or vector of colours, default "black"
        The colours of the symbols and lines. Like all the looks, they are recycled.
    lty, lwd : one value or a vector, optional
        The types and widths of lines, as for `abline`. None in a vector leaves an entry without.
    pch : one value or a vector, optional
        The symbols, as for `points`. None in a vector leaves an entry without.
    bty : {"o", "n"}
        Whether the legend has a box round it.
    bg : colour, default "white"
        The inside of that box.
    pt_bg : colour or vector of colours, optional
        The insides of the symbols 21 to 25.
    cex, pt_cex : float
        The relative size of the legend, and of its symbols if that differs.
    text_col : colour or vector of colours, default "black"
        The colours of the text.
    ncol : int, default 1
        The number of columns.
    horiz : bool, default False
        Whether all entries stand in one row.
    title : str, optional
        Text above the entries.
    inset : one or two floats, default 0
        For a place by name: the distance from the edges, as a share of the plot's width and height.
    box_lty, box_lwd, box_col : one value
        The type, width and colour of the line round the legend.
    text_font : int or vector, default 1
        The faces of the text: 1 to 4 for plain, bold, italic and both.
    title_col : colour, optional
        The colour of the title, by default the first of `text_col`.
    x_intersp, y_intersp : float, default 1
        The relative space between a symbol and its text, and from one row to the next.
    xpd : bool, optional
        In R it lets the legend reach into the margins. Here it always may.
    ax : Axes, optional
        The plot to add to. By default, the last one.

    Returns
    -------
    Axes
        The axes of the plot. The legend is the last of its ``artists``.

    Examples
    --------
    >>> import rport as r
    >>> ax = r.plot([1, 5], [2, 8], col=[2, 3], pch=19)
    >>> ax = r.legend("topleft", ["low", "high"], col=[2, 3], pch=19)
    >>> [entry.get_text() for entry in ax.artists[-1].get_texts()]
    ['low', 'high']
    """
    if legend is None and isinstance(x, str):
        legend, y = y, None  # type: ignore[assignment]
    if legend is None:
        raise ValueError("give `legend`, the text of each entry")
    texts = [label_text(entry) for entry in several(legend, "legend")]
    cex = positive(cex, "cex")
    kinds = [
        _boxes(fill, border),
        _lines(col, lty, lwd),
        _symbols(col, pch, pt_bg, cex if pt_cex is None else pt_cex),
    ]
    # An entry with nothing to show still needs an artist.
    handles = [
        tuple(artist for kind in kinds for artist in next(kind)) or Line2D([], [], linestyle="none")
        for _ in texts
    ]
    text_colors = colors(text_col, "text_col")
    options: dict[str, Any] = {
        "ncols": len(texts) if as_bool(horiz, "horiz") else as_int(ncol, "ncol"),
        "frameon": choice(bty, "bty", ("o", "n")) == "o",
        "fontsize": font_size() * cex,
        "title_fontsize": font_size() * cex,
        "handlelength": 0.8 if lty is None and lwd is None else 2,
        "handletextpad": _TEXT_GAP * not_negative(x_intersp, "x_intersp"),
        "labelspacing": _ROW_HEIGHT * positive(y_intersp, "y_intersp") - 1,
    }
    faces = [font_face(face, "text_font") for face in several(text_font, "text_font")]
    edge = line_style(box_lty, box_lwd) | {"edgecolor": color(box_col, "box_col")}
    title_color = text_colors[0] if title_col is None else color(title_col, "title_col")
    background = color(bg, "bg")

    ax = canvas.last_plot(ax, "legend")
    options |= _placement(ax, x, y, inset)
    box = Legend(ax, handles, [""] * len(texts), fancybox=False, borderaxespad=0, **options)  # type: ignore[arg-type]
    box.get_frame().set(alpha=None, facecolor=background, **edge)
    entries = zip(box.get_texts(), texts, cycle(text_colors), cycle(faces))
    for entry, text, text_color, (weight, style) in entries:
        entry.set(text=text, color=text_color, weight=weight, style=style, **AS_TYPED)
    if title is not None:
        box.set_title(label_text(title))
        box.get_title().set(color=title_color, **AS_TYPED)
    ax.add_artist(box).set_clip_on(False)
    return ax


def _placement(ax: Axes, x: Any, y: Any, inset: Numbers) -> dict[str, Any]:
    if not isinstance(x, str):
        corner = as_float(x, "x"), as_float(y, "y")
        return {"loc": "upper left", "bbox_to_anchor": corner, "bbox_transform": ax.transData}
    margins = read_vector(inset, "inset").values.tolist()
    if len(margins) not in (1, 2):
        raise ValueError(f"`inset` must be one or two numbers, not {len(margins)}")
    across, up = margins[0], margins[-1]
    room = across, up, 1 - 2 * across, 1 - 2 * up
    return {"loc": _PLACES[choice(x, "x", list(_PLACES))], "bbox_to_anchor": room}


def _boxes(fill: Colors, border: Colors) -> Iterator[list[Artist]]:
    if fill is None:
        return cycle([[]])
    looks = zip(cycle(colors(fill, "fill")), cycle(colors(border, "border")))
    return ([Patch(facecolor=inside, edgecolor=edge, linewidth=LINE)] for inside, edge in looks)


def _lines(col: Colors, lty: LineTypes | None, lwd: Numbers | None) -> Iterator[list[Artist]]:
    if lty is None and lwd is None:
        return cycle([[]])
    kinds = several("solid" if lty is None else lty, "lty")
    widths = several(1 if lwd is None else lwd, "lwd")
    return (
        []
        if pd.isna(kind) or pd.isna(width)
        else [Line2D([], [], color=line_color, **line_style(kind, width))]
        for line_color, kind, width in zip(cycle(colors(col)), cycle(kinds), cycle(widths))
    )


def _symbols(
    col: Colors, pch: Symbols | None, background: Colors, cex: Numbers
) -> Iterator[list[Artist]]:
    if pch is None:
        return cycle([[]])
    sizes = [positive(size, "pt_cex") for size in several(cex, "pt_cex")]
    insides = colors(background, "pt_bg")
    return map(_symbol, cycle(read_symbols(pch)), cycle(colors(col)), cycle(insides), cycle(sizes))


def _symbol(pch: int | str, edge: str, background: str, cex: float) -> list[Artist]:
    markers, filled, size = symbol_markers(pch)
    inside = background if pch in FILLABLE_SYMBOLS else "none"
    style: dict[str, Any] = {
        "markersize": size * cex,
        "markeredgecolor": edge,
        "markerfacecolor": edge if filled else inside,
        "markeredgewidth": 0 if filled else LINE,
    }
    return [Line2D([], [], linestyle="none", marker=marker, **style) for marker in markers]
