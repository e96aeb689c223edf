"""The pictures that `PCA` and `HCPC` draw with ``graph=True``."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from rport._core.arguments import as_int
from rport.factominer.hcpc_result import HCPCResult
from rport.factominer.pca_result import PCAResult
from rport.graphics import canvas
from rport.graphics.colors import colors
from rport.graphics.dendrogram import plot_tree
from rport.graphics.lettering import font_size, measure, spread, write
from rport.graphics.rect_hclust import rect_hclust
from rport.graphics.style import LINE, several
from rport.stats._rows import edited

_MOST_LABELS = 100  # More cannot be read on one page, so only the farthest points get one.
_LABEL_SHARE = 0.7  # Of the usual type size.


class _Layer(NamedTuple):
    coord: pd.DataFrame
    color: str
    marker: str = "o"


def draw_maps(fit: PCAResult, axes: Any) -> None:
    """The map of the individuals and that of the variables, in FactoMineR's colours."""
    pair = [as_int(axis, "axes", 1, fit.ind.coord.shape[1]) - 1 for axis in several(axes, "axes")]
    if len(pair) != 2:
        raise ValueError(f"`axes` must be two axes, not {len(pair)}")
    fit = fit.as_in_r()
    looks = {"ind": ("black", "o"), "ind.sup": ("blue", "o"), "quali.sup": ("magenta", "s")}
    layers = [_Layer(fit[name].coord, *look) for name, look in looks.items() if name in fit]
    _draw_points(_new_map(fit, pair, "PCA graph of individuals"), layers, pair)

    ax = _new_map(fit, pair, "PCA graph of variables")
    if fit.call.scale_unit:
        ax.add_patch(Circle((0, 0), 1, fill=False, linewidth=LINE))
    shades = {"var": "black", "quanti.sup": "blue"}
    layers = [_Layer(fit[name].coord, color) for name, color in shades.items() if name in fit]
    for coord, color, _ in layers:
        tips = coord.to_numpy()[:, pair]
        how: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1, "width": 0.003}
        ax.quiver(*np.zeros_like(tips).T, *tips.T, color=color, **how)
        ax.update_datalim(tips)
    _label(ax, layers, pair)


def draw_clusters(clusters: HCPCResult, as_roots: bool) -> None:
    """The tree with its cut, and the clusters on the first two axes."""
    call = clusters.as_in_r().call
    groups = call.X.iloc[:, -1].cat.codes.to_numpy()
    palette = colors(list(range(1, groups.max() + 2)))
    tree = edited(call.t.tree, height=np.sqrt(call.t.tree.height)) if as_roots else call.t.tree
    ylab = "Square root of the inertia gain" if as_roots else "Inertia gain"
    ax = plot_tree(tree, hang=-1, main="Hierarchical Clustering", sub="", xlab="", ylab=ylab)
    rect_hclust(tree, k=len(palette), ax=ax)
    coord = call.X.iloc[:, :-1]
    if coord.shape[1] > 1:
        ax = _new_map(call.t.res, [0, 1], "Factor map")
        layers = [_Layer(coord[groups == j], color) for j, color in enumerate(palette)]
        _draw_points(ax, layers, [0, 1])
        ax.legend(ax.collections, [f"cluster {j + 1}" for j in range(len(palette))])


def _new_map(fit: PCAResult, pair: list[int], title: str) -> Axes:
    ax = canvas.new_plot(None)
    xlab, ylab = (f"Dim {j + 1} ({fit.eig.iloc[j, 1]:.2f}%)" for j in pair)
    canvas.titles(ax, title, None, xlab, ylab)
    for draw_line in (ax.axhline, ax.axvline):
        draw_line(0, color="black", linestyle="--", linewidth=LINE)
    ax.set_aspect("equal", adjustable="datalim")
    return ax


def _draw_points(ax: Axes, layers: list[_Layer], pair: list[int]) -> None:
    for coord, color, marker in layers:
        x, y = coord.to_numpy()[:, pair].T
        ax.scatter(x, y, s=12, color=color, marker=marker, linewidths=0)
    _label(ax, layers, pair)


def _label(ax: Axes, layers: list[_Layer], pair: list[int]) -> None:
    ax.margins(0.12)
    ax.autoscale_view()
    page = canvas.room(ax)
    ax.apply_aspect()
    points = np.vstack([layer.coord.to_numpy()[:, pair] for layer in layers])
    shown = np.argsort(-np.hypot(*points.T), kind="stable")[:_MOST_LABELS]
    labels = [(label, layer.color) for layer in layers for label in layer.coord.index]
    texts, points = [str(labels[i][0]) for i in shown], points[shown]
    size = _LABEL_SHARE * font_size()
    boxes = np.column_stack([measure(ax, texts, size) + 1, np.full(len(texts), 1.15 * size)])
    corner, far = np.transpose([ax.get_xlim(), ax.get_ylim()])
    outward = np.arctan2(points[:, 1], points[:, 0])
    shifts = spread((points - corner) / (far - corner) * page, boxes, outward, page)
    for i, point, text, shift in zip(shown, points, texts, shifts, strict=True):
        write(ax, point[0], point[1], text, tuple(shift), size=size, color=labels[i][1])
