"""The report of ``rport compare``: what agrees, the first divergence, and what follows from it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from rport.check.bounds import Rules
from rport.check.findings import file_hash, folded_rows, report_on, warnings_of
from rport.check.functions import find_function
from rport.check.notes import notes_on_settings
from rport.check.other_cpus import is_another_cpu, platform_as_cause
from rport.check.other_formats import compare_summaries
from rport.check.port.causes import (
    NOT_GIVEN,
    Cause,
    Kind,
    cause_of,
    is_in_another_state,
    other_settings,
)
from rport.check.port.conclusion import conclusion
from rport.check.port.pairing import Pair, pair_calls
from rport.check.port.run import PortRun, Step
from rport.check.port.source import Source
from rport.check.port.values import fingerprint, pieces, similar
from rport.check.port.variables import Namesakes, compare_variables
from rport.check.recording import Place, Recording
from rport.check.report.model import Note, Report, Row, Topic
from rport.check.report.sides import both_sides
from rport.check.verdicts import Comparison, Verdict, different, not_covered
from rport.io.values import RValue

_LEFT_OUT = "the port leaves this step out, or keeps no variable of R's name"
_NOT_REACHED = "the port did not get to this step"
_MAX_ASSIGNMENTS = 4
_PARTITIONS = ("cluster", "clustering")


def compared(recording: Recording, source: str, run: PortRun, script: Path) -> Report:
    """Pair the two sides' calls and variables, and report on them."""
    report = report_on(recording, source)
    report.port, report.port_failure = str(script), run.failure
    report.files.append(file_hash(script))
    _Judge(recording, run, Source(script), report).fill()
    report.notes += notes_on_settings(run.borrowed)
    report.conclusion = conclusion(report, recording)
    return report


@dataclass(eq=False)
class _Difference:
    """A row that differs, with what is needed to tell whether it follows from another."""

    row: Row
    statement: int
    kind: Kind
    takes: set[bytes]
    makes: set[bytes]
    draws: bool = False
    given: set[bytes] = field(default_factory=set)
    """The pieces of the port's argument that is not R's."""
    reaches: set[int] = field(default_factory=set)

    def follows(self, earlier: "_Difference") -> bool:
        if self.kind is Kind.GENERATOR:
            return earlier.draws
        if self.kind is Kind.SETTING:  # Only the same mistake in another turn of a loop.
            return self.row.python_place == earlier.row.python_place
        if not self.given.isdisjoint(earlier.given):  # The same wrong data, in another call.
            return True
        return self.statement in earlier.reaches or not self.takes.isdisjoint(earlier.makes)


