"""R's ``hcl.colors``: palettes that are paths through hue, chroma and luminance.

The paths are those of Zeileis and others (2020), "colorspace: A Toolbox for Manipulating and
Assessing Colors and Palettes", Journal of Statistical Software 96(1). ``hcl_palettes.csv`` has
their parameters.
"""

import re
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_int
from rport._core.registry import r_function
from rport._core.types import Floats, Numbers
from rport.graphics.colors import hcl_to_rgb
from rport.graphics.palettes import Palette, from_rgb

_ROUNDS_INTO_RANGE = 0.5 / 255


@r_function("grDevices", "hcl.colors", general=True, passable=True)
def hcl_colors(
    n: int,
    palette: str = "viridis",
    alpha: Numbers | None = None,
    rev: bool = False,
    fixup: bool = True,
) -> Palette:
    """Return the colours of one of R's 115 perceptually even palettes.

    R: ``hcl.colors(50, "Blue-Red 3")``. rport: ``r.hcl_colors(50, "Blue-Red 3")``.

    Parameters
    ----------
    n : int
        The number of colours.
    palette : str, default "viridis"
        A name from R's ``hcl.pals()``, such as "YlOrRd" or "Dark 3", or the start of one. Case,
        spaces and punctuation do not count. The error for any other name lists them all.
    alpha : float or vector, optional
        The colours' opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse their order.
    fixup : bool, default True
        Whether a colour that a screen cannot show is replaced by the nearest, and not by None.

    Returns
    -------
    array of str
        The hex codes.

    Examples
    --------
    >>> import rport as r
    >>> r.hcl_colors(3).tolist()
    ['#4B0055', '#009B95', '#FDE333']
    """
    n = as_int(n, "n", 0)
    arm, *others = _arms_of(palette)
    if arm.kind == "qualitative":
        last = arm.h1 + 360 * (n - 1) / max(n, 1) if np.isnan(arm.h2) else arm.h2
        rgb = hcl_to_rgb(np.linspace(arm.h1, last, n), arm.c1, arm.l1)
    elif arm.kind == "sequential":
        rgb = arm.rgb(np.linspace(1, 0, n))
    else:
        places = np.linspace(1, -1, n) if n != 1 else np.zeros(1)
        rgb = np.vstack([arm.rgb(places[places > 0]), others[0].rgb(-places[places <= 0])])
    codes = from_rgb(rgb.clip(0, 1), alpha, rev)
    if not as_bool(fixup, "fixup"):
        # R cuts the rounded channel towards 0, so that it lets one more step pass below.
        fits = (rgb > -3 * _ROUNDS_INTO_RANGE) & (rgb < 1 + _ROUNDS_INTO_RANGE)
        codes[~fits[:: -1 if rev else 1].all(axis=1)] = None
    return codes


class _Arm(NamedTuple):
    """A path from the neutral end, whose parameters are numbered 2, to the intense one."""

    kind: str
    h1: float
    h2: float
    c1: float
    c2: float
    l1: float
    l2: float
    p1: float  # The power that bends the chroma's path.
    p2: float  # The same for the luminance.
    cmax: float  # The chroma at which its path turns, or NaN.

    def rgb(self, intensity: Floats) -> Floats:
        hue = self.h2 - intensity * (self.h2 - self.h1)
        luminance = self.l2 - intensity**self.p2 * (self.l2 - self.l1)
        return hcl_to_rgb(hue, self._chroma(intensity**self.p1), luminance)

    def _chroma(self, share: Floats) -> Floats:
        rise, fall = abs(self.cmax - self.c2), abs(self.cmax - self.c1)
        if not (rise > 0 and fall > 0):
            return self.c2 - share * (self.c2 - self.c1)
        return np.interp(share, [0, rise / (rise + fall), 1], [self.c2, self.cmax, self.c1])


def _arms_of(palette: Any) -> list[_Arm]:
    if not isinstance(palette, str):
        raise TypeError(f"`palette` must be a name, not {palette!r}")
    known, wanted = _palettes(), _bare(palette)
    names = [name for name in known if _bare(name) == wanted]
    names = names or [name for name in known if _bare(name).startswith(wanted)]
    if len(names) != 1:
        raise ValueError(f"`palette` must be one of {', '.join(names or known)}, not {palette!r}")
    return known[names[0]]


def _bare(name: str) -> str:
    return re.sub(r"[-_,. ]", "", name).lower()


@cache
def _palettes() -> dict[str, list[_Arm]]:
    with files(__package__).joinpath("hcl_palettes.csv").open("rb") as file:
        table = pd.read_csv(file, comment="#", index_col="name")
    return {
        str(name): [_Arm(*row) for row in arms.itertuples(index=False)]
        for name, arms in table.groupby("name", sort=False)
    }
