"""FactoMineR's ``dimdesc``."""

from collections.abc import Sequence
from dataclasses import field
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_float, as_int
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.layout import Layout, Stored
from rport._core.registry import r_function
from rport._core.result import Result, component, result
from rport._core.types import Floats
from rport._format import value_text
from rport.factominer._describe import (
    as_counts,
    category_labels,
    centred,
    f_test,
    group_means,
    level_codes,
    significant,
    split_columns,
    unless_empty,
)
from rport.factominer._table import is_quantitative
from rport.factominer.components import Components, read_parts, rebuilt, with_r_numbers
from rport.factominer.pca_result import PCAResult
from rport.stats._rows import edited

_DEFAULT_AXES = (1, 2, 3)
_HEADINGS = {
    "quanti": ("Link between the variable and the continuous variables (R-square)", 81),
    "quali": ("Link between the variable and the categorical variable (1-way anova)", 45),
    "category": ("Link between variable and the categories of the categorical variables", 64),
}


@r_function("FactoMineR", takes=("PCA",), allows=[allow.lapack(among="value")])
def dimdesc(
    res: PCAResult, axes: int | Sequence[int] = _DEFAULT_AXES, proba: float = 0.05
) -> "DimDesc":
    """Find the variables and the categories that characterize each axis of a `PCA`.

    R: ``dimdesc(fit, axes = 1:2)``. rport: ``r.dimdesc(fit, axes=[1, 2])``.

    Parameters
    ----------
    res : PCAResult
        The fit. Its active and its supplementary columns are tested, over its active rows.
    axes : int or list of int
        The axes, counted from 1. The default means the first three, or as many as there are.
    proba : float
        The largest p-value that is listed. No correction is made for the number of tests.

    Returns
    -------
    DimDesc
        An `AxisDescription` under each of "Dim.1", "Dim.2", ....

    Examples
    --------
    >>> import rport as r
    >>> fit = r.PCA(r.datasets.load("USArrests"), graph=False)
    >>> r.print(r.dimdesc(fit)["Dim.2"].quanti)
             correlation      p.value
    UrbanPop   0.8683282 3.164363e-16
    Murder    -0.4160354 2.656480e-03
    """
    if not isinstance(res, PCAResult):
        raise TypeError(f"`res` must be a result of `PCA`, not a {type(res).__name__}")
    coord, proba = res.ind.coord, as_float(proba, "proba")
    if axes is _DEFAULT_AXES and coord.shape[1] < len(_DEFAULT_AXES):
        depart("R fails on a fit with fewer than three axes", R_FAILS)
        axes = _DEFAULT_AXES[: coord.shape[1]]
    places = [as_int(axis, "axes", 1, coord.shape[1]) - 1 for axis in np.ravel(axes).tolist()]
    if not places:
        raise ValueError("`axes` is empty")
    # R multiplies small weights by the number of rows, which is right only if their sum is 1.
    wrong_in_r = () if np.isclose(res.counts.sum(), 1, rtol=1e-12) else (WHOLE_RESULT, R_FAILS)
    data, weights = res.active_data, as_counts(res.counts, *wrong_in_r)
    if data.shape[1] == 1:
        depart("R loses the name of a table's only column", WHOLE_RESULT)
    found = DimDesc(_numbered=res._numbered)
    with np.errstate(all="ignore"):
        for name, scores in coord.iloc[:, places].items():
            found[name] = _describe_axis(scores.to_numpy(), data, weights, proba)
    table = data.set_axis(coord.index).copy()
    places_of_factors = [j for j in range(table.shape[1]) if not is_quantitative(table.iloc[:, j])]
    for j, (name, factor) in zip(places_of_factors, split_columns(data)[1], strict=True):
        table.isetitem(j, factor.rename_categories(category_labels(name, factor)))
    table.insert(0, coord.columns[places[0]], coord.iloc[:, places[0]].to_numpy(), True)
    found["call"] = Components.of({"num.var": 1, "proba": proba, "weights": weights, "X": table})
    return found


