"""The replayer: making a recorded call in rport, and judging what comes of it."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

import rport
from rport._format import value_text
from rport._inputs import names_of
from rport.base.random import resolve
from rport.exceptions import ExtraWarning, RefusedError, RWarning, TooLargeError, departures
from rport.interop.compare import Tolerance, compare, compare_text
from rport.interop.components import match_points
from rport.interop.decode import UnsupportedError, decode
from rport.interop.encode import encode
from rport.interop.functions import FUNCTIONS, Function
from rport.interop.plot_data import plot_data
from rport.interop.recording import Argument, RecordedCall, Recording
from rport.interop.translate import PythonCall, translate
from rport.interop.values import NULL, RValue
from rport.interop.verdicts import SAME, Comparison, Verdict, different

OPTIONS = ("digits", "width", "max.print", "scipen")


@dataclass
class Replayed:
    call: RecordedCall
    comparison: Comparison
    python: str = ""
    """The call in Python, if rport has it."""


@dataclass
class Outcome:
    """What came of a call in rport."""

    value: Any = None
    error: Exception | None = None
    output: str = ""
    warnings: list[str] = field(default_factory=list)
    departures: list[str] = field(default_factory=list)
    state: Any = None


def replay(recording: Recording) -> Iterator[Replayed]:
    """Judge each call of a recording. The generator and the options are left as they were."""
    for call in recording.calls:
        yield replay_call(call, recording.about)


def replay_call(call: RecordedCall, about: dict[str, str]) -> Replayed:
    function = FUNCTIONS.get(call.function)
    if function is None or call.skipped:
        return Replayed(call, _not_covered(call.skipped or f"rport has no `{call.function}`"))
    python = None
    try:
        python = translate(call, function)
        with _as_in_r(call):
            found = judge(call, python, run(python), about)
    except (UnsupportedError, ImportError) as error:
        found = _not_covered(str(error))
        if any("will be disregarded" in str(each) for each in call.warnings):
            found = Comparison(Verdict.REFUSED, detail=f"{error}; R ignores it with only a warning")
    except Exception as error:  # One odd call must not cost the report of the others.
        found = different(f"the comparison broke down with {type(error).__name__}: {error}")
    return Replayed(call, found, python.text if python else "")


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
        str(each.message)
        for each in caught
        if issubclass(each.category, (RWarning, RuntimeWarning))
        and not issubclass(each.category, ExtraWarning)
    ]
    return outcome


def judge(
    call: RecordedCall, python: PythonCall, outcome: Outcome, about: dict[str, str]
) -> Comparison:
    error = outcome.error
    if isinstance(error, NotImplementedError):
        return _not_covered(str(error))
    if error is not None and not isinstance(error, (ValueError, TypeError)):
        return different(f"rport broke down with {type(error).__name__}: {error}")
    if error is not None:
        if call.error is not None:
            return Comparison(detail="both fail")
        if isinstance(error, RefusedError):
            return Comparison(Verdict.REFUSED, detail=str(error))
        lacks = any(re.search(f"[`']{re.escape(x)}[`']", str(error)) for x in python.passed_on)
        if isinstance(error, TooLargeError) or (lacks and isinstance(error, TypeError)):
            return _not_covered(str(error))
    if call.error is not None:
        found = different(f"rport answers, but R fails: {call.error}")
    elif call.value is None and call.printed is None:  # The script left at R's first warning.
        found = SAME if error else _warnings(call, outcome)
    elif error is not None:
        found = different(f"R answers, but rport fails: {error}")
    else:
        found = _answers(call, python, outcome, about)
    if found.verdict is not Verdict.DIFFERENT:
        return found
    if outcome.departures:
        return Comparison(Verdict.REFUSED, found.difference, outcome.departures[0])
    sorts_text = call.function == "table" and any(map(_holds_text, call.arguments))
    if sorts_text and about.get("collation") in ("C", "POSIX"):
        return _not_covered("R ran in the C locale, and rport sorts text as in an English one")
    if python.left_out:
        return _not_covered(f"rport has no counterpart of `{python.left_out[0]}`")
    return found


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


def _answers(
    call: RecordedCall, python: PythonCall, outcome: Outcome, about: dict[str, str]
) -> Comparison:
    function = FUNCTIONS[call.function]
    if call.value is None:
        found = compare_text(outcome.output, call.printed or "")
    else:
        tolerance = Tolerance(
            library=function.library or _is_minkowski(python),
            lapack=function.lapack,
            platform=not about.get("platform", "x86_64").startswith(("x86_64", "i386", "i686")),
        )
        found = _values(function, python, outcome.value, call.value, tolerance)
        if call.printed is not None and found.agrees:
            found &= _print_outs(outcome.value, call.value, call.printed, found)
    if call.after is not None and not np.array_equal(outcome.state, call.after.data):
        found &= different("the generator is not where R's is after the call")
    if function.name == "cmdscale" and found.verdict is Verdict.BASIS:
        return found  # Rounding decides whether a null axis is dropped with a warning.
    if not outcome.warnings and _warns_by_chance(call, python):
        return found
    return found & _warnings(call, outcome)


def _warns_by_chance(call: RecordedCall, python: PythonCall) -> bool:
    """For Kendall's tau within one table with NA, R warns of a zero deviation on some runs only."""
    method = python.kwargs.get("method") or python.kwargs.get("hc_metric")
    if not call.warnings or not isinstance(method, str) or not "kendall".startswith(method):
        return False
    is_alone = len(python.args) == 1 and python.kwargs.get("y") is None
    keeps_na = "everything".startswith(python.kwargs.get("use", ""))
    return is_alone and keeps_na and bool(np.asarray(pd.isna(python.args[0])).any())


