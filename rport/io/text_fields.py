"""The columns of a text table.

``pandas.read_csv`` reads the text. It would round decimals otherwise than R, so a kernel reads the
numbers, and sees on the way whether pandas and R would divide the lines alike. A file for which
they would not is first rewritten by R's rules.
"""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core.errors import RefusedError
from rport._core.memory import require_memory
from rport._core.types import Floats
from rport._format import NAN
from rport._kernels import fields
from rport._kernels.decimals import TEXT
from rport.io.text_dialect import Dialect, as_csv, line_number

CSV = Dialect(b",", b'"', b"", strip_white=False, skip_blank=False)

_FIELDS_IN_CHUNK = 2**19
_LEAST_CHUNK = 1000


class Numbers(NamedTuple):
    """A column that was read as numbers, and the kinds of field that it held."""

    values: Floats
    found: int


@dataclass(frozen=True)
class Body:
    """The lines of `data` from `start` on, which should have `width` fields each."""

    data: bytes
    start: int
    width: int
    dialect: Dialect
    nrows: int | None = None
    fill: bool = False
    flush: bool = False

    def numbers(
        self, wanted: list[bool], na_strings: tuple[str, ...], dec: str
    ) -> tuple["Body", list[Numbers]]:
        """These rows in a form that pandas can read, and each column as numbers if it is wanted."""
        text = np.frombuffer(self.data, np.uint8)[self.start :]
        most_rows = min(fields.count_lines(text), self.nrows or len(text))
        cells = f"A table of {most_rows:,} lines and {self.width:,} columns"
        require_memory(8 * most_rows * self.width, cells, "read fewer rows with `nrows`")
        values = np.empty((self.width, most_rows))
        found = np.where(wanted, 0, TEXT).astype(np.int64)
        missing = np.frombuffer(b"".join(word.encode() + b"\0" for word in na_strings), np.uint8)
        rows, roles = fields.IRREGULAR, self._roles()
        if (
            self.dialect is CSV
            or (roles[list(b"-0123456789" + dec.encode())] == fields.PLAIN).all()
        ):
            skip_blank = self.dialect.skip_blank
            rows = fields.read_numbers(
                text, roles, skip_blank, missing, ord(dec), NAN, found, values
            )
        if rows == fields.IRREGULAR:
            del values
            return self._rewritten(most_rows).numbers(wanted, na_strings, dec)
        return replace(self, nrows=rows), list(map(Numbers, values[:, :rows], found.tolist()))

    def text(self, columns: list[int], na_strings: tuple[str, ...]) -> dict[int, pd.Series]:
        """Some columns of the rows that `numbers` returned."""
        if not columns or not self.nrows:
            return dict.fromkeys(columns, pd.Series([], dtype=str))
        numeric = list(filter(_is_float, na_strings))  # pandas would let -9 match -9.0.
        missing = [word for word in na_strings if word not in numeric]
        # pandas makes text twice as fast if it is left to find out that a column is text.
        chunks = list(self._read(columns, missing, None))
        if not all(_is_text(cells, missing) for chunk in chunks for _, cells in chunk.items()):
            chunks = list(self._read(columns, missing, str))
        table = pd.concat(chunks, ignore_index=True)
        if numeric:
            table = table.mask(table.isin(numeric))
        return {j: table[j] for j in columns}

    def _read(self, columns: list[int], missing: list[str], dtype: Any) -> Iterator[pd.DataFrame]:
        stream = io.BytesIO(self.data)
        stream.seek(self.start)
        with pd.read_csv(
            stream,
            sep=self.dialect.sep.decode() or r"\s+",
            header=None,
            names=range(self.width),
            usecols=columns,
            dtype=dtype,
            nrows=self.nrows,
            chunksize=max(_FIELDS_IN_CHUNK // self.width, _LEAST_CHUNK),
            low_memory=False,
            keep_default_na=False,
            na_values=missing,
            quoting=csv.QUOTE_MINIMAL if b'"' in self.dialect.quotes else csv.QUOTE_NONE,
            skip_blank_lines=False,
        ) as chunks:
            yield from chunks

    def _roles(self) -> np.ndarray:
        """What each byte means to the kernel."""
        dialect = self.dialect
        roles = np.full(256, fields.PLAIN, np.uint8)
        if dialect.strip_white:
            roles[list(b" \t")] = fields.SPECIAL
        roles[list(dialect.quotes + dialect.comment)] = fields.SPECIAL
        roles[list(dialect.sep or b" \t")] = fields.SEPARATOR if dialect.sep else fields.SPACE
        roles[ord("\n")] = fields.NEWLINE
        if b'"' in dialect.quotes:
            roles[ord('"')] = fields.QUOTE
        return roles

    def _rewritten(self, most_rows: int) -> "Body":
        lines = self.dialect.divided(self.data, self.start, most_rows)
        data, fitting = as_csv(lines.fields, lines.counts, self.width, self.fill, self.flush)
        if fitting < len(lines.counts):
            raise self._misfit(lines.starts[fitting], lines.counts[fitting])
        if lines.stray_quote:
            raise lines.stray_quote
        return Body(data, 0, self.width, CSV)

    def _misfit(self, start: int, count: int) -> ValueError:
        problem = (
            f"line {line_number(self.data, start):,} has {count:,} fields, but the table has "
            f"{self.width:,} columns. Check `sep`, `quote` and `comment_char`"
        )
        if count > self.width:
            return RefusedError(
                f"{problem}. R counts the columns in the first five lines, and would make a new "
                "row of the rest. `col_names` can name more columns"
            )
        return ValueError(f"{problem}, pass over a title with `skip`, or pad it with `fill=True`")


def _is_text(cells: pd.Series, missing: list[str]) -> bool:
    """Whole numbers that pandas finds too large come as text too, but with no word made missing."""
    if pd.api.types.infer_dtype(cells, skipna=True) != "string":
        return False
    first = cells.iloc[0]
    return not isinstance(first, str) or not (first in missing or _is_float(first))


def _is_float(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True
