"""R's rules for dividing lines into fields, and those fields as regular CSV."""

from typing import Any

from rport._kernels.jit import borrowing_kernel, step

# The roles of bytes. One byte can have several.
SEPARATOR, BLANK, QUOTE, COMMENT, NEWLINE, STRIPPED = (1 << bit for bit in range(6))
# What stands in place of a line's number of fields, if one of its quotes is stray.
NEVER_CLOSED, JOINS_LINES = -1, -2
# The rows of the table of lines.
START, END, COUNT = range(3)

_NEWLINE, _QUOTE, _BACKSLASH, _COMMA, _SPACE, _TAB, _RETURN = b'\n"\\, \t\r'


@step
def _quoted(text: Any, at: int, is_spaced: bool, out: Any, size: int) -> tuple[int, int]:
    """Copy what the quote at `at` encloses. Return where it ends, or -1, and the size of `out`.

    A quote in quotes is doubled between separators, and has a backslash between spaces.
    """
    quote = text[at]
    at += 1
    while at < len(text) - 1:  # The last byte is a newline.
        byte, following = text[at], text[at + 1]
        if is_spaced and byte == _BACKSLASH:
            if following != quote:
                out[size] = byte
                size += 1
            at += 1
        elif byte == quote:
            if is_spaced or following != quote:
                return at + 1, size
            at += 1
        out[size] = text[at]
        at, size = at + 1, size + 1
    return -1, size


@step
def _separated_line(text: Any, at: int, roles: Any, out: Any, size: int) -> tuple[int, int, int]:
    """Return the number of fields, where they end, and the size of `out`.

    Between separators, R lets a quote open anywhere in a field.
    """
    count = 0
    while True:
        start, kept, has_text = at, size, False
        while roles[text[at]] & STRIPPED:
            at += 1
        joins_lines = False
        while True:
            byte = text[at]
            role = roles[byte]
            if role & QUOTE:
                after, size = _quoted(text, at, False, out, size)
                if after < 0:
                    return NEVER_CLOSED, at, size
                for k in range(at, after if has_text else at):
                    joins_lines |= text[k] == _NEWLINE
                at, kept, has_text = after, size, True
            elif role & (SEPARATOR | COMMENT | NEWLINE):
                break
            else:
                out[size] = byte
                at, size = at + 1, size + 1
                if not role & STRIPPED:
                    kept = size
                has_text |= byte != _SPACE and not _TAB <= byte <= _RETURN
        if joins_lines:
            return JOINS_LINES, start, size
        out[kept] = 0
        size, count = kept + 1, count + 1
        if not role & SEPARATOR:
            return count, at, size
        at += 1


@step
def _spaced_line(text: Any, at: int, roles: Any, out: Any, size: int) -> tuple[int, int, int]:
    """The same between runs of spaces, where a quote opens only at the start of a field."""
    count = 0
    while True:
        while roles[text[at]] & BLANK:
            at += 1
        if roles[text[at]] & QUOTE:
            after, size = _quoted(text, at, True, out, size)
            if after < 0:
                return NEVER_CLOSED, at, size
            at = after
        elif roles[text[at]] & (COMMENT | NEWLINE):
            return count, at, size
        else:
            while not roles[text[at]] & (BLANK | COMMENT | NEWLINE):
                out[size] = text[at]
                at, size = at + 1, size + 1
        out[size] = 0
        size, count = size + 1, count + 1


@borrowing_kernel
def divide(
    text: Any,
    at: int,
    roles: Any,
    is_spaced: bool,
    skip_blank: bool,
    keep_quoted_blank: bool,
    lines: Any,
    out: Any,
) -> tuple[int, int]:
    """Divide the lines from `at` on, until `lines` is full or one has a stray quote.

    `text` ends with a newline, and `out` is as long. It gets the fields, each ended by a zero.
    Return the number of lines and the size of `out`. A line with a stray quote ends at the fault.
    """
    row = size = 0
    while row < lines.shape[1] and at < len(text):
        start, size_before = at, size
        if is_spaced:
            count, at, size = _spaced_line(text, at, roles, out, size)
        else:
            count, at, size = _separated_line(text, at, roles, out, size)
        if count >= 0:
            while text[at] != _NEWLINE:  # A comment.
                at += 1
            at += 1
            is_blank = count <= 1 and size - size_before == count
            if skip_blank and is_blank and not (keep_quoted_blank and roles[text[start]] & QUOTE):
                size = size_before
                continue
        lines[START, row] = start
        lines[END, row] = at
        lines[COUNT, row] = count
        row += 1
        if count < 0:
            return row, size_before
    return row, size


@borrowing_kernel
def write_csv(
    fields: Any, counts: Any, width: int, fill: bool, flush: bool, out: Any
) -> tuple[int, int]:
    """Write lines of `width` quoted fields, up to the first that does not fit that width.

    Return the number of lines and the size of `out`. R lets a line end with a separator.
    """
    at = size = 0
    for row in range(len(counts)):
        count = counts[row]
        if count < width and not fill:
            return row, size
        for j in range(width):
            out[size] = _QUOTE
            size += 1
            if j < count:
                while fields[at]:
                    out[size] = out[size + 1] = fields[at]
                    size += 2 if fields[at] == _QUOTE else 1
                    at += 1
                at += 1
            out[size] = _QUOTE
            out[size + 1] = _COMMA if j < width - 1 else _NEWLINE
            size += 2
        if not flush and (count > width + 1 or (count > width and fields[at])):
            return row, size
        for _ in range(width, count):
            while fields[at]:
                at += 1
            at += 1
    return len(counts), size
