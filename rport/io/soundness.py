"""What everything that uses an `RValue` assumes, and a damaged file may not keep to."""

import math

from rport.io import limits
from rport.io.values import RValue, UnreadableError, counted_rows


def require_sound(value: RValue) -> None:
    """Raise a ValueError unless R's own attributes fit the value."""
    if len(value.attributes) == 1 and value.inside is None:  # The usual case, and a quick one.
        names = value.attribute("names")
        if names.kind == "character" and len(names.data) == len(value.data):
            return
    names, dim, dimnames, classes = map(value.attribute, ("names", "dim", "dimnames", "class"))
    if classes and (classes.kind != "character" or None in classes.data):
        raise ValueError("a class is not text")
    if names and names.kind != "character" and value.kind != "other":
        raise ValueError("names are not text")
    if value.inside is not None:  # An S4 object may give its slots any name.
        return
    if names and len(names) != len(value):
        raise ValueError("a vector's names do not fit it")
    if dim and (dim.kind != "integer" or min(dim.data) < 0 or math.prod(value.shape) != len(value)):
        raise ValueError("a matrix's dimensions do not fit it")
    claimed, held = max(value.shape), len(value)
    if rows := counted_rows(value.attribute("row.names")):
        claimed = abs(rows)
        held = len(value.data[0]) if value.kind == "list" and value.data else 0
    if claimed > max(held, limits.MAX_OBJECTS):
        raise ValueError(f"a table claims {claimed:,} rows or columns that it does not have")
    if dimnames and (dimnames.kind != "list" or len(dimnames) != len(value.shape)):
        raise ValueError("a matrix's names do not fit it")
    for labels, size in zip(dimnames.data, value.shape, strict=False):
        if labels and (labels.kind != "character" or len(labels) != size):
            raise ValueError("a matrix's names do not fit it")


def require_shallow(value: RValue) -> None:
    """Hold plain lists to the limit of nesting. One with a class, as a dendrogram, may pass it."""
    level = [value]
    for _ in range(limits.MAX_NESTING + 1):
        lists = (part for part in level if part.kind == "list" and not part.classes)
        level = [element for plain in lists for element in plain.data]
        if not level:
            return
    raise UnreadableError(f"is nested past the limit of {limits.MAX_NESTING} levels")
