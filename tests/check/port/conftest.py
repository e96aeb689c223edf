import pytest

import rport as r
from rport.base.random import using
from rport.check.port.judge_port import compared
from rport.check.port.run import Job
from rport.check.port.trace import traced
from rport.check.recording import read_recording
from tests.paths import FIXTURES, ROOT


@pytest.fixture(scope="session")
def segments():
    """R's run of scripts/fixtures/segments.R."""
    return read_recording(FIXTURES / "segments.rds")


@pytest.fixture
def report_on_port(segments, tmp_path, monkeypatch):
    """Compare some Python with a recording, in this process, on an unseeded generator."""
    monkeypatch.chdir(ROOT)

    def run(code, recording=segments):
        script = tmp_path / f"port{len(list(tmp_path.iterdir()))}.py"
        script.write_text(code, "utf-8")
        with using(r.RNG()):
            return compared(recording, "analysis.R", traced(Job(script)), script)

    return run
