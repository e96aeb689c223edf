"""The two matrix-vector products of a bidiagonalization step, in one pass over the matrix.

Howell et al. (2008), "Cache efficient bidiagonalization using BLAS 2.5 operators".
"""

from typing import Any

from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.simd import LANES, lane, load, splat, store

_GROUP = 4  # Columns that share each load of the two vectors.


@borrowing_kernel
def reflect_and_gather(
    columns: Any, i: int, u: Any, tau: float, edges: Any, pieces: Any, lines: Any, sums: Any
) -> None:
    """For step `i`, and the columns from edges[piece] to edges[piece + 1] of each piece.

    `columns` holds a column in each row, padded with zeros to whole vectors, and `u` is zero above
    `i`. lines[0] and lines[1] come in as what earlier steps take from u'A and from row i. They
    leave as tau u'A and as row i after the reflection. sums[piece] gets A times that row.
    """
    height = columns.shape[1]
    top = i - i % LANES
    for piece in pieces:
        first, last = edges[piece], edges[piece + 1]
        sums[piece, top:] = 0.0
        w0 = w1 = w2 = w3 = splat(0.0)
        # One group comes from memory while the one before it, still in the cache, is gathered.
        for j in range(first, last + _GROUP, _GROUP):
            a0, a1, a2, a3 = _starts(j, last, height)
            b0, b1, b2, b3 = _starts(max(j - _GROUP, first), last, height)
            s0 = s1 = s2 = s3 = splat(0.0)
            for k in range(top, height, LANES):
                part = load(u, k)
                s0, s1 = s0 + part * load(columns, a0 + k), s1 + part * load(columns, a1 + k)
                s2, s3 = s2 + part * load(columns, a2 + k), s3 + part * load(columns, a3 + k)
                gathered = w0 * load(columns, b0 + k) + w1 * load(columns, b1 + k)
                gathered += w2 * load(columns, b2 + k) + w3 * load(columns, b3 + k)
                store(sums, piece * height + k, load(sums, piece * height + k) + gathered)
            w0 = splat(_reflected(columns, i, j, last, s0, tau, lines))
            w1 = splat(_reflected(columns, i, j + 1, last, s1, tau, lines))
            w2 = splat(_reflected(columns, i, j + 2, last, s2, tau, lines))
            w3 = splat(_reflected(columns, i, j + 3, last, s3, tau, lines))


@step
def _starts(j: int, last: int, height: int) -> tuple[int, int, int, int]:
    """Where a group's columns start. The last column stands in for those beyond it."""
    at, end = j * height, (last - 1) * height
    return min(at, end), min(at + height, end), min(at + 2 * height, end), min(at + 3 * height, end)


@step
def _reflected(columns: Any, i: int, j: int, last: int, sums: Any, tau: float, lines: Any) -> float:
    """Cell (i, j) after the reflection, or 0 beyond the last column."""
    if j >= last:
        return 0.0
    product = 0.0
    for at in range(LANES):
        product += lane(sums, at)
    lines[0, j] = tau * (product - lines[0, j])
    lines[1, j] = columns[j, i] - lines[1, j] - lines[0, j]
    return float(lines[1, j])
