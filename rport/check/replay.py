"""The replayer: making each recorded call in rport, under R's generator and options."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import rport
from rport._core.registry import find_function
from rport.base.random import resolve
from rport.check.judge import judge, run
from rport.check.recording import RecordedCall, Recording
from rport.check.translate import translate
from rport.check.verdicts import Comparison, Verdict, different, not_covered
from rport.io.decode import UnsupportedError
from rport.io.values import NULL

OPTIONS = ("digits", "width", "max.print", "scipen")


@dataclass
class Replayed:
    call: RecordedCall
    comparison: Comparison
    python: str = ""
    """The call in Python, if rport has it."""


def replay(recording: Recording) -> Iterator[Replayed]:
    """Judge each call of a recording. The generator and the options are left as they were."""
    for call in recording.calls:
        yield replay_call(call, recording.about)


def replay_call(call: RecordedCall, about: dict[str, str]) -> Replayed:
    function = find_function(call.function)
    if function is None or call.skipped:
        return Replayed(call, not_covered(call.skipped or f"rport has no `{call.function}`"))
    python = None
    try:
        python = translate(call, function)
        with _as_in_r(call):
            found = judge(call, python, run(python), about)
    except (UnsupportedError, ImportError) as error:
        found = not_covered(str(error))
        if any("will be disregarded" in str(each) for each in call.warnings):
            found = Comparison(Verdict.REFUSED, detail=f"{error}; R ignores it with only a warning")
    except Exception as error:  # One odd call must not cost the report of the others.
        found = different(f"the comparison broke down with {type(error).__name__}: {error}")
    return Replayed(call, found, python.text if python else "")


@contextmanager
def _as_in_r(call: RecordedCall) -> Iterator[None]:
    """R's options and generator, as they were when it made the call."""
    stream = resolve(None)
    state = stream.state
    recorded = call.options or NULL
    given = dict(zip(recorded.names or (), recorded.data, strict=False))
    try:
        settings = {name.replace(".", "_"): given[name] for name in OPTIONS if name in given}
        if call.before is not None:
            stream.state = call.before.data
        options = rport.options(**settings)
    except (TypeError, ValueError) as error:
        stream.state = state
        raise UnsupportedError(f"R's generator or options are not rport's: {error}") from None
    try:
        with options:
            yield
    finally:
        stream.state = state
