"""FactoMineR's ``plot`` of a `PCA`. `PCAResult` describes its arguments."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_hex
from matplotlib.patches import Circle, FancyArrowPatch

from rport._core.arguments import as_float, as_int, choice
from rport._core.errors import RefusedError
from rport._core.labels import match_rows
from rport._core.result import Result
from rport._core.types import Floats
from rport.factominer import _maps as maps
from rport.factominer._select import measure_of, selected
from rport.factominer._table import categories
from rport.factominer.pca_result import PCAResult
from rport.graphics import canvas
from rport.graphics.colors import color, colors
from rport.graphics.lettering import AS_TYPED
from rport.graphics.style import LINE, positive, several

_ELEMENTS = ("ind", "ind.sup", "quali", "var", "quanti.sup")
_GRADIENT = {"low.col.quanti": "blue", "high.col.quanti": "red3"}

Layers = dict[str, pd.DataFrame]
"""The marks of each element that the fit has."""


class _Key(NamedTuple):
    """What the colours show: the `levels` of a factor, or else numbers on a `scale`."""

    title: str
    levels: Mapping[str, str] | None = None
    scale: ScalarMappable | None = None


def plot_pca(
    x: PCAResult,
    axes: Sequence[int] = (1, 2),
    choix: str = "ind",
    ellipse: Any = None,
    *,
    xlim: Any = None,
    ylim: Any = None,
    habillage: str | int = "none",
    col_hab: Any = None,
    col_ind: Any = "black",
    col_ind_sup: Any = "blue",
    col_quali: Any = "magenta",
    col_quanti_sup: Any = "blue",
    col_var: Any = "black",
    label: str | Sequence[str] = "all",
    invisible: str | Sequence[str] = "none",
    lim_cos2_var: float = 0,
    title: str | None = None,
    palette: Any = None,
    autoLab: str = "auto",
    new_plot: bool = False,
    select: Any = None,
    unselect: float | str = 0.7,
    shadowtext: bool = False,
    legend: Mapping[str, Any] | None = None,
    graph_type: str = "ggplot",
    ggoptions: Mapping[str, Any] | None = None,
    cex: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw the map of the individuals, or that of the variables."""
    fit, pair = x.as_in_r(), maps.read_pair(axes, x.ind.coord.shape[1])
    choix, cex = choice(choix, "choix", ("ind", "var", "varcor")), positive(cex, "cex")
    choice(autoLab, "autoLab", ("auto", "yes", "no"))
    choice(graph_type, "graph_type", ("ggplot", "classic"))
    named, hidden = _elements(label, "label"), _elements(invisible, "invisible")
    ends = canvas.read_limits(xlim, "xlim"), canvas.read_limits(ylim, "ylim")
    variances = fit.eig.to_numpy()[:, 0]
    if choix == "ind":
        shades = {"ind": col_ind, "ind.sup": col_ind_sup, "quali.sup": col_quali}
    else:
        shades = {"var": col_var, "quanti.sup": col_quanti_sup}
    layers = {
        name: maps.marks(
            fit[name].cor if choix == "varcor" else fit[name].coord,
            pair,
            _row_colors(shade, x[name].coord.index, name),
            is_active=name in ("ind", "var"),
        ).assign(is_named=_element(name) in named)
        for name, shade in shades.items()
        if name in fit
    }
    group_palette = palette if col_hab is None else col_hab
    key = _dress(fit, layers, habillage, pair, group_palette, _gradient(ggoptions))

    rows = [name for name in layers if name != "quali.sup"]
    choices = selected(select, [fit[name] for name in rows], pair, variances)
    for name, is_chosen in zip(rows, choices, strict=True):
        marks = layers[name]
        marks["is_named"] &= is_chosen
        marks.loc[~is_chosen, "color"] = _faded(marks["color"][~is_chosen], unselect)
        if choix != "ind":
            quality = fit[name].cos2.to_numpy()[:, pair].sum(axis=1)
            layers[name] = marks[quality >= as_float(lim_cos2_var, "lim_cos2_var")]

    outlines = {} if ellipse is None else _outlines(ellipse, choix, fit.ind.coord.columns, pair)
    subject = "individuals" if choix == "ind" else "variables"
    ax = maps.new_map(fit, pair, f"PCA graph of {subject}" if title is None else title, ax)
    if choix == "varcor" or (choix == "var" and fit.call.scale_unit):
        ax.add_patch(Circle((0, 0), 1, fill=False, linewidth=LINE))
    shown = {name: marks for name, marks in layers.items() if _element(name) not in hidden}
    for name, marks in shown.items():
        if choix == "ind":
            maps.draw_points(ax, marks, cex, "s" if name == "quali.sup" else "o")
        else:
            _draw_arrows(ax, marks)
    group_colors = key.levels if key and key.levels else {}
    for group, outline in outlines.items():
        shade = group_colors.get(group) or group_colors.get(f"{key and key.title}_{group}")
        ax.plot(*outline.T, color=shade or colors(col_quali, "col_quali")[0], linewidth=LINE)
    if any(ends):
        ax.autoscale_view()
        ax.set(adjustable="box", xlim=ends[0] or ax.get_xlim(), ylim=ends[1] or ax.get_ylim())
    if key and key.levels:
        maps.draw_key(ax, key.levels, list(key.levels.values()), legend)
    elif key and key.scale:
        ax.figure.colorbar(key.scale, ax=ax, shrink=0.4).ax.set_title(key.title, **AS_TYPED)
    if shown:
        marks = pd.concat(shown.values())
        maps.draw_labels(ax, marks[marks["is_named"]], cex)
    return ax


