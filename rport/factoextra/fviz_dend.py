"""factoextra's ``fviz_dend``."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.errors import R_FAILS, WHOLE_RESULT, ExtraWarning, depart, warn
from rport._core.types import Ints
from rport._format import display_width
from rport.factoextra import _tree_layouts as layouts
from rport.factoextra._labels import geom_leaf_labels, geom_point_labels
from rport.factoextra._style import finish, palette_colors
from rport.factoextra.hcut import HCut
from rport.graphics.colors import colors
from rport.graphics.geometry import TreeGeometry, tree_geometry
from rport.graphics.labels import label_texts
from rport.graphics.style import line_style, positive
from rport.stats.cutree import cutree
from rport.stats.tree import HClust

_ENDS = ["x", "y", "xend", "yend"]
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
    rect, horiz, repel = as_bool(rect, "rect"), as_bool(horiz, "horiz"), as_bool(repel, "repel")
    cluster = _cut(x, k, h)
    palette = k_colors if palette is None else palette
    shades = _node_colors(tree, cluster, palette)
    leaves = pd.DataFrame(
        {
            "label": np.array(label_texts(x.labels, tree.n, "x.labels"), object)[tree.leaves],
            "col": shades[tree.leaves]
            if as_bool(color_labels_by_k, "color_labels_by_k")
            else _BLACK,
        }
    )
    if label_cols is not None:
        leaves["col"] = np.resize(colors(label_cols, "label_cols"), tree.n)
    for name, idle, needs in (
        ("k_colors", palette is not None and cluster is None, "`k` or `h`"),
        ("rect", rect and cluster is None, "`k` or `h`"),
        ("rect", rect and type != "rectangle", 'the type "rectangle"'),
        ("horiz", horiz and type != "rectangle", 'the type "rectangle"'),
        ("repel", repel and type != "phylogenic", 'the type "phylogenic"'),
    ):
        if idle:
            warn(f"`{name}` has no effect without {needs}", ExtraWarning)
    size = 12 * positive(cex, "cex") * as_bool(show_labels, "show_labels")
    letters = max(map(display_width, leaves["label"]))

    titles = {"title": main or False, "x": False, "y": False}
    if type == "rectangle":
        titles |= {"x": xlab or False, "y": ylab or False}
        track = labels_track_height
        track = None if track is None else positive(track, "labels_track_height")
        layout = layouts.rectangle(tree, size, letters, horiz, track)
    elif type == "circular":
        layout = layouts.circle(tree, size, letters)
    else:
        layout = layouts.unrooted(tree)
    lwd = positive(lwd, "lwd") * min(1, max(max(layout.page) * 24 / tree.n, 0.4))
    parts = [*layout.scales, p9.scale_color_identity()]
    if rect and cluster is not None and type == "rectangle":
        bottom = layout.floor if lower_rect is None else as_float(lower_rect, "lower_rect")
        parts.append(_boxes(tree, cluster, bottom, rect_border, rect_lty, rect_fill, lwd))
    parts.append(p9.geom_segment(size=lwd, lineend="projecting"))
    leaves[_ENDS] = layout.leaves
    if size and type == "phylogenic":
        look = {"size": size, "repel": repel, "first": True}
        parts.append(geom_point_labels(p9.aes(label="label"), leaves, **look))
    elif size:
        parts.append(geom_leaf_labels(p9.aes(label="label"), leaves, size=size))
    segments = pd.DataFrame(layout.segments, columns=_ENDS).assign(col=shades[layout.nodes])
    plot = p9.ggplot(segments, p9.aes(**{name: name for name in _ENDS}, color="col"))
    bare = dict.fromkeys(("axis_line", "panel_grid"), p9.element_blank())
    style = {"subtitle": sub, **style}
    return finish(plot, parts, style, titles, p9.theme_classic(), layout.page, bare, layout.coord)


def _cut(tree: HClust, k: Any, h: Any) -> Ints | None:
    if k is None and h is not None:
        depart("R colours one cluster more than lie below `h`", WHOLE_RESULT, R_FAILS)
        return cutree(tree, h=as_float(h, "h")).to_numpy()
    if k is None and isinstance(tree, HCut):
        k = tree.nbclust
    return None if k is None else cutree(tree, as_int(k, "k")).to_numpy()


def _node_colors(tree: TreeGeometry, cluster: Ints | None, palette: Any) -> Any:
    """The colour of each node's way to its parent: its cluster's, or black above the cut."""
    if cluster is None:
        return np.full(len(tree.x), _BLACK, dtype=object)
    from_left = tree.spans(cluster).cluster
    shades = np.full(len(from_left) + 1, _BLACK, dtype=object)
    shades[from_left] = palette_colors(palette, len(from_left), "k_colors")
    return shades[tree.node_clusters(cluster)]


def _boxes(
    tree: TreeGeometry, cluster: Ints, bottom: float, border: Any, lty: Any, fill: Any, lwd: float
) -> Any:
    count = int(cluster.max())
    if count == 1:
        raise ValueError("`rect` needs two or more clusters")
    _, first, last = tree.spans(cluster)
    top = tree.cut_height(count) if count < tree.n else tree.height.min() / 2
    # A little wider than R's, whose sides run through the outer labels.
    boxes = pd.DataFrame({"xmin": first - 0.47, "xmax": last + 0.47, "ymin": bottom, "ymax": top})
    if isinstance(border, str) and border in ("gray", "grey"):
        border = [border]  # The colour, and not the palette of the same name.
    shades = palette_colors(border, count, "rect_border")
    return p9.geom_rect(
        p9.aes(**{name: name for name in boxes}),
        boxes,
        color=shades,
        fill=[each[:7] + "33" for each in shades] if as_bool(fill, "rect_fill") else None,
        linetype=line_style(lty, 1)["linestyle"],
        size=lwd * 0.7,
        inherit_aes=False,
    )
