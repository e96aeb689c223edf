"""Covariances and correlations with R's long double sums.

Variables are the rows of C-ordered arrays. A block is (first row, row after the last, first
column, column after the last) of the result. With `same`, x is y and the result is symmetric:
only cells on or below the diagonal are computed, and each is mirrored.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from rport._kernels.extended import extend, narrow, sqrt
from rport._kernels.jit import kernel, step
from rport._kernels.simd import instruction, peek

Block = tuple[int, int, int, int]


@kernel
def covariances(x: Any, x_means: Any, y: Any, y_means: Any, same: bool, out: Any) -> None:
    """Fill the cells that hold NaN. Four sums at a time hide the latency of an 80-bit addition."""
    n = x.shape[1]
    wanted = np.empty(len(y) + 1, np.int64)
    for i in range(len(x)):
        count = 0
        for j in range(i + 1 if same else len(y)):
            wanted[count] = j
            count += out[i, j] != out[i, j]
        for at in range(0, count, 4):
            a, b = wanted[at], wanted[min(at + 1, count - 1)]
            c, d = wanted[min(at + 2, count - 1)], wanted[min(at + 3, count - 1)]
            sum_a = sum_b = sum_c = sum_d = extend(0.0)
            for k in range(n):
                deviation = _deviation(x, x_means, i, k)
                sum_a += deviation * _deviation(y, y_means, a, k)
                sum_b += deviation * _deviation(y, y_means, b, k)
                sum_c += deviation * _deviation(y, y_means, c, k)
                sum_d += deviation * _deviation(y, y_means, d, k)
            freedom = extend(n - 1)
            out[i, a], out[i, b] = narrow(sum_a / freedom), narrow(sum_b / freedom)
            out[i, c], out[i, d] = narrow(sum_c / freedom), narrow(sum_d / freedom)
        if same:
            for j in range(i):
                out[j, i] = out[i, j]


@kernel
def divide(values: Any, divisor: int) -> None:
    """Divide in long double, in place."""
    for k in range(len(values)):
        values[k] = narrow(extend(values[k]) / extend(divisor))


@kernel
def pairwise_pearson(x: Any, y: Any, correlate: bool, same: bool, block: Block, out: Any) -> bool:
    """Each pair on the observations that both have. Returns whether one of them was constant."""
    constant = False
    for i in range(block[0], block[1]):
        for j in range(block[2], min(block[3], i + 1) if same else block[3]):
            u, v = x[i], y[j]
            count = 0
            u_mean = v_mean = products = u_squares = v_squares = extend(0.0)
            for k in range(len(u)):
                if u[k] == u[k] and v[k] == v[k]:
                    count += 1
                    u_mean += extend(u[k])
                    v_mean += extend(v[k])
            if count < 2:
                _put(out, i, j, np.nan, same)
                continue
            u_mean /= extend(count)
            v_mean /= extend(count)
            for k in range(len(u)):
                if u[k] == u[k] and v[k] == v[k]:
                    du, dv = extend(u[k]) - u_mean, extend(v[k]) - v_mean
                    products += du * dv
                    u_squares += du * du
                    v_squares += dv * dv
            freedom = extend(count - 1)
            if not correlate:
                value = narrow(products / freedom)
            elif narrow(u_squares) == 0 or narrow(v_squares) == 0:
                constant, value = True, np.nan
            else:
                spread = sqrt(u_squares / freedom) * sqrt(v_squares / freedom)
                value = _clamped(narrow(products / freedom / spread))
            _put(out, i, j, value, same)
    return constant


@kernel
def pairwise_spearman(x: Any, y: Any, same: bool, block: Block, out: Any) -> bool:
    """Each pair ranked afresh on the observations that both have.

    x and y hold each value's count of smaller values, and -1 for NA.
    """
    n = x.shape[1]
    constant = False
    u_ranks, v_ranks = np.empty(n), np.empty(n)
    for i in range(block[0], block[1]):
        for j in range(block[2], min(block[3], i + 1) if same else block[3]):
            u, v = x[i], y[j]
            count = _centred_ranks(u, v, u_ranks)
            _centred_ranks(v, u, v_ranks)
            products = u_squares = v_squares = extend(0.0)
            for k in range(n):
                if u[k] >= 0 and v[k] >= 0:
                    du, dv = extend(u_ranks[u[k]]), extend(v_ranks[v[k]])
                    products += du * dv
                    u_squares += du * du
                    v_squares += dv * dv
            freedom = extend(count - 1)
            value = _correlation(products / freedom, u_squares / freedom, v_squares / freedom)
            constant |= count > 1 and value != value
            _put(out, i, j, value if count > 1 else np.nan, same)
    return constant


@kernel
def kendall(x: Any, y: Any, correlate: bool, same: bool, block: Block, out: Any) -> bool:
    """Twice the concordant less the discordant pairs, or tau-b, on the shared observations.

    x and y are as for `pairwise_spearman`. Walking through one variable in order while counting
    the other in a Fenwick tree takes n log n steps: Knight (1966), "A computer method for
    calculating Kendall's tau with ungrouped data"; Fenwick (1994), "A new data structure for
    cumulative frequency tables".
    """
    n = x.shape[1]
    constant = False
    order, tree, seen = np.empty(n, np.int64), np.empty(n + 1, np.int64), np.empty(n, np.int64)
    for i in range(block[0], block[1]):
        u = x[i]
        present = _order(u, order, seen)
        for j in range(block[2], min(block[3], i + 1) if same else block[3]):
            v = y[j]
            tree[:] = 0
            seen[:] = 0
            count = score = u_untied = v_untied = start = 0
            while start < present:
                stop = start
                while stop < present and u[order[stop]] == u[order[start]]:
                    rank = v[order[stop]]
                    if rank >= 0:
                        score += 2 * _count_below(tree, rank) + seen[rank] - count
                        u_untied += count
                    stop += 1
                for k in range(start, stop):
                    rank = v[order[k]]
                    if rank >= 0:
                        v_untied += count - seen[rank]
                        seen[rank] += 1
                        count += 1
                        _count_in(tree, rank)
                start = stop
            value = 2.0 * score
            if correlate:
                value = _correlation(extend(value), extend(2 * u_untied), extend(2 * v_untied))
                constant |= count > 1 and value != value
            _put(out, i, j, value if count > 1 else np.nan, same)
    return constant


@kernel
def long_roots(values: Any) -> None:
    """Square roots in long double, in place."""
    for k in range(len(values)):
        values[k] = narrow(sqrt(extend(values[k])))


@intrinsic
def _read_afresh(context: Any) -> Any:
    """Make LLVM read the means again. Held in the x87's eight registers, they push out the sums."""

    def emit(builder: Any) -> None:
        builder.fence("seq_cst", "singlethread")  # This is no instruction.

    return instruction(types.void, emit)


