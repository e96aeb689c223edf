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
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from rport._kernels.numba_private import address_of, call_llvm

LANES = 8
ALL_LANES = (1 << LANES) - 1  # As `bits` gives them.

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


def define(operation: Any, kind: Native, result: Native, emit: Callable[..., Any]) -> None:
    """Give a binary operator its meaning for two values of a native type."""
    type_callable(operation)(lambda context: lambda a, b: result if a == b == kind else None)
    lower_builtin(operation, kind, kind)(lambda context, builder, _, values: emit(builder, *values))


def define_arithmetic(kind: Native) -> None:
    for name, llvm_name in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
        for operation in plain_and_in_place(name):
            define(operation, kind, kind, getattr(ir.IRBuilder, llvm_name))


def plain_and_in_place(name: str) -> tuple[Any, Any]:
    """The two operators of a name, such as `+` and `+=` for "add"."""
    return getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")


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
for _operation in plain_and_in_place("and"):
    define(_operation, MASK, MASK, ir.IRBuilder.and_)
for _operation in plain_and_in_place("or"):
    define(_operation, MASK, MASK, ir.IRBuilder.or_)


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


def _prefetch(array: Any, locality: int) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = builder.bitcast(address_of(context, builder, array, *values), _BYTES)
        flags = _I32(0), _I32(locality), _I32(1)
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, *flags)

    return types.void(array, types.intp), emit


@intrinsic
def prefetch(context: Any, array: Any, at: Any) -> Any:
    """Ask for the cache line of offset `at`, which may lie outside the array."""
    return _prefetch(array, 3)


@intrinsic
def prefetch_far(context: Any, array: Any, at: Any) -> Any:
    """`prefetch` into the second-level cache, which can wait for more lines at once.

    Asking 64 lines ahead, this reads scattered lines from memory twice as fast on Zen 4.
    """
    return _prefetch(array, 2)


def in_every_lane(builder: Any, value: Any) -> Any:
    """Within an intrinsic, `splat`."""
    first = builder.insert_element(_DOUBLES(ir.Undefined), value, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, LANES)(None))


@intrinsic
def splat(context: Any, value: Any) -> Any:
    """One number in every lane."""
    return instruction(VECTOR, in_every_lane, types.float64)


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


@intrinsic
def sqrt(context: Any, vector: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        return call_llvm(builder, f"llvm.sqrt.v{LANES}f64", _DOUBLES, vector)

    return instruction(VECTOR, emit, VECTOR)


@type_callable(abs)
def _type_abs(context: Any) -> Any:
    return lambda vector: VECTOR if vector == VECTOR else None


@lower_builtin(abs, VECTOR)
def _abs(context: Any, builder: Any, _: Any, values: Any) -> Any:
    return call_llvm(builder, f"llvm.fabs.v{LANES}f64", _DOUBLES, *values)
