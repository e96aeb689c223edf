"""Starting an R script under the recorder, in a child R process."""

import codecs
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Any, TextIO

from rport.check.processes import child_process, ending_cleanly
from rport.check.watched import as_dcf, what_is_declared
from rport.io.limits import MAX_BYTES, MAX_CALLS

OLDEST_R = "3.5"

_HOME = Path(__file__).with_name("r")
_GET_R = (
    f"Install R {OLDEST_R} or later (from https://cran.r-project.org, or with `conda install -c "
    "conda-forge r-base`), or name its Rscript with --rscript. Replaying a recording needs no R"
)
_KNITTED = (".rmd", ".qmd")
_FAILURE_LINES = 12
_FAILURE_WIDTH = 200
_SECONDS_TO_NOTICE = 0.1


class RProcess:
    """A script that is running, or has run. R adds to `journal`, and writes more in its folder."""

    def __init__(
        self,
        script: Path,
        journal: FileIO,
        child: "subprocess.Popen[Any]",
        messages: int,
        echo: bool,
    ) -> None:
        self.script = script
        self.journal = journal
        self.folder = Path(str(journal.name)).parent
        self._child = child
        self._error: list[str] = []
        self._latest: deque[str] = deque(maxlen=_FAILURE_LINES)
        self._listener = threading.Thread(target=self._listen, args=(messages, echo), daemon=True)
        self._listener.start()

    def has_ended(self) -> bool:
        return self._child.poll() is not None

    def wait(self) -> None:
        self._child.wait()
        while self._listener.is_alive():  # On Windows, Ctrl-C does not end a wait without a limit.
            self._listener.join(_SECONDS_TO_NOTICE)

    def failure(self) -> str:
        """Wait for R, and return why the script failed, or ""."""
        self.wait()
        failure, status = "", self._child.returncode
        if status > 0:
            failure = f"R ended with status {status}"
        elif status < 0:
            failure = f"R died ({signal.strsignal(-status)})"
        if failure:
            failure = "\n".join([failure, *(self._error or self._latest)])
        if (self.folder / "old-r").exists():
            version = (self.folder / "old-r").read_text("ascii").strip()
            program = self._child.args[0]  # type: ignore[index]
            raise ValueError(
                f"{program!s} is R {version}, which is too old for the recorder. {_GET_R}"
            )
        if not (self.folder / "files").exists():
            raise ValueError(
                "R did not start the recorder, which needs an .Renviron that leaves R_PROFILE_USER "
                f"alone. {failure}"
            )
        return failure

    def _listen(self, messages: int, echo: bool) -> None:
        """Keep R's last error and what follows it, however many warnings do, and its last lines."""
        with open(messages, encoding="utf-8", errors="replace") as lines:
            for message in lines:
                if echo:
                    with suppress(OSError, ValueError):  # R must not wait for a reader that left.
                        sys.stderr.write(message)
                line = message[:_FAILURE_WIDTH].rstrip()
                self._latest.append(line)
                if line.startswith("Error"):
                    self._error = [line]
                elif 0 < len(self._error) < _FAILURE_LINES:
                    self._error.append(line)


@contextmanager
def started(
    script: Path,
    arguments: Sequence[str] = (),
    *,
    rscript: str | None = None,
    echo: TextIO | None = None,
    host: Sequence[str] = (),
    variables: bool = False,
    thorough: bool = False,
) -> Iterator[RProcess]:
    """Start `script` as Rscript would. An exception in the block ends R.

    With `echo`, the script's output goes there and its messages go to standard error.
    `host` is a command that runs the script in place of Rscript.
    With `variables`, the journal also holds the script's top-level variables.
    With `thorough`, it also holds the calls that packages make, and every turn's print-out.
    """
    program = find_rscript(rscript)
    with ending_cleanly(), tempfile.TemporaryDirectory(prefix="rport-") as name:
        folder = Path(name)
        _write_settings(folder, variables, thorough)
        code, environment = _code_and_environment(script, folder)
        # A pipe that is not Popen's own, so that ending R need not wait for the thread that reads.
        messages, r_end = os.pipe()
        with (
            open(r_end, "wb") as stderr,
            FileIO(folder / "journal", "x+") as journal,
            child_process(
                [*(host or [program]), code, *arguments],
                env=environment,
                stdout=echo or subprocess.DEVNULL,
                stderr=stderr,
            ) as child,
        ):
            stderr.close()
            yield RProcess(script, journal, child, messages, bool(echo))


def find_rscript(given: str | None) -> str:
    found = shutil.which(given or "Rscript")
    if found is None:
        problem = f"{given} is not a program" if given else "there is no Rscript on PATH"
        raise FileNotFoundError(f"{problem}. {_GET_R}")
    return os.path.abspath(found)


def _write_settings(folder: Path, variables: bool, thorough: bool) -> None:
    settings = {
        "oldest_r": OLDEST_R,
        "max_calls": MAX_CALLS,
        "max_bytes": MAX_BYTES * 7 // 8,  # The journal's own bookkeeping takes the rest.
        "variables": variables,
        "thorough": thorough,
    }
    declared = what_is_declared()
    (folder / "settings").write_text(as_dcf(settings) + declared.settings, "utf-8")
    (folder / "functions").write_text(declared.groups, "utf-8")


def _code_and_environment(script: Path, folder: Path) -> tuple[str, dict[str, str]]:
    """The file that R is to run, and the variables that make it start the recorder first."""
    path = os.path.join(".", script) if str(script).startswith("-") else str(script)
    is_knitted = script.suffix.lower() in _KNITTED
    code = str(_HOME / "knit.R") if is_knitted else _readable_by_r(path, folder)
    return code, os.environ | {
        "TMPDIR": str(folder),  # So that R's own temporary folder is removed even if R is killed.
        "R_PROFILE_USER": str(_HOME / "recorder.R"),
        "RPORT_USER_PROFILE": os.environ.get("R_PROFILE_USER", ""),
        "RPORT_RECORDER": str(folder),
        "RPORT_HOME": str(_HOME),
        "RPORT_SCRIPT": path,
        "RPORT_CODE": "" if is_knitted else code,
    }


def _readable_by_r(path: str, folder: Path) -> str:
    """The script itself, or a copy if it has a byte-order mark or ends lines with CR alone."""
    source = Path(path).read_bytes()
    if not source.startswith(codecs.BOM_UTF8) and b"\r" not in source.replace(b"\r\n", b""):
        return path
    copy = folder / "script.R"
    copy.write_bytes(b"\n".join(source.removeprefix(codecs.BOM_UTF8).splitlines()) + b"\n")
    return str(copy)
