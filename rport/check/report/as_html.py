"""A report as one page that needs no other file, to attach to a review."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from rport.check.report import wording
from rport.check.report.markup import add
from rport.check.report.model import (
    AGREES,
    DIFFERS,
    FAILED,
    NOT_COVERED,
    Report,
    Row,
    Topic,
    about_python,
)
from rport.check.verdicts import Verdict

# Each status's headline, and its class in page.css.
_BANNERS = {
    AGREES: ("What was checked agrees with R", "good"),
    DIFFERS: ("There are differences from R", "bad"),
    FAILED: ("The check is not complete", "bad"),
    NOT_COVERED: ("What was checked agrees with R, but there are gaps", "open"),
}


def as_html(reports: Sequence[Report]) -> str:
    page = Element("html", lang="en")
    head = add(page, "head")
    add(head, "meta", charset="utf-8")
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    add(head, "title", f"rport: {', '.join(report.source for report in reports)}")
    add(head, "style", files(__package__).joinpath("page.css").read_text("utf-8"))
    body = add(page, "body")
    for report in reports:
        _add_report(add(body, "article"), report)
    return f"<!DOCTYPE html>\n{tostring(page, 'unicode', method='html')}\n"


def _add_report(article: Element, report: Report) -> None:
    add(article, "h1", " and ".join(filter(None, (report.source, report.port))))
    headline, tone = _BANNERS[report.status]
    banner = add(article, "div", class_=f"banner {tone}")
    add(banner, "strong", f"{headline} (exit status {report.status})")
    for failure in wording.failures(report):
        add(banner, "pre", failure)
    if not report.about:
        return
    add(banner, "p", wording.last_line(report))
    if report.finding:
        add(article, "h2", wording.finding_heading(report, report.finding))
        _add_rows(article, report, [report.finding])
    _add_notes(article, report, Topic.NOT_CHECKED)
    if report.rows:
        add(article, "h2", "Verdicts")
        _add_rows(article, report, report.rows)
    for topic in Topic:
        if topic is not Topic.NOT_CHECKED:
            _add_notes(article, report, topic)
    _add_evidence(article, report)


def _add_rows(parent: Element, report: Report, rows: list[Row]) -> None:
    header = ["Line", "R", "Verdict", "Max diff", *["Line"] * bool(report.port), "Python"]
    table = _add_table(parent, header, [])
    for row in rows:
        group = add(table, "tbody")
        line = add(group, "tr")
        add(line, "td", str(row.place or ""), class_="number")
        code = add(add(line, "td"), "code", row.call)
        code.tail = f" ×{row.count:,}" if row.count > 1 else ""
        add(add(line, "td"), "span", row.comparison.verdict, class_=f"verdict {_tone(row)}")
        add(line, "td", wording.largest_difference(row), class_="number")
        if report.port:
            add(line, "td", str(row.python_place or ""), class_="number")
        add(add(line, "td"), "code", row.python)
        if wording.remarks(row) or row.sides or row.consequences:
            below = add(group, "tr")
            add(below, "td")
            _add_explanation(add(below, "td", colspan=len(header) - 1), report, row)


def _tone(row: Row) -> str:
    if row.comparison.agrees:
        return "open" if row.fragile else "good"
    return "open" if row.comparison.verdict is Verdict.NOT_COVERED else "bad"


def _add_explanation(cell: Element, report: Report, row: Row) -> None:
    for remark in wording.remarks(row):
        add(cell, "p", remark, class_="remark")
    if row.sides:
        add(cell, "p", row.sides.caption, class_="remark")
        header = ("Place", "R", "Python" if report.port else "rport")
        _add_table(cell, header, row.sides.cells).set("class", "sides")
    if row.consequences:
        folded = add(cell, "details")
        add(folded, "summary", wording.consequences_heading(row))
        _add_rows(folded, report, row.consequences)


def _add_notes(article: Element, report: Report, topic: Topic) -> None:
    if not (notes := report.notes_on(topic)):
        return
    add(article, "h2", topic)
    body = add(_add_table(article, ("Line", "Code", "Note"), []), "tbody")
    for note in notes:
        line = add(body, "tr")
        python_place = f"Python {note.python_place}" if note.python_place else ""
        add(line, "td", str(note.place or python_place), class_="number")
        add(add(line, "td"), "code", note.code)
        add(line, "td", note.text)


def _add_evidence(article: Element, report: Report) -> None:
    if report.files:
        add(article, "h2", "Files")
        hashes = [
            (file.path, file.role, file.sha256 or "changed or removed after it was read")
            for file in report.files
        ]
        _add_table(article, ("File", "Role", "SHA-256"), hashes).set("class", "files")
    add(article, "h2", "Versions")
    columns = add(article, "div", class_="columns")
    for side, about in (("R's side", report.about), ("Python's side", about_python())):
        _add_table(columns, (side, ""), about.items())


def _add_table(parent: Element, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Element:
    table = add(parent, "table")
    heading = add(add(table, "thead"), "tr")
    for name in header:
        add(heading, "th", name)
    for texts in rows:
        line = add(table, "tr")
        for text in texts:
            add(line, "td", text)
    return table
