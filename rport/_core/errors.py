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
    """The base of every warning that rport gives."""


class ConvergenceWarning(RWarning):
    """An algorithm stopped early, or left a cluster empty."""


class DataWarning(RWarning):
    """Something in the data was skipped, or made part of the result NaN."""


class ExtraWarning(DataWarning):
    """A warning on input where R stays silent. Comparisons with R pass over it."""


class RefusedError(ValueError):
    """R accepts this input and answers wrongly. The message gives the reason."""


class TooLargeError(MemoryError, ValueError):
    """The job cannot fit in the memory that the process may use."""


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
