"""The cluster package's class ``silhouette``, with its summary."""

from collections.abc import Callable, Iterator
from dataclasses import field
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rport._core.inputs import frozen, read_vector, series
from rport._core.labels import position, read_labels
from rport._core.layout import Stored
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints
from rport._format import matrix_text, value_text, vector_text
from rport._kernels.extended import long_mean
from rport.base.summary import require_known, summary
from rport.base.table import table
from rport.stats._rows import by_cluster, edited, positions_of, r_numbers

COLUMNS = ("cluster", "neighbor", "sil_width")


@result
class Silhouette(Result):
    """The result of `silhouette`: R's three columns as Series, and its attributes.

    ``sil.to_frame()`` is the three as a DataFrame, and ``np.asarray(sil)`` is R's matrix.

    Attributes
    ----------
    cluster, neighbor : Series of int
        Each observation's cluster, and the nearest other one, under the observation's own label.
    sil_width : Series of float
        Each observation's width, from -1 to 1.
    codes : array of int or None
        The clusters' numbers, unless they are 1 to k.
    Ordered : bool
        Whether the rows are sorted by cluster, then by falling width.
    call : str or None
        The call that made it.
    iOrd : array of int or None
        After `sortSilhouette`: where each row stood before, counted from 1.
    row_names : Index or None
        The rows' labels, once they are sorted. Only then does R's matrix have row names.

    Examples
    --------
    >>> import rport as r
    >>> sil = r.silhouette([1, 1, 2], r.dist({"a": 0, "b": 1, "c": 5}))
    >>> sil.to_frame()
       cluster  neighbor  sil_width
    a        1         2       0.80
    b        1         2       0.75
    c        2         1       0.00
    """

    r_class: ClassVar = ("silhouette",)

    cluster: pd.Series = component(rows=True)
    neighbor: pd.Series = component(rows=True)
    sil_width: pd.Series = component("sil_width", rows=True)
    codes: Ints | None = None
    Ordered: bool = False
    call: str | None = None
    iOrd: Ints | None = None
    row_names: pd.Index | None = component(rows=True, default=None)

    # Where R names the sorted rows by numbers and not by their labels: those numbers, less 1.
    _positions: pd.Index | None = field(default=None, kw_only=True)

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        if stored.is_list or (matrix := stored.values()).shape[1:] != (len(COLUMNS),):
            return None
        rows = stored.axes()[0]
        return cls(
            cluster=series(matrix[:, 0].astype(np.int64), rows),
            neighbor=series(matrix[:, 1].astype(np.int64), rows),
            sil_width=series(matrix[:, 2].astype(np.float64), rows),
            codes=stored.attribute("codes", Ints),
            Ordered=bool(stored.attribute("Ordered", bool)),
            call=stored.attribute("call", str),
            iOrd=stored.attribute("iOrd", Ints),
            row_names=rows,
        )

    def as_in_r(self) -> Self:
        if self._positions is None:
            return self
        return edited(self, row_names=r_numbers(self._positions), _positions=None)

    def from_r(self) -> Self:
        """Row names that repeat `iOrd` are the numbers that sorting gave to rows without names."""
        if self.row_names is None or self.iOrd is None:
            return self
        positions = pd.Index(np.asarray(self.iOrd, dtype=np.int64) - 1)
        if not pd.Index(self.row_names).astype(str).equals(r_numbers(positions)):
            return self
        return self._indexed_by(positions)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_positions" in state or self.row_names is None:
            return
        # 0.1.0 kept R's numbers in `row_names`: as text in the index too, for pam's silhouette.
        index = self.to_frame().index
        if (positions := positions_of(index)) is not None and index.equals(self.row_names):
            vars(self).update(vars(self._indexed_by(positions)))
        elif not index.equals(self.row_names) and self.iOrd is not None:
            self.row_names, self._positions = index, pd.Index(self.iOrd - 1)

    def _indexed_by(self, positions: pd.Index) -> Self:
        columns = {name: self[name].set_axis(positions) for name in COLUMNS}
        return edited(self, **columns, row_names=positions, _positions=positions)

    def keys(self) -> list[str]:
        return []  # In R it is a matrix, not a list.

    def r_attributes(self) -> dict[str, Any]:
        names = self.as_in_r().row_names
        rows = None if names is None else [str(label) for label in names]
        found = {"dim": np.array([len(self), 3]), "dimnames": [rows, list(COLUMNS)]}
        return found | self._attributes()

    def to_frame(self) -> pd.DataFrame:
        """The three columns, indexed like the observations."""
        index = getattr(self.sil_width, "index", None)
        return pd.DataFrame({name: np.asarray(self[name]) for name in COLUMNS}, index=index)

    def shown_parts(self) -> dict[str, Any]:
        return {"widths": self.to_frame()}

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
        rows = read_labels(self.row_names, len(self), "row_names")
        lines = [matrix_text(np.asarray(self), rows, pd.Index(COLUMNS))]
        for name, value in self._attributes().items():
            lines += [f'attr(,"{name}")', value if name == "call" else value_text(value)]
        return "\n".join(lines)


