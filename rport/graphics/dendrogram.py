"""R's ``plot`` of a tree, and ``rect.hclust``."""

import re
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle

from rport._core.arguments import as_bool, as_float, as_int
from rport._core.errors import R_FAILS, depart
from rport._core.inputs import read_labels, read_vector
from rport._core.types import Floats, Ints
from rport.graphics import canvas
from rport.graphics.colors import color, colors
from rport.graphics.geometry import Spans, TreeGeometry, tree_geometry
from rport.graphics.labels import label_texts
from rport.graphics.lettering import fit_row, font_size, write
from rport.graphics.style import LINE, line_style, positive, require_aligned, several
from rport.stats.cutree import cutree
from rport.stats.tree import HClust


def plot_tree(
    x: HClust,
    labels: Any = None,
    hang: float = 0.1,
    *,
    axes: bool = True,
    frame_plot: bool = False,
    ann: bool = True,
    main: Any = "Cluster Dendrogram",
    sub: Any = None,
    xlab: Any = None,
    ylab: Any = "Height",
    cex: float | None = None,
    col: Any = "black",
    lty: Any = "solid",
    lwd: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw a dendrogram.

    R: ``plot(hc, labels = kinds, hang = -1)``. rport: ``r.plot(hc, labels=kinds, hang=-1)``.
    """
    tree = _hung(tree_geometry(x, "x"), as_float(hang, "hang"))
    texts = [] if labels is False else leaf_labels(x, tree, labels)
    size = font_size() * (1 if cex is None else positive(cex, "cex"))
    ink, style = color(col), line_style(lty, lwd)
    axes, frame_plot, ann = (
        as_bool(axes, "axes"),
        as_bool(frame_plot, "frame_plot"),
        as_bool(ann, "ann"),
    )
    if tree.n == 2:
        depart("R cannot plot a tree of two observations", R_FAILS)

    ax = canvas.new_plot(ax, (canvas.inches_for(len(texts), size, 1.5), canvas.PAGE))
    draw_branches(ax, tree.branches(), colors=ink, **style)
    margin = max(0.6, 0.02 * tree.n)
    low, top = canvas.padded(tree.y.min(), tree.y.max(), 0.02)
    ax.set(xlim=(1 - margin, tree.n + margin), ylim=(low, top), xticks=[])
    canvas.keep_spines(ax, *(ax.spines if frame_plot else ["left"] * axes))
    ax.set_yticks(canvas.round_ticks(max(low, min(0, tree.height.min())), top, 9) if axes else [])
    if len(ticks := ax.get_yticks()) and not frame_plot:
        ax.spines["left"].set_bounds(ticks[0], max(ticks[-1], tree.y.max()))
    if ann:
        own_xlab, own_sub = _captions(x)
        sub, xlab = own_sub if sub is None else sub, own_xlab if xlab is None else xlab
        canvas.titles(ax, main, sub, xlab, ylab)
    if texts:
        _hang_labels(ax, tree, texts, size, cex is not None, ink)
    return ax


def rect_hclust(
    tree: HClust,
    k: int | None = None,
    which: Any = None,
    x: Any = None,
    h: float | None = None,
    border: Any = 2,
    cluster: Any = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw boxes round the clusters of the tree in the last plot, and return its axes.

    R: ``rect.hclust(hc, k = 4, border = 2:5)``.
    rport: ``r.rect_hclust(hc, k=4, border=[2, 3, 4, 5])``.

    `which` picks clusters by their number from the left, `x` by a leaf position inside them.
    """
    geometry = tree_geometry(tree)
    k = _cluster_count(geometry, k, h)
    if cluster is None:
        cluster = cutree(tree, k)
    require_aligned(cluster, "cluster", read_labels(tree.labels, geometry.n, "tree.labels"))
    labels = read_vector(cluster, "cluster").values
    if len(labels) != geometry.n or set(labels) != set(range(1, k + 1)):
        raise ValueError(f"`cluster` must give each of {geometry.n} leaves a label from 1 to {k}")
    boxes = geometry.rectangles(labels)[_picked(geometry.spans(labels), which, x)]
    borders = colors(border, "border")

    ax = canvas.last_plot(ax, "rect_hclust")
    bottom = ax.get_ylim()[0]
    for (left, right, top), edge in zip(boxes, cycle(borders)):
        box = Rectangle((left, bottom), right - left, top - bottom, fill=False, clip_on=False)
        box.set(edgecolor=edge, linewidth=1.5 * LINE, in_layout=False)
        ax.add_patch(box)
    return ax


def draw_branches(ax: Axes, branches: Floats, **style: Any) -> None:
    """Add the branches of a tree as one artist, whatever their number."""
    lines = LineCollection(branches, **{"joinstyle": "miter", **style})  # type: ignore[arg-type]
    ax.add_collection(lines, autolim=False)


def leaf_labels(tree: HClust, geometry: TreeGeometry, labels: Any = None) -> list[str]:
    """The text under each leaf, from left to right."""
    own = read_labels(tree.labels, geometry.n, "labels")
    texts = label_texts(labels, geometry.n, "labels", own)
    return [texts[leaf] for leaf in geometry.leaves]


def _hung(tree: TreeGeometry, hang: float) -> TreeGeometry:
    if hang < 0:
        return tree
    # R measures from the first merge to the last, even where heights are out of order.
    span = abs(tree.height[-1] - tree.height[0]) or abs(tree.height[-1]) or 1
    return tree.hanging(hang and positive(hang, "hang") * span)


def _hang_labels(
    ax: Axes, tree: TreeGeometry, texts: list[str], size: float, exact: bool, ink: str
) -> None:
    """Write the labels under their leaves, and lower the floor until the longest fits."""
    width, height = canvas.room(ax)
    row = fit_row(ax, texts, width / np.ptp(ax.get_xlim()), 0.55 * height, size, exact)
    leaves = tree.leaves[row.shown]
    style: dict[str, Any] = {"rotation": 90, "ha": "right", "size": row.size, "color": ink}
    for leaf, text in zip(leaves, row.texts, strict=True):
        write(ax, tree.x[leaf], tree.y[leaf], text, (0, -3), **style)
    low, top = ax.get_ylim()
    share = np.minimum((row.widths + 7) / height, 0.8)
    ax.set_ylim(min(low, ((tree.y[leaves] - share * top) / (1 - share)).min()), top)


def _captions(tree: HClust) -> tuple[str | None, str | None]:
    """R's `xlab` and `sub`: the call's first argument, and its function with the linkage."""
    call = re.fullmatch(r"([^(]*)\((?:[\w.]+ = )?(.*)\)", str(tree.call), re.DOTALL)
    if call is None:
        return None, None
    function, arguments = call.groups()
    depth, end = 0, len(arguments)
    for token in re.finditer(r'"(?:\\.|[^"\\])*"|[][(){},]', arguments):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "," and depth == 0:
            end = token.start()
            break
    return arguments[:end], f'{function} (*, "{tree.method}")'


def _cluster_count(tree: TreeGeometry, k: Any, h: Any) -> int:
    if (k is None) == (h is None):
        raise ValueError("give either `k` or `h`")
    if h is None:
        return as_int(k, "k", 2, tree.n - 1)
    below = np.flatnonzero(tree.height < as_float(h, "h"))
    if not len(below) or tree.n < 3:
        raise ValueError(f"`h` = {h} leaves every observation in a cluster of its own")
    return max(2, tree.n - 1 - int(below[-1]))


def _picked(spans: Spans, which: Any, x: Any) -> Ints:
    count, n = len(spans.last), spans.last[-1]
    if which is not None and x is not None:
        raise ValueError("give `which` or `x`, not both")
    if which is not None:
        return np.array([as_int(each, "which", 1, count) - 1 for each in several(which, "which")])
    if x is None:
        return np.arange(count)
    places = read_vector(x, "x").values
    if not ((places > 0) & (places <= n)).all():
        raise ValueError(f"`x` must hold positions among the leaves, which stand at 1 to {n}")
    return np.searchsorted(spans.last, places)
