"""The bytes of a text table: decompressed, in UTF-8, and with one kind of line ending."""

import codecs
import io
import os
from pathlib import Path
from typing import IO, Any, TypeAlias

from rport._core.errors import RefusedError
from rport._core.memory import require_memory
from rport.io.files import COMPRESSION_ERRORS, decompressed
from rport.io.text_dialect import line_number

Source: TypeAlias = str | os.PathLike[str] | IO[Any] | bytes

_R_ENCODINGS = {"": "utf-8", "unknown": "utf-8", "UTF-8-BOM": "utf-8", "UCS-2LE": "utf-16-le"}
_DAMAGE: tuple[type[Exception], ...] = (*COMPRESSION_ERRORS, EOFError)
_BLOCK = 2**27
_COPIES = 3  # While line endings or the encoding are changed.


def read_source(file: Source | None, text: Any, encoding: str, skip_nul: bool) -> bytes:
    """The text in UTF-8. It has no byte-order mark, and each line ends with a line feed."""
    if (file is None) == (text is None):
        raise TypeError("give either `file` or `text`")
    if text is not None:
        data = (text if isinstance(text, str) else "\n".join(text)).encode()
    else:
        data = _in_utf8(_contents(file), encoding)
    if skip_nul:
        data = data.replace(b"\0", b"")
    if (at := data.find(b"\0")) >= 0:
        raise RefusedError(
            f"line {line_number(data, at):,} holds a zero byte, so this is not plain text. If it "
            'is UTF-16, pass `fileEncoding="UTF-16LE"`. `skipNul=True` drops such bytes'
        )
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") or not data else data + b"\n"


def _contents(file: Any) -> str | bytes:
    if hasattr(file, "read"):
        file = file.read()
        if isinstance(file, str):
            return file
    elif not isinstance(file, (str, os.PathLike, bytes)):
        raise TypeError(f"`file` must be a path or an open file, not a {type(file).__name__}")
    elif isinstance(file, str) and "://" in file:
        raise ValueError("`file` is a URL: download it, or pass `urllib.request.urlopen(url)`")
    blocks: list[bytes] = []
    with io.BytesIO(file) if isinstance(file, bytes) else Path(file).expanduser().open("rb") as raw:
        stream = decompressed(raw)
        try:
            while block := stream.read(_BLOCK):
                blocks.append(block)
                size = _COPIES * sum(map(len, blocks))
                require_memory(size, "Reading this table", "split the file")
        except _DAMAGE as error:
            raise ValueError(f"the file is damaged or cut short: {error}") from None
    return b"".join(blocks)


def _in_utf8(data: str | bytes, encoding: str) -> bytes:
    if isinstance(data, str):
        return data.encode()
    try:
        codec = codecs.lookup(_R_ENCODINGS.get(encoding, encoding)).name
    except LookupError:
        raise ValueError(f"`fileEncoding` = {encoding!r} is not a known encoding") from None
    if codec == "utf-8" and data.isascii():
        return data
    try:
        return data.decode(codec).encode()
    except UnicodeDecodeError as error:
        raise RefusedError(
            f"line {line_number(data, error.start):,} is not {codec} text. Give the file's "
            'encoding as `fileEncoding`: Excel on Windows writes "cp1252", or "UTF-16" for its '
            "Unicode text. A workbook must be saved as text first"
        ) from None
