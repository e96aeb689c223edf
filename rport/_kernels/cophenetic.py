"""Cophenetic distances (Sokal and Rohlf 1962).

With the leaves in a row, each gap between neighbours belongs to the merge that joins them. Two
leaves first meet in the latest merge among the gaps between them.
"""

from typing import Any

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.jit import kernel
from rport._kernels.simd import peek, poke


@kernel
def fill(leaves: Any, gaps: Any, height: Any, start: int, stop: int, out: Any) -> None:
    """Fill the rows of R's vector of distances that belong to the leaves at start..stop-1."""
    n = len(leaves)
    meeting = np.empty(n)
    for place in range(start, stop):
        latest = 0
        for other in range(place + 1, n):
            latest = max(latest, peek(gaps, other - 1))
            poke(meeting, peek(leaves, other), peek(height, latest))
        latest = 0
        for other in range(place - 1, -1, -1):
            latest = max(latest, peek(gaps, other))
            poke(meeting, peek(leaves, other), peek(height, latest))
        at = row_start(n, leaves[place])
        for j in range(leaves[place] + 1, n):
            poke(out, at + j, peek(meeting, j))
