"""Reading the numbers and text of R's serialization, within the stated limits."""

from typing import Any

import numpy as np

from rport._core.memory import require_memory
from rport.io import limits
from rport.io import stream_format as stream
from rport.io.sources import AsciiSource, BinarySource
from rport.io.stream_format import Type
from rport.io.values import RValue, UnreadableError

ATOMIC_KINDS = {int(code): kind for kind, code in stream.VECTOR_TYPES.items() if kind != "list"}
_ITEM_BYTES = {kind: np.dtype(dtype).itemsize for kind, dtype in stream.DTYPES.items()}
_BYTES_PER_STRING = 64
_BYTES_PER_OBJECT = 400
_SHORT_STRING = 256
_MANY_STRINGS = 512
_MANY_VECTORS = 64
_LONGEST_RUN = 8192  # So that a run that soon ends has not cost a look at a whole block.
_ALWAYS_ROOM = 1000  # So few bytes or items are not worth asking for.


class VectorReader:
    """Checks each size that the stream claims before it is used."""

    def __init__(self, source: BinarySource | AsciiSource, encoding: str) -> None:
        self.source = source
        self.encoding = encoding
        self.undecodable: str | None = None
        """The first string whose bytes are not valid in its encoding."""
        self.objects = self._bytes = self._strings = 0

    def spend(self, size: int) -> None:
        self._bytes += size
        if size < 0 or self._bytes > limits.MAX_BYTES:  # R marks the longest vectors with -1.
            raise UnreadableError(f"is past the limit of {limits.MAX_BYTES >> 30} GiB of data")
        if size > _ALWAYS_ROOM:
            _require_room(2 * size)

    def spend_strings(self, count: int) -> None:
        self.spend(4 * count)
        self._strings += count
        if self._strings > limits.MAX_STRINGS:
            raise too_many(limits.MAX_STRINGS, "strings")
        if count > _ALWAYS_ROOM:
            _require_room(_BYTES_PER_STRING * count)

    def spend_elements(self, count: int) -> None:
        self.spend(4 * count)
        if self.objects + count > limits.MAX_OBJECTS:
            raise too_many(limits.MAX_OBJECTS, "objects")
        if count > _ALWAYS_ROOM:
            _require_room(_BYTES_PER_OBJECT * count)

    def vector(self, kind: str) -> RValue:
        length = self.source.integer()
        if kind == "character":
            return RValue(kind, self.texts(length))
        self.spend(length * _ITEM_BYTES[kind])
        return RValue(kind, self.source.array(stream.DTYPES[kind], length))

    def run_of_vectors(self, most: int) -> list[RValue]:
        """As many of a long list's next elements as are short, bare and numbers of one type."""
        if most < _MANY_VECTORS or not isinstance(self.source, BinarySource):
            return []
        kind, arrays, size = self.source.short_vectors(min(most, _LONGEST_RUN))
        self.spend(size)
        self.objects += len(arrays)
        return [RValue(kind, array, {}) for array in arrays]

    def texts(self, count: int) -> list[Any]:
        self.spend_strings(count)
        if count < _MANY_STRINGS or not isinstance(self.source, BinarySource):
            return self._one_by_one(count)
        found: list[Any] = []
        is_native_utf8 = self.encoding.lower() == "utf-8"
        while left := count - len(found):
            texts, size = self.source.plain_strings(left, is_native_utf8)
            self.spend(size)
            found += texts
            if len(texts) < _MANY_STRINGS:  # Another encoding, long strings, or the block's end.
                found += self._one_by_one(min(left - len(texts), 4 * _MANY_STRINGS))
        return found

    def _one_by_one(self, count: int) -> list[Any]:
        head, text = self.source.two_integers, self.source.text
        string, type_mask, is_ascii = int(Type.STRING), stream.TYPE_MASK, stream.ASCII
        found: list[str | None] = []
        short_bytes = 0
        for _ in range(count):
            flags, length = head()
            if flags & type_mask != string:
                raise ValueError("a character vector holds something other than strings")
            if 0 <= length <= _SHORT_STRING and short_bytes < limits.MAX_BYTES:
                short_bytes += length
            elif length == stream.NA_LENGTH:
                found.append(None)
                continue
            else:
                self.spend(short_bytes)
                self.spend(length)
                short_bytes = 0
            raw = text(length)
            found.append(raw.decode() if flags & is_ascii else self._decoded(raw, flags))
        self._bytes += short_bytes
        return found

    def _decoded(self, raw: bytes, flags: int) -> str:
        encoding = "utf-8" if flags & stream.UTF8 else self.encoding
        if flags & stream.LATIN1:
            encoding = "cp1252"  # R reads "latin1" so.
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            escaped = raw.decode(encoding, "backslashreplace")
            self.undecodable = self.undecodable or escaped
            return escaped


def too_many(limit: int, what: str) -> UnreadableError:
    return UnreadableError(f"is past the limit of {limit:,} {what}")


def _require_room(size: int) -> None:
    require_memory(size, "reading this file", "save a smaller part of the data in R")
