"""The viridis palette at any length, as R's viridisLite package stretches it.

The 256 colours are matplotlib's (Stéfan van der Walt and Nathaniel Smith; CC0). The help page of
``viridis`` does not say how they are blended. Splines in CIE Lab through the colours as hex codes,
with the result rounded to five places, give every code of ``viridis(1000, end = 0.9)``.
"""

import numpy as np
from matplotlib import colormaps
from scipy.interpolate import CubicSpline

from rport.graphics.colors import channels, hex_codes

# From linear sRGB to CIE XYZ (IEC 61966-2-1), with each row scaled so that white is 1.
_TO_XYZ = np.array(
    [
        [0.4124564, 0.3575761, 0.1804375],
        [0.2126729, 0.7151522, 0.0721750],
        [0.0193339, 0.1191920, 0.9503041],
    ]
)
_TO_XYZ /= _TO_XYZ.sum(axis=1, keepdims=True)


def viridis(n: int, end: float) -> list[str]:
    """R's ``viridis(n, end = end)``."""
    stops = channels(hex_codes(colormaps["viridis"](np.arange(256))))[:, :3] / 255
    linear = np.where(stops <= 0.04045, stops / 12.92, ((stops + 0.055) / 1.055) ** 2.4)
    # Lab is a linear map of these cube roots, since no colour of viridis is nearly black.
    roots = CubicSpline(np.linspace(0, 1, len(stops)), np.cbrt(linear @ _TO_XYZ.T))
    linear = (roots(np.linspace(0, end, n)) ** 3 @ np.linalg.inv(_TO_XYZ).T).clip(0, 1)
    rgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return hex_codes(np.column_stack([rgb.round(5), np.ones(n)]))
