"""R's ``read.table``: its arguments, and the header and row names of a table."""

import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import EllipsisType
from typing import Any, Literal

import numpy as np
import pandas as pd

from rport import _format
from rport._core.arguments import as_bool, as_int, choice
from rport._core.errors import DataWarning, ExtraWarning, RefusedError, warn
from rport._core.registry import RArgument, r_function
from rport.io.text_columns import CLASSES, Converter, make_names
from rport.io.text_dialect import Dialect
from rport.io.text_fields import Body
from rport.io.text_source import Source, read_source


def _in_full(arguments: list[RArgument]) -> list[RArgument]:
    """Complete the names that R's readers hand on to ``read.table``, as in ``stringsAsFactor``."""
    known = inspect.signature(read_table).parameters

    def completed(name: str) -> str:
        matches = [full for full in known if name and full.startswith(name)]
        return matches[0] if len(matches) == 1 else name

    return [argument._replace(name=completed(argument.name)) for argument in arguments]


READER: dict[str, Any] = {
    "general": True,
    "incidental": True,
    "sorts_text": True,
    "reads": "file",
    "adapt": _in_full,
}
"""The traits of every reader."""

_COUNTED_LINES = 5  # R's help page: the number of columns is that of the first five lines.
_SEPARATORS = {";": '`read_csv2` or `sep=";"`', "\t": "`read_delim`", ",": "`read_csv`"}


@r_function("utils", "read.table", **READER)
def read_table(
    file: Source | None = None,
    header: bool | None = None,
    sep: str = "",
    quote: str | None = "\"'",
    dec: str = ".",
    numerals: Literal["allow.loss", "warn.loss", "no.loss"] = "allow.loss",
    row_names: int | str | Sequence[str] | EllipsisType | None = ...,
    col_names: Sequence[str] | None = None,
    as_is: bool | int | str | Sequence[bool | int | str] | None = None,
    tryLogical: bool = True,
    na_strings: str | Sequence[str] | None = "NA",
    colClasses: str | Sequence[str | None] | Mapping[str, str | None] | None = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    allowEscapes: bool = False,
    flush: bool = False,
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    encoding: str = "unknown",
    text: str | Sequence[str] | None = None,
    skipNul: bool = False,
) -> pd.DataFrame:
    r"""Read a text table by R's rules for missing values, names, types and decimals.

    R: ``read.table("x.txt", header = TRUE)``. rport: ``r.read_table("x.txt", header=True)``.

    Parameters
    ----------
    file : path, open file or bytes
        The table. It may be compressed with gzip, bzip2, xz or zstd.
    header : bool, optional
        Whether the first line holds names. By default it does if it is one field short.
    sep : str, default ""
        The character between fields. "" stands for any run of spaces and tabs.
    quote : str, default "\"'"
        The characters that may enclose a field, or "" for none.
    dec : str, default "."
        The decimal mark.
    numerals : {"allow.loss", "warn.loss", "no.loss"}, default "allow.loss"
        Whether numbers with too many digits for a double are rounded, warned of, or kept as text.
    row_names : int, str, sequence of str or None, optional
        The column of row names, by name or counting from 1, or the names themselves. They become
        text. By default it is the first column if the header is one field short. None means none.
    col_names : sequence of str, optional
        Names in place of the header's, or of V1, V2 and so on.
    as_is : bool, int, str or a sequence of them, optional
        The columns whose text does not become a factor. It overrides `stringsAsFactors`.
    tryLogical : bool, default True
        Whether a column of T, F, TRUE and FALSE is logical.
    na_strings : str or sequence of str, default "NA"
        The fields that are missing. A blank field is missing too, unless its column is text.
    colClasses : str, sequence or dict, optional
        For all columns, for each, or by name: "character", "factor", "numeric", "integer",
        "logical", "Date", "NULL" to leave the column out, or None to go by its values.
    nrows : int, default -1
        If positive, the most rows to read.
    skip : int, default 0
        The number of lines to pass over first.
    check_names : bool, default True
        Whether names are made valid and unique in R: "2nd dose" becomes "X2nd.dose".
    fill : bool, optional
        Whether short lines are padded with blank fields. The default is ``not blank_lines_skip``.
    strip_white : bool, default False
        Whether spaces around unquoted fields are dropped.
    blank_lines_skip : bool, default True
        Whether empty lines are passed over.
    comment_char : str, default "#"
        The character that starts a comment, or "" for none.
    allowEscapes : bool, default False
        Only False is supported.
    flush : bool, default False
        Whether fields past the last column are dropped.
    stringsAsFactors : bool, default False
        Whether text becomes categorical, with R's order of levels.
    fileEncoding, encoding : str, optional
        The file's encoding, such as "latin1". Either serves. The default is UTF-8.
    text : str or sequence of str, optional
        The table itself, in place of `file`.
    skipNul : bool, default False
        Whether zero bytes are dropped.

    Returns
    -------
    DataFrame
        Integers and logicals with an NA among them have the types ``Int64`` and ``boolean``.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.read_table(text="dose 'side effect'\nAnn 1.5 None\nBob NA rash"))
        dose side.effect
    Ann  1.5        None
    Bob   NA        rash
    """
    if as_bool(allowEscapes, "allowEscapes"):
        raise NotImplementedError("`allowEscapes` is not supported: replace the escapes afterwards")
    dialect = _dialect(sep, quote, comment_char, strip_white, blank_lines_skip)
    converter = Converter(
        tuple("NA" if word is None else word for word in _texts(na_strings)),
        _decimal_mark(dec),
        choice(numerals, "numerals", ("allow.loss", "warn.loss", "no.loss")),
        as_bool(tryLogical, "tryLogical"),
    )
    data = read_source(file, text, fileEncoding or encoding, as_bool(skipNul, "skipNul"))
    start = _after_lines(data, as_int(skip, "skip", -(2**31)))
    most_rows = max(as_int(nrows, "nrows", -(2**31)), 0) or None
    names, start, has_row_names = _head(data, start, dialect, header, col_names, most_rows)
    if len(names) == 1:
        _warn_of_other_separator(data[: data.find(b"\n", start)], sep)
    if as_bool(check_names, "check_names"):
        names = make_names(names)
    names = ["row.names"] * has_row_names + names

    classes = _classes(colClasses, names)
    if has_row_names and classes[0] in (None, "factor"):
        classes[0] = "character"
    is_kept_as_text = _as_is(as_is, as_bool(stringsAsFactors, "stringsAsFactors"), names)
    fill = not dialect.skip_blank if fill is None else as_bool(fill, "fill")
    body = Body(data, start, len(names), dialect, most_rows, fill, as_bool(flush, "flush"))
    columns = _columns(body, converter, classes, is_kept_as_text, names)
    table = pd.DataFrame(columns, copy=False)
    table.columns = pd.Index([names[j] for j in columns])
    if row_names is ...:
        row_names = 1 if has_row_names and 0 in columns else None
    return table if row_names is None else _with_row_names(table, row_names)


