"""Names along an axis, as many as can be read."""

import math
from typing import Any

from rport.graphics.canvas import hidden_plot
from rport.graphics.labels import literal
from rport.graphics.lettering import fit_row

_DEPTH = 130  # Points. A longer name is cut.
# Points. Names that would stand closer than the first are thinned out to the second.
_CLOSEST, _THINNED = 6.5, 8


def fitted_ticks(
    names: list[str], length: float, size: float, exact: bool = False
) -> tuple[dict[str, Any], float]:
    """A scale's breaks and labels for names at 1..n on an axis of `length` points, and their size.

    An `exact` size is the user's own choice.
    """
    pitch = length / len(names)
    step = 1 if exact or pitch >= _CLOSEST else math.ceil(_THINNED / pitch)
    row = fit_row(hidden_plot((1, 1)), names[::step], pitch * step, _DEPTH, size, exact)
    breaks = (row.shown * step + 1).tolist()
    labels = [literal(text) for text in row.texts]
    return {"breaks": breaks, "labels": labels, "minor_breaks": []}, row.size
