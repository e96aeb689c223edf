"""The arithmetic of `decostand`, on plain arrays.

Each method works along the rows, and is given the transpose for the columns. It returns the new
values, and the parameters that R stores with them.
"""

import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rport._core.errors import WHOLE_RESULT, DataWarning, depart, warn
from rport._core.inputs import Matrix, frozen, series
from rport._core.nan import NAN
from rport._core.types import Floats
from rport._kernels.ecology import logarithms, ranks_of_present
from rport._runtime.threads import for_each, spans
from rport.base.margins import margin_sums
from rport.base.scale import scaling, standardize
from rport.vegan._completion import Completion, complete

Standardized: TypeAlias = tuple[Floats, dict[str, Any]]

LEFT_BY_COMPLETION = "scaled:center"
"""The one attribute that R leaves on a completed matrix, in place of its parameters."""
_LEAST_NORM = sys.float_info.epsilon  # R's parameters show it for a row of zeros.
_NEARLY_WHOLE = 1.5e-8  # The tolerance of all.equal: 1 + 1e-9 counts as whole, 1 + 1e-7 does not.
_VALUES_PER_PIECE = 2**17


class Options(NamedTuple):
    """The arguments that only some methods read."""

    na_rm: bool = False
    extremes_of: Floats | None = None
    logbase: float = 2
    pseudocount: float = 0
    reference: int = 0
    completion: Completion | None = None


def log(values: Floats, base: float = math.e) -> Floats:
    """R's ``log``, in the memory order of `values`."""
    out = np.empty_like(values)
    source, target = frozen(values.ravel("K")), out.ravel("K")
    for_each(
        lambda span: logarithms(source[slice(*span)], float(base), target[slice(*span)]),
        spans(values.size, _VALUES_PER_PIECE),
        "log",
    )
    return out


def _sums(values: Floats, options: Options) -> Floats:
    return margin_sums(values, 1, options.na_rm)


def _greatest(values: Floats, options: Options) -> Floats:
    return (np.fmax if options.na_rm else np.maximum).reduce(values, axis=1, initial=-np.inf)


def _least(values: Floats, options: Options) -> Floats:
    return (np.fmin if options.na_rm else np.minimum).reduce(values, axis=1, initial=np.inf)


def _warn_if_unknown(values: Floats, options: Options) -> None:
    if options.na_rm and np.isnan(values).all(axis=1).any():
        warn("a row or column is wholly missing (NA), so it has no maximum", DataWarning)


def total(x: Matrix, options: Options) -> Standardized:
    totals = _sums(x.values, options)
    return x.values / totals[:, None], {"total": series(totals, x.index)}


def hellinger(x: Matrix, options: Options) -> Standardized:
    shares, parameters = total(x, options)
    return np.sqrt(shares, out=shares), parameters


def maximum(x: Matrix, options: Options) -> Standardized:
    _warn_if_unknown(x.values, options)
    greatest = _greatest(x.values, options)
    return x.values / greatest[:, None], {"max": series(greatest, x.index)}


def frequency(x: Matrix, options: Options) -> Standardized:
    factors = (x.values > 0).sum(axis=1) / _sums(x.values, options)
    return x.values * factors[:, None], {"scale": series(factors, x.index)}


def normalize(x: Matrix, options: Options) -> Standardized:
    norms = np.sqrt(_sums(x.values * x.values, options))
    if ((norms > 0) & (norms < _LEAST_NORM)).any():
        depart("R does not normalize what is shorter than 2.2e-16", WHOLE_RESULT)
    norms[norms == 0] = _LEAST_NORM
    return x.values / norms[:, None], {"norm": series(norms)}


def unit_range(x: Matrix, options: Options) -> Standardized:
    source = x.values if options.extremes_of is None else options.extremes_of
    _warn_if_unknown(source, options)
    least = _least(source, options)
    ranges = _greatest(source, options) - least
    values = x.values - least[:, None]
    values /= ranges[:, None]
    return values, {"min": series(least, x.index), "range": series(ranges, x.index)}


