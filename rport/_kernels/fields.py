"""One pass over a text table that checks its layout and reads its numbers."""

from typing import Any

import numpy as np

from rport._kernels.decimals import TEXT, read_field, read_plain
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.simd import peek

# The roles of bytes. SPACE separates in runs. SPECIAL is for what pandas would take otherwise.
PLAIN, SEPARATOR, SPACE, NEWLINE, QUOTE, SPECIAL = range(6)
IRREGULAR = -1

_NEWLINE, _QUOTE, _BACKSLASH, _SPACE = b'\n"\\ '


@borrowing_kernel
def count_lines(text: Any) -> int:
    count = 0
    for at in range(len(text)):
        count += text[at] == _NEWLINE
    return count


@step
def _skip(text: Any, at: int, roles: Any, role: int) -> int:
    while peek(roles, peek(text, at)) == role:
        at += 1
    return at


@step
def _closing_quote(text: Any, at: int, is_spaced: bool) -> int:
    """Where a quoted field ends, or IRREGULAR. Between spaces, R escapes with a backslash."""
    while at < len(text):
        if peek(text, at) != _QUOTE:
            at += 1
        elif is_spaced:
            return IRREGULAR if text[at - 1] == _BACKSLASH else at
        elif text[at + 1] == _QUOTE:
            at += 2
        else:
            return at
    return IRREGULAR


@step
def _is_among(text: Any, start: int, end: int, words: Any) -> bool:
    """Each of the `words` ends with a zero."""
    at = 0
    while at < len(words):
        k = start
        while k < end and peek(text, k) == peek(words, at):
            k, at = k + 1, at + 1
        if k == end and not words[at]:
            return True
        while peek(words, at):
            at += 1
        at += 1
    return False


@step
def _is_blank(text: Any, at: int) -> bool:
    for k in range(at, len(text)):  # noqa: SIM110  # numba has no `all` of a generator.
        if text[k] != _NEWLINE:
            return False
    return True


@borrowing_kernel
def read_numbers(
    text: Any,
    roles: Any,
    skip_blank: bool,
    missing: Any,
    point: int,
    nan: float,
    found: Any,
    out: Any,
) -> int:
    """Fill a row of `out` for each column, and return the number of lines, or IRREGULAR.

    `text` ends with a newline. It is regular if every line has a field for each column, and quotes
    enclose whole fields. `found` gathers each column's kinds of field, until one of them is TEXT.
    """
    width, most_rows = out.shape
    is_spaced = roles[_SPACE] == SPACE
    may_be_missing = _may_be_number(missing, point)
    at = 0
    for row in range(most_rows):
        if at == len(text) or (skip_blank and _is_blank(text, at)):
            return row
        for j in range(width):
            if is_spaced:
                at = _skip(text, at, roles, SPACE)
            is_quoted = peek(roles, peek(text, at)) == QUOTE
            start = at + is_quoted
            is_wanted = not peek(found, j) & TEXT
            kind, value, plain_end = TEXT, 0.0, start
            if is_wanted:
                kind, value, plain_end = read_plain(text, start, point)
            if is_quoted:
                end = _closing_quote(text, plain_end, is_spaced)
                if end == IRREGULAR:
                    return IRREGULAR
                at = end + 1
            else:
                at = end = _skip(text, plain_end, roles, PLAIN)
            if start == end and ((is_spaced and not is_quoted) or (width == 1 and skip_blank)):
                return IRREGULAR

            if j == width - 1:
                at = _skip(text, at, roles, SPACE)
            following = NEWLINE if j == width - 1 else SPACE if is_spaced else SEPARATOR
            if peek(roles, peek(text, at)) != following:
                return IRREGULAR
            at += 1

            if is_wanted:
                is_plain = plain_end == end and kind != TEXT
                if (may_be_missing or not is_plain) and _is_among(text, start, end, missing):
                    kind, value = 0, np.nan
                elif not is_plain:
                    kind, value = read_field(text, start, end, point, nan)
                found[j] |= kind
                out[j, row] = value
    return most_rows


@step
def _may_be_number(words: Any, point: int) -> bool:
    for at in range(len(words)):
        if (at == 0 or not words[at - 1]) and read_plain(words, at, point)[0] != TEXT:
            return True
    return False
