import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet

import rport as r


def chain(n):
    merge = np.column_stack([-np.arange(2, n + 1), np.arange(n - 1)])
    merge[0] = -1, -2
    return r.HClust(merge, np.arange(1.0, n), np.r_[n:2:-1, 1, 2])


@pytest.mark.parametrize("method", ["single", "average", "centroid"])
@pytest.mark.parametrize("n", [2, 3, 50, 1600])
def test_agrees_with_scipy(method, n):
    tree = r.hclust(r.dist(np.random.default_rng(n).normal(size=(n, 2))), method)
    assert (np.asarray(r.cophenetic(tree)) == cophenet(tree.to_linkage())).all()


def test_a_long_chain_needs_no_recursion():
    assert (r.cophenetic(chain(3000))[:2999] == np.arange(1, 3000)).all()
    tree, mirrored = chain(100_000), chain(100_000)
    mirrored.merge = mirrored.merge[:, ::-1]
    assert r.entanglement(tree, tree) == 0
    assert r.entanglement(tree, mirrored) == r.entanglement(tree, mirrored, L=500) == 1


def test_observations_are_matched_by_label():
    x = r.datasets.load("USArrests")
    shuffled = x.sample(frac=1, random_state=0)
    tree = r.hclust(r.dist(x))
    assert r.cor_cophenetic(tree, r.hclust(r.dist(shuffled))) == pytest.approx(1)
    assert r.cor_cophenetic(tree, r.dist(shuffled)) == pytest.approx(
        r.cor_cophenetic(tree, r.dist(x))
    )
    with pytest.raises(r.RefusedError, match="different orders"):
        r.cor_cophenetic(r.hclust(r.dist(x[:9])), r.dist(x[1:10]))


def test_leaves_that_share_a_label_are_not_matched_blindly():
    tree = chain(3)
    tree.labels = ["a", "b", "a"]
    with pytest.raises(r.RefusedError, match="share a label"):
        r.entanglement(tree, tree)
    assert r.entanglement(tree, tree, leaves_matching_method="order") == 0


@pytest.mark.parametrize(
    "function", [r.cor_cophenetic, r.entanglement, lambda _, x: r.cophenetic(x)]
)
def test_an_edited_merge_never_reaches_a_kernel(function):
    broken = chain(5)
    broken.merge[2, 1] = 99
    with pytest.raises(ValueError, match=r"row 3 .*merge"):
        function(chain(5), broken)
