"""R's ``abline``."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rport._core.arguments import as_float
from rport._core.inputs import read_vector
from rport._core.types import Floats
from rport.graphics import canvas
from rport.graphics.colors import colors
from rport.graphics.style import line_style, several


def abline(
    a: Any = None,
    b: float | None = None,
    h: Any = None,
    v: Any = None,
    *,
    coef: Any = None,
    col: Any = 1,
    lty: Any = "solid",
    lwd: Any = 1,
    ax: Axes | None = None,
) -> Axes:
    """Add straight lines to the last plot, whose limits stay, and return its axes.

    R: ``abline(h = 135, col = "red")``. rport: ``r.abline(h=135, col="red")``.

    `a` and `b` are an intercept and a slope, which `coef` or `a` alone may hold together. `h` and
    `v` are the places of level and upright lines, over which `col`, `lty` and `lwd` are recycled.
    """
    sloped = _intercept_and_slope(a, b, coef)
    if sloped is None and h is None and v is None:
        raise ValueError("give `a` and `b`, `coef`, `h` or `v`")
    level, upright = _places(h, "h"), _places(v, "v")
    looks = zip(*map(cycle, (colors(col), several(lty, "lty"), several(lwd, "lwd"))), strict=False)
    styles = [
        {"color": ink, **line_style(kind, width)}
        for _, (ink, kind, width) in zip(range(1 + len(level) + len(upright)), looks, strict=False)
    ]

    ax = canvas.last_plot(ax, "abline")
    limits = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    if sloped is not None:
        # As in R, the line is straight on the page: on a log axis it relates the logarithms.
        xs = np.array([0.0, 1.0])
        ys = sloped[0] + sloped[1] * xs
        xs, ys = (axis.get_transform().inverted().transform(each)
                  for axis, each in ((ax.xaxis, xs), (ax.yaxis, ys)))  # fmt: skip
        ax.axline((xs[0], ys[0]), (xs[1], ys[1]), **styles.pop(0))
    lines = [(ax.axhline, y) for y in level] + [(ax.axvline, x) for x in upright]
    for (add, place), style in zip(lines, styles, strict=False):
        add(place, **style)
    ax.set(**limits)
    return ax


def _intercept_and_slope(a: Any, b: Any, coef: Any) -> Floats | None:
    if a is None and b is None and coef is None:
        return None
    if coef is not None and (a is not None or b is not None):
        raise ValueError("give `a` and `b`, or `coef`, not both")
    if b is None:
        pair = read_vector(a, "a").values if coef is None else read_vector(coef, "coef").values
    else:
        pair = np.array([as_float(a, "a"), as_float(b, "b")])
    if len(pair) != 2 or not np.isfinite(pair).all():
        raise ValueError(f"a line needs a finite intercept and slope, not {pair.tolist()}")
    return pair


def _places(given: Any, name: str) -> Floats:
    return np.empty(0) if given is None else read_vector(given, name).values
