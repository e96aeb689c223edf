import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import rport as r
from rport._core.errors import departures

IRIS = r.datasets.load("iris")
ARRESTS = r.datasets.load("USArrests")


@pytest.mark.parametrize("index", [pd.RangeIndex(150), pd.RangeIndex(150)[::-1] * 7])
def test_rows_keep_their_labels(index):
    data = IRIS.set_axis(index)
    fit = r.PCA(data, quali_sup="Species", ind_sup=[3, 1], graph=False)
    assert fit.ind_sup.coord.index.tolist() == [index[2], index[0]]
    assert fit.ind.coord.index.equals(index.delete([0, 2]))
    clusters = r.HCPC(fit, 3, graph=False)
    for name in clusters.desc_ind.para:
        members = clusters.desc_ind.para[name].index
        assert (clusters.data_clust.loc[members, "clust"] == name).all()
    by_axes = clusters.call.X
    assert by_axes["clust"].equals(clusters.data_clust["clust"].loc[by_axes.index])
    np.testing.assert_allclose(r.predict(fit, data).coord.loc[by_axes.index], by_axes.iloc[:, :-1])


def test_weights_are_matched_by_label():
    weights = ARRESTS["UrbanPop"]
    fit = r.PCA(ARRESTS, row_w=weights, graph=False)
    r.assert_same(r.PCA(ARRESTS, row_w=weights.sort_values(), graph=False).ind.coord, fit.ind.coord)


def test_a_row_of_no_weight_lies_where_a_supplementary_one_does():
    weightless = r.PCA(ARRESTS, row_w=[0] + [1] * 49, graph=False)
    supplementary = r.PCA(ARRESTS, ind_sup="Alabama", graph=False)
    np.testing.assert_allclose(weightless.ind.coord.head(1), supplementary.ind_sup.coord)


def test_the_data_are_not_changed():
    data = IRIS.copy()
    data.iloc[0, 0] = np.nan
    before = data.copy()
    with pytest.warns(r.DataWarning, match="mean"):
        r.HCPC(r.PCA(data, quali_sup=5, graph=False), 3, graph=False)
    pd.testing.assert_frame_equal(data, before)


def test_results_survive_rds_and_pickle(tmp_path):
    fit = r.PCA(IRIS, quali_sup=5, quanti_sup=1, ind_sup=4, graph=False)
    for result in fit, r.dimdesc(fit), r.HCPC(fit, 3, graph=False):
        r.saveRDS(result, tmp_path / "result.rds")
        for back in r.readRDS(tmp_path / "result.rds"), pickle.loads(pickle.dumps(result)):
            assert type(back) is type(result)
            r.assert_same(back, result)
    r.saveRDS(fit, tmp_path / "fit.rds")
    assert r.readRDS(tmp_path / "fit.rds").ind.coord.index.equals(fit.ind.coord.index)


def test_graph_draws_the_figures_that_r_does():
    r.HCPC(r.PCA(IRIS, quali_sup=5, quanti_sup=1), 3)
    titles = [plt.figure(number).axes[0].get_title() for number in plt.get_fignums()]
    assert titles == [
        *("PCA graph of individuals", "PCA graph of variables"),
        *("Hierarchical clustering", "Hierarchical clustering on the factor map", "Factor map"),
    ]


def test_factoextra_shows_the_clusters_on_the_fits_own_axes():
    fit = r.PCA(ARRESTS, ncp=3, graph=False)
    clusters = r.HCPC(fit, 3, graph=False)
    plot = r.fviz_cluster(clusters, axes=[1, 3])
    assert plot.labels.y == "Dim3 (8.9%)"  # As in R.
    np.testing.assert_allclose(plot.data["y"], fit.ind.coord["Dim.3"].loc[plot.data.index])
    assert set(r.fviz_dend(clusters).data["col"]) == {"#F8766D", "#00BA38", "#619CFF", "#000000"}


def test_kk_refuses_the_weights_that_r_would_ignore():
    fit = r.PCA(ARRESTS, row_w=ARRESTS["UrbanPop"], graph=False)
    with pytest.raises(r.RefusedError, match="kk"):
        r.HCPC(fit, kk=10, graph=False)


def test_the_groups_of_kk_have_the_clusters_of_their_rows():
    r.set_seed(1)
    fit = r.HCPC(ARRESTS, -1, consol=False, kk=10, graph=False)
    r.set_seed(1)
    groups = r.kmeans(ARRESTS, 10, nstart=4).cluster.astype(str)
    assert fit.call.X["clust"][groups].tolist() == fit.data_clust["clust"].tolist()


def test_row_numbers_reach_the_members_of_clusters(tmp_path):
    fit = r.HCPC(r.PCA(IRIS.drop([2, 6]), quali_sup=5, graph=False), 3, graph=False)
    r.saveRDS(fit, tmp_path / "fit.rds", row_numbers=True)
    in_r = r.readRDS(tmp_path / "fit.rds").desc_ind.para["1"].index
    assert in_r.tolist() == [str(label + 1) for label in fit.desc_ind.para["1"].index]
    r.assert_same(r.readRDS(tmp_path / "fit.rds", row_numbers=True), fit)


@pytest.mark.parametrize(
    ("groups", "noisy"),
    [("aabbcc", ["quali.sup$cos2"]), ("ababba", []), ("abccba", ["quali.sup"])],
)
def test_a_category_at_the_centre_is_declared_noise(groups, noisy):
    table = pd.DataFrame({"x": [-3, -1, -0.5, 0.5, 1, 3], "g": list(groups)})
    with departures() as noted:
        r.PCA(table, quali_sup=2, graph=False)
    assert [part for found in noted for part in found.components] == noisy
