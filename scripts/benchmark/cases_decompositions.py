"""princomp, svd, eigen, mahalanobis and FactoMineR, on synthetic data."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from cases import Case, Peer, table

import rport as r
from rport._core.registry import r_functions
from rport.check.bounds import Rules

_TIMES_R = 5


def princomp(x: Any) -> Case:
    return Case(lambda: r.princomp(x), "princomp(x)", {"x": x}, r_target=_TIMES_R)


def svd(x: Any) -> Case:
    peer = Peer("numpy", lambda: np.linalg.svd(x, full_matrices=False), 2)
    return Case(lambda: r.svd(x), "svd(x)", {"x": x}, peer, r_target=_TIMES_R)


def eigen(x: Any) -> Case:
    s = r.cov(x).to_numpy()
    peer = Peer("numpy", lambda: np.linalg.eigh(s), 2)
    return Case(lambda: r.eigen(s), "eigen(s)", {"s": s}, peer, r_target=_TIMES_R)


def _rules(function: str) -> Rules:
    """As `rport check` judges the function."""
    return Rules(tuple(r_functions()[function].allows))


def mahalanobis(x: Any) -> Case:
    given = {"x": x, "center": x.mean(axis=0), "cov": np.cov(x.T)}
    in_r = "mahalanobis(x, center, cov)"
    rules = _rules("stats::mahalanobis")
    return Case(lambda: r.mahalanobis(**given), in_r, given, r_target=_TIMES_R, rules=rules)


def pca(x: Any) -> Case:
    in_r = "FactoMineR::PCA(x, graph = FALSE)"
    return Case(lambda: r.PCA(x, graph=False), in_r, {"x": x}, r_target=_TIMES_R)


def hcpc(x: Any) -> Case:
    fit = r.PCA(x, graph=False)
    in_r = "FactoMineR::HCPC(fit, -1, graph = FALSE)"
    ours, rules = partial(r.HCPC, fit, -1, graph=False), _rules("FactoMineR::HCPC")
    return Case(ours, in_r, {"fit": fit}, r_target=_TIMES_R, rules=rules)


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""

    def made(make: Callable[[Any], Case], n: int, p: int, frame: bool) -> Case:
        return make(table("clustered", n, p, frame))

    for title, make, n, p in (
        ("princomp", princomp, 200_000, 50),
        ("svd", svd, 200_000, 50),
        ("svd", svd, 1000, 800),
        ("eigen of covariances", eigen, 1500, 1000),
        ("mahalanobis", mahalanobis, 500_000, 20),
        ("PCA", pca, 100_000, 30),
        ("HCPC", hcpc, 3000, 10),
    ):
        frame = make in (pca, hcpc)
        yield (
            f"{title}, {n:,} x {p:,} clustered{' frame' * frame}",
            partial(made, make, n, p, frame),
        )
