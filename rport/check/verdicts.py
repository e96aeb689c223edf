"""What a comparison can find."""

from dataclasses import dataclass
from enum import StrEnum

from rport._core.pickling import PublicClass


class Verdict(StrEnum):
    """From the closest agreement to none."""

    IDENTICAL = "identical"
    ROUNDING = "equal within rounding"
    SIGN = "equal up to sign"
    BASIS = "equal up to basis"
    NOT_COVERED = "not covered"
    REFUSED = "refused on purpose"
    DIFFERENT = "different"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def agrees(self) -> bool:
        return self.rank <= Verdict.BASIS.rank


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


@dataclass(frozen=True)
class Comparison(metaclass=PublicClass):
    """How rport's answer stands to R's. It is true when they agree.

    `difference` is the largest absolute difference between two numbers, once signs and bases are
    matched. `detail` names the component and the first place that differs, or gives the reason.
    """

    verdict: Verdict = Verdict.IDENTICAL
    difference: float = 0.0
    detail: str = ""

    @property
    def agrees(self) -> bool:
        return self.verdict.agrees

    def __bool__(self) -> bool:
        return self.agrees

    def __and__(self, other: "Comparison") -> "Comparison":
        """The worse of two findings; of two alike, the first."""
        worse = other if other.verdict.rank > self.verdict.rank else self
        return Comparison(worse.verdict, max(self.difference, other.difference), worse.detail)

    def __repr__(self) -> str:
        size = f" (largest difference {self.difference:.2g})" if self.difference else ""
        return f"{self.verdict}{size}{': ' if self.detail else ''}{self.detail}"


SAME = Comparison()


def different(detail: str, difference: float = 0.0) -> Comparison:
    return Comparison(Verdict.DIFFERENT, difference, detail)


def not_covered(reason: str) -> Comparison:
    return Comparison(Verdict.NOT_COVERED, detail=reason)
