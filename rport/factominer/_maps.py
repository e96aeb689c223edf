"""What FactoMineR's maps share: the frame, the colours, the points and their labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rport._core.arguments import as_int
from rport._core.types import Floats, Ints
from rport.factominer.pca_result import PCAResult
from rport.graphics import canvas
from rport.graphics.colors import colors
from rport.graphics.labels import label_text
from rport.graphics.legend import legend
from rport.graphics.lettering import font_size, measure, spread, write
from rport.graphics.style import LINE, several

# The colours in `ggplot_build` of R's map of a factor with 18 levels.
_PALETTE = (
    *("black", "red", "green3", "blue", "magenta", "darkgoldenrod", "darkgray", "orange", "cyan"),
    *("violet", "lightpink", "lavender", "yellow", "darkgreen", "turquoise", "lightgrey"),
    *("lightblue", "darkkhaki"),
)
_MOST_LABELS = 100  # More cannot be read on one page, so only the farthest points get one.
_MOST_KEYS = 30
_LABEL_SHARE = 0.75  # Of the usual type size.


def group_colors(count: int, palette: Any = None, name: str = "palette") -> np.ndarray:
    return np.resize(np.array(colors(_PALETTE if palette is None else palette, name)), count)


def read_pair(axes: Any, count: int) -> list[int]:
    """The two axes to draw, counted from 0."""
    if count < 2:
        raise ValueError("a map needs two axes, but the fit has kept one")
    pair = [as_int(axis, "axes", 1, count) - 1 for axis in several(axes, "axes")]
    if len(pair) != 2:
        raise ValueError(f"`axes` must be two axes, not {len(pair)}")
    return pair


def axis_titles(fit: PCAResult, pair: list[int]) -> list[str]:
    return [f"Dim {j + 1} ({fit.eig.iloc[j, 1]:.2f}%)" for j in pair]


def new_map(fit: PCAResult, pair: list[int], title: Any, ax: Axes | None) -> Axes:
    ax = canvas.new_plot(ax)
    canvas.titles(ax, title, None, *axis_titles(fit, pair))
    for draw_line in (ax.axhline, ax.axvline):
        draw_line(0, color="black", linestyle="--", linewidth=LINE)
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.1)
    return ax


def marks(coord: pd.DataFrame, pair: list[int], color: Any, is_active: bool = True) -> pd.DataFrame:
    """A row for each point or arrow, with its place, its text and its looks."""
    x, y = coord.to_numpy()[:, pair].T
    texts = [label_text(label) for label in coord.index]
    return pd.DataFrame({"x": x, "y": y, "text": texts, "color": color, "is_active": is_active})


def draw_points(ax: Axes, points: pd.DataFrame, cex: float, marker: str = "o") -> None:
    """Active points are solid, and the others hollow."""
    if len(points):
        shades = points["color"].tolist()
        faces = points["color"].where(points["is_active"], "none").tolist()
        look = {"edgecolors": shades, "facecolors": faces, "linewidths": LINE, "zorder": 2}
        ax.scatter(points["x"], points["y"], s=12 * cex**2, marker=marker, **look)


def draw_labels(ax: Axes, named: pd.DataFrame, cex: float) -> None:
    """Write each text at the nearest free spot. Supplementary ones come first, in italics."""
    ax.autoscale_view()
    page = canvas.room(ax)
    corner, far = np.transpose([ax.get_xlim(), ax.get_ylim()])
    points = named[["x", "y"]].to_numpy(dtype=np.float64)
    on_page: Floats = (points - corner) / (far - corner)
    ranked: Ints = np.lexsort([-np.hypot(*points.T), named["is_active"].to_numpy(dtype=bool)])
    shown = ranked[((on_page >= 0) & (on_page <= 1))[ranked].all(axis=1)][:_MOST_LABELS]
    named, size = named.iloc[shown], _LABEL_SHARE * font_size() * cex
    widths = measure(ax, named["text"].tolist(), size) + 1
    boxes = np.column_stack([widths, np.full(len(named), 1.15 * size)])
    outward = np.arctan2(points[shown, 1], points[shown, 0])
    shifts = spread(on_page[shown] * page, boxes, outward, page)
    for mark, shift in zip(named.to_dict("records"), shifts, strict=True):
        look = {"color": mark["color"], "style": "normal" if mark["is_active"] else "italic"}
        write(ax, mark["x"], mark["y"], mark["text"], tuple(shift), size=size, **look)


def draw_key(ax: Axes, names: Any, shades: Any, given: Mapping[str, Any] | None = None) -> None:
    if len(names) <= _MOST_KEYS:
        look: dict[str, Any] = {"x": "topleft", "legend": list(names), "pch": 20, "cex": 0.8}
        look |= {"col": shades, "text_col": shades}
        chosen = {name.replace(".", "_"): value for name, value in (given or {}).items()}
        if chosen.get("bty") == "y":  # FactoMineR's word for a box.
            chosen["bty"] = "o"
        legend(**(look | chosen), ax=ax)
