"""R's ``scale``."""

from typing import Any

import numpy as np
import pandas as pd

from rport._attributes import SCALING, named_scaling, set_scaling
from rport._core.errors import WHOLE_RESULT, ExtraWarning, RefusedError, depart, warn
from rport._core.inputs import (
    Matrix,
    as_pandas,
    flat,
    frame,
    read_matrix,
    read_vector,
    series,
)
from rport._core.labels import require_same_order
from rport._core.memory import require_memory
from rport._core.registry import TABLES, r_function
from rport._core.types import Floats, Numbers, TableLike
from rport._kernels.checksum import MODULUS, checksum_lines
from rport._kernels.scale import MEAN, SPREAD, shift_and_divide
from rport._runtime.threads import for_each, spans
from rport.base._column_moments import PIECE, column_moments, noise

_CACHED = 2**16  # Values that are still in the cache when their checksum is taken.
_COLUMNS_NAMED = 5


@r_function(
    "base",
    takes=(*TABLES, "dist", "table", "xtabs", "ts", "mts", "grouped_df", "other"),
    general=True,
    copies=("class",),
)
def scale(
    x: TableLike, center: bool | Numbers = True, scale: bool | Numbers = True
) -> pd.DataFrame:
    """Centre each column and divide it by its standard deviation.

    R: ``scale(x, center = TRUE, scale = FALSE)``. rport: ``r.scale(x, center=True, scale=False)``.

    Parameters
    ----------
    x : table
        Numbers, with a row for each observation. NA is skipped and stays in place.
    center : bool or vector, default True
        True subtracts each column's mean, and False nothing. A vector gives one number for each
        column. If it has names, they must be in the order of the columns.
    scale : bool or vector, default True
        True divides each column by its root mean square after centring, with n - 1, which is the
        standard deviation if `center` is True. False and a vector are as for `center`.

    Returns
    -------
    DataFrame
        R's values bit for bit, with the labels of `x`. The numbers that were used are
        ``r.attr(result, "scaled:center")`` and ``r.attr(result, "scaled:scale")``.

    Notes
    -----
    The two attributes survive copying and pickling. They are gone once a value changes or moves,
    so a subset, a sorted table and the result of arithmetic have none.

    A constant column, or one that holds an infinity, becomes NaN, with a warning that names it. A
    column whose squares overflow or underflow is refused.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.scale(r.datasets.load("USArrests").iloc[:3, :2]))
                Murder     Assault
    Alabama  1.0734055 -0.97623793
    Alaska  -0.1681238 -0.04594061
    Arizona -0.9052817  1.02217854
    attr(,"scaled:center")
       Murder   Assault
     10.43333 264.33333
    attr(,"scaled:scale")
       Murder   Assault
     2.577466 29.022979
    """
    matrix = read_matrix(x)
    means, divisors, ruined = _scaling(matrix, center, scale)
    if ruined:
        listed = "; ".join(ruined[:_COLUMNS_NAMED])
        more = f"; and {len(ruined) - _COLUMNS_NAMED} more" if len(ruined) > _COLUMNS_NAMED else ""
        warn(f"scaling leaves no numbers in {listed}{more}", ExtraWarning)
    checksums: list[int] = []
    result = frame(
        standardize(matrix.values, means, divisors, checksums), matrix.index, matrix.columns
    )
    used: dict[str, Any] = named_scaling(x)
    for which, given, values in (SCALING[0], center, means), (SCALING[1], scale, divisors):
        if values is not None:  # As in R, numbers that were given keep their own names.
            computed = given is True or np.asarray(given).dtype == bool
            used[which] = values if computed else series(values, read_vector(given, which).index)
    set_scaling(result, used, sum(checksums) % MODULUS)
    return result


def scaling(x: Matrix, center: Any, scale: Any) -> tuple[Floats | None, Floats | None]:
    """The centres and divisors that `scale` uses. A constant column's divisor is exactly 0."""
    return _scaling(x, center, scale)[:2]


