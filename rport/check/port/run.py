"""What a port did, and running one in a child process to find that out."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from rport.check.older import OlderR
from rport.check.processes import child_process
from rport.check.recording import Place
from rport.io.values import RValue

_START = "from rport.check.port.trace import main; main()"


@dataclass(frozen=True)
class Unstored:
    """Stands for a value that R has no counterpart of, or that is too large to keep."""

    what: str


Stored = RValue | Unstored


@dataclass
class Step:
    """One call of an rport function by the port's own code."""

    function: str
    """rport's name for it."""
    place: Place
    statement: int
    """The line of the main script's top-level code that was running."""
    text: str = ""
    arguments: dict[str, Stored] = field(default_factory=dict)
    """By parameter, with the defaults filled in."""
    variables: dict[str, set[str]] = field(default_factory=dict)
    """By parameter, the variables that its code names."""
    value: Stored | None = None
    error: str | None = None
    before: Any = None
    """The generator's state, if the function may draw."""
    seed: "Step | None" = None
    """The last `set_seed` before it. A call with its own `rng` is its own seed."""
    takes: set[bytes] = field(default_factory=set)
    """The `pieces` of its arguments."""
    is_unseeded: bool = False
    """Whether it drew from a generator that no seed was given to."""


@dataclass
class Printed:
    """What one call in the port's own code wrote to standard output."""

    place: Place
    code: str
    text: str


@dataclass
class PortRun:
    steps: list[Step] = field(default_factory=list)
    variables: dict[str, Stored] = field(default_factory=dict)
    printed: list[Printed] = field(default_factory=list)
    failure: str = ""
    """Why the script stopped, or ""."""
    borrowed: OlderR = field(default_factory=OlderR)
    """The settings on which its calls may depend, and which it did not make itself."""


@dataclass(frozen=True)
class Job:
    script: Path
    arguments: Sequence[str] = ()
    older: OlderR = field(default_factory=OlderR)
    """The port runs as under this R."""
    for_text: bool = False
    """Whether its print-outs are kept in place of its values."""


def run_port(job: Job, echo: TextIO | None = None) -> PortRun:
    """Run a script as ``python SCRIPT ARGUMENTS`` would. With `echo`, its output goes there."""
    with tempfile.TemporaryDirectory(prefix="rport-") as folder:
        order, journal = Path(folder, "job.pickle"), Path(folder, "run.pickle")
        order.write_bytes(pickle.dumps(job))
        command = [sys.executable, "-P", "-c", _START, str(order), str(journal)]
        output = echo or subprocess.DEVNULL
        # On a screen, pyplot.show() would wait for somebody to close its window.
        environment = os.environ | {"MPLBACKEND": "agg"}
        if echo is None:  # Windows would write to nowhere in a code page that lacks most letters.
            environment["PYTHONIOENCODING"] = "utf-8"
        with child_process(command, env=environment, stdout=output, stderr=output) as process:
            status = process.wait()
        if not journal.exists():
            return PortRun(failure=f"Python ended with status {status} before the script's end")
        with journal.open("rb") as file:
            run: PortRun = pickle.load(file)
        return run
