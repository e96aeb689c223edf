"""The calls that judge a clustering, which the benchmark times on synthetic data."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from cases import Case, Peer, table
from sklearn.metrics import adjusted_rand_score

import rport as r

TIMES_R = 5
TIMES_PEER = 2


def _on_distances(function: Callable[..., object], in_r: str, n: int, k: int) -> Case:
    d = r.dist(table("clustered", n, 10, frame=False))
    labels = np.asarray(r.cutree(r.hclust(d, "ward.D2"), k))
    inputs = {"d": d, "labels": labels}
    return Case(partial(function, d, labels), f"{in_r}(d, labels)", inputs, r_target=TIMES_R)


def _adjusted_rand(n: int, k: int) -> Case:
    x, y = np.random.default_rng(n).integers(1, k + 1, (2, n))
    peer = Peer("scikit-learn", partial(adjusted_rand_score, x, y), TIMES_PEER)
    in_r = "mclust::adjustedRandIndex(x, y)"
    return Case(partial(r.adjustedRandIndex, x, y), in_r, {"x": x, "y": y}, peer, r_target=TIMES_R)


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""
    stats = partial(_on_distances, r.cluster_stats, "fpc::cluster.stats", 2000, 8)
    yield "cluster_stats, 2,000 rows, 8 clusters", stats
    yield "dunn, 3,000 rows, 8 clusters", partial(_on_distances, r.dunn, "clValid::dunn", 3000, 8)
    yield "adjustedRandIndex, 5,000,000 labels, 10 clusters", partial(_adjusted_rand, 5 * 10**6, 10)
