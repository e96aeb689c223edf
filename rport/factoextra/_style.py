"""The arguments that all the plots share, which R hands to ``ggpar``: palettes, titles, theme."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from mizani.palettes import brewer_pal

from rport._core.arguments import as_float, choice
from rport.graphics.canvas import read_limits
from rport.graphics.colors import color_ramp, colors, hue_palette
from rport.graphics.labels import label_text, literal

STEELBLUE = "steelblue"

# The journal palettes that factoextra's users ask for by these names.
_JOURNALS = {
    "jco": "0073C2 EFC000 868686 CD534C 7AA6DC 003C67 8F7700 3B3B3B A73030 4A6990",
    "npg": "E64B35 4DBBD5 00A087 3C5488 F39B7F 8491B4 91D1C2 DC0000 7E6148 B09C85",
    "aaas": "3B4992 EE0000 008B45 631879 008280 BB0021 5F559B A20056 808180 1B1919",
    "lancet": "00468B ED0000 42B540 0099B4 925E9F FDAF91 AD002A ADB6B6 1B1919",
}
_BREWER: dict[Any, str] = {
    "qual": "Accent Dark2 Paired Pastel1 Pastel2 Set1 Set2 Set3",
    "div": "BrBG PiYG PRGn PuOr RdBu RdGy RdYlBu RdYlGn Spectral",
    "seq": "Blues BuGn BuPu GnBu Greens Greys Oranges OrRd PuBu PuBuGn PuRd Purples RdPu Reds "
    "YlGn YlGnBu YlOrBr YlOrRd",
}
_TITLES = {
    "main": "title",
    "title": "title",
    "submain": "subtitle",
    "subtitle": "subtitle",
    "caption": "caption",
    "xlab": "x",
    "ylab": "y",
}
_OTHERS = ("ggtheme", "legend", "legend_title", "xlim", "ylim")
_KEYED = ("color", "fill", "shape", "alpha")
_MOST_KEYS = 30  # A longer legend would leave no room for the plot.


def finish(
    plot: p9.ggplot,
    parts: list[Any],
    style: dict[str, Any],
    titles: dict[str, Any],
    theme: p9.theme,
    size: tuple[float, float] = (7, 5),
    tweaks: dict[str, Any] | None = None,
    coord: Any = p9.coord_cartesian,
) -> p9.ggplot:
    """Add `parts`, then titles, theme and limits, where the user's `style` outranks the rest.

    A style of None is one not given, and a title of False is hidden.
    """
    if unknown := style.keys() - {*_TITLES, *_OTHERS}:
        raise TypeError(
            f"unexpected argument `{min(unknown)}`: for more than titles, limits, `legend` and "
            "`ggtheme`, add plotnine's own parts to the plot, as in `+ theme(...)`"
        )
    style = {name: value for name, value in style.items() if value is not None}
    titles = titles | {_TITLES[name]: style[name] for name in _TITLES if name in style}
    legend = style.get("legend_title", {})
    if not isinstance(legend, Mapping):
        legend = dict.fromkeys(titles.keys() & _KEYED, legend)
    for name, text in legend.items():
        titles[choice("color" if name == "colour" else name, "legend_title", _KEYED)] = text
    texts = {name: "" if text is False else as_typed(text) for name, text in titles.items()}
    limits = {name: read_limits(style.get(name), name) for name in ("xlim", "ylim")}
    settings = {"plot_title": p9.element_text(ha="left", ma="left"), **(tweaks or {})}
    if "legend" in style:
        places = ("top", "bottom", "left", "right", "none")
        settings["legend_position"] = choice(style["legend"], "legend", places)
    theme = style.get("ggtheme", theme)
    theme = theme() if isinstance(theme, type) else theme
    if not isinstance(theme, p9.theme):
        raise TypeError(f"`ggtheme` must be a plotnine theme, not a {type(theme).__name__}")
    if theme.getp("figure_size") in (None, p9.options.figure_size) and _size_is_unchosen():
        settings["figure_size"] = size
    plot += [*parts, p9.labs(**texts), coord(**limits)]
    return plot + [theme, p9.theme(**settings)]  # noqa: RUF005


def as_typed(text: Any) -> str:
    """Text for a title, a legend or a tick, where matplotlib would read ``$`` as mathematics."""
    return literal(label_text(text))


def palette_colors(palette: Any, n: int, name: str = "palette") -> list[str]:
    """Colours for n groups: ggplot2's hues, a palette by name, one colour or a list."""
    if palette is None or (isinstance(palette, str) and palette in ("default", "hue")):
        return hue_palette(n)
    if isinstance(palette, str) and (named := _named(palette, n)):
        return named[:n] if len(named) >= n else color_ramp(named, n)
    given = colors(palette, name)
    if 1 < len(given) < n:
        raise ValueError(f"`{name}` has {len(given)} colours for {n} groups")
    return (given * n)[:n]


