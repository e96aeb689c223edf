"""Work on whole rows of a C-ordered matrix: sums along a row, and finding equal rows."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rport._kernels.jit import borrowing_kernel
from rport._kernels.numba_private import address_of, array_parts, call_llvm
from rport._kernels.simd import LANES, MASK, VECTOR, instruction, peek, poke

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over it: Knuth's multiplier for hashing.


def _lanes_below(builder: Any, count: Any) -> Any:
    wide = ir.VectorType(_I64, LANES)
    limit = builder.insert_element(wide(ir.Undefined), count, _I32(0))
    limit = builder.shuffle_vector(limit, limit, ir.VectorType(_I32, LANES)(None))
    return builder.icmp_signed("<", wide(list(range(LANES))), limit)


@intrinsic
def lanes_below(context: Any, count: Any) -> Any:
    """The mask of the first `count` lanes."""
    return instruction(MASK, _lanes_below, types.intp)


def _vector_at(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    first = address_of(context, builder, kind, array, at)
    return builder.bitcast(first, ir.VectorType(first.type.pointee, LANES).as_pointer())


def _masked_load(builder: Any, address: Any, mask: Any) -> Any:
    name = f"llvm.masked.load.v{LANES}f64.p0"
    return call_llvm(builder, name, VECTOR.llvm, address, _I32(8), mask, VECTOR.llvm(None))


def _load_all(builder: Any, addresses: list[Any], count: Any) -> list[Any]:
    """Up to `count` doubles from each address. A mask is slow with AVX2, so it is for the last."""
    with builder.if_else(builder.icmp_signed(">=", count, _I64(LANES))) as (whole, partial):
        with whole:
            plain, plain_block = [builder.load(at, align=8) for at in addresses], builder.block
        with partial:
            mask = _lanes_below(builder, count)
            masked = [_masked_load(builder, at, mask) for at in addresses]
            masked_block = builder.block
    vectors = [builder.phi(VECTOR.llvm) for _ in addresses]
    for vector, one, other in zip(vectors, plain, masked, strict=True):
        vector.add_incoming(one, plain_block)
        vector.add_incoming(other, masked_block)
    return vectors


def _shuffle(builder: Any, a: Any, b: Any, picks: Iterable[int]) -> Any:
    picks = list(picks)
    return builder.shuffle_vector(a, b, ir.VectorType(_I32, len(picks))(picks))


@intrinsic
def load_first(context: Any, array: Any, at: Any, count: Any) -> Any:
    """Up to `count` doubles from offset `at`, then zeros. Memory beyond them is not touched."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = _vector_at(context, builder, array, *values[:2])
        return _load_all(builder, [address], values[2])[0]

    return VECTOR(array, types.intp, types.intp), emit


@intrinsic
def load_ints(context: Any, array: Any, at: Any) -> Any:
    """Eight integers below 2^31 from a 32-bit array, as doubles."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = _vector_at(context, builder, array, *values)
        return builder.sitofp(builder.load(address, align=4), VECTOR.llvm)

    return VECTOR(array, types.intp), emit


@intrinsic
def store_ints(context: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write what `load_ints` reads."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _vector_at(context, builder, array, *values[:2])
        builder.store(builder.fptosi(values[2], address.type.pointee), address, align=4)

    return types.void(array, types.intp, VECTOR), emit


@intrinsic
def transpose(context: Any, x: Any, rows: Any, first: Any, j: Any, tile: Any, to: Any) -> Any:
    """Write columns j..j+7 of the eight rows from `rows[first]` on to `tile`, from vector `to`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        p = builder.extract_value(array_parts(context, builder, x, values[0]).shape, 1)
        listed = array_parts(context, builder, rows, values[1]).data
        addresses = []
        for lane in range(LANES):
            row = builder.load(builder.gep(listed, [builder.add(values[2], _I64(lane))]))
            at = builder.add(builder.mul(builder.zext(row, _I64), p), values[3])
            addresses.append(_vector_at(context, builder, x, values[0], at))
        lines = _load_all(builder, addresses, builder.sub(p, values[3]))
        for bit in (1, 2, 4):  # Swap this bit of the row's number with that of the column's.
            low = [LANES + lane - bit if lane & bit else lane for lane in range(LANES)]
            lines = [
                _shuffle(builder, lines[at & ~bit], lines[at | bit], (k + (at & bit) for k in low))
                for at in range(LANES)
            ]
        out = _vector_at(context, builder, tile, values[4], builder.mul(values[5], _I64(LANES)))
        for at, line in enumerate(lines):
            builder.store(line, builder.gep(out, [_I64(at)]), align=8)

    return types.void(x, rows, types.intp, types.intp, tile, types.intp), emit


def _fold(combine: Callable[..., Any], builder: Any, vector: Any) -> Any:
    for half in (4, 2, 1):
        low, high = (_shuffle(builder, vector, vector, range(at, at + half)) for at in (0, half))
        vector = combine(builder, low, high)
    return builder.extract_element(vector, _I32(0))


@intrinsic
def lane_sum(context: Any, vector: Any) -> Any:
    """The sum of the lanes, taken in halves."""
    return instruction(types.float64, partial(_fold, ir.IRBuilder.fadd), VECTOR)


@intrinsic
def lane_max(context: Any, vector: Any) -> Any:
    """The largest of the lanes, if none is NaN."""

    def larger(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), b, a)

    return instruction(types.float64, partial(_fold, larger), VECTOR)


def _on_bits(name: str, *flags: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        return call_llvm(builder, f"llvm.{name}.i64", _I64, value, *flags)

    return intrinsic(lambda context, value: instruction(types.int64, emit, types.int64))


lowest_bit = _on_bits("cttz", ir.IntType(1)(0))
leading_zeros = _on_bits("ctlz", ir.IntType(1)(0))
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
            code = (code ^ word ^ (word >> np.uint64(29))) * _GOLDEN_RATIO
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
