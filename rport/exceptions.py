"""rport's errors and warnings, and its record of where it leaves R on purpose."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

_PACKAGE = os.path.dirname(__file__) + os.sep
_departures: ContextVar[list[str] | None] = ContextVar("departures", default=None)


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


def depart(reason: str) -> None:
    """Note that this call gives the right answer where R fails or answers wrongly.

    A reason that begins "R fails", "R stops" or "R cannot" excuses only an error of R's in
    `rport check`, never another answer.
    """
    reasons = _departures.get()
    if reasons is not None:
        reasons.append(reason)


@contextmanager
def departures() -> Iterator[list[str]]:
    """Collect the reasons that calls in the block pass to `depart`."""
    reasons: list[str] = []
    token = _departures.set(reasons)
    try:
        yield reasons
    finally:
        _departures.reset(token)
