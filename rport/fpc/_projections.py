"""The projections of `plotcluster`. Each gives a column for each direction, the best first.

Hennig (2004), "Asymmetric linear dimension reduction for classification", describes them all.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rport._core.types import Floats, Ints
from rport.base.random import RNG
from rport.fpc._robust import robust_moments
from rport.stats.cor import cov
from rport.stats.eigen import symmetric_eigenpairs

_LEAST_SCATTER = 1e-6  # In any direction within the clusters: from the help of fpc's `tdecomp`.


class Tuning(NamedTuple):
    """The arguments of fpc's projections, with its defaults. `plotcluster` describes them."""

    pool: str = "n"
    sphere: str | Floats = "mcd"
    mahal: str = "square"
    alpha: float = 0.99
    clweight: bool | None = None
    nn: int = 50


class Classes(NamedTuple):
    """The rows with their classes from 0, of which `chosen` is set against the others."""

    values: Floats
    codes: Ints
    chosen: int
    rng: RNG | None
    tuning: Tuning

    def sides(self) -> tuple[Floats, Floats]:
        is_chosen = self.codes == self.chosen
        if min(is_chosen.sum(), (~is_chosen).sum()) < 2:
            raise ValueError(
                "`clvecd` must have two or more rows in the class `clnum`, and outside"
            )
        return self.values[is_chosen], self.values[~is_chosen]

    def robust_chosen(self) -> tuple[Floats, Floats]:
        """The chosen class's mean and covariances, from about three quarters of its rows."""
        own = self.sides()[0]
        n, p = own.shape
        return robust_moments(own, min(3 * (n + p + 1) // 4, n - 2), self.rng)

    def sphering(self) -> Floats:
        """The map that makes the covariances which `sphere` names those of a sphere."""
        (n, p), sphere = self.values.shape, self.tuning.sphere
        if not isinstance(sphere, str):
            return _sphering(sphere)
        if sphere == "mcd":
            return _sphering(robust_moments(self.values, (n + p + 1) // 2, self.rng)[1])
        return np.eye(p) if sphere == "none" else _sphering(_covariances(self.values))


def _discriminant(classes: Classes) -> Floats:
    """The directions of most scatter between clusters (Seber 1984, Multivariate Observations)."""
    values, codes = classes.values, classes.codes
    clusters = [values[codes == code] for code in np.unique(codes)]
    freedom = len(values) - len(clusters)
    if not freedom:
        raise ValueError("`clvecd` must have a cluster of two or more rows that are not ignored")
    spread_out = [cluster for cluster in clusters if len(cluster) > 1]
    if classes.tuning.pool == "equal":
        pooled = np.sum([_covariances(cluster) for cluster in spread_out], axis=0)
        within = (len(values) - 1) * pooled / len(clusters)
    else:
        within = np.sum([_scatter(cluster) for cluster in spread_out], axis=0)
    return np.asarray(_ratio_axes(_scatter(values) - within, within)[1] * np.sqrt(freedom))


def _bhattacharyya(classes: Classes) -> Floats:
    """The difference in means, and then those in variance (Fukunaga 1990)."""
    own, other = map(_covariances, classes.sides())
    n = len(classes.values)
    within = (n - 1) * (own + other) / 2
    units = _ratio_axes(_scatter(classes.values) - within, within)[1] * np.sqrt(n - 2)
    rest = units[:, 1:]
    ratios, axes = _ratio_axes(rest.T @ other @ rest, rest.T @ own @ rest)
    ratios = np.maximum(ratios, np.finfo(float).eps)
    return np.column_stack([units[:, 0], rest @ axes[:, np.argsort(-ratios - 1 / ratios)]])


def _bhattacharyya_by_variance(classes: Classes) -> Floats:
    """The differences in variance, ranked by the whole Bhattacharyya distance along each."""
    own, other = classes.sides()
    ratios, axes = _ratio_axes(_covariances(other), _covariances(own))
    ratios = np.maximum(ratios, np.finfo(float).eps)
    shifts = (own.mean(axis=0) - other.mean(axis=0)) @ axes
    distances = shifts**2 / (1 + ratios) + np.log(ratios + 1 / ratios + 2)
    return axes[:, np.argsort(-distances)]


def _means_and_variances(classes: Classes) -> Floats:
    """Each class's differences from the chosen one (Young, Marco and Odell 1987)."""
    if np.isin(np.bincount(classes.codes), 1).any():
        raise ValueError('the `method` "mvdc" needs two or more rows in each class of `clvecd`')
    sphering = classes.sphering()
    sphered = classes.values @ sphering
    base = sphered[classes.codes == classes.chosen]
    columns = []
    for code in np.unique(classes.codes):
        rows = sphered[classes.codes == code]
        columns += [rows.mean(axis=0) - base.mean(axis=0), _covariances(rows) - _covariances(base)]
    differences = np.column_stack(columns)
    return sphering @ symmetric_eigenpairs(differences @ differences.T)[1]


def _asymmetric(classes: Classes) -> Floats:
    own, other = classes.sides()
    return _ratio_axes(_between(own, None, other, None), _covariances(own))[1]


def _asymmetric_weighted(classes: Classes, is_robust: bool = False) -> Floats:
    (own, other), tuning = classes.sides(), classes.tuning
    centre, spread = classes.robust_chosen() if is_robust else (own.mean(axis=0), _covariances(own))
    weighs_own = is_robust if tuning.clweight is None else tuning.clweight
    own_weights = _nearness(own, centre, spread, tuning) if weighs_own else None
    weights = _nearness(other, centre, spread, tuning)
    return _ratio_axes(_between(own, own_weights, other, weights), spread)[1]


def _neighbourhood(classes: Classes, is_weighted: bool = False) -> Floats:
    """The scatter between classes round each row (Hastie and Tibshirani 1996)."""
    sphering = classes.sphering()
    sphered = classes.values @ sphering
    near = _neighbours(sphered, sphered, classes.tuning.nn)
    between = _local_scatter(sphered, classes.codes, near, is_weighted)
    return sphering @ symmetric_eigenpairs(between)[1]


def _asymmetric_neighbourhood(classes: Classes) -> Floats:
    spread = classes.robust_chosen()[1]
    sphered, is_chosen = classes.values @ _sphering(spread), classes.codes == classes.chosen
    near = _neighbours(sphered, sphered[is_chosen], classes.tuning.nn)
    # R's eigenvalues show that here it takes the traces in the data's own units.
    between = _local_scatter(classes.values, is_chosen.astype(np.int64), near, True)
    return _ratio_axes(between, spread)[1]


PROJECTIONS: dict[str, Callable[[Classes], Floats]] = {
    "dc": _discriminant,
    "bc": _bhattacharyya,
    "vbc": _bhattacharyya_by_variance,
    "mvdc": _means_and_variances,
    "adc": _asymmetric,
    "awc": _asymmetric_weighted,
    "arc": lambda classes: _asymmetric_weighted(classes, is_robust=True),
    "nc": _neighbourhood,
    "wnc": lambda classes: _neighbourhood(classes, is_weighted=True),
    "anc": _asymmetric_neighbourhood,
}
ASYMMETRIC = ("bc", "vbc", "adc", "awc", "arc", "anc")
TUNED = {
    "pool": ("dc",),
    "sphere": ("mvdc", "nc", "wnc"),
    "mahal": ("awc", "arc"),
    "alpha": ("awc", "arc"),
    "clweight": ("awc", "arc"),
    "nn": ("nc", "wnc", "anc"),
}
"""The methods that each field of `Tuning` bears on."""


def _covariances(values: Floats) -> Floats:
    return np.asarray(cov(values))


def _scatter(values: Floats) -> Floats:
    return (len(values) - 1) * _covariances(values)


def _sphering(spread: Floats, least: float = _LEAST_SCATTER) -> Floats:
    variances, axes = symmetric_eigenpairs(spread)
    return np.asarray(axes / np.sqrt(np.maximum(variances, least)))


def _ratio_axes(between: Floats, within: Floats) -> tuple[Floats, Floats]:
    """The ratios of `between` to `within`, and their directions, along which `within` is 1."""
    sphering = _sphering(within)
    ratios, directions = symmetric_eigenpairs(sphering.T @ between @ sphering)
    return ratios, sphering @ directions


def _nearness(rows: Floats, centre: Floats, spread: Floats, tuning: Tuning) -> Floats:
    """1 within the ellipsoid that holds most of a normal class, and less beyond it."""
    from scipy.stats import chi2

    least = np.finfo(float).eps * np.trace(spread) or _LEAST_SCATTER
    squares = (((rows - centre) @ _sphering(spread, least)) ** 2).sum(axis=1)
    limit = chi2.ppf(tuning.alpha, len(centre))
    weights = np.asarray(limit / np.maximum(squares, limit))
    return np.sqrt(weights) if tuning.mahal == "md" else weights


def _between(
    own: Floats, own_weights: Floats | None, other: Floats, weights: Floats | None
) -> Floats:
    """The mean outer product of the differences of all pairs, without going through the pairs."""
    shift = np.average(own, 0, own_weights) - np.average(other, 0, weights)
    own_spread = np.cov(own.T, aweights=own_weights, ddof=0)
    return np.asarray(
        own_spread + np.cov(other.T, aweights=weights, ddof=0) + np.outer(shift, shift)
    )


def _neighbours(points: Floats, centres: Floats, count: int) -> Ints:
    from scipy.spatial import KDTree

    return np.asarray(KDTree(points).query(centres, min(count, len(points)))[1])


def _local_scatter(values: Floats, codes: Ints, near: Ints, by_trace: bool) -> Floats:
    """The sum of each neighbourhood's scatter between classes, perhaps divided by its trace."""
    near = near[np.ptp(codes[near], axis=1) > 0]
    if not len(near):
        raise ValueError(
            f"no row has another class among its {near.shape[1]} nearest, so the neighbourhoods "
            'show no direction: raise `nn`, or use the `method` "dc" or "awc"'
        )
    around = values[near]
    around -= around.mean(axis=1, keepdims=True)
    shifts = []
    for code in np.unique(codes):
        is_member = codes[near] == code
        sizes = np.maximum(is_member.sum(axis=1, keepdims=True), 1)
        shifts.append(np.einsum("ij,ijk->ik", is_member, around) / np.sqrt(sizes))
    stacked = np.stack(shifts)
    if by_trace:
        lengths = np.sqrt((stacked**2).sum(axis=(0, 2)))
        stacked /= np.where(lengths > 0, lengths, 1)[:, None]
    flat = stacked.reshape(-1, values.shape[1])
    return flat.T @ flat
