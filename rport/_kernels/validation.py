"""R's vector of distances, read cluster by cluster for the validation indices."""

from typing import Any

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.extended import extend, long_mean, narrow
from rport._kernels.jit import kernel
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
def gather_between(
    d: Any, n: int, members: Any, others: Any, start: int, stop: int, out: Any
) -> None:
    """Row i of `out` gets the distances from ``others[i]`` to the `members`, in rising order."""
    size = len(members)
    for i in range(start, stop):
        other, j = others[i], 0
        while j < size and peek(members, j) < other:
            poke(out, i * size + j, peek(d, row_start(n, peek(members, j)) + other))
            j += 1
        source = row_start(n, other)
        for later in range(j, size):
            poke(out, i * size + later, peek(d, source + peek(members, later)))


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
