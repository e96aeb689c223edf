"""Passing over `clara`'s samples that are no better than the best, without a return to Python.

Each step is that of `rport.cluster.clara`, which takes over at any sample that needs more.
"""

from typing import Any

import numpy as np

from rport._kernels.clara import EUCLIDEAN, WIDE, assign_plain, build, distances, serial_sum, swap
from rport._kernels.jit import kernel, step

_MOST_SWAPS = 100  # Rounding can make the swaps go round for ever.


@step
def _draw(uniforms: Any, used: int, medoids: Any, n: int, rows: Any, drawn: Any) -> int:
    """Fill `rows` as `Sampler.draw` does. Returns the uniforms used so far, or -1 for too few."""
    k, size = len(medoids), len(rows)
    draws_rest = 2 * size > n
    wanted, count = n - size + k if draws_rest else size, 0
    while count < wanted:
        if count < k:
            row = medoids[count]
        elif used == len(uniforms):
            return -1
        else:
            row = np.int64(n * uniforms[used])
            used += 1
        place = 0
        for at in range(count):
            place += drawn[at] < row
        if place == count or drawn[place] != row:
            for at in range(count, place, -1):
                drawn[at] = drawn[at - 1]
            drawn[place] = row
            count += 1
    if not draws_rest:
        for at in range(size):
            rows[at] = drawn[at]
        return used
    passed = kept = 0
    for row in range(n):
        is_kept = passed == wanted or drawn[passed] != row
        passed += not is_kept
        for medoid in medoids:
            is_kept |= medoid == row
        if is_kept:
            rows[kept] = row
            kept += 1
    return used


@step
def _find_medoids(square: Any, places: Any, like_pam: bool) -> bool:
    """As `sample_medoids`. Returns False where that has more to do."""
    largest = 0.0
    for i in range(len(square)):
        for j in range(i):
            largest = max(largest, square[i, j])
    if largest == np.inf:
        return False
    build(square, 1.1 * largest + 1, places)
    for _ in range(_MOST_SWAPS):
        for i in range(1, len(places)):
            for j in range(i, 0, -1):
                if places[j - 1] > places[j]:
                    places[j - 1], places[j] = places[j], places[j - 1]
        if not swap(square, places, like_pam):
            return True
    return False


@kernel
def count_no_better(
    columns: Any,
    metric: int,
    size: int,
    like_pam: bool,
    best: Any,
    least: float,
    uniforms: Any,
    most: int,
) -> tuple[int, Any]:
    """How many samples in a row do not beat the medoids `best`, and how many uniforms they take.

    `least` is the total distance to those medoids. `columns` has a row per variable, at least
    `WIDE` observations and no NA.
    """
    (p, n), k = columns.shape, len(best)
    rows, places = np.empty(size, np.int64), np.empty(k, np.int64)
    drawn = np.empty(size + k, np.int64)
    sample, square, centres = np.empty((p, size)), np.empty((size, size)), np.empty((k, p))
    owner, nearest = np.empty(n, np.int64), np.empty(n)
    zero, used = np.int64(0), np.int64(0)
    for passed in range(most):
        after = _draw(uniforms, used, best, n, rows, drawn)
        if after < 0:
            return passed, used
        for variable in range(p):
            for at in range(size):
                sample[variable, at] = columns[variable, rows[at]]
        distances(sample, metric, zero, zero, size, square)
        if not _find_medoids(square, places, like_pam):
            return passed, used
        is_new = False
        for i in range(k):
            is_new |= rows[places[i]] != best[i]
            for variable in range(p):
                centres[i, variable] = sample[variable, places[i]]
        if is_new:
            squared, by_roots = metric == EUCLIDEAN, np.bool_(False)
            assign_plain(columns, centres, squared, by_roots, zero, n - n % WIDE, owner, nearest)
            assign_plain(columns, centres, squared, by_roots, n - WIDE, n, owner, nearest)
            if not least <= serial_sum(nearest) < np.inf:
                return passed, used
        used = after
    return most, used
