"""The ways in which an older R answers otherwise, and the lines of Python that follow it."""

import warnings
from collections.abc import Iterator
from dataclasses import astuple, dataclass, fields
from itertools import product

from rport._core.errors import RWarning
from rport._core.options import options
from rport.base.random import RNGversion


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
        if self.signs:
            options(lapack="3.9")
        if self.sampler:
            with warnings.catch_warnings(action="ignore", category=RWarning):
                RNGversion("3.5.0")
        if self.factoextra:
            options(factoextra="1.0.7")
