"""The one way in which kernels are compiled: no fast-math, no GIL, and a cache that is safe."""

import os
import sys
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding

from rport._kernels import numba_private, x87
from rport._kernels.fingerprint import fingerprint

HAS_LONG_DOUBLE = binding.get_process_triple().startswith("x86_64") and not os.environ.get(
    "RPORT_NO_LONG_DOUBLE"
)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function that Python calls. It is cached on disk wherever that is possible."""
    compiled = _compile(function, nogil=True, **numba_private.KERNEL, **options)
    numba_private.use_cache(compiled, fingerprint(function))
    if HAS_LONG_DOUBLE and sys.platform == "win32":
        numba_private.wrap_calls(compiled, x87.at_full_precision)
    return compiled


def borrowing_kernel(function: Callable[..., Any]) -> Any:
    """A kernel that allocates nothing, and so counts no references for threads to race on."""
    return kernel(function, **numba_private.NO_REFERENCE_COUNTS)


def step(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call, and let LLVM inline it."""
    return _compile(function, forceinline=True, **numba_private.STEP)


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    if function.__closure__:
        # Machine code is linked by name, so closures that hold different values need their own.
        function.__qualname__ = f"{function.__name__}_{fingerprint(function)}"
    return numba.njit(error_model="numpy", **options)(function)
