"""Catching what a port prints, one result at a time, in R's layout and without wrapping."""

import builtins
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from types import FrameType
from typing import Any, TextIO

import numpy as np
import pandas as pd

from rport._core.options import options
from rport.base.printing import print_text
from rport.check.port.run import Printed, Step

_WIDEST = 10_000
_MOST_VALUES = 2**31 - 1
_ALL_DIGITS = 15
_TABLES = (pd.DataFrame, pd.Series, np.ndarray)


class _Catcher(io.TextIOBase):
    """Standard output. What one line of the port writes in one go is one result."""

    def __init__(self, out: TextIO, locate: Callable[[FrameType], Step]) -> None:
        self.printed: list[Printed] = []
        self._out, self._locate = out, locate

    def write(self, text: str) -> int:
        last = self.printed[-1] if self.printed else None
        if last and not last.text.endswith("\n"):
            last.text += text
        elif text.strip():
            step = self._locate(sys._getframe(1))
            self.printed.append(Printed(step.place, step.text, text))
        return self._out.write(text)

    def flush(self) -> None:
        self._out.flush()


@contextmanager
def catching_prints(locate: Callable[[FrameType], Step]) -> Iterator[list[Printed]]:
    """`locate` finds the port's own code, from a frame that it led to."""
    pythons_print = builtins.print
    catcher = _Catcher(sys.stdout, locate)

    def print_as_r(*given: Any, **how: Any) -> None:
        if how.get("file") in (None, catcher):  # What the port writes to files stays as it is.
            given = tuple(map(_as_r_prints, given))
            given = ((how.pop("sep", None) or " ").join(map(str, given)),)
        pythons_print(*given, **how)

    builtins.print = print_as_r
    try:
        with redirect_stdout(catcher), options(width=_WIDEST, max_print=_MOST_VALUES):
            yield catcher.printed
    finally:
        builtins.print = pythons_print


def _as_r_prints(value: Any) -> Any:
    """pandas and NumPy would leave rows out, count them from 0, and show fewer digits."""
    if isinstance(value, _TABLES):
        with suppress(TypeError, ValueError):  # R has no such table.
            return print_text(value, _ALL_DIGITS)
    return value
