"""Sums of the distances within clusters, without storing them."""

import math
from typing import Any

from rport._kernels.jit import borrowing_kernel
from rport._kernels.rows import lane_sum, lanes_below, load_first
from rport._kernels.simd import LANES, lane, peek, splat, sqrt, where


@borrowing_kernel
def sum_to_later_rows(
    columns: Any, ends: Any, exponent: float, start: int, stop: int, out: Any
) -> None:
    """For row i, the sum of distance^exponent to rows i+1..ends[i]-1. `columns` is p x n."""
    p, n = columns.shape
    for i in range(start, stop):
        total, powers = splat(0.0), 0.0
        for other in range(i + 1, ends[i], LANES):
            left = ends[i] - other
            squares = splat(0.0)
            for j in range(p):
                gap = load_first(columns, j * n + other, left) - splat(peek(columns, j * n + i))
                squares += gap * gap
            if exponent == 1:
                total += sqrt(where(lanes_below(left), squares, splat(0.0)))
            else:
                for at in range(min(left, LANES)):
                    powers += math.sqrt(lane(squares, at)) ** exponent
        out[i] = lane_sum(total) + powers
