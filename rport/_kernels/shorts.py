"""Sums of products of 16-bit integers, thirty-two at a time.

A sum has sixteen lanes. It is exact in 32 bits for a short run, and goes on in single precision.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rport._kernels.numba_private import address_of
from rport._kernels.simd import LANES, VECTOR, Native, define, instruction, plain_and_in_place

WIDTH = 32
RUN = 8 * WIDTH  # So many products of numbers up to `MOST` put less than 2^31 in each lane.
MOST = 11585

SUMS = WIDTH // 2
_I32 = ir.IntType(32)
_SHORTS = ir.VectorType(ir.IntType(16), WIDTH)
WHOLES = Native("rport_wholes", ir.VectorType(_I32, SUMS))
SINGLES = Native("rport_singles", ir.VectorType(ir.FloatType(), SUMS))
for _operation in plain_and_in_place("add"):
    define(_operation, WHOLES, WHOLES, ir.IRBuilder.add)
    define(_operation, SINGLES, SINGLES, ir.IRBuilder.fadd)


@intrinsic
def zeros(context: Any) -> Any:
    return instruction(WHOLES, lambda builder: WHOLES.llvm(None))


@intrinsic
def as_singles(context: Any, wholes: Any) -> Any:
    return instruction(
        SINGLES, lambda builder, wholes: builder.sitofp(wholes, SINGLES.llvm), WHOLES
    )


@intrinsic
def products(context: Any, x: Any, x_at: Any, y: Any, y_at: Any) -> Any:
    """The products of the int16 from two offsets on, added in pairs: one instruction on x86."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        def widened(kind: Any, array: Any, at: Any) -> Any:
            first = address_of(context, builder, kind, array, at)
            shorts = builder.load(builder.bitcast(first, _SHORTS.as_pointer()), align=2)
            return builder.sext(shorts, ir.VectorType(_I32, WIDTH))

        each = builder.mul(widened(x, *values[:2]), widened(y, *values[2:]))
        picks = (WHOLES.llvm(list(range(first, WIDTH, 2))) for first in (0, 1))
        return builder.add(*(builder.shuffle_vector(each, each, pick) for pick in picks))

    return WHOLES(x, types.intp, y, types.intp), emit


@intrinsic
def store_shorts(context: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write eight whole doubles to an array of int16."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        first = address_of(context, builder, array, *values[:2])
        kind = ir.VectorType(first.type.pointee, LANES)
        shorts = builder.fptosi(values[2], kind)
        builder.store(shorts, builder.bitcast(first, kind.as_pointer()), align=2)

    return types.void(array, types.intp, VECTOR), emit


def _singles_at(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    first = address_of(context, builder, kind, array, _I32(0))
    return builder.gep(builder.bitcast(first, SINGLES.llvm.as_pointer()), [row])


@intrinsic
def keep(context: Any, sums: Any, row: Any, singles: Any) -> Any:
    """Write a row of a float32 array that has `SUMS` columns."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _singles_at(context, builder, sums, *values[:2]), align=4)

    return types.void(sums, types.intp, SINGLES), emit


@intrinsic
def row_totals(context: Any, sums: Any, first: Any) -> Any:
    """The totals of eight rows that `keep` wrote, as doubles. Each is rounded four times."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        def fold(left: Any, right: Any, half: int, count: int) -> Any:
            """Add the second `half` lanes of each run to its first, in left and then right."""
            low = [at for at in range(2 * SUMS) if not at & half][:count]
            picks = (ir.VectorType(_I32, count)([at + by for at in low]) for by in (0, half))
            return builder.fadd(*(builder.shuffle_vector(left, right, pick) for pick in picks))

        top = _singles_at(context, builder, sums, *values)
        rows = [builder.load(builder.gep(top, [_I32(at)]), align=4) for at in range(LANES)]
        for half in (8, 4, 2):
            rows = [fold(rows[at], rows[at + 1], half, SUMS) for at in range(0, len(rows), 2)]
        return builder.fpext(fold(rows[0], rows[0], 1, LANES), VECTOR.llvm)

    return VECTOR(sums, types.intp), emit
