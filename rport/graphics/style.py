"""R's graphical parameters `col`, `pch`, `cex`, `lty` and `lwd` in matplotlib's terms."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from rport._core.arguments import as_float, as_int, choice
from rport._core.inputs import read_vector
from rport._core.labels import match_rows
from rport._core.types import Floats, VectorLike
from rport.graphics.colors import channels, colors
from rport.graphics.labels import literal

Symbols: TypeAlias = int | str | VectorLike | pd.Categorical
"""R's `pch`: one symbol, by its number or as a character, or several."""

LineTypes: TypeAlias = int | str | VectorLike
"""R's `lty`: one type of line, by its name or number, or several."""

Limits: TypeAlias = VectorLike | None
"""The two ends of an axis."""

LINE = 0.75  # The points of R's ``lwd = 1``.

_LINE_TYPES: dict[str, Any] = {
    "blank": "none",
    "solid": "solid",
    "dashed": (0, (4, 4)),
    "dotted": (0, (1, 3)),
    "dotdash": (0, (1, 3, 4, 3)),
    "longdash": (0, (7, 3)),
    "twodash": (0, (2, 2, 6, 2)),
}
# R's symbols 0 to 25, some of which are two shapes on top of each other.
_SYMBOLS = "s o ^ + x D v sx +x D+ o+ ^v s+ ox s^ s o ^ D o o o s D ^ v".split()  # noqa: SIM905
_SOLID_SYMBOLS = range(15, 21)
FILLABLE_SYMBOLS = range(21, 26)
_CLEAR = [(0, 0, 0, 0)]  # With "none", matplotlib would draw each point afresh.
_FACES = {
    1: ("normal", "normal"),
    2: ("bold", "normal"),
    3: ("normal", "italic"),
    4: ("bold", "italic"),
}
_SYMBOL_SIZE = 5.4  # Points: the width of the circle of pch = 1 in a PDF of R's.
_ODD_SYMBOL_SIZES = {18: 4.0, 19: 6.2, 20: 4.2}


class Points(NamedTuple):
    """How each of n points looks."""

    rgba: Floats
    pch: NDArray[np.object_]
    cex: Floats
    bg: Floats | None = None  # The insides of the symbols 21 to 25.

    def draw(self, ax: Axes, x: Floats, y: Floats, line_width: float = LINE) -> None:
        for pch in pd.unique(self.pch):
            own = self.pch == pch
            rgba, cex = _once_if_alike(self.rgba[own]), _once_if_alike(self.cex[own])
            markers, filled, size = symbol_markers(pch)
            paint: dict[str, Any] = {"facecolors": rgba if filled else _CLEAR, "edgecolors": rgba}
            if self.bg is not None and pch in FILLABLE_SYMBOLS:
                paint["facecolors"] = _once_if_alike(self.bg[own])
            for marker in markers:
                ax.scatter(
                    x[own],
                    y[own],
                    s=(size * cex) ** 2,
                    marker=marker,
                    linewidths=0 if filled else line_width,
                    **({"color": rgba} if marker in ("+", "x") else paint),  # type: ignore[arg-type]
                )


def _once_if_alike(looks: Floats) -> Floats:
    """matplotlib draws points of one colour and size far faster if it is given them once."""
    return looks[:1] if (looks == looks[0]).all() else looks


def read_points(
    col: Any, pch: Any, cex: Any, n: int, index: pd.Index | None, bg: Any = None
) -> Points:
    """Check the looks of n points, each one value or a vector that is recycled, as in R.

    A Series is matched by label to `index`, the labels of the points.
    """
    col, pch, cex = (
        match_rows(given, index, name) for name, given in (("col", col), ("pch", pch), ("cex", cex))
    )
    symbols = np.array(read_symbols(pch), dtype=object)
    sizes = read_vector(cex, "cex").values
    if not len(sizes) or not ((sizes >= 0) & (sizes < np.inf)).all():
        raise ValueError("`cex` must hold finite sizes that are not negative")
    rgba = channels(colors("black" if col is None else col)) / 255
    if bg is not None:
        bg = np.resize(channels(colors(match_rows(bg, index, "bg"), "bg")) / 255, (n, 4))
    return Points(np.resize(rgba, (n, 4)), np.resize(symbols, n), np.resize(sizes, n), bg)


def read_symbols(pch: Symbols) -> list[int | str]:
    """R's symbol numbers, or single characters. A categorical takes the symbols by level."""
    if isinstance(getattr(pch, "dtype", None), pd.CategoricalDtype):
        codes = pd.Categorical(pch).codes  # type: ignore[arg-type]
        pch = np.where(codes < 0, np.nan, codes + 1.0)
    return [_read_symbol(symbol) for symbol in several(pch, "pch")]


def _read_symbol(symbol: Any) -> int | str:
    if pd.isna(symbol):
        return " "  # As in R, nothing is drawn.
    return symbol if isinstance(symbol, str) and len(symbol) == 1 else as_int(symbol, "pch", 0, 25)


def line_style(lty: Any, lwd: Any) -> dict[str, Any]:
    """matplotlib's keywords for one `lty`, by name or number, and one `lwd`."""
    names = list(_LINE_TYPES)
    if isinstance(lty, str):
        lty = choice(lty, "lty", names)
    else:
        number = as_int(lty, "lty", 0)
        visible = names[1:]  # Numbers past the last go round these again.
        lty = "blank" if number == 0 else visible[(number - 1) % len(visible)]
    return {"linestyle": _LINE_TYPES[lty], "linewidth": LINE * positive(lwd, "lwd")}


def font_face(font: Any, name: str) -> tuple[str, str]:
    """matplotlib's weight and style for R's plain, bold, italic and bold italic, 1 to 4."""
    return _FACES[as_int(font, name, 1, 4)]


def positive(value: Any, name: str) -> float:
    """A size."""
    size = as_float(value, name)
    if not 0 < size < np.inf:
        raise ValueError(f"`{name}` must be a finite number above 0, not {value}")
    return size


def not_negative(value: Any, name: str) -> float:
    """A size that may be 0."""
    return 0.0 if as_float(value, name) == 0 else positive(value, name)


def several(values: Any, name: str) -> list[Any]:
    """One value or many, as a list."""
    listed = list(values) if pd.api.types.is_list_like(values) else [values]
    if not listed:
        raise ValueError(f"`{name}` is empty")
    return listed


def symbol_markers(pch: int | str) -> tuple[list[Any], bool, float]:
    """The markers that make up a symbol, whether they are filled, and their size in points."""
    if pch == ".":
        return ["s"], True, 1.0
    if isinstance(pch, str) and pch.isspace():
        return [], False, 0.0
    if isinstance(pch, str):
        glyph = TextPath((0, 0), literal(pch))
        centre = glyph.get_extents().get_points().mean(axis=0)
        return [glyph.transformed(Affine2D().translate(*-centre))], True, 7.0
    return list(_SYMBOLS[pch]), pch in _SOLID_SYMBOLS, _ODD_SYMBOL_SIZES.get(pch, _SYMBOL_SIZE)
