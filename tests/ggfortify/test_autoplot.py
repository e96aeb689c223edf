"""`autoplot` against what R's layers hold (scripts/fixtures/autoplot.R)."""

import pickle

import numpy as np
import plotnine as p9
import pytest

import rport as r
from tests.factoextra.drawn import ENDS, close, drawn_texts, layer, shades
from tests.paths import ROOT

R = r.readRDS(ROOT / "fixtures" / "autoplot-drawn.rds")
FLOWERS = r.datasets.load("iris").iloc[::5]
PCA = r.prcomp(FLOWERS.iloc[:, :4], scale=True)
GEOMS = {
    "geom_point": "GeomPoint",
    "geom_polygon": "GeomPolygon",
    "geom_segment": "GeomSegment",
    "geom_point_labels": "GeomText",
}


def corners(table):
    return np.unique(table[["x", "y"]].to_numpy(float).round(11), axis=0)


def test_points_arrows_and_hulls_are_rs():
    plot = r.autoplot(PCA, FLOWERS, colour="Species", x=3, y=1, loadings=True, frame=True)
    points = layer(plot, "geom_point")
    close(points[["x", "y"]], R["points"][["x", "y"]])
    assert shades(points["color"]) == shades(R["points"]["colour"])
    close(layer(plot, "geom_segment")[ENDS], R["arrows"])
    hulls = layer(plot, "geom_polygon")
    close(corners(hulls), corners(R["hulls"]))
    assert set(shades(hulls["fill"])) == set(shades(R["hulls"]["fill"]))
    assert [plot.labels.x, plot.labels.y, plot.labels.color] == list(R["titles"])


def test_ellipses_are_rs():
    plot = r.autoplot(PCA, FLOWERS, frame_type="t", frame_colour="Species", frame_level=0.8)
    close(layer(plot, "geom_polygon")[["x", "y"]], R["ellipses"])


@pytest.mark.parametrize(
    ("name", "value"), [("frame_type", "norm"), ("loadings_label", True), ("shape", False)]
)
def test_an_argument_implies_its_layer(name, value):
    drawn = {GEOMS[type(part.geom).__name__] for part in r.autoplot(PCA, **{name: value}).layers}
    assert drawn == {"GeomPoint", *np.atleast_1d(R["implied"][name])}  # Ours always marks each row.


def test_data_are_matched_by_label_and_left_as_they_were():
    turned = FLOWERS[::-1].astype({"Species": str})
    before = turned.copy()
    plot = r.autoplot(PCA, turned, color="Species", size=FLOWERS["Petal.Width"], scale=0)
    assert plot.data["PC1"].to_dict() == PCA.x["PC1"].to_dict()
    assert plot.data["size"].to_dict() == FLOWERS["Petal.Width"].to_dict()
    assert turned.equals(before)


def test_a_columns_name_stays_text():
    name = "1 / 0 $x$"
    plot = r.autoplot(PCA, FLOWERS.rename(columns={"Species": name}), colour=name, label=True)
    assert any("1 / 0" in text.get_text() for text in drawn_texts(plot)[1])


def test_any_clustering_is_drawn_and_pickles():
    cut = r.hcut(FLOWERS.iloc[:, :4], 3)
    plot = pickle.loads(pickle.dumps(r.autoplot(cut, frame=True))) + p9.geom_rug()
    assert plot.data["cluster"].tolist() == cut.cluster.tolist()
    assert layer(plot, "geom_rug")["x"].size == len(FLOWERS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"colour": "Kind"}, "`colour`"),
        ({"shape": "Petal.Width"}, "`shape` needs groups"),
        ({"label": True, "label_label": "Kind"}, "`label_label`"),
        ({"frame": True, "frame_level": 2}, "`frame_level`"),
        ({"y": 1}, "two components"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        r.autoplot(PCA, FLOWERS, **arguments)
