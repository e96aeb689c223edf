"""The report of ``rport check``: a row for each call, with a loop's calls folded into one."""

import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from rport._format import display_width, pad
from rport.check.replay import Replayed
from rport.check.verdicts import Comparison, Verdict

AGREES, DIFFERS, FAILED, NOT_COVERED = range(4)

_CALL_WIDTH = 44
_SPELLINGS = 4


@dataclass
class Row:
    line: int | None
    call: str
    python: str
    comparison: Comparison
    first: int
    """The number of its first call in the recording."""
    count: int = 1


@dataclass
class Report:
    """What was found in one recording, or why it could not be checked."""

    source: str
    about: dict[str, str] = field(default_factory=dict)
    failure: str = ""
    rows: list[Row] = field(default_factory=list)

    def add(self, replayed: Iterable[Replayed]) -> None:
        groups: dict[tuple[Any, ...], dict[str, Row]] = defaultdict(dict)
        for number, each in enumerate(replayed, 1):
            call, found = each.call, each.comparison
            # Calls that disagree fold only if they do so in the same component.
            reason = None if found.agrees else found.detail.partition(":")[0].partition("[")[0]
            rows = groups[call.line, call.function, found.verdict, reason]
            row = Row(call.line, call.text, each.python, found, number)
            rows[call.text] = _folded(rows[call.text], row) if call.text in rows else row
        for rows in groups.values():
            # do.call writes values into its call, which then reads differently on every turn.
            is_loop = len(rows) > _SPELLINGS
            self.rows += [reduce(_folded, rows.values())] if is_loop else rows.values()
        self.rows.sort(key=lambda row: row.first)

    @property
    def counts(self) -> Counter[Verdict]:
        counts: Counter[Verdict] = Counter()
        for row in self.rows:
            counts[row.comparison.verdict] += row.count
        return counts

    @property
    def status(self) -> int:
        counts = self.counts
        if self.failure or counts.total() == counts[Verdict.NOT_COVERED]:
            return FAILED
        if counts[Verdict.DIFFERENT] or counts[Verdict.REFUSED]:
            return DIFFERS
        return NOT_COVERED if counts[Verdict.NOT_COVERED] else AGREES


def overall_status(reports: Sequence[Report]) -> int:
    statuses = {report.status for report in reports} or {FAILED}
    return next(each for each in (FAILED, DIFFERS, NOT_COVERED, AGREES) if each in statuses)


def as_json(reports: Sequence[Report]) -> dict[str, Any]:
    def row_json(row: Row) -> dict[str, Any]:
        found = row.comparison
        return {
            "line": row.line,
            "r": row.call,
            "python": row.python or None,
            "count": row.count,
            "first_call": row.first,
            "verdict": found.verdict.value,
            "agrees": found.agrees,
            "difference": found.difference if math.isfinite(found.difference) else None,
            "detail": found.detail or None,
        }

    recordings = [
        {
            "source": report.source,
            "status": report.status,
            "about": report.about,
            "failure": report.failure or None,
            "counts": {verdict.value: report.counts[verdict] for verdict in Verdict},
            "calls": [row_json(row) for row in report.rows],
        }
        for report in reports
    ]
    return {"status": overall_status(reports), "recordings": recordings}


def as_text(report: Report, *, problems_only: bool = False) -> str:
    lines = [_title(report)]
    rows = [row for row in report.rows if not (problems_only and row.comparison.agrees)]
    if rows:
        lines += ["", *_table(rows), ""]
    if report.failure:
        lead = "The script failed: " if report.about else ""
        lines += (lead + report.failure).splitlines()
    if report.about:
        lines.append(summary(report.counts))
    return "\n".join(map(_printable, lines))


def summary(counts: Counter[Verdict]) -> str:
    total = counts.total()
    if not total:
        return "Nothing was checked: the script makes no call that rport has."
    parts = ", ".join(f"{counts[each]:,} {each}" for each in Verdict if counts[each])
    agreeing = sum(count for verdict, count in counts.items() if verdict.agrees)
    if agreeing == total:
        lead = "The call agrees" if total == 1 else f"All {total:,} calls agree"
    else:
        lead = f"{agreeing:,} of {total:,} calls agree"
    return f"{lead} with R: {parts}."


def _folded(first: Row, other: Row) -> Row:
    found = first.comparison & other.comparison
    return replace(first, comparison=found, count=first.count + other.count)


def _title(report: Report) -> str:
    shown = ("R", "cluster", "factoextra", "pheatmap", "dendextend", "LAPACK")
    versions = ", ".join(f"{name} {report.about[name]}" for name in shown if name in report.about)
    return f"{report.source} ({versions})" if versions else report.source


def _table(rows: list[Row]) -> list[str]:
    cells = [("Line", "R", "Verdict", "Max diff", "Python")]
    for row in rows:
        found, times = row.comparison, f" x{row.count:,}" if row.count > 1 else ""
        call, room = _printable(row.call), _CALL_WIDTH - len(times)
        call = call if len(call) <= room else call[: room - 3] + "..."
        size = f"{found.difference:.1e}" if found.difference else "0" if found.agrees else ""
        cells.append((str(row.line or "?"), call + times, found.verdict.value, size, row.python))
    widths = [max(map(display_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for texts, detail in zip(cells, ["", *(row.comparison.detail for row in rows)], strict=True):
        padded = map(pad, texts, widths, (True, False, False, True, False))
        lines.append("  ".join(padded).rstrip())
        lines += textwrap.indent(detail, " " * (widths[0] + 4)).splitlines()
    return lines


def _printable(text: str) -> str:
    """A recording's text must not reach the terminal as control codes."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
