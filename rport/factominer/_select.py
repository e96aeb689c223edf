"""The `select` of the plot of a `PCA`."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rport._core.arguments import as_int
from rport._core.types import Floats
from rport.factominer.components import Components
from rport.graphics.labels import label_text
from rport.graphics.style import several

_RULE = re.compile(r"(coord|contrib|cos2|dist) +(\d+\.?\d*|\.\d+)")


def measure_of(part: Components, name: str, pair: list[int], variances: Floats) -> Floats | None:
    """Each row's "coord", "contrib", "cos2" or "dist" on the map, or None if it has none."""
    if name not in part:
        return None
    if name == "dist":
        return np.asarray(part.dist)
    values = part[name].to_numpy()[:, pair]
    if name == "contrib":
        return np.asarray(values @ variances[pair] / variances[pair].sum())
    return np.asarray((values**2 if name == "coord" else values).sum(axis=1))


def selected(
    select: Any, parts: list[Components], pair: list[int], variances: Floats
) -> list[NDArray[np.bool_]]:
    """Which rows of each part are chosen. As in R, a rule or a number holds for each part anew."""
    places = [np.arange(len(part.coord)) for part in parts]
    if select is None:
        return [rows >= 0 for rows in places]
    if isinstance(select, str) and (rule := _RULE.fullmatch(select.strip())):
        measures = [measure_of(part, rule[1], pair, variances) for part in parts]
        if measures[0] is None:
            raise ValueError(f"`select` cannot choose variables by {rule[1]!r}")
        return [
            rows < 0 if values is None else _best(values, rule[1], float(rule[2]))
            for rows, values in zip(places, measures, strict=True)
        ]
    wanted = several(select, "select")
    if not all(isinstance(item, str) for item in wanted):
        numbers = [as_int(item, "select", 1, max(map(len, places))) for item in wanted]
        return [np.isin(rows + 1, numbers) for rows in places]
    names = [[label_text(label) for label in part.coord.index] for part in parts]
    if unknown := set(wanted).difference(*names):
        raise ValueError(
            f'`select` has {min(unknown)!r}, which is no name on the map and no rule like "cos2 5"'
        )
    return [np.isin(own, wanted) for own in names]


def _best(values: Floats, measure: str, limit: float) -> NDArray[np.bool_]:
    if measure == "cos2" and limit < 1:
        return values > limit
    best = np.argsort(-values, kind="stable")[: max(int(limit), 1)]
    return np.isin(np.arange(len(values)), best)
