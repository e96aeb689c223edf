"""A tree without labels is paired with another by position."""

from functools import partial

import numpy as np
import pytest

import rport as r
from tests.graphics.looking import texts

ARRESTS = r.datasets.load("USArrests").head(12)
PLAIN = ARRESTS.reset_index(drop=True)
MEASURES = [
    r.cor_common_nodes,
    r.cor_bakers_gamma,
    r.cor_cophenetic,
    r.entanglement,
    partial(r.cor_FM_index, k=3),
    lambda *trees: r.cor_dendlist(trees, "baker").iloc[0, 1],
]


def tree_of(table, method="complete"):
    return r.hclust(r.dist(table), method)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("index", [ARRESTS.index, np.arange(1, 13), np.arange(20, 8, -1)])
def test_measures_are_those_of_two_labelled_trees(measure, index):
    labelled, bare = tree_of(ARRESTS.set_axis(index)), tree_of(PLAIN, "single").to_linkage()
    first, second = tree_of(ARRESTS), tree_of(ARRESTS, "single")
    assert measure(labelled, bare) == pytest.approx(measure(first, second), abs=1e-15)
    assert measure(bare, labelled) == pytest.approx(measure(second, first), abs=1e-15)


def test_unclear_pairs_are_refused():
    with pytest.raises(r.RefusedError, match="shuffle of 1, 2, 3"):
        r.cor_common_nodes(tree_of(PLAIN), tree_of(PLAIN.set_axis(np.arange(12, 0, -1))))
    with pytest.raises(r.RefusedError, match="only one tree has labels"):
        r.cor_common_nodes(tree_of(PLAIN), tree_of(ARRESTS[:8]))


def test_a_tanglegram_lends_the_labels():
    left, _, right = r.tanglegram(tree_of(PLAIN), tree_of(ARRESTS)).child_axes
    assert texts(left) == texts(right) == tree_of(ARRESTS).ordered_labels.tolist()


def test_a_tanglegram_finds_some_rows_of_a_default_index():
    with pytest.warns(r.DataWarning, match="only the 3 labels"):
        left, _, right = r.tanglegram(tree_of(PLAIN), tree_of(PLAIN.loc[[0, 6, 11]])).child_axes
    assert sorted(texts(left)) == sorted(texts(right)) == ["0", "11", "6"]
