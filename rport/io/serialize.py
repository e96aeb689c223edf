"""Writing `RValue`s as R's ``serialize`` would: format version 2, which every R since 1.4 reads."""

import io
import struct
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rport._core.call import as_call
from rport.io import limits
from rport.io import stream_format as stream
from rport.io.files import COMPRESSORS, atomic_write
from rport.io.language import stored_code, symbol
from rport.io.stream_format import Type
from rport.io.values import NULL, Inside, RValue, chain

_FORMAT_VERSION = 2
_WRITTEN_BY_R = 0x040000
_OLDEST_R = 0x020300
_CHUNK = 2**16  # Values that are converted at once, so that writing needs no copy of a vector.
_FEW_STRINGS = 32
_VECTOR_CODES = {kind: int(code) for kind, code in stream.VECTOR_TYPES.items()}
_STORED = {kind: np.dtype(">" + dtype) for kind, dtype in stream.DTYPES.items()}
_two_words = struct.Struct(">2i").pack
_GAP = "\0".ljust(stream.STRING_HEAD)


def write_file(value: RValue, path: Path, compression: str = "gzip", *, magic: bytes = b"") -> None:
    with atomic_write(path) as file, COMPRESSORS[compression](file) as output:
        output.write(magic)
        write_stream(value, output)


def write_workspace(objects: dict[str, RValue], path: Path, compression: str) -> None:
    listed = chain(Type.PAIRLIST, objects.items())
    write_file(listed, path, compression, magic=stream.WORKSPACE_MAGIC)


def serialized(value: RValue) -> bytes:
    with io.BytesIO() as output:
        write_stream(value, output)
        return output.getvalue()


def write_stream(value: RValue, output: Any, *, is_from_r: bool = False) -> None:
    """What `is_from_r` is written as it is, even a data frame that R would call invalid."""
    output.write(b"X\n" + _words(_FORMAT_VERSION, _WRITTEN_BY_R, _OLDEST_R))
    _Writer(output, is_from_r).write(value)


class _Writer:
    """Each method writes the start of an item and returns what follows, so that none recurses."""

    def __init__(self, output: Any, is_from_r: bool) -> None:
        self._output = output
        self._pending = bytearray()  # A compressor is slow to take a few bytes at a time.
        self._write = self._pending.extend
        self._is_from_r = is_from_r
        self._references: dict[str | RValue, int] = {}

    def write(self, value: RValue) -> None:
        waiting: list[RValue | bytes | str] = [value]
        objects = 0
        while waiting:
            item = waiting.pop()
            if isinstance(item, bytes):
                self._write(item)
            elif isinstance(item, str):
                self._symbol(item)
            else:
                objects += 1
                if objects > limits.MAX_OBJECTS:
                    raise ValueError(
                        f"the value is past the limit of {limits.MAX_OBJECTS:,} objects"
                    )
                waiting += reversed(self._item(item))
        self._flush()

    def _item(self, value: RValue) -> list[Any]:
        if value.inside is not None:
            return self._other(value, value.inside)
        if value.kind in stream.VECTOR_TYPES:
            return self._vector(value)
        if value.kind in ("call", "formula"):
            return [stored_code(as_call(value.data[0]).code)]
        if value.kind == "function":
            return [symbol(value.data[0])]
        return [_words(Type.NULL)]  # NULL, or the placeholder of a plot.

    def _vector(self, value: RValue) -> list[Any]:
        is_checked = value.attributes and not self._is_from_r and "data.frame" in value.classes
        if is_checked and value.attribute("row.names").kind == "character":
            _require_unique(value.attribute("row.names").data)
        kind, data = value.kind, value.data
        self._write(_two_words(_flags(_VECTOR_CODES[kind], value), len(data)))
        following = _attributes(value) if value.attributes else []
        if kind == "list":
            return [*data, *following]
        for start in range(0, len(data), _CHUNK):
            chunk = data[start : start + _CHUNK] if len(data) > _CHUNK else data
            is_text = kind == "character"
            self._write(_strings(chunk) if is_text else np.asarray(chunk, _STORED[kind]).tobytes())
            if len(self._pending) > _CHUNK:
                self._flush()
        return following

    def _flush(self) -> None:
        self._output.write(self._pending)
        self._pending.clear()

    def _other(self, value: RValue, inside: Inside) -> list[Any]:
        flags, attributes = _flags(inside.type, value), _attributes(value)
        match inside.type:
            case Type.SYMBOL:
                return [str(inside.names[0])]
            case Type.PAIRLIST | Type.CALL | Type.DOTS:
                return _cells(inside, flags, attributes)
            case Type.CLOSURE | Type.PROMISE:
                environment, *rest = inside.parts
                if not environment:
                    return [_words(flags), *attributes, *rest]
                return [_words(flags | stream.HAS_TAG), *attributes, *inside.parts]
            case Type.BYTECODE:
                return inside.parts
            case Type.COMPACT:
                return [_words(flags), *inside.parts]
            case Type.EXPRESSION:
                return [_words(flags, len(inside.parts)), *inside.parts, *attributes]
            case Type.SPECIAL | Type.BUILTIN:
                name = inside.names[0].encode()
                return [_words(flags, len(name)) + name, *attributes]
            case Type.OBJECT:
                return [_words(flags), *attributes]
        if inside.type in stream.CONSTANTS:
            return [_words(inside.type)]
        if self._refer(value):
            return []
        if inside.type in stream.NAMED_ENVIRONMENTS:
            return [_words(inside.type, 0, len(inside.names)) + _strings(inside.names)]
        if inside.type == Type.ENVIRONMENT:
            return [_words(inside.type, *inside.levels), *inside.parts, *(attributes or [NULL])]
        return [_words(flags), *inside.parts, *attributes]

    def _symbol(self, name: str) -> None:
        if not self._refer(name):
            self._write(_words(Type.SYMBOL) + _string(name))

    def _refer(self, shared: str | RValue) -> bool:
        """Write a reference to what was written before, or else note that it is written now."""
        if number := self._references.get(shared):
            packed = number << stream.REFERENCE_SHIFT | Type.REFERENCE
            self._write(_words(packed) if packed < 2**31 else _words(Type.REFERENCE, number))
            return True
        self._references[shared] = len(self._references) + 1
        return False


