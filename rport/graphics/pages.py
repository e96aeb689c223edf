"""The argument `which_plots` of the cluster package's plots, which have two pages."""

from typing import Any

from matplotlib.axes import Axes

from rport._core.inputs import read_vector


def chosen_plots(which_plots: Any, ax: Axes | None) -> set[int]:
    """By default both plots, or the second if there is only `ax` to draw on."""
    if which_plots is None:
        return {1, 2} if ax is None else {2}
    chosen = set(read_vector(which_plots, "which_plots").values.tolist())
    if not chosen or not chosen <= {1, 2}:
        raise ValueError(f"`which_plots` must be 1, 2 or both, not {which_plots!r}")
    if ax is not None and len(chosen) > 1:
        raise ValueError("`ax` has room for one plot: set `which_plots` to 1 or 2")
    return {int(number) for number in chosen}
