"""Sequentially consistent access to an int64 array, for threads that share one kernel's work."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from rport._kernels.numba_private import address_of


@intrinsic
def atomic_read(context: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load_atomic(address_of(context, builder, array, *values), "seq_cst", 8)

    return types.int64(array, types.intp), emit


def _exchange(operation: str) -> Any:
    def typed(context: Any, array: Any, at: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            address = address_of(context, builder, array, *values[:2])
            return builder.atomic_rmw(operation, address, values[2], "seq_cst")

        return types.int64(array, types.intp, types.int64), emit

    return intrinsic(typed)


# Each returns the value from before.
atomic_add = _exchange("add")
atomic_max = _exchange("max")
atomic_write = _exchange("xchg")
