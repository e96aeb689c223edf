"""R's ``read.csv``, ``read.csv2`` and ``read.delim``: `read_table` with other defaults."""

from typing import Any

import pandas as pd

from rport._core.registry import r_function
from rport.io.read_table import READER, read_table
from rport.io.text_source import Source


@r_function("utils", "read.csv", **READER)
def read_csv(
    file: Source | None = None,
    header: bool = True,
    sep: str = ",",
    quote: str | None = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    **arguments: Any,
) -> pd.DataFrame:
    r"""Read comma-separated values by R's rules.

    R: ``read.csv("x.csv", row.names = 1)``. rport: ``r.read_csv("x.csv", row_names=1)``.

    Parameters
    ----------
    file : path, open file or bytes
        The table. It may be compressed with gzip, bzip2, xz or zstd.
    header : bool, default True
        Whether the first line holds the columns' names.
    sep : str, default ","
        The character between fields.
    quote : str, default '"'
        The characters that may enclose a field, or "" for none.
    dec : str, default "."
        The decimal mark.
    fill : bool, default True
        Whether short lines are padded with blank fields.
    comment_char : str, default ""
        The character that starts a comment, or "" for none.
    **arguments
        The other arguments of `read_table`, such as `na_strings`, `row_names`, `colClasses`,
        `stringsAsFactors`, `check_names`, `fileEncoding` and `text`.

    Returns
    -------
    DataFrame
        R's table. Only "NA" is missing in a column of text: "None" and "" are values.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.read_csv(text="dose,side effect\n1.5,None\n,rash"))
      dose side.effect
    1  1.5        None
    2   NA        rash
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **arguments
    )


@r_function("utils", "read.csv2", **READER)
def read_csv2(
    file: Source | None = None,
    header: bool = True,
    sep: str = ";",
    quote: str | None = '"',
    dec: str = ",",
    fill: bool = True,
    comment_char: str = "",
    **arguments: Any,
) -> pd.DataFrame:
    r"""Read values with semicolons between them and decimal commas, by R's rules.

    R: ``read.csv2("x.csv", row.names = 1)``. rport: ``r.read_csv2("x.csv", row_names=1)``.

    Parameters
    ----------
    file : path, open file or bytes
        The table. It may be compressed with gzip, bzip2, xz or zstd.
    header : bool, default True
        Whether the first line holds the columns' names.
    sep : str, default ";"
        The character between fields.
    quote : str, default '"'
        The characters that may enclose a field, or "" for none.
    dec : str, default ","
        The decimal mark.
    fill : bool, default True
        Whether short lines are padded with blank fields.
    comment_char : str, default ""
        The character that starts a comment, or "" for none.
    **arguments
        The other arguments of `read_table`, such as `na_strings`, `row_names`, `colClasses`,
        `stringsAsFactors`, `check_names`, `fileEncoding` and `text`.

    Returns
    -------
    DataFrame
        R's table. Only "NA" is missing in a column of text: "None" and "" are values.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.read_csv2(text="dose;side effect\n1,5;None\n;rash"))
      dose side.effect
    1  1.5        None
    2   NA        rash
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **arguments
    )


@r_function("utils", "read.delim", **READER)
def read_delim(
    file: Source | None = None,
    header: bool = True,
    sep: str = "\t",
    quote: str | None = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    **arguments: Any,
) -> pd.DataFrame:
    r"""Read tab-separated values by R's rules.

    R: ``read.delim("x.tsv", row.names = 1)``. rport: ``r.read_delim("x.tsv", row_names=1)``.

    Parameters
    ----------
    file : path, open file or bytes
        The table. It may be compressed with gzip, bzip2, xz or zstd.
    header : bool, default True
        Whether the first line holds the columns' names.
    sep : str, default "\t"
        The character between fields.
    quote : str, default '"'
        The characters that may enclose a field, or "" for none.
    dec : str, default "."
        The decimal mark.
    fill : bool, default True
        Whether short lines are padded with blank fields.
    comment_char : str, default ""
        The character that starts a comment, or "" for none.
    **arguments
        The other arguments of `read_table`, such as `na_strings`, `row_names`, `colClasses`,
        `stringsAsFactors`, `check_names`, `fileEncoding` and `text`.

    Returns
    -------
    DataFrame
        R's table. Only "NA" is missing in a column of text: "None" and "" are values.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.read_delim(text="dose\tside effect\n1.5\tNone\n\trash"))
      dose side.effect
    1  1.5        None
    2   NA        rash
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **arguments
    )
