"""Reading an RDS file into an `RValue`, within the stated limits. rdata does the parsing."""

import bz2
import gzip
import io
import lzma
import math
import struct
import sys
import threading
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from rdata.conversion.to_r import build_r_object
from rdata.parser import CharFlags, RObject
from rdata.parser import RObjectType as Type
from rdata.parser._xdr import ParserXDR

from rport._memory import require_memory
from rport.exceptions import TooLargeError
from rport.interop import limits
from rport.interop.language import Call, Code, Symbol, deparse
from rport.interop.skipping import FOREIGN, skip
from rport.interop.values import NA_INTEGER, NULL, RValue

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_KINDS = {Type.LGL: "logical", Type.INT: "integer", Type.REAL: "double", Type.STR: "character"}
_MARKS = {(f"rport_{kind}",): kind for kind in ("call", "formula", "function", "other")}
_INT = struct.Struct(">i")
_STRING_HEAD = struct.Struct(">ii")
_RECURSION = threading.Lock()


class UnreadableError(ValueError):
    """The file is not an RDS file, is damaged, or is past a limit."""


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
        parser = _Parser(stream)
        with _room_to_recurse(), warnings.catch_warnings(action="ignore"):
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
        raise UnreadableError(f"{name} is damaged: {error or 'it is not what R writes'}") from None


def _require_binary_rds(magic: bytes) -> None:
    problems = {
        b"": "is empty",
        b"RD": "was written by save(), not by saveRDS(): load() it in R and use saveRDS()",
        b"A\n": "was saved with ascii = TRUE: save it without, which keeps every bit",
    }
    if magic != b"X\n":
        raise UnreadableError(problems.get(magic, "is not an RDS file"))


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    """rdata takes up to six Python frames a link, and `_Parser` bounds the links."""
    with _RECURSION:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(before + 6 * limits.MAX_LINKS)
        try:
            yield
        finally:
            sys.setrecursionlimit(before)


class _Parser(ParserXDR):
    """rdata's parser on a stream, checking each size that the file claims before it is used."""

    def __init__(self, stream: Any) -> None:
        super().__init__(memoryview(b""), expand_altrep=False, altrep_constructor_dict={})
        self.file: Any = stream
        self.encoding = "utf-8"
        self.unread: int | None = None
        self.bytes = self.objects = self.strings = self.links = 0

    def spend(self, size: int) -> None:
        self.bytes += size
        if size < 0 or self.bytes > limits.MAX_BYTES:  # R marks the longest vectors with -1.
            raise UnreadableError(f"is past the limit of {limits.MAX_BYTES >> 30} GiB of data")
        require_memory(2 * size, "reading this file", "save a smaller part of the data in R")

    def parse_extra_info(self, versions: Any) -> Any:
        extra = super().parse_extra_info(versions)
        if extra.encoding not in (None, "ANSI_X3.4-1968", "ASCII", "US-ASCII"):
            self.encoding = extra.encoding
        return extra

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: Any = None
    ) -> RObject:
        self.links += 1
        self.objects += 1
        if self.links > limits.MAX_LINKS:
            raise UnreadableError(f"is nested past the limit of {limits.MAX_LINKS:,} links")
        self._require_count(self.objects, limits.MAX_OBJECTS, "objects")
        references = [] if reference_list is None else reference_list
        flags = self.parse_int()
        if flags & 255 in FOREIGN:
            parsed = self._foreign(flags, references)
        else:
            self.unread = flags
            parsed = super().parse_R_object(references)
        self.links -= 1
        return parsed

    def _foreign(self, flags: int, references: list[RObject]) -> RObject:
        foreign = build_r_object(Type.ENV, value=FOREIGN[flags & 255])

        def remember(symbol: bytes | None) -> None:
            name = build_r_object(Type.CHAR, value=symbol)
            references.append(foreign if symbol is None else build_r_object(Type.SYM, value=name))

        def count(objects: int) -> None:
            self.spend(4 * objects)
            self.objects += objects
            self._require_count(self.objects, limits.MAX_OBJECTS, "objects")

        def number() -> int:
            self.bytes += 4
            if self.bytes > limits.MAX_BYTES:
                self.spend(0)
            return unpack(read(4))[0]

        unpack, read = _INT.unpack, self.file.read
        skip(flags, number, self.parse_string, remember, count)
        return foreign

    def parse_int(self) -> int:
        if self.unread is not None:
            found, self.unread = self.unread, None
            return found
        return _INT.unpack(self.file.read(4))[0]

    def parse_string(self, length: int) -> bytes:
        self.spend(length)
        if len(found := self.file.read(length)) < length:
            raise EOFError
        return found

    def parse_nullable_int_array(self, **_: Any) -> Any:
        return self._parse_array(np.int32)  # NA stays as R stores it.

    parse_nullable_bool_array = parse_nullable_int_array

    def _parse_array_values(self, dtype: Any, length: int) -> Any:
        stored = np.dtype(dtype).newbyteorder(">")
        return np.frombuffer(self.parse_string(length * stored.itemsize), stored).astype(dtype)

    def _parse_vector_value(self, reference_list: Any, bytecode_rep_list: Any = None) -> Any:
        length = self.parse_int()
        self.spend(4 * length)
        if length and self._at_string():
            # Names are most of what a file holds, and need no object each.
            self.strings += length
            self._require_count(self.strings, limits.MAX_STRINGS, "strings")
            return [self._string() for _ in range(length)]
        self._require_count(self.objects + length, limits.MAX_OBJECTS, "objects")
        return [self.parse_R_object(reference_list, bytecode_rep_list) for _ in range(length)]

    def _at_string(self) -> bool:
        ahead = self.file.peek(4)
        return len(ahead) >= 4 and ahead[3] == Type.CHAR.value

    def _string(self) -> str | None:
        flags, length = _STRING_HEAD.unpack(self.file.read(8))
        if flags & 255 != Type.CHAR.value:
            raise ValueError("a character vector holds something other than strings")
        return None if length == -1 else self.decode(self.parse_string(length), flags >> 12)

    def decode(self, text: bytes, flags: int) -> str:
        if flags & CharFlags.LATIN1.value:
            return text.decode("cp1252", "backslashreplace")  # R reads "latin1" so.
        encoding = "utf-8" if flags & CharFlags.UTF8.value else self.encoding
        return text.decode(encoding, "backslashreplace")

    @staticmethod
    def _require_count(count: int, limit: int, what: str) -> None:
        if count > limit:
            raise UnreadableError(f"is past the limit of {limit:,} {what}")


class _Converter:
    def __init__(self, parser: _Parser) -> None:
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
        return str(self._text((parsed.referenced_object or parsed).value))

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
        self.parser.strings += len(inner)
        self.parser._require_count(self.parser.strings, limits.MAX_STRINGS, "strings")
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
    if dimnames:
        for each, size in zip(dimnames.data, value.shape, strict=True):
            if each and (each.kind != "character" or len(each) != size):
                raise ValueError("a matrix's names do not fit it")
