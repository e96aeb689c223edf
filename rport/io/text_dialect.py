"""R's rules for dividing lines into fields: separators, quotes, comments and blank lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rport._core.errors import RefusedError

_BLANKS = b" \t"


class Line(NamedTuple):
    fields: list[bytes]
    start: int
    end: int


def line_number(data: bytes, at: int) -> int:
    return data.count(b"\n", 0, at) + 1


@dataclass(frozen=True)
class Dialect:
    """How lines divide into fields. An empty `sep` stands for any run of spaces and tabs."""

    sep: bytes
    quotes: bytes
    comment: bytes
    strip_white: bool
    skip_blank: bool

    def lines(self, data: bytes, at: int, keep_quoted_blank: bool = False) -> Iterator[Line]:
        """The lines from `at` on, as R divides them. `data` ends with a newline.

        R takes a line of ``""`` for blank, except while it looks for the header.
        """
        while at < len(data):
            start, end = at, data.index(b"\n", at)
            if self._special.search(data, at, end):
                fields, at = self._split(data, at)
            else:
                fields, at = self._split_plain(data[at:end]), end + 1
            is_kept = keep_quoted_blank and data[start] in self.quotes
            if is_kept or not (self.skip_blank and fields in ([], [b""])):
                yield Line(fields, start, at)

    def _split_plain(self, line: bytes) -> list[bytes]:
        if not self.sep:
            return re.findall(rb"[^ \t]+", line)
        fields = line.split(self.sep)
        return [field.strip(_BLANKS) for field in fields] if self.strip_white else fields

    def _split(self, data: bytes, at: int) -> tuple[list[bytes], int]:
        """The fields of a line with quotes or a comment, and where the next line starts."""
        fields: list[bytes] = []
        while True:
            match = self._field.match(data, at)
            assert match is not None
            at = match.end()
            following = data[at : at + 1]
            if following in self.quotes and (self.sep or not match[1]):
                raise _stray_quote(data, at, "is never closed")
            if self.sep:
                fields.append(self._unquoted(data, match))
                if following == self.sep:
                    at += 1
                    continue
            elif field := match[1]:
                fields.append(_unescaped(field) if field[0] in self.quotes else field)
                continue
            return fields, data.index(b"\n", at) + 1

    def _unquoted(self, data: bytes, field: re.Match[bytes]) -> bytes:
        """Between separators, R lets a quote open anywhere in a field."""

        def inside(quoted: re.Match[bytes]) -> bytes:
            text, quote = quoted[0][1:-1], quoted[0][:1]
            if b"\n" in text and raw[: quoted.start()].strip():
                raise _stray_quote(
                    data, field.start(), "is inside a field, where R would join it to later lines"
                )
            return text.replace(quote + quote, quote)

        raw = field[1].strip(_BLANKS) if self.strip_white else field[1]
        return self._quoted.sub(inside, raw)

    @cached_property
    def _special(self) -> re.Pattern[bytes]:
        return re.compile(b"[\n%s]" % re.escape(self.quotes + self.comment))

    @cached_property
    def _quoted(self) -> re.Pattern[bytes]:
        """A quote in quotes is doubled between separators, and has a backslash between spaces."""
        form = rb"Q(?:[^Q]++|QQ)*+Q" if self.sep else rb"Q(?:[^Q\\]++|\\.)*+Q"
        forms = [form.replace(b"Q", re.escape(bytes([quote]))) for quote in self.quotes]
        return re.compile(b"|".join(forms) or b"(?!)", re.DOTALL)

    @cached_property
    def _field(self) -> re.Pattern[bytes]:
        quoted = self._quoted.pattern
        if self.sep:
            ends = re.escape(self.sep + self.quotes + self.comment)
            return re.compile(b"((?:[^\n%s]++|%s)*+)" % (ends, quoted))
        ends = _BLANKS + b"\n" + re.escape(self.comment)
        word = b"[^%s%s][^%s]*" % (ends, re.escape(self.quotes), ends)
        return re.compile(b"[ \t]*(%s|%s|)" % (quoted, word), re.DOTALL)


def as_csv(fields: list[bytes]) -> bytes:
    """One line as pandas reads it by default."""
    return b'"%s"\n' % b"\0".join(fields).replace(b'"', b'""').replace(b"\0", b'","')


def _unescaped(quoted: bytes) -> bytes:
    quote = quoted[:1]
    return re.sub(rb"\\(.)", lambda pair: quote if pair[1] == quote else pair[0], quoted[1:-1])


def _stray_quote(data: bytes, at: int, problem: str) -> RefusedError:
    return RefusedError(
        f"a quote in line {line_number(data, at):,} {problem}. If it is part of the text, as in "
        '5" or O\'Neil, leave that character out of `quote`: `quote=""` turns quoting off'
    )
