import base64
import io
import pickle
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import image, pyplot
from scipy import ndimage

import rport as r
from rport.graphics import heat_drawing
from tests.graphics.looking import (
    ARRESTS,
    codes,
    each_case,
    given,
    look,
    parts,
    texts,
)

SMALL = ARRESTS[:12]


def boxes(shapes):
    return np.array([path.get_extents().extents for path in shapes.get_paths()])


@each_case("heat_maps")
def test_heat_map_is_rs(case):
    heat = r.pheatmap(**given(case))
    (cells,) = parts(heat, "cells")
    assert codes(cells.get_facecolor()) == list(case["fill"])
    assert list(heat.cell_colors.to_numpy().ravel()) == list(case["fill"])
    for side, expected in (("row", case["rows"]), ("col", case["columns"])):
        assert [each.get_text() for each in parts(heat, f"{side}_name")] == list(expected)
    n, p = heat.cell_colors.shape
    if "numbers" in case:
        assert texts(heat.ax)[: n * p] == list(np.reshape(case["numbers"], (p, n)).T.ravel())
    tracks = parts(heat, "row_annotation") + parts(heat, "col_annotation")
    fills = [code for each in tracks for code in codes(each.get_facecolor())]
    assert fills == list(case.get("annotation", []))
    rows = boxes(cells)[::p]
    assert list(np.flatnonzero(rows[1:, 1] - rows[:-1, 3] > 1) + 1) == list(case.get("gaps", []))
    if "key" in case:
        assert texts(heat.ax)[-2:] == list(case["key"])


def test_leaves_labels_and_annotations_line_up_with_the_cells():
    heat = r.pheatmap(SMALL, cutree_rows=3, annotation_row=SMALL["Rape"])
    middles = boxes(parts(heat, "cells")[0])[::4, 1::2].mean(axis=1)
    tips = np.array(parts(heat, "row_tree")[0].get_segments())[heat.tree_row.leaves, 0, 1]
    names = [each.get_position()[1] for each in parts(heat, "row_name")]
    notes = boxes(parts(heat, "row_annotation")[0])[:, 1::2].mean(axis=1)
    np.testing.assert_allclose([tips, names, notes], [middles] * 3)


def test_a_large_map_is_an_image_of_the_same_colours_between_the_gaps():
    values = np.random.default_rng(1).normal(size=(300, 100))
    heat = r.pheatmap(values, cutree_rows=2)
    upper, lower = parts(heat, "cells")
    cluster = r.cutree(heat.tree_row, 2)
    assert len(upper.get_array()) == (cluster == cluster[heat.tree_row.leaves[0]]).sum()
    assert lower.get_extent()[3] - upper.get_extent()[2] == pytest.approx(4)
    pixels = np.vstack([upper.get_array(), lower.get_array()])
    assert codes(pixels[:, 7] / 255) == list(heat.cell_colors.iloc[:, 7])


def test_vector_files_keep_every_cell():
    marked = np.zeros((2000, 11))
    marked[::20] = 1
    plain = {"cluster_rows": False, "cluster_cols": False, "legend": False}
    figure = r.pheatmap(marked, ["white", "black"], width=5, height=5, **plain).figure
    saved = {}
    for kind in ("pdf", "svg", "eps"):
        figure.savefig(file := io.BytesIO(), format=kind)
        saved[kind] = file.getvalue()
    assert re.search(rb"/Width 11\s+/Height 2000", saved["pdf"])
    assert b"11 2000 8 [" in saved["eps"]
    png = base64.b64decode(re.search(rb'base64,([^"]*)"', saved["svg"])[1])
    np.testing.assert_array_equal(1 - image.imread(io.BytesIO(png))[..., 0], marked)


def test_correlations_too_large_for_memory_are_refused():
    with r.options(memory=10**8), pytest.raises(r.TooLargeError, match="by correlation"):
        r.pheatmap(np.eye(3000, 3), clustering_distance_rows="correlation")


def test_breaks_are_symmetric_only_when_scaled():
    assert list(r.pheatmap(SMALL).breaks[[0, -1]]) == [2.6, 335]
    breaks = r.pheatmap(SMALL, scale="row").breaks
    assert (len(breaks), breaks[0]) == (101, -breaks[-1])


def test_a_file_holds_cells_of_a_fixed_size_and_opens_no_figure(tmp_path):
    heat = r.pheatmap(ARRESTS, cellheight=20, cellwidth=30, filename=tmp_path / "map.png")
    assert not pyplot.get_fignums()
    assert image.imread(tmp_path / "map.png").shape[0] > 50 * 20 / 72 * 300
    cell = parts(heat, "cells")[0].get_paths()[0].get_extents(heat.ax.transData)
    np.testing.assert_allclose(cell.size * 72 / heat.figure.dpi, [30, 20], rtol=0.01)
    r.pheatmap(SMALL, width=4, height=5, filename=tmp_path / "map.png")
    assert image.imread(tmp_path / "map.png").shape[:2] == (1500, 1200)
    with pytest.raises(ValueError, match="make the figure larger"):
        r.pheatmap(ARRESTS, cellheight=20, height=4)


