"""The benchmark's calls on dendrograms, of synthetic data."""

from collections.abc import Callable, Iterator
from functools import partial

from cases import Case, Peer, table
from scipy.cluster import hierarchy

import rport as r

R_TARGET = 5


def tree_of(n: int, method: str = "complete") -> r.HClust:
    return r.hclust(data=table("shapeless", n, 4, False), method=method)


def as_dendrogram(n: int) -> Case:
    tree = tree_of(n)
    peer = Peer("SciPy", partial(hierarchy.to_tree, tree.to_linkage()), 2)
    ours = partial(r.as_dendrogram, tree)
    return Case(ours, "as.dendrogram(tree)", {"tree": tree}, peer, r_target=R_TARGET)


def on_dendrogram(n: int, ours: Callable[[r.Dendrogram], object], in_r: str) -> Case:
    dend = r.as_dendrogram(tree_of(n))
    return Case(partial(ours, dend), in_r, {"dend": dend}, r_target=R_TARGET)


def of_two_trees(n: int, name: str) -> Case:
    trees = {method: r.as_dendrogram(tree_of(n, method)) for method in ("complete", "average")}
    ours = partial(getattr(r, name), *trees.values())
    return Case(ours, f"dendextend::{name}(complete, average)", trees, r_target=R_TARGET)


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""
    yield "as_dendrogram, 5,000 leaves", partial(as_dendrogram, 5000)
    for title, n, ours, in_r in (
        ("reorder", 5000, partial(r.reorder, wts=range(5000)), "reorder(dend, 0:4999)"),
        ("rev", 5000, r.rev, "rev(dend)"),
        (
            "color_branches",
            2000,
            partial(r.color_branches, k=5),
            "dendextend::color_branches(dend, 5)",
        ),
        ("as_ggdend", 500, r.as_ggdend, "dendextend::as.ggdend(dend)"),
        ("dendro_data", 2000, r.dendro_data, "ggdendro::dendro_data(dend)"),
    ):
        yield f"{title}, dendrogram of {n:,} leaves", partial(on_dendrogram, n, ours, in_r)
    for name in ("cor_bakers_gamma", "cor_common_nodes"):
        yield f"{name}, dendrograms of 300 leaves", partial(of_two_trees, 300, name)
