"""Why the port's call has another result than R's."""

import json
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from rport.check.port.pairing import Pair, is_setting
from rport.check.port.run import Step, Stored
from rport.check.port.values import (
    column_names,
    columns_of,
    is_table,
    row_count,
    row_names,
    similar,
)
from rport.check.recording import Event, EventKind
from rport.check.verdicts import Verdict, short_list
from rport.io.values import NA_INTEGER, NUMERIC, RValue

NOT_GIVEN = "not given"


class Kind(Enum):
    SETTING = auto()
    """An argument that is one value. No earlier difference is likely to have caused that."""
    DATA = auto()
    GENERATOR = auto()
    UNSEEDED_R = auto()
    LAST_BITS = auto()
    RESULT = auto()
    """The two calls are alike, and rport itself leaves R."""


class Cause(NamedTuple):
    kind: Kind
    text: str
    argument: str = ""


def cause_of(pair: Pair, events: Sequence[Event]) -> Cause:
    """Data come before settings, since other data may call for other settings."""
    assert pair.step is not None
    shared = [name for name in pair.arguments if name in pair.step.arguments]
    data = {
        name: (pair.step.arguments[name], pair.arguments[name])
        for name in shared
        if not (is_setting(pair.step.arguments[name]) and is_setting(pair.arguments[name]))
    }
    found = {name: similar(*sides, name) for name, sides in data.items()}
    for name, comparison in found.items():
        if comparison.verdict is Verdict.DIFFERENT:
            return Cause(Kind.DATA, data_difference(name, *data[name]), name)
    if settings := other_settings(pair):
        return Cause(Kind.SETTING, "; ".join(settings))
    if pair.call.unseeded:
        text = "R sets no seed before this call, so no port can reproduce its result"
        return Cause(Kind.UNSEEDED_R, text)
    if is_in_another_state(pair):
        return Cause(Kind.GENERATOR, f"the generator is in another state: {_why(pair, events)}")
    for name, comparison in found.items():
        if comparison.difference:
            size = f"{comparison.difference:.1e}"
            text = (
                f"`{name}` differs from R's in its last bits, by {size}, and a tie falls otherwise"
            )
            return Cause(Kind.LAST_BITS, text, name)
    return Cause(Kind.RESULT, "the arguments are R's, so `rport check` says more on this call")


def other_settings(pair: Pair) -> list[str]:
    """A sentence for each argument of one value that is not R's."""
    assert pair.step is not None
    if not pair.arguments:
        return []
    sentences: list[str] = []
    abbreviated: list[str] = []
    for name in pair.arguments | pair.step.arguments:
        ours, theirs = (
            _setting(given.get(name)) for given in (pair.step.arguments, pair.arguments)
        )
        if None not in (ours, theirs) and ours != theirs and name not in pair.declared.fixed:
            # "ave" is "average", but "ward.D" is not "ward.D2": name those only as a last resort.
            is_prefix = str(ours).startswith(str(theirs)) or str(theirs).startswith(str(ours))
            is_text = is_prefix and str(ours)[:1].isalpha()
            (abbreviated if is_text else sentences).append(
                f"`{name}` is {ours}, and R's is {theirs}"
            )
    return sentences or ([] if pair.found else abbreviated)


def is_in_another_state(pair: Pair) -> bool:
    before, step = pair.call.before, pair.step
    if before is None or step is None or step.before is None or pair.call.after is None:
        return False
    has_drawn = not np.array_equal(before.data, pair.call.after.data)
    return has_drawn and not np.array_equal(before.data, step.before)


def data_difference(name: str, ours: Stored, theirs: Stored) -> str:
    """The plainest way in which two tables or vectors differ."""
    detail = similar(ours, theirs, name).detail
    if not (isinstance(ours, RValue) and isinstance(theirs, RValue)):
        return detail
    if is_setting(ours) != is_setting(theirs):
        mine, other = (_setting(value) or "data" for value in (ours, theirs))
        return f"`{name}` is {mine}, and R's is {other}"
    if is_table(ours) and is_table(theirs):
        shapes = [(row_count(table), len(columns_of(table))) for table in (ours, theirs)]
        if shapes[0] == shapes[1][::-1] != shapes[1]:
            return f"`{name}` is {shapes[0][0]:,} x {shapes[0][1]:,}, and R's is its transpose"
        if shapes[0][0] != shapes[1][0]:
            return f"`{name}` has {shapes[0][0]:,} rows, and R's has {shapes[1][0]:,}"
        if columns := _other_columns(name, ours, theirs):
            return columns
    elif "list" not in (ours.kind, theirs.kind) and len(ours) != len(theirs):
        return f"`{name}` has {len(ours):,} values, and R's has {len(theirs):,}"
    if has_other_row_order(ours, theirs):
        return f"`{name}` has R's rows in another order"
    return f"`{name}` has other values than R's{_factor(ours, theirs)}. First, {detail}"


