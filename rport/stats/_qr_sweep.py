"""The SVD of a small bidiagonal matrix by implicit QR sweeps, with a chosen sign of rotation.

Demmel and Kahan (1990), "Accurate singular values of bidiagonal matrices", SIAM J. Sci. Stat.
Comput. 11, 873-912. The signs of the singular vectors follow from the signs of the Givens
rotations, which LAPACK changed in version 3.10. They also follow from the direction and the shift
of each sweep, so both are chosen as in the paper.
"""

import math
from collections.abc import Callable

import numpy as np

from rport._core.types import Floats
from rport._runtime.lapack import call

Givens = Callable[[float, float], tuple[float, float, float]]
"""Takes (f, g) to the cosine and the sine that turn it into (r, 0), and to r."""

_EPS = np.finfo(float).eps / 2  # LAPACK's.
_TOLERANCE = _EPS ** (7 / 8)  # The relative accuracy that is asked of each singular value.
_TINY = 2.0**-900
_SWEEPS_PER_VALUE = 60  # Two or three are usual.


def givens_before_3_10(f: float, g: float) -> tuple[float, float, float]:
    """r is positive, unless f is the larger and is negative, or one of the two is 0."""
    if g == 0:
        return 1.0, 0.0, f
    if f == 0:
        return 0.0, 1.0, g
    return _rotation(f, g, -1 if f < -abs(g) else 1)


def givens_since_3_10(f: float, g: float) -> tuple[float, float, float]:
    """The cosine is never negative (Anderson 2017, "Algorithm 978")."""
    if g == 0:
        return 1.0, 0.0, f
    return _rotation(f, g, -1 if f < 0 else 1)


def _rotation(f: float, g: float, sign: int) -> tuple[float, float, float]:
    """A subnormal length has too few digits to divide by, so tiny numbers are enlarged first."""
    unit = _TINY if max(abs(f), abs(g)) < _TINY else 1.0
    f, g = f / unit, g / unit
    r = sign * math.hypot(f, g)
    return f / r, g / r, r * unit


def solve_by_sweeps(d: Floats, e: Floats, left: Floats, right: Floats, givens: Givens) -> None:
    """Leave in `d` the singular values, in increasing order, of an upper bidiagonal matrix.

    `left` and `right` hold a vector in each row, and are turned along with the matrix. If `right`
    has one more row than `d`, the matrix has one more column, and `e` is as long as `d`.
    """
    n = len(d)
    if len(right) > n:
        widened = np.append(d, 0.0)  # A row of zeros makes it square, and its transpose is lower.
        for i, rotation in enumerate(rotate_to_upper(widened, e, givens)):
            rotate(right, i, *rotation)
        d[:] = widened[:n]
        for i, rotation in enumerate(rotate_to_upper(d, e, givens)):
            rotate(left, i, *rotation)
    e = e[: n - 1]
    _diagonalize(d, e, left, right, givens)
    right[:n][d < 0] *= -1
    order = np.argsort(np.abs(d), kind="stable")
    d[:], left[:], right[:n] = np.abs(d[order]), left[order], right[order]


def rotate_to_upper(d: Floats, e: Floats, givens: Givens) -> list[tuple[float, float]]:
    """Make a lower bidiagonal matrix an upper one. Return each rotation's cosine and sine."""
    rotations = []
    for i in range(len(d) - 1):
        cosine, sine, d[i] = givens(d[i], e[i])
        e[i], d[i + 1] = sine * d[i + 1], cosine * d[i + 1]
        rotations.append((cosine, sine))
    return rotations


def rotate(vectors: Floats, i: int, cosine: float, sine: float) -> None:
    """Turn rows i and i + 1 in their plane."""
    vectors[i : i + 2] = np.array([[cosine, sine], [-sine, cosine]]) @ vectors[i : i + 2]


def _diagonalize(d: Floats, e: Floats, left: Floats, right: Floats, givens: Givens) -> None:
    """Work on the lowest block that has no negligible entry in `e`, until there is none."""
    n = len(d)
    negligible = max(_TOLERANCE * min(_lower_bounds(d, e)) / n**0.5, np.finfo(float).tiny)
    stop, previous_start, downwards = n, n, True
    for _ in range(_SWEEPS_PER_VALUE * n):
        e[np.abs(e) <= negligible] = 0
        while stop > 1 and e[stop - 2] == 0:
            stop -= 1
        if stop == 1:
            return
        start = stop - 2
        while start and e[start - 1] != 0:
            start -= 1
        rows = slice(start, stop)
        block = d[rows], e[start : stop - 1], left[rows], right[rows]
        if stop - start == 2:
            _solve_pair(*block)
            continue
        if stop <= previous_start:  # A new block is chased from its larger end to its smaller.
            downwards = abs(d[start]) >= abs(d[stop - 1])
        if not downwards:  # That is a downward chase in the matrix's mirror image.
            block = block[0][::-1], block[1][::-1], block[3][::-1], block[2][::-1]
        if not _deflate(block[0], block[1]):
            previous_start = start
            shift = _shift(block[0], block[1], n)
            if shift:
                _shifted_sweep(*block, shift, givens)
            else:
                _zero_shift_sweep(*block, givens)
    raise np.linalg.LinAlgError("the QR sweeps did not converge")


