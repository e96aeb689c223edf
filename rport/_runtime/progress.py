"""A progress bar for long work, shown only on a terminal or in a notebook."""

import sys
import threading
import time
from typing import Any, Self

DELAY = 2.0  # Seconds of work before a bar appears.


class Progress:
    """``with Progress("dist", total) as progress: progress.advance(done)``, from any thread."""

    __slots__ = ("_bar", "_done", "_due", "_lock", "_title", "_total")

    def __init__(self, title: str, total: float) -> None:
        self._title, self._total = title, total
        self._done = 0.0
        self._due = time.monotonic() + DELAY
        self._bar: Any = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self, amount: float = 1) -> None:
        with self._lock:
            self._done += amount
            if self._bar is not None:
                self._bar.update(amount)
            elif time.monotonic() >= self._due and is_watched():
                from tqdm import tqdm

                self._bar = tqdm(
                    desc=self._title,
                    total=self._total,
                    initial=self._done,
                    leave=False,
                    bar_format="{l_bar}{bar}| {remaining} left",
                )


def is_watched() -> bool:
    return in_notebook() or (sys.stderr is not None and sys.stderr.isatty())


def in_notebook() -> bool:
    """Whether this process is a Jupyter kernel. A script may have imported the same packages."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
