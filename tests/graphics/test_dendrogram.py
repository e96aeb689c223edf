import copy
import io
from itertools import cycle
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.text import Text
from numpy.testing import assert_allclose

import rport as r
from rport.graphics.geometry import tree_geometry
from rport.graphics.style import LINE
from tests.graphics.looking import (
    ARRESTS,
    R,
    chain,
    codes,
    each_case,
    given,
    texts,
)

TREE = R["trees"]["complete"]


@each_case("dendrograms")
def test_branches_are_rs(case):
    tree = R["trees"][case["given"]["tree"]]
    ax = r.plot(tree, hang=case["given"]["hang"])
    ours = np.array(ax.collections[0].get_segments())
    left, right = tree_geometry(tree).children.T
    forks = np.concatenate([ours[left, :2], ours[right, 1::-1]], axis=1)
    theirs = np.column_stack([case["x"], case["y"]]).reshape(forks.shape)
    # R draws the forks in another order. Each one is known by where its two legs stand.
    forks, theirs = (
        each[np.argsort(each[:, 0, 0] + np.pi * each[:, 3, 0])] for each in (forks, theirs)
    )
    assert_allclose(forks, theirs, atol=1e-4)
    assert (ours[left, 2] == ours[right, 2]).all()
    assert texts(ax)[1:] == list(tree.ordered_labels)
    assert_allclose([each.get_position() for each in ax.texts[1:]], ours[tree.leaves, 0])


@each_case("rectangles")
def test_rectangles_are_rs(case):
    ax = r.plot(TREE, labels=False)
    assert r.rect_hclust(TREE, **given(case)) is ax
    boxes = np.array([each.get_bbox().extents for each in ax.patches])
    expected = np.column_stack([case["left"], case["right"], case["top"]])
    assert_allclose(boxes[:, [0, 2, 3]], expected, rtol=1e-14)
    assert (boxes[:, 1] == ax.get_ylim()[0]).all()
    assert codes(each.get_edgecolor() for each in ax.patches) == list(case["border"])


def test_captions_are_rs():
    tree = copy.copy(TREE)
    tree.call, tree.method = 'hclust(d = dist(x[, c(1, 2)], "max"), method = "average")', "average"
    ax = r.plot(tree, labels=False)
    assert [ax.get_title(), *texts(ax), ax.get_xlabel(), ax.get_ylabel()] == list(R["captions"])


def test_labels_follow_their_observations():
    ax = r.plot(TREE, labels=ARRESTS["UrbanPop"], cex=0.5, ann=False)
    assert texts(ax) == [str(each) for each in ARRESTS["UrbanPop"].iloc[TREE.leaves]]
    assert {each.get_size() for each in ax.texts} == {5}
    assert texts(r.plot(TREE, labels=ARRESTS["UrbanPop"][::-1], cex=0.5, ann=False)) == texts(ax)
    with pytest.raises(ValueError, match="50 labels, not 2"):
        r.plot(TREE, labels=["a", "b"])


@pytest.mark.parametrize(
    ("component", "at", "value"),
    [("merge", (3, 0), 40), ("height", 2, np.nan), ("order", 0, 51), ("order", 0, 2)],
)
def test_invalid_edits_are_errors(component, at, value):
    tree = copy.deepcopy(TREE)
    tree[component][at] = value
    for draw in (r.plot, lambda x: r.rect_hclust(x, 3), lambda x: r.tanglegram(TREE, x)):
        with pytest.raises(ValueError, match=component):
            draw(tree)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either"),
        ({"k": 2, "h": 1}, "either"),
        ({"k": 1}, "at least 2"),
        ({"k": 50}, "at most 49"),
        ({"h": 0}, "of its own"),
        ({"k": 3, "which": 4}, "at most 3"),
        ({"k": 3, "x": 51}, "positions"),
        ({"k": 3, "x": 1, "which": 1}, "not both"),
        ({"k": 2, "cluster": [1, 2] * 25}, "side by side"),
    ],
)
def test_bad_rectangles(arguments, message):
    r.plot(TREE, labels=False)
    with pytest.raises(ValueError, match=message):
        r.rect_hclust(TREE, **arguments)


