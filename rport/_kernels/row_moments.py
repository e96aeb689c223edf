"""R's ``sum``, ``mean`` and ``var`` of parts of rows, three rows at a time.

The three hide the latency of an 80-bit addition, and with their means they fill the x87's stack.
"""

from typing import Any

from rport._kernels.extended import extend, narrow, sqrt
from rport._kernels.jit import HAS_LONG_DOUBLE, borrowing_kernel, step
from rport._kernels.numba_private import compact
from rport._kernels.simd import peek

ROWS = 3 if HAS_LONG_DOUBLE else 1  # An emulated addition has no latency to hide.
# R takes the plain mean of integers, and corrects that of doubles by a second pass.
SUM, PLAIN_MEAN, MEAN, VARIANCE, DEVIATION = range(5)


@borrowing_kernel
@compact
def row_moments(x: Any, first: int, last: int, edges: Any, out: Any) -> None:
    """Fill `out[moment, row, part]` for rows first..last-1, with as many moments as fit.

    Part j of a row runs from `edges[j]` to `edges[j + 1]`. A deviation is rounded only once.
    """
    for i in range(first, last, ROWS):
        rows = i, min(i + ROWS // 2, last - 1), min(i + ROWS - 1, last - 1)
        for part in range(len(edges) - 1):
            span = edges[part], edges[part + 1]
            count, zero = extend(span[1] - span[0]), extend(0.0)
            a, b, c = _sums(x, rows, span, (zero, zero, zero), False)
            _put(out, SUM, rows, part, a, b, c)
            a, b, c = a / count, b / count, c / count
            _put(out, PLAIN_MEAN, rows, part, a, b, c)
            if len(out) > MEAN:
                d, e, f = _sums(x, rows, span, (a, b, c), False)
                a, b, c = (
                    _corrected(a, d / count),
                    _corrected(b, e / count),
                    _corrected(c, f / count),
                )
                _put(out, MEAN, rows, part, a, b, c)
            if len(out) > VARIANCE:
                means = extend(narrow(a)), extend(narrow(b)), extend(narrow(c))
                a, b, c = _sums(x, rows, span, means, True)
                freedom = count - extend(1.0)
                a, b, c = a / freedom, b / freedom, c / freedom
                _put(out, VARIANCE, rows, part, a, b, c)
                _put(out, DEVIATION, rows, part, sqrt(a), sqrt(b), sqrt(c))


@step
def _sums(x: Any, rows: Any, span: Any, means: Any, squared: bool) -> Any:
    n = x.shape[1]
    a = b = c = extend(0.0)
    for k in range(span[0], span[1]):
        a += _term(peek(x, rows[0] * n + k), means[0], squared)
        if HAS_LONG_DOUBLE:
            b += _term(peek(x, rows[1] * n + k), means[1], squared)
            c += _term(peek(x, rows[2] * n + k), means[2], squared)
    return (a, b, c) if HAS_LONG_DOUBLE else (a, a, a)


@step
def _term(value: float, mean: Any, squared: bool) -> Any:
    deviation = extend(value) - mean
    return deviation * deviation if squared else deviation


@step
def _corrected(mean: Any, correction: Any) -> Any:
    return mean + correction if narrow(mean) - narrow(mean) == 0 else mean


@step
def _put(out: Any, moment: int, rows: Any, part: int, a: Any, b: Any, c: Any) -> None:
    out[moment, rows[0], part] = narrow(a)
    out[moment, rows[1], part] = narrow(b)
    out[moment, rows[2], part] = narrow(c)
