"""R's ``plot`` of a dendrogram."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rport._core.arguments import as_bool, as_float, choice
from rport._core.types import Floats, VectorLike
from rport.graphics import canvas
from rport.graphics.branches import branch_points, line_looks, node_looks
from rport.graphics.colors import color, colors
from rport.graphics.dendrogram import draw_branches, floor_for_labels
from rport.graphics.generic import plot
from rport.graphics.labels import label_text, label_texts
from rport.graphics.lettering import fit_row, font_size, write
from rport.graphics.style import LINE, line_style, positive, read_points
from rport.stats.dendrogram import Dendrogram, checked_dendrogram

_ROOT_EDGE = 1 / 16  # The length of the root's edge, as a share of the tree's height.
_SYMBOL_GAP = 3.0  # Points by which a label clears its leaf, and again the leaf's symbol.
_FILLED = {21: 16, 22: 15, 23: 18, 24: 17}  # The solid symbol behind each one that takes `bg`.


@plot.register(Dendrogram)
def plot_dendrogram(
    x: Dendrogram,
    type: Literal["rectangle", "triangle"] | str = "rectangle",
    center: bool = False,
    edge_root: bool | None = None,
    nodePar: Mapping[str, Any] | None = None,
    edgePar: Mapping[str, Any] | None = None,
    leaflab: Literal["perpendicular", "textlike", "none"] | str = "perpendicular",
    dLeaf: float | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    xaxt: str = "n",
    yaxt: str = "s",
    horiz: bool = False,
    frame_plot: bool | None = None,
    xlim: VectorLike | None = None,
    ylim: VectorLike | None = None,
    *,
    main: str | None = None,
    sub: str | None = None,
    axes: bool = True,
    frame: bool | None = None,
    cex: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a dendrogram, with the colours, symbols and texts that its nodes carry.

    R: ``plot(dend, horiz = TRUE)``. rport: ``r.plot(dend, horiz=True)``.

    `nodePar` and `edgePar` are dicts of the looks of nodes that have none of their own. Where one
    of their settings has two values, they are for inner nodes and for leaves.
    """
    tree = checked_dendrogram(x, "x")
    is_triangle = choice(type, "type", ("rectangle", "triangle")) == "triangle"
    leaflab = choice(leaflab, "leaflab", ("perpendicular", "textlike", "none"))
    horiz, frame_plot = as_bool(horiz, "horiz"), canvas.read_frame(frame_plot, frame, False)
    nodePar, edgePar = _settings(nodePar, "nodePar"), _settings(edgePar, "edgePar")
    limits = {"xlim": canvas.read_limits(xlim, "xlim"), "ylim": canvas.read_limits(ylim, "ylim")}
    size = font_size() * (1 if cex is None else positive(cex, "cex"))
    if edge_root is None:
        edge_root = len(tree.size) == 1 or "edgetext" in tree.attributes[0]
    widths = tree.widths
    along = tree.left_edges() + (widths - 1) / 2 if as_bool(center, "center") else tree.positions()

    top = tree.height[0] + as_bool(edge_root, "edge_root") * (_ROOT_EDGE * tree.height[0] or 1)
    stem = [[[along[0], tree.height[0]], [along[0], top], [along[0], top]]]
    ways = np.concatenate([stem, branch_points(tree, along)])
    if is_triangle:
        ways = ways[:, [0, 2]]
    drawn = slice(0 if edge_root else 1, None)
    looks = line_looks(tree, edgePar, drawn)

    page = (canvas.inches_for(len(tree.order), size, 1.5), canvas.PAGE)
    ax = canvas.new_plot(ax, page[::-1] if horiz else page)
    if horiz:
        ways = ways[..., ::-1]
    draw_branches(ax, ways[drawn], **looks)
    low, high = min(0, tree.height.min()), max(top, tree.height.max())
    sides, heights = canvas.padded(0.5, widths[0] + 0.5, 0.01), canvas.padded(low, high, 0.03)
    ax.set(xlim=heights[::-1] if horiz else sides, ylim=sides if horiz else heights)
    canvas.set_limits(ax, **limits)
    _mark_axes(ax, horiz, xaxt != "n", yaxt != "n" and as_bool(axes, "axes"), frame_plot, low, high)
    canvas.titles(ax, main, sub, xlab, ylab)
    has_symbols = _draw_symbols(ax, tree, ways[:, 0], nodePar)
    _write_edge_texts(ax, tree, ways[:, :2].mean(axis=1), edgePar, size)
    if leaflab != "none":
        tips = ways[tree.size == 1, 0]
        if dLeaf is not None:
            tips[:, 0 if horiz else 1] -= as_float(dLeaf, "dLeaf")
        gap = 0 if dLeaf is not None else _SYMBOL_GAP * (1 + has_symbols)
        may_grow = limits["xlim" if horiz else "ylim"] is None
        layout = (horiz, leaflab == "textlike", may_grow)
        _write_labels(ax, tree, tips, nodePar, size, cex is not None, gap, *layout)
    return ax


def _settings(given: Any, name: str) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        raise TypeError(f'`{name}` must be a dict such as {{"col": "red"}}, not {given!r}')
    return {key.replace("_", "."): value for key, value in (given or {}).items()}


