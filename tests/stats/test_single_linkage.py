import numpy as np
import pytest

import rport as r
from rport.stats import hclust as module
from rport.stats import single_linkage


def both_ways(monkeypatch, *args, **kwargs):
    """The tree by the general algorithm, which the fixtures hold to R, and by a spanning tree."""
    for least in (np.inf, 2):
        monkeypatch.setattr(module, "_SPAN_FROM", least)
        tree = r.hclust(*args, method="single", **kwargs)
        yield tree.merge.tolist(), tree.height.tolist()


def test_tied_points_merge_as_in_the_general_algorithm(monkeypatch):
    rng = np.random.default_rng(1)
    for _ in range(300):
        n, p, values = rng.integers(2, 150), rng.integers(1, 5), rng.integers(1, 30)
        x = rng.integers(0, values, (n, p)) * rng.choice([1, 0.1])
        for given in ({"data": x}, {"d": r.dist(x, "manhattan")}):
            general, spanned = both_ways(monkeypatch, **given)
            assert spanned == general


def test_tied_distances_that_are_no_metric_merge_as_in_the_general_algorithm(monkeypatch):
    rng = np.random.default_rng(2)
    for _ in range(300):
        n = rng.integers(2, 80)
        table = rng.integers(-2, rng.integers(1, 4 * n), (n, n)).astype(float)
        general, spanned = both_ways(monkeypatch, r.as_dist(np.maximum(table, table.T)))
        assert spanned == general


@pytest.mark.parametrize("groups", [1, 3, 40])
@pytest.mark.parametrize("digits", [1, 10])
def test_groups_that_lie_apart_merge_as_in_the_general_algorithm(monkeypatch, groups, digits):
    rng = np.random.default_rng(groups)
    x = (
        rng.normal(size=(700, 2))
        + 30 * rng.normal(size=(groups, 2))[rng.integers(groups, size=700)]
    )
    general, spanned = both_ways(monkeypatch, r.dist(x.round(digits)))
    assert spanned == general


@pytest.mark.parametrize("radius", [0, 2, np.inf])
def test_lists_of_neighbours_change_no_merge(monkeypatch, radius):
    monkeypatch.setattr(single_linkage, "_FEW_PAIRS", 1)
    monkeypatch.setattr(single_linkage, "_radius", lambda *edges: float(radius))
    rng = np.random.default_rng(5)
    for _ in range(100):
        x = rng.integers(0, rng.integers(1, 20), (rng.integers(2, 150), rng.integers(1, 4)))
        general, spanned = both_ways(monkeypatch, r.dist(x, "manhattan"))
        assert spanned == general


@pytest.mark.parametrize(("value", "message"), [(np.nan, "is missing"), (1e200, "infinite")])
def test_a_distance_that_is_not_finite_is_an_error(value, message):
    x = np.arange(300.0)
    x[200] = value
    for given in ({"data": x}, {"d": r.dist(x)}):
        with pytest.raises(ValueError, match=message):
            r.hclust(method="single", **given)


@pytest.mark.live
def test_a_large_tree_of_rounded_data_is_rs():
    x = np.random.default_rng(3).normal(size=(1500, 3)).round(1)
    d = r.dist(x)
    assert r.verify(r.hclust, d, "single").verdict == "identical"
    np.testing.assert_array_equal(
        r.hclust(data=x, method="single").merge, r.hclust(d, "single").merge
    )
