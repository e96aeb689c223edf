"""Matrices, data frames and distances: columns under their names, wrapped at the width."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core.labels import names_of
from rport._core.options import print_limit, settings
from rport._core.types import Floats
from rport._format import atomic
from rport._format.numbers import styles
from rport._format.strings import display_width, escape, pad, widest
from rport._format.vectors import omitted, vector_text


def matrix_text(
    values: Any,
    index: Any = None,
    columns: Any = None,
    digits: int | None = None,
    quote: bool = True,
    right: bool = False,
    na_print: str | None = None,
    titles: Sequence[str] | None = None,
) -> str:
    """R's ``print`` of a matrix or, with `titles` for its rows and columns, of a table."""
    kind, values = atomic.read_atomic(values)
    if values.shape == (0, 0):
        return "<0 x 0 matrix>"
    height, breadth = _shown(*values.shape)
    if titles is not None and kind != "character":  # All of a table's numbers share one style.
        laid = atomic.columns(atomic.Atomic(kind, values.ravel("K")), digits, quote) * breadth
    else:  # The rows that are cut still count towards a column's style.
        laid = atomic.columns(atomic.Atomic(kind, values[:, :breadth]), digits, quote, na_print)
    on_right = right or kind != "character"
    if columns is None:
        heads = [f"[,{j + 1}]" for j in range(breadth)]
    else:
        heads = atomic.labels(columns, breadth)
    blocks = []
    for j, (head, (width, write)) in enumerate(zip(heads, laid, strict=True)):
        if columns is None and kind == "character":
            head = head.ljust(width)
        blocks.append(_block(head, write(values[:height, j]), width, on_right))
    lines = _wrapped(_margin(index, len(values), height, titles), blocks)
    return "\n".join(lines + _cut(*values.shape))


