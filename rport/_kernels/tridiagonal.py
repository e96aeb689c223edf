"""Reduction of a symmetric matrix to tridiagonal form, with one pass over a triangle for each step.

The pass applies the last step's reflection and makes this step's product (Golub and Van Loan,
"Matrix Computations", 8.3.1).
"""

import math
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
def reduce_to_tridiagonal(
    columns: Any,
    vectors: Any,
    out: Any,
    sums: Any,
    board: Any,
    own: int,
    shares: int,
    start: int,
    stop: int,
) -> None:
    """Steps start..stop-1. Step i leaves its reflector in columns[i].

    The lower triangle is read, with the whole of each `LANES` x `LANES` block on the diagonal. With
    the vectors below, the matrix as reduced so far is ``columns - v w' - w v'``. `out` gets the
    diagonal, the one below it, and the taus.
    """
    w = vectors[2]
    pieces, each, leads = len(sums), len(sums) // shares, own == 0
    for i in range(start, stop):
        u, v = vectors[i % 2], vectors[1 - i % 2]
        if leads:
            out[0, i], out[1, i], out[2, i] = _reflect_column(columns[i], i, u, v, w)
            open_turn(board, i)
        elif not await_turn(board, i):
            return
        for share in range(own, shares if leads else own + 1):
            if not claim(board, i, share):
                continue
            for place in range(each):
                piece = piece_at(place, share, each, i)
                first, last = _edge(i, len(u), piece, pieces), _edge(i, len(u), piece + 1, pieces)
                _pass(columns, i, first, last, u, v, w, sums[piece])
            add_up(sums, share * each, (share + 1) * each, 1, i + 1)
            hand_in(board)
        if leads:
            await_shares(board, shares)
            add_up(sums, 0, pieces, each, i + 1)
            _prepare_update(i, out[2, i], u, w, sums[0])


@step
def _edge(i: int, n: int, piece: int, pieces: int) -> int:
    """A piece's first column, such that all have about the same area."""
    groups = n // GROUP - (i + 1) // GROUP
    return n - GROUP * int(groups * math.sqrt((pieces - piece) / pieces))


@step
def _reflect_column(column: Any, i: int, u: Any, v: Any, w: Any) -> tuple[float, float, float]:
    top = floor_to(i, LANES)
    for k in range(top, len(u), LANES):
        pending = load(v, k) * splat(peek(w, i)) + load(w, k) * splat(peek(v, i))
        store(u, k, load(column, k) - pending)
    diagonal = peek(u, i)
    poke(v, i, 0.0)
    poke(w, i, 0.0)
    beta, tau = make_reflector(u, i + 1)
    for k in range(top, len(u), LANES):
        store(column, k, load(u, k))
    return diagonal, beta, tau


@step
def _prepare_update(i: int, tau: float, u: Any, w: Any, product: Any) -> None:
    top = floor_to(i + 1, LANES)
    for k in range(top, len(u), LANES):
        store(w, k, splat(tau) * load(product, k))
    clear_before(w, i + 1)
    overlap = splat(-0.5 * tau * dot(w, u, i + 1))
    for k in range(top, len(u), LANES):
        store(w, k, multiply_add(overlap, load(u, k), load(w, k)))


@step
def _pass(
    columns: Any, i: int, first: int, last: int, u: Any, v: Any, w: Any, product: Any
) -> None:
    """Update columns first..last-1. `product` gets what they and their mirror image add to A u."""
    n = len(u)
    for k in range(floor_to(i + 1, LANES), n, LANES):
        store(product, k, splat(0.0))
    for j in range(first, last, GROUP):
        a0, a1, a2, a3 = j * n, (j + 1) * n, (j + 2) * n, (j + 3) * n
        u0, u1, u2, u3 = negated(u, j)
        v0, v1, v2, v3 = negated(v, j)
        w0, w1, w2, w3 = negated(w, j)
        s0 = s1 = s2 = s3 = splat(0.0)
        top = floor_to(j, LANES)
        for k in range(top, n, LANES):
            now, before, along = load(u, k), load(v, k), load(w, k)
            c0 = updated(columns, a0 + k, before, w0, along, v0)
            c1 = updated(columns, a1 + k, before, w1, along, v1)
            c2 = updated(columns, a2 + k, before, w2, along, v2)
            c3 = updated(columns, a3 + k, before, w3, along, v3)
            s0, s1 = multiply_add(now, c0, s0), multiply_add(now, c1, s1)
            s2, s3 = multiply_add(now, c2, s2), multiply_add(now, c3, s3)
            if k > top:  # The block on the diagonal holds its own mirror image.
                part = multiply_add(c3, u3, multiply_add(c2, u2, multiply_add(c1, u1, c0 * u0)))
                store(product, k, load(product, k) - part)
        for at, sums in enumerate((s0, s1, s2, s3)):
            poke(product, j + at, peek(product, j + at) + total(sums))
