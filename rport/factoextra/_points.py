"""plotnine's layer of points, made quick for thousands of them."""

from types import SimpleNamespace
from typing import Any

import pandas as pd
import plotnine as p9
from matplotlib.axes import Axes

_MOST_SEPARATE = 500  # Fewer points take no time, and so are left to plotnine.
_LOOKS = ("s", "facecolor", "edgecolor", "linewidth")


class geom_cloud(p9.geom_point):
    """matplotlib stamps points that look alike far faster if it is given their looks once."""

    def draw_panel(self, data: pd.DataFrame, panel_params: Any, coord: Any, ax: Axes) -> None:
        def scatter(**given: Any) -> None:
            ax.scatter(**given | {name: _once_if_alike(given[name]) for name in _LOOKS})

        target: Any = SimpleNamespace(scatter=scatter) if len(data) > _MOST_SEPARATE else ax
        super().draw_panel(data, panel_params, coord, target)


# For plotnine's warnings. A class that was defined by this name would replace plotnine's own.
geom_cloud.__name__ = "geom_point"


def _once_if_alike(looks: Any) -> Any:
    if not pd.api.types.is_list_like(looks):
        return looks
    listed = list(looks)
    return listed[:1] if len(set(listed)) == 1 else looks
