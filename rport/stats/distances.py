"""R's class ``dist``, and its conversions to and from a square matrix."""

import math
from collections.abc import Iterator
from dataclasses import field, replace
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin

from rport._core import allow, display
from rport._core.arguments import as_bool, as_int
from rport._core.call import call_text
from rport._core.errors import R_FAILS, WHOLE_RESULT, DataWarning, RefusedError, depart, warn
from rport._core.inputs import as_pandas, flat, frame, frozen, read_matrix
from rport._core.labels import names_of, position, read_labels, require_same_order
from rport._core.layout import Stored
from rport._core.memory import require_copies, require_memory
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats, TableLike, VectorLike
from rport._format import dist_text
from rport._format.rounding import round_each
from rport._kernels.square import fold, unfold
from rport._runtime.threads import for_each, spans
from rport.stats._rows import r_numbers
from rport.stats.numbered import numbered

_CELLS_PER_PIECE = 2**20


@r_function("stats", "as.dist", own=("labels",))
def as_dist(
    m: "TableLike | Dist",
    diag: bool | None = None,
    upper: bool | None = None,
    *,
    labels: VectorLike | None = None,
) -> "Dist":
    """Return the lower triangle of a square matrix as a `Dist`.

    R: ``as.dist(1 - cor(x))``. rport: ``r.as_dist(1 - r.cor(x))``.

    Parameters
    ----------
    m : table, vector or Dist
        A square table. As in R, its upper triangle and its diagonal are not read. A flat vector is
        taken for the condensed distances of SciPy's ``pdist``, whose order is R's.
    diag, upper : bool, optional
        Whether the result prints its diagonal and its upper triangle.
    labels : vector, optional
        A label for each object, in the order of `m`, such as the index of the table that ``pdist``
        was given. R has no such argument.

    Returns
    -------
    Dist
        A copy of the distances. Without `labels`, it has the labels of the rows of `m`, or else
        those of its columns.

    Examples
    --------
    >>> import rport as r
    >>> r.as_dist([3, 4, 5], labels=["a", "b", "c"])
      a b
    b 3
    c 4 5
    """
    if isinstance(m, Dist):
        d = replace(m, values=read_dist(m, "m").copy())
    else:
        d = from_square(m, "m")
        d.call = call_text("as_dist", ("m", "diag", "upper"), "m = m", r_name="as.dist.default")
    if labels is not None:
        _set_labels(d, labels)
    d.diag = d.diag if diag is None else as_bool(diag, "diag")
    d.upper = d.upper if upper is None else as_bool(upper, "upper")
    return d


@r_function("base", "as.matrix", takes=("dist",), general=True)
def as_matrix(x: "TableLike | Dist") -> pd.DataFrame:
    """Return a `Dist` as the full square table, or any other table as numbers.

    R: ``as.matrix(d)``. rport: ``r.as_matrix(d)``.

    Parameters
    ----------
    x : Dist or table
        The distances, or a numeric table.

    Returns
    -------
    DataFrame
        A new table of floats. For a `Dist`, its rows and its columns have the objects' labels.
        Objects without labels get the default index, in a `NumberedMatrix` that prints and is saved
        with R's numbers from 1.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.as_matrix(r.dist({"a": 0, "b": 3})))
      a b
    a 0 3
    b 3 0
    """
    if not isinstance(x, Dist):
        values, index, columns = read_matrix(x)
        require_copies(values.size, "x")
        return frame(values.copy(order="K"), index, columns)
    values, n = read_dist(x, "x"), int(x.size)
    require_memory(8 * n * n, f"a {n:,} x {n:,} matrix", "keep the `Dist`, which is half the size")
    square = unfolded(values, n)
    labels = read_labels(x.labels, n, "x.labels")
    if labels is not None:
        return frame(square, labels, labels)
    numbers = r_numbers(pd.RangeIndex(n))
    return numbered(frame(square), numbers, numbers)


