"""The numbers behind a plot, taken from rport's and from R's in one form."""

from dataclasses import replace
from typing import Any

from rport._core.registry import RFunction
from rport.check.compare_values import without_levels
from rport.check.verdicts import SAME, Comparison
from rport.io.decode import UnsupportedError
from rport.io.encode import encode
from rport.io.values import RValue, named_list


def plot_data(declared: RFunction, plot: Any, theirs: RValue) -> tuple[RValue, RValue, Comparison]:
    """Return our kept components, R's, and a remark if none of them holds anything."""
    other = {name: part for name, part in theirs.components().items() if name in declared.keeps}
    if not any(map(len, other.values())):
        raise UnsupportedError("R's plot holds no numbers to compare")
    mine = {name: encode(getattr(plot, name.replace(".", "_")), matrix=False) for name in other}
    for name in other:
        if "data.frame" in mine[name].classes and other[name].kind == "list":
            # Our table may have more columns, for its own layers.
            ours, rs = _columns(mine[name]), _columns(other[name])
            ours |= {column: ours[text] for column, text in declared.text_columns.items()}
            mine[name] = named_list({column: ours[column] for column in rs if column in ours})
            other[name] = named_list(rs)
    is_picture = not any(mine.values())
    remark = Comparison(detail="nothing is clustered, so there is only a picture")
    return named_list(mine), named_list(other), remark if is_picture else SAME


def _columns(table: RValue) -> dict[str, RValue]:
    columns = table.components().items()
    return {name: replace(without_levels(column), attributes={}) for name, column in columns}