def test_levels_have_distinct_colours_and_a_legend():
    kinds = pd.Categorical(list("xyx") * 4, categories=list("zyx"))
    notes = pd.DataFrame({"kind": kinds, "late": SMALL.index > "C"}, index=SMALL.index)
    heat = r.pheatmap(SMALL, annotation_row=notes, legend=False, cluster_rows=False)
    assert texts(heat.ax)[-6:] == ["late", "FALSE", "TRUE", "kind", "y", "x"]
    late, kind = (codes(each.get_facecolor()) for each in parts(heat, "legend"))
    assert len({*late, *kind}) == 4
    assert codes(parts(heat, "row_annotation")[0].get_facecolor())[:2] == kind[::-1]
    assert "z" in texts(r.pheatmap(SMALL, annotation_row=notes, drop_levels=False).ax)


def test_matplotlibs_colours_serve_too():
    grey = r.pheatmap(SMALL, pyplot.get_cmap("gray"), breaks=[0, 100, 400]).cell_colors
    listed = r.pheatmap(SMALL, [(0, 0, 0, 1), (1.0, 1.0, 1.0, 1.0)], breaks=[0, 100, 400])
    assert grey.equals(listed.cell_colors)
    assert set(grey["Assault"]) == {"#000000FF", "#FFFFFFFF"}


def test_a_page_too_large_for_memory_is_refused():
    with pytest.raises(r.TooLargeError, match="cells smaller"):
        r.pheatmap(SMALL, cellwidth=1e6, cellheight=1e6, silent=True)


def test_a_callback_reorders():
    def mirror(tree, table):
        tree.order = tree.order[::-1]
        return tree

    plain, mirrored = r.pheatmap(SMALL), r.pheatmap(SMALL, clustering_callback=mirror)
    assert mirrored.cell_colors.equals(plain.cell_colors.iloc[::-1, ::-1])


def test_the_result_pickles():
    heat = r.pheatmap(SMALL, cluster_cols=False, silent=True)
    again = pickle.loads(pickle.dumps(heat))
    again.figure.savefig(io.BytesIO())
    assert again.tree_col is None
    r.assert_same(again.tree_row, heat.tree_row)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"mat": SMALL.assign(flat=1), "scale": "column"}, "column 'flat'"),
        ({"annotation_row": pd.DataFrame({"a": range(12)})}, "matched by name"),
        ({"annotation_row": pd.Series([1, 2], ["Alaska"] * 2)}, "several rows named 'Alaska'"),
        ({"annotation_col": {"Rape": "a"}, "annotation_colors": {"annotation": {}}}, "level 'a'"),
        ({"display_numbers": True, "number_format": "none"}, "number_format"),
        ({"display_numbers": True, "number_format": "%d"}, "whole numbers"),
        ({"display_numbers": SMALL[1:]}, "no label 'Alabama'"),
        ({"color": ["red", "rouge"]}, "'rouge'"),
        ({"cellwidth": -1}, "cellwidth"),
        ({"filename": "map"}, "must end in"),
    ],
)
def test_errors_name_their_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        r.pheatmap(**{"mat": SMALL, **arguments})
    assert not pyplot.get_fignums()


@pytest.mark.parametrize("arguments", [{"gaps_row": 2}, {"cluster_cols": False, "cutree_cols": 2}])
def test_an_argument_without_effect_warns(arguments):
    with pytest.warns(r.ExtraWarning, match="no effect"):
        r.pheatmap(SMALL, **arguments)


def test_a_table_of_looks_follows_its_cells():
    x = SMALL[:4]
    high = x > 50
    heat = r.pheatmap(
        x,
        display_numbers=True,
        number_color=np.where(high, "white", "black"),
        border_color=high[::-1].map({True: "red", False: "blue"}.get),
        fontsize_number=np.where(high, 9, 5),
    )
    drawn = high.loc[heat.cell_colors.index, heat.cell_colors.columns].to_numpy().ravel()
    looks = [(text.get_color(), text.get_size()) for text in heat.ax.texts[: x.size]]
    assert looks == [("#FFFFFF", 9) if is_high else ("#000000", 5) for is_high in drawn]
    borders = codes(parts(heat, "cells")[0].get_edgecolor())
    assert borders == list(np.where(drawn, "#FF0000", "#0000FF"))


