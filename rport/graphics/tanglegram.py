"""dendextend's ``tanglegram``: two trees face to face, with a line for each observation."""

import operator
import random
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from rport._core.arguments import as_bool, as_int
from rport._core.errors import DataWarning, RefusedError, warn
from rport._core.inputs import read_vector
from rport._core.types import Ints, VectorLike
from rport.base.collation import english_order
from rport.graphics import canvas
from rport.graphics.branches import own_colors
from rport.graphics.colors import color, colors, hcl
from rport.graphics.dendrogram import draw_branches
from rport.graphics.geometry import TreeGeometry, tree_geometry, upward
from rport.graphics.labels import label_text, label_texts
from rport.graphics.lettering import fit_row, font_size, write
from rport.graphics.style import LINE, positive
from rport.stats.cutree import cutree
from rport.stats.dendrogram import Dendrogram
from rport.stats.tree import HClust, TreeLike, checked_tree, two_trees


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
        colours of its branches and labels.
    sort : bool, default False
        Whether to turn the branches so that the labels come near to alphabetical order.
    color_lines : colours, optional
        The joining lines' colours, from the bottom of the left tree up.
    lwd, edge_lwd : float, optional
        The width of the joining lines, and that of the branches.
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
        Whether a branch is dashed if the other tree has no cluster of the same observations.
    common_subtrees_color_lines, common_subtrees_color_branches : bool
        Whether the lines, and the branches, of a subtree that both trees have share a colour.
    highlight_branches_lwd : bool, default True
        Whether higher branches are thicker.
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
    trees, nodes = _matched(*given, as_bool(intersecting, "intersecting"))
    if as_bool(sort, "sort"):
        trees = [_sorted(tree) for tree in trees]
    shapes = [tree_geometry(tree) for tree in trees]
    n = shapes[0].n
    names = [pd.Index(tree.labels) for tree in trees]
    partner = names[1].get_indexer(names[0])
    shared = _shared_subtrees(shapes[0], shapes[1], partner)
    subtree_colors = np.array([color("grey"), *_hues(int(shared.max()))])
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
        _distinct_nodes(shapes[0], shapes[1], partner),
        strict=True,
    ):
        branch_colors = own_colors(source, "edgePar", "col")[kept]
        branch_colors = _cluster_colors(branch_colors, tree, shape, k_branches, "k_branches")
        if as_bool(common_subtrees_color_branches, "common_subtrees_color_branches"):
            group = shape.node_clusters(same)
            branch_colors = np.where(group > 0, subtree_colors[group], branch_colors)
        label_colors = own_colors(source, "nodePar", "lab.col")[kept]
        label_colors = _cluster_colors(label_colors, tree, shape, k_labels, "k_labels")[
            shape.leaves
        ]
        if as_bool(rank_branches, "rank_branches"):
            depth = upward(shape.children, [0.0] * n, lambda a, b: max(a, b) + 1)
            shape = replace(shape, y=np.array(depth))
        widths = np.full(
            2 * n - 1, 1 if edge_lwd is None else positive(edge_lwd, "edge_lwd"), float
        )
        if as_bool(highlight_branches_lwd, "highlight_branches_lwd") and edge_lwd is None:
            widths += 2 * (shape.y - shape.y.min()) / (np.ptp(shape.y) or 1)
        dashed = distinct & as_bool(highlight_distinct_edges, "highlight_distinct_edges")
        texts = np.asarray(tree.labels)[shape.leaves].tolist()
        halves.append(_Half(shape, texts, label_colors, branch_colors, LINE * widths, dashed))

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
    line_width = line_width or float(np.clip(pitch / 4, 0.2, 3.5 * LINE))
    panels[1].add_collection(LineCollection(list(ends), colors=line_colors, linewidths=line_width))
    panels[1].set_xlim(0, 1)
    return ax


class _Half(NamedTuple):
    """One tree as it is drawn. Labels run from the bottom up; the rest has a value a node."""

    shape: TreeGeometry
    texts: list[str]
    label_colors: NDArray[np.str_]
    branch_colors: NDArray[np.str_]
    widths: NDArray[np.float64]
    dashed: NDArray[np.bool_]


def _draw_half(ax: Axes, half: _Half, label_share: float, way: int, axes: bool) -> None:
    """`way` is 1 for the left tree, whose leaves point to the right, and -1 for the other."""
    branches = half.shape.branches()[..., ::-1]
    thin = min(1, 200 / half.shape.n) ** 0.25
    for dashed, style in ((False, "solid"), (True, (0, (2.5, 1.5)))):
        own = np.flatnonzero(half.dashed[:-1] == dashed)
        shades, widths = half.branch_colors[own].tolist(), thin * half.widths[own]
        if len(own):
            draw_branches(ax, branches[own], colors=shades, linewidths=widths, linestyles=[style])
    low = half.shape.y.min()
    high = low + 1.04 * (np.ptp(half.shape.y) or 1)
    ax.set(xlim=(high, low - (high - low) * label_share / (1 - label_share))[::way])
    if axes:
        ax.set_axis_on()
        ax.set(xticks=canvas.round_ticks(low, high, 4), yticks=[], facecolor="none")
        canvas.keep_spines(ax, "bottom")
        ax.spines["bottom"].set_bounds(low, half.shape.y.max())


