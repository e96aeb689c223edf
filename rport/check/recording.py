"""A recording: what an R script did. docs/recordings.md describes the format."""

from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from rport.io.files import open_decompressed
from rport.io.limits import MAX_CALLS
from rport.io.unserialize import read_file
from rport.io.values import NA_INTEGER, RValue, UnreadableError

FORMAT = "rport recording"
VERSION = 2


class NotRecordingError(UnreadableError):
    """A sound RDS file that holds something else."""


class Place(NamedTuple):
    """Where something stands in a script."""

    file: str = ""
    """Empty for the main script. Otherwise a path from the folder where the script started."""
    line: int | None = None

    def __str__(self) -> str:
        line = str(self.line or "?")
        return f"{self.file}:{line}" if self.file else line

    @property
    def in_words(self) -> str:
        """For use in a sentence: "line 4", or "helpers.R:4"."""
        return str(self) if self.file else f"line {self}"


@dataclass
class Argument:
    name: str
    """R's name for it, or "" if it was given by position among the dots."""
    written: str
    value: RValue


@dataclass
class RecordedCall:
    """One call. With neither value, text nor error, the script left it at its first warning."""

    function: str
    arguments: list[Argument]
    text: str = ""
    line: int | None = None
    value: RValue | None = None
    printed: str | None = None
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    before: RValue | None = None
    after: RValue | None = None
    options: RValue | None = None
    skipped: str | None = None
    """Why the recorder could not store the call."""
    package: str | None = None
    """The function's package. Version 1 does not say."""
    file: str = ""
    within: str | None = None
    """The ``package::function`` that made the call, if the script's own code did not."""
    unseeded: bool = False
    """It drew random numbers, and no seed had been set."""

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)


class EventKind(StrEnum):
    SEED = "seed"
    """``set.seed``, ``RNGversion`` or ``RNGkind``. The detail is the call with its values."""
    DRAW = "draw"
    """Something that is not recorded moved the generator before a recorded call drew from it."""
    UNRECORDED = "unrecorded"
    """A function of rport's field ran, and is not recorded. The detail may name one it called."""
    ELSEWHERE = "elsewhere"
    """Work was handed to another R process."""
    VIEWER = "viewer"
    """A call that needs a screen, such as ``View``, was passed over."""
    REPEATED = "repeated"
    """A general function's later calls from one place are left out. The detail counts the rest."""


@dataclass
class Event:
    """Something that the script did between its recorded calls."""

    kind: EventKind
    function: str
    """As ``package::name``, or "" if only the statement is known."""
    text: str
    place: Place
    position: int
    """How many of the recording's calls came before it."""
    detail: str = ""


@dataclass
class Variable:
    """A top-level variable, as it was when the script ended."""

    name: str
    value: RValue | None
    skipped: str | None
    """Why there is no value."""
    place: Place
    """The last statement outside a function that assigns to it, or to a part of it."""


@dataclass
class FileHash:
    path: str
    role: str
    """Either "script" or "data"."""
    sha256: str | None
    """None if the file was changed or removed after the script had read it."""


@dataclass
class Recording:
    about: dict[str, str]
    """The script's name, the platform, and the versions of R, its packages and LAPACK."""
    failure: str
    """Why the script stopped, or ""."""
    calls: list[RecordedCall]
    events: list[Event] = field(default_factory=list)
    variables: list[Variable] | None = None
    """None if they were not asked for, or if R crashed."""
    files: list[FileHash] = field(default_factory=list)
    failure_place: Place | None = None
    version: int = VERSION

    @property
    def own_calls(self) -> list[RecordedCall]:
        """The calls that the script's own code made."""
        return [call for call in self.calls if call.within is None]


def is_recording(path: Path) -> bool:
    """Whether the file begins as a recording does, of whatever version."""
    with suppress(Exception), open_decompressed(path) as stream:
        start = stream.read(64)
        return start.startswith(b"X\n") and b"\0\0\0\x0f" + FORMAT.encode() in start
    return False


