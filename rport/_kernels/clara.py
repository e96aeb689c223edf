"""Clustering large applications (Kaufman and Rousseeuw 1990, "Finding Groups in Data", ch. 3).

Every sum runs over the observations or the variables in order, as R's do, since their rounding
breaks R's ties. The inner loops run over candidates or rows, which are independent.
"""

from typing import Any

import numpy as np

from rport._kernels.jit import kernel, step
from rport._kernels.simd import LANES, bits, load, peek, poke, prefetch, splat, sqrt, store, where

EUCLIDEAN, MANHATTAN, JACCARD = range(3)
WIDE = 4 * LANES  # Rows that `assign_plain` takes at once.
_ONE_ROOT = 2.0**-50  # Squares further apart than this share have different roots.
_BLOCK = 256  # Rows that stay in the cache while every medoid is tried.


@kernel
def build(square: Any, ceiling: float, medoids: Any) -> None:
    """Add, for each place in `medoids`, the one that lowers the total most: the last on a tie."""
    n = len(square)
    nearest, gain = np.empty(n), np.empty(n)
    for j in range(n):
        nearest[j] = ceiling
    for count in range(len(medoids)):
        for h in range(n):
            gain[h] = 0.0
        for j in range(n):
            row, own = square[j], nearest[j]
            for h in range(n):
                gain[h] += max(own - row[h], 0.0)
        for i in range(count):
            gain[medoids[i]] = -1.0
        best = 0
        for h in range(n):
            if gain[h] >= gain[best]:
                best = h
        medoids[count] = best
        for j in range(n):
            nearest[j] = min(nearest[j], square[best, j])


@kernel
def swap(square: Any, medoids: Any, like_pam: bool) -> bool:
    """Make the swap that lowers the total most, if any does. `medoids` is sorted beforehand.

    When an observation loses its medoid, pam lets it choose between the candidate and its second
    medoid. Unless `like_pam`, R's clara gives it the second medoid if that ties with the first, and
    else the candidate. Of the rules tried, only this one gave R's medoids on tied tables.
    """
    n, k = len(square), len(medoids)
    change = np.zeros((k, n))
    for j in range(n):
        row, first, second = square[j], np.inf, np.inf
        for medoid in medoids:
            second = min(second, max(row[medoid], first))
            first = min(first, row[medoid])
        for i in range(k):
            sums = change[i]
            is_own = row[medoids[i]] == first
            if is_own and not like_pam and second == first:
                continue
            fallback = first if not is_own else second if like_pam else np.inf
            for h in range(n):
                sums[h] += min(row[h], fallback) - first
    for medoid in medoids:
        for i in range(k):
            change[i, medoid] = 0.0
    least, leaving, entering = 0.0, -1, -1
    for h in range(n):
        for i in range(k):
            if change[i, h] < least:
                least, leaving, entering = change[i, h], i, h
    if leaving >= 0:
        medoids[leaving] = entering
    return leaving >= 0


@kernel
def _measure(
    columns: Any,
    centre: Any,
    metric: int,
    stretch: int,
    first: int,
    count: int,
    total: Any,
    used: Any,
) -> None:
    """The distances of `count` rows from `centre`, in `total`. Euclidean ones are squared."""
    p = len(columns)
    for j in range(count):
        total[j] = used[j] = 0.0
    for variable in range(p):
        values, own = columns[variable, first : first + count], centre[variable]
        if metric == JACCARD:
            for j in range(count):
                total[j] += min(values[j], own)
                used[j] += max(values[j], own)
        elif stretch:
            for j in range(count):
                gap = abs(values[j] - own)
                term = gap * gap if metric == EUCLIDEAN else gap
                total[j] += term if gap == gap else 0.0
                used[j] += gap == gap
        elif metric == EUCLIDEAN:
            for j in range(count):
                total[j] += (values[j] - own) * (values[j] - own)
        else:
            for j in range(count):
                total[j] += abs(values[j] - own)
    if metric == JACCARD:
        for j in range(count):
            total[j] = 1 - total[j] / used[j] if used[j] else 0.0
    elif stretch:
        for j in range(count):
            factor = p / used[j] if stretch > 0 else used[j] / p
            total[j] = total[j] * factor if used[j] else np.inf


@kernel
def distances(columns: Any, metric: int, stretch: int, start: int, stop: int, square: Any) -> None:
    """Fill rows start..stop-1 of the matrix of distances. The arguments are as for `assign`."""
    p, n = columns.shape
    centre, used = np.empty(p), np.empty(n)
    for i in range(start, stop):
        for variable in range(p):
            centre[variable] = columns[variable, i]
        row = square[i]
        _measure(columns, centre, metric, stretch, np.int64(0), n, row, used)
        if metric == EUCLIDEAN:
            for j in range(n):
                row[j] = np.sqrt(row[j])


