"""`eclust`, `clusGap` and `fviz_nbclust` with algorithms that R's own do not take."""

import pickle

import pytest

import rport as r

STATES = r.datasets.load("USArrests")
X = r.scale(STATES)


def test_eclust_takes_hkmeans(tmp_path):
    fit = r.eclust(STATES, "hkmeans", 4, stand=True, graph=False)
    assert r.predict(fit, STATES).equals(fit.cluster)
    r.saveRDS(fit, tmp_path / "fit.rds")
    for copy in (fit, pickle.loads(pickle.dumps(fit)), r.readRDS(tmp_path / "fit.rds")):
        assert isinstance(copy, r.EClustHKMeans)
        assert copy.size.tolist() == [8, 13, 16, 13]  # R's hkmeans(scale(USArrests), 4)$size
        assert r.as_hclust(copy).method == "ward.D2"
        assert len(r.fviz_silhouette(copy, print_summary=False).data) == 50
    assert r.eclust(X, "hkmeans", 4, hc_method="ave", graph=False).hclust.method == "average"


def test_the_elbow_of_hkmeans_starts_at_one_cluster():
    within = r.fviz_nbclust(X, r.hkmeans, "wss", k_max=4).data["y"]
    assert within[[0, 3]].tolist() == pytest.approx([196, 56.40317])  # R's totss and tot.withinss


@pytest.mark.parametrize(
    ("name", "own", "hcuts"),
    [
        ("agnes", {"method": "ward"}, {"hc_method": "ward"}),
        ("diana", {}, {}),
        ("hclust", {"method": "average"}, {"hc_method": "average"}),
    ],
)
def test_a_tree_is_cut_for_each_k_as_by_hcut(name, own, hcuts):
    ours = r.clusGap(X, getattr(r, name), 4, B=2, rng=r.RNG(1), **own)
    assert ours.Tab.equals(r.clusGap(X, r.hcut, 4, B=2, rng=r.RNG(1), hc_func=name, **hcuts).Tab)
    widths = r.fviz_nbclust(X, getattr(r, name), k_max=4, **({} if own else hcuts)).data["y"]
    assert widths[1] > 0.3