def _columns(
    body: Body, converter: Converter, classes: list[str | None], as_is: list[bool], names: list[str]
) -> dict[int, Any]:
    """The columns that are wanted, by position."""
    may_be_numbers = [r_class in (None, "numeric", "double", "integer") for r_class in classes]
    body, numbers = body.numbers(may_be_numbers, converter.na_strings, converter.dec)
    columns = {
        j: converter.typed(numbers[j], r_class)
        for j, r_class in enumerate(classes)
        if r_class != "NULL"
    }
    others = [j for j, column in columns.items() if column is None]
    for j, cells in body.text(others, converter.na_strings).items():
        columns[j] = converter.from_text(cells, classes[j], as_is[j], names[j])
    return columns


def _dialect(sep: Any, quote: Any, comment: Any, strip_white: Any, skip_blank: Any) -> Dialect:
    if not isinstance(quote or "", str) or not (quote or "").isascii():
        raise TypeError(f"`quote` must be text of ASCII characters, not {quote!r}")
    dialect = Dialect(
        _character(sep, "sep"),
        (quote or "").encode(),
        _character(comment, "comment_char"),
        as_bool(strip_white, "strip_white"),
        as_bool(skip_blank, "blank_lines_skip"),
    )
    if dialect.sep == b"\n":  # Each line is one field: no line holds this separator.
        return replace(dialect, sep=b"\r")
    if dialect.sep and dialect.sep in dialect.quotes + dialect.comment:
        raise ValueError(f"`sep` = {sep!r} is also in `quote` or `comment_char`")
    return dialect


def _character(value: Any, name: str) -> bytes:
    if not isinstance(value, str) or len(value.encode()) > 1:
        raise ValueError(f'`{name}` must be one ASCII character or "", not {value!r}')
    return value.encode()


def _decimal_mark(dec: Any) -> str:
    if not re.fullmatch(rb'[^\s\0"0-9-]', _character(dec, "dec")):
        raise ValueError(f'`dec` must be a mark such as "." or ",", not {dec!r}')
    return str(dec)


def _texts(values: Any) -> list[Any]:
    """One value or several as R's text, with None for NA."""
    return [] if values is None else _format.as_text(values).tolist()


def _after_lines(data: bytes, count: int) -> int:
    at = 0
    for _ in range(min(count, len(data))):
        at = data.find(b"\n", at) + 1 or len(data)
    return at


