"""The algorithms that `eclust` and `hcut` take by name. A new one needs only its entry here."""

from collections.abc import Callable
from typing import Any, NamedTuple

from rport._core.arguments import choice
from rport._core.errors import ExtraWarning, warn
from rport.cluster.agnes import METHODS, agnes
from rport.cluster.clara import clara
from rport.cluster.diana import diana
from rport.cluster.fanny import fanny
from rport.cluster.pam import pam
from rport.factoextra.hkmeans import hkmeans
from rport.stats.distances import Dist
from rport.stats.hclust import hclust, read_linkage
from rport.stats.kmeans import kmeans


class TreeBuilder(NamedTuple):
    build: Callable[[Dist, Any], Any]
    """From the distances and the full name of `hc_method`. `as_hclust` must take its result."""
    call: str
    """The component `call` of R's result."""
    read_method: Callable[[Any, str], str] = read_linkage
    """Checks `hc_method`, and returns its full name."""


def _read_agnes_method(method: Any, name: str) -> str:
    """Both of hclust's names for Ward's method mean agnes' only one."""
    return "ward" if method in ("ward.D", "ward.D2") else choice(method, name, METHODS)


def _read_no_method(method: Any, name: str) -> str:
    if method != "ward.D2":
        warn(f"`{name}` has no effect on diana", ExtraWarning)
    return ""


# Each is called as ``function(x, k, **arguments)``, and `as_partition` must take its result.
PARTITIONERS: dict[str, Callable[..., Any]] = {
    "kmeans": kmeans,
    "pam": pam,
    "clara": clara,
    "fanny": fanny,
    "hkmeans": hkmeans,
}
TREE_BUILDERS = {
    "hclust": TreeBuilder(hclust, "stats::hclust(d = x, method = hc_method)"),
    "agnes": TreeBuilder(
        lambda d, method: agnes(d, method=method),
        "cluster::agnes(x = x, method = hc_method)",
        _read_agnes_method,
    ),
    "diana": TreeBuilder(lambda d, _: diana(d), "cluster::diana(x = x)", _read_no_method),
}
