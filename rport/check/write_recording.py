"""Writing a recording in the latest format, which docs/recordings.md describes."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rport.check.recording import FORMAT, VERSION, Event, Place, RecordedCall, Recording, Variable
from rport.io.serialize import write_stream
from rport.io.values import (
    NA_INTEGER,
    NULL,
    RValue,
    integers,
    named_list,
    strings,
    with_attributes,
)


def write_recording(recording: Recording, output: Any) -> None:
    """Its values must be as the recorder stored them: see `Journal`."""
    values = _Values()
    stopped = [recording.failure_place] if recording.failure_place else []
    variables = recording.variables
    parts = {
        "format": strings([FORMAT]),
        "version": integers([VERSION]),
        "about": _named(strings(recording.about.values()), recording.about),
        "failure": strings([recording.failure]),
        "stopped": named_list(_places(stopped)),
        "files": named_list(_texts(recording.files, "path", "role", "sha256")),
        "calls": _calls(recording.calls, values),
        "events": _events(recording.events),
        "variables": NULL if variables is None else _variables(variables, values),
        "values": RValue("list", list(values.numbers)),
    }
    write_stream(named_list(parts), output, is_from_r=True)


class _Values:
    """Numbers each value from 1, as it is first referred to."""

    def __init__(self) -> None:
        self.numbers: dict[RValue, int] = {}

    def column(self, values: Iterable[RValue | None]) -> RValue:
        numbers = self.numbers
        return _numbers(
            None if x is None else numbers.setdefault(x, len(numbers) + 1) for x in values
        )


def _calls(calls: list[RecordedCall], values: _Values) -> RValue:
    def arguments(call: RecordedCall) -> RValue:
        numbers = values.column(argument.value for argument in call.arguments)
        values.column([call.before, call.after, call.value])  # Side by side, they compress best.
        return _named(numbers, (argument.name for argument in call.arguments))

    columns = {"fun": strings(call.function for call in calls)}
    columns |= _texts(calls, "package", "text", "within", "error", "printed", "skipped")
    columns |= _places([call.place for call in calls])
    columns["arguments"] = RValue("list", list(map(arguments, calls)))
    for name in ("value", "before", "after", "options"):
        columns[name] = values.column(getattr(call, name) for call in calls)
    columns["unseeded"] = RValue("logical", np.array([call.unseeded for call in calls], np.int32))
    written = [strings(argument.written for argument in call.arguments) for call in calls]
    columns["written"] = RValue("list", written)
    columns["warnings"] = RValue("list", [strings(call.warnings) for call in calls])
    return named_list(columns)


def _events(events: list[Event]) -> RValue:
    columns = _texts(events, "kind", "text", "detail")
    columns["fun"] = strings(event.function for event in events)
    columns["position"] = _numbers(event.position for event in events)
    return named_list(columns | _places([event.place for event in events]))


def _variables(variables: list[Variable], values: _Values) -> RValue:
    columns = _texts(variables, "name", "skipped")
    columns["value"] = values.column(variable.value for variable in variables)
    return named_list(columns | _places([variable.place for variable in variables]))


def _places(places: list[Place]) -> dict[str, RValue]:
    return _texts(places, "file") | {"line": _numbers(place.line for place in places)}


def _texts(rows: list[Any], *names: str) -> dict[str, RValue]:
    return {name: strings(getattr(row, name) for row in rows) for name in names}


def _numbers(numbers: Iterable[int | None]) -> RValue:
    return integers([NA_INTEGER if number is None else number for number in numbers])


def _named(vector: RValue, names: Iterable[str]) -> RValue:
    return with_attributes(vector, {"names": strings(names)})
