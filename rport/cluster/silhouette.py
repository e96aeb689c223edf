"""The cluster package's ``silhouette`` and ``sortSilhouette``."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rport._core.call import call_text
from rport._core.errors import ExtraWarning, RefusedError, warn
from rport._core.inputs import (
    frozen,
    is_numbered,
    position,
    read_labels,
    read_vector,
    require_same_order,
    row_order,
    series,
)
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints
from rport._kernels import silhouette as kernels
from rport._kernels.dist import PANEL
from rport._kernels.extended import long_mean
from rport._runtime.threads import for_each, spans
from rport.stats.dist import read_rows
from rport.stats.distances import Dist, from_square, not_finite, read_dist

COLUMNS = ("cluster", "neighbor", "sil_width")
_BLOCK = 1024  # Observations whose sums stay in the cache together.


@r_function("cluster", own=("data",))
def silhouette(
    x: Any,
    dist: Any = None,
    dmatrix: Any = None,
    *,
    data: Any = None,
    metric: str | None = None,
    p: float = 2,
) -> Any:
    """Return each observation's neighbouring cluster and silhouette width.

    R: ``silhouette(km$cluster, dist(x))``. rport: ``r.silhouette(km.cluster, r.dist(x))``.

    `x` holds whole-number labels, or is a result of `pam`. `dist` is a `Dist` or a square matrix.
    ``silhouette(labels, data=x, metric=..., p=...)`` gives the same bits without storing the
    distances. With one cluster, or only single observations, the result is NaN, as in R.
    """
    if isinstance(x, Result):
        sil = _of_partition(x)
        if p != 2 or any(each is not None for each in (dist, dmatrix, data, metric)):
            warn(
                "only `x` has an effect, since a pam result holds its own silhouette: for other "
                "distances, pass `x.clustering`",
                ExtraWarning,
            )
        return sil
    if data is None and (metric is not None or p != 2):
        raise TypeError("`metric` and `p` go with `data`: `dist` already holds the distances")
    labels, index = _read_clusters(x, "x")
    ids, codes, sizes = _encode(labels)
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
    if index is None and not is_numbered(given):
        index = names
    call = call_text("silhouette", ("x", "dist", "dmatrix"), "x = x, dist = dist")
    return Silhouette(
        series(labels, index),
        series(ids[neighbor], index),
        series(width, index),
        codes=None if ids[0] == 1 and ids[-1] == len(ids) else ids,
        call=call.replace("silhouette", "silhouette.default", 1),
    )


@r_function("cluster")
def sortSilhouette(object: "Silhouette") -> "Silhouette":
    """Order a silhouette by cluster, then by decreasing width. Its Series keep their index.

    R: ``sortSilhouette(sil)``. rport: ``r.sortSilhouette(sil)``.
    """
    cluster, _, width = read_silhouette(object, "object")
    order = np.arange(len(width)) if object.Ordered else np.lexsort((-width, cluster))
    if object.row_names is None:
        row_names = pd.Index(order + 1)
    else:
        row_names = pd.Index(object.row_names)[order]
    cluster, neighbor, width = (pd.Series(object[name]).iloc[order] for name in COLUMNS)
    i_ord = object.iOrd if object.Ordered and object.iOrd is not None else order + 1
    return Silhouette(
        cluster, neighbor, width, object.codes, True, object.call, i_ord.copy(), row_names
    )


@result
class Silhouette(Result):
    """R's three columns as Series, and its attributes. ``np.asarray(sil)`` is R's matrix."""

    r_class: ClassVar = ("silhouette",)

    cluster: pd.Series = component(rows=True)
    neighbor: pd.Series = component(rows=True)
    sil_width: pd.Series = component("sil_width", rows=True)
    codes: Ints | None = None
    Ordered: bool = False
    call: str | None = None
    iOrd: Ints | None = None
    row_names: pd.Index | None = component(rows=True, default=None)

    def keys(self) -> list[str]:
        return []  # In R it is a matrix, not a list.

    def r_attributes(self) -> dict[str, Any]:
        rows = None if self.row_names is None else [str(each) for each in self.row_names]
        found = {"dim": np.array([len(self), 3]), "dimnames": [rows, list(COLUMNS)]}
        return found | self._attributes()

    def to_frame(self) -> pd.DataFrame:
        """The three columns, indexed like the observations."""
        index = getattr(self.sil_width, "index", None)
        return pd.DataFrame({name: np.asarray(self[name]) for name in COLUMNS}, index=index)

    def __len__(self) -> int:
        return len(self.sil_width)

    def __iter__(self) -> Iterator[Any]:
        return iter(np.asarray(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(np.column_stack(read_silhouette(self, "x")), dtype=dtype)

    def _attributes(self) -> dict[str, Any]:
        """R's attributes, in the order in which it prints them."""
        names = ["codes", "Ordered", "call", "class", "iOrd"]
        if self.iOrd is not None and str(self.call).startswith("silhouette"):
            names.append(names.pop(1))  # Sorting moves it to the end; pam's needs no sorting.
        found = {name: "silhouette" if name == "class" else self[name] for name in names}
        return {name: value for name, value in found.items() if value is not None}

    def _text(self) -> str:
        from rport._format import matrix_text, value_text

        rows = read_labels(self.row_names, len(self), "row_names")
        lines = [matrix_text(np.asarray(self), rows, pd.Index(COLUMNS))]
        for name, value in self._attributes().items():
            lines += [f'attr(,"{name}")', value if name == "call" else value_text(value)]
        return "\n".join(lines)

    def _summary(self, FUN: Callable[[Floats], float] = long_mean) -> "SilhouetteSummary":
        from rport.base.summary import summary
        from rport.base.table import table

        cluster, _, width = read_silhouette(self, "object")
        ids, codes, sizes = _encode(cluster)
        groups = np.split(width[np.argsort(codes, kind="stable")], sizes.cumsum()[:-1])
        return SilhouetteSummary(
            summary(width),
            series(np.array([FUN(frozen(group)) for group in groups]), ids),
            table(cluster, dnn="cl"),
            float(FUN(width)),
            self.call,
            self.codes,
            self.Ordered,
        )


