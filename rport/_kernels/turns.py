"""Threads that share the work of many turns, each of which takes only microseconds.

Each thread has its share, whose data stay in its cache. The leader opens a turn, does share 0, and
then any that an assistant has not begun. So it needs no help, and the result does not depend on
any. Each entry of the board has a cache line of its own.
"""

from typing import Any

from rport._kernels.atomic import atomic_add, atomic_max, atomic_read, atomic_write
from rport._kernels.jit import step

MOST_SHARES = 8
_LINE = 16
DISMISSED, _OPENED, _DONE, _CLAIMED = range(0, 4 * _LINE, _LINE)
BOARD = _CLAIMED + MOST_SHARES * _LINE

_PATIENCE = 2**22  # Looks at the board, which take a millisecond or two.


@step
def open_turn(board: Any, turn: int) -> None:
    atomic_write(board, _DONE, 0)
    atomic_write(board, _OPENED, turn + 1)


@step
def await_turn(board: Any, turn: int) -> bool:
    """Whether the turn has come, and the assistants are still wanted."""
    while not atomic_read(board, DISMISSED):
        if atomic_read(board, _OPENED) > turn:
            return True
    return False


@step
def claim(board: Any, turn: int, share: int) -> bool:
    """Whether this thread is the first to ask for the share in this turn or a later one."""
    return bool(atomic_max(board, _CLAIMED + share * _LINE, turn + 1) <= turn)


@step
def hand_in(board: Any) -> None:
    atomic_add(board, _DONE, 1)


@step
def await_shares(board: Any, shares: int) -> None:
    waited = 0
    while atomic_read(board, _DONE) < shares:
        waited += 1
    if waited > _PATIENCE:  # An assistant lost its CPU, so the machine is busy: go on alone.
        atomic_write(board, DISMISSED, 1)
