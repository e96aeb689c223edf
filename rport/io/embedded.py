"""Values to and from the R that rpy2 embeds in this process."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from rport.io.rds import to_python, to_value
from rport.io.serialize import serialized
from rport.io.unserialize import read_bytes
from rport.io.values import RValue


def to_r(x: Any, *, matrix: bool | None = None, row_numbers: bool = False) -> Any:
    """Convert an object for the R that rpy2 embeds in this process, as `saveRDS` does.

    R: ``hc <- readRDS("tree.rds")``. rport: ``robjects.globalenv["hc"] = r.to_r(hc)``.

    Parameters
    ----------
    x : object
        A result, table, vector, array, dict or list.
    matrix : bool, optional
        Whether a DataFrame becomes R's matrix or its data frame, as in `saveRDS`.
    row_numbers : bool, default False
        Whether the integer labels 0, 1, 3 become R's rows 1, 2, 4, as in `saveRDS`.

    Returns
    -------
    rpy2 object
        A copy of `x` in R.

    Notes
    -----
    It needs R and rpy2. The extra ``rport[r]`` installs rpy2, once R is there.

    Examples
    --------
    >>> import rport as r
    >>> from rpy2 import robjects
    >>> tree = r.hclust(r.dist([1, 2, 9]))
    >>> list(robjects.r["cutree"](r.to_r(tree), k=2))
    [1, 1, 2]
    """
    robjects = _robjects()
    stored = np.frombuffer(serialized(to_value(x, matrix, row_numbers)), np.uint8)
    raw = robjects.rinterface.ByteSexpVector.from_memoryview(stored.data)
    with robjects.default_converter.context():  # Whatever conversions the caller has set up.
        return robjects.baseenv["unserialize"](raw)


def from_r(x: Any, *, row_numbers: bool = False) -> Any:
    """Convert an object of the R that rpy2 embeds in this process, as `readRDS` does.

    R: ``saveRDS(hc, "tree.rds")``. rport: ``hc = r.from_r(robjects.globalenv["hc"])``.

    Parameters
    ----------
    x : rpy2 object
        Any of R's values. A call is converted, and not run.
    row_numbers : bool, default False
        Whether row names such as "1", "2", "4" become the positions 0, 1, 3, as in `readRDS`.

    Returns
    -------
    object
        The result, table, vector, dict or `RObject` that `readRDS` would give.

    Notes
    -----
    It needs R and rpy2. The extra ``rport[r]`` installs rpy2, once R is there.

    Examples
    --------
    >>> import rport as r
    >>> from rpy2 import robjects
    >>> r.from_r(robjects.r("hclust(dist(c(1, 2, 9)))")).height
    array([1., 8.])
    """
    return to_python(value_of(x), "`x`", row_numbers)


def is_rpy2(x: Any) -> bool:
    """Whether `x` is one of rpy2's objects. Asking does not start R."""
    objects = sys.modules.get("rpy2.rinterface_lib.sexp")
    return objects is not None and isinstance(x, objects.SupportsSEXP)


def value_of(x: Any) -> RValue:
    robjects = _robjects()
    if not is_rpy2(x):
        raise TypeError(f"`x` must be an rpy2 object, not a {type(x).__name__}")
    with robjects.default_converter.context():
        # In a list, so that R takes a call for a value and does not run it.
        serialize = robjects.r("function(held) serialize(held[[1]], NULL, version = 2)")
        stored = serialize(robjects.rinterface.ListSexpVector([x]))
    return read_bytes(np.asarray(stored).tobytes(), "`x`")


def require_rpy2() -> None:
    if find_spec("rpy2") is None:
        raise ImportError(
            "this needs R and rpy2: install R, then `pip install rpy2`; or both with "
            "`conda install -c conda-forge rpy2`. `readRDS` and `saveRDS` need neither"
        )


def _robjects() -> Any:
    require_rpy2()
    return import_module("rpy2.robjects")
