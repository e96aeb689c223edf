"""Matching principal components, whose signs and tied or null directions are arbitrary.

Each function returns our value with those choices made as R made them, and says which it met.
Whatever it cannot account for is left as it is, for the comparer to report.
"""

from dataclasses import replace

import numpy as np

from rport._core.types import Floats
from rport.check.verdicts import SAME, Comparison, Verdict
from rport.io.values import NULL, RValue, integers

TOLERANCE = 1e-10
"""Of the largest value, for what passes through LAPACK."""

# Rounding turns a component by about 1e-16 over its gap to the next. Past this gap, that is
# well within the tolerance, so no turn at all is put down to a tie.
_CLOSE = 1e-4


def match_prcomp(ours: RValue, theirs: RValue) -> tuple[RValue, Comparison]:
    mine, other = ours.components(), theirs.components()
    pair = _matrices(mine.get("rotation", NULL), other.get("rotation", NULL))
    sdev = other.get("sdev", NULL)
    if pair is None or sdev.kind != "double" or len(sdev) < pair[0].shape[1]:
        return ours, SAME
    spectrum = np.append(sdev.data, [0.0] * (len(pair[0]) > len(sdev)))
    turn, signs, tied, slack = _turn(*pair, spectrum)
    changed = {}
    if scores := _matrices(mine.get("x", NULL), other.get("x", NULL), turn.shape[1]):
        complete = np.isfinite(scores[1]).all(axis=1)
        left, right = (each[complete] / _largest(scores[1][complete]) for each in scores)
        length = np.linalg.norm(right[:, 0])
        allowed = length * (TOLERANCE + slack)
        follows = (np.linalg.norm(left - right @ turn, axis=0) <= allowed) & (
            np.abs(np.linalg.norm(left, axis=0) - np.linalg.norm(right, axis=0))
            <= length * TOLERANCE
        )
        tied &= follows
        changed["x"] = _matched(mine["x"], *scores, signs, tied)
    changed["rotation"] = _matched(mine["rotation"], *pair, signs, tied)
    return _replaced(ours, changed), _finding("PC", signs, tied)


def match_points(ours: RValue, theirs: RValue, spectrum: Floats) -> tuple[RValue, Comparison]:
    """The axes of `cmdscale`: eigenvectors times the roots of their eigenvalues, `spectrum`."""
    left, right = _matrix(ours), _matrix(theirs)
    if left is None or right is None or len(left) != len(right) or not np.isfinite(right).all():
        return ours, SAME
    largest = _largest(spectrum)
    count = int((spectrum > TOLERANCE * largest).sum())
    widths = left.shape[1], right.shape[1]
    if min(widths) < count and widths[0] != widths[1]:
        return ours, SAME
    count = min(count, *widths)
    roots = np.sqrt(spectrum[:count])
    _, signs, tied, _ = _turn(left[:, :count] / roots, right[:, :count] / roots, spectrum)
    matched = np.where(tied, right[:, :count], left[:, :count] * signs)
    finding = _finding("axis ", signs, tied)
    # Rounding alone decides whether an eigenvalue of zero comes out positive and gets an axis.
    noise = np.hstack([left[:, count:], right[:, count:]]) / np.sqrt(largest)
    if not noise.size:
        return replace(ours, data=matched.ravel(order="F")), finding
    if not (np.square(noise).sum(axis=0) <= 2 * TOLERANCE).all():
        return ours, SAME
    data = np.hstack([matched, right[:, count:]]).ravel(order="F")
    finding &= Comparison(Verdict.BASIS, detail=f"the axes after the first {count} are null")
    return RValue("double", data, ours.attributes | {"dim": integers(right.shape)}), finding


def match_signs(ours: RValue, theirs: RValue, names: tuple[str, ...]) -> tuple[RValue, Comparison]:
    """The columns of a plot's data that are scores of components."""
    mine, other = ours.components(), theirs.components()
    flipped = {
        name: replace(mine[name], data=-mine[name].data)
        for name in names
        if mine.get(name, NULL).kind == other.get(name, NULL).kind == "double"
        and len(mine[name]) == len(other[name])
        and np.vdot(mine[name].data, other[name].data) < 0
    }
    if not flipped:
        return ours, SAME
    detail = f"opposite sign: {', '.join(flipped)}"
    return _replaced(ours, flipped), Comparison(Verdict.SIGN, detail=detail)


def _turn(
    ours: Floats, theirs: Floats, spectrum: Floats
) -> tuple[Floats, Floats, np.ndarray, Floats]:
    """Compare two sets of unit vectors that belong to the first values of `spectrum`.

    Return the matrix that takes theirs to ours, each column's sign, whether a column is instead
    another direction among tied ones, and the largest of the left-out values that it mixes with.
    """
    k = theirs.shape[1]
    values = spectrum / _largest(spectrum)
    gaps = np.abs(values[:, None] - values[:k])
    turn = theirs.T @ ours
    signs = np.where(np.diag(turn) < 0, -1.0, 1.0)
    by_sign = np.abs(ours * signs - theirs).max(axis=0, initial=0) <= TOLERANCE * _largest(theirs)
    turn[gaps[:k] > _CLOSE] = 0
    # A turn towards a direction is as good as R's if it moves the variance by only the tolerance.
    nearest = gaps[k:].min(axis=0, initial=1)
    rest = np.linalg.norm(ours - theirs @ turn, axis=0)
    tied = (
        ~by_sign
        & ((np.abs(turn) * gaps[:k]).max(axis=0, initial=0) <= TOLERANCE)
        & (rest * np.where(nearest <= _CLOSE, nearest, 1) <= TOLERANCE)
        & (np.abs(ours.T @ ours - np.eye(k)).max(axis=0, initial=0) <= TOLERANCE / _CLOSE**0.5)
    )
    return turn, np.where(by_sign | ~tied, signs, 1.0), tied, 2 * rest * values[k:].max(initial=0)


def _finding(prefix: str, signs: Floats, tied: np.ndarray) -> Comparison:
    def listed(which: np.ndarray) -> str:
        names = [f"{prefix}{j + 1}" for j in np.flatnonzero(which)]
        return ", ".join(names if len(names) <= 6 else [*names[:5], f"{len(names) - 5} more"])

    notes = [f"null or tied: {listed(tied)}"] if tied.any() else []
    notes += [f"opposite sign: {listed(signs < 0)}"] if (signs < 0).any() else []
    if not notes:
        return SAME
    return Comparison(Verdict.BASIS if tied.any() else Verdict.SIGN, detail="; ".join(notes))


def _largest(values: Floats) -> float:
    return float(np.abs(values).max(initial=0)) or 1.0


def _matrix(value: RValue) -> Floats | None:
    if value.kind != "double" or len(value.shape) != 2:
        return None
    return value.data.reshape(value.shape, order="F")


def _matrices(ours: RValue, theirs: RValue, width: int = 0) -> tuple[Floats, Floats] | None:
    left, right = _matrix(ours), _matrix(theirs)
    if left is None or right is None or left.shape != right.shape or not right.size:
        return None
    return (left, right) if width in (0, right.shape[1]) else None


def _matched(
    value: RValue, ours: Floats, theirs: Floats, signs: Floats, tied: np.ndarray
) -> RValue:
    return replace(value, data=np.where(tied, theirs, ours * signs).ravel(order="F"))


def _replaced(value: RValue, changed: dict[str, RValue]) -> RValue:
    pairs = zip(value.names or (), value.data, strict=True)
    return replace(value, data=[changed.get(str(name), each) for name, each in pairs])
