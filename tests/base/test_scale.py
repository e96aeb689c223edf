import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest

import rport as r


@pytest.fixture
def arrests():
    return r.datasets.load("USArrests")


def test_attributes_survive_copies_but_not_subsets(arrests):
    x = r.scale(arrests)
    for same in (x, x.copy(), deepcopy(x), pickle.loads(pickle.dumps(x))):
        pd.testing.assert_series_equal(r.attr(same, "scaled:center"), arrests.mean())
        pd.testing.assert_series_equal(r.attr(same, "scaled:scale"), arrests.std())
    for subset in (x.iloc[:5], x[["Rape", "Murder"]], x[x.columns[::-1]]):
        assert r.attr(subset, "scaled:center") is None


def test_scaled_frames_concatenate_and_go_to_parquet(arrests, tmp_path):
    first, second = r.scale(arrests.iloc[:20]), r.scale(arrests.iloc[20:])
    assert pd.concat([first, second]).index.equals(arrests.index)
    first.to_parquet(tmp_path / "x.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "x.parquet"), first)


@pytest.mark.parametrize("n", [10, 10_000])
def test_a_constant_column_is_nan_and_named_however_long(n):
    x = pd.DataFrame({"rising": np.arange(n), "flat": 0.1})
    with pytest.warns(r.RWarning, match="'flat', which is constant") as caught:
        scaled = r.scale(x)
    assert caught[0].filename == __file__
    assert scaled["flat"].isna().all()
    assert r.attr(scaled, "scaled:scale")["flat"] == 0
    with pytest.raises(r.RefusedError, match=r"'flat'.*was constant"):
        r.dist(scaled)


def test_an_infinite_column_is_named():
    with pytest.warns(r.RWarning, match="'b', which holds an infinite value"):
        r.scale(pd.DataFrame({"a": [1, 2, 4], "b": [1, np.inf, 2]}))


@pytest.mark.parametrize(("unit", "cause"), [(1e200, "too large"), (1e-200, "too small")])
def test_squares_out_of_range_are_refused(unit, cause):
    with pytest.raises(r.RefusedError, match=cause):
        r.scale(np.array([1.0, 2, 4]) * unit)


def test_named_centres_in_another_order_are_refused(arrests):
    with pytest.raises(r.RefusedError, match="different orders"):
        r.scale(arrests, center=arrests.mean()[::-1])


def test_a_result_does_not_share_its_index_with_the_input(arrests):
    r.scale(arrests).index.name = "state"
    assert arrests.index.name is None
