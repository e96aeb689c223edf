"""A recording that fails or is broken off costs nothing and leaves nothing."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from rport.check.recording import read_recording
from rport.check.run_r import record

pytestmark = pytest.mark.live


def test_a_failed_run_does_not_replace_a_good_recording(script, tmp_path):
    output = tmp_path / "run.rds"
    assert "it broke" in record(script("dist(1:3); stop('it broke')"), output)
    assert len(read_recording(output).calls) == 1  # It is better than none.
    assert record(script("d <- dist(scale(cars))"), output) == ""
    good = output.read_bytes()
    with pytest.raises(ValueError, match="left as it was"):
        record(script("d <- dist(scale(cars"), output)
    assert output.read_bytes() == good


@pytest.mark.posix
@pytest.mark.parametrize(
    ("words", "ending"), [(["record", "-o", "run.rds"], "SIGTERM"), (["check"], "SIGHUP")]
)
def test_a_signal_ends_r_and_leaves_no_file(script, tmp_path, words, ending):
    path = script("""d <- dist(cars); writeLines("x", tempfile())
        cat(Sys.getpid(), file = "part"); file.rename("part", "pid"); Sys.sleep(100)""")
    rport = [sys.executable, "-c", "from rport.cli import main; main()"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([*rport, *words, path], env=environment) as process:
        while not (tmp_path / "pid").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.Signals[ending])
    assert process.returncode == 128 + signal.Signals[ending]
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text("ascii")))
    assert sorted(file.name for file in tmp_path.iterdir()) == ["analysis.R", "pid"]
