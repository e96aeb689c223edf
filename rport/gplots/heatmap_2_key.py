"""`heatmap_2`'s colour key. Lengths are in points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from scipy.ndimage import gaussian_filter1d

from rport._core.errors import ExtraWarning, warn
from rport._core.inputs import read_vector
from rport._core.types import Floats
from rport.gplots.heatmap_2_drawing import Trace
from rport.graphics import canvas
from rport.graphics.geometry import corners
from rport.graphics.heat_colors import ColorScale
from rport.graphics.heat_layout import Box
from rport.graphics.heatmap_parts import is_na
from rport.graphics.labels import label_text, label_texts
from rport.graphics.lettering import AS_TYPED, font_size
from rport.graphics.style import LINE, line_style

TickFunction: TypeAlias = Callable[[Floats], Mapping[str, Any]]

_KEY_TEXTS = {
    "histogram": ("Color Key\nand Histogram", "Count"),
    "density": ("Color Key\nand Density Plot", "Density"),
    "none": ("Color Key", ""),
}
_KEY_XLABS = {"row": "Row Z-Score", "column": "Column Z-Score", "none": "Value"}
_DENSITY_POINTS = 512
_FULL_SIZE = 130  # In a smaller panel the text shrinks.
# R's graphical parameters that the key follows. Margins and distances are in lines of text.
_DEFAULT_PAR = {
    "mar": [3.8, 4.2, 2.8, 1.5],
    "mgp": [1.4, 0.2, 0],
    **{name: [1] for name in ("cex", "cex.main", "cex.lab", "cex.axis")},
}


@dataclass(frozen=True)
class ColorKey:
    density: str
    title: str
    xlab: str
    ylab: str
    color: str
    adjust: float
    symmetric: bool
    par: dict[str, Floats]
    xtickfun: TickFunction | None
    ytickfun: TickFunction | None


def key_texts(title: Any, xlab: Any, ylab: Any, density: str, scaling: str) -> tuple[str, str, str]:
    """The key's three titles. None gives the usual one, and NaN none."""
    usual_title, usual_ylab = _KEY_TEXTS[density]
    return _text(title, usual_title), _text(xlab, _KEY_XLABS[scaling]), _text(ylab, usual_ylab)


def _text(given: Any, default: str) -> str:
    if given is None:
        return default
    return "" if is_na(given) else label_text(given)


def read_key_par(given: Any) -> dict[str, Floats]:
    if not isinstance(given, Mapping | None) and len(given):  # R's default is an empty list.
        raise TypeError(f"`key_par` must be a dict, not a {type(given).__name__}")
    par = {name: np.array(values, dtype=float) for name, values in _DEFAULT_PAR.items()}
    for written, value in dict(given or {}).items():
        name = written.replace("_", ".")
        if name not in par:
            warn(f"`key_par` takes only {', '.join(par)}: {written!r} has no effect", ExtraWarning)
            continue
        values = read_vector(value, f"key_par[{written!r}]").values
        if len(values) != len(par[name]) or not np.isfinite(values).all():
            raise ValueError(f"`key_par[{written!r}]` must be {len(par[name])} finite numbers")
        if name.startswith("cex") and values[0] <= 0:
            raise ValueError(f"`key_par[{written!r}]` must be above 0")
        par[name] = values
    return par


def draw_key(
    ax: Axes, box: Box, values: Floats, scale: ColorScale, key: ColorKey, marks: list[Trace]
) -> None:
    """The colours and the distribution of the values."""
    size = font_size() * min(0.8, min(box.width, box.height) / _FULL_SIZE) * key.par["cex"][0]
    below, left, above, right = key.par["mar"] * size
    width, height = box.width - left - right, box.height - above - below
    if min(width, height) <= 0:
        raise ValueError("the margins in `key_par` leave no room for the key: raise `keysize`")
    inner = (box.left + left, box.top + above, width, height)
    panel = ax.inset_axes(inner, transform=ax.transData, gid="key")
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
    heights = canvas.round_ticks(0, tallest, 4) if tallest else np.empty(0)
    _set_ticks(panel.xaxis, canvas.round_ticks(low, high, 4), key.xtickfun, breaks)
    _set_ticks(panel.yaxis, heights, key.ytickfun, heights)
    panel.set(xlim=(low, high), ylim=(0, 1.05 * tallest or 1))
    _letter(panel, key, size)


def _letter(panel: Axes, key: ColorKey, size: float) -> None:
    main, lab, axis = (size * key.par[f"cex.{part}"][0] for part in ("main", "lab", "axis"))
    to_titles, to_ticks, _ = key.par["mgp"] * size
    between = max(to_titles - to_ticks - axis, 0)
    panel.tick_params(labelsize=axis, pad=to_ticks)
    panel.set_title(key.title, size=main, weight="bold", pad=3, **AS_TYPED)
    panel.set_xlabel(key.xlab, size=lab, labelpad=between, **AS_TYPED)
    panel.set_ylabel(key.ylab, size=lab, labelpad=between, **AS_TYPED)


def _set_ticks(axis: Axis, usual: Floats, function: TickFunction | None, given: Floats) -> None:
    """`function` returns what R's ``axis`` takes: "at", "labels" and "tick"."""
    chosen = {} if function is None else function(given.copy())
    if not isinstance(chosen, Mapping) or chosen.keys() - {"at", "labels", "tick"}:
        raise TypeError('a tick function must return a dict of "at", "labels" or "tick"')
    at = read_vector(chosen["at"], "at").values if "at" in chosen else usual
    labels = chosen.get("labels", True)
    axis.set_ticks(at)
    if labels is not True:
        texts = [""] * len(at) if labels is False else label_texts(labels, len(at), "labels")
        axis.set_ticklabels(texts, **AS_TYPED)
    axis.set_tick_params(length=2 if chosen.get("tick", True) else 0)


def _density(values: Floats, low: float, high: float, adjust: float) -> tuple[Floats, Floats]:
    """A Gaussian kernel density, with Silverman's rule of thumb for the bandwidth."""
    quartiles = np.percentile(values, [25, 75])
    spread = min(values.std(ddof=1), np.ptp(quartiles) / 1.34) or values.std(ddof=1) or 1
    bandwidth = adjust * 0.9 * spread * len(values) ** -0.2
    heights, edges = np.histogram(values, _DENSITY_POINTS, (low, high), density=True)
    in_bins = min(bandwidth / (edges[1] - edges[0]), _DENSITY_POINTS)
    return (edges[:-1] + edges[1:]) / 2, gaussian_filter1d(heights, in_bins, mode="constant")
