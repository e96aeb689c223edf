"""Telling a change in R's own formatting, between its versions, from a change in the analysis.

R 3.5, 4.0, 4.5 and 4.6 each round what `summary` shows in their own way. Version 4.6 also has
"NAs" for "NA's", and says more about text.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from rport.check.bounds import Rules
from rport.check.compare_values import compare, compare_text
from rport.check.older import REFERENCE_R, is_before, version_of
from rport.check.verdicts import SAME, Comparison, Verdict, not_compared, not_covered
from rport.io.values import RValue, strings

_NUMBER = re.compile(r"(?<![\w.])(-?\d{1,400}(?:\.\d+)?(?:e[+-]\d{2,3})?)(?![\w.])")
_SUMMARY_PRECISION = Decimal("1e-3")
"""A summary shows four digits of its largest number, and may round the others at that place."""
_MISSING, _MISSING_SINCE_4_6 = "NA's", "NAs"
_OF_TEXT = "Length"
"""The first entry in the summary of text, and the only one that every version has."""


def is_another_version(about: Mapping[str, str]) -> bool:
    return version_of(about, "R") not in ((), REFERENCE_R)


def compare_output(ours: str, theirs: str, about: Mapping[str, str]) -> Comparison:
    """For a call that only prints. It has R's own arguments, so it changes no result."""
    found = compare_text(ours, theirs)
    if found or not is_another_version(about):
        return found
    if _read_alike(ours, theirs):
        return _as_printed(about)
    return not_covered(f"R {about['R']} prints this otherwise than rport: {found.detail}")


def compare_print_out(ours: str, theirs: str, about: Mapping[str, str]) -> Comparison:
    """For the print-out of a value that agrees, and that the script may never have printed."""
    found = compare_text(ours, theirs)
    if found or not is_another_version(about):
        return found
    return SAME if _read_alike(ours, theirs) else not_compared(f"R {about['R']}'s print-out")


def compare_summaries(
    ours: RValue, theirs: RValue, rules: Rules, about: Mapping[str, str]
) -> Comparison | None:
    """The finding for two values that differ only as the versions' summaries do, and else None."""
    if not is_another_version(about):
        return None
    if _MISSING_SINCE_4_6 in (theirs.names or ()):
        names = strings(_MISSING if x == _MISSING_SINCE_4_6 else x for x in theirs.names or ())
        renamed = replace(theirs, attributes=theirs.attributes | {"names": names})
        if found := compare(ours, renamed, rules):
            return found
    if ours.kind != "character" or "table" not in ours.classes or ours.classes != theirs.classes:
        return None
    mine, other = _columns(ours), _columns(theirs)
    if list(mine) != list(other):
        return None
    found = _as_printed(about)
    for column in mine:
        if _read_alike(mine[column], other[column]):
            continue
        # A port has text where R 3 has read a factor.
        is_factor = _is_of_text(mine[column]) and not _is_of_text(other[column])
        if not (is_factor and is_before(about, "R", 4)):
            return None
        found &= not_compared(f"{column[1] or 'the text'}, which R 3 has as a factor")
    return found


def _as_printed(about: Mapping[str, str]) -> Comparison:
    return Comparison(Verdict.PRINTED, detail=f"R {about['R']} formats this in its own way")


def _columns(summary: RValue) -> dict[tuple[int, str], str]:
    """Each column's entries as one text, by its number and heading."""
    if len(summary.shape) != 2:
        entries = zip(summary.names or (), summary.data, strict=False)
        return {(0, ""): _joined([f"{name}:{value}" for name, value in entries])}
    height, headings = summary.shape[0], summary.attribute("dimnames").data[1].data
    return {
        (j, heading.strip()): _joined(summary.data[j * height : (j + 1) * height])
        for j, heading in enumerate(headings)
    }


def _joined(cells: Sequence[str | None]) -> str:
    entries = [cell for cell in cells if cell]
    return entries[0] if entries and _is_of_text(entries[0]) else "\n".join(entries)


def _is_of_text(entries: str) -> bool:
    return entries.partition(":")[0].strip() == _OF_TEXT


def _read_alike(ours: str, theirs: str) -> bool:
    """Whether two texts have the same words, and numbers that may be two roundings of one."""
    mine, other = (
        _NUMBER.split(text.replace(_MISSING_SINCE_4_6, _MISSING)) for text in (ours, theirs)
    )
    words = [["".join(part.split()) for part in parts[::2]] for parts in (mine, other)]
    if words[0] != words[1]:
        return False
    pairs = [(Decimal(x), Decimal(y)) for x, y in zip(mine[1::2], other[1::2], strict=True)]
    # All are rounded where the largest is, though a smaller one may then be shown with more zeros.
    fractions = [number for pair in pairs for number in pair if _last_place(number) != 1]
    largest = max(map(abs, fractions), default=Decimal(0))
    rounded_at = max([_SUMMARY_PRECISION * largest, *map(_last_place, fractions)])
    return all(abs(x - y) <= _slack(x, y, rounded_at) for x, y in pairs)


def _slack(ours: Decimal, theirs: Decimal, rounded_at: Decimal) -> Decimal:
    places = _last_place(ours), _last_place(theirs)
    if places == (1, 1):  # Only a long whole number can have been rounded. The rest are counts.
        return min(Decimal(1), _SUMMARY_PRECISION * abs(theirs))
    return max(rounded_at, *places)


def _last_place(number: Decimal) -> Decimal:
    return Decimal(10) ** int(number.as_tuple().exponent)
