"""The estimators and `predict` against scikit-learn's own, on synthetic data and on iris."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from cases import Case, Peer, table
from sklearn import cluster, decomposition, preprocessing

import rport as r
import rport.sklearn as ours
from rport._core import allow
from rport.check.bounds import Rules

FITTED_ROWS = 1000
NEAREST_IN_R = "{d <- apply(centres, 1, function(m) colSums((t(x) - m)^2)); max.col(-d, 'first')}"


def scaler(x: Any, target: float) -> Case:
    peer = Peer("StandardScaler", lambda: preprocessing.StandardScaler().fit_transform(x), target)
    return Case(lambda: ours.Scaler().fit_transform(x), "unname(scale(x)[, ])", {"x": x}, peer)


def pca(x: Any, target: float) -> Case:
    def fitted() -> r.PRComp:
        model = ours.PCA()
        model.fit_transform(x)
        return model.result_

    peer = Peer("PCA", lambda: decomposition.PCA(svd_solver="full").fit_transform(x), target)
    return Case(fitted, "prcomp(x)", {"x": x}, peer)


def kmeans(x: Any, target: float) -> Case:
    theirs = cluster.KMeans(8, init="random", n_init=10, random_state=1)
    return Case(
        lambda: ours.KMeans(8, nstart=10, random_state=1).fit(x).result_,
        "kmeans(x, 8, nstart = 10)",
        {"x": x},
        Peer("KMeans, early stop", lambda: theirs.fit(x), target),
    )


def hclust(x: Any, target: float) -> Case:
    return Case(
        lambda: ours.HClust(8, "ward.D2").fit_predict(x) + 1,
        "unname(cutree(hclust(dist(x), 'ward.D2'), 8))",
        {"x": x},
        Peer("AgglomerativeClustering", lambda: cluster.AgglomerativeClustering(8).fit(x), target),
    )


def pam(x: Any, _: float) -> Case:
    in_r = "unname(pam(x, 8)$clustering)"
    return Case(lambda: ours.PAM(8).fit_predict(x) + 1, in_r, {"x": x})


def nearest_centre(x: Any, target: float) -> Case:
    model = ours.KMeans(8, random_state=1).fit(x[:FITTED_ROWS])
    theirs = cluster.KMeans(8, random_state=1).fit(x[:FITTED_ROWS])
    inputs = {"x": x, "centres": model.cluster_centers_}
    peer = Peer("KMeans", lambda: theirs.predict(x), target)
    return Case(lambda: model.predict(x) + 1, NEAREST_IN_R, inputs, peer)


def scores(x: Any, target: float) -> Case:
    model = ours.PCA(3).fit(x[:FITTED_ROWS])
    theirs = decomposition.PCA(3).fit(x[:FITTED_ROWS])
    return Case(
        lambda: np.asarray(model.transform(x)),
        "unname(predict(fit, x))",
        {"x": x, "fit": model.result_},
        Peer("PCA", lambda: theirs.transform(x), target),
        rules=Rules((allow.sums(),)),
    )


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""

    def made(make: Any, kind: str, n: int, p: int, target: float) -> Case:
        return make(table(kind, n, p, frame=True), target)

    for title, make, n, p in (
        ("Scaler.fit_transform", scaler, 300_000, 30),
        ("PCA.fit_transform", pca, 100_000, 80),
        ("PCA.transform", scores, 300_000, 30),
        ("KMeans.fit", kmeans, 50_000, 15),
        ("KMeans.predict", nearest_centre, 300_000, 30),
        ("HClust.fit_predict", hclust, 6000, 12),
        ("PAM.fit_predict", pam, 2500, 12),
    ):
        yield f"{title}, {n:,} x {p} clustered frame", partial(made, make, "clustered", n, p, 2)
        yield f"{title}, iris frame", partial(made, make, "iris", 150, 4, 1)
