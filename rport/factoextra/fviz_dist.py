"""factoextra's ``fviz_dist``."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core.arguments import as_bool
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, Ints
from rport.factoextra._help import with_shared_help
from rport.factoextra._palettes import gradient_colors
from rport.factoextra._plotnine import diverging_fill
from rport.factoextra._rows import own_rows
from rport.factoextra._style import finish
from rport.factoextra._ticks import fitted_ticks
from rport.graphics.colors import color
from rport.graphics.ggplot.figure import Plot
from rport.graphics.labels import label_texts
from rport.graphics.style import positive
from rport.stats.distances import Dist, as_matrix, read_dist
from rport.stats.hclust import hclust

_MOST_CELLS = 500  # Along a side, which has about as many pixels.
_GRADIENT = {"low": "red", "mid": "white", "high": "blue"}


@r_function("factoextra", keeps=("data",), text_columns={"Var1": "label1", "Var2": "label2"})
@with_shared_help
def fviz_dist(
    dist_obj: Dist,
    order: bool = True,
    show_labels: bool = True,
    lab_size: float | None = None,
    gradient: Mapping[str, Any] | str | None = None,
) -> p9.ggplot:
    """Plot distances as a heat map, with like observations side by side.

    R: ``fviz_dist(dist(x))``. rport: ``r.fviz_dist(r.dist(x))``.

    Parameters
    ----------
    dist_obj : Dist
        The distances.
    order : bool
        Whether to sort the observations by a ward.D2 tree.
    show_labels : bool
        Whether to name the observations along the axes.
    lab_size : float, optional
        Show every name in this many points, up to 1,000 names. By default, as many names are
        shown as can be read at the plot's default size.
    {gradient}

    Returns
    -------
    plotnine.ggplot
        Its `data` has a row for each of the n² cells: the two observations' own labels `Var1` and
        `Var2`, their distance `value`, and R's text for the two, `label1` and `label2`.

    Notes
    -----
    The call needs 80 n² bytes. Past 500 observations, the picture shows the means of 500 x 500
    blocks.

    Examples
    --------
    >>> import rport as r
    >>> plot = r.fviz_dist(r.dist({"a": 0, "b": 9, "c": 1}))
    >>> plot.data["Var1"][:3].tolist(), plot.data["value"][:3].tolist()
    (['b', 'a', 'c'], [0.0, 9.0, 8.0])
    """
    values, n = read_dist(dist_obj, "dist_obj"), int(dist_obj.size)
    if n == 0:
        raise ValueError("`dist_obj` has no observations")
    require_memory(
        80 * n * n, f"a heat map of {n:,} x {n:,} distances", "plot a sample of the rows"
    )
    fill = _fill_scale(_GRADIENT if gradient is None else gradient, values)
    leaves = hclust(dist_obj, "ward.D2").leaves if as_bool(order, "order") else np.arange(n)
    square = as_matrix(dist_obj).to_numpy()[np.ix_(leaves, leaves)]
    names = np.array(label_texts(dist_obj.labels, n, "dist_obj.labels"), dtype=object)[leaves]
    cells = _cells(square, own_rows(dist_obj.labels, n), leaves, names)

    ticks: dict[str, Any] = {"breaks": []}
    tweaks: dict[str, Any] = {"panel_grid": p9.element_blank()}
    if as_bool(show_labels, "show_labels"):
        size = 9 if lab_size is None else positive(lab_size, "lab_size")
        longest = min(max(map(len, names)) * 4.6, 130)
        ticks, size = fitted_ticks(names.tolist(), 490 - longest, size, lab_size is not None)
        tweaks["axis_text_x"] = p9.element_text(rotation=90, size=size)
        tweaks["axis_text_y"] = p9.element_text(size=size)
    parts = [
        p9.geom_raster(p9.aes("x", "y"), _pixels(square), interpolation="nearest"),
        p9.scale_x_continuous(expand=(0, 0), **ticks),
        p9.scale_y_continuous(expand=(0, 0), **ticks),
        fill,
    ]
    plot = Plot(cells, p9.aes(fill="value"))
    return finish(plot, parts, {}, {"x": False, "y": False}, p9.theme_gray(), (8.5, 7.5), tweaks)


def _cells(square: Floats, rows: pd.Index, leaves: Ints, names: Any) -> pd.DataFrame:
    n = len(square)
    across, up = np.tile(np.arange(n), n), np.repeat(np.arange(n), n)
    own = pd.Index(rows).to_flat_index()[leaves].array
    texts = pd.Categorical(names + "-")  # R's names end so, to keep numbers from being numbers.
    columns = {"Var1": own.take(across), "Var2": own.take(up), "value": square.ravel()}
    return pd.DataFrame({**columns, "label1": texts.take(across), "label2": texts.take(up)})


def _fill_scale(gradient: Any, values: Floats) -> Any:
    if isinstance(gradient, str):
        ends = gradient_colors(gradient, "gradient")
        gradient = dict(zip(_GRADIENT if len(ends) == 3 else ("low", "high"), ends, strict=True))
    if not isinstance(gradient, Mapping) or gradient.keys() | {"mid"} != _GRADIENT.keys():
        raise TypeError(f'`gradient` must be a dict of "low", "mid" and "high", not {gradient!r}')
    stops: dict[str, Any] = {
        name: color(shade, "gradient") for name, shade in gradient.items() if shade is not None
    }
    known = values[np.isfinite(values)]
    limits = known.min(initial=0), known.max(initial=0) or 1
    if "mid" not in stops:
        return p9.scale_fill_gradient(**stops, limits=limits)
    return diverging_fill(known.mean() if len(known) else 0, **stops, limits=limits)


def _pixels(square: Floats) -> pd.DataFrame:
    """The cells to draw. Those of a large matrix are the means of blocks."""
    n = len(square)
    count = min(n, _MOST_CELLS)
    starts = np.arange(count) * n // count
    sizes = np.diff(starts, append=n)
    sums = np.add.reduceat(np.add.reduceat(square, starts, axis=0), starts, axis=1)
    places = (np.arange(count) + 0.5) * n / count + 0.5
    means = (sums / np.outer(sizes, sizes)).ravel()
    return pd.DataFrame({"x": np.tile(places, count), "y": places.repeat(count), "value": means})
