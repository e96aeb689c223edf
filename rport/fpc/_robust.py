"""The minimum covariance determinant (Rousseeuw and Van Driessen 1999), with MASS's draws."""

from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from rport._core.types import Floats, Ints
from rport.base.random import RNG
from rport.base.variates import runif

# No help page gives these. After fpc's projections, the generator is where `cov.rob(nsamp = 500)`
# leaves it, and the `crit` of `cov.rob(nsamp = 1)` is that of the fourth step.
_TRIALS, _STEPS = 500, 4
_GOOD = 0.975  # The share of normal data that counts as good, from the help of `cov.rob`.
_SINGULAR = 1e-14  # The least variance in any direction, as a share of the greatest.


def robust_moments(values: Floats, size: int, rng: RNG | None) -> tuple[Floats, Floats]:
    """The mean and covariances of the rows that lie near the tightest `size` rows."""
    from scipy.stats import chi2

    n, p = values.shape
    if n < p + 2:
        raise ValueError(f"a robust covariance of {p} columns needs {p + 2} rows, but has {n}")
    spreads = np.subtract(*np.quantile(values, [0.75, 0.25], axis=0))
    standard = (values - np.median(values, axis=0)) / np.where(spreads > 0, spreads, 1)
    trials = (_concentrated(standard, rows, size) for rows in _starts(n, p + 1, rng))
    best = min(filter(None, trials), key=lambda trial: trial[0], default=None)
    if best is None or (fit := _fit(standard, best[1])) is None:
        raise ValueError(
            "most rows of `x` lie in one plane, so they have no robust covariance: drop a column "
            'that is mostly constant or follows from others, or use the `method` "dc" or "awc"'
        )
    distances = fit[1]
    limit = np.quantile(distances, size / n) * chi2.ppf(_GOOD, p) / chi2.ppf(size / n, p)
    good = values[distances < limit]
    return good.mean(axis=0), np.cov(good.T)


def _starts(n: int, count: int, rng: RNG | None) -> list[Ints]:
    """Random rows, drawn as by R's ``sample`` with "Rounding", whatever the `sample_kind` is."""
    if comb(n, count) < _TRIALS:
        return [np.array(rows) for rows in combinations(range(n), count)]
    starts = []
    for draws in runif(_TRIALS * count, rng=rng).reshape(_TRIALS, count):
        rows = np.arange(n)
        for left, draw in zip(range(n, 0, -1), draws, strict=False):
            pair = [int(left * draw), left - 1]
            rows[pair] = rows[pair[::-1]]
        starts.append(rows[-count:].copy())
    return starts


def _concentrated(values: Floats, start: Ints, size: int) -> tuple[float, NDArray[np.bool_]] | None:
    """Refit on the nearest rows a few times. Gives the log determinant, and the rows then near."""
    fit = _fit(values, start)
    for _ in range(_STEPS):
        if fit is None:
            return None
        limit = np.partition(fit[1], size - 1)[size - 1]
        fit = _fit(values, fit[1] <= limit)
    # R's `best` can have more or fewer rows than `size`: it keeps the limit of the step before.
    return None if fit is None else (fit[0], fit[1] <= limit)


def _fit(values: Floats, rows: Ints | NDArray[np.bool_]) -> tuple[float, Floats] | None:
    """The log determinant of some rows' covariances, and all rows' squared distances by them."""
    chosen = values[rows]
    if len(chosen) <= values.shape[1]:
        return None
    centre = chosen.mean(axis=0)
    chosen -= centre
    variances, axes = np.linalg.eigh(chosen.T @ chosen / (len(chosen) - 1))
    if variances[0] <= _SINGULAR * variances[-1]:
        return None
    sphered = (values - centre) @ (axes / np.sqrt(variances))
    return float(np.log(variances).sum()), np.einsum("ij,ij->i", sphered, sphered)