def test_vectors_are_recycled_as_in_r():
    # R's grobs list the cells down the columns of the picture, and recycle colours and sizes so.
    heat = r.pheatmap(
        pd.DataFrame({"u": [9, 1, 8], "v": [2, 7, 3.5]}, list("abc")),
        display_numbers=True,
        number_format=["%.1f", "%.3f"],
        number_color=["red", "blue"],
        fontsize_row=[5, 9],
    )
    numbers = np.reshape(heat.ax.texts[:6], (3, 2)).T.ravel()
    in_r = ["1.000", "9.0", "8.0", "7.0", "2.000", "3.500"]
    assert [text.get_text() for text in numbers] == in_r
    assert [text.get_color() for text in numbers] == ["#FF0000", "#0000FF"] * 3
    assert [label.get_size() for label in parts(heat, "row_name")] == [5, 9, 5]


def test_many_numbers_look_like_few(monkeypatch):
    def drawn():
        notes = SMALL.map(lambda value: f"{value}\n$ *")
        heat = r.pheatmap(SMALL, ["white"], display_numbers=notes, number_color="red", silent=True)
        heat.figure.savefig(png := io.BytesIO(), dpi=200)
        pixels = image.imread(io.BytesIO(png.getvalue()))
        return heat, ndimage.gaussian_filter(pixels[..., 0] - pixels[..., 1], 4)

    _, few = drawn()
    monkeypatch.setattr(heat_drawing, "_MOST_TEXTS", 0)
    heat, many = drawn()
    assert "236.0\n$ *" not in texts(heat.ax)
    assert np.corrcoef(few.ravel(), many.ravel())[0, 1] > 0.9
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        heat.figure.savefig(svg := io.BytesIO(), format="svg")
    assert svg.getvalue().count(b">$ *<") == SMALL.size


def test_brewer_names_serve_as_colours():
    notes = pd.Series(list("xy") * 6, SMALL.index, name="kind")
    heat = r.pheatmap(SMALL, "Blues", annotation_row=notes, annotation_colors={"kind": "Set1"})
    assert heat.cell_colors.equals(r.pheatmap(SMALL, r.colorRampPalette("Blues")(100)).cell_colors)
    assert set(codes(parts(heat, "row_annotation")[0].get_facecolor())) == {"#E41A1C", "#377EB8"}


def test_fontsize_and_na_col_are_recycled_as_in_r():
    """The expected values are those in the gtable of the same call in R."""
    cars = r.datasets.load("mtcars").iloc[:6, :4].astype(float)
    cars.iloc[:3, 0] = cars.iloc[2, 1] = cars.iloc[5, 2] = np.nan
    with pytest.warns(r.RWarning, match="3 colours for 5 missing"):
        heat = r.pheatmap(cars, fontsize=[6, 14], na_col=["red", "green", "blue"])
    missing = cars.loc[heat.cell_colors.index].isna().to_numpy()
    dealt = heat.cell_colors.to_numpy().T[missing.T].tolist()
    assert dealt == ["#FF0000", "#00FF00", "#0000FF", "#FF0000", "#00FF00"]
    assert [label.get_size() for label in parts(heat, "row_name")] == [6, 14] * 3


def test_annotation_is_the_old_name_of_annotation_col():
    groups = pd.DataFrame({"kind": list("abab")}, index=ARRESTS.columns)
    expected = look(r.pheatmap(ARRESTS[:5], annotation_col=groups).ax)
    assert look(r.pheatmap(ARRESTS[:5], annotation=groups).ax) == expected
    assert (
        look(r.pheatmap(ARRESTS[:5], annotation=groups[:2], annotation_col=groups).ax) == expected
    )


def test_a_pdf_of_many_cells_has_each_box_and_each_letter(tmp_path):
    x = np.random.default_rng(1).normal(size=(60, 20))
    with matplotlib.rc_context({"pdf.compression": 0}):
        r.pheatmap(x, display_numbers=True, legend=False, filename=tmp_path / "a.pdf")
    written = (tmp_path / "a.pdf").read_bytes()
    assert written.count(b" Do ") == sum(len(f"{value:.2f}") for value in x.flat)
    closed_boxes = re.findall(rb" m\s(?:\S+ \S+ l\s){3}\s*h\s", written)
    assert x.size <= len(closed_boxes) < x.size + 10  # The page and a few letters are boxes too.


@pytest.mark.parametrize("drop_levels", [True, False])
def test_the_legend_lists_the_chosen_colours(drop_levels):
    """As in the gtable of the same call in R."""
    groups = pd.DataFrame({"g": pd.Categorical([*"mza", None], list("muaz"))}, SMALL.columns)
    chosen = {"z": "#FF0000", "q": "#000000", "a": "#0000FF", "m": "#00FF00"}
    heat = r.pheatmap(
        SMALL,
        cluster_cols=False,
        annotation_col=groups,
        annotation_colors={"g": chosen},
        drop_levels=drop_levels,
    )
    assert [text.get_text() for text in heat.ax.texts[-4:]] == list(chosen)
    assert codes(parts(heat, "legend")[-1].get_facecolor()) == list(chosen.values())
    strip = codes(parts(heat, "col_annotation")[0].get_facecolor())
    assert strip == [chosen["m"], chosen["z"], chosen["a"], "none"]
