"""FactoMineR's ``plot`` of an `HCPC`. `HCPCResult` describes its arguments."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from rport._core import arguments
from rport._core.arguments import as_bool, as_float, as_int
from rport._core.types import Floats, Ints
from rport.factominer import _maps as maps
from rport.factominer._describe import group_means, level_codes
from rport.factominer.hcpc_result import HCPCResult
from rport.graphics import canvas
from rport.graphics.colors import color
from rport.graphics.dendrogram import plot_tree
from rport.graphics.lettering import font_size, write
from rport.graphics.rect_hclust import rect_hclust
from rport.graphics.style import LINE, positive
from rport.stats._rows import edited
from rport.stats.cutree import cutree
from rport.stats.tree import HClust

_TITLES = {
    "3D.map": "Hierarchical clustering on the factor map",
    "tree": "Hierarchical clustering",
    "map": "Factor map",
    "bar": "Inter-cluster inertia gains",
}
_DEPTH = 0.45  # The length of the second axis in three dimensions, as a share of the first.


class _Branches(NamedTuple):
    """A tree's branches. Each end has a place on the map, and a height."""

    lower: Floats
    upper: Floats


def plot_hcpc(
    x: HCPCResult,
    axes: Sequence[int] = (1, 2),
    choice: str = "3D.map",
    rect: bool = True,
    draw_tree: bool = True,
    ind_names: bool = True,
    t_level: int | str = "all",
    title: str | None = None,
    new_plot: bool = False,
    max_plot: int = 15,
    tree_barplot: bool = True,
    centers_plot: bool = False,
    *,
    angle: float = 40,
    cex: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the tree on the map in three dimensions, the tree, the map, or the gains in inertia."""
    choice = arguments.choice(choice, "choice", tuple(_TITLES))
    title = _TITLES[choice] if title is None else title
    call = x.as_in_r().call
    tree, codes = call.t.tree, level_codes(call.X.iloc[:, -1].array)
    shades = maps.group_colors(int(codes.max()) + 1)
    gains = tree.height[::-1][: as_int(max_plot, "max_plot", 1)]
    if choice == "bar":
        ax = canvas.new_plot(ax)
        _draw_bars(ax, gains, len(shades))
        ax.set_xticks(range(len(gains)), [f"{j + 1}-{j + 2}" for j in range(len(gains))])
        ax.tick_params("x", labelrotation=90)
        canvas.titles(ax, title, None, "level of cutting", "Inertia")
        return ax
    if choice == "tree":
        ax = plot_tree(tree, hang=-1, main=title, sub="", xlab="", ylab="", cex=cex, ax=ax)
        if as_bool(rect, "rect"):
            borders = shades[_boxed_clusters(tree, codes)].tolist()
            rect_hclust(tree, k=len(shades), border=borders, ax=ax)
        if as_bool(tree_barplot, "tree_barplot"):
            inset = ax.inset_axes((0.84, 0.8, 0.16, 0.18))
            _draw_bars(inset, gains, len(shades))
            inset.set_xticks([])
            inset.set_xlabel("inertia gain", size="x-small")
            inset.tick_params(labelsize="xx-small")
        return ax

    pair = maps.read_pair(axes, call.X.shape[1] - 1)
    points = maps.marks(call.X.iloc[:, :-1], pair, shades[codes])
    places, weights = points[["x", "y"]].to_numpy(), np.asarray(call.t.res.call.row_w)
    names = [f"cluster {j + 1}" for j in range(len(shades))]
    if as_bool(centers_plot, "centers_plot"):
        centres = pd.DataFrame(group_means(codes, len(shades), weights, places)[1], names)
        points = pd.concat([points, maps.marks(centres, [0, 1], shades, is_active=False)])
    branches = _branches(tree, places, weights, _leaf_count(t_level, len(codes), len(shades)))
    if choice == "map":
        ax = maps.new_map(call.t.res, pair, title, ax)
        if as_bool(draw_tree, "draw_tree"):
            _draw_flat_tree(ax, branches)
    else:
        ax = canvas.new_plot(ax)
        canvas.titles(ax, title)
        scene = _Scene(places, tree.height.max(), as_float(angle, "angle"))
        scene.draw(ax, branches, maps.axis_titles(call.t.res, pair))
        points["x"], points["y"] = scene.on_page(points["x"], points["y"], 0).T
    size = 0.8 if cex is None else positive(cex, "cex")
    is_leaf = points["is_active"]
    maps.draw_points(ax, points[is_leaf], size)
    maps.draw_points(ax, points[~is_leaf], 2 * size, "s")
    maps.draw_key(ax, names, shades.tolist())
    maps.draw_labels(ax, points if as_bool(ind_names, "ind_names") else points[~is_leaf], size)
    return ax


def draw_clusters(clusters: HCPCResult, as_roots: bool) -> None:
    """The pictures of ``graph=True``."""
    if as_roots:
        about_tree = edited(clusters.call.t)
        about_tree.tree = edited(about_tree.tree, height=np.sqrt(about_tree.tree.height))
        clusters = edited(clusters, call=edited(clusters.call))
        clusters.call.t = about_tree
    plot_hcpc(clusters, choice="tree")
    if clusters.call.X.shape[1] > 2:
        plot_hcpc(clusters, choice="3D.map")
        plot_hcpc(clusters, choice="map", draw_tree=False)


def _draw_bars(ax: Axes, gains: Floats, clusters: int) -> None:
    """The gains of the merges that the cut undoes are black."""
    fills = np.where(np.arange(len(gains)) < clusters - 1, "black", color("darkkhaki"))
    ax.bar(range(len(gains)), gains, color=fills.tolist(), edgecolor="black", linewidth=LINE / 2)
    canvas.keep_spines(ax, "left")


def _boxed_clusters(tree: HClust, codes: Ints) -> list[int]:
    """For each branch of the cut, from the left: the cluster that most of its rows end up in."""
    cut = np.asarray(cutree(tree, int(codes.max()) + 1))
    from_left = pd.unique(cut[np.asarray(tree.order) - 1])
    return [int(np.bincount(codes[cut == branch]).argmax()) for branch in from_left]


def _leaf_count(level: int | str, rows: int, clusters: int) -> int:
    """How many leaves the drawn part of the tree has."""
    if isinstance(level, str):
        return rows if arguments.choice(level, "t_level", ("all", "centers")) == "all" else clusters
    return as_int(level, "t_level", 1, rows)


def _branches(tree: HClust, places: Floats, weights: Floats, leaves: int) -> _Branches:
    """Each node stands over the weighted mean of its rows."""
    n = len(places)
    merge = np.asarray(tree.merge)
    children = np.where(merge < 0, -merge - 1, merge + n - 1)
    nodes, masses = np.zeros((2 * n - 1, 3)), np.append(weights, np.zeros(n - 1))
    nodes[:n, :2], nodes[n:, 2] = places, tree.height
    for node, pair in enumerate(children, n):
        masses[node] = masses[pair].sum()
        nodes[node, :2] = masses[pair] @ nodes[pair, :2] / masses[node]
    first = n - leaves
    nodes[: n + first, 2] = 0
    return _Branches(nodes[children[first:].ravel()], nodes[n + first :].repeat(2, axis=0))


def _draw_flat_tree(ax: Axes, branches: _Branches) -> None:
    """The higher a merge, the darker and wider its line."""
    shares = branches.upper[:, 2] / (branches.upper[:, 2].max(initial=0) or 1)
    lines = list(np.stack([branches.lower[:, :2], branches.upper[:, :2]], axis=1))
    greys = [(0, 0, 0, 0.12 + 0.88 * share) for share in shares]
    ax.add_collection(LineCollection(lines, colors=greys, linewidths=LINE * (1 + 2 * shares)))


class _Scene:
    """An oblique view of the map as a floor, with the tree standing on it."""

    def __init__(self, places: Floats, height: float, angle: float) -> None:
        if not 0 < angle < 180:
            raise ValueError(f"`angle` must lie between 0 and 180 degrees, not {angle:g}")
        sides = [canvas.padded(side.min(), side.max(), 0.08) for side in places.T]
        self.ranges = [*sides, (0.0, height or 1.0)]
        self.away = _DEPTH * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])

    def on_page(self, *place: Any) -> Floats:
        across, deep, up = (
            (values - low) / (high - low)
            for values, (low, high) in zip(np.broadcast_arrays(*place), self.ranges, strict=True)
        )
        return np.stack([across + deep * self.away[0], up + deep * self.away[1]], axis=-1)

    def draw(self, ax: Axes, branches: _Branches, titles: list[str]) -> None:
        ax.set_axis_off()
        (left, right), (front, back), (_, top) = self.ranges
        xs, ys, heights = (canvas.round_ticks(*ends) for ends in self.ranges)
        grid = [self.on_page(x, [front, back], 0) for x in (left, *xs)]
        grid += [self.on_page([left, right], y, 0) for y in (back, *ys)]
        ax.add_collection(LineCollection(grid, colors="0.8", linewidths=LINE, zorder=0))
        frame = self.on_page([left, left, right, right], [front] * 3 + [back], [top, 0, 0, 0])
        lower, upper = branches
        elbows = np.column_stack([lower[:, :2], upper[:, 2]])
        lines = np.stack([self.on_page(*ends.T) for ends in (lower, elbows, upper)], axis=1)
        ax.add_collection(LineCollection([frame, *lines], colors="black", linewidths=LINE))

        size = 0.8 * font_size()
        scales: list[tuple[Floats, Floats, tuple[int, int], str]] = [
            (xs, self.on_page(xs, front, 0), (0, -9), "center"),
            (ys, self.on_page(right, ys, 0), (8, 0), "left"),
            (heights, self.on_page(left, front, heights), (-4, 0), "right"),
        ]
        for ticks, places, shift, side in scales:
            for tick, (x, y) in zip(ticks, places, strict=True):
                write(ax, x, y, f"{tick:g}", shift, ha=side, size=size)
        slope = np.degrees(np.arctan(self.away[1] / (self.away[0] or 1e-9)))
        write(ax, 0.5, 0, titles[0], (0, -26))
        write(ax, 1 + self.away[0] / 2, self.away[1] / 2, titles[1], (42, 0), rotation=slope)
        write(ax, 0, 0.5, "height", (-38, 0), rotation=90)
        ax.update_datalim([(-0.08, -0.05), (1.12 + max(self.away[0], 0), 1.25)])
