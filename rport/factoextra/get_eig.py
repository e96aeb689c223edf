"""factoextra's ``get_eig`` and ``get_eigenvalue``."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.inputs import frame, frozen
from rport._core.registry import r_function
from rport._core.result import Result
from rport._core.types import Floats
from rport._kernels.extended import long_sum
from rport._kernels.long_sums import long_cumsum
from rport.generics import as_ordination

_COLUMNS = ("eigenvalue", "variance.percent", "cumulative.variance.percent")


@r_function("factoextra")
def get_eig(X: Result) -> pd.DataFrame:
    """Tabulate the variance along each principal component.

    R: ``get_eig(pca)``. rport: ``r.get_eig(pca)``.

    Parameters
    ----------
    X : result
        Any principal component analysis, such as a result of `prcomp`.

    Returns
    -------
    DataFrame
        The rows "Dim.1", "Dim.2" and so on, with the columns "eigenvalue", "variance.percent" and
        "cumulative.variance.percent".

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.get_eig(r.prcomp(r.datasets.load("USArrests"), scale=True)))
          eigenvalue variance.percent cumulative.variance.percent
    Dim.1  2.4802416        62.006039                    62.00604
    Dim.2  0.9897652        24.744129                    86.75017
    Dim.3  0.3565632         8.914080                    95.66425
    Dim.4  0.1734301         4.335752                   100.00000
    """
    variances = eigenvalues(X)
    rows = dimension_names(len(variances))
    if (own := as_ordination(X).tables.get("eig")) is not None:
        return frame(own.to_numpy(copy=True), rows, _COLUMNS)
    shares = percentages(variances)
    running = long_cumsum(shares)
    return pd.DataFrame(np.column_stack([variances, shares, running]), rows, list(_COLUMNS))


@r_function("factoextra")
def get_eigenvalue(X: Result) -> pd.DataFrame:
    """Tabulate the variance along each principal component: another name for `get_eig`.

    R: ``get_eigenvalue(pca)``. rport: ``r.get_eigenvalue(pca)``.

    Parameters
    ----------
    X : result
        Any principal component analysis, such as a result of `prcomp`.

    Returns
    -------
    DataFrame
        As for `get_eig`.

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.get_eigenvalue(pca)["variance.percent"].round(1).tolist()
    [62.0, 24.7, 8.9, 4.3]
    """
    return get_eig(X)


def eigenvalues(pca: Any, name: str = "X") -> Floats:
    """The variance along every axis."""
    ordination = as_ordination(pca, name)
    if not np.isfinite(ordination.sdev).all():
        raise ValueError(f"`{name}.sdev` must hold finite numbers")
    own = ordination.tables.get("eig")
    return ordination.sdev**2 if own is None else own.iloc[:, 0].to_numpy(float, copy=True)


def percentages(variances: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return variances * 100 / long_sum(frozen(variances))


def dimension_names(count: int) -> list[str]:
    return [f"Dim.{axis}" for axis in range(1, count + 1)]
