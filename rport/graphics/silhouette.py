"""The cluster package's ``plot`` of a silhouette and of a gap statistic."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from rport._core.arguments import as_bool, as_int
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.inputs import names_of, read_labels, read_matrix
from rport._core.labels import match_rows
from rport._core.types import Floats, Ints
from rport.cluster.clusgap import ClusGap
from rport.cluster.silhouette import Silhouette, read_silhouette
from rport.graphics import canvas
from rport.graphics.colors import TRANSPARENT, color, colors
from rport.graphics.generic import plot
from rport.graphics.geometry import corners
from rport.graphics.labels import label_texts
from rport.graphics.lettering import AS_TYPED, fit_row, font_size, write
from rport.graphics.style import LINE, positive
from rport.graphics.xy import plot_xy


@plot.register(Silhouette)
def plot_silhouette(
    x: Silhouette,
    nmax_lab: int = 40,
    max_strlen: int | None = None,
    main: Any = None,
    sub: Any = None,
    xlab: Any = "Silhouette width",
    col: Any = "gray",
    *,
    border: Any = 0,
    cex_names: float | None = None,
    do_n_k: bool = True,
    do_clus_stat: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a bar for each observation, by cluster and then by decreasing width.

    R: ``plot(sil, col = 2:4)``. rport: ``r.plot(sil, col=[2, 3, 4])``.
    """
    cluster, _, width = read_silhouette(x, "x")
    if not len(width) or not (np.abs(width) <= 1).all():
        raise ValueError("`x.sil_width` must hold numbers from -1 to 1")
    n, index = len(width), x.to_frame().index
    ids, codes, sizes = np.unique(cluster, return_inverse=True, return_counts=True)
    order = np.lexsort((-width, codes))
    # Clusters are half a bar apart.
    middle = n + len(ids) / 2 - 1 - np.arange(n) - codes[order] / 2
    col = _by_bar(col, index)
    fills, edge = _bar_colors(colors(col), codes, order), color(border, "border")
    names = []
    if n < as_int(nmax_lab, "nmax_lab", 0):
        rows = read_labels(x.row_names, n, "x.row_names")
        rows = names_of(index) if rows is None else rows
        most = None if max_strlen is None else as_int(max_strlen, "max_strlen")
        names = np.array([text[:most] for text in label_texts(None, n, "x", rows)])[order].tolist()
    size = font_size() * (1 if cex_names is None else positive(cex_names, "cex_names"))
    do_n_k, do_clus_stat = as_bool(do_n_k, "do_n_k"), as_bool(do_clus_stat, "do_clus_stat")

    ax = canvas.new_plot(ax)
    bars = corners(0, middle - 0.5, width[order], middle + 0.5)
    # Smoothed edges would show as seams between thin bars.
    lines = ax.get_facecolor() if edge == TRANSPARENT and n <= 100 else edge
    ax.add_collection(PolyCollection(bars, fc=fills, ec=lines, lw=LINE, antialiased=False))
    left = min(0, width.min())
    ax.set(xlim=(left, 1), ylim=canvas.padded(0, middle[0] + 0.5, 0.02), yticks=[])
    canvas.keep_spines(ax, "bottom")
    if main is None:
        source = (x.call or "").removeprefix("silhouette.default")
        main = f"Silhouette plot of {source}" if source else "Silhouette plot"
    canvas.titles(ax, main, _average(width) if sub is None else sub, xlab)
    if do_n_k:
        ax.set_title(ax.get_title(), fontweight="bold", pad=2.2 * font_size(), **AS_TYPED)
        counts = f"n = {n},  {len(ids)} clusters"
        write(ax, 0, 1, counts, (0, 3), ax.transAxes, ha="left", va="bottom")
    across, down = canvas.room(ax)
    pitch = down / np.ptp(ax.get_ylim())
    at_bar = ax.get_yaxis_transform()
    row = fit_row(ax, names, pitch, across / 4, size, cex_names is not None)
    for i, name in zip(row.shown, row.texts, strict=True):
        write(ax, 0, middle[i], name, (-4, 0), at_bar, ha="right", size=row.size)
    if do_clus_stat:
        write(ax, 1, 1, "cluster :  size  |  mean", (0, 3), ax.transAxes, ha="left", va="bottom")
        means, places = np.bincount(codes, width) / sizes, np.bincount(codes[order], middle) / sizes
        small = font_size() * min(1, 20 / len(ids)) ** 0.5
        above = np.inf
        for label, count, mean, place in zip(ids, sizes, means, places, strict=True):
            if (above - place) * pitch >= small:
                summary = f"{label} :  {count}  |  {mean:.2f}"
                write(ax, 1, place, summary, (4, 0), at_bar, ha="left", size=small)
                above = place
    return ax


@plot.register(ClusGap)
def plot_gap(
    x: ClusGap,
    type: str = "b",
    xlab: Any = "k",
    ylab: Any = "Gap(k)",
    main: Any = None,
    do_arrows: bool = True,
    **arguments: Any,
) -> Axes:
    """Draw the gap statistic against k, with one standard error each way."""
    table = read_matrix(x.Tab, "x.Tab").values
    if table.shape[1] != 4:
        raise ValueError("`x.Tab` must have the columns logW, E.logW, gap and SE.sim")
    k, gap, error = np.arange(1, len(table) + 1), table[:, 2], table[:, 3]
    if (error < 0).any():
        raise ValueError("`x.Tab` has a negative SE.sim")
    do_arrows = as_bool(do_arrows, "do_arrows")
    main = x.call if main is None else main
    ax = plot_xy(k, gap, type, main=main, xlab=xlab, ylab=ylab, **arguments)
    if do_arrows:
        ax.errorbar(k, gap, error, fmt="none", ecolor=color("red3"), elinewidth=LINE, capsize=4)
    return ax


def _by_bar(col: Any, rows: pd.Index) -> Any:
    """Match a Series of colours to the rows, whose order in a sorted silhouette tells nothing."""
    has_default_index = isinstance(col, pd.Series) and names_of(col.index) is None
    if has_default_index and rows.sort_values().equals(col.index):
        return col.loc[rows]
    return match_rows(col, rows, "col")


def _bar_colors(given: list[str], codes: Ints, order: Ints) -> list[str]:
    """From the top: a colour for each cluster, or for each observation, or else recycled."""
    if len(given) == codes.max() + 1:
        return [given[code] for code in codes[order]]
    if len(given) != len(order):
        return np.resize(given, len(order)).tolist()
    if (fills := [given[i] for i in order]) != given:
        depart(
            "R gives the colours of the observations to the sorted bars, unsorted",
            WHOLE_RESULT,
            R_FAILS,
        )
    return fills


def _average(width: Floats) -> str:
    return f"Average silhouette width :  {round(width.mean(), 2):g}"
