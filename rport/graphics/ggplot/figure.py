"""A plotnine plot that is saved in fonts which journals take."""

from typing import Any, Self

import plotnine as p9
from matplotlib.figure import Figure

from rport.graphics.fonts import embed_truetype


class Plot(p9.ggplot):
    """A `ggplot` whose PDF and PostScript files embed TrueType fonts, and not Type 3 ones."""

    def __iadd__(self, other: Any) -> Self:  # type: ignore[misc]
        """A scale takes the place of the plot's own, which plotnine would warn of."""
        if isinstance(other, p9.scales.scale.scale):
            self.scales[:] = [
                own for own in self.scales if other.aesthetics[0] not in own.aesthetics
            ]
        return super().__iadd__(other)

    def draw(self, *, show: bool = False) -> Figure:
        figure = super().draw(show=show)
        embed_truetype(figure)
        return figure
