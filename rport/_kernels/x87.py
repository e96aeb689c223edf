"""The precision of x86's long double unit, which each thread sets in a control word.

Linux and macOS start a thread at 64 bits, as R needs. Windows starts it at 53, so that a long sum
would round as a sum of doubles does.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic

from rport._kernels import numba_private
from rport._kernels.fingerprint import fingerprint

# 64 bits, rounded to nearest, with no traps (Intel's Software Developer's Manual, volume 1, 8.1.5).
FULL_PRECISION = 0x37F

_WORD = ir.IntType(16)

binding.initialize_native_asmparser()  # For inline assembly.


@intrinsic
def _swap(context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        old, new = builder.alloca(_WORD), builder.alloca(_WORD)
        builder.store(builder.trunc(values[0], _WORD), new)
        signature = ir.FunctionType(ir.VoidType(), [old.type, new.type])
        builder.asm(signature, "fnstcw ($0); fldcw ($1)", "r,r,~{memory}", [old, new], True)
        return builder.zext(builder.load(old), ir.IntType(64))

    return types.int64(types.int64), emit


@numba.njit
def swap_control_word(word: int) -> int:
    """Set this thread's control word, and return the one from before."""
    return _swap(word)


numba_private.use_cache(swap_control_word, fingerprint(swap_control_word.py_func))


def at_full_precision(kernel: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    """Call a kernel at 64 bits, and leave the thread as it was.

    The word is set around the call, since LLVM may move arithmetic past an instruction inside it.
    """
    before = swap_control_word(FULL_PRECISION)
    try:
        return kernel(*arguments, **named)
    finally:
        swap_control_word(before)
