"""Reading R's files, from ``saveRDS`` or ``save``, into `RValue`s."""

import gc
import io
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rport._core.errors import DataWarning, TooLargeError, warn
from rport.io.files import COMPRESSION_ERRORS, LOOK_AHEAD, open_decompressed
from rport.io.language import with_text
from rport.io.soundness import require_shallow
from rport.io.sources import AsciiSource, BinarySource
from rport.io.stream_format import Type
from rport.io.stream_parser import Parser
from rport.io.values import RValue, UnreadableError

_LONGEST_MAGIC = len(b"RDA3\r\n")
_LONGEST_ENCODING = 63
_WORKSPACE = re.compile(rb"RD[XAB]\d")
_ASCII_NAMES = ("ANSI_X3.4-1968", "ASCII", "US-ASCII")
_DAMAGE: tuple[type[Exception], ...] = (
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    OverflowError,
    *COMPRESSION_ERRORS,
)


def read_file(path: Path) -> RValue:
    """Read what R's ``saveRDS`` wrote."""
    with open_decompressed(path) as stream:
        return read_stream(stream, str(path))


def read_bytes(serialized: bytes, name: str) -> RValue:
    return read_stream(io.BufferedReader(io.BytesIO(serialized), LOOK_AHEAD), name)


def read_stream(stream: Any, name: str) -> RValue:
    """Read what R's ``serialize`` wrote. `name` is how errors call the source."""
    with _blaming(name):
        magic = _magic(stream)
        if _WORKSPACE.fullmatch(magic):
            raise UnreadableError("was written by save(), not by saveRDS(): read it with `load`")
        value = _parse(stream, magic, name, "an RDS file")
        require_shallow(value)
        return value


def read_each(stream: Any, name: str, *, as_stored: bool = False) -> Iterator[RValue]:
    """Read what several calls of ``serialize(xdr = FALSE)`` wrote. The last may be cut short."""
    parser = None
    with _blaming(name), suppress(EOFError, struct.error):
        while stream.read(len(b"B\n")):
            if parser is None:
                source = _native_source(stream)
                parser = Parser(source, _read_header(source), as_stored=as_stored)
            else:
                _read_header(source)
            yield parser.read()
    if parser is not None:
        _warn_of_undecodable(parser, name)


def read_workspace(path: Path) -> dict[str, RValue]:
    """Read what R's ``save`` wrote."""
    with open_decompressed(path) as stream, _blaming(str(path)):
        magic = _magic(stream)
        if magic in (b"X", b"A", b"B"):
            raise UnreadableError("was written by saveRDS(), not by save(): read it with `readRDS`")
        if not _WORKSPACE.fullmatch(magic):
            raise UnreadableError("is not an RData file")
        if magic.endswith(b"1"):
            raise UnreadableError("has format version 1: load it in R and save it again")
        listed = _parse(stream, _magic(stream), str(path), "an RData file")
        if listed and not listed.is_a(Type.PAIRLIST):
            raise ValueError("it holds no list of objects")
        objects = {name: with_text(value) for name, value in listed.pairs()}
        for value in objects.values():
            require_shallow(value)
        return objects


def _magic(stream: Any) -> bytes:
    line = stream.readline(_LONGEST_MAGIC)
    if not line:
        raise UnreadableError("is empty")
    return line.rstrip(b"\r\n")


def _parse(stream: Any, magic: bytes, name: str, expected: str) -> RValue:
    source: AsciiSource | BinarySource
    if magic == b"X":
        source = BinarySource(stream, ">")
    elif magic == b"A":
        source = AsciiSource(stream)
    elif magic == b"B":
        source = _native_source(stream)
    else:
        raise UnreadableError(f"is not {expected}")
    parser = Parser(source, _read_header(source))
    with without_collecting():
        value = parser.read()
    if stream.read(1):  # Reading to the end also checks the compressed file's checksum.
        raise ValueError("something follows its value")
    _warn_of_undecodable(parser, name)
    return value


def _native_source(stream: Any) -> BinarySource:
    """The format's version comes next, and shows the writer's byte order."""
    return BinarySource(stream, ">" if stream.peek(1).startswith(b"\0") else "<")


def _warn_of_undecodable(parser: Parser, name: str) -> None:
    if parser.undecodable is not None:
        warn(
            f"{name} holds text that is not valid in its encoding, such as "
            f"'{parser.undecodable[:40]}'; those bytes arrive escaped, as R prints them",
            DataWarning,
        )


def _read_header(source: AsciiSource | BinarySource) -> str:
    """Return the encoding of the strings that are not marked with one."""
    version = source.integer()
    source.two_integers()  # The R that wrote it, and the oldest that reads it.
    if version == 2:
        return "utf-8"
    if version != 3:
        raise UnreadableError(f"has format version {version}, and rport reads only 2 and 3")
    length = source.integer()
    if not 0 <= length <= _LONGEST_ENCODING:
        raise ValueError("its header names no encoding")
    encoding = source.text(length).decode("ascii")
    return "utf-8" if encoding in _ASCII_NAMES else encoding


@contextmanager
def without_collecting() -> Iterator[None]:
    """For work that makes no garbage, but millions of objects for the collector to walk."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise UnreadableError(f"{name} {error}") from None
    except TooLargeError:
        raise
    except (EOFError, struct.error):
        raise UnreadableError(f"{name} is truncated: it ends in the middle of a value") from None
    except _DAMAGE as error:
        raise UnreadableError(f"{name} is damaged: {str(error) or 'R did not write it'}") from None
