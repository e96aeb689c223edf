"""`heatmap`, and what it shares with `heatmap_2`. Their results are in fixtures/heatmap.rds."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.transforms import Affine2D
from numpy.testing import assert_allclose

import rport as r
from tests.graphics.looking import (
    ARRESTS,
    assert_readable,
    codes,
    given,
    look,
    parts,
)
from tests.indexes import INDEX_KINDS, make_table, shuffled
from tests.paths import FIXTURES

DRAWN = r.readRDS(FIXTURES / "heat_pictures-drawn.rds")
SMALL = ARRESTS[:12]
both = pytest.mark.parametrize("draw", [r.heatmap, r.heatmap_2])


@pytest.mark.parametrize(
    ("function", "name"),
    [(kind, name) for kind in ("heatmap", "heatmap_2") for name in DRAWN[kind]],
)
def test_the_picture_is_rs(function, name):
    case = DRAWN[function][name]
    arguments = given(case)
    if name == "labelled":
        arguments["Rowv"] = np.nan
    heat = getattr(r, function)(**arguments)
    assert codes(parts(heat, "cells")[0].get_facecolor()) == list(case["fill"])
    for side, expected in (("row", case["rows"]), ("col", case["columns"])):
        assert [label.get_text() for label in parts(heat, f"{side}_name")] == list(expected)


def test_the_traces_and_the_key_are_rs():
    heat = r.heatmap_2(SMALL, scale="column")
    cell = parts(heat, "cells")[0].get_paths()[0].get_extents().width
    levels = np.array(parts(heat, "trace")[0].get_segments())[:, ::2, 0]
    assert_allclose(levels.T / cell + 0.5, DRAWN["traces"])
    counts = heat.ax.child_axes[0].patches[0].get_data().values
    assert_allclose(0.95 * counts / counts.max(), DRAWN["histogram"])


@both
@pytest.mark.parametrize("revC", [False, True])
def test_leaves_keep_their_colours_and_line_up_with_their_rows(draw, revC):
    tree = r.color_branches(r.as_dendrogram(r.hclust(r.dist(SMALL))), k=3)
    heat = draw(SMALL, Rowv=tree, revC=revC)
    branches = parts(heat, "row_tree")[0]
    tips = np.array(branches.get_segments())[:, 0]
    is_leaf = tips[:, 0] == tips[:, 0].max()
    from_top = np.argsort(tips[is_leaf, 1])
    labels = parts(heat, "row_name")
    assert_allclose(tips[is_leaf, 1][from_top], [label.get_position()[1] for label in labels])
    shades = np.array(codes(branches.get_colors()))[is_leaf][from_top]
    cluster = r.cutree(tree, 3)[[label.get_text() for label in labels]].to_numpy()
    assert ((shades[:, None] == shades) == (cluster[:, None] == cluster)).all()


@both
@pytest.mark.parametrize("kind", INDEX_KINDS)
def test_rows_keep_their_labels(draw, kind):
    x = make_table(kind)
    notes = pd.DataFrame({"color": r.rainbow(len(x)), "text": list("abcdefghijklmno")}, x.index)

    def drawn(by, rows=x):
        return draw(x, Rowv=rows["a"], RowSideColors=by.color, labRow=by.text, scale="column")

    heat = drawn(notes)
    rows = heat.cell_colors.index
    assert rows.equals(x.index[heat.rowInd[::-1] - 1])
    assert codes(parts(heat, "row_annotation")[0].get_facecolor()) == list(notes.color[rows])
    assert [label.get_text() for label in parts(heat, "row_name")] == list(notes.text[rows])
    if kind == "default":
        with pytest.raises(r.RefusedError, match="sort_index"):
            drawn(shuffled(notes))
    else:
        assert look(drawn(shuffled(notes), shuffled(x)).ax) == look(heat.ax)
    with pytest.raises(r.RefusedError, match="different orders"):
        draw(shuffled(x), Rowv=r.as_dendrogram(r.hclust(r.dist(x))))


@pytest.mark.parametrize("kind", INDEX_KINDS)
def test_the_carpet_joins_the_table(kind):
    x = make_table(kind)
    heat = r.heatmap_2(x, scale="row", revC=True, silent=True)
    restored = (heat.carpet * heat.rowSDs + heat.rowMeans).T
    assert_allclose(restored.loc[x.index, x.columns], x)


@both
def test_ones_own_functions_make_the_tree(draw):
    x = SMALL.assign(Total=SMALL.sum(axis=1))

    def manhattan(table):
        return r.dist(table, "manhattan")

    def single(distances):
        return r.hclust(distances, "single")

    heat = draw(x, distfun=manhattan, hclustfun=single, reorderfun=lambda tree, _: r.rev(tree))
    assert list(heat.rowInd) == list(single(manhattan(x)).order[::-1])
    assert "Total" in heat.cell_colors


@both
def test_labels_fit_and_the_result_pickles(draw):
    heat = draw(ARRESTS, main="Title", xlab="Crime", ylab="State", col="Blues", silent=True)
    assert not pyplot.get_fignums()
    assert_readable(heat.ax)
    pickle.loads(pickle.dumps(heat)).figure.savefig(io.BytesIO(), format="pdf")


def test_notes_follow_their_cells():
    x = SMALL[:3]
    heat = r.heatmap_2(x, cellnote=x[::-1], notecol=np.where(x > 100, "white", "black"))
    notes = heat.ax.texts[: x.size]
    drawn = x.loc[heat.cell_colors.index, heat.cell_colors.columns].to_numpy().ravel()
    assert [float(note.get_text()) for note in notes] == list(drawn)
    assert [note.get_color() == "#FFFFFF" for note in notes] == list(drawn > 100)


def extent(heat, gid):
    """Left, top, right and bottom of a part, in points from the top left corner of the cells."""
    corners = np.vstack([path.vertices for path in parts(heat, gid)[0].get_paths()])
    return *corners.min(axis=0), *corners.max(axis=0)


def inset(heat, gid):
    (found,) = (child for child in heat.ax.child_axes if child.get_gid() == gid)
    return found


def test_lmat_deals_out_the_panels_in_rs_order():
    colors = {"RowSideColors": r.rainbow(12), "ColSideColors": r.rainbow(4)}
    lmat = [[0, 0, 5, 0], [4, 0, 3, 1], [0, 0, 2, 0], [7, 7, 6, 6]]
    extra = []
    heat = r.heatmap_2(
        SMALL,
        **colors,
        lmat=lmat,
        lhei=[1, 4, 0.2, 2],
        lwid=[1, 0.1, 4, 0.2],
        extrafun=extra.append,
    )
    left, top, right, bottom = extent(heat, "cells")
    strip, tree = extent(heat, "row_annotation"), extent(heat, "row_tree")
    assert strip[0] > right
    assert_allclose(strip[1::2], [top, bottom])
    assert tree[2] < left
    assert_allclose(tree[1::2], [bottom / 24, bottom * 23 / 24], atol=bottom / 24)
    assert extent(heat, "col_annotation")[1] > bottom
    assert extent(heat, "col_tree")[3] < top
    heat.figure.draw_without_rendering()
    key, cells = inset(heat, "key").bbox, heat.ax.transData.transform((left, bottom))
    assert key.y1 < cells[1]
    assert extra[0].bbox.x1 < key.x0


def test_a_part_without_a_panel_is_reported():
    with pytest.warns(r.ExtraWarning, match="no panel for the key"):
        r.heatmap_2(SMALL, lmat=[[0, 3], [2, 1]])
    with pytest.raises(ValueError, match="panel 2, for the cells"):
        r.heatmap_2(SMALL, lmat=[[1]], lhei=[1], lwid=[1], RowSideColors=r.rainbow(12))


@both
def test_add_expr_counts_the_cells_from_the_bottom_left(draw):
    heat = draw(SMALL, add_expr=lambda ax: r.abline(h=2.5, ax=ax))
    heat.figure.draw_without_rendering()
    left, top, right, bottom = extent(heat, "cells")
    assert_allclose(
        inset(heat, "added").transData.transform([(0.5, 0.5), (4.5, 12.5)]),
        heat.ax.transData.transform([(left, bottom), (right, top)]),
    )
    assert inset(heat, "added").has_data()
    with pytest.raises(TypeError, match="function of the axes"):
        draw(SMALL, add_expr="abline(h = 1)")


def test_the_keys_ticks_and_margins():
    def ends(breaks):
        return {"at": breaks[[0, -1]], "labels": ["low", "high"]}

    plain = r.heatmap_2(SMALL)
    heat = r.heatmap_2(SMALL, key_xtickfun=ends, key_par={"mar": [2, 1, 1, 0], "cex.axis": 2})
    for each in (plain, heat):
        each.figure.draw_without_rendering()
    key, usual = inset(heat, "key"), inset(plain, "key")
    assert [label.get_text() for label in key.get_xticklabels()] == ["low", "high"]
    assert key.get_xticks().tolist() == heat.breaks[[0, -1]].tolist()
    assert key.bbox.width > usual.bbox.width
    assert key.get_xticklabels()[0].get_size() == 2 * usual.get_xticklabels()[0].get_size()


@pytest.mark.parametrize("draw", [r.heatmap, r.heatmap_2, r.pheatmap])
def test_a_heat_map_goes_through_rds(draw, tmp_path):
    heat = draw(SMALL, **({"keep_dendro": True} if draw is r.heatmap else {}))
    r.saveRDS(heat, tmp_path / "heat.rds")
    again = r.readRDS(tmp_path / "heat.rds")
    assert type(again) is type(heat)
    r.assert_same(again, heat)


def label_and_cells(heat, side):
    """The boxes of a side's first label and of the cells, in points."""
    heat.figure.draw_without_rendering()
    cells = parts(heat, "cells")[0].get_datalim(heat.ax.transData).transformed(heat.ax.transData)
    to_points = Affine2D().scale(72 / heat.figure.dpi)
    label = parts(heat, f"{side}_name")[0].get_window_extent()
    return label.transformed(to_points), cells.transformed(to_points)


