"""pheatmap's arguments for its sides, numbers and legends, checked and made ready to draw."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_int
from rport._core.errors import ExtraWarning, RefusedError, warn
from rport._core.inputs import (
    Matrix,
    read_vector,
)
from rport._core.labels import match_rows
from rport._core.types import Floats, Ints
from rport.graphics import canvas
from rport.graphics.geometry import TreeGeometry, tree_geometry
from rport.graphics.heat_arguments import cell_texts, formatted, named
from rport.graphics.heat_colors import Track
from rport.graphics.heat_layout import Side
from rport.graphics.labels import label_texts
from rport.graphics.style import not_negative, positive, several
from rport.stats.cutree import cutree
from rport.stats.tree import HClust

_MOST_NUMBERS = 10_000
_MOST_LEVELS = 200


def optional_size(value: Any, name: str) -> float | None:
    return None if value is None else positive(value, name)


def read_side(
    side: str,
    data: Matrix,
    tree: HClust | None,
    *,
    tree_height: Any,
    pieces: Any,
    gaps: Any,
    labels: Any,
    show_labels: Any,
    font_size: Any,
    cell: float | None,
    tracks: list[Track],
    track_names: Any,
) -> tuple[Ints, Side]:
    """Check the arguments for the rows of `data`, and put them in the order of their tree."""
    n = len(data.values)
    geometry, order = None, np.arange(n)
    if tree is not None:
        geometry = tree_geometry(tree)
        order = geometry.leaves
    labels = match_rows(labels, data.index, f"labels_{side}", "mat")
    if labels is not None and (count := len(several(labels, f"labels_{side}"))) != n:
        raise RefusedError(f"`labels_{side}` has {count} labels for {n} (R would draw them askew)")
    texts = label_texts(labels, n, f"labels_{side}", data.index)
    has_labels = labels is not None or named(data).index is not None
    shown = as_bool(show_labels, f"show_{side}names") and has_labels
    tree_height = not_negative(tree_height, f"treeheight_{side}")
    return order, Side(
        count=n,
        tree=geometry,
        tree_height=0 if tree is None else tree_height,
        gaps=_gaps(side, n, tree, geometry, pieces, gaps),
        labels=[texts[i] for i in order] if shown else [],
        font_size=optional_size(font_size, f"fontsize_{side}"),
        cell=cell,
        tracks=[track._replace(codes=track.codes[order]) for track in tracks],
        track_names=as_bool(track_names, f"annotation_names_{side}"),
    )


def _gaps(
    side: str, n: int, tree: HClust | None, geometry: TreeGeometry | None, pieces: Any, gaps: Any
) -> Ints:
    if tree is None and pieces is not None:
        warn(f"`cutree_{side}s` has no effect without `cluster_{side}s`", ExtraWarning)
    if tree is not None and gaps is not None:
        warn(f"`gaps_{side}` has no effect with `cluster_{side}s`", ExtraWarning)
    if tree is not None and geometry is not None and pieces is not None:
        return geometry.spans(cutree(tree, as_int(pieces, f"cutree_{side}s", 1, n))).last[:-1]
    if tree is None and gaps is not None:
        places = np.sort([as_int(gap, f"gaps_{side}", 0, n) for gap in several(gaps, "gaps")])
        return places[(places > 0) & (places < n)]
    return np.empty(0, dtype=np.int64)


def cell_numbers(display: Any, number_format: str, data: Matrix) -> Any:
    """The text of each cell, or None."""
    own = pd.api.types.is_list_like(display)
    if not own and not as_bool(display, "display_numbers"):
        return None
    if data.values.size > _MOST_NUMBERS:
        raise ValueError(
            f"`display_numbers` writes at most {_MOST_NUMBERS:,} cells, not {data.values.size:,}"
        )
    if own:
        return cell_texts(display, "display_numbers", data, "mat")
    return formatted(data.values, np.full(data.values.shape, number_format, dtype=object))


def legend_tracks(tracks: list[Track], wanted: Any) -> list[Track]:
    """The annotations that get a legend. Two that look alike share one."""
    if not as_bool(wanted, "annotation_legend"):
        return []
    for track in tracks:
        if len(track.levels or ()) > _MOST_LEVELS:
            raise ValueError(
                f"the annotation {track.name!r} has more than the {_MOST_LEVELS} levels that a "
                "legend can show: set annotation_legend=False"
            )
    looks = {
        (track.name, track.span, *track.palette, *(track.levels or ())): track for track in tracks
    }
    return list(looks.values())


def key_ticks(breaks: Floats, at: Any, labels: Any) -> dict[float, str]:
    if at is None and labels is not None:
        raise ValueError("`legend_labels` needs `legend_breaks`")
    if at is None:
        return {tick: f"{tick:.10g}" for tick in canvas.round_ticks(breaks[0], breaks[-1], 8)}
    ticks = read_vector(at, "legend_breaks").values
    texts = label_texts(ticks if labels is None else labels, len(ticks), "legend_labels")
    return {
        tick: text
        for tick, text in zip(ticks, texts, strict=True)
        if breaks[0] <= tick <= breaks[-1]
    }
