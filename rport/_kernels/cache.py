"""Compiled kernels on disk. No state of the cache can change a result or stop a call.

An entry is one file, named by a hash of all that its code depends on, so it is never out of date.
It starts with a checksum, and it appears whole or not at all. Whatever cannot be read or written
costs a compilation and nothing else.
"""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

MAX_BYTES = 256_000_000  # Room for several full sets of kernels.

_SUFFIX = ".kernel"


def digest(*parts: object) -> str:
    """A hash of values whose `repr` is the same in every process."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def read(folders: Sequence[Path], name: str) -> bytes | None:
    """The first sound entry of this name. Its folder need not be writable."""
    for folder in folders:
        path = folder / (name + _SUFFIX)
        with suppress(OSError):
            checksum, _, content = path.read_bytes().partition(b"\n")
            if checksum == _checksum(name, content):
                with suppress(OSError):
                    os.utime(path)  # `_prune` keeps what was used last.
                return content
    return None


def write(folders: Sequence[Path], name: str, content: bytes) -> bool:
    """Store an entry in the first folder that takes it. Returns whether any did."""
    for folder in folders:
        draft = folder / f"draft-{os.urandom(8).hex()}{_SUFFIX}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_checksum(name, content) + b"\n" + content)
            draft.replace(folder / (name + _SUFFIX))
        except OSError:
            with suppress(OSError):
                draft.unlink()
        else:
            _prune(folder)
            return True
    return False


def _checksum(name: str, content: bytes) -> bytes:
    """It covers the name too, so that one kernel's file cannot pass for another's."""
    return hashlib.sha256(name.encode() + content).hexdigest().encode()


def _prune(folder: Path) -> None:
    """Delete the entries that were used longest ago, until the rest fit in `MAX_BYTES`."""
    with suppress(OSError):  # Another process may be pruning too.
        entries = {path: path.stat() for path in folder.glob("*" + _SUFFIX)}
        total = 0
        for path in sorted(entries, key=lambda path: entries[path].st_mtime, reverse=True):
            total += entries[path].st_size
            if total > MAX_BYTES:
                path.unlink()
