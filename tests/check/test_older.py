"""Recordings by other versions of R, and by R on Arm: `scripts/make_fixtures.sh older`."""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import rport as r
from rport.base.random import using
from rport.check.findings import checked
from rport.check.notes import settings_needed
from rport.check.older import OlderR
from rport.check.port.judge_port import compared
from rport.check.port.run import Job
from rport.check.port.trace import traced
from rport.check.recording import Argument, RecordedCall, read_recording
from rport.check.replay import replay, replay_call
from rport.check.report.as_text import as_text
from rport.check.report.model import Topic
from rport.check.run_r import record
from rport.check.verdicts import Verdict
from rport.io.encode import encode
from tests.paths import FIXTURES, ROOT

SETTINGS = {
    "3.5.1": OlderR(signs=True, sampler=True),
    "3.6.3": OlderR(signs=True),
    "4.0.5": OlderR(signs=True),
    "4.3.3": OlderR(),
    "4.6.1": OlderR(),
    "arm": OlderR(),
}
LINES = (ROOT / "scripts/older/core.R").read_text("utf-8").splitlines()
APPLE = {"platform": "aarch64-apple-darwin20", "sizeof.longdouble": "8"}


@cache
def recorded(name):
    return read_recording(FIXTURES / "older" / f"{name}.rds")


def calls_of(name, text):
    calls = [call for call in recorded(name).calls if call.text.startswith(text)]
    assert calls
    return calls


def part_of(name, *texts):
    """A recording with only the first call that starts with each text."""
    return replace(recorded(name), calls=[calls_of(name, text)[0] for text in texts], events=[])


@pytest.mark.parametrize("name", SETTINGS)
def test_no_false_alarm(name):
    recording = recorded(name)
    assert not recording.failure
    assert len(recording.calls) > 300
    assert settings_needed(recording) == SETTINGS[name]
    for replayed in replay(recording):
        call, found = replayed.call, replayed.comparison
        if name == "arm" and not found and LINES[call.line - 1].endswith("# ties"):
            assert "a tie falls the other way, because R on aarch64" in replayed.notes[0]
        else:
            assert found, f"line {call.line}: {call.text}: {found}"


def test_a_tie_on_arm_stays_different():
    calls = [call for call in recorded("arm").calls if LINES[call.line - 1].endswith("# ties")]
    verdicts = {
        result.comparison.verdict for result in replay(replace(recorded("arm"), calls=calls))
    }
    assert Verdict.DIFFERENT in verdicts


def test_arm_is_not_blamed_for_another_tree():
    call = calls_of("arm", 'hclust(d, "ward.D2")')[0]
    wrong = replace(call, value=calls_of("arm", "hclust(dist(data)")[0].value)
    replayed = replay_call(wrong, recorded("arm").about)
    assert replayed.comparison.verdict is Verdict.DIFFERENT
    assert replayed.notes[0].startswith("no tie was found")


def test_the_signs_follow_lapack_and_not_r():
    def verdicts(lapack):
        about = recorded("3.6.3").about | {"LAPACK": lapack}
        calls = calls_of("3.6.3", "prcomp")
        return {replay_call(call, about).comparison.verdict for call in calls}

    assert Verdict.SIGN not in verdicts("3.8.0")
    assert Verdict.SIGN in verdicts("3.10.0")
    assert r.options().lapack == "3.12"


def test_a_report_shows_only_the_lines_that_its_calls_need():
    def lines(*texts):
        report = checked(part_of("3.5.1", *texts), "core.R")
        notes = report.notes_on(Topic.SETTINGS)
        assert all(note.code in as_text(report, problems_only=True) for note in notes)
        return [note.code for note in notes]

    assert lines("scale", "hclust") == []
    assert lines("prcomp") == ['r.options(lapack="3.9")']
    assert lines("kmeans") == ['r.RNGversion("3.5.0")']


def test_factoextra_is_followed():
    assert OlderR.of({"R": "4.3.3", "factoextra": "1.0.7"}) == OlderR(factoextra=True)
    assert OlderR.of({"R": "4.3.3", "factoextra": "2.0.0"}) == OlderR.of({}) == OlderR()


def test_old_factors_are_written_out():
    old, new = (
        replay_call(calls_of(name, "read.csv(file)")[0], recorded(name).about)
        for name in ("3.6.3", "4.0.5")
    )
    assert "stringsAsFactors=True" in old.python
    assert "stringsAsFactors" not in new.python


@pytest.mark.parametrize(
    ("right", "wrong"), [("5.843", "5.863"), (":50", ":51"), ("setosa", "setose")]
)
def test_another_summary_is_no_change_of_format(right, wrong):
    (call,) = calls_of("4.6.1", "summary(iris)")
    cells = [cell and cell.replace(right, wrong) for cell in call.value.data]
    changed = replace(call, value=replace(call.value, data=cells))
    assert replay_call(changed, recorded("4.6.1").about).comparison.verdict is Verdict.DIFFERENT


