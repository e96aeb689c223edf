"""What a report holds, and the exit status that follows from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from importlib.metadata import version
from platform import platform, python_version

from rport import __version__
from rport.check.recording import FileHash, Place
from rport.check.report.sides import Sides
from rport.check.verdicts import Comparison, Verdict

AGREES, DIFFERS, FAILED, NOT_COVERED = range(4)

_PYTHON_PACKAGES = ("numpy", "scipy", "pandas", "numba")


@dataclass
class Row:
    """One step of the analysis. The turns of a loop are one row."""

    place: Place | None
    """On R's side. None if only the port has the step."""
    call: str
    python: str
    comparison: Comparison
    first: int = 0
    """The number of its first call in the recording."""
    count: int = 1
    python_place: Place | None = None
    notes: list[str] = field(default_factory=list)
    """Sentences that stand under the row, such as R's warnings."""
    unjudged: list[str] = field(default_factory=list)
    """Parts of the result on which the verdict says nothing."""
    fragile: bool = False
    """It agrees on R's own input, but changes when that input's last bits do."""
    sides: Sides | None = None
    consequences: list["Row"] = field(default_factory=list)
    """Later differences that follow from this one. They are not among the report's rows."""
    function: str = ""
    """R's name for what is called."""
    is_variable: bool = False
    """It compares two variables of one name, and no calls."""

    @property
    def needs_attention(self) -> bool:
        return not self.comparison.agrees or self.fragile or bool(self.unjudged)


class Topic(StrEnum):
    """The heading under which a note stands."""

    NOT_CHECKED = "Not checked"
    """A port needs this, and the report knows nothing of it: the status is at best 3."""
    PASSED_OVER = "Passed over"
    RANDOM = "Random numbers"
    ROBUSTNESS = "Robustness"
    SETTINGS = "Settings"


@dataclass
class Note:
    """Something that a port must know, and that is no comparison."""

    topic: Topic
    text: str
    place: Place | None = None
    code: str = ""
    """The code at that place."""
    python_place: Place | None = None


@dataclass
class Report:
    """What was found in one analysis, or why it could not be checked."""

    source: str
    about: dict[str, str] = field(default_factory=dict)
    """R's side: see `Recording.about`. Empty if that side could not be run or read."""
    failure: str = ""
    failure_place: Place | None = None
    rows: list[Row] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    files: list[FileHash] = field(default_factory=list)
    port: str = ""
    """The Python script, if there is one. Each row then shows a line on both sides."""
    port_failure: str = ""
    finding: Row | None = None
    """The row to lead with: the first divergence. It is among the rows too."""
    conclusion: str = ""
    """The last line, in place of the one that counts calls."""
    is_strict: bool = False
    """Other signs, or other numbers for the clusters, are a difference."""

    @property
    def counts(self) -> Counter[Verdict]:
        counts: Counter[Verdict] = Counter()
        for row in self.rows:
            for counted in (row, *row.consequences):
                counts[counted.comparison.verdict] += counted.count
        return counts

    @property
    def status(self) -> int:
        counts = self.counts
        if self.failure or self.port_failure or counts.total() == counts[Verdict.NOT_COVERED]:
            return FAILED
        if any(not verdict.agrees for verdict in counts.keys() - {Verdict.NOT_COVERED}):
            return DIFFERS
        if self.is_strict and (counts[Verdict.SIGN] or counts[Verdict.NUMBERING]):
            return DIFFERS
        has_gaps = counts[Verdict.NOT_COVERED] or self.notes_on(Topic.NOT_CHECKED)
        return NOT_COVERED if has_gaps or any(row.fragile for row in self.rows) else AGREES

    def notes_on(self, topic: Topic) -> list[Note]:
        return [note for note in self.notes if note.topic is topic]


def overall_status(reports: Sequence[Report]) -> int:
    statuses = {report.status for report in reports} or {FAILED}
    return next(status for status in (FAILED, DIFFERS, NOT_COVERED, AGREES) if status in statuses)


def about_python() -> dict[str, str]:
    """Python's side, as `Report.about` describes R's."""
    from threadpoolctl import threadpool_info

    loaded = (pool for pool in threadpool_info() if pool["user_api"] == "blas")
    blas = sorted({f"{pool['internal_api']} {pool['version']}" for pool in loaded})
    return {
        "Python": python_version(),
        "platform": platform(),
        "BLAS": ", ".join(blas) or "unknown",
        "rport": __version__,
        **{package: version(package) for package in _PYTHON_PACKAGES},
    }
