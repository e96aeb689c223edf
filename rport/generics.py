"""R's generic functions, and the adapters through which plots and estimators take any result.

As with R's S3 methods, a class registers its methods beside itself: ``@predict.register``.
A generic that also takes plain data stands with that default: `summary` and `print` in
``rport.base``, `as_hclust` in ``rport.stats.tree``, and `plot` in ``rport.graphics``.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from rport._core.dispatch import generic
from rport._core.registry import r_function
from rport._core.types import Floats, TableLike


@r_function("stats", general=True)
@generic
def predict(object: Any, newdata: TableLike | None = None) -> Any:
    """Apply a fit to new observations.

    R: ``predict(fit, newdata)``. rport: ``r.predict(fit, newdata)``.

    Parameters
    ----------
    object : result
        A PCA, which gives scores, or a result of `kmeans`, `pam` or `clara`, which gives the
        cluster of the nearest centre or medoid. That is by the fit's own metric and `stand`, and
        the lowest number on a tie. Nothing is fitted again.
    newdata : table, optional
        A row for each new observation, in the units of the data that were fitted. Columns are
        picked by name if the fit has names, and else by position. By default, the fitted data.

    Returns
    -------
    DataFrame or Series
        The prediction for each row, under the row's own label.

    Examples
    --------
    >>> import rport as r
    >>> arrests = r.datasets.load("USArrests")
    >>> fit = r.prcomp(arrests, scale=True, rank=1)
    >>> r.print(r.predict(fit, arrests.head(2)))
                   PC1
    Alabama -0.9756604
    Alaska  -1.9305379
    >>> km = r.kmeans([[1], [2], [10]], centers=[[1], [10]])
    >>> r.predict(km, [[3], [8]]).tolist()
    [1, 2]
    """
    raise TypeError(
        f"`object` must be a fit that predicts, such as a result of prcomp or kmeans, not a "
        f"{type(object).__name__}"
    )


@r_function("stats", general=True)
@generic
def fitted(object: Any, method: Literal["centers", "classes"] | str = "centers") -> Any:
    """Return what a fit puts in the place of each observation.

    R: ``fitted(km)``. rport: ``r.fitted(km)``.

    Parameters
    ----------
    object : result
        A fit, such as that of `kmeans`. The help of its class says what its fitted values are.
    method : {"centers", "classes"}
        For a clustering: whether to give each observation's centre, or its cluster from 1.

    Returns
    -------
    DataFrame or Series
        The fitted values, under the observations' own labels.

    Examples
    --------
    >>> import rport as r
    >>> km = r.kmeans({"a": 1, "b": 2, "c": 10}, centers=[1, 10])
    >>> r.fitted(km)[0].to_dict()
    {'a': 1.5, 'b': 1.5, 'c': 10.0}
    """
    raise TypeError(
        f"`object` must be a fit with fitted values, such as a result of kmeans, not a "
        f"{type(object).__name__}"
    )


@r_function("stats", general=True)
@generic
def coef(object: Any) -> Any:
    """Return the coefficient of a fit. For a tree, it measures how strong its structure is.

    R: ``coef(agnes(x))``. rport: ``r.coef(r.agnes(x))``.

    Parameters
    ----------
    object : result
        A tree from `agnes`, `diana` or `hclust`.

    Returns
    -------
    float
        The mean over the observations of 1 - (the height at which it is first merged) / (the
        height of the last merge). It grows with the number of observations.

    Examples
    --------
    >>> import rport as r
    >>> r.coef(r.hclust(r.dist([0, 1, 7, 8])))
    0.875
    """
    raise TypeError(
        f"`object` must be a fit with a coefficient, such as a result of agnes, not a "
        f"{type(object).__name__}"
    )


@dataclass(frozen=True)
class Partition:
    """Observations in clusters, whatever algorithm put them there."""

    cluster: pd.Series
    """Each observation's cluster, counted from 1, under the observation's own label."""
    data: Any = None
    """The table or `Dist` that was clustered, if the result keeps it."""
    silinfo: Any = None
    """The result's `SilInfo`, if it has one."""
    ordination: "Ordination | None" = None
    """The principal axes whose scores `data` holds, if those were clustered."""


@dataclass(frozen=True)
class Ordination:
    """Observations and variables on principal axes, whatever algorithm found them."""

    sdev: Floats
    """The standard deviation along every axis, also along those that were not kept."""
    loadings: pd.DataFrame
    """A row for each variable, and a unit vector for each axis that was kept."""
    scores: pd.DataFrame | None
    """A row for each observation, if the result keeps them."""
    tables: Mapping[str, Any] = field(default_factory=dict)
    """What the fit has worked out itself, under FactoMineR's names. "eig" is a table. "ind", "var",
    "ind.sup" and "quanti.sup" each give their "coord", "cos2" and so on by name."""
    data: pd.DataFrame | None = None
    """All columns of the data, if the fit keeps them, with a row for each row of `scores`."""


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
