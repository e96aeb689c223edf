"""R's graphical parameters that any plot takes: its box, its axes, and the look of their text."""

from collections.abc import Container, Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.text import Text

from rport._core.arguments import as_int, choice
from rport.graphics import canvas
from rport.graphics.colors import color
from rport.graphics.lettering import font_size
from rport.graphics.style import font_face, positive

_TEXTS = ("main", "sub", "lab", "axis")
PAR_KEYWORDS = (
    *("las", "bty", "xaxt", "yaxt"),
    *(f"{look}_{part}" for look in ("cex", "col", "font") for part in _TEXTS),
)

# As ?par says, the box resembles the character.
_BOXES = {
    "o": ("left", "bottom", "right", "top"),
    "l": ("left", "bottom"),
    "7": ("right", "top"),
    "c": ("left", "bottom", "top"),
    "[": ("left", "bottom", "top"),
    "u": ("left", "bottom", "right"),
    "]": ("bottom", "right", "top"),
    "n": (),
}
_UPRIGHT = {"x": (2, 3), "y": (0, 3)}  # The values of `las` that turn an axis' labels.


def take_par(arguments: dict[str, Any], own: Container[str] = ()) -> dict[str, Any]:
    """Remove the graphical parameters from `arguments`, but for a picture's `own`."""
    names = [name for name in PAR_KEYWORDS if name in arguments and name not in own]
    return {name: arguments.pop(name) for name in names}


def apply_par(ax: Axes, par: Mapping[str, Any]) -> Axes:
    """Restyle a finished plot. A parameter of None is one not given."""
    if unknown := par.keys() - set(PAR_KEYWORDS):
        raise TypeError(f"unexpected argument `{min(unknown)}`")
    par = {name: value for name, value in par.items() if value is not None}
    if not par:
        return ax
    if "bty" in par:
        sides = _BOXES[choice(str(par["bty"]).lower(), "bty", tuple(_BOXES))]
        axis_lines = [side for side in ("left", "bottom") if ax.spines[side].get_visible()]
        canvas.keep_spines(ax, *sides, *axis_lines)
    for side, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        if choice(par.get(f"{side}axt", "s"), f"{side}axt", ("s", "n")) == "n":
            axis.set_ticks([])
        if "las" in par and as_int(par["las"], "las", 0, 3) in _UPRIGHT[side]:
            axis.set_tick_params(labelrotation=90)
    for part in _TEXTS:
        if look := _look(par, part):
            for text in _texts(ax, part):
                text.set(**look)
    return ax


def _look(par: Mapping[str, Any], part: str) -> dict[str, Any]:
    look: dict[str, Any] = {}
    if (name := f"cex_{part}") in par:
        look["size"] = font_size() * positive(par[name], name)
    if (name := f"col_{part}") in par:
        look["color"] = color(par[name], name)
    if (name := f"font_{part}") in par:
        look["weight"], look["style"] = font_face(par[name], name)
    return look


def _texts(ax: Axes, part: str) -> list[Text]:
    if part == "main":
        return [ax.title]
    if part == "lab":
        return [ax.xaxis.label, ax.yaxis.label]
    if part == "sub":  # `canvas.titles` hangs it under the x axis' title.
        return [text for text in ax.texts if getattr(text, "xycoords", None) is ax.xaxis.label]
    return [*ax.get_xticklabels(), *ax.get_yticklabels()]
