"""What the cluster plot and the biplot share: scores, groups, and the outlines round groups."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from scipy.spatial import ConvexHull, QhullError

from rport._core.arguments import as_int, choice
from rport._core.inputs import Matrix, read_vector
from rport._core.types import Floats
from rport.factoextra._results import note_repeats
from rport.factoextra._rows import named_rows, own_rows
from rport.factoextra._style import rounded, share
from rport.factoextra.get_eig import percentages
from rport.graphics.style import symbol_markers

PANEL = "facet_vars"
"""R's column for the grouping that a row stands for, where each of several has a panel."""
AS_FILL = "fill"
"""The colour of an outline that follows its fill, which leaves the scale of colours free."""
_OUTLINES = ("convex", "confidence", "t", "norm", "euclid")


def read_axes(axes: Any, count: int) -> list[int]:
    """The two components to draw, counted from 0."""
    given = read_vector(axes, "axes").values
    if len(given) != 2:
        raise ValueError(f"`axes` must name two components, not {len(given)}")
    return [as_int(axis, "axes", 1, count) - 1 for axis in given.tolist()]


def axis_titles(variances: Floats, axes: list[int]) -> dict[str, Any]:
    shares = percentages(variances)
    titles = [f"Dim{axis + 1} ({rounded(shares[axis], 1)}%)" for axis in axes]
    return dict(zip("xy", titles, strict=True))


def placed(table: Matrix, axes: list[int]) -> pd.DataFrame:
    """R's columns `name`, `x` and `y`, from two columns of a table."""
    note_repeats(table.index)
    x, y = table.values[:, axes].T
    return named_rows(own_rows(table.index, len(x)), x=x, y=y)


def point_shape(pch: Any, name: str) -> dict[str, Any]:
    """geom_point's settings for R's symbol number. Only 21 to 25 take the fill colour."""
    markers, solid, _ = symbol_markers(pch := as_int(pch, name, 0, 25))
    if solid or pch > 20 or markers[0] in "+x":
        return {"shape": markers[0]}
    return {"shape": markers[0], "fill": "none"}


def centres(points: pd.DataFrame, group: str) -> pd.DataFrame:
    points = points.reset_index(drop=True)  # The user's index may have the group's name.
    return points.groupby(_keys(points, group), observed=True, as_index=False)[["x", "y"]].mean()


def _keys(points: pd.DataFrame, group: str) -> list[str]:
    return [group, PANEL] if PANEL in points else [group]


def outlines(
    points: pd.DataFrame,
    group: str,
    kind: Any,
    level: Any,
    alpha: Any,
    color: str | None = None,
    fill: str | None = None,
    prefix: str = "ellipse",
) -> list[Any]:
    """The layer that draws a hull or an ellipse round each group that is large enough.

    `color` and `fill` follow the group unless they are given. `prefix` starts the arguments' names.
    """
    kind, level = choice(kind, f"{prefix}_type", _OUTLINES), share(level, f"{prefix}_level")
    if level in (0, 1):
        raise ValueError(f"`{prefix}_level` must lie strictly between 0 and 1")
    paints = {"color": color, "fill": fill}
    mapping = p9.aes("x", "y", **{name: group for name in paints if paints[name] is None})
    look: dict[str, Any] = {name: shade for name, shade in paints.items() if shade is not None}
    if color == AS_FILL:
        mapping["color"] = p9.after_scale(look.pop("color"))
    look |= {"alpha": share(alpha, f"{prefix}_alpha"), "inherit_aes": False}
    pieces = []
    drawn = points.dropna(subset=["x", "y"]).reset_index(drop=True)
    keys = _keys(drawn, group)
    for _, own in drawn.groupby(keys, observed=True):
        xy = own[["x", "y"]].to_numpy()
        if kind == "convex":
            xy = _hull(xy)
        elif kind == "confidence" and len(xy) > 2:
            xy = _confidence_ellipse(xy, level)
        elif len(xy) < 4 or np.linalg.matrix_rank(np.cov(xy.T)) < 2:
            continue
        labels = own[keys].iloc[np.zeros(len(xy), dtype=int)]
        pieces.append(labels.assign(x=xy[:, 0], y=xy[:, 1])[["x", "y", *keys]])
    if not pieces:
        return []
    data = pd.concat(pieces, ignore_index=True)
    if kind in ("convex", "confidence"):
        return [p9.geom_polygon(mapping, data, **look)]
    look |= {"type": kind, "level": level, "segments": 52}  # As many corners as R's.
    return [p9.stat_ellipse(mapping, data, geom="polygon", **look)]


def _hull(xy: Floats) -> Floats:
    """The corners, clockwise."""
    try:
        return xy[ConvexHull(xy).vertices[::-1]]
    except QhullError:  # The points lie on one line.
        return np.unique(xy[np.lexsort(xy.T[::-1])[[0, -1]]], axis=0)


def _confidence_ellipse(xy: Floats, level: float) -> Floats:
    """The normal confidence region of the mean, as in Murdoch and Chow (1996), Am. Stat. 50."""
    spread = np.cov(xy.T) / len(xy)
    errors = np.sqrt(np.diag(spread))
    phase = np.arccos(np.clip(spread[0, 1] / (errors.prod() or 1), -1, 1)) / 2
    angles = np.linspace(0, 2 * np.pi, 100)[:, None] + [phase, -phase]
    return xy.mean(axis=0) + np.sqrt(-2 * np.log1p(-level)) * errors * np.cos(angles)
