"""What `heatmap` and gplots' `heatmap_2` share: ordering, scaling and labelling a side."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rport._core.diagnose import reject_total
from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import Matrix, as_pandas, frame, frozen, read_vector
from rport._core.labels import match_rows, require_same_order
from rport._core.types import Floats, Ints, VectorLike
from rport._format import is_matrix
from rport.base.scale import scaling
from rport.graphics.branches import dendrogram_lines
from rport.graphics.colors import colors
from rport.graphics.heat_arguments import read_cells
from rport.graphics.heat_colors import Track
from rport.graphics.heat_data import require_known, row_moments
from rport.graphics.heat_layout import LabelPlace, Side
from rport.graphics.labels import label_text, label_texts
from rport.graphics.lettering import font_size
from rport.graphics.style import positive, several
from rport.stats.dendrogram import Dendrogram, checked_dendrogram
from rport.stats.distances import Dist
from rport.stats.tree import TreeLike, is_tree

DistanceFunction: TypeAlias = Callable[[pd.DataFrame], Any]
TreeFunction: TypeAlias = Callable[[Any], TreeLike]
ReorderFunction: TypeAlias = Callable[[Dendrogram, Any], TreeLike]
Ordering: TypeAlias = TreeLike | Dendrogram | VectorLike | bool | float | None
"""What `Rowv` and `Colv` take."""


class _BySymm:
    def __repr__(self) -> str:
        return "<by symm>"


BY_SYMM: Any = _BySymm()
"""The default of `Colv`, which depends on `symm`. None cannot stand for it: that is R's NULL."""


@dataclass(frozen=True)
class Clustering:
    """The three functions that make a side's dendrogram."""

    distfun: DistanceFunction
    hclustfun: TreeFunction
    reorderfun: ReorderFunction

    def dendrogram(self, data: Matrix, side: str, weights: Any) -> Dendrogram:
        """The dendrogram of the rows of `data`, turned by `weights` unless those are None."""
        # A column called Total is here a row, but no misread one: `dist` must not see its label.
        hides_labels = _ends_in_total(data)
        table = frame(data.values.copy(), None if hides_labels else data.index, data.columns)
        distances = self.distfun(table)
        if isinstance(distances, Dist) and distances.size == len(data.values):
            require_known(distances, data, side, "x")
            if hides_labels:
                distances = replace(distances, labels=data.index)
        tree = checked_dendrogram(self.hclustfun(distances), "hclustfun(...)")
        require_cover(tree, data, side, "hclustfun(distfun(x))")
        if weights is None:
            return tree
        tree = checked_dendrogram(self.reorderfun(tree, weights), "reorderfun(...)")
        require_cover(tree, data, side, "reorderfun(...)")
        return tree


def read_image(x: Any) -> Matrix:
    data = read_cells(x, "x")
    if min(data.values.shape) < 2:
        raise ValueError(f"`x` needs two or more rows and columns, but is {data.values.shape}")
    table = as_pandas(x, "x")
    is_frame = isinstance(table, pd.DataFrame) and not is_matrix(table)
    if is_frame or np.asarray(table[:1]).dtype == bool:
        depart("R takes only a numeric matrix", WHOLE_RESULT, R_FAILS)
    return data


def is_na(value: Any) -> bool:
    """Whether `value` is R's NA, as against None, which is NULL."""
    return value is not None and pd.isna(value) is True


def is_flag(value: Any) -> bool:
    return isinstance(value, (bool, np.bool_))


def is_like_rows(Colv: Any) -> bool:
    if isinstance(Colv, str) and Colv != "Rowv":
        raise ValueError(f'the only text that `Colv` takes is "Rowv", not {Colv!r}')
    return isinstance(Colv, str)


def read_breaks(breaks: Any, color_count: int) -> Floats:
    edges = read_vector(breaks, "breaks").values
    if len(edges) < 2 or np.isnan(edges).any() or not (np.diff(edges) > 0).all():
        raise ValueError("`breaks` must be two or more numbers that rise")
    if len(edges) != color_count + 1:
        raise ValueError(
            f"{len(edges)} `breaks` need {len(edges) - 1} colours, but `col` has {color_count}"
        )
    return edges.copy()


def is_given_tree(value: Any) -> bool:
    """Whether `Rowv` or `Colv` is a tree. An array of one dimension holds weights."""
    return is_tree(value) and not (isinstance(value, np.ndarray) and value.ndim < 2)


