"""How results show in a REPL and in a notebook: briefly, whatever their size."""

from collections.abc import Callable, Iterator, Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from rport._core.options import printing_at_most

_MOST_VALUES = 600
_FIRST_LINES, _LAST_LINES = 45, 15
_WIDEST_LINE = 200

CORNER = 8
"""The rows and columns of a table that a notebook shows."""
_LONGEST_LABEL = 40
_OPEN_TABLES = 4
_MOST_BYTES = 36_000
_MOST_TEXT_BYTES = 10_000
# MathJax would take the text between two dollar signs for a formula.
_NO_FORMULAS = "rport tex2jax_ignore mathjax_ignore"


def brief_text(text: Callable[[], str]) -> str:
    """R's print-out if that is short, and else its beginning and its end."""
    with printing_at_most(_MOST_VALUES):
        lines = text().split("\n")
    if (hidden := len(lines) - _FIRST_LINES - _LAST_LINES) > 1:
        lines[_FIRST_LINES:-_LAST_LINES] = [f" [ {hidden:,} lines or more: `print` shows all ]"]
    return "\n".join(_cut(line, _WIDEST_LINE) for line in lines)


def as_html(title: str, parts: Mapping[str, Any], text: str) -> str:
    """The parts that are single values in one table, the others each in its own, and R's text."""
    open_tables = (
        0 if title.lower().startswith("summary") else _OPEN_TABLES
    )  # Its text is its point.
    flat = dict(_flattened(parts))
    singles = {name: str(_scalar(x)) for name, x in flat.items() if np.isscalar(x)}
    tables = {name: _as_table(x) for name, x in flat.items() if isinstance(x, _TABLES)}
    blocks = [f"<b>{escape(title)}</b>"]
    if singles:
        blocks.append(
            _table_html(pd.Series(singles).to_frame(), most_rows=len(singles), header=False)
        )
    for number, (name, table) in enumerate(tables.items()):
        size = " × ".join(f"{length:,}" for length in np.shape(flat[name]))
        heading = f"{name} ({size})"
        has_labels = isinstance(flat[name], (pd.DataFrame, pd.Series))
        markup = _table_html(table, header=has_labels, index=isinstance(flat[name], pd.DataFrame))
        blocks.append(_section(heading, markup, is_open=number < open_tables))
    if others := [name for name in flat if name not in singles and name not in tables]:
        blocks.append(f"<p>Also: {escape(_cut(', '.join(others), _WIDEST_LINE))}</p>")
    sizes = np.cumsum([len(block.encode()) for block in blocks])
    shown = [block for block, size in zip(blocks, sizes, strict=True) if size <= _MOST_BYTES]
    if len(shown) < len(blocks):
        shown.append(f"<p>{len(blocks) - len(shown)} more components are not shown.</p>")
    if len((escaped := escape(text)).encode()) <= _MOST_TEXT_BYTES:
        shown.append(
            _section("R's print-out", f"<pre>{escaped}</pre>", is_open=not (tables and open_tables))
        )
    return f'<div class="{_NO_FORMULAS}">{"".join(shown)}</div>'


_TABLES = (pd.DataFrame, pd.Series, pd.Index, np.ndarray)


def _flattened(parts: Mapping[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    """A result inside another gives its own parts, as in ``silinfo$widths``."""
    for name, value in parts.items():
        inner = value.shown_parts() if hasattr(type(value), "shown_parts") else None
        if inner:
            yield from _flattened(inner, f"{path}{name}$")
        elif value is not None:
            yield f"{path}{name}", value


def _as_table(values: Any) -> pd.DataFrame:
    """A vector lies on its side, as R prints it."""
    if isinstance(values, pd.DataFrame):
        return values
    if np.ndim(values) == 2:
        return pd.DataFrame(values)
    vector = values if isinstance(values, pd.Series) else pd.Series(np.ravel(values))
    first = vector.iloc[: CORNER + 1]
    return pd.DataFrame([first.tolist()], index=[""], columns=first.index)


def _table_html(
    table: pd.DataFrame, most_rows: int = CORNER, header: bool = True, index: bool = True
) -> str:
    corner = pd.DataFrame(table.iloc[:most_rows, :CORNER]).astype(object)
    cells = pd.DataFrame(
        [[_cut(str(_scalar(cell))) for cell in row] for row in corner.to_numpy()],
        index=[_cut(str(label)) for label in corner.index],
        columns=[_cut(str(label)) for label in corner.columns],
    )
    if table.shape[1] > CORNER:
        cells.insert(CORNER, "…", "…", allow_duplicates=True)
    if len(table) > most_rows:
        cells = pd.concat([cells, pd.DataFrame("…", index=["…"], columns=cells.columns)])
    markup = cells.to_html(header=header, index=index, border=0, escape=True)
    return "".join(line.strip() for line in markup.split("\n"))


def _scalar(value: Any) -> Any:
    if isinstance(value, (float, np.floating)):
        return "NA" if np.isnan(value) else f"{value:.7g}"
    return value


def _section(heading: str, content: str, *, is_open: bool) -> str:
    summary = f"<summary>{escape(_cut(heading, _WIDEST_LINE))}</summary>"
    return f"<details{' open' * is_open}>{summary}{content}</details>"


def _cut(text: str, width: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"
