"""Variances, covariances and correlations."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rport._core.arguments import as_bool, choice
from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, depart, warn
from rport._core.inputs import (
    Matrix,
    frame,
    frozen,
    read_matrix,
    require_same_order,
    row_order,
)
from rport._core.memory import require_copies, require_memory
from rport._core.registry import R_WARNS_BY_CHANCE, TABLES, r_function
from rport._core.types import Floats
from rport._kernels import covariance as kernels
from rport._runtime.threads import for_each, interruptible, spans
from rport.stats._values import all_values, as_numbers

USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
METHODS = ("pearson", "kendall", "spearman")

_PIECE = 2**24  # Products in one kernel call.
_EXACT_RANKS = 200_000  # Up to here, sums of products of ranks are exact in a double.


@r_function("stats", takes=TABLES, general=True)
def var(x: Any, y: Any = None, na_rm: bool = False, use: str | None = None) -> Any:
    """Return the variance of a vector, or the covariances of a table's columns.

    R: ``var(x, na.rm = TRUE)``. rport: ``r.var(x, na_rm=True)``.

    The divisor is n - 1. `use`, as for `cor`, takes the place of `na_rm` when it is given.
    """
    default = "na.or.complete" if as_bool(na_rm, "na_rm") else "everything"
    return _relate(x, y, default if use is None else use, "pearson", correlate=False)


@r_function("stats", takes=TABLES, general=True)
def sd(x: Any, na_rm: bool = False) -> float:
    """Return the standard deviation, with divisor n - 1, of all the values in a vector or matrix.

    R: ``sd(x)``. rport: ``r.sd(x)``.
    """
    values = all_values(x)
    if as_bool(na_rm, "na_rm"):
        values = values[~np.isnan(values)]
    variance = var(values)
    if not 1e-290 < variance < math.inf:
        (rescaled,), (unit,) = _rescaled(values[None])
        return float(np.sqrt(var(rescaled)) * unit)
    return math.sqrt(variance)


@r_function("stats", takes=TABLES, general=True)
def cov(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """Return covariances, with the arguments and the shape of `cor`.

    R: ``cov(x)``. rport: ``r.cov(x)``.
    """
    _require_two_variables(x, y)
    return _relate(x, y, use, method, correlate=False)


@r_function("stats", takes=(*TABLES, "dist"), general=True)
def cor(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """Return the correlation of two vectors, or a frame of those between columns.

    R: ``cor(x, use = "complete.obs", method = "spearman")``.
    rport: ``r.cor(x, use="complete.obs", method="spearman")``.

    `method` is "pearson", "kendall" or "spearman". `use` says what a missing value does: it makes
    the result NA ("everything"), is an error ("all.obs"), drops its row ("complete.obs", or
    "na.or.complete", which allows no row to be left), or drops its row from each pair that it is
    in ("pairwise.complete.obs").
    """
    _require_two_variables(x, y)
    return _relate(x, y, use, method, correlate=True)


def _require_two_variables(x: Any, y: Any) -> None:
    if y is None and as_numbers(x, "x").ndim < 2:
        raise ValueError("`x` is a vector: give `y` too, or a table as `x`")


def _relate(x: Any, y: Any, use: str, method: str, correlate: bool) -> Any:
    use, method = choice(use, "use", USES), choice(method, "method", METHODS)
    ranks_pairs = use == "pairwise.complete.obs" and method != "pearson"
    if ranks_pairs and not correlate:
        raise ValueError(f"`use` = {use!r} gives no covariances with `method` = {method!r}")
    given = {"x": as_numbers(x, "x")} | ({} if y is None else {"y": as_numbers(y, "y")})
    inputs = {name: read_matrix(each, name) for name, each in given.items()}
    first, second = inputs["x"], inputs.get("y", inputs["x"])
    if len(first.values) != len(second.values):
        raise ValueError(
            f"`x` has {len(first.values)} observations, but `y` has {len(second.values)}"
        )
    require_same_order(row_order(x), row_order(y), "x", "y")
    shape = first.values.shape[1], second.values.shape[1]
    require_memory(8 * math.prod(shape), f"A {shape[0]} x {shape[1]} result", "use fewer columns")
    if method != "pearson" or use != "everything" or not first.values.flags.f_contiguous:
        count = sum(each.values.size for each in inputs.values())
        require_copies(count, "` and `".join(inputs), 1 if method == "pearson" else 4)

    if method == "kendall" and use == "everything" and y is None and np.isnan(first.values).any():
        depart("R warns of a zero deviation on some runs only", R_WARNS_BY_CHANCE)
    variables = _observations_in_use(inputs, use, method)
    if correlate and method == "pearson":
        variables = [_rescaled(each)[0] for each in variables]
    out = np.empty(shape)
    if ranks_pairs and y is None and out.size == 1:
        depart("R fails to rank a single column pairwise if it is short or constant", R_FAILS)
    if variables[0].shape[1] < 2 or out.size == 0:
        out[:] = np.nan
    elif use == "pairwise.complete.obs":
        if _pairwise(variables, method, correlate, out):
            warn("a standard deviation is zero, so some correlations are NA", DataWarning)
    else:
        spreads = _complete(variables, method, out)
        if correlate:
            _normalise(out, spreads)
            _warn_of_constants(spreads, variables, inputs)
    if correlate and use == "everything" and y is None and len(first.values) > 1:
        np.fill_diagonal(out, 1.0)
    if all(each.ndim < 2 for each in given.values()):
        return float(out[0, 0])
    if method != "pearson" and use != "pairwise.complete.obs" and variables[0].shape[1] == 1:
        return frame(out)  # R loses the names when it ranks a single row.
    return frame(out, first.columns, second.columns)


def _observations_in_use(inputs: dict[str, Matrix], use: str, method: str) -> list[Floats]:
    """Each input with a row per variable, and without the observations that `use` drops."""
    variables = [each.values.T for each in inputs.values()]
    may_be_empty = use in ("everything", "na.or.complete") or (
        use == "pairwise.complete.obs"
        and method != "pearson"
        and len(inputs) == 1
        and len(variables[0]) > 0
    )
    if variables[0].size == 0 and not may_be_empty:
        raise ValueError(f"`x` is empty, which `use` = {use!r} does not allow")
    # R ranks a single row without looking at it, and the result is NA whatever it holds.
    if use == "all.obs" and (method == "pearson" or variables[0].shape[1] > 1):
        for name, each in inputs.items():
            if (missing := np.isnan(each.values)).any():
                i, j = divmod(int(missing.argmax()), missing.shape[1])
                raise ValueError(
                    f"`{name}` has a missing value (NA) in {each.row(i)}, {each.column(j)}, "
                    "which `use` = 'all.obs' does not allow"
                )
    elif use in ("complete.obs", "na.or.complete"):
        dropped = np.any([np.isnan(each).any(axis=0) for each in variables], axis=0)
        if use == "complete.obs" and dropped.all():
            raise ValueError("every row has a missing value (NA), so no complete row is left")
        if dropped.any():
            variables = [each.compress(~dropped, axis=1) for each in variables]
    return [frozen(np.ascontiguousarray(each)) for each in variables]


def _rescaled(variables: Floats) -> tuple[Floats, Floats]:
    """Bring variables whose squares would leave the range of doubles near 1, by powers of two."""
    sizes = np.fmax(
        np.fmax.reduce(variables, axis=1, initial=0), -np.fmin.reduce(variables, axis=1, initial=0)
    )
    exponents = np.frexp(sizes)[1] - 1
    units = np.ldexp(1.0, np.where(np.abs(exponents) > 450, exponents, 0))
    if (units == 1).all():
        return variables, units
    depart("the squares of the values overflow or underflow in R", WHOLE_RESULT, R_FAILS)
    return frozen(variables / units[:, None]), units


def _complete(variables: list[Floats], method: str, out: Floats) -> list[Floats]:
    """Fill `out` with covariances, and return the standard deviations of each input."""
    missing: list[Any] = [np.isnan(each).any(axis=1) for each in variables]
    if any(each.any() for each in missing):  # x87 arithmetic is a hundred times slower on NaN.
        variables = [
            frozen(np.where(gone[:, None], 0.0, each))
            for each, gone in zip(variables, missing, strict=True)
        ]
    same = len(variables) == 1
    if method == "kendall":
        spreads = _kendall_scores(variables, out)
    elif method == "spearman":
        spreads = _rank_covariances(variables, out)
    else:
        spreads = _covariances(variables, out)
    out[missing[0]] = out[:, missing[-1]] = np.nan
    if same:  # R rounds twice here, and once when it has two inputs.
        return [np.sqrt(out.diagonal())]
    return [np.where(gone, np.nan, each) for each, gone in zip(spreads, missing, strict=True)]


def _covariances(variables: list[Floats], out: Floats) -> list[Floats]:
    moments = [_moments(each) for each in variables]
    x, y, same = variables[0], variables[-1], len(variables) == 1
    if same and len(x) == 1:
        out[0, 0] = moments[0][1, 0]
    else:
        means = moments[0][0], moments[-1][0]
        _by_blocks(kernels.covariances, (x, means[0], y, means[1]), same, x.shape[1], out)
    return [each[2] for each in moments]


def _rank_covariances(variables: list[Floats], out: Floats) -> list[Floats]:
    n = variables[0].shape[1]
    centred = [frozen(below + (tied - n) / 2) for below, tied in map(_ranks, variables)]
    if n > _EXACT_RANKS:
        return _covariances(centred, out)
    for first, last in spans(len(out), 2**32 // (n * out.shape[1] * 16) + 1):
        np.matmul(centred[0][first:last], centred[-1].T, out=out[first:last])
        kernels.divide(out[first:last].ravel(), n - 1)
    return [_moments(each)[2] for each in centred]


def _kendall_scores(variables: list[Floats], out: Floats) -> list[Floats]:
    n = variables[0].shape[1]
    ranks = [_ranks(each) for each in variables]
    _by_blocks(kernels.kendall, (ranks[0][0], ranks[-1][0], False), len(ranks) == 1, 16 * n, out)
    untied = [(n - tied).sum(axis=1).astype(np.float64) for _, tied in ranks]
    for each in untied:
        kernels.long_roots(each)
    return untied


def _pairwise(variables: list[Floats], method: str, correlate: bool, out: Floats) -> bool:
    """Fill `out`, and return whether a variable was constant in some pair."""
    same, cost = len(variables) == 1, 16 * variables[0].shape[1]
    if method == "pearson":
        pair = variables[0], variables[-1]
        return _by_blocks(kernels.pairwise_pearson, (*pair, correlate), same, cost, out)
    below = [np.where(np.isnan(each), -1, _ranks(each)[0]) for each in variables]
    if method == "spearman":
        return _by_blocks(kernels.pairwise_spearman, (below[0], below[-1]), same, cost, out)
    return _by_blocks(kernels.kendall, (below[0], below[-1], True), same, cost, out)


def _normalise(out: Floats, spreads: list[Floats]) -> None:
    """Turn covariances into correlations."""
    with np.errstate(all="ignore"):
        for first, last in spans(len(out), 2**16 // out.shape[1]):
            rows = out[first:last]
            rows /= spreads[0][first:last, None] * spreads[-1]
            rows.clip(-1, 1, out=rows)
    out[spreads[0] == 0] = out[:, spreads[-1] == 0] = np.nan
    if len(spreads) == 1:
        np.fill_diagonal(out, 1.0)


def _warn_of_constants(
    spreads: list[Floats], variables: list[Floats], inputs: dict[str, Matrix]
) -> None:
    if all(each.all() for each in spreads):
        return
    # R is silent where missing values would have made the same correlations NA.
    whole: list[Any] = [~np.isnan(each).any(axis=1) for each in variables]
    if not (whole[0][1:].any() if len(whole) == 1 else whole[0].any() and whole[1].any()):
        return
    for (name, each), spread in zip(inputs.items(), spreads, strict=True):
        if (flat := spread == 0).any():
            where = f"{each.column(int(flat.argmax()))} of " if len(flat) > 1 else ""
            warn(f"the standard deviation of {where}`{name}` is zero, which gives NA", DataWarning)
            return


def _moments(variables: Floats) -> Floats:
    out = np.empty((3, len(variables)))
    pieces = spans(len(variables), _PIECE // variables.shape[1])
    for_each(lambda span: kernels.moments(variables, *span, out), pieces, "means")
    return out


def _ranks(variables: Floats) -> tuple[Any, Any]:
    """For each value, how many in its row are smaller, and how many are equal. NaN sorts last."""
    below, tied = np.empty((2, *variables.shape), dtype=np.int64)

    def rank(span: tuple[int, int]) -> None:
        part = variables[slice(*span)]
        order = (part.argsort(axis=1) + part.shape[1] * np.arange(len(part))[:, None]).ravel()
        rising = part.ravel()[order]
        is_new = np.append(True, rising[1:] != rising[:-1])
        is_new[:: part.shape[1]] = True
        starts = np.flatnonzero(is_new)
        sizes = np.diff(starts, append=len(order))
        below[slice(*span)].ravel()[order] = np.repeat(starts % part.shape[1], sizes)
        tied[slice(*span)].ravel()[order] = np.repeat(sizes, sizes)

    n = variables.shape[1]
    _in_pieces(rank, spans(len(variables), 2**18 // n), "ranks", 16 * n)
    return below, tied


def _by_blocks(
    kernel: Callable[..., Any], arguments: tuple[Any, ...], same: bool, cost: int, out: Floats
) -> bool:
    """Run a kernel over square blocks of `out`, and return whether any call returned True."""
    side = min(256, math.isqrt(_PIECE // cost) or 1)
    blocks = [
        (*rows, *columns)
        for rows in spans(out.shape[0], side)
        for columns in spans(out.shape[1], side)
        if not same or columns[0] < rows[1]
    ]
    found = []
    _in_pieces(
        lambda block: found.append(kernel(*arguments, same, block, out)), blocks, "cor", cost
    )
    return any(found)


def _in_pieces(work: Callable[[Any], object], pieces: list[Any], title: str, least: int) -> None:
    """`for_each`, where no piece can be cut below `least` products: one variable, or one pair."""
    if least <= _PIECE:
        for_each(work, pieces, title)
    else:
        interruptible(
            lambda stop: for_each(lambda each: stop.is_set() or work(each), pieces, title)
        )
