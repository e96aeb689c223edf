"""The options of `assert_same`, on what pandas, SciPy and scikit-learn return."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

import rport as r


@pytest.fixture
def x():
    return r.scale(r.datasets.load("USArrests"))


def test_a_port_on_pandas_and_scipy(x):
    table = r.datasets.load("USArrests")
    scaled = (table - table.mean()) / table.std()
    assert r.assert_same(scaled, x, rounding=True)
    assert r.assert_same(scaled.to_numpy(), x, rounding=True)
    assert r.assert_same(pdist(scaled), r.dist(x), rounding=True)
    left, values, _ = np.linalg.svd(scaled, full_matrices=False)
    assert r.assert_same(left * values, r.prcomp(x).x, rounding=True, sign=True)
    labels = fcluster(linkage(scaled, "ward"), 4, "maxclust")
    found = r.assert_same(labels, r.cutree(r.hclust(r.dist(x), "ward.D2"), 4), numbering=True)
    assert found.verdict == "equal up to numbering"


def test_mistakes_of_such_a_port_still_fail(x):
    table = r.datasets.load("USArrests")
    loosest = {"rounding": True, "sign": True, "numbering": True}
    groups = r.cutree(r.hclust(r.dist(x), "ward.D2"), 4)
    for ours, theirs, words in [
        ((table - table.mean()) / table.std(ddof=0), x, '"Alabama", "Murder"'),
        (x.iloc[::-1].set_axis(x.index), x, "Alabama"),
        (x.set_axis(x.index[::-1]), x, "rownames"),
        (x.iloc[:, :3], x, "50 x 3"),
        (fcluster(linkage(x, "single"), 4, "maxclust"), groups, "sizes are"),
        (groups.set_axis(groups.index[::-1]) + 1, groups, "names"),
        ([50, 20, 30], [20, 30, 50], "rport has 50"),
        (3, 4, "rport has 3"),
        (-2.5, 2.5, "rport has -2.5"),
        ([1e12, 50, 20, 0], [1e12, 80, 14, 2.5], r"value\[2\]"),
    ]:
        with pytest.raises(AssertionError, match=words):
            r.assert_same(ours, theirs, **loosest)


@pytest.mark.parametrize(
    ("ours", "theirs", "option", "verdict"),
    [
        ([1 + 1e-9, 2], [1.0, 2], "rounding", "equal within rounding"),
        ([[-1, 2], [-3, 4]], [[1.0, 2], [3, 4]], "sign", "equal up to sign"),
        (["b", "b", "a"], [1, 1, 2], "numbering", "equal up to numbering"),
        (pd.Categorical(["b", "b", None]), [1, 1, None], "numbering", "equal up to numbering"),
        ([[0, 1], [0, 0], [1, 0]], [[1, 1], [1, 2], [2, 2]], "numbering", "equal up to numbering"),
    ],
)
def test_each_option_allows_its_own_difference_alone(ours, theirs, option, verdict):
    ours, theirs = (np.array(x) if np.ndim(x) == 2 else x for x in (ours, theirs))
    assert r.assert_same(ours, theirs, **{option: True}).verdict == verdict
    others = {name: name != option for name in ("rounding", "sign", "numbering")}
    with pytest.raises(AssertionError):
        r.assert_same(ours, theirs, **others)


def test_a_sign_must_hold_for_the_whole_column():
    with pytest.raises(AssertionError):
        r.assert_same([-1.0, 2, 3], [1.0, 2, 3], sign=True)


def test_a_share_of_the_columns_largest():
    assert r.assert_same([100.0, 0.05], [100.0, 0], rounding=1e-3)
    with pytest.raises(AssertionError):
        r.assert_same([100.0, 0.2], [100.0, 0], rounding=1e-3)
    with pytest.raises(ValueError, match="`rounding`"):
        r.assert_same(1, 1, rounding=-1)


def test_names_on_request(x):
    renamed = x.set_axis(list("abcd"), axis=1)
    assert r.assert_same(renamed, x, names=False)
    assert r.assert_same(x[["Rape"]], x["Rape"], rounding=True)
    with pytest.raises(AssertionError, match="colnames"):
        r.assert_same(renamed, x, rounding=True)
    with pytest.raises(AssertionError, match="rport has none"):
        r.assert_same(x.to_numpy(), x, rounding=True, names=True)


def test_a_fit_with_other_numbers_is_judged_by_its_clusters(x):
    fit, swapped = (r.kmeans(x, x.iloc[rows]) for rows in ([0, 14], [14, 0]))
    for ours in (swapped, swapped.cluster.to_numpy() - 1, 2 - fit.cluster.to_numpy()):
        found = r.assert_same(ours, fit, numbering=True)
        assert found.unjudged == ("not compared: all but the clusters",)
    with pytest.raises(AssertionError, match="another cluster"):
        r.assert_same(r.pam(x, 3), fit, numbering=True)


def test_a_comparison_survives_pickle():
    found = r.assert_same([-1.0, 2], [1.0, -2], sign=True)
    assert pickle.loads(pickle.dumps(found)) == found
    assert pickle.loads(pickle.dumps(found)).agrees
