"""R's ``scale`` as a transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from rport._attributes import scaling_of
from rport._core.inputs import read_matrix
from rport._core.types import Floats, TableLike
from rport.base.scale import scale, standardize
from rport.sklearn._shared import Estimator, new_rows, training_table

_OUR_NAMES = {"with_mean": "center", "with_std": "scale"}


class Scaler(OneToOneFeatureMixin, TransformerMixin, Estimator):
    """Centre and scale columns as `rport.scale` does, dividing by n - 1 and not by n.

    R: ``scale(x)``. rport: ``Scaler().fit_transform(x)``.

    Parameters
    ----------
    center : bool
        Whether to subtract each column's mean.
    scale : bool
        Whether to divide each column by its root mean square after any centring.

    Attributes
    ----------
    mean_, scale_ : ndarray or None
        R's ``scaled:center`` and ``scaled:scale``, or None for a step that is not taken.
    result_ : DataFrame
        The result of `rport.scale` on the training data.

    Notes
    -----
    Missing values are skipped, and stay in place. A constant column becomes NaN, with a warning.

    Examples
    --------
    >>> from rport.sklearn import Scaler
    >>> Scaler().fit([[1.0], [2.0], [3.0]]).transform([[4.0]])
    array([[2.]])
    """

    def __init__(self, center: bool = True, scale: bool = True) -> None:
        self.center = center
        self.scale = scale

    def fit(self, X: TableLike, y: Any = None) -> Self:
        """Find the centres and the scales. `y` is ignored."""
        self._fit(X)
        return self

    def fit_transform(self, X: TableLike, y: Any = None) -> Floats:
        """Find the centres and the scales, and return the scaled rows. `y` is ignored."""
        # Scaling again is quicker than copying `result_`, since it runs on threads.
        return standardize(self._fit(X), self.mean_, self.scale_)

    def _fit(self, X: TableLike) -> Floats:
        """Returns the checked values of `X`."""
        table = training_table(self, X, ensure_all_finite="allow-nan")
        self.result_ = scale(table, self.center, self.scale)
        found = scaling_of(self.result_)
        self.mean_, self.scale_ = found.get("scaled:center"), found.get("scaled:scale")
        return read_matrix(table, derived=True).values

    def transform(self, X: TableLike) -> Floats:
        """Scale rows as the training data were scaled."""
        values = read_matrix(new_rows(self, X, ensure_all_finite="allow-nan")).values
        return standardize(values, self.mean_, self.scale_)

    def inverse_transform(self, X: TableLike) -> Floats:
        """Bring scaled rows back to the units of the training data."""
        check_is_fitted(self)
        values = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan")
        if values.shape[1] != self.n_features_in_:
            raise ValueError(f"`X` has {values.shape[1]} columns, not {self.n_features_in_}")
        values = values * (1 if self.scale_ is None else self.scale_)
        return values + (0 if self.mean_ is None else self.mean_)

    def set_params(self, **params: Any) -> Self:
        """Also take `with_mean` and `with_std`, as scikit-learn expects of a class of this name."""
        return super().set_params(**{_OUR_NAMES.get(x, x): value for x, value in params.items()})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
