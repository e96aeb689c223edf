"""The labels of rows and columns, and pairing two inputs by them.

An index of None is R's "no names", and so is pandas' default index 0, 1, 2, .... The default index
is ambiguous, though: it may be a table's own labels, or all that a result of a plain array could be
given. Nothing here guesses which.
"""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.dispatch import generic
from rport._core.errors import RefusedError
from rport._core.other_libraries import with_labels
from rport._core.result import Result
from rport._core.shared_text import share_no_text
from rport._core.types import Ints

_SPARSEST_CODES = 64  # Row numbers that are no sparser than this need no hashing.


def names_of(index: pd.Index) -> pd.Index | None:
    """Return None for pandas' default 0, 1, 2, ..., which is R's "no names"."""
    if isinstance(index, pd.RangeIndex):
        return None if len(index) == 0 or (index.start == 0 and index.step == 1) else index
    if index.dtype.kind == "i" and index.equals(pd.RangeIndex(len(index))):
        return None
    return index


def position(names: pd.Index | None, i: int) -> str:
    """Item i in a message: its name if it has one, or else its number, counted from 1."""
    return f"{i + 1} (counting from 1)" if names is None else repr(names[i : i + 1].tolist()[0])


def read_labels(labels: Any, count: int, name: str) -> pd.Index | None:
    """Read the names of `count` objects, which may have been set by hand."""
    if labels is None:
        return None
    if not isinstance(labels, pd.Index):
        if not pd.api.types.is_list_like(labels):
            raise TypeError(f"`{name}` must be a list of names or None, not {labels!r}")
        labels = pd.Index(labels)
    if len(labels) != count:
        raise ValueError(f"`{name}` has {len(labels):,} names for {count:,} objects")
    return labels


@generic
def row_order(x: Any) -> pd.Index | None:
    """The index that tells the order of an input's rows, even if it is the default one."""
    labelled = with_labels(x)
    return None if labelled is x else labelled.index


@row_order.register(dict)
def _dict_keys(x: dict[Any, Any]) -> pd.Index | None:
    """A dict of single values is a named vector. A dict of columns is a table without row names."""
    return None if any(np.ndim(value) for value in x.values()) else pd.Index(list(x))


@row_order.register(pd.Series)
@row_order.register(pd.DataFrame)
def _pandas_rows(x: pd.Series | pd.DataFrame) -> pd.Index:
    return x.index


@row_order.register(Result)
def _result_rows(x: Result) -> pd.Index | None:
    return x.row_order()


def match_rows(values: Any, rows: pd.Index | None, name: str, owner: str = "the data") -> Any:
    """Put an argument that has a value for each row in the order of `rows`, by its labels.

    What has labels is matched as in `match_labels`, and returned as pandas. Anything else is
    returned as it is, so the caller still checks the length. Errors use `name` and `owner`.
    """
    labelled = with_labels(values)
    if not isinstance(labelled, (pd.Series, pd.DataFrame)):
        return values
    places = match_labels(labelled.index, rows, name, owner)
    return labelled if places is None else labelled.iloc[places]


def match_labels(
    given: pd.Index | None, rows: pd.Index | None, name: str, owner: str = "the data"
) -> Ints | None:
    """Where each of `rows` is among the labels `given`, or None if they pair by position.

    `given` may be in any order and have labels to spare. Labels that have nothing to do with each
    other pair by position, as in R. Whatever lies between the two cases is refused.
    """
    if given is None or rows is None or given.equals(rows):
        return None
    if len(given) == len(rows) and (names_of(given) is None or names_of(rows) is None):
        require_same_order(given, rows, name, owner)
        return None
    if len(given) < len(rows) and names_of(given) is None:
        return None
    if given.is_unique and given.nlevels == rows.nlevels:
        places = given.get_indexer(rows).astype(np.int64)
        if (places >= 0).all():
            if names_of(rows) is None and (places != np.arange(len(rows))).any():
                raise RefusedError(
                    f"`{name}` is not in the order of its labels, and `{owner}` has only the "
                    f"default index. {_advice_for_default_index(name, owner)}"
                )
            return places
    given_text, row_text = _as_strings(given), _as_strings(rows)
    if given_text.equals(row_text) or not row_text.isin(given_text).any():
        return None
    raise RefusedError(
        f"`{name}` cannot be matched to `{owner}` by label: {_obstacle(given, rows, name, owner)}"
    )


