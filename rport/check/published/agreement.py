"""How a result's values stand to a block of the same shape, at the printed precision."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from rport.check.published.layout import Paragraph
from rport.check.published.reading import Value
from rport.check.verdicts import Verdict

# R drops trailing zeros, so a port's "2" is exactly 2. With this many digits, it was rounded.
_LEAST_ROUNDED_DIGITS = 4


def agree(ours: Value, theirs: Value, *, any_sign: bool = False) -> bool:
    """Whether one number could have been printed in both ways."""
    if ours.number is None or theirs.number is None:
        return ours.text == theirs.text
    gap = abs(ours.number) - abs(theirs.number) if any_sign else ours.number - theirs.number
    was_rounded = _digits(ours) >= _LEAST_ROUNDED_DIGITS
    our_unit = _unit(ours.number) if was_rounded else min(_unit(ours.number), _unit(theirs.number))
    return 2 * abs(gap) < our_unit + _unit(theirs.number)


def verdict_on(ours: Sequence[Paragraph], theirs: Sequence[Paragraph]) -> Verdict:
    """The worst verdict on a paragraph."""
    worst = Verdict.PRINTED
    for mine, other in zip(ours, theirs, strict=True):
        if all(map(_rows_agree, mine, other)):
            continue
        if _is_mirrored(mine, other):
            worst = max(worst, Verdict.SIGN, key=lambda verdict: verdict.rank)
        elif _is_renumbered(mine, other):
            worst = Verdict.NUMBERING
        else:
            return Verdict.DIFFERENT
    return worst


def paired(ours: Sequence[Paragraph], theirs: Sequence[Paragraph]) -> Iterator[tuple[Value, Value]]:
    return zip(_flat(ours), _flat(theirs), strict=True)


def shared_digits(pairs: Iterable[tuple[Value, Value]]) -> int:
    """The significant digits that agree, but for signs: evidence that a match is no accident."""
    return sum(min(map(_digits, pair)) for pair in pairs if agree(*pair, any_sign=True))


def _flat(paragraphs: Sequence[Paragraph]) -> Iterator[Value]:
    return (value for paragraph in paragraphs for row in paragraph for value in row)


def _digits(value: Value) -> int:
    if value.number is None:
        return len(value.text.strip('"')) if value.text.startswith('"') else 1
    return len(value.number.as_tuple().digits)


def _unit(number: Decimal) -> Decimal:
    """One in the last digit that was printed."""
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def _rows_agree(ours: Sequence[Value], theirs: Sequence[Value]) -> bool:
    return len(ours) == len(theirs) and all(map(agree, ours, theirs))


def _is_mirrored(ours: Paragraph, theirs: Paragraph) -> bool:
    """Whether each column agrees as it is or with all its signs changed. A vector is a column."""
    if not all(agree(*pair, any_sign=True) for pair in paired([ours], [theirs])):
        return False
    is_vector = len(ours) == 1 and not ours[0][0].after_word
    changes: dict[int, set[bool]] = {}
    for mine, other in zip(ours, theirs, strict=True):
        for column, (our_value, their_value) in enumerate(
            zip(mine[::-1], other[::-1], strict=True)
        ):
            if our_value.number and their_value.number:
                is_changed = (our_value.number < 0) != (their_value.number < 0)
                changes.setdefault(0 if is_vector else column, set()).add(is_changed)
    return all(len(found) == 1 for found in changes.values())


def _is_renumbered(ours: Paragraph, theirs: Paragraph) -> bool:
    """Whether they are labels of one partition, or one table in another order of its clusters."""
    if all(
        _rows_agree(*rows) or _is_same_partition(*rows) for rows in zip(ours, theirs, strict=True)
    ):
        return True
    bodies = _body(ours), _body(theirs)
    transposed = [[list(column) for column in zip(*body, strict=False)] for body in bodies]
    return _have_same_rows(*bodies) and _have_same_rows(*transposed)


def _is_same_partition(ours: Sequence[Value], theirs: Sequence[Value]) -> bool:
    if not all(value.text.isdecimal() for value in (*ours, *theirs)):
        return False
    labels = [{int(value.text) for value in row} for row in (ours, theirs)]
    pairs = {(mine.text, other.text) for mine, other in zip(ours, theirs, strict=True)}
    are_cluster_numbers = all(min(x) <= 1 and max(x) - min(x) < len(x) for x in labels)
    return are_cluster_numbers and len(pairs) == len(labels[0]) == len(labels[1]) < len(ours)


def _body(table: Paragraph) -> Paragraph:
    """A table without a heading of cluster numbers, and without a first column of them."""
    rows = table[1:] if len(table) > 1 and _counts_up(table[0]) else table
    has_labels = len(rows) > 1 and _counts_up([row[0] for row in rows])
    return [row[1:] for row in rows] if has_labels else rows


def _counts_up(values: Sequence[Value]) -> bool:
    return all(value.text == str(number) for number, value in enumerate(values, 1))


def _have_same_rows(ours: Paragraph, theirs: Paragraph) -> bool:
    """In any order of the rows, and of the values in each."""

    def size(value: Value) -> tuple[Decimal, str]:
        return (Decimal(0), value.text) if value.number is None else (value.number, "")

    def in_order(table: Paragraph) -> Paragraph:
        rows = [sorted(row, key=size) for row in table]
        return sorted(rows, key=lambda row: list(map(size, row)))

    return len(ours) == len(theirs) and all(map(_rows_agree, in_order(ours), in_order(theirs)))
