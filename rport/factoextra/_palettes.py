"""ggpubr's `palette`: colours for groups and for gradients, by name or as a list."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import RefusedError
from rport._core.labels import names_of
from rport.base.categorical import NA_LEVEL
from rport.graphics.colors import (
    BREWER_PALETTES,
    brewer_pal,
    color_ramp,
    colors,
    hue_palette,
    is_brewer,
)
from rport.graphics.labels import label_text

# The palettes that ggpubr takes by name are ggsci's (Nan Xiao), after the figures of journals, of
# genome browsers, of D3.js, of the University of Chicago, and of films and cartoons. The codes are
# what ggsci's `pal_npg()(n)` and the like return.
_GGSCI = {
    "npg": "E64B35 4DBBD5 00A087 3C5488 F39B7F 8491B4 91D1C2 DC0000 7E6148 B09C85",
    "aaas": "3B4992 EE0000 008B45 631879 008280 BB0021 5F559B A20056 808180 1B1919",
    "nejm": "BC3C29 0072B5 E18727 20854E 7876B1 6F99AD FFDC91 EE4C97",
    "lancet": "00468B ED0000 42B540 0099B4 925E9F FDAF91 AD002A ADB6B6 1B1919",
    "jama": "374E55 DF8F44 00A1D5 B24745 79AF97 6A6599 80796B",
    "jco": "0073C2 EFC000 868686 CD534C 7AA6DC 003C67 8F7700 3B3B3B A73030 4A6990",
    "ucscgb": "FF0000 FF9900 FFCC00 00FF00 6699FF CC33FF 99991E 999999 FF00CC CC0000 "
    "FFCCCC FFFF00 CCFF00 358000 0000CC 99CCFF 00FFFF CCFFFF 9900CC CC99FF "
    "996600 666600 666666 CCCCCC 79CC3D CCCC99",
    "d3": "1F77B4 FF7F0E 2CA02C D62728 9467BD 8C564B E377C2 7F7F7F BCBD22 17BECF",
    "locuszoom": "D43F3A EEA236 5CB85C 46B8DA 357EBD 9632B8 B8B8B8",
    "igv": "5050FF CE3D32 749B58 F0E685 466983 BA6338 5DB1DD 802268 6BD76B D595A7 "
    "924822 837B8D C75127 D58F5C 7A65A5 E4AF69 3B1B53 CDDEB7 612A79 AE1F63 "
    "E7C76F 5A655E CC9900 99CC00 A9A9A9 CC9900 99CC00 33CC00 00CC33 00CC99 "
    "0099CC 0A47FF 4775FF FFC20A FFD147 990033 991A00 996600 809900 339900 "
    "00991A 009966 008099 003399 1A0099 660099 990080 D60047 FF1463 00D68F "
    "14FFB1",
    "uchicago": "800000 767676 FFA319 8A9045 155F83 C16622 8F3931 58593F 350E20",
    "startrek": "CC0C00 5C88DA 84BD00 FFCD00 7C878E 00B5E2 00AF66",
    "tron": "FF410D 6EE2FF F7C530 95CC5E D0DFE6 F79D1E 748AA6",
    "futurama": "FF6F00 C71000 008EA0 8A4198 5A9599 FF6348 84D7E1 FF95A8 3D3B25 ADE2D0 "
    "1A5354 3F4041",
    "rickandmorty": "FAFD7C 82491E 24325F B7E4F9 FB6467 526E2D E762D7 E89242 FAE48B A6EEE6 "
    "917C5D 69C8EC",
    "simpsons": "FED439 709AE1 8A9197 D2AF81 FD7446 D5E4A2 197EC0 F05C3B 46732E 71D0F5 "
    "370335 075149 C80813 91331F 1A9993 FD8CC1",
}
_GRADIENT_STOPS = 3  # As `layer_data` shows for R's plots, whatever the palette's length.
_BLUES = ("#132B43", "#56B1F7")  # The defaults of ?scale_colour_gradient.
_MISSING = "#7F7F7F"  # ggplot2's grey50.
_GREYS, _GAMMA = (0.8, 0.2), 2.2  # From light to dark, in the steps of R's `grey.colors`.


def palette_colors(palette: Any, groups: pd.Index, name: str = "palette") -> list[str]:
    """A colour for each group: ggplot2's hues, a palette by name, one colour, or one for each."""
    n = len(groups)
    if n > 1 and groups[-1] == NA_LEVEL:
        return [*palette_colors(palette, groups[:-1], name), _MISSING]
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
    """A gradient's stops: ggplot2's, a palette by name, or a list. One colour follows white."""
    if palette is None:
        return list(_BLUES)
    named = _named(palette, _GRADIENT_STOPS) if isinstance(palette, str) else None
    stops = named[:_GRADIENT_STOPS] if named else colors(palette, name)
    return stops if len(stops) > 1 else ["#FFFFFF", *stops]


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
    if palette in _GGSCI:
        return ["#" + code for code in _GGSCI[palette].split()]
    if palette in ("grey", "gray") and n > 1:
        darkest, lightest = np.power(_GREYS, _GAMMA)
        levels = np.linspace(darkest, lightest, n) ** (1 / _GAMMA)
        return colors([(level,) * 3 for level in levels])
    if is_brewer(palette):
        _, most = BREWER_PALETTES[palette]
        return list(map(str, brewer_pal(max(3, min(n, most)), palette)))
    return None
