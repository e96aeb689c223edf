"""dendextend's ``tanglegram``: two trees face to face, with a line for each observation."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from rport._core.arguments import as_bool, as_int
from rport._core.errors import warn
from rport._core.inputs import read_vector
from rport._core.types import Floats, Ints, VectorLike
from rport.graphics import canvas
from rport.graphics.branches import line_keywords, own_colors, own_looks
from rport.graphics.colors import cluster_hues, color, colors
from rport.graphics.dendrogram import draw_branches
from rport.graphics.geometry import TreeGeometry, tree_geometry, upward
from rport.graphics.labels import label_text
from rport.graphics.lettering import fit_row, font_size, write
from rport.graphics.style import LINE, positive
from rport.graphics.tanglegram_trees import distinct_nodes, in_label_order, matched, shared_subtrees
from rport.stats.cutree import cutree
from rport.stats.dendrogram import Dendrogram
from rport.stats.tree import HClust, TreeLike, two_trees

_WIDTHS = np.linspace(1, 10, 1000)  # As the help of dendextend's `highlight_branches_lwd` has them.
_DOTTED = 3
_MOST_AT_FULL_WIDTH = 100  # Leaves. More would run together.


def tanglegram(
    dend1: TreeLike | list[Dendrogram],
    dend2: TreeLike | None = None,
    sort: bool = False,
    color_lines: str | int | VectorLike | None = None,
    lwd: float | None = None,
    edge_lwd: float | None = None,
    columns_width: VectorLike = (5, 3, 5),
    *,
    margin_inner: float | None = None,
    intersecting: bool = True,
    axes: bool = True,
    lab_cex: float | None = None,
    main: str | None = None,
    main_left: str | None = None,
    main_right: str | None = None,
    sub: str | None = None,
    k_labels: int | None = None,
    k_branches: int | None = None,
    rank_branches: bool = False,
    cex_main: float = 1.2,
    highlight_distinct_edges: bool = True,
    common_subtrees_color_lines: bool = True,
    common_subtrees_color_branches: bool = False,
    highlight_branches_lwd: bool = True,
    which: VectorLike = (1, 2),
    ax: Axes | None = None,
) -> Axes:
    """Draw two trees face to face, and join the leaves that have one label.

    R: ``tanglegram(dend1, dend2)``. rport: ``r.tanglegram(dend1, dend2)``.

    Parameters
    ----------
    dend1, dend2 : tree
        Any trees, or `dend1` alone as a list of trees. A dendrogram keeps its order, and the
        looks of its branches and labels. A tree without labels is paired by position.
    sort : bool, default False
        Whether to turn the branches so that the labels come near to alphabetical order.
    color_lines : colours, optional
        The joining lines' colours, from the bottom of the left tree up.
    lwd, edge_lwd : float, optional
        The width of the joining lines, and that of the branches. By default the lines have 3.5, or
        less where they would touch.
    columns_width : three numbers, default (5, 3, 5)
        The shares of the left tree, the lines and the right tree.
    margin_inner : float, optional
        The least room for the labels, in lines of text.
    intersecting : bool, default True
        Whether to leave out, with a warning, the leaves that only one tree has.
    axes : bool, default True
        Whether to draw the scales of height.
    lab_cex, cex_main : float
        The size of the labels, and that of the titles.
    main, main_left, main_right, sub : str, optional
        The titles above the lines and above each tree, and the one below.
    k_labels, k_branches : int, optional
        Colour the labels, or the branches, by this many clusters of each tree.
    rank_branches : bool, default False
        Whether each node stands one step beyond its children, whatever its height.
    highlight_distinct_edges : bool, default True
        Whether a branch is dotted if the other tree has no cluster of the same observations. A tree
        that has line types of its own keeps them.
    common_subtrees_color_lines, common_subtrees_color_branches : bool
        Whether the lines, and the branches, of a subtree that both trees have share a colour.
    highlight_branches_lwd : bool, default True
        Whether widths rise from 1 to 10 with height, in a tree that has no widths of its own.
    which : pair of int, default (1, 2)
        The two trees of a list, counted from 1.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
        Its ``child_axes`` are the left tree, the lines and the right tree.

    Examples
    --------
    >>> import rport as r
    >>> d = r.dist(r.datasets.load("USArrests").head(12))
    >>> left = r.color_branches(r.hclust(d), k=3)
    >>> len(r.tanglegram(left, r.hclust(d, "single")).child_axes)
    3
    """
    given = two_trees(dend1, dend2, which)
    trees, nodes = matched(*given, as_bool(intersecting, "intersecting"))
    if as_bool(sort, "sort"):
        trees = [in_label_order(tree) for tree in trees]
    shapes = [tree_geometry(tree) for tree in trees]
    n = shapes[0].n
    names = [pd.Index(tree.labels) for tree in trees]
    partner = names[1].get_indexer(names[0])
    colors_branches = as_bool(common_subtrees_color_branches, "common_subtrees_color_branches")
    subtrees = shared_subtrees(shapes[0], shapes[1], partner)
    shared, subtree_colors = _subtree_colors(subtrees, colors_branches)
    if color_lines is not None:
        line_colors = colors(color_lines, "color_lines")
        if len(line_colors) not in (1, n):
            warn(f"`color_lines` has {len(line_colors)} colours for {n} lines, and is recycled")
        line_colors = np.resize(line_colors, n).tolist()
    elif as_bool(common_subtrees_color_lines, "common_subtrees_color_lines"):
        line_colors = subtree_colors[shared[shapes[0].leaves]].tolist()
    else:
        line_colors = [color("darkgrey")]

    halves = []
    for source, kept, tree, shape, same, distinct in zip(
        given,
        nodes,
        trees,
        shapes,
        (shared, shared[np.argsort(partner)]),
        distinct_nodes(shapes[0], shapes[1], partner),
        strict=True,
    ):
        branch_colors = own_colors(source, "edgePar", "col")[kept]
        if colors_branches:
            group = shape.node_clusters(same)
            branch_colors = np.where(group > 0, subtree_colors[group], branch_colors)
        branch_colors = _cluster_colors(branch_colors, tree, shape, k_branches, "k_branches")
        label_colors = own_colors(source, "nodePar", "lab.col")[kept]
        label_colors = _cluster_colors(label_colors, tree, shape, k_labels, "k_labels")[
            shape.leaves
        ]
        if as_bool(rank_branches, "rank_branches"):
            depth = upward(shape.children, [0.0] * n, lambda a, b: max(a, b) + 1)
            shape = replace(shape, y=np.array(depth))
        widths, types = (
            own_looks(source, "edgePar", name, np.nan)[kept] for name in ("lwd", "lty")
        )
        if edge_lwd is not None:
            widths[:] = positive(edge_lwd, "edge_lwd")
        if as_bool(highlight_branches_lwd, "highlight_branches_lwd") and pd.isna(widths).all():
            widths = _widths_by_height(shape.y)
        if as_bool(highlight_distinct_edges, "highlight_distinct_edges") and pd.isna(types).all():
            types = np.where(distinct, _DOTTED, 1)
        lty, lwds = (np.where(pd.isna(look), 1, look)[:-1].tolist() for look in (types, widths))
        lines = line_keywords(branch_colors[:-1].tolist(), lty, lwds)
        texts = np.asarray(tree.labels)[shape.leaves].tolist()
        halves.append(_Half(shape, texts, label_colors, lines))

    shares = read_vector(columns_width, "columns_width").values
    if len(shares) != 3 or not ((shares > 0) & (shares < np.inf)).all():
        raise ValueError("`columns_width` must be three finite numbers above 0")
    size = font_size() * (1 if lab_cex is None else positive(lab_cex, "lab_cex"))
    inner = (
        0 if margin_inner is None else 1.2 * font_size() * positive(margin_inner, "margin_inner")
    )
    line_width = None if lwd is None else LINE * positive(lwd, "lwd")
    title_size, axes = font_size() * positive(cex_main, "cex_main"), as_bool(axes, "axes")

    ax = canvas.new_plot(ax, (9, canvas.inches_for(n, size, 1) if n <= 250 else canvas.PAGE))
    ax.set_axis_off()
    page = canvas.room(ax)
    titled = any(title is not None for title in (main, main_left, main_right))
    bottom = 2 * font_size() * axes + 1.5 * title_size * (sub is not None)
    height = max(page[1] - bottom - 1.8 * title_size * titled, page[1] / 2)
    pitch = height / n
    left, middle, right = shares / shares.sum() * page[0]
    panels = [
        canvas.panel(ax, (start, bottom, width, height), page)
        for start, width in ((0, left), (left, middle), (left + middle, right))
    ]
    for panel, title in zip(panels, (main_left, main, main_right), strict=True):
        panel.set_ylim(0.5, n + 0.5)
        canvas.titles(panel, title)
        panel.title.set_fontsize(title_size)
    if sub is not None:
        write(ax, 0.5, 0, label_text(sub), transform=ax.transAxes, va="bottom", size=title_size)
    for half, panel, width, way in (
        (halves[0], panels[0], left, 1),
        (halves[1], panels[2], right, -1),
    ):
        row = fit_row(panel, half.texts, pitch, max(0.5 * width, inner), size, lab_cex is not None)
        _draw_half(panel, half, min(max(row.width + 6, inner) / width, 0.9), way, axes)
        for i, text in zip(row.shown, row.texts, strict=True):
            style = {"ha": "left" if way > 0 else "right", "color": half.label_colors[i]}
            write(panel, half.shape.y.min(), i + 1, text, (3 * way, 0), size=row.size, **style)
    leaves = shapes[0].leaves
    ends = np.zeros((n, 2, 2))
    ends[:, 0, 1], ends[:, 1, 0], ends[:, 1, 1] = (
        shapes[0].x[leaves],
        1,
        shapes[1].x[partner[leaves]],
    )
    line_width = line_width or float(np.clip(pitch / 2, 0.2, 3.5 * LINE))
    panels[1].add_collection(LineCollection(list(ends), colors=line_colors, linewidths=line_width))
    panels[1].set_xlim(0, 1)
    return ax


class _Half(NamedTuple):
    """One tree as it is drawn. Labels run from the bottom up; `lines` are matplotlib's keywords."""

    shape: TreeGeometry
    texts: list[str]
    label_colors: NDArray[np.str_]
    lines: dict[str, Any]


