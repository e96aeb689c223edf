"""Comparing two of R's values part by part: whether they are the same, and where first not."""

from dataclasses import replace
from itertools import zip_longest

import numpy as np

from rport._attributes import SCALING
from rport._core.allow import Absent, Axes
from rport._core.registry import allowances_of
from rport.check.bounds import Excused, Renumbered, Rules
from rport.check.compare_vectors import compare_numbers, compare_partitions, compare_texts, differs
from rport.check.match_axes import match_axes
from rport.check.verdicts import SAME, Comparison, Verdict, not_compared, not_covered, refused
from rport.io.classes import classes_for
from rport.io.decode import decode
from rport.io.encode import encode
from rport.io.values import NA_INTEGER, NULL, NUMERIC, RValue, integers, present, strings

NOT_STORED = ("other", "function")
"""The kinds of value that stand for a plot, a function or another object that is not data."""
_NO_RULES = Rules()
_MOST_COPIED = 2**16  # Beside more numbers than this, the walk through the rules costs nothing.
_ACCESSORS = ("names", "class", "rownames", "colnames", "levels")


def compare(ours: RValue, theirs: RValue, rules: Rules = _NO_RULES, path: str = "") -> Comparison:
    """Compare two values, with their names and attributes. `path` is how details call them."""
    with np.errstate(all="ignore"):
        return _compare(ours, theirs, rules, path)


def compare_text(ours: str, theirs: str) -> Comparison:
    """Compare two print-outs, character for character."""
    if ours == theirs:
        return SAME
    lines = enumerate(zip_longest(ours.split("\n"), theirs.split("\n")), 1)
    at, pair = next((at, pair) for at, pair in lines if pair[0] != pair[1])
    mine, other = ("nothing" if line is None else repr(line[:200]) for line in pair)
    return differs(f"line {at} of the print-out", mine, other)


def without_levels(value: RValue) -> RValue:
    """A factor as its text, and any other value as it is."""
    if "factor" not in value.classes:
        return value
    levels = value.attribute("levels").data
    texts = [levels[code - 1] if code > 0 else None for code in value.data.tolist()]
    return RValue("character", texts, present({"names": value.attribute("names")}))


def _compare(ours: RValue, theirs: RValue, rules: Rules, path: str) -> Comparison:
    if _is_plainly_same(ours, theirs):
        return SAME
    found = _values(ours, theirs, rules, path)
    if found.verdict is not Verdict.DIFFERENT:
        return found
    if excuses := rules.here(Excused):
        return refused(excuses[0].reason, found.difference)
    if rules.here(Renumbered) and (clusters := compare_partitions(ours, theirs, path)) is not None:
        return clusters & _shared_labels(ours, theirs, rules, path) if clusters else clusters
    return found


def _is_plainly_same(ours: RValue, theirs: RValue) -> bool:
    """Whether they are data without a class, alike to the last bit, so that no rule can matter.

    Most parts of most results are. A named list may be a result, of which the rules may say more.
    """
    kind, mine, other = ours.kind, ours.attributes, theirs.attributes
    if kind != theirs.kind or mine.keys() != other.keys() or "class" in other:
        return False
    if kind in NUMERIC:
        is_small = len(ours.data) == len(theirs.data) <= _MOST_COPIED
        is_same = is_small and ours.data.tobytes() == theirs.data.tobytes()
    elif kind == "list":
        is_same = not other and len(ours) == len(theirs)
        is_same = is_same and all(map(_is_plainly_same, ours.data, theirs.data))
    else:
        is_same = kind in ("NULL", "character") and ours.data == theirs.data
    return is_same and all(_is_plainly_same(mine[name], other[name]) for name in other)


