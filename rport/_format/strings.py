"""Escapes and the number of columns that text takes on a console."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

_ESCAPES = {
    "\\": r"\\",
    "\a": r"\a",
    "\b": r"\b",
    "\f": r"\f",
    "\n": r"\n",
    "\r": r"\r",
    "\t": r"\t",
    "\v": r"\v",
    "\0": r"\0",
}
_UNPRINTABLE = {"Cc", "Cs", "Cn", "Zl", "Zp"}


def escape(text: str, quote: str = "") -> str:
    """R's ``encodeString``."""
    if "\\" in text or not text.isprintable():
        text = "".join(map(_escaped, text))
    return quote + text.replace(quote, "\\" + quote) + quote if quote else text


def display_width(text: str) -> int:
    """R's ``nchar(text, "width")``: a Korean syllable takes two columns, an accent none."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def widest(texts: Iterable[str]) -> int:
    return max(map(display_width, texts), default=0)


def widest_escaped(texts: list[str], quote: str = "") -> int:
    """The width of the widest once escaped. Each distinct character is measured only once."""
    if not texts:
        return 0
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype="<u4")
    widths = np.bincount(codes)
    for code in np.flatnonzero(widths).tolist():
        widths[code] = display_width(escape(chr(code), quote)) - 2 * len(quote)
    totals = np.append(0, widths[codes].cumsum())
    ends = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()
    return int(np.diff(totals[ends], prepend=0).max()) + 2 * len(quote)


def pad(text: str, width: int, right: bool = True) -> str:
    """Fill with spaces up to `width` columns, with the text on the right or on the left."""
    if text.isascii():
        return text.rjust(width) if right else text.ljust(width)
    spaces = " " * (width - display_width(text))
    return spaces + text if right else text + spaces


def align(texts: list[str]) -> list[str]:
    """R's ``format`` of text, which pads each string as if its escapes were written out."""
    widths = [display_width(escape(text)) for text in texts]
    width = max(widths, default=0)
    return [text + " " * (width - own) for text, own in zip(texts, widths, strict=True)]


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if unicodedata.category(character) not in _UNPRINTABLE:
        return character
    code = ord(character)
    if code < 0x80:
        return f"\\{code:03o}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{{{code:06x}}}"


@lru_cache(maxsize=2**14)
def _character_width(character: str) -> int:
    from wcwidth import wcwidth

    # A spacing mark, such as a Hindi vowel sign, has a column of its own in R.
    return max(int(wcwidth(character)), int(unicodedata.category(character) == "Mc"))
