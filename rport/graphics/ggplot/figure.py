"""A plotnine plot that is saved in fonts which journals take."""

import plotnine as p9
from matplotlib.figure import Figure

from rport.graphics.fonts import embed_truetype


class Plot(p9.ggplot):
    """A `ggplot` whose PDF and PostScript files embed TrueType fonts, and not Type 3 ones."""

    def draw(self, *, show: bool = False) -> Figure:
        figure = super().draw(show=show)
        embed_truetype(figure)
        return figure
