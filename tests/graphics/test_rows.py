"""Whatever is given for each row follows its label, under every kind of index."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from numpy.testing import assert_array_equal

import rport as r
from tests.graphics.looking import look
from tests.indexes import INDEX_KINDS, make_table, shuffled

LABELLED = [kind for kind in INDEX_KINDS if kind != "default"]


def notes_for(table):
    n = len(table)
    return pd.DataFrame(
        {"text": [f"t{i}" for i in range(n)], "color": [f"grey{6 * i}" for i in range(n)]},
        table.index,
    ).assign(size=np.arange(1, n + 1) / 8, symbol=np.arange(n) % 3, y=table["b"])


def unclustered(x, **more):
    return r.pheatmap(x, cluster_rows=False, cluster_cols=False, **more).ax


PICTURES = {
    "points": lambda x, by: r.plot(x["a"], by.y, col=by.color, cex=by["size"], pch=by.symbol),
    "pairs": lambda x, by: r.pairs(x[["a", "b"]], col=by.color),
    "biplot": lambda x, by: r.biplot(r.prcomp(x), xlabs=by.text),
    "silhouette": lambda x, by: r.plot(r.pam(x, 3), col=by.color),
    "row labels": lambda x, by: unclustered(x, labels_row=by.text),
    "column labels": lambda x, by: unclustered(x.T, labels_col=by.text),
    "numbers": lambda x, by: unclustered(x[["a"]], display_numbers=by.text.to_frame("a")),
}


@pytest.mark.parametrize("kind", INDEX_KINDS)
@pytest.mark.parametrize("draw", PICTURES.values(), ids=PICTURES.keys())
def test_labelled_arguments_are_matched_or_refused(draw, kind):
    x = make_table(kind)
    notes = notes_for(x)
    # The default index may be all that a result of a plain array could be given. pam's silhouette
    # is sorted, and so names its rows in any case.
    if kind == "default" and draw is not PICTURES["silhouette"]:
        with pytest.raises(r.RefusedError, match="sort_index"):
            draw(x, shuffled(notes))
    else:
        assert look(draw(x, shuffled(notes))) == look(draw(x, notes))


def test_the_comparison_of_pictures_can_fail():
    x = make_table("text")
    notes = notes_for(x)
    for draw in PICTURES.values():
        assert look(draw(x, notes)) != look(draw(x, shuffled(notes).set_axis(x.index)))


@pytest.mark.parametrize("kind", INDEX_KINDS)
def test_a_heat_map_keeps_the_labels_and_matches_annotations(kind):
    x = make_table(kind)
    groups = pd.Series(np.where(x["a"] > 2, "high", "low"), x.index, name="a")
    palette = {"a": {"high": "red", "low": "blue"}}
    heat = r.pheatmap(x, annotation_row=shuffled(groups), annotation_colors=palette)
    rows = heat.cell_colors.index
    assert rows.equals(x.index[heat.tree_row.leaves])
    assert rows.equals(heat.tree_row.ordered_labels)
    (strip,) = heat.ax.findobj(lambda artist: artist.get_gid() == "row_annotation")
    assert_array_equal(strip.get_facecolor()[:, 0] == 1, x.loc[rows, "a"] > 2)


@pytest.mark.parametrize("kind", ["gapped", "shuffled", "from one"])
def test_an_array_takes_no_annotation_by_other_numbers(kind):
    x = make_table(kind)
    with pytest.raises(r.RefusedError, match="default"):
        r.pheatmap(x.to_numpy(), annotation_row=x["a"])


def test_rs_row_numbers_are_not_taken_for_positions():
    x = make_table("gapped")
    from_r = pd.Series(0.5, [str(number) for number in range(1, 21)])
    with pytest.raises(r.RefusedError, match="row_numbers=True"):
        r.pheatmap(x, annotation_row=from_r)
    same_ids = shuffled(x["a"]).rename(index=str)
    assert look(unclustered(x, annotation_row=same_ids)) == look(
        unclustered(x, annotation_row=x["a"])
    )


@pytest.mark.parametrize("kind", INDEX_KINDS)
def test_a_tree_of_rows_in_another_order_is_refused(kind):
    x = make_table(kind)
    with pytest.raises(r.RefusedError, match="different orders"):
        r.pheatmap(shuffled(x), cluster_rows=r.hclust(r.dist(x)))
    with pytest.raises(r.RefusedError, match="different orders"):
        r.pheatmap(x, clustering_distance_rows=r.dist(shuffled(x)))


@pytest.mark.parametrize("kind", LABELLED)
def test_boxes_match_their_clusters(kind):
    tree = r.hclust(r.dist(make_table(kind)))
    r.plot(tree)
    r.rect_hclust(tree, 3)
    boxes = r.rect_hclust(tree, 3, cluster=shuffled(r.cutree(tree, 3))).patches
    extents = [box.get_bbox().extents for box in boxes]
    assert_array_equal(extents[:3], extents[3:])


def test_text_groups_are_in_rs_order():
    x = make_table("text", n=4)
    groups = pd.Series(["b", "A", "B", "a"], x.index, name="group")
    ax = unclustered(x, annotation_row=groups)
    assert [text.get_text() for text in ax.findobj(Text) if text in ax.texts][-4:] == list("aAbB")
    panel = r.pairs(x[["a"]].assign(group=groups)).child_axes[1]
    assert panel.collections[0].get_offsets()[:, 0].tolist() == [3, 2, 4, 1]


@pytest.mark.parametrize("distance", ["euclidean", "correlation"])
def test_a_column_of_totals_is_data(distance):
    x = make_table("text").assign(Total=lambda table: table.sum(axis=1))
    heat = r.pheatmap(x, clustering_distance_cols=distance, kmeans_k=4)
    assert "Total" in heat.tree_col.labels
    assert "Total" in [text.get_text() for text in r.biplot(r.prcomp(x)).texts]
