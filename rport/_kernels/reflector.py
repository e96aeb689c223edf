"""What the reductions by Householder reflectors share. Vectors are padded to whole `LANES`."""

import math
from typing import Any

from llvmlite import ir
from numba.extending import intrinsic

from rport._kernels.jit import step
from rport._kernels.numba_private import call_llvm
from rport._kernels.simd import LANES, VECTOR, instruction, lane, load, peek, poke, splat, store

GROUP = 4  # Columns that share each load of the vectors.
TINY = 2.0**-480  # The squares of a shorter vector may have lost terms to underflow.

_MAGNIFIED = 2.0**600


@intrinsic
def multiply_add(context: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, fused if the CPU can do that, as in BLAS."""

    def emit(builder: ir.IRBuilder, *values: Any) -> Any:
        return call_llvm(builder, f"llvm.fmuladd.v{LANES}f64", values[0].type, *values)

    return instruction(VECTOR, emit, VECTOR, VECTOR, VECTOR)


@step
def floor_to(at: int, size: int) -> int:
    return at - at % size


@step
def total(v: Any) -> float:
    low = (lane(v, 0) + lane(v, 4)) + (lane(v, 2) + lane(v, 6))
    return float(low + ((lane(v, 1) + lane(v, 5)) + (lane(v, 3) + lane(v, 7))))


@step
def dot(x: Any, y: Any, first: int) -> float:
    """The inner product of two vectors, one of which is zero before `first`."""
    sums = splat(0.0)
    for k in range(floor_to(first, LANES), len(x), LANES):
        sums = multiply_add(load(x, k), load(y, k), sums)
    return total(sums)


@step
def clear_before(x: Any, first: int) -> None:
    """Clear the entries that the last steps have finished with. Earlier ones are clear already."""
    for k in range(max(first - LANES, 0), first):
        poke(x, k, 0.0)


@step
def add_up(sums: Any, first: int, stop: int, apart: int, top: int) -> None:
    """Add every `apart`-th row of sums[first:stop] into the first, from entry `top` on.

    Rows are added in pairs, then pairs of pairs. So threads that each add up a power of 2 of them
    beforehand change no bit.
    """
    width = sums.shape[1]
    while apart < stop - first:
        for row in range(first, stop, 2 * apart):
            for k in range(row * width + floor_to(top, LANES), (row + 1) * width, LANES):
                store(sums, k, load(sums, k) + load(sums, k + apart * width))
        apart *= 2


@step
def piece_at(place: int, share: int, each: int, turn: int) -> int:
    """Going to and fro over its pieces, a thread starts with what is still in its cache."""
    return share * each + (each - 1 - place if turn % 2 else place)


@step
def make_reflector(x: Any, first: int) -> tuple[float, float]:
    """Overwrite x with the v for which I - tau v v' takes x to beta at `first`, as larfg does.

    v is 0 before `first` and 1 there. Returns beta and tau.
    """
    alpha, unit = peek(x, first), 1.0
    clear_before(x, first + 1)
    squares = dot(x, x, first)
    if squares < TINY**2:
        _multiply(x, first, _MAGNIFIED)
        squares, unit = dot(x, x, first), 1 / _MAGNIFIED
    beta, tau = alpha, 0.0
    if squares:
        beta = -math.copysign(math.hypot(alpha, math.sqrt(squares) * unit), alpha)
        tau = (beta - alpha) / beta
        _multiply(x, first, unit / (alpha - beta))
    poke(x, first, 1.0)
    return beta, tau


@step
def _multiply(x: Any, first: int, factor: float) -> None:
    for k in range(floor_to(first, LANES), len(x), LANES):
        store(x, k, load(x, k) * splat(factor))


@step
def negated(x: Any, j: int) -> tuple[Any, Any, Any, Any]:
    """Minus each of a group's entries, in every lane."""
    return (
        splat(-peek(x, j)),
        splat(-peek(x, j + 1)),
        splat(-peek(x, j + 2)),
        splat(-peek(x, j + 3)),
    )


@step
def updated(matrix: Any, at: int, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Add a b + c d to the cells from offset `at` on, and return them."""
    cells = multiply_add(c, d, multiply_add(a, b, load(matrix, at)))
    store(matrix, at, cells)
    return cells
