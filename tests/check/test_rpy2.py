"""rport against live R through rpy2: seeded random input, and every result both ways."""

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.check.verdicts import Verdict
from rport.check.verify import HOST
from scripts.fuzz import SCRIPTS, run_batch

pytestmark = pytest.mark.live

# The same call in R and in Python, for each class of result and each kind of table.
CALLS = {
    "scale(USArrests)": lambda x: x,
    "unname(x[, ])": lambda x: x.to_numpy(),
    "iris": lambda x: r.datasets.load("iris"),
    "mtcars": lambda x: r.datasets.load("mtcars"),
    "dist(x[1:9, ], 'minkowski', p = 1)": lambda x: r.dist(x[:9], "minkowski", p=1),
    "hclust(dist(x))": lambda x: r.hclust(r.dist(x)),
    "cutree(hclust(dist(x)), 2:3)": lambda x: r.cutree(r.hclust(r.dist(x)), [2, 3]),
    "kmeans(x, 3)": lambda x: r.kmeans(x, 3),
    "prcomp(x, scale. = TRUE)": lambda x: r.prcomp(x, scale=True),
    "summary(prcomp(x, scale. = TRUE))": lambda x: r.summary(r.prcomp(x, scale=True)),
    "cmdscale(dist(x[1:4, ]), eig = TRUE)": lambda x: r.cmdscale(r.dist(x[:4]), eig=True),
    "silhouette(rep(1:2, 25), dist(x))": lambda x: r.silhouette([1, 2] * 25, r.dist(x)),
    "summary(silhouette(pam(x, 3)))": lambda x: r.summary(r.silhouette(r.pam(x, 3))),
    "pam(x, 3)": lambda x: r.pam(x, 3),
    "summary(pam(x, 3))": lambda x: r.summary(r.pam(x, 3)),
    "clusGap(x, kmeans, 3, B = 4, verbose = FALSE)": lambda x: r.clusGap(x, r.kmeans, 3, B=4),
    "hcut(x, 3)": lambda x: r.hcut(x, 3),
    "eclust(x, 'kmeans', 3)": lambda x: r.eclust(x, "kmeans", 3),
    "eclust(x, 'hclust', 3, graph = FALSE)": lambda x: r.eclust(x, "hclust", 3, graph=False),
    "eclust(x, 'pam', 3, graph = FALSE)": lambda x: r.eclust(x, "pam", 3, graph=False),
    "pheatmap(x, silent = TRUE)": lambda x: r.pheatmap(x, silent=True),
    "table(a = c('é', 'b', 'b'))": lambda x: r.table(a=["é", "b", "b"]),
    "table(a = c(0, 1, 1), b = 1:3)": lambda x: r.table(a=[0, 1, 1], b=[1, 2, 3]),
    "summary(x[, 1])": lambda x: r.summary(x["Murder"]),
    "summary(iris)": lambda x: r.summary(r.datasets.load("iris")),
}


@pytest.fixture(scope="module")
def in_r():
    from rpy2 import robjects

    robjects.r("suppressMessages({ library(cluster); library(factoextra); library(pheatmap) })")
    robjects.r("pdf(NULL); x <- scale(USArrests)")

    def run(code, **values):
        for name, value in values.items():
            robjects.globalenv[name] = value
        return robjects.r(f"({code})")

    return run


@pytest.fixture
def x():
    r.set_seed(1)
    return r.scale(r.datasets.load("USArrests"))


@pytest.mark.parametrize("name", SCRIPTS)
def test_generated_calls(name, tmp_path):
    batch = run_batch(name, 20_000, 60, tmp_path, HOST)
    assert not [problem for _, problem in batch.problems]
    agreeing = sum(count for (_, verdict), count in batch.verdicts.items() if verdict.agrees)
    assert agreeing > 3 * batch.reasons.total()


@pytest.mark.parametrize("code", CALLS)
def test_every_class_both_ways(code, x, in_r, tmp_path):
    ours, path = CALLS[code](x), str(tmp_path / "a.rds")
    theirs = in_r(f"{{ set.seed(1); theirs <- {code}; saveRDS(theirs, path); theirs }}", path=path)
    for arrived in (r.from_r(theirs), r.readRDS(path)):
        assert type(arrived) is type(ours)
        r.assert_same(ours, arrived)

    r.saveRDS(ours, path)
    assert in_r("identical(ours, readRDS(path))", ours=r.to_r(ours))[0]
    r.assert_same(in_r("ours"), theirs)
    if code.startswith("pheatmap"):
        return  # Printing it would draw R's own picture, which cannot come from Python.
    printed = """local({
        if (is.list(ours) && !is.null(ours$call)) ours$call <- theirs$call
        if (!is.null(attr(ours, "call"))) attr(ours, "call") <- attr(theirs, "call")
        lapply(list(ours, theirs), function(each) capture.output(print(each)))
    })"""
    mine, other = in_r(printed)
    assert list(mine) == list(other)