def _mark_axes(
    ax: Axes, horiz: bool, numbers: bool, heights: bool, frame: bool, low: float, high: float
) -> None:
    leaf_axis, height_axis = (ax.yaxis, ax.xaxis) if horiz else (ax.xaxis, ax.yaxis)
    side, other = ("bottom", "left") if horiz else ("left", "bottom")
    if not numbers:
        leaf_axis.set_ticks([])
    start, end = sorted(height_axis.get_view_interval())
    low, high = max(low, start), min(max(high, low + (end - start) / 2), end)
    height_axis.set_ticks(canvas.round_ticks(low, high) if heights and low < high else [])
    canvas.keep_spines(ax, *(ax.spines if frame else [side] * heights + [other] * numbers))
    if not frame:
        ax.spines[side].set_bounds(low, high)


def _draw_symbols(ax: Axes, tree: Dendrogram, points: Floats, nodePar: dict[str, Any]) -> bool:
    """Draw a symbol at each node that has one, and return whether any leaf has."""
    own = [attributes.get("nodePar", nodePar or None) for attributes in tree.attributes]
    pch = node_looks(tree, "nodePar", "pch", nodePar.get("pch", (1, 2)))
    is_blank = [looks is None or np.all(pd.isna(looks.get("pch", 1))) for looks in own]
    shown = np.flatnonzero(~np.array(is_blank) & ~pd.isna(pch))
    col, cex, bg = (
        node_looks(tree, "nodePar", name, nodePar.get(name, default))
        for name, default in (("col", 1), ("cex", 1), ("bg", np.nan))
    )
    filled = shown[[pch[node] in _FILLED and not pd.isna(bg[node]) for node in shown] or slice(0)]
    for nodes, paint, symbols in (
        (filled, bg, [_FILLED[pch[node]] for node in filled]),
        (shown, col, pch[shown].tolist()),
    ):
        if len(nodes):
            looks = read_points(
                paint[nodes].tolist(), symbols, cex[nodes].tolist(), len(nodes), None
            )
            looks.draw(ax, *points[nodes].T)
    return bool((tree.size[shown] == 1).any())


def _write_edge_texts(
    ax: Axes, tree: Dendrogram, middles: Floats, edgePar: dict[str, Any], size: float
) -> None:
    for node, attributes in enumerate(tree.attributes):
        if "edgetext" in attributes:
            looks = {**edgePar, **attributes.get("edgePar", {})}
            looks = {name: value for name, value in looks.items() if value is not None}
            look = {name: np.ravel(value).tolist()[0] for name, value in looks.items()}
            box = {
                "boxstyle": "round,pad=0.25",
                "facecolor": color(look.get("p.col", "white")),
                "edgecolor": color(look.get("p.border", 1)),
                **line_style(look.get("p.lty", 1), look.get("p.lwd", 1)),
            }
            style = {"size": size * look.get("t.cex", 1), "color": color(look.get("t.col", 1))}
            x, y = middles[node]
            write(ax, x, y, label_text(attributes["edgetext"]), bbox=box, **style)


def _write_labels(
    ax: Axes,
    tree: Dendrogram,
    tips: Floats,
    nodePar: dict[str, Any],
    size: float,
    is_exact: bool,
    gap: float,
    horiz: bool,
    is_boxed: bool,
    may_grow: bool,
) -> None:
    """Write the labels of the leaves in view, and widen the view until the longest fits."""
    side, up = (1, 0) if horiz else (0, 1)
    limits = (ax.get_xlim(), ax.get_ylim())
    start, end = sorted(limits[side])
    in_view = np.flatnonzero((tips[:, side] >= start) & (tips[:, side] <= end))
    if not len(in_view):
        return
    leaves = np.flatnonzero(tree.size == 1)[in_view]
    names = tree.label_texts() if tree.labels is None else tree.labels
    texts = np.array(label_texts(names, len(tree.order), "x.labels"), dtype=object)[in_view]
    shades = colors(node_looks(tree, "nodePar", "lab.col", nodePar.get("lab.col", 1))[leaves])
    scales = node_looks(tree, "nodePar", "lab.cex", nodePar.get("lab.cex", 1))[leaves]
    largest = max(positive(scale, "lab.cex") for scale in set(scales))

    room = canvas.room(ax)
    step = np.diff(tips[in_view, side]).min(initial=end - start)
    pitch = room[side] * max(step, 1) / (end - start)
    lies_along = is_boxed and not horiz
    depth = 0.9 * pitch if lies_along else 0.55 * room[up]
    row = fit_row(ax, texts.tolist(), pitch, depth, size * largest, is_exact)
    style: dict[str, Any] = {"ha": "left"} if horiz else {"rotation": 90, "ha": "right"}
    if is_boxed:
        box = {"boxstyle": "square,pad=0.15", "facecolor": "white", "linewidth": LINE}
        style = {"ha": "left", "bbox": box} if horiz else {"va": "top", "bbox": box}
    for at, text in zip(row.shown.tolist(), row.texts, strict=True):
        look = {"size": row.size * scales[at] / largest, "color": shades[at], **style}
        x, y = tips[in_view[at]]
        write(ax, x, y, text, (gap, 0) if horiz else (0, -gap), **look)
    if may_grow:
        lengths = np.full(len(row.shown), 1.5 * row.size) if lies_along else row.widths
        low, top = sorted(limits[up])
        low = floor_for_labels(low, top, tips[in_view[row.shown], up], (lengths + gap) / room[up])
        ax.set(**{"xlim": (top, low)} if horiz else {"ylim": (low, top)})