def gradient_colors(palette: Any, name: str) -> list[str]:
    """The stops of a colour gradient, by a palette's name or as a list."""
    stops = (isinstance(palette, str) and _named(palette, 9)) or colors(palette, name)
    if len(stops) < 2:
        raise ValueError(f"`{name}` must have two or more colours")
    return stops


def group_scales(
    levels: pd.Index, palette: Any, aesthetics: Sequence[str] = ("color", "fill")
) -> list[Any]:
    """Scales that give each group its colour or its shape, and share one legend."""
    shades = palette_colors(palette, len(levels))
    shapes = np.resize(list("o^sDvPX*<>ph"), len(levels)).tolist()
    key: dict[str, Any] = {"limits": list(levels), "labels": [as_typed(each) for each in levels]}
    if len(levels) > _MOST_KEYS:
        key["guide"] = None
    made: dict[str, Any] = {
        "color": (p9.scale_color_manual, shades),
        "fill": (p9.scale_fill_manual, shades),
        "shape": (p9.scale_shape_manual, shapes),
    }
    scales = []
    for kind, values in map(made.__getitem__, aesthetics):
        scales.append(scale := kind(values=values, **key))
        # plotnine's own palette is a closure, which cannot pickle.
        scale.palette = partial(_all_of, values)
    return scales


def counting_axis(count: int) -> Any:
    """An x axis for the categories 1 to `count`, with at most 20 of them written."""
    step = -(-count // 20)
    breaks: list[Any] = list(range(step, count + 1, step))
    return p9.scale_x_discrete(breaks=breaks)


def read_geoms(value: Any, name: str, choices: Sequence[str]) -> set[str]:
    """One of `choices`, or several."""
    listed = value if pd.api.types.is_list_like(value) else [value]
    return {choice(each, name, choices) for each in listed}


def share(value: Any, name: str) -> float:
    """A number from 0 to 1."""
    if not 0 <= (given := as_float(value, name)) <= 1:
        raise ValueError(f"`{name}` must lie between 0 and 1, not {value}")
    return given


def rounded(value: float, digits: int) -> str:
    """R's ``paste(round(value, digits))``."""
    return label_text(round(float(value), digits) + 0.0)


def _all_of(values: list[str], count: int) -> list[str]:
    return values


def _named(palette: str, n: int) -> list[str] | None:
    if palette in _JOURNALS:
        return ["#" + code for code in _JOURNALS[palette].split()]
    if palette in ("grey", "gray") and n > 1:
        return color_ramp(["#333333", "#CCCCCC"], n)
    for kind, names in _BREWER.items():
        if palette in names.split():
            shades = brewer_pal(kind, palette)
            return colors(shades(max(3, min(n, shades.bpal.max_colors))))
    return None


def _size_is_unchosen() -> bool:
    return tuple(p9.options.figure_size) == (6.4, 4.8)
