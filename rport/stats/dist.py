"""R's ``dist``."""

import math
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from rport._attributes import scaling_of
from rport._core.arguments import as_bool, as_float, choice
from rport._core.call import call_text
from rport._core.errors import DataWarning, ExtraWarning, RefusedError, warn
from rport._core.inputs import Matrix, flat, read_matrix
from rport._core.labels import row_order
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, TableLike
from rport._kernels import dist as kernels
from rport._kernels.dist import PANEL
from rport._runtime.threads import for_each, spans
from rport.stats.distances import Dist

Measure: TypeAlias = Literal["euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"]
METHODS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_PIECE = 2**24  # Terms of a distance that take about a millisecond.


@r_function("stats")
def dist(
    x: TableLike,
    method: Measure | str = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
) -> Dist:
    """Return the distances between the rows of `x`.

    R: ``dist(x, method = "manhattan")``. rport: ``r.dist(x, method="manhattan")``.

    Parameters
    ----------
    x : table
        A row for each observation. A vector is one column.
    method : str
        The distance between two rows a and b:

        - "euclidean": the root of the sum of squared differences.
        - "maximum": the largest absolute difference.
        - "manhattan": the sum of absolute differences.
        - "canberra": the sum of ``abs(a - b) / (abs(a) + abs(b))``, where 0 / 0 counts as missing.
        - "binary": among the columns where either is not zero, the share where only one is.
          Infinities count as missing.
        - "minkowski": the `p`-th root of the sum of `p`-th powers.
    diag, upper : bool
        Whether the result prints its diagonal and its upper triangle.
    p : float
        The power of "minkowski", above 0.

    Returns
    -------
    Dist
        The distances, with the labels of the rows. For n rows they take 4 n² bytes.

    Notes
    -----
    A pair skips each column where either row has NA, and its sum is scaled up for the columns that
    were skipped. A pair with no column left has the distance NA. The values are R's bit for bit,
    except that Minkowski's pass through the C library's ``pow``.

    Examples
    --------
    >>> import rport as r
    >>> r.dist(r.datasets.load("USArrests").head(3), method="manhattan")
            Alabama Alaska
    Alaska     63.5
    Arizona    94.9   78.4
    """
    diag, upper = as_bool(diag, "diag"), as_bool(upper, "upper")
    rows = read_rows(x, method, p)
    return Dist(
        rows.distances(),
        rows.n,
        rows.matrix.index,
        diag,
        upper,
        rows.method,
        rows.exponent if rows.method == "minkowski" else None,
        call_text("dist", ("x", "method", "diag", "upper", "p"), "x = x"),
        row_order(x) is not None,
    )


class Rows(NamedTuple):
    """Observations packed for the distance kernels, with the measure to use on them."""

    matrix: Matrix
    packed: Floats
    n: int
    p: int
    method: str
    exponent: float
    gaps: bool

    @property
    def variant(self) -> tuple[int, bool]:
        """The arguments that choose a kernel."""
        if self.method == "minkowski" and self.exponent == 1:
            return kernels.MANHATTAN, self.gaps
        return METHODS.index(self.method), self.gaps

    @property
    def cost(self) -> int:
        """The work for one pair, in euclidean terms."""
        return (self.p + 8) * {"minkowski": 256, "canberra": 8}.get(self.method, 1)

    def distances(self, spare: int = 0) -> Floats:
        """R's vector of distances, as a new array that has room for `spare` more values."""
        fill = kernels.distance_kernel(*self.variant)
        return fill_distances(fill, self.packed, self.n, self.p, self.exponent, self.cost, spare)


def empty_distances(n: int, spare: int = 0) -> Floats:
    """Room for the distances between n rows, and for `spare` more values."""
    count = n * (n - 1) // 2 + spare
    require_memory(
        8 * count,
        f"holding the distances between {n:,} rows",
        "use a sample of the rows, or `kmeans` and `silhouette(labels, data=x)`, "
        "which need no table of distances",
    )
    return np.empty(count)


