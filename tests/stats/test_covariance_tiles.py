"""The screen settles a covariance only where the long double sum would give the same bits."""

import numpy as np
import pytest

import rport as r
from rport._kernels import covariance_screen
from rport.stats import _covariance_tiles as tiles

KINDS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "related": lambda rng, shape: rng.normal(size=shape) + 30 * rng.normal(size=(shape[0], 1)),
    "far from zero": lambda rng, shape: rng.normal(size=shape) + 1e9,
    "counts": lambda rng, shape: rng.integers(0, 3, shape).astype(float),
    "single precision": lambda rng, shape: rng.random(shape, np.float32).astype(float),
    "heavy tails": lambda rng, shape: rng.normal(size=shape) * np.exp(9 * rng.normal(size=shape)),
    "any unit": lambda rng, shape: rng.normal(size=shape) * np.logspace(-130, 130, shape[1]),
}


def results(x):
    with_gaps = x.copy()
    with_gaps[0, 1], with_gaps[1, 2], with_gaps[:, 3] = np.nan, np.inf, 7
    return [
        r.cov(x).to_numpy(),
        r.cor(x).to_numpy(),
        r.cor(with_gaps).to_numpy(),
        r.cov(x[:, :37], with_gaps).to_numpy(),
        r.get_dist(x.T, "pearson").values,
        r.get_dist(x[:, 30:60].T, "pearson").values,
    ]


@pytest.mark.filterwarnings("ignore::rport.DataWarning")
@pytest.mark.parametrize("shape", [(2, 70), (7, 203), (64, 203), (1500, 41)])
@pytest.mark.parametrize("kind", KINDS)
def test_the_screen_changes_no_bit(kind, shape, monkeypatch):
    x = KINDS[kind](np.random.default_rng(1), shape)
    monkeypatch.setattr(tiles, "_WORTH_SCREENING", np.inf)
    expected = results(x)
    monkeypatch.setattr(tiles, "_WORTH_SCREENING", 0)
    for found, wanted in zip(results(x), expected, strict=True):
        assert found.tobytes() == wanted.tobytes()


@pytest.mark.filterwarnings("ignore::rport.DataWarning")
@pytest.mark.parametrize(("shape", "threads"), [((3, 70), 1), ((65, 101), 2), ((2001, 61), 2)])
@pytest.mark.parametrize("kind", KINDS)
def test_sums_in_lanes_change_no_bit(kind, shape, threads, monkeypatch):
    x = KINDS[kind](np.random.default_rng(1), shape)
    monkeypatch.setattr(tiles, "_WORTH_SCREENING", np.inf)
    expected = results(x)
    monkeypatch.setattr(tiles, "_WORTH_SCREENING", 0)
    monkeypatch.setattr(tiles, "_FEWEST_SCREENED", np.inf)
    with r.options(threads=threads):
        for found, wanted in zip(results(x), expected, strict=True):
            assert found.tobytes() == wanted.tobytes()


def test_the_lanes_settle_nearly_all_cells():
    table = tiles.with_moments(np.random.default_rng(1).normal(size=(16, 20_000)))
    assert np.isnan(tiles._in_lanes((table.values, table.means) * 2, False)).mean() < 0.02


@pytest.mark.live
def test_a_tall_table_has_rs_correlations():
    x = np.random.default_rng(1).normal(size=(20_000, 21)).round(2)
    assert r.verify(r.cor, x).verdict == "identical"


@pytest.mark.parametrize(("for_distances", "most"), [(False, 0.15), (True, 0.03)])
def test_the_screen_settles_most_cells(for_distances, most):
    values = tiles.by_rows(np.random.default_rng(1).normal(size=(200, 100)))
    split = tiles._split(tiles.with_moments(values))
    assert np.isnan(tiles._screened(split, split, False, for_distances)).mean() < most


def test_the_limit_keeps_partial_sums_near_those_of_the_high_parts():
    assert 2.01 * covariance_screen.MOST_OBSERVATIONS**0.5 * 2**-27 < covariance_screen._MOST_LOW


def test_many_distances_keep_their_labels_and_attributes(monkeypatch):
    x = r.datasets.load("USArrests")
    expected = r.get_dist(x, "pearson", upper=True)
    monkeypatch.setattr(tiles, "_WORTH_SCREENING", 0)
    found = r.get_dist(x, "pearson", upper=True)
    np.testing.assert_equal(
        *({k: np.asarray(v) for k, v in vars(d).items()} for d in (found, expected))
    )


def test_a_large_table_is_transposed_whole():
    x = np.random.default_rng(1).normal(size=(9001, 33))
    assert (tiles.by_rows(x.T) == x.T).all()
