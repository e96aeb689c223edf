"""What a recording says besides its calls: gaps, seeds and draws."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

import rport
from rport.check.functions import find_function, ported_packages
from rport.check.older import OlderR
from rport.check.recording import Event, EventKind, Recording
from rport.check.report.model import Note, Topic
from rport.io.classes import classes_for

_UNSEEDED = "random, and no seed is set: each run may give another result"
_FORMAT_1 = "a recording of format 1 lists no seeds, and no functions that rport lacks"


def notes_on(recording: Recording) -> list[Note]:
    """The notes, in the order of the script's run. A loop's turns give the first turn's note."""
    notes: dict[tuple[Any, ...], Note] = {}
    for _, cause, note in sorted(_timed_notes(recording), key=lambda timed: timed[0]):
        notes.setdefault((cause, note.place, note.code), note)
    return list(notes.values())


def settings_needed(recording: Recording) -> OlderR:
    """Those settings of the recording's R on which one of the script's calls may depend."""
    older, needed = OlderR.of(recording.about), OlderR()
    for call in recording.own_calls:
        if needed != older and (declared := find_function(call.function, call.package)):
            states = [state.data for state in (call.before, call.after) if state is not None]
            has_drawn = len(states) == 2 and not np.array_equal(*states)
            classes = classes_for(call.value) if call.value else ()
            needed |= older & OlderR.bearing_on(declared, classes, has_drawn)
    return needed


def notes_on_settings(settings: OlderR) -> list[Note]:
    return [Note(Topic.SETTINGS, why, code=line) for line, why in settings.needs]


def _timed_notes(recording: Recording) -> Iterator[tuple[int, str, Note]]:
    """Each note after the number of calls that came before it, and its cause."""
    if recording.version == 1:
        yield 0, "format", Note(Topic.PASSED_OVER, _FORMAT_1)
    for event in recording.events:
        topic, text = _explained(event, recording)
        yield event.position, event.kind, Note(topic, text, event.place, event.text)
    for position, call in enumerate(recording.calls):
        if call.unseeded and call.within is None:
            yield position, "unseeded", Note(Topic.RANDOM, _UNSEEDED, call.place, call.text)


def _explained(event: Event, recording: Recording) -> tuple[Topic, str]:
    match event.kind:
        case EventKind.SEED:
            return Topic.RANDOM, _seed_in_python(event)
        case EventKind.DRAW:
            return Topic.RANDOM, _draw(event, recording)
        case EventKind.ELSEWHERE:
            return Topic.NOT_CHECKED, "works in another R process, whose calls are not recorded"
        case EventKind.VIEWER:
            return Topic.PASSED_OVER, "needs a screen, so it was not run"
        case EventKind.REPEATED:
            return Topic.PASSED_OVER, f"only its first {event.detail} calls are compared"
    return _unrecorded(event)


def _draw(event: Event, recording: Recording) -> str:
    later = (recording.calls[at] for at in range(max(event.position, 0), len(recording.calls)))
    affected = next((call for call in later if call.before is not None), None)
    before = f" before {affected.function} at {affected.place.in_words}" if affected else ""
    return f"moves the generator{before}, so a port must draw the same"


def _unrecorded(event: Event) -> tuple[Topic, str]:
    package, _, name = event.function.partition("::")
    masked = find_function(name)
    if masked and not event.detail:
        theirs = f"{masked.package}::{name}"
        return Topic.NOT_CHECKED, f"this is {event.function}, and rport has only {theirs}"
    is_ported = package in {"graphics", *ported_packages()}
    if is_ported and (python := _in_rport(name)):
        return Topic.PASSED_OVER, f"rport has it as r.{python}, but it is not compared"
    inside = f"; it calls {event.detail}" if event.detail else ""
    return Topic.NOT_CHECKED, f"{event.function} is not in rport{inside}"


def _in_rport(r_name: str) -> str | None:
    name = r_name.replace(".", "_")
    return name if name in dir(rport) else None


def _seed_in_python(event: Event) -> str:
    """The detail is a call with constants, such as ``set.seed(1, sample.kind="Rounding")``."""
    name, _, arguments = event.detail.partition("(")
    if not arguments:
        return "sets the generator's state"
    python = _in_rport(name)
    if python is None:
        return f"{event.detail}: rport has only R's default generator, with either sampler"
    arguments = re.sub(r"\.(?=\w+=)", "_", arguments).replace("NULL", "None")
    parameters = inspect.signature(getattr(rport, python)).parameters
    if lacking := [word for word in re.findall(r"(\w+)=", arguments) if word not in parameters]:
        return f"{event.detail}: r.{python} has no `{lacking[0]}`"
    return f"in Python: r.{python}({arguments}"
