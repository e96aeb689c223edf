"""What the fviz plots draw, against R's layers. The parity test compares their `data`."""

import io
import itertools
import pickle
from copy import deepcopy

import joblib
import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_array_equal

import rport as r
from tests.factoextra.drawn import ENDS, close, drawn_texts, layer, shades
from tests.graphics.looking import ARRESTS, chain
from tests.paths import FIXTURES

R = r.readRDS(FIXTURES / "fviz-drawn.rds")
STATES = r.scale(ARRESTS)
FLOWERS = r.scale(r.datasets.load("iris").iloc[:, :4])
CUT = r.hcut(STATES, 3)
PCA = r.prcomp(ARRESTS, scale=True)
ODD = STATES.head(8).rename(index={"Alabama": "Año", "Alaska": "$5_a$", "Arizona": r"$\frac$"})


@pytest.mark.parametrize("kind", ["confidence", "t", "norm", "euclid"])
def test_ellipses_are_rs(kind):
    drawn = layer(r.fviz_cluster(CUT, ellipse_type=kind, ellipse_level=0.9), "geom_polygon")
    close(drawn[R[kind].columns], R[kind])


def test_hulls_and_centres_are_rs():
    plot = r.fviz_cluster(CUT)
    hulls = layer(plot, "geom_polygon")
    for group, theirs in R["convex"].groupby("group"):
        ours, theirs = (
            each[["x", "y"]].to_numpy() for each in (hulls[hulls.group == group], theirs)
        )
        close(*(np.roll(each, -each[:, 0].argmin(), axis=0) for each in (ours, theirs)))
    centres = layer(plot, "geom_point", -1)
    close(centres[["x", "y"]], R["centres"][["x", "y"]])
    assert shades(centres.color) == shades(R["centres"].colour)


@pytest.mark.parametrize("kind", ["convex", "confidence", "t", "norm", "euclid"])
def test_tiny_and_flat_clusters_still_draw(kind):
    x = pd.DataFrame({"a": [0, 1, 2, 3, 4, 9, 7, 7], "b": [0, 1, 2, 3, 4, 0, 5, 5]})
    plot = r.fviz_cluster({"data": x, "cluster": [1, 1, 1, 1, 1, 2, 3, 3]}, ellipse_type=kind)
    assert len(layer(plot, "geom_point")) == 8


@pytest.mark.parametrize(
    ("pch", "marker", "hollow"), [(1, "o", True), (3, "+", False), (17, "^", False)]
)
def test_one_symbol_for_all_clusters(pch, marker, hollow):
    points = layer(r.fviz_cluster(CUT, shape=pch), "geom_point")
    assert set(points["shape"]) == {marker}
    assert (points.fill == "none").all() == hollow


def test_silhouette_bars_are_rs():
    plot = r.fviz_silhouette(CUT, print_summary=False)
    bars = layer(plot, "geom_rect")
    close((bars.xmin + bars.xmax) / 2, R["bars"].x)
    assert_array_equal(bars.ymax, R["bars"].y)
    assert shades(bars.fill) == shades(R["bars"].fill)
    assert_array_equal(layer(plot, "geom_hline").yintercept, R["average"].yintercept)


def test_the_heat_map_is_drawn_in_the_order_of_its_data():
    plot = r.fviz_dist(r.dist(STATES))
    cells = layer(plot, "geom_raster")
    darkest = plot.data.value.argmax()
    assert to_hex(cells.fill.iloc[darkest]) == "#0000ff"
    ax = deepcopy(plot).draw().axes[0]
    across, up = (
        [each.get_text() + "-" for each in side.get_ticklabels()] for side in (ax.xaxis, ax.yaxis)
    )
    assert [across[round(x) - 1] for x in cells.x] == plot.data.label1.tolist()
    assert [up[round(y) - 1] for y in cells.y] == plot.data.label2.tolist()


def test_a_large_heat_map_draws_block_means_and_keeps_every_distance():
    plot = r.fviz_dist(r.dist(np.arange(1000.0)), order=False)
    pixels = plot.layers[0].geom.data
    assert (len(plot.data), len(pixels)) == (1000**2, 500**2)
    assert pixels.value[:3].tolist() == [0.5, 2, 4]


@pytest.mark.parametrize("rule", ["firstSEmax", "globalmax", "Tibs2001SEmax"])
def test_the_gap_plot_marks_rs_choice(rule):
    gap = r.clusGap(STATES, r.hcut, 2, B=2)
    gap.Tab = R["gap"]
    plot = r.fviz_gap_stat(gap, maxSE={"method": rule, "SE_factor": 0.1})
    close(layer(plot, "geom_vline").xintercept, R[rule].xintercept)
    close(layer(plot, "geom_errorbar")[["x", "ymin", "ymax"]], R["errors"])


