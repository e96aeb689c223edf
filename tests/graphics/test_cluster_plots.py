"""The cluster package's pictures. clusplot's numbers are compared in fixtures/hybrids.rds."""

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.path import Path

import rport as r
from rport.graphics.colors import color

FLOWERS = r.datasets.load("iris").iloc[np.r_[0:8, 50:58, 100:108]]
X, KIND = FLOWERS.iloc[:, :4], FLOWERS["Species"]


def test_clusplot_has_the_points_ellipses_and_colours_of_r():
    ax = r.clusplot(X, KIND, color=True, span=False, stand=True).ax
    # From R's display list.
    assert ax.patches[0].get_xy()[:, 0].min() == pytest.approx(-1.45601, abs=1e-4)
    assert ax.patches[1].get_xy()[:, 1].max() == pytest.approx(2.33011, abs=1e-3)
    edges = [to_hex(patch.get_edgecolor()).upper() for patch in ax.patches]
    assert edges == [color(number) for number in (6, 2, 4)]
    assert "explain 96.02 % of" in ax.texts[0].get_text()
    assert Path(ax.patches[0].get_xy()).contains_point((-1.31, 0.643962))


def test_clusplot_matches_clusters_by_label():
    assert np.array_equal(r.clusplot(X, KIND[::-1]).Shading, r.clusplot(X, KIND).Shading)


def test_clusplot_draws_single_points_and_lines():
    points = [[0, 0], [1, 1], [2, 2], [10, 3], [5, 8], [6, 8], [5, 9]]
    drawn = r.clusplot(points, [1, 1, 1, 2, 3, 3, 3], color=True, shade=True, labels=2)
    assert np.isnan(drawn.Shading).tolist() == [True, False, False]
    assert np.isfinite(drawn.Distances).all()
    assert len(r.clusplot([0, 1, 5, 6], [1, 1, 2, 2]).ax.patches) == 2


def test_clusplot_adds_to_the_last_plot():
    ax = r.clusplot(r.pam(X, 3)).ax
    assert r.clusplot(r.pam(X, 3), span=False, add=True).ax is ax
    assert len(ax.patches) == 6


def test_a_fit_without_data_needs_its_distances():
    d = r.dist(X)
    with pytest.raises(r.RefusedError, match="`dist`"):
        r.clusplot(r.pam(r.dist(r.datasets.load("iris").iloc[:, :4]), 3))
    assert len(r.plot(r.pam(d, 3), which_plots=1, dist=d).patches) == 3


@pytest.mark.parametrize("fit", [r.pam, r.clara, r.fanny])
def test_a_partition_has_two_plots(fit):
    ax = r.plot(fit(X, 2), which_plots=[1, 2], shade=True)
    assert len(pyplot.get_fignums()) == 2
    assert ax.get_title().startswith("Silhouette")


@pytest.mark.parametrize(("build", "rises"), [(r.agnes, True), (r.diana, False)])
def test_a_banner_has_a_bar_between_each_two_neighbours(build, rises):
    tree = build(X)
    ax = r.plot(tree, which_plots=1)
    red = next(bars for bars in ax.collections if to_hex(bars.get_fc()[0]).upper() == color(2))
    spans = [(bar.vertices[:, 0].min(), bar.vertices[:, 0].max()) for bar in red.get_paths()]
    assert spans == [(height, tree.height.max()) for height in tree.height]
    assert ax.xaxis_inverted() != rises
    assert [text.get_text() for text in ax.get_yticklabels()] == list(map(str, tree.order_lab))


def test_a_tree_plots_its_banner_and_then_its_dendrogram():
    assert r.plot(r.agnes(X), cex=0.6).get_title().startswith("Dendrogram of")
    assert len(pyplot.get_fignums()) == 2


def test_hkmeans_tree_boxes_each_cluster():
    fit = r.hkmeans(X, 3)
    plain, boxed = r.plot(fit.hclust), r.hkmeans_tree(fit)
    assert len(boxed.get_children()) - len(boxed.texts) > len(plain.get_children()) - len(
        plain.texts
    )


@pytest.mark.parametrize("function", [r.pam, r.fanny])
def test_clusplot_finds_the_distances_of_a_small_fit(function):
    distances = r.dist(r.datasets.load("USArrests"))
    fit = function(distances, 2)
    assert fit.diss is None
    expected = r.clusplot(distances, fit.clustering, diss=True)
    assert r.clusplot(fit).Shading.tolist() == expected.Shading.tolist()


@pytest.mark.parametrize(
    ("arguments", "red_part"), [({}, 1), ({"fromLeft": False}, 0), ({"col": [2, 0]}, 0)]
)
def test_the_red_part_of_a_banner_is_on_rs_side(arguments, red_part):
    ax = r.bannerplot(r.agnes(X), xax_pretty=False, **arguments)
    opacities = [part.get_facecolor()[0, 3] for part in ax.collections]
    assert (opacities[red_part], opacities[1 - red_part]) == (1, 0)
    assert len(ax.get_xticks()) == 11
