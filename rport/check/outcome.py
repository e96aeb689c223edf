"""Making a call in rport, and keeping all that came of it."""

import dis
import io
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import rport
from rport._core.errors import Departure, ExtraWarning, RWarning, departures
from rport.base.random import resolve
from rport.check.python_call import PythonCall

_PACKAGE = Path(rport.__file__).parent
_RAISE = dis.opmap["RAISE_VARARGS"]


@dataclass
class Outcome:
    """What came of a call in rport."""

    value: Any = None
    error: Exception | None = None
    output: str = ""
    warnings: list[str] = field(default_factory=list)
    departures: list[Departure] = field(default_factory=list)
    state: Any = None


def run(python: PythonCall) -> Outcome:
    outcome = Outcome()
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        departures() as outcome.departures,
        redirect_stdout(io.StringIO()) as output,
    ):
        try:
            outcome.value = python.function(*python.args, **python.kwargs)
        except Exception as error:
            outcome.error = error
    outcome.output, outcome.state = output.getvalue(), resolve(None).state
    outcome.warnings = [
        str(warning.message)
        for warning in caught
        if issubclass(warning.category, (RWarning, RuntimeWarning))
        and not issubclass(warning.category, ExtraWarning)
    ]
    return outcome


def is_raised_by_rport(error: Exception) -> bool:
    """Whether the error began at a `raise` statement of rport's own, and not at a slip."""
    last = error.__traceback__
    while last is not None and last.tb_next is not None:
        last = last.tb_next
    if last is None:
        return False
    code = last.tb_frame.f_code
    return Path(code.co_filename).is_relative_to(_PACKAGE) and code.co_code[last.tb_lasti] == _RAISE