@result
class Dist(NDArrayOperatorsMixin, Result):  # type: ignore[metaclass]  # An ABC only in the stubs.
    """Distances between objects: the result of `dist`, `as_dist` and `cophenetic`.

    ``np.asarray(d)`` is the vector `values`, so SciPy takes a `Dist`. Arithmetic, numpy's
    element-wise functions and `round` give a new `Dist` with the same labels.

    Attributes
    ----------
    values : array of float
        The pairs in the order (1, 2), (1, 3), ..., (2, 3), ..., which is R's and SciPy's.
    size : int
        The number of objects.
    labels : Index or None
        The objects' labels, or None for the default index.
    diag, upper : bool
        Whether it prints its diagonal and its upper triangle.
    method, p, call : str, float and str, or None
        The measure, Minkowski's power and the call that made it.
    maxdist : float or None
        From `vegdist`, the distance of two sites that share no species, or NaN if that varies.

    Examples
    --------
    >>> import rport as r
    >>> r.dist([0, 1, 3]) ** 2
      1 2
    2 1
    3 9 4
    """

    r_class: ClassVar = ("dist",)
    r_allows: ClassVar = (allow.powers(when={"method": "minkowski"}),)
    __pandas_priority__: ClassVar = 5000

    values: Floats
    size: int
    labels: pd.Index | None = component(rows=True, default=None)
    diag: bool = False
    upper: bool = False
    method: str | None = None
    p: float | None = None
    call: str | None = None
    _indexed: bool = False  # Whether the rows came with a pandas index, if only the default one.
    maxdist: float | None = field(default=None, kw_only=True)
    _numbered: bool = field(default=False, kw_only=True)  # R has the row numbers as labels.

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        if stored.is_list or "Size" not in stored.attribute_names:
            return None
        return cls(
            values=stored.values().astype(np.float64, copy=False).ravel(),
            size=stored.attribute("Size", int),
            labels=stored.attribute("Labels", pd.Index),
            diag=bool(stored.attribute("Diag", bool)),
            upper=bool(stored.attribute("Upper", bool)),
            method=stored.attribute("method", str),
            p=stored.attribute("p", float),
            call=stored.attribute("call", str),
            maxdist=stored.attribute("maxdist", float),
        )

    def row_order(self) -> pd.Index | None:
        if self.labels is None and self._indexed:
            return pd.RangeIndex(self.size)
        return read_labels(self.labels, self.size, "labels")

    def keys(self) -> list[str]:
        return []  # In R it is a vector with attributes, not a list.

    def r_attributes(self) -> dict[str, Any]:
        has_numbers = self._numbered and self.labels is None
        found = {
            "maxdist": self.maxdist,
            "Size": self.size,
            "Labels": r_numbers(pd.RangeIndex(self.size)) if has_numbers else self.labels,
            "Diag": self.diag,
            "Upper": self.upper,
            "method": self.method,
            "p": self.p,
            "call": self.call,
        }
        if str(self.call).startswith("as.dist"):  # R's `str` shows them in the order made.
            found = dict.fromkeys(["Labels", "Size", "call"]) | found
        return {name: value for name, value in found.items() if value is not None}

    def shown_parts(self) -> dict[str, Any]:
        """The first objects' square matrix. One more than is shown marks that there are more."""
        values, n = read_dist(self, "x"), int(self.size)
        count = min(n, display.CORNER + 1)
        corner = np.zeros((count, count))
        i, j = np.triu_indices(count, 1)
        corner[i, j] = corner[j, i] = values[i * n - i * (i + 1) // 2 + j - i - 1]
        labels = read_labels(self.labels, n, "x.labels")
        names = None if labels is None else labels[:count]
        table = pd.DataFrame(corner, names, names)
        return {"Size": n, "method": self.method, "the first distances": table}

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values)

    def __contains__(self, value: object) -> bool:
        return value in self.values

    def __round__(self, digits: int | None = None) -> "Dist":
        values, decimals = read_dist(self, "x"), as_int(digits or 0, "digits", -(2**31))
        return replace(self, values=round_each(values, decimals))

    def __getitem__(self, at: Any) -> Any:
        return super().__getitem__(at) if isinstance(at, str) else self.values[at]

    def __setitem__(self, at: Any, value: Any) -> None:
        if isinstance(at, str):
            super().__setitem__(at, value)
        else:
            self.values[at] = value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        for other in inputs:
            if isinstance(other, Dist):
                if other.size != self.size:
                    raise ValueError(
                        f"distances between {self.size} objects cannot be combined with distances "
                        f"between {other.size}"
                    )
                require_same_order(self.row_order(), other.row_order(), "d1", "d2")
        targets = kwargs.get("out", ())
        if targets:
            kwargs["out"] = tuple(map(_plain, targets))
        values = getattr(ufunc, method)(*map(_plain, inputs), **kwargs)
        if targets:
            return targets[0] if len(targets) == 1 else targets
        if getattr(values, "shape", None) != self.values.shape or values.dtype != np.float64:
            return values
        first, *others = (operand for operand in (*inputs, self) if isinstance(operand, Dist))
        # As in R, the other operand gives only the attributes that the first lacks.
        lacking = [name for name, value in vars(first).items() if value is None]
        given: dict[str, Any] = {name: getattr(others[0], name, None) for name in lacking if others}
        return replace(first, **given, values=values)

    def _text(self) -> str:
        values = read_dist(self, "x")
        labels = read_labels(self.labels, self.size, "x.labels")
        return dist_text(values, int(self.size), labels, self.diag, self.upper)


