"""The arithmetic of covariances and correlations.

`variables` is a list of one table, or two, each with a row for every variable.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import frozen
from rport._core.types import Floats
from rport._kernels import covariance as kernels
from rport._runtime.threads import for_each, spans, thread_count
from rport.stats._covariance_tiles import PIECE, fill_covariances, in_pieces, with_moments

_EXACT_RANKS = 200_000  # Up to here, sums of products of ranks are exact in a double.
_SAFE_EXPONENT = 450  # Squares of numbers from 2^-450 to 2^450 can be added up in a double.
_RANKS_PER_PIECE = 2**18
_RANKING_COPIES = 5  # The values, the counts of smaller and of equal ones, and two steps to ranks.
_RANKING_SCRATCH = 8  # Arrays of a piece's size that a thread holds while it ranks that piece.


def ranking_bytes(n: int, count: int) -> int:
    """The memory that a rank correlation needs for `count` variables of n values."""
    at_one_time = min(n * count, thread_count() * max(n, _RANKS_PER_PIECE))
    return 8 * (_RANKING_COPIES * n * count + _RANKING_SCRATCH * at_one_time)


def rescaled(variables: Floats) -> tuple[Floats, Floats]:
    """Bring variables whose squares would leave the range of doubles near 1, by powers of two."""
    sizes = np.fmax(
        np.fmax.reduce(variables, axis=1, initial=0), -np.fmin.reduce(variables, axis=1, initial=0)
    )
    exponents = np.frexp(sizes)[1] - 1
    units = np.ldexp(1.0, np.where(np.abs(exponents) > _SAFE_EXPONENT, exponents, 0))
    if (units == 1).all():
        return variables, units
    depart("the squares of the values overflow or underflow in R", WHOLE_RESULT, R_FAILS)
    return frozen(variables / units[:, None]), units


def fill_complete(variables: list[Floats], method: str, out: Floats) -> list[Floats]:
    """Fill `out` with covariances, and return the standard deviations of each input."""
    missing: list[Any] = [np.isnan(table).any(axis=1) for table in variables]
    if any(map(np.any, missing)):  # x87 arithmetic is a hundred times slower on NaN.
        variables = [
            frozen(np.where(gone[:, None], 0.0, table))
            for table, gone in zip(variables, missing, strict=True)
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
    return [np.where(gone, np.nan, spread) for spread, gone in zip(spreads, missing, strict=True)]


def _covariances(variables: list[Floats], out: Floats) -> list[Floats]:
    tables = [with_moments(table) for table in variables]
    if len(tables) == 1 and len(out) == 1:
        out[0, 0] = tables[0].variances[0]
    else:
        fill_covariances(tables, out)
    return [table.deviations for table in tables]


def _rank_covariances(variables: list[Floats], out: Floats) -> list[Floats]:
    n = variables[0].shape[1]
    centred = [frozen(below + (tied - n) / 2) for below, tied in map(_ranks, variables)]
    if n > _EXACT_RANKS:
        return _covariances(centred, out)
    for first, last in spans(len(out), 2**32 // (n * out.shape[1] * 16) + 1):
        np.matmul(centred[0][first:last], centred[-1].T, out=out[first:last])
        kernels.divide(out[first:last].ravel(), n - 1)
    return [with_moments(table).deviations for table in centred]


def _kendall_scores(variables: list[Floats], out: Floats) -> list[Floats]:
    n = variables[0].shape[1]
    ranks = [_ranks(table) for table in variables]
    _by_blocks(kernels.kendall, (ranks[0][0], ranks[-1][0], False), len(ranks) == 1, 16 * n, out)
    untied = [(n - tied).sum(axis=1).astype(np.float64) for _, tied in ranks]
    for counts in untied:
        kernels.long_roots(counts)
    return untied


def fill_pairwise(variables: list[Floats], method: str, correlate: bool, out: Floats) -> bool:
    """Fill `out`, and return whether a variable was constant in some pair."""
    same, cost = len(variables) == 1, 16 * variables[0].shape[1]
    if method == "pearson":
        pair = variables[0], variables[-1]
        return _by_blocks(kernels.pairwise_pearson, (*pair, correlate), same, cost, out)
    below = [np.where(np.isnan(table), -1, _ranks(table)[0]) for table in variables]
    if method == "spearman":
        return _by_blocks(kernels.pairwise_spearman, (below[0], below[-1]), same, cost, out)
    return _by_blocks(kernels.kendall, (below[0], below[-1], True), same, cost, out)


def normalize(out: Floats, spreads: list[Floats]) -> None:
    """Turn covariances into correlations."""

    def divide(span: tuple[int, int]) -> None:
        rows = out[slice(*span)]
        rows /= spreads[0][slice(*span), None] * spreads[-1]
        rows.clip(-1, 1, out=rows)

    with np.errstate(all="ignore"):
        for_each(divide, spans(len(out), 2**16 // out.shape[1]), "cor")
    out[spreads[0] == 0] = out[:, spreads[-1] == 0] = np.nan
    if len(spreads) == 1:
        np.fill_diagonal(out, 1.0)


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
    in_pieces(rank, spans(len(variables), _RANKS_PER_PIECE // n), "ranks", 16 * n)
    return below, tied


def _by_blocks(
    kernel: Callable[..., Any], arguments: tuple[Any, ...], same: bool, cost: int, out: Floats
) -> bool:
    """Run a kernel over square blocks of `out`, and return whether any call returned True."""
    side = min(256, math.isqrt(PIECE // cost) or 1)
    blocks = [
        (*rows, *columns)
        for rows in spans(out.shape[0], side)
        for columns in spans(out.shape[1], side)
        if not same or columns[0] < rows[1]
    ]
    found = []
    in_pieces(lambda block: found.append(kernel(*arguments, same, block, out)), blocks, "cor", cost)
    return any(found)
