"""Values to and from the R that rpy2 embeds in this process."""

import io
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from rport.io.decode import decode
from rport.io.encode import encode
from rport.io.serialize import write_stream
from rport.io.unserialize import read_stream
from rport.io.values import RValue


def to_r(x: Any, *, matrix: bool | None = None) -> Any:
    """Return a result, table, vector or dict as an rpy2 object. `matrix` is as in `saveRDS`."""
    robjects = _robjects()
    with io.BytesIO() as stream:
        write_stream(encode(x, matrix=matrix), stream)
        stored = robjects.vectors.ByteVector(stream.getvalue())
    with robjects.default_converter.context():  # Whatever conversions the caller has set up.
        return robjects.baseenv["unserialize"](stored)


def from_r(x: Any) -> Any:
    """Return an rpy2 object as the result, table, vector or dict that `readRDS` would give."""
    return decode(value_of(x))


def value_of(x: Any) -> RValue:
    robjects = _robjects()
    if not isinstance(x, robjects.rinterface.Sexp) and x is not robjects.NULL:
        raise TypeError(f"`x` must be an rpy2 object, not a {type(x).__name__}")
    with robjects.default_converter.context():
        # In a list, so that R takes a call for a value and does not run it.
        serialize = robjects.r("function(held) serialize(held[[1]], NULL, version = 2)")
        stored = serialize(robjects.rinterface.ListSexpVector([x]))
    return read_stream(io.BufferedReader(io.BytesIO(np.asarray(stored).tobytes())), "`x`")


def require_rpy2() -> None:
    if find_spec("rpy2") is None:
        raise ImportError(
            "this needs R and rpy2: install R, then `pip install rpy2`; or both with "
            "`conda install -c conda-forge rpy2`. `readRDS` and `saveRDS` need neither"
        )


def _robjects() -> Any:
    require_rpy2()
    return import_module("rpy2.robjects")
