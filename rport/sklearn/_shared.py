"""What the estimators share: scikit-learn's checks of input, and its conventions for seeds."""

import warnings
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from rport._core.arguments import as_int
from rport._core.errors import RWarning
from rport._core.pickling import PublicClass
from rport._core.types import Floats
from rport.base.random import RNG

RandomState: TypeAlias = int | np.random.RandomState | None
_LARGEST_SEED = 2**31 - 1


class Estimator(BaseEstimator, metaclass=PublicClass):
    """The base of rport's estimators."""

    public_module = "rport.sklearn"


def training_table(estimator: Any, x: Any, **checks: Any) -> Any:
    """The checked values, under the input's own labels, so that `result_` has them too."""
    values = _checked(estimator, x, True, checks)
    index = x.index if isinstance(x, pd.DataFrame) else None
    columns = getattr(estimator, "feature_names_in_", None)
    if index is None and columns is None:
        return values
    return pd.DataFrame(values, index=index, columns=columns, copy=False)


def new_rows(estimator: Any, x: Any, **checks: Any) -> Floats:
    """The checked values, whose columns are those of the fit, in its order."""
    check_is_fitted(estimator)
    return _checked(estimator, x, False, checks)


def _checked(estimator: Any, x: Any, reset: bool, checks: dict[str, Any]) -> Floats:
    if isinstance(x, pd.DataFrame) and all(kind == np.float64 for kind in x.dtypes.values):
        # scikit-learn takes longer to look over a frame's types than a small fit takes.
        validate_data(estimator, x, reset=reset, skip_check_array=True)
        return check_array(x.to_numpy(), estimator=estimator, input_name="X", **checks)
    return validate_data(estimator, x, dtype=np.float64, reset=reset, **checks)


def named_as_fitted(estimator: Any, values: Floats) -> Any:
    """New rows as `predict` takes them for `result_`."""
    columns = getattr(estimator, "feature_names_in_", None)
    return values if columns is None else pd.DataFrame(values, columns=columns, copy=False)


def cluster_count(n_clusters: Any, samples: int) -> int:
    count = as_int(n_clusters, "n_clusters")
    if samples < count:
        raise ValueError(f"n_samples={samples} should be >= n_clusters={count}")
    return count


def generator(random_state: RandomState, sample_kind: str) -> RNG:
    """A stream of the estimator's own, so that rport's shared one is left alone."""
    if random_state is not None and not isinstance(random_state, Integral):
        random_state = int(check_random_state(random_state).randint(_LARGEST_SEED))
    with warnings.catch_warnings(action="ignore", category=RWarning):
        return RNG(random_state, sample_kind)  # type: ignore[arg-type]


def from_zero(clusters: pd.Series) -> Any:
    return clusters.to_numpy(dtype=np.intp) - 1
