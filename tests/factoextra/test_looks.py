"""The colours and the lettering of the ggplots, against R's layers (scripts/fixtures/looks.R)."""

import pickle
import warnings

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from matplotlib.colors import to_hex, to_rgba

import rport as r
from tests.factoextra.drawn import drawn_texts, layer, shades
from tests.paths import ROOT

R = {name: shades(x) for name, x in r.readRDS(ROOT / "fixtures" / "looks-drawn.rds").items()}
STATES = r.datasets.load("USArrests").head(16)
PCA = r.prcomp(STATES, scale=True)
GROUPS = pd.Series(["a", "b", None, "a"] * 4, STATES.index)
MURDER = STATES["Murder"].mask(STATES.index == "Alabama")
NUMBERS = np.array([3, 1, 2, 2] * 4)


def point_colors(plot):
    return shades(layer(plot, "geom_point")["color"])


@pytest.mark.parametrize(
    "groups",
    [GROUPS, GROUPS.astype("category"), pd.cut(GROUPS.map({"a": 1, "b": 2}), 2)],
    ids=["text", "categorical", "intervals"],
)
def test_rows_without_a_group_are_grey(groups):
    plots = {
        "habillage": r.fviz_pca_ind(PCA, habillage=groups, addEllipses=True),
        "col_ind": r.fviz_pca_biplot(PCA, col_ind=groups),
        "column": r.autoplot(PCA, STATES.assign(groups=groups), colour="groups", frame=True),
    }
    for name, plot in plots.items():
        assert point_colors(plot) == R[name]
    assert plots["habillage"].data["Groups"].isna().equals(GROUPS.isna())
    assert plots["column"].data["groups"].isna().equals(GROUPS.isna())


@pytest.mark.parametrize("values", [MURDER, MURDER.astype("Float64")], ids=["numpy", "nullable"])
def test_numbers_run_through_ggplot2s_blues(values):
    plots = {
        "gradient": r.fviz_pca_ind(PCA, col_ind=values),
        "column_gradient": r.autoplot(PCA, STATES.assign(murder=values), colour="murder"),
    }
    # R mixes the colours in Lab and plotnine in RGB, so only NA and the two ends are the same.
    rows = [0, MURDER.argmin(), MURDER.argmax()]
    for name, plot in plots.items():
        assert np.take(point_colors(plot), rows).tolist() == np.take(R[name], rows).tolist()


def test_an_added_scale_replaces_the_plots_own_in_silence():
    with warnings.catch_warnings(action="error", category=p9.exceptions.PlotnineWarning):
        plot = r.fviz_pca_ind(PCA, col_ind="cos2") + p9.scale_color_gradient("red", "red")
    assert set(point_colors(plot)) == {"#ff0000"}


def test_autoplot_takes_vectors_of_colours_and_symbols_as_they_are():
    plot = r.autoplot(PCA, colour=NUMBERS, shape=NUMBERS, frame=True, label=True)
    assert point_colors(pickle.loads(pickle.dumps(plot))) == R["numbers"]
    assert layer(plot, "geom_point")["shape"][:3].tolist() == ["+", "o", "^"]
    names = np.array(["red", "blue", "gold"])[NUMBERS - 1]
    assert point_colors(r.autoplot(PCA, colour=names)) == R["names"]


def test_autoplot_hides_no_cluster_that_is_numbered_from_0():
    points = layer(r.autoplot(PCA, colour=NUMBERS - 1), "geom_point")
    assert [to_rgba(shade)[3] for shade in points["color"].unique()] == [1, 1, 1]


def test_autoplot_of_a_variable_that_is_named_cluster():
    table = STATES.rename(columns={"Rape": "cluster"})
    ours, plain = r.autoplot(r.pam(table, 2)), r.autoplot(r.pam(STATES, 2))
    assert ours.data["PC1"].equals(plain.data["PC1"])


def test_autoplot_of_variables_that_are_named_like_the_components():
    plot = r.autoplot(r.prcomp(PCA.x), STATES, colour="Murder")
    assert plot.data.columns.is_unique
    assert len(layer(plot, "geom_point")) == len(STATES)


def test_an_outline_has_the_colour_of_its_fill_or_none():
    looks = {"fill_ind": pd.Categorical(NUMBERS), "pointshape": 21, "addEllipses": True}
    for others in ({}, {"col_var": "contrib"}):
        edges = layer(r.fviz_pca_biplot(PCA, **looks, **others), "geom_polygon")["color"]
        assert shades(edges.unique()) == R["borders"]
    bare = r.fviz_pca_ind(PCA, **looks, ellipse_border_remove=True, mean_point_size=7)
    assert set(layer(bare, "geom_polygon")["color"]) == {"none"}
    assert set(layer(bare, "geom_point", 1)["size"]) == {7}


@pytest.mark.parametrize(
    ("looks", "in_r"),
    [
        ({"fill": "name"}, ["#F8766D", "#7CAE00", "#00BFC4", "#C77CFF"]),
        ({"fill": "name", "palette": "jco", "top": 3}, ["#0073C2", "#EFC000", "#868686"]),
        ({"fill": "contrib", "top": 2}, ["#56B1F7", "#132B43"]),
    ],
)
def test_bars_are_filled_by_name_or_by_height(looks, in_r):
    pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    bars = layer(r.fviz_contrib(pca, "var", **looks), "geom_col")
    assert shades(bars.sort_values("x")["fill"]) == shades(in_r)


def test_bars_and_gradients_take_several_colours_or_a_brewer_palette():
    bars = layer(
        r.fviz_eig(PCA, barfill=["red", "blue", "green", "black"], bar_width=0.3), "geom_col"
    )
    assert shades(bars["fill"]) == R["bars"]
    assert bars["xmin"][0] == pytest.approx(0.85)
    bars = layer(r.fviz_contrib(PCA, "var", fill="Set1", top=3), "geom_col")
    assert shades(bars.sort_values("x")["fill"]) == shades(r.brewer_pal(3, "Set1"))
    scale = r.fviz_dist(r.dist(STATES), gradient="RdBu").scales.get_scales("fill")
    assert shades(scale.palette([0, 1])) == shades(r.brewer_pal(3, "RdBu")[[0, 2]])


@pytest.mark.parametrize(
    "font",
    [[14, "bold", "red"], ["red", "14", "bold"], {"size": 14, "face": "bold", "color": "red"}],
)
def test_a_font_is_a_size_a_face_and_a_colour(font):
    plot = r.fviz_eig(PCA, font_x=font, font_tickslab=5, xtickslab_rt=45)
    texts = {text.get_text(): text for text in drawn_texts(plot)[1]}
    title, tick = texts["Dimensions"], texts["3"]
    assert (title.get_size(), title.get_weight(), to_hex(title.get_color())) == (
        14,
        "bold",
        "#ff0000",
    )
    assert (tick.get_size(), tick.get_rotation()) == (5, 45)
