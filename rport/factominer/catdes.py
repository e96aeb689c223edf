"""FactoMineR's description of clusters by variables (``catdes``)."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rport._core.errors import DataWarning, warn
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints
from rport._format import value_text
from rport.factominer._describe import (
    category_labels,
    centred,
    f_test,
    group_means,
    level_codes,
    significant,
    split_columns,
    unless_empty,
)
from rport.factominer.components import Components, as_components

_LEAST_EXPECTED = 5  # With fewer in a cell, R warns that the chi-squared test is rough.
_CHI_SQUARED = "Link between the cluster variable and the categorical variables (chi-square test)"
_BY_CATEGORIES = "Description of each cluster by the categories"
_CORRELATION_RATIOS = "Link between the cluster variable and the quantitative variables"
_BY_NUMBERS = "Description of each cluster by quantitative variables"


@result
class ClusterDescription(Result):
    """What characterizes each cluster of an `HCPC`. Only significant rows are listed.

    Attributes
    ----------
    test_chi2 : DataFrame or None
        Each categorical variable's chi-squared test against the clusters.
    category : dict or None
        Under "1", "2", ...: the categories that are common or rare in that cluster, or None.
    quanti_var : DataFrame or None
        The share of each numeric variable's variance that lies between clusters, with its F test.
    quanti : dict or None
        Under "1", "2", ...: the variables whose mean is high or low in that cluster, or None.
    call : Components
        The table that was described, and the arguments.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.HCPC(r.PCA(r.datasets.load("USArrests"), graph=False), 4, graph=False)
    >>> fit.desc_var.quanti["1"].index.tolist()
    ['UrbanPop', 'Murder', 'Rape', 'Assault']
    """

    r_class: ClassVar[tuple[str, ...]] = ("catdes", "list")

    test_chi2: pd.DataFrame | None = component(optional=True, default=None)
    category: dict[str, pd.DataFrame | None] | None = component(optional=True, default=None)
    quanti_var: pd.DataFrame | None = component(optional=True, default=None)
    quanti: dict[str, pd.DataFrame | None] | None = component(optional=True, default=None)
    call: Components | None = component(optional=True, default=None)

    def from_r(self) -> Self:
        self.call = as_components(self.call)
        return self

    def _text(self) -> str:
        sections = []
        if self.test_chi2 is not None:
            sections += [(_CHI_SQUARED, self.test_chi2), (_BY_CATEGORIES, self.category)]
        if self.quanti_var is not None:
            sections += [(_CORRELATION_RATIOS, self.quanti_var), (_BY_NUMBERS, self.quanti)]
        return "\n".join(
            f"\n{heading}\n{'=' * len(heading)}\n{value_text(table)}" for heading, table in sections
        )


def describe_clusters(table: pd.DataFrame, weights: Floats, proba: float) -> ClusterDescription:
    """Describe the factor in the table's last column by its other columns."""
    table = table.rename(columns=lambda name: str(name).replace(" ", "."))  # As R does, only here.
    clusters = table.iloc[:, -1].array
    codes, names = level_codes(clusters), list(clusters.categories)
    numeric, factors = split_columns(table.iloc[:, :-1])
    found = ClusterDescription()
    with np.errstate(all="ignore"):
        if factors:
            found.test_chi2, tables = _by_categories(factors, codes, len(names), weights, proba)
            if len(factors) == 1:  # Only with several does R keep a table that has no rows.
                found.test_chi2 = unless_empty(found.test_chi2)
            if any(map(len, tables)):
                found.category = _by_name(names, tables)
        if numeric.shape[1]:
            ratios, tables = _by_numbers(numeric, codes, len(names), weights, proba)
            if len(ratios):  # R lists no cluster's means unless some variable's F test is passed.
                found.quanti_var, found.quanti = ratios, _by_name(names, tables)
    about = {"num.var": table.shape[1], "proba": proba, "row.w": weights, "X": table}
    found.call = Components.of(about | {"na.method": "NA"})
    return found


def _by_name(names: list[str], tables: list[pd.DataFrame]) -> dict[str, Any]:
    return dict(zip(names, map(unless_empty, tables), strict=True))


def _by_numbers(
    table: pd.DataFrame, codes: Ints, count: int, weights: Floats, proba: float
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    from scipy.special import ndtr

    total = weights.sum()
    values, overall, deviations = centred(table.to_numpy(dtype=np.float64), weights)
    sizes, means = group_means(codes, count, weights, values)
    spreads = np.sqrt(group_means(codes, count, weights, (values - means[codes]) ** 2)[1])
    ratios = sizes @ (means / deviations) ** 2 / total
    p_values = f_test(ratios, count - 1, len(codes))  # In this test R counts rows, not weights.
    columns = {"Eta2": ratios, "P-value": p_values}
    overview = significant(columns, table.columns, p_values, proba)
    tables = []
    for size, mean, spread in zip(sizes, means, spreads, strict=True):
        tests = mean / deviations * np.sqrt(size * (total - 1) / (total - size))
        p_values = 2 * ndtr(-np.abs(tests))
        columns = {
            "v.test": tests,
            "Mean in category": mean + overall,
            "Overall mean": overall,
            "sd in category": spread,
            "Overall sd": deviations,
            "p.value": p_values,
        }
        tables.append(significant(columns, table.columns, p_values, proba, tests))
    return overview, tables


def _by_categories(
    factors: list[tuple[str, pd.Categorical]],
    codes: Ints,
    count: int,
    weights: Floats,
    proba: float,
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    from scipy.special import chdtrc, ndtri
    from scipy.stats import hypergeom

    total, sizes = weights.sum(), np.bincount(codes, weights, count)
    names, crossings, tests, freedoms = [], [], [], []
    is_rough = False
    for name, factor in factors:
        crossed = np.zeros((count, len(factor.categories)))
        np.add.at(crossed, (codes, level_codes(factor)), weights)
        expected = np.outer(sizes, crossed.sum(axis=0)) / total
        is_rough |= bool(expected.min() < _LEAST_EXPECTED)
        freedoms.append((count - 1) * (crossed.shape[1] - 1))
        tests.append(chdtrc(freedoms[-1], ((crossed - expected) ** 2 / expected).sum()))
        names += category_labels(name, factor)
        crossings.append(crossed)
    if is_rough:
        warn("a chi-squared test expects fewer than 5 rows in a cell, so it is rough", DataWarning)
    columns: dict[str, Any] = {"p.value": tests, "df": freedoms}
    overview = significant(columns, [name for name, _ in factors], tests, proba)

    crossed = np.hstack(crossings)
    overall = crossed.sum(axis=0)
    tables = []
    for size, inside in zip(sizes, crossed, strict=True):
        # Twice the smaller tail of the hypergeometric law, with half of the observed count in each.
        law = np.round(total), np.round(overall), np.round(size)
        seen = np.round(inside)
        tail = np.minimum(hypergeom.cdf(seen - 1, *law), hypergeom.sf(seen, *law))
        p_values = 2 * tail + hypergeom.pmf(seen, *law)
        v_tests = ndtri(p_values / 2) * np.where(inside / size > overall / total, -1, 1)
        columns = {
            "Cla/Mod": 100 * inside / overall,
            "Mod/Cla": 100 * inside / size,
            "Global": 100 * overall / total,
            "p.value": p_values,
            "v.test": v_tests,
        }
        tables.append(significant(columns, names, p_values, proba, v_tests))
    return overview, tables