@result
class AxisDescription(Result):
    """What characterizes one axis, in a result of `dimdesc`. A table with no rows is None.

    Attributes
    ----------
    quanti : DataFrame or None
        The numeric variables' correlations with the axis, from the most positive down.
    quali : DataFrame or None
        The share of the axis's variance that each categorical variable explains, with its F test.
    category : DataFrame or None
        Each category's mean less the average of its variable's means, with a test against all
        other rows.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.PCA(r.datasets.load("iris"), quali_sup=5, graph=False)
    >>> r.print(r.dimdesc(fit)["Dim.1"].quali)
                   R2      p.value
    Species 0.9346162 8.650956e-88
    """

    r_class: ClassVar[tuple[str, ...]] = ("condes", "list")

    quanti: pd.DataFrame | None = component(optional=True, default=None)
    quali: pd.DataFrame | None = component(optional=True, default=None)
    category: pd.DataFrame | None = component(optional=True, default=None)

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        return read_parts(cls(), stored)

    def to_layout(self) -> Layout:
        return Layout({name: self[name] for name in self})

    def _text(self) -> str:
        return "\n".join(
            f"\n{heading}\n{'=' * width}\n{value_text(self[name])}"
            for name, (heading, width) in _HEADINGS.items()
            if name in self
        )


@result
class DimDesc(Components):
    """The result of `dimdesc`: an `AxisDescription` for each axis, and `call`, which has the data.

    Examples
    --------
    >>> import rport as r
    >>> r.dimdesc(r.PCA(r.datasets.load("USArrests"), graph=False), axes=[1, 2]).keys()
    ['Dim.1', 'Dim.2', 'call']
    """

    r_class: ClassVar[tuple[str, ...]] = ("dimdesc", "list")

    _numbered: bool = field(default=False, kw_only=True)

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        return read_parts(cls(), stored)

    def as_in_r(self) -> Self:
        return edited(rebuilt(self, with_r_numbers), _numbered=False) if self._numbered else self

    def _text(self) -> str:
        texts = {name: value_text(self[name]) for name in self if name != "call"}
        return "\n".join(f"${name}\n{text}" + "\n" * bool(text) for name, text in texts.items())


def _describe_axis(
    scores: Floats, data: pd.DataFrame, weights: Floats, proba: float
) -> AxisDescription:
    numeric, factors = split_columns(data)
    total = weights.sum()
    axis, _, (spread,) = centred(scores[:, None], weights)
    variables, _, deviations = centred(numeric.to_numpy(dtype=np.float64), weights)
    correlations = (weights * axis[:, 0]) @ variables / (total * spread * deviations)
    correlations = correlations.clip(-1, 1)
    p_values = f_test(correlations**2, 1, total)
    columns = {"correlation": correlations, "p.value": p_values}
    quanti = significant(columns, numeric.columns, p_values, proba, correlations)

    ratios, ratio_tests, names = [], [], []
    estimates, estimate_tests = np.empty((2, 0))
    for name, factor in factors:
        count = len(factor.categories)
        sizes, means = group_means(level_codes(factor), count, weights, axis)
        explained = sizes * (means[:, 0] / spread) ** 2
        ratios.append(explained.sum() / total)
        ratio_tests.append(f_test(ratios[-1], count - 1, total))
        names += category_labels(name, factor)
        estimates = np.append(estimates, means - means.mean())
        estimate_tests = np.append(estimate_tests, f_test(explained / (total - sizes), 1, total))
    columns = {"R2": ratios, "p.value": ratio_tests}
    quali = significant(columns, [name for name, _ in factors], ratio_tests, proba)
    columns = {"Estimate": estimates, "p.value": estimate_tests}
    strength = np.sign(estimates) / estimate_tests
    category = significant(columns, names, estimate_tests, proba, strength)
    return AxisDescription(*map(unless_empty, (quanti, quali, category)))
