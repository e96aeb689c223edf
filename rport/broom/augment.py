"""broom's ``augment``."""

from typing import Any

import pandas as pd

from rport._core import allow
from rport._core.dispatch import generic
from rport._core.errors import R_FAILS, depart
from rport._core.labels import names_of
from rport._core.registry import r_function, r_method
from rport._core.result import Result
from rport._core.types import TableLike
from rport.cluster.pam_result import PAM
from rport.factoextra._tables import bind_columns, observed
from rport.generics import as_ordination, as_partition, predict
from rport.stats.kmeans import KMeans
from rport.stats.prcomp_result import PRComp


@r_function("generics", general=True, allows=[allow.Tibble(texts=(".rownames",))])
@generic
def augment(
    x: Result, data: TableLike | None = None, newdata: TableLike | None = None
) -> pd.DataFrame:
    """Add each observation's cluster, or its scores, to a table.

    R: ``augment(km, data)``. rport: ``r.augment(km, data)``.

    Parameters
    ----------
    x : result
        Any clustering or principal component analysis, such as a result of `kmeans`, `pam` or
        `prcomp`.
    data : table, optional
        The observations that were fitted, with any other columns. The rows are matched to the fit
        by label. It is needed for a clustering that does not hold its data, such as k-means.
    newdata : table, optional
        Other observations, for `predict`. It outranks `data`.

    Returns
    -------
    DataFrame
        A new table under the rows' own index. It ends with the categorical ".cluster", or with
        ".fittedPC1", ".fittedPC2" and so on. As in R, it starts with the labels once more, as
        ".rownames", unless a clustering's rows have the default index.

    Examples
    --------
    >>> import rport as r
    >>> arrests = r.datasets.load("USArrests")
    >>> r.augment(r.pam(arrests, 2), arrests).head(2)
            .rownames  Murder  Assault  UrbanPop  Rape .cluster
    Alabama   Alabama    13.2      236        58  21.2        1
    Alaska     Alaska    10.0      263        48  44.5        1
    """
    if as_ordination.has_method(x):
        return _with_scores(x, data, newdata)
    if as_partition.has_method(x):
        return _with_clusters(x, data, newdata)
    raise TypeError(
        "`x` must be a clustering or a PCA, such as a result of `kmeans`, `pam` or `prcomp`, not a "
        f"{type(x).__name__}"
    )


@augment.register(KMeans)
@augment.register(PAM)
def _with_clusters(x: Any, data: Any = None, newdata: Any = None) -> pd.DataFrame:
    if newdata is not None:
        depart("R has no `newdata` for a clustering", R_FAILS)
        data, clusters = newdata, predict(x, newdata)
    else:
        partition = as_partition(x, "x")
        data, clusters = observed(partition, data), partition.cluster
    table = bind_columns(data, pd.DataFrame({".cluster": clusters.astype("category")}), "X")
    return table if names_of(table.index) is None else _with_labels(table)


@augment.register(PRComp)
@r_method(allows=[allow.sums()])
def _with_scores(x: Any, data: Any = None, newdata: Any = None) -> pd.DataFrame:
    if newdata is not None:
        data, scores = newdata, predict(x, newdata)
        if names_of(scores.index) is None:
            depart("R takes no matrix without row names as `newdata`", R_FAILS)
    elif (scores := as_ordination(x).scores) is None:
        raise ValueError("`x` has no scores: pass the data as `newdata`")
    data = pd.DataFrame(index=scores.index) if data is None else data
    return _with_labels(bind_columns(data, scores.add_prefix(".fitted"), ""))


def _with_labels(table: pd.DataFrame) -> pd.DataFrame:
    if ".rownames" not in table:
        table.insert(0, ".rownames", table.index.to_flat_index().array)
    return table