def test_a_long_chain_is_drawn_with_some_of_its_labels():
    ax = r.plot(chain(20_000), ann=False)
    ax.figure.savefig(io.BytesIO())
    assert len(ax.collections[0].get_paths()) == 39_998
    assert 50 < len(ax.texts) < 300
    assert all(int(each.get_text()) == 20_001 - each.get_position()[0] for each in ax.texts[:-1])


@pytest.mark.parametrize("heights", [[0.0], [2.0], [1.0, 1.0], [0.0, 0.0], [-3.0, -1.0]])
def test_degenerate_trees_keep_their_labels_in_view(heights):
    tree = chain(len(heights) + 1)
    tree.height = np.array(heights)
    ax = r.plot(tree, ann=False)
    ax.figure.draw_without_rendering()
    assert len(ax.texts) == len(heights) + 1
    assert all(ax.bbox.contains(*each.get_window_extent().min) for each in ax.texts)


@each_case("tanglegrams")
def test_tanglegram_is_rs(case, recwarn):
    arguments = given(case)
    other = R["others"][arguments.pop("other")]
    left, middle, right = r.tanglegram(TREE, other, **arguments).child_axes
    assert [each.category for each in recwarn] == [r.DataWarning] * (len(other.order) != 50)
    assert (texts(left), texts(right)) == (list(case["left"]), list(case["right"]))
    lines = middle.collections[0]
    assert [line[1, 1] for line in lines.get_segments()] == list(case["ends"])
    assert codes(lines.get_colors()) == list(case["colors"])
    assert list(lines.get_linewidths()) == [3.5 * LINE]
    ours = [
        (start[1], start[0], style[1] is not None, round(width / LINE, 9), shade)
        for branches in (*left.collections, *right.collections)
        for (start, _, _), style, width, shade in zip(
            branches.get_segments(),
            cycle(branches.get_linestyle()),
            cycle(branches.get_linewidth()),
            cycle(codes(branches.get_colors())),
        )
    ]
    looks = case["dashed"], case["width"].round(9), case["shade"]
    assert sorted(ours) == sorted(zip(case["place"], case["height"], *looks, strict=True))


def test_tanglegram_colours_clusters():
    left = r.tanglegram(TREE, TREE, k_labels=4).child_axes[0]
    inks = np.array([each.get_color() for each in left.texts])
    cluster = r.cutree(TREE, 4).to_numpy()[TREE.leaves]
    assert ((inks[:, None] == inks) == (cluster[:, None] == cluster)).all()


def test_tanglegram_needs_labels_that_match():
    twins = copy.copy(TREE)
    twins.labels = ["a", *TREE.labels[1:-1], "a"]
    with pytest.raises(r.RefusedError, match="several leaves labelled 'a'"):
        r.tanglegram(TREE, twins)
    with pytest.raises(ValueError, match="in common"):
        r.tanglegram(TREE, chain(40))
    with pytest.raises(ValueError, match="intersecting"):
        r.tanglegram(TREE, R["others"]["fewer"], intersecting=False)


def test_a_tree_without_a_linkage_has_na_for_it():
    assert 'diana (*, "NA")' in str(r.pltree(r.diana(r.dist([0, 1, 4]))).figure.findobj(Text))


def test_a_large_tree_is_one_shape_in_a_vector_file():
    ax = r.plot(chain(150), labels=False)
    ax.collections[0].set_gid("branches")
    ax.figure.savefig(file := io.StringIO(), format="svg")
    [shape] = ElementTree.fromstring(file.getvalue()).find(".//*[@id='branches']")
    assert shape.get("d").count("M") == len(ax.collections[0].get_segments()) == 298
    assert "fill: none" in shape.get("style")