def require_same_order(
    first: pd.Index | None, second: pd.Index | None, first_name: str, second_name: str
) -> None:
    """Refuse to pair by position two inputs whose labels show that their orders differ.

    Inputs with unrelated labels are paired by position, as in R, and the default index is related
    only to a shuffle of itself. Comparing labels as text can refuse a pair, but never reorders one.
    """
    if first is None or second is None or len(first) != len(second) or first.equals(second):
        return
    for default, other in ((first, second), (second, first)):
        if names_of(default) is None and not _may_be_positions(other):
            return
    if _are_apart(first, second):
        return
    ours, theirs = _as_codes(first, second)
    in_first, in_second = np.zeros((2, max(ours.max(), theirs.max()) + 1), bool)
    in_first[ours] = in_second[theirs] = True
    misplaced = (ours != theirs) & (in_second[ours] | in_first[theirs])
    if not misplaced.any():
        return
    if names_of(first) is None or names_of(second) is None:
        if set(ours.tolist()) != set(theirs.tolist()):
            return
        if names_of(first) is None:
            advice = _advice_for_default_index(second_name, first_name)
        else:
            advice = _advice_for_default_index(first_name, second_name)
    elif second.is_unique and first.is_unique and first.isin(second).all():
        advice = (
            f"R would pair them by position. Select from `{second_name}` with `.loc` and the "
            f"labels of `{first_name}`, so that both are in one order"
        )
    else:
        obstacle = _obstacle(second, first, second_name, first_name)
        advice = f"They cannot be matched by label: {obstacle}"
    at = int(misplaced.argmax())
    raise RefusedError(
        f"`{first_name}` and `{second_name}` are in different orders: at position {at + 1} they "
        f"have {position(first, at)} and {position(second, at)}. {advice}. For a tree or "
        "distances, do that to the table that they were made from"
    )


def _are_apart(first: pd.Index, second: pd.Index) -> bool:
    """A quick proof that no label is shared, for labels such as cell1, cell2 and gene1, gene2."""
    if _is_whole(second):
        first, second = second, first
    if not _is_text(second):
        return False
    if _is_whole(first):
        return not second.str.fullmatch(r"-?\d+").any()
    return _is_text(first) and share_no_text(first, second)


def _as_codes(first: pd.Index, second: pd.Index) -> list[np.ndarray]:
    """The labels of two indexes of one length, as small numbers, equal where their text is."""
    if not (_is_whole(first) and _is_whole(second)):
        first, second = (x if _is_text(x) else _as_strings(x) for x in (first, second))
    elif all(0 <= x.min() <= x.max() < _SPARSEST_CODES * len(x) for x in (first, second)):
        return [x.to_numpy(np.int64) for x in (first, second)]
    return np.split(first.append(second).factorize()[0], 2)


def _is_whole(labels: pd.Index) -> bool:
    return labels.dtype.kind == "i" and not labels.hasnans


def _may_be_positions(labels: pd.Index) -> bool:
    """A quick test that spares most indexes the comparison as text."""
    if labels.dtype.kind in "iu":
        return not labels.hasnans and labels.min() == 0 and labels.max() == len(labels) - 1
    return str(labels[0]).isdecimal()


def _advice_for_default_index(shuffled: str, default: str) -> str:
    return (
        f"If `{default}` was made from a plain array or list in the order of `{shuffled}`, pass "
        f"`{shuffled}` as `.to_numpy()`. If the index 0, 1, 2, ... of `{default}` is a table's "
        f"own, put `{shuffled}` back in that order with `.sort_index()`"
    )


def _obstacle(given: pd.Index, rows: pd.Index, name: str, owner: str) -> str:
    """Why some of `rows` cannot be looked up in `given`, and what to do about it."""
    if {given.inferred_type, rows.inferred_type} == {"string", "integer"}:
        return (
            "one has text for labels and the other has integers. If the text is R's row numbers, "
            "which count from 1, read it with `row_numbers=True`. If both are ids, give them one "
            "type with `.rename(str)`"
        )
    for labels, whose in ((given, name), (rows, owner)):
        if not labels.is_unique:
            repeated = position(labels, int(labels.duplicated().argmax()))
            return f"`{whose}` has the label {repeated} more than once. Give each row its own label"
    absent = position(rows, int(rows.isin(given).argmin()))
    return f"`{name}` has no label {absent}. Select the same rows of both"


def _is_text(labels: pd.Index) -> bool:
    return labels.inferred_type == "string" and not labels.hasnans


def _as_strings(labels: pd.Index) -> pd.Index:
    if _is_text(labels):
        return labels.astype(object)
    return pd.Index([str(label) for label in labels], dtype=object)
