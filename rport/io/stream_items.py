"""The values that the items of R's serialization become, where they are not vectors."""

from collections.abc import Generator
from typing import Any, TypeAlias

from rport.io import stream_format as stream
from rport.io.language import with_text
from rport.io.soundness import require_sound
from rport.io.stream_format import Type
from rport.io.values import Inside, RValue

Steps: TypeAlias = Generator[Any, RValue, RValue]
"""The reading of one item. It yields what reads each item inside, and is sent that one's value."""

_DESCRIPTIONS = {
    **dict.fromkeys([*stream.FIXED_ENVIRONMENTS, *stream.NAMED_ENVIRONMENTS], "environment"),
    **dict.fromkeys([Type.CLOSURE, Type.SPECIAL, Type.BUILTIN], "function"),
    Type.OBJECT: "S4 object",
    Type.COMPACT: "vector in a package's own form",
}


def new_value(code: int, **held: Any) -> RValue:
    return holding(Inside(Type(code), **held))


def holding(inside: Inside) -> RValue:
    if inside.type in (Type.CALL, Type.SYMBOL, Type.MISSING_ARGUMENT):
        return RValue("call", inside=inside)
    what = _DESCRIPTIONS.get(inside.type) or inside.type.name.lower().replace("_", " ")
    return RValue("other", [what], inside=inside)


def name_of(symbol: RValue) -> str:
    if symbol.inside is None or symbol.inside.type != Type.SYMBOL:
        raise ValueError("a name is not a symbol")
    return str(symbol.inside.names[0])


def set_attributes(value: RValue, attributes: RValue) -> None:
    value.attributes = {name: with_text(part) for name, part in attributes.pairs()}
    require_sound(value)
