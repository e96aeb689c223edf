"""How a fit around medoids measured its distances, which `predict` must do in the same way.

R's results do not say so in one place. A fit that was made here knows. Of one that was read from
R's file, the call, the distances and the data that it keeps are the witnesses.
"""

import json
from typing import Any

import numpy as np
import pandas as pd

from rport._attributes import scaling_of
from rport._core.arguments import choice
from rport._core.call import as_call
from rport._core.inputs import Matrix, read_matrix
from rport._core.language import Call, Code, Constant
from rport._core.types import Floats
from rport.stats._nearest import METRICS, nearest_cluster

_ADVICE = 'fit it with `keep_data=True`, and with `metric` written out, as in `metric="manhattan"`'


def measure_arguments(metric: str, stand: bool) -> str:
    """The part of a call that says how it measures, for a call whose source cannot be read."""
    return f", metric = {json.dumps(metric)}" * (metric != "euclidean") + ", stand = TRUE" * bool(
        stand
    )


def nearest_medoid(fit: Any, newdata: Any = None) -> pd.Series:
    """`predict` for a result of `pam` or `clara`."""
    if newdata is None:
        return fit.clustering.copy()
    if not isinstance(fit.medoids, pd.DataFrame):
        raise ValueError(
            "the fit does not hold its medoids' values, so it cannot place new rows: fit the table "
            "itself and not its distances, and leave `medoids_x` at True"
        )
    medoids = read_matrix(fit.medoids, "medoids", derived=True)
    if fit._metric is None:
        metric, scaling = _recovered_metric(fit, medoids), _recovered_scaling(fit, medoids)
    else:
        metric, scaling = fit._metric, fit._scaling
    return nearest_cluster(newdata, medoids, metric, scaling, skips_missing=True)


def _argument(fit: Any, name: str, default: Any) -> Any:
    """The constant that the fit's call gives, its `default`, or None if the call does not tell."""
    code: Code | None = None if fit.call is None else as_call(fit.call).code
    if not isinstance(code, Call):
        return None
    given = dict(code.arguments)
    if name not in given:
        is_passed_on = any(not label for label in given)  # As `...` is.
        return None if is_passed_on else default
    value = given[name]
    return value.value if isinstance(value, Constant) else None


def _recovered_metric(fit: Any, medoids: Matrix) -> str:
    if (kept := getattr(fit.diss, "metric", None)) in METRICS:
        return str(kept)
    if isinstance(written := _argument(fit, "metric", "euclidean"), str):
        return choice(written, "metric", METRICS)
    if fit.data is not None:
        # The mean distance from the medoids, which the fit holds, tells the two metrics apart.
        data = read_matrix(fit.data, "data", derived=True).values
        gaps = data - data[_medoid_rows(fit)][np.asarray(fit.clustering) - 1]
        for metric, order in (("euclidean", 2), ("manhattan", 1)):
            mean = np.linalg.norm(gaps, order, axis=1).mean()
            if np.isclose(mean, np.ravel(fit.objective)[-1], rtol=1e-9, atol=0):
                return metric
    raise ValueError(f"the fit does not show which metric it used: {_ADVICE}")


def _recovered_scaling(fit: Any, medoids: Matrix) -> dict[str, Floats] | None:
    """The medoids are in the table's own units, and `data` is as it was clustered."""
    if fit.data is None:
        if _argument(fit, "stand", False) is False:
            return None
    else:
        clustered = read_matrix(fit.data, "data", derived=True).values[_medoid_rows(fit)]
        if np.array_equal(clustered, medoids.values, equal_nan=True):
            return None
        if scaling := scaling_of(fit.data):
            return scaling
    raise ValueError(f"the fit does not hold the scales that `stand` may have used: {_ADVICE}")


def _medoid_rows(fit: Any) -> Any:
    return np.atleast_1d(fit["id.med" if "id.med" in fit else "i.med"]).astype(np.intp) - 1