def _values(ours: RValue, theirs: RValue, rules: Rules, path: str) -> Comparison:
    if not ours and _is_plain_na(theirs) and rules.here(Absent):
        return SAME
    if rules.labels != "all":  # The codes of a factor mean nothing without its levels.
        ours, theirs = without_levels(ours), without_levels(theirs)
    if ours.kind in NOT_STORED or theirs.kind in NOT_STORED:
        return _not_stored(ours, theirs, rules, path)
    found = SAME
    if "data.frame" in ours.classes + theirs.classes:
        for name in SCALING:
            if theirs.attribute(name) and rules.labels == "all":
                found &= _attribute(ours.attribute(name), theirs.attribute(name), name, rules, path)
        ours, theirs = _as_data_frame(ours), _as_data_frame(theirs)
    if _family(ours) != _family(theirs):
        return differs(path, _described(ours), _described(theirs))
    if _family(theirs) == "code":
        return found  # A result's call is in the language of the side that made it.
    if ours.classes == theirs.classes and is_nested(theirs):
        mine, other = (encode(decode(value).flattened()) for value in (ours, theirs))
        return _compare(mine, other, rules, path)
    if theirs.kind == "list" or "class" in theirs.attributes:
        ours, rules, matched = _under_its_class(ours, theirs, rules)
        found &= matched
    if theirs.kind == "list":
        found &= _lists(ours, theirs, rules, path)
    elif ours.shape != theirs.shape:
        return differs(path, _described(ours), _described(theirs))
    elif theirs.kind == "character":
        found &= compare_texts(ours, theirs, path)
    else:
        found &= compare_numbers(ours, theirs, rules, path)
    return found & _attributes(ours, theirs, rules, path)


def is_nested(value: RValue) -> bool:
    """Whether its class is one that R nests to any depth."""
    return bool(value.classes) and any(hasattr(cls, "flattened") for cls in classes_for(value))


def _under_its_class(
    ours: RValue, theirs: RValue, rules: Rules
) -> tuple[RValue, Rules, Comparison]:
    """Add what the class of R's value allows, and match its axes if it has any."""
    declared = allowances_of(next(iter(classes_for(theirs)), None))
    allowances = [allowed for allowed in declared if allowed.cause not in rules.void]
    found = SAME
    for axes in allowances.copy():
        if isinstance(axes, Axes) and ours.kind == "list":
            match = match_axes(axes, ours, theirs, theirs, rules.least_noise)
            ours, found = match.ours, found & match.found
            allowances += match.bounds
    return ours, rules.adding(allowances, theirs), found


def _not_stored(ours: RValue, theirs: RValue, rules: Rules, path: str) -> Comparison:
    """A plot or a function cannot go from one language to the other, but both must have one."""
    kinds = {ours.kind, theirs.kind}
    if path and (kinds <= set(NOT_STORED) or (rules.from_files and "NULL" in kinds)):
        return not_compared(path)
    if "NULL" in kinds or theirs.kind not in NOT_STORED:
        return differs(path, _described(ours), _described(theirs))
    return not_covered(f"{path or 'value'}: R has a plot or code, which cannot be compared")


def _family(value: RValue) -> str:
    """Whole numbers are the same as integers or as doubles: Python's types differ from R's."""
    if value.kind in ("integer", "double") or _is_plain_na(value):
        return "numeric"
    return "code" if value.kind in ("call", "formula") else value.kind


def _is_plain_na(value: RValue) -> bool:
    """R's plain NA is logical, where Python has a NaN."""
    return value.kind == "logical" and bool((value.data == NA_INTEGER).all())


def _lists(ours: RValue, theirs: RValue, rules: Rules, path: str) -> Comparison:
    if ours.names != theirs.names and ours.names and theirs.names and rules.labels != "none":
        return _lists_by_name(ours, theirs, rules, path)
    if len(ours) != len(theirs):
        return differs(path, _described(ours), _described(theirs))
    if bool(ours.names) != bool(theirs.names) and rules.labels == "all":
        return _attribute(ours.attribute("names"), theirs.attribute("names"), "names", rules, path)
    found = SAME
    for at, pair in enumerate(zip(ours.data, theirs.data, strict=True)):
        if _is_plainly_same(*pair):
            continue
        name = theirs.names[at] if theirs.names else None
        place = _component(path, name) if name else f"{path or 'value'}[[{at + 1}]]"
        found &= _compare(*pair, rules.inside(name), place)
    return found


def _lists_by_name(ours: RValue, theirs: RValue, rules: Rules, path: str) -> Comparison:
    """Lists with other names differ, unless each component that one side lacks is accounted for."""
    mine, other = ours.components(), theirs.components()
    pictures = [name for name in other if name not in mine and rules.inside(name).here(Absent)]
    unshared = mine.keys() ^ other.keys()
    if not unshared or not all(
        name in pictures or rules.inside(name).here(Excused) for name in unshared
    ):
        listed = (", ".join(map(str, value.names or ()))[:300] for value in (ours, theirs))
        return differs(f"names({path or 'value'})", *listed)
    found = SAME
    for name in other | mine:
        place, pair = _component(path, name), (mine.get(name, NULL), other.get(name, NULL))
        found &= (
            not_compared(place) if name in pictures else _compare(*pair, rules.inside(name), place)
        )
    return found