@kernel
def assign(
    columns: Any,
    centres: Any,
    metric: int,
    stretch: int,
    by_roots: bool,
    start: int,
    stop: int,
    owner: Any,
    nearest: Any,
) -> None:
    """For rows start..stop-1, the first nearest of `centres` and the distance to it.

    `columns` has a row per variable. `stretch` is 0 for a table without NA. Otherwise a sum over
    some of the variables is multiplied (1) or divided (-1) by the inverse of their share. A row
    that shares no variable with any centre gets an infinite distance. Euclidean distances are
    compared by their squares, unless `by_roots`: two squares can have the same root.
    """
    total, used = np.empty(_BLOCK), np.empty(_BLOCK)
    for first in range(start, stop, _BLOCK):
        count = min(_BLOCK, stop - first)
        least, best = nearest[first : first + count], owner[first : first + count]
        for j in range(count):
            least[j], best[j] = np.inf, 0
        for i in range(len(centres)):
            _measure(columns, centres[i], metric, stretch, first, count, total, used)
            for j in range(count):
                is_nearer = total[j] < least[j]
                if is_nearer and by_roots:
                    is_nearer = np.sqrt(total[j]) < np.sqrt(least[j])
                best[j] = i if is_nearer else best[j]
                least[j] = min(least[j], total[j])
        if metric == EUCLIDEAN:
            for j in range(count):
                least[j] = np.sqrt(least[j])


@step
def _term(values: Any, own: Any, squared: bool) -> Any:
    gap = values - own
    return gap * gap if squared else abs(gap)


@step
def _keep_nearer(total: Any, i: int, at: int, nearest: Any, owner: Any) -> int:
    """Give the rows that are nearer to centre i to it. Returns the lanes in which it may tie."""
    least = load(nearest, at)
    store(owner, at, where(total < least, splat(i), load(owner, at)))
    store(nearest, at, min(total, least))
    return bits(abs(total - least) <= total * splat(_ONE_ROOT))


@kernel
def assign_plain(
    columns: Any,
    centres: Any,
    squared: bool,
    by_roots: bool,
    start: int,
    stop: int,
    owner: Any,
    nearest: Any,
) -> bool:
    """`assign` without NA, for a multiple of `WIDE` rows. Returns whether any may tie."""
    p, n = columns.shape
    best, least, ties = np.zeros(WIDE), np.empty(WIDE), 0
    for first in range(start, stop, WIDE):
        for j in range(0, WIDE, LANES):
            store(least, j, splat(np.inf))
            for variable in range(p):
                prefetch(columns, variable * n + first + 2 * WIDE + j)
        for i in range(len(centres)):
            a = b = c = d = splat(0.0)
            for variable in range(p):
                at, own = variable * n + first, splat(peek(centres, i * p + variable))
                a += _term(load(columns, at), own, squared)
                b += _term(load(columns, at + LANES), own, squared)
                c += _term(load(columns, at + 2 * LANES), own, squared)
                d += _term(load(columns, at + 3 * LANES), own, squared)
            if by_roots:
                a, b, c, d = sqrt(a), sqrt(b), sqrt(c), sqrt(d)
            ties |= _keep_nearer(a, i, 0, least, best) | _keep_nearer(b, i, LANES, least, best)
            ties |= _keep_nearer(c, i, 2 * LANES, least, best)
            ties |= _keep_nearer(d, i, 3 * LANES, least, best)
        for j in range(0, WIDE, LANES):
            found = load(least, j)
            store(nearest, first + j, sqrt(found) if squared and not by_roots else found)
        for j in range(WIDE):
            poke(owner, first + j, np.int64(peek(best, j)))
    return ties != 0


@kernel
def tally(owner: Any, nearest: Any, sizes: Any, farthest: Any, sums: Any, firsts: Any) -> None:
    """Each medoid's number of rows, their largest and their total distance, and its first row."""
    for j in range(len(owner)):
        i = peek(owner, j)
        if peek(sizes, i) == 0:
            poke(firsts, i, j)
        poke(sizes, i, peek(sizes, i) + 1)
        poke(farthest, i, max(peek(farthest, i), peek(nearest, j)))
        poke(sums, i, peek(sums, i) + peek(nearest, j))


@kernel
def serial_sum(values: Any) -> float:
    total = 0.0
    for value in values:
        total += value
    return total
