"""The calls that the benchmark times, on synthetic data and on iris."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import fastcluster
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import euclidean_distances, silhouette_samples

import rport as r
from rport._core import allow
from rport.check.bounds import Rules

LINKAGES = {
    "single": "single",
    "complete": "complete",
    "average": "average",
    "mcquitty": "weighted",
    "ward.D": "ward",
    "ward.D2": "ward",
    "centroid": "centroid",
    "median": "median",
}
METRICS = {
    "euclidean": "euclidean",
    "manhattan": "cityblock",
    "maximum": "chebyshev",
    "canberra": "canberra",
    "binary": "jaccard",
    "minkowski": "minkowski",
}


class Peer(NamedTuple):
    name: str
    call: Callable[[], Any]
    target: float | None = None


@dataclass
class Case:
    """`in_r` is R's call on `inputs`. A shortcut is quicker than the peer, with another answer."""

    ours: Callable[[], Any]
    in_r: str
    inputs: dict[str, Any] = field(default_factory=dict)
    peer: Peer | None = None
    shortcut: Peer | None = None
    r_target: float | None = None
    rules: Rules | None = field(default_factory=Rules)  # None where there is no value to compare.


def table(kind: str, n: int, p: int, frame: bool) -> Any:
    if kind == "iris":
        values = np.ascontiguousarray(r.datasets.load("iris").iloc[:, :4])
    else:
        rng = np.random.default_rng([n, p])
        values = rng.normal(size=(n, p))
        if kind == "tied":
            values = rng.integers(0, 5, (n, p)).astype(float)
        elif kind == "clustered":
            values += 3 * rng.normal(size=(8, p))[rng.integers(8, size=n)]
    return pd.DataFrame(values).add_prefix("v") if frame else values


def scale(x: Any, target: float = 2) -> Case:
    peer = Peer("numpy", lambda: (x - x.mean(axis=0)) / x.std(axis=0, ddof=1), target)
    if isinstance(x, pd.DataFrame):
        peer = peer._replace(name="pandas")
    return Case(lambda: r.scale(x), "scale(x)", {"x": x}, peer)


def dist(x: Any, method: str = "euclidean", target: float = 4) -> Case:
    power = {"p": 3} if method == "minkowski" else {}
    peer = Peer("pdist", lambda: pdist(x, METRICS[method], **power), target)
    product = Peer("by product", lambda: euclidean_distances(x)) if method == "euclidean" else None
    in_r = f"dist(x, '{method}', p = 3)"
    return Case(lambda: r.dist(x, method, **power), in_r, {"x": x}, peer, product)


def hclust(x: Any, method: str = "complete", target: float = 2) -> Case:
    d = r.dist(x)
    peer = Peer("fastcluster", lambda: fastcluster.linkage(d.values, LINKAGES[method]), target)
    return Case(lambda: r.hclust(d, method), f"hclust(d, '{method}')", {"d": d}, peer)


def cutree(x: Any, target: float = 2) -> Case:
    tree, ks = r.hclust(data=x), range(2, 21)
    linkage = tree.to_linkage()
    peer = Peer("fcluster", lambda: [fcluster(linkage, k, "maxclust") for k in ks], target)
    return Case(lambda: r.cutree(tree, ks), "cutree(tree, 2:20)", {"tree": tree}, peer)


def kmeans(x: Any, k: int = 8, starts: int = 10, target: float = 2, r_target: float = 6) -> Case:
    model = partial(KMeans, k, init="random", n_init=starts, random_state=1)
    return Case(
        lambda: r.kmeans(x, k, nstart=starts),
        f"kmeans(x, {k}, nstart = {starts})",
        {"x": x},
        Peer("KMeans", lambda: model(tol=0).fit(x), target),
        Peer("early stop", lambda: model().fit(x)),
        r_target,
    )


def prcomp(x: Any, target: float | None = 3) -> Case:
    peer = Peer("PCA", lambda: PCA(svd_solver="full").fit_transform(x), target)
    covariance = Peer("by covariance", lambda: PCA(svd_solver="covariance_eigh").fit_transform(x))
    tall = x.shape[0] > x.shape[1]
    return Case(lambda: r.prcomp(x), "prcomp(x)", {"x": x}, peer, covariance if tall else None)


def silhouette(x: Any, stored: bool = True, target: float = 4) -> Case:
    labels = r.kmeans(x, 5, iter_max=100, rng=r.RNG(1)).cluster.to_numpy()
    return Case(
        lambda: r.silhouette(labels, r.dist(x)) if stored else r.silhouette(labels, data=x),
        "silhouette(labels, dist(x))",
        {"x": x, "labels": labels},
        Peer("silhouette_samples", lambda: silhouette_samples(x, labels), target),
    )


