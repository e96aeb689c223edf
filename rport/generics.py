"""R's generic functions, and the adapters through which plots and estimators take any result.

As with R's S3 methods, a class registers its methods beside itself: ``@predict.register``.
A generic that also takes plain data stands with that default: `summary` and `print` in
``rport.base``, `as_hclust` in ``rport.stats.tree``, and `plot` in ``rport.graphics``.
"""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from rport._core.dispatch import generic
from rport._core.registry import r_function
from rport._core.types import Floats


@r_function("stats", general=True)
@generic
def predict(object: Any, newdata: Any = None) -> Any:
    """The scores of new observations, in the units of the data that were given to `prcomp`.

    R: ``predict(pca, newdata)``. rport: ``r.predict(pca, newdata)``.

    Columns are picked by name if the fit has names, and else by position.
    """
    raise TypeError(f"`object` must be a result of prcomp, not a {type(object).__name__}")


@r_function("stats", general=True)
@generic
def fitted(object: Any, method: str = "centers") -> Any:
    """Return each observation's centre, or with ``method="classes"`` its cluster.

    R: ``fitted(km)``. rport: ``r.fitted(km)``.

    As in R, a row of the centres is named by its cluster, and not by its observation.
    """
    raise TypeError(f"`object` must be a result of kmeans, not a {type(object).__name__}")


@dataclass(frozen=True)
class Partition:
    """Observations in clusters, whatever algorithm put them there."""

    cluster: pd.Series
    """Each observation's cluster, counted from 1, under the observation's own label."""
    data: Any = None
    """The table or `Dist` that was clustered, if the result keeps it."""
    silinfo: Any = None
    """The result's `SilInfo`, if it has one."""


@dataclass(frozen=True)
class Ordination:
    """Observations and variables on principal axes, whatever algorithm found them."""

    sdev: Floats
    """The standard deviation along every axis, also along those that were not kept."""
    loadings: pd.DataFrame
    """A row for each variable, and a unit vector for each axis that was kept."""
    scores: pd.DataFrame | None
    """A row for each observation, if the result keeps them."""


@generic
def as_partition(x: Any, name: str = "object") -> Partition:
    """Any clustering as a `Partition`. `name` is the argument that an error blames."""
    raise TypeError(
        f"`{name}` must be a result of a clustering function such as `kmeans`, `pam` or `hcut`, "
        f"not a {type(x).__name__}"
    )


@generic
def as_ordination(x: Any, name: str = "x") -> Ordination:
    """Any principal component analysis as an `Ordination`. `name` is as for `as_partition`."""
    raise TypeError(f"`{name}` must be a result of `prcomp`, not a {type(x).__name__}")
