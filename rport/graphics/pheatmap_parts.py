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
from rport._core.memory import require_memory
from rport._core.types import Floats, Ints
from rport.graphics import canvas
from rport.graphics.colors import color, colors, is_one_color
from rport.graphics.geometry import TreeGeometry, tree_geometry
from rport.graphics.heat_arguments import (
    cell_table,
    cell_texts,
    formatted,
    named,
    per_cell,
    recycled,
)
from rport.graphics.heat_colors import Track
from rport.graphics.heat_layout import Side
from rport.graphics.heatmap_parts import is_na
from rport.graphics.labels import label_texts
from rport.graphics.style import not_negative, positive, several
from rport.stats.cutree import cutree
from rport.stats.tree import HClust

_BYTES_PER_NUMBER = 400
_MOST_LEVELS = 200


def unless_na(*arguments: Any) -> list[Any]:
    """The arguments with None in place of R's NA, which is pheatmap's word for "not given"."""
    return [None if is_na(argument) else argument for argument in arguments]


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
    sizes = _label_sizes(font_size, f"fontsize_{side}", data.index, order)
    return order, Side(
        count=n,
        branches=None if geometry is None else geometry.branches(),
        tree_height=0 if tree is None else tree_height,
        gaps=_gaps(side, n, tree, geometry, pieces, gaps),
        labels=[texts[i] for i in order] if shown else [],
        font_size=None if sizes is None else float(sizes.max()),
        label_sizes=sizes,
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


def cell_numbers(display: Any, number_format: Any, data: Matrix) -> Any:
    """The text of each cell, or None."""
    own = pd.api.types.is_list_like(display)
    if not own and not as_bool(display, "display_numbers"):
        return None
    require_memory(_BYTES_PER_NUMBER * data.values.size, "Writing in every cell", "draw fewer rows")
    if own:
        return cell_texts(display, "display_numbers", data, "mat")
    if np.ndim(number_format) == 2:
        return formatted(data.values, cell_table(number_format, "number_format", data, "mat"))
    # R formats the numbers before it moves them, and recycles the formats then.
    return formatted(data.values, recycled(number_format, "number_format", data.values.shape))


def read_font_sizes(fontsize: Any, *others: Any) -> list[Any]:
    """The size of plain text, and then `fontsize_row`, `fontsize_col` and `fontsize_number`.

    As in R, those three are by default recycled from a vector in `fontsize`.
    """
    sizes = [positive(size, "fontsize") for size in several(fontsize, "fontsize")]
    if len(sizes) == 1:
        return [sizes[0], *others]
    defaults = sizes, sizes, [0.8 * size for size in sizes]
    pairs = zip(others, defaults, strict=True)
    return [sizes[0], *(default if given is None else given for given, default in pairs)]


def missing_colors(codes: Ints, na_col: Any) -> tuple[Ints, list[str]]:
    """Deal `na_col` out to the missing cells, down the columns, as the codes -1, -2, ...."""
    palette = [color(na_col, "na_col")] if is_one_color(na_col) else colors(na_col, "na_col")
    columns, rows = np.nonzero(codes.T < 0)
    if len(rows) % len(palette):
        warn(f"`na_col` has {len(palette)} colours for {len(rows)} missing cells")
    codes[rows, columns] = -1 - np.arange(len(rows)) % len(palette)
    return codes, palette


def number_sizes(given: Any, data: Matrix, drawn: tuple[Ints, ...]) -> list[float] | None:
    if given is None:
        return None
    name = "fontsize_number"
    sizes = per_cell(given, name, data, drawn, "mat").ravel() if np.ndim(given) else [given]
    return [positive(size, name) for size in sizes]


def _label_sizes(given: Any, name: str, rows: pd.Index | None, order: Ints) -> Floats | None:
    """A Series follows its labels. A plain vector is recycled in the order of the picture."""
    if given is None:
        return None
    listed = several(match_rows(given, rows, name, "mat"), name)
    sizes = np.resize([positive(size, name) for size in listed], len(order))
    return sizes[order] if isinstance(given, pd.Series) else sizes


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
