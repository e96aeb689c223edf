"""The algorithms that `eclust` and `hcut` take by name. A new one needs only its entry here."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from rport._core.arguments import choice
from rport.cluster.pam import pam
from rport.stats.distances import Dist
from rport.stats.hclust import hclust
from rport.stats.kmeans import kmeans

T = TypeVar("T")


class TreeBuilder(NamedTuple):
    build: Callable[[Dist, str], Any]
    """From the distances and the full name of `hc_method`. `as_hclust` must take its result."""
    call: str
    """The component `call` of R's result."""


# Each is called as ``function(x, k, **arguments)``, and `as_partition` must take its result.
PARTITIONERS: dict[str, Callable[..., Any] | None] = {
    "kmeans": kmeans,
    "pam": pam,
    "clara": None,
    "fanny": None,
}
TREE_BUILDERS: dict[str, TreeBuilder | None] = {
    "hclust": TreeBuilder(hclust, "stats::hclust(d = x, method = hc_method)"),
    "agnes": None,
    "diana": None,
}


def algorithm(known: Mapping[str, T | None], value: Any, name: str) -> T:
    """The entry that `value` names, in full or by a prefix. None marks one that only R has."""
    chosen = choice(value, name, list(known))
    found = known[chosen]
    if found is None:
        raise NotImplementedError(f"`{name}` = {chosen!r} is R's, but rport has no {chosen}")
    return found
