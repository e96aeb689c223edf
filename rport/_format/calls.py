"""A call in lines, as R's ``deparse`` breaks it."""

import re

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|`[^`]*`|, | [-+*] |.""", re.DOTALL)
_INDENT = "    "


def call_lines(call: str, cutoff: int) -> list[str]:
    """A line ends before the first argument or term that starts more than `cutoff` bytes in.

    The cutoff is 60 for ``deparse`` and 70 for ``dput``.
    """
    lines = [""]
    has_broken = [False]  # For each open bracket. Those that have broken indent what follows.
    for token in _TOKEN.findall(call):
        lines[-1] += token
        if token in ("(", "["):
            has_broken.append(False)
        elif token in (")", "]") and len(has_broken) > 1:
            has_broken.pop()
        elif token in (", ", " + ", " - ", " * ") and len(lines[-1].encode()) > cutoff:
            has_broken[-1] = True
            lines.append(_INDENT * sum(has_broken))
    return lines
