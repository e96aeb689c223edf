"""dendextend's ``cor_bakers_gamma``, ``cor_common_nodes`` and ``cor.dendlist``."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, choice
from rport._core.errors import WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import frame
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, VectorLike
from rport.dendextend._matching import leaf_keys, partners
from rport.dendextend.cor_cophenetic import cor_cophenetic
from rport.dendextend.dendlist import DendList, dendlist
from rport.dendextend.fowlkes_mallows import cor_FM_index
from rport.stats import _nodes
from rport.stats.cophenetic import gaps_and_heights, meeting_heights
from rport.stats.cor import cor
from rport.stats.dendrogram import Dendrogram, checked_dendrogram, is_binary, merge_order
from rport.stats.tree import TreeLike, checked_tree, leaves_and_gaps, two_trees


@r_function("dendextend")
def cor_bakers_gamma(
    dend1: TreeLike | DendList,
    dend2: TreeLike | None = None,
    use_labels_not_values: bool = True,
    to_plot: bool = False,
    warn: bool = False,
    *,
    which: VectorLike = (1, 2),
    try_cutree_hclust: bool = True,
) -> float:
    """Baker's gamma: the rank correlation of the steps at which two trees join each pair.

    R: ``cor_bakers_gamma(dend1, dend2)``. rport: ``r.cor_bakers_gamma(dend1, dend2)``.

    Parameters
    ----------
    dend1, dend2 : Dendrogram
        Any trees of the same observations. Or `dend1` alone is a list of trees.
    use_labels_not_values : bool, default True
        Whether leaves are matched by their labels, or by observation number.
    to_plot : bool, default False
        R's scatter plot of the steps is not drawn, and True is refused.
    warn : bool, default False
        Accepted for R's sake.
    which : pair of int, default (1, 2)
        The two trees of a list, counted from 1.
    try_cutree_hclust : bool, default True
        As for `cutree`. With False, a dendrogram's merges at one height count as one step.

    Returns
    -------
    float
        From -1 to 1. Heights count only by their order.

    Examples
    --------
    >>> import rport as r
    >>> d = r.dist([0, 2, 5, 9, 14])
    >>> round(r.cor_bakers_gamma(r.hclust(d), r.hclust(d, "single")), 3)
    0.881
    """
    if as_bool(to_plot, "to_plot"):
        raise NotImplementedError("`to_plot` is not available: leave it out")
    dend1, dend2 = two_trees(dend1, dend2, which)
    first, second = checked_dendrogram(dend1, "dend1"), checked_dendrogram(dend2, "dend2")
    places = partners(first, second, as_bool(use_labels_not_values, "use_labels_not_values"))
    if not isinstance(dend1, Dendrogram) and first.labels is None:
        depart("R gives 1 for any two hclust trees without labels", WHOLE_RESULT)
    by_merges = as_bool(try_cutree_hclust, "try_cutree_hclust")
    ours = _pair_ranks(places, *_joining_steps(dend1, by_merges))
    theirs = _pair_ranks(np.arange(len(places)), *_joining_steps(dend2, by_merges))
    return float(cor(ours, theirs))


@r_function("dendextend")
def cor_common_nodes(dend1: TreeLike, dend2: TreeLike) -> float:
    """The share of two trees' nodes that have the same leaves as a node of the other tree.

    R: ``cor_common_nodes(dend1, dend2)``. rport: ``r.cor_common_nodes(dend1, dend2)``.

    Parameters
    ----------
    dend1, dend2 : Dendrogram
        Any trees. Their leaves are matched by label, and count as nodes.

    Returns
    -------
    float
        From 0 to 1, which means that the trees differ at most in their heights and order.

    Examples
    --------
    >>> import rport as r
    >>> d = r.dist([0, 2, 5, 9, 14])
    >>> round(r.cor_common_nodes(r.hclust(d), r.hclust(d, "single")), 3)
    0.889
    """
    trees = checked_dendrogram(dend1, "dend1"), checked_dendrogram(dend2, "dend2")
    leaves = leaf_keys(*trees)
    has_one_bare = (trees[0].labels is None) != (trees[1].labels is None)
    if has_one_bare and set(leaves[0]).isdisjoint(leaves[1]):
        raise RefusedError("only one tree has labels, and the other is not of the same rows")
    codes, labels = pd.factorize(np.concatenate(leaves), use_na_sentinel=False)
    # A sum of random 128-bit keys stands for a set, which keeps the work linear on a long chain.
    keys = np.random.default_rng(0).integers(-(2**63), 2**63, (2, len(labels)))[:, codes]
    ours, theirs = map(_branch_keys, trees, np.split(keys, [len(trees[0].order)], axis=1))
    both = set(ours) & set(theirs)
    return sum(key in both for key in ours + theirs) / len(ours + theirs)


@r_function("dendextend", "cor.dendlist")
def cor_dendlist(
    dend: DendList | Sequence[TreeLike] | Mapping[str, TreeLike],
    method: Literal["cophenetic", "baker", "common_nodes", "FM_index"] | str = "cophenetic",
    **options: Any,
) -> pd.DataFrame:
    """The correlation of every two trees of a list.

    R: ``cor.dendlist(dendlist(a = d1, b = d2))``. rport: ``r.cor_dendlist({"a": d1, "b": d2})``.

    Parameters
    ----------
    dend : DendList, list or dict
        Two or more trees of the same observations.
    method : {"cophenetic", "baker", "common_nodes", "FM_index"}
        `cor_cophenetic`, `cor_bakers_gamma`, `cor_common_nodes` or `cor_FM_index`.
    **options
        Passed to that function, as `k` must be for "FM_index".

    Returns
    -------
    DataFrame
        A symmetric matrix with ones on its diagonal, under the trees' names.

    Examples
    --------
    >>> import rport as r
    >>> d = r.dist([0, 2, 5, 9, 14])
    >>> trees = {method: r.hclust(d, method) for method in ("single", "complete")}
    >>> r.print(r.cor_dendlist(trees, "common"), digits=3)
             single complete
    single    1.000    0.889
    complete  0.889    1.000
    """
    correlate = _METHODS[choice(method, "method", list(_METHODS))]
    if isinstance(dend, Mapping):
        trees, names = dendlist(*dend.values()), list(dend)
    elif isinstance(dend, (list, tuple)):
        trees = dend if isinstance(dend, DendList) else dendlist(*dend)
        names = trees.names
    else:
        raise TypeError(f"`dend` must be a list or a dict of trees, not a {type(dend).__name__}")
    if len(trees) < 2:
        raise ValueError("`dend` must hold at least two trees")
    matrix = np.eye(len(trees))
    for i, j in combinations(range(len(trees)), 2):
        matrix[i, j] = matrix[j, i] = correlate(trees[i], trees[j], **options)
    index = pd.Index(names) if any(name != "" for name in names) else None
    return frame(matrix, index, index)


_METHODS: dict[str, Callable[..., float]] = {
    "cophenetic": cor_cophenetic,
    "baker": cor_bakers_gamma,
    "common_nodes": cor_common_nodes,
    "FM_index": cor_FM_index,
}


def _pair_ranks(places: Ints, gaps: Ints, steps: Floats) -> Floats:
    """Each pair's rank by the step that joins it. Leaf i is observation ``places[i]``.

    The pairs are many and the steps few, so they are counted and not sorted.
    """
    distinct, codes = np.unique(steps, return_inverse=True)
    joined_at = meeting_heights(places, gaps, codes.astype(np.float64)).astype(np.intp)
    counts = np.bincount(joined_at, minlength=len(distinct))
    return np.take(counts.cumsum() - (counts - 1) / 2, joined_at)


def _joining_steps(x: Any, by_merges: bool) -> tuple[Ints, Floats]:
    """The tree as `meeting_heights` takes it, with the order of its merges for their heights."""
    if not isinstance(x, Dendrogram):
        gaps = leaves_and_gaps(checked_tree(x).merge)[1]
        return gaps, np.arange(len(gaps), dtype=np.float64)
    tree = checked_dendrogram(x)
    step = tree.height.copy()
    if by_merges and is_binary(tree):  # As in `cutree`, tied merges then have an order.
        step[merge_order(tree)] = np.arange(len(tree.order) - 1)
    elif len(np.unique(step[tree.size > 1])) < len(tree.order) - 1:
        depart("R takes a cut that tied heights do not allow for one cluster", WHOLE_RESULT)
    return gaps_and_heights(tree)[0], step[::-1]


def _branch_keys(tree: Dendrogram, leaf_keys: Ints) -> list[tuple[int, int]]:
    keys = np.zeros((2, len(tree.size)), np.int64)
    keys[:, tree.size == 1] = leaf_keys
    return list(zip(*(_nodes.sums_below(tree.size, half).tolist() for half in keys), strict=True))