@result
class SilhouetteSummary(Result):
    r_class: ClassVar = ("summary.silhouette",)

    si_summary: Any
    clus_avg_widths: pd.Series
    clus_sizes: Any
    avg_width: float
    call: str | None
    codes: Ints | None
    Ordered: bool

    def _text(self) -> str:
        from rport._format import vector_text

        sizes = np.asarray(self.clus_sizes)
        source = "" if self.call is None else f"from {self.call} "
        ids = "" if self.codes is None else f", ids = ({', '.join(map(str, self.codes))}),"
        return "\n".join(
            [
                f"Silhouette of {sizes.sum()} units in {len(sizes)} clusters {source}:",
                f" Cluster sizes{ids} and average silhouette widths:",
                vector_text(np.asarray(self.clus_avg_widths), [str(size) for size in sizes]),
                "Individual silhouette widths:",
                repr(self.si_summary),
            ]
        )


def read_silhouette(sil: Any, name: str) -> tuple[Ints, Ints, Floats]:
    """Check a silhouette, which its owner may have edited, and return its three columns."""
    if not isinstance(sil, Silhouette):
        raise TypeError(f"`{name}` must be a result of `silhouette`, not a {type(sil).__name__}")
    cluster, neighbor = (_read_clusters(sil[each], f"{name}.{each}")[0] for each in COLUMNS[:2])
    width = read_vector(sil.sil_width, f"{name}.sil_width").values
    if not len(cluster) == len(neighbor) == len(width):
        raise ValueError(f"the three columns of `{name}` differ in length")
    return cluster, neighbor, width


def _of_partition(x: Result) -> Silhouette:
    if "partition" not in x.r_class:
        hint = ": pass its labels, `x.cluster`" if "cluster" in x else ""
        raise TypeError(
            f"`x` must be cluster labels or a pam result, not a {type(x).__name__}{hint}"
        )
    if x["silinfo"] is None:
        raise ValueError("`x` has no silhouette, since it has only one cluster")
    widths = x["silinfo"]["widths"]
    cluster, neighbor = (widths[name].astype(np.int64) for name in COLUMNS[:2])
    width = widths["sil_width"].copy()
    return Silhouette(cluster, neighbor, width, None, True, x["call"], None, widths.index)


def _read_clusters(x: Any, name: str) -> tuple[Ints, pd.Index | None]:
    values, index = read_vector(x, name)
    whole = (np.abs(values) < 2**31) & (values == np.trunc(values))
    if not whole.all():
        at = int(whole.argmin())
        found = "NA" if np.isnan(values[at]) else values[at]
        raise ValueError(
            f"`{name}` must hold whole-number labels within 32 bits, but row "
            f"{position(index, at)} has {found}"
        )
    return values.astype(np.int64), index


def _encode(labels: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct labels in increasing order, each observation's place among them, and counts."""
    ids = np.unique(labels)
    codes = ids.searchsorted(labels)
    return ids, codes, np.bincount(codes)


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
