"""Arguments such as `colour`, which are either the name of a column or one value."""

from typing import Any

import pandas as pd
import plotnine as p9

from rport.factoextra._rows import as_groups, read_per_row
from rport.factoextra._scatter import point_shape
from rport.factoextra._style import gradient_scale, group_scale, group_scales, share
from rport.graphics.colors import PALETTE, color
from rport.graphics.style import positive

_READERS: dict[str, Any] = {"color": color, "fill": color, "alpha": share, "size": positive}
_BY_GROUP = ("color", "fill", "shape")


class Paints:
    """It reads the aesthetics of a plot's layers, and remembers which column each one shows."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self.titles: dict[str, str] = {}
        self.columns: list[str] = []
        self._levels: dict[str, dict[Any, None]] = {}
        self._gradients: set[str] = set()
        self._vectors: set[str] = set()
        self._literal: dict[str, dict[Any, str]] = {}

    def read(self, **given: tuple[Any, str]) -> tuple[dict[str, Any], dict[str, Any]]:
        """A layer's mapping and its fixed settings, from a value and its argument's name each."""
        mapping: dict[str, Any] = {}
        fixed: dict[str, Any] = {}
        for aesthetic, (value, name) in given.items():
            if (column := self.column(value, name)) is not None:
                mapping[aesthetic] = self.show(aesthetic, column, name)
            elif value is not None and aesthetic == "shape":
                fixed = point_shape(value, name) | fixed
            elif value is not None:
                fixed[aesthetic] = _READERS[aesthetic](value, name)
        return mapping, fixed

    def column(self, value: Any, name: str) -> str | None:
        """The column that `value` names. A value for each row becomes a new column."""
        if pd.api.types.is_list_like(value):
            rows = self.table.index
            self.table[name] = read_per_row(value, name, len(rows), rows, allow_na=True).array
            self._vectors.add(name)
            return name
        return value if isinstance(value, str) and value in self.table else None

    def has_groups(self, column: str) -> bool:
        """Whether `column`, as a colour, shows groups and not a gradient."""
        values = self.table[column]
        is_literal = column in self._vectors and bool(_own_looks("color", values))
        return is_literal or values.dtype.kind not in "fiu"

    def show(self, aesthetic: str, column: str, name: str) -> str:
        """Note that a legend is needed for `column`, and return it."""
        self.titles.setdefault(aesthetic, column)
        self.columns.append(column)
        values = self.table[column]
        if column in self._vectors and (own := _own_looks(aesthetic, values)):
            self._literal.setdefault(aesthetic, {}).update(own)
            values = values.astype("category")
        if values.dtype.kind in "fiu":
            self._gradients.add(aesthetic)
            if aesthetic == "shape":
                raise ValueError(f"`{name}` needs groups, but {column!r} holds numbers")
        elif aesthetic in _BY_GROUP:
            self.table[column] = groups = as_groups(values)
            self._levels.setdefault(aesthetic, {}).update(dict.fromkeys(groups.categories))
        return column

    def scales(self) -> list[p9.scales.scale.scale]:
        """ggplot2's colours and shapes, which are not plotnine's."""
        scales = [gradient_scale(name) for name in ("color", "fill") if name in self._gradients]
        for aesthetic, levels in self._levels.items():
            if aesthetic in self._gradients:
                raise ValueError(f"one {aesthetic} scale cannot show both groups and numbers")
            own = self._literal.get(aesthetic, {})
            if own.keys() == levels.keys():
                looks = [own[level] for level in levels]
                scales.append(group_scale(aesthetic, pd.Index(levels), looks))
            else:
                scales += group_scales(pd.Index(levels), None, [aesthetic])
        return scales


def _own_looks(aesthetic: str, values: pd.Series) -> dict[Any, str]:
    """The colour or the marker that each value is in R, if all of them are one."""
    if aesthetic not in _BY_GROUP or values.hasnans or values.dtype == "category":
        return {}
    distinct, is_numeric = values.unique().tolist(), values.dtype.kind in "fiu"
    if aesthetic == "shape":
        return {x: point_shape(x, "shape")["shape"] for x in distinct} if is_numeric else {}
    # Higher numbers would share colours, and 0 would hide its points.
    if is_numeric and not set(distinct) <= set(range(1, len(PALETTE) + 1)):
        return {}
    if not is_numeric and not all(isinstance(x, str) and not x.isdecimal() for x in distinct):
        return {}
    try:
        return {x: color(x) for x in distinct}
    except ValueError:
        return {}