def standardize(
    values: Floats, center: Floats | None, scale: Floats | None, checksums: list[int] | None = None
) -> Floats:
    """Return ``(values - center) / scale`` as a new array in the same memory order.

    `checksums`, if given, receives numbers that add up to the new array's `checksum`.
    """
    n, p = values.shape
    center = np.zeros(p) if center is None else np.array(center, float)
    scale = np.ones(p) if scale is None else np.array(scale, float)
    if center.shape != (p,) or scale.shape != (p,):
        raise ValueError(f"`center` and `scale` must have one value for each of {p} columns")
    require_memory(values.nbytes, f"scaling {n:,} x {p:,} values", "scale fewer columns at a time")
    by_row = values.flags.c_contiguous and p > 1
    is_lone = p == 1 and n > _CACHED  # A long column is cut into rows, to be shared by threads.
    lines, width = (n, p) if by_row or is_lone else (p, n)
    source, out = flat(values)[0], np.empty(n * p)
    bits, lines_cached = out.view(np.uint64), _CACHED // (width or 1) or 1
    bits.setflags(write=False)

    def work(span: tuple[int, int]) -> None:
        for start in range(span[0], span[1], lines_cached):
            stop = min(start + lines_cached, span[1])
            if is_lone:
                rows, count = slice(start, stop), stop - start
                shift_and_divide(source[rows], count, False, center, scale, 0, 1, out[rows])
            else:
                shift_and_divide(source, width, by_row, center, scale, start, stop, out)
            if checksums is not None and width:
                checksums.append(checksum_lines(bits, width, by_row or is_lone, start, stop))

    if n * p > PIECE:
        for_each(work, spans(lines, 2 * PIECE // width), "scale")
    else:
        work((0, lines))
    return out.reshape(n, p) if by_row else out.reshape(p, n).T


def _scaling(x: Matrix, center: Any, scale: Any) -> tuple[Floats | None, Floats | None, list[str]]:
    """The centres, the divisors, and a description of each column that they turn into NaN."""
    center, scale = _argument(center, "center", x), _argument(scale, "scale", x)
    means, doubtful = column_moments(x.values, MEAN) if center is True else (center, False)
    divisors = scale
    if scale is True:
        divisors, doubtful = column_moments(x.values, SPREAD, means)
    ruined = _ruined_columns(x, means, divisors, center is True, scale is True) if doubtful else []
    return means, divisors, ruined


def _argument(value: Any, name: str, x: Matrix) -> Any:
    """True, None for False, or one number per column."""
    if value is True or value is False:
        return value or None
    given = np.asarray(as_pandas(value, name))
    if given.dtype == bool:
        if given.size != 1:
            raise ValueError(f"`{name}` must be one True or False, or one number per column")
        return given.item() or None
    values, names = read_vector(value, name)
    if len(values) != x.values.shape[1]:
        raise ValueError(
            f"`{name}` has {len(values)} values, but `x` has {x.values.shape[1]} columns"
        )
    require_same_order(names, x.columns, name, "x.columns")
    return values.copy()


def _ruined_columns(x: Matrix, means: Any, divisors: Any, centred: bool, scaled: bool) -> list[str]:
    """Find the constant and infinite columns, and mend the constant ones that rounding hid."""
    shifts = np.zeros(x.values.shape[1]) if means is None else means
    doubtful = ~np.isfinite(shifts)
    if scaled:
        doubtful |= np.isinf(divisors) | (divisors <= noise(shifts))
    ruined = []
    for j in np.flatnonzero(doubtful).tolist():
        column = x.values[:, j]
        present = column[~np.isnan(column)]
        if not len(present) or not (centred or np.isfinite(shifts[j])):
            continue
        if np.isinf(present).any():
            ruined.append(f"{x.column(j)}, which holds an infinite value")
        elif (present == (present[0] if centred else shifts[j])).all():
            if divisors[j] != 0:
                depart(
                    "rounding in a long column's mean hides from R that it is constant",
                    WHOLE_RESULT,
                )
                means[j], divisors[j] = present[0], 0.0
            ruined.append(f"{x.column(j)}, which is constant")
        elif scaled and divisors[j] in (0, np.inf):
            raise RefusedError(
                f"the squares of {x.column(j)} of `x` are too {'large' if divisors[j] else 'small'}"
                " for a double, and R would scale it to zeros or infinities: change its unit"
            )
    return ruined
