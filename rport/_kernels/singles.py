"""Sixteen single-precision numbers as one value, for estimates whose error the caller bounds.

Their last bits may differ between CPUs, so they must never reach a result.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rport._kernels.numba_private import address_of, call_llvm
from rport._kernels.simd import LANES, VECTOR, Native, instruction

WIDTH = 16
_I32 = ir.IntType(32)
SINGLES = Native("rport_singles", ir.VectorType(ir.FloatType(), WIDTH))


@intrinsic
def zeros(context: Any) -> Any:
    return instruction(SINGLES, lambda builder: SINGLES.llvm(None))


@intrinsic
def load_singles(context: Any, array: Any, at: Any) -> Any:
    """Sixteen items from offset `at` of a contiguous array of float32 or int16."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = address_of(context, builder, array, *values)
        address = builder.bitcast(first, ir.VectorType(first.type.pointee, WIDTH).as_pointer())
        items = builder.load(address, align=2)
        return items if array.dtype == types.float32 else builder.sitofp(items, SINGLES.llvm)

    return SINGLES(array, types.intp), emit


@intrinsic
def store_narrow(context: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write eight doubles to an array of float32, or of int16 if they are whole and fit."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        first = address_of(context, builder, array, *values[:2])
        kind = ir.VectorType(first.type.pointee, LANES)
        convert = builder.fptrunc if array.dtype == types.float32 else builder.fptosi
        builder.store(convert(values[2], kind), builder.bitcast(first, kind.as_pointer()), align=2)

    return types.void(array, types.intp, VECTOR), emit


@intrinsic
def multiply_add(context: Any, a: Any, b: Any, total: Any) -> Any:
    """a * b + total, with one rounding or two, whichever is quicker."""

    def emit(builder: Any, *values: Any) -> Any:
        return call_llvm(builder, f"llvm.fmuladd.v{WIDTH}f32", SINGLES.llvm, *values)

    return instruction(SINGLES, emit, SINGLES, SINGLES, SINGLES)


@intrinsic
def sum_each(context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Eight doubles, of which the first four are the sums of these values' lanes."""

    def emit(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
        def fold(left: Any, right: Any, half: int, count: int) -> Any:
            """Add the second `half` lanes of each run to its first, in left and then right."""
            low = [at for at in range(2 * WIDTH) if not at & half][:count]
            picks = (ir.VectorType(_I32, count)([at + by for at in low]) for by in (0, half))
            return builder.fadd(*(builder.shuffle_vector(left, right, pick) for pick in picks))

        fours = fold(fold(a, b, 8, WIDTH), fold(c, d, 8, WIDTH), 4, WIDTH)
        twos = fold(fours, fours, 2, WIDTH)
        return builder.fpext(fold(twos, twos, 1, LANES), VECTOR.llvm)

    return instruction(VECTOR, emit, SINGLES, SINGLES, SINGLES, SINGLES)
