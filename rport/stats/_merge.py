"""A large merge of a bidiagonal SVD (Gu and Eisenstat 1995), with the signs of LAPACK's lasd1.

lasd1 makes every vector of both sides on one thread. Here only those that are wanted are made, in
pieces.
"""

import math

import numpy as np

from rport._core.types import Floats
from rport._kernels.secular import find_roots, fit_weights, make_vectors
from rport._kernels.simd import LANES
from rport._runtime.lapack import in_pieces, shares

_FAR = 8.0  # A pole beyond every root of a matrix whose entries are at most 1.
_PER_DIVISION = 20  # A product of matrices makes as many operations in the same time.


class Merge:
    """Joins two solved halves, between which lies a row with the entries `d[half]` and `beta`.

    `right` and `left`, if there is one, hold each half's vectors as the rows of a diagonal block.
    Making a Merge puts the new values in `d`, in no order, and `make_vectors` puts their vectors in
    the same rows. If `right` has one more row than `d`, that one becomes the null vector.
    """

    def __init__(
        self, d: Floats, beta: float, left: Floats | None, right: Floats, tolerance: float
    ) -> None:
        self.d, self.left, self.right, self.half = d, left, right, len(d) // 2
        half, scale = self.half, max(np.abs(d).max(), abs(beta))
        weights = np.append(d[half] * right[: half + 1, half], beta * right[half + 1 :, half + 1])
        weights /= scale
        poles = d / scale
        poles[half] = 0
        self.in_top = np.arange(len(right)) <= half
        self.in_bottom = ~self.in_top
        self.rows = self._deflate(poles, weights, tolerance)
        self.poles = np.maximum(poles[self.rows], tolerance / 2)
        self.poles[0] = 0
        self._solve(weights[self.rows])
        d[self.rows] = scale * np.sqrt(self.origins**2 + self.offsets)

    def make_vectors(self, least: float = 0.0) -> None:
        """Make those whose values are at least `least`."""
        if len(self.rows) == 1:
            if self.left is not None:
                self.left[self.half] *= np.sign(self.weights[0])
            return
        wanted = np.flatnonzero(self.d[self.rows] >= least)
        # The old vectors that reach the top half come first, and those that reach the bottom last.
        order = np.argsort(1 * self.in_bottom[self.rows] - self.in_top[self.rows], kind="stable")
        self._combine(self.right, wanted, order, self.weights, -1)
        if self.left is not None:
            self._combine(self.left, wanted, order, self.weights * self.poles, int(order.argmin()))

    def _deflate(self, poles: Floats, weights: Floats, tolerance: float) -> np.ndarray:
        """The rows that are coupled, by increasing pole. The others are solved as they are."""
        half, size = self.half, len(poles)
        if math.hypot(weights[half], *weights[size:]) <= tolerance:
            weights[half] = tolerance
        elif len(weights) > size:
            self._move_weight(weights, size, half, [self.right])
        order = np.argsort(poles, kind="stable")
        rows = order[(np.abs(weights[order]) > tolerance) & (order != half)]
        tied = np.flatnonzero(np.diff(poles[rows]) <= tolerance)
        sides = [self.right] if self.left is None else [self.right, self.left]
        for at in tied:
            self._move_weight(weights, rows[at], rows[at + 1], sides)
        return np.append(half, np.delete(rows, tied))

    def _move_weight(self, weights: Floats, source: int, target: int, sides: list[Floats]) -> None:
        """Turn two vectors of one value in their plane, so that `source` is no longer coupled."""
        length, pair = math.hypot(weights[source], weights[target]), [source, target]
        sine, cosine = weights[pair] / length
        weights[pair] = 0, length
        for vectors in sides:
            vectors[pair] = np.array([[cosine, -sine], [sine, cosine]]) @ vectors[pair]
        for reaches in (self.in_top, self.in_bottom):
            reaches[pair] = reaches[pair].any()

    def _solve(self, weights: Floats) -> None:
        count = len(weights)
        poles, padded_weights = _padded(self.poles, _FAR), _padded(weights, 0.0)
        self.origins, self.offsets = roots = np.empty(count), np.empty(count)
        squares = np.empty(len(poles))
        pieces = shares(count, 5 * _PER_DIVISION * count)
        in_pieces(lambda span: find_roots(poles, padded_weights, *roots, *span), pieces, "prcomp")
        pieces = shares(count, _PER_DIVISION * count)
        in_pieces(lambda span: fit_weights(poles, *roots, squares, *span), pieces, "prcomp")
        self.weights = np.copysign(np.sqrt(squares[:count]), weights)

    def _combine(
        self, vectors: Floats, wanted: np.ndarray, order: np.ndarray, numerators: Floats, fixed: int
    ) -> None:
        rows, count, border = self.rows[order], len(order), self.half + 1
        poles, numerators = _padded(self.poles[order], _FAR), _padded(numerators[order], 0.0)
        top = vectors[rows[self.in_top[rows]], :border]
        bottom = vectors[rows[self.in_bottom[rows]], border:]

        def make(span: tuple[int, int]) -> None:
            roots = wanted[slice(*span)]
            mix = np.empty((len(roots), len(poles)))
            make_vectors(poles, numerators, self.origins[roots], self.offsets[roots], fixed, mix)
            vectors[self.rows[roots], :border] = mix[:, : len(top)] @ top
            vectors[self.rows[roots], border:] = mix[:, count - len(bottom) : count] @ bottom

        in_pieces(make, shares(len(wanted), count * len(vectors)), "prcomp")


def _padded(values: Floats, filler: float) -> Floats:
    return np.append(values, np.full(-len(values) % LANES, filler))