@step
def _deviation(x: Any, means: Any, i: int, k: int) -> Any:
    _read_afresh()
    return extend(peek(x, i * x.shape[1] + k)) - extend(peek(means, i))


@step
def _put(out: Any, i: int, j: int, value: float, same: bool) -> None:
    out[i, j] = value
    if same:
        out[j, i] = value


@step
def _clamped(value: float) -> float:
    return 1.0 if value > 1 else -1.0 if value < -1 else value


@step
def _correlation(covariance: Any, u_variance: Any, v_variance: Any) -> float:
    spread = narrow(sqrt(u_variance)) * narrow(sqrt(v_variance))
    return _clamped(narrow(covariance) / spread) if spread > 0 else np.nan


@step
def _centred_ranks(u: Any, v: Any, ranks: Any) -> int:
    """Fill `ranks`, by u's value, with its mean rank less the middle one; return the count."""
    ranks[:] = 0.0
    count = 0
    for k in range(len(u)):
        if u[k] >= 0 and v[k] >= 0:
            ranks[u[k]] += 1
            count += 1
    below = 0.0
    for k in range(len(u)):
        tied = ranks[k]
        ranks[k] = below + (tied - count) / 2
        below += tied
    return count


@step
def _order(u: Any, order: Any, placed: Any) -> int:
    """Fill `order` with the observations that are present, from the least; return their count."""
    placed[:] = 0
    count = 0
    for k in range(len(u)):
        if u[k] >= 0:
            order[u[k] + placed[u[k]]] = k
            placed[u[k]] += 1
            count += 1
    return count


@step
def _count_below(tree: Any, rank: int) -> int:
    count = 0
    while rank > 0:
        count += peek(tree, rank)
        rank &= rank - 1
    return count


@step
def _count_in(tree: Any, rank: int) -> None:
    rank += 1
    while rank < len(tree):
        tree[rank] += 1
        rank += rank & -rank
