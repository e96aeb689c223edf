"""Work on whole rows of a C-ordered matrix: sums along a row, and finding equal rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rport._kernels.jit import borrowing_kernel
from rport._kernels.simd import LANES, MASK, VECTOR, call_llvm, instruction, peek, poke

_I32, _I64 = ir.IntType(32), ir.IntType(64)


def _lanes_below(builder: Any, count: Any) -> Any:
    wide = ir.VectorType(_I64, LANES)
    limit = builder.insert_element(wide(ir.Undefined), count, _I32(0))
    limit = builder.shuffle_vector(limit, limit, ir.VectorType(_I32, LANES)(None))
    return builder.icmp_signed("<", wide(list(range(LANES))), limit)


@intrinsic
def lanes_below(context: Any, count: Any) -> Any:
    """The mask of the first `count` lanes."""
    return instruction(MASK, _lanes_below, types.intp)


@intrinsic
def load_first(context: Any, array: Any, at: Any, count: Any) -> Any:
    """Up to `count` doubles from offset `at`, then zeros. Memory beyond them is not touched."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), VECTOR.llvm.as_pointer())
        mask = _lanes_below(builder, values[2])
        name = f"llvm.masked.load.v{LANES}f64.p0"
        return call_llvm(builder, name, VECTOR.llvm, address, _I32(8), mask, VECTOR.llvm(None))

    return VECTOR(array, types.intp, types.intp), emit


def _across_lanes(combine: Callable[..., Any]) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        width = LANES
        while width := width // 2:
            kind = ir.VectorType(_I32, width)
            low, high = (
                builder.shuffle_vector(vector, vector, kind(list(range(first, first + width))))
                for first in (0, width)
            )
            vector = combine(builder, low, high)
        return builder.extract_element(vector, _I32(0))

    return intrinsic(lambda context, vector: instruction(types.float64, emit, VECTOR))


def _on_bits(name: str, *flags: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        return call_llvm(builder, f"llvm.{name}.i64", _I64, value, *flags)

    return intrinsic(lambda context, value: instruction(types.int64, emit, types.int64))


lane_sum = _across_lanes(ir.IRBuilder.fadd)
lane_min = _across_lanes(lambda to, a, b: to.select(to.fcmp_ordered("<", a, b), a, b))
lowest_bit = _on_bits("cttz", ir.IntType(1)(0))
bit_count = _on_bits("ctpop")


@borrowing_kernel
def mark_first_rows(x: Any, start: int, stop: int, table: Any, first: Any) -> None:
    """Mark each row that equals no earlier one, with an open hash table of 2^b zeros.

    0 equals -0, and NaN equals NaN. A slot holds the row's number and the top of its hash.
    """
    p = x.shape[1]
    for i in range(start, stop):
        code = np.uint64(0)
        for j in range(p):
            word = np.float64(peek(x, i * p + j) + 0.0).view(np.uint64)
            code = (code ^ word ^ (word >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
            code ^= code >> np.uint64(32)
        tag = np.int64(code >> np.uint64(33))
        slot = np.int64(code) & (len(table) - 1)
        new = True
        while new and peek(table, slot):
            if peek(table, slot) >> 32 == tag:
                other = (peek(table, slot) & 0xFFFFFFFF) - 1
                new = False
                for j in range(p):
                    a, b = peek(x, i * p + j), peek(x, other * p + j)
                    new |= a != b and (a == a or b == b)
            slot = (slot + 1) & (len(table) - 1)
        if new:
            poke(table, slot, tag << 32 | (i + 1))
        first[i] = new
