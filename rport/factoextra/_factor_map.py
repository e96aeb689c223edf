"""The map of a PCA on two components, on which observations and variables are drawn."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rport._core.arguments import as_bool, as_int
from rport._core.errors import ExtraWarning, depart, warn
from rport._core.inputs import read_matrix, require_finite
from rport._core.registry import R_WARNS_BY_CHANCE
from rport._core.types import Floats
from rport.factoextra import _scatter as scatter
from rport.factoextra._labels import geom_point_labels
from rport.factoextra._rows import with_missing_groups
from rport.factoextra._side import POINT_SIZE, Side, color_scales
from rport.factoextra._style import PAPER, as_typed, finish, read_geoms
from rport.factoextra.get_eig import eigenvalues
from rport.factoextra.get_pca import describe_observations, describe_variables
from rport.generics import as_ordination
from rport.graphics.colors import color
from rport.graphics.ggplot.figure import Plot
from rport.graphics.style import line_style, positive, several

_ELEMENTS = ("ind", "var", "ind.sup", "quali", "quanti.sup")
_GEOMS = ("point", "arrow", "text", "none")
_FROM_ORIGIN = {"x": 0, "y": 0, "xend": "x", "yend": "y"}
_IN_PANEL = [scatter.PANEL, "Groups"]
_POINTS_PER_SIZE = 2.5


class FactorMap:
    """It gathers the layers of each side, and `finished` makes them a plot."""

    def __init__(
        self,
        pca: Any,
        axes: Any,
        *,
        label: Any,
        invisible: Any,
        repel: Any,
        pointshape: Any,
        labelsize: Any,
        arrowsize: Any,
        axes_linetype: Any,
    ) -> None:
        self.pca, self.variances = pca, eigenvalues(pca)
        self.ordination = as_ordination(pca)
        kept = [self.ordination.loadings, self.ordination.scores]
        counts = [np.shape(table)[-1] for table in kept if table is not None]
        self.axes = scatter.read_axes(axes, min(len(self.variances), *counts))
        self._named, self._hidden = _elements(label, "label"), _elements(invisible, "invisible")
        self._pointshape, self._arrowsize = pointshape, positive(arrowsize, "arrowsize")
        self._lettering: dict[str, Any] = {
            "size": _POINTS_PER_SIZE * positive(labelsize, "labelsize"),
            "repel": as_bool(repel, "repel"),
            "show_legend": False,
        }
        self._sides: list[Side] = []
        # From the bottom up. Arrows lie under the points, which thousands of them would hide.
        self._guides = _axis_lines(axes_linetype)
        self._arrows: list[Any] = []
        self._points: list[Any] = []
        self._labels: list[Any] = []

    def observations(
        self, habillage: Any, col_ind: Any, fill_ind: Any, alpha_ind: Any, pointsize: Any
    ) -> Side:
        side = self._side(describe_observations(self.pca, "X"))
        scores = self.ordination.scores
        assert scores is not None
        # `na_action="exclude"` leaves whole rows of NA, which are just not drawn.
        require_finite(read_matrix(scores.dropna(how="all"), "X.x", derived=True), "X.x")
        side.paint("fill", fill_ind, "fill_ind")
        side.paint("alpha", alpha_ind, "alpha_ind")
        side.paint("size", pointsize, "pointsize")
        if isinstance(habillage, str) and habillage == "none":
            side.paint("color", col_ind, "col_ind")
            return side
        groups, title = self._groups(habillage)
        if isinstance(groups, pd.DataFrame):
            side.group_in_panels(groups)
        else:
            side.group_by(groups, title)
        if not isinstance(col_ind, str) or col_ind != "black":
            warn("`col_ind` has no effect, since `habillage` colours the points", ExtraWarning)
        return side

    def variables(self, col_var: Any, fill_var: Any, alpha_var: Any) -> Side:
        side = self._side(describe_variables(self.pca, "X"))
        side.paint("color", col_var, "col_var")
        side.paint("fill", fill_var, "fill_var")
        side.paint("alpha", alpha_var, "alpha_var")
        return side

    def supplementary(self, element: str, shade: Any, name: str, rule: Any) -> Side | None:
        """The rows or columns that were only projected on the axes, if there are any."""
        fixed = {"color": color(shade, name), "fill": "white", "size": POINT_SIZE}
        if (tables := self.ordination.tables.get(element)) is None:
            return None
        side = Side(self._side(tables).table, fixed=fixed)
        side.select(rule, name)
        return side

    def draw(
        self,
        element: str,
        side: Side | None,
        geom: Any,
        name: str,
        with_means: bool = False,
        mean_size: Any = None,
    ) -> None:
        """Add a side's points, arrows and labels. `name` is the argument that gave `geom`."""
        geoms = read_geoms(geom, name, _GEOMS)
        if side is None or side.table.empty:
            return
        self._sides.append(side)
        if scatter.PANEL in side.table and side.table.value_counts(_IN_PANEL).eq(1).any():
            depart("R warns of an interval that it does not draw", R_WARNS_BY_CHANCE)
        if element in self._hidden:
            return
        if "arrow" in geoms:
            look = {"size": self._arrowsize, "arrow": p9.arrow(angle=20, length=0.08)}
            look["linetype"] = "dashed" if element == "quanti.sup" else "solid"
            self._arrows.append(side.layer(p9.geom_segment, _FROM_ORIGIN, **look))
        if "point" in geoms:
            self._points += side.points(self._pointshape, with_means, mean_size)
        if "text" in geoms and element in self._named:
            is_variable = element in ("var", "quanti.sup")
            has_dots = geoms == {"text"} and not is_variable
            self._labels.append(
                side.layer(geom_point_labels, first=is_variable, dots=has_dots, **self._lettering)
            )

    def outline(
        self, observations: Side, kind: Any, level: Any, alpha: Any, no_border: Any
    ) -> None:
        if "ind" not in self._hidden:
            self._points += observations.ellipses(
                kind, level, alpha, not as_bool(no_border, "ellipse_border_remove")
            )

    def has_correlations(self) -> bool:
        """Whether the variables were scaled, so that their arrows end within the unit circle."""
        if (own := self.ordination.tables.get("var")) is not None:
            return bool(np.allclose(own["coord"], own["cor"], equal_nan=True))
        return bool(np.isclose(self.variances.sum(), len(self.ordination.loadings)))

    def circle(self, shade: str, width: float) -> None:
        angles = np.linspace(-np.pi, np.pi, 200)
        circle = pd.DataFrame({"x": np.cos(angles), "y": np.sin(angles)})
        self._guides.append(p9.geom_path(data=circle, color=shade, size=width))

    def finished(
        self, title: Any, palette: Any, gradient: Any, style: dict[str, Any], square: bool = False
    ) -> p9.ggplot:
        """The plot, whose data are those of the first side that was drawn."""
        scales, keys = color_scales(self._sides, palette, gradient)
        parts = [*self._guides, *self._arrows, *self._points, *self._labels, *scales]
        parts.append(p9.scale_x_continuous(expand=(0.08, 0)))
        if scatter.PANEL in self._sides[0].table:
            labeller: Any = as_typed  # plotnine takes a function, though its types do not say so.
            parts.append(p9.facet_wrap(scatter.PANEL, labeller=labeller))
        titles = scatter.axis_titles(self.variances, self.axes) | {"title": title or False} | keys
        plot = Plot(with_missing_groups(self._sides[0].table), p9.aes("x", "y"))
        size, coord = ((7, 6.5), p9.coord_fixed) if square else ((8, 6.5), p9.coord_cartesian)
        return finish(plot, parts, style, titles, p9.theme_minimal(), size, PAPER, coord)

    def _side(self, tables: Any) -> Side:
        table = scatter.placed(read_matrix(tables["coord"], derived=True), self.axes)
        table["coord"] = table["x"] ** 2 + table["y"] ** 2
        table["cos2"] = total_cos2(tables, self.axes)
        if "contrib" in tables:
            table["contrib"] = total_contrib(tables, self.axes, self.variances)
        return Side(table)

    def _groups(self, habillage: Any) -> tuple[Any, str]:
        """The groups or a table of several groupings, and the title of their legend."""
        data = self.ordination.data
        if data is None and isinstance(habillage, str):
            raise ValueError(
                f"`habillage` is {habillage!r}, but the fit holds no data: pass the column itself"
            )
        if data is None or np.ndim(habillage) > 1 or isinstance(habillage, (pd.Series, Mapping)):
            return habillage, "Groups"
        columns = several(habillage, "habillage")
        if len(columns) >= min(len(data), data.shape[1] + 1):  # A group for each row.
            return habillage, "Groups"
        for column in columns:
            if isinstance(column, str) and column not in data:
                raise ValueError(f"`habillage` has {column!r}, which is not a column of the data")
        names = [
            x if isinstance(x, str) else data.columns[as_int(x, "habillage", 1, data.shape[1]) - 1]
            for x in columns
        ]
        return (data[names[0]], str(names[0])) if len(names) == 1 else (data[names], "Groups")


