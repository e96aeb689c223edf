"""The sums of squares of k-means, each in R's order."""

from typing import Any

import numpy as np

from rport._kernels.centres import TINY, exact_square
from rport._kernels.extended import extend, join, narrow, split
from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.numba_private import compact
from rport._kernels.simd import peek, poke

_ROUNDING = 2.0**-50  # Eight times the share of a sum that one rounding can change.
_SQUARES_PER_TURN = 2**20  # So that Ctrl-C is soon seen.


@step
def explained_squares(run: Any) -> float:
    """The sum of squares of the table, with each row replaced by its centre.

    If the centres are means, this and the sum within clusters add up to the table's own. So of two
    starts, the one that explains more is the better, which is known without reading the table.
    """
    total, width = 0.0, run.centres.shape[1]
    for a in range(len(run.clusters)):
        for at in range(a * width, (a + 1) * width):
            total += run.clusters[a].members * peek(run.centres, at) * peek(run.centres, at)
    return total


@step
def least_to_explain(explained: float, within: float, n: int, p: int, k: int) -> float:
    """A start that explains less than this has a larger sum within clusters, however R rounds.

    A mean is rounded n times, `explained` k p times, and `within` n p times.
    """
    return explained - ((n + k * p) * (explained + within) + n * p * within) * _ROUNDING - TINY


@step
def sort_by_cluster(run: Any, n: int) -> None:
    """List each cluster's rows in order, where the runners-up were, and clear its sum."""
    stop = np.int64(0)
    for a in range(len(run.clusters)):
        run.clusters[a].listed = stop
        stop += np.int64(run.clusters[a].members)
        poke(run.squares, a, 0.0)
    for i in range(n):
        cluster = run.clusters[peek(run.labels, i)]
        poke(run.seconds, cluster.listed, i)
        cluster.listed += 1


@step
def sum_squares(x: Any, run: Any, by_column: bool) -> int:
    """Add some columns of one cluster to its sum of squares, and return the rows' worth done.

    As in R, it is one running sum, which Hartigan-Wong fills by columns and the others by rows.
    """
    p, now = x.shape[1], run.now[0]
    a, first = divmod(now.row, max(p, 1))
    members = np.int64(run.clusters[a].members)
    stop, total = run.clusters[a].listed, peek(run.squares, a)
    last = min(p, first + 1 + _SQUARES_PER_TURN // (members + 1)) if by_column else p
    if by_column:
        for j in range(first, last):
            mean = peek(run.centres, a * run.centres.shape[1] + j)
            for at in range(stop - members, stop):
                gap = peek(x, peek(run.seconds, at) * p + j) - mean
                total += gap * gap
    else:
        for at in range(stop - members, stop):
            total = exact_square(x, np.int64(peek(run.seconds, at)), run.centres, a, total)
    poke(run.squares, a, total)
    now.row += last - first
    return members * (last - first) // max(p, 1)


@borrowing_kernel
@compact
def add_total_squares(x: Any, first: int, last: int, carried: Any) -> None:
    """Carry R's long sum of squares about the long means on through columns first..last-1."""
    n, p = x.shape
    total, ahead = join(carried[0], carried[1]), extend(0.0)
    mean = 0.0
    # An 80-bit addition is slow, so the next column's mean is summed beside this one's squares.
    for j in range(first - 1, last):
        here, following = max(j, first), min(j + 1, last - 1)
        for i in range(n):
            gap = peek(x, i * p + here) - mean
            total += extend(gap * gap if j >= first else 0.0)
            ahead += extend(peek(x, i * p + following))
        mean, ahead = narrow(ahead / extend(n)), extend(0.0)
    carried[0], carried[1] = split(total)
