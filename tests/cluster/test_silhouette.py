import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rport as r


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(4, 90), st.integers(2, 9), st.sampled_from(["euclidean", "canberra"]))
def test_data_gives_the_bits_of_its_dist(n, k, metric):
    rng = np.random.default_rng(n * k)
    x = rng.normal(size=(n, 5))
    x[rng.integers(n, size=n % 3), 0] = np.nan
    labels = rng.permutation(n) % min(k, n - 1)
    stored = r.silhouette(labels, r.dist(x, metric))
    np.testing.assert_array_equal(r.silhouette(labels, data=x, metric=metric), stored)
    assert stored["sil_width"].between(-1, 1).all()
    assert (stored["cluster"] != stored["neighbor"]).all()


def test_many_blocks_follow_the_definition():
    rng = np.random.default_rng(5)
    x, labels = rng.normal(size=(2203, 3)), rng.integers(3, size=2203)
    d = r.dist(x)
    sums = r.as_matrix(d).to_numpy() @ np.eye(3)[labels]
    own = np.eye(3, dtype=bool)[labels]
    a = sums[own] / (own.sum(axis=0)[labels] - 1)
    b = np.where(own, np.inf, sums / own.sum(axis=0)).min(axis=1)
    sil = r.silhouette(labels, d)
    np.testing.assert_allclose(sil["sil_width"], (b - a) / np.maximum(a, b), atol=1e-13)
    np.testing.assert_array_equal(r.silhouette(labels, data=x), sil)


@pytest.mark.live
def test_many_blocks_are_rs():
    rng = np.random.default_rng(5)
    d = r.dist(rng.normal(size=(2203, 3)))
    assert r.verify(r.silhouette, rng.integers(1, 6, 2203), d).verdict == "identical"


def test_columns_keep_the_index_of_the_observations():
    x = pd.Series({"a": 9, "b": 1, "c": 10, "d": 3})
    sil = r.silhouette([2, 1, 2, 1], r.dist(x))
    assert list(sil["sil_width"].index) == list("abcd")
    assert list(r.sortSilhouette(sil).to_frame().index) == list("bdca")


def test_labels_in_another_order_are_refused():
    x = r.datasets.load("USArrests")
    labels = r.cutree(r.hclust(r.dist(x)), 3).sort_values()
    with pytest.raises(r.RefusedError, match="different orders"):
        r.silhouette(labels, r.dist(x))
    with pytest.raises(r.RefusedError, match="different orders"):
        r.silhouette(labels, data=x)


def test_sorted_labels_of_unnamed_rows_are_refused():
    x = r.datasets.load("iris").iloc[:, :4]
    labels = r.cutree(r.hclust(r.dist(x)), 3).sort_values()
    with pytest.raises(r.RefusedError, match="different orders"):
        r.silhouette(labels, r.dist(x))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([1, 2, 1.5, 2], "row 3 .* has 1.5"),
        ([1, None, 1, 2], "row 2 .* has NA"),
        ([1, 2, 1e300, 2], "row 3"),
        ([1, 2, 1], "3 labels, but"),
        (["a", "b", "a", "b"], "holds text, first 'a'"),
    ],
)
def test_bad_labels_are_named(labels, message):
    with pytest.raises(ValueError, match=message):
        r.silhouette(labels, r.dist([1, 2, 4, 8]))


def test_a_row_without_distances_is_an_error():
    with pytest.raises(ValueError, match="missing"):
        r.silhouette([1, 1, 2, 2], data=[1, np.nan, 4, 8])
