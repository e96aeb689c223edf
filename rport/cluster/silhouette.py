"""The cluster package's ``silhouette`` and ``sortSilhouette``."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_float
from rport._core.call import call_text
from rport._core.errors import R_FAILS, WHOLE_RESULT, ExtraWarning, RefusedError, depart, warn
from rport._core.inputs import read_vector, series
from rport._core.labels import match_rows, read_labels, require_same_order, row_order
from rport._core.registry import R_WARNS_BY_CHANCE, r_function
from rport._core.result import Result
from rport._core.types import Floats, Ints, TableLike, VectorLike
from rport._kernels import silhouette as kernels
from rport._kernels.dist import PANEL
from rport._runtime.threads import for_each, spans
from rport.base.sample import sample
from rport.cluster.daisy import daisy
from rport.cluster.silhouette_result import (
    COLUMNS,
    Silhouette,
    encode_clusters,
    read_clusters,
    read_silhouette,
    silhouette_order,
)
from rport.generics import as_partition
from rport.stats.dist import Measure, read_rows
from rport.stats.distances import Dist, from_square, not_finite, read_dist

_BLOCK = 1024  # Observations whose sums stay in the cache together.


@r_function("cluster", own=("data",), draws=True)
def silhouette(
    x: VectorLike | Result,
    dist: Dist | TableLike | None = None,
    dmatrix: TableLike | None = None,
    *,
    data: TableLike | None = None,
    metric: Measure | str | None = None,
    p: float = 2,
    full: bool | float = False,
    subset: VectorLike | None = None,
) -> Silhouette | Any:
    """Return each observation's neighbouring cluster and silhouette width.

    R: ``silhouette(km$cluster, dist(x))``. rport: ``r.silhouette(km.cluster, r.dist(x))``.

    An observation's width is (b - a) / max(a, b), where a is its mean distance to its own cluster,
    and b is that to the nearest other one, its neighbour. A cluster of one has the width 0.

    Parameters
    ----------
    x : vector of int, PAM, Clara or Fanny
        A whole number for each observation's cluster, in the order of the distances. A result of
        `pam`, `clara` or `fanny` needs no other argument.
    dist : Dist or table, optional
        The distances, or their square matrix, of which the lower triangle is read.
    dmatrix : table, optional
        The square matrix of distances, in place of `dist`.
    data : table, optional
        The observations, in place of `dist`. The widths have the same bits, and no distances are
        stored. R has no such argument.
    metric : str, optional
        For `data`: a method of `dist`, by default "euclidean".
    p : float
        For `data`: the power of "minkowski".
    full : bool or float
        For `clara`, whose own silhouette is that of its best sample: True measures all rows, and a
        share below 1 measures a random sample of that size.
    subset : vector of int or bool, optional
        In place of `full`: the rows to measure, counted from 1, or a mask of them.

    Returns
    -------
    Silhouette
        A row for each observation, under its own label. The widths are R's bit for bit. With one
        cluster, or only single observations, the result is NaN, as in R.

    Examples
    --------
    >>> import rport as r
    >>> sil = r.silhouette([1, 1, 2], r.dist({"a": 0, "b": 1, "c": 5}))
    >>> sil.sil_width.to_dict()
    {'a': 0.8, 'b': 0.75, 'c': 0.0}
    """
    if full or subset is not None:
        return _beyond_sample(x, full, subset)
    if isinstance(x, Result):
        sil = _of_partition(x)
        if p != 2 or any(given is not None for given in (dist, dmatrix, data, metric)):
            warn(
                "only `x` has an effect, since such a result holds its own silhouette: for other "
                "distances, pass `x.clustering`",
                ExtraWarning,
            )
        return sil
    if data is None and (metric is not None or p != 2):
        raise TypeError("`metric` and `p` go with `data`: `dist` already holds the distances")
    labels, index = read_clusters(x, "x")
    ids, codes, sizes = encode_clusters(labels)
    if not 1 < len(ids) < len(labels):
        return np.nan
    given = dmatrix if dist is None else dist
    if (given is None) == (data is None):
        raise TypeError("give one of `dist`, `dmatrix` or `data` along with the labels")
    if dist is not None and dmatrix is not None:
        warn("`dmatrix` has no effect, since `dist` is given", ExtraWarning)
    if data is None:
        name = "dmatrix" if dist is None else "dist"
        names, neighbor, width = _from_distances(given, name, x, codes, sizes)
    else:
        names, neighbor, width = _from_data(data, metric, p, x, codes, sizes)
    if index is None:
        index = names
    call = call_text(
        "silhouette", ("x", "dist", "dmatrix"), "x = x, dist = dist", r_name="silhouette.default"
    )
    return Silhouette(
        series(labels, index),
        series(ids[neighbor], index),
        series(width, index),
        codes=None if ids[0] == 1 and ids[-1] == len(ids) else ids,
        call=call,
    )


@r_function("cluster")
def sortSilhouette(object: Silhouette) -> Silhouette:
    """Order a silhouette by cluster, then by falling width.

    R: ``sortSilhouette(sil)``. rport: ``r.sortSilhouette(sil)``.

    Parameters
    ----------
    object : Silhouette
        A result of `silhouette`.

    Returns
    -------
    Silhouette
        The same rows, each under its own label. It prints with R's row numbers, which `iOrd` holds.

    Examples
    --------
    >>> import rport as r
    >>> sil = r.sortSilhouette(r.silhouette([2, 1, 1], r.dist({"a": 5, "b": 1, "c": 0})))
    >>> sil.sil_width.to_dict(), sil.iOrd.tolist()
    ({'c': 0.8, 'b': 0.75, 'a': 0.0}, [3, 2, 1])
    """
    cluster, _, width = read_silhouette(object, "object")
    order = np.arange(len(width)) if object.Ordered else silhouette_order(cluster, width)
    columns = {name: pd.Series(object[name]).iloc[order] for name in COLUMNS}
    if object.row_names is None:
        row_names, positions = columns["cluster"].index, pd.Index(order)
    else:
        row_names = pd.Index(object.row_names)[order]
        positions = None if object._positions is None else object._positions[order]
    i_ord = object.iOrd if object.Ordered and object.iOrd is not None else order + 1
    return replace(
        object,
        **columns,
        Ordered=True,
        iOrd=i_ord.copy(),
        row_names=row_names,
        _positions=positions,
    )


def _beyond_sample(x: Any, full: Any, subset: Any) -> Silhouette | Any:
    if not isinstance(x, Result) or "clara" not in x.r_class:
        raise TypeError("`full` and `subset` go with a result of `clara`")
    data, n, metric = x["data"], len(x["clustering"]), x["diss"].metric
    if subset is not None:
        if full:
            warn("`full` has no effect, since `subset` is given")
        depart("R ignores `subset`, or without `full` fails", WHOLE_RESULT, R_FAILS)
        rows = _chosen_rows(subset, x["clustering"].index)
    elif not 0 < as_float(full, "full") <= 1:
        raise ValueError(f"`full` must be True or a share from 0 to 1, not {full}")
    elif int(full * n) < x["diss"].size:  # As in R, the best sample serves if it is larger.
        return _of_partition(x)
    else:
        rows = np.arange(n) if full == 1 else sample(n, int(full * n)) - 1
    if data is None:
        raise TypeError("`full` and `subset` need the data: call `clara` with `keep_data=True`")
    if metric == "jaccard":
        raise RefusedError(
            'for "jaccard", use `silhouette(x.clustering, data=..., metric="binary")`'
        )
    if metric != "euclidean":
        depart("R measures by Euclidean distances here, whatever clara used", WHOLE_RESULT)
    depart("R measures with daisy, which may warn of binary columns", R_WARNS_BY_CHANCE)
    clusters, data = x["clustering"].iloc[rows], data.iloc[rows]
    if data.isna().any(axis=None):  # daisy and dist round differently as they make up for NA.
        return silhouette(clusters, daisy(data, metric, warnType=False))
    return silhouette(clusters, data=data, metric=metric)


def _chosen_rows(subset: Any, rows: pd.Index) -> Ints:
    if np.asarray(subset).dtype == bool:
        mask = np.asarray(match_rows(subset, rows, "subset", "x"))
        if mask.shape == rows.shape:
            return np.flatnonzero(mask)
    elif np.isin(numbers := read_vector(subset, "subset").values, np.arange(len(rows)) + 1).all():
        return numbers.astype(np.int64) - 1
    raise ValueError(f"`subset` must be row numbers from 1 to {len(rows)}, or a mask of all rows")


def _of_partition(x: Result) -> Silhouette:
    if "partition" not in x.r_class:
        hint = ": pass its labels, `x.cluster`" if "cluster" in x else ""
        raise TypeError(
            f"`x` must be cluster labels or a pam result, not a {type(x).__name__}{hint}"
        )
    silinfo = as_partition(x, "x").silinfo
    if silinfo is None:
        raise ValueError("`x` has no silhouette, since it has only one cluster")
    widths = silinfo.widths
    cluster, neighbor = (widths[name].astype(np.int64) for name in COLUMNS[:2])
    width = widths["sil_width"].copy()
    return Silhouette(
        cluster,
        neighbor,
        width,
        Ordered=True,
        call=x["call"],
        row_names=widths.index,
        _positions=widths.index if silinfo._numbered else None,
    )


def _from_distances(
    d: Any, name: str, x: Any, codes: Ints, sizes: Ints
) -> tuple[pd.Index | None, Ints, Floats]:
    if name == "dmatrix" and (isinstance(d, Dist) or np.shape(d) != (len(codes),) * 2):
        raise ValueError("`dmatrix` must be a square matrix with a row for each label of `x`")
    d = d if isinstance(d, Dist) else from_square(d, name)
    values, n = read_dist(d, name), int(d.size)
    names = read_labels(d.labels, n, f"{name}.labels")
    _require_match(x, len(codes), d, n, name)
    neighbor, width, fault = _widths(
        lambda *block: kernels.sum_stored(values, codes, *block), codes, sizes, _BLOCK
    )
    if fault is not None:
        raise _overflow(name) if np.isfinite(values).all() else not_finite(values, n, names, name)
    return names, neighbor, width


def _from_data(
    data: Any, metric: Any, p: Any, x: Any, codes: Ints, sizes: Ints
) -> tuple[pd.Index | None, Ints, Floats]:
    rows = read_rows(data, "euclidean" if metric is None else metric, p, "data", "metric")
    _require_match(x, len(codes), data, rows.n, "data")
    measure = kernels.summing_kernel(*rows.variant)
    neighbor, width, fault = _widths(
        lambda *block: measure(rows.packed, rows.p, rows.exponent, codes, *block),
        codes,
        sizes,
        min(_BLOCK // 4, 2**15 // (rows.p + 1), 2**31 // (rows.n * rows.cost)),
    )
    if fault is not None:
        raise ValueError(
            f"{rows.matrix.row(fault)} of `data` has a missing (NA) or infinite distance to "
            "another row"
        )
    return rows.matrix.index, neighbor, width


def _widths(
    add_up: Callable[[int, int, Floats], None], codes: Ints, sizes: Ints, block: int
) -> tuple[Ints, Floats, int | None]:
    """Neighbours, widths, and the first observation whose distances have no finite sum."""
    n = len(codes)
    block = PANEL * max(1, min(block, n + PANEL - 1, 2**21 // len(sizes)) // PANEL)
    neighbor, width = np.zeros(n, dtype=np.int64), np.empty(n)
    faults = []

    def work(span: tuple[int, int]) -> None:
        sums = np.zeros((len(sizes), block + PANEL))  # The spare panel keeps rows out of step.
        add_up(*span, sums)
        if (fault := kernels.widths(sums, codes, sizes, *span, neighbor, width)) >= 0:
            faults.append(fault)

    for_each(work, spans(n, block), "silhouette")
    return neighbor, width, min(faults, default=None)


def _require_match(x: Any, count: int, objects: Any, n: int, name: str) -> None:
    if n != count:
        raise ValueError(f"`x` has {count:,} labels, but `{name}` has {n:,} observations")
    require_same_order(row_order(x), row_order(objects), "x", name)


def _overflow(name: str) -> RefusedError:
    return RefusedError(f"the distances in `{name}` are too large to add up: change their unit")
