"""R's ``rect.hclust``: boxes round the clusters of a drawn tree."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from rport._core.arguments import as_float, as_int
from rport._core.inputs import read_vector
from rport._core.labels import match_rows
from rport._core.types import Floats, Ints, Numbers, VectorLike
from rport.graphics import canvas
from rport.graphics.colors import Colors, colors
from rport.graphics.geometry import Spans, tree_geometry
from rport.graphics.style import LINE, several
from rport.stats.cutree import cutree
from rport.stats.tree import HClust, TreeLike, checked_tree

# How far a box reaches beyond its outer leaves. In a PDF of R's, the box round the leaves at
# x = 3 to 7 runs from 2.66 to 7.33, whatever the size of the tree.
_LEFT_MARGIN = 0.34
_RIGHT_MARGIN = 0.33


def rect_hclust(
    tree: TreeLike,
    k: int | None = None,
    which: Numbers | None = None,
    x: Numbers | None = None,
    h: float | None = None,
    border: Colors = 2,
    cluster: VectorLike | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw boxes round the clusters of the tree that was plotted last.

    R: ``rect.hclust(hc, k = 4, border = 2:5)``.
    rport: ``r.rect_hclust(hc, k=4, border=[2, 3, 4, 5])``.

    Parameters
    ----------
    tree : tree
        The tree in the plot.
    k : int, optional
        The number of clusters, from 2 to one fewer than the observations. Give `k` or `h`.
    which : int or vector of int, optional
        The clusters to box, counted from 1 from the left. By default, all.
    x : float or vector of float, optional
        In place of `which`: positions along the plot, whose leaves stand at 1, 2, 3, ....
    h : float, optional
        The height to cut at. Merges at exactly this height are cut too.
    border : colour or vector of colours, default 2
        The colours of the boxes, which are recycled.
    cluster : vector of int, optional
        The result of ``cutree(tree, k)``, if it is at hand. A Series is matched by its labels.
    ax : Axes, optional
        The plot to add to. By default, the last one.

    Returns
    -------
    Axes
        The axes of the plot. R returns the members of the boxes, which `cutree` gives.

    Examples
    --------
    >>> import rport as r
    >>> tree = r.hclust(r.dist([0, 1, 3, 7, 15]))
    >>> ax = r.plot(tree)
    >>> [box.get_bbox().ymax.round(2).item() for box in r.rect_hclust(tree, k=2).patches]
    [11.0, 11.0]
    """
    tree = checked_tree(tree)
    geometry = tree_geometry(tree)
    count = _cluster_count(tree.height, k, h)
    members = cutree(tree, count) if cluster is None else _read_cluster(cluster, tree, count)
    spans = geometry.spans(members)
    chosen = _chosen_clusters(spans, which, x)
    borders = colors(border, "border")

    ax = canvas.last_plot(ax, "rect_hclust")
    bottom, top = ax.get_ylim()[0], geometry.level_between(count)
    for i, edge in zip(chosen, cycle(borders)):
        left, right = spans.first[i] - _LEFT_MARGIN, spans.last[i] + _RIGHT_MARGIN
        box = Rectangle((left, bottom), right - left, top - bottom, fill=False, clip_on=False)
        box.set(edgecolor=edge, linewidth=LINE, in_layout=False)
        ax.add_patch(box)
    return ax


def _cluster_count(height: Floats, k: int | None, h: float | None) -> int:
    if (k is None) == (h is None):
        raise ValueError("give either `k` or `h`")
    if h is None:
        return as_int(k, "k", 2, len(height))
    below = np.flatnonzero(height < as_float(h, "h"))
    if not len(below):
        raise ValueError(
            f"`h` = {h:g} leaves each observation in a cluster of its own: it must be above the "
            f"lowest merge, at {height.min():g}"
        )
    # All merges after the last one below `h` are undone. Above the root, R still draws two boxes.
    undone = len(height) - 1 - int(below[-1])
    return max(undone + 1, 2)


def _read_cluster(cluster: VectorLike, tree: HClust, count: int) -> Ints:
    rows = tree.row_order()
    labels = read_vector(match_rows(cluster, rows, "cluster", "tree"), "cluster").values
    if len(labels) != len(rows):
        raise ValueError(f"`cluster` has {len(labels)} values for {len(rows)} observations")
    if np.isnan(labels).any():
        raise ValueError("`cluster` has a missing value")
    distinct, codes = np.unique(labels, return_inverse=True)
    if len(distinct) != count:
        raise ValueError(f"`cluster` has {len(distinct)} clusters, but the cut gives {count}")
    return codes + 1


def _chosen_clusters(spans: Spans, which: Numbers | None, x: Numbers | None) -> list[int]:
    """The clusters to box, counted from 0 from the left."""
    count = len(spans.cluster)
    if which is not None and x is not None:
        raise ValueError("give `which` or `x`, not both")
    if which is not None:
        return [as_int(number, "which", 1, count) - 1 for number in several(which, "which")]
    if x is None:
        return list(range(count))
    positions = read_vector(x, "x").values
    if not ((positions > 0) & (positions <= spans.last[-1])).all():
        raise ValueError(f"`x` must hold positions above 0 and at most {spans.last[-1]}")
    # As in R, a position between two clusters picks the right-hand one.
    return np.searchsorted(spans.last, positions).tolist()
