"""A request to end takes effect wherever it finds the process."""

import signal
import subprocess
import sys

import pytest

_SIGNAL_IN_FINALIZER = """
import signal, sys, time
from rport.check.processes import ending_cleanly

class Signalling:
    def __del__(self):
        signal.raise_signal(signal.Signals[sys.argv[1]])

signal.signal(signal.SIGINT, signal.default_int_handler)
with ending_cleanly():
    Signalling()
    for _ in range(500):
        time.sleep(0.01)
"""


@pytest.mark.posix
@pytest.mark.parametrize(
    ("ending", "status"), [("SIGTERM", 128 + signal.SIGTERM), ("SIGINT", -signal.SIGINT)]
)
def test_a_signal_in_a_finalizer_is_not_lost(ending, status):
    command = [sys.executable, "-c", _SIGNAL_IN_FINALIZER, ending]
    assert subprocess.run(command, capture_output=True).returncode == status