def data_frame_text(
    df: pd.DataFrame,
    digits: int | None = None,
    row_names: bool = True,
    quote: bool = False,
    right: bool = True,
    na_print: str | None = None,
) -> str:
    """R's ``print`` of a data frame."""
    count, breadth = df.shape
    names = column_names(df)
    if breadth == 0:
        return f"data frame with 0 columns and {count} rows"
    if count == 0:
        return f"{vector_text(names, quote=False)}\n<0 rows> (or 0-length row.names)"
    height = min(count, print_limit() // breadth)
    top = df.iloc[:height, : print_limit()]
    blocks = [
        _block(head, cells, widest(cells), right)
        for head, cells in zip(
            atomic.labels(names), _cells(top, digits, quote, na_print), strict=False
        )
    ]
    index = names_of(df.index)
    rows = pd.RangeIndex(1, height + 1) if index is None else index[:height]
    rows = rows if row_names else [""] * height
    lines = _wrapped(_margin(rows if height else None, height, height), blocks)
    lines += _cut(0, breadth)
    if height < count:
        lines.append(omitted(f"{count - height} rows"))
    return "\n".join(lines)


def dist_text(
    values: Floats, size: int, labels: Any, diag: bool, upper: bool, digits: int | None = None
) -> str:
    """R's ``print`` of a dist. Only the cells that are shown are taken from `values`."""
    if len(values) == 0:
        return "dist(0)"
    names = pd.RangeIndex(1, size + 1) if labels is None else pd.Index(labels)
    skipped = 0 if diag or upper else 1  # The first row and the last column would be empty.
    side = size - skipped
    height, breadth = _shown(side, side)
    (style,) = styles(values[:, None], digits)
    width = max(style.width, len(style.write(np.zeros(1))[0]))  # The diagonal counts too.
    i, j = np.indices((height, breadth)).reshape(2, -1)
    i += skipped
    filled = (i > j) | ((i == j) & bool(diag)) | ((i < j) & bool(upper))
    low, high = np.minimum(i, j)[filled], np.maximum(i, j)[filled]
    at = np.where(low == high, 0, low * (2 * size - low - 3) // 2 + high - 1)
    cells = np.full(height * breadth, "", dtype=object)
    cells[filled] = style.write(np.where(low == high, 0.0, values[at]))
    blocks = [
        _block(head, column, width, True)
        for head, column in zip(
            atomic.labels(names, breadth), cells.reshape(height, breadth).T.tolist(), strict=True
        )
    ]
    return "\n".join(_wrapped(_margin(names[skipped:], side, height), blocks) + _cut(side, side))


def column_names(df: pd.DataFrame) -> Any:
    """A data frame's column names, which R makes up if there are none."""
    names = names_of(df.columns)
    return np.array([f"V{j + 1}" for j in range(df.shape[1])], object) if names is None else names


class _Block(NamedTuple):
    """A head and the cells below it, padded to one width."""

    width: int
    lines: list[str]
    title: str | None = None


def _block(head: str, cells: list[str], width: int, right: bool) -> _Block:
    width = max(width, display_width(head))
    return _Block(width, [pad(line, width, right) for line in (head, *cells)])


def _cells(
    df: pd.DataFrame, digits: int | None, quote: bool, na_print: str | None
) -> list[list[str]]:
    """Each column's cells. Columns of doubles are laid out together, which is much quicker."""
    is_double = (df.dtypes == np.float64).to_numpy(dtype=bool)
    doubles = df.iloc[:, is_double].to_numpy(dtype=np.float64)
    together = zip(styles(doubles, digits), doubles.T, strict=True)
    others = df.iloc[:, ~is_double].items()
    columns = []
    for double in is_double:
        if double:
            style, values = next(together)
            width, cells = style.width, style.write(values)
        else:
            column = atomic.read_atomic(next(others)[1])
            if column.kind == "character":
                ((_, write),) = atomic.columns(column, digits, quote, na_print)
                columns.append(write(column.values))
                continue
            ((width, write),) = atomic.columns(column, digits)
            cells = write(column.values)
        # R pads numbers before it quotes them, and leaves their NA as it is.
        columns.append([escape(cell.rjust(width), '"' if quote else "") for cell in cells])
    return columns


def _margin(index: Any, count: int, shown: int, titles: Sequence[str] | None = None) -> _Block:
    """The row names."""
    if index is None:
        width = len(f"[{count + 1},]")
        names = [f"[{i + 1},]" for i in range(shown)]
    else:
        width = atomic.label_width(index)
        names = atomic.labels(index, shown)
    head, title = titles or ("", None)
    indent = max(2, display_width(head) - width) if titles else 0
    rows = [" " * indent + pad(name, width, index is None) for name in names]
    head += " " * (width + indent - len(head.encode()))  # R pads this one by its bytes.
    return _Block(width + indent, [head, *rows], title)


def _wrapped(margin: _Block, blocks: list[_Block]) -> list[str]:
    groups: list[list[_Block]] = [[margin]]
    used = margin.width
    for block in blocks:
        if used + block.width + 1 >= settings.width and len(groups[-1]) > 1:
            groups.append([margin])
            used = margin.width
        groups[-1].append(block)
        used += block.width + 1
    lines = []
    for group in groups:
        if margin.title is not None:
            lines.append(" " * margin.width + margin.title)
        lines += map(" ".join, zip(*(block.lines for block in group), strict=True))
    return lines


def _shown(height: int, breadth: int) -> tuple[int, int]:
    """The rows and columns that `max_print` leaves."""
    breadth = min(breadth, print_limit())
    return min(height, print_limit() // breadth) if breadth else height, breadth


def _cut(height: int, breadth: int) -> list[str]:
    rows, columns = _shown(height, breadth)
    lost = ((height - rows, "row"), (breadth - columns, "column"))
    parts = [f"{count} {word}{'s' * (count > 1)}" for count, word in lost if count]
    return [omitted(" and ".join(parts))] if parts else []
