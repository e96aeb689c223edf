"""The numbers behind a plot, taken from rport's and from R's in one form."""

from typing import Any

from rport.interop.compare import clusterings_of
from rport.interop.components import match_signs
from rport.interop.encode import encode
from rport.interop.functions import Function
from rport.interop.values import NULL, RValue, named_list, strings
from rport.interop.verdicts import SAME, Comparison

# Plots whose x and y are the scores of principal components.
_SCORES = ("fviz_cluster", "fviz_pca_biplot")


def plot_data(function: Function, plot: Any, theirs: RValue) -> tuple[RValue, RValue, Comparison]:
    """Return our numbers, R's, and any difference of sign that was taken out of ours."""
    mine = {name: encode(getattr(plot, name), matrix=False) for name in function.keeps}
    if function.keeps != ("data",):
        return named_list(mine), clusterings_of(theirs), SAME
    ours, other = (_columns(each.get("data", NULL)) for each in (mine, theirs.components()))
    left = named_list({name: ours[name] for name in other if name in ours})
    right = named_list(other)
    left, found = match_signs(left, right, ("x", "y") if function.name in _SCORES else ())
    return left, right, found


def _columns(table: RValue) -> dict[str, RValue]:
    return {name: _bare(column) for name, column in table.components().items()}


def _bare(column: RValue) -> RValue:
    if "factor" not in column.classes:
        return RValue(column.kind, column.data)
    levels = column.attribute("levels").data
    return strings(levels[code - 1] if code > 0 else None for code in column.data.tolist())
