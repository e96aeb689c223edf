"""Matching the axes of a decomposition, whose signs and tied or null directions are arbitrary.

A backward stable decomposition is exact for a matrix that is off by some `noise` times its largest
value. So no value moves by more than that (Weyl), and an axis turns towards another by no more than
that over their gap (Davis and Kahan 1970). Whatever this cannot account for is left as it is, for
the comparer to report.
"""

from dataclasses import dataclass, field

import numpy as np

from rport._core.allow import Axes
from rport._core.types import Floats
from rport.check.bounds import EPSILON, THROUGH_LAPACK, Absolute, part_at, with_part
from rport.check.verdicts import SAME, Comparison, Verdict, short_list, too_small
from rport.io.values import RValue, integers

# The errors of n roundings add up like sqrt(n) (Higham and Mary 2019). The factor covers LAPACK's
# own test of convergence, which accepts some tens of units in the last place.
_NOISE_FACTOR = 64
_MOST_SKEW = 2e-12  # 10,000 roundings. Of R's eigenvectors, the worst that we saw had 1,300.
_SAME_DIRECTION = 1e-6
"""An axis that has turned by more than this is another one, though it may be as good."""


@dataclass
class Match:
    """Our value with the arbitrary choices made as R made them, and the bounds that remain."""

    ours: RValue
    found: Comparison = SAME
    bounds: list[Absolute] = field(default_factory=list)

    def set(self, path: str, matrix: Floats, bounds: Floats) -> None:
        """Replace one of our matrices. With no path, it is the whole value."""
        old = part_at(self.ours, path) if path else self.ours
        attributes = old.attributes | {"dim": integers(matrix.shape)}
        new = RValue("double", matrix.ravel(order="F"), attributes)
        self.ours = with_part(self.ours, path, new) if path else new
        self.bound(path, bounds)

    def bound(self, path: str, bounds: Floats) -> None:
        self.bounds.append(Absolute("lapack", (path,) if path else (), bounds=bounds))


@dataclass
class _Turn:
    """How our unit vectors lie to R's."""

    matrix: Floats
    """Takes R's vectors to ours, but for the `rest` of each that lies outside them all."""
    rest: Floats
    signs: Floats
    sound: np.ndarray
    """Whether each is a unit vector at right angles to the others, turned only as rounding can."""
    tied: np.ndarray
    """Whether each is sound, and yet another direction than R's."""


def match_axes(
    axes: Axes, ours: RValue, theirs: RValue, whole: RValue, least_noise: float = 0.0
) -> Match:
    """`whole` holds the spectrum: it is R's value, unless the spectrum had to be asked for."""
    match, values = Match(ours), part_at(whole, axes.values)
    if values.kind != "double" or not len(values) or not np.isfinite(values.data).all():
        return match
    sizes = [part_at(theirs, path).shape for path in (*axes.vectors, *axes.scores)]
    size = max(len(values), *(max(shape) for shape in sizes), 1)
    noise = max(_NOISE_FACTOR * EPSILON * size**0.5, least_noise)
    if axes.after and np.any(part_at(whole, axes.after).data):
        noise = max(noise, THROUGH_LAPACK)
    largest = _largest(values.data)
    spectrum = values.data / largest
    if axes.kind == "roots of eigen":
        match.bound(axes.values, largest * noise / np.maximum(spectrum, noise**0.5))
        spectrum = spectrum**2
    else:
        match.bound(axes.values, np.full(len(values), largest * noise))
    if axes.kind != "singular":
        # R's eigenvectors are orthogonal only to within n roundings (Dhillon and Parlett 2004).
        noise = max(noise, _NOISE_FACTOR * EPSILON * size)
    if axes.points is None:
        _match_vectors(match, axes, theirs, spectrum, noise)
    else:
        path = axes.points if theirs.kind == "list" else ""
        _match_points(match, path, theirs, spectrum, largest**0.5, noise)
    return match


def _match_vectors(
    match: Match, axes: Axes, theirs: RValue, spectrum: Floats, noise: float
) -> None:
    leader: _Turn | None = None
    for path in axes.vectors:
        left, right = _matrix(match.ours, path), _matrix(theirs, path)
        if left is None or right is None or left.shape != right.shape or not right.size:
            continue
        rows, count = right.shape
        # Directions for which there is no value are null.
        padded = np.pad(spectrum, (0, max(0, min(rows, count + 1) - len(spectrum))))
        if len(padded) < count:
            continue
        turn = _turn(left, right if axes.kind == "singular" else _squared_up(right), padded, noise)
        if leader is None:
            leader = turn
            power = 1 if axes.kind == "singular" else 2
            for scores in axes.scores:
                _match_scores(match, scores, theirs, turn, padded, power, noise)
        else:
            _follow_signs(turn, leader, padded > noise)
        matched = np.where(turn.tied, right, left * turn.signs)
        match.set(path, matched, np.where(turn.sound, _SAME_DIRECTION, noise))
        match.found &= _finding(_axis_names(part_at(theirs, path)), turn, padded, noise)


def _squared_up(vectors: Floats) -> Floats:
    """About one set of R's eigenvectors in 10,000 is further from right angles than `noise`.

    No sound answer lies near such a set, so ours is held to the nearest that is at right angles.
    """
    excess = vectors.T @ vectors - np.eye(vectors.shape[1])
    return vectors - vectors @ excess / 2 if np.abs(excess).max() < _MOST_SKEW else vectors


def _follow_signs(turn: _Turn, leader: _Turn, is_positive: np.ndarray) -> None:
    """The two vectors of a singular value that is not null change their signs together."""
    count = min(len(turn.signs), len(leader.signs))
    is_bound = is_positive[:count] & ~turn.tied[:count] & ~leader.tied[:count]
    turn.signs[:count] = np.where(is_bound, leader.signs[:count], turn.signs[:count])


