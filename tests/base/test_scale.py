import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport._attributes import set_scaling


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


def edited(x):
    x.iloc[17, 2] = 0.0
    return x


def with_a_row_negated(x):
    x.iloc[3] *= -1
    return x


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x.iloc[::-1],
        lambda x: x.sort_values("Rape"),
        lambda x: x.sample(frac=1, replace=True, random_state=0),
        lambda x: x.rank(),
        lambda x: x * 2,
        lambda x: -x,
        lambda x: x.abs(),
        lambda x: x.round(6),
        lambda x: x.astype(str),
        edited,
        with_a_row_negated,
    ],
)
def test_attributes_do_not_outlive_the_values(arrests, change):
    assert r.attr(change(r.scale(arrests)), "scaled:center") is None


def test_unscaled_values_are_taken_for_raw_ones(arrests):
    x = r.scale(arrests)
    raw = x * r.attr(x, "scaled:scale") + r.attr(x, "scaled:center")
    fit = r.prcomp(arrests, scale=True)
    pd.testing.assert_frame_equal(r.predict(fit, raw), fit.x)
    assert r.prcomp(x.iloc[::-1]).scale is False


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(2, 1), (7, 3), (70_000, 17), (3, 70_000)])
def test_attributes_do_not_depend_on_the_memory_order(shape, order):
    values = np.random.default_rng(0).normal(size=shape).copy(order)
    x = r.scale(values)
    for memory in "CF":
        same = pd.DataFrame(x.to_numpy().copy(memory), copy=False)
        same.attrs = x.attrs
        np.testing.assert_allclose(r.attr(same, "scaled:center"), values.mean(axis=0), atol=1e-12)


def test_the_checksum_in_stored_frames_keeps_its_formula():
    def term(bits, cell):
        keyed = bits ^ (cell * 0x9E3779B97F4A7C15 % 2**64)
        return (keyed >> 32) * (keyed % 2**32) + keyed

    x = pd.DataFrame([[1.5, -2.0], [0.1, 7.0]])
    set_scaling(x, {"scaled:center": np.zeros(2)})
    cells = x.to_numpy().ravel().view(np.uint64).tolist()
    assert str(sum(map(term, cells, range(1, 5))) % 2**64) in x.attrs["rport"]


def test_given_centres_keep_the_type_of_their_labels():
    x = pd.DataFrame({2001: [1.0, 2], 2002: [3.0, 5]})
    assert r.attr(r.scale(x, x.median()), "scaled:center").index.tolist() == [2001, 2002]
