"""Dendrograms where Python differs from R in kind. fixtures/dendrogram.rds has R's answers."""

import pickle
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

import rport as r

ARRESTS = r.datasets.load("USArrests")
TREE = r.hclust(r.dist(ARRESTS))
DEND = r.as_dendrogram(TREE)


def chain(n):
    merge = np.column_stack([-np.arange(2, n + 1), np.arange(n - 1)])
    merge[0, 1] = -1
    return r.HClust(merge, np.arange(1.0, n), np.arange(n, 0, -1))


def same(first, second):
    np.testing.assert_equal(first.flattened(), second.flattened())


def test_a_chain_of_100_000_leaves_is_ordinary():
    n = 100_000
    dend = r.as_dendrogram(chain(n))
    assert r.order_dendrogram(r.rev(dend)).tolist() == list(range(1, n + 1))
    assert r.order_dendrogram(r.reorder(dend, -np.arange(n), "min"))[0] == n
    assert (r.as_hclust(dend).merge == chain(n).merge).all()
    assert r.attr(r.cut(dend, n / 2).upper, "members") == n / 2
    assert r.cutree(r.color_branches(dend, k=3), k=2).tolist() == [1] * (n - 1) + [2]
    assert r.cor_common_nodes(dend, r.rev(dend)) == 1
    assert (pickle.loads(pickle.dumps(dend)).size == dend.size).all()


def test_a_deep_tree_is_saved_read_and_walked(tmp_path):
    dend = r.dendrapply(chain(3000), lambda node: node | {"twice": 2 * node["members"]})
    assert r.attr(dend[1], "twice") == 2 * 2999
    r.saveRDS(dend, tmp_path / "chain.rds")
    same(r.readRDS(tmp_path / "chain.rds"), dend)


@pytest.mark.live
def test_r_reads_what_is_saved(tmp_path):
    painted = r.color_labels(r.color_branches(DEND, k=3), k=3)
    r.saveRDS([DEND, painted, r.cut(DEND, 90).upper, r.dendro_data(DEND)], tmp_path / "ours.rds")
    code = """
        suppressMessages(library(dendextend))
        dend <- as.dendrogram(hclust(dist(USArrests)))
        theirs <- list(dend, color_labels(color_branches(dend, 3), 3), cut(dend, 90)$upper)
        classed <- function(trees) lapply(trees, dendrapply, identity)
        ours <- readRDS("ours.rds")
        stopifnot(identical(ours[[1]], dend), identical(ours[[4]], ggdendro::dendro_data(dend)))
        stopifnot(base::all.equal.list(classed(ours[1:3]), classed(theirs), tolerance = 0))
    """
    (tmp_path / "read.R").write_text(code, encoding="utf-8")
    subprocess.run(["Rscript", "read.R"], cwd=tmp_path, check=True)


@pytest.mark.parametrize("index", [pd.RangeIndex(50), pd.Index(range(900, 850, -1)), ARRESTS.index])
def test_rows_keep_their_identity(index):
    table = ARRESTS.set_axis(index)
    dend = r.color_labels(r.color_branches(r.hclust(r.dist(table)), k=4), k=4)
    assert table.loc[r.labels(dend)].equals(table.iloc[TREE.leaves])
    assert r.cutree(dend, k=4).index.equals(index)
    branch = r.cut(dend, 150).lower[1]
    rows = table.iloc[branch.leaves].index
    for labels in (
        r.labels(branch),
        r.labels_colors(branch).index,
        r.cutree(branch, k=2, order_clusters_as_data=False).index,
        r.as_hclust(branch).ordered_labels,
        r.cophenetic(branch).labels,
        r.as_ggdend(branch).labels["label"],
        r.dendro_data(branch).labels["label"],
    ):
        assert list(labels) == list(rows)


def test_weights_are_matched_by_label():
    wanted = r.reorder(DEND, ARRESTS["Rape"].to_numpy())
    same(r.reorder(DEND, ARRESTS["Rape"].sort_values()), wanted)
    same(r.reorder(DEND[1], ARRESTS["Rape"][::-1]), r.reorder(DEND[1], ARRESTS["Rape"].to_numpy()))
    plain = ARRESTS.reset_index(drop=True)
    with pytest.raises(r.RefusedError, match="sort_index"):
        r.reorder(r.hclust(r.dist(plain)), plain["Rape"].sort_values())


def test_distances_in_the_leaves_order_are_not_paired_with_the_datas():
    for table in (ARRESTS, ARRESTS.reset_index(drop=True)):
        d = r.dist(table)
        dend = r.as_dendrogram(r.hclust(d))
        with pytest.raises(r.RefusedError):
            r.cor(r.cophenetic(dend), d)
        assert r.cor_cophenetic(dend, d) == r.cor(r.cophenetic(r.hclust(d)), d)


def test_every_kind_of_tree_is_taken():
    linkage = hierarchy.linkage(ARRESTS, "average", optimal_ordering=True)
    assert r.labels(linkage).tolist() == hierarchy.leaves_list(linkage).tolist()
    assert r.entanglement(linkage, r.rev(linkage)) == 1
    assert r.cor_bakers_gamma(r.agnes(ARRESTS), r.hclust(r.dist(ARRESTS), "average")) == 1


def test_inverted_merges_stay_in_order():
    tree = r.hclust(r.dist([[0, 0], [1, 0], [0.5, 0.9], [5, 5]]) ** 2, "centroid")
    assert r.cutree(r.as_dendrogram(tree), [1, 2, 3]).equals(r.cutree(tree, [1, 2, 3]))


def test_dendrapply_changes_a_copy():
    painted = r.set(DEND, "labels_colors", "red")

    def shorten(node):
        if r.is_leaf(node):
            node["label"] = node["label"][:2]
            node["nodePar"]["lab.col"] = "blue"

    short = r.dendrapply(painted, shorten)
    assert r.labels(short).tolist() == [label[:2] for label in TREE.ordered_labels]
    assert set(r.labels_colors(short)) == {"blue"}
    assert set(r.labels_colors(painted)) == {"red"}
    with pytest.raises(TypeError, match="must return the node"):
        r.dendrapply(DEND, r.is_leaf)


@pytest.mark.parametrize(
    ("part", "value"),
    [("size", [3, 2, 2]), ("size", [3, 1, -5]), ("size", []), ("height", [1]), ("order", [1])],
)
def test_a_damaged_dendrogram_is_refused(part, value):
    dend = r.as_dendrogram(r.hclust(r.dist([0, 1])))
    setattr(dend, part, np.array(value))
    with pytest.raises(ValueError, match=f"`x.{part}`"):
        r.rev(dend)


def test_star_import_hides_no_builtin():
    assert "set" not in r.__all__
    assert {"cut", "labels", "rev"} <= set(r.__all__)
