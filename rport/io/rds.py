"""R's ``readRDS``, ``saveRDS``, ``load`` and ``save``, without R."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from rport._core.arguments import as_bool, choice
from rport.io.files import COMPRESSORS
from rport.io.origin import OriginDecoder, OriginEncoder
from rport.io.serialize import write_file, write_workspace
from rport.io.unserialize import read_file, read_workspace, without_collecting
from rport.io.values import RValue, UnreadableError

Compression: TypeAlias = bool | Literal["gzip", "bzip2", "xz", "zstd"]


def readRDS(file: str | os.PathLike[str], *, row_numbers: bool = False) -> Any:
    """Read the object in an RDS file. Nothing in the file is run.

    R: ``readRDS("tree.rds")``. rport: ``r.readRDS("tree.rds")``.

    Parameters
    ----------
    file : str or path
        What R's ``saveRDS`` wrote, with any compression, in binary or ASCII.
    row_numbers : bool, default False
        R's automatic row names are the default index, and all other row names arrive as text.
        With True, names such as "1", "2", "4" are taken for row numbers, and become the positions
        0, 1, 3, in tables, named vectors and results alike.

    Returns
    -------
    object
        rport's result for a fit, tree or table that it has a class for; a DataFrame for a data
        frame or a matrix with names; a Series for a vector with names or a class; a numpy array
        or a single value for one without; a dict or a list for a list; and an `RObject` for
        whatever has no counterpart. The guide to R's files has the whole table.

    Raises
    ------
    ValueError
        If the file is damaged, is not an RDS file, or is past a limit of size or nesting.

    See Also
    --------
    load : Reads ``.RData`` and ``.rda`` files.

    Examples
    --------
    >>> import rport as r
    >>> r.saveRDS(r.hclust(r.dist([1, 2, 9])), "tree.rds")
    >>> tree = r.readRDS("tree.rds")
    >>> r.cutree(tree, 2).tolist()
    [1, 1, 2]
    """
    return to_python(read_file(Path(file).expanduser()), str(file), row_numbers)


def saveRDS(
    object: Any,
    file: str | os.PathLike[str],
    *,
    compress: Compression = True,
    matrix: bool | None = None,
    row_numbers: bool = False,
) -> None:
    """Save one object for R's ``readRDS``. Doubles keep every bit.

    R: ``saveRDS(hc, "tree.rds")``. rport: ``r.saveRDS(hc, "tree.rds")``.

    Parameters
    ----------
    object : object
        A result, table, vector, array, dict or list. What was read from R and has not been changed
        goes back exactly as it came.
    file : str or path
        As in R, an existing file is replaced, but only once the new one is whole.
    compress : bool or {"gzip", "bzip2", "xz", "zstd"}, default True
        True is "gzip". R reads "zstd" from version 4.5 on.
    matrix : bool, optional
        Whether a DataFrame becomes R's matrix or its data frame. By default it is a matrix if
        rport or R made it as one, or if its columns have no names.
    row_numbers : bool, default False
        The default index becomes R's automatic row names, and any other label goes as its own
        text. With True, integer labels are taken for positions: 0, 1, 3 become R's rows 1, 2, 4.

    Raises
    ------
    TypeError
        If a part has no counterpart in R, such as a function or a column of periods.
    ValueError
        If a data frame's index repeats, or no double holds an integer exactly.

    Notes
    -----
    A picture or a Python function that is a component of a result, such as `clust_plot` of
    `eclust`, arrives in R as ``NULL``.

    Examples
    --------
    >>> import rport as r
    >>> r.saveRDS(r.datasets.load("iris"), "iris.rds", compress="xz")
    >>> r.readRDS("iris.rds").shape
    (150, 5)
    """
    compression = _compression(compress)
    write_file(to_value(object, matrix, row_numbers), Path(file).expanduser(), compression)


def load(file: str | os.PathLike[str], *, row_numbers: bool = False) -> dict[str, Any]:
    """Read the objects in an ``.RData`` or ``.rda`` file. Nothing in the file is run.

    R: ``load("work.RData")``. rport: ``objects = r.load("work.RData")``.

    Parameters
    ----------
    file : str or path
        What R's ``save`` or ``save.image`` wrote, with any compression, in binary or ASCII.
    row_numbers : bool, default False
        Whether row names such as "1", "2", "4" become the positions 0, 1, 3, as in `readRDS`.

    Returns
    -------
    dict
        The objects by name, each converted as by `readRDS`. Unlike R, rport assigns no variable,
        and a saved ``.Random.seed`` does not set the generator.

    Raises
    ------
    ValueError
        If the file is damaged, was not written by ``save``, or is past a limit of size or nesting.

    Examples
    --------
    >>> import rport as r
    >>> r.save({"k": 3, "method": "average"}, "work.RData")
    >>> r.load("work.RData")
    {'k': 3, 'method': 'average'}
    """
    objects = read_workspace(Path(file).expanduser())
    return {name: to_python(value, str(file), row_numbers) for name, value in objects.items()}


def save(
    objects: Mapping[str, Any],
    file: str | os.PathLike[str],
    *,
    compress: Compression = True,
    matrix: bool | None = None,
    row_numbers: bool = False,
) -> None:
    """Save objects by name for R's ``load``.

    R: ``save(x, hc, file = "work.RData")``. rport: ``r.save({"x": x, "hc": hc}, "work.RData")``.

    Parameters
    ----------
    objects : dict
        The objects, under the names that they will have in R. Each is converted as by `saveRDS`.
    file : str or path
        As in R, an existing file is replaced, but only once the new one is whole.
    compress : bool or {"gzip", "bzip2", "xz", "zstd"}, default True
        True is "gzip". R reads "zstd" from version 4.5 on.
    matrix : bool, optional
        Whether the DataFrames of numbers become matrices or data frames, as in `saveRDS`.
    row_numbers : bool, default False
        Whether the integer labels 0, 1, 3 become R's rows 1, 2, 4, as in `saveRDS`.

    Examples
    --------
    >>> import rport as r
    >>> x = r.scale(r.datasets.load("USArrests"))
    >>> r.save({"x": x, "hc": r.hclust(r.dist(x))}, "work.RData")
    >>> list(r.load("work.RData"))
    ['x', 'hc']
    """
    if not isinstance(objects, Mapping):
        raise TypeError(
            f"`objects` must be a dict by name, not a {type(objects).__name__}: "
            'write `save({"x": x}, file)`, or use `saveRDS` for one object'
        )
    for name in objects:
        if not isinstance(name, str) or not name:
            raise TypeError(f"the names in `objects` must be text, and not empty: one is {name!r}")
    compression = _compression(compress)
    listed = to_value(objects, matrix, row_numbers)
    write_workspace(listed.components(), Path(file).expanduser(), compression)


def to_python(value: RValue, source: str, row_numbers: bool) -> Any:
    """Convert all of `value`. `source` is how an error calls it."""
    decoder = OriginDecoder(as_bool(row_numbers, "row_numbers"))
    try:
        with without_collecting():
            return decoder.decode(value)
    except UnreadableError as error:
        raise UnreadableError(f"{source} {error}") from None


def to_value(x: Any, matrix: bool | None, row_numbers: bool) -> RValue:
    encoder = OriginEncoder(as_bool(row_numbers, "row_numbers"))
    with without_collecting():
        return encoder.encode(x, None if matrix is None else as_bool(matrix, "matrix"))


def _compression(compress: Compression) -> str:
    if isinstance(compress, str):
        return choice(compress, "compress", list(COMPRESSORS))
    return "gzip" if as_bool(compress, "compress") else "none"
