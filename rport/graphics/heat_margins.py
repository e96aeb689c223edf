"""Where `heatmap` and `heatmap_2` put their labels, from R's `margins`, `adj` and `offset`."""

from typing import Any

import numpy as np

from rport._core.arguments import as_float
from rport._core.inputs import read_vector
from rport.graphics.heat_layout import LabelPlace
from rport.graphics.lettering import CAPITAL_HEIGHT, LINE_HEIGHT

_R_FONT_SIZE = 12  # Points.
_WIDTH_OF_M = 0.833  # In font sizes.
_USUAL_OFFSET = 0.5


def text_scale(grid: tuple[int, ...]) -> float:
    """R's ``par("cex")`` on a page with so many rows and columns of panels, as ``?par`` says."""
    if max(grid) > 2:
        return 0.66
    return 0.83 if grid == (2, 2) else 1


def label_place(
    name: str,
    margins: Any,
    shrink: float,
    adj: Any = None,
    offset: Any = _USUAL_OFFSET,
    is_styled: bool = False,
) -> LabelPlace:
    """`name` is "Row" or "Col". Labels are styled if they were given an angle or a colour."""
    size = shrink * _R_FONT_SIZE
    offset = as_float(offset, f"offset{name}")
    if not np.isfinite(offset):
        raise ValueError(f"`offset{name}` must be a finite number")
    # In R's PDFs, plain labels move by lines, and styled ones by the width or the height of an M.
    if is_styled:
        gap = (1 + offset) * size * (_WIDTH_OF_M if name == "Row" else CAPITAL_HEIGHT)
    else:
        gap = (0.5 + offset) * size * LINE_HEIGHT
    margin = None
    if margins is not None:
        lines = read_vector(margins, "margins").values
        if len(lines) != 2 or not ((lines >= 0) & (lines < np.inf)).all():
            raise ValueError("`margins` must be two numbers from 0 up: the columns' and the rows'")
        margin = float(lines[1 if name == "Row" else 0]) * size * LINE_HEIGHT
    return LabelPlace(gap, margin, None if adj is None else _read_adj(adj, name))


def _read_adj(adj: Any, name: str) -> tuple[float, float]:
    given = read_vector(np.atleast_1d(adj).tolist(), f"adj{name}").values.tolist()
    if len(given) not in (1, 2) or np.isinf(given).any():
        raise ValueError(f"`adj{name}` must be one or two finite numbers, or NaN for the usual one")
    along, up = [*given, np.nan][:2]
    usual = 0.0 if name == "Row" else 1.0
    return usual if np.isnan(along) else along, 0.5 if np.isnan(up) else up
