"""The last merge of a bidiagonal SVD, for the right vectors alone (Gu and Eisenstat 1995).

LAPACK's lasd1 makes both sides on one thread. lasd6 only deflates, with R's tolerance, and finds
the new values. The vectors follow from what it returns, and are made here in pieces.
"""

import numpy as np

from rport._core.types import Floats
from rport._runtime.lapack import checked, fortran, in_pieces
from rport._runtime.threads import spans

_PIECE = 128  # Vectors.


def merge_right(d: Floats, e: Floats, ranks: np.ndarray, right: Floats) -> Floats:
    """Join the solved halves, whose vectors are the rows of `right`, and return the new rows.

    `d` receives the values, in the same order.
    """
    n, half = len(d), len(d) // 2
    top, bottom = slice(half + 1), slice(half + 1, n)
    firsts = np.append(right[top, 0], right[bottom, half + 1])
    lasts = np.append(right[top, half], right[bottom, -1])
    sources, rotation_count, coupled = (np.zeros(size, np.intc) for size in (n, 1, 1))
    pairs, turns = np.zeros((n, 2), np.intc, order="F"), fortran(n, 2)
    roots, from_below, from_above, weights = fortran(n, 2), np.zeros(n), fortran(n, 2), np.zeros(n)
    checked(
        "dlasd6",
        *(1, half, n - half - 1, 0, d, firsts, lasts, float(d[half]), float(e[half]), ranks),
        *(sources, rotation_count, pairs, n, turns, n, roots, from_below, from_above, weights),
        *(coupled, np.zeros(1), np.zeros(1), np.empty(4 * n), np.empty(3 * n, np.intc)),
    )
    k, sources = int(coupled[0]), np.append(half, sources[1:] - 1)
    values, poles = roots[:k].T
    merged = np.empty((n, n))

    def coupled_vectors(j: np.ndarray) -> Floats:
        """Weight over (pole² - value²). A gap is measured from the pole beside the value."""
        if k == 1:
            return np.ones((len(j), 1))
        gaps = np.where(
            np.arange(k) <= j[:, None],
            (poles - poles[j, None]) - from_below[j, None],
            (poles - poles[np.minimum(j + 1, k - 1), None]) - from_above[j, :1],
        )
        return weights[:k] / gaps / (poles + values[j, None]) / from_above[j, 1:]

    def make(span: tuple[int, int]) -> None:
        wanted = np.arange(*span)
        is_coupled = wanted < k
        mix = fortran(len(wanted), n)
        mix[: is_coupled.sum(), sources[:k]] = coupled_vectors(wanted[is_coupled])
        mix[~is_coupled, sources[wanted[~is_coupled]]] = 1.0
        for at in reversed(range(rotation_count[0])):
            (a, b), (sine, cosine) = pairs[at] - 1, turns[at]
            mix[:, [a, b]] = mix[:, [a, b]] @ [[cosine, -sine], [sine, cosine]]
        for side in (top, bottom):
            np.matmul(mix[:, side], right[side, side], out=merged[slice(*span), side])

    in_pieces(make, spans(n, _PIECE), "prcomp")
    return merged
