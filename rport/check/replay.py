"""The replayer: making each recorded call in rport, under R's generator and options."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import rport
from rport._core.options import Settings
from rport._core.registry import RFunction
from rport.base.random import resolve
from rport.check.callbacks import UnknownArgumentsError
from rport.check.chains import Chains, Source, changes
from rport.check.compare_values import compare
from rport.check.functions import find_function
from rport.check.judge_call import judge
from rport.check.older import REFERENCE_R, OlderR, is_before
from rport.check.other_cpus import NUDGES, changes_when_nudged, is_another_cpu, platform_as_cause
from rport.check.other_formats import is_another_version
from rport.check.outcome import Outcome, run
from rport.check.python_call import PythonCall, translate
from rport.check.recording import Argument, RecordedCall, Recording
from rport.check.verdicts import Comparison, Verdict, different, not_covered, refused
from rport.io.decode import UnsupportedError, decode
from rport.io.encode import encode
from rport.io.values import NULL, RValue

OPTIONS = ("digits", "width", "max.print", "scipen", "str.dendrogram.last")
_AS_FACTORS = "stringsAsFactors"
_RECENT_ARGUMENTS = 16
_BURST_SECONDS = 0.03
_LONGEST_BURST = 64
_INEXACT = (Verdict.ROUNDING, Verdict.SIGN, Verdict.BASIS)


@dataclass
class Replayed:
    call: RecordedCall
    comparison: Comparison
    python: str = ""
    """The call in Python, if rport has it."""
    notes: tuple[str, ...] = ()
    """Why it may differ, or what becomes of it with rport's own earlier results in place of R's."""
    fragile: bool = False
    """Whether its tree or partition then changes."""
    ours: RValue | None = None
    """rport's value, if it is not R's."""


def replay(recording: Recording) -> Iterator[Replayed]:
    """Judge each call of a recording. The generator and the options are left as they were."""
    return Replayer(recording.about).judged(recording.calls)


def replay_call(call: RecordedCall, about: dict[str, str]) -> Replayed:
    return next(Replayer(about).judged([call]))


@dataclass(slots=True)
class _Attempt:
    """A call on its way through the stages. Once it has a verdict, it passes the rest by."""

    call: RecordedCall
    python: PythonCall = field(init=False)
    outcome: Outcome = field(init=False)
    text: str = ""
    replayed: Replayed | None = None


class Replayer:
    """Judges the calls of one recording, which it must be given in their order."""

    def __init__(self, about: dict[str, str]) -> None:
        self._about = about
        self._chains = Chains()
        # A loop gives the same data to call after call, and no function changes its arguments.
        self._decode = lru_cache(_RECENT_ARGUMENTS)(decode)

    def judged(self, calls: Iterable[RecordedCall]) -> Iterator[Replayed]:
        attempts: Iterator[_Attempt] = _in_bursts(map(_Attempt, calls))
        for stage in (self._translate, self._run, self._judge):
            attempts = _in_bursts(map(partial(_through, stage), attempts))
        return (attempt.replayed for attempt in attempts if attempt.replayed)

    def _translate(self, attempt: _Attempt) -> None:
        call = attempt.call
        declared = find_function(call.function, call.package)
        if declared is None or call.skipped:
            reason = call.skipped or f"rport has no `{call.function}`"
            attempt.replayed = Replayed(call, not_covered(reason))
            return
        if declared.reads and is_before(self._about, "R", 4):
            attempt.call = _with_text_as_factors(call)
        attempt.python = translate(attempt.call, declared, self._decode)
        attempt.text = attempt.python.text

    def _run(self, attempt: _Attempt) -> None:
        with OlderR.of(self._about).as_options(), as_in_r(attempt.call):
            attempt.outcome = run(attempt.python)

    def _judge(self, attempt: _Attempt) -> None:
        call, python, outcome, about = attempt.call, attempt.python, attempt.outcome, self._about
        declared = python.declared
        with OlderR.of(about).as_options():
            with as_in_r(call):
                replayed = Replayed(call, judge(call, python, outcome, about), attempt.text)
            if replayed.comparison.agrees:
                replayed = _followed(replayed, declared, outcome.value, self._chains)
                if replayed.fragile and is_another_cpu(about):
                    replayed.notes += (platform_as_cause(about),)
            elif replayed.comparison.verdict is Verdict.DIFFERENT:
                replayed.notes = tuple(_causes(call, declared, outcome.value, about))
                replayed.ours = None if declared.keeps else encode(outcome.value)
        attempt.replayed = replayed


def _through(stage: Callable[[_Attempt], None], attempt: _Attempt) -> _Attempt:
    if attempt.replayed:
        return attempt
    try:
        stage(attempt)
        return attempt
    except (UnsupportedError, ImportError) as error:
        found = not_covered(str(error))
        if any("will be disregarded" in str(warning) for warning in attempt.call.warnings):
            found = refused(f"{error}; R ignores it with only a warning")
    except Exception as error:  # One odd call must not cost the report of the others.
        found = different(f"the comparison broke down with {type(error).__name__}: {error}")
    attempt.replayed = Replayed(attempt.call, found, attempt.text)
    return attempt


def _in_bursts(attempts: Iterator[_Attempt]) -> Iterator[_Attempt]:
    """The same attempts, with those of a moment taken at once.

    A stage that runs many times in a row finds its code in the CPU's caches, which saves up to a
    third of a small call's time. A large call ends the moment, so that little data waits.
    """
    while burst := _burst(attempts):
        while burst:
            yield burst.popleft()


def _burst(attempts: Iterator[_Attempt]) -> deque[_Attempt]:
    burst: deque[_Attempt] = deque()
    end = time.perf_counter() + _BURST_SECONDS
    for attempt in islice(attempts, _LONGEST_BURST):
        burst.append(attempt)
        if time.perf_counter() > end:
            break
    return burst


def _causes(
    call: RecordedCall, declared: RFunction, value: Any, about: dict[str, str]
) -> Iterator[str]:
    """What the R that made the recording may have to do with a difference."""
    if is_another_cpu(about):
        if _hangs_on_tie(call, declared, value):
            yield f"a tie falls the other way, because {platform_as_cause(about)}"
            return
        yield f"no tie was found, but {platform_as_cause(about)}"
    if is_another_version(about):
        followed = ".".join(map(str, REFERENCE_R))
        yield f"rport follows R {followed}, and R {about['R']} may answer otherwise"


def _hangs_on_tie(call: RecordedCall, declared: RFunction, value: Any) -> bool:
    for seed in range(NUDGES):
        with as_in_r(call):
            if changes_when_nudged(call, declared, value, seed):
                return True
    return False


def _with_text_as_factors(call: RecordedCall) -> RecordedCall:
    """With the default of R 3 written out. An option could change it, so R's value decides."""
    columns = call.value.data if call.value and call.value.kind == "list" else ()
    is_given = any(x.name and _AS_FACTORS.startswith(x.name) for x in call.arguments)
    if is_given or not any("factor" in column.classes for column in columns):
        return call
    return replace(call, arguments=[*call.arguments, Argument(_AS_FACTORS, "TRUE", encode(True))])


