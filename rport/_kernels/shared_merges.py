"""The merges of `hclust.py`, with each one's updates shared between threads.

The updates are independent, and go on a board as shares. The leading thread does every share that
no other has taken, so it needs no help and the result does not depend on any.
"""

from typing import Any

from rport._kernels.atomic import atomic_add, atomic_read, atomic_write
from rport._kernels.hclust import (
    coefficients,
    look_again,
    merging_kernel,
    update_earlier,
    update_later,
)
from rport._kernels.jit import borrowing_kernel, step

# The places on the board. The counters that threads race on have a cache line each.
SHARES, _I, _J, _BEFORE, RUNNING, _OPEN, _DONE, BOARD = 0, 1, 2, 3, 8, 16, 24, 32
LEAST_SHARES = 2  # The slots before the pair's second one, and those after it.
_PATIENCE = 2**20  # Looks at the board, about a millisecond's worth, before help is given up.


@borrowing_kernel
def _take_shares(d: Any, count: int, method: int, slots: Any, board: Any) -> None:
    """Do shares of the merge on the board until none is left to take."""
    while atomic_read(board, _OPEN) > 0:
        left = atomic_add(board, _OPEN, -1)
        if left <= 0:
            return
        i, j, before, shares = board[_I], board[_J], board[_BEFORE], board[SHARES]
        terms = coefficients(method, slots.nearest[i], slots.size[i], slots.size[j])
        if left == 1:
            update_later(d, count, method, slots, i, j, terms)
        else:
            start = before * (shares - left) // (shares - 1)
            stop = before * (shares - left + 1) // (shares - 1)
            listed = update_earlier(d, method, slots, i, j, terms, start, stop)
            look_again(d, count, slots, start, listed)
        atomic_add(board, _DONE, 1)


@borrowing_kernel
def assist(d: Any, count: int, method: int, slots: Any, board: Any) -> None:
    """Take shares of the merges that `agglomerate` makes on another thread, while RUNNING."""
    while atomic_read(board, RUNNING):
        _take_shares(d, count, method, slots, board)


@step
def _update_together(
    d: Any, count: int, method: int, slots: Any, i: int, j: int, terms: Any, before: int, board: Any
) -> int:
    """Put a merge on the board and see it done. No slot is left stale."""
    board[_I], board[_J], board[_BEFORE], board[_DONE] = i, j, before, 0
    atomic_write(board, _OPEN, board[SHARES])
    _take_shares(d, count, method, slots, board)
    waited = 0
    while atomic_read(board, _DONE) < board[SHARES]:
        waited += 1
    if waited > _PATIENCE:  # An assistant lost its CPU, so the machine is busy: go on alone.
        board[SHARES] = LEAST_SHARES
        atomic_write(board, RUNNING, 0)
    return 0


agglomerate = merging_kernel(_update_together)