@as_pandas.register(Dist)
def _refuse_as_table(x: Dist, name: str) -> NoReturn:
    raise RefusedError(
        f"`{name}` holds distances, but this function needs the observations themselves. "
        "R would silently take the rows of the square distance matrix for observations: if "
        f"that is what you want, pass `r.as_matrix({name})`"
    )


def read_dist(d: Any, name: str = "d") -> Floats:
    """Check a `Dist`, which its owner may have edited, and return its read-only vector."""
    if not isinstance(d, Dist):
        raise TypeError(
            f"`{name}` must be a Dist, not a {type(d).__name__}: make one from observations with "
            "`dist`, or from a matrix of distances with `as_dist`"
        )
    n = as_int(d.size, f"{name}.size", low=0)
    values = d.values
    if type(values) is not np.ndarray or values.dtype != np.float64 or not values.flags.carray:
        values = read_matrix(values, f"{name}.values").values.reshape(-1)
    if values.shape != (n * (n - 1) // 2,):
        raise ValueError(
            f"`{name}` holds {values.size:,} distances, but its {n:,} objects need "
            f"{n * (n - 1) // 2:,}"
        )
    read_labels(d.labels, n, f"{name}.labels")
    return frozen(values)


def from_square(m: Any, name: str) -> Dist:
    """The lower triangle of a matrix, or a condensed vector, as a `Dist` with no call."""
    values, index, columns = read_matrix(m, name)
    n, width = values.shape
    if np.ndim(m) == 1 and n > 2:
        size = (1 + math.isqrt(1 + 8 * n)) // 2
        if size * (size - 1) // 2 == n:
            depart(
                "R recycles a plain vector into a wrong table; rport reads it as condensed",
                WHOLE_RESULT,
                R_FAILS,
            )
            return Dist(values[:, 0].copy(), size)
    if width < n - 1:
        raise RefusedError(
            f"`{name}` is {n} x {width}, so it has no full lower triangle and R would recycle its "
            "values; for distances between its rows, use `dist`"
        )
    if width != n:
        warn(f"`{name}` is {n} x {width}, not square: its lower triangle is used", DataWarning)
    if isinstance(m, pd.DataFrame):
        require_same_order(m.index, m.columns, f"{name}.index", f"{name}.columns")
    require_memory(4 * n * n, f"the lower triangle of `{name}`", "use fewer objects")
    source, out = flat(values), np.empty(n * (n - 1) // 2)
    for_each(lambda span: fold(*source, n, *span, out), _row_spans(n), "dist")
    labels = columns if index is None else index
    if labels is not None and len(labels) != n:
        depart(
            "R takes a non-square matrix's column names for labels, though they do not fit",
            "Labels",
        )
        labels = None
    return Dist(out, n, labels, _indexed=isinstance(m, pd.DataFrame))


def unfolded(values: Floats, n: int) -> Floats:
    """The full square matrix of a checked vector of distances."""
    square = np.empty((n, n))
    for_each(lambda span: unfold(values, *span, square), _row_spans(n), "dist")
    return square


def not_finite(values: Floats, n: int, labels: pd.Index | None, name: str) -> ValueError:
    """The error that names the first pair whose distance is NA or infinite."""
    at = 0
    for start, stop in spans(len(values), _CELLS_PER_PIECE):
        if not (finite := np.isfinite(values[start:stop])).all():
            at = start + int(finite.argmin())
            break
    ends = np.cumsum(np.arange(n - 1, 0, -1))
    i = int(np.searchsorted(ends, at, side="right"))
    j = at - int(ends[i]) + n
    found = "infinite"
    if np.isnan(values[at]):
        found = 'missing (NA), as it is when either is an empty row (see `dropna(how="all")`)'
    return ValueError(
        f"in `{name}`, the distance between rows {position(labels, i)} and {position(labels, j)} "
        f"is {found}"
    )


def _set_labels(d: Dist, labels: Any) -> None:
    given = read_labels(labels, d.size, "labels")
    assert given is not None
    if d.labels is not None:
        require_same_order(d.row_order(), given, "m", "labels")
    d.labels, d._indexed = names_of(given), True


def _row_spans(n: int) -> list[tuple[int, int]]:
    return spans(n, max(64, _CELLS_PER_PIECE // (n + 1)))


def _plain(x: Any) -> Any:
    return x.values if isinstance(x, Dist) else x
