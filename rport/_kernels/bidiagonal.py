"""Reduction to bidiagonal form, with one pass over the matrix for each step.

The pass applies the last step's two reflections and makes both of this step's products. Howell et
al. (2008), "Cache efficient bidiagonalization using BLAS 2.5 operators".
"""

from typing import Any

from rport._kernels.jit import borrowing_kernel, step
from rport._kernels.reflector import (
    GROUP,
    add_up,
    clear_before,
    dot,
    floor_to,
    make_reflector,
    multiply_add,
    negated,
    piece_at,
    total,
    updated,
)
from rport._kernels.simd import LANES, load, peek, poke, splat, store
from rport._kernels.turns import await_shares, await_turn, claim, hand_in, open_turn


@borrowing_kernel
def reduce_to_bidiagonal(
    columns: Any,
    rows: Any,
    tall: Any,
    wide: Any,
    out: Any,
    sums: Any,
    board: Any,
    own: int,
    shares: int,
    start: int,
    stop: int,
) -> None:
    """Steps start..stop-1. Step i leaves its reflectors in columns[i] and rows[i].

    With the vectors below, the matrix as reduced so far is ``columns.T - last_u y' - x v'``. `out`
    gets the diagonal, the one above it, and the left and the right taus.
    """
    x, y, v = tall[2], wide[0], wide[1]
    pieces, each, leads = len(sums), len(sums) // shares, own == 0
    for i in range(start, stop):
        u, last_u = tall[i % 2], tall[1 - i % 2]
        if leads:
            out[0, i], out[2, i] = _reflect_column(columns[i], i, u, last_u, x, y, v)
            open_turn(board, i)
        elif not await_turn(board, i):
            return
        done = (i + 1) // GROUP
        groups = len(columns) // GROUP - done
        for share in range(own, shares if leads else own + 1):
            if not claim(board, i, share):
                continue
            for place in range(each):
                piece = piece_at(place, share, each, i)
                first = GROUP * (done + groups * piece // pieces)
                last = GROUP * (done + groups * (piece + 1) // pieces)
                _pass(columns, i, first, last, out[2, i], u, last_u, x, y, v, sums[piece])
            add_up(sums, share * each, (share + 1) * each, 1, i)
            hand_in(board)
        if leads:
            await_shares(board, shares)
            add_up(sums, 0, pieces, each, i)
            if i + 1 < len(rows):
                out[1, i], out[3, i] = _reflect_row(columns, i, u, x, y, v, sums[0])
                for k in range(floor_to(i, LANES), len(v), LANES):
                    store(rows, i * len(v) + k, load(v, k))


@step
def _reflect_column(
    column: Any, i: int, u: Any, last_u: Any, x: Any, y: Any, v: Any
) -> tuple[float, float]:
    top = floor_to(i, LANES)
    for k in range(top, len(u), LANES):
        pending = load(last_u, k) * splat(peek(y, i)) + load(x, k) * splat(peek(v, i))
        store(u, k, load(column, k) - pending)
    poke(y, i, 0.0)
    poke(v, i, 0.0)
    beta, tau = make_reflector(u, i)
    for k in range(top, len(u), LANES):
        store(column, k, load(u, k))
    return beta, tau


@step
def _reflect_row(
    columns: Any, i: int, u: Any, x: Any, y: Any, v: Any, product: Any
) -> tuple[float, float]:
    """The pass multiplied by the row, and v is a multiple of that row less beta in one place."""
    alpha = peek(v, i + 1)
    beta, tau = make_reflector(v, i + 1)
    weight = splat(tau / (alpha - beta) if tau else 0.0)
    overlap = splat(tau * dot(y, v, i + 1))
    for k in range(floor_to(i, LANES), len(u), LANES):
        part = load(product, k) - splat(beta) * load(columns, (i + 1) * len(u) + k)
        store(x, k, weight * part - overlap * load(u, k))
    clear_before(x, i + 1)
    return beta, tau


@step
def _pass(
    columns: Any,
    i: int,
    first: int,
    last: int,
    tau: float,
    u: Any,
    last_u: Any,
    x: Any,
    y: Any,
    v: Any,
    product: Any,
) -> None:
    """Update columns first..last-1. Then y is tau u'A, v is row i, and `product` is A times it."""
    height, top = len(u), floor_to(i, LANES)
    for k in range(top, height, LANES):
        store(product, k, splat(0.0))
    for j in range(first, last, GROUP):
        a0, a1, a2, a3 = j * height, (j + 1) * height, (j + 2) * height, (j + 3) * height
        y0, y1, y2, y3 = negated(y, j)
        v0, v1, v2, v3 = negated(v, j)
        s0 = s1 = s2 = s3 = splat(0.0)
        for k in range(top, height, LANES):
            now, before, along = load(u, k), load(last_u, k), load(x, k)
            s0 = multiply_add(now, updated(columns, a0 + k, before, y0, along, v0), s0)
            s1 = multiply_add(now, updated(columns, a1 + k, before, y1, along, v1), s1)
            s2 = multiply_add(now, updated(columns, a2 + k, before, y2, along, v2), s2)
            s3 = multiply_add(now, updated(columns, a3 + k, before, y3, along, v3), s3)
        w0 = _reflected(columns, i, j, tau * total(s0), y, v)
        w1 = _reflected(columns, i, j + 1, tau * total(s1), y, v)
        w2 = _reflected(columns, i, j + 2, tau * total(s2), y, v)
        w3 = _reflected(columns, i, j + 3, tau * total(s3), y, v)
        for k in range(height - LANES, top - 1, -LANES):  # The last rows are still in the cache.
            part = multiply_add(w0, load(columns, a0 + k), load(product, k))
            part = multiply_add(w1, load(columns, a1 + k), part)
            part = multiply_add(w2, load(columns, a2 + k), part)
            store(product, k, multiply_add(w3, load(columns, a3 + k), part))


@step
def _reflected(columns: Any, i: int, j: int, taken: float, y: Any, v: Any) -> Any:
    """Cell (i, j) after the reflection, in every lane. A finished column counts as zeros."""
    if j > i:
        poke(y, j, taken)
        poke(v, j, peek(columns, j * columns.shape[1] + i) - taken)
    return splat(peek(v, j))
