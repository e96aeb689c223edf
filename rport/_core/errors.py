"""rport's errors and warnings, and its record of where it leaves R on purpose."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import NamedTuple

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


class RWarning(UserWarning):
    """The base of every warning that rport gives.

    Each points at the caller's own line. ``warnings.simplefilter("error", r.RWarning)`` turns them
    all into errors, as ``options(warn = 2)`` does in R.
    """


class ConvergenceWarning(RWarning):
    """An algorithm stopped early, or left a cluster empty.

    The result is still returned, as in R. The message names the limit that was reached.
    """


class DataWarning(RWarning):
    """Something in the data was skipped, or made part of the result NaN.

    R warns on the same input, unless the warning is an `ExtraWarning`.
    """


class ExtraWarning(DataWarning):
    """A warning on input where R stays silent, such as a constant column in `scale`.

    Comparisons with R pass over it.
    """


class RefusedError(ValueError):
    """R accepts this input and can answer wrongly without saying so.

    Two inputs whose labels are in different orders are one example. The message gives the reason,
    and what to pass instead.
    """


class TooLargeError(MemoryError, ValueError):
    """The job cannot fit in the memory that the process may use.

    It is raised before the work starts, with the size that is needed and a way round. The limit is
    the least of the machine's available memory, the room in the process's control group, and its
    ``ulimit -v`` and ``ulimit -d``. ``r.options(memory=...)`` sets another.
    """


# Jobs hold their warnings here for the caller, since `warnings.catch_warnings` is not thread-safe.
held_warnings: ContextVar[list[tuple[str, type[RWarning]]] | None] = ContextVar(
    "held_warnings", default=None
)


def warn(message: str, category: type[RWarning] = RWarning) -> None:
    """Give a warning that points at the first line outside rport."""
    if (held := held_warnings.get()) is not None:
        held.append((message, category))
        return
    level = 2
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)


WHOLE_RESULT = "the whole result"
"""For `depart`: the result has no components, or the departure changes them all."""
R_FAILS = "R's error"
"""For `depart`: R stops with an error, where rport answers."""


class Departure(NamedTuple):
    """A place where rport leaves R on purpose, and what that may change."""

    reason: str
    components: tuple[str, ...]


_departures: ContextVar[list[Departure] | None] = ContextVar("departures", default=None)


def depart(reason: str, component: str, *components: str) -> None:
    """Note that this call gives the right answer where R fails or answers wrongly.

    Name each component that then differs, by R's name, or give `WHOLE_RESULT` or `R_FAILS`.
    ``rport check`` excuses a difference in those alone.
    """
    noted = _departures.get()
    if noted is not None:
        noted.append(Departure(reason, (component, *components)))


@contextmanager
def departures() -> Iterator[list[Departure]]:
    """Collect the departures of the calls in the block."""
    noted: list[Departure] = []
    token = _departures.set(noted)
    try:
        yield noted
    finally:
        _departures.reset(token)
