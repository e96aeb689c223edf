"""The order of text in an English locale: the Unicode Collation Algorithm (UTS #10).

Letters come first by their base, then by their accents, then lower case before upper.
"""

from functools import cache
from typing import Any

_ASCII = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
_WEIGHTS = {ord(case): at for at, sign in enumerate(_ASCII) for case in (sign, sign.upper())}


def english_order(texts: list[str]) -> list[int]:
    """The positions of `texts`, from the first in order to the last."""
    joined = "".join(texts)
    keys: list[Any]
    if joined.isascii() and joined.isprintable():  # Loading Unicode's whole table takes a while.
        keys = [(text.translate(_WEIGHTS), text.swapcase()) for text in texts]
    else:
        keys = list(map(_collator().sort_key, texts))
    return sorted(range(len(texts)), key=keys.__getitem__)


@cache
def _collator() -> Any:
    from pyuca import Collator

    return Collator()
