import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import rport as r

ARRESTS, IRIS = r.datasets.load("USArrests"), r.datasets.load("iris")
FIT = r.PCA(ARRESTS, ind_sup=[1, 2], graph=False)


def drawn(fit, **arguments):
    return r.plot(fit, ax=Figure().gca(), **arguments)


def texts(ax):
    return sorted(text.get_text() for text in ax.texts)


@pytest.mark.parametrize(
    ("choix", "select", "in_r"),
    [
        ("ind", "contrib 3", ["Florida", "Nevada", "Vermont"]),
        ("ind", "cos2 2", ["Alabama", "Alaska", "New Hampshire", "Oklahoma"]),
        ("ind", "cos2 0.995", ["Iowa", "New Hampshire", "Oklahoma"]),
        ("ind", "coord 2", ["Alabama", "Alaska", "Florida", "Nevada"]),
        ("ind", "dist 2", ["Alabama", "Alaska", "Nevada", "Vermont"]),
        ("ind", [2, 5], ["Alaska", "Arkansas", "Connecticut"]),
        ("var", "cos2 0.9", ["Murder", "UrbanPop"]),
        ("var", "contrib 1", ["UrbanPop"]),
    ],
)
def test_select_labels_the_rows_that_r_labels(choix, select, in_r):
    assert texts(drawn(FIT, choix=choix, select=select)) == in_r


def test_habillage_colours_the_rows_and_their_own_categories():
    data = IRIS.assign(half=["u", "v"] * 75).iloc[:, [0, 1, 2, 5, 4]]
    ax = drawn(r.PCA(data, quali_sup=[4, 5], graph=False), habillage="Species", label="quali")
    rows, categories = ([*map(to_hex, points.get_edgecolors())] for points in ax.collections)
    assert rows[::50] == ["#000000", "#ff0000", "#00cd00"]
    assert categories == ["#ff00ff", "#ff00ff", *rows[::50]]
    assert texts(ax) == ["setosa", "u", "v", "versicolor", "virginica"]


def test_the_map_shows_the_chosen_axes():
    ax = drawn(FIT, axes=[3, 1], invisible="ind.sup", label="none")
    (points,) = ax.collections
    np.testing.assert_array_equal(points.get_offsets(), FIT.ind.coord[["Dim.3", "Dim.1"]])


@pytest.mark.parametrize(
    "arguments",
    [{"habillage": "Area"}, {"select": "Atlantis"}, {"axes": [1, 9]}, {"ggoptions": {"size": 3}}],
)
def test_a_wrong_argument_is_named(arguments):
    with pytest.raises(ValueError, match=f"`{next(iter(arguments))}`"):
        drawn(FIT, **arguments)


def test_the_pictures_of_clusters():
    clusters = r.HCPC(r.PCA(ARRESTS, ncp=3, graph=False), -1, graph=False)
    bars = drawn(clusters, choice="bar").patches
    assert [bar.get_height() for bar in bars] == clusters.call.t.inert_gain[:15].tolist()
    boxes = drawn(clusters, choice="tree").patches
    in_r = ["#00cd00", "#0000ff", "#000000", "#ff0000"]
    assert [to_hex(box.get_edgecolor()) for box in boxes] == in_r
    tree = drawn(clusters, choice="map", t_level="centers", ind_names=False).collections[0]
    assert len(tree.get_segments()) == 6
    np.testing.assert_allclose(tree.get_segments()[-1][1], 0, atol=1e-12)  # The root is the mean.
    assert set(ARRESTS.index) <= set(texts(drawn(clusters, angle=60)))


def test_ellipses_take_their_groups_colours_and_only_their_own_axes():
    fit = r.PCA(IRIS, quali_sup=5, graph=False)
    ellipse = r.coord_ellipse(IRIS[["Species"]].join(fit.ind.coord), npoint=9)

    def outlines(**arguments):
        return drawn(fit, ellipse=ellipse, label="none", **arguments).lines[-3:]

    shades = [to_hex(line.get_color()) for line in outlines(habillage=5)]
    assert shades == ["#000000", "#ff0000", "#00cd00"]
    assert {to_hex(line.get_color()) for line in outlines()} == {"#ff00ff"}
    np.testing.assert_array_equal(outlines()[0].get_xydata(), ellipse.res.iloc[:9, 1:])
    with pytest.raises(ValueError, match="the same `axes`"):
        outlines(axes=[1, 3])
