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
def line_up(merge: Any, leaves: Any, gaps: Any) -> None:
    """The observations from left to right, and the merge row of the gap after each."""
    n = len(leaves)
    size = np.empty(n, np.int64)  # Of the cluster that each row makes.
    first = np.empty(n, np.int64)  # The place of its first leaf.
    for row in range(n - 1):
        left, right = merge[row, 0], merge[row, 1]
        size[row] = (1 if left < 0 else size[left - 1]) + (1 if right < 0 else size[right - 1])
    first[n - 2] = 0
    for row in range(n - 2, -1, -1):
        place = first[row]
        for side in range(2):
            node = merge[row, side]
            if side:
                gaps[place - 1] = row
            if node < 0:
                leaves[place] = -node - 1
                place += 1
            else:
                first[node - 1] = place
                place += size[node - 1]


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
