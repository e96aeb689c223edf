"""Vectors, with ``[1]`` prefixes or under their names, and factors."""

from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from rport._core.options import print_limit, settings
from rport._format.atomic import Atomic, columns, first_values, labels
from rport._format.strings import display_width, pad, widest

_LEVELS_MARGIN = 15  # Columns of the line of levels that R keeps for its title and for "...".


def vector_text(
    values: Any,
    names: Any = None,
    digits: int | None = None,
    quote: bool = True,
    na_print: str | None = None,
) -> str:
    """R's ``print`` of a vector."""
    if isinstance(values, (list, tuple, range)) or np.ndim(values) == 0:
        values = np.atleast_1d(np.array(values, dtype=object))
    count = len(values)
    shown = entries_shown(count)
    kind, values = first_values(values, shown)
    if count == 0:
        return f"{'' if names is None else 'named '}{kind}(0)"
    ((width, write),) = columns(Atomic(kind, values), digits, quote, na_print)
    if names is None:
        lines = _numbered([pad(cell, width, kind != "character") for cell in write(values)], width)
    else:
        lines = _named(write(values), labels(names, shown), width)
    if shown < count:
        lines.append(omitted(f"{count - shown} entries"))
    return "\n".join(lines)


def factor_text(values: Any, names: Any = None) -> str:
    """R's ``print`` of a factor."""
    factor = pd.Categorical(values)
    body = vector_text(factor, names, quote=False) if len(factor) else None
    separator = " < " if factor.ordered else " "
    count = len(factor.categories)
    levels = labels(factor.categories, settings.width)
    ends = accumulate(display_width(level) + len(separator) for level in levels)
    fitting = max(1, sum(end <= settings.width - _LEVELS_MARGIN for end in ends))
    title = "Levels: "
    if fitting < count:
        title = f"{count} {title}"
        last = labels(factor.categories[-1:]) if fitting > 1 else []
        levels = [*levels[: max(1, fitting - 1)], "...", *last]
    empty = "ordered()" if factor.ordered else "factor()"
    return f"{body or empty}\n{title}{separator.join(levels)}"


def entries_shown(count: int) -> int:
    """R does not cut a vector or a list for the sake of one entry."""
    return count if count <= print_limit() + 1 else print_limit()


def omitted(what: str) -> str:
    return f" [ reached 'max' / getOption(\"max.print\") -- omitted {what} ]"


def _numbered(cells: list[str], width: int) -> list[str]:
    margin = len(f"[{len(cells)}]")
    step = max(1, (settings.width - margin) // (width + 1))
    return [
        " ".join([f"[{start + 1}]".rjust(margin), *cells[start : start + step]])
        for start in range(0, len(cells), step)
    ]


def _named(cells: list[str], names: list[str], width: int) -> list[str]:
    width = max(width, widest(names))
    step = max(1, settings.width // (width + 1))
    return [
        "".join(pad(cell, width) + " " for cell in row[start : start + step])
        for start in range(0, len(cells), step)
        for row in (names, cells)
    ]
