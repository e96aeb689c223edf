"""Matrix completion by OptSpace, with which "rclr" fills in zeros.

Keshavan, Montanari and Oh (2010), IEEE Transactions on Information Theory 56, 2980-2998: start
from the leading singular vectors, and descend the squared error of the known cells. As vegan's
help page says, nothing is trimmed, and the answer is the whole fitted matrix, centred both ways.
"""

import sys
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from rport._core.errors import WHOLE_RESULT, depart
from rport._core.types import Floats
from rport._runtime.threads import checkpoint

# The factors that R's optspace returns after 2 and 3 iterations differ by this times the gradient,
# once the known cells are scaled to the mean square `rank`.
_FIRST_STEP = 0.1
_MOST_HALVINGS = 20
_LEAST_GAP = 1e-8  # Between squared singular values, relative to the largest.


class Completion(NamedTuple):
    """R's `ropt`, `niter` and `tol`."""

    rank: int = 3
    iterations: int = 5
    tolerance: float = 1e-5


def complete(values: Floats, settings: Completion) -> tuple[Floats, Floats]:
    """The fit of low rank to a matrix with NA, and the means of its rows that were taken off."""
    (n, p), rank = values.shape, settings.rank
    if rank > min(n, p):
        raise ValueError(
            f"filling in the zeros of a {n} x {p} table needs `ropt` of at most {min(n, p)}, not "
            f"{rank}: lower it, or pass `impute=False`"
        )
    known = (~np.isnan(values)).astype(float, order="C")
    target = np.ascontiguousarray(np.nan_to_num(values))
    if not target.any():
        raise _too_sparse()
    unit = np.sqrt(known.sum() * rank / _squares(target))
    target *= unit
    left, right = _leading_vectors(target, rank)
    core = _best_core(left, right, target, known)

    def errors(left: Floats, right: Floats) -> Floats:
        found = left @ core @ right.T
        found -= target
        found *= known
        return found

    residual = errors(left, right)
    for _ in range(settings.iterations):
        left_slope, right_slope = residual @ right @ core.T, residual.T @ left @ core
        steepness, before = _squares(left_slope) + _squares(right_slope), _squares(residual)
        step = _FIRST_STEP
        for _ in range(_MOST_HALVINGS):  # Armijo's rule.
            checkpoint()
            after = _squares(errors(left - step * left_slope, right - step * right_slope))
            if after - before <= -step * steepness:
                break
            step /= 2
        left, right = left - step * left_slope, right - step * right_slope
        core = _best_core(left, right, target, known)
        residual = errors(left, right)
        if np.sqrt(_squares(residual) / known.sum()) < settings.tolerance:
            break
    fitted = left @ core @ right.T / unit
    fitted -= fitted.mean(axis=0)
    row_means = fitted.mean(axis=1)
    return fitted - row_means[:, None], row_means


def _squares(values: Floats) -> float:
    return float(np.einsum("ij,ij->", values, values))


def _leading_vectors(target: Floats, rank: int) -> tuple[Floats, Floats]:
    """The singular vectors, each with the mean square 1."""
    n, p = target.shape
    if n < p:
        right, left = _leading_vectors(target.T, rank)
        return left, right
    # A few eigenvectors of the smaller product cost far less than a whole decomposition.
    sizes, right = eigh(target.T @ target, subset_by_index=(max(0, p - rank - 1), p - 1))
    sizes, right = sizes[::-1], right[:, ::-1][:, :rank]
    left = np.linalg.qr(target @ right)[0]
    following = sizes[rank] if rank < p else 0.0
    if sizes[rank - 1] - following < _LEAST_GAP * sizes[0]:
        depart("tied singular values leave the start of the completion to rounding", WHOLE_RESULT)
    return left * np.sqrt(n), right * np.sqrt(p)


def _best_core(left: Floats, right: Floats, target: Floats, known: Floats) -> Floats:
    """The S for which ``left @ S @ right.T`` fits the known cells by least squares."""
    rank = left.shape[1]
    left_pairs, right_pairs = (
        (side[:, :, None] * side[:, None, :]).reshape(len(side), -1) for side in (left, right)
    )
    sums = (left_pairs.T @ known @ right_pairs).reshape(rank, rank, rank, rank)
    normal = sums.transpose(0, 2, 1, 3).reshape(rank**2, rank**2)
    if not np.linalg.cond(normal, 1) < 1 / sys.float_info.epsilon:
        raise _too_sparse()
    solution = np.linalg.solve(normal, (left.T @ target @ right).ravel())
    return np.asarray(solution, np.float64).reshape(rank, rank)


def _too_sparse() -> ValueError:
    return ValueError(
        "`x` has too few distinct positive values to fill in its zeros: lower `ropt`, or pass "
        "`impute=False`"
    )
