"""What R copies from a call's arguments to its value, and rport has no place for."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rport._core.registry import RFunction
from rport.check.compare_values import compare, is_nested
from rport.check.recording import RecordedCall
from rport.check.verdicts import SAME, Comparison, not_compared
from rport.io.decode import UnsupportedError, decode
from rport.io.encode import encode
from rport.io.values import RValue

_STRUCTURE = {"names", "dim", "dimnames", "row.names", "class"}


def argument_parts(call: RecordedCall) -> Iterator[RValue]:
    """The arguments, and the elements of their lists. A nested class counts as one part."""
    left = [argument.value for argument in call.arguments]
    while left:
        yield (value := left.pop())
        if value.kind == "list" and not is_nested(value):
            left += value.data


def dropped_attributes(call: RecordedCall) -> dict[str, RValue]:
    """The attributes of the arguments, such as na.omit's, that do not survive the way to Python."""
    dropped: dict[str, RValue] = {}
    for part in argument_parts(call):
        if names := part.attributes.keys() - _STRUCTURE:
            with suppress(UnsupportedError):
                names -= encode(decode(part)).attributes.keys()
            dropped |= {name: part.attributes[name] for name in names}
    return dropped


def without_copies(
    theirs: RValue, ours: RValue, call: RecordedCall, declared: RFunction
) -> tuple[RValue, Comparison]:
    """R's value without what it only copied from an argument, which is no part of the answer."""
    dropped = dropped_attributes(call)
    attributes = {name: x for name, x in theirs.attributes.items() if name not in declared.copies}
    theirs = _without(replace(theirs, attributes=attributes), dropped)
    if theirs.kind != "list" or not theirs.names or ours.names != theirs.names:
        return theirs, SAME
    # A component can be a copy too: R's PCA of t(scale(x)) reports the scaling of x as its own.
    # A single number could be equal by chance.
    vectors = {name: attribute for name, attribute in dropped.items() if len(attribute) > 1}
    found, parts = SAME, list(theirs.data)
    for at, name in enumerate(theirs.names):
        source = next((key for key, copy in vectors.items() if compare(parts[at], copy)), None)
        if source and not compare(ours.data[at], parts[at]):
            parts[at] = ours.data[at]
            found &= not_compared(f"{name}, which R copies from an argument's `{source}`")
    return replace(theirs, data=parts), found


def _without(value: RValue, dropped: dict[str, RValue]) -> RValue:
    """An attribute of the same name with another value is the result's own, and stays."""
    if is_nested(value):
        return value
    data = [_without(part, dropped) for part in value.data] if value.kind == "list" else value.data
    attributes = {
        name: attribute
        for name, attribute in value.attributes.items()
        if name not in dropped or not _is_copy(attribute, dropped[name])
    }
    return RValue(value.kind, data, attributes)


def _is_copy(attribute: RValue, source: RValue) -> bool:
    return attribute.kind == source.kind == "other" or compare(attribute, source).agrees
