"""One side of a PCA's map, observations or variables: its colours, its selection and its layers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core.arguments import as_float
from rport._core.errors import ExtraWarning, depart, warn
from rport._core.labels import names_of
from rport._format import as_text, format_numbers
from rport.factoextra import _scatter as scatter
from rport.factoextra._labels import geom_point_labels
from rport.factoextra._points import geom_cloud
from rport.factoextra._rows import as_groups, read_per_row
from rport.factoextra._style import gradient_scale, group_scales, share
from rport.factominer._describe import has_ties
from rport.graphics.colors import color
from rport.graphics.labels import label_text
from rport.graphics.style import positive, several

_MEASURES = ("cos2", "contrib", "coord", "x", "y")
_COLUMNS = {"color": "Col.", "fill": "Fill.", "alpha": "Alpha.", "size": "Size."}
_READERS = {"color": color, "fill": color, "alpha": share, "size": positive}
_MEAN_SIZE = 2.6  # Times that of a point.
POINT_SIZE = 1.5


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
            self.fixed[aesthetic] = _READERS[aesthetic](value, name)
        else:
            is_color = aesthetic in ("color", "fill")
            column = read_per_row(value, name, len(self.table), self.table.index, is_color)
            self.mapped[aesthetic] = _COLUMNS[aesthetic]
            continuous = column.dtype.kind in "fiu"
            values = _numbers(column) if continuous else as_groups(column)
            self.table[_COLUMNS[aesthetic]] = values

    def group_by(self, habillage: Any, title: str = "Groups") -> None:
        groups = read_per_row(habillage, "habillage", len(self.table), self.table.index, True)
        self.table.insert(0, title, as_groups(groups))
        self.mapped["color"] = title

    def group_in_panels(self, groupings: pd.DataFrame) -> None:
        """Repeat the rows for each grouping, whose name is that of its panel."""
        panels = []
        is_mixed = any(kind.kind not in "fiub" for kind in groupings.dtypes)
        for name, column in groupings.items():
            groups = read_per_row(column, "habillage", len(self.table), self.table.index, True)
            # Beside text, R writes a column of numbers as it prints them.
            write = format_numbers if is_mixed and groups.dtype.kind in "fiu" else as_text
            texts = pd.Series(write(groups.dropna().to_numpy()), groups.dropna().index, object)
            marks = {scatter.PANEL: label_text(name), "Groups": texts.reindex(groups.index).array}
            panels.append(self.table.assign(**marks))
        self.table = pd.concat(panels)
        for name in (scatter.PANEL, "Groups"):
            self.table[name] = as_groups(self.table[name])
        self.mapped["color"] = "Groups"

    def select(self, rule: Any, name: str) -> None:
        """Keep rows by "name", then by "cos2" (a floor, or a count above 1), then by "contrib"."""
        if rule is None:
            return
        if not isinstance(rule, Mapping) or rule.keys() - {"name", "cos2", "contrib"}:
            raise TypeError(f'`{name}` must be a dict of "name", "cos2" or "contrib", not {rule!r}')
        self.table = self._selected(rule, name)
        if self.table.empty and "contrib" in self.table:
            raise ValueError(f"`{name}` = {rule!r} leaves nothing to draw")

    def _selected(self, rule: Mapping[str, Any], name: str) -> pd.DataFrame:
        table = self.table
        if rule.get("name") is not None:
            table = _named(table, several(rule["name"], name))
        for measure in ("cos2", "contrib"):
            if rule.get(measure) is None:
                continue
            if measure not in table:  # Supplementary rows contribute nothing.
                return table.iloc[:0]
            limit = as_float(rule[measure], f'{name}["{measure}"]')
            if measure == "cos2" and limit <= 1:
                table = table[table[measure] >= limit]
            elif limit >= 1:
                table = table.sort_values(measure, ascending=False, kind="stable")
                count = round(min(limit, len(table)))
                ranked = table.iloc[: count + 1]
                if has_ties(ranked[measure][~ranked.index.duplicated()].to_numpy()):
                    depart(f"rounding decides among rows of equal {measure}", "data")
                table = table.iloc[:count]
            else:
                raise ValueError(f'`{name}["contrib"]` must be a count of rows, not {limit}')
        return table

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
        return geom(p9.aes(**mapping), self.table.dropna(subset=["x", "y"]), **fixed, **settings)

    def points(self, pch: Any, with_means: bool, mean_size: Any) -> list[Any]:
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
        size = self.fixed.get("size", POINT_SIZE)
        if "size" in self.mapped:
            layers = [self.layer(geom_cloud, mapping | {"size": self.mapped["size"]}, **look)]
        else:
            layers = [self.layer(geom_cloud, mapping, size=size, **look)]
        if with_means and (group := self.groups("color") or self.groups("fill")):
            mapped = {name: group for name, column in self.mapped.items() if column == group}
            means = Side(scatter.centres(self.table, group), mapped, self.fixed)
            mapping = {name: column for name, column in mapping.items() if column == group}
            size = (
                _MEAN_SIZE * size if mean_size is None else positive(mean_size, "mean_point_size")
            )
            look |= {"size": size, "show_legend": False}
            layers.append(means.layer(geom_cloud, mapping, **look))
        return layers

    def ellipses(self, kind: Any, level: Any, alpha: Any, has_border: bool) -> list[Any]:
        """An outline round each group, or round all the points if there are no groups."""
        if group := self.groups("color") or self.groups("fill"):
            self.mapped["fill"] = group
            edge = None if group == self.groups("color") else scatter.AS_FILL
            return scatter.outlines(
                self.table, group, kind, level, alpha, edge if has_border else "none"
            )
        shade = self.fixed.get("color", "black")
        edge = shade if has_border else "none"
        return scatter.outlines(self.table.assign(all=1), "all", kind, level, alpha, edge, shade)


def color_scales(
    sides: list[Side], palette: Any, gradient: Any
) -> tuple[list[Any], dict[str, str]]:
    """The scales that the sides share, and the titles of their legends."""
    scales, titles, used = [], {}, set()
    for aesthetic in ("color", "fill", "shape", "alpha", "size"):
        users = [side for side in sides if aesthetic in side.mapped]
        if not users:
            continue
        titles[aesthetic] = users[0].mapped[aesthetic]
        grouped = [side.table[column] for side in users if (column := side.groups(aesthetic))]
        is_amount = aesthetic in ("alpha", "size")
        if grouped and is_amount:
            raise ValueError(f"{aesthetic} cannot show groups: give numbers, or use a colour")
        if len(grouped) not in (0, len(users)):
            raise ValueError(
                f"one {aesthetic} scale cannot show both groups and numbers: give the groups as "
                "`fill_ind`, with `pointshape=21`"
            )
        if grouped:
            levels = dict.fromkeys(level for column in grouped for level in column.cat.categories)
            scales += group_scales(pd.Index(levels), palette, [aesthetic])
            used.add("palette")
        elif not is_amount:
            scales.append(gradient_scale(aesthetic, gradient))
            used.add("gradient_cols")
    for name, given, needs in (
        ("palette", palette, "groups"),
        ("gradient_cols", gradient, "numbers"),
    ):
        if given is not None and name not in used:
            warn(f"`{name}` has no effect, since no colour shows {needs}", ExtraWarning)
    return scales, titles


def _numbers(column: pd.Series) -> Any:
    return column.to_numpy(float, na_value=np.nan) if column.hasnans else column.to_numpy()


def _named(table: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
    """The rows that have these labels, or are drawn with this text, in the order of `names`."""
    by_number = names_of(table.index) is None and not any(isinstance(x, str) for x in names)
    if by_number:
        depart("rport selects by the default index's labels, and R by its row numbers", "data")
    texts = table["name"].map(label_text) if by_number else table["label"]
    places = pd.Index(dict.fromkeys(map(label_text, names))).get_indexer(texts)
    found = np.flatnonzero(places >= 0)
    return table.iloc[found[places[found].argsort(kind="stable")]]