def test_formatting_counts_in_the_r_that_rport_follows():
    (call,) = calls_of("4.6.1", "summary(airquality)")
    assert replay_call(call, {"R": "4.6.1"}).comparison.verdict is Verdict.PRINTED
    assert replay_call(call, {"R": "4.5.3"}).comparison.verdict is Verdict.DIFFERENT


def test_a_notice_of_deprecation_is_no_difference():
    call = calls_of("4.3.3", "scale")[0]
    assert replay_call(replace(call, warnings=["`fun.y` is deprecated."]), {}).comparison
    assert not replay_call(replace(call, warnings=["NaNs produced"]), {}).comparison


@pytest.mark.parametrize("offset", [0, 2000, 1e7])
@pytest.mark.parametrize("rows", [20, 5000])
def test_apple_silicon_sums_in_doubles(rows, offset):
    """No such R runs here, so its arithmetic is modelled: the same sums, in 64 bits."""
    x = np.random.default_rng(1).normal(size=(rows, 3))
    x = x - x.mean(axis=0) + offset
    centre = x.cumsum(axis=0)[-1] / rows
    spread = np.sqrt(((x - centre) ** 2).cumsum(axis=0)[-1] / (rows - 1))

    def verdict(scaled, about):
        value = encode(scaled)
        value.attributes |= {"scaled:center": encode(centre), "scaled:scale": encode(spread)}
        call = RecordedCall("scale", [Argument("x", "x", encode(x))], value=value)
        return replay_call(call, about).comparison.verdict

    assert verdict((x - centre) / spread, APPLE) is Verdict.ROUNDING
    assert verdict((x - centre) / spread, {}) is Verdict.DIFFERENT
    assert verdict((x - centre) / spread * np.sqrt(rows / (rows - 1)), APPLE) is Verdict.DIFFERENT


SIGNS, SAMPLER = 'r.options(lapack="3.9")', 'r.RNGversion("3.5.0")'
PORT = """
import rport as r
{first}
data = r.datasets.load("USArrests").iloc[::3]
pca = r.prcomp(data, scale=True)
r.set_seed(2{seed})
r.sample(20)
{last}
"""


@pytest.mark.filterwarnings("ignore:.*Rounding")
@pytest.mark.parametrize(
    ("written", "lacking"),
    [
        ({}, [SIGNS, SAMPLER]),
        ({"first": SIGNS}, [SAMPLER]),
        ({"first": f"{SIGNS}; {SAMPLER}"}, []),
        ({"seed": ', sample_kind="Rounding"'}, [SIGNS]),
        ({"last": f"{SIGNS}; {SAMPLER}"}, [SIGNS, SAMPLER]),
    ],
)
def test_a_port_runs_under_the_settings_and_hears_which_it_lacks(written, lacking, script):
    recording = part_of("3.5.1", "prcomp", "sample(20)")
    port = script(PORT.format(**{"first": "", "seed": "", "last": ""} | written), "port.py")
    with using(r.RNG()):
        run = traced(Job(port, older=OlderR.of(recording.about)))
    report = compared(recording, "core.R", run, port)
    assert report.status == 0, as_text(report)
    assert [note.code for note in report.notes_on(Topic.SETTINGS)] == lacking
    assert ("when run alone" in report.conclusion) == bool(lacking)


def test_a_port_may_read_and_round_without_rport(script):
    recording = part_of("4.3.3", "prcomp", "read.csv", "mean")
    port = script(PORT.format(first="", seed="", last=""), "port.py")
    with using(r.RNG()):
        report = compared(recording, "core.R", traced(Job(port)), port)
    assert report.status == 0, as_text(report)
    assert as_text(report).count("so this step is not compared") == 2


@pytest.mark.parametrize("name", ["3.6.3", "4.6.1"])
@pytest.mark.parametrize(("rain", "status"), [(80, 0), (90, 1)])
def test_a_ports_summary_may_have_todays_format(name, rain, status, script):
    text = f"town,size,rain\nOslo,7,76.3\nBergen,3,225\nAlta,,42.1\nOslo,6,{rain}\n"
    port = script(f"import rport as r\nr.summary(r.read_csv(text={text!r}))", "port.py")
    report = compared(part_of(name, "summary(towns)"), "core.R", traced(Job(port)), port)
    assert report.status == status, as_text(report)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Rscript is a shell script")
def test_older_r_is_refused_by_name(script):
    rscript = script('#!/bin/sh\necho 3.4.4 > "$RPORT_RECORDER/old-r"\nexit 1\n', "Rscript")
    rscript.chmod(0o755)
    analysis = script("scale(1:3)")
    with pytest.raises(ValueError, match=r"is R 3\.4\.4, which is too old.*Install R 3\.5"):
        record(analysis, analysis.with_suffix(".rds"), rscript=str(rscript))


@pytest.mark.live
def test_the_recorder_itself_notices_older_r(script, monkeypatch):
    monkeypatch.setattr("rport.check.r_process.OLDEST_R", "99.0")
    analysis = script("scale(1:3)")
    with pytest.raises(ValueError, match=r"is R \d\.\d\.\d, which is too old"):
        record(analysis, analysis.with_suffix(".rds"))
