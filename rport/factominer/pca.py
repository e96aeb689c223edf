"""FactoMineR's ``PCA``, from Husson, Lê and Pagès (2010), "Exploratory Multivariate Analysis"."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_float, as_int
from rport._core.call import call_text
from rport._core.errors import WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import frame, frozen
from rport._core.labels import names_of
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, TableLike, VectorLike
from rport._kernels.extended import long_sum
from rport._runtime import lapack
from rport._runtime.threads import for_each, spans
from rport.factominer._describe import as_counts, group_means, level_codes
from rport.factominer._table import (
    categories,
    category_names,
    chosen,
    columns_at,
    is_quantitative,
    prepared,
    read_table,
    read_weights,
)
from rport.factominer.components import Components
from rport.factominer.pca_result import PCAResult, Space, quotient, sums_of_squares
from rport.stats._svd import singular_vectors

Places = int | str | Sequence[int] | Sequence[str] | VectorLike

_PARAMETERS = (
    *("X", "scale.unit", "ncp", "ind.sup", "quanti.sup", "quali.sup"),
    *("row.w", "col.w", "graph", "axes"),
)
_NULL = 1e-13  # A singular value below this share of the first is rounding noise.
_TIED = 1e-9  # Closer singular values, as a share of the first, leave their axes to rounding.
_TINY_FOR_R = 1e-15  # R takes any smaller deviation for 0: try ``PCA(x * 1e-17)``.
_ROUNDING_OF_MEAN = 1e-13
_CACHED = 2**16  # Values.
_ON_AXES = ("var", "ind", "svd", "ind.sup", "quanti.sup", "quali.sup")


@r_function("FactoMineR", fixed={"graph": False})
def PCA(
    X: TableLike,
    scale_unit: bool = True,
    ncp: float | None = 5,
    ind_sup: Places | None = None,
    quanti_sup: Places | None = None,
    quali_sup: Places | None = None,
    row_w: VectorLike | None = None,
    col_w: VectorLike | None = None,
    graph: bool = True,
    axes: Sequence[int] = (1, 2),
) -> PCAResult:
    """FactoMineR's principal components, with weights and with supplementary rows and columns.

    R: ``PCA(iris, quali.sup = 5)``. rport: ``r.PCA(iris, quali_sup=5)``.

    Parameters
    ----------
    X : table
        A row for each individual. A missing number becomes its column's mean, with a warning.
    scale_unit : bool
        Whether to give each variable a variance of 1. Variances have the divisor n.
    ncp : int, optional
        The most axes to keep. None and infinity keep all.
    ind_sup : names or numbers from 1, optional
        Rows that take no part in the fit, and are only placed on its axes.
    quanti_sup, quali_sup : names or numbers from 1, optional
        Numeric and categorical columns that take no part in the fit, and are related to its axes.
    row_w, col_w : vector, optional
        A weight for each active row, and for each active column. The tests of categories take the
        rows' weights for counts, unless their sum is below 3.
    graph : bool
        Whether to draw the map of the individuals and that of the variables, on two new figures.
    axes : pair of int
        The axes of these maps, counted from 1.

    Returns
    -------
    PCAResult
        The eigenvalues, and the coordinates, qualities and contributions of rows and columns.
        `summary`, `plot`, `predict`, `dimdesc`, `HCPC` and factoextra's functions take it.

    Notes
    -----
    Values agree with R's to 1e-10 of the largest. Each axis has the sign that makes the sum of its
    unit vector positive, except that with ``ncp=1`` and more rows than columns it has that of
    `svd`. Where the sum is 0, as on one axis of two scaled variables, rounding decides in R too.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.PCA(r.datasets.load("iris"), quali_sup="Species", ncp=2, graph=False)
    >>> r.print(fit.quali_sup.coord)
                   Dim.1      Dim.2
    setosa     -2.224753  0.2889275
    versicolor  0.496448 -0.5501705
    virginica   1.728305  0.2612430
    """
    table = read_table(X, "X")
    extra_rows = chosen(ind_sup, table.index, "ind_sup")
    extra_columns = chosen(quanti_sup, table.columns, "quanti_sup")
    qualitative = chosen(quali_sup, table.columns, "quali_sup")
    if np.isin(extra_columns, qualitative).any():
        raise ValueError("a column is in both `quanti_sup` and `quali_sup`")
    rows = np.delete(np.arange(len(table)), extra_rows)
    columns = np.delete(np.arange(table.shape[1]), np.append(extra_columns, qualitative))
    n, p = len(rows), len(columns)
    if n < 2 or not p:
        raise ValueError(f"`X` has {n} active rows and {p} active columns, but needs 2 and 1")
    rank = min(n - 1, p)
    ncp = rank if ncp is None else as_int(min(as_float(ncp, "ncp"), rank), "ncp")
    scale_unit, graph = as_bool(scale_unit, "scale_unit"), as_bool(graph, "graph")
    needed = 8 * (5 * table.size + 6 * rank**2 + 5 * ncp * (n + p))
    require_memory(needed, f"PCA of {n:,} x {p:,} values", "use `prcomp`, which needs less")
    table = prepared(table, qualitative)
    active = table.iloc[rows] if len(extra_rows) else table
    counts = read_weights(row_w, active.index, "row_w", "rows")
    column_weights = read_weights(col_w, table.columns[columns], "col_w", "columns")
    if not (counts.all() and column_weights.all()):
        depart("R gives NaN for whatever has a weight of 0", *_ON_AXES)

    def analyse() -> PCAResult:
        fit = _Fit(columns_at(active, columns), counts, column_weights, scale_unit, ncp)
        found = fit.active_results()
        found.call = Components.of(
            {
                "row.w": fit.weights,
                "col.w": column_weights,
                "scale.unit": scale_unit,
                "ncp": ncp,
                "centre": fit.space.centre,
                "ecart.type": fit.space.deviations,
                "X": table,
                "row.w.init": counts,
                "call": call,
            }
        )
        if len(extra_rows):
            found.ind_sup = fit.space.place(table.iloc[extra_rows, columns])
            found.call["ind.sup"] = extra_rows + 1
        if len(extra_columns):
            found.quanti_sup = fit.relate_numbers(active.iloc[:, extra_columns])
            found.call["quanti.sup"] = active.iloc[:, extra_columns]
        if len(qualitative):
            found.quali_sup, about = fit.relate_categories(active.iloc[:, qualitative], qualitative)
            found.call["quali.sup"] = about
        found._numbered = names_of(table.index) is None
        return found

    call = call_text("PCA", _PARAMETERS, "X = X")
    found = lapack.run(analyse, n * p)
    if graph and ncp > 1:
        from rport.factominer.plot_pca import plot_pca  # matplotlib is slow to load.

        for choix in ("ind", "var"):
            plot_pca(found, axes, choix)
    return found


class _Fit:
    """The axes of the active rows and columns.

    The steps are those that give R's very bits on the same BLAS. That matters to `HCPC`, where the
    last bits choose among the tied merges of rounded data.
    """

    def __init__(
        self, table: pd.DataFrame, counts: Floats, column_weights: Floats, scale: bool, ncp: int
    ) -> None:
        self.table, self.counts = table, counts
        self.values = np.asfortranarray(table.to_numpy(dtype=np.float64))
        shares = counts / long_sum(frozen(counts))
        self.weights = shares / long_sum(frozen(shares))
        self.scale = scale
        weighted = np.empty_like(self.values)
        self.standard, centre, deviations = self._standardized(self.values, weighted)
        roots = np.sqrt(self.weights)[:, None]

        def weigh(block: slice) -> None:
            part = weighted[:, block]
            np.multiply(self.standard[:, block], np.sqrt(column_weights[block]), out=part)
            part *= roots

        _for_columns(weigh, weighted)
        n, p = weighted.shape
        singular, left, vectors = singular_vectors(weighted, ncp, ncp)
        self.singular = singular[: min(n - 1, p)]
        if not singular[0]:
            raise RefusedError("every active column of `X` is constant, so there are no axes")
        if ncp > 1 or p >= n:
            signs = np.where(vectors.sum(axis=0) < 0, -1, 1)
            left = np.multiply(left, signs, order="F")  # NumPy is slow along short rows.
            vectors = vectors * signs
        self.is_null = singular[:ncp] < _NULL * singular[0]
        gaps = -np.diff(singular[: ncp + 1])
        if self.is_null.any() or (gaps < _TIED * singular[0]).any():
            depart("rounding decides the direction of a null or tied axis", *_ON_AXES)
        if singular[ncp - 1] < _TINY_FOR_R:
            depart("R takes the axes of tiny values for null", *_ON_AXES)
        # U and V are the vectors over the roots of the weights. What has no weight is projected.
        self.left = np.divide(left, roots, out=left)
        directions = vectors * np.sqrt(column_weights)[:, None] / singular[:ncp]
        unweighted = np.flatnonzero(counts == 0)
        self.left[unweighted] = self.standard[unweighted] @ directions
        self.left[:, self.is_null] = 0
        right = vectors / np.sqrt(column_weights)[:, None]
        weightless = column_weights == 0
        right[weightless] = self._on_axes(self.standard[:, weightless]) / singular[:ncp]
        right[:, self.is_null] = 0
        self.space = Space(centre, deviations, column_weights, right)

    def active_results(self) -> PCAResult:
        space, singular = self.space, self.singular[: len(self.is_null)]
        variances = self.singular**2
        shares = variances / variances.sum() * 100
        eig = frame(
            np.column_stack([variances, shares, shares.cumsum()]),
            [f"comp {j + 1}" for j in range(len(variances))],
            ["eigenvalue", "percentage of variance", "cumulative percentage of variance"],
        )
        var = self._variables(space.vectors * singular, self.standard, self.table.columns)
        contributions = 100 * space.vectors**2 * space.weights[:, None]
        var["contrib"] = space.table(contributions, self.table.columns)
        index = self.table.index
        placed = space.describe(self.left * singular, self.standard, index)
        contributions = space.table(100 * self.left**2 * self.weights[:, None], index)
        ind = {"coord": placed.coord, "cos2": placed.cos2, "contrib": contributions}
        return PCAResult(
            eig=eig,
            var=var,
            ind=Components.of(ind | {"dist": placed.dist}),
            svd=Components.of({"vs": self.singular, "U": self.left, "V": space.vectors}),
        )

    def relate_numbers(self, table: pd.DataFrame) -> Components:
        values = table.to_numpy(dtype=np.float64)
        standard = self._standardized(values, np.empty_like(values))[0]
        return self._variables(self._on_axes(standard), standard, table.columns)

    def relate_categories(self, table: pd.DataFrame, places: Ints) -> tuple[Components, Components]:
        """The results for the categories, and what R's `call` notes about them."""
        names: list[str] = []
        sizes, means, ratios, level_counts = [], [], [], []
        for variable, column in table.items():
            factor = categories(column)
            if len(factor.categories) < len(getattr(column.dtype, "categories", ())):
                depart("R puts a category with no active row at 0 in the raw data", WHOLE_RESULT)
            if is_quantitative(column):
                depart("R's `eta2` takes categories that are numbers for a quantity", "eta2")
            names += category_names(factor.categories, str(variable), len(table))
            level_counts.append(len(factor.categories))
            codes = level_codes(factor)
            size, mean = group_means(codes, level_counts[-1], self.counts, self.values)
            share, on_axes = group_means(codes, level_counts[-1], self.weights, self.left)
            ratio = np.nansum(share[:, None] * on_axes**2, axis=0)
            sizes.append(size)
            means.append(mean)
            ratios.append(ratio * np.nan if column.hasnans else ratio)
        size = np.concatenate(sizes)
        centres = pd.DataFrame(np.vstack(means), names, self.table.columns)
        placed = self.space.place(centres)
        if (is_central := placed.dist < _NULL * self.singular[0]).any():
            noisy = "quali.sup" if is_central.all() else "quali.sup$cos2"
            depart("the direction of a category at the centre is rounding noise", noisy)
        counts = as_counts(self.counts, "v.test")
        total, members = counts.sum(), size * (counts.sum() / self.counts.sum())
        precision = quotient(members * (total - 1), total - members)  # Drawn without replacement.
        if (members > total * (1 - _NULL)).any():
            depart("R's tests of a category that holds every row are noise", "quali.sup")
        tests = quotient(placed.coord.to_numpy(), self.singular[: len(self.is_null)])
        results = {
            "coord": placed.coord,
            "cos2": placed.cos2,
            "v.test": self.space.table(tests * np.sqrt(precision)[:, None], centres.index),
            "dist": placed.dist,
            "eta2": self.space.table(np.array(ratios), table.columns),
        }
        if len(self.is_null) == 1:
            results["eta2"].columns = ["Dim 1"]  # As R spells it.
        about = {
            "quali.sup": table,
            "modalite": np.array(level_counts),
            "nombre": size,
            "barycentre": centres,
            "numero": places + 1,
        }
        return Components.of(results), Components.of(about)

    def _standardized(self, values: Floats, scratch: Floats) -> tuple[Floats, Floats, Floats]:
        """The values, their centres and their divisors. A constant column is left at 0."""
        centre, centred = self._means(values), np.empty_like(values)

        def square(block: slice) -> None:
            np.subtract(values[:, block], centre[block], out=centred[:, block])
            np.square(centred[:, block], out=scratch[:, block])

        def divide(block: slice) -> None:
            centred[:, block] /= deviations[block]

        _for_columns(square, values)
        deviations = np.sqrt(self._means(scratch))
        if not np.isfinite(deviations).all():
            raise ValueError("the squares of `X` are too large for a double: change its unit")
        doubtful = deviations <= np.maximum(_ROUNDING_OF_MEAN * np.abs(centre), _TINY_FOR_R)
        for j in np.flatnonzero(doubtful):
            depart("R tells a constant column by a fixed bound on its deviation", WHOLE_RESULT)
            if not np.ptp(values[self.weights > 0, j]):
                centred[self.weights > 0, j], deviations[j] = 0, 1
            elif deviations[j] < 1e-150:
                raise RefusedError("the squares of `X` are too small for a double: change its unit")
        if not self.scale:
            return centred, centre, np.ones(len(centre))
        _for_columns(divide, values)
        return centred, centre, deviations

    def _means(self, values: Floats) -> Floats:
        """R's routine. For a single column, NumPy's ``@`` takes another, with other last bits."""
        from scipy.linalg.blas import dgemv

        return np.asarray(dgemv(1.0, values, self.weights, trans=True))

    def _on_axes(self, standard: Floats) -> Floats:
        """Each column's covariance with the standardized scores."""
        return standard.T @ (self.left * self.weights[:, None])

    def _variables(self, coord: Floats, standard: Floats, names: pd.Index) -> Components:
        deviations = np.sqrt(sums_of_squares(standard.T, self.weights))
        cor = quotient(coord, deviations[:, None])
        parts: dict[str, Any] = {"coord": coord, "cor": cor, "cos2": cor**2}
        return Components.of({name: self.space.table(part, names) for name, part in parts.items()})


def _for_columns(work: Callable[[slice], None], table: Floats) -> None:
    """Call `work`, on threads, for blocks of columns that stay in the cache."""
    n, p = table.shape
    for_each(work, [slice(*span) for span in spans(p, _CACHED // n)], "PCA")
