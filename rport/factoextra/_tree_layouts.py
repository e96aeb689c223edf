"""The three shapes that `fviz_dend` gives a tree's geometry, with room for the labels.

`size` is the labels' size in points, or 0 for none, and `letters` the length of the longest.
"""

from typing import Any, NamedTuple

import numpy as np
import plotnine as p9

from rport._core.types import Floats, Ints
from rport.graphics.canvas import inches_for, round_ticks
from rport.graphics.geometry import TreeGeometry


class Layout(NamedTuple):
    segments: Floats  # x, y, xend, yend.
    nodes: Ints  # For each segment, the node on whose way to its parent it lies.
    leaves: Floats  # From left to right: the tip, and a point behind it on its branch's line.
    scales: list[Any]
    page: tuple[float, float]
    coord: Any = p9.coord_fixed
    floor: float = 0.0  # The height at which the labels end.


def rectangle(
    tree: TreeGeometry, size: float, letters: int, horiz: bool, track: float | None
) -> Layout:
    """Two segments for each node, as in R: along from its parent, then down to itself."""
    side = inches_for(tree.n, size, 1)
    top, low = float(tree.y.max()) or 1.0, min(float(tree.y.min()), 0)
    if track is None:
        fitting = min(size, max((side - 1) * 66 / tree.n, 7))
        share = np.clip(_length(fitting, letters) / (470 if horiz else 380), 0.015, 0.4)
        track = (top - low) * share / (1 - share)
    way = tree.branches()[:, ::-1]
    segments = np.hstack([way[:, :2].reshape(-1, 2), way[:, 1:].reshape(-1, 2)])
    x = tree.x[tree.leaves]
    leaves = np.column_stack(np.broadcast_arrays(x, low, x, low + (top - low or 1)))
    heights = p9.scale_y_reverse if horiz else p9.scale_y_continuous
    scales = [
        p9.expand_limits(y=[low - track, top]),
        heights(breaks=round_ticks(low, top).tolist(), expand=(0.015, 0)),
        p9.scale_x_continuous(breaks=[], expand=(0.01, 0.6)),
    ]
    page, coord = ((7.0, side), p9.coord_flip) if horiz else ((side, 6.0), p9.coord_cartesian)
    nodes = np.arange(len(way)).repeat(2)
    return Layout(segments, nodes, leaves, scales, page, coord, low - track)


def circle(tree: TreeGeometry, size: float, letters: int) -> Layout:
    """The tree bent round its root, with the leaves on the unit circle. Arcs are short chords."""
    radius = 1 - 0.95 * (tree.y - tree.y.min()) / (np.ptp(tree.y) or 1)
    own, outer, inner = tree.x[:-1], radius[:-1, None], radius[tree.parent, None]
    turn = tree.x[tree.parent] - own
    counts = np.ceil(abs(turn) * 180 / tree.n).astype(np.int64)
    node = np.arange(len(own)).repeat(counts)
    step = np.arange(len(node)) - (counts.cumsum() - counts)[node]
    chords = [
        inner[node] * _directions(tree, own[node] + turn[node] * (step + end) / counts[node])
        for end in (0, 1)
    ]
    spokes = _directions(tree, own)
    segments = np.vstack([np.hstack([inner * spokes, outer * spokes]), np.hstack(chords)])
    leaves = np.hstack([spokes[tree.leaves], np.zeros((tree.n, 2))])
    length = _length(size, letters)
    side = float(np.clip(tree.n * size / 190 + length / 36, 7, 12))
    reach = 1 / (1 - min(length / (side * 34), 0.5))
    scales = [p9.expand_limits(x=[-reach, reach], y=[-reach, reach]), *_unmarked(0.01)]
    return Layout(segments, np.append(np.arange(len(own)), node), leaves, scales, (side, side))


def unrooted(tree: TreeGeometry) -> Layout:
    """The equal-angle layout of an unrooted tree. As in R, lengths do not show heights."""
    steps = _directions(tree, tree.x[:-1])
    steps[: tree.n] *= 2  # Long tips keep neighbours apart.
    places = np.zeros((len(tree.x), 2))
    for node in reversed(range(len(steps))):
        places[node] = places[tree.parent[node]] + steps[node]
    segments = np.hstack([places[:-1], places[tree.parent]])
    nodes = np.arange(len(steps))
    return Layout(segments, nodes, segments[tree.leaves], _unmarked(0.12), (8.0, 8.0))


def _length(size: float, letters: int) -> float:
    """About how many points the longest label takes."""
    return 0.6 * size * (letters + 1.5)


def _directions(tree: TreeGeometry, x: Floats) -> Floats:
    """Unit vectors for places along the leaves, clockwise from the top."""
    angle = 2 * np.pi * (x - 0.5) / tree.n
    return np.column_stack([np.sin(angle), np.cos(angle)])


def _unmarked(margin: float) -> list[Any]:
    scales = (p9.scale_x_continuous, p9.scale_y_continuous)
    return [scale(breaks=[], expand=(margin, 0)) for scale in scales]
