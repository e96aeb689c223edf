"""The colours of a heat map's cells and annotations, as data.

The palettes are ColorBrewer's (Cynthia Brewer, Mark Harrower and Penn State; Apache 2.0).
"""

from collections.abc import Mapping
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.colors import Colormap

from rport._core.errors import R_FAILS, RefusedError, depart
from rport._core.inputs import Matrix, read_vector
from rport._core.types import Floats, Ints
from rport.base.factor import as_factor
from rport.graphics.colors import color, color_ramp, colors, hcl, is_brewer
from rport.graphics.labels import label_text

# pheatmap's defaults, written out so that drawing them need not import the Brewer palettes.
_BLUE_TO_RED = ("#4575B4", "#91BFDB", "#E0F3F8", "#FFFFBF", "#FEE090", "#FC8D59", "#D73027")
_SEQUENTIAL = (
    ("#EDF8FB", "#B2E2E2", "#66C2A4", "#2CA25F"),
    ("#EDF8FB", "#B3CDE3", "#8C96C6", "#8856A7"),
    ("#F0F9E8", "#BAE4BC", "#7BCCC4", "#43A2CA"),
    ("#EDF8E9", "#BAE4B3", "#74C476", "#31A354"),
    ("#F7F7F7", "#CCCCCC", "#969696", "#636363"),
    ("#FEEDDE", "#FDBE85", "#FD8D3C", "#E6550D"),
    ("#FEF0D9", "#FDCC8A", "#FC8D59", "#E34A33"),
)


class ColorScale(NamedTuple):
    """Interval i runs from ``breaks[i]``, which it leaves out, to ``breaks[i + 1]``."""

    breaks: Floats
    palette: list[str]

    def codes(self, values: Floats) -> Ints:
        """Each value's place in `palette`, or -1 for NA."""
        places = (np.searchsorted(self.breaks, values) - 1).clip(0, len(self.palette) - 1)
        return np.where(np.isnan(values), -1, places)


class Track(NamedTuple):
    """One annotation. It has `levels`, one for each colour, or else a `span` of numbers."""

    name: str
    codes: Ints  # Each row's or column's place in `palette`, or -1 for NA.
    palette: list[str]
    levels: list[str] | None
    span: tuple[float, float] | None


def cell_scale(mat: Matrix, palette: Any, breaks: Any, centred: bool) -> ColorScale:
    """Check `color` and `breaks`. The default breaks are even, and symmetric if `centred`."""
    count = 100 if breaks is None else max(np.size(breaks) - 1, 1)
    if callable(palette) or is_brewer(palette):
        palette = blended(palette, count)
    codes = color_ramp(_BLUE_TO_RED, 100) if palette is None else colors(palette, "color")
    if breaks is not None:
        edges = np.sort(read_vector(breaks, "breaks").values)
        if len(edges) < 2 or not np.isfinite(edges).all() or not np.diff(edges).all():
            raise ValueError("`breaks` must be two or more finite numbers, all different")
        if len(edges) > len(codes) + 1:
            raise RefusedError(
                f"{len(edges)} `breaks` need {len(edges) - 1} colours, but `color` has "
                f"{len(codes)} (R would draw the highest values as missing)"
            )
        return ColorScale(edges, codes[: len(edges)])  # A spare colour marks values past the end.
    if np.isinf(mat.values).any():
        i, j = np.argwhere(np.isinf(mat.values))[0]
        raise ValueError(f"`mat` is infinite in {mat.row(i)}, {mat.column(j)}: give `breaks`")
    low, high = np.fmin.reduce(mat.values, None), np.fmax.reduce(mat.values, None)
    if centred:
        low, high = -max(-low, high), max(-low, high)
    if float(high) - float(low) == np.inf:
        raise ValueError("the range of `mat` overflows: change its unit")
    edges = np.linspace(low, high, len(codes) + 1)
    if not (np.diff(edges) > 0).all():
        raise ValueError("the values of `mat` are all equal or missing: give `breaks`")
    return ColorScale(edges, codes)


def blended(palette: Any, count: int) -> list[str]:
    """`count` colours from a Brewer name, a matplotlib colour map, or a function of the count."""
    if is_brewer(palette):
        return color_ramp(palette, count)
    is_map = isinstance(palette, Colormap)
    return colors(palette(np.linspace(0, 1, count) if is_map else count))


