"""Judging a call's value, text, warnings or error in rport by those that R recorded."""

import re
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from rport._core.allow import Allowance, Axes, TiedMerges
from rport._core.classed import Classed
from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, TooLargeError
from rport._core.registry import R_WARNS_BY_CHANCE, allowances_of
from rport._core.result import Result
from rport._format import value_text
from rport.check.bounds import THROUGH_LAPACK, Excused, Rules, part_at
from rport.check.callbacks import UnknownArgumentsError
from rport.check.compare_values import NOT_STORED, compare
from rport.check.copied_attributes import argument_parts, dropped_attributes, without_copies
from rport.check.match_axes import match_axes
from rport.check.match_merges import match_merges
from rport.check.other_cpus import arithmetic_of, for_single_numbers, is_another_cpu
from rport.check.other_formats import compare_output, compare_print_out, compare_summaries
from rport.check.outcome import Outcome, is_raised_by_rport, run
from rport.check.plot_data import plot_data
from rport.check.python_call import PythonCall
from rport.check.recording import RecordedCall
from rport.check.tibbles import comparable
from rport.check.verdicts import SAME, Comparison, Verdict, different, not_covered, refused
from rport.io.classes import classes_for
from rport.io.decode import decode
from rport.io.encode import encode
from rport.io.values import CODE, RValue

# That something is deprecated depends on the versions, and is no remark on the input.
_DEPRECATION = re.compile(r"\b(is|are|was|were|been|now)\s+deprecated|deprecated feature")


def judge(
    call: RecordedCall, python: PythonCall, outcome: Outcome, about: dict[str, str]
) -> Comparison:
    """How rport's `outcome` stands to R's `call`. `about` describes that R."""
    if outcome.error is not None:
        return _failure(call, python, outcome, outcome.error)
    if call.error is not None:
        found = _excused(different(f"rport answers, but R fails: {call.error}"), outcome, R_FAILS)
    elif _is_broken_off(call):
        found = _warnings(call, outcome)
        if found.agrees and not outcome.warnings:
            return not_covered("the script left the call before R had answered")
        found = Comparison(detail="both warn, and the script left the call there") & found
        found = _excused(found, outcome, WHOLE_RESULT)
    else:
        found = _excused(_answers(call, python, outcome, about), outcome, WHOLE_RESULT)
    if found.verdict is Verdict.DIFFERENT and (reason := _why_not_covered(call, python, about)):
        return not_covered(reason)
    return found


def _is_broken_off(call: RecordedCall) -> bool:
    return call.value is None and call.printed is None and call.error is None


def _excused(found: Comparison, outcome: Outcome, scope: str) -> Comparison:
    """A difference, unless rport has said that it leaves R in just this way."""
    reasons = [reason for reason, components in outcome.departures if scope in components]
    if found.verdict is Verdict.DIFFERENT and reasons:
        return refused(reasons[0], found.difference)
    return found


def _why_not_covered(call: RecordedCall, python: PythonCall, about: dict[str, str]) -> str:
    """A known cause for which the two sides cannot be expected to be the same, or ""."""
    declared = python.declared
    if declared.prints and (dropped := dropped_attributes(call)):
        return f"R shows the attribute `{min(dropped)}`, which pandas has no place for"
    kinds = {part.kind for part in argument_parts(call)}
    if declared.shows_parts and not kinds.isdisjoint(NOT_STORED):
        return "R shows a function or a plot, which only R has"
    if declared.sorts_text and "character" in kinds and about.get("collation") in ("C", "POSIX"):
        return "R ran in the C locale, and rport sorts text as in an English one"
    if python.left_out:
        return f"rport has no counterpart of `{python.left_out[0]}`"
    return ""


# ---- Errors ----


def _failure(
    call: RecordedCall, python: PythonCall, outcome: Outcome, error: Exception
) -> Comparison:
    """A failure agrees only with one of R's, if it is deliberate and rport had R's whole call."""
    if isinstance(error, (NotImplementedError, TooLargeError)):
        return not_covered(str(error))
    if isinstance(error, UnknownArgumentsError):
        return _excused(different(str(error)), outcome, WHOLE_RESULT)
    is_lacked = isinstance(error, TypeError) and _quotes(error, python.passed_on)
    does_not_bind = is_lacked or (isinstance(error, TypeError) and not python.is_complete)
    is_deliberate = isinstance(error, (ValueError, TypeError)) and is_raised_by_rport(error)
    if not (is_deliberate or does_not_bind):
        return different(f"rport broke down with {type(error).__name__}: {error}")
    if call.error is None and isinstance(error, RefusedError):
        return refused(str(error))
    if python.left_out:
        return not_covered(f"rport has no counterpart of `{python.left_out[0]}`")
    if python.unevaluated and (_quotes(error, python.unevaluated) or not python.is_complete):
        return not_covered(f"R stopped before it evaluated `{python.unevaluated[0]}`")
    if call.error is not None and (not is_lacked or _mentions(call.error, python.passed_on)):
        return Comparison(Verdict.BOTH_FAIL, detail=f"R: {call.error.strip()}\nrport: {error}")
    if is_lacked:
        return not_covered(str(error))
    if _is_broken_off(call):
        return not_covered(f"the script left the call at R's warning, and rport fails: {error}")
    return _excused(different(f"R answers, but rport fails: {error}"), outcome, WHOLE_RESULT)


def _quotes(error: Exception, names: list[str]) -> bool:
    return any(re.search(f"[`']{re.escape(name)}[`']", str(error)) for name in names)


