import copy
import itertools

import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal

import rport as r
from rport.graphics.colors import color, color_ramp, colors, hue_palette
from tests.graphics.looking import (
    ARRESTS,
    R,
    assert_readable,
    codes,
    each_case,
    given,
    texts,
)

IRIS = r.datasets.load("iris")


def arrows_of(ax):
    return np.column_stack([ax.collections[1].U, ax.collections[1].V])


@each_case("biplots")
def test_biplot_is_rs(case):
    ax = r.biplot(R["pca"], **given(case))
    scores = np.column_stack([case["x"], case["y"]])
    assert_allclose(ax.collections[0].get_offsets(), scores, rtol=1e-13)
    tips = np.column_stack([case["tip_x"], case["tip_y"]])
    assert_allclose(arrows_of(ax) * case["ratio"], tips, rtol=1e-13)
    ax.figure.draw_without_rendering()
    assert_allclose(ax.child_axes[0].get_xlim(), np.multiply(ax.get_xlim(), case["ratio"]))
    places = {each.get_text(): each.get_position() for each in ax.texts}
    assert_allclose([places[name] for name in ARRESTS.index], scores, rtol=1e-13)
    assert_allclose([places[name] for name in ARRESTS.columns], arrows_of(ax))


def test_a_negated_fit_plots_negated():
    pca = copy.deepcopy(R["pca"])
    pca.rotation, pca.x = -pca.rotation, -pca.x
    case = R["biplots"]["unscaled"]
    ax = r.biplot(pca, scale=0)
    assert_allclose(ax.collections[0].get_offsets()[:, 1], -case["y"])
    assert_allclose(arrows_of(ax)[:, 0] * case["ratio"], -case["tip_x"])


def test_bad_biplots():
    with pytest.raises(ValueError, match="retx"):
        r.biplot(r.prcomp(ARRESTS, retx=False))
    with pytest.raises(ValueError, match="`choices` must be at most 2"):
        r.biplot(r.prcomp(ARRESTS, rank=2), choices=(1, 3))
    with pytest.raises(ValueError, match="two components"):
        r.biplot(R["pca"], choices=1)
    with pytest.warns(r.RWarning, match="outside"):
        r.biplot(R["pca"], scale=2)
    pca = copy.deepcopy(R["pca"])
    pca.rotation.iloc[1, 0] = np.nan
    with pytest.raises(ValueError, match="Assault"):
        r.biplot(pca)


def test_screeplot_is_rs():
    assert_array_equal([bar.get_height() for bar in r.plot(R["pca"]).patches], R["scree"])
    line = r.screeplot(R["pca"], 3, "l").lines[0]
    assert_array_equal(line.get_xydata().T, [[1, 2, 3], R["scree"][:3]])


@each_case("silhouettes")
def test_silhouette_is_rs(case):
    ax = r.plot(R["silhouette"], do_n_k=False, **given(case))
    bars = ax.collections[0]
    assert_array_equal(
        [path.vertices[1] for path in bars.get_paths()][::-1],
        np.column_stack([case["width"], case["bottom"]]),
    )
    assert codes(bars.get_facecolor())[::-1] == list(case["fill"])
    sub, *names = texts(ax)[:31]
    assert (sub, names[::-1]) == (case["sub"], list(case["names"]))
    assert [each.split() for each in texts(ax)[32:]] == [x.split() for x in case["summaries"]]


def test_a_colour_for_each_observation_follows_its_bar():
    sil = R["silhouette"]
    bars = r.plot(sil, col=np.where(sil.sil_width > 0.4, "red", "blue")).collections[0]
    wide = [path.vertices[1, 0] > 0.4 for path in bars.get_paths()]
    assert codes(bars.get_facecolor()) == ["#FF0000" if each else "#0000FF" for each in wide]


def test_pam_plots_its_silhouette():
    fit = r.pam(ARRESTS[:20], 3)
    ax = r.plot(fit)
    widths = fit.silinfo.widths["sil_width"]
    assert [path.vertices[1, 0] for path in ax.collections[0].get_paths()] == list(widths)
    assert texts(ax)[2:22] == list(widths.index)


def test_gap_bars_are_rs():
    bars = np.array(r.plot(R["gap"]).containers[0].lines[2][0].get_segments())
    assert_array_equal(bars[..., 1].T, [R["gap_bars"]["low"], R["gap_bars"]["high"]])


def test_pairs_is_rs():
    panels = r.pairs(IRIS.iloc[:, :3], col=IRIS["Species"]).child_axes
    by_column = np.reshape(panels, (3, 3)).T.ravel()  # The order in which R draws them.
    points = [each.collections[0] for each in by_column if each.collections]
    ours = np.vstack([each.get_offsets() for each in points])
    assert_array_equal(ours.T, [R["pairs"]["x"], R["pairs"]["y"]])
    assert codes(points[0].get_edgecolor()) == list(R["pairs"]["col"])
    assert [texts(each) for each in panels[::4]] == [[name] for name in IRIS.columns[:3]]