def _draw_half(ax: Axes, half: _Half, label_share: float, way: int, axes: bool) -> None:
    """`way` is 1 for the left tree, whose leaves point to the right, and -1 for the other."""
    branches = half.shape.branches()[..., ::-1]
    thinning = min(1, _MOST_AT_FULL_WIDTH / half.shape.n) ** 0.5
    widths = np.multiply(half.lines["linewidths"], thinning)
    draw_branches(
        ax, branches, capstyle="round", joinstyle="round", **half.lines | {"linewidths": widths}
    )
    low = half.shape.y.min()
    high = low + 1.04 * (np.ptp(half.shape.y) or 1)
    ax.set(xlim=(high, low - (high - low) * label_share / (1 - label_share))[::way])
    if axes:
        ax.set_axis_on()
        ax.set(xticks=canvas.round_ticks(low, high, 4), yticks=[], facecolor="none")
        canvas.keep_spines(ax, "bottom")
        ax.spines["bottom"].set_bounds(low, half.shape.y.max())


def _subtree_colors(subtrees: Ints, colors_branches: bool) -> tuple[Ints, NDArray[np.str_]]:
    """Each observation's place in a palette, which is 0 if it is a subtree by itself.

    In R's pictures each single leaf uses up a hue. With coloured branches, they use up one in all.
    """
    is_single = np.bincount(subtrees)[subtrees] == 1
    shared = np.where(is_single, 0, subtrees)
    if not colors_branches:
        return shared, np.array([color("grey"), *cluster_hues(int(subtrees.max()))])
    used = np.unique(shared)
    places = np.searchsorted(np.union1d(0, used), shared)
    return places, np.array([color("black"), *cluster_hues(len(used))])


def _widths_by_height(heights: Floats) -> Floats:
    share = (heights - heights.min()) / (np.ptp(heights) or 1)
    return _WIDTHS[np.rint(share * (len(_WIDTHS) - 1)).astype(np.intp)]


def _cluster_colors(
    own: Any, tree: HClust, shape: TreeGeometry, k: Any, name: str
) -> NDArray[np.str_]:
    """For each node, the colour of its cluster among k, or else its `own`."""
    if k is None:
        return own
    cluster = cutree(tree, as_int(k, name, 1, shape.n))
    shades = np.array([color("black"), *cluster_hues(cluster.max())])
    shades[shape.spans(cluster).cluster] = shades[1:].copy()
    of_node = shape.node_clusters(cluster)
    return np.where(of_node > 0, shades[of_node], own)
