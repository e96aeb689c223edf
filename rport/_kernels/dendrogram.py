"""Walks over a dendrogram whose nodes are listed parent first, from left to right.

`size` holds the number of nodes in each node's branch. So node i's first child is i + 1, and each
further child starts where the branch of the one before it ends.
"""

from typing import Any

import numpy as np

from rport._kernels.extended import long_mean, long_sum
from rport._kernels.jit import kernel


@kernel
def unfold(merge: Any, source: Any, size: Any) -> None:
    """List the nodes of a merge matrix. `source` gets each one's number, as `merge` writes it."""
    rows = len(merge)
    row_size = np.empty(rows, np.int64)
    for row in range(rows):
        row_size[row] = 1
        for side in range(2):
            child = merge[row, side]
            row_size[row] += 1 if child < 0 else row_size[child - 1]
    source[0], size[0] = rows, row_size[rows - 1]
    for node in range(len(source)):
        if source[node] > 0:
            place = node + 1
            for side in range(2):
                child = merge[source[node] - 1, side]
                source[place] = child
                size[place] = 1 if child < 0 else row_size[child - 1]
                place += size[place]


@kernel
def fill_midpoints(size: Any, width: Any, midpoint: Any) -> None:
    """Put each inner node midway between its children. A leaf's NaN counts as 0."""
    for node in range(len(size) - 1, -1, -1):
        if size[node] == 1:
            continue
        total = 0.0
        child = node + 1
        while child < node + size[node]:
            if not np.isnan(midpoint[child]):
                total += midpoint[child]
            child += size[child]
        midpoint[node] = (width[node + 1] + total) / 2


@kernel
def fill_weights(size: Any, averages: bool, weight: Any) -> None:
    """Give each inner node R's sum, or R's mean, of its children's weights."""
    gathered = np.empty(len(size))
    for node in range(len(size) - 1, -1, -1):
        count = 0
        child = node + 1
        while child < node + size[node]:
            gathered[count] = weight[child]
            count += 1
            child += size[child]
        if count:
            weight[node] = long_mean(gathered[:count]) if averages else long_sum(gathered[:count])
