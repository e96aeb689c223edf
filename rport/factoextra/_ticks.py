"""Names along an axis, as many as can be read."""

from typing import Any

from rport.graphics.canvas import hidden_plot
from rport.graphics.labels import literal
from rport.graphics.lettering import fit_row

_DEPTH = 130  # Points. A longer name is cut.


def fitted_ticks(
    names: list[str], length: float, size: float, exact: bool = False
) -> tuple[dict[str, Any], float]:
    """A scale's breaks and labels for names at 1..n on an axis of `length` points, and their size.

    An `exact` size is the user's own choice.
    """
    pitch = length / len(names)
    step = 1 if exact or pitch >= 6.5 else int(-(-8 // pitch))  # Ticks need more air than leaves.
    row = fit_row(hidden_plot((1, 1)), names[::step], pitch * step, _DEPTH, size, exact)
    labels = [literal(each) for each in row.texts]
    return {
        "breaks": (row.shown * step + 1).tolist(),
        "labels": labels,
        "minor_breaks": [],
    }, row.size