def fill_distances(
    fill: Any, packed: Floats, n: int, p: int, option: float, cost: int, spare: int = 0
) -> Floats:
    """Run a `filling_kernel` on all pairs. `cost` is one pair's work, in euclidean terms."""
    out = empty_distances(n, spare)
    for_each(lambda box: fill(packed, n, p, option, *box, out), _rectangles(n, cost), "dist")
    return out


def read_rows(x: Any, method: Any, p: Any, name: str = "x", method_name: str = "method") -> Rows:
    """Check a table and a distance measure, and pack the table."""
    if isinstance(method, str) and "euclidian".startswith(method) and method:
        method = "euclidean"
    method = choice(method, method_name, METHODS)
    exponent = as_float(p, "p") if method == "minkowski" else 2.0
    if method != "minkowski" and p is not None and not (np.isscalar(p) and p == 2):
        warn(
            f"`p` has no effect, since `{method_name}` is {method!r}, not 'minkowski'", ExtraWarning
        )
    if not 0 < exponent < math.inf:
        raise ValueError(f"`p` must be a positive, finite number, not {p}")
    matrix = read_matrix(x, name)
    n, columns = matrix.values.shape
    packed, finite = pack_rows(matrix.values, name)
    if not finite:
        _check_gaps(x, matrix, method, name)
    return Rows(matrix, packed, n, columns, method, exponent, not (finite and columns))


def pack_rows(values: Floats, name: str) -> tuple[Floats, bool]:
    """A matrix in the kernels' panels, and whether all its values are finite."""
    n, columns = values.shape
    padded = n if n < PANEL else n + -n % PANEL
    require_memory(8 * padded * columns, f"a working copy of `{name}`", "use fewer rows or columns")
    packed = np.empty(padded * columns + PANEL)
    packed[-PANEL:] = 0  # With fewer rows than lanes, the spare lanes read this far.
    source = flat(values)
    finite: list[bool] = []
    for_each(
        lambda span: finite.append(kernels.pack(*source, n, columns, *span, packed)),
        spans(n, PANEL * max(1, 2**16 // max(columns, 1))),
        "dist",
    )
    return packed, all(finite)


def _check_gaps(x: Any, matrix: Matrix, method: str, name: str) -> None:
    present = (~np.isnan(matrix.values)).sum(axis=0)
    scaling = scaling_of(x)
    if len(scaling) == 2 and len(matrix.values) > 1:
        lost = (
            (present == 0) & (scaling["scaled:scale"] == 0) & np.isfinite(scaling["scaled:center"])
        )
        if lost.any():
            raise RefusedError(
                f"{matrix.column(int(lost.argmax()))} of `{name}` was constant, so `scale` made it "
                "NaN, and R would silently stretch every distance to make up for it: drop the "
                "column before scaling"
            )
    if method not in ("maximum", "binary") and present.max() > 1 and not present.all():
        warn(
            f"{matrix.column(int(present.argmin()))} of `{name}` is wholly missing (NA), so every "
            "distance is stretched to make up for it: drop the column if that is not meant",
            ExtraWarning,
        )
    if (
        method == "binary"
        and (infinite := np.isinf(matrix.values).any(axis=0) & (present > 1)).any()
    ):
        warn(
            f"infinite values, first in {matrix.column(int(infinite.argmax()))} of `{name}`, count "
            "as missing in a binary distance",
            DataWarning,
        )


def _rectangles(n: int, cost: int) -> list[tuple[int, int, int, int]]:
    """Cut the pairs into boxes (top, bottom, left, right) that take 1 to about 100 ms each."""
    work = n * n // 2 * cost
    if work <= 2 * _PIECE:
        return [(0, n, 0, n)]
    pairs = min(max(_PIECE, work // 64), 64 * _PIECE) // cost
    height = PANEL * max(1, pairs // n // PANEL, min(math.isqrt(pairs) // PANEL, 4))
    width = n if pairs >= n * height else PANEL * max(1, pairs // height // PANEL)
    return [
        (top, bottom, left, min(left + width, n))
        for top, bottom in spans(n, height)
        for left in range(top, n, width)
    ]
