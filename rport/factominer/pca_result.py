"""FactoMineR's class ``PCA``, with its methods."""

import sys
from dataclasses import field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.errors import R_FAILS, depart
from rport._core.inputs import Matrix, frame, read_matrix, read_vector, series
from rport._core.labels import names_of
from rport._core.registry import r_method
from rport._core.result import Result, component, result
from rport._core.types import Floats, TableLike
from rport._format import NAN, matrix_text
from rport.base.summary import require_known, summary
from rport.factominer._files import File, write_tables, write_text
from rport.factominer._pca_text import pca_contents, summary_text, unwrapped_text
from rport.factominer._table import read_table
from rport.factominer.components import (
    Components,
    as_components,
    rebuilt,
    with_r_numbers,
)
from rport.generics import Ordination, as_ordination, predict
from rport.stats._projection import fitted_columns
from rport.stats._rows import edited

_SIGNED = ("coord", "cor", "v.test")
_ON_AXES = ("var", "ind", "ind.sup", "quanti.sup", "quali.sup")
ALLOWS = (
    allow.lapack("eig", "svd", *_ON_AXES, among="all"),
    allow.mirrored("svd$U", "svd$V", *(f"{part}${name}" for part in _ON_AXES for name in _SIGNED)),
    allow.lapack("call$centre", "call$quali.sup$barycentre", among="all", at_least=1),
    allow.sums(*(f"call${name}" for name in ("row.w", "ecart.type", "X", "quanti.sup"))),
    allow.sums("call$quali.sup$nombre"),
)


def quotient(numerator: Any, denominator: Any) -> Floats:
    """A division in which 0 / 0 is R's NaN, with no warning."""
    with np.errstate(all="ignore"):
        values = np.asarray(np.divide(numerator, denominator))
    values[np.isnan(values)] = NAN
    return values


def sums_of_squares(rows: Floats, weights: Floats) -> Floats:
    """Each row's weighted sum of squares."""
    if np.ptp(weights):
        return np.asarray(np.einsum("ij,ij,j->i", rows, rows, weights))
    return np.asarray(np.einsum("ij,ij->i", rows, rows) * weights[0])


class Space(NamedTuple):
    """What it takes to place rows on the axes."""

    centre: Floats
    deviations: Floats
    weights: Floats  # The columns'.
    vectors: Floats

    def place(self, table: pd.DataFrame) -> Components:
        standard = (table.to_numpy(dtype=np.float64) - self.centre) / self.deviations
        coord = standard @ (self.vectors * self.weights[:, None])
        return self.describe(coord, standard, table.index)

    def describe(self, coord: Floats, standard: Floats, index: pd.Index) -> Components:
        squares = sums_of_squares(standard, self.weights)
        return Components.of(
            {
                "coord": self.table(coord, index),
                "cos2": self.table(quotient(coord**2, squares[:, None]), index),
                "dist": series(np.sqrt(squares), index),
            }
        )

    def table(self, values: Floats, index: pd.Index) -> pd.DataFrame:
        return frame(values, index, [f"Dim.{j + 1}" for j in range(values.shape[1])])