def test_nbclust_with_hcut():
    close(
        layer(r.fviz_nbclust(STATES, r.hcut), "geom_vline").xintercept, R["best_width"].xintercept
    )
    close(r.fviz_nbclust(STATES, r.hcut, "wss", k_max=5).data.y, R["wss"])


@pytest.mark.parametrize("method", ["wss", "silhouette", "gap_stat"])
@pytest.mark.parametrize("terminal", [True, False])
def test_nbclust_shows_progress_only_on_a_terminal(method, terminal, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr("rport._runtime.progress.DELAY", 0)
    r.fviz_nbclust(STATES, r.kmeans, method, k_max=3, nboot=2)
    assert ("%|" in stream.getvalue()) == terminal


@pytest.mark.parametrize("method", ["wss", "silhouette", "gap_stat"])
def test_nbclust_is_the_same_on_other_processes_and_for_a_users_function(method):
    def curve(function):
        rng = r.RNG(4)
        plot = r.fviz_nbclust(STATES, function, method, k_max=4, nboot=3, nstart=2, rng=rng)
        return plot.data.assign(next_draw=r.runif(1, rng=rng)[0])

    here = curve(r.kmeans)
    assert here.equals(curve(lambda x, k, nstart: r.kmeans(x, k, nstart=nstart)))
    with joblib.parallel_config(backend="loky", n_jobs=2):
        assert here.equals(curve(r.kmeans))


@pytest.mark.parametrize(
    ("name", "tree", "cut"), [("k", CUT, {}), ("h", r.hclust(r.dist(STATES)), {"h": 2.5})]
)
def test_branches_leaves_and_boxes_are_rs(name, tree, cut):
    plot = r.fviz_dend(tree, rect=True, **cut)
    ours, theirs = (
        each.sort_values(ENDS) for each in (layer(plot, "geom_segment"), R[f"branches_{name}"])
    )
    assert_array_equal(ours[ENDS], theirs[ENDS])
    assert shades(ours.color) == shades(theirs.colour)
    ours, theirs = layer(plot, "geom_leaf_labels").sort_values("x"), R[f"leaves_{name}"]
    assert_array_equal(ours[["x", "label"]], theirs[["x", "label"]])
    assert shades(ours.color) == shades(theirs.colour)
    ours, theirs = layer(plot, "geom_rect"), R[f"boxes_{name}"]
    assert_array_equal(ours[["xmin", "xmax"]].round(), theirs[["xmin", "xmax"]].round())
    assert_array_equal(*(tree.height.searchsorted(each.ymax) for each in (ours, theirs)))


@pytest.mark.parametrize("kind", ["rectangle", "circular", "phylogenic"])
def test_a_chain_of_20000_leaves_draws_with_thinned_labels(kind):
    _, texts = drawn_texts(r.fviz_dend(chain(20_000), k=3, type=kind))
    assert 5 < len(texts) < 500


def test_the_scree_plots_labels_and_noise_are_rs():
    labels = layer(r.fviz_eig(PCA, addlabels=True), "geom_text").label
    assert labels.tolist() == R["shares"].label.tolist()
    plot = r.fviz_eig(PCA, "eigenvalue", parallel=True, parallel_iter=20, parallel_seed=3)
    close(layer(plot, "geom_line", -1).y, R["noise"].y)


@pytest.mark.parametrize("kind", ["auto", "form", "covariance"])
def test_arrows_are_rs(kind):
    close(layer(r.fviz_pca_biplot(PCA, (3, 1), biplot_type=kind), "geom_segment")[ENDS], R[kind])


def test_the_biplots_selection_groups_and_titles_are_rs():
    plot = r.fviz_pca_biplot(PCA, select_var={"contrib": 2}, select_ind={"cos2": 5})
    close(layer(plot, "geom_segment")[ENDS], R["chosen"])
    assert [plot.labels.title, plot.labels.x, plot.labels.y] == R["titles"].tolist()
    plot = r.fviz_pca_biplot(PCA, habillage=CUT.cluster, addEllipses=True)
    close(layer(plot, "geom_polygon")[R["groups"].columns], R["groups"])


def test_an_edited_pca_plots_as_edited():
    mirrored = deepcopy(PCA)
    mirrored.x, mirrored.rotation = -PCA.x, -PCA.rotation
    plain, turned = r.fviz_pca_biplot(PCA), r.fviz_pca_biplot(mirrored)
    close(turned.data.x, -plain.data.x)
    close(*(sign * layer(each, "geom_segment").xend for sign, each in ((1, plain), (-1, turned))))


@pytest.mark.parametrize(
    ("make", "names"),
    [
        (lambda: r.fviz_cluster(CUT), STATES.index),
        (lambda: r.fviz_cluster(r.hcut(FLOWERS, 3)), ["16", "42", "61", "119"]),
        (lambda: r.fviz_pca_biplot(PCA), [*STATES.index, *STATES.columns]),
        (lambda: r.fviz_dend(CUT), STATES.index),
        (lambda: r.fviz_dend(CUT, horiz=True), STATES.index),
        (lambda: r.fviz_dend(CUT) + p9.theme(figure_size=(5.5, 5.5)), STATES.index),
        (lambda: r.fviz_dist(r.dist(STATES)), STATES.index),
        (lambda: r.fviz_dist(r.dist(FLOWERS)), []),
        (lambda: r.fviz_silhouette(CUT, label=True), STATES.index),
    ],
)
def test_labels_are_whole_on_the_page_and_apart(make, names):
    figure, texts = drawn_texts(make())
    assert set(names) <= {each.get_text() for each in texts}
    boxes = [each.get_window_extent() for each in texts]
    assert all((box.min >= -1).all() and (box.max <= figure.bbox.max + 1).all() for box in boxes)
    for (first, a), (second, b) in itertools.combinations(zip(texts, boxes, strict=True), 2):
        shared = (np.minimum(a.max, b.max) - np.maximum(a.min, b.min)).min()
        # A text's box has empty room above and below the letters.
        assert shared <= 0.2 * first.get_size() * figure.dpi / 72, (first, second)


@pytest.mark.parametrize(
    "make",
    [
        lambda: r.fviz_cluster({"data": ODD, "cluster": ["$a$", r"$\frac$"] * 4}, main=r"$\frac$"),
        lambda: r.fviz_cluster(r.hcut(ODD.iloc[:, :2].set_axis([r"$\frac$", "np.x()"], axis=1))),
        lambda: r.fviz_pca_biplot(r.prcomp(ODD), habillage=[r"$\frac$", "b"] * 4),
        lambda: r.fviz_dend(r.hcut(ODD), sub=r"$\frac$"),
        lambda: r.fviz_dend(r.hcut(ODD), type="circular"),
        lambda: r.fviz_dist(r.dist(ODD)),
        lambda: r.fviz_silhouette(r.hcut(ODD), label=True, legend_title=r"$\frac$"),
    ],
)
def test_text_is_drawn_as_typed(make):
    _, texts = drawn_texts(make())  # As mathematics, "$\frac$" would be an error.
    shown = {
        each.get_text().replace(r"\$", "$") if each.get_parse_math() else each.get_text()
        for each in texts
    }
    assert {"Año", "$5_a$", r"$\frac$"} <= shown


def test_a_plot_takes_more_parts_and_draws_the_same_each_time():
    def png():
        plot = r.fviz_cluster(CUT, repel=True, palette="Dark2", ggtheme=p9.theme_bw, legend="top")
        plot = plot + p9.labs(title="Mine") + p9.geom_vline(xintercept=0)
        plot.save(file := io.BytesIO(), verbose=False)
        return file.getvalue(), plot

    (first, plot), (second, _) = png(), png()
    assert first == second
    assert "Mine" in [each.get_text() for each in drawn_texts(plot)[1]]
    assert shades(layer(plot, "geom_point", -1).color) == ["#1b9e77", "#d95f02", "#7570b3"]


@pytest.mark.parametrize(
    ("call", "error", "named"),
    [
        (lambda: r.fviz_cluster(r.kmeans(STATES, 2), ODD), r.RefusedError, "no label 'Año'"),
        (lambda: r.fviz_cluster(CUT, palette=["red", "blue"]), ValueError, "2 colours for 3"),
        (lambda: r.fviz_cluster(CUT, choose_vars=["Rape", "Arson"]), ValueError, "Arson"),
        (lambda: r.fviz_cluster(CUT, xscale="log2"), TypeError, "xscale"),
        (lambda: r.fviz_cluster(CUT, ellipse_level=95), ValueError, "ellipse_level"),
        (lambda: r.fviz_pca_biplot(PCA, habillage=CUT.cluster[1:]), r.RefusedError, "Alabama"),
        (
            lambda: r.fviz_pca_biplot(PCA, col_ind=["a", "b"] * 25, col_var="cos2"),
            ValueError,
            "fill_ind",
        ),
        (lambda: r.fviz_eig(r.prcomp(ARRESTS), "eig", parallel=True), r.RefusedError, "scaled"),
        (
            lambda: r.fviz_nbclust(STATES, r.pam, diss=r.dist(STATES[::-1])),
            r.RefusedError,
            "orders",
        ),
        (lambda: r.fviz_silhouette(r.hcut(STATES, 1)), ValueError, "no silhouette"),
        (lambda: r.fviz_dend(CUT, k=1, rect=True), ValueError, "rect"),
        (lambda: r.fviz_dist(r.dist(STATES), gradient={"low": "red"}), TypeError, "gradient"),
    ],
)
def test_errors_name_their_cause(call, error, named):
    with pytest.raises(error, match=named):
        call()


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: r.fviz_cluster(CUT, ARRESTS), "`data`"),
        (lambda: r.fviz_pca_biplot(PCA, palette="jco"), "`palette`"),
        (lambda: r.fviz_pca_biplot(PCA, habillage=CUT.cluster, col_ind="cos2"), "`col_ind`"),
        (lambda: r.fviz_cluster(CUT, choose_vars=[1, 2], axes=(2, 1)), "`axes`"),
        (lambda: r.fviz_dend(r.hclust(r.dist(STATES)), rect=True), "`rect`"),
        (lambda: r.fviz_nbclust(STATES, r.hcut, "gap", r.dist(STATES), 2, 2), "`diss`"),
    ],
)
def test_an_argument_without_effect_gives_a_warning(call, named):
    with pytest.warns(r.ExtraWarning, match=named):
        call()