def _values(
    function: Function, python: PythonCall, value: Any, theirs: RValue, tolerance: Tolerance
) -> Comparison:
    found = SAME
    if function.keeps:
        ours, theirs, found = plot_data(function, value, theirs)
    elif function.name == "prcomp" and value.call is not None:
        ours = encode(_with_rs_row_numbers(value, python))
    else:
        ours = encode(value)
    if function.name == "maxSE":  # R's number keeps the name of one of the gaps.
        theirs = replace(theirs, attributes={})
    if function.name == "cmdscale":
        ours, found = _matched_axes(python, ours, theirs, tolerance)
    return found & compare(ours, theirs, tolerance)


def _with_rs_row_numbers(fit: Any, python: PythonCall) -> Any:
    """With a formula, R names unnamed rows 1, 2, .... rport keeps the data's own 0, 1, ...."""
    data = python.kwargs.get("data", python.args[-1] if python.args else None)
    if isinstance(data, pd.DataFrame) and names_of(data.index) is not None:
        return fit
    parts = {name: getattr(fit, name) for name in ("x", "na_action")}
    return replace(fit, **{k: x.set_axis(x.index + 1) for k, x in parts.items() if x is not None})


def _matched_axes(
    python: PythonCall, ours: RValue, theirs: RValue, tolerance: Tolerance
) -> tuple[RValue, Comparison]:
    """Without `eig`, R's answer does not show which axes are tied. rport's eigenvalues do."""
    if theirs.kind == "list" and theirs.components().get("eig"):
        return ours, SAME
    args, kwargs = python.args, python.kwargs | {"eig": True, "list": True}
    whole = run(replace(python, args=args, kwargs=kwargs)).value
    if whole is None or ours.kind != theirs.kind:
        return ours, SAME
    with np.errstate(all="ignore"):
        if theirs.kind != "list":
            return match_points(ours, theirs, np.asarray(whole.eig))
        points, found = match_points(ours.data[0], theirs.data[0], np.asarray(whole.eig))
    return replace(ours, data=[points, *ours.data[1:]]), found


def _print_outs(value: Any, theirs: RValue, printed: str, found: Comparison) -> Comparison:
    """Where rounding or signs differ, so may the digits: then rport prints R's numbers."""
    if not hasattr(type(value), "_text"):
        return SAME  # A factor or a data frame, which pandas shows in its own way.
    if found.verdict is not Verdict.IDENTICAL:
        value = decode(theirs)
    elif call := theirs.attribute("call") or theirs.components().get("call"):
        value.call = decode(call)
    return compare_text(value_text(value) + "\n", printed)


def _warnings(call: RecordedCall, outcome: Outcome) -> Comparison:
    # That a package uses a deprecated part of ggplot2 is no remark on the input.
    theirs = [each for each in call.warnings if each and "deprecated" not in each]
    if theirs and not outcome.warnings:
        return different(f"rport is silent, but R warns: {theirs[0]}")
    if outcome.warnings and not theirs:
        return different(f"R is silent, but rport warns: {outcome.warnings[0]}")
    return SAME


def _holds_text(argument: Argument) -> bool:
    value = argument.value
    return any(
        each.kind == "character" for each in (value.data if value.kind == "list" else [value])
    )


def _is_minkowski(python: PythonCall) -> bool:
    given = (*python.args, *python.kwargs.values())
    return any(isinstance(x, str) and len(x) > 1 and "minkowski".startswith(x) for x in given)


def _not_covered(reason: str) -> Comparison:
    return Comparison(Verdict.NOT_COVERED, detail=reason)
