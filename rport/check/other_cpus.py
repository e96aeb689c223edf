"""Recordings from a CPU whose arithmetic is not that of x86-64, whose answers rport gives.

R on Arm fuses multiplications with additions, and its long double has 128 bits on Linux and 64 on
Apple Silicon, where x86 has 80. So the same sums round otherwise. A sum of m terms is off by at
most m ε / 2 of their size on each side (Higham 2002, section 4.2), and subtracting a mean magnifies
that mean's error by the column's size over its standard deviation.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rport._core.registry import RFunction
from rport._core.types import Floats
from rport.check.bounds import EPSILON, LIBRARY_ULPS, OtherArithmetic
from rport.check.chains import changes
from rport.check.outcome import run
from rport.check.python_call import translate
from rport.check.recording import RecordedCall
from rport.io.values import NUMERIC, RValue

_X86 = ("x86_64", "i386", "i686")
NUDGES = 8
"""How often a call is made with other last bits, to find out whether it hangs on a tie."""


def is_another_cpu(about: Mapping[str, str]) -> bool:
    return not about.get("platform", "x86_64").startswith(_X86) or _sums_in_doubles(about)


def platform_as_cause(about: Mapping[str, str]) -> str:
    return f"R on {about.get('platform')} rounds otherwise than R on x86-64, which rport follows"


def arithmetic_of(call: RecordedCall, about: Mapping[str, str]) -> OtherArithmetic:
    """The bound for the call's value, which follows from its arguments."""
    tables = [table for given in call.arguments for table in _tables(given.value)]
    terms = max((side for table in tables for side in table.shape), default=1)
    of_sum = EPSILON * (LIBRARY_ULPS + terms)
    # In a wider long double a mean is as good as exact, and is rounded once.
    of_mean = of_sum if _sums_in_doubles(about) else EPSILON
    data = [table for table in tables if len(table) > 1]  # One number is a setting.
    centred = [table[:, _is_centred(table, of_sum)] for table in data]
    return OtherArithmetic(
        relative=of_sum + of_mean * max(map(_magnification, data), default=0.0),
        at_least=min(max(map(_largest, data), default=0.0), 1.0),
        zero=of_sum * max(map(_largest, centred), default=0.0),
    )


def for_single_numbers(arithmetic: OtherArithmetic, theirs: RValue) -> list[OtherArithmetic]:
    """One of a result's single numbers may be the difference of two others, as `betweenss` is."""
    parts = theirs.components() if theirs.kind == "list" else {}
    singles = {name: x.data for name, x in parts.items() if x.kind == "double" and len(x) == 1}
    if not singles or "data.frame" in theirs.classes:
        return []
    largest = _largest(np.nan_to_num(np.array(list(singles.values())), posinf=0, neginf=0))
    return [replace(arithmetic, components=tuple(singles), at_least=largest)]


def changes_when_nudged(call: RecordedCall, declared: RFunction, value: Any, seed: int) -> bool:
    """Whether the trees or partitions in `value` change with the last bits of the arguments."""
    rng = np.random.default_rng(seed)
    arguments = [replace(given, value=_nudged(given.value, rng)) for given in call.arguments]
    outcome = run(translate(replace(call, arguments=arguments), declared))
    return outcome.error is None and bool(changes(outcome.value, value))


def _sums_in_doubles(about: Mapping[str, str]) -> bool:
    is_apple_silicon = about.get("platform", "").startswith(("aarch64-apple", "arm64-apple"))
    return is_apple_silicon or about.get("sizeof.longdouble") in ("0", "8")


def _tables(value: RValue) -> Iterator[Floats]:
    """Its numbers, with NaN for those that are not finite. A vector is a table of one column."""
    left = [value]
    while left:
        part = left.pop()
        if part.kind == "list":
            left += part.data
            if "data.frame" in part.classes:
                yield np.zeros((1, len(part)))  # Sums run along its rows too.
        elif part.kind in NUMERIC and len(part):
            numbers = part.floats().reshape((part.shape[0], -1), order="F")
            yield np.where(np.isfinite(numbers), numbers, np.nan)


def _largest(table: Floats) -> float:
    return float(np.fmax.reduce(np.abs(table), axis=None, initial=0))


def _is_centred(table: Floats, error: float) -> np.ndarray:
    return np.abs(np.nansum(table / len(table), axis=0)) <= error * np.fmax.reduce(np.abs(table))


def _magnification(table: Floats) -> float:
    """The largest ratio of a column's largest value to its standard deviation."""
    varying = table[:, np.fmax.reduce(table) > np.fmin.reduce(table)]
    if not varying.size:
        return 0.0
    return float(1 / np.nanstd(varying / np.nanmax(np.abs(varying), axis=0), axis=0).min())


def _nudged(value: RValue, rng: np.random.Generator) -> RValue:
    if "data.frame" in value.classes:
        return replace(value, data=[_nudged(column, rng) for column in value.data])
    if value.kind != "double" or len(value) < 2:
        return value
    return replace(value, data=value.data * (1 + EPSILON * rng.integers(-1, 2, len(value))))
