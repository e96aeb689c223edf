"""`heatmap_2`'s rules for its dendrograms, its colours and its page."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core.arguments import as_int, choice
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart, warn
from rport._core.inputs import Matrix, read_matrix, read_vector, series
from rport._core.labels import require_same_order
from rport._core.registry import R_WARNS_BY_CHANCE
from rport._core.types import Floats, Ints
from rport.gplots.colorpanel import bluered, greenred, redblue, redgreen
from rport.graphics import heatmap_parts as shared
from rport.graphics.colors import colors, is_brewer
from rport.graphics.hcl_colors import hcl_colors
from rport.graphics.heat_colors import blended
from rport.graphics.palettes import (
    cm_colors,
    gray_colors,
    heat_colors,
    rainbow,
    terrain_colors,
    topo_colors,
)
from rport.graphics.style import several
from rport.stats.dendrogram import Dendrogram, as_dendrogram, checked_dendrogram
from rport.stats.tree import HClust

_PALETTES = (heat_colors, cm_colors, terrain_colors, topo_colors, rainbow, gray_colors, hcl_colors)
_PALETTES_BY_NAME = {
    palette.__name__: palette for palette in (*_PALETTES, bluered, redblue, greenred, redgreen)
} | {"grey_colors": gray_colors}
SIDES = ("both", "row", "column", "none")
_POINTS_FOR_PANELS = 430  # What a page of 7 inches leaves for the dendrogram and the cells.
_DEFAULT_BREAKS = 16
# The relative sizes in the `layout` that R returns.
_IMAGE_SHARE = 4.0
_STRIP_SHARE = 0.2


class Order(NamedTuple):
    """How one side is ordered."""

    positions: Ints
    tree: Dendrogram


def is_off(given: Any) -> bool:
    """Whether `Rowv` or `Colv` asks for no clustering."""
    return given is None or shared.is_na(given) or (shared.is_flag(given) and not given)


def drawn_trees(dendrogram: str, Rowv: Any, Colv: Any) -> list[bool]:
    """Whether the rows' and the columns' dendrograms are drawn."""
    wanted = choice(dendrogram, "dendrogram", SIDES)
    drawn = []
    for side, name, given in (("row", "Rowv", Rowv), ("column", "Colv", Colv)):
        is_wanted = wanted in (side, "both")
        if is_wanted and is_off(given):
            warn(f"`{name}` turns clustering off, so the {side} dendrogram is left out")
        drawn.append(is_wanted and not is_off(given))
    return drawn


def ordered(
    given: Any,
    name: str,
    data: Matrix,
    clustered: Matrix,
    clustering: shared.Clustering,
    na_rm: bool,
) -> Order:
    """The order that `Rowv` or `Colv` asks for the rows of `data`."""
    side, n = "row" if name == "Rowv" else "column", len(data.values)
    if is_off(given):
        # The first row of the picture is at the bottom, so R reverses the rows to keep their order.
        return Order(np.arange(n)[:: -1 if side == "row" else 1].copy(), _placeholder(n))
    if shared.is_given_tree(given):
        if not isinstance(given, Dendrogram):
            depart(f"R silently ignores a tree in `{name}` that is no dendrogram", WHOLE_RESULT)
        tree = checked_dendrogram(given, name)
        _require_branch(tree, data, side, name)
        return Order(tree.leaves, tree)
    if shared.is_flag(given):
        weights = shared.row_means(data.values, na_rm)
    else:
        weights = shared.read_weights(given, name, data, side)
        if np.asarray(given).dtype.kind == "f":
            depart(f"R silently ignores weights in `{name}` that are not integers", WHOLE_RESULT)
    tree = clustering.dendrogram(clustered, side, weights)
    return Order(tree.leaves, tree)


def scaled(
    values: Floats, scaling: str, na_rm: bool, rows: pd.Index, columns: pd.Index
) -> tuple[Floats, dict[str, pd.Series]]:
    """The values to colour, and the result's components that say what they were scaled by."""
    if scaling == "row":
        scores, means, deviations = shared.scaled_rows(values, na_rm)
        return scores, {"rowMeans": series(means, rows), "rowSDs": series(deviations, rows)}
    if scaling == "column":
        scores, means, deviations = shared.scaled_rows(values.T, na_rm)
        return scores.T, {"colMeans": series(means, columns), "colSDs": series(deviations, columns)}
    return values, {}


def breaks_and_colors(
    values: Floats, breaks: Any, col: Any, symmetric: bool
) -> tuple[Floats, np.ndarray]:
    """The breaks, and the colours as the user named them."""
    if isinstance(col, str):
        col = _PALETTES_BY_NAME.get(col.replace(".", "_"), col)
    is_ramp = callable(col) or is_brewer(col)
    if breaks is not None and np.size(breaks) > 1:
        count = np.size(breaks)
    else:
        default = _DEFAULT_BREAKS if is_ramp else len(several(col, "col")) + 1
        count = default if breaks is None else as_int(breaks, "breaks", 2)
        breaks = _even_breaks(values, count, symmetric)
    if is_ramp:
        col = blended(col, count - 1)
    elif np.ndim(col) != 1:
        depart("R takes one colour for the name of a function", WHOLE_RESULT, R_FAILS)
        col = colors(col)
    palette = np.asarray(col)
    edges = shared.read_breaks(breaks, len(palette))
    if not np.isfinite(edges).all():
        raise ValueError("`breaks` must be finite: values beyond them take the end colours")
    return edges, palette.astype(object) if palette.dtype.kind == "U" else palette


