"""R's ``points``, ``lines`` and ``text``, which add to the last plot."""

from collections import defaultdict
from itertools import compress, cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D

from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.inputs import read_vector
from rport._core.labels import match_rows
from rport._core.types import Floats, Numbers, TableLike, VectorLike
from rport.graphics import canvas
from rport.graphics.colors import Colors, colors
from rport.graphics.labels import label_text
from rport.graphics.lettering import CAPITAL_HEIGHT, LINE_HEIGHT, font_size, measure, shifted, write
from rport.graphics.many_texts import ManyTexts
from rport.graphics.style import Symbols, font_face, line_style, positive, read_points, several
from rport.graphics.xy import TYPES, PlotType, draw_xy, read_coordinates

# For each `pos`: the direction in which the text moves, and its alignment.
_POSITIONS = {
    1: ((0, -1), "center", "top"),
    2: ((-1, 0), "right", "center_baseline"),
    3: ((0, 1), "center", "baseline"),
    4: ((1, 0), "left", "center_baseline"),
}
_MOST_SINGLE_TEXTS = 1_000  # More labels than this are drawn together, which is far quicker.


def points(
    x: TableLike | float,
    y: Numbers | None = None,
    type: PlotType = "p",
    *,
    pch: Symbols = 1,
    col: Colors = "black",
    bg: Colors = None,
    cex: Numbers = 1,
    lty: int | str = "solid",
    lwd: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Add points to the last plot, whose limits stay.

    R: ``points(km$centers, col = 1:3, pch = 8)``.
    rport: ``r.points(km.centers, col=[1, 2, 3], pch=8)``.

    Parameters
    ----------
    x, y : vectors, or a table
        The coordinates. A table gives its first two columns, and one vector stands against 1..n.
    type : {"p", "l", "b", "o", "h", "s", "S", "n"}
        Points, lines, both, both overplotted, vertical lines, two kinds of steps, or nothing.
    pch, col, bg, cex : one value or a vector
        The symbols (0 to 25, or characters), their colours, the insides of the symbols 21 to 25,
        and their relative sizes. They are recycled, and a Series is matched by label.
    lty : int or str, default "solid"
        The type of the line, as for `abline`.
    lwd : float, default 1
        The width of the line and of the symbols' outlines.
    ax : Axes, optional
        The plot to add to. By default, the last one.

    Returns
    -------
    Axes
        The axes of the plot.

    Examples
    --------
    >>> import rport as r
    >>> ax = r.plot([1, 5, 9], [2, 8, 4])
    >>> r.points(5, 5, pch=19, col="red").collections[-1].get_offsets().tolist()
    [[5.0, 5.0]]
    """
    given = read_coordinates(x, y)
    kind = choice(type, "type", TYPES)
    looks = read_points(col, pch, cex, len(given.x), given.rows, bg)
    style = line_style(lty, lwd)
    ax = canvas.last_plot(ax, "lines" if kind == "l" else "points")
    if len(given.x):
        with canvas.limits_kept(ax):
            draw_xy(ax, given.x, given.y, kind, looks, style)
    return ax


def lines(
    x: TableLike, y: VectorLike | None = None, type: PlotType = "l", **arguments: Any
) -> Axes:
    """Add a line through points to the last plot, whose limits stay.

    R: ``lines(k, withinss, col = "red", lty = 2)``.
    rport: ``r.lines(k, withinss, col="red", lty=2)``.

    Parameters
    ----------
    x, y : vectors, or a table
        The coordinates, as for `points`. A missing value breaks the line.
    type : {"l", "p", "b", "o", "h", "s", "S", "n"}
        As for `points`.
    **arguments
        `col`, `lty`, `lwd`, `pch`, `bg`, `cex` and `ax`, as for `points`.

    Returns
    -------
    Axes
        The axes of the plot.

    Examples
    --------
    >>> import rport as r
    >>> ax = r.plot([9, 4, 3])
    >>> r.lines([8, 5, 4], col="red").lines[-1].get_xdata().tolist()
    [1.0, 2.0, 3.0]
    """
    return points(x, y, type, **arguments)


def text(
    x: TableLike | float,
    y: Numbers | str | None = None,
    labels: VectorLike | str | float | None = None,
    adj: Numbers | None = None,
    pos: Numbers | None = None,
    offset: float = 0.5,
    *,
    cex: Numbers = 1,
    col: Colors = "black",
    font: Numbers = 1,
    srt: float = 0,
    xpd: bool | None = False,
    ax: Axes | None = None,
) -> Axes:
    """Write labels at points of the last plot.

    R: ``text(xy, labels = rownames(xy), pos = 3)``. rport: ``r.text(xy, labels=xy.index, pos=3)``.

    Parameters
    ----------
    x, y : vectors, or a table
        The coordinates, as for `points`. As in R, text in place of `y` is taken for `labels`.
    labels : str or vector, optional
        What to write, by default 1, 2, 3, .... A missing label is left out.
    adj : one or two floats, default 0.5
        Which part of a label stands at its point, from 0 (left, bottom) to 1 (right, top).
    pos : {1, 2, 3, 4} or a vector of them, optional
        In place of `adj`: write below, left of, above or right of the point.
    offset : float, default 0.5
        With `pos`, the distance from the point in lines of text.
    cex, col, font : one value or a vector
        The relative sizes, the colours and the faces: 1 to 4 for plain, bold, italic and both. They
        are recycled like `labels` and `pos`, and a Series is matched by label.
    srt : float, default 0
        The angle of the text in degrees.
    xpd : bool or None, default False
        Whether the text may reach into the margins. None, which is R's NA, means True.
    ax : Axes, optional
        The plot to add to. By default, the last one.

    Returns
    -------
    Axes
        The axes of the plot.

    Examples
    --------
    >>> import rport as r
    >>> ax = r.plot([1, 5], [2, 8], type="n")
    >>> [label.get_text() for label in r.text([1, 5], [2, 8], ["low", "high"]).texts]
    ['low', 'high']
    """
    if labels is None and y is not None and _is_text(y):
        labels, y = y, None
    given = read_coordinates(x, y)
    n = len(given.x)

    def per_point(values: Any, name: str) -> list[Any]:
        return several(match_rows(values, given.rows, name), name)

    written = list(range(1, n + 1)) if labels is None else per_point(labels, "labels")
    if len(written) > n > 0:
        raise ValueError(f"`labels` has {len(written)} labels for {n} points")
    sizes = [font_size() * positive(size, "cex") for size in per_point(cex, "cex")]
    fonts = [font_face(face, "font") for face in per_point(font, "font")]
    label_colors = colors(match_rows(col, given.rows, "col"))
    if pos is None:
        placements = [((0, 0), "center", "center_baseline")]
    else:
        placements = [_POSITIONS[as_int(side, "pos", 1, 4)] for side in per_point(pos, "pos")]
    off_centre = _read_adj(adj if pos is None else None)
    distance = as_float(offset, "offset") * LINE_HEIGHT * font_size()
    angle = as_float(srt, "srt")
    is_clipped = xpd is not None and not as_bool(xpd, "xpd")
    turn = Affine2D().rotate_deg(angle)

    ax = canvas.last_plot(ax, "text")
    looks = map(cycle, (written, sizes, fonts, label_colors, placements))
    is_placed = np.isfinite(given.x) & np.isfinite(given.y)
    is_plain = n > _MOST_SINGLE_TEXTS and angle == 0
    together = defaultdict(list)
    for across, up, label, size, face, color, placement in compress(
        zip(given.x, given.y, *looks, strict=False), is_placed
    ):
        if pd.isna(label) is True:
            continue
        direction, ha, va = placement
        if is_plain and face == ("normal", "normal"):
            together[direction].append(((across, up), label_text(label), color, size))
            continue
        shift = np.multiply(distance, direction)
        if off_centre.any():
            width = measure(ax, [label_text(label)], size, face[0])[0]
            shift = turn.transform(-off_centre * (width, CAPITAL_HEIGHT * size))
        written_label = write(ax, across, up, label_text(label), tuple(shift), ha=ha, va=va)
        written_label.set(size=size, color=color, weight=face[0], style=face[1], rotation=angle)
        written_label.set(clip_on=is_clipped, in_layout=False)
    for direction, members in together.items():
        places, texts, paints, heights = zip(*members, strict=True)
        many = ManyTexts(np.array(places), texts, paints, heights)
        many.anchor = tuple(0.5 + off_centre - np.divide(direction, 2))
        many.set_transform(shifted(ax, tuple(np.multiply(distance, direction))))
        ax.add_artist(many).set_clip_on(is_clipped)
    return ax


def _is_text(values: Any) -> bool:
    return all(isinstance(value, str) for value in several(values, "y"))


def _read_adj(adj: Numbers | None) -> Floats:
    """How far a label moves left and down from its centred place, as shares of its size."""
    shares = np.empty(0) if adj is None else read_vector(adj, "adj").values
    if len(shares) > 2 or not np.isfinite(shares).all():
        raise ValueError(f"`adj` must be one or two finite numbers, not {shares.tolist()}")
    return np.append(shares - 0.5, [0, 0])[:2]
