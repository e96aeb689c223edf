"""The indices of `vegdist`: what each asks of the data, and how it is computed."""

import math
import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rport._core.errors import WHOLE_RESULT, depart
from rport._core.memory import require_memory
from rport._core.types import Floats
from rport._kernels import dist as plain
from rport._kernels import ecology as kernels
from rport.stats.cor import cov
from rport.stats.dist import fill_distances, pack_rows
from rport.stats.eigen import symmetric_eigenpairs
from rport.vegan._presence import from_counts, mountford, raup_crick
from rport.vegan._standards import log

# R drops a direction whose variance is 1.4e-8, and keeps one of 1.6e-8, beside others of 1.
_LEAST_VARIANCE = math.sqrt(sys.float_info.epsilon)
_WELL_CONDITIONED = 1e5  # The ratio of variances up to which the least keeps ten digits.
_COST, _COST_WITH_LOGS = 4, 64  # Of a species, in the terms of a Euclidean distance.


def _by_kernel(sums: int, variant: int, values: Floats) -> Floats:
    n, p = values.shape
    has_logs = sums == kernels.LOGS
    packed, complete = pack_rows(_with_logs(values, variant) if has_logs else values, "x")
    option = variant + (0.0 if complete else 0.5)
    cost = (p + 8) * (_COST_WITH_LOGS if has_logs else _COST)
    return fill_distances(kernels.index_kernel(sums), packed, n, p, option, cost)


def _with_logs(values: Floats, variant: int) -> Floats:
    """Beside each abundance, its logarithm and that of its sum with an absence."""
    require_memory(6 * values.nbytes, "the logarithms of `x`", "use fewer columns")
    if variant == kernels.CAO:
        floored = np.fmax(values, kernels.CAO_ZERO)
        logs = log(floored), log(floored + kernels.CAO_ZERO)
    else:
        logs = (log(np.where(values > 0, values, 1.0)),) * 2
    return np.stack([values, *logs], axis=2).reshape(
        len(values), kernels.LOG_LAYERS * values.shape[1]
    )


def _differences(variant: int, values: Floats) -> Floats:
    """Without NA, the kernels of `dist` serve. With it, they would stretch the sums."""
    n, p = values.shape
    if not p or not np.isfinite(values).all():
        return _by_kernel(kernels.DIFFERENCES, variant, values)
    metric = plain.EUCLIDEAN if variant == kernels.EUCLIDEAN else plain.MANHATTAN
    fill = plain.distance_kernel(metric, False)
    out = fill_distances(fill, pack_rows(values, "x")[0], n, p, 2.0, p + 8)
    return np.divide(out, p, out=out) if variant == kernels.GOWER else out


_euclidean = partial(_differences, kernels.EUCLIDEAN)


def _mahalanobis(values: Floats) -> Floats:
    """The Euclidean distances along the principal axes, each scaled to the variance 1."""
    n, p = values.shape
    if n < 2 or not p:
        return _euclidean(values)
    is_complete = not np.isnan(values).any()
    covariance = np.asarray(cov(values, use="everything" if is_complete else "pairwise"))
    if not np.isfinite(covariance).all():
        raise ValueError("some columns of `x` share fewer than two rows, so have no covariance")
    axes = _whitening(covariance)
    deviations = np.sqrt(covariance.diagonal())
    if axes.shape[1] < np.count_nonzero(deviations):
        units = np.where(deviations > 0, deviations, 1.0)
        in_own_units = _whitening(covariance / np.outer(units, units)) / units[:, None]
        if in_own_units.shape[1] > axes.shape[1]:
            depart("R's Mahalanobis distance ignores columns in small units", WHOLE_RESULT)
            axes = in_own_units
    centred = values - np.nanmean(values, axis=0)
    if not axes.size:
        return _euclidean(centred @ np.zeros((p, 1)))
    scores, lengths = centred @ axes, np.linalg.norm(axes, axis=0)
    if is_complete and lengths.max() ** 2 > _WELL_CONDITIONED * lengths.min() ** 2:
        # The small variances were found to few digits. Those of the scores are all near 1.
        depart("R loses digits where some axes have far less variance than others", WHOLE_RESULT)
        scores = scores @ _whitening(np.asarray(cov(scores)))
    return _euclidean(scores)


def _whitening(covariance: Floats) -> Floats:
    variances, axes = symmetric_eigenpairs(covariance)
    kept = variances > _LEAST_VARIANCE * max(1.0, variances[0])
    return axes[:, kept] / np.sqrt(variances[kept])


class Index(NamedTuple):
    measure: Callable[[Floats], Floats]
    maxdist: float = math.nan
    standardization: str | None = None
    """The method of `decostand` that comes first."""
    minds_empty: bool = True
    """Whether an empty row earns a warning."""
    minds_negative: bool = True
    needs_counts: bool = False
    minds_absent_species: bool = False
    has_units: bool = False
    """Whether it grows in proportion to the data."""


def _kernel(sums: int, variant: int = 0) -> Callable[[Floats], Floats]:
    return partial(_by_kernel, sums, variant)


_for_any_numbers = partial(Index, minds_empty=False, minds_negative=False)

INDICES = {
    "manhattan": _for_any_numbers(partial(_differences, kernels.MANHATTAN), has_units=True),
    "euclidean": _for_any_numbers(_euclidean, has_units=True),
    "canberra": Index(_kernel(kernels.RATIOS, kernels.CANBERRA), 1.0, minds_negative=False),
    "clark": Index(_kernel(kernels.RATIOS, kernels.CLARK), 1.0),
    "bray": Index(_kernel(kernels.BRAY_SUMS, kernels.BRAY), 1.0),
    "kulczynski": Index(_kernel(kernels.OVERLAPS, kernels.KULCZYNSKI), 1.0),
    "jaccard": Index(_kernel(kernels.BRAY_SUMS, kernels.JACCARD), 1.0),
    "gower": _for_any_numbers(partial(_differences, kernels.GOWER), standardization="range"),
    "altGower": Index(_kernel(kernels.DIFFERENCES, kernels.ALT_GOWER), has_units=True),
    "morisita": Index(_kernel(kernels.OVERLAPS, kernels.MORISITA), 1.0, needs_counts=True),
    "horn": Index(_kernel(kernels.OVERLAPS, kernels.HORN), 1.0),
    "mountford": Index(partial(from_counts, index=mountford), math.log(2)),
    "raup": Index(partial(from_counts, index=raup_crick), 1.0, minds_absent_species=True),
    "binomial": Index(_kernel(kernels.LOGS, kernels.BINOMIAL)),
    "chao": Index(_kernel(kernels.CHAO_SUMS), 1.0, needs_counts=True),
    "cao": Index(_kernel(kernels.LOGS, kernels.CAO), needs_counts=True),
    "mahalanobis": _for_any_numbers(_mahalanobis),
    "chisq": Index(
        _euclidean, standardization="chi.square", minds_empty=False, minds_absent_species=True
    ),
    "chord": Index(_kernel(kernels.OVERLAPS, kernels.CHORD), math.sqrt(2), minds_negative=False),
    "hellinger": Index(_kernel(kernels.OVERLAPS, kernels.HELLINGER), math.sqrt(2)),
    "aitchison": Index(_euclidean, standardization="clr"),
    "robust.aitchison": Index(_euclidean, standardization="rclr"),
}
