"""ggpubr's arguments for a plot's lettering, such as ``font.x = c(14, "bold", "red")``."""

from collections.abc import Mapping
from typing import Any

import plotnine as p9

from rport._core.arguments import as_float, choice
from rport.factoextra._help import FONT_ELEMENTS
from rport.graphics.colors import color
from rport.graphics.style import font_face, positive, several

_FACES = ("plain", "bold", "italic", "bold.italic")


def lettering(style: Mapping[str, Any]) -> p9.theme:
    """The theme for those of `style`'s settings that concern the text."""
    looks: dict[str, dict[str, Any]] = {}
    for name, elements in FONT_ELEMENTS.items():
        for element in elements if name in style else ():
            looks.setdefault(element, {}).update(_read_font(style[name], name))
    for side in "xy":
        if (name := f"{side}tickslab_rt") in style:
            angle = as_float(style[name], name)
            look = looks.setdefault(f"axis_text_{side}", {})
            look["rotation"] = angle
            if side == "x":
                look["ha"] = tick_alignment(angle)
    if "font_family" in style:
        looks["text"] = {"family": style["font_family"]}
    settings: dict[str, Any] = {name: p9.element_text(**look) for name, look in looks.items()}
    return p9.theme(**settings)


def tick_alignment(angle: float) -> Any:
    """Which end of a turned label stands at its tick on the x axis."""
    return "center" if angle == 0 else "right" if angle > 0 else "left"


def _read_font(font: Any, name: str) -> dict[str, Any]:
    """A size, a face and a colour: any of them, in any order, or in a dict."""
    if isinstance(font, Mapping):
        for key in font:
            choice(key, name, ("size", "face", "color", "colour"))
        font = font.values()
    look: dict[str, Any] = {}
    for part in several(font, name):
        if part in _FACES:
            look["weight"], look["style"] = font_face(_FACES.index(part) + 1, name)
        elif not isinstance(part, str):
            look["size"] = positive(part, name)
        elif part.replace(".", "", 1).isdecimal():  # R's `c` has made text of the number.
            look["size"] = positive(float(part), name)
        else:
            look["color"] = color(part, name)
    return look