def _matched(first: Any, second: Any, intersecting: bool) -> tuple[list[HClust], list[Ints]]:
    """Both trees with labels as text, less the leaves that only one has; and their kept nodes."""
    trees = []
    for given, name in ((first, "dend1"), (second, "dend2")):
        tree = checked_tree(given, name)
        labels = pd.Index(label_texts(None, len(tree.merge) + 1, name, tree.labels))
        if labels.has_duplicates:
            raise RefusedError(
                f"`{name}` has several leaves labelled {labels[labels.duplicated()][0]!r}, so "
                "they cannot be matched with the other tree's"
            )
        trees.append(HClust(tree.merge, tree.height, tree.leaves + 1, labels))
    kept = [pd.Index(a.labels).isin(b.labels) for a, b in (trees, trees[::-1])]
    if kept[0].all() and kept[1].all():
        return trees, [np.arange(2 * len(keep) - 1) for keep in kept]
    if kept[0].sum() < 2:
        raise ValueError("`dend1` and `dend2` have fewer than two labels in common")
    if not intersecting:
        raise ValueError("`dend1` and `dend2` have different labels, and `intersecting` is False")
    warn(f"only the {kept[0].sum()} labels that both trees have are drawn", DataWarning)
    pruned = list(map(_pruned, trees, kept))
    return [tree for tree, _ in pruned], [nodes for _, nodes in pruned]


def _pruned(tree: HClust, keep: NDArray[np.bool_]) -> tuple[HClust, Ints]:
    shape, numbers = tree_geometry(tree), keep.cumsum()
    stands_for = (-numbers * keep).tolist()  # Each node's entry in the new `merge`, or 0.
    merge, forks = [], []
    for node, (left, right) in enumerate(shape.children.tolist(), shape.n):
        a, b = stands_for[left], stands_for[right]
        if a and b:
            merge.append((a, b))
            forks.append(node)
        stands_for.append(len(merge) if a and b else a or b)
    order = numbers[shape.leaves[keep[shape.leaves]]]
    pruned = HClust(np.array(merge), shape.y[forks], order, pd.Index(tree.labels)[keep])
    return pruned, np.append(np.flatnonzero(keep), forks)


def _sorted(tree: HClust) -> HClust:
    """Turn each fork so that the labels come as near to alphabetical order as the tree allows."""
    shape = tree_geometry(tree)
    ranks = np.argsort(english_order(list(pd.Index(tree.labels))))
    weight = upward(shape.children, ranks.tolist(), lambda a, b: (a + b) / 2)
    order, waiting = [], [2 * shape.n - 2]
    while waiting:
        if (node := waiting.pop()) < shape.n:
            order.append(node + 1)
        else:
            forks = sorted(shape.children[node - shape.n], key=lambda i: (weight[i], shape.x[i]))
            waiting += forks[::-1]
    return replace(tree, order=np.array(order))


def _distinct_nodes(
    first: TreeGeometry, second: TreeGeometry, partner: Ints
) -> list[NDArray[np.bool_]]:
    """For each tree, the nodes whose observations form no cluster in the other.

    A sum of random 128-bit keys stands for a set, which keeps the work linear on a long chain.
    """
    source = random.Random(0)
    keys = [source.getrandbits(128) for _ in partner]
    ours = upward(first.children, [keys[i] for i in partner], operator.add)
    theirs = upward(second.children, keys, operator.add)
    both = set(ours) & set(theirs)
    return [np.array([key not in both for key in sums]) for sums in (ours, theirs)]


def _shared_subtrees(first: TreeGeometry, second: TreeGeometry, partner: Ints) -> Ints:
    """For each observation of `first`, the largest subtree round it that both trees have.

    Subtrees are numbered from 1 in the order of the picture; 0 is none.
    """
    above = [*second.parent.tolist(), -1, -1]  # Of the root, and of -1, which is "no twin".
    twin = upward(
        first.children, partner.tolist(), lambda a, b: above[a] if above[a] == above[b] else -1
    )
    top = [0] * len(twin)
    for node in range(len(twin) - 1, first.n - 1, -1):
        if twin[node] >= 0:
            for child in first.children[node - first.n]:
                top[child] = top[node] or node
    numbers = pd.factorize(np.append(0, np.array(top)[first.leaves]))[0][1:]
    return numbers[np.argsort(first.leaves)]


def _hues(count: int) -> list[str]:
    return hcl(np.arange(count) * 137.5, 80, 52)  # The golden angle keeps neighbours unlike.


def _cluster_colors(
    own: Any, tree: HClust, shape: TreeGeometry, k: Any, name: str
) -> NDArray[np.str_]:
    """For each node, the colour of its cluster among k, or else its `own`."""
    if k is None:
        return own
    cluster = cutree(tree, as_int(k, name, 1, shape.n))
    shades = np.array([color("black"), *_hues(cluster.max())])
    shades[shape.spans(cluster).cluster] = shades[1:].copy()
    of_node = shape.node_clusters(cluster)
    return np.where(of_node > 0, shades[of_node], own)
