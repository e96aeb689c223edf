"""The list that fpc's ``cluster.stats`` returns."""

import pandas as pd

from rport._core import allow
from rport._core.result import component, result
from rport._core.types import Floats, Ints
from rport._format.shown import ListResult

_NULL_BEFORE = {"clus.avg.silwidths": "avg.silwidth", "cwidegap": "widestgap"}


@result
class ClusterStats(ListResult):
    """The result of `cluster_stats`. Vectors and matrices have the clusters in rising order.

    What was not asked for is None. With `aggregateonly`, so is all that has a value per cluster.

    Attributes
    ----------
    n, cluster_number, min_cluster_size, noisen : int
        The numbers of observations, of clusters, of rows in the smallest, and of noise points.
    cluster_size : array of int
        Each cluster's number of observations.
    diameter, average_distance, median_distance : array of float
        The greatest, mean and median distance within each cluster.
    separation, average_toother : array of float
        The least and the mean distance from each cluster to the rest.
    separation_matrix, ave_between_matrix : DataFrame
        The least and the mean distance between each two clusters.
    average_between, average_within : float
        The mean distance between clusters, and within them with equal weight for each observation.
    n_between, n_within : int
        The numbers of those distances.
    max_diameter, min_separation : float
        The greatest `diameter`, and the least `separation`.
    within_cluster_ss : float
        For Euclidean distances, the sum of squares that k-means makes small.
    ave_within_cluster_ss : float
        With `aggregateonly`, in its place: that sum for each observation.
    clus_avg_silwidths : Series
        Each cluster's mean silhouette width, under its number from 1.
    avg_silwidth : float
        The mean silhouette width.
    g2, g3 : float
        Goodman and Kruskal's gamma, and Hubert and Levin's index.
    pearsongamma : float
        The correlation of distance with lying in different clusters.
    dunn, dunn2 : float
        The least separation over the greatest diameter, and the same for mean distances.
    entropy : float
        The entropy of the clusters' sizes.
    wb_ratio : float
        `average_within` over `average_between`.
    ch : float
        Calinski and Harabasz's index.
    cwidegap : array of float
        The longest edge of each cluster's minimum spanning tree.
    widestgap : float
        The longest of them.
    sindex : float
        The separation index.
    corrected_rand, vi : float
        The adjusted Rand index and Meila's variation of information, against `alt_clustering`.

    Examples
    --------
    >>> import rport as r
    >>> r.cluster_stats(r.dist([0, 1, 5, 7]), [1, 1, 2, 2]).diameter
    array([1., 2.])
    """

    r_allows = (allow.powers("entropy", "vi", at_least=1),)

    n: int
    cluster_number: int
    cluster_size: Ints | None = component(optional=True)
    min_cluster_size: int
    noisen: int
    diameter: Floats | None = component(optional=True)
    average_distance: Floats | None = component(optional=True)
    median_distance: Floats | None = component(optional=True)
    separation: Floats | None = component(optional=True)
    average_toother: Floats | None = component(optional=True)
    separation_matrix: pd.DataFrame | None = component(optional=True)
    ave_between_matrix: pd.DataFrame | None = component(optional=True)
    average_between: float
    average_within: float
    n_between: int | None = component(optional=True)
    n_within: int | None = component(optional=True)
    max_diameter: float
    min_separation: float
    within_cluster_ss: float | None = component(optional=True)
    ave_within_cluster_ss: float | None = component(optional=True)
    clus_avg_silwidths: pd.Series | None = component(optional=True, held_as="array")
    avg_silwidth: float | None
    g2: float | None
    g3: float | None
    pearsongamma: float
    dunn: float
    dunn2: float
    entropy: float
    wb_ratio: float
    ch: float
    cwidegap: Floats | None = component(optional=True)
    widestgap: float | None
    sindex: float | None
    corrected_rand: float | None
    vi: float | None

    def keys(self) -> list[str]:
        """Two components are NULL in R if not asked for, but absent with `aggregateonly`."""
        names = super().keys()
        if self.cluster_size is not None:
            for name, following in _NULL_BEFORE.items():
                if name not in names:
                    names.insert(names.index(following), name)
        return names


@result
class ClusterComparison(ListResult):
    """The result of `cluster_stats` with `compareonly`.

    Attributes
    ----------
    corrected_rand, vi : float
        The adjusted Rand index, and Meila's variation of information.

    Examples
    --------
    >>> import rport as r
    >>> r.cluster_stats(None, [1, 1, 2, 2], [2, 2, 1, 1], compareonly=True).corrected_rand
    1.0
    """

    r_allows = (allow.powers("vi", at_least=1),)

    corrected_rand: float | None
    vi: float | None
