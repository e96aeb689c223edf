"""How a text table's lines divide into fields: separators, quotes, comments and blank lines."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rport._core.errors import RefusedError
from rport._core.memory import require_memory
from rport._core.types import Ints
from rport._kernels import dividing

_BLANKS = b" \t"
_BYTES_AROUND_FIELD = len('"",')
_STRAY_QUOTES = {
    dividing.NEVER_CLOSED: "is never closed",
    dividing.JOINS_LINES: "is inside a field, where R would join it to later lines",
}


class Line(NamedTuple):
    fields: list[bytes]
    start: int
    end: int


class Divided(NamedTuple):
    """Some lines' fields, each ended by a zero, and how many of them each line has."""

    fields: np.ndarray
    counts: Ints
    starts: Ints
    ends: Ints
    stray_quote: RefusedError | None
    """The fault of the line that comes next, if it has one."""


def line_number(data: bytes, at: int) -> int:
    return data.count(b"\n", 0, at) + 1


@dataclass(frozen=True)
class Dialect:
    """An empty `sep` stands for any run of spaces and tabs."""

    sep: bytes
    quotes: bytes
    comment: bytes
    strip_white: bool
    skip_blank: bool

    def lines(self, data: bytes, at: int, most: int, keep_quoted_blank: bool = False) -> list[Line]:
        """The first few lines from `at` on."""
        found = self.divided(data, at, most, keep_quoted_blank)
        if found.stray_quote:
            raise found.stray_quote
        fields = found.fields.tobytes().split(b"\0")
        rows = zip(found.counts.cumsum(), found.counts, found.starts, found.ends, strict=True)
        return [
            Line(fields[upto - count : upto], int(start), int(end))
            for upto, count, start, end in rows
        ]

    def divided(self, data: bytes, at: int, most: int, keep_quoted_blank: bool = False) -> Divided:
        """At `most` so many lines from `at` on, as R divides them. `data` ends with a newline.

        R takes a line of ``""`` for blank, except while it looks for the header.
        """
        text = np.frombuffer(data, np.uint8)
        lines, fields = np.empty((3, most), np.int64), np.empty(len(text), np.uint8)
        count, size = dividing.divide(
            text, at, self._roles(), not self.sep, self.skip_blank, keep_quoted_blank, lines, fields
        )
        stray_quote = None
        if count and (problem := _STRAY_QUOTES.get(lines[dividing.COUNT, count - 1])):
            count -= 1
            stray_quote = _stray_quote(data, lines[dividing.END, count], problem)
        starts, ends, counts = lines[:, :count]
        return Divided(fields[:size], counts, starts, ends, stray_quote)

    def _roles(self) -> np.ndarray:
        roles = np.zeros(256, np.uint8)
        roles[list(self.quotes)] |= dividing.QUOTE
        roles[list(self.comment)] |= dividing.COMMENT
        if self.strip_white:
            roles[[blank for blank in _BLANKS if not roles[blank]]] = dividing.STRIPPED
        roles[list(_BLANKS)] |= dividing.BLANK
        roles[list(self.sep)] = dividing.SEPARATOR
        roles[ord("\n")] = dividing.NEWLINE
        return roles


def as_csv(
    fields: np.ndarray, counts: Ints, width: int, fill: bool = False, flush: bool = False
) -> tuple[bytes, int]:
    """Divided lines as plain CSV, and their number. It stops at one that does not fit `width`."""
    quotes = int(np.count_nonzero(fields == ord('"')))
    size = len(fields) + quotes + _BYTES_AROUND_FIELD * width * len(counts)
    require_memory(2 * size, "Reading this table", "read fewer rows with `nrows`")
    written = np.empty(size, np.uint8)
    count, size = dividing.write_csv(fields, counts, width, fill, flush, written)
    return written[:size].tobytes(), count


def _stray_quote(data: bytes, at: int, problem: str) -> RefusedError:
    return RefusedError(
        f"a quote in line {line_number(data, at):,} {problem}. If it is part of the text, as in "
        '5" or O\'Neil, leave that character out of `quote`: `quote=""` turns quoting off'
    )
