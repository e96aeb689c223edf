"""The gplots package's palettes."""

import numpy as np

from rport._core.arguments import as_int
from rport._core.registry import r_function
from rport.graphics.colors import Color, channels, color, hex_codes
from rport.graphics.palettes import Palette


@r_function("gplots", general=True, passable=True)
def colorpanel(n: int, low: Color, mid: Color = None, high: Color = None) -> Palette:
    """Return colours that run from one colour to another, perhaps through a third.

    R: ``colorpanel(75, "blue", "white", "red")``.
    rport: ``r.colorpanel(75, "blue", "white", "red")``.

    Parameters
    ----------
    n : int
        The number of colours. If it is even, `mid` comes twice.
    low, mid, high : colour
        The first, the middle and the last colour. `mid` or `high` may be left out.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.colorpanel(3, "black", "white").tolist()
    ['#000000', '#808080', '#FFFFFF']
    """
    n = as_int(n, "n", 0)
    later = {name: stop for name, stop in (("mid", mid), ("high", high)) if stop is not None}
    if not later:
        raise ValueError("give `mid` or `high`, or both")
    codes = [color(stop, name) for name, stop in {"low": low, **later}.items()]
    stops = channels(codes)[:, :3].T.astype(np.float64)
    if len(codes) == 2:
        rgb = [np.linspace(first, last, n) for first, last in stops]
    else:
        half, is_odd = (n + 1) // 2, n % 2
        rgb = [
            np.append(np.linspace(first, middle, half), np.linspace(middle, last, half)[is_odd:])
            for first, middle, last in stops
        ]
    return np.array(hex_codes(np.column_stack(rgb) / 255), dtype=object)


@r_function("gplots", general=True, passable=True)
def bluered(n: int) -> Palette:
    """Return colours from blue through white to red.

    R: ``bluered(75)``. rport: ``r.bluered(75)``.

    Parameters
    ----------
    n : int
        The number of colours.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.bluered(3).tolist()
    ['#0000FF', '#FFFFFF', '#FF0000']
    """
    return colorpanel(n, "blue", "white", "red")


@r_function("gplots", general=True, passable=True)
def redblue(n: int) -> Palette:
    """Return colours from red through white to blue.

    R: ``redblue(75)``. rport: ``r.redblue(75)``.

    Parameters
    ----------
    n : int
        The number of colours.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.redblue(3).tolist()
    ['#FF0000', '#FFFFFF', '#0000FF']
    """
    return colorpanel(n, "red", "white", "blue")


@r_function("gplots", general=True, passable=True)
def greenred(n: int) -> Palette:
    """Return colours from green through black to red.

    R: ``greenred(75)``. rport: ``r.greenred(75)``.

    Parameters
    ----------
    n : int
        The number of colours.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.greenred(3).tolist()
    ['#00FF00', '#000000', '#FF0000']
    """
    return colorpanel(n, "green", "black", "red")


@r_function("gplots", general=True, passable=True)
def redgreen(n: int) -> Palette:
    """Return colours from red through black to green.

    R: ``redgreen(75)``. rport: ``r.redgreen(75)``.

    Parameters
    ----------
    n : int
        The number of colours.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.redgreen(3).tolist()
    ['#FF0000', '#000000', '#00FF00']
    """
    return colorpanel(n, "red", "black", "green")
