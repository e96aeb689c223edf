"""The numbers and text in R's three kinds of stream: XDR, native binary and ASCII."""

import re
import struct
from typing import Any, BinaryIO, Literal

import numpy as np
from numpy.typing import NDArray

from rport.io.values import NA_INTEGER, NA_REAL

_LONGEST_NUMBER = 64
_LONGEST_ESCAPE = 4
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|.)", re.DOTALL)
_CONTROLS = dict(zip(b"ntvbrfa", b"\n\t\v\b\r\f\a", strict=True))


class BinarySource:
    """`order` is ">" for XDR, or the byte order of the machine that wrote a native stream."""

    def __init__(self, stream: BinaryIO, order: Literal["<", ">"]) -> None:
        self._read = stream.read
        self._order = order
        self._unpack_one = struct.Struct(f"{order}i").unpack
        self._unpack_two = struct.Struct(f"{order}ii").unpack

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
        stored = np.dtype(dtype).newbyteorder(self._order)
        return np.frombuffer(self.text(length * stored.itemsize), stored).astype(dtype)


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


def _unescaped(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 8) if code.isdigit() else _CONTROLS.get(code[0], code[0])])
