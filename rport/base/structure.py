"""R's ``str``."""

import builtins
import sys

from rport._core.registry import PLAIN_DATA, RESULTS, r_function
from rport._format.structure import str_text

__all__ = ["str", "str_text"]


@r_function(
    "utils", takes=(*PLAIN_DATA, "list", RESULTS), general=True, prints=True, shows_parts=True
)
def str(
    object: object,
    max_level: int | None = None,
    vec_len: int | None = None,
    digits_d: int = 3,
    *,
    give_attr: bool | None = None,
    list_len: int = 99,
    last_str: builtins.str | None = None,
    stem: builtins.str = "--",
) -> None:
    """Write the structure of a vector, matrix, data frame, dict or result, as R shows it.

    R: ``str(km, give.attr = FALSE)``. rport: ``r.str(km, give_attr=False)``.

    Parameters
    ----------
    object : object
        What to describe. Python's values are read as in `print`.
    max_level : int, optional
        The deepest level of components to show. By default all are shown.
    vec_len : int, optional
        Scales how many values of each vector are shown. R's default is 4.
    digits_d : int, default 3
        Significant digits.
    give_attr : bool, optional
        Whether attributes are shown. By default they are, except for a dendrogram.
    list_len : int, default 99
        The most components to show of one list or data frame.
    last_str, stem : str
        For a dendrogram: the mark before a node's last branch, and the line that leads to a node.
        By default, the mark is the option `str_dendrogram_last`.

    Notes
    -----
    Python's `date` objects are shown as R's Date, timestamps as POSIXct, and durations as a
    difftime in seconds.

    ``from rport import *`` leaves this function out, so that Python's own `str` stays.

    Examples
    --------
    >>> import rport as r
    >>> r.str(r.datasets.load("USArrests")[["Murder", "Assault"]])
    'data.frame':   50 obs. of  2 variables:
     $ Murder : num  13.2 10 8.1 8.8 9 7.9 3.3 5.9 15.4 17.4 ...
     $ Assault: int  236 263 294 190 276 204 110 238 335 211 ...
    """
    text = str_text(object, max_level, vec_len, digits_d, give_attr, list_len, last_str, stem)
    sys.stdout.write(text + "\n")
