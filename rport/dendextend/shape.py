"""dendextend's functions that measure and reshape a tree."""

import numpy as np

from rport._core.arguments import as_bool, as_float, as_int
from rport._core.errors import DataWarning, warn
from rport._core.registry import r_function
from rport._core.types import Floats, Ints
from rport.dendextend.dendlist import DendList
from rport.stats import _nodes
from rport.stats._rows import edited
from rport.stats.dendrogram import Dendrogram, centred, checked_dendrogram
from rport.stats.leaf_order import rev, rotated
from rport.stats.tree import TreeLike


@r_function("dendextend", general=True, takes=("dendrogram", "hclust", "dendlist"))
def nleaves(x: TreeLike | DendList) -> int | Ints:
    """Count the leaves of a tree.

    R: ``nleaves(dend)``. rport: ``r.nleaves(dend)``.

    Parameters
    ----------
    x : Dendrogram or DendList
        A dendrogram, any other tree, or a list of trees.

    Returns
    -------
    int or array of int
        The number of leaves, or one for each tree of a list.

    Examples
    --------
    >>> import rport as r
    >>> r.nleaves(r.hclust(r.dist([0, 9, 1])))
    3
    """
    if isinstance(x, DendList):
        return np.array([nleaves(tree) for tree in x], dtype=np.int64)
    return len(checked_dendrogram(x, "x").order)


@r_function("dendextend", general=True)
def get_branches_heights(
    dend: TreeLike, sort: bool = True, decreasing: bool = False, include_leaves: bool = False
) -> Floats:
    """Return the heights of a tree's nodes.

    R: ``get_branches_heights(dend)``. rport: ``r.get_branches_heights(dend)``.

    Parameters
    ----------
    dend : Dendrogram
        A dendrogram, or any other tree.
    sort : bool, default True
        Whether to sort the heights, or list them as `str` does.
    decreasing : bool, default False
        Whether sorted heights fall.
    include_leaves : bool, default False
        Whether the leaves count too.

    Returns
    -------
    array of float
        The heights.

    Examples
    --------
    >>> import rport as r
    >>> r.get_branches_heights(r.hclust(r.dist([0, 9, 1]))).tolist()
    [1.0, 9.0]
    """
    tree = checked_dendrogram(dend)
    heights = tree.height[(tree.size > 1) | as_bool(include_leaves, "include_leaves")]
    if not as_bool(sort, "sort"):
        return heights
    return np.sort(heights)[:: -1 if as_bool(decreasing, "decreasing") else 1].copy()


@r_function("dendextend", "hang.dendrogram", general=True)
def hang_dendrogram(
    dend: TreeLike, hang: float = 0.1, hang_height: float | None = None
) -> Dendrogram:
    """Let each leaf hang a little below its parent.

    R: ``hang.dendrogram(dend, hang = 0.2)``. rport: ``r.hang_dendrogram(dend, hang=0.2)``.

    Parameters
    ----------
    dend : Dendrogram
        A dendrogram, or any other tree.
    hang : float, default 0.1
        How far, as a share of the tree's height. A negative value puts all leaves at 0.
    hang_height : float, optional
        In place of a share: the distance itself.

    Returns
    -------
    Dendrogram
        The tree with its leaves' new heights.

    Examples
    --------
    >>> import rport as r
    >>> r.hang_dendrogram(r.hclust(r.dist([0, 10])), 0.2).height.tolist()
    [10.0, 8.0, 8.0]
    """
    tree, share = checked_dendrogram(dend), as_float(hang, "hang")
    drop = share * tree.height[0] if hang_height is None else as_float(hang_height, "hang_height")
    hanging = 0.0 if share < 0 else tree.height[_nodes.parents(tree.size)] - drop
    return edited(tree, height=np.where(tree.size == 1, hanging, tree.height))


@r_function("dendextend", general=True, takes=("dendrogram",))
def ladderize(x: TreeLike, right: bool = True) -> Dendrogram:
    """Turn a tree's branches so that, at every node, the one with fewer leaves is on one side.

    R: ``ladderize(dend)``. rport: ``r.ladderize(dend)``.

    Parameters
    ----------
    x : Dendrogram
        A dendrogram, or any other tree.
    right : bool, default True
        Whether that side is the right. Branches of one size then keep their order.

    Returns
    -------
    Dendrogram
        The turned tree.

    Examples
    --------
    >>> import rport as r
    >>> r.labels(r.ladderize(r.hclust(r.dist({"a": 0, "b": 9, "c": 1})))).tolist()
    ['a', 'c', 'b']
    """
    tree = checked_dendrogram(x, "x")
    tree = rotated(tree, -tree.members)
    return tree if as_bool(right, "right") else rev(tree)


@r_function("dendextend", general=True, takes=("dendrogram",))
def unbranch(
    dend: TreeLike, branch_becoming_root: int = 1, new_root_height: float | None = None
) -> Dendrogram:
    """Dissolve one of the root's branches, so that its own branches hang from the root.

    R: ``unbranch(dend, 2)``. rport: ``r.unbranch(dend, 2)``.

    Parameters
    ----------
    dend : Dendrogram
        A dendrogram, or any other tree.
    branch_becoming_root : int, default 1
        The branch, counted from 1 at the left.
    new_root_height : float, optional
        The root's height. By default it stays.

    Returns
    -------
    Dendrogram
        The tree, whose root now has more than two branches.

    Examples
    --------
    >>> import rport as r
    >>> r.unbranch(r.hclust(r.dist([0, 9, 1])), 2)
    'dendrogram' with 3 branches and 3 members total, at height 9
    """
    tree = checked_dendrogram(dend)
    branches = _nodes.children(tree.size, 0)
    node = branches[as_int(branch_becoming_root, "branch_becoming_root", 1, len(branches)) - 1]
    if tree.size[node] == 1:
        warn("`branch_becoming_root` is a leaf, so the tree stays as it is", DataWarning)
        return tree
    parts = ("size", "height", "midpoint", "attributes")
    kept = {part: np.delete(getattr(tree, part), node) for part in parts}
    kept["size"][0] -= 1
    kept["attributes"][0] = {}
    if new_root_height is not None:
        kept["height"][0] = as_float(new_root_height, "new_root_height")
    return centred(edited(tree, **kept))
