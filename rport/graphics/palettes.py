"""R's functions that make vectors of colours.

The ends and lengths of the runs in each palette were read from ``rgb2hsv(col2rgb(f(n)))`` in R,
and scripts/fixtures/palettes.R records the colours for many n.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.colors import hsv_to_rgb
from numpy.typing import NDArray

from rport._core.arguments import as_bool, as_float, as_int
from rport._core.registry import r_function
from rport._core.types import Floats, Numbers
from rport.graphics.colors import Colors, color_ramp, hex_codes
from rport.graphics.colors import colors as read_colors
from rport.graphics.style import positive, several

Palette = NDArray[np.object_]


def colorRampPalette(colors: Colors) -> Callable[[int], Palette]:
    """Return a function that makes any number of colours by blending the given ones.

    R: ``colorRampPalette(c("navy", "white", "red"))(50)``.
    rport: ``r.colorRampPalette(["navy", "white", "red"])(50)``.

    Parameters
    ----------
    colors : vector of colours
        Evenly spaced stops, between which the colours run straight in RGB.

    Returns
    -------
    callable
        Takes the number of colours, and returns an array of their hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.colorRampPalette(["black", "red"])(3).tolist()
    ['#000000', '#7F0000', '#FF0000']
    """
    return partial(_ramp, read_colors(colors, "colors"))


@r_function("grDevices", "heat.colors", general=True, passable=True)
def heat_colors(n: int, alpha: float | None = None, rev: bool = False) -> Palette:
    """Return colours from red through yellow to nearly white.

    R: ``heat.colors(256)``. rport: ``r.heat_colors(256)``.

    Parameters
    ----------
    n : int
        The number of colours.
    alpha : float, optional
        Their opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse their order.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.heat_colors(3).tolist()
    ['#FF0000', '#FF8000', '#FFFF00']
    """
    n = as_int(n, "n", 0)
    pale = n // 4
    margin = 1 / (2 * max(pale, 1))
    runs = [_run(n - pale, (0, 1 / 6), 1, 1), _run(pale, 1 / 6, (1 - margin, margin), 1)]
    return _from_hsv(runs, alpha, rev)


@r_function("grDevices", "cm.colors", general=True, passable=True)
def cm_colors(n: int, alpha: float | None = None, rev: bool = False) -> Palette:
    """Return colours from cyan through white to magenta.

    R: ``cm.colors(256)``. rport: ``r.cm_colors(256)``.

    Parameters
    ----------
    n : int
        The number of colours.
    alpha : float, optional
        Their opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse their order.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.cm_colors(3).tolist()
    ['#80FFFF', '#FFFFFF', '#FF80FF']
    """
    n = as_int(n, "n", 0)
    half, has_white = divmod(n, 2)
    palest = 0 if has_white else 0.5 / max(half, 1)
    cyan = _run(half + has_white, 1 / 2, (0.5, palest), 1)
    magenta = _run(half + 1, 5 / 6, (0, 0.5), 1)[1:]
    return _from_hsv([cyan, magenta], alpha, rev)


@r_function("grDevices", "terrain.colors", general=True, passable=True)
def terrain_colors(n: int, alpha: float | None = None, rev: bool = False) -> Palette:
    """Return colours from green through yellow to nearly white.

    R: ``terrain.colors(256)``. rport: ``r.terrain_colors(256)``.

    Parameters
    ----------
    n : int
        The number of colours.
    alpha : float, optional
        Their opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse their order.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.terrain_colors(3).tolist()
    ['#00A600', '#ECB176', '#F2F2F2']
    """
    n = as_int(n, "n", 0)
    lowland = _run(n // 2, (1 / 3, 1 / 6), 1, (0.65, 0.9))
    highland = _run(n - n // 2 + 1, (1 / 6, 0), (1, 0), (0.9, 0.95))[1:]
    return _from_hsv([lowland, highland], alpha, rev)


@r_function("grDevices", "topo.colors", general=True, passable=True)
def topo_colors(n: int, alpha: float | None = None, rev: bool = False) -> Palette:
    """Return colours in runs of blue, green and yellow.

    R: ``topo.colors(256)``. rport: ``r.topo_colors(256)``.

    Parameters
    ----------
    n : int
        The number of colours.
    alpha : float, optional
        Their opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse their order.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.topo_colors(3).tolist()
    ['#4C00FF', '#00FF4D', '#FFFF00']
    """
    n = as_int(n, "n", 0)
    third = n // 3
    runs = [
        _run(n - 2 * third, (43 / 60, 31 / 60), 1, 1),
        _run(third, (23 / 60, 11 / 60), 1, 1),
        _run(third, (10 / 60, 6 / 60), (1, 0.3), 1),
    ]
    return _from_hsv(runs, alpha, rev)


@r_function("grDevices", general=True, passable=True)
def rainbow(
    n: int,
    s: float = 1,
    v: float = 1,
    start: float = 0,
    end: float | None = None,
    alpha: float | None = None,
    rev: bool = False,
) -> Palette:
    """Return colours of evenly spaced hues.

    R: ``rainbow(32, end = 0.3)``. rport: ``r.rainbow(32, end=0.3)``.

    Parameters
    ----------
    n : int
        The number of colours.
    s, v : float, default 1
        Their saturation and value, from 0 to 1.
    start, end : float
        The first and the last hue, from 0 to 1. By default the hues go once round from red.
    alpha : float, optional
        Their opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse their order.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.rainbow(3).tolist()
    ['#FF0000', '#00FF00', '#0000FF']
    """
    n = as_int(n, "n", 0)
    first = _share(start, "start")
    last = max(1, n - 1) / max(n, 1) if end is None else _share(end, "end")
    if first == last:
        raise ValueError("`start` and `end` must differ")
    hues = (first, last if last > first else last + 1)
    return _from_hsv([_run(n, hues, _share(s, "s"), _share(v, "v"))], alpha, rev)


@r_function("grDevices", "gray.colors", general=True, passable=True)
@r_function("grDevices", "grey.colors", general=True, passable=True)
def gray_colors(
    n: int,
    start: float = 0.3,
    end: float = 0.9,
    gamma: float = 2.2,
    alpha: float | None = None,
    rev: bool = False,
) -> Palette:
    """Return shades of grey whose intensities are evenly spaced.

    R: ``gray.colors(12, start = 0)``. rport: ``r.gray_colors(12, start=0)``.

    Parameters
    ----------
    n : int
        The number of colours.
    start, end : float, default 0.3 and 0.9
        The first and the last shade, from 0 for black to 1 for white.
    gamma : float, default 2.2
        The power of a shade that gives its intensity.
    alpha : float, optional
        Their opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse their order.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.gray_colors(3).tolist()
    ['#4D4D4D', '#AEAEAE', '#E6E6E6']
    """
    gamma = positive(gamma, "gamma")
    first, last = _share(start, "start") ** gamma, _share(end, "end") ** gamma
    # The usual ends lie halfway between two codes, so the last bit counts: use C's pow, as R.
    levels = np.linspace(first, last, as_int(n, "n", 0)).tolist()
    shades = np.array([level ** (1 / gamma) for level in levels])
    return from_rgb(np.column_stack([shades] * 3), alpha, rev)


def _ramp(stops: list[str], n: int) -> Palette:
    return np.array(color_ramp(stops, as_int(n, "n", 0)), dtype=object)


def _share(value: Any, name: str) -> float:
    if not 0 <= (share := as_float(value, name)) <= 1:
        raise ValueError(f"`{name}` must be from 0 to 1, not {value}")
    return share


def _run(count: int, *hsv: float | tuple[float, float]) -> Floats:
    """Rows of hue, saturation and value, each of which is constant or runs between two ends."""
    ends = [part if isinstance(part, tuple) else (part, part) for part in hsv]
    return np.column_stack([np.linspace(first, last, count) for first, last in ends])


def _from_hsv(runs: list[Floats], alpha: Numbers | None, rev: bool) -> Palette:
    hsv = np.vstack(runs)
    hsv[:, 0] %= 1
    return from_rgb(hsv_to_rgb(hsv), alpha, rev)


def from_rgb(channels: Floats, alpha: Numbers | None, rev: bool) -> Palette:
    """Rows of red, green and blue as a palette. As in R, `alpha` is recycled before `rev`."""
    if alpha is not None:
        opacities = [_share(value, "alpha") for value in several(alpha, "alpha")]
        channels = np.column_stack([channels, np.resize(opacities, len(channels))])
    codes = np.array(hex_codes(channels), dtype=object)
    return codes[::-1].copy() if as_bool(rev, "rev") else codes
