"""Reading an RDS file into an `RValue`."""

import bz2
import gzip
import io
import lzma
import math
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from rdata.parser import RObject
from rdata.parser import RObjectType as Type

from rport._core.errors import TooLargeError
from rport.io import limits
from rport.io.language import Call, Code, Symbol, deparse
from rport.io.stream_parser import Parser, UnreadableError
from rport.io.values import NA_INTEGER, NULL, RValue

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_KINDS = {Type.LGL: "logical", Type.INT: "integer", Type.REAL: "double", Type.STR: "character"}
_MARKS = {(f"rport_{kind}",): kind for kind in ("call", "formula", "function", "other")}


def read_file(path: Path) -> RValue:
    with open_decompressed(path) as stream:
        return read_stream(stream, str(path))


def open_decompressed(path: Path) -> Any:
    with path.open("rb") as file:
        opener = _OPENERS.get(file.read(2))
    return io.BufferedReader(opener(path)) if opener else path.open("rb")


def read_stream(stream: Any, name: str) -> RValue:
    """Read what R's ``serialize`` wrote. `name` is how errors call the source."""
    try:
        _require_binary_rds(stream.read(2))
        parser = Parser(stream)
        parsed = parser.parse_all()
        if stream.read(1):  # Reading to the end also checks the compressed file's checksum.
            raise UnreadableError("is damaged: something follows its value")
        return _Converter(parser).value(parsed.object, 0)
    except UnreadableError as error:
        raise UnreadableError(f"{name} {error}") from None
    except TooLargeError:
        raise
    except (EOFError, struct.error):
        raise UnreadableError(f"{name} is truncated: it ends in the middle of a value") from None
    except NotImplementedError as error:
        raise UnreadableError(f"{name} holds something that rport cannot read: {error}") from None
    except (
        *(AssertionError, AttributeError, LookupError, TypeError, ValueError, OverflowError),
        *(OSError, lzma.LZMAError, zlib.error),
    ) as error:
        raise UnreadableError(f"{name} is damaged: {str(error) or 'R did not write it'}") from None


def _require_binary_rds(magic: bytes) -> None:
    problems = {
        b"": "is empty",
        b"RD": "was written by save(), not by saveRDS(): load() it in R and use saveRDS()",
        b"A\n": "was saved with ascii = TRUE: save it without, which keeps every bit",
    }
    if magic != b"X\n":
        raise UnreadableError(problems.get(magic, "is not an RDS file"))


class _Converter:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser

    def value(self, parsed: RObject, depth: int) -> RValue:
        if depth > limits.MAX_NESTING:
            raise UnreadableError(f"is nested past the limit of {limits.MAX_NESTING} levels")
        parsed = parsed.referenced_object or parsed
        kind, attributes = parsed.info.type, parsed.attributes
        if kind is Type.STR:
            value = RValue("character", [self._text(each) for each in parsed.value])
        elif kind in _KINDS:
            value = RValue(_KINDS[kind], parsed.value)
        elif kind is Type.VEC:
            value = RValue("list", [self.value(each, depth + 1) for each in parsed.value])
        elif kind is Type.ALTREP:
            description, state, attributes = parsed.value
            value = self._expanded(self._symbol(description.value[0]), state, depth + 1)
        elif kind in (Type.LANG, Type.SYM):
            text = deparse(self._code(parsed, depth))
            return RValue("formula" if text.startswith("~") else "call", [text])
        elif kind in (Type.NIL, Type.NILVALUE):
            return NULL
        else:
            return RValue("other", [parsed.value if kind is Type.ENV else "pairlist"])
        if attributes is None:
            return value
        for name, each in self._pairs(attributes):
            value.attributes[name] = self.value(each, depth + 1)
        _require_consistent(value)
        return RValue(_MARKS[value.classes], value.data) if value.classes in _MARKS else value

    def _pairs(self, link: RObject) -> Iterator[tuple[str, RObject]]:
        while link.info.type in (Type.LIST, Type.LANG):
            yield self._symbol(link.tag) if link.tag else "", link.value[0]
            link = link.value[1]

    def _symbol(self, parsed: RObject) -> str:
        name = str(self._text((parsed.referenced_object or parsed).value))
        self.parser.spend(len(name))  # A file stores a name once, however often it is used.
        return name

    def _text(self, each: Any) -> str | None:
        if not isinstance(each, RObject):
            return each
        return None if each.value is None else self.parser.decode(each.value, each.info.gp)

    def _code(self, parsed: RObject, depth: int) -> Code:
        parsed = parsed.referenced_object or parsed
        if parsed.info.type is Type.SYM:
            return Symbol(self._symbol(parsed))
        if parsed.info.type is Type.MISSINGARG:
            return Symbol("")
        if parsed.info.type is not Type.LANG or depth > limits.MAX_NESTING:
            return self.value(parsed, depth)
        (_, head), *rest = [(name, self._code(x, depth + 1)) for name, x in self._pairs(parsed)]
        return Call(head, rest)

    def _expanded(self, form: str, state: RObject, depth: int) -> RValue:
        """A vector that R stored in one of its compact forms."""
        if form in ("compact_intseq", "compact_realseq"):
            length, start, step = state.value
            self.parser.spend(8 * int(length))
            values = start + step * np.arange(int(length))
            is_whole = form == "compact_intseq"
            return (
                RValue("integer", values.astype(np.int32)) if is_whole else RValue("double", values)
            )
        inner = self.value(state.value[0], depth)
        if form.startswith("wrap_"):
            return RValue(inner.kind, inner.data)
        if form != "deferred_string":
            raise NotImplementedError(f"a vector in the form {form!r}; save it with version = 2")
        self.parser.spend_strings(len(inner))
        if inner.kind == "integer":
            return RValue("character", [None if x == NA_INTEGER else str(x) for x in inner.data])
        from rport._format import format_numbers

        texts = (format_numbers(np.array([x]), 15)[0] for x in inner.data)
        return RValue("character", [None if text == "NA" else text for text in texts])


def _require_consistent(value: RValue) -> None:
    """R's own attributes must fit the vector, as everything that uses an `RValue` assumes."""
    names, dim, dimnames, classes = map(value.attribute, ("names", "dim", "dimnames", "class"))
    if names and (names.kind != "character" or len(names) != len(value)):
        raise ValueError("a vector's names do not fit it")
    if classes and classes.kind != "character":
        raise ValueError("a class is not text")
    if dim and (dim.kind != "integer" or min(dim.data) < 0 or math.prod(value.shape) != len(value)):
        raise ValueError("a matrix's dimensions do not fit it")
    rows = value.attribute("row.names")
    is_counted = rows.kind == "integer" and len(rows) == 2 and rows.data[0] == NA_INTEGER
    claimed = abs(int(rows.data[1])) if is_counted else max(value.shape)
    held = len(value.data[0]) if is_counted and value.kind == "list" and value.data else len(value)
    if claimed > max(held, limits.MAX_OBJECTS):
        raise ValueError(f"a table claims {claimed:,} rows or columns that it does not have")
    if dimnames:
        for each, size in zip(dimnames.data, value.shape, strict=True):
            if each and (each.kind != "character" or len(each) != size):
                raise ValueError("a matrix's names do not fit it")
