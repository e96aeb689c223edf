"""Writing labels so that they show as typed, fit their room and keep clear of each other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation, Transform

from rport._core.types import Floats, Ints

AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}

LINE_HEIGHT = 1.2  # In font sizes, as R's par("cin") gives it.
CAPITAL_HEIGHT = 0.72  # In font sizes.

_LINE = 1.1  # The room that a label needs next to its neighbour, in font sizes.
_SMALLEST = 4.5  # Points. Labels that would need smaller type are thinned out.
_THINNED = 7.0
_MOST_MEASURED_WHOLE = 100
_PLAIN_LETTERS = frozenset(map(chr, range(32, 127)))  # These keep their shape beside any other.
_MOST_FORCED = 1000  # Each label takes over a millisecond to draw.


class LabelRow(NamedTuple):
    """The labels to show along one side of a plot."""

    shown: Ints  # Their places in the whole row.
    texts: list[str]
    size: float
    widths: Floats

    @property
    def width(self) -> float:
        return float(self.widths.max(initial=0))


def font_size() -> float:
    return float(matplotlib.rcParams["font.size"])


def write(
    ax: Axes,
    x: float,
    y: float,
    text: str,
    shift: tuple[float, float] = (0, 0),
    transform: Transform | None = None,
    **style: Any,
) -> Text:
    """Write `text` as typed, `shift` points away from (x, y)."""
    style = {
        "ha": "center",
        "va": "center_baseline",
        "rotation_mode": "anchor",
        **AS_TYPED,
        **style,
    }
    return ax.text(x, y, text, transform=shifted(ax, shift, transform), **style)


def shifted(ax: Axes, shift: tuple[float, float], transform: Transform | None = None) -> Transform:
    """The data's transform, or the one given, moved by `shift` points."""
    offset = ScaledTranslation(shift[0] / 72, shift[1] / 72, ax.figure.dpi_scale_trans)
    return (transform or ax.transData) + offset


def measure(ax: Axes, texts: Sequence[str], size: float, weight: str = "normal") -> Floats:
    """The width of each text in points."""
    probe = Text(fontproperties=FontProperties(size=size, weight=weight), **AS_TYPED)
    probe.set_figure(ax.figure)

    def width(text: str) -> float:
        probe.set_text(text)
        return probe.get_window_extent().width

    letters = set("".join(texts))
    if len(texts) <= _MOST_MEASURED_WHOLE or not letters <= _PLAIN_LETTERS:
        widths = list(map(width, texts))
    else:  # Each letter once. Without kerning, a text comes out a little wide at worst.
        bars = width("||")
        advances = {letter: width(f"|{letter}|") - bars for letter in letters}
        widths = [sum(advances[letter] for letter in text) for text in texts]
    # Glyphs snap to pixels, so the width differs a little at the resolution of a saved file.
    return np.array(widths) * 1.04 * 72 / ax.figure.dpi


def fit_row(
    ax: Axes, texts: Sequence[str], pitch: float, depth: float, size: float, exact: bool = False
) -> LabelRow:
    """Fit labels that stand `pitch` points apart and may be `depth` points long.

    Type shrinks from `size` as far as stays legible; after that every second, third, ... label is
    shown, and long ones are cut. An `exact` size is the user's own choice, and is kept.
    """
    step = 1
    if not exact:
        legible = pitch / _LINE >= min(size, _SMALLEST)
        size = min(size, pitch / _LINE if legible else _THINNED)
    if not exact or len(texts) > _MOST_FORCED:
        step = int(np.ceil(size * _LINE / pitch - 1e-9))
    shown = np.arange(0, len(texts), max(step, 1))
    kept = [texts[i] for i in shown.tolist()]
    widths = measure(ax, kept, size)
    if not exact and widths.max(initial=0) > depth:
        size = max(size * depth / widths.max() * 0.95, min(size, _THINNED))
    if widths.max(initial=0) > depth:
        kept, widths = shortened(ax, kept, size, depth)
    return LabelRow(shown, kept, size, widths)


def shortened(ax: Axes, texts: list[str], size: float, most: float) -> tuple[list[str], Floats]:
    """The texts, each cut to `most` points, and their widths."""
    widths = measure(ax, texts, size)
    cut = [
        text if width <= most else text[: max(int(len(text) * most / width) - 2, 1)] + "…"
        for text, width in zip(texts, widths, strict=True)
    ]
    return cut, widths if cut == texts else measure(ax, cut, size)


def spread(points: Floats, sizes: Floats, outward: Floats, page: tuple[float, float]) -> Floats:
    """How far to shift each point's label so that it covers no other label and no point.

    All is in points. Labels are placed greedily in the order given, each at the nearest free spot
    round its own point, and by preference in the direction `outward` (in radians).
    """
    turns = np.radians([0, 180, 90, -90, 45, -45, 135, -135, 22, -22, 68, -68, 112, -112, 158])
    reach = np.repeat([2.5, 7, 13, 20, 28, 38], len(turns))[:, None]
    turns = np.tile(turns, 6)
    cost = reach[:, 0] + 2 * np.abs(turns)
    centres, halves = np.tile(points, (2, 1)), np.full((2 * len(points), 2), 1.5)
    shifts = np.empty_like(points)
    for i, half in enumerate(sizes / 2):
        way = np.column_stack([np.cos(outward[i] + turns), np.sin(outward[i] + turns)])
        tried = way / np.abs(way).max(axis=1, keepdims=True) * half + way * reach
        at = points[i] + tried
        taken = slice(len(points) + i)
        within = np.abs(tried).max(axis=0) + half + halves[taken]
        near = np.flatnonzero(np.logical_and(*(np.abs(centres[taken] - points[i]) < within).T))
        wide, high = (
            (half[k] + halves[near, k] - np.abs(at[:, k, None] - centres[near, k])).clip(0, most)
            for k, most in enumerate(2 * half)
        )
        covered = (wide * high).sum(axis=1)
        outside = (np.abs(at - np.divide(page, 2)) + half - np.divide(page, 2)).clip(0).sum(axis=1)
        best = np.argmin(cost + 10 * covered + 1000 * outside)
        shifts[i] = tried[best]
        centres[len(points) + i], halves[len(points) + i] = at[best], half
    return shifts
