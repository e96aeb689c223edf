"""Running an R script under the recorder, for its recording."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rport.check.journal import Journal
from rport.check.processes import ending_cleanly
from rport.check.r_process import started
from rport.check.recording import is_recording, read_recording
from rport.check.write_recording import write_recording
from rport.io.files import COMPRESSORS, atomic_write


def record(
    script: Path,
    output: Path,
    arguments: Sequence[str] = (),
    *,
    compression: str = "none",
    **options: Any,
) -> str:
    """Run `script` as Rscript would and write its recording. Return why it failed, or "".

    `options` are those of `started`.
    A failed run does not replace the recording of one that did not fail: that is a ValueError.
    """
    _require_replaceable(output)
    with ending_cleanly(), atomic_write(output) as file:
        with started(script, arguments, **options) as process:
            recording = Journal(process, as_stored=True).whole()
        _require_replaceable(output)  # The script itself may have written there.
        if recording.failure and _is_worth_keeping(output):
            raise ValueError(f"{recording.failure.splitlines()[0]}. {output} is left as it was.")
        with COMPRESSORS[compression](file) as packer:
            write_recording(recording, packer)
    return recording.failure


def _require_replaceable(output: Path) -> None:
    if output.is_file() and not is_recording(output):
        raise FileExistsError(f"{output} exists and is not a recording: choose another name")


def _is_worth_keeping(output: Path) -> bool:
    try:
        return output.exists() and not read_recording(output).failure
    except ValueError:
        return True  # It may be of a later format.
