"""agnes, diana, clara, fanny and hkmeans inside an analysis. The fixtures compare them with R."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rport as r

STATES = r.scale(r.datasets.load("USArrests").head(20))
TABLES = {
    "names": STATES,
    "default": STATES.reset_index(drop=True),
    "ids": STATES.set_axis(range(120, 100, -1)),
}
FITS = {
    "agnes": r.agnes,
    "diana": r.diana,
    "clara": lambda x: r.clara(x, 3, sampsize=8),
    "fanny": lambda x: r.fanny(x, 2),
    "hkmeans": lambda x: r.hkmeans(x, 3),
    "hcut": lambda x: r.hcut(x, 3, hc_func="diana"),
    "eclust": lambda x: r.eclust(x, "clara", 3, graph=False, sampsize=8),
    "daisy": lambda x: r.daisy(x, "gower"),
}
every_table = pytest.mark.parametrize("x", TABLES.values(), ids=TABLES)


@every_table
@pytest.mark.parametrize("make", FITS.values(), ids=FITS)
def test_results_survive_rds_and_pickle(x, make, tmp_path):
    fit = make(x)
    r.saveRDS(fit, tmp_path / "fit.rds")
    for twin in (r.readRDS(tmp_path / "fit.rds"), pickle.loads(pickle.dumps(fit))):
        assert type(twin) is type(fit)
        assert repr(twin) == repr(fit)


@every_table
def test_rows_keep_their_labels(x):
    for tree in (r.agnes(x), r.diana(x)):
        assert r.cutree(tree, k=3).index.equals(x.index)
    fit = r.clara(x, 3, sampsize=8)
    assert np.array_equal(x.loc[fit.medoids.index], fit.medoids)
    assert set(fit.silinfo.widths.index) == set(fit.sample)
    assert np.array_equal(r.dist(x.loc[fit.sample]).values, fit.diss.values)
    assert r.fanny(x, 2).membership.index.equals(x.index)
    assert r.hcut(x, 3, hc_func="agnes").cluster.index.equals(x.index)


def test_default_labels_come_back_from_rds(tmp_path):
    fit = FITS["eclust"](TABLES["default"])
    r.saveRDS(fit, tmp_path / "fit.rds")
    twin = r.readRDS(tmp_path / "fit.rds")
    assert twin.sample.equals(fit.sample)
    assert twin.medoids.index.equals(fit.medoids.index)
    assert twin.silinfo.widths.index.equals(fit.silinfo.widths.index)


def test_starting_memberships_are_matched_by_label():
    start = pd.DataFrame({"a": np.arange(1, 21) / 21}, STATES.index).assign(b=lambda t: 1 - t.a)
    in_order, shuffled = (r.fanny(STATES, 2, iniMem_p=p, tol=0.5) for p in (start, start[::-1]))
    assert in_order.membership.equals(shuffled.membership)


@pytest.mark.parametrize(("method", "twin"), [("ward", "ward.D2"), ("average", "average")])
def test_agnes_without_ties_is_hclust_over_many_kernel_calls(method, twin):
    d = r.dist(np.random.default_rng(1).random((1600, 2)))
    ours, known = r.cophenetic(r.agnes(d, method=method)), r.cophenetic(r.hclust(d, twin))
    assert np.allclose(ours.values, known.values, rtol=1e-12, atol=0)


def test_falling_heights_stay_with_their_merges():
    tree = r.agnes([1, 2, 4, 8, 16, 17, 30], method="flexible", par_method=[0.5, 0.5, 0, -2])
    joined = r.as_matrix(r.cophenetic(tree)).to_numpy()
    assert joined[tree.order[:-1] - 1, tree.order[1:] - 1].tolist() == tree.height.tolist()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "jaccard"])
@pytest.mark.parametrize("has_gaps", [False, True])
def test_clara_puts_each_row_with_its_nearest_medoid(metric, has_gaps):
    rng = np.random.default_rng(2)
    x = rng.integers(0, 2 if metric == "jaccard" else 9, (333, 6)).astype(float)
    if has_gaps and metric != "jaccard":
        x[:, 1:][rng.random((333, 5)) < 0.2] = np.nan
    fit = r.clara(x, 4, metric, correct_d=True)
    d = r.as_matrix(r.dist(x, metric.replace("jaccard", "binary"))).to_numpy()[:, fit.i_med - 1]
    assert np.allclose(d[np.arange(333), fit.clustering - 1], d.min(axis=1))
    assert fit.objective == pytest.approx(d.min(axis=1).mean())


def test_clara_draws_only_with_rngr_and_never_shares_the_callers_data():
    x = np.asfortranarray(STATES)
    r.set_seed(1)
    fit = r.clara(x, 3, sampsize=6)
    assert r.runif(1) == r.runif(1, rng=r.RNG(1))
    assert not np.shares_memory(fit.data.to_numpy(), x)
    r.set_seed(5)
    shared = r.clara(x, 3, sampsize=6, rngR=True)
    assert shared.sample.equals(r.clara(x, 3, sampsize=6, rngR=True, rng=r.RNG(5)).sample)


def test_the_fviz_plots_take_them():
    for name in ("clara", "fanny", "hkmeans", "hcut", "eclust"):
        assert r.fviz_cluster(FITS[name](STATES)).data.index.equals(STATES.index)
    for name, rows in (("clara", 8), ("fanny", 20), ("hcut", 20)):
        assert len(r.fviz_silhouette(FITS[name](STATES), print_summary=False).data) == rows
    for name in ("agnes", "diana", "hkmeans", "hcut"):
        fit = FITS[name](STATES)
        assert len(r.fviz_dend(fit, k=3).data) == len(r.fviz_dend(r.as_hclust(fit), k=3).data)


def test_claras_trace_has_the_figures_of_rs(capsys):
    """R's trace of this call shows these objectives and, as "nbest", the rows of the first."""
    r.clara(r.datasets.load("USArrests")[:12], 2, samples=3, sampsize=5, trace=2)
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[-1] for line in lines[::3]] == ["44.4937", "44.4937", "49.7752"]
    assert lines[1:3] == ["  rows: 1 3 8 10 11", "  medoids: 1 11"]


def test_the_silhouette_of_some_of_claras_rows():
    x = r.datasets.load("USArrests")
    fit, chosen = r.clara(x, 3, sampsize=10), x.Murder > 9
    expected = r.silhouette(fit.clustering[chosen], r.dist(x[chosen])).sil_width
    for subset in (chosen[::-1], np.flatnonzero(chosen) + 1):
        assert r.silhouette(fit, subset=subset).sil_width.equals(expected)
    with pytest.raises(ValueError, match="from 1 to 50"):
        r.silhouette(fit, subset=[0, 1, 2])


@pytest.mark.parametrize("sampsize", [5, 26, 49])
def test_passing_over_samples_changes_nothing(sampsize):
    """A trace makes clara look at each sample in turn."""
    x, streams = r.datasets.load("USArrests") // 25, [r.RNG(1), r.RNG(1)]
    quick, each = (
        r.clara(x, 4, samples=300, sampsize=sampsize, rngR=True, rng=rng, trace=trace)
        for trace, rng in enumerate(streams)
    )
    r.assert_same(quick, each)
    assert streams[0].state.tolist() == streams[1].state.tolist()
