"""Reading what R records while it is still running."""

from pathlib import Path

import pytest

from rport.check.journal import Journal
from rport.check.r_process import started
from rport.check.recording import read_recording
from rport.check.run_r import record
from rport.io.serialize import serialized

pytestmark = pytest.mark.live


def test_small_calls_arrive_while_r_runs_and_large_ones_wait(script):
    path = script("""a <- dist(1:3)
        for (i in 1:600) if (!file.exists("seen")) Sys.sleep(0.05)
        stopifnot(file.exists("seen"))
        b <- dist(1:1000)
        Sys.sleep(0.2)""")
    with started(Path(path)) as process:
        journal = Journal(process)
        early = []
        for call in journal.while_running():
            early.append(call.text)
            Path("seen").touch()
        assert early == ["dist(1:3)"]
        assert process.has_ended()
        recording = journal.whole()
    assert recording.failure == ""
    assert [call.text for call in recording.calls] == ["dist(1:3)", "dist(1:1000)"]


def test_the_file_holds_what_the_journal_does(script, tmp_path):
    path = script("""set.seed(1)
        for (k in c(2, 2, 99)) try(fit <- kmeans(cars, k))
        tree <- as.dendrogram(hclust(dist(cars)))
        stop("the end")""")
    with started(Path(path), variables=True) as process:
        direct = Journal(process).whole()
    record(Path(path), tmp_path / "run.rds", variables=True)
    stored = read_recording(tmp_path / "run.rds")

    def contents(part):
        if hasattr(part, "is_s4"):
            return serialized(part)
        if isinstance(part, list):
            return list(map(contents, part))
        is_record = hasattr(part, "__dataclass_fields__")
        return {name: contents(x) for name, x in vars(part).items()} if is_record else part

    assert [call.error is None for call in stored.calls] == [True, True, False, True, True, True]
    assert stored.failure_place.line == 4
    assert contents(direct) == contents(stored)
