"""`cluster_stats`, and the two indices of other packages that it also gives."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import rport as r
from rport.base.printing import print_text

X = r.scale(r.datasets.load("USArrests"))


@pytest.fixture(scope="module")
def d():
    return r.dist(X)


@pytest.fixture(scope="module")
def four(d):
    return r.cutree(r.hclust(d), 4)


@pytest.mark.parametrize("function", [r.cluster_stats, r.dunn])
def test_labels_in_another_order_than_the_distances_are_refused(function, d, four):
    with pytest.raises(ValueError, match="order"):
        function(d, four.iloc[::-1])


def test_two_clusterings_in_different_orders_are_refused(d, four):
    with pytest.raises(ValueError, match="order"):
        r.adjustedRandIndex(four, four.iloc[::-1])
    with pytest.raises(ValueError, match="order"):
        r.cluster_stats(d, four, four.iloc[::-1])


def test_a_missing_label_is_named_by_its_row(d, four):
    with pytest.raises(ValueError, match="Alaska"):
        r.cluster_stats(d, four.where(four.index != "Alaska"))


@pytest.mark.parametrize("aggregateonly", [False, True])
def test_the_statistics_survive_an_rds_file(aggregateonly, d, four, tmp_path):
    stats = r.cluster_stats(d, four, four % 2 + 1, G2=True, aggregateonly=aggregateonly)
    r.saveRDS(stats, tmp_path / "stats.rds")
    back = r.readRDS(tmp_path / "stats.rds")
    assert list(back.keys()) == stats.keys()
    for name in stats.keys():  # noqa: SIM118
        np.testing.assert_array_equal(back[name], stats[name], err_msg=name)


def test_noise_stays_out_of_the_mean_distance_within_clusters():
    d = r.dist([0, 1, 5, 8, 100, 900])
    stats = r.cluster_stats(d, [1, 1, 2, 2, 3, 3], noisecluster=True)
    assert stats.average_within == (1 + 3) / 2
    assert stats.wb_ratio == 2 / ((5 + 8 + 4 + 7) / 4)


def test_any_labels_give_what_the_numbers_from_one_give(d, four):
    stats = r.cluster_stats(d, four)
    for labels in (four - 1, four.map(dict(enumerate("abcd", 1))), pd.Categorical(four)):
        assert r.dunn(d, labels) == stats.dunn
    with pytest.warns(UserWarning, match="renumbered"):
        assert r.cluster_stats(d, four.replace(1, 0)).ch == stats.ch


def test_text_labels_give_the_variation_of_information_of_numbers(d, four):
    many = r.cutree(r.hclust(d), 14)
    text = many.map(dict(enumerate("abcdefghijklmn", 1)))
    assert r.cluster_stats(d, four, text).vi == r.cluster_stats(d, four, many).vi


def test_a_missing_distance_between_two_of_three_clusters_makes_dunn_missing():
    values = r.dist([0, 1, 5, 7, 20, 24]).values.copy()
    values[1] = np.nan
    with pytest.warns(UserWarning, match="missing"):
        assert np.isnan(r.dunn(r.Dist(values, 6), [1, 1, 2, 2, 3, 3]))


@pytest.mark.parametrize(
    "arguments", [{"aggregateonly": True}, {"silhouette": False, "wgap": False}]
)
def test_each_form_of_the_statistics_returns_from_a_file_as_itself(arguments, tmp_path):
    stats = r.cluster_stats(r.dist([0, 1, 5, 7]), [1, 1, 2, 2], **arguments)
    r.saveRDS(stats, tmp_path / "a.rds")
    back = r.readRDS(tmp_path / "a.rds")
    assert type(back) is r.ClusterStats
    assert r.names(back) == r.names(stats)


@pytest.mark.parametrize("noise", [False, True])
def test_large_tied_input_gives_the_statistics_by_their_definitions(noise):
    random = np.random.default_rng(5)
    d = r.dist(random.integers(0, 9, (1100, 3)))
    labels = random.choice([1, 2, 3, 4], 1100, p=[0.1, 0.5, 0.3, 0.1])
    with r.options(threads=1):
        serial = r.cluster_stats(d, labels, noisecluster=noise)
    with r.options(threads=2):
        found = r.cluster_stats(d, labels, noisecluster=noise)
    assert print_text(found, 22) == print_text(serial, 22)

    square, members = squareform(d.values), [labels == j for j in (1, 2, 3, 4)]
    for j, own in enumerate(members):
        others = np.vstack([square[other][:, own] for other in members if other is not own])
        assert found.average_toother[j] == r.mean(others.ravel())
        assert found.separation[j] == others.min()
    kept = labels < (4 if noise else 5)
    is_between = pdist(labels[kept, None]) > 0
    expected = np.corrcoef(squareform(square[kept][:, kept]), is_between)[0, 1]
    assert found.pearsongamma == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("kind", [np.int8, np.int32, np.int64])
@pytest.mark.parametrize("least", [-3, 0, 100])
def test_whole_labels_give_the_index_of_the_same_labels_as_doubles(kind, least):
    x, y = (np.random.default_rng(2).integers(0, 9, (2, 70_000)) * 3 + least).astype(kind)
    y[::2] = x[::2]
    assert r.adjustedRandIndex(x, y) == r.adjustedRandIndex(x * 0.5, y * 0.5)
