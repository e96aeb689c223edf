"""``rport compare``: running a port, and judging it by a script, a recording or a printed text."""

from dataclasses import replace
from pathlib import Path
from typing import TextIO

from rport.check.journal import Journal
from rport.check.older import OlderR
from rport.check.port.judge_port import compared
from rport.check.port.run import Job, run_port
from rport.check.published.judge_text import compared_with_text
from rport.check.r_process import started
from rport.check.recording import is_recording, read_recording
from rport.check.report.model import Report


def compare_sides(
    r_side: Path, is_script: bool, job: Job, rscript: str | None, echo: TextIO | None
) -> Report:
    """With `echo`, the output of both scripts goes there."""
    if is_script:
        with started(r_side, job.arguments, rscript=rscript, echo=echo, variables=True) as process:
            recording = Journal(process).whole()
    elif r_side.suffix.lower() == ".rds" or is_recording(r_side):
        recording = read_recording(r_side)
    else:
        return compared_with_text(
            r_side,
            job.script,
            lambda older: run_port(replace(job, older=older, for_text=True), echo),
        )
    run = run_port(replace(job, older=OlderR.of(recording.about)), echo)
    return compared(recording, str(r_side), run, job.script)
