"""Holding Ctrl-C and requests to end back from code that would lose them."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Windows has only the first.
ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)
]


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Let such a signal, if it comes during the block, take effect at its end."""
    is_main = threading.current_thread() is threading.main_thread()  # No other runs a handler.
    found = {number: signal.getsignal(number) for number in (signal.SIGINT, *ENDING_SIGNALS)}
    handlers = {number: found[number] for number in found if is_main and callable(found[number])}
    held = []
    for number in handlers:
        signal.signal(number, lambda number, _: held.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in held:
            signal.raise_signal(number)
