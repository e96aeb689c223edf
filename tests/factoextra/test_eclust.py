import copy
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport._core.result import Result
from rport.cluster.sweep import sweep
from rport.factoextra._algorithms import PARTITIONERS, TREE_BUILDERS, TreeBuilder
from rport.generics import Partition, as_partition

STATES = r.scale(r.datasets.load("USArrests"))
FLOWERS = r.scale(r.datasets.load("iris").iloc[:, :4])
METHODS = ("kmeans", "pam", "hclust")


def labels(fit):
    return fit.clustering if isinstance(fit, r.PAM) else fit.cluster


def test_the_iris_tutorial_prints_its_table_under_the_old_sampler(capsys):
    with pytest.warns(r.RWarning, match="Rounding"):
        old = r.RNG(1, "Rounding")
    fit = r.eclust(FLOWERS, "kmeans", k=3, nstart=25, rng=old)
    r.fviz_silhouette(fit)
    assert capsys.readouterr().out == (
        "  cluster size ave.sil.width\n"
        "1       1   50          0.64\n"
        "2       2   47          0.35\n"
        "3       3   53          0.39\n"
    )
    with r.options(width=75):
        text = str(fit)
    assert text.startswith("K-means clustering with 3 clusters of sizes 50, 47, 53\n")
    assert text.endswith(
        "Available components:\n\n"
        ' [1] "cluster"      "centers"      "totss"        "withinss"    \n'
        ' [5] "tot.withinss" "betweenss"    "size"         "iter"        \n'
        ' [9] "ifault"       "clust_plot"   "silinfo"      "nbclust"     \n'
        '[13] "data"        '
    )


@pytest.mark.parametrize("k", [6, None, 51])
def test_the_callers_stream_is_neither_used_nor_moved(k):
    sizes = []
    for seed in (1, 2):
        r.set_seed(seed)
        try:
            sizes.append(r.eclust(STATES, k=k, nboot=3, graph=False).size.tolist())
        except ValueError:
            sizes.append("more clusters than rows")
        assert r.runif(2).tolist() == r.runif(2, rng=r.RNG(seed)).tolist()
    assert sizes[0] == sizes[1]


@pytest.mark.parametrize(
    ("method", "kind"), [("kmeans", r.KMeans), ("pam", r.PAM), ("hclust", r.HClust)]
)
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda fit: pickle.loads(pickle.dumps(fit))])
def test_results_survive_copying_with_their_plot(method, kind, clone, tmp_path):
    fit = r.eclust(STATES, method, nboot=3, k_max=4, gap_maxSE={"method": "globalmax"})
    twin = clone(fit)
    assert isinstance(twin, kind)
    assert r.attr(twin, "class")[-1] == "eclust"
    assert (str(twin), r.names(twin)) == (str(fit), r.names(fit))
    pd.testing.assert_frame_equal(twin.silinfo.widths, fit.silinfo.widths)
    pd.testing.assert_frame_equal(twin.gap_stat.Tab, fit.gap_stat.Tab)
    if method != "hclust":
        for name, each in (("fit", fit), ("twin", twin)):
            each.clust_plot.save(tmp_path / f"{name}.png", verbose=False)
        assert (tmp_path / "twin.png").read_bytes() == (tmp_path / "fit.png").read_bytes()


def test_results_work_where_their_parents_do():
    tree, means, medoids = (r.eclust(STATES, each, 3) for each in ("hclust", "kmeans", "pam"))
    assert r.cutree(tree, 3).equals(tree.cluster)
    assert r.fitted(means).shape == STATES.shape
    np.testing.assert_array_equal(r.silhouette(medoids), medoids.silinfo.widths.astype(float))
    assert "Average silhouette width per cluster" in str(r.summary(medoids))


