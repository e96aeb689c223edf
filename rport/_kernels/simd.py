"""Eight doubles as one value, for kernels that give each lane its own pair, row or centre.

Every operation is IEEE's, lane by lane, so a lane holds the bits that a scalar loop would give.
LLVM splits the vector to fit the CPU. `+ - * /`, `abs`, `min`, `max` and comparisons work on
vectors; a comparison gives a mask for `where` and `bits`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from rport._kernels.numba_private import address_of, call_llvm

LANES = 8

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_I32 = ir.IntType(32)
_BYTES = ir.IntType(8).as_pointer()


class Native(types.Type):
    """A numba type that is one LLVM value."""

    def __init__(self, name: str, llvm: ir.Type) -> None:
        super().__init__(name)
        self.llvm = llvm


@register_model(Native)
class _NativeModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Native) -> None:
        super().__init__(manager, kind, kind.llvm)


VECTOR = Native("rport_vector", _DOUBLES)
MASK = Native("rport_mask", ir.VectorType(ir.IntType(1), LANES))


def instruction(result: Any, emit: Callable[..., Any], *operands: Any) -> Any:
    """An intrinsic's signature and code, from a function of an LLVM builder and the operands."""
    return result(*operands), lambda context, builder, _, values: emit(builder, *values)


def define(operation: Any, kind: Any, result: Any, emit: Callable[..., Any]) -> None:
    """Give a binary operator, or several, its meaning for two values of a native type."""

    @intrinsic
    def lowered(context: Any, a: Any, b: Any) -> Any:
        return instruction(result, emit, kind, kind)

    for each in operation if isinstance(operation, tuple) else (operation,):
        overload(each)(lambda a, b: (lambda a, b: lowered(a, b)) if a == b == kind else None)


def define_arithmetic(kind: Native) -> None:
    define((operator.add, operator.iadd), kind, kind, ir.IRBuilder.fadd)
    define((operator.sub, operator.isub), kind, kind, ir.IRBuilder.fsub)
    define((operator.mul, operator.imul), kind, kind, ir.IRBuilder.fmul)
    define((operator.truediv, operator.itruediv), kind, kind, ir.IRBuilder.fdiv)


def _comparison(symbol: str) -> Callable[..., Any]:
    compare = ir.IRBuilder.fcmp_unordered if symbol == "!=" else ir.IRBuilder.fcmp_ordered
    return lambda builder, a, b: compare(builder, symbol, a, b)


_less = _comparison("<")
define_arithmetic(VECTOR)
for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    define(getattr(operator, _name), VECTOR, MASK, _comparison(_symbol))
define(min, VECTOR, VECTOR, lambda builder, a, b: builder.select(_less(builder, b, a), b, a))
define(max, VECTOR, VECTOR, lambda builder, a, b: builder.select(_less(builder, a, b), b, a))
define((operator.and_, operator.iand), MASK, MASK, ir.IRBuilder.and_)
define((operator.or_, operator.ior), MASK, MASK, ir.IRBuilder.or_)


@intrinsic
def load(context: Any, array: Any, at: Any) -> Any:
    """The eight doubles from offset `at` of a contiguous array's memory."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = address_of(context, builder, array, *values)
        return builder.load(builder.bitcast(address, _DOUBLES.as_pointer()), align=8)

    return VECTOR(array, types.intp), emit


@intrinsic
def store(context: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write eight doubles at offset `at` of a contiguous array's memory."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = address_of(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, _DOUBLES.as_pointer()), align=8)

    return types.void(array, types.intp, VECTOR), emit


@intrinsic
def peek(context: Any, array: Any, at: Any) -> Any:
    """The item at offset `at` of a contiguous array's memory, with no test for a negative index."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(address_of(context, builder, array, *values))

    return array.dtype(array, types.intp), emit


@intrinsic
def poke(context: Any, array: Any, at: Any, value: Any) -> Any:
    """Write the item that `peek` reads."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], address_of(context, builder, array, *values[:2]))

    return types.void(array, types.intp, array.dtype), emit


@intrinsic
def prefetch(context: Any, array: Any, at: Any) -> Any:
    """Ask for the cache line of offset `at`, which may lie outside the array."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = builder.bitcast(address_of(context, builder, array, *values), _BYTES)
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))

    return types.void(array, types.intp), emit


@intrinsic
def splat(context: Any, value: Any) -> Any:
    """One number in every lane."""

    def emit(builder: Any, value: Any) -> Any:
        first = builder.insert_element(_DOUBLES(ir.Undefined), value, _I32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_I32, LANES)(None))

    return instruction(VECTOR, emit, types.float64)


@intrinsic
def lane(context: Any, vector: Any, at: Any) -> Any:
    """The number in one lane."""
    return instruction(types.float64, ir.IRBuilder.extract_element, VECTOR, types.intp)


@intrinsic
def where(context: Any, mask: Any, a: Any, b: Any) -> Any:
    """`a` in the lanes of the mask, `b` in the others."""
    return instruction(VECTOR, ir.IRBuilder.select, MASK, VECTOR, VECTOR)


@intrinsic
def bits(context: Any, mask: Any) -> Any:
    """A mask as an integer, with lane 0 in the lowest bit."""

    def emit(builder: Any, mask: Any) -> Any:
        return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))

    return instruction(types.int64, emit, MASK)


def _lanewise(name: str) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        return call_llvm(builder, f"llvm.{name}.v{LANES}f64", _DOUBLES, vector)

    return intrinsic(lambda context, vector: instruction(VECTOR, emit, VECTOR))


@intrinsic
def power(context: Any, base: Any, exponent: Any) -> Any:
    """The C library's `pow`, lane by lane."""

    def emit(builder: Any, *values: Any) -> Any:
        return call_llvm(builder, f"llvm.pow.v{LANES}f64", _DOUBLES, *values)

    return instruction(VECTOR, emit, VECTOR, VECTOR)


@intrinsic
def fused(context: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c with one rounding, for vectors or doubles. It is for finding a product's error."""

    def emit(builder: Any, *values: Any) -> Any:
        suffix = f"v{LANES}f64" if a == VECTOR else "f64"
        return call_llvm(builder, f"llvm.fma.{suffix}", values[0].type, *values)

    return instruction(a, emit, a, a, a)


@intrinsic
def with_lane(context: Any, vector: Any, value: Any, at: Any) -> Any:
    """The vector with one lane replaced."""
    return instruction(VECTOR, ir.IRBuilder.insert_element, VECTOR, types.float64, types.intp)


sqrt = _lanewise("sqrt")
_magnitude = _lanewise("fabs")
overload(abs)(lambda x: (lambda x: _magnitude(x)) if x == VECTOR else None)