def total_cos2(tables: Any, axes: Sequence[int]) -> Floats:
    """The quality of each row on several axes together. A row at the centre has 0."""
    return np.nansum(tables["cos2"].to_numpy()[:, axes], axis=1)


def total_contrib(tables: Any, axes: Sequence[int], variances: Floats) -> Floats:
    """Each row's percentage of the variance along several axes together."""
    shares, weights = tables["contrib"].to_numpy()[:, axes], variances[list(axes)]
    with np.errstate(invalid="ignore"):
        return shares[:, 0] if len(axes) == 1 else (shares * weights).sum(axis=1) / weights.sum()


def _elements(value: Any, name: str) -> set[str]:
    given = read_geoms(value, name, ("all", "none", *_ELEMENTS))
    return set(_ELEMENTS) if "all" in given else given


def _axis_lines(lty: Any) -> list[Any]:
    if lty is None or lty in ("blank", 0):
        return []
    look: dict[str, Any] = {"color": "#555555", "size": 0.4}
    look["linetype"] = line_style(lty, 1)["linestyle"]
    # In several panels, plotnine takes a pattern of dashes only from a layer that inherits.
    look |= {"data": pd.DataFrame({"x": [0.0], "y": [0.0]}), "inherit_aes": True}
    across, upright = p9.aes(yintercept="y"), p9.aes(xintercept="x")
    return [p9.geom_hline(across, **look), p9.geom_vline(upright, **look)]
