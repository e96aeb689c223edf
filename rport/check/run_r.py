"""Running an R script under the recorder, in a child R process."""

import codecs
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from rport._core.registry import r_functions
from rport.check.rmarkdown import extract_code
from rport.io.files import COMPRESSORS, atomic_write
from rport.io.limits import MAX_BYTES, MAX_CALLS

_HOME = Path(__file__).with_name("r")
_GET_R = (
    "Install R 4.0 or later (from https://cran.r-project.org, or with `conda install -c "
    "conda-forge r-base`), or name its Rscript with --rscript. Replaying a recording needs no R"
)


def record(
    script: Path,
    output: Path,
    arguments: Sequence[str] = (),
    *,
    rscript: str | None = None,
    echo: TextIO | None = None,
    compression: str = "none",
    host: Sequence[str] = (),
) -> str:
    """Run `script` as Rscript would and write its recording. Return why it failed, or "".

    With `echo`, the script's output goes there and its messages go to standard error.
    `host` is a command that runs the script in place of Rscript.
    """
    program = find_rscript(rscript)
    _require_replaceable(output)
    with tempfile.TemporaryDirectory(prefix="rport-") as name, atomic_write(output) as file:
        folder = Path(name)
        failure = _run(host or [program], script, arguments, folder, echo)
        if not any(folder.glob("journal-*")):
            raise ValueError(
                "R did not start the recorder, which needs R 4.0 or later and an .Renviron that "
                f"leaves R_PROFILE_USER alone. {failure}"
            )
        (folder / "script-name").write_text(script.name, "utf-8", "replace")
        (folder / "failure").write_text(failure, "utf-8")
        packing = [program, "--vanilla", "--default-packages=NULL", str(_HOME / "pack.R"), name]
        packed = subprocess.run(packing, capture_output=True, text=True, errors="replace")
        if packed.returncode:
            raise ValueError(f"R could not write the recording: {packed.stderr.strip()}")
        with COMPRESSORS[compression](file) as packer, (folder / "recording").open("rb") as source:
            shutil.copyfileobj(source, packer)
        _require_replaceable(output)  # The script itself may have written there.
    return failure


def find_rscript(given: str | None) -> str:
    found = shutil.which(given or "Rscript")
    if found is None:
        problem = f"{given} is not a program" if given else "there is no Rscript on PATH"
        raise FileNotFoundError(f"{problem}. {_GET_R}")
    return os.path.abspath(found)


def _require_replaceable(output: Path) -> None:
    if output.is_file():
        from rport.check.recording import is_recording

        if not is_recording(output):
            raise FileExistsError(f"{output} exists and is not a recording: choose another name")


def _run(
    host: Sequence[str], script: Path, arguments: Sequence[str], folder: Path, echo: TextIO | None
) -> str:
    code, directory = _runnable(script, folder)
    _write_settings(folder)
    environment = os.environ | {
        "R_PROFILE_USER": str(_HOME / "recorder.R"),
        "RPORT_USER_PROFILE": os.environ.get("R_PROFILE_USER", ""),
        "RPORT_RECORDER": str(folder),
        "RPORT_HOME": str(_HOME),
        "RPORT_SCRIPT": code,
    }
    last_lines: deque[str] = deque(maxlen=12)
    with subprocess.Popen(
        [*host, code, *arguments],
        cwd=directory,
        env=environment,
        stdout=echo or subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stderr or ():
                last_lines.append(line[:200].rstrip())
                if echo:
                    sys.stderr.write(line)
        except BaseException:
            process.kill()
            raise
    return _failure(process.returncode, list(last_lines))


def _runnable(script: Path, folder: Path) -> tuple[str, Path | None]:
    """The file for Rscript, and where it runs. That is the script itself, if R can read it."""
    source = script.read_bytes()
    if script.suffix.lower() in (".rmd", ".qmd"):
        text = source.decode("utf-8-sig", "surrogateescape")
        code = extract_code(text, script.name).encode("utf-8", "surrogateescape")
        directory = script.parent  # As under knitr.
    elif source.startswith(codecs.BOM_UTF8) or b"\r" in source:
        code = b"\n".join(source.removeprefix(codecs.BOM_UTF8).splitlines()) + b"\n"
        directory = None
    else:
        return os.path.join(".", script) if str(script).startswith("-") else str(script), None
    copy = folder / "script.R"
    copy.write_bytes(code)
    return str(copy), directory


def _write_settings(folder: Path) -> None:
    # The journal's own bookkeeping takes some of a recording's bytes.
    (folder / "settings").write_text(f"max_calls: {MAX_CALLS}\nmax_bytes: {MAX_BYTES * 7 // 8}\n")
    rows = []
    for each in r_functions().values():
        traits = [trait for trait in ("general", "draws", "prints") if getattr(each, trait)]
        rows.append(
            f"package: {each.package}\nname: {each.name}\ntakes: {' '.join(each.recorded_classes)}\n"
            f"keeps: {' '.join(each.keeps)}\ntraits: {' '.join(traits)}\n"
        )
    (folder / "functions").write_text("\n".join(rows))


def _failure(status: int, last_lines: list[str]) -> str:
    if status == 0:
        return ""
    how = f"R ended with status {status}" if status > 0 else f"R died ({signal.strsignal(-status)})"
    errors = [at for at, line in enumerate(last_lines) if line.startswith("Error")]
    return "\n".join([how, *last_lines[errors[-1] if errors else 0 :]])
