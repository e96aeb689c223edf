"""R's ``readRDS`` and ``saveRDS``, without R."""

import os
from pathlib import Path
from typing import Any

from rport._core.arguments import as_bool, choice
from rport.io.decode import UnsupportedError, decode
from rport.io.encode import encode
from rport.io.files import COMPRESSORS
from rport.io.serialize import write_file
from rport.io.stream_parser import UnreadableError
from rport.io.unserialize import read_file


def readRDS(file: str | os.PathLike[str]) -> Any:
    """Read a result, matrix, data frame, vector or list that R saved. Nothing in it is run.

    R: ``readRDS("tree.rds")``. rport: ``r.readRDS("tree.rds")``.
    """
    value = read_file(Path(file).expanduser())
    try:
        return decode(value)
    except UnsupportedError as error:
        raise UnsupportedError(f"{file} holds {error}, which has no counterpart in rport") from None
    except (ValueError, LookupError, AttributeError) as error:
        raise UnreadableError(f"{file} holds an R object that is not sound: {error}") from None


def saveRDS(
    object: Any,
    file: str | os.PathLike[str],
    *,
    compress: bool | str = True,
    matrix: bool | None = None,
) -> None:
    """Save a result, table, vector or dict for R's ``readRDS``.

    R: ``saveRDS(hc, "tree.rds")``. rport: ``r.saveRDS(hc, "tree.rds")``.

    A DataFrame becomes a matrix if rport or R made it as one, and otherwise a data frame;
    `matrix` overrules that. `compress` is True, False, "gzip", "bzip2" or "xz". As in R, an
    existing file is replaced, but only once the new one is whole.
    """
    if not isinstance(compress, str):
        compress = "gzip" if as_bool(compress, "compress") else "none"
    value = encode(object, matrix=None if matrix is None else as_bool(matrix, "matrix"))
    write_file(value, Path(file).expanduser(), choice(compress, "compress", list(COMPRESSORS)))
