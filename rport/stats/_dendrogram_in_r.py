"""Between a dendrogram's arrays and R's nested lists, without recursion."""

from typing import Any, NamedTuple

import numpy as np

from rport._core.layout import Layout, Stored
from rport._core.types import Floats, Ints
from rport.stats import _nodes

# What the arrays hold or imply. R leaves a class on some inner nodes, where it has no effect.
_STRUCTURAL = ("members", "midpoint", "height", "leaf", "class")


class Columns(NamedTuple):
    """The fields of a `Dendrogram`, with the labels as R holds them."""

    size: Ints
    height: Floats
    midpoint: Floats
    attributes: np.ndarray
    order: Ints
    labels: list[Any]


def read_columns(root: Stored) -> Columns:
    parent: list[int] = []
    height, midpoint, attributes, order, labels = [], [], [], [], []
    waiting = [(root, -1)]
    while waiting:
        node, above = waiting.pop()
        names = [name for name in node.attribute_names if name not in _STRUCTURAL]
        branches = node.items() if node.is_list else []
        if branches and "leaf" in node.attribute_names:  # dendextend wraps some leaves in a list.
            branches, value = [], branches[0].values()
        elif not branches:
            value = np.empty(0) if node.is_list else node.values()
        if branches:
            waiting += [(branch, len(parent)) for branch in reversed(branches)]
        else:
            order.append(_observation(value, len(order)))
            labels.append(node.attribute("label", str | int | float) if "label" in names else "")
            names = [name for name in names if name != "label"]
        parent.append(above)
        height.append(node.attribute("height", float) or 0.0)
        midpoint.append(node.attribute("midpoint", float))
        attributes.append({name: node.attribute(name) for name in names})
    size = [1] * len(parent)
    for at in range(len(parent) - 1, 0, -1):
        size[parent[at]] += size[at]
    return Columns(
        np.array(size, dtype=np.int64),
        np.array(height, dtype=np.float64),
        np.array(midpoint, dtype=np.float64),
        np.array(attributes, dtype=object),
        np.array(order, dtype=np.int64),
        labels,
    )


def write_columns(tree: Columns) -> Layout:
    nodes: list[Layout] = []
    leaves = zip(tree.order.tolist(), tree.labels, strict=True)
    for size, above, members, midpoint, height, others in zip(
        tree.size.tolist(),
        _nodes.parents(tree.size).tolist(),
        _nodes.sums_below(tree.size, tree.size == 1).tolist(),
        tree.midpoint.tolist(),
        tree.height.tolist(),
        tree.attributes.tolist(),
        strict=True,
    ):
        own = {"members": members, "midpoint": None if midpoint != midpoint else midpoint}
        own["height"] = height
        if size == 1:
            observation, label = next(leaves)
            node = Layout(observation, own | {"label": label, "leaf": True} | others)
        else:
            node = Layout([], own | others)
        if above >= 0:
            nodes[above].data.append(node)
        nodes.append(node)
    return nodes[0]


def _observation(value: np.ndarray, place: int) -> int:
    if value.size != 1 or value.dtype.kind not in "iuf" or not float(value.item()).is_integer():
        raise ValueError(f"leaf {place + 1} of a dendrogram does not hold an observation's number")
    return int(value.item())
