"""factoextra's ``fviz_dend``."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.errors import ExtraWarning, RefusedError, depart, warn
from rport._core.inputs import as_pandas
from rport._core.labels import match_labels, names_of
from rport._core.result import Result
from rport._core.types import Ints, VectorLike
from rport._format import display_width
from rport.factoextra import _tree_layouts as layouts
from rport.factoextra._help import with_shared_help
from rport.factoextra._labels import geom_leaf_labels, geom_point_labels
from rport.factoextra._palettes import palette_colors
from rport.factoextra._style import finish
from rport.generics import as_partition
from rport.graphics.branches import own_colors
from rport.graphics.colors import colors
from rport.graphics.geometry import TreeGeometry, tree_geometry
from rport.graphics.ggplot.figure import Plot
from rport.graphics.labels import label_texts
from rport.graphics.style import line_style, positive
from rport.stats.cutree import cutree
from rport.stats.tree import HClust, TreeLike, checked_tree

_ENDS = ["x", "y", "xend", "yend"]
_LEAVES_PER_INCH = 24  # Past this, the lines get thinner, down to the share below.
_THINNEST = 0.4


@with_shared_help
def fviz_dend(
    x: TreeLike,
    k: int | None = None,
    h: float | None = None,
    k_colors: str | VectorLike | None = None,
    palette: str | VectorLike | None = None,
    show_labels: bool = True,
    color_labels_by_k: bool = True,
    label_cols: str | VectorLike | None = None,
    labels_track_height: float | None = None,
    repel: bool = False,
    lwd: float = 0.7,
    type: Literal["rectangle", "circular", "phylogenic"] | str = "rectangle",
    *,
    rect: bool = False,
    rect_border: str | VectorLike = "gray",
    rect_lty: int | str = 2,
    rect_fill: bool = False,
    lower_rect: float | None = None,
    horiz: bool = False,
    cex: float = 0.8,
    main: str | bool | None = "Cluster Dendrogram",
    xlab: str | bool | None = "",
    ylab: str | bool | None = "Height",
    sub: str | bool | None = None,
    **style: Any,
) -> p9.ggplot:
    """Plot a tree, coloured by its `k` clusters or by those below the height `h`.

    R: ``fviz_dend(hc, k = 4, rect = TRUE)``. rport: ``r.fviz_dend(hc, k=4, rect=True)``.

    Parameters
    ----------
    x : tree
        Any tree that `as_hclust` takes. A result of `hcut`, `eclust` or `HCPC` brings its own k. A
        dendrogram keeps its order, and the colours that `k` or `h` does not replace.
    k : int, optional
        Colour this many clusters, as `cutree` finds them.
    h : float, optional
        Without `k`, colour the clusters below this height.
    k_colors : str, list or dict, optional
        Another name for `palette`. A list runs from left to right, and a dict or Series is
        matched to the clusters' numbers.
    {palette}
    show_labels : bool
        Whether to write the leaves' labels.
    color_labels_by_k : bool
        Whether a label has its cluster's colour.
    label_cols : str, list, dict or Series, optional
        The labels' colours. A list runs from left to right and is recycled, as in R. A dict or
        Series is matched to the observations by label.
    labels_track_height : float, optional
        The room for the labels, in units of height. By default, what they need.
    repel : bool
        For "phylogenic": whether a label may move further from its leaf, on a thin line.
    lwd : float
        The width of the lines. A crowded tree gets thinner ones.
    type : {"rectangle", "circular", "phylogenic"}
        The layout. "phylogenic" is an unrooted tree whose lengths do not show heights.
    rect : bool
        For "rectangle": whether to draw a box round each cluster.
    rect_border : str, list or dict
        The boxes' colours, as for `k_colors`.
    rect_lty : int or str
        R's line type for the boxes.
    rect_fill : bool
        Whether to fill the boxes.
    lower_rect : float, optional
        The height at which the boxes end. By default, below the labels.
    horiz : bool
        For "rectangle": whether to lay the tree on its side.
    cex : float
        The largest size of the labels, in units of 12 points.
    main, xlab, ylab, sub : str or False
        The title, the titles of the axes and the subtitle.
    {style}

    Returns
    -------
    plotnine.ggplot
        Its `data` has `x`, `y`, `xend`, `yend` and `col` for each segment. The leaves stand at
        x = 1 to n.

    Notes
    -----
    The labels are fitted to the size at which the plot is saved. Where there are too many, every
    second, third, ... one is shown, and one that is longer than 40% of the panel is cut.
    With `h`, R colours one cluster more than lie below that height; rport does not.

    Examples
    --------
    >>> import rport as r
    >>> tree = r.hclust(r.dist(r.datasets.load("USArrests")))
    >>> plot = r.fviz_dend(tree, k=2, rect=True)
    >>> sorted(set(plot.data["col"]))
    ['#00BFC4', '#F8766D']
    """
    hc = checked_tree(x, "x")
    tree = tree_geometry(hc, "x")
    type = choice(type, "type", ("rectangle", "circular", "phylogenic"))
    rect, horiz, repel = as_bool(rect, "rect"), as_bool(horiz, "horiz"), as_bool(repel, "repel")
    if k is None and h is None and isinstance(x, Result) and "nbclust" in x:
        k = x["nbclust"]
    elif k is None and h is None and as_partition.has_method(x):
        k = as_partition(x).cluster.nunique()
    cluster = _cut(hc, k, h)
    palette = k_colors if palette is None else palette
    shades, label_shades = own_colors(x, "edgePar", "col"), own_colors(x, "nodePar", "lab.col")
    if cluster is not None:
        shades = _with_cluster_colors(shades, tree, cluster, palette)
    texts = np.array(label_texts(hc.labels, tree.n, "x.labels"), object)
    if as_bool(color_labels_by_k, "color_labels_by_k") and cluster is not None:
        label_shades = shades
    leaves = pd.DataFrame({"label": texts[tree.leaves], "col": label_shades[tree.leaves]})
    if label_cols is not None:
        leaves["col"] = _label_colors(label_cols, hc)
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
    crowding = max(layout.page) * _LEAVES_PER_INCH / tree.n
    lwd = positive(lwd, "lwd") * float(np.clip(crowding, _THINNEST, 1))
    parts = [*layout.scales, p9.scale_color_identity(guide=None)]
    if rect and cluster is not None and type == "rectangle":
        bottom = layout.floor if lower_rect is None else as_float(lower_rect, "lower_rect")
        parts.append(_boxes(tree, cluster, bottom, rect_border, rect_lty, rect_fill, lwd))
    parts.append(p9.geom_segment(size=lwd, lineend="projecting"))
    leaves[_ENDS] = layout.leaves
    if size and type == "phylogenic":
        look: dict[str, Any] = {"size": size, "repel": repel, "first": True}
        parts.append(geom_point_labels(p9.aes(label="label"), leaves, **look))
    elif size and type == "circular":
        parts.append(geom_leaf_labels(p9.aes(label="label"), leaves, size=size, room="ring"))
    elif size:
        look = {"size": size, "room": "track" if labels_track_height is None else None}
        leaves["floor"] = layout.floor
        parts.append(geom_leaf_labels(p9.aes(label="label", ymin="floor"), leaves, **look))
    segments = pd.DataFrame(layout.segments, columns=_ENDS).assign(col=shades[layout.nodes])
    plot = Plot(segments, p9.aes(**{name: name for name in _ENDS}, color="col"))
    bare = dict.fromkeys(("axis_line", "panel_grid"), p9.element_blank())
    style = {"subtitle": sub, **style}
    return finish(plot, parts, style, titles, p9.theme_classic(), layout.page, bare, layout.coord)


def _cut(tree: HClust, k: Any, h: Any) -> Ints | None:
    if k is None and h is not None:
        depart("R colours one cluster more than lie below `h`", "data")
        return cutree(tree, h=as_float(h, "h")).to_numpy()
    return None if k is None else cutree(tree, as_int(k, "k")).to_numpy()


def _label_colors(label_cols: Any, tree: HClust) -> Any:
    """The leaves' colours from left to right, which is also the order of unlabelled ones."""
    rows = tree.row_order()
    if isinstance(label_cols, Mapping):
        label_cols = as_pandas(dict(label_cols), "label_cols")
    shades = np.array(colors(label_cols, "label_cols"))
    if not isinstance(label_cols, pd.Series):
        return np.resize(shades, len(rows))
    given = label_cols.index
    if given.equals(rows) or list(map(str, given)) == list(map(str, rows)):
        return shades[tree.leaves]
    if names_of(rows) is None and given.sort_values().equals(rows):
        raise RefusedError(
            "`label_cols` is not in the order of its labels, and the tree has only the default "
            "index. If that is a table's own, use `.sort_index()`. If the tree was made from a "
            "plain array in the order of `label_cols`, use `.reset_index(drop=True)`"
        )
    places = match_labels(given, rows, "label_cols", "x")
    return np.resize(shades, len(rows)) if places is None else shades[places][tree.leaves]


