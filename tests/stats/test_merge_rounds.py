"""Rounds of merges against one merge at a time, which the fixtures hold to R."""

import numpy as np
import pytest

import rport as r
from rport._core.inputs import frozen
from rport._kernels import hclust as kernels
from rport._kernels.near_merges import NONE, Leaves
from rport.stats import merge_rounds

IN_ROUNDS = ("complete", "average", "mcquitty", "ward.D", "ward.D2")


@pytest.fixture
def rounds(monkeypatch):
    """Lets small input go in rounds, and lists the clusters that each one leaves."""
    left, catch_up = [], merge_rounds.catch_up

    def watched(leaves, method, nodes, live, *others):
        left.append(len(live))
        return catch_up(leaves, method, nodes, live, *others)

    monkeypatch.setattr(merge_rounds, "catch_up", watched)
    limits = {"_ROUNDS_FROM": 4, "_PAIRS_PER_CLUSTER": 1, "_MOST_PAIRS": 0.5}
    for name, value in (limits | {"_MOST_LOOK_UPS": 1, "_LEAST_MERGES": 0.01}).items():
        monkeypatch.setattr(merge_rounds, name, value)
    return left


def one_at_a_time(*args, **kwargs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(merge_rounds, "_ROUNDS_FROM", np.inf)
        return r.hclust(*args, **kwargs)


def assert_same_tree(*args, **kwargs):
    tree, expected = r.hclust(*args, **kwargs), one_at_a_time(*args, **kwargs)
    np.testing.assert_array_equal(tree.merge, expected.merge)
    np.testing.assert_array_equal(tree.height, expected.height)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("method", IN_ROUNDS)
def test_tied_points_give_the_same_tree(rounds, method, threads):
    rng = np.random.default_rng(threads)
    with r.options(threads=threads):
        for _ in range(8):
            n, p, values = rng.integers(5, 120), rng.integers(1, 5), rng.integers(2, 30)
            x = rng.integers(0, values, (n, p)) * 0.7
            assert_same_tree(r.dist(x, "manhattan"), method, rng.random(n) + 0.1)
            assert_same_tree(data=x, method=method)
    assert len(rounds) > 16


def test_a_round_leaves_each_cluster_the_partner_that_it_would_have(rounds):
    """Single linkage most often brings an earlier cluster as near as the partner."""
    rng, not_earliest = np.random.default_rng(1), 0
    for method in [kernels.SINGLE, kernels.SINGLE, kernels.AVERAGE] * 30:
        n = 60
        table = np.where(
            rng.random((n, n)) < 0.02, rng.random((n, n)), rng.integers(11, 15, (n, n))
        )
        d = 0.1 * table[np.triu_indices(n, 1)]
        leaves = Leaves(frozen(d), n, 0, False)
        tree = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
        clusters = merge_rounds.Clusters(1.0, -1 - np.arange(n), None)
        work = np.concatenate((d, np.zeros(kernels.SPARE)))
        slots = merge_rounds.new_slots(method, 1.0, clusters.nodes.copy())
        kernels.agglomerate(work, n, method, slots, tree, 0, n, 0, 0)

        done = 0
        while merged := merge_rounds.merge_round(leaves, method, clusters, tree):
            left, clusters = merged
            count = len(clusters.nodes)
            leaves = Leaves(frozen(left[: -kernels.SPARE]), count, 0, False)
            kernels.agglomerate(work, n, method, slots, tree, 0, 0, done, n - count)
            done, live = n - count, slots.live[:count]
            for i, k in enumerate(live[:-1]):
                row = work[slots.row[k] + live[i + 1 :]]
                at = i * (2 * count - i - 1) // 2
                np.testing.assert_array_equal(left[at : at + len(row)], row)
                earliest, named = i + 1 + row.argmin(), clusters.partners[i]
                assert live[earliest if named == NONE else named] == slots.partner[k]
                not_earliest += live[earliest] != slots.partner[k]
    assert not_earliest > 20


def test_a_partner_that_is_not_the_earliest_outlasts_its_round(rounds, monkeypatch):
    monkeypatch.setattr(merge_rounds, "_PAIRS_PER_CLUSTER", 2)
    rng = np.random.default_rng(365)  # Here an average rounds down, to tie with a later cluster.
    rng.integers(1, 30, (60, 60))
    assert_same_tree(r.dist(rng.integers(0, 6, (60, 2)) * 0.7), "average")


@pytest.mark.parametrize("method", IN_ROUNDS)
@pytest.mark.parametrize("change", [lambda d: d - 1, lambda d: d * 1e-170, lambda d: d * 1e140])
def test_negative_tiny_and_huge_distances_give_the_same_tree(rounds, method, change):
    assert_same_tree(change(r.dist(np.random.default_rng(2).normal(size=(80, 2)))), method)


@pytest.mark.parametrize(("value", "message"), [(np.nan, "is missing"), (np.inf, "infinite")])
@pytest.mark.parametrize("at", [0, 1234, -1])
def test_a_distance_that_is_not_finite_is_an_error(rounds, value, message, at):
    values = r.dist(np.random.default_rng(3).normal(size=(80, 2))).values.copy()
    values[at] = value
    with pytest.raises(ValueError, match=message):
        r.hclust(r.Dist(values, 80))


def test_an_overflow_after_a_round_is_refused(rounds):
    x = np.append(np.random.default_rng(3).normal(size=80), 1e160)
    with pytest.raises(r.RefusedError, match="overflows"):
        r.hclust(r.dist(x, "manhattan"), "ward.D2")
    assert rounds


def test_a_cluster_of_very_many_leaves_ends_its_round(rounds, monkeypatch):
    monkeypatch.setattr(merge_rounds, "_MOST_PAIRS_PER_CLUSTER", 1200)
    assert_same_tree(data=np.append(np.zeros(600), 1 + np.arange(600)), method="ward.D2")
    assert rounds[0] == 1200 - 511


def test_rounds_from_data_need_no_room_for_all_the_distances():
    x = np.random.default_rng(4).normal(size=(4000, 2))
    with r.options(memory=40e6):
        r.hclust(data=x, method="ward.D2")
        with pytest.raises(r.TooLargeError):
            r.hclust(data=x, method="centroid")


def test_data_that_cannot_fit_is_refused_before_any_pair_is_measured(monkeypatch):
    monkeypatch.delattr(merge_rounds, "near_pairs")
    with r.options(memory=4e9), pytest.raises(r.TooLargeError):
        r.hclust(data=np.arange(200_000.0))


@pytest.mark.live
@pytest.mark.parametrize("method", IN_ROUNDS)
def test_a_large_tree_of_rounded_data_is_rs(method):
    x = np.random.default_rng(5).normal(size=(4000, 3)).round(1)
    d = r.dist(x)
    assert r.verify(r.hclust, d, method).verdict == "identical"
    stored, direct = r.hclust(d, method), r.hclust(data=x, method=method)
    np.testing.assert_array_equal(direct.merge, stored.merge)
    np.testing.assert_array_equal(direct.height, stored.height)
