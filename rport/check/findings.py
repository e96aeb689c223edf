"""The report of ``rport check``: a row for each of the script's calls, with loops folded."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from itertools import count
from pathlib import Path
from typing import Any

from tqdm import tqdm

from rport.check.journal import Journal, sha256_of
from rport.check.notes import notes_on, notes_on_settings, settings_needed
from rport.check.older import OlderR
from rport.check.r_process import RProcess
from rport.check.recording import FileHash, RecordedCall, Recording
from rport.check.replay import Replayed, Replayer
from rport.check.report.model import Report, Row
from rport.check.report.sides import both_sides
from rport.check.robustness import robustness_notes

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


def checked(recording: Recording, source: str, *, robustness: bool = False) -> Report:
    """Replay the script's own calls, and report on them."""
    return _completed([], Replayer(recording.about), recording, source, robustness)


def checked_as_it_runs(process: RProcess, *, robustness: bool = False) -> Report:
    """The same for a script that has been started. Small calls are replayed while R goes on."""
    journal = Journal(process)
    replayer = Replayer(journal.recording.about)
    own_calls = (call for call in journal.while_running() if call.within is None)
    rows = list(map(_row, replayer.judged(own_calls), count(1)))
    return _completed(rows, replayer, journal.whole(), str(process.script), robustness)


def _completed(
    rows: list[Row],
    replayer: Replayer,
    recording: Recording,
    source: str,
    robustness: bool,
) -> Report:
    """`rows` are those of the first calls, which `replayer` has judged."""
    calls = recording.own_calls
    left = calls[len(rows) :]
    results = replayer.judged(left)
    for result in tqdm(results, total=len(left), unit="call", delay=2, leave=False, disable=None):
        rows.append(_row(result, len(rows) + 1))
    report = report_on(recording, source)
    report.notes += notes_on_settings(settings_needed(recording))
    if robustness:
        pairs = zip(calls, rows, strict=True)
        with OlderR.of(recording.about).as_options():
            report.notes += robustness_notes(call for call, row in pairs if row.comparison.agrees)
    return replace(report, rows=folded_rows(rows))


def warnings_of(call: RecordedCall) -> list[str]:
    """R's warnings, as notes for the call's row."""
    return [f"R warns: {warning.strip()}" for warning in dict.fromkeys(call.warnings) if warning]


def file_hash(script: Path) -> FileHash:
    return FileHash(str(script), "script", sha256_of(script))


def folded_rows(rows: Iterable[Row]) -> list[Row]:
    """One row for all the turns of a loop that fare alike."""
    groups: dict[tuple[Any, ...], dict[str, Row]] = defaultdict(dict)
    for row in rows:
        found = row.comparison
        # Calls that disagree fold only if they do so in the same component.
        reason = None if found.agrees else found.detail.partition(":")[0].partition("[")[0]
        subject = row.function or row.call
        spellings = groups[row.place, row.python_place, subject, found.verdict, reason, row.fragile]
        earlier = spellings.get(row.call)
        spellings[row.call] = _folded(earlier, row) if earlier else row
    folded: list[Row] = []
    for spellings in groups.values():
        is_loop = len(spellings) > _MAX_SPELLINGS
        folded += [reduce(_folded, spellings.values())] if is_loop else spellings.values()
    return sorted(folded, key=lambda row: row.first)


def _row(result: Replayed, number: int) -> Row:
    call, found = result.call, result.comparison
    row = Row(call.place, call.text, result.python, found, number, fragile=result.fragile)
    row.function = call.function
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
