"""The numbers behind a plot, taken from rport's and from R's in one form."""

from typing import Any

from rport._core.registry import RFunction
from rport.check.comparer import clusterings_of
from rport.check.signs import match_signs
from rport.check.verdicts import Comparison
from rport.io.decode import UnsupportedError
from rport.io.encode import encode
from rport.io.values import RValue, named_list, strings


def plot_data(function: RFunction, plot: Any, theirs: RValue) -> tuple[RValue, RValue, Comparison]:
    """Return our numbers, R's, and any difference of sign that was taken out of ours."""
    kept = [name for name in function.keeps if name in theirs.components()]
    if not kept or not any(map(len, theirs.data)):
        raise UnsupportedError("R's plot holds no numbers to compare")
    mine = named_list({name: encode(getattr(plot, name), matrix=False) for name in kept})
    if kept != ["data"]:
        theirs = clusterings_of(theirs)
        note = "" if any(theirs.data) else "nothing is clustered, so there is only a picture"
        return mine, theirs, Comparison(detail=note)
    ours, other = (_columns(each.components()["data"]) for each in (mine, theirs))
    left = named_list({name: ours[name] for name in other if name in ours})
    right = named_list(other)
    # Signs are arbitrary only where the plot finds components of its own, which come with `coord`.
    own_components = function.name == "fviz_cluster" and "coord" in other
    left, found = match_signs(left, right, ("x", "y") if own_components else ())
    return left, right, found


def _columns(table: RValue) -> dict[str, RValue]:
    return {name: _bare(column) for name, column in table.components().items()}


def _bare(column: RValue) -> RValue:
    if "factor" not in column.classes:
        return RValue(column.kind, column.data)
    levels = column.attribute("levels").data
    return strings(levels[code - 1] if code > 0 else None for code in column.data.tolist())
