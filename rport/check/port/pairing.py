"""Finding the port's call for each of R's.

A port may take its steps in another order, or take once what R takes in every turn of a loop. So
calls are paired first by their results. Only what is left over is paired by likeness.
"""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

import numpy as np

from rport._core.registry import RFunction
from rport.check.port.run import Step, Stored
from rport.check.port.values import as_r_value, bound_arguments, fingerprint, pieces, similar
from rport.check.python_call import translate
from rport.check.recording import RecordedCall
from rport.check.verdicts import Comparison
from rport.io.decode import UnsupportedError
from rport.io.values import RValue

# These keep the time of pairing linear in the number of calls.
_MAX_CANDIDATES = 20
_MAX_ASSIGNED = 200
# What a likeness is worth, in settings that differ.
_FOR_SAME_DATA = 1.5
_FOR_SAME_RESULT = 0.5


@dataclass(eq=False)
class Pair:
    """One of R's calls, with the port's if it has one."""

    call: RecordedCall
    declared: RFunction
    number: int
    step: Step | None = None
    found: Comparison | None = None
    """How the two results compare."""

    @cached_property
    def arguments(self) -> dict[str, Stored]:
        """R's arguments, in the form of `Step.arguments`."""
        try:
            python = translate(self.call, self.declared)
        except UnsupportedError:
            return {}
        given = {k: x for k, x in python.kwargs.items() if k not in self.declared.fixed}
        bound = bound_arguments(self.declared.function, python.args, given)
        return {name: as_r_value(value) for name, value in bound.items()}

    @cached_property
    def makes(self) -> set[bytes]:
        """The pieces of its value, but for those that it only hands on, as `pam` does its data."""
        return pieces(self.call.value) - self.takes

    @cached_property
    def takes(self) -> set[bytes]:
        return {piece for argument in self.call.arguments for piece in pieces(argument.value)}

    def compared_with(self, step: Step) -> Comparison:
        assert step.value is not None and self.call.value is not None  # noqa: PT018
        return similar(step.value, self.call.value)

    def take(self, step: Step, found: Comparison) -> None:
        self.step, self.found = step, found


def pair_calls(pairs: Sequence[Pair], steps: Sequence[Step]) -> list[Step]:
    """Give each pair its step, where there is one. Return the steps that only the port takes."""
    in_r: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        in_r[pair.declared.python_name].append(pair)
    for function, listed in in_r.items():
        own = [step for step in steps if step.function == function and step.value is not None]
        _by_equal_results(listed, own)
        _by_close_results(listed, own)
        _by_likeness(listed, own)
    return _unused(pairs, [step for step in steps if step.value is not None])


def is_setting(value: Stored) -> bool:
    """Whether an argument is one value, such as a method's name, and so not data."""
    return isinstance(value, RValue) and value.kind != "list" and len(value) <= 1


def _unused(pairs: Sequence[Pair], steps: Sequence[Step]) -> list[Step]:
    taken = {id(pair.step) for pair in pairs}
    return [step for step in steps if id(step) not in taken]


def _by_equal_results(pairs: list[Pair], steps: list[Step]) -> None:
    waiting: dict[bytes, deque[Step]] = defaultdict(deque)
    for step in steps:
        waiting[fingerprint(step.value)].append(step)
    for pair in pairs:
        alike = waiting[fingerprint(pair.call.value)]
        if alike and (found := pair.compared_with(alike[0])):
            # The last one stays, for R's later calls with this result.
            pair.take(alike.popleft() if len(alike) > 1 else alike[0], found)


def _by_close_results(pairs: list[Pair], steps: list[Step]) -> None:
    unused = {id(step): step for step in _unused(pairs, steps)}
    earlier: dict[bytes, Pair] = {}
    for pair in (pair for pair in pairs if pair.step is None):
        for step in islice(unused.values(), _MAX_CANDIDATES):
            if found := pair.compared_with(step):
                pair.take(unused.pop(id(step)), found)
                earlier[fingerprint(pair.call.value)] = pair
                break
        else:
            _repeat(pair, earlier)


def _by_likeness(pairs: list[Pair], steps: list[Step]) -> None:
    if all(pair.step for pair in pairs):
        return
    # A call with other settings may have the same result by chance, and a better partner.
    left = [pair for pair in pairs if pair.step is None or _count_other_settings(pair, pair.step)]
    by_result = {id(pair): (pair.step, pair.found) for pair in left}
    for pair in left:
        pair.step = pair.found = None
    unused = _unused(pairs, steps)
    costs_of = partial(_cost, {key: step for key, (step, _) in by_result.items()})
    if not unused or max(len(left), len(unused)) > _MAX_ASSIGNED:
        for pair in left:
            pair.step, pair.found = by_result[id(pair)]
        chosen = list(zip((x for x in left if not x.step), _unused(pairs, steps), strict=False))
    else:
        from scipy.optimize import linear_sum_assignment  # It is slow to import, and seldom needed.

        costs = np.array([[costs_of(pair, step) for step in unused] for pair in left], float)
        # Among equally good choices, keep the order. The square makes crossing cost more.
        shifts = np.subtract.outer(np.arange(len(left)), np.arange(len(unused)))
        costs += (shifts / _MAX_ASSIGNED) ** 2 / _MAX_ASSIGNED
        chosen = [(left[i], unused[j]) for i, j in zip(*linear_sum_assignment(costs), strict=True)]
    earlier = {}
    for pair, step in chosen:
        is_own = step is by_result[id(pair)][0]
        if is_own or not pair.declared.general or pair.declared.draws or _is_related(pair, step):
            pair.take(step, pair.compared_with(step))
            earlier[fingerprint(pair.call.value)] = pair
    for pair in left:
        if pair.step is None:
            _repeat(pair, earlier)


def _repeat(pair: Pair, earlier: dict[bytes, Pair]) -> None:
    """Where R computes one result again, the port's one call serves for both."""
    first = earlier.get(fingerprint(pair.call.value))
    if first and first.step and first.found is not None:
        pair.take(first.step, first.found)


def _cost(by_result: dict[int, Step | None], pair: Pair, step: Step) -> float:
    """The number of settings that differ, less something for the same data or the same result."""
    bonus = _FOR_SAME_DATA * _is_related(pair, step)
    bonus += _FOR_SAME_RESULT * (step is by_result[id(pair)])
    return _count_other_settings(pair, step) - bonus


def _count_other_settings(pair: Pair, step: Step) -> int:
    settings = {name: value for name, value in pair.arguments.items() if is_setting(value)}
    given = {name: step.arguments.get(name) for name in settings}
    return sum(
        not isinstance(value, RValue) or list(value.data) != list(settings[name].data)  # type: ignore[union-attr]
        for name, value in given.items()
    )


def _is_related(pair: Pair, step: Step) -> bool:
    """Whether two calls work on the same data, going by its numbers or by its name.

    Two calls of a general function such as `table` may have nothing to do with each other.
    """
    first = next(iter(pair.call.arguments), None)
    if first is None:
        return True
    names = set(re.findall(r"[^\W\d]\w*", first.written.replace(".", "_")))
    if not names.isdisjoint(re.findall(r"\w+", step.text.partition("(")[2])):
        return True
    return not step.takes.isdisjoint(pair.takes)
