"""factoextra's ``fviz_silhouette``."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core.arguments import as_bool
from rport._core.inputs import read_labels, series
from rport._core.registry import r_function
from rport._core.result import Result
from rport._format import data_frame_text
from rport.cluster.silhouette import COLUMNS, Silhouette, read_silhouette
from rport.cluster.silinfo import SilInfo
from rport.factoextra._results import silhouette_info
from rport.factoextra._style import finish, group_scales, rounded
from rport.factoextra._ticks import fitted_ticks
from rport.graphics.canvas import inches_for
from rport.graphics.labels import label_texts


@r_function("factoextra", keeps=("data",))
def fviz_silhouette(
    sil_obj: Any,
    label: bool = False,
    print_summary: bool = True,
    *,
    palette: Any = None,
    **style: Any,
) -> p9.ggplot:
    """Plot each observation's silhouette width as a bar, and print each cluster's average.

    R: ``fviz_silhouette(km)``. rport: ``r.fviz_silhouette(km)``.

    `sil_obj` is a result of `silhouette`, `pam`, `hcut` or `eclust`. `label` names the bars.
    """
    label, print_summary = as_bool(label, "label"), as_bool(print_summary, "print_summary")
    info = _widths(sil_obj).as_in_r()
    bars, n = info.widths, len(info.widths)
    names = label_texts(None, n, "sil_obj", bars.index)
    bars["name"] = pd.Categorical(names, categories=list(dict.fromkeys(names)))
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
    half = 0.42 if n <= 80 else 0.5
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
    plot = p9.ggplot(bars, p9.aes(color="cluster", fill="cluster"))
    plot = finish(plot, parts, style, titles, p9.theme_gray(), size, tweaks)
    if print_summary:
        table = {
            "cluster": pd.Categorical(levels),
            "size": np.bincount(bars["cluster"].cat.codes),
            "ave.sil.width": [round(each, 2) for each in info.clus_avg_widths.tolist()],
        }
        print(data_frame_text(pd.DataFrame(table, index=levels.astype(str))))
    return plot


def _widths(source: Any) -> SilInfo:
    source = source.as_in_r() if isinstance(source, Result) else source
    if not isinstance(source, Silhouette):
        holds_one = isinstance(source, Result) and "silinfo" in source.r_names()
        if isinstance(source, float) or (holds_one and source["silinfo"] is None):
            raise ValueError("`sil_obj` has no silhouette: that takes 2 to n - 1 clusters")
        if not holds_one:
            raise TypeError(
                "`sil_obj` must be a result of `silhouette`, `pam`, `hcut` or `eclust`, not a "
                f"{type(source).__name__}; for k-means, pass `silhouette(km.cluster, dist(x))`"
            )
        widths = source["silinfo"]["widths"]
        cluster, neighbor, width = (widths[name].astype(float) for name in COLUMNS)
        return silhouette_info(Silhouette(cluster, neighbor, width))
    # R's silhouette numbers its rows, whatever the observations are called.
    names = read_labels(source.row_names, len(source), "sil_obj.row_names")
    cluster, neighbor, width = (series(each, names) for each in read_silhouette(source, "sil_obj"))
    return silhouette_info(Silhouette(cluster, neighbor, width))
