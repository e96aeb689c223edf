"""Cutting a block of a result's shape out of a page. Only counts of values matter here.

The port prints without wrapping. R wraps a wide table into bands of columns, and repeats the row
labels in each band. A page may also have lost its line breaks, or gained some.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from rport.check.published.reading import Line, Value

Paragraph = list[list[Value]]
"""The values of lines that follow each other, such as the rows of a table."""


@dataclass(frozen=True)
class Block:
    """Values of the page, in the shape of a result."""

    paragraphs: list[Paragraph]
    start: int
    stop: int
    """With `start`, the lines that hold it, among the page's lines with values."""
    is_whole: bool = True
    """Whether it has these lines to itself, and is not a part of a sentence."""


def paragraphs_of(lines: Sequence[Line]) -> list[Paragraph]:
    runs = groupby(lines, key=lambda line: bool(line.values))
    return [[line.values for line in run] for has_values, run in runs if has_values]


class Page:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.all_lines = lines
        self.lines = [line for line in lines if line.values]
        self.values = [value for line in self.lines for value in line.values]
        self._line_of = [at for at, line in enumerate(self.lines) for _ in line.values]

    def blocks_like(self, result: list[Paragraph]) -> Iterator[Block]:
        """Every run of whole lines that has the result's shape, wrapped or not."""
        readings = [_label_counts(paragraph) for paragraph in result]
        for start in range(len(self.lines)):
            begun: list[tuple[list[Paragraph], int]] = [([], start)]
            for paragraph, ways in zip(result, readings, strict=True):
                begun = [
                    ([*done, rows], stop)
                    for done, at in begun
                    for rows, stop in self._readings(at, paragraph, ways)
                ]
            for paragraphs, stop in begun:
                first = self.lines[start]
                is_sentence = stop == start + 1 and first.has_words and not first.is_vector
                yield Block(paragraphs, start, stop, is_whole=not is_sentence)

    def run_like(self, result: list[Paragraph], start: int) -> Block | None:
        """As many values as the result has, from the page's value `start`, whatever the lines."""
        stop = start + sum(len(row) for paragraph in result for row in paragraph)
        if stop > len(self.values) or not (self._can_cut(start) and self._can_cut(stop)):
            return None
        values = iter(self.values[start:stop])
        shaped = [[list(islice(values, len(row))) for row in paragraph] for paragraph in result]
        return Block(shaped, self._line_of[start], self._line_of[stop - 1] + 1, is_whole=False)

    def text_of(self, block: Block) -> list[str]:
        """The block as it stands on the page, with its heading."""
        first, last = self.lines[block.start], self.lines[block.stop - 1]
        heading = len(block.paragraphs[0]) > 1
        shown = [x for x in self.all_lines if first.number - heading <= x.number <= last.number]
        return [part for line in shown for part in line.text.split("\n") if part.strip()]

    def _can_cut(self, at: int) -> bool:
        """A result ends at the end of a line or at a word, and never in a row of bare values."""
        if at in (0, len(self.values)) or self._line_of[at - 1] != self._line_of[at]:
            return True
        return self.values[at].after_word

    def _readings(
        self, at: int, wanted: Paragraph, ways: list[list[int]]
    ) -> Iterable[tuple[Paragraph, int]]:
        found = filter(None, (self._unwrapped(at, wanted, labels) for labels in ways))
        return {stop: (rows, stop) for rows, stop in found}.values()

    def _unwrapped(
        self, at: int, wanted: Paragraph, labels: list[int]
    ) -> tuple[Paragraph, int] | None:
        """Rows as long as those `wanted`, from the line `at`, and the line after them.

        In each later band, a row repeats as many values as `labels` says.
        """
        rows: Paragraph = [[] for _ in wanted]
        is_named_vector = len(wanted) > 1 and _has_words(wanted[0]) and not _has_words(wanted[1])
        while unfinished := [i for i, row in enumerate(rows) if len(row) < len(wanted[i])]:
            for i in unfinished:
                if at == len(self.lines):
                    return None
                row, values = rows[i], self.lines[at].values
                if is_named_vector and i == 0 and len(unfinished) > 1 and not _has_words(values):
                    continue  # Some names hold numbers, but none in this band.
                repeated = labels[i] if row else 0
                if row and repeated >= len(row):
                    return None
                if [x.text for x in values[:repeated]] != [x.text for x in row[:repeated]]:
                    return None
                missing = len(wanted[i]) - len(row) - (len(values) - repeated)
                if missing < 0 or len(values) == repeated:
                    return None
                if (row or missing) and self.lines[at].is_vector:  # That is whole already.
                    return None
                row += values[repeated:]
                at += 1
        return rows, at


def _label_counts(rows: Paragraph) -> list[list[int]]:
    """The ways to say how many values each row's label holds: it may be a number, or have one."""
    shortest = min(map(len, rows))
    beyond_shortest = [len(row) - shortest for row in rows]
    return [[0] * len(rows), beyond_shortest, [count + 1 for count in beyond_shortest]]


def _has_words(values: list[Value]) -> bool:
    return any(value.after_word for value in values)
