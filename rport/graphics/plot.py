"""R's generic ``plot``, and ``abline``."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rport._core.arguments import as_float
from rport._core.dispatch import generic
from rport._core.inputs import as_pandas, read_vector
from rport._core.types import Floats
from rport.graphics import canvas
from rport.graphics.colors import colors
from rport.graphics.dendrogram import plot_tree
from rport.graphics.pairs import pairs
from rport.graphics.pca import screeplot
from rport.graphics.silhouette import plot_gap, plot_partition, plot_silhouette
from rport.graphics.style import line_style, several
from rport.graphics.xy import plot_xy

_METHODS: dict[str, Callable[..., Axes]] = {
    "hclust": plot_tree,
    "prcomp": screeplot,
    "summary.prcomp": screeplot,
    "silhouette": plot_silhouette,
    "partition": plot_partition,
    "clusGap": plot_gap,
}


@generic
def plot(x: Any, *args: Any, ax: Axes | None = None, **kwargs: Any) -> Axes:
    """Draw a result or plain vectors, and return the axes.

    R: ``plot(hc, labels = kinds, cex = 0.6)``. rport: ``r.plot(hc, labels=kinds, cex=0.6)``.

    - A tree: a dendrogram (`labels`, `hang`, `main`, `sub`, `xlab`, `ylab`, `cex`, ...).
    - A `prcomp`: its `screeplot`.
    - A `silhouette` or a `pam`: a bar for each observation (`col`, `border`, `main`, ...).
    - A `clusGap`: the gap against k.
    - One or two vectors, or two columns: points or lines (`type`, `col`, `pch`, `xlim`, ...).
    - A table of more columns: `pairs`, or the first two if it is a matrix, as from `scale`.

    The plot goes on `ax`, or on the current figure; if that is drawn on already, on a new one.
    """
    classes = getattr(x, "r_class", None)
    if not isinstance(classes, tuple):
        method = pairs if _is_wide_frame(x) else plot_xy
    elif known := [name for name in classes if name in _METHODS]:
        method = _METHODS[known[0]]
    else:
        hint = {"kmeans": ": use `fviz_cluster`", "dist": ": use `fviz_dist`"}
        found = next((hint[name] for name in classes if name in hint), "")
        raise TypeError(f"there is no plot of a {type(x).__name__}{found}")
    return method(x, *args, ax=ax, **kwargs)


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


def _is_wide_frame(x: Any) -> bool:
    from rport._format import is_matrix

    table = as_pandas(x, "x")
    return hasattr(table, "columns") and table.shape[1] > 2 and not is_matrix(table)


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
