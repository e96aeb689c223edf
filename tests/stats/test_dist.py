import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import rport as r

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
SCIPY = {"euclidean": "euclidean", "maximum": "chebyshev", "manhattan": "cityblock"}


@quick
@given(st.integers(2, 70), st.integers(1, 20), st.sampled_from(list(SCIPY)), st.sampled_from("CF"))
def test_every_shape_agrees_with_scipy(n, p, method, order):
    x = np.random.default_rng(n * p).integers(-50, 50, (n, p)).astype(float, order=order)
    np.testing.assert_array_equal(r.dist(x, method), pdist(x, SCIPY[method]))


@pytest.mark.parametrize("shape", [(3001, 3), (333, 1500), (70, 70_000), (3, 100_000)])
def test_large_input_is_cut_into_pieces_without_a_gap(shape):
    x = np.random.default_rng(2).integers(-50, 50, shape).astype(float)
    np.testing.assert_array_equal(r.dist(x), pdist(x))


def test_costly_pairs_are_cut_by_column_too():
    x = np.random.default_rng(2).uniform(size=(300, 40))
    np.testing.assert_allclose(r.dist(x, "minkowski", p=3), pdist(x, "minkowski", p=3), rtol=1e-14)


@pytest.mark.parametrize("n", [1, 2, 25, 1500])
def test_square_and_back(n):
    d = r.dist(np.random.default_rng(n).normal(size=(n, 2)))
    square = r.as_matrix(d)
    np.testing.assert_array_equal(square, squareform(d.values))
    np.testing.assert_array_equal(r.as_dist(square), d)
    np.testing.assert_array_equal(r.as_dist(np.asfortranarray(np.tril(square))), d)


def test_as_dist_reads_scipys_condensed_vector():
    x = np.arange(12.0).reshape(6, 2) ** 2
    assert r.as_dist(pdist(x)).size == 6
    np.testing.assert_array_equal(r.as_dist(pdist(x)), r.dist(x))
    with pytest.raises(r.RefusedError, match="no full lower triangle"):
        r.as_dist(x)


def test_arithmetic_keeps_the_labels():
    d = r.dist(pd.Series({"a": 0, "b": 3, "c": 7}))
    for changed, values in ((d**2, [9, 49, 16]), (1 - d, [-2, -6, -3]), (d + d, [6, 14, 8])):
        assert isinstance(changed, r.Dist)
        assert list(changed.labels) == ["a", "b", "c"]
        assert np.asarray(changed).tolist() == values
    assert np.max(d) == 7
    assert d[d > 3].tolist() == [7, 4]
    d /= 2
    assert isinstance(d, r.Dist)
    assert list(d) == [1.5, 3.5, 2]


def test_arithmetic_never_pairs_different_objects():
    x = pd.Series({"a": 0, "b": 3, "c": 7})
    with pytest.raises(r.RefusedError, match="different orders"):
        r.dist(x) + r.dist(x[::-1])
    with pytest.raises(ValueError, match="between 3 objects"):
        r.dist(x) + r.dist(x[:2])


@pytest.mark.parametrize("use", [r.dist, r.scale, r.prcomp, lambda d: r.kmeans(d, 2)])
def test_a_dist_is_not_taken_for_observations(use):
    with pytest.raises(r.RefusedError, match="holds distances"):
        use(r.dist([1, 2, 4]))


@pytest.mark.parametrize(
    "use", [r.hclust, r.as_matrix, r.as_dist, repr, lambda d: r.silhouette([1, 1, 2, 2], d)]
)
@pytest.mark.parametrize(
    ("part", "value", "message"),
    [
        ("size", 4000, "objects need"),
        ("size", -1, "at least 0"),
        ("values", np.ones(2), "holds 2 distances"),
        ("values", np.ones((6, 2)), "holds 12 distances"),
        ("labels", ["a"], "1 names for 4"),
    ],
)
def test_an_edited_dist_is_an_error(use, part, value, message):
    d = r.dist([1, 2, 4, 8])
    setattr(d, part, value)
    with pytest.raises(ValueError, match=message):
        use(d)


def test_a_dist_is_a_vector_to_python_and_pandas():
    d = r.dist([1, 2, 4])
    assert pd.Series(d).tolist() == pd.DataFrame({"d": d})["d"].tolist() == [1, 3, 2]
    assert 3 in d
    assert 4 not in d


def test_round_is_r_s():
    rounded = round(r.dist(pd.Series([0, 0.15, 0.4, 2.675], list("abcd"))), 1)
    assert list(rounded) == [0.1, 0.4, 2.7, 0.2, 2.5, 2.3]
    assert rounded.labels.tolist() == list("abcd")


def test_attr_takes_a_unique_prefix():
    d = r.dist([1, 2, 4])
    assert r.attr(d, "Si") == 3
    assert r.attr(d, "Si", exact=True) is None
    assert r.attr(d, "c") is None  # Both "call" and "class".


def test_as_dist_takes_labels():
    assert r.as_dist([3, 4, 5], labels=[7, 5, 6]).labels.tolist() == [7, 5, 6]
    with pytest.raises(ValueError, match="2 names for 3 objects"):
        r.as_dist([3, 4, 5], labels=["a", "b"])
    with pytest.raises(r.RefusedError, match="different orders"):
        r.as_dist(r.dist({"a": 1, "b": 2}), labels=["b", "a"])


def test_a_square_table_keeps_rs_numbers_only_while_its_labels_stand():
    square = r.as_matrix(r.dist([0, 3]))
    assert type(square * 2) is pd.DataFrame
    square.index = [10, 20]
    assert [axis.tolist() for axis in square.as_in_r().axes] == [[10, 20], ["1", "2"]]
