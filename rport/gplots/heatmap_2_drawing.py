"""What `heatmap_2` draws over the cells, and its colour key. Lengths are in points."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from scipy.ndimage import gaussian_filter1d

from rport._core.types import Floats, Ints
from rport.graphics import canvas
from rport.graphics.geometry import corners
from rport.graphics.heat_colors import ColorScale
from rport.graphics.heat_layout import Layout
from rport.graphics.lettering import AS_TYPED, font_size
from rport.graphics.style import LINE, line_style

_DENSITY_POINTS = 512


@dataclass(frozen=True)
class Trace:
    """Lines that show the values by how far they stand across their cells."""

    color: str
    reference: Floats  # Values to mark with dashed lines.
    reference_color: str


@dataclass(frozen=True)
class ColorKey:
    density: str
    color: str
    adjust: float
    symmetric: bool
    title: str
    xlab: str
    ylab: str


def draw_separators(
    ax: Axes, layout: Layout, rows: Ints, columns: Ints, widths: Floats, color: str
) -> None:
    """Cover the start of the cells after so many rows from the top, or columns from the left."""
    across, down = layout.across, layout.down
    left, top = columns * across.cell, rows * down.cell
    boxes = [
        *corners(left, 0, left + widths[0] * across.cell, down.length),
        *corners(0, top, across.length, top + widths[1] * down.cell),
    ]
    ax.add_collection(PolyCollection(boxes, color=color, lw=LINE, gid="separators"), autolim=False)


def draw_trace(
    ax: Axes, layout: Layout, values: Floats, breaks: Floats, trace: Trace, along_rows: bool
) -> None:
    """A stepped line down each column, on which right is high, or along each row, where up is."""
    lanes, steps = (layout.down, layout.across) if along_rows else (layout.across, layout.down)

    def places(levels: Floats) -> Floats:
        """Where some values stand in each lane, which is a row of the result."""
        share = (levels - breaks[0]) / np.ptp(breaks)
        return lanes.starts[:, None] + lanes.cell * (1 - share if along_rows else share)

    def add(sideways: Floats, lengthways: Floats, **style: object) -> None:
        points = np.broadcast_arrays(sideways, lengthways)
        lines = np.stack(points[::-1] if along_rows else points, axis=-1)
        ax.add_collection(LineCollection(lines, **style), autolim=False)  # type: ignore[arg-type]

    marks = places(trace.reference).reshape(-1, 1)
    ends = np.array([0, steps.length])
    add(marks, ends, colors=trace.reference_color, **line_style("dashed", 1))
    edges = np.column_stack([steps.starts, steps.starts + steps.cell]).ravel()
    levels = places(values if along_rows else values.T).repeat(2, axis=1)
    add(levels, edges, colors=trace.color, linewidths=LINE, gid="trace")


def draw_key(
    ax: Axes, layout: Layout, values: Floats, scale: ColorScale, key: ColorKey, marks: list[Trace]
) -> None:
    """The colours and the distribution of the values, in the corner between the dendrograms."""
    size = font_size() * min(0.8, min(layout.left, layout.top) / 130)
    left, top = -layout.left + 4.2 * size, -layout.top + 2.8 * size
    width, height = -left - 1.5 * size, -top - 3.8 * size
    panel = ax.inset_axes((left, top, width, height), transform=ax.transData, gid="key")
    breaks, known = scale.breaks, values[~np.isnan(values)]
    reach = np.abs(breaks).max()
    low, high = (-reach, reach) if key.symmetric else (breaks[0], breaks[-1])
    edges = np.concatenate([[low], breaks[1:-1], [high]])
    boxes = corners(edges[:-1], 0, edges[1:], 1)
    stripes = PolyCollection(boxes, fc=scale.palette, ec="none", antialiased=False)
    stripes.set_transform(panel.get_xaxis_transform())
    panel.add_collection(stripes, autolim=False)
    tallest = 0.0
    if key.density == "histogram":
        counts = np.bincount(scale.codes(known), minlength=len(scale.palette))
        panel.stairs(counts, breaks, baseline=None, color=key.color, linewidth=LINE)
        tallest = float(counts.max())
    elif key.density == "density" and len(known) > 1:
        grid, density = _density(known, low, high, key.adjust)
        panel.plot(grid, density, color=key.color, linewidth=LINE)
        tallest = density.max()
    for trace in marks:
        for value in trace.reference:
            panel.axvline(value, color=trace.reference_color, **line_style("dashed", 1))
    panel.set_xticks(canvas.round_ticks(low, high, 4))
    panel.set_yticks(canvas.round_ticks(0, tallest, 4) if tallest else [])
    panel.set(xlim=(low, high), ylim=(0, 1.05 * tallest or 1))
    panel.tick_params(labelsize=size, length=2, pad=1.5)
    panel.set_title(key.title, size=size, weight="bold", pad=3, **AS_TYPED)
    panel.set_xlabel(key.xlab, size=size, labelpad=2, **AS_TYPED)
    panel.set_ylabel(key.ylab, size=size, labelpad=1, **AS_TYPED)


def _density(values: Floats, low: float, high: float, adjust: float) -> tuple[Floats, Floats]:
    """A Gaussian kernel density, with Silverman's rule of thumb for the bandwidth."""
    quartiles = np.percentile(values, [25, 75])
    spread = min(values.std(ddof=1), np.ptp(quartiles) / 1.34) or values.std(ddof=1) or 1
    bandwidth = adjust * 0.9 * spread * len(values) ** -0.2
    heights, edges = np.histogram(values, _DENSITY_POINTS, (low, high), density=True)
    in_bins = min(bandwidth / (edges[1] - edges[0]), _DENSITY_POINTS)
    return (edges[:-1] + edges[1:]) / 2, gaussian_filter1d(heights, in_bins, mode="constant")
