"""Writing an `RValue` as R's ``serialize`` would. rdata writes the bytes."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rdata.conversion.to_r import build_r_object
from rdata.parser import CharFlags, RData, RExtraInfo, RObject, RVersions
from rdata.parser import RObjectType as Type
from rdata.unparser import unparse_fileobj

from rport.io.files import COMPRESSORS, atomic_write
from rport.io.language import Code, Symbol, parse
from rport.io.values import RValue

_TYPES = {"logical": Type.LGL, "integer": Type.INT, "double": Type.REAL}
_VERSIONS = RVersions(format=2, serialized=0x40000, minimum=0x20300)
_END = build_r_object(Type.NILVALUE)


def write_file(value: RValue, path: Path, compression: str = "gzip") -> None:
    with atomic_write(path) as file, COMPRESSORS[compression](file) as stream:
        write_stream(value, stream)


def write_stream(value: RValue, stream: Any) -> None:
    unparse_fileobj(stream, RData(_VERSIONS, RExtraInfo(), _object(value)))


def _object(value: RValue) -> RObject:
    if value.kind in ("call", "formula"):
        return _code(parse(value.data[0]))
    if value.kind == "function":
        return _code(Symbol(value.data[0]))
    if "data.frame" in value.classes:
        _require_unique(value.attribute("row.names").data)
    if value.kind == "character":
        kind, data = Type.STR, [_string(each) for each in value.data]
    elif value.kind == "list":
        kind, data = Type.VEC, [_object(each) for each in value.data]
    elif value.kind in _TYPES:
        kind, data = _TYPES[value.kind], value.data
    else:
        return _END  # NULL, or a plot.
    pairs = [(name, _object(each)) for name, each in value.attributes.items()]
    attributes = _pairlist(pairs) if pairs else None
    return build_r_object(kind, value=data, attributes=attributes, is_object=bool(value.classes))


def _require_unique(row_names: Any) -> None:
    for name, count in Counter(row_names).most_common(1):
        if count > 1:
            raise ValueError(
                f"the index has {name!r} twice, but the row names of R's data frames are unique: "
                "use `reset_index`, or `matrix=True` for a table of numbers"
            )


def _string(text: str | None) -> RObject:
    if text is None:
        return build_r_object(Type.CHAR)
    if "\0" in text:
        raise ValueError(f"R's strings cannot hold a NUL character, as {text[:40]!r} does")
    flags = CharFlags.ASCII if text.isascii() else CharFlags.UTF8
    return build_r_object(Type.CHAR, value=text.encode(), gp=flags)


def _pairlist(pairs: Iterable[tuple[str, RObject]]) -> RObject:
    rest = _END
    for name, each in reversed(list(pairs)):
        tag = _code(Symbol(name)) if name else None
        rest = build_r_object(Type.LIST, value=(each, rest), tag=tag)
    return rest


def _code(code: Code) -> RObject:
    if isinstance(code, RValue):
        return _object(code)
    if isinstance(code, Symbol):
        return build_r_object(Type.SYM, value=_string(code.name))
    # rdata cannot write an empty argument, and in x[, 1] TRUE does the same.
    given = [(name, Symbol("T") if each == Symbol("") else each) for name, each in code.arguments]
    arguments = _pairlist((name, _code(each)) for name, each in given)
    return build_r_object(Type.LANG, value=(_code(code.head), arguments))
