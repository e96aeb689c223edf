"""The summaries of this package's fits, which hold the fit's components and print more of them."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

from rport._core.result import Result
from rport._format import value_text, vector_text
from rport.base.summary import require_known, summary
from rport.cluster.silinfo import SilInfo

T = TypeVar("T")


def summarised_as(fit_class: type) -> Callable[[type[T]], type[T]]:
    """Declare the decorated subclass to be what `summary` makes of a `fit_class`."""

    def declare(summary_class: type[T]) -> type[T]:
        @summary.register(fit_class)
        def _summary(object: Any, **arguments: Any) -> T:
            require_known(arguments, (), object)
            parts = {part.name: getattr(object, part.name) for part in fields(fit_class)}
            found: Any = summary_class(**parts)
            for name in object:
                found[name] = object[name]  # Also those that `hcut` or `eclust` added.
            return found  # type: ignore[no-any-return]

        return summary_class

    return declare


def number_text(value: float, digits: int | None) -> str:
    """R's ``format`` of one number."""
    return vector_text([value], digits=digits).removeprefix("[1] ")


def component_lines(fit: Result) -> list[str]:
    return ["\nAvailable components:", vector_text(fit.keys())]


def silhouette_lines(silinfo: SilInfo | None, digits: int | None) -> list[str]:
    if silinfo is None:
        return []
    return [
        *("\nSilhouette plot information:", value_text(silinfo.widths, digits)),
        *("Average silhouette width per cluster:", value_text(silinfo.clus_avg_widths, digits)),
        *("Average silhouette width of total data set:", value_text(silinfo.avg_width, digits)),
    ]
