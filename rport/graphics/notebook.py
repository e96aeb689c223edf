"""Results that are pictures, as a notebook and a REPL show them."""

import io
import sys
from typing import Any

from rport.graphics.canvas import figure_of


class ShowsPicture:
    """Put first among the bases of a result that has the axes of its picture in `ax`.

    One that came from R has no picture, and raises AttributeError for `ax`.
    """

    ax: Any

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {', '.join(self.keys())}>"  # type: ignore[attr-defined]

    def _repr_html_(self) -> str | None:
        return super()._repr_html_() if getattr(self, "ax", None) is None else None  # type: ignore[misc]

    def _repr_png_(self) -> bytes | None:
        if getattr(self, "ax", None) is None:
            return None
        figure, picture = figure_of(self.ax), io.BytesIO()
        figure.savefig(picture, format="png")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)  # Or else the notebook shows it again when the cell ends.
        return picture.getvalue()