def pam(x: Any) -> Case:
    return Case(lambda: r.pam(x, 8), "pam(x, 8)", {"x": x}, r_target=3)


def gap(x: Any) -> Case:
    in_r = "clusGap(x, kmeans, 8, B = 30, nstart = 10, verbose = FALSE)"
    return Case(lambda: r.clusGap(x, r.kmeans, 8, B=30, nstart=10), in_r, {"x": x}, r_target=3)


def nbclust(x: Any, method: str) -> Case:
    return Case(
        lambda: r.fviz_nbclust(x, r.kmeans, method, nstart=10).data["y"].to_numpy(),
        f"fviz_nbclust(x, kmeans, '{method}', nstart = 10)$data$y",
        {"x": x},
        r_target=3,
        rules=Rules((allow.sums(),)),  # As `rport check` judges this plot.
    )


def cmdscale(x: Any, method: str = "euclidean") -> Case:
    d = r.dist(x, method)
    return Case(lambda: r.cmdscale(d, eig=True), "cmdscale(d, eig = TRUE)", {"d": d}, r_target=3)


def cophenetic(x: Any) -> Case:
    tree = r.hclust(data=x, method="average")
    return Case(lambda: r.cophenetic(tree), "cophenetic(tree)", {"tree": tree}, r_target=3)


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""

    def case(
        title: str, make: Any, kind: str, n: int, p: int, frame: bool = False, **how: Any
    ) -> Any:
        shape = "iris" if kind == "iris" else f"{n:,} x {p:,} {kind}"
        full = f"{title}, {shape}{' frame' if frame else ''}"
        return full, lambda: make(table(kind, n, p, frame), **how)

    yield case("scale", scale, "shapeless", 1_000_000, 20)
    yield case("scale", scale, "shapeless", 1_000_000, 20, True)
    yield case("scale", scale, "shapeless", 500, 20_000)
    yield case("dist", dist, "shapeless", 10_000, 4)
    yield case("dist", dist, "tied", 5000, 50, True)
    yield case("dist", dist, "shapeless", 2000, 2000)
    yield case("dist", dist, "shapeless", 64, 6830, target=2)
    for method in list(METRICS)[1:]:
        kind = "tied" if method == "binary" else "shapeless"
        yield case(f"dist {method}", dist, kind, 3000, 50, method=method)
    for kind, p in (("shapeless", 10), ("tied", 4)):
        for method in LINKAGES:
            yield case(f"hclust {method}", hclust, kind, 10_000, p, method=method)
    yield case("hclust average", hclust, "clustered", 2000, 200, method="average")
    yield case("cutree 19 k", cutree, "shapeless", 10_000, 4)
    yield case("kmeans", kmeans, "clustered", 100_000, 10)
    yield case("kmeans", kmeans, "shapeless", 100_000, 10, True)
    yield case("kmeans", kmeans, "tied", 20_000, 6)
    yield case("kmeans", kmeans, "clustered", 300, 3000)
    yield case("prcomp", prcomp, "shapeless", 200_000, 50)
    yield case("prcomp", prcomp, "clustered", 200_000, 50, True)
    yield case("prcomp", prcomp, "shapeless", 5000, 1000, target=2)
    yield case("prcomp", prcomp, "shapeless", 64, 6830, target=None)
    yield case("prcomp", prcomp, "clustered", 500, 20_000, target=None)
    yield case("silhouette with dist", silhouette, "clustered", 10_000, 10)
    yield case("silhouette data=", silhouette, "shapeless", 10_000, 10, True, stored=False)
    yield case("pam", pam, "clustered", 3000, 10)
    yield case("pam", pam, "shapeless", 2000, 4, True)
    yield case("clusGap", gap, "clustered", 500, 4)
    yield case("fviz_nbclust wss", nbclust, "clustered", 3000, 10, method="wss")
    yield case("fviz_nbclust silhouette", nbclust, "shapeless", 3000, 10, method="silhouette")
    yield case("cmdscale", cmdscale, "clustered", 2000, 10)
    yield case("cmdscale manhattan", cmdscale, "shapeless", 2000, 10, method="manhattan")
    yield case("cophenetic", cophenetic, "shapeless", 4000, 4)
    for frame in (False, True):
        for make in (scale, dist, hclust, cutree, prcomp, silhouette):
            yield case(make.__name__, make, "iris", 150, 4, frame, target=1)
        yield case("kmeans", kmeans, "iris", 150, 4, frame, k=3, starts=25, target=1, r_target=1)
