from dataclasses import dataclass

import numpy as np
import pytest
from scipy.cluster import hierarchy

import rport as r

X = np.random.default_rng(0).normal(size=(30, 3))


@pytest.mark.parametrize("method", ["single", "average", "centroid", "ward"])
def test_a_linkage_keeps_its_leaves_and_heights(method):
    linkage = hierarchy.linkage(X, method, optimal_ordering=True)
    tree = r.as_hclust(linkage)
    np.testing.assert_array_equal(tree.leaves, hierarchy.leaves_list(linkage))
    np.testing.assert_array_equal(tree.to_linkage(), linkage)
    np.testing.assert_array_equal(r.cophenetic(linkage), hierarchy.cophenet(linkage))


@dataclass
class OwnTree:
    tree: r.HClust


def test_every_consumer_takes_what_as_hclust_takes():
    r.as_hclust.register(OwnTree)(lambda x: x.tree)
    tree, other = r.hclust(r.dist(X)), r.hclust(r.dist(X), "single")
    assert r.as_hclust(tree) is tree
    for given in (tree.to_linkage(), OwnTree(tree)):
        assert r.cutree(given, 4).equals(r.cutree(tree, 4))
        assert r.entanglement(other, given) == r.entanglement(other, tree)
        assert r.cor_cophenetic(given, given) == pytest.approx(1)


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        (X, ValueError, "four columns"),
        (np.full((3, 4), 0.5), ValueError, "hclust"),
        (np.array([[0, 1, 1, 2], [0, 3, 2, 3]]), ValueError, "row 2"),
        (r.dist(X), TypeError, "`x` must be a tree"),
    ],
)
def test_what_is_no_tree_is_named(given, error, words):
    with pytest.raises(error, match=words):
        r.as_hclust(given)