def _head(
    data: bytes, start: int, dialect: Dialect, header: Any, col_names: Any, most_rows: int | None
) -> tuple[list[str], int, bool]:
    """The columns' names, where the rows start, and whether an unnamed column comes first."""
    has_header = header is not None and as_bool(header, "header")
    count = min(_COUNTED_LINES, (most_rows or _COUNTED_LINES) + has_header)
    lines = dialect.lines(data, start, count, keep_quoted_blank=True)
    given = None if col_names is None else _texts(col_names)
    if not lines and given is not None:
        return given, start, False
    if not lines:
        raise ValueError("there are no lines to read: the file is empty, or `skip` is too large")
    (first,) = replace(dialect, strip_white=True, skip_blank=False).lines(data, lines[0].start, 1)
    is_blank = first.fields == [b""] and dialect.skip_blank
    titles = [] if is_blank else [field.decode() for field in first.fields or [b""]]
    width = max([len(titles), *(len(line.fields) for line in lines[1:])])
    if (not width and given is None) or not data[start : lines[-1].end].strip(b"\n"):
        raise RefusedError("the first lines are blank: pass over them with `skip`")
    has_row_names = width == len(titles) + 1 and (has_header or header is None)
    has_row_names &= given is None or len(given) < width  # Or else the first has a name too.
    if has_header or has_row_names:
        start = first.end
    else:
        titles = [f"V{j + 1}" for j in range(width)]
    if given is not None:
        if start == first.end and len(given) != len(titles):
            warn(f"the header has {len(titles)} names, but `col_names` {len(given)}", DataWarning)
        titles = given
    if len(titles) + has_row_names < width:
        raise (ValueError if col_names is None else RefusedError)(  # R may wrap the lines.
            f"the first lines have up to {width:,} fields, but there are {len(titles):,} column "
            "names. Check `sep` and `dec`, or pass over a title with `skip`"
        )
    return titles, start, has_row_names


def _warn_of_other_separator(head: bytes, sep: str) -> None:
    for other, advice in _SEPARATORS.items():
        if sep not in (other, "\n") and all(other.encode() in x for x in head.splitlines()[-2:]):
            warn(f"the table has one column, with {other!r} in it: try {advice}", ExtraWarning)
            return


def _classes(given: Any, names: list[str]) -> list[str | None]:
    if isinstance(given, (Mapping, pd.Series)):
        by_name = dict(zip(given.keys(), _texts(list(dict(given).values())), strict=True))
        if unknown := [name for name in by_name if name not in names]:
            warn(f"`colClasses` names {unknown[0]!r}, which is not a column", DataWarning)
        classes = [by_name.get(name) for name in names]
    else:
        listed = _texts(given) or [None]
        if len(listed) > len(names):
            raise RefusedError(f"`colClasses` has {len(listed)} classes for {len(names)} columns")
        classes = [listed[j % len(listed)] for j in range(len(names))]
    if unsupported := [r_class for r_class in classes if r_class not in (None, *CLASSES)]:
        raise NotImplementedError(
            f"`colClasses` may hold {', '.join(CLASSES)} and None, not {unsupported[0]!r}: read "
            'that column as "character", and convert it'
        )
    return classes


def _as_is(given: Any, strings_as_factors: bool, names: list[str]) -> list[bool]:
    kind, values = _format.read_atomic(not strings_as_factors if given is None else given)
    if kind == "logical":
        return np.resize(values.astype(bool), len(names)).tolist()
    chosen = {_column_number(value, names, "as_is") for value in values.tolist()}
    return [j in chosen for j in range(len(names))]


def _column_number(column: Any, names: list[str], name: str) -> int:
    if isinstance(column, str) and column in names:
        return names.index(column)
    if isinstance(column, str) or not 1 <= column <= len(names):
        raise ValueError(
            f"`{name}` = {column!r} is no column: give a name, or a number from 1 to {len(names)}"
        )
    return int(column) - 1


def _with_row_names(table: pd.DataFrame, row_names: Any) -> pd.DataFrame:
    kind, given = _format.read_atomic(row_names)
    if kind == "logical" or (kind != "character" and len(given) != 1):
        raise TypeError("`row_names` must be a column's name or number, or text for each row")
    if len(given) == 1:
        j = _column_number(given.tolist()[0], table.columns.tolist(), "row_names")
        if kind == "character" and (table.columns == table.columns[j]).sum() > 1:
            raise ValueError(f"`row_names` = {row_names!r} names several columns: give a number")
        given = _format.as_text(table.iloc[:, j])
        table = table.iloc[:, np.delete(np.arange(table.shape[1]), j)]
    if len(given) != len(table):
        raise ValueError(f"`row_names` has {len(given):,} names for {len(table):,} rows")
    labels = pd.Index(given)
    advice = "`row_names=None` keeps that column as data"
    if labels.hasnans:
        raise ValueError(f"row {labels.isna().argmax() + 1:,} has NA for its name: {advice}")
    if not labels.is_unique:
        raise ValueError(f"the row name {labels[labels.duplicated()][0]!r} is repeated: {advice}")
    return table.set_axis(labels)
