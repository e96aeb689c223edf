"""Fuzzy analysis (Kaufman and Rousseeuw 1990, "Finding Groups in Data", chapter 4).

With w the memberships to the power r, the objective is the sum over the clusters of
`spread` / (2 `mass`), where `mass` is the sum of w(i), `reach`[i] the sum of w(j) d(i, j), and
`spread` the sum of w(i) w(j) d(i, j). All three are updated as each observation's memberships
change. The search stops on a change in the last bits, so the order of operations is that which
gives R's bits. Arrays have a row per cluster, and rows of zeros up to a multiple of `GROUP`.
"""

from typing import Any

import numpy as np

from rport._kernels.jit import kernel, step
from rport._kernels.simd import LANES, load, peek, poke, prefetch, splat, store

GROUP = 4  # Clusters whose serial sums are taken together, so that their additions overlap.


@kernel
def start_sums(
    square: Any, weight: Any, start: int, stop: int, mass: Any, reach: Any, spread: Any
) -> None:
    """Add the terms of observations start..stop-1."""
    for m in range(start, stop):
        row = square[m]
        for v in range(len(weight)):
            own, to_all, total = weight[v, m], 0.0, spread[v]
            for i in range(len(square)):
                to_all += weight[v, i] * row[i]
                total += weight[v, i] * own * row[i]
            mass[v] += own
            reach[v, m], spread[v] = to_all, total


@step
def _add_multiple(target: Any, at: int, factor: float, source: Any, start: int, n: int) -> None:
    whole = n - n % LANES
    for i in range(0, whole, LANES):
        prefetch(source, start + n + i)
        store(target, at + i, load(target, at + i) + splat(factor) * load(source, start + i))
    for i in range(whole, n):
        poke(target, at + i, peek(target, at + i) + factor * peek(source, start + i))


@step
def _add_serially(square: Any, m: int, weight: Any, v: int, change: Any, spread: Any) -> None:
    """Add to the `spread` of a group of clusters what the change in observation m brings."""
    n = len(square)
    c0, c1, c2, c3 = 2 * change[v], 2 * change[v + 1], 2 * change[v + 2], 2 * change[v + 3]
    s0, s1, s2, s3 = spread[v], spread[v + 1], spread[v + 2], spread[v + 3]
    if c2 != 0 or c3 != 0:
        for i in range(n):
            d = peek(square, m * n + i)
            s0 += peek(weight, v * n + i) * (c0 * d)
            s1 += peek(weight, (v + 1) * n + i) * (c1 * d)
            s2 += peek(weight, (v + 2) * n + i) * (c2 * d)
            s3 += peek(weight, (v + 3) * n + i) * (c3 * d)
    else:
        for i in range(n):
            d = peek(square, m * n + i)
            s0 += peek(weight, v * n + i) * (c0 * d)
            s1 += peek(weight, (v + 1) * n + i) * (c1 * d)
    spread[v], spread[v + 1], spread[v + 2], spread[v + 3] = s0, s1, s2, s3


@kernel
def update(
    square: Any,
    k: int,
    r: float,
    weight: Any,
    start: int,
    stop: int,
    mass: Any,
    reach: Any,
    spread: Any,
) -> None:
    """Give observations start..stop-1 in turn the memberships that are best for the rest."""
    n = len(square)
    share, change = np.empty(k), np.zeros(len(weight))
    for m in range(start, stop):
        total = negative = 0.0
        for v in range(k):
            share[v] = (mass[v] / (reach[v, m] - spread[v] / (2 * mass[v]))) ** (1 / (r - 1))
            total += share[v]
        for v in range(k):
            share[v] /= total
            negative += share[v] if share[v] <= 0 else 0.0
        for v in range(k):
            new = 0.0 if share[v] <= 0 else (share[v] / (1 - negative)) ** r
            change[v] = new - weight[v, m]
            weight[v, m] = new
            mass[v] += change[v]
            _add_multiple(reach, v * n, change[v], square, m * n, n)
        for v in range(0, k, GROUP):
            _add_serially(square, m, weight, v, change, spread)


@kernel
def powers(values: Any, exponent: float, out: Any) -> None:
    """The C library's pow, as in R. numpy has its own on some processors."""
    for v in range(values.shape[0]):
        for i in range(values.shape[1]):
            out[v, i] = values[v, i] ** exponent
