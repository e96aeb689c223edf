"""How often each of a script's partitions recurs under other seeds and other orders of the rows.

This says nothing about the port. It tells a reviewer whether a result that rport reproduces is a
property of the data, or of one seed or of the way in which ties fell.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rport._core.registry import RFunction
from rport._core.result import Result
from rport._core.types import Ints
from rport.base.random import set_seed
from rport.check.functions import find_function
from rport.check.outcome import run
from rport.check.python_call import PythonCall, translate
from rport.check.recording import Place, RecordedCall
from rport.check.replay import as_in_r
from rport.check.report.model import Note, Topic
from rport.check.report.wording import counted
from rport.generics import as_partition
from rport.io.decode import decode
from rport.stats.distances import Dist, as_dist, as_matrix
from rport.stats.tree import is_tree

TRIALS = 20
SEEDS = range(700_001, 700_001 + TRIALS)
"""Far from the seeds that people choose, so that the script's own is not among them."""
MAX_TURNS = 12
"""Of one call in a loop. That covers a search over the usual numbers of clusters."""

_NONE = "the script makes no partition that rport reproduces"


class _CannotShuffleError(Exception):
    """The first argument does not have a row for each observation."""


@dataclass
class _Step:
    """A call that can be made again."""

    call: RecordedCall
    declared: RFunction
    source: "_Step | None"
    """The earlier call whose result is this one's first argument."""

    @cached_property
    def python(self) -> PythonCall:
        return translate(self.call, self.declared)

    @property
    def tree(self) -> "_Step | None":
        """The call that made its tree. A tree cannot be shuffled, so that call is made again."""
        return self.source if self.python.args and _is_tree(self.python.args[0]) else None

    @property
    def draws(self) -> bool:
        before, after = self.call.before, self.call.after
        moved = before and after and not np.array_equal(before.data, after.data)
        return bool(moved or (self.tree and self.tree.draws))

    def value(self, seed: int | None = None, order: Ints | None = None) -> Any:
        """The result, under R's own seed and order of rows unless others are given."""
        python = self.python
        if self.tree:
            python = replace(python, args=[self.tree.value(seed, order), *python.args[1:]])
        elif order is not None:
            python = _with_rows_in(order, python)
        with as_in_r(self.call):
            if seed is not None:
                set_seed(seed)
            return run(python).value


def robustness_notes(agreeing: Iterable[RecordedCall]) -> list[Note]:
    """A note for each partition that these calls make."""
    notes = [Note(Topic.ROBUSTNESS, *found) for found in _trials(agreeing)]
    return notes or [Note(Topic.ROBUSTNESS, _NONE)]


def _trials(calls: Iterable[RecordedCall]) -> Iterator[tuple[str, Place, str]]:
    makers: dict[int, _Step] = {}
    turns: Counter[tuple[Place, str]] = Counter()
    for call in calls:
        declared = find_function(call.function, call.package)
        if declared is None or declared.general or declared.keeps or call.value is None:
            continue
        source = makers.get(id(call.arguments[0].value)) if call.arguments else None
        step = makers[id(call.value)] = _Step(call, declared, source)
        site = call.place, call.function
        if turns[site] > MAX_TURNS or not _makes_partition(call):
            continue
        turns[site] += 1
        if turns[site] > MAX_TURNS:
            yield f"only its first {MAX_TURNS} turns were tried", call.place, call.text
        else:
            yield _recurrence(step), call.place, call.text


def _makes_partition(call: RecordedCall) -> bool:
    assert call.value is not None
    if call.value.kind == "integer":  # Cluster numbers run from 1, and unlike an order they repeat.
        first = call.value.data[: call.value.shape[0]]
        numbers = np.unique(first)
        return len(numbers) < len(first) and np.array_equal(numbers, np.arange(len(numbers)) + 1)
    return call.value.kind == "list" and as_partition.has_method(decode(call.value))


def _is_tree(x: Any) -> bool:
    return isinstance(x, Result) and is_tree(x)  # Any plain array might be SciPy's linkage.


def _recurrence(step: _Step) -> str:
    original = _clusters(step.value())
    sizes = " and ".join(str(len(np.unique(column))) for column in original.T)
    lead = f"{sizes} cluster{'s' * (sizes != '1')}"
    seeds = "the script's seed plays no part"
    if step.draws:
        same = sum(_is_same(step.value(seed=seed), original) for seed in SEEDS)
        seeds = f"the same under {same} of {counted(TRIALS, 'other seed')}"
    generator = np.random.default_rng(0)
    orders = (generator.permutation(len(original)) for _ in range(TRIALS))
    try:
        unlabelled = _without_labels(step, len(original))
        same = sum(_is_same(step.value(order=order), unlabelled[order]) for order in orders)
    except _CannotShuffleError:
        return f"{lead}: {seeds}; its rows were not shuffled, since no table of them is recorded"
    return f"{lead}: {seeds}; the same under {same} of {counted(TRIALS, 'other row order')}"


def _without_labels(step: _Step, n: int) -> np.ndarray:
    """R's partition by the rows' positions, even if the result lists them in another order."""
    value = step.value(order=np.arange(n))
    if value is None:  # Another argument names the rows.
        raise _CannotShuffleError
    return _clusters(value)


def _clusters(value: Any) -> np.ndarray:
    """A column of cluster numbers for each partition in a result."""
    clusters = pd.DataFrame(as_partition(value).cluster if isinstance(value, Result) else value)
    return (clusters.sort_index() if clusters.index.dtype.kind == "i" else clusters).to_numpy()


def _is_same(value: Any, original: np.ndarray) -> bool:
    """Whether the clusters are the same, whatever their numbers. A call that failed has none."""
    if value is None:
        return False
    pairs = zip(_clusters(value).T, original.T, strict=True)
    return all(np.array_equal(pd.factorize(new)[0], pd.factorize(old)[0]) for new, old in pairs)


def _with_rows_in(order: Ints, python: PythonCall) -> PythonCall:
    """The call with its data in another order, and also its vectors of one value to a row."""

    def shuffled(argument: Any) -> Any:
        is_vector = isinstance(argument, (pd.Series, np.ndarray)) and argument.shape == order.shape
        return _rows_in(order, argument) if is_vector else argument

    if not python.args:
        raise _CannotShuffleError
    data, *others = python.args
    return replace(
        python,
        args=[_rows_in(order, data), *map(shuffled, others)],
        kwargs={name: shuffled(argument) for name, argument in python.kwargs.items()},
    )


def _rows_in(order: Ints, data: Any) -> Any:
    if isinstance(data, Dist):
        return as_dist(_rows_in(order, np.asarray(as_matrix(data))))
    if not isinstance(data, (pd.DataFrame, pd.Series, np.ndarray)) or len(data) != len(order):
        raise _CannotShuffleError
    is_square = data.shape == (len(order), len(order))
    if is_square and _is_symmetric(np.asarray(data)):  # Its columns are the observations too.
        return np.asarray(data)[np.ix_(order, order)]
    return data[order] if isinstance(data, np.ndarray) else data.iloc[order].reset_index(drop=True)


def _is_symmetric(cells: np.ndarray) -> bool:
    return cells.dtype.kind in "iuf" and np.array_equal(cells, cells.T, equal_nan=True)
