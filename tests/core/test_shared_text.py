"""The quick proof that two indexes share no label never passes over one that they share."""

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport._core.shared_text import share_no_text

STORAGES = [object, "string[python]", "string[pyarrow]", "large_string[pyarrow]"]


@pytest.fixture(params=STORAGES, ids=str)
def index(request):
    if "pyarrow" in str(request.param):
        pytest.importorskip("pyarrow")
    return lambda labels: pd.Index(labels, dtype=request.param)


def test_short_labels_are_told_apart_as_by_a_set(index):
    rng = np.random.default_rng(1)
    answers = set()
    for _ in range(300):
        words = ["".join(rng.choice(list("abé"), size)) for size in rng.integers(0, 10, 14)]
        first = index(words[:8])[2:]  # A slice starts inside its buffers.
        second = index(words[8:11]).append(index(words[11:]))
        expected = set(words[2:8]).isdisjoint(words[8:])
        assert share_no_text(first, second) == expected, words
        answers.add(expected)
    assert answers == {True, False}


@pytest.mark.parametrize("shared", ["", "cell5", "cell5 " + "x" * 100])
def test_one_misplaced_label_among_many_is_refused(index, shared):
    first, second = ([f"cell{k}{end}" for k in range(40_000)] for end in "ab")

    def count():
        return r.table(*(pd.Series(1, index(labels)) for labels in (first, second)))

    assert count().loc[1, 1] == 40_000
    first[-1] = second[20_000] = shared
    with pytest.raises(r.RefusedError, match="at position 20001"):
        count()


def test_labels_that_differ_where_the_proof_does_not_look_are_paired(index):
    first, second = ([f"{'x' * 9}{k}{end}{'y' * 40}" for k in range(5)] for end in "ab")
    assert r.table(pd.Series(1, index(first)), pd.Series(2, index(second))).loc[1, 2] == 5
