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
    k, n, sizes = len(groups.sizes), len(groups.codes), groups.sizes
    to_others, least, means = np.full(k, NAN), np.zeros((k, k)), np.zeros((k, k))
    nearest = np.full((2, n), np.inf)
    order, edges = np.concatenate(members_of(groups)), np.append(0, sizes.cumsum())
    starts = np.append(0, (sizes * (n - edges[1:])).cumsum())
    listed = out if count == k else np.empty(starts[-1])

    def fill(span: tuple[int, int]) -> None:
        kernels.list_between(d, order, groups.codes, edges, starts, *span, listed)

    def summarise(span: tuple[int, int]) -> None:
        for own in range(*span):
            to_others[own] = kernels.mean_to_others(listed, edges, starts, own, nearest)
            table = listed[starts[own] : starts[own + 1]]
            runs = (edges[own + 1 :] - edges[own + 1]) * sizes[own]
            kernels.run_means(table, runs, means[own, own + 1 :])
            least[own, own + 1 :] = np.minimum.reduceat(table, runs[:-1])

    if k > 1:
        for_each(fill, spans(n, _CELLS_PER_PIECE // n), "distances")
        for_each(summarise, spans(k, k * _CELLS_PER_PIECE // n**2), "distances")
    if count < k:
        lengths = sizes[:count] * (edges[count] - edges[1:k])
        tables = [listed[start:][:length] for start, length in zip(starts, lengths, strict=False)]
        np.concatenate(tables, out=out)
    return Between(to_others, least + least.T, means + means.T, nearest.min(axis=0), nearest[0])
