"""A plotnine plot that is saved in fonts which journals take."""

from functools import partial
from typing import Any

import matplotlib
import plotnine as p9
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

_TRUETYPE: Any = {"pdf.fonttype": 42, "ps.fonttype": 42}


class Plot(p9.ggplot):
    """A `ggplot` whose PDF and PostScript files embed TrueType fonts, and not Type 3 ones."""

    def draw(self, *, show: bool = False) -> Figure:
        figure = super().draw(show=show)
        vars(figure)["savefig"] = partial(_save, figure)
        return figure


def _save(figure: Figure, fname: Any, **settings: Any) -> None:
    # `PdfPages` writes its fonts when it is closed, and its pages must agree with them.
    with matplotlib.rc_context({} if isinstance(fname, PdfPages) else _TRUETYPE):
        type(figure).savefig(figure, fname, **settings)
