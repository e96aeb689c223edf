"""R's ``cophenetic``."""

import numpy as np

from rport._core.inputs import frozen, read_labels
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, Ints
from rport._kernels.cophenetic import fill
from rport._runtime.threads import for_each, spans
from rport.stats.distances import Dist
from rport.stats.tree import HClust, leaves_and_gaps, read_tree


@r_function("stats")
def cophenetic(x: HClust) -> Dist:
    """For each pair of observations, the height at which the tree first joins them.

    R: ``cophenetic(hc)``. rport: ``r.cophenetic(hc)``.
    """
    merge, height = read_tree(x, "x")
    n = len(merge) + 1
    values = meeting_heights(*leaves_and_gaps(merge), height)
    labels = read_labels(x.labels, n, "x.labels")
    return Dist(values, n, labels, call="as.dist.default(m = out + t(out))", _indexed=True)


def meeting_heights(leaves: Ints, gaps: Ints, height: Floats) -> Floats:
    n = len(leaves)
    require_memory(4 * n * n, f"the cophenetic distances of {n:,} leaves", "use a smaller tree")
    out = np.empty(n * (n - 1) // 2)
    height = frozen(height + 0.0)  # Contiguous, and with no negative zero, as in R.
    for_each(
        lambda span: fill(leaves, gaps, height, *span, out), spans(n, 2**21 // n), "cophenetic"
    )
    return out
