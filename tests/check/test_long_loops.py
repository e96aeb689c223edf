"""Each turn of a loop gets its own verdict, though the turns are replayed many at a time."""

from pathlib import Path

import pytest

import rport as r
from rport.check.journal import Journal
from rport.check.r_process import started
from rport.check.recording import Argument, RecordedCall, Recording
from rport.check.replay import replay
from rport.io.encode import encode


def test_an_odd_turn_is_found_and_spoils_no_other():
    def turn(k):
        return RecordedCall("mean", [Argument("x", "x", encode([k, 0]))], value=encode(k / 2))

    calls = [turn(k) for k in range(1, 200)]
    calls[70].value = encode(0.5)
    calls[100].function = "no_such_function"
    calls[130].before = encode([1, 2, 3])
    results = list(replay(Recording({}, "", calls)))
    assert [id(result.call) for result in results] == list(map(id, calls))
    verdicts = enumerate(result.comparison.verdict for result in results)
    odd = {at: verdict for at, verdict in verdicts if verdict != "identical"}
    assert odd == {70: "different", 100: "not covered", 130: "not covered"}


@pytest.mark.live
def test_each_turn_keeps_its_generator_and_options(script):
    path = script("""set.seed(1)
        for (i in 1:200) {
          options(digits = 3 + i %% 5)
          print(dist(sqrt(sample(50, 3))))
        }""")
    with started(Path(path)) as process:
        recording = Journal(process).whole()
    digits = r.options().digits
    assert len(recording.calls) > 500  # From there on, the recorder runs compiled.
    assert {call.options.data[0] for call in recording.calls} == {3, 4, 5, 6, 7}
    assert {result.comparison.verdict for result in replay(recording)} == {"identical"}
    assert r.options().digits == digits
