"""The Python column of the report is right, or plainly a gap: its lines are run here."""

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.base.random import using
from rport.check.assertions import compare_objects
from rport.check.recording import Argument, RecordedCall, read_recording
from rport.check.replay import replay_call
from rport.io.encode import encode
from tests.paths import ROOT

LINES = (ROOT / "scripts/fixtures/python_column.R").read_text("utf-8").splitlines()
RECORDING = read_recording(ROOT / "fixtures/python_column.rds")
# The outermost call of a line ends last.
CALLS = {LINES[call.line - 1]: call for call in RECORDING.calls if ";" not in LINES[call.line - 1]}


@pytest.fixture(scope="module")
def port():
    """The script's variables, as a port would have them."""
    x = r.as_matrix(r.datasets.load("USArrests").head(20))
    return {
        "r": r,
        "np": np,
        "x": x,
        "d": r.dist(x),
        "k": 3,
        "v": np.array([4.0, 1, 3, 9]),
        "bare": x.to_numpy(),
        "fit": r.prcomp(x),
        "iris": r.datasets.load("iris").head(12).rename(lambda row: str(row + 1)),
        "sizes": pd.DataFrame({"size": [1, 5, 2], "my.values": [2, 2, 7]}),
    }


@pytest.mark.parametrize("line", [line for line in CALLS if not line.endswith("# gap")])
def test_a_line_gives_rs_answer(line, port):
    call = CALLS[line]
    with using(stream := r.RNG(0)):
        if call.before is not None:
            stream.state = call.before.data
        value = eval(replay_call(call, RECORDING.about).python, dict(port))
    found = compare_objects(value, call.value, rounding=1e-13)
    assert found, found


@pytest.mark.parametrize("line", [line for line in CALLS if line.endswith("# gap")])
def test_a_gap_cannot_run(line):
    text = replay_call(CALLS[line], RECORDING.about).python
    assert "<R: " in text
    with pytest.raises(SyntaxError):
        compile(text, "port.py", "eval")


def shown(written, value):
    arguments = [Argument("x", "x", encode(np.eye(3))), Argument("p", written, encode(value))]
    return replay_call(RecordedCall("dist", arguments, error="none"), {}).python


@pytest.mark.parametrize(
    ("written", "value", "text"),
    [
        ("which.max(widths)", 7, "<R: which.max(widths)>"),
        ("best + 1", 7, "best + 1"),
        ("0.333333333333333", 1 / 3, repr(1 / 3)),
        ("lambda", 7, "lambda_"),
        ("X[[i]]", 7, "<R: X[[i]]>"),
        ("c(1, 2, 3, ...", [1, 2, 3, 4], "<R: c(1, 2, 3, ...>"),
        ('"a\\"); print(1) #\\n"', 'a"); print(1) #\n', repr('a"); print(1) #\n')),
    ],
)
def test_the_code_is_shown_and_never_its_value(written, value, text):
    assert shown(written, value) == f"r.dist(x, p={text})"
