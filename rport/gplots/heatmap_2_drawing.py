"""What `heatmap_2` draws over the cells. Lengths are in points."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from rport._core.arguments import choice
from rport._core.inputs import read_vector
from rport._core.types import Floats, Ints
from rport.gplots.heatmap_2_parts import SIDES
from rport.graphics.colors import color
from rport.graphics.geometry import corners
from rport.graphics.heat_layout import Layout
from rport.graphics.style import LINE, line_style


@dataclass(frozen=True)
class Trace:
    """Lines that show the values by how far they stand across their cells."""

    color: str
    reference: Floats  # Values to mark with dashed lines.
    reference_color: str


def read_traces(
    trace: str, trace_color: str, linecol: Any, vline: Any, hline: Any, breaks: Floats
) -> dict[str, Trace]:
    """The traces to draw: "vline" down the columns, and "hline" along the rows."""
    traced = choice(trace, "trace", SIDES)
    line_color = trace_color if linecol is None else color(linecol, "linecol")
    traces = {}
    for name, given, side in (("vline", vline, "column"), ("hline", hline, "row")):
        if traced in (side, "both"):
            marked = read_vector([np.median(breaks)] if given is None else given, name).values
            traces[name] = Trace(trace_color, marked.copy(), line_color)
    return traces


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
