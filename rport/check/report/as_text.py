"""A report for the terminal."""

import textwrap
from collections.abc import Sequence

from rport._format import display_width, pad
from rport.check.functions import packages_with
from rport.check.report import wording
from rport.check.report.model import Note, Report, Row, Topic

_CALL_WIDTH = 44
_RIGHT_ALIGNED = ("Line", "Max diff")
_MAX_LISTED_LINES = 12
_NEVER_LEFT_OUT = (Topic.NOT_CHECKED, Topic.ROBUSTNESS, Topic.SETTINGS)


def as_text(report: Report, *, problems_only: bool = False) -> str:
    blocks = [[_title(report)]]
    if report.finding:
        blocks.append(_finding(report, report.finding))
    if rows := [row for row in report.rows if row.needs_attention or not problems_only]:
        blocks.append(_table(report, rows))
    for topic in _NEVER_LEFT_OUT if problems_only else Topic:
        if notes := report.notes_on(topic):
            blocks.append([f"{topic}:", *_notes(notes)])
    ending = wording.failures(report)
    if not report.about:
        return wording.printable("\n".join([report.source, *ending]))
    blocks.append([*ending, wording.last_line(report)])
    return wording.printable("\n\n".join(map("\n".join, blocks)))


def _title(report: Report) -> str:
    called = {row.function for row in report.rows}
    packages = {package for name in called for package in packages_with(name)}
    # R's own packages have R's version.
    shown = [name for name in sorted(packages) if report.about.get(name) != report.about.get("R")]
    versions = ", ".join(
        f"{name} {report.about[name]}" for name in ("R", *shown, "LAPACK") if name in report.about
    )
    title = f"{report.source} ({versions})" if versions else report.source
    return f"{title} and {report.port}" if report.port else title


def _finding(report: Report, row: Row) -> list[str]:
    lines = [wording.finding_heading(report, row)]
    lines += [f"  R:       {row.call}"] * bool(row.call)
    lines += [f"  Python:  {row.python}"] * bool(row.python)
    return lines + [textwrap.indent(remark, "  ") for remark in wording.remarks(row)]


def _table(report: Report, rows: list[Row]) -> list[str]:
    header = ["Line", "R", "Verdict", "Max diff", *["Line"] * bool(report.port), "Python"]
    cells = [header]
    for row in rows:
        times = f" x{row.count:,}" if row.count > 1 else ""
        call = _shortened(row.call, _CALL_WIDTH - len(times)) + times
        verdict = [row.comparison.verdict.value, wording.largest_difference(row)]
        python_line = [str(row.python_place or "")] * bool(report.port)
        cells.append([str(row.place or ""), call, *verdict, *python_line, _one_line(row.python)])
    heading, *lines = _aligned(cells, [name in _RIGHT_ALIGNED for name in header])
    margin = " " * (max(display_width(texts[0]) for texts in cells) + 4)
    table = [heading]
    for row, line in zip(rows, lines, strict=True):
        below = [] if row is report.finding else wording.remarks(row)
        if row.consequences:
            below.append(f"{wording.consequences_heading(row)}{_lines_of(row.consequences)}")
        table += [line, *(textwrap.indent(remark, margin) for remark in below)]
    return table


def _lines_of(rows: list[Row]) -> str:
    places = list(dict.fromkeys(str(row.place) for row in rows if row.place))
    more = ", ..." * (len(places) > _MAX_LISTED_LINES)
    return f" (in R at {', '.join(places[:_MAX_LISTED_LINES])}{more})" if places else ""


def _notes(notes: list[Note]) -> list[str]:
    cells = []
    for note in notes:
        place = f"Python {note.python_place}" if note.python_place else ""
        code = _shortened(note.code, _CALL_WIDTH)
        cells.append([f"{note.place or place!s:>4}", code, _one_line(note.text)])
    return _aligned(cells, [True, False, False])


def _aligned(cells: list[list[str]], to_the_right: Sequence[bool]) -> list[str]:
    widths = [max(map(display_width, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(pad, texts, widths, to_the_right)).rstrip() for texts in cells]


def _one_line(text: str) -> str:
    return wording.printable(text).replace("\n", "\\n")


def _shortened(code: str, width: int) -> str:
    code = _one_line(code)
    return code if len(code) <= width else code[: width - 3] + "..."
