"""Compressed files, and writing a file so that it is either whole or not there."""

import bz2
import gzip
import io
import lzma
import os
import secrets
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LOOK_AHEAD = 2**20
"""The bytes that a reader buffers, and in which the parser can find many items at once."""
_GZIP_LEVEL = 3  # Faster than R's 6, for a slightly larger file.

COMPRESSORS: dict[str, Callable[[Any], Any]] = {
    "gzip": lambda file: gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0),
    "bzip2": partial(bz2.open, mode="wb"),
    "xz": partial(lzma.open, mode="wb"),
    "zstd": partial(zstd.open, mode="wb"),
    "none": nullcontext,
}
_OPENERS: dict[bytes, Any] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7z": lzma.open,
    b"\x28\xb5\x2f": zstd.open,
}
COMPRESSION_ERRORS: tuple[type[Exception], ...] = (
    OSError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
)


def open_decompressed(path: Path) -> Any:
    """Open a file for reading, through the decompressor that its first bytes call for."""
    with path.open("rb") as file:
        opener = _OPENERS.get(file.read(3))
    return io.BufferedReader(opener(path) if opener else io.FileIO(path), LOOK_AHEAD)


def decompressed(file: BinaryIO) -> Any:
    """The same for a file that is open at its start, and that the caller closes."""
    opener = _OPENERS.get(file.read(3))
    file.seek(0)
    return opener(file) if opener else file


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` when the block ends without an error."""
    path = path.resolve()  # Write through a link, not over it.
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        raise ValueError(f"cannot write {path}: it is not an ordinary file")
    draft = path.with_name(f".rport-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)  # A private file stays private.
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