def _words(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}i", *numbers)


_TAGGED_CELL = _words(Type.PAIRLIST | stream.HAS_TAG)
_ASCII_STRING, _UTF8_STRING = Type.STRING | stream.ASCII, Type.STRING | stream.UTF8
_END = _words(Type.NULL)


def _flags(code: int, value: RValue) -> int:
    flags = code | (stream.IS_S4 if value.is_s4 else 0)
    if value.attributes:
        flags |= stream.HAS_ATTRIBUTES | (stream.HAS_CLASS if "class" in value.attributes else 0)
    return flags


def _attributes(value: RValue) -> list[Any]:
    items: list[Any] = []
    for name, attribute in value.attributes.items():
        items += [_TAGGED_CELL, name, attribute]
    return [*items, _END] if items else []


def _cells(inside: Inside, flags: int, attributes: list[Any]) -> list[Any]:
    items: list[Any] = []
    for name, levels, part in zip(inside.names, inside.levels, inside.parts, strict=True):
        flags |= levels << stream.LEVELS_SHIFT | (stream.HAS_TAG if name else 0)
        items += [_words(flags), *attributes, *([name] if name else []), part]
        flags, attributes = Type.PAIRLIST, []  # Only the first cell has a type of its own.
    return [*items, inside.rest]


def _string(text: str | None) -> bytes:
    if text is None:
        return _words(Type.STRING, stream.NA_LENGTH)
    if "\0" in text:
        raise ValueError(f"R's strings cannot hold a NUL character, as {text[:40]!r} does")
    raw = text.encode()
    return _two_words(_ASCII_STRING if text.isascii() else _UTF8_STRING, len(raw)) + raw


def _strings(texts: Sequence[Any]) -> bytes | bytearray:
    """Many strings are encoded as one, with gaps in which numpy writes their flags and lengths."""
    if len(texts) < _FEW_STRINGS:
        return b"".join(map(_string, texts))
    missing: list[int] = []
    try:
        joined = _GAP + _GAP.join(texts)
    except TypeError:
        missing = [at for at, text in enumerate(texts) if text is None]
        joined = _GAP + _GAP.join([text or "" for text in texts])
    packed = bytearray(joined, "utf-8")
    starts = np.flatnonzero(np.frombuffer(packed, np.uint8) == 0)
    if len(starts) != len(texts):  # One holds a NUL itself, and is to be refused.
        return b"".join(map(_string, texts))
    heads = np.empty((len(texts), 2), ">i4")
    heads[:, 0] = _ASCII_STRING if joined.isascii() else _UTF8_STRING
    heads[:, 1] = np.diff(starts, append=len(packed)) - stream.STRING_HEAD
    heads[missing] = Type.STRING, stream.NA_LENGTH
    stream.heads_at_each_byte(packed)[starts] = heads.view(np.uint64).ravel()
    return packed


def _require_unique(row_names: list[str | None]) -> None:
    if len(set(row_names)) < len(row_names):
        ((name, _),) = Counter(row_names).most_common(1)
        raise ValueError(
            f"the index has {name!r} twice, but the row names of R's data frames are unique: "
            "use `reset_index`, or `matrix=True` for a table of numbers"
        )
