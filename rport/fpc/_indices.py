"""The validation indices that take more than a line."""

import numpy as np

from rport._core.inputs import frozen
from rport._core.nan import NAN, mark_nan
from rport._core.types import Floats, Ints
from rport._kernels.extended import long_sum
from rport._kernels.validation import two_group_moments
from rport._runtime.threads import checkpoint, spans
from rport.base.mean import mean_of
from rport.mclust.adjusted_rand import Crossing
from rport.stats._covariance import rescaled

_CELLS_PER_PIECE = 2**20


def ratio(top: float, bottom: float) -> float:
    """R's division, which has an answer for 0 too."""
    with np.errstate(all="ignore"):
        return float(mark_nan(np.float64(top) / bottom, top, bottom))


def total(values: Floats) -> float:
    """R's ``sum``."""
    return float(long_sum(frozen(np.ascontiguousarray(values))))


def mean(values: Floats) -> float:
    """R's ``mean``, which is NaN for no values."""
    return mean_of(values) if len(values) else NAN


def pearson_gamma(distances: Floats, n_within: int) -> float:
    """The correlation of distance with lying in different clusters (Halkidi et al. 2001)."""
    if n_within in (0, len(distances)):
        return np.nan
    values = rescaled(distances[None])[0][0]
    covariance, spread, group_spread = two_group_moments(values, n_within)
    if not spread:
        return np.nan
    return float(np.clip(covariance / (spread * group_spread), -1, 1))


def goodman_kruskal(within: Floats, between: Floats) -> float:
    """G2 (Gordon 1999, Classification, p. 62). Equal distances count for neither side."""
    within, between = np.sort(within), np.sort(between)
    concordant = discordant = 0
    for start, stop in spans(len(within), _CELLS_PER_PIECE):
        checkpoint()
        piece = within[start:stop]
        discordant += int(between.searchsorted(piece, "left").sum())
        concordant += int((len(between) - between.searchsorted(piece, "right")).sum())
    return ratio(concordant - discordant, concordant + discordant)


def hubert_levin(distances: Floats, n_within: int) -> float:
    """G3 (Gordon 1999, p. 62): where the sum within clusters lies between its two bounds."""
    if not n_within:
        return np.nan
    rising = np.sort(distances)
    least, most = total(rising[:n_within]), total(rising[-n_within:])
    return ratio(total(distances[:n_within]) - least, most - least)


def separation_index(nearest: Floats, share: float) -> float:
    """The mean of the lowest `share` of the distances to another cluster, or the lowest one."""
    return mean_of(np.sort(nearest)[: max(int(len(nearest) * share), 1)])


def entropy(sizes: Ints) -> float:
    shares = sizes / sizes.sum()
    return -total(shares * np.log(shares))


def variation_of_information(table: Crossing) -> float:
    """Meila (2007), "Comparing clusterings: an information based distance"."""
    n = table.counts.sum()
    joint = table.counts / n
    independent = (table.row_totals / n)[table.rows] * (table.column_totals / n)[table.columns]
    mutual = float((joint * np.log(joint / independent)).cumsum()[-1])  # A plain sum, in order.
    return entropy(table.row_totals) + entropy(table.column_totals) - 2 * mutual
