"""Process-wide settings, as in R's ``options``."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from rport._core.arguments import as_int, choice


@dataclass(slots=True)
class Settings:
    digits: int = 7
    width: int = 80
    max_print: int = 99999
    scipen: int = 0
    str_dendrogram_last: str = "`"
    threads: int = 0
    memory: int = 0
    lapack: str = "3.12"
    factoextra: str = "2.0.0"


settings = Settings()

_RANGES = {
    "digits": (1, 22),
    "width": (10, 10000),
    "max_print": (1, 2**31 - 1),
    "scipen": (-9, 9999),
    "threads": (0, 2**16),
    "memory": (0, 2**62),
}
_VERSIONS = {"lapack": ("3.9", "3.12"), "factoextra": ("1.0.7", "2.0.0")}

_brief_limit: ContextVar[int | None] = ContextVar("brief_limit", default=None)


def print_limit() -> int:
    """How many entries a print-out shows."""
    return min(settings.max_print, _brief_limit.get() or settings.max_print)


@contextmanager
def printing_at_most(entries: int) -> Iterator[None]:
    """Lower `max_print` in this thread alone."""
    token = _brief_limit.set(entries)
    try:
        yield
    finally:
        _brief_limit.reset(token)


class options:
    """Change settings for good or, in a ``with`` block, until the block ends.

    R: ``options(digits = 4, max.print = 100)``. rport: ``r.options(digits=4, max_print=100)``.

    Parameters
    ----------
    digits : int, optional
        Significant digits in print-outs, from 1 to 22. At first it is 7.
    width : int, optional
        Columns in a line, from 10 to 10,000. At first it is 80. A Korean syllable takes two.
    max_print : int, optional
        Entries that are shown before a print-out is cut. At first it is 99,999.
    scipen : int, optional
        How many columns wider than scientific notation fixed notation may be, from -9 to 9,999.
        At first it is 0.
    str_dendrogram_last : str, optional
        The mark before a node's last branch in `str` of a dendrogram. At first it is a backtick.
    threads : int, optional
        The most threads that one call uses. Results never depend on it. At first it is the
        environment variable ``RPORT_THREADS`` or else 0, which means every CPU that the process
        may use.
    memory : float, optional
        The bytes that one job may ask for before `TooLargeError` is raised. At first it is 0, which
        means the memory that is free, without swap. Give more on a machine that can swap.
    lapack : {"3.9", "3.12"}, optional
        Whose signs `prcomp`, `svd` and all that builds on them give. "3.9" stands for every LAPACK
        before 3.10. At first it is "3.12", which stands for the later ones.
    factoextra : {"1.0.7", "2.0.0"}, optional
        Whose results factoextra's functions give. At first it is "2.0.0". Under "1.0.7",
        `fviz_nbclust` starts with ``set_seed(123)``; it, `eclust` and `get_clust_tendency` leave
        the stream where their own draws end; and Hopkins' statistic and the length of a biplot's
        arrows follow that version's formulas.

    Notes
    -----
    Options belong to the process, not to a thread. ``r.options().digits`` reads one.

    As in R, the rows that `max_print` cuts from a matrix or a `Dist` still count towards its digits
    and widths, so showing one reads all its values.

    Examples
    --------
    >>> import rport as r
    >>> with r.options(digits=3):
    ...     r.print(3.14159)
    [1] 3.14
    >>> r.options().digits
    7
    """

    def __init__(
        self,
        *,
        digits: int | None = None,
        width: int | None = None,
        max_print: int | None = None,
        scipen: int | None = None,
        str_dendrogram_last: str | None = None,
        threads: int | None = None,
        memory: float | None = None,
        lapack: Literal["3.9", "3.12"] | None = None,
        factoextra: Literal["1.0.7", "2.0.0"] | None = None,
    ) -> None:
        given = zip(_RANGES, (digits, width, max_print, scipen, threads, memory), strict=True)
        changes: dict[str, Any] = {
            name: as_int(value, name, *_RANGES[name]) for name, value in given if value is not None
        }
        for name, version in {"lapack": lapack, "factoextra": factoextra}.items():
            if version is not None:
                changes[name] = choice(version, name, _VERSIONS[name])
        if str_dendrogram_last is not None:
            changes["str_dendrogram_last"] = str(str_dendrogram_last)
        self._before = {name: getattr(settings, name) for name in changes}
        _apply(changes)

    def __getattr__(self, name: str) -> Any:
        return getattr(settings, name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        _apply(self._before)

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in asdict(settings).items())
        return f"options({listed})"


def _apply(changes: dict[str, Any]) -> None:
    for name, value in changes.items():
        setattr(settings, name, value)


if _threads := os.environ.get("RPORT_THREADS"):
    if not _threads.isdecimal():
        raise ValueError(f"RPORT_THREADS must be a whole number, not {_threads!r}")
    options(threads=int(_threads))
