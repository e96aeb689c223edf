"""R's ``abline``."""

from itertools import cycle, islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rport._core.arguments import as_float
from rport._core.inputs import read_vector
from rport._core.types import Floats, Numbers, VectorLike
from rport.graphics import canvas
from rport.graphics.colors import Colors, colors
from rport.graphics.style import LineTypes, line_style, several


def abline(
    a: Numbers | None = None,
    b: float | None = None,
    h: Numbers | None = None,
    v: Numbers | None = None,
    *,
    coef: VectorLike | None = None,
    col: Colors = "black",
    lty: LineTypes = "solid",
    lwd: Numbers = 1,
    ax: Axes | None = None,
) -> Axes:
    """Add straight lines to the last plot, whose limits stay.

    R: ``abline(h = 135, col = "red")``. rport: ``r.abline(h=135, col="red")``.

    Parameters
    ----------
    a, b : float, optional
        An intercept and a slope. `a` alone may hold both.
    h, v : float or vector, optional
        The places of horizontal and of vertical lines.
    coef : vector, optional
        An intercept and a slope together, in place of `a` and `b`.
    col, lty, lwd : one value or a vector
        The colours, types and widths of the lines, which are recycled. The types are "blank",
        "solid", "dashed", "dotted", "dotdash", "longdash" and "twodash", or 0 to 6.
    ax : Axes, optional
        The plot to add to. By default, the last one.

    Returns
    -------
    Axes
        The axes of the plot.

    Examples
    --------
    >>> import rport as r
    >>> ax = r.plot([62, 25, 9, 4])
    >>> len(r.abline(h=[10, 20], col="red", lty="dashed").lines)
    2
    """
    sloped = _intercept_and_slope(a, b, coef)
    if sloped is None and h is None and v is None:
        raise ValueError("give `a` and `b`, `coef`, `h` or `v`")
    horizontal, vertical = _places(h, "h"), _places(v, "v")
    looks = zip(cycle(colors(col)), cycle(several(lty, "lty")), cycle(several(lwd, "lwd")))
    styles = [
        {"color": line_color, **line_style(kind, width)}
        for line_color, kind, width in islice(looks, 1 + len(horizontal) + len(vertical))
    ]

    ax = canvas.last_plot(ax, "abline")
    with canvas.limits_kept(ax):
        if sloped is not None:
            # As in R, the line is straight on the page: on a log axis it relates the logarithms.
            intercept, slope = sloped
            xs = ax.xaxis.get_transform().inverted().transform([0.0, 1.0])
            ys = ax.yaxis.get_transform().inverted().transform([intercept, intercept + slope])
            ax.axline((xs[0], ys[0]), (xs[1], ys[1]), **styles.pop(0))
        for y in horizontal:
            ax.axhline(y, **styles.pop(0))
        for x in vertical:
            ax.axvline(x, **styles.pop(0))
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
