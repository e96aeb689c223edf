"""The generator as an object in a process. The fixtures compare its numbers with R's."""

import copy
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.base import sampling
from rport.base.random import resolve, using


@pytest.fixture(autouse=True)
def _own_stream():
    with using(r.RNG(0)):
        yield


def test_first_draws_are_rs():
    assert r.RNG(1).state[:4].tolist() == [10403, 624, -169270483, -442010614]
    assert r.runif(2, rng=r.RNG(1)).tolist() == [0.26550866314209998, 0.37212389963679016]
    assert r.rnorm(2, rng=r.RNG(1)).tolist() == [-0.62645381074233242, 0.18364332422208224]
    assert r.sample(10, rng=r.RNG(1)).tolist() == [9, 4, 7, 1, 2, 5, 3, 10, 6, 8]


def test_later_seeds_keep_the_sampler_of_rngversion():
    with pytest.warns(r.RWarning, match="Rounding"):
        assert r.RNGversion("3.5.0") == ["Mersenne-Twister", "Inversion", "Rejection"]
    r.set_seed(1)
    assert r.sample(150, 3).tolist() == [40, 56, 85]
    r.set_seed(1, "Rejection")
    assert r.sample(150, 3).tolist() == [68, 129, 43]


def test_own_stream_leaves_the_shared_one_and_numpys_alone():
    shared, numpys = resolve(None).state, np.random.get_state()[1].copy()
    r.sample(99, rng=r.RNG(5))
    assert np.array_equal(resolve(None).state, shared)
    r.rnorm(5)
    assert not np.array_equal(resolve(None).state, shared)
    assert np.array_equal(np.random.get_state()[1], numpys)


def test_unseeded_streams_differ():
    assert not np.array_equal(r.RNG().state, r.RNG().state)


def _by_state(rng):
    other = r.RNG()
    other.state = rng.state
    return other


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng)), _by_state]
)
def test_a_copy_carries_on_alike(clone):
    rng = r.RNG(3)
    r.runif(700, rng=rng)
    other = clone(rng)
    assert np.array_equal(r.sample(999, rng=rng), r.sample(999, rng=other))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda state: state[:-1], "624 words"),
        (lambda state: np.r_[10407, state[1:]], "kind code 10407"),
        (lambda state: np.r_[state[0], -5, state[2:]], "position"),
        (lambda state: np.r_[state[:2], 0 * state[2:]], "all zeros"),
        (lambda state: state * 1.0, "integers"),
    ],
)
def test_a_bad_state_is_refused(edit, message):
    rng = r.RNG(1)
    with pytest.raises((ValueError, TypeError), match=message):
        rng.state = edit(rng.state)


def test_threads_get_whole_runs_of_one_stream():
    rng = r.RNG(1)
    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(lambda _: r.runif(5000, rng=rng), range(40)))
    expected = r.runif(200_000, rng=r.RNG(1)).reshape(40, -1)
    assert sorted(map(bytes, drawn)) == sorted(map(bytes, expected))


@pytest.mark.parametrize(
    "arguments",
    [
        (500,),
        (500, 300, True),
        (10**7 + 1, 50_000),
        (500, 400, False, np.arange(500) % 7),
        (100, 400, True, np.arange(100) % 7),
        (500, 400, True, np.arange(500) % 7),
    ],
)
def test_pausing_for_ctrl_c_changes_no_draw(arguments, monkeypatch):
    whole, pieces = r.RNG(2), r.RNG(2)
    expected = r.sample(*arguments, rng=whole)
    monkeypatch.setattr(sampling, "PIECE", 64)
    assert np.array_equal(r.sample(*arguments, rng=pieces), expected)
    assert np.array_equal(pieces.state, whole.state)


def test_a_series_keeps_its_names_and_is_not_changed():
    x = pd.Series([1.5, 2.5, 3.5], index=list("abc"))
    shuffled = r.sample(x, rng=r.RNG(4))
    assert shuffled.sort_index().equals(x)
    assert shuffled.index.tolist() != x.index.tolist() == list("abc")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.sample(3, 4), "`size` is 4.*replace=True"),
        (lambda: r.sample(3, prob=[1, np.nan, 1]), "weight 2"),
        (lambda: r.sample(pd.Series({"a": 1, "b": 2}), prob={"b": 1, "a": 9}), "different orders"),
        (lambda: r.runif(1, rng=np.random.default_rng(0)), "rport.RNG"),
        (lambda: r.runif(1e14), "memory"),
        (lambda: r.sample(1e14), "memory"),
        (lambda: r.set_seed(1, kind="Wichmann-Hill"), "Mersenne-Twister"),
        (lambda: r.RNGversion("1.6.0"), "1.7.0 or later"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.filterwarnings("ignore:the 'Rounding' sampler")
def test_sample_kind_lasts_until_another_is_chosen():
    r.set_seed(5, sample_kind="Rounding")
    r.set_seed(1)
    assert r.sample(150, 3).tolist() == [40, 56, 85]
    r.set_seed(1, sample_kind="default")
    assert r.sample(150, 3).tolist() == [68, 129, 43]


@pytest.mark.parametrize("index", [range(5), [0, 2, 3, 7, 9], [3, 0, 4, 1, 2], list("vwxyz")])
def test_the_labels_of_a_sample_find_its_items(index):
    x = pd.Series([10, 20, 30, 40, 50], index)
    drawn = r.sample(x, 3, rng=r.RNG(1))
    assert x.loc[drawn.index].tolist() == drawn.tolist() == [10, 40, 30]


FORKING = """
import os, rport as r

def draws_of_two_workers():
    for _ in range(2):
        if not os.fork():
            print(r.runif(1)[0], flush=True)
            os._exit(0)
        os.wait()

r.runif(1)
draws_of_two_workers()
r.set_seed(1)
draws_of_two_workers()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_workers_draw_differently_unless_a_seed_was_set():
    printed = subprocess.check_output([sys.executable, "-c", FORKING], encoding="utf-8")
    first, second, *seeded = map(float, printed.split())
    assert first != second
    assert seeded == [0.26550866314209998] * 2
