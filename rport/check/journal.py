"""Reading the journals that r/journal.R writes, even while R is still writing them."""

import hashlib
import io
import math
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rport.check.r_process import RProcess
from rport.check.recording import (
    Argument,
    Event,
    EventKind,
    FileHash,
    Place,
    RecordedCall,
    Recording,
    Variable,
)
from rport.io.unserialize import read_each, without_collecting
from rport.io.values import NA_INTEGER, NULL, RValue

_FIELDS_PER_FILE = 5  # In the list that note_file() writes.
_SECONDS_BETWEEN_LOOKS = 0.01
_BUFFER_BYTES = 2**18
_MTIME_SECONDS = 1e-5  # Beyond the rounding of a file's time, which R holds in a double.


class Journal:
    """The recording of a running script, which grows as its journals are read.

    With `as_stored`, code and nested lists keep the form that they have in a recording's file.
    """

    def __init__(self, process: RProcess, *, as_stored: bool = False) -> None:
        self.recording = Recording({"script": _as_text(process.script.name)}, "", [])
        self._process = process
        self._as_stored = as_stored
        self._variables: list[Variable] = []
        self._stopped: Place | None = None
        self._is_small = True
        self._main = self._read(process.journal)

    def while_running(self) -> Iterator[RecordedCall]:
        """Each call as R makes it, until R ends or the script's data becomes large.

        To replay large data beside R would take the memory of both at once.
        """
        for call in self._main:
            if not self._is_small or self._process.has_ended():
                return
            yield call

    def whole(self) -> Recording:
        """Wait for R to end, and read all that is left."""
        recording, folder = self.recording, self._process.folder
        recording.failure = self._process.failure()
        with without_collecting():
            list(self._main)
            for forked in sorted(folder.glob("journal-*")):
                with io.FileIO(forked) as file:
                    list(self._read(file))
        recording.failure_place = self._stopped if recording.failure else None
        recording.files = _files_read(folder)
        return recording

    def _read(self, file: io.FileIO) -> Iterator[RecordedCall]:
        """Add a journal's entries to the recording. Each journal numbers its own parts from 1."""
        values: list[RValue] = []
        descriptions: list[_Description] = []
        stream = io.BufferedReader(_Growing(file, self._process), _BUFFER_BYTES)
        for entry in read_each(stream, "R's recording", as_stored=self._as_stored):
            kind, content, *fresh = entry.data
            values += fresh
            if kind.data == ["call"]:
                described, *numbers = content.data.tolist()
                stored = [None if at == NA_INTEGER else values[at - 1] for at in numbers]
                self.recording.calls.append(descriptions[described - 1].call(*stored))
                yield self.recording.calls[-1]
            elif kind.data == ["description"]:
                descriptions.append(_Description(content))
            else:
                self._note(kind.data[0], content, values)

    def _note(self, kind: str, content: RValue, values: list[RValue]) -> None:
        recording = self.recording
        fields = _Fields(content)
        match kind:
            case "about":
                for name, text in zip(content.names or (), content.data, strict=True):
                    recording.about.setdefault(str(name), str(text))
            case "event":
                event = EventKind(fields["kind"]), fields["fun"] or "", fields["text"] or ""
                position = len(recording.calls)
                recording.events.append(Event(*event, fields.place, position, fields["detail"]))
            case "variable":
                value = values[fields["value"] - 1] if fields["value"] else None
                variable = Variable(fields["name"], value, fields["skipped"], fields.place)
                self._variables.append(variable)
            case "all variables":
                recording.variables = self._variables
            case "stopped":
                self._stopped = fields.place
            case "large":
                self._is_small = False
                self._process.wait()


class _Fields:
    """A named list of R's, read as single values with None for NULL and NA."""

    def __init__(self, content: RValue) -> None:
        self._parts = content.components() if content.kind == "list" else {}

    def all(self, name: str) -> list[Any]:
        part = self._parts.get(name, NULL)
        if part.kind in ("NULL", "character"):
            return list(part.data)
        return [None if math.isnan(number) else int(number) for number in part.floats()]

    def __getitem__(self, name: str) -> Any:
        return next(iter(self.all(name)), None)

    @property
    def place(self) -> Place:
        return Place(self["file"] or "", self["line"])


class _Description:
    """All of a call but its values, which the turns of a loop share."""

    def __init__(self, content: RValue) -> None:
        fields = _Fields(content)
        self._arguments = list(zip(fields.all("names"), fields.all("written"), strict=False))
        self._shared = {
            "function": fields["fun"],
            "text": fields["text"] or "",
            **fields.place._asdict(),
            **{name: fields[name] for name in ("package", "within", "error", "skipped", "printed")},
            "warnings": fields.all("warnings"),
            "unseeded": bool(fields["unseeded"]),
        }

    def call(self, *stored: Any) -> RecordedCall:
        """`stored` is in the order in which write_call() lists the values."""
        value, before, after, options, *given = stored
        pairs = zip(self._arguments, given, strict=bool(given))
        return RecordedCall(
            arguments=[Argument(name, written, x) for (name, written), x in pairs],
            value=value,
            before=before,
            after=after,
            options=options,
            **self._shared,
        )


class _Growing(io.RawIOBase):
    """A file that has no end until R has ended."""

    def __init__(self, file: io.FileIO, process: RProcess) -> None:
        self._file = file
        self._process = process

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        while True:
            has_ended = self._process.has_ended()  # Asked first, or R's last bytes could be missed.
            count = self._file.readinto(buffer)
            if count or has_ended:
                return count or 0
            time.sleep(_SECONDS_BETWEEN_LOOKS)


def sha256_of(path: Path) -> str | None:
    """The file's hash, or None if it is not an ordinary file that can be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _files_read(folder: Path) -> list[FileHash]:
    fields = (folder / "files").read_bytes().split(b"\0")[:-1]
    found: dict[bytes, FileHash] = {}
    for start in range(0, len(fields), _FIELDS_PER_FILE):
        name, shown, role, size, mtime = fields[start : start + _FIELDS_PER_FILE]
        if name not in found:
            path = Path(os.fsdecode(name))
            digest = sha256_of(path) if _is_unchanged(path, size, mtime) else None
            found[name] = FileHash(shown.decode("utf-8", "backslashreplace"), role.decode(), digest)
    return list(found.values())


def _is_unchanged(path: Path, size: bytes, mtime: bytes) -> bool:
    try:
        now = path.stat()
        return now.st_size == int(size) and abs(now.st_mtime - float(mtime)) < _MTIME_SECONDS
    except (OSError, ValueError):  # R writes NA for what it could not learn.
        return False


def _as_text(file_name: str) -> str:
    return file_name.encode("utf-8", "replace").decode()
