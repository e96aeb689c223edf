"""Between R's vector of distances and a square matrix, in strips that stay in the cache."""

from typing import Any

from rport._kernels.dist import row_start
from rport._kernels.jit import kernel
from rport._kernels.simd import peek, poke

_STRIP = 24


@kernel
def fold(
    square: Any, row_step: int, column_step: int, n: int, start: int, stop: int, out: Any
) -> None:
    """Copy columns start..stop-1 of the lower triangle."""
    for first in range(start, stop, _STRIP):
        for top in range(first, n, _STRIP):
            for i in range(first, min(first + _STRIP, stop)):
                at = row_start(n, i)
                for j in range(max(top, i + 1), min(top + _STRIP, n)):
                    poke(out, at + j, peek(square, j * row_step + i * column_step))


@kernel
def unfold(values: Any, start: int, stop: int, square: Any) -> None:
    """Fill rows start..stop-1 of the symmetric matrix."""
    n = len(square)
    for first in range(0, stop, _STRIP):
        for i in range(start, stop):
            for j in range(first, min(first + _STRIP, i)):
                poke(square, i * n + j, peek(values, row_start(n, j) + i))
    for i in range(start, stop):
        at = row_start(n, i)
        poke(square, i * n + i, 0.0)
        for j in range(i + 1, n):
            poke(square, i * n + j, peek(values, at + j))
