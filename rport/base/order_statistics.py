"""The nine sample quantiles of Hyndman and Fan (1996), The American Statistician 50, 361-365.

A probability gives a position among the sorted values, counted from 1. The quantile is a weighted
mean of the values on both sides of it. Where the definitions leave the last bit open, the order of
operations is the one that gave R's bits at probabilities on and beside every kind of jump:
scripts/fuzz/summary.R makes such calls.
"""

import numpy as np

from rport._core.errors import RefusedError
from rport._core.types import Floats, Ints
from rport._format import NAN

DEFAULT_FUZZ = 4 * float(np.finfo(np.float64).eps)
"""From R's help page. Type 7 alone has none by default."""

# The paper's alpha and beta: the k-th smallest of n values stands at the probability
# (k - alpha) / (n + 1 - alpha - beta). The step functions, types 1 to 3, are put in the same form.
_PLOTTING_POSITIONS = {
    1: (0, 1),
    2: (0, 1),
    3: (-1 / 2, 3 / 2),
    4: (0, 1),
    5: (1 / 2, 1 / 2),
    6: (0, 0),
    7: (1, 1),
    8: (1 / 3, 1 / 3),
    9: (3 / 8, 3 / 8),
}


def quantiles(values: Floats, probs: Floats, kind: int, fuzz: float | None = None) -> Floats:
    """The quantiles of type `kind` of `values`, which hold no NaN, at `probs` from 0 to 1.

    A position that falls short of a whole number by less than the share `fuzz` counts as that
    number. A missing probability gives itself, and no values give NA.
    """
    if fuzz is None:
        fuzz = 0.0 if kind == 7 else DEFAULT_FUZZ
    known = ~np.isnan(probs)
    found = np.where(known, np.nan, probs)
    if len(values) and known.any():
        ranks, weights = _ranks_and_weights(len(values), probs[known], kind, fuzz)
        lower, upper = _neighbours(values, ranks)
        found[known] = _weighted_mean(lower, upper, weights)
    return found


def _ranks_and_weights(n: int, probs: Floats, kind: int, fuzz: float) -> tuple[Ints, Floats]:
    """The paper's j and gamma: the rank below each position, and the weight of the next rank."""
    alpha, beta = _PLOTTING_POSITIONS[kind]
    positions = probs * (n + 1 - alpha - beta) + alpha
    ranks = np.floor(positions * (1 + fuzz))
    excess = positions - ranks
    if (excess <= -1).any():
        raise RefusedError(
            f"`fuzz` = {fuzz:g} is so large that it skips some of the {n:,} values, where R gives "
            "a wrong quantile or NA: leave it out"
        )
    if kind == 1:
        weights = np.where(excess > 0, 1.0, 0.0)
    elif kind == 2:
        weights = np.where(excess > 0, 1.0, 0.5)
    elif kind == 3:
        weights = np.where((excess == 0) & (ranks % 2 == 0), 0.0, 1.0)
    else:
        negligible = 0.0 if kind == 7 else fuzz
        weights = np.where(excess < negligible, 0.0, excess)
    return ranks.astype(np.int64), weights


def _neighbours(values: Floats, ranks: Ints) -> Floats:
    """The values of these ranks and of the next ones. Past either end, the extreme serves."""
    places = np.clip([ranks - 1, ranks], 0, len(values) - 1)
    return np.sort(values)[places]


def _weighted_mean(lower: Floats, upper: Floats, weights: Floats) -> Floats:
    """A value that stands alone is taken as it is: no rounding, and no 0 times infinity."""
    with np.errstate(all="ignore"):
        means = (1 - weights) * lower + weights * upper
    means = np.where(np.isnan(means), NAN, means)
    return np.select([(weights == 0) | (lower == upper), weights == 1], [lower, upper], means)
