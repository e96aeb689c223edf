"""The sentences that every form of a report shares."""

from collections import Counter

from rport.check.report.model import Report, Row, Topic
from rport.check.verdicts import Verdict

SCOPE = "Other R code, such as reshaping data and fitting models, was not checked."


def summary(counts: Counter[Verdict]) -> str:
    """How many calls agree, and with which verdicts."""
    total = counts.total()
    if not total:
        return "Nothing was checked: the script makes no call that rport has."
    parts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    agreeing = sum(count for verdict, count in counts.items() if verdict.agrees)
    if agreeing < total:
        lead = f"{agreeing:,} of {total:,} recorded calls agree"
    else:
        lead = "The recorded call agrees" if total == 1 else f"All {total:,} recorded calls agree"
    return f"{lead} with R: {parts}."


def last_line(report: Report) -> str:
    """What was checked, and what was not."""
    if report.conclusion:
        return report.conclusion
    sentences = [summary(report.counts)]
    if fragile := sum(row.fragile for row in report.rows):
        sentences.append(f"In a port, rounding may change {counted(fragile, 'result')}.")
    if unjudged := sum(bool(row.unjudged) for row in report.rows):
        sentences.append(f"Parts of {counted(unjudged, 'result')} could not be judged.")
    if gaps := len(report.notes_on(Topic.NOT_CHECKED)):
        sentences.append(f"Not checked: {counted(gaps, 'listed step')}.")
    if report.failure:
        sentences.append("The rest of the script did not run.")
    return " ".join([*sentences, SCOPE])


def failures(report: Report) -> list[str]:
    """Why a side did not run to its end."""
    found = []
    if report.failure:
        place = report.failure_place
        where = f" at {place.in_words}" if place and place.line else ""
        found.append(f"The script failed{where}: " * bool(report.about) + report.failure)
    if report.port_failure:
        found.append(f"The port failed: {report.port_failure}")
    return found


def finding_heading(report: Report, row: Row) -> str:
    sides = ((report.source, row.place), (report.port, row.python_place))
    places = [
        f"{place.file or script} line {place.line or '?'}" for script, place in sides if place
    ]
    return f"First difference: {', '.join(places)}" if places else "First difference"


def remarks(row: Row) -> list[str]:
    """All that stands under a row."""
    found = [row.comparison.detail, *row.notes]
    found += [f"not judged: {part}" for part in row.unjudged]
    return list(filter(None, found))


def consequences_heading(row: Row) -> str:
    count = sum(later.count for later in row.consequences)
    return f"{counted(count, 'later difference')} {'follows' if count == 1 else 'follow'} from it"


def largest_difference(row: Row) -> str:
    found = row.comparison
    if found.difference:
        return f"{found.difference:.1e}"
    return "0" if found.agrees and found.verdict is not Verdict.PRINTED else ""


def printable(text: str) -> str:
    """Text whose control codes are written out, since no terminal or XML file may get them."""
    if text.isprintable():
        return text
    return "".join(
        letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1] for letter in text
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
