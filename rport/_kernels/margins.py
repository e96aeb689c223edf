"""The sums and means of a matrix's rows or columns, in R's long double."""

from typing import Any

from rport._kernels.extended import extend, narrow
from rport._kernels.jit import kernel
from rport._kernels.simd import peek


@kernel
def line_sums(
    x: Any, line_step: int, step: int, length: int, skip_missing: bool, average: bool, out: Any
) -> None:
    """For each line of `length` values that lie `step` apart. A mean takes no second pass."""
    for line in range(len(out)):
        total, count = extend(0.0), 0
        for k in range(length):
            value = peek(x, line * line_step + k * step)
            if value == value:
                total += extend(value)
                count += 1
        if count < length and not skip_missing:
            out[line] = float("nan")
        else:
            out[line] = narrow(total / extend(count) if average else total)
