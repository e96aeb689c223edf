"""R's ``hclust`` and ``cutree`` as a clusterer."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from rport._core.types import TableLike
from rport.sklearn import _shared
from rport.stats.cutree import cutree
from rport.stats.distances import as_dist
from rport.stats.hclust import Linkage, hclust


class HClust(ClusterMixin, _shared.Estimator):
    """Agglomerative clustering as `rport.hclust` and `rport.cutree` give it, tie for tie.

    R: ``cutree(hclust(dist(x), "ward.D2"), 4)``. rport: ``HClust(4, "ward.D2").fit_predict(x)``.

    Parameters
    ----------
    n_clusters : int or None
        R's ``k``. It must be None if `distance_threshold` is given.
    method : str
        R's linkage. Its default is "complete", where scikit-learn's is R's "ward.D2".
    metric : str
        A method of `rport.dist`, or "precomputed" for a square matrix of distances.
    p : float
        The power of "minkowski".
    distance_threshold : float, optional
        R's ``h``: the merges of this height or less are kept.

    Attributes
    ----------
    labels_ : ndarray
        Each row's cluster: R's number less 1.
    children_ : ndarray
        The two nodes of each merge. The rows are 0 to n - 1, and merge i makes the node n + i.
    distances_ : ndarray
        The height of each merge.
    n_clusters_, n_leaves_ : int
        The numbers of clusters and of rows.
    result_ : rport.HClust
        The result of `rport.hclust`.

    Examples
    --------
    >>> from rport.sklearn import HClust
    >>> HClust(2).fit_predict([[1], [9], [2]])
    array([0, 1, 0])
    """

    def __init__(
        self,
        n_clusters: int | None = 2,
        method: Linkage = "complete",
        *,
        metric: str = "euclidean",
        p: float = 2,
        distance_threshold: float | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.metric = metric
        self.p = p
        self.distance_threshold = distance_threshold

    def fit(self, X: TableLike, y: Any = None) -> Self:
        """Build the tree, and cut it. `y` is ignored."""
        if (self.n_clusters is None) == (self.distance_threshold is None):
            raise ValueError("one of `n_clusters` and `distance_threshold` must be None")
        table = _shared.training_table(self, X, ensure_min_samples=2)
        count = self.n_clusters and _shared.cluster_count(self.n_clusters, len(table))
        if self.metric == "precomputed":
            self.result_ = hclust(as_dist(table), self.method)
        else:
            self.result_ = hclust(data=table, method=self.method, metric=self.metric, p=self.p)
        self.labels_ = _shared.from_zero(cutree(self.result_, count, self.distance_threshold))
        self.children_ = self.result_.to_linkage()[:, :2].astype(np.intp)
        self.distances_ = self.result_.height.copy()
        self.n_clusters_, self.n_leaves_ = int(self.labels_.max()) + 1, len(table)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags
