"""R's NaN, as opposed to its NA, from a kernel's arithmetic on any CPU. See `_core/nan.py`."""

from rport._core.nan import NAN
from rport._kernels.jit import HAS_LONG_DOUBLE, step


@step
def mark_nan(result: float, a: float, b: float) -> float:
    """The `result` of an operation on `a` and `b`, as x86-64 gives it."""
    if HAS_LONG_DOUBLE:  # This is x86-64.
        return result
    return NAN if (result != result) & (a == a) & (b == b) else result
