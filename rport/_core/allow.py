"""What may differ between rport's answer and R's, in the terms in which it is declared.

Whatever no allowance names must equal R's bit for bit. A function lists its allowances in
``@r_function(allows=...)``, a generic's method in ``@r_method(allows=...)``, and a result class in
its ``r_allows``. ``rport check`` turns them into bounds, which docs/verdicts.md describes.

A component is named as in R. ``"data$y"`` is a part of a part, or a matrix's column. An allowance
that names no component holds for the whole value.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Cause = Literal["powers", "sums", "lapack", "absence", "choice"]
Among = Literal["value", "column", "all"]


@dataclass(frozen=True)
class Allowance:
    """What the kinds of allowance share."""

    cause: Cause
    """In a replay, a class's allowance is void if one of R's own arguments has the same cause: a
    tree of R's Minkowski distances, or the summary of R's PCA, must match bit for bit."""
    components: tuple[str, ...] = ()
    when: Mapping[str, str | None] = field(default_factory=dict)
    """It holds only if each of these components or attributes has this text (None: any value)."""


@dataclass(frozen=True)
class Rounding(Allowance):
    """See `powers`, `sums` and `lapack`."""

    among: Among = "column"
    """The bound is relative to each value, to its column's largest, or to the largest of all."""
    at_least: float = 0.0
    """The least size to which it is relative: 1 for a logarithm, or for a difference of ratios."""


@dataclass(frozen=True, kw_only=True)
class Axes(Allowance):
    """A decomposition by LAPACK, whose signs, and whose directions among ties, are arbitrary.

    The values get a bound from the largest of them, and each axis one from its gap to the others.
    """

    cause: Cause = "lapack"
    values: str
    """The component that holds the spectrum, from the largest value down."""
    kind: Literal["singular", "eigen", "roots of eigen"] = "singular"
    """What LAPACK computed: the standard deviations of `princomp` are roots of eigenvalues."""
    vectors: tuple[str, ...] = ()
    """Matrices with a unit vector for each axis. The first one's signs hold for all."""
    scores: tuple[str, ...] = ()
    """Matrices whose columns follow the vectors, with lengths in proportion to the deviations."""
    points: str | None = None
    """In place of `vectors`: unit vectors times the roots of the eigenvalues, with no column for
    one that is not positive. Where the function returns a bare matrix, that is meant."""
    ask: Mapping[str, Any] = field(default_factory=dict)
    """The arguments that make the function return `values`, if it does not always."""
    after: str | None = None
    """A number that was solved for first. Unless it is 0, its rounding reaches all the axes."""


@dataclass(frozen=True)
class Mirrored(Allowance):
    """See `mirrored`."""


@dataclass(frozen=True)
class TiedMerges(Allowance):
    """See `tied_merges`."""


@dataclass(frozen=True)
class Absent(Allowance):
    """See `absent`."""


@dataclass(frozen=True, kw_only=True)
class Tibble(Allowance):
    """R's value is a tibble, which has no index, where rport's is a plain DataFrame.

    In a column that names rows, R has its numbers from 1 for the labels of the default index.
    """

    cause: Cause = "absence"
    labels: tuple[str, ...] = ()
    """Such columns, if the table has them."""
    texts: tuple[str, ...] = ()
    """Such columns that are always text in R."""


def powers(*components: str, among: Among = "value", **options: Any) -> Rounding:
    """Numbers that pass through pow, log or exp, whose last bits depend on the C library."""
    return Rounding("powers", components, among=among, **options)


def sums(*components: str, **options: Any) -> Rounding:
    """Sums that rport or the BLAS takes in another order than R, as in a matrix product."""
    return Rounding("sums", components, **options)


def lapack(*components: str, **options: Any) -> Rounding:
    """Numbers that pass through LAPACK. Where the result has the spectrum, `Axes` is tighter."""
    return Rounding("lapack", components, **options)


def mirrored(*components: str, **options: Any) -> Mirrored:
    """Vectors, or matrices of columns, each of which may have the opposite sign."""
    return Mirrored("lapack", components, **options)


def tied_merges(*components: str) -> TiedMerges:
    """Trees of numbers from LAPACK, whose merges of equal height may come in another order."""
    return TiedMerges("lapack", components)


def absent(*components: str) -> Absent:
    """Components that rport has as None where R has NA, or leaves out where R has a picture."""
    return Absent("absence", components)
