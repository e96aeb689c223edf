"""factoextra's ``get_pca``, ``get_pca_var`` and ``get_pca_ind``."""

from dataclasses import field
from typing import Any, ClassVar, Literal, Self, overload

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import choice
from rport._core.classed import class_of
from rport._core.errors import WHOLE_RESULT, depart
from rport._core.inputs import Matrix, frame, read_matrix, require_finite
from rport._core.labels import names_of
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats
from rport._format.values import value_text
from rport.base.margins import margin_sums
from rport.factoextra._version import is_old
from rport.factoextra.get_eig import dimension_names, eigenvalues
from rport.generics import as_ordination
from rport.stats._rows import edited, r_numbers

# R takes the distances from data that it rebuilds by a matrix product, and rport from the scores.
_DISTANCES = allow.sums("cos2")


@result
class PCAVar(Result):
    """The result of `get_pca_var`. Each table has a row for each variable.

    Attributes
    ----------
    coord : DataFrame
        The loadings, times each component's standard deviation.
    cor : DataFrame
        The correlations with the components. For `prcomp` and `princomp` it repeats `coord`, as
        in R, so it holds correlations only if the variables were scaled.
    cos2 : DataFrame
        The squares of `cor`.
    contrib : DataFrame
        The percentage of each component's variance that is due to the variable.

    Examples
    --------
    >>> import rport as r
    >>> r.get_pca_var(r.prcomp(r.datasets.load("USArrests"))).keys()
    ['coord', 'cor', 'cos2', 'contrib']
    """

    r_class: ClassVar[tuple[str, ...]] = ("factoextra", "pca_var")

    coord: pd.DataFrame
    cor: pd.DataFrame
    cos2: pd.DataFrame
    contrib: pd.DataFrame

    def _text(self) -> str:
        return _contents("variables", ("coord", "cor", "cos2", "contrib"))


@result
class PCAInd(Result):
    """The result of `get_pca_ind`. Each table has a row for each observation.

    Attributes
    ----------
    coord : DataFrame
        The scores.
    cos2 : DataFrame
        The share of the observation's squared distance from the centre that lies along each
        component. If `rank` or `tol` made `prcomp` drop components, it is the share among those
        that are kept, as in R.
    contrib : DataFrame
        The percentage of each component's variance that is due to the observation. As in R, the
        percentages of `prcomp` add up to 100 (n - 1) / n.
    dist : Series or None
        For FactoMineR's `PCA`: the distances from the centre.

    Examples
    --------
    >>> import rport as r
    >>> r.get_pca_ind(r.prcomp(r.datasets.load("USArrests"))).keys()
    ['coord', 'cos2', 'contrib']
    """

    r_class: ClassVar[tuple[str, ...]] = ("factoextra", "pca_ind")

    coord: pd.DataFrame = component(rows=True)
    cos2: pd.DataFrame = component(rows=True)
    contrib: pd.DataFrame = component(rows=True)
    dist: pd.Series | None = component(optional=True, rows=True, default=None)
    # Whether the rows have the default index, for which R writes their numbers.
    _numbered: bool = field(default=False, kw_only=True)

    def row_order(self) -> pd.Index:
        return self.coord.index

    def as_in_r(self) -> Self:
        if not self._numbered:
            return self
        parts = {name: self[name] for name in self.r_names() if self[name] is not None}
        named = {name: part.set_axis(r_numbers(part.index)) for name, part in parts.items()}
        return edited(self, **named, _numbered=False)

    def _text(self) -> str:
        return _contents("individuals", ("coord", "cos2", "contrib"))


@r_function("factoextra")
def get_pca_var(res_pca: Result) -> PCAVar:
    """Describe how each variable relates to the principal components.

    R: ``get_pca_var(pca)$contrib``. rport: ``r.get_pca_var(pca).contrib``.

    Parameters
    ----------
    res_pca : result
        Any principal component analysis, such as a result of `prcomp`.

    Returns
    -------
    PCAVar
        The variables' coordinates, correlations, squared cosines and contributions.

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.get_pca_var(pca).contrib["Dim.1"].round(1).to_dict()
    {'Murder': 28.7, 'Assault': 34.0, 'UrbanPop': 7.7, 'Rape': 29.5}
    """
    found = describe_variables(res_pca, "res_pca")
    note_dropped_axes(res_pca, WHOLE_RESULT)
    return found


@r_function("factoextra", allows=[_DISTANCES])
def get_pca_ind(res_pca: Result) -> PCAInd:
    """Describe how each observation relates to the principal components.

    R: ``get_pca_ind(pca)$cos2``. rport: ``r.get_pca_ind(pca).cos2``.

    Parameters
    ----------
    res_pca : result
        Any principal component analysis that keeps its scores, such as a result of `prcomp`.

    Returns
    -------
    PCAInd
        The observations' coordinates, squared cosines and contributions, under their own labels.

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.get_pca_ind(pca).cos2.loc["Alaska"].round(3).tolist()
    [0.409, 0.124, 0.447, 0.021]
    """
    return describe_observations(res_pca, "res_pca")


