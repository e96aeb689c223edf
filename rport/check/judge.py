"""Running a call in rport, and judging its value, text, warnings or error by R's."""

import io
import re
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import (
    R_FAILS,
    Departure,
    ExtraWarning,
    RefusedError,
    RWarning,
    TooLargeError,
    departures,
)
from rport._core.inputs import names_of
from rport._core.registry import RFunction, find_function
from rport._format import value_text
from rport.base.random import resolve
from rport.check.carried_attributes import argument_parts, dropped_attributes, without_attributes
from rport.check.comparer import Tolerance, compare, compare_text
from rport.check.plot_data import plot_data
from rport.check.recording import Argument, RecordedCall
from rport.check.signs import match_points
from rport.check.translate import PythonCall
from rport.check.verdicts import SAME, Comparison, Verdict, different, not_covered
from rport.io.decode import decode
from rport.io.encode import encode
from rport.io.values import RValue

# That a package uses a deprecated part of ggplot2 is no remark on the input.
_DEPRECATION = re.compile(r"(was|is) deprecated\s+(in|as\s+of)\s+\w+\s+\d")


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
        str(each.message)
        for each in caught
        if issubclass(each.category, (RWarning, RuntimeWarning))
        and not issubclass(each.category, ExtraWarning)
    ]
    return outcome


def judge(
    call: RecordedCall, python: PythonCall, outcome: Outcome, about: dict[str, str]
) -> Comparison:
    """How rport's `outcome` stands to R's `call`. `about` describes that R."""
    if outcome.error is not None:
        found = _failure(call, python, outcome.error)
        if not isinstance(outcome.error, (ValueError, TypeError)):
            return found  # No departure excuses a breakdown.
    elif call.error is not None:
        found = different(f"rport answers, but R fails: {call.error}")
    elif _is_broken_off(call):
        found = _warnings(call, outcome)
        if found.agrees and not outcome.warnings:
            return not_covered("the script left the call before R had answered")
        found = Comparison(detail="both warn, and the script left the call there") & found
    else:
        found = _answers(call, python, outcome, about)
    return _explained(found, call, python, outcome, about)


def _failure(call: RecordedCall, python: PythonCall, error: Exception) -> Comparison:
    """A failure agrees only with one of R's, and only if rport was given R's whole call."""
    if isinstance(error, (NotImplementedError, TooLargeError)):
        return not_covered(str(error))
    if not isinstance(error, (ValueError, TypeError)):
        return different(f"rport broke down with {type(error).__name__}: {error}")
    if call.error is None and isinstance(error, RefusedError):
        return Comparison(Verdict.REFUSED, detail=str(error))
    if python.left_out:
        return not_covered(f"rport has no counterpart of `{python.left_out[0]}`")
    if python.unevaluated and (_quotes(error, python.unevaluated) or not python.is_complete):
        return not_covered(f"R stopped before it evaluated `{python.unevaluated[0]}`")
    is_lacked = isinstance(error, TypeError) and _quotes(error, python.passed_on)
    if call.error is not None and (not is_lacked or _mentions(call.error, python.passed_on)):
        return Comparison(detail=f"both fail\nR: {call.error.strip()}\nrport: {error}")
    if is_lacked:
        return not_covered(str(error))
    if _is_broken_off(call):
        return not_covered(f"the script left the call at R's warning, and rport fails: {error}")
    return different(f"R answers, but rport fails: {error}")


def _quotes(error: Exception, names: list[str]) -> bool:
    return any(re.search(f"[`']{re.escape(name)}[`']", str(error)) for name in names)


def _mentions(message: str, names: list[str]) -> bool:
    return not set(re.findall(r"\w+", message.replace(".", "_"))).isdisjoint(names)


def _is_broken_off(call: RecordedCall) -> bool:
    return call.value is None and call.printed is None and call.error is None


def _explained(
    found: Comparison,
    call: RecordedCall,
    python: PythonCall,
    outcome: Outcome,
    about: dict[str, str],
) -> Comparison:
    """A difference, unless it has a known cause. No cause makes it an agreement."""
    if found.verdict is not Verdict.DIFFERENT:
        return found
    for reason, components in outcome.departures:
        if call.error is not None or components != (R_FAILS,):
            return Comparison(Verdict.REFUSED, found.difference, reason)
    if find_function(call.function).prints and (extra := dropped_attributes(call)):
        return not_covered(f"R shows the attribute `{min(extra)}`, which pandas has no place for")
    if call.function == "str" and any(
        each.kind in ("function", "other") for each in argument_parts(call)
    ):
        return not_covered("R shows a function or a plot, which only R has")
    sorts_text = call.function == "table" and any(map(_holds_text, call.arguments))
    if sorts_text and about.get("collation") in ("C", "POSIX"):
        return not_covered("R ran in the C locale, and rport sorts text as in an English one")
    if python.left_out:
        return not_covered(f"rport has no counterpart of `{python.left_out[0]}`")
    return found


def _answers(
    call: RecordedCall, python: PythonCall, outcome: Outcome, about: dict[str, str]
) -> Comparison:
    function = find_function(call.function)
    if call.value is None:
        found = compare_text(outcome.output, call.printed or "")
    else:
        tolerance = Tolerance(
            library=any(a.cause == "powers" for a in function.allows) or _is_minkowski(python),
            lapack=any(
                a.cause != "powers"
                for a in function.allowances(python.args[0] if python.args else None)
            ),
            platform=not about.get("platform", "x86_64").startswith(("x86_64", "i386", "i686")),
            inherited=False,  # The call has R's own arguments.
        )
        # What R only copies from an argument to its result is no part of the answer.
        copied = dropped_attributes(call) | ({"class"} if call.function == "scale" else set())
        theirs = without_attributes(call.value, copied)
        found = _values(function, python, outcome.value, theirs, tolerance)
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
    function: RFunction, python: PythonCall, value: Any, theirs: RValue, tolerance: Tolerance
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
        ours, found = _matched_axes(python, ours, theirs)
    return found & compare(ours, theirs, tolerance)


def _with_rs_row_numbers(fit: Any, python: PythonCall) -> Any:
    """With a formula, R names unnamed rows 1, 2, .... rport keeps the data's own 0, 1, ...."""
    data = python.kwargs.get("data", python.args[-1] if python.args else None)
    if isinstance(data, pd.DataFrame) and names_of(data.index) is not None:
        return fit
    parts = {name: getattr(fit, name) for name in ("x", "na_action")}
    return replace(fit, **{k: x.set_axis(x.index + 1) for k, x in parts.items() if x is not None})


def _matched_axes(python: PythonCall, ours: RValue, theirs: RValue) -> tuple[RValue, Comparison]:
    """Without `eig`, R's answer does not show which axes are tied. rport's eigenvalues do."""
    if theirs.kind == "list" and theirs.components().get("eig"):
        return ours, SAME
    whole = run(replace(python, kwargs=python.kwargs | {"eig": True, "list": True})).value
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
    theirs = [each for each in call.warnings if each and not _DEPRECATION.search(each)]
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
