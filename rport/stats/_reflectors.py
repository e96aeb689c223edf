"""Products of Householder reflectors, in blocks that make them products of matrices.

Joffrain et al. (2006), "Accumulating Householder transformations, revisited".
"""

from typing import NamedTuple

import numpy as np

from rport._core.types import Floats
from rport._runtime.lapack import call, fortran, in_pieces, leading, shares
from rport._runtime.threads import spans

_BLOCK = 96


class Reflectors(NamedTuple):
    """Q, the product of each I - tau v v'. A v has 1 on the diagonal and its column below that.

    Q leaves alone as many of a target's first rows as `columns` lacks.
    """

    columns: Floats
    taus: Floats

    def times(self, target: Floats) -> Floats:
        """Overwrite a matrix in LAPACK's order with Q times it."""
        height, count = len(self.columns), min(*self.columns.shape, len(self.taus))
        if not count or not target.size:
            return target
        blocks = in_pieces(self._block, spans(count, _BLOCK)[::-1], "prcomp")

        def multiply(span: tuple[int, int]) -> None:
            width, stride = span[1] - span[0], leading(target)
            along = fortran(_BLOCK, width)
            for vectors, scaled in blocks:
                rows, size = vectors.shape
                part = target[-rows:, span[0] :]
                products = (1.0, vectors, rows, part, stride, 0.0, along, _BLOCK)
                call("dgemm", "T", "N", size, width, rows, *products)
                update = (-1.0, scaled, rows, along, _BLOCK, 1.0, part, stride)
                call("dgemm", "N", "N", rows, width, size, *update)

        in_pieces(multiply, shares(target.shape[1], 4 * height * count), "prcomp")
        return target

    def _block(self, span: tuple[int, int]) -> tuple[Floats, Floats]:
        """V and V T, for which these reflectors' product is I - V T V'."""
        first, stop = span
        taus = self.taus[first:stop]
        vectors = np.array(self.columns[first:, first:stop], order="F")
        rows, size = vectors.shape
        vectors[:size] = np.tril(vectors[:size], -1) + np.eye(size)
        vectors[:, taus == 0] = 0
        inverse = fortran(size, size)
        call("dsyrk", "U", "T", size, rows, 1.0, vectors, rows, 0.0, inverse, size)
        np.fill_diagonal(inverse, 1 / np.where(taus == 0, 1, taus))
        call("dtrtri", "U", "N", size, inverse, size, np.zeros(1, np.intc))
        scaled = vectors.copy(order="F")
        call("dtrmm", "R", "U", "N", "N", rows, size, 1.0, inverse, size, scaled, rows)
        return vectors, scaled
