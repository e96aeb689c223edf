"""Gower's dissimilarity (Gower 1971; Kaufman and Rousseeuw 1990, chapter 1)."""

from typing import Any

import numpy as np

from rport._kernels.dist import row_start
from rport._kernels.jit import kernel

# How two values of one variable are compared.
BY_GAP = 0  # Their absolute difference. The variable has been scaled to the range 0 to 1.
BY_MATCH = 1  # 0 if they are equal, and else 1.
BY_PRESENCE = 2  # The same, but two zeros do not count.

_BLOCK = 1024  # Pairs whose two sums stay in the first cache.


@kernel
def gower(columns: Any, rules: Any, weights: Any, start: int, stop: int, out: Any) -> None:
    """Dissimilarities from rows start..stop-1 to later rows. `columns` has a row per variable."""
    p, n = columns.shape
    total, counted = np.empty(_BLOCK), np.empty(_BLOCK)
    for i in range(start, stop):
        for first in range(i + 1, n, _BLOCK):
            count = min(_BLOCK, n - first)
            for j in range(count):
                total[j] = counted[j] = 0.0
            for variable in range(p):
                own, weight, rule = columns[variable, i], weights[variable], rules[variable]
                others = columns[variable, first : first + count]
                skipped = 0.0 if rule == BY_PRESENCE and own == 0 else np.nan
                most = np.inf if rule == BY_GAP else 1.0  # Codes differ by 1 or more.
                for j in range(count):
                    gap = abs(own - others[j])
                    counts = (gap == gap) & (others[j] != skipped)
                    total[j] += weight * min(gap, most) if counts else 0.0
                    counted[j] += weight if counts else 0.0
            found = out[row_start(n, i) + first :]
            for j in range(count):
                found[j] = total[j] / counted[j]
