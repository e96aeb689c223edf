"""vegan's ``decostand`` and ``wisconsin``."""

from typing import Any, Literal, TypeAlias

import pandas as pd

from rport._attributes import SCALING, scaling_of, set_attributes, set_scaling
from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.errors import WHOLE_RESULT, depart
from rport._core.inputs import MARK, Matrix, as_pandas, frame, read_matrix
from rport._core.labels import match_labels
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, TableLike
from rport._format.values import is_matrix
from rport._kernels.checksum import checksum
from rport.vegan._completion import Completion
from rport.vegan._standards import LEFT_BY_COMPLETION, METHODS, Options, standardized, transposed

Standardization: TypeAlias = Literal[
    "total", "max", "frequency", "normalize", "range", "rank", "rrank", "standardize", "pa",
    "chi.square", "hellinger", "log", "clr", "rclr", "alr",
]  # fmt: skip
_WORKING_COPIES = 3
_THROUGH_LOG = [
    allow.powers(among="all", at_least=1, when={"decostand": name})
    for name in ("log", "clr", "alr")
]
_THROUGH_SVD = allow.lapack(among="all", at_least=1, when={"decostand": "rclr"})


@r_function("vegan", allows=[*_THROUGH_LOG, _THROUGH_SVD])
def decostand(
    x: TableLike,
    method: Standardization | str,
    MARGIN: int | None = None,
    range_global: TableLike | None = None,
    logbase: float = 2,
    na_rm: bool = False,
    *,
    pseudocount: float = 0,
    reference: int | str = 1,
    impute: bool = True,
    ropt: int = 3,
    niter: int = 5,
    tol: float = 1e-5,
) -> pd.DataFrame:
    """Standardize a table of species' abundances.

    R: ``decostand(x, "hellinger")``. rport: ``r.decostand(x, "hellinger")``.

    Parameters
    ----------
    x : table
        A row for each site, and a column for each species.
    method : str
        One of these, or the start of one. By default, these work on each row:

        - "total": divide by the sum. "hellinger" is the square root of that.
        - "normalize": divide by the root of the sum of squares.
        - "rank": the ranks of the values that are not 0. "rrank" divides them by their number.
        - "chi.square": divide by the row's sum and the root of the column's share of the total.
        - "clr": the logarithms less their mean. "rclr" leaves zeros out of the mean.
        - "alr": the logarithms less that of `reference`, which is dropped.

        These work on each column:

        - "max": divide by the maximum.
        - "frequency": scale so that the positive values have the mean 1.
        - "range": scale to run from 0 to 1.
        - "standardize": scale to the mean 0 and the variance 1.

        These take each value alone:

        - "pa": 1 for a positive value, and otherwise 0.
        - "log": ``log(x, logbase) + 1`` for a positive value. Unless `x` holds whole numbers, it
          is first divided by its least positive value, with a warning.
    MARGIN : int, optional
        1 to work on each row, and 2 on each column. As in R, "chi.square" with 2 gives a
        transposed table.
    range_global : table, optional
        For "range", the table whose extremes to use, such as the whole of which `x` is a part.
        Labels are matched to those of `x`.
    logbase : float, default 2
        The base for "log".
    na_rm : bool, default False
        Whether sums and extremes skip NA. As in R, "clr" and "alr" then put 0 for NA.
    pseudocount : float, default 0
        For "clr" and "alr", a number to add to every value.
    reference : int or str, default 1
        For "alr", the name of a column, or its number from 1. With ``MARGIN=2`` it is a row.
    impute : bool, default True
        For "rclr", False leaves zeros as NA. With True, a table that has zeros or NA is wholly
        replaced by a fit of low rank, from the OptSpace algorithm.
    ropt : int, default 3
        The rank of that fit. R's guess at it, with ``ropt = NA``, is not supported.
    niter : int, default 5
        The most steps towards that fit, at least 2.
    tol : float, default 1e-5
        The error of that fit at which to stop.

    Returns
    -------
    DataFrame
        The new values, with the labels of `x`. ``r.attr(result, "decostand")`` is the method, and
        ``r.attr(result, "parameters")`` holds the numbers that it used. Both are gone once a value
        changes or moves. An empty or constant row or column can become NaN, with a warning.

    Examples
    --------
    >>> import rport as r
    >>> r.decostand({"oak": [1, 0], "ash": [3, 2]}, "total")
        oak   ash
    0  0.25  0.75
    1  0.00  1.00
    >>> r.decostand([[7, 0, 2, 2]], "rank").to_numpy()
    array([[3. , 0. , 1.5, 1.5]])
    >>> r.attr(r.decostand([[1, 8], [0, 2]], "log"), "parameters")
    {'logbase': 2.0, 'minpos': 1.0}
    """
    method = choice(method, "method", tuple(METHODS))
    matrix = read_community(x)
    margin = METHODS[method].margin
    if MARGIN is not None and margin:
        margin = as_int(MARGIN, "MARGIN", 1, 2)
    lines = transposed(matrix) if margin == 2 else matrix
    options = Options(
        as_bool(na_rm, "na_rm"),
        read_extremes(range_global, lines, margin) if method == "range" else None,
        _read_base(logbase) if method == "log" else 2,
        as_float(pseudocount, "pseudocount"),
        _read_reference(reference, lines) if method == "alr" else 0,
        read_completion(impute, ropt, niter, tol),
    )
    found, parameters = standardized(matrix, method, options, margin)
    if method == "alr" and 1 in found.values.shape:
        depart("R drops the shape and a name of a single row or column of log ratios", WHOLE_RESULT)
    is_turned = method == "chi.square" and margin == 2
    if is_turned and found.index is not None and found.index.has_duplicates and is_data_frame(x):
        depart("R renames the rows of a data frame if some have one name", "rownames")
    return _table(found, x, method, parameters)