# The points below were read from R's PDFs, where a line is 11.95, or 9.5 with side colours.
@both
@pytest.mark.parametrize(("strip", "line"), [(None, 11.952), (["red"] * 12, 9.504)])
def test_margins_are_rs_lines(draw, strip, line):
    heat = draw(SMALL, margins=(10, 7), RowSideColors=strip)
    cells = label_and_cells(heat, "row")[1]
    panel = heat.ax.get_window_extent().extents * 72 / heat.figure.dpi
    assert_allclose([cells.ymin - panel[1], panel[2] - cells.x1], [10 * line, 7 * line], atol=1)
    assert_readable(heat.ax)


@pytest.mark.parametrize(
    ("arguments", "beside", "below"),
    [
        ({}, 11.95, 11.95),
        ({"offsetRow": 0, "offsetCol": 2}, 5.98, 29.88),
        ({"offsetRow": 2, "offsetCol": 0, "srtRow": 0, "srtCol": 90}, 24.99, 7.18),
    ],
)
def test_offsets_are_rs(arguments, beside, below):
    heat = r.heatmap_2(SMALL, **arguments)
    (row, cells), (column, _) = label_and_cells(heat, "row"), label_and_cells(heat, "col")
    assert_allclose([row.x0 - cells.x1, cells.ymin - column.y1], [beside, below], atol=0.2)
    assert_readable(heat.ax)


@pytest.mark.parametrize("along", [0.3, 0.5, 1])
def test_adj_moves_labels_by_shares_of_their_size(along):
    usual = {"margins": (9, 12), "offsetRow": 5, "cexRow": 1}
    start, _ = label_and_cells(r.heatmap_2(SMALL, adjRow=(0, 0), **usual), "row")
    moved, _ = label_and_cells(r.heatmap_2(SMALL, adjRow=(along, 1), **usual), "row")
    assert_allclose(start.p0 - moved.p0, [along * start.width, 0.72 * 8.3], atol=0.5)


@pytest.mark.parametrize(
    "bad",
    [{"margins": 5}, {"margins": (5, -1)}, {"margins": (5, 60)}, {"adjCol": (0, 1, 1)}],
)
def test_bad_places_for_labels(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        r.heatmap_2(SMALL, **bad)


def test_a_note_of_zero_has_no_sign():
    notes = np.array([[-0.0, 1], [2, 3]])
    heat = r.heatmap_2(notes, cellnote=notes, labRow=False, labCol=False)
    assert sorted(text.get_text() for text in heat.ax.texts) == ["0", "1", "2", "3"]
