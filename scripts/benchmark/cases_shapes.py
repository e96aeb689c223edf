"""`hclust` at middling sizes and from data, and `kmeans` on wide data against its early stop."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import fastcluster
from cases import LINKAGES, Case, Peer, hclust, table
from sklearn.cluster import KMeans

import rport as r

STARTS = 10


def hclust_from_data(x: Any, method: str) -> Case:
    peer = Peer("linkage_vector", lambda: fastcluster.linkage_vector(x, LINKAGES[method]), 1.5)
    in_r = f"hclust(dist(x), '{method}')"
    return Case(lambda: r.hclust(data=x, method=method), in_r, {"x": x}, peer)


def wide_kmeans(x: Any, k: int) -> Case:
    model = partial(KMeans, k, init="random", n_init=STARTS, random_state=1)
    return Case(
        lambda: r.kmeans(x, k, nstart=STARTS),
        f"kmeans(x, {k}, nstart = {STARTS})",
        {"x": x},
        Peer("KMeans, early stop", lambda: model().fit(x), 2),
    )


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""

    def case(title: str, make: Any, kind: str, n: int, p: int, **how: Any) -> Any:
        return f"{title}, {n:,} x {p:,} {kind}", lambda: make(table(kind, n, p, False), **how)

    for n, target in ((500, 1), (2000, 2)):
        for method in ("single", "complete", "average", "ward.D2", "centroid"):
            yield case(f"hclust {method}", hclust, "shapeless", n, 10, method=method, target=target)
        for method in ("single", "average"):
            yield case(f"hclust {method}", hclust, "tied", n, 4, method=method, target=target)
    yield case("hclust single", hclust, "clustered", 5000, 10, method="single")
    yield case("hclust single", hclust, "tied", 5000, 4, method="single")
    for method in ("single", "ward.D2"):
        yield case(
            f"hclust data= {method}", hclust_from_data, "shapeless", 20_000, 5, method=method
        )
    for kind in ("shapeless", "clustered"):
        for n, p, k in ((10_000, 50, 6), (10_000, 50, 50), (4000, 200, 20), (2000, 1000, 10)):
            yield case(f"kmeans k = {k}", wide_kmeans, kind, n, p, k=k)