@overload
def get_pca(res_pca: Result, element: Literal["var"] = "var") -> PCAVar: ...
@overload
def get_pca(res_pca: Result, element: Literal["ind"]) -> PCAInd: ...
@r_function("factoextra", allows=[_DISTANCES])
def get_pca(res_pca: Result, element: str = "var") -> PCAVar | PCAInd:
    """Call `get_pca_var` or `get_pca_ind`.

    R: ``get_pca(pca, "ind")``. rport: ``r.get_pca(pca, "ind")``.

    Parameters
    ----------
    res_pca : result
        Any principal component analysis, such as a result of `prcomp`.
    element : {"var", "ind"}
        Whether to describe the variables or the observations.

    Returns
    -------
    PCAVar or PCAInd
        The result of that function.

    Examples
    --------
    >>> import rport as r
    >>> r.get_pca(r.prcomp(r.datasets.load("USArrests")), "ind").coord.shape
    (50, 4)
    """
    of_variables = choice(element, "element", ("var", "ind")) == "var"
    return get_pca_var(res_pca) if of_variables else get_pca_ind(res_pca)


def describe_variables(pca: Any, name: str) -> PCAVar:
    """`get_pca_var`, where an error blames the argument `name`."""
    ordination = as_ordination(pca, name)
    if (own := ordination.tables.get("var")) is not None:
        return PCAVar(*(own[part].copy() for part in PCAVar.r_names()))
    loadings = read_matrix(ordination.loadings, f"{name}.rotation", derived=True)
    require_finite(loadings, f"{name}.rotation")
    count = len(_kept_variances(pca, loadings, name))
    coord = loadings.values[:, :count] * ordination.sdev[:count]
    cos2 = coord**2
    with np.errstate(invalid="ignore"):
        totals = margin_sums(cos2, 2)
        contrib = cos2 * 100 / totals if is_old() else cos2 / totals * 100
    tables = _tables(loadings.index, coord, coord.copy(), cos2, contrib)
    if "loadings" in pca and class_of(pca["loadings"]) and not is_old():
        tables = [type(pca["loadings"])(table) for table in tables]  # As in R, they print alike.
    return PCAVar(*tables)


def describe_observations(pca: Any, name: str) -> PCAInd:
    """`get_pca_ind`, where an error blames the argument `name`."""
    ordination = as_ordination(pca, name)
    if ordination.scores is None:
        raise ValueError(f"`{name}` has no scores: call `prcomp` with `retx=True`")
    numbered = names_of(ordination.scores.index) is None
    if (own := ordination.tables.get("ind")) is not None:
        return PCAInd(*(own[part].copy() for part in PCAInd.r_names()), _numbered=numbered)
    scores = read_matrix(ordination.scores, f"{name}.x", derived=True)
    variances = _kept_variances(pca, scores, name)
    coord = scores.values[:, : len(variances)].copy()
    squares = coord**2
    with np.errstate(invalid="ignore", divide="ignore"):
        cos2 = squares / squares.sum(axis=1, keepdims=True)
        weight = 100 * (1 / len(coord)) if is_old() else 100 / len(coord)
        contrib = weight * (squares / variances)
    return PCAInd(*_tables(scores.index, coord, cos2, contrib), _numbered=numbered)


def note_dropped_axes(pca: Any, scope: str) -> None:
    """Say that `scope` differs from R's, if the fit has more deviations than it has loadings."""
    ordination = as_ordination(pca)
    if "var" not in ordination.tables and len(ordination.sdev) > ordination.loadings.shape[1]:
        depart("R deals the deviations of the dropped components out among those kept", scope)


def _kept_variances(pca: Any, table: Matrix, name: str) -> Floats:
    return eigenvalues(pca, name)[: table.values.shape[1]]


def _tables(rows: pd.Index | None, *tables: Floats) -> list[Any]:
    return [frame(values, rows, dimension_names(values.shape[1])) for values in tables]


def _contents(subject: str, parts: tuple[str, ...]) -> str:
    """R prints a list of the components, and none of their numbers."""
    descriptions = {
        "coord": f"Coordinates for the {subject}",
        "cor": "Correlations between variables and dimensions",
        "cos2": f"Cos2 for the {subject}",
        "contrib": f"contributions of the {subject}",
    }
    rows = np.array([(f"${part}", descriptions[part]) for part in parts], dtype=object)
    listed = frame(rows, r_numbers(pd.RangeIndex(len(rows))), ["Name", "Description"])
    return f"Principal Component Analysis Results for {subject}\n {'=' * 51}\n{value_text(listed)}"
