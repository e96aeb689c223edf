"""The two sides of a biplot, observations and variables: their numbers and their colours."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core.arguments import as_float, choice
from rport._core.errors import ExtraWarning, depart, warn
from rport._core.inputs import read_matrix, require_finite
from rport._core.labels import names_of
from rport._core.types import Floats
from rport.factoextra import _scatter as scatter
from rport.factoextra._labels import geom_point_labels
from rport.factoextra._palettes import gradient_colors
from rport.factoextra._rows import as_groups, read_per_row
from rport.factoextra._style import group_scales, share
from rport.generics import as_ordination
from rport.graphics.colors import color
from rport.graphics.labels import label_text
from rport.graphics.style import several

_MEASURES = ("cos2", "contrib", "coord", "x", "y")
_COLUMNS = {"color": "Col.", "fill": "Fill.", "alpha": "Alpha."}

# No help page gives these. They come from dividing the arrows' ends in `layer_data` of R's biplot
# by rotation * sdev, and that quotient by the rest of each formula in `_stretch`. Tables of 10, 40
# and 160 rows, scaled or not, give the same three numbers to 15 digits.
_AUTO, _FORM, _COVARIANCE = 0.7, 0.56, 0.105


def biplot_sides(pca: Any, axes: Any, kind: Any) -> tuple["Side", "Side", dict[str, Any]]:
    """The observations, the variables and the titles of the axes."""
    variances = scatter.eigenvalues(pca)
    kind = choice(kind, "biplot_type", ("auto", "form", "covariance"))
    ordination = as_ordination(pca, "X")
    if ordination.scores is None:
        raise ValueError("`X` has no scores: call `prcomp` with `retx=True`")
    scores = read_matrix(ordination.scores, "X.x", derived=True)
    loadings = read_matrix(ordination.loadings, "X.rotation", derived=True)
    require_finite(scores, "X.x")
    require_finite(loadings, "X.rotation")
    axes = scatter.read_axes(
        axes, min(scores.values.shape[1], loadings.values.shape[1], len(variances))
    )
    points, arrows = scatter.placed(scores, axes), scatter.placed(loadings, axes)
    arrows[["x", "y"]] *= np.sqrt(variances[axes])
    n, shown = len(points), variances[axes].sum()
    for table, whole, count in ((points, np.square(scores.values).sum(axis=1), n), (arrows, 1, 1)):
        table["coord"] = table["x"] ** 2 + table["y"] ** 2
        table["cos2"] = table["coord"] / whole
        table["contrib"] = 100 * table["coord"] / (count * shown)
    cloud, tips = points[["x", "y"]].to_numpy(), arrows[["x", "y"]].to_numpy()
    arrows[["x", "y"]] = tips * _stretch(cloud, tips, kind)
    return Side(points), Side(arrows), scatter.axis_titles(variances, axes)


@dataclass
class Side:
    """A table, with the aesthetics that are `mapped` to its columns and those that are `fixed`."""

    table: pd.DataFrame
    mapped: dict[str, str] = field(default_factory=dict)
    fixed: dict[str, Any] = field(default_factory=dict)

    def paint(self, aesthetic: str, value: Any, name: str) -> None:
        """Read one value for all rows, a value for each, or the name of a measure."""
        if isinstance(value, str) and value in _MEASURES:
            self.mapped[aesthetic] = value
        elif not pd.api.types.is_list_like(value):
            self.fixed[aesthetic] = (share if aesthetic == "alpha" else color)(value, name)
        else:
            column = read_per_row(value, name, len(self.table), self.table.index)
            self.mapped[aesthetic] = _COLUMNS[aesthetic]
            continuous = column.dtype.kind in "fiu"
            values = column.to_numpy() if continuous else as_groups(column)
            self.table[_COLUMNS[aesthetic]] = values

    def group_by(self, habillage: Any) -> None:
        groups = read_per_row(habillage, "habillage", len(self.table), self.table.index)
        self.table.insert(0, "Groups", as_groups(groups))
        self.mapped["color"] = "Groups"

    def select(self, rule: Any, name: str) -> None:
        """Keep rows by "name", then by "cos2" (a floor, or a count above 1), then by "contrib"."""
        if rule is None:
            return
        if not isinstance(rule, Mapping) or rule.keys() - {"name", "cos2", "contrib"}:
            raise TypeError(f'`{name}` must be a dict of "name", "cos2" or "contrib", not {rule!r}')
        table = self.table
        if rule.get("name") is not None:
            table = _named(table, several(rule["name"], name))
        for measure in ("cos2", "contrib"):
            if rule.get(measure) is None:
                continue
            limit = as_float(rule[measure], f'{name}["{measure}"]')
            if measure == "cos2" and limit <= 1:
                table = table[table[measure] >= limit]
            elif limit >= 1:
                table = table.sort_values(measure, ascending=False, kind="stable")
                table = table.iloc[: round(min(limit, len(table)))]
            else:
                raise ValueError(f'`{name}["contrib"]` must be a count of rows, not {limit}')
        if table.empty:
            raise ValueError(f"`{name}` = {rule!r} leaves nothing to draw")
        self.table = table

    def groups(self, aesthetic: str) -> str | None:
        """The column of groups that an aesthetic shows, if any."""
        column = self.mapped.get(aesthetic)
        return column if column and self.table[column].dtype == "category" else None

    def layer(self, geom: Any, mapping: dict[str, Any] | None = None, **settings: Any) -> Any:
        """A layer in this side's colour."""
        used = ("color",) if geom is geom_point_labels else ("color", "alpha")
        mapping = {"label": "label"} if geom is geom_point_labels else mapping or {}
        mapping = {name: self.mapped[name] for name in used if name in self.mapped} | mapping
        fixed = {name: self.fixed[name] for name in used if name in self.fixed}
        return geom(p9.aes(**mapping), self.table, **fixed, **settings)

    def points(self, pch: Any, size: float, with_means: bool) -> list[Any]:
        """The points, and a larger one at each group's mean."""
        look = {} if pch is None else scatter.point_shape(pch, "pointshape")
        mapping = {}
        if pch is None and (by_color := self.groups("color")):
            mapping["shape"] = self.mapped["shape"] = by_color
        elif pch is not None and pch > 20:  # As in R, only these symbols take the fill colour.
            if "fill" in self.mapped:
                mapping["fill"] = self.mapped["fill"]
            else:
                look["fill"] = self.fixed["fill"]
        layers = [self.layer(p9.geom_point, mapping, size=size, **look)]
        if with_means and (group := self.groups("color") or self.groups("fill")):
            mapped = {name: group for name, column in self.mapped.items() if column == group}
            means = Side(scatter.centres(self.table, group), mapped, self.fixed)
            mapping = {name: column for name, column in mapping.items() if column == group}
            layers.append(
                means.layer(p9.geom_point, mapping, size=2.6 * size, show_legend=False, **look)
            )
        return layers

    def ellipses(self, kind: Any, level: Any, alpha: Any) -> list[Any]:
        """An outline round each group, or round all the points if there are no groups."""
        if group := self.groups("color") or self.groups("fill"):
            self.mapped["fill"] = group
            edge = None if group == self.groups("color") else self.fixed.get("color", "black")
            return scatter.outlines(self.table, group, kind, level, alpha, edge)
        shade = self.fixed.get("color", "black")
        return scatter.outlines(self.table.assign(all=1), "all", kind, level, alpha, shade, shade)