@result
class SilhouetteSummary(Result):
    """The result of ``summary(sil)``. ``summary(sil, FUN=np.median)`` changes the averages.

    Attributes
    ----------
    si_summary : Summary
        The quartiles and the mean of all widths.
    clus_avg_widths : Series
        The average width in each cluster.
    clus_sizes : Table
        The size of each cluster.
    avg_width : float
        The average width of all observations.
    call, codes, Ordered : str, array and bool
        As in the `Silhouette`.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.summary(r.silhouette([1, 1, 2], r.dist([0, 1, 5]))).avg_width)
    [1] 0.5166667
    """

    r_class: ClassVar = ("summary.silhouette",)

    si_summary: Any
    clus_avg_widths: pd.Series = component(held_as="array")
    clus_sizes: Any
    avg_width: float
    call: str | None
    codes: Ints | None
    Ordered: bool

    def from_r(self) -> Self:
        return edited(self, clus_avg_widths=by_cluster(self.clus_avg_widths))

    def _text(self) -> str:
        sizes = np.asarray(self.clus_sizes)
        source = "" if self.call is None else f"from {self.call} "
        ids = "" if self.codes is None else f", ids = ({', '.join(map(str, self.codes))}),"
        return "\n".join(
            [
                f"Silhouette of {sizes.sum()} units in {len(sizes)} clusters {source}:",
                f" Cluster sizes{ids} and average silhouette widths:",
                vector_text(np.asarray(self.clus_avg_widths), [str(size) for size in sizes]),
                "Individual silhouette widths:",
                str(self.si_summary),
            ]
        )


@summary.register(Silhouette)
def _summary(
    object: Silhouette, FUN: Callable[[Floats], float] = long_mean, **arguments: Any
) -> SilhouetteSummary:
    require_known(arguments, (), object)
    cluster, _, width = read_silhouette(object, "object")
    ids, codes, sizes = encode_clusters(cluster)
    groups = np.split(width[np.argsort(codes, kind="stable")], sizes.cumsum()[:-1])
    return SilhouetteSummary(
        summary(width),
        series(np.array([FUN(frozen(group)) for group in groups]), ids),
        table(cluster, dnn="cl"),
        float(FUN(width)),
        object.call,
        object.codes,
        object.Ordered,
    )


def silhouette_order(cluster: Ints, width: Floats) -> Ints:
    """The rows by cluster, then by falling width."""
    return np.lexsort((-width, cluster))


def read_silhouette(sil: Any, name: str) -> tuple[Ints, Ints, Floats]:
    """Check a silhouette, which its owner may have edited, and return its three columns."""
    if not isinstance(sil, Silhouette):
        raise TypeError(f"`{name}` must be a result of `silhouette`, not a {type(sil).__name__}")
    cluster, neighbor = (read_clusters(sil[part], f"{name}.{part}")[0] for part in COLUMNS[:2])
    width = read_vector(sil.sil_width, f"{name}.sil_width").values
    if not len(cluster) == len(neighbor) == len(width):
        raise ValueError(f"the three columns of `{name}` differ in length")
    return cluster, neighbor, width


def read_clusters(x: Any, name: str) -> tuple[Ints, pd.Index | None]:
    values, index = read_vector(x, name)
    is_integer = (np.abs(values) < 2**31) & (values == np.trunc(values))
    if not is_integer.all():
        at = int(is_integer.argmin())
        found = "NA" if np.isnan(values[at]) else values[at]
        raise ValueError(
            f"`{name}` must hold whole-number labels within 32 bits, but row "
            f"{position(index, at)} has {found}"
        )
    return values.astype(np.int64), index


def encode_clusters(labels: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct labels in increasing order, each observation's place among them, and counts."""
    ids = np.unique(labels)
    codes = ids.searchsorted(labels)
    return ids, codes, np.bincount(codes)
