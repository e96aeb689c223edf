"""Every use of plotnine that goes past its documented interface.

tests/factoextra/test_plotnine.py fails if a new version changes what these rely on.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import plotnine as p9
from mizani.bounds import rescale_mid


def manual_scale(
    scale_class: Any, palette: Callable[[int], list[str]], levels: list[Any], **settings: Any
) -> Any:
    """A manual scale that starts with `levels`, and whose values for n levels are ``palette(n)``.

    plotnine keeps a manual scale's values in a closure, which cannot be pickled.
    """
    scale = scale_class(values=[], limits=partial(_own_first, levels), **settings)
    scale.palette = palette
    scale.train(pd.Categorical(levels, levels))  # Its limits are asked for even if it is unused.
    return scale


def diverging_fill(midpoint: float, **settings: Any) -> Any:
    """``scale_fill_gradient2``, which would keep its midpoint in a closure too."""
    scale = p9.scale_fill_gradient2(**settings)
    scale.rescaler = partial(rescale_mid, mid=midpoint)
    return scale


def figure_size(theme: p9.theme) -> tuple[float, float] | None:
    """The inches that a theme gives its figure."""
    return theme.getp("figure_size")


def _own_first(levels: list[Any], found: Sequence[Any]) -> list[Any]:
    """A plot's own groups, and then those of any layers that the user has added."""
    return list(dict.fromkeys([*levels, *found]))