def _component(path: str, name: str) -> str:
    return f"{path}${name}" if path else name


def _attributes(ours: RValue, theirs: RValue, rules: Rules, path: str) -> Comparison:
    if rules.labels == "none" or not (ours.attributes or theirs.attributes):
        return SAME
    found = SAME
    mine, other = _telling(ours), _telling(theirs)
    for name in other | mine:
        if rules.labels == "all" or (name in mine and name in other):
            found &= _attribute(mine.get(name, NULL), other.get(name, NULL), name, rules, path)
    return found


def _attribute(ours: RValue, theirs: RValue, name: str, rules: Rules, path: str) -> Comparison:
    if _is_plainly_same(ours, theirs):
        return SAME
    owner = path or "value"
    place = f"{name}({owner})" if name in _ACCESSORS else f'attr({owner}, "{name}")'
    return _compare(ours, theirs, rules.for_attribute(name), place)


def _shared_labels(ours: RValue, theirs: RValue, rules: Rules, path: str) -> Comparison:
    """The attributes of two partitions, but for those that only say how the labels are stored."""
    mine, other = (
        replace(value, attributes=value.attributes | {"levels": NULL, "class": NULL})
        for value in (ours, theirs)
    )
    return _attributes(mine, other, rules, path)


def _telling(value: RValue) -> dict[str, RValue]:
    """The attributes, in a form in which those that say the same are equal."""
    attributes = dict(value.attributes)
    attributes.pop("dim", None)  # Compared as the shape.
    if value.kind == "list":
        attributes.pop("names", None)  # Compared with the components.
    dimnames = attributes.pop("dimnames", NULL)
    axes = ("rownames", "colnames", *(f"dimnames {k + 1}" for k in range(2, len(dimnames))))
    attributes |= zip(("names",) if len(dimnames) == 1 else axes, dimnames.data, strict=False)
    if "table" in value.classes and any(dimnames.names or ()):
        attributes["dnn"] = dimnames.attribute("names")
    if value.classes in (("omit",), ("exclude",)):  # The rows that a formula left out.
        del attributes["class"]
    if "Labels" in attributes:
        attributes["Labels"] = _as_labels(attributes["Labels"])
    return present({name: attribute for name, attribute in attributes.items() if len(attribute)})


def _as_labels(value: RValue) -> RValue:
    return strings(map(str, value.data)) if value.kind == "integer" else strings(value.data)


def _as_data_frame(value: RValue) -> RValue:
    """pandas has one kind of table for R's matrices, data frames and tibbles."""
    if "data.frame" in value.classes:
        rows = value.attribute("row.names")
        if rows.kind == "integer" and len(rows) == 2 and rows.data[0] == NA_INTEGER:
            rows = integers(np.arange(1, rows.data[1] + 1))  # None, if they are automatic.
        attributes = {"names": value.attribute("names"), "rownames": _as_labels(rows)}
        return RValue("list", value.data, attributes)
    if len(value.shape) != 2 or value.kind not in (*NUMERIC, "character"):
        return value
    n, p = value.shape
    rows, names = value.attribute("dimnames").data or (NULL, NULL)
    columns = [RValue(value.kind, value.data[j * n : (j + 1) * n]) for j in range(p)]
    names = names or strings(f"V{j + 1}" for j in range(p))
    return RValue("list", columns, {"names": names, "rownames": rows})


def _described(value: RValue) -> str:
    if not value:
        return "none"
    if value.kind in NOT_STORED:
        return "a plot, a function or another object that is not data"
    if len(value.shape) > 1:
        return f"a {' x '.join(map(str, value.shape))} {value.kind} array"
    if value.kind == "character" and 0 < len(value) <= 3:
        return ", ".join(map(repr, value.data))
    if value.kind == "list":
        return f"a list of {len(value)}"
    return f"{len(value)} of type {value.kind}"
