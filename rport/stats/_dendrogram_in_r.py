"""Between a dendrogram's arrays and R's nested lists, without recursion."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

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
    order: list[int] = []
    height, midpoint, attributes, labels = [], [], [], []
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
            labels.append(_label(node.attribute("label")) if "label" in names else "")
            names = [name for name in names if name != "label"]
        parent.append(above)
        height.append(node.attribute("height", float) or 0.0)
        midpoint.append(node.attribute("midpoint", float))
        attributes.append({name: _plain(node.settings(name)) for name in names})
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


def _label(value: Any) -> Any:
    return np.asarray(value, dtype=object).flat[0] if pd.api.types.is_list_like(value) else value


def _plain(value: Any) -> Any:
    """An attribute without the names that R's single values drag along. A factor is its code."""
    if isinstance(value, Mapping):
        return {name: None if part is None else _plain(part) for name, part in value.items()}
    if isinstance(value, (pd.Series, pd.Categorical, np.ndarray)) and value.shape == (1,):
        return plain_values(value)[0]
    return np.nan if value is None or value is pd.NA else value


def plain_values(values: Any) -> list[Any]:
    """Values for nodes: NaN for what is missing, and a factor's codes, as R's graphics use them."""
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        return [code + 1 if code >= 0 else np.nan for code in pd.Categorical(values).codes.tolist()]
    if isinstance(values, Mapping):
        values = values.values()
    elif not pd.api.types.is_list_like(values):
        values = [values]
    listed = values.tolist() if hasattr(values, "tolist") else list(values)
    return [np.nan if value is None or value is pd.NA else value for value in listed]