def _lower_bounds(d: Floats, e: Floats) -> list[float]:
    """The paper's recurrence mu, whose least term estimates the smallest singular value."""
    bounds = [abs(d[0])]
    for diagonal, off_diagonal in zip(np.abs(d[1:]).tolist(), np.abs(e).tolist(), strict=True):
        last = bounds[-1]
        bounds.append(diagonal * (last / (last + off_diagonal)) if last else 0.0)
    return bounds


def _deflate(d: Floats, e: Floats) -> bool:
    """Clear one entry of `e`, if there is one that changes no singular value relatively."""
    if abs(e[-1]) <= _TOLERANCE * abs(d[-1]):
        e[-1] = 0
        return True
    small = np.abs(e) <= _TOLERANCE * np.array(_lower_bounds(d, e)[:-1])
    if small.any():
        e[small.argmax()] = 0
    return bool(small.any())


def _shift(d: Floats, e: Floats, n: int) -> float:
    """The last 2 x 2 block's smaller singular value, or 0 where a shift would cost accuracy."""
    largest = max(np.abs(d).max(), np.abs(e).max())
    if n * _TOLERANCE * (min(_lower_bounds(d, e)) / largest) <= _EPS:
        return 0.0
    smaller, larger = np.zeros((2, 1))
    call("dlas2", float(d[-2]), float(e[-1]), float(d[-1]), smaller, larger)
    return 0.0 if (smaller[0] / d[0]) ** 2 < _EPS else float(smaller[0])


def _solve_pair(d: Floats, e: Floats, left: Floats, right: Floats) -> None:
    """A 2 x 2 block has a closed form, whose signs are the same in every LAPACK."""
    found = np.zeros((6, 1))
    call("dlasv2", float(d[0]), float(e[0]), float(d[1]), *found)
    d[1], d[0], right_sine, right_cosine, left_sine, left_cosine = found[:, 0]
    e[0] = 0
    rotate(right, 0, right_cosine, right_sine)
    rotate(left, 0, left_cosine, left_sine)


def _shifted_sweep(
    d: Floats, e: Floats, left: Floats, right: Floats, shift: float, givens: Givens
) -> None:
    """Chase a bulge down the matrix, by a rotation from each side for every row."""
    pivot = (abs(d[0]) - shift) * (math.copysign(1, d[0]) + shift / d[0])
    bulge = e[0]
    for i in range(len(e)):
        cosine, sine, length = givens(pivot, bulge)
        if i:
            e[i - 1] = length
        pivot, e[i] = cosine * d[i] + sine * e[i], cosine * e[i] - sine * d[i]
        bulge, d[i + 1] = sine * d[i + 1], cosine * d[i + 1]
        rotate(right, i, cosine, sine)

        cosine, sine, d[i] = givens(pivot, bulge)
        pivot, d[i + 1] = cosine * e[i] + sine * d[i + 1], cosine * d[i + 1] - sine * e[i]
        if i + 1 < len(e):
            bulge, e[i + 1] = sine * e[i + 1], cosine * e[i + 1]
        rotate(left, i, cosine, sine)
    e[-1] = pivot


def _zero_shift_sweep(d: Floats, e: Floats, left: Floats, right: Floats, givens: Givens) -> None:
    """The paper's sweep without subtractions, which keeps tiny singular values accurate."""
    right_cosine, left_cosine, left_sine = 1.0, 1.0, 0.0
    for i in range(len(e)):
        right_cosine, right_sine, length = givens(d[i] * right_cosine, e[i])
        if i:
            e[i - 1] = left_sine * length
        left_cosine, left_sine, d[i] = givens(left_cosine * length, d[i + 1] * right_sine)
        rotate(right, i, right_cosine, right_sine)
        rotate(left, i, left_cosine, left_sine)
    last = d[-1] * right_cosine
    d[-1], e[-1] = last * left_cosine, last * left_sine
