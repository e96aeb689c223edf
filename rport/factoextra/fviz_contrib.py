"""factoextra's ``fviz_contrib`` and ``fviz_cos2``."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core import allow
from rport._core.arguments import as_float, as_int
from rport._core.arguments import choice as one_of
from rport._core.errors import WHOLE_RESULT, ExtraWarning, warn
from rport._core.inputs import read_vector
from rport._core.registry import r_function
from rport._core.result import Result
from rport._core.types import Floats
from rport.factoextra._factor_map import total_contrib, total_cos2
from rport.factoextra._fonts import tick_alignment
from rport.factoextra._help import with_shared_help
from rport.factoextra._palettes import palette_colors
from rport.factoextra._results import note_repeats
from rport.factoextra._rows import R_NAMES, named_rows
from rport.factoextra._style import PAPER, STEELBLUE, bar_colors, finish, gradient_scale
from rport.factoextra._ticks import fitted_ticks
from rport.factoextra.get_eig import eigenvalues
from rport.factoextra.get_pca import describe_observations, describe_variables, note_dropped_axes
from rport.graphics.colors import Colors
from rport.graphics.ggplot.figure import Plot

_SUBJECTS = {"var": "variables", "ind": "individuals"}
_AXIS_LENGTH = 440  # Points, at the plot's default size.


@r_function("factoextra", keeps=("data",), text_columns=R_NAMES, allows=[allow.sums()])
@with_shared_help
def fviz_contrib(
    X: Result,
    choice: Literal["var", "ind"],
    axes: int | Sequence[int] = 1,
    fill: Colors = STEELBLUE,
    color: Colors = STEELBLUE,
    sort_val: Literal["desc", "asc", "none"] | str = "desc",
    top: float = math.inf,
    xtickslab_rt: float = 45,
    ggtheme: p9.theme | None = None,
    *,
    palette: Colors | None = None,
    **style: Any,
) -> p9.ggplot:
    """Plot how much each variable or observation contributes to some components.

    A dashed line marks what each would contribute if all contributed alike.

    R: ``fviz_contrib(pca, "var", axes = 1:2, top = 10)``.
    rport: ``r.fviz_contrib(pca, "var", axes=[1, 2], top=10)``.

    Parameters
    ----------
    {bars}
    {style}

    Returns
    -------
    plotnine.ggplot
        Its `data` has every row under its own index, and the columns `name` (its label), `contrib`,
        `label` (the text drawn) and `place` (its bar, counted from 1, or NaN if it has none).

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.fviz_contrib(pca, "var", axes=[1, 2]).data["contrib"].round(1).tolist()
    [25.5, 25.3, 27.3, 21.9]
    """
    tables, axes, subject = _chosen(X, choice, axes)
    table = named_rows(tables.coord.index, contrib=total_contrib(tables, axes, eigenvalues(X)))
    looks = {"fill": fill, "color": color}
    plot, parts, tweaks = _bars(table, "contrib", looks, palette, sort_val, top, xtickslab_rt)
    parts.append(p9.geom_hline(yintercept=100 / len(table), linetype="dashed", color="red"))
    titles = {"title": f"Contribution of {subject}", "x": False, "y": "Contributions (%)"}
    style = {"ggtheme": ggtheme, **style}
    return finish(plot, parts, style, titles, p9.theme_minimal(), tweaks=tweaks)


@r_function("factoextra", keeps=("data",), text_columns=R_NAMES, allows=[allow.sums()])
@with_shared_help
def fviz_cos2(
    X: Result,
    choice: Literal["var", "ind"],
    axes: int | Sequence[int] = 1,
    fill: Colors = STEELBLUE,
    color: Colors = STEELBLUE,
    sort_val: Literal["desc", "asc", "none"] | str = "desc",
    top: float = math.inf,
    xtickslab_rt: float = 45,
    ggtheme: p9.theme | None = None,
    *,
    palette: Colors | None = None,
    **style: Any,
) -> p9.ggplot:
    """Plot how well some components represent each variable or observation.

    R: ``fviz_cos2(pca, "var", axes = 1:2)``. rport: ``r.fviz_cos2(pca, "var", axes=[1, 2])``.

    Parameters
    ----------
    {bars}
    {style}

    Returns
    -------
    plotnine.ggplot
        Its `data` has every row under its own index, and the columns `name` (its label), `cos2`,
        `label` (the text drawn) and `place` (its bar, counted from 1, or NaN if it has none).

    Examples
    --------
    >>> import rport as r
    >>> pca = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.fviz_cos2(pca, "var", axes=[1, 2]).data["cos2"].round(2).tolist()
    [0.89, 0.88, 0.95, 0.76]
    """
    tables, axes, subject = _chosen(X, choice, axes)
    table = named_rows(tables.coord.index, cos2=total_cos2(tables, axes))
    looks = {"fill": fill, "color": color}
    plot, parts, tweaks = _bars(table, "cos2", looks, palette, sort_val, top, xtickslab_rt)
    titles = {"title": f"Cos2 of {subject}", "x": False, "y": "Cos2 - Quality of representation"}
    style = {"ggtheme": ggtheme, **style}
    return finish(plot, parts, style, titles, p9.theme_minimal(), tweaks=tweaks)


def _chosen(pca: Any, element: Any, axes: Any) -> tuple[Any, list[int], str]:
    """One side's tables, the axes counted from 0, and the words for both in a title."""
    element = one_of(element, "choice", tuple(_SUBJECTS))
    tables: Any
    if element == "var":
        tables = describe_variables(pca, "X")
        note_dropped_axes(pca, WHOLE_RESULT)
    else:
        tables = describe_observations(pca, "X")
    note_repeats(tables.coord.index)
    count = tables.coord.shape[1]
    numbers = [as_int(axis, "axes", 1, count) for axis in read_vector(axes, "axes").values.tolist()]
    if not numbers:
        raise ValueError("`axes` is empty")
    subject = f"{_SUBJECTS[element]} to Dim-{'-'.join(map(str, numbers))}"
    return tables, [number - 1 for number in numbers], subject