def annotation_tracks(columns: list[pd.Series], chosen: Any, drop_levels: bool) -> list[Track]:
    """Colour each annotation, as `chosen` says or else with colours that no other one has."""
    chosen = {} if chosen is None else chosen
    if not isinstance(chosen, Mapping):
        raise TypeError("`annotation_colors` must be a dict with an entry for each annotation")
    chosen = {label_text(name): entry for name, entry in chosen.items()}
    names = [label_text(column.name) for column in columns]
    groups = [_groups(column, drop_levels) for column in columns]
    # A row and a column annotation of one name, as on a correlation matrix, share their colours.
    pairs = dict.fromkeys(
        (name, label_text(level))
        for name, group in zip(names, groups, strict=True)
        if group is not None and name not in chosen
        for level in group.categories
    )
    hues = dict(zip(pairs, _distinct_colors(len(pairs)), strict=True))
    ramps = cycle(_SEQUENTIAL)
    tracks = []
    for name, column, group in zip(names, columns, groups, strict=True):
        where = f"annotation_colors[{name!r}]"
        if group is None:
            stops = colors(chosen[name], where) if name in chosen else list(next(ramps))
            tracks.append(_continuous(name, column, stops * 2 if len(stops) == 1 else stops))
            continue
        if name in chosen and not is_brewer(chosen[name]):
            tracks.append(_by_level(name, group, chosen[name], where))
            continue
        levels = [label_text(level) for level in group.categories]
        if name in chosen:
            palette = _brewer_colors(chosen[name], len(levels))
        else:
            palette = [hues[name, level] for level in levels]
        tracks.append(Track(name, group.codes.astype(np.int64), palette, levels, None))
    return tracks


def _groups(column: pd.Series, drop_levels: bool) -> pd.Categorical | None:
    """None for numbers, which R shades on a continuous scale even if they are cluster labels."""
    column = column.infer_objects()
    if column.dtype.kind in "fiu":
        return None
    if column.dtype.kind == "b":
        depart("R cannot colour a logical annotation", R_FAILS)
    groups = as_factor(column, label_text(column.name))
    return groups.remove_unused_categories() if drop_levels else groups


def _distinct_colors(count: int) -> list[str]:
    """R's hues, in an order that sets neighbouring levels far apart."""
    golden_ratio = (np.sqrt(5) - 1) / 2
    rank = np.argsort(np.argsort(np.arange(count) * golden_ratio % 1))
    return hcl(15 + rank * 360 / max(count, 1), 100, 75)


def _continuous(name: str, column: pd.Series, stops: list[str]) -> Track:
    values = read_vector(column.to_numpy(), name).values
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not np.isfinite([low, high]).all():
        raise ValueError(f"the annotation {name!r} has an infinite value, or no value at all")
    scale = ColorScale(np.linspace(low, high, 101), color_ramp(stops, 100))
    middle = len(scale.palette) // 2 - 1  # Where R's `cut` puts a constant.
    codes = scale.codes(values) if low < high else np.where(np.isnan(values), -1, middle)
    return Track(name, codes, scale.palette, None, (low, high))


def _brewer_colors(name: str, count: int) -> list[str]:
    palette = colors(name)
    return palette[:count] if count <= len(palette) else color_ramp(palette, count)


def _by_level(name: str, group: pd.Categorical, chosen: Any, where: str) -> Track:
    """As in R, the legend lists all the chosen colours in their own order, even unused ones."""
    if not hasattr(chosen, "items"):
        raise TypeError(f"`{where}` must be a dict from each level to its colour, or a Brewer name")
    palette = {label_text(level): color(value, where) for level, value in chosen.items()}
    group = group.remove_unused_categories()
    levels = [label_text(level) for level in group.categories]
    for level in levels:
        if level not in palette:
            raise ValueError(f"`{where}` has no colour for the level {level!r}")
    places = np.append(pd.Index(list(palette)).get_indexer(levels), -1)  # The last is for NA.
    return Track(name, places[group.codes], list(palette.values()), list(palette), None)
