"""plotnine's layer of points, made quick for thousands of them."""

from types import SimpleNamespace
from typing import Any

import pandas as pd
import plotnine as p9
from matplotlib.axes import Axes

_MOST_SEPARATE = 500  # Fewer points take no time, and so are left to plotnine.
_LOOKS = ("s", "facecolor", "edgecolor", "linewidth")


class geom_point(p9.geom_point):
    """matplotlib stamps points that look alike far faster if it is given their looks once."""

    @staticmethod
    def draw_unit(data: pd.DataFrame, panel_params: Any, coord: Any, ax: Axes, params: Any) -> None:
        def scatter(**given: Any) -> None:
            ax.scatter(**given | {name: _once_if_alike(given[name]) for name in _LOOKS})

        target: Any = SimpleNamespace(scatter=scatter) if len(data) > _MOST_SEPARATE else ax
        p9.geom_point.draw_unit(data, panel_params, coord, target, params)


def _once_if_alike(looks: Any) -> Any:
    if not pd.api.types.is_list_like(looks):
        return looks
    listed = list(looks)
    return listed[:1] if len(set(listed)) == 1 else looks
