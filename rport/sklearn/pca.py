"""R's ``prcomp`` as a transformer."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import assert_all_finite, check_array
from sklearn.utils.validation import check_is_fitted

from rport._core.arguments import as_float, as_int
from rport._core.inputs import read_matrix
from rport._core.types import Floats, TableLike
from rport.generics import predict
from rport.sklearn._shared import Estimator, new_rows, training_table
from rport.stats._projection import project
from rport.stats.prcomp import prcomp


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):
    """Principal components as `rport.prcomp` gives them, with R's signs.

    R: ``prcomp(x, scale. = TRUE, rank. = 2)$x``. rport: ``PCA(2, scale=True).fit_transform(x)``.

    Parameters
    ----------
    n_components : int or float, optional
        How many components to keep, which is R's ``rank.``. A number between 0 and 1 keeps as many
        as explain more than that share of the variance. By default, all.
    center, scale : bool
        Whether to centre the columns, and to scale them to unit variance.
    tol : float, optional
        Drop the components whose deviation is at most `tol` times the first one's.

    Attributes
    ----------
    components_ : ndarray
        A row for each component: R's ``rotation``, transposed.
    explained_variance_, explained_variance_ratio_, singular_values_ : ndarray
        For each component that is kept.
    mean_, scale_ : ndarray
        What is subtracted from each column, and what it is then divided by.
    n_components_ : int
        How many components are kept.
    result_ : PRComp
        The result of `rport.prcomp`.

    Examples
    --------
    >>> import rport as r
    >>> from rport.sklearn import PCA
    >>> pca = PCA(2, scale=True).fit(r.datasets.load("USArrests"))
    >>> pca.explained_variance_ratio_.round(4)
    array([0.6201, 0.2474])
    """

    def __init__(
        self,
        n_components: float | None = None,
        *,
        center: bool = True,
        scale: bool = False,
        tol: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.center = center
        self.scale = scale
        self.tol = tol

    def fit(self, X: TableLike, y: Any = None) -> Self:
        """Find the components. `y` is ignored."""
        table = training_table(self, X)
        (n, p), wanted = table.shape, self.n_components
        rank = (
            as_int(wanted, "n_components", 1, min(n, p)) if isinstance(wanted, Integral) else None
        )
        fit = prcomp(table, center=self.center, scale=self.scale, tol=self.tol, rank=rank)
        with np.errstate(invalid="ignore"):
            shares = fit.sdev**2 / (fit.sdev**2).sum()
        if wanted is not None and rank is None:
            kept = slice(_count_explaining(shares, wanted))
            fit.rotation, fit.x = fit.rotation.iloc[:, kept], predict(fit).iloc[:, kept]
        self.result_, self.n_components_ = fit, fit.rotation.shape[1]
        deviations = fit.sdev[: self.n_components_]
        self.components_ = fit.rotation.to_numpy(copy=True).T
        self.explained_variance_ = deviations**2
        self.explained_variance_ratio_ = shares[: self.n_components_]
        self.singular_values_ = deviations * np.sqrt(max(n - 1, 1))
        self.mean_ = np.array(fit.center) if self.center else np.zeros(p)
        self.scale_ = np.array(fit.scale) if self.scale else np.ones(p)
        return self

    def fit_transform(self, X: TableLike, y: Any = None) -> Floats:
        """Find the components, and return R's scores. `y` is ignored."""
        return predict(self.fit(X).result_).to_numpy(copy=True)

    def transform(self, X: TableLike) -> Floats:
        """Return the scores of rows."""
        rows = read_matrix(new_rows(self, X, ensure_all_finite=False))
        scores = project(rows, self.mean_, self.scale_, read_matrix(self.components_.T))
        values = scores.to_numpy(copy=True)
        if not np.isfinite(values).all():  # The scores are fewer to look through than the rows.
            assert_all_finite(rows.values, input_name="X")
        return values

    def inverse_transform(self, X: TableLike) -> Floats:
        """Return the rows that have these scores, and no part along the dropped components."""
        check_is_fitted(self)
        return check_array(X, dtype=np.float64) @ self.components_ * self.scale_ + self.mean_

    @property
    def _n_features_out(self) -> int:
        return self.n_components_


def _count_explaining(shares: Floats, wanted: Any) -> int:
    if not 0 < as_float(wanted, "n_components") < 1:
        raise ValueError(f"`n_components` must be a count, or lie between 0 and 1, not {wanted}")
    return int(np.searchsorted(shares.cumsum(), wanted, side="right")) + 1
