"""The tests by which FactoMineR describes an axis or a cluster.

Lebart, Morineau and Piron (1995), "Statistique exploratoire multidimensionnelle". Weights count as
frequencies: their sum is the size of the sample.
"""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import depart
from rport._core.inputs import frame
from rport._core.types import Floats, Ints
from rport.factominer._table import categories, is_quantitative

# R scales weights with a smaller sum: see the `call$weights` of ``dimdesc(PCA(x, row.w = w))`` for
# sums of 2.99 and 3.
_LEAST_COUNT = 3
_TIED = 1e-10
_PERFECT = 1 - 1e-9  # A larger share of the variance leaves a rest that is rounding noise.
_ROUNDING = 4 * np.finfo(float).eps  # Of a share of the variance.
_TABLES = ("quanti", "quali", "category", "quanti.var", "test.chi2")


def as_counts(weights: Floats, *components: str) -> Floats:
    """Weights that are too small to be frequencies are scaled to one for each row.

    `components` are those in which R tests the weights as they are.
    """
    if weights.sum() >= _LEAST_COUNT:
        return weights
    if components:
        depart("R takes weights with a sum below 3 for the counts of a tiny sample", *components)
    return weights * (len(weights) / weights.sum())


def level_codes(factor: pd.Categorical) -> Ints:
    """From 0, with -1 for NA."""
    return factor.codes.astype(np.int64)


def split_columns(table: pd.DataFrame) -> tuple[pd.DataFrame, list[tuple[str, pd.Categorical]]]:
    """The numeric columns, and the others as factors in which NA is a level."""
    is_numeric = np.array([is_quantitative(column) for _, column in table.items()], dtype=bool)
    factors = []
    for name, column in table.iloc[:, ~is_numeric].items():
        factor = categories(column)
        if column.hasnans:
            factor = factor.set_categories(factor.categories.union(["NA"], sort=False)).fillna("NA")
        factors.append((str(name), factor))
    return table.iloc[:, is_numeric], factors


def category_labels(variable: str, factor: pd.Categorical) -> list[str]:
    return [f"{variable}={level}" for level in factor.categories]


def group_means(codes: Ints, count: int, weights: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Each group's weight, and its mean of each column. A code of -1 is in no group."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(codes >= 0)
    members = csr_array((weights[rows], (codes[rows], rows)), shape=(count, len(codes)))
    sizes = members.sum(axis=1)
    return sizes, members @ values / sizes[:, None]


def centred(values: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The values less their weighted means, these means, and the standard deviations."""
    means = weights @ values / weights.sum()
    deviations = values - means
    deviations[:, np.ptp(values, axis=0) == 0] = 0
    return deviations, means, np.sqrt(weights @ deviations**2 / weights.sum())


def f_test(explained: Any, parameters: int, total: float) -> Floats:
    """The p-value of a share of variance that so many `parameters` explain, beside the mean."""
    from scipy.special import fdtrc

    freedom = total - parameters - 1
    explained = np.minimum(explained, 1.0)
    if np.any(explained > _PERFECT):
        depart("the test of a perfect fit is rounding noise", *_TABLES)
    p_values = fdtrc(parameters, freedom, explained / (1 - explained) * freedom / parameters)
    # A small p-value goes as the rest to the power of half the freedom, and so does its rounding.
    if np.any((p_values > 0) & (freedom / 2 * _ROUNDING * explained > _TIED * (1 - explained))):
        depart("an almost perfect fit magnifies rounding in its p-value", *_TABLES)
    return np.asarray(p_values)


def significant(
    columns: dict[str, Any], names: Any, p_values: Any, proba: float, strength: Any = None
) -> pd.DataFrame:
    """The rows whose p-value is at most `proba`: by falling `strength`, or else by rising p-value.

    As in R, rows of equal strength come last to first.
    """
    key = np.asarray(p_values if strength is None else strength, dtype=np.float64)
    order = np.argsort([float(f"{value:.11e}") for value in key], kind="stable")
    order = order if strength is None else order[::-1]
    order = order[np.asarray(p_values)[order] <= proba]
    if proba < 1 and np.isclose(p_values, proba, rtol=_TIED, atol=0).any():
        depart("rounding decides whether a p-value that equals `proba` is listed", *_TABLES)
    if has_ties(key[order]):
        depart("rounding decides the order of equal tests", *_TABLES)
    values = np.column_stack([np.asarray(column, dtype=np.float64) for column in columns.values()])
    return frame(values[order], pd.Index(names)[order] if len(order) else None, list(columns))


def has_ties(ordered: Floats) -> bool:
    """Whether two neighbours are equal but for rounding."""
    return bool(np.isclose(ordered[1:], ordered[:-1], rtol=_TIED, atol=0).any())


def unless_empty(table: pd.DataFrame) -> pd.DataFrame | None:
    return table if len(table) else None