class _Judge:
    def __init__(self, recording: Recording, run: PortRun, source: Source, report: Report) -> None:
        self.recording, self.source, self.report = recording, source, report
        self.pairs = [
            Pair(call, declared, number)
            for number, call in enumerate(recording.calls, 1)
            if call.within is None and call.value is not None
            if (declared := find_function(call.function, call.package)) is not None
        ]
        self.extra_steps = pair_calls(self.pairs, run.steps)
        # A loop's variable ends on another value where Python counts from 0.
        own = {k: x for k, x in run.variables.items() if k not in source.loop_variables}
        self.variables = compare_variables(recording.variables or (), own)
        self.drawing_lines = {step.statement for step in run.steps if step.before is not None}
        self.rows: list[Row] = []
        self.differences: list[_Difference] = []

    def fill(self) -> None:
        confirmed = self._confirmed()
        for pair in self.pairs:
            if pair.step is None:
                self._add_unpaired(pair, pair in confirmed)
            else:
                self._add_pair(pair, pair.step, pair in confirmed)
        for namesakes in self.variables:
            self._add_variable(namesakes)
        for call in self.recording.own_calls:
            if call.skipped:
                self.rows.append(Row(call.place, call.text, "", not_covered(call.skipped)))
        for step in {step.place: step for step in self.extra_steps}.values():
            note = Note(
                Topic.PASSED_OVER, "R's script has no such call", None, step.text, step.place
            )
            self.report.notes.append(note)
        causes = self._first_causes()
        self.report.finding = next((row for row in causes if _differs(row)), None)
        rows = [*folded_rows(self.rows), *causes]
        self.report.rows = sorted(rows, key=lambda row: row.first)

    def _confirmed(self) -> set[Pair]:
        """R's calls whose results lead to something that agrees."""
        agreed = {
            piece for pair in self.variables if pair.found for piece in pieces(pair.variable.value)
        }
        numbers = {fingerprint(pair.variable.value) for pair in self.variables if pair.found}
        confirmed = set()
        for pair in reversed(self.pairs):
            is_used = not pair.makes.isdisjoint(agreed) or fingerprint(pair.call.value) in numbers
            if is_used:
                confirmed.add(pair)
            if pair.found or is_used:
                agreed |= pair.takes
        return confirmed

    def _add_unpaired(self, pair: Pair, is_confirmed: bool) -> None:
        call = pair.call
        if is_confirmed:
            text = "the port does not call rport here, but what follows from this step agrees"
        elif (pair.declared.incidental or pair.declared.reads) and not self.report.port_failure:
            text = "the port does not call rport here, so this step is not compared"
        else:
            found = not_covered(_NOT_REACHED if self.report.port_failure else _LEFT_OUT)
            self.rows.append(Row(call.place, call.text, "", found, pair.number))
            return
        if (note := Note(Topic.PASSED_OVER, text, call.place, call.text)) not in self.report.notes:
            self.report.notes.append(note)

    def _add_pair(self, pair: Pair, step: Step, is_confirmed: bool) -> None:
        call, found = pair.call, pair.found
        assert found is not None and call.value is not None  # noqa: PT018
        if found.verdict is Verdict.DIFFERENT and isinstance(step.value, RValue):
            found = (
                compare_summaries(step.value, call.value, Rules(), self.recording.about) or found
            )
        row = Row(call.place, call.text, step.text, found, pair.number, python_place=step.place)
        row.function, row.notes = call.function, warnings_of(call)
        is_by_chance = step.seed is None and not call.unseeded and is_in_another_state(pair)
        if found.verdict is not Verdict.DIFFERENT and not is_by_chance:
            others = [text for text in other_settings(pair) if NOT_GIVEN not in text]
            row.notes += [f"the same result, though {text}" for text in others]
            self.rows.append(row)
            return
        cause = cause_of(pair, self.recording.events)
        if cause.kind is Kind.LAST_BITS and (is_confirmed or _has_rs_clusters(pair, step)):
            detail = f"{cause.text}, but the clusters are R's"
            self.rows.append(replace(row, comparison=Comparison(Verdict.ROUNDING, detail=detail)))
            return
        if cause.kind is Kind.UNSEEDED_R:
            row.comparison = not_covered(cause.text)
        else:
            row.comparison = different(cause.text, found.difference)
            result = (
                "the result agrees only by chance" if found else f"in the result, {found.detail}"
            )
            row.notes[:0] = [*self._origins(pair, step, cause), result]
            about = self.recording.about
            if cause.kind in (Kind.LAST_BITS, Kind.RESULT) and is_another_cpu(about):
                row.notes.append(platform_as_cause(about))
        if isinstance(step.value, RValue):
            row.sides = both_sides(call.value, step.value, found.detail)
        statement = self.source.statement_at(step.statement)
        line = statement.line if statement else step.statement
        given = pieces(step.arguments.get(cause.argument))
        self.differences.append(
            _Difference(row, line, cause.kind, pair.takes, pair.makes, pair.declared.draws, given)
        )

    def _origins(self, pair: Pair, step: Step, cause: Cause) -> list[str]:
        """Where the data that differ come from, or a seed that was meant for rport."""
        if cause.kind is Kind.GENERATOR and step.seed is None:
            return [
                f"line {found.line} seeds another generator than rport's: {found.text}"
                for found in self.source.statements
                if "random.seed(" in found.text
            ]
        if cause.kind is not Kind.DATA:
            return []
        taken = pieces(pair.arguments[cause.argument])
        left_out = [
            f"the port leaves out {earlier.call.text}, which R has at line {earlier.call.place}"
            for earlier in self.pairs
            if earlier.step is None and earlier.number < pair.number and earlier.makes & taken
        ]
        assigned = [
            statement
            for name in sorted(step.variables.get(cause.argument, ()))
            for statement in self.source.assignments(name, before=step.statement)[-1:]
        ]
        lines = [f"it comes from line {found.line} of the port: {found.text}" for found in assigned]
        return left_out[-1:] + lines

    def _add_variable(self, namesakes: Namesakes) -> None:
        variable, ours, found = namesakes.variable, namesakes.ours, namesakes.found
        makers = [pair for pair in self.pairs if _holds_result(namesakes, pair)]
        if makers:
            return  # The call's row says it all.
        last = next(reversed(self.source.assignments(namesakes.name)), None)
        place = Place("", last.line) if last else None
        if found.verdict is Verdict.NOT_COVERED:
            self.report.notes.append(
                Note(Topic.PASSED_OVER, found.detail, variable.place, variable.name)
            )
            return
        line = variable.place.line or 0
        before = [pair.number for pair in self.pairs if (pair.call.line or 0) <= line]
        row = Row(variable.place, variable.name, last.text if last else namesakes.name, found)
        row.first, row.python_place = max(before, default=0), place
        row.unjudged, row.is_variable = list(found.unjudged), True
        if found:
            self.rows.append(row)
            return
        assert variable.value is not None and isinstance(ours, RValue)  # noqa: PT018
        row.sides = both_sides(variable.value, ours, found.detail)
        earlier = self.source.assignments(namesakes.name)[-_MAX_ASSIGNMENTS:-1]
        row.notes = [f"it is also assigned at line {x.line} of the port: {x.text}" for x in earlier]
        held, line = pieces(variable.value), last.line if last else 0
        draws = line in self.drawing_lines
        self.differences.append(_Difference(row, line, Kind.DATA, held, held, draws))

    def _first_causes(self) -> list[Row]:
        """The differences that follow from no earlier one, in the order of the port's run."""
        causes: list[_Difference] = []
        for difference in sorted(self.differences, key=lambda found: found.statement):
            reaches = self.source.reached_from(difference.statement)
            cause = next((cause for cause in causes if difference.follows(cause)), None)
            if cause is None:
                causes.append(cause := difference)
            else:
                if not _differs(cause.row):  # Nothing can be said of what follows an unseeded call.
                    difference.row.comparison = cause.row.comparison
                cause.row.consequences.append(difference.row)
            cause.reaches |= reaches
            cause.makes = cause.makes | difference.makes
            cause.draws |= difference.draws
        return [cause.row for cause in causes]


def _differs(row: Row) -> bool:
    return row.comparison.verdict is Verdict.DIFFERENT


def _holds_result(namesakes: Namesakes, pair: Pair) -> bool:
    """Whether the variable is, on both sides, just what a pair of calls returned."""
    if pair.step is None or pair.step.value is not namesakes.ours:
        return False
    return fingerprint(pair.call.value) == fingerprint(namesakes.variable.value)


def _has_rs_clusters(pair: Pair, step: Step) -> bool:
    if not isinstance(step.value, RValue) or pair.call.value is None or step.value.kind != "list":
        return False
    ours, theirs = step.value.components(), pair.call.value.components()
    shared = [name for name in _PARTITIONS if name in ours and name in theirs]
    return bool(shared) and all(similar(ours[name], theirs[name]) for name in shared)
