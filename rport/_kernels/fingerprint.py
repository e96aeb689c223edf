"""A hash of all that a kernel's machine code depends on, apart from argument types and the CPU.

It holds no path and no time, so that copies of the same source share their compiled code.
"""

import os
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.extending import is_jitted

from rport._kernels.cache import digest

_SETTINGS_THAT_CHANGE_NO_CODE = ("NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS", "NUMBA_THREADING_LAYER")

_COMPILER = digest(
    sys.implementation.cache_tag,
    getattr(sys, "abiflags", ""),
    [library.__version__ for library in (numba, llvmlite, np)],
    sorted(
        (name, value)
        for name, value in os.environ.items()
        if name.startswith("NUMBA_") and name not in _SETTINGS_THAT_CHANGE_NO_CODE
    ),
)


def fingerprint(function: Callable[..., Any]) -> str:
    """Call this as the function is defined: an upgrade may later change the files under it."""
    held = [_describe(cell.cell_contents) for cell in function.__closure__ or ()]
    return digest(_COMPILER, _describe(function), function.__code__.co_firstlineno, held)


def _describe(value: Any) -> object:
    """A function by its name and source, and a constant by its value."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.tolist()
    if isinstance(value, tuple):
        return [_describe(item) for item in value]
    if hasattr(value, "__qualname__"):
        home = str(value.__module__)
        is_library = home.partition(".")[0] in ("builtins", "math", "numpy", "None")
        return home, value.__qualname__, None if is_library else _module_digest(home)
    return repr(value)


@cache
def _module_digest(name: str) -> str:
    """A module's source and constants, with those of the modules whose compiled code it uses."""
    module: Any = sys.modules[name]
    constants, imported = {}, set()
    for key, value in vars(module).items():
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        is_compiled = str(home).startswith(f"{__package__}.") or is_jitted(value)
        if is_compiled and home != name:
            imported.add(home)
        elif isinstance(value, int | float | np.number | np.ndarray | tuple):
            constants[key] = _describe(value)  # It may come from any module, or the environment.
    source = module.__loader__.get_data(module.__file__)
    return digest(source, constants, [_module_digest(home) for home in sorted(imported)])