def _match_scores(
    match: Match, path: str, theirs: RValue, turn: _Turn, spectrum: Floats, power: int, noise: float
) -> None:
    """Scores must have turned with their vectors. Where they have not, no tie is granted.

    The spectrum is this `power` of their lengths, and only that is exact to within `noise`. The
    rounding of a mean of 1e6 leaves null scores of 1e-10, whose squares no covariance shows.
    """
    lengths = np.abs(spectrum) ** (1 / power)
    left, right = _matrix(match.ours, path), _matrix(theirs, path)
    count = len(turn.signs)
    if left is None or right is None or left.shape != right.shape or right.shape[1] != count:
        return
    complete = np.isfinite(right).all(axis=1)
    unit = _largest(right[complete])
    mine, other = left[complete] / unit, right[complete] / unit
    longest = _norms(other).max()
    expected = other @ turn.matrix
    from_left_out = 2 * turn.rest * lengths[count:].max(initial=0)
    follows = _norms(mine - expected) <= longest * (noise + from_left_out)
    follows &= np.abs(_norms(mine) ** power - _norms(other) ** power) <= longest**power * noise
    turn.tied &= follows
    by_turn = _norms(expected - other * turn.signs) + longest * (noise + from_left_out)
    bounds = unit * np.where(follows & turn.sound, by_turn, noise)
    match.set(path, np.where(turn.tied, right, left * turn.signs), bounds)


def _match_points(
    match: Match, path: str, theirs: RValue, spectrum: Floats, unit: float, noise: float
) -> None:
    """Eigenvectors times the roots of their eigenvalues, of which the largest is `unit`."""
    left, right = _matrix(match.ours, path), _matrix(theirs, path)
    if left is None or right is None or len(left) != len(right) or not np.isfinite(right).all():
        return
    count = int((spectrum > noise).sum())
    widths = left.shape[1], right.shape[1]
    if min(widths) < count and widths[0] != widths[1]:
        return
    count = min(count, *widths)
    # Rounding alone decides whether an eigenvalue of zero comes out positive and gets an axis.
    null_axes = np.hstack([left[:, count:], right[:, count:]]) / unit
    if not (_norms(null_axes) ** 2 <= 2 * noise).all():
        return
    mine, other = left[:, :count] / unit, right[:, :count] / unit
    turn = _turn(mine / _norms(mine), other / _norms(other), spectrum, noise)
    turn.sound &= np.abs(_norms(mine) ** 2 - _norms(other) ** 2) <= noise
    turn.tied &= turn.sound
    by_turn = _SAME_DIRECTION * _norms(other) + noise / _norms(other)
    bounds = np.pad(unit * np.where(turn.sound, by_turn, noise), (0, widths[1] - count))
    matched = np.where(turn.tied, right[:, :count], left[:, :count] * turn.signs)
    match.set(path, np.hstack([matched, right[:, count:]]), bounds)
    match.found &= _finding([f"axis {j + 1}" for j in range(count)], turn, spectrum, noise)
    if null_axes.size:
        match.found &= Comparison(
            Verdict.BASIS, detail=f"the axes after the first {count} are null"
        )


def _turn(ours: Floats, theirs: Floats, spectrum: Floats, noise: float) -> _Turn:
    """Compare two sets of unit vectors that belong to the first values of `spectrum`."""
    count = theirs.shape[1]
    gaps = np.abs(spectrum[:, None] - spectrum[:count])
    matrix = theirs.T @ ours
    rest = _norms(ours - theirs @ matrix)
    sound = (np.abs(matrix) * gaps[:count]).max(axis=0, initial=0) <= noise
    sound &= rest * gaps[count:].min(axis=0, initial=1) <= noise
    sound &= np.abs(ours.T @ ours - np.eye(count)).max(axis=0, initial=0) <= noise
    signs = np.where(np.diag(matrix) < 0, -1.0, 1.0)
    tied = sound & (np.abs(ours * signs - theirs).max(axis=0, initial=0) > _SAME_DIRECTION)
    return _Turn(matrix, rest, np.where(tied, 1.0, signs), sound, tied)


def _finding(names: list[str], turn: _Turn, spectrum: Floats, noise: float) -> Comparison:
    def listed(which: np.ndarray) -> str:
        return short_list([names[j] for j in np.flatnonzero(which)])

    notes = [f"null or tied: {listed(turn.tied)}"] if turn.tied.any() else []
    notes += [f"opposite sign: {listed(turn.signs < 0)}"] if (turn.signs < 0).any() else []
    if not notes:
        return SAME
    found = Comparison(Verdict.BASIS if turn.tied.any() else Verdict.SIGN, detail="; ".join(notes))
    # Beside a far larger value, rounding can turn an axis that is neither null nor tied.
    values = np.abs(spectrum[: len(names)])
    dwarfed = turn.tied & (noise < values) & (values < noise / _SAME_DIRECTION)
    return found & too_small(listed(dwarfed)) if dwarfed.any() else found


def _axis_names(vectors: RValue) -> list[str]:
    dimnames = vectors.attribute("dimnames").data
    if dimnames and len(dimnames[1]) == vectors.shape[1]:
        return [str(name) for name in dimnames[1].data]
    return [f"axis {j + 1}" for j in range(vectors.shape[1])]


def _norms(matrix: Floats) -> Floats:
    return np.linalg.norm(matrix, axis=0)


def _largest(values: Floats) -> float:
    return float(np.abs(values).max(initial=0)) or 1.0


def _matrix(value: RValue, path: str) -> Floats | None:
    part = part_at(value, path) if path else value
    if part.kind != "double" or len(part.shape) != 2:
        return None
    return part.data.reshape(part.shape, order="F")