@r_function("vegan")
def wisconsin(x: TableLike, na_rm: bool = False) -> pd.DataFrame:
    """Divide each column by its maximum, and then each row by its sum.

    R: ``wisconsin(x)``. rport: ``r.wisconsin(x)``.

    Parameters
    ----------
    x : table
        A row for each site, and a column for each species.
    na_rm : bool, default False
        Whether maxima and sums skip NA.

    Returns
    -------
    DataFrame
        The new values, with the labels of `x` and the attributes of `decostand`.

    Examples
    --------
    >>> import rport as r
    >>> r.wisconsin({"oak": [1, 4], "ash": [2, 2]})
       oak  ash
    0  0.2  0.8
    1  0.5  0.5
    """
    options = Options(as_bool(na_rm, "na_rm"))
    by_species, maxima = standardized(read_community(x), "max", options)
    by_site, totals = standardized(by_species, "total", options)
    return _table(by_site, x, "wisconsin", totals | {"max": maxima["max"]})


def read_community(x: Any) -> Matrix:
    matrix = read_matrix(x)
    require_memory(_WORKING_COPIES * matrix.values.nbytes, "transforming `x`", "use fewer columns")
    return matrix


def is_data_frame(x: Any) -> bool:
    """Whether R would have `x` as a data frame, and not as a matrix or a vector."""
    table = as_pandas(x, "x")
    return isinstance(table, pd.DataFrame) and not is_matrix(table)


def read_extremes(range_global: Any, lines: Matrix, margin: int | None) -> Floats | None:
    """`range_global`, with a row for each row of `lines`."""
    if range_global is None:
        return None
    whole = read_matrix(range_global, "range_global")
    whole = transposed(whole) if margin == 2 else whole
    if len(whole.values) != len(lines.values):
        raise ValueError(
            f"`range_global` has {len(whole.values)} {'columns' if margin == 2 else 'rows'}, but "
            f"`x` has {len(lines.values)}"
        )
    order = match_labels(whole.index, lines.index, "range_global", "`x`")
    return whole.values if order is None else whole.values[order]


def read_completion(impute: Any, ropt: Any, niter: Any, tol: Any) -> Completion | None:
    if not as_bool(impute, "impute"):
        return None
    if ropt is False or (pd.api.types.is_scalar(ropt) and pd.isna(ropt)):
        raise NotImplementedError("guessing the rank is not supported: give `ropt` as a number")
    return Completion(as_int(ropt, "ropt"), as_int(niter, "niter", 2), as_float(tol, "tol"))


def _read_base(logbase: Any) -> float:
    base = as_float(logbase, "logbase")
    if base <= 0 or base == 1:
        raise ValueError(f"`logbase` must be positive and not 1, but it is {base:g}")
    return base


def _read_reference(reference: Any, lines: Matrix) -> int:
    if not isinstance(reference, str):
        return as_int(reference, "reference", 1, lines.values.shape[1]) - 1
    names = [] if lines.columns is None else [str(name) for name in lines.columns]
    if names.count(reference) != 1:
        raise ValueError(f"`reference` must name one part of `x`, but {reference!r} does not")
    return names.index(reference)


def _table(found: Matrix, x: Any, method: str, parameters: dict[str, Any]) -> pd.DataFrame:
    """A data frame for a data frame and a matrix for a matrix, with R's attributes."""
    table, total = frame(*found), checksum(found.values)
    added = {"parameters": parameters} if parameters else {}
    if LEFT_BY_COMPLETION in parameters:
        added = {} if is_data_frame(x) else {LEFT_BY_COMPLETION: parameters[LEFT_BY_COMPLETION]}
    if is_data_frame(x):
        del table.attrs[MARK]
    elif method == "standardize":
        used = dict(zip(SCALING, (parameters["center"], parameters["scale"]), strict=True))
        if parameters["margin"] == 2:
            set_scaling(table, used, total)
        else:
            added = used | added
    elif scaling_of(x):
        depart("R keeps the attributes of `scale` on values that they no longer fit", *SCALING)
    set_attributes(table, added | {"decostand": method}, total)
    return table
