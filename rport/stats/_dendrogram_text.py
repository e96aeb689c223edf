"""What R's ``print`` and ``str`` write for a dendrogram."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rport._core.memory import require_memory
from rport._format import escape, format_numbers
from rport._format.numbers import format_each
from rport.stats import _nodes
from rport.stats._dendrogram_in_r import Columns

_LEVEL_WIDTH = 3  # Columns by which each level is indented.


def heading(tree: Columns) -> str:
    height = format_numbers(tree.height[0])[0]
    if len(tree.size) == 1:
        return f"'dendrogram' leaf '{_formatted(tree.labels[0], None)}', at height {height} "
    branches = len(_nodes.children(tree.size, 0))
    return (
        f"'dendrogram' with {branches} branches and {len(tree.order)} members total, "
        f"at height {height} "
    )


def outline(
    tree: Columns, levels: int | None, digits: int, give_attr: bool, last_str: str, stem: str
) -> list[str]:
    """A line for each node down to the depth `levels`."""
    depth, ends = _nodes.depths(tree.size), _nodes.branch_ends(tree.size)
    shown = np.arange(len(depth)) if levels is None else np.flatnonzero(depth <= levels)
    text_bytes = 3 * _LEVEL_WIDTH * int(depth[shown].sum())  # As lines, joined, and encoded.
    require_memory(text_bytes, "the outline of this deep tree", "give `max_level`")
    is_last = ends == ends[_nodes.parents(tree.size)]
    members = _nodes.sums_below(tree.size, tree.size == 1)
    branches, leaf_place = _nodes.child_counts(tree.size), _nodes.leaves_before(tree.size)
    heights = format_each(tree.height[shown], digits)
    midpoints = format_each(tree.midpoint[shown], digits)

    last_str = re.sub(r"\\(.?)", r"\1", last_str)  # As in R, a backslash only escapes.
    lines, rails = [], ""
    for node, height, midpoint in zip(shown.tolist(), heights, midpoints, strict=True):
        start = ""
        if node:
            rails = rails[: _LEVEL_WIDTH * (depth[node] - 1)]
            start = rails + "  " + (last_str if is_last[node] else "|")
            rails += "   " if is_last[node] else "  |"
        others = []
        if give_attr or not branches[node]:
            own = {} if np.isnan(tree.midpoint[node]) else {"midpoint": midpoint}
            others = _attribute_texts(own | tree.attributes[node], digits)
        if branches[node]:
            parts = [f"h = {height}", *(others if give_attr else ())]
            text = f"[dendrogram w/ {branches[node]} branches and {members[node]} members at "
            text += ", ".join(parts) + ("] .." if depth[node] == levels else "]")
        else:
            label = tree.labels[leaf_place[node]]
            text = (
                f'leaf "{label}" '
                if isinstance(label, str)
                else f"leaf {_formatted(label, digits)} "
            )
            raised = f"h= {height}" if tree.height[node] else ""
            if raised or others:
                text += f"({raised} {', '.join(others)} )"
        lines.append(start + stem + text)
    return lines


def _attribute_texts(attributes: dict[str, Any], digits: int) -> list[str]:
    """R's wording depends on whether all the attributes have the same number of parts."""
    split = {name: _parts(value, digits) for name, value in attributes.items()}
    lengths = {len(parts) for parts in split.values()}
    if lengths == {1}:
        return [f"{name}{key and '.'}{key} = {text}" for name, [(key, text)] in split.items()]
    if len(lengths) == 1:
        return [f" = {text}" for parts in split.values() for _, text in parts]
    return [f"{name} = {_as_code(parts)}" for name, parts in split.items()]


def _parts(value: Any, digits: int) -> list[tuple[str, str]]:
    """The name, if any, and the text of each part of an attribute."""
    if isinstance(value, Mapping):
        return [(key, ", ".join(_texts(part, digits))) for key, part in value.items()]
    return [("", text) for text in _texts(value, digits)]


def _as_code(parts: list[tuple[str, str]]) -> str:
    if len(parts) == 1:
        return parts[0][1]
    return "c(" + ", ".join(f'{key}{key and " = "}"{escape(text)}"' for key, text in parts) + ")"


def _texts(value: Any, digits: int) -> list[str]:
    if value is None:
        return ["NULL"]
    if not pd.api.types.is_list_like(value):
        return [_formatted(value, digits)]
    if np.asarray(value).dtype.kind == "f":
        return [text.strip() for text in format_numbers(value, digits)]
    return [_formatted(part, digits) for part in value]


def _formatted(value: Any, digits: int | None) -> str:
    if pd.isna(value):
        return "NA"
    if isinstance(value, (bool, np.bool_)):
        return "TRUE" if value else "FALSE"
    return format_numbers(value, digits)[0] if isinstance(value, float) else str(value)