def _followed(replayed: Replayed, declared: RFunction, value: Any, chains: Chains) -> Replayed:
    """Make an agreeing call again as a port would, and remember a result that is not R's own."""
    call, verdict = replayed.call, replayed.comparison.verdict
    if call.value is None:
        return replayed
    if (ported := chains.as_ported(call)) is None:
        if verdict in _INEXACT and not declared.keeps:
            chains.remember(call.value, value, Source(call, verdict))
        return replayed
    own_call, source = ported
    with as_in_r(call):
        outcome = run(translate(own_call, declared))
    lead = f"takes numbers from {source}"
    if isinstance(outcome.error, UnknownArgumentsError):  # R's function never saw these numbers.
        return replace(replayed, notes=(lead,))
    if outcome.error is not None:
        note = f"{lead}; with rport's own, it fails: {outcome.error}"
        return replace(replayed, notes=(note,), fragile=True)
    if not declared.keeps:
        own = compare(encode(outcome.value), call.value)
        if own.verdict is not Verdict.IDENTICAL:
            chains.remember(call.value, outcome.value, source)
    changed = changes(outcome.value, value)
    if changed is None:
        return replace(replayed, notes=(lead,))
    note = f"{lead}; with rport's own, {' and '.join(changed) or 'the clusters stay the same'}"
    return replace(replayed, notes=(note,), fragile=bool(changed))


@contextmanager
def as_in_r(call: RecordedCall) -> Iterator[None]:
    """R's options and generator, as they were when it made the call."""
    stream = resolve(None)
    state = stream.state
    try:
        if call.before is not None:
            stream.state = call.before.data
        options = rport.options(**_settings(call.options or NULL))
    except (TypeError, ValueError) as error:
        stream.state = state
        raise UnsupportedError(f"R's generator or options are not rport's: {error}") from None
    try:
        with options:
            yield
    finally:
        stream.state = state


@lru_cache(maxsize=1)
def _settings(recorded: RValue) -> dict[str, Any]:
    """R's options by rport's names. A script's calls mostly share one value of them."""
    given = {"str.dendrogram.last": Settings().str_dendrogram_last}  # Recorded only if changed.
    given |= dict(decode(recorded)) if recorded.names else {}
    return {name.replace(".", "_"): given[name] for name in OPTIONS if name in given}
