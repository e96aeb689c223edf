"""A recording: the calls that an R script made. docs/checking.md describes the format."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rport.io.limits import MAX_CALLS
from rport.io.stream_parser import UnreadableError
from rport.io.unserialize import open_decompressed, read_file
from rport.io.values import NA_INTEGER, RValue

FORMAT = "rport recording"
VERSION = 1


class NotRecordingError(UnreadableError):
    """A sound RDS file that holds something else."""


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


@dataclass
class Recording:
    about: dict[str, str]
    """The script's name, and the versions of R, its packages and LAPACK."""
    failure: str
    """Why the script stopped, or ""."""
    calls: list[RecordedCall]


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
        if version == VERSION:
            return _version_1(parts)
    except (LookupError, TypeError, ValueError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else error
        raise UnreadableError(f"{path} is a damaged recording: {problem}") from None
    raise UnreadableError(
        f"{path} has format version {version}, and this rport reads only {VERSION}: upgrade rport"
    )


def _version_1(parts: dict[str, RValue]) -> Recording:
    values = _of_kind(parts["values"], "list")
    columns = parts["calls"].components()
    count = len(columns["fun"])
    if count > MAX_CALLS:
        raise ValueError(f"it has more than {MAX_CALLS:,} calls")

    def column(name: str, kind: str) -> list[Any]:
        found = _of_kind(columns[name], kind)
        if len(found) != count:
            raise ValueError(f"it has {count} calls but {len(found)} of `{name}`")
        return found

    def stored(number: int) -> RValue:
        if not 1 <= number <= len(values):
            raise ValueError(f"a call refers to value {number} of {len(values)}")
        return values[number - 1]

    def arguments(numbers: RValue, written: RValue) -> list[Argument]:
        names, texts = numbers.names or [], _of_kind(written, "character")
        given = zip(names, texts, _of_kind(numbers, "integer"), strict=bool(numbers))
        return [Argument(name or "", str(text), stored(number)) for name, text, number in given]

    fields: dict[str, list[Any]] = {
        "function": [str(name) for name in column("fun", "character")],
        "text": [str(text) for text in column("text", "character")],
        "arguments": list(map(arguments, column("arguments", "list"), column("written", "list"))),
        "warnings": [_of_kind(each, "character") for each in column("warnings", "list")],
        "line": [None if line == NA_INTEGER else line for line in column("line", "integer")],
    }
    for name in ("printed", "error", "skipped"):
        fields[name] = column(name, "character")
    for name in ("value", "before", "after", "options"):
        fields[name] = [None if at == NA_INTEGER else stored(at) for at in column(name, "integer")]
    calls = [
        RecordedCall(**dict(zip(fields, row, strict=True)))
        for row in zip(*fields.values(), strict=True)
    ]
    about = zip(parts["about"].names or (), _of_kind(parts["about"], "character"), strict=True)
    (failure,) = _of_kind(parts["failure"], "character")
    return Recording({str(name): str(text) for name, text in about}, failure or "", calls)


def _of_kind(value: RValue, kind: str) -> list[Any]:
    if value and value.kind != kind:
        raise ValueError(f"a part of it is {value.kind}, not {kind}")
    return value.data.tolist() if value.kind == "integer" else list(value.data)
