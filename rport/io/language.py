"""R's calls as they are stored, to and from the trees of `rport._core.language`."""

import math

import numpy as np

from rport._core.call import RCall, as_call
from rport._core.language import (
    ELIDED,
    Call,
    Code,
    Constant,
    Symbol,
    Verbatim,
    deparse,
    text_constant,
)
from rport._core.parsing import parse_whole
from rport._format.atomic import as_string
from rport.io.limits import MAX_NESTING
from rport.io.stream_format import Type
from rport.io.values import NA_INTEGER, NULL, NUMERIC, Inside, RValue, chain, integers, strings

_MOST_NODES = 10_000  # In a call's text. Compiled code shares its parts, which can multiply them.


def with_text(value: RValue) -> RValue:
    """Give stored code its text. That is done only where it stands as a value, not in code."""
    if value.kind == "call" and not value.data:
        code = _CodeReader().read(value, 0)
        value.data = [deparse(code)]
        if isinstance(code, Call) and code.head == Symbol("~"):
            value.kind = "formula"
    return value


def decode_call(value: RValue) -> RCall:
    if value.inside is None:
        return RCall(value.data[0])
    call = RCall.of(_CodeReader().read(value, 0))
    call.stored = with_text(value)
    return call


def encode_call(text: str) -> RValue:
    call = as_call(text)
    if call.stored is not None:
        return call.stored
    return RValue("formula" if call.startswith("~") else "call", [call])


def symbol(name: str) -> RValue:
    inside = Inside(Type.SYMBOL, names=[name]) if name else Inside(Type.MISSING_ARGUMENT)
    return RValue("call", inside=inside)


def stored_code(code: Code) -> RValue:
    """The cells that R holds `code` in."""
    match code:
        case Symbol(name):
            return symbol(name)
        case Constant(value):
            return _stored_constant(value)
        case Verbatim(text):
            try:
                return stored_code(parse_whole(text))
            except ValueError:  # It is Python's alone, and R can only show it as a name.
                return symbol(text)
        case Call(Symbol("function"), [(_, Call(_, parameters)), (_, body), *_]):
            listed = chain(Type.PAIRLIST, ((name, stored_code(x)) for name, x in parameters))
            parts = [symbol("function"), listed, stored_code(body), NULL]
            return chain(Type.CALL, (("", part) for part in parts))
    pairs = [("", code.head), *code.arguments]
    return chain(Type.CALL, ((name, stored_code(part)) for name, part in pairs))


class _CodeReader:
    def __init__(self) -> None:
        self.nodes = 0

    def read(self, value: RValue, depth: int) -> Code:
        self.nodes += 1
        if depth > MAX_NESTING or self.nodes > _MOST_NODES:
            return ELIDED
        if value.inside is None:
            return _constant(value)
        if value.is_a(Type.SYMBOL, Type.MISSING_ARGUMENT):
            return Symbol("".join(map(str, value.inside.names)))
        if not value.is_a(Type.CALL, Type.PAIRLIST):
            return ELIDED
        pairs = []
        for name, part in value.pairs():
            pairs.append((name, self.read(part, depth + 1)))
            if self.nodes > _MOST_NODES:
                break
        if value.is_a(Type.PAIRLIST):
            return Call(Symbol("pairlist"), pairs)
        return Call(pairs[0][1], pairs[1:])


def _constant(value: RValue) -> Code:
    if not value:
        return Constant(None, "NULL")
    if len(value) != 1 or value.attributes or value.kind not in (*NUMERIC, "character"):
        return ELIDED
    only = value.data[0] if value.kind == "character" else float(value.floats()[0])
    if only is None or only != only:
        return Constant(math.nan, "NA")
    if isinstance(only, str):
        return text_constant(only)
    if value.kind == "logical":
        return Constant(bool(only), str(bool(only)).upper())
    if value.kind == "integer":
        return Constant(int(only), f"{int(only)}L")
    return Constant(only, as_string(only))


def _stored_constant(value: bool | int | float | str | None) -> RValue:
    if value is None:
        return NULL
    if isinstance(value, str):
        return strings([value])
    if isinstance(value, bool) or value != value:
        return RValue("logical", np.array([value if value == value else NA_INTEGER], np.int32))
    return integers([value]) if isinstance(value, int) else RValue("double", np.array([value]))
