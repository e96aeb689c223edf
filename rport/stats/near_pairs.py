"""The pairs of objects that lie within some distance of each other."""

import numpy as np

from rport._core.types import Floats, Ints
from rport._kernels import neighbours
from rport._kernels.simd import LANES
from rport._runtime.threads import for_each, spans

_PIECE = 2**23  # Distances that one kernel call visits.


def by_variable(values: Floats) -> Floats:
    """Observations as a row for each variable, followed by at least two vectors of zeros."""
    n, p = values.shape
    x = np.zeros((p, (n // LANES + 3) * LANES))
    x[:, :n] = values.T
    return x


def near_pairs(
    source: Floats, n: int, p: int, radius: float, share: float
) -> tuple[Ints, Floats] | None:
    """The pairs within `radius` or not finite, and their distances, or None if they are too many.

    `source` is R's vector of distances if p is 0, and otherwise rows of p values. There is room for
    `share` times n pairs for each object.
    """
    scan = neighbours.list_near_rows if p else neighbours.list_pairs
    values = by_variable(source.reshape(n, p)) if p else source

    def list_near(rows: tuple[int, int]) -> tuple[Ints, Floats] | None:
        room = int(share * n * size)
        pairs, distances = np.empty((room, 2), np.int64), np.empty(room)
        count = scan(values, n, radius, *rows, pairs, distances)
        return None if count < 0 else (pairs[:count].copy(), distances[:count].copy())

    size = min(n, max(1, _PIECE // n))
    pieces = for_each(list_near, spans(n, size), "hclust")
    found = [piece for piece in pieces if piece is not None]
    if len(found) < len(pieces):
        return None
    pairs, distances = zip(*found, strict=True)
    return np.concatenate(pairs), np.concatenate(distances)