def test_without_a_graph_no_plotting_library_is_imported():
    program = """
import sys, rport as r
x = r.datasets.load("USArrests")
for method in ("kmeans", "pam", "hclust"):
    str(r.eclust(x, method, nboot=2, k_max=3, graph=False))
r.hcut(x, hc_metric="spearman")
print([name for name in ("matplotlib", "plotnine", "mizani") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr


@pytest.mark.parametrize(("method", "title"), [("pam", "Cluster plot"), ("hclust", "Dendrogram")])
def test_the_graph_shows_in_a_notebook_and_opens_no_figure_in_a_script(method, title, monkeypatch):
    import ipykernel  # noqa: F401  Importing it does not make a script a notebook.
    from matplotlib import pyplot

    shown, before = [], pyplot.get_fignums()
    monkeypatch.setattr("IPython.display.display", shown.append)
    r.eclust(STATES, method, 2)
    assert pyplot.get_fignums() == before
    assert shown == []
    monkeypatch.setattr("rport.factoextra._results.in_notebook", lambda: True)
    r.eclust(STATES, method, 2, graph=False)
    r.eclust(STATES, method, 2)
    assert [title in each.labels.title for each in shown] == [True]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("form", [pd.DataFrame.copy, np.array])
def test_the_kept_data_are_a_copy(method, form):
    x = form(STATES)
    fit = r.eclust(x, method, 2, graph=False)
    fit.data.iloc[0, 0] = 99
    assert fit.data.iloc[0, 0] == 99
    np.testing.assert_array_equal(x, STATES)


@pytest.mark.parametrize("method", ["pam", "hclust"])
def test_distances_give_the_clustering_of_their_observations(method):
    direct, given = (r.eclust(x, method, 4, graph=False) for x in (STATES, r.dist(STATES)))
    assert labels(given).equals(labels(direct))
    assert given.silinfo.avg_width == direct.silinfo.avg_width


def test_one_cluster_has_no_silhouette():
    cut = r.hcut(STATES, 1)
    assert cut.size.tolist() == [50]
    assert "silinfo" not in r.names(cut)


def test_minkowskis_power_reaches_the_tree():
    by_power = r.hcut(STATES, hc_metric="minkowski", p=1)
    np.testing.assert_array_equal(by_power.height, r.hcut(STATES, hc_metric="manhattan").height)


@pytest.mark.parametrize("seed", range(5))
def test_one_tree_for_all_k_gives_each_cuts_labels(seed):
    x = np.random.default_rng(seed).integers(0, 4, (25, 3)) + np.eye(25, 3)
    options = {"hc_method": "average", "hc_metric": "manhattan", "stand": True}
    for k, found in zip([2, 5, 9], sweep(x, r.hcut, [2, 5, 9], options), strict=True):
        np.testing.assert_array_equal(found, r.hcut(x, k, **options).cluster)


@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
def test_correlation_distances_see_only_a_rows_shape(method):
    row = np.array([3.0, 1, 4, 1.5, 9])
    d = r.get_dist([row, 10 * row + 5, -row], method)
    np.testing.assert_allclose(d.values, [0, 2, 2], atol=1e-15)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: r.get_dist(STATES.mul(STATES.index != "Ohio", axis=0), "pearson"), "row 'Ohio'"),
        (lambda: r.hcut(STATES, nstart=25), "`nstart`"),
        (lambda: r.hcut(r.dist(STATES), stand=True), "`stand`"),
        (lambda: r.hcut(r.dist(STATES), hc_metric="pearson"), "`hc_metric`"),
        (lambda: r.eclust(STATES, k=2, hc_metric="pearson", graph=False), "`hc_metric`"),
    ],
)
def test_warnings_name_their_cause(call, named):
    with pytest.warns(r.RWarning, match=named) as caught:
        call()
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.parametrize(
    ("call", "error", "named"),
    [
        (lambda: r.hcut(STATES, method="single"), r.RefusedError, "hc_method"),
        (lambda: r.hcut(STATES, 50), ValueError, "below the 50"),
        (lambda: r.hcut(STATES, hc_metric="pear"), ValueError, "hc_metric.*'kendall'"),
        (lambda: r.hcut(STATES, hc_func="mona"), ValueError, "hc_func.*diana"),
        (lambda: r.hcut(STATES, hc_func="agnes", hc_method="median"), ValueError, "hc_method"),
        (lambda: r.eclust(r.dist(STATES), "hclust"), r.RefusedError, "distances"),
        (lambda: r.eclust(r.datasets.load("iris"), k=2), (TypeError, ValueError), "Species"),
        (lambda: r.eclust(STATES, nboot=2, gap_maxSE={"rule": 1}), TypeError, "gap_maxSE"),
        (lambda: r.eclust(STATES.assign(same=1), k=2), ValueError, "(?s)same.*graph=False"),
    ],
)
def test_errors_name_their_cause(call, error, named):
    with pytest.raises(error, match=named):
        call()


@pytest.mark.parametrize("method", ["kmeans", "pam", "hclust"])
def test_str_shows_the_neighbors_as_r_does(method, capsys):
    r.str(r.eclust(r.datasets.load("USArrests"), method, k=3, graph=False))
    assert "$ neighbor : num [1:50]" in capsys.readouterr().out


class Wrapped(Result):
    """A result that factoextra knows only through the adapters."""

    r_class = ("wrapped",)


class WrappedTree(Wrapped):
    pass


class WrappedPartition(Wrapped):
    pass


r.as_hclust.register(WrappedTree)(lambda x: x["tree"])
as_partition.register(WrappedPartition)(lambda x, name="x": Partition(x["groups"]))


@pytest.mark.parametrize(("name", "twin"), [("fanny", "pam"), ("agnes", "hclust")])
def test_a_new_algorithm_needs_only_its_entry(name, twin, monkeypatch):
    def partition(x, k):
        return WrappedPartition(_added=(("groups", r.pam(x, k).clustering),))

    def build(d, method):
        return WrappedTree(_added=(("tree", r.hclust(d, method)),))

    monkeypatch.setitem(PARTITIONERS, "fanny", partition)
    monkeypatch.setitem(TREE_BUILDERS, "agnes", TreeBuilder(build, "build(x)"))
    ours, known = (r.eclust(STATES, algorithm, 3) for algorithm in (name, twin))
    assert (ours.r_class[0], ours.r_class[-1], ours.nbclust) == ("wrapped", "eclust", 3)
    for plot in [r.fviz_cluster, r.fviz_silhouette] + [r.fviz_dend] * (twin == "hclust"):
        assert plot(ours).data.equals(plot(known).data)