def _mentions(message: str, names: list[str]) -> bool:
    return not set(re.findall(r"\w+", message.replace(".", "_"))).isdisjoint(names)


# ---- Answers ----


def _answers(
    call: RecordedCall, python: PythonCall, outcome: Outcome, about: dict[str, str]
) -> Comparison:
    if call.value is None:
        found = compare_output(outcome.output, call.printed or "", about)
    else:
        found = _value(call, call.value, python, outcome, about)
        # R prints nothing for a value that it draws. A value that is equal as printed is text.
        if call.printed and found.agrees and found.verdict is not Verdict.PRINTED:
            found &= _print_outs(outcome.value, call.value, call.printed, found, about)
    if call.after is not None and not np.array_equal(outcome.state, call.after.data):
        found &= _other_generator(call, python.declared.random_labels)
    if found.verdict is Verdict.REFUSED:
        return found  # R's warnings are about its own, other answer.
    if found.verdict is Verdict.BASIS and any(axes.points for axes in _own_axes(python)):
        return found  # Rounding decides whether a null axis is dropped with a warning.
    return found & _warnings(call, outcome)


def _other_generator(call: RecordedCall, picture_switch: str) -> Comparison:
    """The finding for a call that leaves the generator elsewhere than R does."""
    switches = [given.value.data for given in call.arguments if given.name == picture_switch]
    if picture_switch and all(map(np.all, switches)):
        note = "R also draws random numbers to place the labels of its pictures, and rport does not"
        return Comparison(unjudged=(f"{note}: set the seed again before later draws",))
    return different("the generator is not where R's is after the call")


def _value(
    call: RecordedCall, theirs: RValue, python: PythonCall, outcome: Outcome, about: dict[str, str]
) -> Comparison:
    declared, found = python.declared, SAME
    if declared.keeps:
        ours, theirs, found = plot_data(declared, outcome.value, theirs)
    else:
        ours, theirs = comparable(outcome.value, theirs, declared.allows)
    rules = _rules(call, python, outcome, about, theirs)
    for axes in _own_axes(python):
        if axes.ask and not part_at(theirs, axes.values):
            # R's answer does not show which axes are tied. rport's own spectrum does.
            whole = encode(run(replace(python, kwargs={**python.kwargs, **axes.ask})).value)
        elif theirs.kind == "list" and not classes_for(theirs):  # A class would match its own axes.
            whole = theirs
        else:
            continue
        match = match_axes(axes, ours, theirs, whole, rules.least_noise)
        ours, found = match.ours, found & match.found
        rules = rules.adding(match.bounds, theirs)
    for allowed in declared.allows:
        for path in allowed.components if isinstance(allowed, TiedMerges) else ():
            ours, matched = match_merges(path, ours, theirs)
            found &= matched
    compared = compare(ours, theirs, rules)
    if compared.verdict is Verdict.DIFFERENT:
        if formatted := compare_summaries(ours, theirs, rules, about):
            return found & formatted
        theirs, copied = without_copies(theirs, ours, call, declared)
        compared = compare(ours, theirs, rules) & copied
    return found & compared


def _own_axes(python: PythonCall) -> list[Axes]:
    return [allowed for allowed in python.declared.allows if isinstance(allowed, Axes)]


def _rules(
    call: RecordedCall, python: PythonCall, outcome: Outcome, about: dict[str, str], theirs: RValue
) -> Rules:
    given = [*python.args, *python.kwargs.values()]
    allowances: list[Allowance] = python.declared.allowances(given[0] if given else None)
    for reason, components in outcome.departures:
        allowances.append(Excused(components=components, reason=reason))
    least_noise = 0.0
    if is_another_cpu(about):
        arithmetic = arithmetic_of(call, about)
        allowances += [arithmetic, *for_single_numbers(arithmetic, theirs)]
        least_noise = max(THROUGH_LAPACK, arithmetic.relative)
    # Rounding that came in with R's own arguments is the same on both sides.
    void = frozenset(allowed.cause for x in given for allowed in allowances_of(type(x)))
    rules = Rules(void=void, least_noise=least_noise)
    if python.declared.keeps:  # The kept components of a result have lost its class.
        allowances += allowances_of(type(outcome.value))
    return rules.adding(allowances, theirs)


def _print_outs(
    value: Any, theirs: RValue, printed: str, found: Comparison, about: dict[str, str]
) -> Comparison:
    """Where rounding or signs differ, so may the digits: then rport prints R's numbers."""
    if not isinstance(value, Classed):
        return SAME  # A factor or a data frame, which pandas shows in its own way.
    if found.verdict is not Verdict.IDENTICAL:
        value = decode(theirs)
    elif isinstance(value, Result) and (r_call := part_at(theirs, "call")).kind in CODE:
        value = copy(value)  # It may be one of the arguments, which later calls share.
        value.call = decode(r_call)  # type: ignore[attr-defined]
    return compare_print_out(value_text(value) + "\n", printed, about)


def _warnings(call: RecordedCall, outcome: Outcome) -> Comparison:
    theirs = [text for text in call.warnings if text and not _DEPRECATION.search(text)]
    by_chance = any(R_WARNS_BY_CHANCE in components for _, components in outcome.departures)
    if theirs and not outcome.warnings and not by_chance:
        return different(f"rport is silent, but R warns: {theirs[0]}")
    ours = [text for text in outcome.warnings if not _DEPRECATION.search(text)]
    if ours and not theirs:
        return different(f"R is silent, but rport warns: {ours[0]}")
    return SAME
