"""Running an R script under the recorder, in a child R process."""

import codecs
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from rport.check.processes import child_process, ending_cleanly
from rport.check.recording import Recording, is_recording, read_recording
from rport.check.watched import as_dcf, watched_functions, watching_settings
from rport.io.files import COMPRESSORS, atomic_write
from rport.io.limits import MAX_BYTES, MAX_CALLS

OLDEST_R = "3.5"

_HOME = Path(__file__).with_name("r")
_GET_R = (
    f"Install R {OLDEST_R} or later (from https://cran.r-project.org, or with `conda install -c "
    "conda-forge r-base`), or name its Rscript with --rscript. Replaying a recording needs no R"
)
_KNITTED = (".rmd", ".qmd")
_FIELDS_PER_FILE = 4  # In the list that note_file() writes in journal.R.
_FAILURE_LINES = 12
_FAILURE_WIDTH = 200


def record(
    script: Path,
    output: Path,
    arguments: Sequence[str] = (),
    *,
    rscript: str | None = None,
    echo: TextIO | None = None,
    compression: str = "none",
    host: Sequence[str] = (),
    variables: bool = False,
    thorough: bool = False,
) -> str:
    """Run `script` as Rscript would and write its recording. Return why it failed, or "".

    With `echo`, the script's output goes there and its messages go to standard error.
    `host` is a command that runs the script in place of Rscript.
    With `variables`, the recording also holds the script's top-level variables.
    With `thorough`, it also holds the calls that packages make, and every turn's print-out.
    A failed run does not replace the recording of one that did not fail: that is a ValueError.
    """
    program = find_rscript(rscript)
    _require_replaceable(output)
    with (
        ending_cleanly(),
        tempfile.TemporaryDirectory(prefix="rport-") as name,
        atomic_write(output) as file,
    ):
        folder = Path(name)
        _write_settings(folder, variables, thorough)
        failure = _run(host or [program], script, arguments, folder, echo)
        _require_journal(folder, program, failure)
        _require_replaceable(output)  # The script itself may have written there.
        if failure and _is_worth_keeping(output):
            raise ValueError(f"{failure.splitlines()[0]}. {output} is left as it was.")
        (folder / "script-name").write_text(script.name, "utf-8", "replace")
        (folder / "failure").write_text(failure, "utf-8")
        _write_hashes(folder)
        _pack(program, folder)
        with COMPRESSORS[compression](file) as packer, (folder / "recording").open("rb") as source:
            shutil.copyfileobj(source, packer)
    return failure


def recorded(script: Path, arguments: Sequence[str] = (), **options: Any) -> Recording:
    """Run `script`, and return its recording without keeping a file. `options` are `record`'s."""
    with tempfile.TemporaryDirectory(prefix="rport-") as folder:
        path = Path(folder, "run.rds")
        record(script, path, arguments, **options)
        return read_recording(path)


def find_rscript(given: str | None) -> str:
    found = shutil.which(given or "Rscript")
    if found is None:
        problem = f"{given} is not a program" if given else "there is no Rscript on PATH"
        raise FileNotFoundError(f"{problem}. {_GET_R}")
    return os.path.abspath(found)


def sha256_of(path: Path) -> str | None:
    """The file's hash, or None if it is not an ordinary file that can be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _require_replaceable(output: Path) -> None:
    if output.is_file() and not is_recording(output):
        raise FileExistsError(f"{output} exists and is not a recording: choose another name")


def _is_worth_keeping(output: Path) -> bool:
    try:
        return output.exists() and not read_recording(output).failure
    except ValueError:
        return True  # It may be of a later format.


def _require_journal(folder: Path, program: str, failure: str) -> None:
    if (folder / "old-r").exists():
        version = (folder / "old-r").read_text("ascii").strip()
        raise ValueError(f"{program} is R {version}, which is too old for the recorder. {_GET_R}")
    if not (folder / "files").exists():
        raise ValueError(
            "R did not start the recorder, which needs an .Renviron that leaves R_PROFILE_USER "
            f"alone. {failure}"
        )


def _write_settings(folder: Path, variables: bool, thorough: bool) -> None:
    settings = {
        "oldest_r": OLDEST_R,
        "max_calls": MAX_CALLS,
        "max_bytes": MAX_BYTES * 7 // 8,  # The journal's own bookkeeping takes the rest.
        "variables": variables,
        "thorough": thorough,
    }
    (folder / "settings").write_text(as_dcf(settings | watching_settings()), "utf-8")
    (folder / "functions").write_text(watched_functions(), "utf-8")


def _run(
    host: Sequence[str], script: Path, arguments: Sequence[str], folder: Path, echo: TextIO | None
) -> str:
    path = os.path.join(".", script) if str(script).startswith("-") else str(script)
    is_knitted = script.suffix.lower() in _KNITTED
    code = str(_HOME / "knit.R") if is_knitted else _readable_by_r(path, folder)
    environment = _environment(folder) | {
        "R_PROFILE_USER": str(_HOME / "recorder.R"),
        "RPORT_USER_PROFILE": os.environ.get("R_PROFILE_USER", ""),
        "RPORT_RECORDER": str(folder),
        "RPORT_HOME": str(_HOME),
        "RPORT_SCRIPT": path,
        "RPORT_CODE": "" if is_knitted else code,
    }
    with child_process(
        [*host, code, *arguments],
        env=environment,
        stdout=echo or subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        last_words = _last_error(process.stderr or (), echo=bool(echo))
    status = process.returncode
    if status == 0:
        return ""
    how = f"R ended with status {status}" if status > 0 else f"R died ({signal.strsignal(-status)})"
    return "\n".join([how, *last_words])


def _environment(folder: Path) -> dict[str, str]:
    """R's own temporary folder goes inside ours, so that it is removed even if R is killed."""
    return os.environ | {"TMPDIR": str(folder)}


def _readable_by_r(path: str, folder: Path) -> str:
    """The script itself, or a copy if it has a byte-order mark or ends lines with CR alone."""
    source = Path(path).read_bytes()
    if not source.startswith(codecs.BOM_UTF8) and b"\r" not in source.replace(b"\r\n", b""):
        return path
    copy = folder / "script.R"
    copy.write_bytes(b"\n".join(source.removeprefix(codecs.BOM_UTF8).splitlines()) + b"\n")
    return str(copy)


def _last_error(messages: Iterable[str], *, echo: bool) -> list[str]:
    """R's last error and what follows it, however many warnings do, or else its last lines."""
    error: list[str] = []
    latest: deque[str] = deque(maxlen=_FAILURE_LINES)
    for message in messages:
        if echo:
            sys.stderr.write(message)
        line = message[:_FAILURE_WIDTH].rstrip()
        latest.append(line)
        if line.startswith("Error"):
            error = [line]
        elif 0 < len(error) < _FAILURE_LINES:
            error.append(line)
    return error or list(latest)


def _write_hashes(folder: Path) -> None:
    paths = (folder / "files").read_bytes().split(b"\0")[:-1:_FIELDS_PER_FILE]
    hashes = (sha256_of(Path(os.fsdecode(path))) or "" for path in paths)
    (folder / "hashes").write_text("".join(f"{digest}\n" for digest in hashes), "ascii")


def _pack(program: str, folder: Path) -> None:
    command = [program, "--vanilla", "--default-packages=NULL", str(_HOME / "pack.R"), str(folder)]
    with child_process(
        command, env=_environment(folder), stderr=subprocess.PIPE, text=True, errors="replace"
    ) as process:
        _, messages = process.communicate()
    if process.returncode:
        raise ValueError(f"R could not write the recording: {messages.strip()}")