def has_other_row_order(ours: RValue, theirs: RValue) -> bool:
    mine, other = row_names(ours), row_names(theirs)
    return mine != other and len(mine) == len(other) and set(mine) == set(other)


def _other_columns(name: str, ours: RValue, theirs: RValue) -> str:
    mine, other = column_names(ours), column_names(theirs)
    counts = len(columns_of(ours)), len(columns_of(theirs))
    only_ours, only_rs = [x for x in mine if x not in other], [x for x in other if x not in mine]
    are_related = len(only_ours) < len(mine)
    listed = [
        f"; only {side} has {short_list(names)}"
        for side, names in (("the port", only_ours), ("R", only_rs))
        if names and are_related
    ]
    if counts[0] != counts[1]:
        return f"`{name}` has {counts[0]:,} columns, and R's has {counts[1]:,}{''.join(listed)}"
    if are_related and mine != other:
        how = (
            f"other columns than R's{''.join(listed)}" if listed else "R's columns in another order"
        )
        return f"`{name}` has {how}"
    return ""


def _factor(ours: RValue, theirs: RValue) -> str:
    """A common factor gives away a standard deviation with n in place of n - 1, or another unit."""
    sides = [
        np.concatenate([column.floats() for column in columns])
        for columns in (columns_of(x) if is_table(x) else [x] for x in (ours, theirs))
        if columns and all(column.kind in NUMERIC for column in columns)
    ]
    if len(sides) < 2 or sides[0].shape != sides[1].shape:
        return ""
    with np.errstate(all="ignore"):
        factor = np.nansum(sides[0] * sides[1]) / np.nansum(sides[1] ** 2)
        is_common = np.allclose(sides[0], factor * sides[1], rtol=1e-7, equal_nan=True)
    return f": all are {factor:.6g} times R's" if is_common and abs(factor - 1) > 1e-7 else ""


def _setting(value: Stored | None) -> str | None:
    """One value as text, or None for data."""
    if value is None:
        return NOT_GIVEN
    if not isinstance(value, RValue) or not is_setting(value):
        return None
    if not len(value):
        return "None"
    only = value.data[0]
    if value.kind == "logical":
        return "NA" if only == NA_INTEGER else str(bool(only))
    if value.kind in NUMERIC:
        return f"{float(value.floats()[0]):.12g}"
    return json.dumps(str(only), ensure_ascii=False)[1:-1]


def _why(pair: Pair, events: Sequence[Event]) -> str:
    step, before = pair.step, pair.call.before
    assert step is not None and before is not None  # noqa: PT018
    earlier = [event for event in events if event.position < pair.number]
    seeds = [event for event in earlier if event.kind is EventKind.SEED]
    in_r = f"R has {seeds[-1].detail or seeds[-1].text} at line {seeds[-1].place}" if seeds else ""
    if step.before[0] != before.data[0]:
        ours = [_seeded(step.seed)] if step.seed else []
        return "; ".join(["the two sides have different samplers: see `r.RNGversion`", *ours])
    if step.seed is None:
        return "; ".join(filter(None, ["the port sets no seed with `r.set_seed`", in_r]))
    since = earlier[earlier.index(seeds[-1]) :] if seeds else earlier
    draws = [event for event in since if event.kind is EventKind.DRAW]
    drawn = f"R also draws in {draws[0].text} at line {draws[0].place}" if draws else ""
    fallback = "with equal seeds, one side has drawn more since then"
    return "; ".join(filter(None, [_seeded(step.seed), in_r, drawn or fallback]))


def _seeded(seed: Step) -> str:
    return f"the port has {seed.text} at line {seed.place}"
