"""What a comparison can find."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from rport._core.pickling import PublicClass


class Verdict(StrEnum):
    """From the closest agreement to none."""

    IDENTICAL = "identical"
    BOTH_FAIL = "both fail"
    ROUNDING = "equal within rounding"
    PRINTED = "equal as printed"
    SIGN = "equal up to sign"
    BASIS = "equal up to basis"
    NUMBERING = "equal up to numbering"
    NOT_COVERED = "not covered"
    REFUSED = "refused on purpose"
    DIFFERENT = "different"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def agrees(self) -> bool:
        return self.rank < Verdict.NOT_COVERED.rank


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


@dataclass(frozen=True)
class Comparison(metaclass=PublicClass):
    """How rport's answer stands to R's: the result of `assert_same` and `verify`.

    It is true when the two agree.

    Attributes
    ----------
    verdict : str
        "identical", "both fail", "equal within rounding", "equal up to sign", "equal up to basis"
        or "equal up to numbering", which agree; or "not covered", "refused on purpose" or
        "different", which do not.
    difference : float
        The largest absolute difference between two numbers, once signs and bases are matched.
    detail : str
        The component and the first place that differs, or the reason for the verdict.
    unjudged : tuple of str
        What the verdict says nothing about: numbers that are too small beside the others to be
        told from rounding, and plots and functions inside a result.
    agrees : bool
        Whether the verdict is one of agreement.

    Examples
    --------
    >>> import rport as r
    >>> found = r.assert_same(0.1 + 0.2, 0.3, rounding=True)
    >>> found
    equal within rounding (largest difference 5.6e-17)
    >>> found.agrees
    True
    """

    verdict: Verdict = Verdict.IDENTICAL
    difference: float = 0.0
    detail: str = ""
    unjudged: tuple[str, ...] = ()

    @property
    def agrees(self) -> bool:
        return self.verdict.agrees

    def __bool__(self) -> bool:
        return self.agrees

    def __and__(self, other: "Comparison") -> "Comparison":
        """The worse of two findings; of two alike, the first."""
        if other is SAME:
            return self
        worse = other if other.verdict.rank > self.verdict.rank else self
        difference = max(self.difference, other.difference)
        unjudged = tuple(dict.fromkeys(self.unjudged + other.unjudged))
        return Comparison(worse.verdict, difference, worse.detail, unjudged)

    def __repr__(self) -> str:
        size = f" (largest difference {self.difference:.2g})" if self.difference else ""
        text = f"{self.verdict}{size}{': ' if self.detail else ''}{self.detail}"
        return "; ".join([text, *self.unjudged])

    def __getstate__(self) -> dict[str, Any]:
        """The verdict is stored as its text, so that a pickle names no inner module."""
        return vars(self) | {"verdict": self.verdict.value}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, verdict=Verdict(state["verdict"]))


SAME = Comparison()


def different(detail: str, difference: float = 0.0) -> Comparison:
    return Comparison(Verdict.DIFFERENT, difference, detail)


def not_covered(reason: str) -> Comparison:
    return Comparison(Verdict.NOT_COVERED, detail=reason)


def refused(reason: str, difference: float = 0.0) -> Comparison:
    return Comparison(Verdict.REFUSED, difference, reason)


def not_compared(what: str) -> Comparison:
    return Comparison(unjudged=(f"not compared: {what}",))


def too_small(what: str) -> Comparison:
    return Comparison(unjudged=(f"too small to judge: {what}",))


def short_list(names: list[str], most: int = 6) -> str:
    shown = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return ", ".join(shown)
