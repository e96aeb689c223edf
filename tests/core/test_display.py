"""A result shows briefly in a REPL and in a notebook, and prints in full."""

import numpy as np
import pandas as pd
import pytest

import rport as r

MARKUP = "<img src=x onerror=alert(1)>$a$"
X = pd.DataFrame(np.random.default_rng(1).normal(size=(1100, 30))).add_prefix(MARKUP * 20)
X.index = [f"{MARKUP}{'é' * 300}{i}" for i in range(len(X))]
RESULTS = {
    "dist": lambda: r.dist(X),
    "kmeans": lambda: r.kmeans(X, 40, iter_max=50, rng=r.RNG(1)),
    "prcomp": lambda: r.summary(r.prcomp(X)),
    "pam": lambda: r.summary(r.pam(X[:300], 3, keep_diss=True)),
    "hclust": lambda: r.hclust(r.dist(X)),
    "dendrogram": lambda: r.as_dendrogram(r.hclust(r.dist(X))),
    "silhouette": lambda: r.silhouette(np.arange(len(X)) % 3, r.dist(X)),
    "table": lambda: r.table(X.index),
    "cross table": lambda: r.table(X.index, np.arange(len(X)) % 50),
    "summary": lambda: r.summary(X),
    "PCA": lambda: r.PCA(X, graph=False),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_large_result_shows_briefly_and_its_labels_stay_text(name):
    result = RESULTS[name]()
    page, text = result._repr_html_(), repr(result)
    assert len(page.encode()) < 50_000
    assert "<img" not in page
    assert "<table" in page or "<pre" in page
    assert len(text) < 13_000


def test_print_is_not_cut_and_a_small_result_is_whole():
    km = r.kmeans(X.to_numpy(), 3, iter_max=50, rng=r.RNG(1))
    assert "omitted" in repr(km)
    assert "omitted" not in str(km) == f"{km}"
    small = r.kmeans(r.datasets.load("USArrests"), 3, rng=r.RNG(1))
    assert repr(small) == str(small)


def test_the_corner_of_a_dist_is_its_own():
    d = r.dist(r.datasets.load("USArrests"))
    corner = d.shown_parts()["the first distances"]
    assert np.array_equal(corner, r.as_matrix(d).loc[corner.index, corner.columns])