@result
class PCAResult(Result):
    """The result of `PCA`. Its tables have the columns Dim.1, Dim.2, ..., and the data's labels.

    Attributes
    ----------
    eig : DataFrame
        Every eigenvalue, its percentage of the variance, and the running total.
    var : Components
        The active variables' `coord`, `cor`, `cos2` and `contrib` (in percent).
    ind : Components
        The active individuals' `coord`, `cos2`, `contrib` and `dist` from the centre.
    svd : Components
        The singular values `vs`, and the vectors `U` and `V` as arrays.
    ind_sup : Components or None
        The supplementary individuals' `coord`, `cos2` and `dist`.
    quanti_sup : Components or None
        The supplementary variables' `coord`, `cor` and `cos2`.
    quali_sup : Components or None
        The categories' `coord`, `cos2`, `v_test` and `dist`, and each variable's `eta2`.
    call : Components
        The weights, the `centre`, the divisors `ecart_type`, the data `X` and the call.

    Notes
    -----
    ``r.summary(fit, nb_dec=3, nbelements=10, nbind=10, ncp=3, align_names=True)`` prints the first
    rows of each table, with `nb_dec` decimals. As in R, it returns None. With a path as `file`, it
    writes there instead.

    ``r.print(fit, file="pca.csv", sep=";")`` also writes all tables to one file, to four decimals.

    ``r.predict(fit, newdata)`` gives the `coord`, `cos2` and `dist` of new rows, whose columns it
    picks by name.

    ``r.plot(fit, axes=(1, 2), choix="ind")`` draws the individuals and the categories, "var" the
    variables, and "varcor" their correlations. It returns matplotlib's axes, and also takes:

    - `habillage`: colours by a column's name or number, by "cos2" or "contrib", or by "ind".
      `col_hab` or `palette` gives the groups' colours, and `legend` is a dict for `r.legend`.
      `ggoptions` gives the ends of a gradient, as "low.col.quanti" and "high.col.quanti".
    - `col_ind`, `col_ind_sup`, `col_quali`, `col_var` and `col_quanti_sup`: fixed colours.
    - `label` and `invisible`: some of "ind", "ind.sup", "quali", "var" and "quanti.sup".
    - `select`: names, numbers from 1, or a rule such as "contrib 7", "coord 7", "dist 7", "cos2 7"
      or "cos2 0.8". The others get no label, and the transparency or colour `unselect`.
    - `ellipse`: a result of `coord_ellipse` for the same `axes`.
    - `lim_cos2_var`, `xlim`, `ylim`, `title`, `cex` and `ax`.
    - `autoLab`, `shadowtext`, `graph_type` and `new_plot`, which have no effect.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.PCA(r.datasets.load("USArrests"), graph=False).eig["eigenvalue"])
       comp 1    comp 2    comp 3    comp 4
    2.4802416 0.9897652 0.3565632 0.1734301
    """

    r_class: ClassVar[tuple[str, ...]] = ("PCA", "list")
    r_allows = ALLOWS
    drawn_by: ClassVar[str] = "rport.factominer.plot_pca:plot_pca"

    eig: pd.DataFrame
    var: Components
    ind: Components
    svd: Components
    ind_sup: Components | None = component(optional=True, default=None)
    quanti_sup: Components | None = component(optional=True, default=None)
    quali_sup: Components | None = component(optional=True, default=None)
    call: Components = field(default_factory=Components)
    # Whether the data have the default index, in whose place R has "1", "2", ....
    _numbered: bool = field(default=False, kw_only=True)
    # Whether `HCPC` has sorted the data, after which R names the rows even if none has moved.
    _sorted: bool = field(default=False, kw_only=True)

    @property
    def active_data(self) -> pd.DataFrame:
        """All columns of the data, without the supplementary rows."""
        if len(self.call.X) == len(self.ind.coord):
            return self.call.X
        extra = read_vector(self.call.ind_sup, "call.ind_sup").values.astype(int) - 1
        return self.call.X.iloc[np.delete(np.arange(len(self.call.X)), extra)]

    @property
    def counts(self) -> Floats:
        """The active rows' weights, as they were given."""
        return read_vector(self.call.row_w_init, "call.row_w_init").values

    def row_order(self) -> pd.Index:
        return self.ind.coord.index

    def as_in_r(self) -> Self:
        if not self._numbered:
            return self
        fit = edited(rebuilt(self, with_r_numbers), _numbered=False)
        # R's copies of the data keep their automatic row names, unless rows were taken out of them.
        if "ind.sup" not in self.call:
            for name in {"quanti.sup", "quali.sup"} & set(self.call):
                fit.call[name] = self.call[name]
        has_all_rows = "ind.sup" not in self.call or len(self.call.X) > len(self.ind.coord)
        if has_all_rows and not self._sorted and names_of(self.call.X.index) is None:
            fit.call.X = self.call.X
        return fit

    def from_r(self) -> Self:
        fit = edited(self)
        for name in self:
            fit[name] = as_components(self[name])
        data = fit.call.X if "X" in fit.call else None  # `HCPC` leaves a single column bare.
        if isinstance(data, pd.DataFrame) and names_of(data.index) is None:
            fit._numbered = True
            for name in {"ind", "ind.sup"} & set(fit):
                fit[name] = rebuilt(fit[name], _with_positions)
        return fit

    def _text(self, file: File | None = None, sep: str = ";") -> str:
        if file is None:
            return pca_contents(self)
        return f"{pca_contents(self)}\n{write_tables(self.as_in_r(), file, sep)}"


def _with_positions(table: Any) -> Any:
    return table.set_axis(table.index.astype(np.int64) - 1)


@summary.register(PCAResult)
@r_method(prints=True)
def _summary(
    object: PCAResult,
    nb_dec: int = 3,
    nbelements: float = 10,
    nbind: float | None = None,
    ncp: int = 3,
    align_names: bool = True,
    *,
    file: File = "",
    **arguments: Any,
) -> None:
    require_known(arguments, (), object)
    if len(object.var.coord) == 1:
        depart("R can fail to summarize a fit of one variable", R_FAILS)
    nbind = nbelements if nbind is None else nbind
    layout = nb_dec, nbelements, nbind, ncp, align_names
    if file == "":
        sys.stdout.write(summary_text(object.as_in_r(), *layout, matrix_text) + "\n")
    else:
        write_text(summary_text(object.as_in_r(), *layout, unwrapped_text), file)


@predict.register(PCAResult)
@r_method(allows=[allow.sums(among="all")])
def _predict(object: PCAResult, newdata: TableLike | None = None) -> Components:
    if newdata is None:
        raise TypeError("give `newdata`: the fitted rows are in the fit's `ind`")
    parts = (object.call[name] for name in ("centre", "ecart.type", "col.w"))
    centre, deviations, weights = (read_vector(part, "call").values for part in parts)
    vectors = read_matrix(object.svd.V, "svd.V").values
    if len(vectors) == 1:
        depart("R fails, or loses the rows' names, with one variable", R_FAILS, "rownames", "names")
    table = read_table(newdata, "newdata")
    matrix = fitted_columns(table, Matrix(vectors, object.var.coord.index, None))
    return Space(centre, deviations, weights, vectors).place(frame(matrix.values, table.index))


@as_ordination.register(PCAResult)
def _as_ordination(x: PCAResult, name: str = "x") -> Ordination:
    coord = x.var.coord
    weights = read_vector(x.call.col_w, f"{name}.call.col_w").values
    vectors = read_matrix(x.svd.V, f"{name}.svd.V").values * np.sqrt(weights)[:, None]
    return Ordination(
        sdev=np.sqrt(x.eig.iloc[:, 0].to_numpy()),
        loadings=frame(vectors, coord.index, coord.columns),
        scores=x.ind.coord,
        tables={part: x[part] for part in ("eig", *_ON_AXES) if part in x},
        data=x.active_data.set_axis(x.row_order()) if np.ndim(x.call.X) == 2 else None,
    )