def test_pairs_takes_factors_and_leaves_the_table_alone():
    table = IRIS.copy()
    panels = r.pairs(table, upper_panel=None).child_axes
    assert len(panels) == 15
    assert set(panels[-2].collections[0].get_offsets()[:, 1]) == {1, 2, 3}
    assert table.equals(IRIS)
    with pytest.raises(r.RefusedError, match="different orders"):
        r.pairs(table, col=table.sort_values("Petal.Width")["Species"])
    with pytest.raises(ValueError, match="'setosa', which is not a colour"):
        r.pairs(table, col=table["Species"].astype(str))


def test_vectors_matrices_and_frames():
    ax = r.plot(ARRESTS["Murder"], type="b")
    assert_array_equal(ax.lines[0].get_xydata().T, [np.arange(1, 51), ARRESTS["Murder"]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Index", "Murder")
    scores = r.prcomp(ARRESTS).x
    assert_array_equal(r.plot(scores).collections[0].get_offsets(), scores.iloc[:, :2])
    assert len(r.plot(ARRESTS).child_axes) == 16
    with pytest.warns(r.DataWarning, match="leaves out 1"):
        assert r.plot([1, 0, 10], log="y").get_yscale() == "log"
    with pytest.raises(ValueError, match="2 values, but `y` has 3"):
        r.plot([1, 2], [1, 2, 3])
    with pytest.raises(TypeError, match="fviz_cluster"):
        r.plot(r.kmeans(ARRESTS, 2))


def test_distances_against_a_trees():
    d = r.dist(ARRESTS)
    along_tree = r.cophenetic(r.hclust(d))
    ax = r.plot(d, along_tree)
    assert_array_equal(ax.collections[0].get_offsets().T, [d.values, along_tree.values])
    assert r.plot(d).get_xlabel() == "Index"
    with pytest.raises(r.RefusedError, match="different orders"):
        r.plot(r.dist(ARRESTS[::-1]), along_tree)


def test_a_class_of_ones_own_registers_its_picture():
    class Elbow:
        withinss = (9, 4, 3)

    r.plot.register(Elbow)(lambda x, ax=None: r.plot(x.withinss, ylab="Elbow", ax=ax))
    assert r.plot(Elbow()).get_ylabel() == "Elbow"


def test_abline_keeps_the_limits():
    ax = r.plot([1, 2, 3])
    limits = ax.axis()
    r.abline(h=[2, 100], v=1.5, col=["red", "green"])
    r.abline(-1, 2)
    assert ax.axis() == limits
    assert [each.get_color() for each in ax.lines] == ["#FF0000", "#00FF00", "#FF0000", "#000000"]
    assert [ax.lines[1].get_ydata()[0], ax.lines[2].get_xdata()[0]] == [100, 1.5]
    assert (ax.lines[3].get_xy1(), ax.lines[3].get_xy2()) == ((0, -1), (1, 1))


def test_colours_are_rs():
    expected = R["colors"]
    assert colors(expected["names"]) == list(expected["codes"])
    assert colors(range(1, 11)) == list(expected["palette"])
    assert color_ramp(["navy", "white", "firebrick3"], 50) == list(expected["ramp"])
    assert hue_palette(7) == list(expected["hues"])
    assert color("#a1f") == "#AA11FF"


def test_limits_have_rs_margin():
    ax = r.plot([0.5, 1], ylim=(0, 1), xlim=(1, 100), log="x")
    assert_allclose(ax.get_ylim(), (-0.04, 1.04))  # R's par("usr").
    assert_allclose(np.log10(ax.get_xlim()), (-0.08, 2.08))
    with pytest.raises(ValueError, match="`ylim` must be above 0"):
        r.plot([1, 2], ylim=(0, 2), log="y")


def test_a_log_axis_has_plain_numbers():
    ax = r.plot(ARRESTS["Murder"], ARRESTS["Assault"], log="xy")
    assert {"1", "2", "5", "10"} <= {each.get_text() for each in ax.get_xticklabels()}


def test_a_biplot_cuts_a_label_that_is_wider_than_the_plot():
    ax = r.biplot(r.prcomp(ARRESTS.head(8).rename(index={"Alaska": "x" * 150})))
    assert any(each.endswith("…") for each in texts(ax))
    assert_readable(ax)


def test_the_numbers_of_small_pairs_keep_apart():
    ax = r.pairs(r.datasets.load("iris"), ax=pyplot.figure(figsize=(2.5, 4)).gca())
    for panel in ax.child_axes:
        boxes = [each.get_window_extent() for each in panel.get_xticklabels() if each.get_text()]
        assert all(a.x1 < b.x0 for a, b in itertools.pairwise(boxes))