def test_r_works_on_what_was_saved_here(x, in_r, tmp_path):
    tree, pca, fit = r.hclust(r.dist(x), "average"), r.prcomp(x, scale=True), r.kmeans(x, 3)
    saved = {"tree": tree, "pca": pca, "fit": fit, "pam": r.pam(x, 2), "hcut": r.hcut(x, 3)}
    r.saveRDS(saved | {"sil": r.silhouette(fit.cluster, r.dist(x))}, tmp_path / "a.rds")
    in_r("list2env(readRDS(path), saved <- new.env())", path=str(tmp_path / "a.rds"))
    drawn = in_r("""with(saved, {
        dev.control("enable")
        plot(pca); biplot(pca); plot(sil); plot(pam); plot(as.dendrogram(tree))
        print(fviz_cluster(fit, x)); print(fviz_silhouette(hcut, print.summary = FALSE))
        plot(tree); rect.hclust(tree, 3)
        length(recordPlot()[[1]])
    })""")
    assert drawn[0] > 3
    r.assert_same(r.cutree(tree, 4), in_r("cutree(saved$tree, 4)"))
    r.assert_same(r.fitted(fit), in_r("fitted(saved$fit)"))
    assert np.allclose(pca.x, r.from_r(in_r("predict(saved$pca, x)")), rtol=0, atol=1e-10)
    assert 'hclust(d = dist(x), method = "average")' in list(in_r("capture.output(saved$tree)"))


def test_what_r_saved_is_drawn_here(x, in_r):
    from matplotlib.figure import Figure

    ax = Figure().subplots()
    r.plot(r.from_r(in_r("hclust(dist(x))")), ax=ax)
    assert {text.get_text() for text in ax.texts} >= set(x.index)


def test_a_data_frame_with_gaps(in_r):
    table = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int64"),
            "x": [np.nan, 0.1],
            "yes": pd.array([None, True], "boolean"),
            "Año": ["서울", None],
            "kind": pd.Categorical([None, "b"], ["b", "a"], ordered=True),
        }
    )
    expected = """data.frame(n = c(1L, NA), x = c(NA, 0.1), yes = c(NA, TRUE), Año = c("서울", NA),
                             kind = ordered(c(NA, "b"), c("b", "a")))"""
    assert in_r(f"identical(ours, {expected})", ours=r.to_r(table))[0]


def test_verify_starts_both_from_one_state_and_leaves_it(x):
    assert r.verify(r.kmeans, x, 6, nstart=2, iter_max=20).verdict is Verdict.IDENTICAL
    assert r.runif(1) == r.runif(1, rng=r.RNG(1))
    own = r.RNG(3, "Rejection")
    assert r.verify(r.sample, 100, 5, rng=own).verdict is Verdict.IDENTICAL


def test_verify_sees_a_wrong_answer(x, monkeypatch):
    def dist(x):
        return real(x) * (1 + 2**-52)

    real = r.dist
    monkeypatch.setattr(r, "dist", dist)
    found = r.verify(r.dist, x)
    assert not found
    assert found.verdict is Verdict.DIFFERENT


def test_verify_survives_a_crash_in_r():
    found = r.verify(r.hclust, r.dist(np.arange(1, 10)) * 1e160, "ward.D2")
    assert not found
    assert "R died" in found.detail


def test_verify_takes_only_listed_functions(x):
    with pytest.raises(TypeError, match="saveRDS"):
        r.verify(r.saveRDS, x, "a.rds")
    with pytest.raises(TypeError, match="Python function"):
        r.verify(r.clusGap, x, lambda data, k: r.kmeans(data, k), 2, B=2)


def test_verify_does_not_take_rs_lack_of_an_argument_for_a_result():
    x = r.datasets.load("USArrests")
    for labels in ([1, 2] * 25, [1, 2]):
        assert r.verify(r.silhouette, labels, data=x).verdict == "not covered"