def color_scales(
    sides: list[Side], palette: Any, gradient: Any
) -> tuple[list[Any], dict[str, str]]:
    """The scales that the sides share, and the titles of their legends."""
    scales, titles, used = [], {}, set()
    for aesthetic in ("color", "fill", "shape", "alpha"):
        users = [side for side in sides if aesthetic in side.mapped]
        if not users:
            continue
        titles[aesthetic] = users[0].mapped[aesthetic]
        grouped = [side.table[column] for side in users if (column := side.groups(aesthetic))]
        if len(grouped) not in (0, len(users)) or (grouped and aesthetic == "alpha"):
            raise ValueError(
                f"one {aesthetic} scale cannot show both groups and numbers: give the groups as "
                "`fill_ind`, with `pointshape=21`"
            )
        if grouped:
            levels = dict.fromkeys(level for column in grouped for level in column.cat.categories)
            scales += group_scales(pd.Index(levels), palette, [aesthetic])
            used.add("palette")
        elif gradient is not None and aesthetic != "alpha":
            scale = p9.scale_color_gradientn if aesthetic == "color" else p9.scale_fill_gradientn
            scales.append(scale(colors=gradient_colors(gradient, "gradient_cols")))
            used.add("gradient_cols")
    for name, given, needs in (
        ("palette", palette, "groups"),
        ("gradient_cols", gradient, "numbers"),
    ):
        if given is not None and name not in used:
            warn(f"`{name}` has no effect, since no colour shows {needs}", ExtraWarning)
    return scales, titles


def _named(table: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
    """The rows that have these labels, or are drawn with this text, in the order of `names`."""
    by_number = names_of(table.index) is None and not any(isinstance(x, str) for x in names)
    if by_number:
        depart("rport selects by the default index's labels, and R by its row numbers", "data")
    texts = table["name"].map(label_text) if by_number else table["label"]
    places = pd.Index(dict.fromkeys(map(label_text, names))).get_indexer(texts)
    found = np.flatnonzero(places >= 0)
    return table.iloc[found[places[found].argsort(kind="stable")]]


def _stretch(points: Floats, arrows: Floats, kind: str) -> float:
    """By how much factoextra lengthens the arrows, to suit the cloud of points."""
    if kind == "covariance":
        return _COVARIANCE * np.sqrt(len(points))
    with np.errstate(all="ignore"):
        if kind == "form":
            ratio = _FORM * abs(points).max() / abs(arrows).max()
        else:
            ratio = _AUTO * np.fmin.reduce(np.ptp(points, axis=0) / np.ptp(arrows, axis=0))
    return float(ratio) if np.isfinite(ratio) else 1.0
