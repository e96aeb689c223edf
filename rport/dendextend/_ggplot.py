"""The plotnine picture of a `GGDend`."""

from typing import Any

import pandas as pd
import plotnine as p9

from rport._core.arguments import as_float
from rport._format import display_width
from rport.graphics.canvas import PAGE, inches_for
from rport.graphics.colors import colors
from rport.graphics.ggplot.figure import Plot
from rport.graphics.labels import literal
from rport.graphics.style import line_style, symbol_markers

_LABEL_SIZE = 10.0  # Points, where `cex` is 1 and there is room.
_SYMBOL_SIZE = 2.5


def draw(parts: dict[str, pd.DataFrame], horiz: bool, offset_labels: float) -> p9.ggplot:
    plot = Plot(parts.get("segments")) + p9.theme_void()
    if "segments" in parts:
        for lty, lines in _filled(parts["segments"], col=1, lwd=1, lty=1).groupby("lty"):
            ends = p9.aes("x", "y", xend="xend", yend="yend", color="col", size="lwd * 0.7")
            kind = line_style(lty, 1)["linestyle"]
            plot += p9.geom_segment(ends, lines, linetype=kind, lineend="projecting")
    if "nodes" in parts:
        for pch, nodes in _filled(parts["nodes"], col=1, cex=1).groupby("pch"):
            markers, is_solid, _ = symbol_markers(pch if isinstance(pch, str) else int(pch))
            looks = p9.aes("x", "y", color="col", size=f"cex * {_SYMBOL_SIZE}")
            fill: dict[str, Any] = {} if is_solid else {"fill": "none"}
            plot += [p9.geom_point(looks, nodes, shape=marker, **fill) for marker in markers]
    if "labels" in parts:
        top = max(table["y"].max() for table in parts.values())
        plot += _labels(parts["labels"], top, horiz, as_float(offset_labels, "offset_labels"))
    plot += [p9.scale_color_identity(), p9.scale_size_identity()]
    return plot + [p9.coord_flip(), p9.scale_y_reverse()] if horiz else plot  # noqa: RUF005


def _labels(table: pd.DataFrame, top: float, horiz: bool, offset: float) -> list[Any]:
    """The labels, and a page and limits in which they fit."""
    labels = _filled(table, col=1, cex=1)
    texts = labels["label"].astype(object).fillna("NA").tolist()
    side = inches_for(len(texts), _LABEL_SIZE, 1)
    size = min(_LABEL_SIZE, 60 * side / len(texts))
    labels = labels.assign(
        label=[literal(text) for text in texts],
        y=labels["y"] + offset - top / 100,
        cex=labels["cex"] * size,
    )
    length = 0.65 * labels["cex"].max() * max(map(display_width, texts))
    share = min(length / (72 * PAGE), 0.5)
    low = labels["y"].min()
    look = {"ha": "left"} if horiz else {"angle": 90, "va": "top"}
    return [
        p9.geom_text(p9.aes("x", "y", label="label", color="col", size="cex"), labels, **look),
        p9.expand_limits(y=[low - (top - low) * share / (1 - share)]),
        p9.theme(figure_size=(PAGE, side) if horiz else (side, PAGE)),
    ]


def _filled(table: pd.DataFrame, **defaults: Any) -> pd.DataFrame:
    """The table with R's defaults for the looks that it lacks, and with hex codes for colours."""
    filled = {
        name: [default if pd.isna(value) else value for value in table[name]]
        for name, default in defaults.items()
    }
    return table.assign(**filled | {"col": colors(filled["col"])})
