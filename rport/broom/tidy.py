"""broom's ``tidy`` and ``glance``."""

from collections.abc import Sequence
from types import EllipsisType
from typing import Any

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import choice
from rport._core.dispatch import generic
from rport._core.errors import WHOLE_RESULT, depart
from rport._core.labels import names_of
from rport._core.registry import r_function
from rport._core.result import Result
from rport.base.summary import summary
from rport.cluster.pam_result import PAM
from rport.generics import as_ordination
from rport.graphics.style import several
from rport.stats.kmeans import KMeans
from rport.stats.prcomp_result import PRComp

_SCORES = ("u", "samples", "scores", "x")
_LOADINGS = ("v", "rotation", "loadings", "variables")
_SPECTRUM = ("d", "eigenvalues", "pcs")
_PAM_FIGURES = ("size", "max.diss", "avg.diss", "diameter", "separation")


@r_function("generics", general=True, allows=[allow.Tibble(labels=("row", "column"))])
@generic
def tidy(x: Result, *args: Any, **kwargs: Any) -> pd.DataFrame:
    """Tabulate the parts of a fit: its clusters, or its scores, loadings or components.

    R: ``tidy(pca, matrix = "pcs")``. rport: ``r.tidy(pca, matrix="pcs")``.

    Parameters
    ----------
    x : KMeans, PAM or PRComp
        The fit.
    *args, **kwargs
        For a clustering, `col_names`: a name for each variable, in place of the fit's own. For
        k-means, None gives "x1", "x2" and so on.
        For a PCA, `matrix`: "u", "samples", "scores" or "x" for the scores, which is the default;
        "v", "rotation", "loadings" or "variables" for the loadings; or "d", "eigenvalues" or "pcs"
        for the components.

    Returns
    -------
    DataFrame
        It has R's columns:

        - k-means: the centres, "size", "withinss" and "cluster".
        - pam: "size", "max.diss", "avg.diss", "diameter", "separation", "avg.width", "cluster" and
          the medoids, whose labels are in "value" if only distances were clustered.
        - Scores: "row" (the observation's own label), "PC" and "value".
        - Loadings: "column" (the variable's own label), "PC" and "value".
        - Components: "PC", "std.dev", "percent" and "cumulative". The last two are fractions,
          rounded to five decimals as in `summary`.

    Examples
    --------
    >>> import rport as r
    >>> r.tidy(r.prcomp(r.datasets.load("USArrests"), scale=True), "pcs").head(2)
       PC   std.dev  percent  cumulative
    0   1  1.574878  0.62006     0.62006
    1   2  0.994869  0.24744     0.86750
    """
    raise TypeError(
        f"`x` must be a result of `kmeans`, `pam` or `prcomp`, not a {type(x).__name__}"
    )


@r_function("generics", general=True, allows=[allow.Tibble()])
@generic
def glance(x: Result) -> pd.DataFrame:
    """Sum a clustering up in one row.

    R: ``glance(km)``. rport: ``r.glance(km)``.

    Parameters
    ----------
    x : KMeans or PAM
        The fit. As in R, a PCA has no such row: see ``tidy(pca, "pcs")``.

    Returns
    -------
    DataFrame
        For k-means, "totss", "tot.withinss", "betweenss" and "iter". For pam,
        "avg.silhouette.width".

    Examples
    --------
    >>> import rport as r
    >>> r.glance(r.kmeans([1, 2, 9, 10], centers=[1, 10]))
       totss  tot.withinss  betweenss  iter
    0   65.0           1.0       64.0     1
    """
    advice = ': `tidy(x, "pcs")` lists its components' if as_ordination.has_method(x) else ""
    raise TypeError(f"`x` must be a result of `kmeans` or `pam`, not a {type(x).__name__}{advice}")


