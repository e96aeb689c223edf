"""A report for programs. docs/checking.md lists its fields."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rport.check.recording import Place
from rport.check.report import wording
from rport.check.report.model import Note, Report, Row, about_python, overall_status
from rport.check.verdicts import Verdict


def as_json(reports: Sequence[Report]) -> str:
    whole = {
        "status": overall_status(reports),
        "python": about_python(),
        "recordings": list(map(_report, reports)),
    }
    return json.dumps(whole, indent=2)


def _report(report: Report) -> dict[str, Any]:
    counts = report.counts
    return {
        "source": report.source,
        "port": report.port or None,
        "status": report.status,
        "summary": wording.last_line(report) if report.about else None,
        "about": report.about,
        "files": list(map(asdict, report.files)),
        "failure": report.failure or None,
        **_place(report.failure_place, "failure_"),
        "port_failure": report.port_failure or None,
        "counts": {verdict.value: counts[verdict] for verdict in Verdict},
        "finding": _row(report.finding) if report.finding else None,
        "calls": list(map(_row, report.rows)),
        "notes": list(map(_note, report.notes)),
    }


def _row(row: Row) -> dict[str, Any]:
    found = row.comparison
    return {
        **_place(row.place),
        "r": row.call,
        **_place(row.python_place, "python_"),
        "python": row.python or None,
        "count": row.count,
        "first_call": row.first,
        "verdict": found.verdict.value,
        "agrees": found.agrees,
        "difference": found.difference if math.isfinite(found.difference) else None,
        "detail": found.detail or None,
        "notes": row.notes,
        "unjudged": row.unjudged,
        "fragile": row.fragile,
        "sides": asdict(row.sides) if row.sides else None,
        "consequences": list(map(_row, row.consequences)),
    }


def _note(note: Note) -> dict[str, Any]:
    return {
        "topic": note.topic.lower(),
        **_place(note.place),
        **_place(note.python_place, "python_"),
        "code": note.code or None,
        "text": note.text,
    }


def _place(place: Place | None, prefix: str = "") -> dict[str, Any]:
    file, line = place or Place()
    return {f"{prefix}file": file or None, f"{prefix}line": line}
