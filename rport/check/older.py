"""The ways in which an older R answers otherwise, and the lines of Python that follow it."""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, fields
from functools import lru_cache
from itertools import product
from operator import and_, or_

from rport._core.errors import RWarning
from rport._core.options import options
from rport._core.registry import RFunction, allowances_of
from rport.base.random import RNGversion

REFERENCE_R = (4, 5)
"""The R whose answers rport gives."""


def version_of(about: Mapping[str, str], name: str) -> tuple[int, ...]:
    """The major and minor version of R, LAPACK or a package, or () if the recording has none."""
    return _major_and_minor(about.get(name, ""))


@lru_cache
def _major_and_minor(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", version)[:2]))


def is_before(about: Mapping[str, str], name: str, *version: int) -> bool:
    return () < version_of(about, name) < version


@dataclass(frozen=True)
class OlderR:
    """They are separate, because real installations mix them."""

    signs: bool = False
    sampler: bool = False
    factoextra: bool = False

    @classmethod
    def every(cls) -> Iterator["OlderR"]:
        """Today's R first, and then those that differ from it the least."""
        choices = product((False, True), repeat=len(fields(cls)))
        return (cls(*chosen[::-1]) for chosen in sorted(choices, key=sum))

    @classmethod
    def of(cls, about: Mapping[str, str]) -> "OlderR":
        """The R that made a recording. Its LAPACK is often newer or older than R itself."""
        return cls(
            signs=is_before(about, "LAPACK", 3, 10),
            sampler=is_before(about, "R", 3, 6),
            factoextra=is_before(about, "factoextra", 2),
        )

    @classmethod
    def bearing_on(cls, declared: RFunction, classes: Iterable[type], has_drawn: bool) -> "OlderR":
        """The settings on which a call may depend. Its value has one of `classes`."""
        allowances = [*declared.allows, *(x for made in classes for x in allowances_of(made))]
        return cls(
            signs=any(allowed.cause == "lapack" for allowed in allowances),
            sampler=has_drawn,
            factoextra=declared.package == "factoextra",
        )

    def __and__(self, other: "OlderR") -> "OlderR":
        return OlderR(*map(and_, astuple(self), astuple(other)))

    def __or__(self, other: "OlderR") -> "OlderR":
        return OlderR(*map(or_, astuple(self), astuple(other)))

    def as_options(self) -> options:
        """The options among them, for a ``with`` block. A generator's state holds its sampler."""
        return options(
            lapack="3.9" if self.signs else "3.12",
            factoextra="1.0.7" if self.factoextra else "2.0.0",
        )

    @property
    def needs(self) -> list[tuple[str, str]]:
        """Each line that a port needs at its top, with what it is for."""
        listed = (
            ('r.options(lapack="3.9")', "the old signs, of LAPACK before 3.10"),
            ('r.RNGversion("3.5.0")', "the old sampler, of R before 3.6"),
            ('r.options(factoextra="1.0.7")', "the seeds and defaults of factoextra 1.0.7"),
        )
        return [need for need, is_old in zip(listed, astuple(self), strict=True) if is_old]

    def __str__(self) -> str:
        return " and ".join(line for line, _ in self.needs) or "the default settings"

    def apply(self) -> None:
        """Do as those lines do."""
        self.as_options()
        if self.sampler:
            with warnings.catch_warnings(action="ignore", category=RWarning):
                RNGversion("3.5.0")
