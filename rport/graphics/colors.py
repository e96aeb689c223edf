"""R's ways to name a colour, turned into the hex codes that any plotting library takes.

The names in ``x11_colors.json`` are those of the X Window System's ``rgb.txt`` (X.Org
Foundation, MIT licence), which R uses too. Five of them differ from CSS: green, gray, grey,
maroon and purple. The Brewer palettes are ColorBrewer's (Cynthia Brewer, Mark Harrower and The
Pennsylvania State University; Apache 2.0; colorbrewer2.org), as mizani holds them.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._core.arguments import as_int
from rport._core.errors import warn
from rport._core.registry import r_function
from rport._core.types import Floats, VectorLike

Color: TypeAlias = str | float | tuple[float, ...] | None
"""One of R's colour names, a hex code, a palette number, or red, green and blue from 0 to 1."""

Colors: TypeAlias = Color | VectorLike | pd.Categorical
"""One colour, several, or the name of a Brewer palette. A categorical gives one for each level."""

TRANSPARENT = "#FFFFFF00"
PALETTE = ("#000000", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")
_OLD_PALETTE = ("black", "red", "green3", "blue", "cyan", "magenta", "yellow", "gray")
_NAMED_PALETTES = {"default": PALETTE, "R4": PALETTE, "R3": _OLD_PALETTE}
_palette: list[str] = list(PALETTE)

# Each Brewer palette's kind, and the most colours that it has.
BREWER_PALETTES: dict[str, tuple[Literal["seq", "div", "qual"], int]] = {
    **dict.fromkeys(
        ("Blues", "BuGn", "BuPu", "GnBu", "Greens", "Greys", "Oranges", "OrRd", "PuBu"), ("seq", 9)
    ),
    **dict.fromkeys(
        ("PuBuGn", "PuRd", "Purples", "RdPu", "Reds", "YlGn", "YlGnBu", "YlOrBr", "YlOrRd"),
        ("seq", 9),
    ),
    **dict.fromkeys(
        ("BrBG", "PiYG", "PRGn", "PuOr", "RdBu", "RdGy", "RdYlBu", "RdYlGn", "Spectral"),
        ("div", 11),
    ),
    **dict.fromkeys(("Accent", "Dark2", "Pastel2", "Set2"), ("qual", 8)),
    **dict.fromkeys(("Pastel1", "Set1"), ("qual", 9)),
    **dict.fromkeys(("Paired", "Set3"), ("qual", 12)),
}
_FEWEST_BREWER_COLORS = 3

_HEX = re.compile("#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")


def color(value: Any, name: str = "col") -> str:
    """One colour as ``#RRGGBB`` or ``#RRGGBBAA``: a name, a hex code or a palette number.

    As in R, 0 and NA (None) are transparent, and numbers past its end go round the palette again.
    """
    if isinstance(value, str):
        text = value.replace(" ", "").lower()
        if text in _names():
            return _names()[text]
        if _HEX.fullmatch(text):
            return (text if len(text) > 5 else re.sub(r"\w", r"\g<0>\g<0>", text)).upper()
        if text.isdecimal():
            return color(int(text), name)
    elif isinstance(value, (tuple, list, np.ndarray)):  # As matplotlib and seaborn give them.
        if _is_rgb(value):
            return _hex(np.round(np.multiply([value], 255)).astype(np.uint8))[0]
    elif value is None or value is pd.NA:
        return TRANSPARENT
    elif isinstance(value, (Real, np.bool_)):
        if np.isnan(number := float(value)) or number == 0:
            return TRANSPARENT
        if 1 <= number < np.inf:
            return _palette[(int(number) - 1) % len(_palette)]
    raise ValueError(
        f"`{name}` has {value!r}, which is not a colour: give one of R's colour names, a hex code "
        "or a palette number; to colour by group, pass a categorical"
    )


def colors(values: Any, name: str = "col") -> list[str]:
    """One colour or many. A categorical takes the palette by level, as R's factors do.

    The name of a Brewer palette stands for all its colours.
    """
    if is_brewer(values):
        return brewer_pal(BREWER_PALETTES[values][1], values).tolist()
    if not pd.api.types.is_list_like(values):
        return [color(values, name)]
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        values = pd.Categorical(values).codes.astype(np.int64) + 1
    if len(values) == 0:
        raise ValueError(f"`{name}` is empty")
    listed = [tuple(value) if isinstance(value, (list, np.ndarray)) else value for value in values]
    codes, distinct = pd.factorize(pd.Series(listed, dtype=object))
    table = np.array([*(color(value, name) for value in distinct), TRANSPARENT])
    return table[codes].tolist()


def palette(value: Colors = None) -> NDArray[np.object_]:
    """Set the colours that the numbers 1, 2, 3, ... and the levels of a categorical stand for.

    R: ``palette(brewer.pal(4, "Dark2"))``. rport: ``r.palette(r.brewer_pal(4, "Dark2"))``.

    Parameters
    ----------
    value : vector or str, optional
        Two or more colours, the name of a Brewer palette, "default" (or "R4"), or "R3" for the
        colours of R before 4.0. Without it, the palette stays.

    Returns
    -------
    array of str
        The hex codes of the palette before the call.

    Notes
    -----
    The palette belongs to the process, not to a thread or a figure.

    Examples
    --------
    >>> import rport as r
    >>> before = r.palette(["navy", "gold"])
    >>> r.palette(before).tolist()
    ['#000080', '#FFD700']
    """
    before = np.array(_palette, dtype=object)
    if value is not None:
        is_named = isinstance(value, str) and value in _NAMED_PALETTES
        chosen = colors(_NAMED_PALETTES[str(value)] if is_named else value, "value")
        if len(chosen) < 2:
            raise ValueError(f"`value` must be two or more colours or a palette's name: {value!r}")
        _palette[:] = chosen
    return before


def color_names() -> list[str]:
    """R's ``colors()``: white, and then by name, with the shades of each by number."""
    names = [name for name, code in _names().items() if code != TRANSPARENT]
    return sorted(names, key=lambda name: (name != "white", name.rstrip("0123456789"), len(name)))


def is_one_color(value: Any) -> bool:
    """Whether `value` is no vector, or else matplotlib's red, green and blue from 0 to 1."""
    if not pd.api.types.is_list_like(value):
        return not is_brewer(value)
    return np.ndim(value) == 1 and _is_rgb(value)


def is_brewer(name: Any) -> bool:
    return isinstance(name, str) and name in BREWER_PALETTES


@r_function("RColorBrewer", "brewer.pal", general=True)
def brewer_pal(n: int, name: str) -> NDArray[np.object_]:
    """Return the colours of one of ColorBrewer's palettes.

    R: ``brewer.pal(9, "YlOrRd")``. rport: ``r.brewer_pal(9, "YlOrRd")``.

    Parameters
    ----------
    n : int
        The number of colours. A palette has from 3 to between 8 and 12. For any other number, the
        nearest is returned with a warning, as in R.
    name : str
        The palette, such as "Blues", "RdBu" or "Set2".

    Returns
    -------
    array of str
        The hex codes.

    References
    ----------
    Cynthia Brewer, Mark Harrower and The Pennsylvania State University, ColorBrewer.

    Examples
    --------
    >>> import rport as r
    >>> r.brewer_pal(3, "Set1").tolist()
    ['#E41A1C', '#377EB8', '#4DAF4A']
    """
    from mizani import palettes  # It takes a while to import.

    if not is_brewer(name):
        raise ValueError(f"`name` must be one of {', '.join(BREWER_PALETTES)}, not {name!r}")
    kind, most = BREWER_PALETTES[name]
    wanted = as_int(n, "n", 0)
    count = min(max(wanted, _FEWEST_BREWER_COLORS), most)
    if count != wanted:
        warn(f"{name} has {_FEWEST_BREWER_COLORS} to {most} colours, so it gives {count}, not {n}")
    return np.array(palettes.brewer_pal(kind, name)(count), dtype=object)


def color_ramp(stops: Sequence[Any], n: int) -> list[str]:
    """R's ``colorRampPalette(stops)(n)``: straight lines in RGB, rounded down."""
    ends = channels(colors(stops))[:, :3] / 255
    if len(ends) == 1:
        ends = np.repeat(ends, 2, axis=0)
    at = np.linspace(0, 1, n)
    knots = np.linspace(0, 1, len(ends))
    left = np.minimum(np.searchsorted(knots, at, side="right"), len(ends) - 1) - 1
    share = ((at - knots[left]) / (knots[left + 1] - knots[left]))[:, None]
    # Rounding down makes the last bit count, so this is the order of R's `approx`.
    mixed = np.where(share == 1, ends[left + 1], ends[left] + (ends[left + 1] - ends[left]) * share)
    return _hex((np.clip(mixed, 0, 1) * 255).astype(np.uint8))


def hcl(hue: Any, chroma: Any, luminance: Any) -> list[str]:
    """R's ``hcl``: polar CIE LUV under D65, clipped to sRGB."""
    return hex_codes(hcl_to_rgb(hue, chroma, luminance).clip(0, 1))


def hcl_to_rgb(hue: Any, chroma: Any, luminance: Any) -> Floats:
    """Rows of red, green and blue, which leave 0 to 1 where a screen cannot show the colour."""
    angle, chroma, luminance = np.broadcast_arrays(np.radians(np.ravel(hue)), chroma, luminance)
    y = np.where(luminance > 8, ((luminance + 16) / 116) ** 3, luminance / 903.3)
    lightness = 13 * np.where(luminance > 0, luminance, np.inf)
    u = chroma * np.cos(angle) / lightness + 0.1978398
    v = chroma * np.sin(angle) / lightness + 0.4683363
    xyz = np.column_stack([9 * u / (4 * v), np.ones_like(u), (12 - 3 * u - 20 * v) / (4 * v)])
    to_rgb = [
        [3.240479, -1.537150, -0.498535],
        [-0.969256, 1.875992, 0.041556],
        [0.055648, -0.204043, 1.057311],
    ]
    linear = (y[:, None] * xyz) @ np.transpose(to_rgb)
    return np.where(linear > 0.00304, 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055, 12.92 * linear)


def hue_palette(n: int) -> list[str]:
    """ggplot2's default colours for n groups."""
    return hcl(15 + np.arange(n) * 360 / n, 100, 65)


def channels(codes: Sequence[str]) -> NDArray[np.uint8]:
    """Hex codes from `color` as rows of red, green, blue and alpha."""
    digits = "".join(code[1:].ljust(8, "F") for code in codes)
    return np.frombuffer(bytes.fromhex(digits), np.uint8).reshape(-1, 4)


def hex_codes(rgb: Floats) -> list[str]:
    """R's ``rgb``: rows of red, green, blue and perhaps alpha, from 0 to 1, as hex codes."""
    return _hex((255 * rgb + 0.5).astype(np.uint8))


def _is_rgb(value: Any) -> bool:
    return len(value) in (3, 4) and all(isinstance(x, Real) and 0 <= float(x) <= 1 for x in value)


def _hex(rows: NDArray[np.uint8]) -> list[str]:
    return ["#" + row.tobytes().hex().upper() for row in rows]


@cache
def _names() -> dict[str, str]:
    x11 = json.loads(files(__package__).joinpath("x11_colors.json").read_bytes())
    return {**x11, "transparent": TRANSPARENT, "na": TRANSPARENT}


def cluster_hues(count: int) -> list[str]:
    """dendextend's colours for so many clusters, as the help of its `color_branches` gives them."""
    return hcl(np.linspace(0, 360 * (count - 1) / count, count), 90, 50)
