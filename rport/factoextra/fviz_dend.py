"""factoextra's ``fviz_dend``."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._arguments import choice, flag, number, whole
from rport._format import display_width
from rport._inputs import Floats, Ints
from rport.exceptions import ExtraWarning, warn
from rport.factoextra._labels import geom_leaf_labels, geom_point_labels
from rport.factoextra._style import finish, palette_colors
from rport.factoextra.hcut import HCut
from rport.graphics.canvas import inches_for, round_ticks
from rport.graphics.colors import colors
from rport.graphics.geometry import TreeGeometry, tree_geometry
from rport.graphics.labels import label_texts
from rport.graphics.style import line_style, positive
from rport.stats.cutree import cutree
from rport.stats.tree import HClust

_ENDS = ("x", "y", "xend", "yend")
_BLACK = "#000000"


def fviz_dend(
    x: HClust,
    k: int | None = None,
    h: float | None = None,
    k_colors: Any = None,
    palette: Any = None,
    show_labels: bool = True,
    color_labels_by_k: bool = True,
    label_cols: Any = None,
    labels_track_height: float | None = None,
    repel: bool = False,
    lwd: float = 0.7,
    type: str = "rectangle",
    *,
    rect: bool = False,
    rect_border: Any = "gray",
    rect_lty: Any = 2,
    rect_fill: bool = False,
    lower_rect: float | None = None,
    horiz: bool = False,
    cex: float = 0.8,
    main: Any = "Cluster Dendrogram",
    xlab: Any = "",
    ylab: Any = "Height",
    sub: Any = None,
    **style: Any,
) -> p9.ggplot:
    """Plot a tree, coloured by its `k` clusters or by those below the height `h`.

    R: ``fviz_dend(hc, k = 4, rect = TRUE)``. rport: ``r.fviz_dend(hc, k=4, rect=True)``.

    A result of `hcut` or `eclust` brings its own k. `type` is "rectangle", "circular" or
    "phylogenic". `k_colors` and `label_cols` run from left to right.
    """
    tree = tree_geometry(x, "x")
    type = choice(type, "type", ("rectangle", "circular", "phylogenic"))
    rect, horiz, repel = flag(rect, "rect"), flag(horiz, "horiz"), flag(repel, "repel")
    cluster = _cut(x, k, h)
    shades = _node_colors(tree, cluster, k_colors if palette is None else palette)
    leaves = pd.DataFrame(
        {
            "label": np.array(label_texts(x.labels, tree.n, "x.labels"), object)[tree.leaves],
            "col": shades[tree.leaves] if flag(color_labels_by_k, "color_labels_by_k") else _BLACK,
        }
    )
    if label_cols is not None:
        leaves["col"] = np.resize(colors(label_cols, "label_cols"), tree.n)
    idle = {
        "rect": rect and (cluster is None or type != "rectangle"),
        "horiz": horiz and type != "rectangle",
        "repel": repel and type != "phylogenic",
    }
    for name in filter(idle.get, idle):
        warn(f"`{name}` has no effect on this tree{_NEEDS[name]}", ExtraWarning)
    size, labelled = 12 * positive(cex, "cex"), flag(show_labels, "show_labels")
    side = inches_for(tree.n, size, 1) if labelled else 7.0
    lwd = positive(lwd, "lwd") * min(1, max(side * 24 / tree.n, 0.4))
    # The points that the longest label takes, in type as large as its neighbours allow.
    type_size = size if type != "rectangle" else min(size, max((side - 1) * 66 / tree.n, 7))
    longest = labelled * (0.6 * type_size * max(map(display_width, leaves["label"])) + 10)

    titles = {"title": main or False, "x": xlab or False, "y": ylab or False}
    style = {"subtitle": sub, **style}
    blank = p9.element_blank()
    tweaks = {"axis_line": blank, "panel_grid": blank}
    if type == "rectangle":
        page, coord = ((7.0, side), p9.coord_flip) if horiz else ((side, 6.0), p9.coord_cartesian)
        segments = _segments(tree, shades)
        leaves = leaves.assign(x=tree.x[tree.leaves], y=0.0, xend=tree.x[tree.leaves], yend=1.0)
        top, floor = _height_range(tree, longest / (460 if horiz else 370), labels_track_height)
        leaves["yend"] = top
        parts = []
        if rect and cluster is not None:
            bottom = floor if lower_rect is None else number(lower_rect, "lower_rect")
            parts = [_boxes(tree, cluster, bottom, rect_border, rect_lty, rect_fill, lwd)]
        heights = p9.scale_y_reverse if horiz else p9.scale_y_continuous
        parts += [
            p9.expand_limits(y=[floor, top]),
            heights(breaks=round_ticks(min(tree.y.min(), 0), top).tolist(), expand=(0.01, 0)),
            p9.scale_x_continuous(breaks=[], expand=(0.01, 0.6)),
        ]
    else:
        side = float(np.clip(tree.n * size / 72 / 2.6 + longest / 36, 7, 12)) if labelled else 7.0
        page, coord, titles = (side, side), p9.coord_fixed, {"title": main or False}
        segments, leaves, reach = (_circle if type == "circular" else _unrooted)(
            tree, shades, leaves
        )
        reach = reach / (1 - min(longest / (side * 33), 0.5))
        parts = [p9.expand_limits(x=reach[:, 0], y=reach[:, 1])] if type == "circular" else []
        margin = (0.01 if type == "circular" else 0.1, 0)
        parts += [each(breaks=[], expand=margin) for each in _POSITIONS]
        titles |= {"x": False, "y": False}
    parts += [p9.geom_segment(size=lwd, lineend="projecting"), p9.scale_color_identity()]
    if labelled and type == "phylogenic":
        mapping = p9.aes("x", "y", label="label", color="col")
        parts.append(geom_point_labels(mapping, leaves, size=size, repel=repel, inherit_aes=False))
    elif labelled:
        parts.append(geom_leaf_labels(p9.aes(label="label"), leaves, size=size))
    plot = p9.ggplot(segments, p9.aes(**{name: name for name in _ENDS}, color="col"))
    return finish(plot, parts, style, titles, p9.theme_classic(), page, tweaks, coord)


_POSITIONS = (p9.scale_x_continuous, p9.scale_y_continuous)
_NEEDS = {
    "rect": ': it needs `k` or `h`, and the type "rectangle"',
    "horiz": ': it needs the type "rectangle"',
    "repel": ': it needs the type "phylogenic"',
}


def _cut(tree: HClust, k: Any, h: Any) -> Ints | None:
    if k is None and h is not None:
        return cutree(tree, h=number(h, "h")).to_numpy()
    if k is None and isinstance(tree, HCut):
        k = tree.nbclust
    return None if k is None else cutree(tree, whole(k, "k")).to_numpy()


def _node_colors(tree: TreeGeometry, cluster: Ints | None, palette: Any) -> Any:
    """The colour of each node's way to its parent: its cluster's, or black above the cut."""
    if cluster is None:
        return np.full(len(tree.x), _BLACK, dtype=object)
    from_left = tree.spans(cluster).cluster
    shades = np.full(len(from_left) + 1, _BLACK, dtype=object)
    shades[from_left] = palette_colors(palette, len(from_left), "k_colors")
    return shades[tree.node_clusters(cluster)]


def _height_range(tree: TreeGeometry, share: float, track: Any) -> tuple[float, float]:
    """The top of the tree, and the bottom of the labels that take `share` of the panel."""
    top, low = float(tree.y.max()) or 1.0, min(float(tree.y.min()), 0)
    if track is not None:
        return top, low - positive(track, "labels_track_height")
    share = min(max(share, 0.015), 0.4)
    return top, low - (top - low) * share / (1 - share)


def _table(starts: Floats, ends: Floats, shades: Any) -> pd.DataFrame:
    return pd.DataFrame(np.hstack([starts, ends]), columns=_ENDS).assign(col=shades)


def _segments(tree: TreeGeometry, shades: Any) -> pd.DataFrame:
    """Two segments for each node, as in R: along from its parent, then down to itself."""
    way = tree.branches()[:, ::-1]
    return _table(way[:, :2].reshape(-1, 2), way[:, 1:].reshape(-1, 2), shades[:-1].repeat(2))


def _boxes(
    tree: TreeGeometry, cluster: Ints, bottom: float, border: Any, lty: Any, fill: Any, lwd: float
) -> Any:
    count = int(cluster.max())
    if count == 1:
        raise ValueError("`rect` needs two or more clusters")
    if count < tree.n:
        left, right, top = tree.rectangles(cluster).T
    else:
        left, right, top = np.arange(count) + 0.66, np.arange(count) + 1.33, tree.height.min() / 2
    boxes = pd.DataFrame({"xmin": left, "xmax": right, "ymin": bottom, "ymax": top})
    shades = palette_colors("grey75" if _is_grey(border) else border, count, "rect_border")
    return p9.geom_rect(
        p9.aes(**{name: name for name in boxes}),
        boxes,
        color=shades,
        fill=[each[:7] + "33" for each in shades] if flag(fill, "rect_fill") else None,
        linetype=line_style(lty, 1)["linestyle"],
        size=lwd * 0.7,
        inherit_aes=False,
    )


def _is_grey(border: Any) -> bool:
    """Whether this is the colour, and not the palette of the same name."""
    return isinstance(border, str) and border in ("gray", "grey")


def _directions(tree: TreeGeometry, x: Any) -> Floats:
    """Unit vectors for places along the leaves, clockwise from the top."""
    angle = 2 * np.pi * (np.asarray(x) - 0.5) / tree.n
    return np.column_stack([np.sin(angle), np.cos(angle)])


def _circle(
    tree: TreeGeometry, shades: Any, leaves: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame, Floats]:
    """The tree bent round its root, with leaves on the unit circle. Arcs are short chords."""
    radius = 1 - 0.95 * (tree.y - tree.y.min()) / (np.ptp(tree.y) or 1)
    own, outer, inner = tree.x[:-1], radius[:-1, None], radius[tree.parent, None]
    turn = tree.x[tree.parent] - own
    counts = np.ceil(abs(turn) * 180 / tree.n).astype(int)
    node = np.arange(len(own)).repeat(counts)
    step = np.arange(len(node)) - (counts.cumsum() - counts)[node]
    chords = [
        inner[node] * _directions(tree, own[node] + turn[node] * (step + end) / counts[node])
        for end in (0, 1)
    ]
    spokes = _directions(tree, own)
    segments = _table(
        np.vstack([inner * spokes, chords[0]]),
        np.vstack([outer * spokes, chords[1]]),
        np.concatenate([shades[:-1], shades[node]]),
    )
    tips = spokes[tree.leaves]
    leaves = leaves.assign(x=tips[:, 0], y=tips[:, 1], xend=0.0, yend=0.0)
    return segments, leaves, np.array([[-1.0, -1], [1, 1]])


def _unrooted(
    tree: TreeGeometry, shades: Any, leaves: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame, Floats]:
    """The equal-angle layout (Felsenstein 2004, Inferring Phylogenies, chapter 34)."""
    steps = abs(tree.y[tree.parent] - tree.y[:-1])[:, None] * _directions(tree, tree.x[:-1])
    places = np.zeros((len(tree.x), 2))
    for node in reversed(range(len(steps))):
        places[node] = places[tree.parent[node]] + steps[node]
    tips = places[tree.leaves]
    segments = _table(places[tree.parent], places[:-1], shades[:-1])
    return segments, leaves.assign(x=tips[:, 0], y=tips[:, 1]), places
