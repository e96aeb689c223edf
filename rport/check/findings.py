"""The report of ``rport check``: a row for each of the script's calls, with loops folded."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import Any

from tqdm import tqdm

from rport.check.notes import notes_on
from rport.check.recording import RecordedCall, Recording
from rport.check.replay import Replayed, replay
from rport.check.report.model import Report, Row
from rport.check.report.sides import both_sides

# do.call writes values into its call, which then reads differently on every turn of a loop.
_MAX_SPELLINGS = 4
_MAX_NOTES = 5


def report_on(recording: Recording, source: str) -> Report:
    """R's side of a report, with no rows yet."""
    return Report(
        source,
        recording.about,
        recording.failure,
        recording.failure_place,
        notes=notes_on(recording),
        files=list(recording.files),
    )


def checked(recording: Recording, source: str) -> Report:
    """Replay the script's own calls, and report on them."""
    calls = recording.own_calls
    replayed = replay(replace(recording, calls=calls))
    progress = tqdm(replayed, total=len(calls), unit="call", delay=2, leave=False, disable=None)
    return replace(report_on(recording, source), rows=_rows(progress))


def warnings_of(call: RecordedCall) -> list[str]:
    """R's warnings, as notes for the call's row."""
    return [f"R warns: {warning.strip()}" for warning in dict.fromkeys(call.warnings) if warning]


def _rows(replayed: Iterable[Replayed]) -> list[Row]:
    groups: dict[tuple[Any, ...], dict[str, Row]] = defaultdict(dict)
    for number, result in enumerate(replayed, 1):
        call, found = result.call, result.comparison
        # Calls that disagree fold only if they do so in the same component.
        reason = None if found.agrees else found.detail.partition(":")[0].partition("[")[0]
        spellings = groups[call.place, call.function, found.verdict, reason, result.fragile]
        row = _row(result, number)
        earlier = spellings.get(call.text)
        spellings[call.text] = _folded(earlier, row) if earlier else row
    rows: list[Row] = []
    for spellings in groups.values():
        is_loop = len(spellings) > _MAX_SPELLINGS
        rows += [reduce(_folded, spellings.values())] if is_loop else spellings.values()
    return sorted(rows, key=lambda row: row.first)


def _row(result: Replayed, number: int) -> Row:
    call, found = result.call, result.comparison
    row = Row(call.place, call.text, result.python, found, number, fragile=result.fragile)
    row.notes = [*result.notes, *warnings_of(call)]
    row.unjudged = list(found.unjudged)
    if call.value is not None and result.ours is not None:
        row.sides = both_sides(call.value, result.ours, found.detail)
    return row


def _folded(first: Row, other: Row) -> Row:
    first.comparison &= other.comparison
    first.count += other.count
    first.notes = list(dict.fromkeys(first.notes + other.notes))[:_MAX_NOTES]
    first.unjudged = list(dict.fromkeys(first.unjudged + other.unjudged))[:_MAX_NOTES]
    return first
