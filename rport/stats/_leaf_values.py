"""Arguments that have a value for each leaf of a dendrogram."""

from typing import Any

import numpy as np

from rport._core.errors import WHOLE_RESULT, RefusedError, depart
from rport._core.labels import match_labels, names_of, row_order
from rport._core.types import Ints
from rport.stats.dendrogram import Dendrogram


def places_by_observation(tree: Dendrogram, values: Any, count: int, name: str) -> Ints:
    """Where each leaf finds its own among `count` values that are in the order of the data.

    Values with labels are matched by them.
    """
    given = row_order(values)
    in_data_order = np.argsort(tree.order, kind="stable")
    if given is not None and names_of(given) is not None:
        rows = tree.row_order()
        found = np.arange(count) if given.equals(rows) else match_labels(given, rows, name, "dend")
        if found is not None:
            places = np.empty_like(tree.order)
            places[in_data_order] = found
            return _noting_departure(places, tree.leaves, name)
    if tree.order.min() < 1 or tree.order.max() > count:
        raise RefusedError(
            f"`{name}` has {count} values, but the tree has a leaf for observation "
            f"{tree.order.max()}: give a value for each observation"
        )
    return tree.leaves


def places_by_leaf(tree: Dendrogram, values: Any, count: int, name: str) -> Ints:
    """The same for values that are in the order of the leaves, and are recycled as in R."""
    recycled = np.arange(len(tree.order)) % count
    given = row_order(values)
    if given is None or (names_of(given) is None and tree.labels is not None):
        return recycled
    places = match_labels(given, tree.ordered_labels, name, "dend")
    return recycled if places is None else _noting_departure(places, recycled, name)


def _noting_departure(places: Ints, by_position: Ints, name: str) -> Ints:
    if not np.array_equal(places, by_position):
        depart(
            f"R deals out `{name}` by position, though its names show another order", WHOLE_RESULT
        )
    return places
