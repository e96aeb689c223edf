"""The ellipses that `clusplot` draws round clusters, and the distances between them.

See Pison, Struyf and Rousseeuw 1999, "Displaying a clustering with CLUSPLOT".
"""

from typing import NamedTuple

import numpy as np

from rport._core.types import Floats
from rport._runtime.threads import checkpoint

_TOLERANCE, _MOST_ROUNDS = 0.01, 5000  # Those of R's ``ellipsoidhull``, from its help page.
_FLAT_BELOW = 1e-7  # The ratio of a cluster's width to its length.
# The sine of the angle between the columns of a cluster's covariance, below which R may draw it as
# a line. Narrowing a cluster until R's shading is NA gives this value at every slope.
_THIN_BELOW = 1e-3
# The radii round a single point, as shares of the points' ranges, read off R's polygons.
_DOT = np.array([1 / 90, 1 / 70])
_OUTLINE_POINTS = 201


class Ellipse(NamedTuple):
    """The points ``centre + axes @ u`` for every u up to length 1. A segment has one axis of 0."""

    centre: Floats
    axes: Floats

    @property
    def area(self) -> float:
        return float(np.pi * np.prod(np.hypot(*self.axes)))

    def outline(self) -> Floats:
        angles = np.linspace(0, 2 * np.pi, _OUTLINE_POINTS)
        return self.centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ self.axes.T

    def reach(self, step: Floats) -> float:
        """The multiple of `step` that leads from the centre to the boundary."""
        lengths = np.hypot(*self.axes)
        along = step @ self.axes[:, lengths > 0] / lengths[lengths > 0]
        is_across = np.hypot.reduce(along) < (1 - _FLAT_BELOW) * np.hypot(*step)
        return 0.0 if is_across else float(1 / np.hypot.reduce(along / lengths[lengths > 0]))


def ellipse_round(points: Floats, span: bool, ranges: Floats) -> tuple[Ellipse, bool]:
    """The ellipse of one cluster, and whether its points lie on or close to one line.

    With `span` it is the smallest, and else it has their mean and covariance.
    """
    centre, dot = points.mean(axis=0), np.where(ranges > 0, ranges * _DOT, 1.0)
    if (np.ptp(points, axis=0) <= _FLAT_BELOW * ranges).all():
        return Ellipse(centre, np.diag(dot)), False
    _, spreads, directions = np.linalg.svd(points - centre, full_matrices=False)
    if spreads[1] <= _FLAT_BELOW * spreads[0]:
        along = (points - centre) @ directions[0]
        centre = centre + directions[0] * (along.max() + along.min()) / 2
        radii = np.array([np.ptp(along) / 2, 0.0])
        return Ellipse(centre, directions.T * (radii if span else radii + dot.min())), True
    weights = np.full(len(points), 1 / len(points))
    for _ in range(_MOST_ROUNDS):  # Titterington's algorithm shifts weight to the far points.
        centre = weights @ points
        offsets = points - centre
        variances, vectors = np.linalg.eigh(offsets.T * weights @ offsets)
        squared = (np.square(offsets @ vectors) / variances).sum(axis=1)
        if not span or squared.max() <= 2 + _TOLERANCE:
            break
        weights = weights * squared / (weights @ squared)
        checkpoint()
    # R stops short of the farthest point by up to the tolerance.
    radius_squared = weights @ squared if span else squared.max()
    return Ellipse(centre, vectors * np.sqrt(variances * radius_squared)), _is_thin(points)


def _is_thin(points: Floats) -> bool:
    covariance = np.cov(points.T / np.abs(points).max())
    return bool(np.linalg.det(covariance / np.hypot(*covariance)) < _THIN_BELOW)


def link(first: Ellipse, second: Ellipse, between_edges: bool) -> Floats | None:
    """The two ends of the line from one ellipse to another, or None if they overlap on it."""
    step = second.centre - first.centre
    if not step.any():
        return None
    start, stop = first.reach(step), 1 - second.reach(step)
    if start > stop:
        return None
    return first.centre + np.outer([start, stop] if between_edges else [0, 1], step)
