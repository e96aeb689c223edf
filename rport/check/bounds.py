"""From declared allowances to what may differ in one part of a value, and by how much."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from rport._core.allow import Allowance, Among, Cause, Rounding
from rport._core.types import Floats
from rport.io.values import NULL, RValue

A = TypeVar("A", bound=Allowance)

EPSILON = float(np.finfo(float).eps)
LIBRARY_ULPS = 4
"""What two C libraries' pow, log or exp may differ by."""
THROUGH_LAPACK = 1e-10
"""The relative bound for what depends on axes whose gaps the result does not show."""
_RELATIVE = {"sums": 256 * EPSILON, "lapack": THROUGH_LAPACK}


@dataclass(frozen=True, kw_only=True)
class Within(Rounding):
    """A relative bound that the user chose."""

    cause: Cause = "choice"
    relative: float


@dataclass(frozen=True, kw_only=True)
class OtherArithmetic(Within):
    """For a recording from another kind of CPU. `other_cpus` derives it."""

    among: Among = "all"
    zero: float
    """A component below this is zero but for rounding, as the means of centred data are."""


@dataclass(frozen=True, kw_only=True)
class Absolute(Allowance):
    """A bound for each column of a matrix, or for each element of a vector."""

    bounds: Floats


@dataclass(frozen=True, kw_only=True)
class Excused(Allowance):
    """A component in which rport leaves R on purpose, at whatever depth it is found."""

    cause: Cause = "choice"
    reason: str


@dataclass(frozen=True, kw_only=True)
class Renumbered(Allowance):
    """Labels of clusters may be others, if they make the same partition."""

    cause: Cause = "choice"


@dataclass(frozen=True)
class Rules:
    """What may differ in one part of a value. By default, only what its class allows."""

    allowances: tuple[Allowance, ...] = ()
    """Their components are named from this part down, and one that names none holds here."""
    void: frozenset[Cause] = field(default_factory=frozenset)
    """Causes for which a class's allowances do not hold."""
    least_noise: float = 0.0
    """The least relative rounding to assume in a decomposition."""
    labels: str = "all"
    """Which names and attributes count: "all", those that are "shared", or "none"."""
    from_files: bool = False
    """Either side may have been through `saveRDS`, which writes NULL for a plot or a function."""

    def adding(self, allowances: Iterable[Allowance], value: RValue) -> "Rules":
        """With those of the allowances whose conditions R's `value` meets."""
        added = [
            allowed
            for allowed in allowances
            if all(_has(value, path, text) for path, text in allowed.when.items())
        ]
        return replace(self, allowances=(*self.allowances, *added)) if added else self

    def inside(self, name: str | None) -> "Rules":
        """The rules for one component, attribute or column."""
        if not any(allowed.components for allowed in self.allowances):
            return self
        kept: list[Allowance] = []
        for allowed in self.allowances:
            if not allowed.components or isinstance(allowed, Excused):
                kept.append(allowed)
            for path in allowed.components:
                if path == name:
                    kept.append(replace(allowed, components=()))
                elif path.startswith(f"{name}$"):
                    kept.append(replace(allowed, components=(path.removeprefix(f"{name}$"),)))
        return replace(self, allowances=tuple(kept))

    def for_attribute(self, name: str) -> "Rules":
        """An attribute keeps its owner's rounding, but is never mirrored or renumbered."""
        inner = self.inside(name)
        if not inner.allowances:
            return inner
        kept = (allowed for allowed in inner.allowances if isinstance(allowed, (Rounding, Excused)))
        return replace(inner, allowances=tuple(kept))

    def here(self, kind: type[A]) -> list[A]:
        """The allowances of one kind that hold for this whole part."""
        return [
            allowed
            for allowed in self.allowances
            if isinstance(allowed, kind) and not allowed.components
        ]

    def bounds(self, table: Floats, columns: list[Any], *, is_vector: bool) -> Floats:
        """How far each number of R's `table` may be off. A vector is a table of one column."""
        sizes = np.where(np.isfinite(table), np.abs(table), 0)
        bounds = np.zeros(table.shape)
        for allowed in self.allowances:
            if isinstance(allowed, Absolute) and not allowed.components:
                bounds = np.maximum(
                    bounds, allowed.bounds[:, None] if is_vector else allowed.bounds
                )
            elif isinstance(allowed, Rounding):
                is_named = [name in allowed.components for name in columns]
                applies = np.array(is_named) if allowed.components else True
                bounds = np.maximum(bounds, _rounding(allowed, sizes) * applies)
        return bounds


def part_at(value: RValue, path: str) -> RValue:
    """The component or attribute that `path` names, or NULL."""
    for name in path.split("$"):
        components = value.components() if value.kind == "list" else {}
        value = components.get(name, value.attributes.get(name, NULL))
    return value


def with_part(value: RValue, path: str, part: RValue) -> RValue:
    """A copy of a list in which one component, at any depth, is another."""
    name, _, rest = path.partition("$")
    items = list(value.data)
    at = (value.names or []).index(name)
    items[at] = with_part(items[at], rest, part) if rest else part
    return replace(value, data=items)


def _has(value: RValue, path: str, text: str | None) -> bool:
    part = part_at(value, path)
    return bool(part) if text is None else part.kind == "character" and text in part.data


def _rounding(allowed: Rounding, sizes: Floats) -> Floats:
    if allowed.among != "value":
        sizes = sizes.max(axis=0 if allowed.among == "column" else (0, 1), keepdims=True, initial=0)
    if isinstance(allowed, OtherArithmetic) and (sizes <= allowed.zero).all():
        return np.full(sizes.shape, allowed.zero)
    sizes = np.maximum(sizes, allowed.at_least)
    if isinstance(allowed, Within):
        return allowed.relative * sizes
    if allowed.cause == "powers":
        return LIBRARY_ULPS * np.spacing(sizes)
    return _RELATIVE[allowed.cause] * sizes