def read_recording(path: Path) -> Recording:
    whole = read_file(path)
    parts = whole.components() if whole.kind == "list" else {}
    if "format" not in parts or list(parts["format"].data) != [FORMAT]:
        raise NotRecordingError(
            f"{path} is an RDS file but not a recording: `rport record` makes one from a script"
        )
    try:
        (version,) = parts["version"].data
        if version in range(1, VERSION + 1):
            return _recording(parts, int(version))
    except (LookupError, TypeError, ValueError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else error
        raise UnreadableError(f"{path} is a damaged recording: {problem}") from None
    raise UnreadableError(
        f"{path} has format version {version}, and this rport reads up to {VERSION}: upgrade rport"
    )


class _Table:
    """Columns of one length, some of which refer to the recording's values by number."""

    def __init__(self, parts: dict[str, RValue], name: str, first_column: str) -> None:
        self.name = name
        self.values = _of_kind(parts["values"], "list")
        self.columns = parts[name].components()
        self.length = len(self.columns[first_column])
        if self.length > MAX_CALLS:
            raise ValueError(f"it has more than {MAX_CALLS:,} {name}")

    def column(self, name: str, kind: str = "character") -> list[Any]:
        found = _of_kind(self.columns[name], kind)
        if len(found) != self.length:
            raise ValueError(f"it has {self.length} {self.name} but {len(found)} of `{name}`")
        return found

    def texts(self, name: str) -> list[str]:
        return [text or "" for text in self.column(name)]

    def numbers(self, name: str) -> list[int | None]:
        return [None if number == NA_INTEGER else number for number in self.column(name, "integer")]

    def places(self) -> list[Place]:
        return list(map(Place, self.texts("file"), self.numbers("line")))

    def stored(self, name: str) -> list[RValue | None]:
        return [None if number is None else self.value(number) for number in self.numbers(name)]

    def value(self, number: int) -> RValue:
        if not 1 <= number <= len(self.values):
            raise ValueError(f"it refers to value {number} of {len(self.values)}")
        return self.values[number - 1]


def _recording(parts: dict[str, RValue], version: int) -> Recording:
    about = zip(parts["about"].names or (), _of_kind(parts["about"], "character"), strict=True)
    (failure,) = _of_kind(parts["failure"], "character")
    recording = Recording(
        about={str(name): str(text) for name, text in about},
        failure=failure or "",
        calls=_calls(_Table(parts, "calls", "fun"), version),
        version=version,
    )
    if version >= 2:
        recording.events = _events(_Table(parts, "events", "kind"))
        if parts["variables"]:
            recording.variables = _variables(_Table(parts, "variables", "name"))
        files = _Table(parts, "files", "path")
        recording.files = list(
            map(FileHash, files.texts("path"), files.texts("role"), files.column("sha256"))
        )
        recording.failure_place = next(iter(_Table(parts, "stopped", "line").places()), None)
    return recording


def _calls(table: _Table, version: int) -> list[RecordedCall]:
    def arguments(numbers: RValue, written: RValue) -> list[Argument]:
        names, texts = numbers.names or [], _of_kind(written, "character")
        given = zip(names, texts, _of_kind(numbers, "integer"), strict=bool(numbers))
        return [Argument(name or "", str(text), table.value(at)) for name, text, at in given]

    fields: dict[str, list[Any]] = {
        "function": table.texts("fun"),
        "text": table.texts("text"),
        "arguments": list(
            map(arguments, table.column("arguments", "list"), table.column("written", "list"))
        ),
        "warnings": [_of_kind(texts, "character") for texts in table.column("warnings", "list")],
        "line": table.numbers("line"),
    }
    fields |= {name: table.column(name) for name in ("printed", "error", "skipped")}
    fields |= {name: table.stored(name) for name in ("value", "before", "after", "options")}
    if version >= 2:
        fields |= {name: table.column(name) for name in ("package", "within")}
        fields["file"] = table.texts("file")
        fields["unseeded"] = [flag == 1 for flag in table.column("unseeded", "logical")]
    return [
        RecordedCall(**dict(zip(fields, row, strict=True)))
        for row in zip(*fields.values(), strict=True)
    ]


def _events(table: _Table) -> list[Event]:
    kinds = map(EventKind, table.texts("kind"))
    functions, texts, details = map(table.texts, ("fun", "text", "detail"))
    positions = table.column("position", "integer")
    return list(map(Event, kinds, functions, texts, table.places(), positions, details))


def _variables(table: _Table) -> list[Variable]:
    names, values = table.texts("name"), table.stored("value")
    return list(map(Variable, names, values, table.column("skipped"), table.places()))


def _of_kind(value: RValue, kind: str) -> list[Any]:
    if value and value.kind != kind:
        raise ValueError(f"a part of it is {value.kind}, not {kind}")
    return value.data.tolist() if value.kind in ("integer", "logical") else list(value.data)