def _with_cluster_colors(own: Any, tree: TreeGeometry, cluster: Ints, palette: Any) -> Any:
    """The colour of each node's way to its parent: its cluster's, or its `own` above the cut."""
    from_left = tree.spans(cluster).cluster
    shades = np.empty(len(from_left) + 1, dtype=object)
    shades[from_left] = palette_colors(palette, pd.Index(from_left), "k_colors")
    of_node = tree.node_clusters(cluster)
    return np.where(of_node > 0, shades[of_node], own)


def _boxes(
    tree: TreeGeometry, cluster: Ints, bottom: float, border: Any, lty: Any, fill: Any, lwd: float
) -> Any:
    count = int(cluster.max())
    if count == 1:
        raise ValueError("`rect` needs two or more clusters")
    from_left, first, last = tree.spans(cluster)
    top = tree.level_between(count) if count < tree.n else tree.height.min() / 2
    # A little wider than R's, whose sides run through the outer labels.
    boxes = pd.DataFrame({"xmin": first - 0.47, "xmax": last + 0.47, "ymin": bottom, "ymax": top})
    if isinstance(border, str) and border in ("gray", "grey"):
        border = [border]  # The colour, and not the palette of the same name.
    shades = palette_colors(border, pd.Index(from_left), "rect_border")
    return p9.geom_rect(
        p9.aes(**{name: name for name in boxes}),
        boxes,
        color=shades,
        fill=[shade[:7] + "33" for shade in shades] if as_bool(fill, "rect_fill") else None,
        linetype=line_style(lty, 1)["linestyle"],
        size=lwd * 0.7,
        inherit_aes=False,
    )