@pytest.mark.parametrize(
    "make",
    [
        lambda: r.fviz_dist(r.dist(ODD)),
        lambda: r.fviz_silhouette(CUT, print_summary=False),
        lambda: r.fviz_dend(CUT, rect=True),
        lambda: r.fviz_eig(PCA),
        lambda: r.fviz_nbclust(STATES, r.hcut, k_max=3),
        lambda: r.fviz_pca_biplot(PCA, col_ind="cos2", gradient_cols=["red", "blue"]),
    ],
)
def test_a_pickled_plot_draws_the_same(make):
    plot, pictures = make(), [io.BytesIO(), io.BytesIO()]
    for each, picture in zip((pickle.loads(pickle.dumps(plot)), plot), pictures, strict=True):
        each.save(picture, "png", dpi=30, verbose=False)
    assert pictures[0].getvalue() == pictures[1].getvalue()


def test_a_star_plot_joins_each_point_to_its_centre():
    plot = r.fviz_cluster(CUT, star_plot=True)
    centres = plot.data.groupby("cluster", observed=True)[["x", "y"]].transform("mean")
    close(layer(plot, "geom_segment")[ENDS], np.hstack([plot.data[["x", "y"]], centres]))


@pytest.mark.parametrize("layout", [{"rect": True}, {"horiz": True}, {"type": "circular"}])
@pytest.mark.parametrize("stem", ["S", "Sample "])
def test_a_small_tree_has_whole_labels(layout, stem):
    names = [f"{stem}{number}" for number in range(10, 22)]
    plot = r.fviz_dend(r.hcut(STATES.head(12).set_axis(names), 3), **layout)
    figure, texts = drawn_texts(plot + p9.theme(figure_size=(4, 3)))
    assert set(names) <= {text.get_text() for text in texts}
    if "rect" in layout:
        ax = figure.axes[0]
        floor = ax.transData.transform(ax.collections[0].get_paths()[0].vertices)[:, 1].min()
        ends = [text.get_window_extent().y0 for text in texts if text.get_text() in names]
        assert ax.bbox.y0 < floor < min(ends)


def test_a_scipy_linkage_is_drawn_as_its_tree():
    assert r.fviz_dend(CUT.to_linkage(), k=3).data.equals(r.fviz_dend(CUT).data)


def test_many_points_that_look_alike_are_given_their_looks_once():
    x = np.random.default_rng(1).normal(size=(1200, 2))
    groups = {"data": x, "cluster": np.repeat([1, 2], 600)}
    ax = r.fviz_cluster(groups, geom="point", ellipse=False).draw().axes[0]
    clouds = [drawn for drawn in ax.collections if len(drawn.get_offsets()) == 600]
    assert [len(cloud.get_sizes()) for cloud in clouds] == [1, 1]
    assert not np.array_equal(*(cloud.get_facecolors() for cloud in clouds))
