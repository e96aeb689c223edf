"""Householder QR, with the signs of LAPACK's geqrf, in panels whose updates threads share."""

import numpy as np

from rport._core.types import Floats
from rport._runtime.lapack import checked, fortran, in_pieces, leading
from rport._runtime.threads import spans


def qr(matrix: Floats, depth: int | None = None) -> tuple[Floats, Floats]:
    """Overwrite a matrix with its reflectors; return R and the reflectors' block factors.

    Only zeros lie more than `depth` rows below the diagonal.
    """
    n, p = matrix.shape
    rank = min(n, p)
    width = min(rank, 16 if p < 200 else 64)
    factors = fortran(width, rank)
    for start, stop in spans(rank, width) if p >= 200 else [(0, p)]:
        rows = min(n, stop + (depth or n)) - start
        panel, blocks = matrix[start:, start:stop], factors[:, start:stop]
        count = stop - start
        work = np.empty(width * count)
        checked("dgeqrt", rows, count, min(width, count), panel, n, blocks, width, work)
        _reflect("T", panel, blocks, rows, matrix[start:, stop:])
    return np.triu(matrix[:rank]), factors


def _reflect(how: str, reflectors: Floats, factors: Floats, rows: int, target: Floats) -> None:
    """Multiply the top `rows` rows of `target` by Q ("N") or by Q' ("T"), in place."""
    width, count = factors.shape

    def multiply(piece: tuple[int, int]) -> None:
        part = target[:, slice(*piece)]
        checked(
            "dgemqrt",
            *("L", how, rows, part.shape[1], count, min(width, count)),
            *(reflectors, leading(reflectors), factors, width),
            *(part, leading(target), np.empty(width * part.shape[1])),
        )

    if columns := target.shape[1]:
        in_pieces(multiply, spans(columns, min(max(32, -(-columns // 2)), 256)), "prcomp")


def padded(vectors: Floats, rows: int, count: int) -> Floats:
    """The identity matrix of `rows` x `count`, with `vectors` in its top left corner."""
    padded = np.eye(rows, count, order="F")
    padded[: len(vectors), : vectors.shape[1]] = vectors[:, :count]
    return padded


def times_q(reflectors: Floats, factors: Floats, inner: Floats, count: int) -> Floats:
    """The first `count` vectors of a long matrix, from those of its triangle."""
    vectors = padded(inner, len(reflectors), count)
    _reflect("N", reflectors, factors, len(reflectors), vectors)
    return vectors
