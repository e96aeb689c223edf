"""Process-wide settings, as in R's ``options``."""

import os
from dataclasses import asdict, dataclass
from typing import Self

from rport._core.arguments import as_int


@dataclass(slots=True)
class Settings:
    digits: int = 7
    width: int = 80
    max_print: int = 99999
    scipen: int = 0
    threads: int = 0


settings = Settings()

_RANGES = {
    "digits": (1, 22),
    "width": (10, 10000),
    "max_print": (1, 2**31 - 1),
    "scipen": (-9, 9999),
    "threads": (0, 2**16),
}


class options:
    """Change settings for good or, in a ``with`` block, until the block ends.

    R: ``options(digits = 4, max.print = 100)``. rport: ``r.options(digits=4, max_print=100)``.

    `threads` is the most threads that one call uses. The default, 0, means every CPU that the
    process may use; the environment variable ``RPORT_THREADS`` sets another default.
    Results never depend on it. ``r.options().digits`` reads a setting.
    """

    def __init__(
        self,
        *,
        digits: int | None = None,
        width: int | None = None,
        max_print: int | None = None,
        scipen: int | None = None,
        threads: int | None = None,
    ) -> None:
        given = zip(_RANGES, (digits, width, max_print, scipen, threads), strict=True)
        changes = {
            name: as_int(value, name, *_RANGES[name]) for name, value in given if value is not None
        }
        self._before = {name: getattr(settings, name) for name in changes}
        _apply(changes)

    def __getattr__(self, name: str) -> int:
        return int(getattr(settings, name))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        _apply(self._before)

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value}" for name, value in asdict(settings).items())
        return f"options({listed})"


def _apply(changes: dict[str, int]) -> None:
    for name, value in changes.items():
        setattr(settings, name, value)


if _threads := os.environ.get("RPORT_THREADS"):
    if not _threads.isdecimal():
        raise ValueError(f"RPORT_THREADS must be a whole number, not {_threads!r}")
    options(threads=int(_threads))
