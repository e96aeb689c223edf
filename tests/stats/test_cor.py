import tracemalloc

import numpy as np
import pandas as pd
import pytest

import rport as r

METHODS = ["pearson", "kendall", "spearman"]


def sample(n, p, gaps=0.0):
    rng = np.random.default_rng(n * p)
    return np.where(rng.random((n, p)) < gaps, np.nan, rng.normal(size=(n, p)).round(1))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("use", "gaps"), [("everything", 0), ("pairwise", 0.2)])
def test_agrees_with_pandas(method, use, gaps):
    x = sample(60, 7, gaps)
    np.testing.assert_allclose(
        r.cor(x, use=use, method=method), pd.DataFrame(x).corr(method), atol=1e-14
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("use", ["everything", "pairwise"])
def test_blocks_and_threads_change_no_bit(method, use):
    x = sample(20, 531)
    whole = r.cor(x, use=use, method=method).to_numpy()
    with r.options(threads=1):
        assert (whole == r.cor(x, use=use, method=method).to_numpy()).all()
    some = [0, 255, 256, 511, 530]
    assert (whole[np.ix_(some, some)] == r.cor(x[:, some], use=use, method=method).to_numpy()).all()
    assert (whole == whole.T).all()


def test_spearman_of_long_vectors_is_pearson_of_their_ranks():
    x = pd.DataFrame(sample(210_000, 2))
    assert r.cor(x[0], x[1], method="spearman") == r.cor(x[0].rank(), x[1].rank())


@pytest.mark.parametrize("unit", [2.0**-700, 2.0**700])
def test_extreme_magnitudes_give_the_right_answer(unit):
    x = sample(10, 3)
    assert r.cor(x * unit).equals(r.cor(x))
    assert r.sd(x * unit) == r.sd(x) * unit


def test_any_layout_works_and_is_left_unchanged():
    x = sample(30, 8, 0.05)
    strided = x[::2, ::2]
    before = x.copy()
    for use in ("everything", "complete", "pairwise"):
        assert r.cor(strided, use=use).equals(r.cor(np.asfortranarray(strided), use=use))
    np.testing.assert_array_equal(x, before)


def test_messages_name_the_column():
    x = pd.DataFrame({"a": [1, 2, 4], "flat": [1, 1, 1], "holed": [1, None, 2]})
    with pytest.warns(r.DataWarning, match="'flat'"):
        r.cor(x)
    with pytest.raises(ValueError, match=r"row 2 .*'holed'"):
        r.cor(x, use="all.obs")
    with pytest.raises(ValueError, match="'Species'"):
        r.cor(r.datasets.load("iris"))


def test_a_result_that_cannot_fit_is_refused():
    with pytest.raises(r.TooLargeError):
        r.cor(np.zeros((2, 10**6)))


@pytest.mark.parametrize("method", ["spearman", "kendall"])
@pytest.mark.parametrize("use", ["everything", "complete.obs", "pairwise.complete.obs"])
def test_ranking_is_refused_unless_its_peak_fits(method, use, monkeypatch):
    x = np.random.default_rng(0).normal(size=(400_000, 2))
    r.cor(x[:9], use=use, method=method)
    tracemalloc.start()
    r.cor(x, use=use, method=method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    monkeypatch.setattr("rport._core.memory.available_memory", lambda: peak)
    with pytest.raises(r.TooLargeError, match="ranking"):
        r.cor(x, use=use, method=method)
