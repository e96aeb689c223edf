"""Every call that R made for fixtures/ gives the same in rport.

Where rport leaves R on purpose, the call's line in its script ends in `# departs`, or in
`# departs: WORDS` with some words of rport's reason.
"""

import re

import pytest

from rport.check.recording import is_recording, read_recording
from rport.check.replay import replay
from rport.check.verdicts import Verdict
from tests.paths import ROOT

SCRIPTS = sorted(ROOT.glob("scripts/fixtures/*.R"))


def expected_departures(script):
    lines = enumerate(script.read_text("utf-8").splitlines(), 1)
    marks = ((at, re.search(r"# departs(?:: (.+))?$", line)) for at, line in lines)
    return {at: mark[1] or "" for at, mark in marks if mark}


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_every_call_agrees(script):
    recording = read_recording(ROOT / "fixtures" / f"{script.stem}.rds")
    assert not recording.failure
    assert recording.calls
    assert recording.about["R"] == "4.5.3"
    expected, met, problems = expected_departures(script), set(), []
    for at, replayed in enumerate(replay(recording)):
        found, line = replayed.comparison, replayed.call.line
        is_expected = line in expected and expected[line] in found.detail
        if found.verdict is Verdict.REFUSED and is_expected:
            met.add(line)
        elif not found.agrees:
            problems.append(f"line {line}, calls[{at}]: {replayed.call.text}: {found}")
    problems += [f"line {line}: marked, but nothing departs" for line in expected.keys() - met]
    if problems:
        pytest.fail("\n".join([f"{len(problems)} in {script.name}", *problems[:40]]), pytrace=False)


def test_every_recording_has_its_script():
    recorded = {path.stem for path in ROOT.glob("fixtures/*.rds") if is_recording(path)}
    assert recorded == {script.stem for script in SCRIPTS}
