"""ggpubr's `palette`: colours for groups and for gradients, by name or as a list."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from mizani.palettes import brewer_pal

from rport._core.errors import RefusedError
from rport._core.labels import names_of
from rport.graphics.colors import color_ramp, colors, hue_palette
from rport.graphics.labels import label_text

_BREWER: dict[Any, str] = {
    "qual": "Accent Dark2 Paired Pastel1 Pastel2 Set1 Set2 Set3",
    "div": "BrBG PiYG PRGn PuOr RdBu RdGy RdYlBu RdYlGn Spectral",
    "seq": "Blues BuGn BuPu GnBu Greens Greys Oranges OrRd PuBu PuBuGn PuRd Purples RdPu Reds "
    "YlGn YlGnBu YlOrBr YlOrRd",
}
# These are ggsci's palettes (Nan Xiao), after the figures of the Journal of Clinical Oncology,
# Nature Publishing Group, the AAAS's Science and The Lancet.
_JOURNALS = {
    "jco": "0073C2 EFC000 868686 CD534C 7AA6DC 003C67 8F7700 3B3B3B A73030 4A6990",
    "npg": "E64B35 4DBBD5 00A087 3C5488 F39B7F 8491B4 91D1C2 DC0000 7E6148 B09C85",
    "aaas": "3B4992 EE0000 008B45 631879 008280 BB0021 5F559B A20056 808180 1B1919",
    "lancet": "00468B ED0000 42B540 0099B4 925E9F FDAF91 AD002A ADB6B6 1B1919",
}
_GRADIENT_STOPS = 9


def palette_colors(palette: Any, groups: pd.Index, name: str = "palette") -> list[str]:
    """A colour for each group: ggplot2's hues, a palette by name, one colour, or one for each."""
    n = len(groups)
    if palette is None or (isinstance(palette, str) and palette in ("default", "hue")):
        return hue_palette(n)
    if isinstance(palette, str) and (named := _named(palette, n)):
        return named[:n] if len(named) >= n else color_ramp(named, n)
    if isinstance(palette, (Mapping, pd.Series)):
        palette = _by_group(palette, groups, name)
    given = colors(palette, name)
    if 1 < len(given) < n:
        raise ValueError(f"`{name}` has {len(given)} colours for {n} groups")
    return (given * n)[:n]


def gradient_colors(palette: Any, name: str) -> list[str]:
    """The stops of a colour gradient, by a palette's name or as a list."""
    named = _named(palette, _GRADIENT_STOPS) if isinstance(palette, str) else None
    stops = named or colors(palette, name)
    if len(stops) < 2:
        raise ValueError(f"`{name}` must have two or more colours")
    return stops


def _by_group(palette: Mapping[Any, Any] | pd.Series, groups: pd.Index, name: str) -> list[Any]:
    """Labelled colours in the groups' order. As in R, the name "1" serves for the group 1."""
    by_name = {label_text(label): shade for label, shade in palette.items()}
    wanted = [label_text(group) for group in groups]
    is_unlabelled = isinstance(palette, pd.Series) and names_of(palette.index) is None
    if is_unlabelled or by_name.keys().isdisjoint(wanted):
        return [shade for _, shade in palette.items()]
    if len(by_name) < len(palette):
        raise RefusedError(f"`{name}` names a group more than once: give each group one colour")
    if missing := [group for group in wanted if group not in by_name]:
        raise RefusedError(f"`{name}` has colours by group, but none for the group {missing[0]}")
    return [by_name[group] for group in wanted]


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
