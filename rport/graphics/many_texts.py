"""Thousands of short texts as one artist. matplotlib's own take over a millisecond each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_pdf import PdfFile
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextToPath
from matplotlib.transforms import Affine2D, IdentityTransform

from rport._core.types import Floats
from rport.graphics.lettering import CAPITAL_HEIGHT, LINE_HEIGHT

_OUTLINES = TextToPath()
# Up to so many texts stay text in a vector file. More, and all pixels, are stamped from the
# outlines of their letters, which is several times quicker.
_MOST_SEARCHABLE = 1_000


class ManyTexts(Artist):
    """Texts at their places, each with its own colour and size in points."""

    zorder = 3
    anchor = (0.5, 0.5)  # Which part of a text stands at its place, as R's `adj` says it.

    def __init__(
        self, places: Floats, texts: Sequence[str], colors: Sequence[str], sizes: Sequence[float]
    ) -> None:
        super().__init__()
        self.places, self.texts, self.colors, self.sizes = places, texts, colors, sizes
        self.font = FontProperties()
        self.set_in_layout(False)

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        centres = self.get_transform().transform(self.places)
        alike: dict[tuple[str, float], dict[str, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for i, (text, color, size) in enumerate(
            zip(self.texts, self.colors, self.sizes, strict=True)
        ):
            alike[color, size][text].append(i)
        as_outlines = isinstance(renderer, RendererAgg) or bool(self.get_path_effects())
        draw = self._write
        if as_outlines or len(self.texts) > _MOST_SEARCHABLE:
            is_pdf = isinstance(getattr(renderer, "file", None), PdfFile)
            draw = self._stamp_in_pdf if is_pdf else self._stamp
        for (color, size), cells in alike.items():
            context = renderer.new_gc()
            context.set_foreground(color)
            context.set_linewidth(0)
            context.set_clip_rectangle(self.get_clip_box())
            draw(
                renderer,
                context,
                self._lines(cells, centres, renderer.points_to_pixels(size)),
                size,
            )
            context.restore()

    def _lines(
        self, cells: dict[str, list[int]], centres: Floats, em: Any
    ) -> list[tuple[str, Floats]]:
        """Each line of text, with the left end of its baseline in every cell that has it."""
        across, up = self.anchor
        advances = self._advances(cells)
        written, shifts, cell_lists = [], [], []
        for text, members in cells.items():
            lines = text.split("\n")
            for number, line in enumerate(lines):
                width = sum(map(advances.__getitem__, line))
                rise = ((len(lines) - 1) * (1 - up) - number) * LINE_HEIGHT - CAPITAL_HEIGHT * up
                if line:
                    written.append(line)
                    shifts.append((-width * across, rise))
                    cell_lists.append(members)
        if not written:
            return []
        counts = list(map(len, cell_lists))
        places = centres[list(chain(*cell_lists))] + np.repeat(shifts, counts, axis=0) * em
        edges = pairwise(accumulate(counts, initial=0))
        return [(line, places[slice(*span)]) for line, span in zip(written, edges, strict=True)]

    def _advances(self, texts: Iterable[str]) -> dict[str, float]:
        return {letter: _letter(letter, self.font)[1] for letter in set("".join(texts)) - {"\n"}}

    def _stamp(
        self,
        renderer: RendererBase,
        context: GraphicsContextBase,
        lines: list[tuple[str, Floats]],
        size: float,
    ) -> None:
        em = np.asarray(renderer.points_to_pixels(size)).item()
        advances = self._advances(line for line, _ in lines)
        starts, offsets = defaultdict(list), defaultdict(list)
        for line, places in lines:
            advance = 0.0
            for letter in line:
                starts[letter].append(places)
                offsets[letter].append(advance * em)
                advance += advances[letter]
        context.set_snap(False)
        for letter, parts in starts.items():
            places = np.concatenate(parts)
            places[:, 0] += np.repeat(offsets[letter], list(map(len, parts)))
            outline, where = _letter(letter, self.font)[0], Path(places)
            fill = to_rgba(context.get_rgb())
            renderer.draw_markers(
                context, outline, Affine2D().scale(em), where, IdentityTransform(), fill
            )

    def _stamp_in_pdf(
        self,
        renderer: Any,
        context: GraphicsContextBase,
        lines: list[tuple[str, Floats]],
        size: float,
    ) -> None:
        """The same stamps, written as PDF's operators: matplotlib takes 8 µs to place each."""
        renderer.check_gc(context, to_rgba(context.get_rgb()))
        file, em = renderer.file, Affine2D().scale(size)  # A PDF's unit is the point.
        style = context.get_joinstyle(), context.get_capstyle()
        stamps, moves = {}, {}
        for letter in sorted(set("".join(line for line, _ in lines))):
            outline, advance = _letter(letter, self.font)
            name = file.markerObject(outline, em, True, False, 0, *style) if len(outline) else None
            stamps[letter] = b"" if name is None else name.pdfRepr() + b" Do "
            moves[letter] = stamps[letter] + b"1 0 0 1 %.3f 0 cm " % (advance * size)
        for line, places in lines:
            letters = b"".join(moves[letter] for letter in line[:-1]) + stamps[line[-1]]
            stamped = b"q 1 0 0 1 %.2f %.2f cm " + letters + b"Q\n"
            places = places[np.isfinite(places).all(axis=1)]
            file.write(stamped * len(places) % tuple(places.ravel().tolist()))

    def _write(
        self,
        renderer: RendererBase,
        context: GraphicsContextBase,
        lines: list[tuple[str, Floats]],
        size: float,
    ) -> None:
        font = self.font.copy()
        font.set_size(size)
        height = renderer.get_canvas_width_height()[1]
        for line, places in lines:
            for x, y in places.tolist():
                renderer.draw_text(context, x, height - y if renderer.flipy() else y, line, font, 0)


@lru_cache(maxsize=1024)
def _letter(letter: str, font: FontProperties) -> tuple[Path, float]:
    """A letter's outline, and how far it moves the next one, in font sizes."""
    vertices, codes = _OUTLINES.get_text_path(font, letter)
    outline = Path(
        np.reshape(vertices, (-1, 2)) / _OUTLINES.FONT_SCALE, codes if len(codes) else None
    )
    # A text's width ends at its last letter's outline, so the letter is measured between bars.
    with_letter, without = (
        _OUTLINES.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{letter}|", "||")
    )
    return outline, (with_letter - without) / font.get_size_in_points()
