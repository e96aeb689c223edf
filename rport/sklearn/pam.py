"""The cluster package's ``pam`` as a clusterer."""

from typing import Any, Literal, Self

import numpy as np
from sklearn.base import ClusterMixin

from rport._core.types import Ints, TableLike
from rport.cluster.pam import VariantName, pam
from rport.generics import predict
from rport.sklearn import _shared


class PAM(ClusterMixin, _shared.Estimator):
    """Partitioning around medoids as `rport.pam` gives it.

    R: ``pam(x, 3, metric = "manhattan")``. rport: ``PAM(3, metric="manhattan")``.

    Parameters
    ----------
    n_clusters : int
        R's ``k``.
    metric, nstart, stand, do_swap, variant
        As for `rport.pam`.
    random_state : int or RandomState, optional
        For random starts, with `nstart`. An integer is R's ``set.seed``.
    sample_kind : {"Rejection", "Rounding"}
        R's sampler. "Rounding" is that of R before 3.6.

    Attributes
    ----------
    labels_ : ndarray
        Each row's cluster: R's number less 1.
    medoid_indices_ : ndarray
        The positions of the medoids among the rows, from 0.
    cluster_centers_ : ndarray
        The medoids' values.
    inertia_ : float
        The sum of the distances from the medoids.
    result_ : rport.PAM
        The result of `rport.pam`.

    Notes
    -----
    It takes no missing values. `rport.pam` does.

    Examples
    --------
    >>> from rport.sklearn import PAM
    >>> PAM(2).fit([[0], [1], [2], [10], [11], [12]]).predict([[4], [8]])
    array([0, 1])
    """

    def __init__(
        self,
        n_clusters: int = 8,
        metric: Literal["euclidean", "manhattan"] = "euclidean",
        *,
        nstart: int | None = None,
        stand: bool = False,
        do_swap: bool = True,
        variant: VariantName | None = None,
        random_state: _shared.RandomState = None,
        sample_kind: Literal["Rejection", "Rounding"] = "Rejection",
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.nstart = nstart
        self.stand = stand
        self.do_swap = do_swap
        self.variant = variant
        self.random_state = random_state
        self.sample_kind = sample_kind

    def fit(self, X: TableLike, y: Any = None) -> Self:
        """Cluster the rows. `y` is ignored."""
        table = _shared.training_table(self, X, ensure_min_samples=2)
        self.result_ = pam(
            table,
            _shared.cluster_count(self.n_clusters, len(table)),
            diss=False,
            metric=self.metric,
            nstart=self.nstart,
            stand=self.stand,
            do_swap=self.do_swap,
            variant=self.variant,
            rng=_shared.generator(self.random_state, self.sample_kind),
        )
        self.labels_ = _shared.from_zero(self.result_.clustering)
        self.medoid_indices_ = self.result_.id_med - 1
        self.cluster_centers_ = np.array(self.result_.medoids)
        self.inertia_ = float(self.result_.objective["swap"]) * len(table)
        return self

    def predict(self, X: TableLike) -> Ints:
        """Return the cluster of each row's nearest medoid, from 0."""
        rows = _shared.new_rows(self, X)
        return _shared.from_zero(predict(self.result_, _shared.named_as_fitted(self, rows)))
