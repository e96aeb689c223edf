"""The distances of a clustering, sorted into those within and those between clusters.

Sums depend on their order. Experiments with distances that cancel show R's: cluster after cluster,
and for a pair of clusters, the rows of the first run fastest.
"""

from dataclasses import dataclass

import numpy as np

from rport._core.inputs import frozen
from rport._core.nan import NAN
from rport._core.types import Floats, Ints
from rport._kernels import validation as kernels
from rport._runtime.threads import checkpoint, for_each, spans
from rport.base.mean import mean_of, median_of
from rport.cluster.groups import Groups
from rport.stats.distances import Dist
from rport.stats.hclust import hclust

_CELLS_PER_PIECE = 2**20


@dataclass
class Within:
    """A value for each cluster. A cluster of one has no diameter, mean or median."""

    diameter: Floats
    mean: Floats
    median: Floats
    squares: Floats
    widest_gap: Floats


@dataclass
class Between:
    """How each cluster lies to the others."""

    mean_to_others: Floats
    least: Floats
    """A row and a column for each cluster, as in `mean`."""
    mean: Floats
    nearest: Floats
    """For each observation, cluster by cluster: the least distance to another cluster."""
    nearest_but_noise: Floats


def members_of(groups: Groups) -> list[Ints]:
    """The rows of each cluster, in rising order."""
    return np.split(np.argsort(groups.codes, kind="stable"), groups.sizes.cumsum()[:-1])


def among(d: Floats, n: int, members: Ints) -> Floats:
    """The vector of distances among some of the rows."""
    size = len(members)
    out = np.empty(size * (size - 1) // 2)
    pieces = spans(size, _CELLS_PER_PIECE // size)
    for_each(lambda span: kernels.gather_within(d, n, members, *span, out), pieces, "distances")
    return frozen(out)


def measure_within(d: Floats, groups: Groups, count: int, gaps: bool, out: Floats) -> Within:
    """Summarise each cluster, and list the distances within the first `count` in `out`."""
    k, n, filled = len(groups.sizes), len(groups.codes), 0
    found = Within(*(np.full(k, lone) for lone in (np.nan, NAN, np.nan, 0.0, 0.0)))
    for cluster, members in enumerate(members_of(groups)):
        checkpoint()
        if len(members) == 1:
            continue
        distances = among(d, n, members)
        found.diameter[cluster] = distances.max()
        found.mean[cluster] = mean_of(distances)
        found.median[cluster] = median_of(distances)
        found.squares[cluster] = kernels.sum_of_squares(distances)
        if cluster < count:
            out[filled : filled + len(distances)] = distances
            filled += len(distances)
            if gaps:  # Single linkage merges along the minimum spanning tree.
                tree = hclust(Dist(distances, len(members)), "single")
                found.widest_gap[cluster] = tree.height.max()
    return found


def measure_between(d: Floats, groups: Groups, count: int, out: Floats) -> Between:
    """Compare all clusters, and list the distances between the first `count` in `out`."""
    k, n, filled = len(groups.sizes), len(groups.codes), 0
    found = Between(np.full(k, NAN), np.zeros((k, k)), np.zeros((k, k)), *np.full((2, n), np.inf))
    if k == 1:
        return found
    by_cluster = np.concatenate(members_of(groups))
    edges = np.append(0, groups.sizes.cumsum())
    for cluster, size in enumerate(groups.sizes):
        checkpoint()
        own = slice(edges[cluster], edges[cluster + 1])
        table = _from_others(d, n, by_cluster[own], np.delete(by_cluster, own))
        distances = table.reshape(-1)
        found.mean_to_others[cluster] = mean_of(distances)
        found.nearest[own] = table.min(axis=0)

        later = slice(cluster + 1, k)
        later_edges = (edges[cluster + 1 :] - size) * size
        kernels.run_means(distances, later_edges, found.mean[cluster, later])
        found.least[cluster, later] = np.minimum.reduceat(distances, later_edges[:-1])
        found.mean[later, cluster] = found.mean[cluster, later]
        found.least[later, cluster] = found.least[cluster, later]

        if cluster < count:
            clustered = table[: edges[count] - size]
            if count < k:
                found.nearest_but_noise[own] = clustered.min(axis=0, initial=np.inf)
            unlisted = clustered[own.start :].reshape(-1)
            out[filled : filled + len(unlisted)] = unlisted
            filled += len(unlisted)
    return found


def _from_others(d: Floats, n: int, members: Ints, others: Ints) -> Floats:
    """A row for each of the `others`, and a column for each of the `members`."""
    out = np.empty((len(others), len(members)))
    for_each(
        lambda span: kernels.gather_between(d, n, members, others, *span, out),
        spans(len(others), _CELLS_PER_PIECE // len(members)),
        "distances",
    )
    return frozen(out)
