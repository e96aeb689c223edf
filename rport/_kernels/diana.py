"""Divisive analysis (Kaufman and Rousseeuw 1990, "Finding Groups in Data", chapter 6).

R adds up every member's distances afresh for each move to the splinter group, and the rounding
of those sums breaks its ties. Here running sums rule out all but the members within rounding of
the best, and only those get R's sums.
"""

from typing import Any

import numpy as np

from rport._kernels.jit import kernel, step

_EPSILON = 2.0**-52


@kernel
def first_copies(square: Any, copy_of: Any) -> None:
    """For each observation, an earlier one with the very same distances, or else itself."""
    n = len(square)
    for i in range(n):
        first = 0
        while square[i, first] != 0:
            first += 1
        differences = 0
        for j in range(n if first < i else 0):
            differences += square[i, j] != square[first, j]
        copy_of[i] = i if differences else first


@step
def _pull(row: Any, members: Any, has_left: Any, left: int) -> float:
    """A member's mean distance to the old party, less that to the splinter group."""
    to_old = to_splinter = 0.0
    for j in range(len(members)):
        to_old += 0.0 if has_left[j] else row[members[j]]
        to_splinter += row[members[j]] if has_left[j] else 0.0
    return to_old / (len(members) - left - 1) - to_splinter / left


@kernel
def split(square: Any, copy_of: Any, members: Any, has_left: Any) -> float:
    """Mark the splinter group of a cluster in `has_left`, and return the cluster's diameter."""
    m = len(members)
    total, to_splinter, rough = np.zeros(m), np.zeros(m), np.zeros(m)
    for i in members:
        row = square[i]
        for j in range(m):
            total[j] += row[members[j]]
            rough[j] = max(rough[j], row[members[j]])
    diameter, mover = 0.0, 0
    for j in range(m):
        diameter = max(diameter, rough[j])
        if total[j] > total[mover]:
            mover = j
    tried_at = np.zeros(len(square), np.int64)
    for left in range(1, m):
        has_left[mover] = True
        if left == m - 1:
            break
        row, per_old, per_splinter = square[members[mover]], 1 / (m - left - 1), 1 / left
        highest = -np.inf
        for j in range(m):
            to_splinter[j] += row[members[j]]
            rough[j] = (total[j] - to_splinter[j]) * per_old - to_splinter[j] * per_splinter
            highest = max(highest, -np.inf if has_left[j] else rough[j])
        # A sum of m terms is off by at most m epsilons of itself, and is at most m diameters.
        slack = 8 * m * _EPSILON * (m * per_old + 1) * diameter
        best, mover = 0.0, -1
        for j in range(m):
            if has_left[j] or rough[j] < highest - slack:
                continue
            if tried_at[copy_of[members[j]]] < left:  # A copy would tie, and the first one wins.
                tried_at[copy_of[members[j]]] = left
                pull = _pull(square[members[j]], members, has_left, left)
                if pull > best:
                    best, mover = pull, j
        if mover < 0:
            break
    return diameter
