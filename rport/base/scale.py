"""R's ``scale``."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.attributes import SCALING, named_scaling, set_scaling
from rport._core.errors import R_FAILS, WHOLE_RESULT, ExtraWarning, RefusedError, depart, warn
from rport._core.inputs import (
    Matrix,
    as_pandas,
    flat,
    frame,
    read_matrix,
    read_vector,
    require_same_order,
    series,
)
from rport._core.memory import require_memory
from rport._core.registry import TABLES, r_function
from rport._core.types import Floats
from rport._kernels.scale import GROUP, column_moment, shift_and_divide
from rport._runtime.threads import for_each, spans, thread_count

_PIECE = 2**19  # Values that are worth a thread's start.


@r_function(
    "base",
    takes=(*TABLES, "dist", "table", "xtabs", "ts", "mts", "grouped_df", "other"),
    general=True,
    copies=("class",),
)
def scale(x: Any, center: Any = True, scale: Any = True) -> pd.DataFrame:
    """Centre each column and divide it by its standard deviation (with n - 1).

    R: ``scale(x, center = TRUE, scale = FALSE)``. rport: ``r.scale(x, center=True, scale=False)``.

    `center` and `scale` are True, False or one number per column. With ``center=False`` the
    divisor is the root mean square. NA is skipped and stays in place. The numbers used are
    ``r.attr(result, "scaled:center")`` and ``r.attr(result, "scaled:scale")``.
    """
    matrix = read_matrix(x)
    means, divisors, spoilt = _scaling(matrix, center, scale)
    if spoilt:
        more = f"; and {len(spoilt) - 5} more" if len(spoilt) > 5 else ""
        warn(f"scaling leaves no numbers in {'; '.join(spoilt[:5])}{more}", ExtraWarning)
    result = frame(standardize(matrix.values, means, divisors), matrix.index, matrix.columns)
    used: dict[str, Any] = named_scaling(x)
    for which, given, values in zip(SCALING, (center, scale), (means, divisors), strict=True):
        if values is not None:  # As in R, numbers that were given keep their own names.
            computed = given is True or np.asarray(given).dtype == bool
            used[which] = values if computed else series(values, read_vector(given, which).index)
    set_scaling(result, used)
    return result


def scaling(x: Matrix, center: Any, scale: Any) -> tuple[Floats | None, Floats | None]:
    """The centres and divisors that `scale` uses. A constant column's divisor is exactly 0."""
    return _scaling(x, center, scale)[:2]


def standardize(values: Floats, center: Floats | None, scale: Floats | None) -> Floats:
    """Return ``(values - center) / scale`` as a new array in the same memory order."""
    n, p = values.shape
    center = np.zeros(p) if center is None else np.array(center, dtype=np.float64)
    scale = np.ones(p) if scale is None else np.array(scale, dtype=np.float64)
    if center.shape != (p,) or scale.shape != (p,):
        raise ValueError(f"`center` and `scale` must have one value for each of {p} columns")
    require_memory(values.nbytes, f"scaling {n:,} x {p:,} values", "scale fewer columns at a time")
    by_row = values.flags.c_contiguous and p > 1
    lines, width = (n, p) if by_row else (p, n)
    source, out = flat(values)[0], np.empty(n * p)
    for_each(
        lambda span: shift_and_divide(source, width, by_row, center, scale, *span, out),
        spans(lines, 2 * _PIECE // max(width, 1)),
        "scale",
    )
    return out.reshape(n, p) if by_row else out.reshape(p, n).T


def _scaling(x: Matrix, center: Any, scale: Any) -> tuple[Floats | None, Floats | None, list[str]]:
    """The centres, the divisors, and a description of each column that they turn into NaN."""
    center, scale = _argument(center, "center", x), _argument(scale, "scale", x)
    zeros = np.zeros(x.values.shape[1])
    means, doubtful = _moment(x.values, zeros, False) if center is True else (center, False)
    if doubtful:  # A sum may have left a double's range, though not that of R's long double.
        again = ~np.isfinite(means)
        shrunk = x.values[:, again] * 2.0**-64
        means[again] = _moment(shrunk, zeros, False)[0] * 2.0**64
    divisors = scale
    if scale is True:
        divisors, doubtful = _moment(x.values, zeros if means is None else means, True)
    spoilt = _second_look(x, means, divisors, center is True, scale is True) if doubtful else []
    return means, divisors, spoilt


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


def _moment(values: Floats, center: Floats, squared: bool) -> tuple[Floats, bool]:
    n, p = values.shape
    if n == 0:
        return np.full(p, 0.0 if squared else np.nan), False
    out = np.empty(p)
    source, row_step, column_step = flat(values)
    band = (64 if p > 100 else 256) if row_step > 1 else n
    width = p
    if n * p > _PIECE:  # Row-major input is cut least, since each piece reads most of every row.
        width = min(-(-p // thread_count()), 2**27 // n) if row_step > 1 else _PIECE // n
        width = GROUP * max(1, -(-width // GROUP))
    doubts: list[int] = []
    for_each(
        lambda span: doubts.append(
            column_moment(source, row_step, column_step, n, *span, band, center, squared, out)
        ),
        spans(p, width),
        "scale",
    )
    return out, any(doubts)


def _second_look(x: Matrix, means: Any, divisors: Any, centred: bool, scaled: bool) -> list[str]:
    """Find the constant and infinite columns, and mend the constant ones that rounding hid."""
    shifts = np.zeros(x.values.shape[1]) if means is None else means
    doubtful = ~np.isfinite(shifts)
    if scaled:
        doubtful |= np.isinf(divisors) | (divisors <= np.maximum(1e-8 * abs(shifts), 1e-150))
    spoilt = []
    for j in np.flatnonzero(doubtful).tolist():
        column = x.values[:, j]
        present = column[~np.isnan(column)]
        if not len(present) or not (centred or np.isfinite(shifts[j])):
            continue
        if np.isinf(present).any():
            spoilt.append(f"{x.column(j)}, which holds an infinite value")
        elif (present == (present[0] if centred else shifts[j])).all():
            if divisors[j] != 0:
                depart(
                    "rounding in a long column's mean hides from R that it is constant",
                    WHOLE_RESULT,
                    R_FAILS,
                )
                means[j], divisors[j] = present[0], 0.0
            spoilt.append(f"{x.column(j)}, which is constant")
        elif scaled and divisors[j] in (0, np.inf):
            raise RefusedError(
                f"the squares of {x.column(j)} of `x` are too {'large' if divisors[j] else 'small'}"
                " for a double, and R would scale it to zeros or infinities: change its unit"
            )
    return spoilt
