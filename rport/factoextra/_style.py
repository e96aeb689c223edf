"""The arguments that all the plots share, which R hands to ``ggpar``: groups, titles, theme."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core.arguments import as_float, choice
from rport.factoextra._fonts import lettering
from rport.factoextra._help import STYLE_KEYWORDS
from rport.factoextra._palettes import gradient_colors, palette_colors
from rport.factoextra._plotnine import figure_size, manual_scale
from rport.graphics.canvas import read_limits
from rport.graphics.colors import color, colors, hue_palette, is_brewer, is_one_color
from rport.graphics.labels import label_text, literal

STEELBLUE = "steelblue"
PAPER = {"plot_background": p9.element_rect(fill="white", color="white")}
"""For `tweaks`: plotnine's minimal theme would leave the page transparent."""

_TITLES = {
    "main": "title",
    "title": "title",
    "submain": "subtitle",
    "subtitle": "subtitle",
    "caption": "caption",
    "xlab": "x",
    "ylab": "y",
}
_KEYED = ("color", "fill", "shape", "alpha", "size")
_SHAPES = list("o^sDvPX*<>ph")
_PLOTNINE_SIZE = (6.4, 4.8)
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
    if unknown := style.keys() - set(STYLE_KEYWORDS):
        raise TypeError(
            f"unexpected argument `{min(unknown)}`: write in full a name that R lets you shorten, "
            "such as `fill_ind` for `fill`; for other looks, add plotnine's own parts to the "
            "plot, as in `+ theme(...)`"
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
    if _size_is_unchosen(theme):
        settings["figure_size"] = size
    plot += [*parts, p9.labs(**texts), coord(**limits)]
    return plot + theme + p9.theme(**settings) + lettering(style)


def as_typed(text: Any) -> str:
    """Text for a title, a legend or a tick, where matplotlib would read ``$`` as mathematics."""
    return literal(label_text(text))


def group_scales(
    levels: pd.Index, palette: Any, aesthetics: Sequence[str] = ("color", "fill")
) -> list[Any]:
    """Scales that give each group its colour or its shape, and share one legend."""
    shades = palette_colors(palette, levels)
    return [
        group_scale(name, levels, _SHAPES if name == "shape" else shades) for name in aesthetics
    ]


def group_scale(aesthetic: str, levels: pd.Index, looks: list[str]) -> Any:
    """The scale that gives the groups these colours or markers."""
    settings: dict[str, Any] = {"levels": list(levels), "labels": _keys}
    if len(levels) > _MOST_KEYS:
        settings["guide"] = None
    values = partial(_shapes, markers=looks) if aesthetic == "shape" else partial(_all_of, looks)
    return manual_scale(getattr(p9, f"scale_{aesthetic}_manual"), values, **settings)


def gradient_scale(aesthetic: str, palette: Any = None) -> Any:
    """The scale of a "color" or "fill" that shows numbers."""
    scale = p9.scale_color_gradientn if aesthetic == "color" else p9.scale_fill_gradientn
    return scale(colors=gradient_colors(palette, "gradient_cols"))


def bar_colors(value: Any, name: str, count: int) -> list[str]:
    """A colour for each bar, from one colour, a Brewer palette, or a vector that is recycled."""
    if isinstance(value, str) and is_brewer(value):
        return palette_colors(value, pd.RangeIndex(count), name)
    return np.resize(
        [color(value, name)] if is_one_color(value) else colors(value, name), count
    ).tolist()


def counting_axis(count: int) -> Any:
    """An x axis for the categories 1 to `count`, with at most 20 of them written."""
    step = -(-count // 20)
    breaks: list[Any] = list(range(step, count + 1, step))
    return p9.scale_x_discrete(breaks=breaks)


def read_geoms(value: Any, name: str, choices: Sequence[str]) -> set[str]:
    """One of `choices`, or several."""
    listed = value if pd.api.types.is_list_like(value) else [value]
    return {choice(given, name, choices) for given in listed}


def share(value: Any, name: str) -> float:
    """A number from 0 to 1."""
    if not 0 <= (given := as_float(value, name)) <= 1:
        raise ValueError(f"`{name}` must lie between 0 and 1, not {value}")
    return given


def rounded(value: float, digits: int) -> str:
    """R's ``paste(round(value, digits))``."""
    return label_text(round(float(value), digits) + 0.0)


def _keys(levels: Sequence[Any]) -> list[str]:
    return [as_typed(level) for level in levels]


def _all_of(shades: list[str], count: int) -> list[str]:
    """A plot's own colours, and unused ones for the groups of added layers. Pickles name this."""
    spare = [shade for shade in hue_palette(count) if shade not in shades]
    return shades + spare[::-1][: max(count - len(shades), 0)]


def _shapes(count: int, markers: Sequence[str] = _SHAPES) -> list[str]:
    return np.resize(markers, count).tolist()


def _size_is_unchosen(theme: p9.theme) -> bool:
    is_default = tuple(p9.options.figure_size) == _PLOTNINE_SIZE
    return is_default and figure_size(theme) in (None, p9.options.figure_size)