@tidy.register(KMeans)
def _tidy_kmeans(x: KMeans, col_names: Sequence[str] | EllipsisType | None = ...) -> pd.DataFrame:
    centres = pd.DataFrame(x.centers.to_numpy()) if col_names is None else x.centers
    names = None if col_names is ... else col_names
    figures = {"size": x.size, "withinss": x.withinss, "cluster": _clusters(len(x.centers))}
    return _side_by_side(_variables(centres, names, "x"), pd.DataFrame(figures))


@tidy.register(PAM)
def _tidy_pam(x: PAM, col_names: Sequence[str] | None = None) -> pd.DataFrame:
    figures = pd.DataFrame(np.array(x.clusinfo), columns=list(_PAM_FIGURES))
    if x.silinfo is not None:
        figures["avg.width"] = np.asarray(x.silinfo.clus_avg_widths)
    figures["cluster"] = _clusters(len(figures))
    if not isinstance(x.medoids, pd.DataFrame):
        if names_of(x.clustering.index) is None:
            depart("rport gives the default index's labels, and R its row numbers", "value")
        return figures.assign(value=x.medoids.to_flat_index().array)
    if col_names is not None:
        depart("R ignores `col.names` for pam", WHOLE_RESULT)
    return _side_by_side(figures, _variables(x.medoids, col_names, "V"))


@tidy.register(PRComp)
def _tidy_pca(x: PRComp, matrix: str = "u") -> pd.DataFrame:
    matrix = choice(matrix, "matrix", (*_SCORES, *_LOADINGS, *_SPECTRUM))
    if matrix in _LOADINGS:
        return _long(x.rotation, "column")
    if matrix in _SCORES:
        if x.x is None:
            raise ValueError("`x` has no scores: call `prcomp` with `retx=True`")
        return _long(x.x, "row")
    deviations, shares, running = summary(x).importance.to_numpy()
    if len(deviations) > x.rotation.shape[1]:
        depart("R gives no numbers to the components that were dropped", "PC")
    numbers = np.arange(1, len(deviations) + 1)
    columns = {"PC": numbers, "std.dev": deviations, "percent": shares, "cumulative": running}
    return pd.DataFrame(columns)


@glance.register(KMeans)
def _glance_kmeans(x: KMeans) -> pd.DataFrame:
    return pd.DataFrame(
        {name: [x[name]] for name in ("totss", "tot.withinss", "betweenss", "iter")}
    )


@glance.register(PAM)
def _glance_pam(x: PAM) -> pd.DataFrame:
    width = np.nan if x.silinfo is None else x.silinfo.avg_width
    return pd.DataFrame({"avg.silhouette.width": [width]})


def _clusters(count: int) -> pd.Categorical:
    return pd.Categorical(range(1, count + 1))


def _variables(centres: pd.DataFrame, names: Any, prefix: str) -> pd.DataFrame:
    """A row for each cluster. Variables without names are numbered after `prefix`."""
    count = centres.shape[1]
    if names is not None:
        names = several(names, "col_names")
        if len(names) != count:
            raise ValueError(f"`col_names` has {len(names)} names for {count} variables")
    elif (names := names_of(centres.columns)) is None:
        names = [f"{prefix}{number}" for number in range(1, count + 1)]
    return pd.DataFrame(centres.to_numpy(copy=True), columns=names)


def _side_by_side(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    if len(shared := left.columns.intersection(right.columns)):
        depart("R overwrites or renames a variable that has the name of a figure", WHOLE_RESULT)
        raise ValueError(
            f"the variable {shared[0]!r} has the name of one of `tidy`'s own columns: give the "
            "variables other names with `col_names`"
        )
    return pd.concat([left, right], axis=1)


def _long(table: pd.DataFrame, title: str) -> pd.DataFrame:
    """A row for each cell, with the components of one label together."""
    rows, count = table.shape
    labels = table.index.to_flat_index().repeat(count).array
    numbers = np.tile(np.arange(1, count + 1), rows)
    return pd.DataFrame({title: labels, "PC": numbers, "value": table.to_numpy().flatten()})
