"""The tables and plots of a PCA, against what R's layers hold (scripts/fixtures/fviz_pca.R)."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import plotnine as p9
import pytest

import rport as r
from rport.factoextra._palettes import gradient_colors, palette_colors
from tests.factoextra.drawn import ENDS, close, drawn_texts, layer, shades

R = r.readRDS(Path(__file__).parents[2] / "fixtures" / "fviz_pca-drawn.rds")
STATES = r.datasets.load("USArrests").head(14)
PCA = r.prcomp(STATES, scale=True)


def geoms(plot):
    return [type(part.geom).__name__ for part in plot.layers]


@pytest.mark.parametrize("order", ["desc", "asc", "none"])
def test_bars_stand_in_rs_order(order):
    plot = r.fviz_contrib(PCA, "ind", [1, 2], sort_val=order, top=5)
    bars = plot.data.dropna().sort_values("place")
    assert bars.index.tolist() == list(R[order])
    close(bars["contrib"], R[f"heights_{order}"])


def test_bars_have_rs_line_names_and_titles():
    plot = r.fviz_contrib(PCA, "ind", [1, 2], top=5)
    close(layer(plot, "geom_hline")["yintercept"], R["even"]["yintercept"])
    close(layer(plot, "geom_col")["y"], R["heights_desc"])
    assert [t.get_text() for t in drawn_texts(plot)[0].axes[0].get_xticklabels()] == list(R["desc"])
    assert [plot.labels.title, plot.labels.y] == list(R["contrib_titles"])
    labels = r.fviz_cos2(PCA, "var", [2, 1]).labels
    assert [labels.title, labels.y] == list(R["cos2_titles"])


def test_variables_are_arrows_in_a_circle_if_they_were_scaled():
    plot = r.fviz_pca_var(PCA, [3, 1])
    close(layer(plot, "geom_segment")[ENDS], R["arrows"])
    close(np.hypot(*layer(plot, "geom_path")[["x", "y"]].to_numpy().T), np.ones(200))
    unscaled = r.fviz_pca_var(r.prcomp(STATES))
    assert ["geom_path" in geoms(plot), "geom_path" in geoms(unscaled)] == list(R["circles"])


def test_a_measure_sets_the_size_of_points():
    close(layer(r.fviz_pca_ind(PCA, pointsize="cos2"), "geom_point")["size"], R["sizes"]["size"])


@pytest.mark.parametrize("name", R["palettes"])
def test_named_palettes_are_rs(name):
    assert shades(palette_colors(name, pd.RangeIndex(7))) == shades(R["palettes"][name])


@pytest.mark.parametrize("name", R["gradients"])
def test_named_gradients_have_rs_stops(name):
    stops, theirs = shades(gradient_colors(name, "gradient_cols")), shades(R["gradients"][name])
    assert stops == (theirs[::2] if name == "red" else theirs)


def test_dropped_components_leave_the_others_as_they_were():
    close(r.get_pca_var(r.prcomp(STATES, rank=2)).coord, R["short"])


@pytest.mark.parametrize("index", [pd.RangeIndex(14), pd.Index(range(140, 0, -10))])
def test_rows_keep_their_labels(index):
    pca = r.prcomp(STATES.set_axis(index))
    assert r.get_pca_ind(pca).contrib.index.equals(index)
    assert r.fviz_cos2(pca, "ind").data["name"].tolist() == index.tolist()


def test_groups_are_matched_by_label():
    groups = pd.Series(list("ab") * 7, STATES.index)
    plot = r.fviz_pca_ind(PCA, habillage=groups[::-1])
    assert plot.data["Groups"].to_dict() == groups.to_dict()


def test_an_excluded_row_is_not_drawn():
    gaps = STATES.assign(Rape=STATES.Rape.mask(STATES.index == "Alaska"))
    plot = r.fviz_pca(r.prcomp("~ .", data=gaps, na_action="na.exclude"))
    assert len(plot.data) == 14
    assert len(layer(plot, "geom_point")) == 13


@pytest.mark.parametrize("describe", [r.get_pca_var, r.get_pca_ind])
def test_tables_go_through_rds_and_share_nothing_with_the_fit(describe, tmp_path):
    found = describe(PCA)
    r.saveRDS(found, tmp_path / "found.rds")
    back = r.readRDS(tmp_path / "found.rds")
    assert type(back) is type(found)
    assert back.cos2.equals(found.cos2)
    assert not any(np.shares_memory(found.coord, own) for own in (PCA.x, PCA.rotation))


def test_plots_pickle_and_take_added_layers():
    plot = pickle.loads(pickle.dumps(r.fviz_contrib(PCA, "var")))
    assert len(layer(plot + p9.geom_text(p9.aes(label="label")), "geom_text")) == 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.fviz_contrib(PCA, "var", 5), "`axes`"),
        (lambda: r.fviz_contrib(PCA, "var", top=0), "`top`"),
        (lambda: r.fviz_pca_ind(PCA, pointsize=list("ab") * 7), "size cannot show groups"),
        (lambda: r.fviz_pca_var(PCA, select_var={"cos2": 1}), "nothing to draw"),
        (lambda: r.get_pca_ind(r.prcomp(STATES, retx=False)), "retx=True"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_supplementary_rows_and_columns_are_drawn_unless_hidden():
    fit = r.PCA(STATES, ind_sup=[13, 14], quanti_sup=[4], graph=False)
    rows, arrows = fit["ind.sup"]["coord"], fit["quanti.sup"]["coord"]
    points = layer(r.fviz_pca_ind(fit, col_ind_sup="red"), "geom_point", -1)
    close(points[["x", "y"]], rows.iloc[:, :2])
    assert shades(points["color"]) == ["#ff0000"] * 2
    close(layer(r.fviz_pca_var(fit), "geom_segment", -1)[["xend", "yend"]], arrows.iloc[:, :2])
    assert geoms(r.fviz_pca(fit)).count("geom_segment") == 2
    assert geoms(r.fviz_pca(fit, invisible="quanti.sup")).count("geom_segment") == 1


def test_several_groupings_get_a_panel_each_with_its_own_outlines():
    iris = r.datasets.load("iris")
    answers = iris.iloc[:, :2].gt(iris.iloc[:, :2].median())  # Both have the same two levels.
    pca = r.prcomp(iris.iloc[:, :4])
    plot = r.fviz_pca_ind(pca, geom="point", habillage=answers, addEllipses=True)
    panels = plot.draw().axes
    assert len(panels) == 2
    for name, ax in zip(answers, panels, strict=True):
        centres = [points.get_offsets() for points in ax.collections[-2:]]
        means = pca.x.groupby(answers[name]).mean().iloc[:, :2]
        np.testing.assert_allclose(np.sort(np.vstack(centres), 0), np.sort(means, 0))


def test_the_older_names_of_the_outlines_arguments():
    fit = r.hcut(r.datasets.load("USArrests"), 2)
    outline = r.fviz_cluster(fit, frame_type="norm", frame_level=0.68).layers[0].stat
    assert (outline.params["type"], outline.params["level"]) == ("norm", 0.68)
    assert len(r.fviz_cluster(fit, frame=False).layers) == len(r.fviz_cluster(fit).layers) - 1
