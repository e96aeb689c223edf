"""R's ``cophenetic``."""

import numpy as np

from rport._core.inputs import frozen
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, Ints
from rport._kernels.cophenetic import fill
from rport._runtime.threads import for_each, spans
from rport.stats import _nodes
from rport.stats._rows import with_r_labels
from rport.stats.dendrogram import Dendrogram, checked_dendrogram
from rport.stats.distances import Dist
from rport.stats.tree import TreeLike, checked_tree, leaves_and_gaps

_PAIRS_PER_PIECE = 2**21


@r_function("stats", adapt=with_r_labels)
def cophenetic(x: TreeLike) -> Dist:
    """For each pair of observations, the height at which the tree first joins them.

    R: ``cophenetic(hc)``. rport: ``r.cophenetic(hc)``.

    Parameters
    ----------
    x : HClust or Dendrogram
        A tree of any depth, or anything that `as_hclust` takes.

    Returns
    -------
    Dist
        The heights, with the tree's labels. For n leaves they take 4 n² bytes. As in R, those of
        a dendrogram are in the order of its leaves, and all others in the order of the data.

    Examples
    --------
    >>> import rport as r
    >>> r.cophenetic(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})))
      a b
    b 9
    c 1 9
    """
    if isinstance(x, Dendrogram):
        return _of_dendrogram(checked_dendrogram(x, "x"))
    tree = checked_tree(x, "x")
    values = meeting_heights(*leaves_and_gaps(tree.merge), tree.height)
    call = "as.dist.default(m = out + t(out))"  # What R's result holds, whatever the user wrote.
    return Dist(values, len(tree.merge) + 1, tree.labels, call=call, _indexed=True)


def _of_dendrogram(tree: Dendrogram) -> Dist:
    n = len(tree.order)
    values = meeting_heights(np.arange(n), *gaps_and_heights(tree))
    return Dist(values, n, tree.ordered_labels, call="as.dist.default(m = m)", _indexed=True)


def gaps_and_heights(tree: Dendrogram) -> tuple[Ints, Floats]:
    """A dendrogram's parts for `meeting_heights`, which wants each node after its children."""
    after_leaf = np.flatnonzero(tree.size == 1)[:-1] + 1
    return len(tree.size) - 1 - _nodes.parents(tree.size)[after_leaf], tree.height[::-1]


def meeting_heights(leaves: Ints, gaps: Ints, height: Floats) -> Floats:
    """The cophenetic distances, in R's order, from the parts that `leaves_and_gaps` gives."""
    n = len(leaves)
    require_memory(4 * n * n, f"the cophenetic distances of {n:,} leaves", "use a smaller tree")
    out = np.empty(n * (n - 1) // 2)
    height = frozen(height + 0.0)  # Contiguous, and with no negative zero, as in R.
    for_each(
        lambda span: fill(leaves, gaps, height, *span, out),
        spans(n, _PAIRS_PER_PIECE // n),
        "cophenetic",
    )
    return out
