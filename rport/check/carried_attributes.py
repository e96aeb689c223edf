"""What R carries along on a call's arguments, and rport has no place for."""

from collections.abc import Iterator

from rport._core.attributes import SCALING
from rport.check.recording import RecordedCall
from rport.io.values import RValue

_TABLES = {"data.frame", "table"}
_HELD = {"names", "dim", "dimnames", "row.names", "class", *SCALING}


def dropped_attributes(call: RecordedCall) -> set[str]:
    """The attributes of the arguments' tables and vectors, such as na.omit's, that rport drops."""
    plain = (
        each for each in argument_parts(call) if not each.classes or _TABLES & set(each.classes)
    )
    return {name for each in plain for name in each.attributes} - _HELD


def argument_parts(call: RecordedCall) -> Iterator[RValue]:
    """The arguments, and the elements of their lists at any depth."""
    left = [each.value for each in call.arguments]
    while left:
        yield (value := left.pop())
        if value.kind == "list":
            left += value.data


def without_attributes(value: RValue, names: set[str]) -> RValue:
    """Without these attributes on its tables and vectors. A result keeps its own."""
    if not names or {"dist", "silhouette"} & set(value.classes):
        return value
    data = (
        [without_attributes(each, names) for each in value.data]
        if value.kind == "list"
        else value.data
    )
    return RValue(value.kind, data, {k: x for k, x in value.attributes.items() if k not in names})
