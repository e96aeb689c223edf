"""Arguments such as `colour`, which are either the name of a column or one value."""

from typing import Any

import pandas as pd
import plotnine as p9

from rport.factoextra._rows import as_groups, read_per_row
from rport.factoextra._scatter import point_shape
from rport.factoextra._style import group_scales, share
from rport.graphics.colors import color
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
            self.table[name] = read_per_row(value, name, len(self.table), self.table.index).array
            return name
        return value if isinstance(value, str) and value in self.table else None

    def show(self, aesthetic: str, column: str, name: str) -> str:
        """Note that a legend is needed for `column`, and return it."""
        self.titles.setdefault(aesthetic, column)
        self.columns.append(column)
        values = self.table[column]
        if values.dtype.kind in "fiu":
            if aesthetic == "shape":
                raise ValueError(f"`{name}` needs groups, but {column!r} holds numbers")
        elif aesthetic in _BY_GROUP:
            self.table[column] = groups = as_groups(values)
            self._levels.setdefault(aesthetic, {}).update(dict.fromkeys(groups.categories))
        return column

    def scales(self) -> list[p9.scales.scale.scale]:
        """ggplot2's colours and shapes for the groups, which are not plotnine's."""
        return [
            scale
            for aesthetic, levels in self._levels.items()
            for scale in group_scales(pd.Index(levels), None, [aesthetic])
        ]
