"""The sum, mean or spread of each column, with the bits of R's long double sums."""

from typing import Any

import numpy as np

from rport._core.inputs import flat
from rport._core.types import Floats
from rport._kernels.jit import HAS_LONG_DOUBLE
from rport._kernels.long_column import long_column_moment
from rport._kernels.long_sums import short_column_sums
from rport._kernels.scale import (
    ABSOLUTE_NOISE,
    GROUP,
    MEAN,
    RELATIVE_NOISE,
    SPREAD,
    column_moment,
    work_space,
)
from rport._runtime.threads import for_each, spans, thread_count

PIECE = 2**19  # Values that are worth a thread's start.
_MOST_VALUES = 2**27  # In one piece, so that Ctrl-C is seen soon.
_MOST_COLUMNS = 2**15  # In one piece, so that their sums stay in the cache.
_LONG = 2**20  # Rows from which a column by itself is worth compiling a kernel for.
_FEW_COLUMNS = 4
_SHORT = 24 if HAS_LONG_DOUBLE else 3  # Rows up to which columns are summed faster one by one.
_MANY_COLUMNS = 2**16  # Fewer are not worth compiling a kernel for that.
_SHRINK = 2.0**-40  # Exact, and small enough that no column's sum then overflows.


def column_moments(
    values: Floats, kind: int, center: Floats | None = None, skip_missing: bool = True
) -> tuple[Floats, bool]:
    """Each column's moment, and whether any is not finite or is a spread that may be rounding."""
    center = np.zeros(values.shape[1]) if center is None else center
    found, is_doubtful = _moments(values, kind, center, skip_missing)
    if is_doubtful and kind != SPREAD:
        # A sum may have left a double's range, though not that of R's long double.
        again = ~np.isfinite(found)
        with np.errstate(all="ignore"):
            shrunk = values[:, again] * _SHRINK
            found[again] = _moments(shrunk, kind, center, skip_missing)[0] / _SHRINK
    return found, is_doubtful


def noise(centers: Floats) -> Floats:
    """The spreads that rounding alone may give to constant columns with these means."""
    return np.maximum(RELATIVE_NOISE * abs(centers), ABSOLUTE_NOISE)


def _moments(values: Floats, kind: int, center: Floats, skip_missing: bool) -> tuple[Floats, bool]:
    n, p = values.shape
    if n == 0 or p == 0:
        return np.full(p, np.nan if kind == MEAN else 0.0), False
    out = np.empty(p)
    source, row_step, column_step = flat(values)

    def work(span: tuple[int, int]) -> Any:
        first, last = span
        space = work_space(last - first)
        return column_moment(
            source, row_step, column_step, n, first, last, center, kind, skip_missing, space, out
        )

    def sum_short(span: tuple[int, int]) -> None:
        part, sums = source[span[0] * column_step :], out[slice(*span)]
        short_column_sums(part, row_step, column_step, n, kind == MEAN, sums)

    is_short = n <= _SHORT and p >= _MANY_COLUMNS and kind != SPREAD
    if is_short and not (skip_missing and np.isnan(source).any()):
        for_each(sum_short, spans(p, PIECE // n), "sums")
        return out, not np.isfinite(out).all()
    if n >= _LONG and row_step == 1 and p < _FEW_COLUMNS and skip_missing:
        out[:] = for_each(
            lambda j: long_column_moment(source[j * n : (j + 1) * n], center[j], kind),
            range(p),
            "sums",
        )
        return out, not np.isfinite(out).all() or (kind == SPREAD and any(out <= noise(center)))
    if n * p <= PIECE and p <= _MOST_COLUMNS:
        return out, work((0, p)) > 0
    # Row-major input is cut least, since each piece reads most of every row.
    width = min(-(-p // thread_count()), _MOST_VALUES // n) if row_step > 1 else PIECE // n
    width = GROUP * max(1, -(-min(width, _MOST_COLUMNS) // GROUP))
    return out, any(for_each(work, spans(p, width), "sums"))