def _bars(
    table: pd.DataFrame,
    measure: str,
    looks: dict[str, Any],
    palette: Any,
    order: Any,
    top: Any,
    angle: Any,
) -> tuple[Plot, list[Any], dict[str, Any]]:
    """The plot, its parts, and the settings of its theme."""
    shown = _shown(table[measure].to_numpy(), order, top)
    places = np.full(len(table), np.nan)
    places[shown] = np.arange(1, len(shown) + 1)
    table["place"] = places
    angle = as_float(angle, "xtickslab_rt")
    # Slanted names stand closer than their places do.
    closeness = abs(math.sin(math.radians(angle))) or 1
    ticks, size = fitted_ticks(table["label"].iloc[shown].tolist(), _AXIS_LENGTH * closeness, 9)
    parts = _painted(table.iloc[shown], measure, looks, palette)
    parts.append(p9.scale_x_continuous(expand=(0, 0.25), **ticks))
    names = p9.element_text(rotation=angle, ha=tick_alignment(angle), size=size)
    return Plot(table, p9.aes("place", measure)), parts, {"axis_text_x": names, **PAPER}


def _painted(bars: pd.DataFrame, measure: str, looks: dict[str, Any], palette: Any) -> list[Any]:
    """The layer of bars, and a scale for each of the `looks` that shows their heights."""
    words = {name: look for name, look in looks.items() if isinstance(look, str)}
    if palette is not None and "name" not in words.values():
        warn('`palette` has no effect unless `fill` or `color` is "name"', ExtraWarning)
    shaded = {name: word for name, word in words.items() if word == measure}
    fixed: dict[str, Any] = {}
    for name, look in looks.items():
        if words.get(name) == "name":
            fixed[name] = palette_colors(palette, bars.index)
        elif name not in shaded:
            fixed[name] = bar_colors(look, name, len(bars))
    layer = p9.geom_col(p9.aes(**shaded), bars, width=0.7, position="identity", na_rm=True, **fixed)
    return [layer, *map(gradient_scale, shaded)]


def _shown(heights: Floats, order: Any, top: Any) -> Any:
    """The positions of the rows that get a bar, from left to right."""
    order = one_of(order, "sort_val", ("desc", "asc", "none"))
    shown = np.arange(len(heights))
    if as_float(top, "top") != math.inf:
        shown = np.argsort(-heights, kind="stable")[: as_int(top, "top")]
    if order == "none":
        return shown
    keys = heights[shown] if order == "asc" else -heights[shown]
    return shown[keys.argsort(kind="stable")]
