"""The last line of ``rport compare``, which says no more than was compared."""

from rport.check.recording import Recording
from rport.check.report.model import AGREES, DIFFERS, Report, Row, Topic
from rport.check.report.wording import counted
from rport.check.verdicts import Verdict


def conclusion(report: Report, recording: Recording) -> str:
    agreeing = [row for row in report.rows if row.comparison.agrees]
    if report.failure or report.port_failure:
        lead = "A side did not run to its end, so only its beginning was compared"
    elif report.status == DIFFERS:
        lead = "The port does not reproduce the analysis"
    elif not agreeing:
        return "Nothing was compared: the two sides share no call of rport's and no variable."
    elif report.status == AGREES:
        lead = "The port reproduces the analysis"
    else:
        lead = "The port reproduces only a part of the analysis"
    sentences = [f"{lead}: {_tally(agreeing)} agree with R{_differences(report)}."]
    if lines := [note.code for note in report.notes_on(Topic.SETTINGS)]:
        sentences.append(f"To give the same when run alone, it must start with {'; '.join(lines)}.")
    gaps = report.counts[Verdict.NOT_COVERED] + len(report.notes_on(Topic.NOT_CHECKED))
    if gaps:
        sentences.append(f"Not compared: {counted(gaps, 'listed step')}.")
    if unjudged := sum(bool(row.unjudged) for row in report.rows):
        sentences.append(f"Parts of {counted(unjudged, 'result')} could not be judged.")
    if recording.variables is None:
        sentences.append("The recording holds no variables.")
    sentences.append("Print-outs, pictures and variables that only one side has were not compared.")
    return " ".join(sentences)


def _tally(rows: list[Row]) -> str:
    calls = sum(row.count for row in rows if not row.is_variable)
    variables = sum(row.is_variable for row in rows)
    return f"{counted(calls, 'call')} and {counted(variables, 'other variable')}"


def _differences(report: Report) -> str:
    count = report.counts[Verdict.DIFFERENT]
    return f", and {count:,} {'does' if count == 1 else 'do'} not" if count else ""
