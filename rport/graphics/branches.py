"""The lines of a `Dendrogram`, with the looks that its nodes carry."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rport._core.types import Floats
from rport.graphics.colors import colors
from rport.graphics.style import line_style, several
from rport.stats import _nodes
from rport.stats.dendrogram import Dendrogram, checked_dendrogram, merge_order
from rport.stats.tree import checked_tree


def branch_points(tree: Dendrogram, x: Floats | None = None) -> Floats:
    """Row i is node i + 1's way to its parent, as three (x, y) points: itself, corner, parent."""
    points = np.column_stack([tree.positions() if x is None else x, tree.height])
    own, above = points[1:], points[_nodes.parents(tree.size)[1:]]
    return np.stack([own, np.column_stack([own[:, 0], above[:, 1]]), above], axis=1)


def branch_segments(tree: Dendrogram, shape: str) -> tuple[pd.DataFrame, np.ndarray]:
    """The ends of every straight line from the top down, and the node to which each one leads."""
    ways = branch_points(tree)[:, ::-1]
    nodes = np.arange(1, len(tree.size))
    ends = ways[:, [0, 2]] if shape == "triangle" else ways[:, [0, 1, 1, 2]]
    table = pd.DataFrame(ends.reshape(-1, 4), columns=["x", "y", "xend", "yend"])
    return table, nodes if shape == "triangle" else nodes.repeat(2)


def dendrogram_lines(tree: Dendrogram) -> tuple[Floats, dict[str, Any]]:
    """The arguments of `draw_branches` for a tree in its own colours."""
    return branch_points(tree), line_looks(tree, {}, slice(1, None))


def line_looks(tree: Dendrogram, edgePar: Mapping[str, Any], nodes: slice) -> dict[str, Any]:
    """matplotlib's keywords for the lines above some nodes."""
    col, lty, lwd = (
        node_looks(tree, "edgePar", name, edgePar.get(name, 1))[nodes].tolist()
        for name in ("col", "lty", "lwd")
    )
    return line_keywords(col, lty, lwd)


def line_keywords(col: list[Any], lty: list[Any], lwd: list[Any]) -> dict[str, Any]:
    """matplotlib's keywords for R's settings of each line."""
    pairs = list(zip(lty, lwd, strict=True))
    styles = {pair: line_style(*pair) for pair in dict.fromkeys(pairs)}
    pairs = pairs[:1] if len(styles) == 1 else pairs  # One style draws far faster.
    return {
        "colors": colors(col or 1),
        "linestyles": [styles[pair]["linestyle"] for pair in pairs] or "solid",
        "linewidths": [styles[pair]["linewidth"] for pair in pairs],
    }


def node_looks(tree: Dendrogram, group: str, name: str, default: Any) -> np.ndarray:
    """Each node's own setting, or else `default`: one value, or one for inner nodes and leaves."""
    found = tree.looks(group, name)
    for node in np.flatnonzero([isinstance(value, (list, np.ndarray)) for value in found]):
        found[node] = found[node][-1 if tree.size[node] == 1 else 0]
    defaults = several(default, name)
    pair = np.fromiter([defaults[0], defaults[:2][-1]], dtype=object)
    return np.where(pd.isna(found), pair[(tree.size == 1).astype(np.intp)], found)


def own_looks(x: Any, group: str, name: str, default: Any) -> np.ndarray:
    """One of any tree's settings for the nodes of ``tree_geometry(x)``, or else `default`."""
    if not isinstance(x, Dendrogram):
        return np.full(2 * len(checked_tree(x).merge) + 1, default, dtype=object)
    tree = checked_dendrogram(x)
    leaves = np.flatnonzero(tree.size == 1)[np.argsort(tree.order, kind="stable")]
    return node_looks(tree, group, name, default)[np.append(leaves, merge_order(tree))]


def own_colors(x: Any, group: str, name: str) -> np.ndarray:
    """The same for a colour, which is black where the tree has none."""
    return np.array(colors(own_looks(x, group, name, "black")), dtype=object)
