"""Correlations, scaling and principal components of wide, square and long synthetic tables."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from cases import Case, Peer, prcomp, scale, table
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import rport as r


def cor(x: np.ndarray) -> Case:
    inexact = Peer("corrcoef", lambda: np.corrcoef(x, rowvar=False), 0.5)
    return Case(lambda: r.cor(x), "cor(x)", {"x": x}, shortcut=inexact)


def pearson_distances(x: np.ndarray) -> Case:
    peer = Peer("pdist", lambda: pdist(x, "correlation"), 2)
    return Case(lambda: r.get_dist(x, "pearson"), "get_dist(x, 'pearson')", {"x": x}, peer)


def leading_components(x: np.ndarray) -> Case:
    model = PCA(20, svd_solver="covariance_eigh")
    shortcut = Peer("by covariance", lambda: model.fit_transform(x), 1)
    return Case(lambda: r.prcomp(x, rank=20), "prcomp(x, rank. = 20)", {"x": x}, shortcut=shortcut)


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    def case(
        title: str, make: Callable[[np.ndarray], Case], n: int, p: int
    ) -> tuple[str, Callable[[], Case]]:
        return f"{title}, {n:,} x {p:,} shapeless", lambda: make(table("shapeless", n, p, False))

    yield case("cor", cor, 200, 3000)
    yield case("cor", cor, 100_000, 50)
    yield case("get_dist pearson", pearson_distances, 4000, 100)
    yield case("scale", partial(scale, target=2.5), 300, 30_000)
    yield case("scale", partial(scale, target=1), 5_000_000, 1)
    yield case("prcomp", partial(prcomp, target=2.5), 6000, 700)
    yield case("prcomp", partial(prcomp, target=1.5), 2000, 2000)
    yield case("prcomp rank 20", leading_components, 10_000, 2000)
