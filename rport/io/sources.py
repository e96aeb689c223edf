"""The numbers and text in R's three kinds of stream: XDR, native binary and ASCII."""

import re
import struct
from io import BufferedReader
from itertools import pairwise
from typing import Any, BinaryIO, Literal

import numpy as np
from numpy.typing import NDArray

from rport._core.types import Ints
from rport.io.stream_format import (
    ASCII,
    DTYPES,
    NA_LENGTH,
    STRING_HEAD,
    UTF8,
    VECTOR_TYPES,
    Type,
    heads_at_each_byte,
)
from rport.io.values import NA_INTEGER, NA_REAL, NUMERIC

_CHUNK = 2**17  # Numbers that are read at once, so that reading needs no copy of a vector.
_NUMBER_KINDS = {int(VECTOR_TYPES[kind]): kind for kind in NUMERIC}
_VECTOR_HEAD = 8  # The bytes of its flags and its length.
_SHORT_VECTOR = 256
_MANY_ALIKE = 64
_USUAL_STRING = 128
_STRINGS_BLOCK = 2**18
_FILLER = b"\xff"  # UTF-8 has no such byte.
_ZERO_AMONG_FILLERS = np.uint64(int.from_bytes(b"\0".ljust(STRING_HEAD, _FILLER)))
_LONGEST_NUMBER = 64
_LONGEST_ESCAPE = 4
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|.)", re.DOTALL)
_CONTROLS = dict(zip(b"ntvbrfa", b"\n\t\v\b\r\f\a", strict=True))


class BinarySource:
    """`order` is ">" for XDR, or the byte order of the machine that wrote a native stream."""

    def __init__(self, stream: BufferedReader, order: Literal["<", ">"]) -> None:
        self._stream = stream
        self._read = stream.read
        self._block, self._block_start = b"", 0
        self._dtypes = {name: np.dtype(name).newbyteorder(order) for name in DTYPES.values()}
        self._unpack_one = struct.Struct(f"{order}i").unpack
        self._unpack_two = struct.Struct(f"{order}ii").unpack
        self._unpack_two_at = struct.Struct(f"{order}ii").unpack_from

    def integer(self) -> int:
        return self._unpack_one(self._read(4))[0]

    def two_integers(self) -> tuple[int, int]:
        return self._unpack_two(self._read(8))

    def text(self, length: int) -> bytes:
        found = self._read(length)
        if len(found) < length:
            raise EOFError
        return found

    def array(self, dtype: str, length: int) -> NDArray[Any]:
        stored = self._dtypes[dtype]
        if length < _CHUNK:
            return np.frombuffer(self.text(length * stored.itemsize), stored).astype(dtype)
        found = np.empty(length, dtype)
        for start in range(0, length, _CHUNK):
            part = found[start : start + _CHUNK]
            part[:] = np.frombuffer(self.text(part.nbytes), stored)
        return found

    def ahead(self) -> tuple[bytes, int]:
        """A block that holds some of the bytes that come next, and where in it they start."""
        position = self.position()
        if position >= self._block_start + len(self._block):
            self._block, self._block_start = self._stream.peek(), position
        return self._block, position - self._block_start

    def position(self) -> int:
        return self._stream.tell()

    def short_vectors(self, most: int) -> tuple[str, list[NDArray[Any]], int]:
        """The kind, numbers and bytes of the next vectors, while they are short and of one type.

        They have no attributes. The arrays are views of one, which is converted whole.
        """
        block, start = self.ahead()
        ahead = memoryview(block)[start:]
        if len(ahead) < _VECTOR_HEAD:
            return "", [], 0
        code, length = self._unpack_two_at(ahead)
        if (kind := _NUMBER_KINDS.get(code)) is None or not 0 <= length <= _SHORT_VECTOR:
            return "", [], 0
        width = self._dtypes[DTYPES[kind]].itemsize
        head = _VECTOR_HEAD // width  # It is converted with the numbers, and takes so many cells.
        if (count := _same_heads(ahead, width * (head + length), most)) >= _MANY_ALIKE:
            cells = self.array(DTYPES[kind], count * (head + length))
            arrays = list(cells.reshape(count, -1)[:, head:])
        else:
            ends = self._ends_of_vectors(ahead, code, width, most)
            cells = self.array(DTYPES[kind], ends[-1])
            arrays = [cells[at + head : end] for at, end in pairwise(ends)]
        return kind, arrays, cells.nbytes - _VECTOR_HEAD * len(arrays)

    def _ends_of_vectors(self, ahead: memoryview, code: int, width: int, most: int) -> list[int]:
        """0, and then the cell at which each of the short vectors of this type ends."""
        ends, head = [0], _VECTOR_HEAD // width
        last = len(ahead) // width - head - _SHORT_VECTOR  # One that starts there is whole.
        while (at := ends[-1]) <= last and len(ends) <= most:
            found, length = self._unpack_two_at(ahead, width * at)
            if found != code or not 0 <= length <= _SHORT_VECTOR:
                break
            ends.append(at + head + length)
        return ends

    def plain_strings(self, most: int, is_native_utf8: bool) -> tuple[list[Any], int]:
        """As many of the next strings as numpy can read at once, and the bytes of their text."""
        ahead, at = self.ahead()
        block = bytearray(ahead[at : at + min(most * _USUAL_STRING, _STRINGS_BLOCK)])
        starts, lengths = self._strings_in(block, is_native_utf8)
        starts, lengths = starts[:most], lengths[:most]
        if not len(starts):
            return [], 0
        del block[starts[-1] + STRING_HEAD + max(lengths[-1], 0) :]
        # Each head becomes one zero, since Python splits fastest at a single character.
        heads_at_each_byte(block)[starts] = _ZERO_AMONG_FILLERS
        joined = block.translate(None, _FILLER)
        try:
            found: list[Any] = joined.decode().split("\0")[1:]
        except UnicodeDecodeError:
            return [], 0
        size = len(block) - STRING_HEAD * len(starts)
        if len(found) != len(starts) or len(joined) != size + len(starts):
            return [], 0  # A string holds a zero or the filler.
        for at in np.flatnonzero(lengths == NA_LENGTH).tolist():
            found[at] = None
        self._read(len(block))
        return found, size

    def _strings_in(self, block: bytearray, is_native_utf8: bool) -> tuple[Ints, Ints]:
        """The starts and lengths of the whole strings in UTF-8 with which `block` begins.

        Whatever looks like a string's head is a guess, which holds if the string before ends there.
        """
        words, stored = heads_at_each_byte(block), self._dtypes["i4"]
        type_at = np.array([1], stored).view(np.uint8).argmax()
        types = np.frombuffer(block, np.uint8)[type_at:][: len(words)]
        starts = np.flatnonzero(types == Type.STRING)
        flags, lengths = words[starts].view(stored).reshape(-1, 2).T.astype(np.int64)
        ends = starts + STRING_HEAD + np.maximum(lengths, 0)
        is_utf8 = (flags == Type.STRING | ASCII) | (flags == Type.STRING | UTF8)
        is_utf8 |= (flags == Type.STRING) & (is_native_utf8 | (lengths == NA_LENGTH))
        is_head = is_utf8 & (lengths >= NA_LENGTH) & (ends <= len(block))
        starts, lengths, ends = starts[is_head], lengths[is_head], ends[is_head]
        follows = starts == np.append(0, ends[:-1])
        count = len(starts) if follows.all() else follows.argmin()
        return starts[:count], lengths[:count]


