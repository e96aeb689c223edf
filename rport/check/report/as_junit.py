"""A report as JUnit XML, which CI services show as a list of tests."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, indent, tostring

from rport.check.recording import Place
from rport.check.report import wording
from rport.check.report.markup import add
from rport.check.report.model import FAILED, Report, Row, Topic
from rport.check.verdicts import Verdict

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def as_junit(reports: Sequence[Report]) -> str:
    suites = Element("testsuites", name="rport")
    for report in reports:
        _add_suite(suites, report)
    for element in (suites, *suites):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
    indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, "unicode")}\n'


def _add_suite(suites: Element, report: Report) -> None:
    suite = add(suites, "testsuite", name=report.source)
    for row in report.rows:
        case = _add_case(suite, report, row.place, row.call or row.python)
        _add_outcome(case, row)
    for note in report.notes_on(Topic.NOT_CHECKED):
        add(_add_case(suite, report, note.place, note.code), "skipped", message=note.text)
    if report.status == FAILED:
        reason = "\n".join(wording.failures(report)) or "Nothing was compared."
        case = _add_case(suite, report, report.failure_place, "the whole script")
        add(case, "error", reason, message=reason.splitlines()[0])
    if report.about:
        add(suite, "system-out", wording.last_line(report))


def _add_case(suite: Element, report: Report, place: Place | None, code: str) -> Element:
    name = f"{place}: {code}" if place else code
    file, line = place or Place()
    where = {"file": file or report.source, "line": line} if line else {}
    return add(suite, "testcase", classname=report.source, name=name, **where)


def _add_outcome(case: Element, row: Row) -> None:
    verdict, lines = row.comparison.verdict, wording.remarks(row)
    if row.consequences:
        lines.append(wording.consequences_heading(row))
    text = "\n".join(lines)
    if verdict is Verdict.NOT_COVERED or (verdict.agrees and row.fragile):
        add(case, "skipped", message=text)
    elif verdict.agrees:
        add(case, "system-out", "\n".join([verdict, *lines]))
    else:
        add(case, "failure", text, type=verdict, message=text.partition("\n")[0] or verdict)
