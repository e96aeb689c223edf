"""R's ``kmeans`` as a clusterer."""

from typing import Any, Literal, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import (
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils import assert_all_finite

from rport._core.inputs import read_matrix
from rport._core.types import Floats, Ints, TableLike
from rport.sklearn import _shared
from rport.stats._nearest import nearest_cluster
from rport.stats.kmeans import kmeans


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, _shared.Estimator):
    """k-means as `rport.kmeans` gives it, seed for seed.

    R: ``set.seed(2); kmeans(x, 4, nstart = 25)``. rport: ``KMeans(4, nstart=25, random_state=2)``.

    Parameters
    ----------
    n_clusters : int
        R's ``centers``.
    iter_max, nstart, algorithm
        As for `rport.kmeans`.
    random_state : int or RandomState, optional
        An integer is R's ``set.seed``. The generator of `rport.set_seed` is never used or changed.
    sample_kind : {"Rejection", "Rounding"}
        R's sampler. "Rounding" is that of R before 3.6.

    Attributes
    ----------
    labels_ : ndarray
        Each row's cluster: R's number less 1.
    cluster_centers_ : ndarray
        A row for each cluster.
    inertia_ : float
        R's ``tot.withinss``.
    n_iter_ : int
        R's ``iter``.
    result_ : rport.KMeans
        The result of `rport.kmeans`.

    Examples
    --------
    >>> import rport as r
    >>> from sklearn.pipeline import make_pipeline
    >>> from rport.sklearn import KMeans, Scaler
    >>> model = make_pipeline(Scaler(), KMeans(4, nstart=25, random_state=2))
    >>> model.fit(r.datasets.load("USArrests"))[-1].result_.tot_withinss
    56.40317...
    """

    def __init__(
        self,
        n_clusters: int = 8,
        iter_max: int = 10,
        nstart: int = 1,
        algorithm: Literal["Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"] = "Hartigan-Wong",
        *,
        random_state: _shared.RandomState = None,
        sample_kind: Literal["Rejection", "Rounding"] = "Rejection",
    ) -> None:
        self.n_clusters = n_clusters
        self.iter_max = iter_max
        self.nstart = nstart
        self.algorithm = algorithm
        self.random_state = random_state
        self.sample_kind = sample_kind

    def fit(self, X: TableLike, y: Any = None) -> Self:
        """Cluster the rows. `y` is ignored."""
        table = _shared.training_table(self, X)
        count = _shared.cluster_count(self.n_clusters, len(table))
        rng = _shared.generator(self.random_state, self.sample_kind)
        self.result_ = kmeans(table, count, self.iter_max, self.nstart, self.algorithm, rng=rng)
        self.labels_ = _shared.from_zero(self.result_.cluster)
        self.cluster_centers_ = self.result_.centers.to_numpy(copy=True)
        self.inertia_, self.n_iter_ = self.result_.tot_withinss, self.result_.iter
        return self

    def predict(self, X: TableLike) -> Ints:
        """Return each row's nearest cluster, from 0."""
        rows = _shared.new_rows(self, X, ensure_all_finite=False)  # The search finds such rows.
        try:
            return self._nearest(rows)
        except ValueError:
            assert_all_finite(rows, input_name="X")
            raise

    def transform(self, X: TableLike) -> Floats:
        """Return each row's distance from every centre."""
        return cdist(_shared.new_rows(self, X), self.cluster_centers_)

    def score(self, X: TableLike, y: Any = None) -> float:
        """Return the sum of squared distances from the nearest centres, negated. `y` is ignored."""
        rows = _shared.new_rows(self, X)
        return -float(np.square(rows - self.cluster_centers_[self._nearest(rows)]).sum())

    def _nearest(self, rows: Floats) -> Ints:
        return _shared.from_zero(nearest_cluster(rows, read_matrix(self.cluster_centers_)))

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)
