"""R's long double: x86's 80-bit float, with a 64-bit significand.

``extend(x)`` widens a double, ``+ - * /`` and ``sqrt`` work on the result, and ``narrow`` rounds
to a double. ``split`` and ``join`` store one as two doubles. On x86-64 these are the CPU's own
instructions. Elsewhere `soft_extended` does the same rounding in software.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rport._kernels import soft_extended
from rport._kernels.jit import HAS_LONG_DOUBLE, kernel, step
from rport._kernels.simd import Native, call_llvm, define_arithmetic, instruction


class _Float80(ir.Type):
    null = "zeroinitializer"

    def _to_string(self) -> str:
        return "x86_fp80"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Float80)

    def __hash__(self) -> int:
        return hash(_Float80)


_EXTENDED = Native("rport_extended", _Float80())
define_arithmetic(_EXTENDED)


@intrinsic
def _extend(context: Any, x: Any) -> Any:
    return instruction(_EXTENDED, lambda builder, x: builder.fpext(x, _Float80()), types.float64)


@intrinsic
def _narrow(context: Any, x: Any) -> Any:
    def emit(builder: Any, x: Any) -> Any:
        return builder.fptrunc(x, ir.DoubleType())

    return instruction(types.float64, emit, _EXTENDED)


@intrinsic
def _sqrt(context: Any, x: Any) -> Any:
    def emit(builder: Any, x: Any) -> Any:
        return call_llvm(builder, "llvm.sqrt.f80", _Float80(), x)

    return instruction(_EXTENDED, emit, _EXTENDED)


sqrt = _sqrt if HAS_LONG_DOUBLE else soft_extended.sqrt
extend = _extend if HAS_LONG_DOUBLE else soft_extended.extend
narrow = _narrow if HAS_LONG_DOUBLE else soft_extended.narrow


@step
def split(x: Any) -> tuple[float, float]:
    """Two doubles whose sum is `x`, if `x` lies within the range of doubles."""
    high = narrow(x)
    return high, narrow(x - extend(high)) if high - high == 0 else 0.0


@step
def join(high: float, low: float) -> Any:
    return extend(high) + extend(low)


@kernel
def long_sum(values: Any) -> float:
    """R's ``sum`` of a vector."""
    total = extend(0.0)
    for value in values:
        total += extend(value)
    return narrow(total)


@kernel
def long_mean(values: Any) -> float:
    """R's ``mean`` of a vector, which corrects the first estimate by a second pass."""
    count = extend(len(values))
    total = extend(0.0)
    for value in values:
        total += extend(value)
    mean = total / count
    if narrow(mean) - narrow(mean) == 0:
        total = extend(0.0)
        for value in values:
            total += extend(value) - mean
        mean += total / count
    return narrow(mean)
