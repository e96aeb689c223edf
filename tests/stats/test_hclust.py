import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy

import rport as r
from rport.stats.hclust import METHODS

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)
tied_points = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=60)


@quick
@given(tied_points, st.sampled_from(METHODS))
def test_cuts_are_nested_runs_of_the_leaf_order(points, method):
    tree = r.hclust(data=points, method=method)
    n = len(points)
    cuts = r.cutree(tree, range(1, n + 1))
    for k in range(1, n + 1):
        assert cuts[k].unique().tolist() == list(range(1, k + 1))
        assert np.count_nonzero(np.diff(cuts[k].to_numpy()[tree.leaves])) == k - 1
        assert len(set(zip(cuts[k], cuts[max(k - 1, 1)], strict=True))) == k


@quick
@given(tied_points, st.sampled_from(METHODS), st.sampled_from(["euclidean", "manhattan"]))
def test_data_gives_the_tree_of_its_dist(points, method, metric):
    d = r.dist(points, metric)
    before = d.values.copy()
    stored, direct = r.hclust(d, method), r.hclust(data=points, method=method, metric=metric)
    np.testing.assert_array_equal(direct.merge, stored.merge)
    np.testing.assert_array_equal(direct.height, stored.height)
    np.testing.assert_array_equal(d, before)


@pytest.mark.parametrize(
    ("ours", "scipys"),
    [("single", "single"), ("complete", "complete"), ("mcquitty", "weighted"), ("ward.D2", "ward")],
)
def test_a_large_tree_without_ties_is_scipys(ours, scipys):
    d = r.dist(np.random.default_rng(3).normal(size=(3500, 3)))
    tree = r.hclust(d, ours)
    linkage = tree.to_linkage()
    assert hierarchy.leaves_list(linkage).tolist() == tree.leaves.tolist()
    linkage[:, :2].sort(axis=1)
    np.testing.assert_allclose(linkage, hierarchy.linkage(d.values, scipys), rtol=1e-12)


@pytest.mark.live
@pytest.mark.parametrize("method", METHODS)
def test_a_large_tied_tree_is_rs(method):
    d = r.dist(np.random.default_rng(4).integers(0, 7, (3300, 4)), "manhattan")
    assert r.verify(r.hclust, d, method).verdict == "identical"


def test_ordered_labels():
    x = pd.Series({"far": 20, "a": 1, "b": 2, "mid": 6})
    assert list(r.hclust(r.dist(x)).ordered_labels) == ["far", "mid", "a", "b"]
    assert list(r.hclust(r.dist(x.to_numpy())).ordered_labels) == [0, 3, 1, 2]


def test_the_call_is_shown_as_r_shows_it():
    x = [1, 2, 4]
    tree = r.hclust(r.dist(x) ** 2, "cen")
    assert tree.call == 'hclust(d = dist(x)^2, method = "cen")'
    assert next(map(r.hclust, [r.dist(x)])).call == "hclust(d = d)"


def test_the_first_missing_distance_is_named():
    x = pd.DataFrame({"u": [1, 2, np.nan, 4], "v": [1, np.nan, 3, 4]}, index=list("abcd"))
    with pytest.raises(ValueError, match="between rows 'b' and 'c' is missing"):
        r.hclust(r.dist(x))
    with pytest.raises(ValueError, match="between rows 'b' and 'c' is missing"):
        r.hclust(data=x, method="ward.D2")


def test_cutting_at_infinity_gives_one_cluster():
    assert r.cutree(r.hclust(r.dist([1, 2, 4])), h=np.inf).tolist() == [1, 1, 1]


def test_huge_distances_give_the_right_tree_or_an_error():
    d = r.dist([1, 2, 4, 8, 16])
    np.testing.assert_array_equal(r.hclust(d * 1e305).merge, r.hclust(d).merge)
    with pytest.raises(r.RefusedError, match="overflows"):
        r.hclust(d * 1e160, "ward.D2")
    with pytest.raises(r.RefusedError, match="`members` add up to 0"):
        r.hclust(d, "average", members=[0, 0, 1, 1, 1])


@pytest.mark.parametrize("use", [lambda tree: r.cutree(tree, 2), lambda tree: tree.to_linkage()])
@pytest.mark.parametrize(
    ("part", "value", "message"),
    [
        ("merge", [[-1, -2], [-3, 10**9]], "row 2"),
        ("merge", [[-1, -2], [-(10**9), 1]], "row 2"),
        ("merge", [[-1, 1], [-3, -2]], "row 1"),
        ("merge", [[-1, -2], [-1, 1]], "row 2"),
        ("merge", [[-1, 0], [-3, 1]], "row 1"),
        ("merge", [[-1, -2.5], [-3, 1]], "whole numbers"),
        ("merge", [[-1, np.nan], [-3, 1]], "whole numbers"),
        ("merge", np.array([-1, -2]), "two columns"),
        ("height", [1.0], "1 values for 2 merges"),
        ("height", [1, np.nan], "finite"),
        ("labels", ["a"], "1 names for 3"),
    ],
)
def test_an_edited_tree_is_an_error(use, part, value, message):
    tree = r.hclust(r.dist([1, 2, 4]))
    tree[part] = value
    with pytest.raises(ValueError, match=message):
        use(tree)
