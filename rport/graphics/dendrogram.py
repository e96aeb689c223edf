"""R's ``plot`` of a tree."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rport._core.arguments import as_bool, as_float
from rport._core.errors import R_FAILS, depart
from rport._core.labels import read_labels
from rport._core.language import Call, Symbol, deparse
from rport._core.parsing import parse
from rport._core.types import Floats
from rport.graphics import canvas
from rport.graphics.colors import color
from rport.graphics.generic import plot
from rport.graphics.geometry import TreeGeometry, tree_geometry
from rport.graphics.labels import label_texts
from rport.graphics.lettering import fit_row, font_size, write
from rport.graphics.many_lines import ManyLines
from rport.graphics.style import line_style, positive
from rport.stats.tree import HClust


@plot.register(HClust)
def plot_tree(
    x: HClust,
    labels: Any = None,
    hang: float = 0.1,
    *,
    axes: bool = True,
    frame_plot: bool | None = None,
    frame: bool | None = None,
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
    shade, style = color(col), line_style(lty, lwd)
    axes, frame_plot, ann = (
        as_bool(axes, "axes"),
        canvas.read_frame(frame_plot, frame, False),
        as_bool(ann, "ann"),
    )
    if tree.n == 2:
        depart("R cannot plot a tree of two observations", R_FAILS)

    ax = canvas.new_plot(ax, (canvas.inches_for(len(texts), size, 1.5), canvas.PAGE))
    draw_branches(ax, tree.branches(), colors=shade, **style)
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
        _hang_labels(ax, tree, texts, size, cex is not None, shade)
    return ax


def draw_branches(ax: Axes, branches: Floats, **style: Any) -> None:
    """Add the branches of a tree as one artist, whatever their number."""
    lines = ManyLines(branches, **{"joinstyle": "miter", **style})  # type: ignore[arg-type]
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
    ax: Axes, tree: TreeGeometry, texts: list[str], size: float, exact: bool, shade: str
) -> None:
    """Write the labels under their leaves, and lower the floor until the longest fits."""
    width, height = canvas.room(ax)
    row = fit_row(ax, texts, width / np.ptp(ax.get_xlim()), 0.55 * height, size, exact)
    leaves = tree.leaves[row.shown]
    style: dict[str, Any] = {"rotation": 90, "ha": "right", "size": row.size, "color": shade}
    for leaf, text in zip(leaves, row.texts, strict=True):
        write(ax, tree.x[leaf], tree.y[leaf], text, (0, -3), in_layout=False, **style)
    low, top = ax.get_ylim()
    ax.set_ylim(floor_for_labels(low, top, tree.y[leaves], (row.widths + 7) / height), top)


def floor_for_labels(low: float, top: float, tips: Floats, lengths: Floats) -> float:
    """The lower limit at which labels fit below `tips`. `lengths` are shares of the axes."""
    share = np.minimum(lengths, 0.8)
    return min(low, ((tips - share * top) / (1 - share)).min())


def _captions(tree: HClust) -> tuple[str | None, str | None]:
    """R's `xlab` and `sub`: the call's first argument, and its function with the linkage."""
    call = parse(str(tree.call)) if "(" in str(tree.call) else None
    if not isinstance(call, Call) or not call.arguments:
        return None, None
    _, first = call.arguments[0]
    data = first.name if isinstance(first, Symbol) else deparse(first)
    method = "NA" if tree.method is None else tree.method
    return data, f'{deparse(call.head)} (*, "{method}")'
