"""Reading R's printed output, as it is found on a page, into lines of values.

Labels, spacing and prefixes such as ``##`` rarely survive publication. Numbers, quoted text and the
breaks between lines mostly do, so those are what is kept.
"""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from html.parser import HTMLParser
from pathlib import Path

_HTML_SUFFIXES = (".html", ".htm")
_LINE_TAGS = {"br", "p", "div", "pre", "tr", "li", "table", "h1", "h2", "h3", "h4", "h5", "h6"}
_CELL_TAGS = {"td", "th"}
_HIDDEN_TAGS = {"script", "style"}

_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "“": '"', "”": '"', "\xa0": " "})
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[][#*_|.<>-])")
_TOKEN = re.compile(
    r"""
      (?P<position> \[(?P<start>\d+)\](?!\]) )
    | (?P<margin> \[\[\d+\]\] | \[\d+,\] | \[,\d+\] )
    | (?P<text> "[^"]*" | (?:-?Inf|NaN|NA|TRUE|FALSE)\b )
    | (?P<name> \d+(?:st|nd|rd|th|[A-Z]{1,3})\b )
    | (?P<number> (?:(?<!\w)-)? (?:\d{1,3}(?:,\d{3})+(?!\d) | \d+ | (?<!\.)(?=\.\d))
                  (?:\.\d+)? (?:[eE][+-]?\d{1,3}(?!\d))? )
    | (?P<word> [^\W\d_][\w.]* )
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Value:
    """One number or quoted text, as it was printed."""

    text: str
    number: Decimal | None = None
    """It keeps the digits that were printed, so that 1.50 is more precise than 1.5."""
    after_word: bool = False
    """Whether a word stands between it and the value before."""


@dataclass
class Line:
    """A line of print-out. A vector that runs over several lines is one."""

    number: int
    """In the file, from 1."""
    text: str
    values: list[Value] = field(default_factory=list)
    label: str = ""
    """The words before its first value."""
    has_words: bool = False
    is_vector: bool = False
    """Whether it begins with ``[1]``."""


def read_page(path: Path) -> list[Line]:
    """The lines of a plain, Markdown or HTML file."""
    try:
        content = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not text in UTF-8: save it in that encoding") from None
    if "\0" in content:
        raise ValueError(f"{path} is not text in UTF-8: save it in that encoding")
    if path.suffix.lower() in _HTML_SUFFIXES:
        page = _VisibleText()
        page.feed(content)
        page.close()
        return _lines(page.lines)
    unescaped = (html.unescape(_MARKDOWN_ESCAPE.sub("", line)) for line in content.split("\n"))
    return _lines(enumerate(unescaped, 1))


def lines_of(text: str) -> list[Line]:
    return _lines(enumerate(text.split("\n"), 1))


def _lines(numbered: Iterable[tuple[int, str]]) -> list[Line]:
    lines: list[Line] = []
    vector: Line | None = None
    for number, text in numbered:
        for line, start in _split(number, text.translate(_TYPOGRAPHY)):
            if vector and start == len(vector.values) + 1:
                vector.values += line.values
                vector.text += f"\n{line.text}"
            else:
                lines.append(line)
                if line.values:
                    vector = line if line.is_vector else None
    return lines


def _split(number: int, text: str) -> Iterator[tuple[Line, int | None]]:
    """The line, with the position that R's ``[36]`` gives its first value.

    Where a break was lost, as in ``0.0890head(x)``, there are two lines.
    """
    line, start = Line(number, text), None
    words: list[str] = []
    cut, value_end = 0, -1
    for token in _TOKEN.finditer(text):
        if token["word"] and token.start() == value_end:
            line.text = text[cut : token.start()]
            yield line, start
            cut = token.start()
            line, start, words = Line(number, text[cut:]), None, []
        if token["position"] and not line.values:
            start = int(token["start"])
            line.is_vector = start == 1
        elif token["word"] or token["name"]:
            words.append(token[0])
            line.has_words = True
        elif token["text"] or token["number"]:
            if not line.values:
                line.label = " ".join(words)
            digits = Decimal(token[0].replace(",", "")) if token["number"] else None
            line.values.append(Value(" ".join(token[0].split()), digits, bool(words)))
            words, value_end = [], token.end()
    yield line, start


class _VisibleText(HTMLParser):
    """The lines that a browser shows, each with its line in the file."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[int, str]] = [(1, "")]
        self._open: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in (*_HIDDEN_TAGS, "pre"):
            self._open.append(tag)
        self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._open:
            self._open.remove(tag)
        self._separate(tag)

    def handle_data(self, data: str) -> None:
        if _HIDDEN_TAGS.isdisjoint(self._open):
            first, *others = data.split("\n") if self._open else [data.replace("\n", " ")]
            self._append(first)
            self.lines += enumerate(others, self.getpos()[0] + 1)

    def _separate(self, tag: str) -> None:
        if tag in _CELL_TAGS:
            self._append(" ")
        elif tag in _LINE_TAGS and self.lines[-1][1].strip():
            self.lines.append((self.getpos()[0], ""))

    def _append(self, text: str) -> None:
        number, begun = self.lines[-1]
        self.lines[-1] = (number if begun.strip() else self.getpos()[0], begun + text)