def read_separators(given: Any, name: str, count: int) -> Ints:
    listed = [] if given is None else several(given, name)
    return np.array([as_int(place, name, 0, count) for place in listed], dtype=np.int64)


def page_layout(
    lmat: Any, lhei: Any, lwid: Any, keysize: float, row_strip: bool, column_strip: bool
) -> dict[str, Any]:
    """R's `layout`, whose panels are numbered in the order in which R draws them."""
    heights, widths = (
        np.array([keysize, _IMAGE_SHARE]) if given is None else read_vector(given, name).values
        for given, name in ((lhei, "lhei"), (lwid, "lwid"))
    )
    if not ((np.append(heights, widths) > 0) & (np.append(heights, widths) < np.inf)).all():
        raise ValueError("`lhei` and `lwid` must hold finite numbers above 0")
    if lmat is not None:
        panels = read_matrix(lmat, "lmat").values
        numbers = np.unique(panels[panels != 0])
        if not np.array_equal(numbers, np.arange(1, len(numbers) + 1)) or not len(numbers):
            raise ValueError("`lmat` must number its panels 1, 2, 3, ..., with 0 for empty places")
    else:
        strips = row_strip + column_strip
        image, row_tree, column_tree, key = strips + np.arange(1.0, 5.0)
        panels = np.array([[key, column_tree], [row_tree, image]])
        if column_strip:
            panels = np.insert(panels, 1, [0, strips], axis=0)
            heights = np.insert(heights[:2], 1, _STRIP_SHARE)
        if row_strip:
            panels = np.insert(panels, 1, np.append(np.zeros(len(panels) - 1), 1), axis=1)
            widths = np.insert(widths[:2], 1, _STRIP_SHARE)
    if (len(heights), len(widths)) != panels.shape:
        raise ValueError(
            f"`lhei` and `lwid` must have {panels.shape[0]} and {panels.shape[1]} values, not "
            f"{len(heights)} and {len(widths)}"
        )
    return {"lmat": panels, "lhei": heights, "lwid": widths}


def first_panel(shares: Floats) -> float:
    """The points for the key and a dendrogram, given their share and those of the other panels."""
    return float(_POINTS_FOR_PANELS * shares[0] / shares.sum())


def note_departures(values: Floats, breaks: Floats, na_rm: bool, has_symmetric_key: bool) -> None:
    """`values` are those that are drawn, cut off at the outer breaks."""
    if not na_rm and np.isnan(values).any():
        depart("with `na.rm = FALSE`, R can find no breaks for a table with NA", R_FAILS)
    if np.isnan(values).all():
        depart("R can draw no key for a table whose values are all missing", R_FAILS)
    reach = np.fmax.reduce(np.abs(values), None)
    if has_symmetric_key and (np.abs(breaks[1:-1]) > reach).any():
        depart("R calls the breaks unsorted if its key ends short of them", R_WARNS_BY_CHANCE)


def _even_breaks(values: Floats, count: int, symmetric: bool) -> Floats:
    low, high = np.fmin.reduce(values, None), np.fmax.reduce(values, None)
    if symmetric:
        low, high = -max(-low, high), max(-low, high)
    if not -np.inf < low <= high < np.inf:
        raise ValueError("the values to colour are all missing, or one is infinite: give `breaks`")
    if low == high:
        changed = "breaks", "colorTable", "vline", "hline"
        depart("R's breaks for a constant table are all equal", *changed, R_FAILS)
        low, high = low - max(1, abs(low)), high + max(1, abs(high))
    return np.linspace(low, high, count)


def _require_branch(tree: Dendrogram, data: Matrix, side: str, name: str) -> None:
    """A branch of a dendrogram draws only its own rows."""
    leaves = np.sort(tree.leaves)
    if len(leaves) < 2 or leaves[0] < 0 or leaves[-1] >= len(data.values):
        raise ValueError(f"the leaves of `{name}` must be two or more of the {side}s of `x`")
    if data.index is not None:
        require_same_order(tree.row_order(), data.index[leaves], name, "x")


def _placeholder(n: int) -> Dendrogram:
    """What R returns for a side that it does not cluster: a chain, all at the height sqrt(2)."""
    merge = np.column_stack([-np.arange(2, n + 1), np.arange(n - 1)])
    merge[0] = -1, -2
    order = np.append(np.arange(n, 2, -1), [1, 2])
    return as_dendrogram(HClust(merge, np.full(n - 1, np.sqrt(2)), order))
