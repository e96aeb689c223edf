"""Following rport's own results down a script, where they are R's only within rounding or signs.

Each replayed call gets R's own arguments, but a port hands on its own results, and a last bit can
decide a tie. So a call that takes such a result, or some of its columns, is made a second time with
rport's numbers in their place, to see whether its tree or its partition changes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rport._core.result import Result
from rport._core.types import Floats
from rport.check.compare_vectors import compare_partitions
from rport.check.recording import RecordedCall
from rport.check.verdicts import Verdict
from rport.generics import as_partition
from rport.io.encode import encode
from rport.io.values import RValue
from rport.stats.tree import as_hclust

_MOST_REMEMBERED = 2**28
"""Bytes of rport's own numbers. Past that, the oldest results are forgotten."""
_KEY_LENGTH = 8


class Source(NamedTuple):
    """The call at which a chain first left R's numbers."""

    call: RecordedCall
    verdict: Verdict

    def __str__(self) -> str:
        where = f" on {self.call.place.in_words}" if self.call.line else ""
        return f"`{self.call.function}`{where}, which is only {self.verdict}"


class _Own(NamedTuple):
    """One of R's results, and what a port has in its place."""

    theirs: RValue
    ours: RValue
    source: Source


@dataclass
class Chains:
    """The results so far in which a line-for-line port has other numbers than R."""

    _results: dict[int, _Own] = field(default_factory=dict)
    _columns: dict[tuple[int, bytes], tuple[Floats, Floats, Source]] = field(default_factory=dict)
    _heights: set[int] = field(default_factory=set)
    _size: int = 0

    def remember(self, theirs: RValue, value: Any, source: Source) -> None:
        """Note that a port has `value` where R has `theirs`."""
        own = _Own(theirs, encode(value), source)
        self._results.setdefault(id(theirs), own)
        for other, mine in _column_pairs(own):
            self._size += mine.nbytes
            if not np.array_equal(mine, other, equal_nan=True):
                self._columns[_key(other)] = other, mine, source
                self._heights.add(len(other))
        while self._size > _MOST_REMEMBERED and len(self._results) > 1:
            for other, mine in _column_pairs(self._results.pop(next(iter(self._results)))):
                self._size -= mine.nbytes
                self._columns.pop(_key(other), None)

    def as_ported(self, call: RecordedCall) -> tuple[RecordedCall, Source] | None:
        """The call with a port's own arguments, if they are not R's."""
        if not self._results:
            return None
        sources: list[Source] = []
        values = [self._own(argument.value, sources) for argument in call.arguments]
        if not sources:
            return None
        pairs = zip(call.arguments, values, strict=True)
        arguments = [replace(argument, value=value) for argument, value in pairs]
        return replace(call, arguments=arguments), sources[0]

    def _own(self, value: RValue, sources: list[Source]) -> RValue:
        if own := self._results.get(id(value)):
            sources.append(own.source)
            return own.ours
        if value.kind == "list":
            return replace(value, data=[self._own(part, sources) for part in value.data])
        if value.kind != "double" or value.shape[0] not in self._heights:
            return value
        columns = list(_columns(value))
        count = len(sources)
        for at, column in enumerate(columns):
            known = self._columns.get(_key(column))
            if known and np.array_equal(known[0], column, equal_nan=True):
                columns[at] = known[1]
                sources.append(known[2])
        return replace(value, data=np.concatenate(columns)) if len(sources) > count else value


def changes(ported: Any, replayed: Any) -> list[str] | None:
    """How the trees and partitions in a port's result differ from R's. None if it has none."""
    mine, other = dict(_structures(ported)), dict(_structures(replayed))
    if not other:
        return None
    found = []
    for (kind, place), structure in other.items():
        own = mine.get((kind, place), np.empty(0))
        if np.array_equal(own, structure):
            continue
        where = f" of `{place}`" if place else ""
        clusters = compare_partitions(encode(own), encode(structure), "")
        if kind == "tree" or clusters is None:
            found.append(f"the {kind}{where} changes")
        elif clusters.agrees:
            found.append(f"the clusters{where} get other numbers")
        else:
            found.append(f"the partition{where} changes:{clusters.detail.partition(';')[2]}")
    return found


def _structures(value: Any, place: str = "") -> Iterator[tuple[tuple[str, str], np.ndarray]]:
    is_tree = isinstance(value, Result) and as_hclust.has_method(value)
    if is_tree:
        yield ("tree", place), np.asarray(as_hclust(value).merge)
    if isinstance(value, Result) and as_partition.has_method(value):
        yield ("partition", place), np.asarray(as_partition(value).cluster)
    elif isinstance(value, Result) and not is_tree:
        for name in value.keys():  # noqa: SIM118 (a Dist iterates over its numbers)
            if isinstance(value[name], Result):
                yield from _structures(value[name], name)
    elif type(value) in (pd.Series, pd.DataFrame) and np.asarray(value).dtype.kind == "i":
        yield ("partition", place), np.asarray(value)


def _column_pairs(own: _Own) -> Iterator[tuple[Floats, Floats]]:
    left = [(own.theirs, own.ours)]
    while left:
        theirs, ours = left.pop()
        if theirs.kind == ours.kind == "list":
            left += zip(theirs.data, ours.data, strict=False)
        elif theirs.kind == ours.kind == "double" and theirs.shape[0] == ours.shape[0] > 1:
            yield from zip(_columns(theirs), _columns(ours), strict=False)


def _columns(value: RValue) -> Floats:
    return value.data.reshape((-1, value.shape[0]))


def _key(column: Floats) -> tuple[int, bytes]:
    return len(column), column[:: max(1, len(column) // _KEY_LENGTH)].tobytes()
