"""The one way in which kernels are compiled: no fast-math, no GIL, and a cache that is safe."""

import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
from llvmlite import binding
from numba.core.caching import FunctionCache

HAS_LONG_DOUBLE = binding.get_process_triple().startswith("x86_64") and not os.environ.get(
    "RPORT_NO_LONG_DOUBLE"
)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function that Python calls. It is cached on disk wherever that is possible."""
    _name_variant(function)
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    with suppress(RuntimeError):  # No folder is writable.
        compiled._cache = _Cache(function)
    return compiled


def borrowing_kernel(function: Callable[..., Any]) -> Any:
    """A kernel that allocates nothing, and so counts no references for threads to race on."""
    return kernel(function, _nrt=False)


def step(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call, and let LLVM inline it."""
    _name_variant(function)
    return numba.njit(
        error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )(function)


def _name_variant(function: Callable[..., Any]) -> None:
    """Name a closure by the constants and steps that it holds, so that each has its own cache."""
    if function.__closure__:
        held = [cell.cell_contents for cell in function.__closure__]
        names = [getattr(each, "__qualname__", each) for each in held]
        function.__qualname__ = f"{function.__name__}_{zlib.crc32(repr(names).encode()):x}"


class _Cache(FunctionCache):
    """numba's own cache misses a change to a callee in another file."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        used = sorted(_modules_used(self._py_func.__module__, set()))
        source = b"".join(Path(str(sys.modules[name].__file__)).read_bytes() for name in used)
        return signature, codegen.magic_tuple(), zlib.crc32(source), HAS_LONG_DOUBLE

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs a compilation, not the result.
            super().save_overload(signature, data)


def _modules_used(name: str, found: set[str]) -> set[str]:
    found.add(name)
    for value in vars(sys.modules[name]).values():
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        if str(home).startswith(f"{__package__}.") and home not in found:
            _modules_used(home, found)
    return found