class AsciiSource:
    """One number or one escaped string to a line."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def integer(self) -> int:
        word = self._line(_LONGEST_NUMBER)
        return NA_INTEGER if word == b"NA" else int(word)

    def two_integers(self) -> tuple[int, int]:
        return self.integer(), self.integer()

    def text(self, length: int) -> bytes:
        found = _ESCAPE.sub(_unescaped, self._line(_LONGEST_ESCAPE * length))
        if len(found) != length:
            raise ValueError("a string does not have its stated length")
        return found

    def array(self, dtype: str, length: int) -> NDArray[Any]:
        if dtype == "c16":
            return self.array("f8", 2 * length).view(dtype)
        read = {"i4": self.integer, "f8": self._double, "u1": self._byte}[dtype]
        return np.fromiter((read() for _ in range(length)), dtype, length)

    def _double(self) -> float:
        word = self._line(_LONGEST_NUMBER).decode("ascii")
        if word == "NA":
            return float(NA_REAL)
        return float.fromhex(word) if "x" in word else float(word)

    def _byte(self) -> int:
        return int(self._line(_LONGEST_NUMBER), 16)

    def _line(self, longest: int) -> bytes:
        line = self._stream.readline(longest + len(b"\r\n"))
        if line.endswith(b"\n"):
            return line.rstrip(b"\r\n")
        if len(line) > longest:
            raise ValueError("a line is too long")
        raise EOFError


def _same_heads(ahead: memoryview, size: int, most: int) -> int:
    """How many of the next vectors have the first one's type and length, and so `size` bytes."""
    heads = np.ndarray(min(most, len(ahead) // size), np.uint64, ahead, strides=(size,))
    if len(heads) < 2 or heads[1] != heads[0]:
        return 0
    return int((heads != heads[0]).argmax()) or len(heads)


def _unescaped(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 8) if code.isdigit() else _CONTROLS.get(code[0], code[0])])
