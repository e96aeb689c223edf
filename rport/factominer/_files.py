"""The `file` of FactoMineR's ``print`` and ``summary``."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rport._core.labels import names_of
from rport._core.result import Result
from rport._format.numbers import format_each
from rport._format.rounding import round_each
from rport.factominer._table import is_quantitative

File = str | PathLike[str]

_DECIMALS = 4  # Of tables: the `nb.dec` of FactoMineR's ``write.infile``.


def write_text(text: str, file: File) -> None:
    if not isinstance(file, (str, PathLike)):
        raise TypeError(f"`file` must be a path, not {file!r}")
    Path(file).expanduser().write_text(text + "\n", encoding="utf-8")


def write_tables(fit: Result, file: File, sep: str) -> str:
    """Write every component under its name, and return the line that R then prints."""
    if not isinstance(sep, str) or not sep:
        raise TypeError(f"`sep` must be some text, not {sep!r}")
    write_text("\n".join(_lines(fit, sep)), file)
    return f'[1] "All the results are in the file {file}"'


def _lines(value: Any, sep: str) -> Iterator[str]:
    def line(*cells: Any) -> str:
        return "".join(f"{_quoted(str(cell), sep)}{sep}" for cell in cells)

    if isinstance(value, (Result, dict)):
        for name in value:
            if name != "call" and value[name] is not None:
                yield name
                yield from _lines(value[name], sep)
    elif np.ndim(value) < 2:
        yield line(*format_each(value))
    else:
        table = pd.DataFrame(value)
        yield line("   ", *([] if names_of(table.columns) is None else table.columns))
        labels = table.index if isinstance(value, pd.DataFrame) else [""] * len(table)
        columns = [_cells(column) for _, column in table.items()]
        yield from (line(*row) for row in zip(labels, *columns, strict=True))
        yield ""


def _cells(column: pd.Series) -> list[Any]:
    if not is_quantitative(column):
        return column.astype(object).where(column.notna(), "NA").tolist()
    return format_each(round_each(column.to_numpy(dtype=np.float64), _DECIMALS))


def _quoted(cell: str, sep: str) -> str:
    """R writes a label as it is, so that a separator in it shifts the row's numbers."""
    is_plain = not any(mark in cell for mark in (sep, "\n", "\r", '"'))
    return cell if is_plain else '"' + cell.replace('"', '""') + '"'
