"""rdata's parser of RDS files, held to the stated limits."""

import struct
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from rdata.conversion.to_r import build_r_object
from rdata.parser import CharFlags, RObject
from rdata.parser import RObjectType as Type
from rdata.parser._xdr import ParserXDR

from rport._core.memory import require_memory
from rport.io import limits
from rport.io.skipping import FOREIGN, skip

_INT = struct.Struct(">i")
_STRING_HEAD = struct.Struct(">ii")
_RECURSION = threading.Lock()


class UnreadableError(ValueError):
    """The file is not an RDS file, is damaged, or is past a limit."""


class Parser(ParserXDR):
    """rdata's parser on a stream, checking each size that the file claims before it is used."""

    def __init__(self, stream: Any) -> None:
        super().__init__(memoryview(b""), expand_altrep=False, altrep_constructor_dict={})
        self.file: Any = stream
        self.encoding = "utf-8"
        self.unread: int | None = None
        self.bytes = self.objects = self.strings = self.links = 0

    def parse_all(self) -> Any:
        with _room_to_recurse(), warnings.catch_warnings(action="ignore"):
            return super().parse_all()

    def spend(self, size: int) -> None:
        self.bytes += size
        if size < 0 or self.bytes > limits.MAX_BYTES:  # R marks the longest vectors with -1.
            raise UnreadableError(f"is past the limit of {limits.MAX_BYTES >> 30} GiB of data")
        require_memory(2 * size, "reading this file", "save a smaller part of the data in R")

    def spend_strings(self, count: int) -> None:
        self.strings += count
        self._require_count(self.strings, limits.MAX_STRINGS, "strings")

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
            self.spend_strings(length)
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


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    """rdata takes up to six Python frames a link, and `Parser` bounds the links."""
    with _RECURSION:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(before + 6 * limits.MAX_LINKS)
        try:
            yield
        finally:
            sys.setrecursionlimit(before)
