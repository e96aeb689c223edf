"""R's vector of distances, read cluster by cluster for the validation indices.

`order` has the rows cluster by cluster, each cluster's in rising order, and cluster c is
``order[edges[c] : edges[c + 1]]``. The distances between clusters are listed in one table for each
cluster, from ``starts[c]`` on: it has a column for each member, and a row for each later row.
"""

from typing import Any

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.extended import extend, long_mean, narrow, sqrt
from rport._kernels.jit import kernel, step
from rport._kernels.simd import peek, poke


@kernel
def gather_within(d: Any, n: int, members: Any, start: int, stop: int, out: Any) -> None:
    """Rows start..stop-1 of the vector of distances among `members`, which are in rising order."""
    size = len(members)
    for i in range(start, stop):
        source, target = row_start(n, members[i]), row_start(size, i)
        for j in range(i + 1, size):
            poke(out, target + j, peek(d, source + peek(members, j)))


@kernel
def list_between(
    d: Any, order: Any, codes: Any, edges: Any, starts: Any, start: int, stop: int, out: Any
) -> None:
    """List the distances that `d` keeps with the rows ``order[start:stop]``, reading each once."""
    for place in range(start, stop):
        row = order[place]
        own, source = codes[row], row_start(len(order), row)
        for other in range(len(starts) - 1):
            if other == own:
                continue
            first, other_step, own_step = _block(edges, starts, own, other)
            target = first + (place - edges[own]) * own_step - edges[other] * other_step
            for at in range(edges[other + 1] - 1, edges[other] - 1, -1):
                if peek(order, at) < row:
                    break
                poke(out, target + at * other_step, peek(d, source + peek(order, at)))


@kernel
def mean_to_others(listed: Any, edges: Any, starts: Any, own: int, nearest: Any) -> float:
    """R's ``mean`` of the distances from the members of cluster `own` to all other rows.

    Each member's least distance lowers `nearest`: in row 1 for the last cluster, else in row 0.
    """
    k, size = len(edges) - 1, edges[own + 1] - edges[own]
    count, mean = extend(size * (edges[k] - size)), extend(0.0)
    for _ in range(2):  # The second pass corrects the first.
        total = extend(0.0)
        for other in range(k):
            if other == own:
                continue
            first, other_step, own_step = _block(edges, starts, own, other)
            least = edges[own] + (other == k - 1) * edges[k]
            for i in range(edges[other + 1] - edges[other]):
                for j in range(size):
                    value = peek(listed, first + i * other_step + j * own_step)
                    total += extend(value) - mean
                    poke(nearest, least + j, min(value, peek(nearest, least + j)))
        mean += total / count
    return narrow(mean)


@step
def _block(edges: Any, starts: Any, own: int, other: int) -> tuple[int, int, int]:
    """Where two clusters' distances start, and the steps to the other's and the own next row."""
    earlier, later = min(own, other), max(own, other)
    width = edges[earlier + 1] - edges[earlier]
    first = starts[earlier] + (edges[later] - edges[earlier + 1]) * width
    return (first, width, 1) if own < other else (first, 1, width)


@kernel
def two_group_moments(values: Any, n_first: int) -> tuple[float, float, float]:
    """What R's ``cor`` divides, for `values` and a vector of `n_first` zeros followed by ones.

    That is the covariance and the two standard deviations. The vector is never made, and the sums
    of one pass run side by side, which takes a third of the time of `cor`.
    """
    count, total = extend(len(values)), extend(0.0)
    for value in values:
        total += extend(value)
    mean, share = total / count, extend(len(values) - n_first) / count
    groups = values[:n_first], values[n_first:]
    total = flags = extend(0.0)
    for flag in range(2):
        offset = extend(flag) - share
        for value in groups[flag]:
            total += extend(value) - mean
            flags += offset
    centre, flag_centre = narrow(mean + total / count), narrow(share + flags / count)
    products = squares = flags = extend(0.0)
    for flag in range(2):
        offset = extend(flag) - extend(flag_centre)
        for value in groups[flag]:
            deviation = extend(value) - extend(centre)
            products += deviation * offset
            squares += deviation * deviation
            flags += offset * offset
    freedom = extend(len(values) - 1)
    return (
        narrow(products / freedom),
        narrow(sqrt(squares / freedom)),
        narrow(sqrt(flags / freedom)),
    )


@kernel
def run_means(values: Any, edges: Any, out: Any) -> None:
    """R's ``mean`` of each run of values from one edge to the next."""
    for run in range(len(out)):
        out[run] = long_mean(values[edges[run] : edges[run + 1]])


@kernel
def sum_of_squares(values: Any) -> float:
    """R's ``sum(values^2)``."""
    total = extend(0.0)
    for value in values:
        total += extend(value * value)
    return narrow(total)


@kernel
def extremes(d: Any, codes: Any, start: int, stop: int) -> tuple[float, float]:
    """The least distance between clusters and the greatest within one, in rows start..stop-1.

    Both are NA if a distance is.
    """
    n, least, greatest = len(codes), np.inf, 0.0
    for i in range(start, stop):
        source, own = row_start(n, i), codes[i]
        for j in range(i + 1, n):
            value = peek(d, source + j)
            is_within = peek(codes, j) == own
            # Few distances are new extremes, so that this branch is well predicted.
            if (is_within & (value > greatest)) | ((not is_within) & (value < least)):
                if is_within:
                    greatest = value
                else:
                    least = value
            if value != value:
                return np.nan, np.nan
    return least, greatest
