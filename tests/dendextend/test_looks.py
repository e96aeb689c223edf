"""Colours reach the right leaves, in the tree and in every picture of it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import rport as r
from tests.graphics.looking import look

ARRESTS = r.datasets.load("USArrests").head(12)
TREE = r.hclust(r.dist(ARRESTS))
PALETTE = ["#FF0000", "#0000FF", "#FFD700"]
DEND = r.color_labels(r.color_branches(r.rev(TREE), k=3, col=PALETTE), k=3, col=PALETTE)
SHADES = r.labels_colors(DEND)


def hexes(colors):
    return [to_hex(color).upper() for color in colors]


def label_colors(ax):
    return {text.get_text(): to_hex(text.get_color()).upper() for text in ax.texts}


def test_labelled_values_find_their_leaves():
    shuffled = SHADES.sort_index()
    for value in (shuffled, shuffled.to_dict()):
        assert r.labels_colors(r.set(TREE, "labels_colors", value)).to_dict() == SHADES.to_dict()
    by_cut = r.color_branches(r.rev(TREE), clusters=r.cutree(TREE, 3), col=PALETTE)
    assert list(by_cut.looks("edgePar", "col")) == list(DEND.looks("edgePar", "col"))
    named = r.color_labels(TREE, labels=["Idaho", "Alaska"], col=["red", "blue"])
    assert r.labels_colors(named).dropna().to_dict() == {"Idaho": "red", "Alaska": "blue"}


@pytest.mark.parametrize("horiz", [False, True])
def test_plot_draws_the_tables_lines_in_their_colours(horiz):
    ax = r.plot(DEND, horiz=horiz, ax=Figure().gca())
    (lines,) = ax.collections
    upright = r.as_ggdend(DEND).segments[1::2]
    tips = np.array(lines.get_segments())[:, 0, :: -1 if horiz else 1]
    assert (tips == upright[["xend", "yend"]].to_numpy()).all()
    assert hexes(lines.get_colors()) == upright["col"].fillna("#000000").tolist()
    assert list(label_colors(ax).items()) == list(SHADES.items())


def test_plot_takes_a_leaf_and_the_top_of_a_cut():
    leaf = r.cut(DEND, 0).lower[0]
    assert label_colors(r.plot(leaf, ax=Figure().gca())) == SHADES[:1].to_dict()
    upper = r.cut(TREE, 150).upper
    ax = r.plot(upper, "triangle", True, nodePar={"pch": [1, 7]}, ax=Figure().gca())
    assert list(label_colors(ax)) == ["Branch 1", "Branch 2"]


def test_bars_follow_the_leaves():
    for colors in (SHADES.sort_values(), SHADES[ARRESTS.index].tolist()):
        ax = r.colored_bars(colors, DEND, ax=r.plot(DEND, ax=Figure().gca()))
        assert hexes(ax.collections[-1].get_facecolors()) == SHADES.tolist()
    with pytest.raises(ValueError, match="3 rows"):
        r.colored_bars(PALETTE, DEND, ax=ax)


def test_tanglegram_keeps_order_and_colours():
    left = r.tanglegram(r.dendlist(DEND, TREE), ax=Figure().gca()).child_axes[0]
    assert list(label_colors(left).items()) == list(SHADES.items())
    with pytest.warns(r.DataWarning, match="only the 9"):
        ax = r.tanglegram(DEND, r.hclust(r.dist(ARRESTS[3:])), ax=Figure().gca())
    assert label_colors(ax.child_axes[0]) == SHADES.drop(ARRESTS.index[:3]).to_dict()


def test_fviz_dend_keeps_order_and_colours():
    segments = r.fviz_dend(DEND).data
    tips = segments[segments["yend"] == 0].sort_values("xend")
    assert tips["col"].tolist() == SHADES.tolist()


def test_the_plotnine_pictures_show_the_labels_in_order():
    (ax,) = r.as_ggdend(r.set(DEND, "leaves_pch", 19)).ggplot().draw().axes
    assert label_colors(ax) == SHADES.to_dict()
    from_left = sorted(ax.texts, key=lambda text: text.get_position()[0])
    assert [text.get_text() for text in from_left] == SHADES.index.tolist()
    (ax,) = r.ggdendrogram(DEND, rotate=True).draw().axes
    assert [label.get_text() for label in ax.get_yticklabels()] == SHADES.index.tolist()


def test_trees_are_paired_by_label():
    assert r.cor_FM_index(TREE, DEND, k=3) == 1
    clusters = r.cutree(TREE, 3)
    assert r.FM_index(clusters, clusters[::-1]) == 1
    with pytest.raises(r.RefusedError, match="different orders"):
        r.FM_index(clusters, clusters[::-1], assume_sorted_vectors=True)
    matrix = r.cor_dendlist({"tree": TREE, "mirror": DEND}, "FM_index", k=4)
    assert matrix.equals(pd.DataFrame(1.0, ["tree", "mirror"], ["tree", "mirror"]))


def test_results_are_pickled_and_saved(tmp_path):
    index = r.FM_index([1, 1, 2, 2, 3], [1, 2, 2, 2, 1])
    assert pickle.loads(pickle.dumps(index)).V_FM == index.V_FM
    values = [
        r.dendlist(TREE, mirror=DEND),
        r.as_ggdend(DEND),
        r.dendro_data(DEND),
        r.cut(DEND, 90),
    ]
    for value in values:
        r.saveRDS(value, tmp_path / "value.rds")
        for copy in (r.readRDS(tmp_path / "value.rds"), pickle.loads(pickle.dumps(value))):
            assert type(copy) is type(value)
            assert repr(copy) == repr(value)


def test_the_plot_of_a_dendlist_is_its_tanglegram():
    trees = [r.hclust(r.dist([0, 9, 1, 5]), method) for method in ("single", "complete")]
    drawn = r.plot(r.dendlist(*trees), ax=Figure().gca())
    assert look(drawn) == look(r.tanglegram(*trees, ax=Figure().gca()))


def test_set_names_an_argument_that_has_no_effect():
    with pytest.warns(r.ExtraWarning, match="`col` has no effect.*`value`, `k`"):
        r.set(TREE, "branches_k_color", k=2, col=PALETTE)


def test_a_removed_colour_goes_through_rds(tmp_path):
    r.saveRDS(r.set(TREE, "labels_colors", None), tmp_path / "tree.rds")
    tree = r.readRDS(tmp_path / "tree.rds")
    assert tree.attributes[-1]["nodePar"]["lab.col"] is None
    assert set(label_colors(r.plot(tree)).values()) == {"#000000"}
