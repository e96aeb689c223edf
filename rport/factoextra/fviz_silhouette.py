"""factoextra's ``fviz_silhouette``."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core.arguments import as_bool
from rport._core.inputs import series
from rport._core.labels import names_of, read_labels
from rport._core.registry import r_function
from rport._core.result import Result
from rport._core.types import VectorLike
from rport._format import data_frame_text
from rport.cluster.silhouette_result import COLUMNS, Silhouette, read_silhouette, silhouette_order
from rport.cluster.silinfo import SilInfo
from rport.factoextra._help import with_shared_help
from rport.factoextra._results import held_partition, silhouette_info
from rport.factoextra._rows import R_NAMES
from rport.factoextra._style import finish, group_scales, rounded
from rport.factoextra._ticks import fitted_ticks
from rport.graphics.canvas import inches_for
from rport.graphics.ggplot.figure import Plot
from rport.graphics.labels import label_texts

_MOST_APART = 80  # Bars that have room for gaps between them.


@r_function("factoextra", keeps=("data",), text_columns=R_NAMES)
@with_shared_help
def fviz_silhouette(
    sil_obj: Result,
    label: bool = False,
    print_summary: bool = True,
    *,
    palette: str | VectorLike | None = None,
    **style: Any,
) -> p9.ggplot:
    """Plot each observation's silhouette width as a bar, and print each cluster's average.

    R: ``fviz_silhouette(km)``. rport: ``r.fviz_silhouette(km)``.

    Parameters
    ----------
    sil_obj : result
        A `Silhouette`, or a clustering that holds one, such as a result of `pam`, `hcut` or
        `eclust`.
    label : bool
        Whether to name the bars, with as many names as can be read at the plot's default size.
        As in R, the rows of an unsorted `Silhouette` are numbered from 1.
    print_summary : bool
        Whether to print each cluster's size and average width.
    {palette}
    {style}

    Returns
    -------
    plotnine.ggplot
        Its `data` has the observations' own index in the order of the bars, and the columns
        `cluster`, `neighbor`, `sil_width`, `name` (their labels) and `label` (the text drawn).

    Examples
    --------
    >>> import rport as r
    >>> plot = r.fviz_silhouette(r.hcut(r.datasets.load("USArrests"), 2, stand=True))
      cluster size ave.sil.width
    1       1   19          0.37
    2       2   31          0.42
    """
    label, print_summary = as_bool(label, "label"), as_bool(print_summary, "print_summary")
    info, names = _widths(sil_obj)
    bars, n = info.widths, len(info.widths)
    bars["name"], bars["label"] = bars.index.to_flat_index().array, names
    levels = bars["cluster"].cat.categories

    size = (inches_for(n, 8, 1.8) if label else 7.0, 5.0)
    x_scale = p9.scale_x_continuous(breaks=[], expand=(0.01, 0))
    tweaks: dict[str, Any] = {
        "panel_grid_major_x": p9.element_blank(),
        "panel_grid_minor_x": p9.element_blank(),
    }
    if label:
        ticks, points = fitted_ticks(names, (size[0] - 1.8) * 72, 9)
        x_scale = p9.scale_x_continuous(expand=(0.01, 0), **ticks)
        tweaks["axis_text_x"] = p9.element_text(rotation=90, size=points)
    half = 0.42 if n <= _MOST_APART else 0.5
    places = np.arange(1, n + 1)
    parts = [
        p9.geom_rect(
            p9.aes(xmin="left", xmax="right", ymin=0, ymax="sil_width"),
            bars.assign(left=places - half, right=places + half),
            size=0.2,
        ),
        p9.geom_hline(yintercept=info.avg_width, linetype="dashed", color="red"),
        p9.expand_limits(y=1),
        x_scale,
        *group_scales(levels, palette),
    ]
    titles = {
        "title": "Clusters silhouette plot\n"
        f"Average silhouette width: {rounded(info.avg_width, 2)}",
        "x": False,
        "y": "Silhouette width Si",
        "color": "cluster",
        "fill": "cluster",
    }
    bare = Plot(bars, p9.aes(color="cluster", fill="cluster"))
    plot = finish(bare, parts, style, titles, p9.theme_gray(), size, tweaks)
    if print_summary:
        table = {
            "cluster": pd.Categorical(levels),
            "size": np.bincount(bars["cluster"].cat.codes),
            "ave.sil.width": [round(mean, 2) for mean in info.clus_avg_widths.tolist()],
        }
        print(data_frame_text(pd.DataFrame(table, index=levels.astype(str))))
    return plot


def _widths(source: Any) -> tuple[SilInfo, list[str]]:
    """The sorted widths under the observations' own labels, and R's name for each."""
    if isinstance(source, Silhouette):
        columns = read_silhouette(source, "sil_obj")
        rows = pd.Series(source.cluster).index
        # R's silhouette numbers its rows until it is sorted, whatever the observations are called.
        shown = read_labels(source.as_in_r().row_names, len(source), "sil_obj.row_names")
        if names_of(rows) is None and source.row_names is not None:
            rows = pd.Index(source.row_names)
    else:
        silinfo = _held_silinfo(source)
        widths = silinfo["widths"]
        held = Silhouette(*(widths[name].astype(float) for name in COLUMNS))
        columns = read_silhouette(held, "sil_obj.silinfo")
        rows = widths.index
        shown = (silinfo.as_in_r() if isinstance(silinfo, Result) else silinfo)["widths"].index
    cluster, neighbor, width = columns
    names = np.array(label_texts(None, len(rows), "sil_obj", shown), dtype=object)
    sil = Silhouette(series(cluster, rows), series(neighbor, rows), series(width, rows))
    return silhouette_info(sil), names[silhouette_order(cluster, width)].tolist()


def _held_silinfo(source: Any) -> Any:
    is_result = isinstance(source, Result)
    if not isinstance(source, float):  # `silhouette` gives NaN where there is none.
        if not is_result or not ("silinfo" in source or "silinfo" in source.r_names()):
            raise TypeError(
                "`sil_obj` must be a result of `silhouette`, `pam`, `hcut` or `eclust`, not a "
                f"{type(source).__name__}; for k-means, pass `silhouette(km.cluster, dist(x))`"
            )
        if (silinfo := held_partition(source, "sil_obj").silinfo) is not None:
            return silinfo
    raise ValueError("`sil_obj` has no silhouette: that takes 2 to n - 1 clusters")
