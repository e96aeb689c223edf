"""The report on a port and a published text: which results recur, and under which settings."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rport.check.findings import file_hash
from rport.check.older import OlderR
from rport.check.port.run import PortRun
from rport.check.published.agreement import agree
from rport.check.published.layout import Page
from rport.check.published.reading import read_page
from rport.check.published.search import Finding, Search
from rport.check.recording import Place
from rport.check.report.model import Note, Report, Row, Topic
from rport.check.report.sides import MAX_CELLS, Sides
from rport.check.report.wording import counted
from rport.check.verdicts import Comparison, Verdict

_SHOWN_LINES = 12
_SHOWN_WIDTH = 100
_DETAILS = {
    Verdict.SIGN: "the text has it only with other signs",
    Verdict.NUMBERING: "the text has it only with other numbers for the clusters",
    Verdict.NOT_COVERED: "too short to tell from a stray number: print it beside a longer result",
    Verdict.DIFFERENT: "the text does not have it",
}


@dataclass
class _Attempt:
    settings: OlderR
    run: PortRun
    findings: list[Finding]

    @property
    def misses(self) -> int:
        """The results that other settings might bring."""
        return sum(_is_miss(finding.verdict) for finding in self.findings)

    @property
    def merit(self) -> tuple[bool, int, int]:
        near = sum(finding.verdict.agrees for finding in self.findings)
        return not self.run.failure, sum(x.is_reproduced for x in self.findings), near


def compared_with_text(text: Path, script: Path, run: Callable[[OlderR], PortRun]) -> Report:
    """`run` runs the port. It is called until some settings reproduce all that the port prints."""
    page = Page(read_page(text))
    if not page.values:
        raise ValueError(f"{text} holds no number, so it is no print-out of R's")
    attempts: list[_Attempt] = []
    search = Search(page)
    for settings in OlderR.every():
        ran = run(settings)
        attempts.append(_Attempt(settings, ran, search.find_all(ran.printed)))
        if attempts[0].run.failure or not (attempts[-1].misses or ran.failure):
            break
    best = max(attempts, key=lambda attempt: attempt.merit)  # Of equals, the first.
    report = Report(str(text), {"kind": "printed text"}, port=str(script), is_strict=True)
    report.port_failure = best.run.failure
    report.files = [file_hash(text), file_hash(script)]
    report.rows = [_row(page, number, best, attempts) for number in range(len(best.findings))]
    report.finding = next((row for row in report.rows if _is_miss(row.comparison.verdict)), None)
    report.notes = [Note(Topic.SETTINGS, why, code=line) for line, why in best.settings.needs]
    for step in {step.place: step for step in best.run.steps if step.is_unseeded}.values():
        reason = "it draws with no seed, so the next run may print something else"
        report.notes.append(Note(Topic.NOT_CHECKED, reason, None, step.text, step.place))
    report.conclusion = _conclusion(report, best, len(attempts))
    return report


def _is_miss(verdict: Verdict) -> bool:
    return verdict not in (Verdict.PRINTED, Verdict.NOT_COVERED)


def _row(page: Page, number: int, best: _Attempt, attempts: list[_Attempt]) -> Row:
    finding = best.findings[number]
    printed, block = finding.printed, finding.block
    place = Place("", page.lines[block.start].number) if block else None
    first_line = " ".join(page.lines[block.start].text.split()) if block else ""
    found = Comparison(finding.verdict, detail=_DETAILS.get(finding.verdict, ""))
    row = Row(place, first_line, printed.code, found, number, python_place=printed.place)
    reproducing = [x.settings for x in attempts if _reproduces(x, number, finding)]
    if reproducing and (reproducing[0].needs or not finding.is_reproduced):
        row.notes.append(f"reproduced by {reproducing[0]}")
    if _is_miss(finding.verdict):
        row.notes.append(_quoted("the port prints", printed.text.split("\n")))
        if block:
            row.notes.append(_quoted("the nearest block of the text is", page.text_of(block)))
            row.sides = _sides(finding)
    return row


def _reproduces(attempt: _Attempt, number: int, finding: Finding) -> bool:
    others = attempt.findings[number : number + 1]
    return any(x.is_reproduced and x.printed.place == finding.printed.place for x in others)


def _quoted(heading: str, lines: list[str]) -> str:
    lines = [line.rstrip() for line in lines if line.strip()]
    shown = [line[:_SHOWN_WIDTH] + " ..." * (len(line) > _SHOWN_WIDTH) for line in lines]
    if len(shown) > _SHOWN_LINES:
        shown[_SHOWN_LINES:] = ["..."]
    return f"{heading}:\n" + textwrap.indent("\n".join(shown), "  ")


def _sides(finding: Finding) -> Sides | None:
    cells = [
        (f"value {number:,}", theirs.text, ours.text)
        for number, (ours, theirs) in enumerate(finding.pairs, 1)
        if not agree(ours, theirs)
    ]
    return Sides("", cells[:MAX_CELLS], len(cells), len(finding.pairs)) if cells else None


def _conclusion(report: Report, best: _Attempt, runs: int) -> str:
    counts = report.counts
    if not counts:
        return "Nothing was compared: the port prints no number."
    printed = f"the {counted(counts.total(), 'result')} that the port prints"
    if counts[Verdict.PRINTED] == counts.total():
        sentences = [f"With {best.settings}, the text has each of {printed}."]
    else:
        others = (Verdict.SIGN, Verdict.NUMBERING, Verdict.NOT_COVERED, Verdict.DIFFERENT)
        rest = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in others if counts[verdict])
        sentences = [
            f"With {best.settings}, the text has {counts[Verdict.PRINTED]:,} of {printed}: {rest}."
        ]
        if runs > 1 and best.misses:
            sentences.append(f"None of the {runs} sets of settings does better.")
    if report.port_failure:
        sentences.append("The rest of the port did not run.")
    sentences.append("Labels, pictures and the rest of the text were not compared.")
    return " ".join(sentences)