def _outlines(ellipse: Any, choix: str, axes: pd.Index, pair: list[int]) -> dict[str, Floats]:
    """Each group's points, from a result of `coord_ellipse`."""
    table = ellipse["res"] if isinstance(ellipse, (Result, Mapping)) and "res" in ellipse else None
    if not isinstance(table, pd.DataFrame) or table.shape[1] != 3:
        raise TypeError("`ellipse` must be a result of `coord_ellipse`")
    if choix != "ind":
        raise ValueError('`ellipse` is drawn only on the map of individuals, `choix="ind"`')
    made_for = table.columns[1:]
    if made_for.isin(axes).all() and not made_for.equals(axes[pair]):
        raise RefusedError(
            f"`ellipse` was made for {' and '.join(made_for)}: give `coord_ellipse` the same `axes`"
        )
    groups, points = categories(table.iloc[:, 0]), table.iloc[:, 1:].to_numpy(dtype=np.float64)
    return {group: points[groups == group] for group in groups.categories}


def _element(part: str) -> str:
    """What `label` and `invisible` call a component of the fit."""
    return "quali" if part == "quali.sup" else part


def _elements(value: Any, name: str) -> set[str]:
    given = {choice(item, name, ("all", "none", *_ELEMENTS)) for item in several(value, name)}
    return set(_ELEMENTS) if "all" in given else given


def _row_colors(shade: Any, rows: pd.Index, part: str) -> np.ndarray:
    name = f"col_{_element(part).replace('.', '_')}"
    if isinstance(shade, (pd.Series, Mapping)):
        shade = match_rows(shade, rows, name)
    return np.resize(np.array(colors(shade, name), dtype=object), len(rows))


def _gradient(options: Mapping[str, Any] | None) -> LinearSegmentedColormap:
    given = {name.replace("_", "."): value for name, value in (options or {}).items()}
    if unknown := given.keys() - _GRADIENT.keys():
        raise ValueError(
            f"`ggoptions` takes only {' and '.join(_GRADIENT)}, not {min(unknown)}: style the rest "
            "on the Axes that are returned"
        )
    return LinearSegmentedColormap.from_list("", colors((_GRADIENT | given).values(), "ggoptions"))


def _dress(
    fit: PCAResult, layers: Layers, habillage: Any, pair: list[int], palette: Any, gradient: Any
) -> _Key | None:
    """Colour the marks as `habillage` asks."""
    if np.ndim(habillage):
        raise TypeError("`habillage` must be one column of the data, by name or by number from 1")
    active = next(iter(layers))
    if habillage == "none":
        return None
    if habillage in ("cos2", "contrib"):
        variances = fit.eig.to_numpy()[:, 0]
        measures = {name: measure_of(fit[name], habillage, pair, variances) for name in layers}
        known = {name: values for name, values in measures.items() if values is not None}
        return _shade(layers, known, habillage, gradient)
    if active == "var":
        raise ValueError('for variables, `habillage` must be "none", "cos2" or "contrib"')
    if habillage == "ind":
        layers["ind"]["color"] = maps.group_colors(len(layers["ind"]), palette)
        return None
    columns = fit.call.X.columns
    if not isinstance(habillage, str):
        place = as_int(habillage, "habillage", 1, len(columns)) - 1
    elif habillage in columns:
        place = int(np.argmax(columns == habillage))
    else:
        raise ValueError(f"`habillage` is {habillage!r}, which is not a column of the data")
    column, title = fit.active_data.iloc[:, place], str(columns[place])
    qualitative = np.ravel(fit.call.quali_sup.numero) - 1 if "quali.sup" in fit else np.empty(0)
    if place not in qualitative:
        return _shade(layers, {"ind": column.to_numpy(dtype=np.float64)}, title, gradient)
    factor = categories(column)
    shades = maps.group_colors(len(factor.categories), palette)
    layers["ind"]["color"] = np.append(shades, color("grey50"))[factor.codes]
    earlier = int(np.ravel(fit.call.quali_sup.modalite)[: np.argmax(qualitative == place)].sum())
    layers["quali.sup"].loc[earlier : earlier + len(shades) - 1, "color"] = shades
    return _Key(title, levels=dict(zip(factor.categories, shades.tolist(), strict=True)))


def _shade(layers: Layers, numbers: dict[str, Floats], title: str, gradient: Any) -> _Key:
    every = np.concatenate(list(numbers.values()))
    scale = ScalarMappable(Normalize(np.nanmin(every), np.nanmax(every)), gradient)
    for name, values in numbers.items():
        layers[name]["color"] = [to_hex(shade) for shade in scale.to_rgba(values)]
    return _Key(title, scale=scale)


def _faded(shades: pd.Series, unselect: float | str) -> Any:
    if isinstance(unselect, str):
        return color(unselect, "unselect")
    if not 0 <= (transparency := as_float(unselect, "unselect")) <= 1:
        raise ValueError(f"`unselect` must be a colour or lie between 0 and 1, not {unselect}")
    return shades.str[:7] + f"{round(255 * (1 - transparency)):02X}"


def _draw_arrows(ax: Axes, tips: pd.DataFrame) -> None:
    look: dict[str, Any] = {"arrowstyle": "->", "mutation_scale": 12, "shrinkA": 0, "shrinkB": 0}
    for x, y, shade, is_active in tips[["x", "y", "color", "is_active"]].to_numpy():
        line: dict[str, Any] = {"linestyle": "-" if is_active else "--", "linewidth": LINE}
        ax.add_artist(FancyArrowPatch((0, 0), (x, y), color=shade, **look, **line))
    ax.update_datalim(tips[["x", "y"]].to_numpy())