def rank(x: Matrix, options: Options) -> Standardized:
    if not options.na_rm:
        require_complete(x.values)
    n, p = x.values.shape
    if p == 1 < n:
        depart("R transposes the ranks of a single row or column", WHOLE_RESULT)
    ranks = np.empty((n, p))

    def work(span: tuple[int, int]) -> None:
        block = np.array(x.values[slice(*span)], order="C")
        ranks_of_present(block, block.argsort(axis=1), ranks[slice(*span)])

    for_each(work, spans(n, max(1, _VALUES_PER_PIECE // max(p, 1))), "rank")
    return ranks, {}


def relative_rank(x: Matrix, options: Options) -> Standardized:
    ranks = rank(x, options)[0]
    return ranks / (ranks > 0).sum(axis=1)[:, None], {}


def standard_scores(x: Matrix, options: Options) -> Standardized:
    center, scale = scaling(transposed(x), True, True)
    assert center is not None
    assert scale is not None
    parameters = {"center": series(center, x.index), "scale": series(scale, x.index)}
    return standardize(x.values.T, center, scale).T, parameters


def presence(x: Matrix, options: Options) -> Standardized:
    return np.where(np.isnan(x.values), np.nan, x.values > 0), {}


def chi_square(x: Matrix, options: Options) -> Standardized:
    # R adds up a whole matrix column by column.
    grand = _sums(x.values.reshape(1, -1, order="F"), options)[0]
    rows, columns = _sums(x.values, options), _sums(x.values.T, options)
    values = np.sqrt(grand) * x.values
    values /= np.outer(rows, np.sqrt(columns))
    sums = {"rsum": series(rows, x.index), "csum": series(columns, x.columns)}
    return values, {"tot": float(grand)} | sums


def anderson_log(x: Matrix, options: Options) -> Standardized:
    values, positive, unit = x.values, x.values > 0, 1.0
    if not is_whole(values):
        unit = float(values.min(initial=np.inf, where=positive))
        warn(
            f"`x` holds fractions, so it is divided by its least positive value, {unit:g}",
            DataWarning,
        )
        values = values / unit
    out = np.array(values)
    out[positive] = log(values[positive], options.logbase) + 1
    return out, {"logbase": options.logbase, "minpos": unit}


def is_whole(values: Floats) -> bool:
    """Whether the values are counts, but for rounding, as R's ``all.equal`` judges."""
    whole = np.trunc(values)
    differs = np.abs(values - whole) > 0
    if not differs.any():
        return True
    excess, size = np.abs(values - whole)[differs].mean(), np.abs(whole[differs]).mean()
    return bool(excess < _NEARLY_WHOLE * (size if size > _NEARLY_WHOLE else 1))


def additive_log_ratio(x: Matrix, options: Options) -> Standardized:
    logs, at = _logs_of_positive(x, options), options.reference
    ratios = np.delete(logs, at, axis=1) - logs[:, [at]]
    parameters = {"reference": series(logs[:, at], x.index), "index": at + 1}
    return _filled(ratios, options), parameters | {"pseudocount": options.pseudocount}


def centred_log_ratio(x: Matrix, options: Options) -> Standardized:
    ratios, parameters = _centred(_logs_of_positive(x, options), x)
    return _filled(ratios, options), parameters | {"pseudocount": options.pseudocount}


def robust_log_ratio(x: Matrix, options: Options) -> Standardized:
    if (x.values < 0).any():
        raise ValueError("`x` has negative values, which have no logarithm")
    if not options.na_rm:
        require_complete(x.values)
    logs = log(x.values)
    logs[np.isinf(logs)] = np.nan
    ratios, parameters = _centred(logs, x)
    if options.completion is None or not np.isnan(ratios).any():
        return ratios, parameters
    fitted, row_means = complete(ratios, options.completion)
    return fitted, {LEFT_BY_COMPLETION: series(row_means)}


def _centred(logs: Floats, x: Matrix) -> Standardized:
    means = margin_sums(logs, 1, na_rm=True, average=True)
    return logs - means[:, None], {"means": series(means, x.index)}


def _logs_of_positive(x: Matrix, options: Options) -> Floats:
    values = x.values + options.pseudocount
    if (values <= 0).any():
        raise ValueError(
            "log ratios need values above 0: pass a `pseudocount` above "
            f"{0 - np.nanmin(x.values):g}, which is added to every value"
        )
    return log(values)


def _filled(ratios: Floats, options: Options) -> Floats:
    if options.na_rm and (missing := np.isnan(ratios)).any():
        warn("missing log ratios are replaced by 0, since `na_rm` is True", DataWarning)
        ratios[missing] = 0
    return ratios


def require_complete(values: Floats) -> None:
    if np.isnan(values).any():
        raise ValueError("`x` has missing values (NA): pass `na_rm=True` to skip them")


class Method(NamedTuple):
    transform: Callable[[Matrix, Options], Standardized]
    margin: int | None
    """The default, or None for a method that takes each value alone."""
    for_abundances: bool = False
    """Whether negative values earn a warning."""


METHODS = {
    "total": Method(total, 1, True),
    "max": Method(maximum, 2),
    "frequency": Method(frequency, 2, True),
    "normalize": Method(normalize, 1),
    "range": Method(unit_range, 2),
    "rank": Method(rank, 1, True),
    "rrank": Method(relative_rank, 1, True),
    "standardize": Method(standard_scores, 2),
    "pa": Method(presence, None, True),
    "chi.square": Method(chi_square, 1, True),
    "hellinger": Method(hellinger, 1, True),
    "log": Method(anderson_log, None),
    "clr": Method(centred_log_ratio, 1),
    "rclr": Method(robust_log_ratio, 1),
    "alr": Method(additive_log_ratio, 1),
}


def transposed(x: Matrix) -> Matrix:
    return Matrix(x.values.T, x.columns, x.index)


def standardized(
    x: Matrix, name: str, options: Options, margin: int | None = None
) -> tuple[Matrix, dict[str, Any]]:
    """Apply a method along a margin, with R's warnings."""
    method = METHODS[name]
    margin = method.margin and (margin or method.margin)
    if method.for_abundances and (negative := first_cell(x, x.values < 0)):
        warn(f"`x` is negative in {negative}, so {name!r} may make no sense", DataWarning)
    lines = transposed(x) if margin == 2 else x
    with np.errstate(all="ignore"):
        values, parameters = method.transform(lines, options)
    columns = lines.columns
    if name == "alr" and columns is not None:
        columns = columns.delete(options.reference)
    found = Matrix(values, lines.index, columns)
    if margin == 2 and name != "chi.square":  # R leaves that one transposed.
        found = transposed(found)
    if not name.endswith("lr"):
        _mark_undefined(found, x, name, options)
    return found, parameters | ({"margin": margin} if margin else {})


def _mark_undefined(found: Matrix, x: Matrix, name: str, options: Options) -> None:
    """Tell the NaN that arithmetic made from the NA that was there, and warn of it."""
    undefined = np.isnan(found.values)
    if not undefined.any():
        return
    if np.isnan(x.values).any() or options.extremes_of is not None:
        undefined &= np.signbit(found.values)
    if cell := first_cell(found, undefined):
        found.values[undefined] = NAN
        warn(
            f"{name!r} gives NaN, first in {cell}: drop the rows or columns that are empty or "
            "constant",
            DataWarning,
        )


def first_cell(x: Matrix, mask: Any) -> str:
    """How a message names the first cell of `mask`, or "" if it has none."""
    if not mask.any():
        return ""
    i, j = np.unravel_index(mask.argmax(), mask.shape)
    return f"{x.row(int(i))}, {x.column(int(j))}"
