"""Python has one NaN for R's two. `np.nan` marks missing data, and is written NA.

What 0/0 makes on x86-64 has the sign bit set, and is written NaN. On Arm it makes `np.nan` itself,
so code whose arithmetic may give R's NaN passes the result through `mark_nan`.
"""

from typing import Any

import numpy as np

NAN = float(np.copysign(np.nan, -1))


def mark_nan(result: Any, *operands: Any) -> Any:
    """`result`, with R's NaN wherever it is not a number though its `operands` are."""
    is_new = np.isnan(result)
    for operand in operands:
        is_new = is_new & ~np.isnan(operand)
    marked = np.where(is_new, NAN, result)
    return marked if marked.ndim else float(marked)