def read_weights(given: Any, name: str, data: Matrix, side: str) -> Floats:
    weights = read_vector(match_rows(given, data.index, name, "x"), name).values
    if len(weights) != len(data.values):
        raise RefusedError(
            f"`{name}` has {len(weights)} weights for {len(data.values)} {side}s (R would take the "
            "others for missing)"
        )
    return weights


def require_cover(tree: Dendrogram, data: Matrix, side: str, name: str) -> None:
    """Refuse a tree that is not one of all the rows of `data`, in their order."""
    if len(tree.order) != len(data.values) or not tree.is_whole():
        raise ValueError(
            f"`{name}` has {len(tree.order)} leaves, which are not the {len(data.values)} {side}s "
            "of `x`"
        )
    require_same_order(tree.row_order(), data.index, name, "x")


def row_means(values: Floats, na_rm: bool) -> Floats:
    """R's ``rowMeans``."""
    means = scaling(Matrix(frozen(values.T), None, None), True, False)[0]
    assert means is not None
    return means if na_rm else np.where(np.isnan(values).any(axis=1), np.nan, means)


def scaled_rows(values: Floats, na_rm: bool) -> tuple[Floats, Floats, Floats]:
    """The rows as z-scores, their means, and the ``sd`` of each once it is centred."""
    values = np.ascontiguousarray(values)
    means = row_means(values, na_rm)
    with np.errstate(all="ignore"):
        centred = values - means[:, None]
        deviations = np.sqrt(row_moments(centred)[1])
        return centred / deviations[:, None], means, deviations


def drawn_side(
    name: str,
    data: Matrix,
    order: Ints,
    tree: Dendrogram | None,
    *,
    tree_height: float,
    labels: Any,
    cex: float | None,
    shrink: float,
    side_colors: Any,
    title: Any,
    place: LabelPlace,
    label_colors: Any = None,
) -> Side:
    """The rows of `data` in `order`, from the top or the left. `name` is "Row" or "Col".

    The leaves of `tree` are in that order or, for the rows, in its reverse.
    """
    branches = style = None
    if tree is not None:
        branches, style = dendrogram_lines(tree)
        if name == "Row":  # R draws the first leaf at the bottom.
            branches[..., 0] = len(order) + 1 - branches[..., 0]
    tracks = []
    if side_colors is not None:
        palette = _color_per_row(side_colors, f"{name}SideColors", data, recycle=False)
        tracks.append(Track("", order, palette, None, None))
    if label_colors is not None:
        by_row = _color_per_row(label_colors, f"col{name}", data, recycle=True)
        label_colors = [by_row[i] for i in order]
    texts = _labels(labels, f"lab{name}", data)
    return Side(
        count=len(order),
        branches=branches,
        tree_height=tree_height,
        gaps=np.empty(0, dtype=np.int64),
        labels=[texts[i] for i in order] if texts else [],
        font_size=None if cex is None else shrink * font_size() * positive(cex, f"cex{name}"),
        cell=None,
        tracks=tracks,
        track_names=False,
        branch_style=style,
        label_colors=label_colors,
        title=None if title is None else label_text(title),
        place=place,
    )


def _labels(given: Any, name: str, data: Matrix) -> list[str]:
    """The labels in the order of the data. Scripts hide them with NA, FALSE or ""."""
    n = len(data.values)
    if given is None:
        return label_texts(None, n, name, data.index)
    listed = several(match_rows(given, data.index, name, "x"), name)
    if len(listed) == 1 and (is_na(listed[0]) or listed[0] in ("", False)):
        return []
    if len(listed) != n:
        raise RefusedError(f"`{name}` has {len(listed)} labels for {n} (R would draw them askew)")
    return ["" if pd.isna(label) is True else label_text(label) for label in listed]


def _color_per_row(given: Any, name: str, data: Matrix, recycle: bool) -> list[str]:
    codes, n = colors(match_rows(given, data.index, name, "x"), name), len(data.values)
    if recycle and len(codes) == 1:
        return codes * n
    if len(codes) != n:
        raise ValueError(f"`{name}` must have {n} colours, not {len(codes)}")
    return codes


def _ends_in_total(data: Matrix) -> bool:
    try:
        reject_total(*data, "x")
    except RefusedError:
        return True
    return False
