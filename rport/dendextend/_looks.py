"""Setting the "edgePar" and "nodePar" of a dendrogram's nodes."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rport._core.registry import RArgument
from rport._core.types import Bools, Ints
from rport._format import as_string
from rport.stats import _nodes
from rport.stats._dendrogram_in_r import plain_values
from rport.stats._leaf_values import places_by_leaf
from rport.stats._rows import edited, with_r_labels
from rport.stats.dendrogram import Dendrogram, texts_of

_UNCHANGED = (np.inf, "Inf")  # dendextend's value for "leave this node as it is".


def replacing(**fixed: str) -> dict[str, Any]:
    """The traits of one of R's replacements, as in ``labels(dend) <- value``, for `r_function`."""

    def adapt(arguments: list[RArgument]) -> list[RArgument]:
        if len(arguments) != 2:
            raise NotImplementedError("rport's counterpart takes just the tree and `value`")
        tree, value = with_r_labels(arguments)
        return [tree._replace(name=""), value]

    return {"takes": ("dendrogram",), "general": True, "adapt": adapt, "fixed": fixed}


def read_values(given: Any, name: str) -> list[Any]:
    """One value or several, as a list that is not empty."""
    values = plain_values(given)
    if not values:
        raise ValueError(f"`{name}` is empty")
    return [tuple(value) if isinstance(value, list) else value for value in values]


def of_one_type(values: list[Any]) -> list[Any]:
    """As in R's vectors, numbers among text become text."""
    if not any(isinstance(value, str) for value in values):
        return values
    return [as_string(v) if isinstance(v, Real) and not pd.isna(v) else v for v in values]


def with_looks(
    tree: Dendrogram, group: str, name: str, nodes: Ints, values: list[Any], picks: Ints
) -> Dendrogram:
    """The tree with ``values[picks[i]]`` as the setting `name` in the `group` of ``nodes[i]``."""
    attributes = tree.attributes.copy()
    made: dict[tuple[int, int], dict[str, Any]] = {}  # Nodes that look alike share one dict.
    for node, pick in zip(nodes.tolist(), picks.tolist(), strict=True):
        old = tree.attributes[node]
        key = (id(old), pick)
        if key not in made:
            made[key] = _with_setting(old, group, name, values[pick])
        attributes[node] = made[key]
    return edited(tree, attributes=attributes)


def with_leaf_looks(tree: Dendrogram, name: str, given: Any, argument: str) -> Dendrogram:
    """The same for a value for each leaf: from left to right and recycled, or else by label."""
    values = read_values(given, argument)
    picks = places_by_leaf(tree, given, len(values), argument)
    return with_looks(tree, "nodePar", name, np.flatnonzero(tree.size == 1), values, picks)


def node_clusters(tree: Dendrogram, clusters: Ints) -> Ints:
    """For each node, the cluster that all its leaves share, or else 0."""
    runs = np.append(0, np.cumsum(np.diff(clusters) != 0))
    first = _nodes.leaves_before(tree.size)
    return np.where(runs[first] == runs[first + tree.members - 1], clusters[first], 0)


def leaves_named(tree: Dendrogram, labels: Any) -> Bools:
    """Which leaves have one of `labels`. As in R, they are compared as text."""
    return pd.Index(texts_of(tree.ordered_labels)).isin(label_list(labels))


def label_list(labels: Any) -> list[str]:
    return texts_of(list(labels) if pd.api.types.is_list_like(labels) else [labels])


def _with_setting(attributes: dict[str, Any], group: str, name: str, value: Any) -> dict[str, Any]:
    if value in _UNCHANGED:
        return attributes
    settings = {**attributes.get(group, {}), name: value}
    if value is None and group in attributes:  # As in R, a new list keeps its NULL.
        del settings[name]
    if group == "nodePar":
        settings.setdefault("pch", np.nan)  # Without it, R would draw a symbol at the node.
    return attributes | {group: settings}
