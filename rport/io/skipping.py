"""Passing over what only R can use in an RDS file: functions, environments and the like.

A ggplot in a result holds millions of these. rdata would build them all, and lacks some types.
"""

from collections.abc import Callable

_SYMBOL, _ENVIRONMENT, _STRING, _BYTE_CODE, _POINTER, _WEAK_REFERENCE = 1, 4, 9, 21, 22, 23
_COMPACT, _REPEAT, _REPEATED, _REFERENCE = 238, 243, 244, 255
_HAS_ATTRIBUTES, _HAS_TAG = 1 << 9, 1 << 10
_PAIRS = {2, 3, 5, 6, 17}
_CODE_PAIRS = {2: 0, 6: 0, 239: 1, 240: 1}  # With the number of items that their attributes take.
_ITEM_SIZES = {7: 1, 8: 1, _STRING: 1, 10: 4, 13: 4, 14: 8, 15: 16, 24: 1}
_LISTS = {16, 19, 20}
_NAMED_ENVIRONMENTS = {247, 248, 249}
_EMPTY = {25, 241, 242, 250, 251, 252, 253, 254}

FOREIGN = {
    3: "function",
    _ENVIRONMENT: "environment",
    5: "promise",
    7: "function",
    8: "function",
    15: "complex vector",
    20: "expression",
    _BYTE_CODE: "byte code",
    _POINTER: "external pointer",
    _WEAK_REFERENCE: "weak reference",
    24: "raw vector",
    25: "S4 object",
    **dict.fromkeys((241, 242, 247, 248, 249, 250, 253), "environment"),
}

_ITEM, _CODE, _CONSTANTS = range(3)


def skip(
    flags: int,
    number: Callable[[], int],
    take: Callable[[int], bytes],
    remember: Callable[[bytes | None], None],
    count: Callable[[int], None],
) -> None:
    """Read to the end of the value that began with `flags`.

    `number` and `take` read an integer and some bytes. `remember` is told of each thing that
    later values may refer to, with its name if it is a symbol, and `count` of each list's length.
    """
    left: list[int] = []
    while True:
        kind, items = flags & 255, int(bool(flags & _HAS_ATTRIBUTES))
        if kind == _REFERENCE:
            items = 0
            if flags >> 8 == 0:
                number()
        elif kind in _PAIRS:
            items += 2 + bool(flags & _HAS_TAG)
        elif kind in _ITEM_SIZES:
            length = number()
            take(0 if kind == _STRING and length == -1 else length * _ITEM_SIZES[kind])
        elif kind in _LISTS:
            count(length := number())
            items += length
        elif kind == _SYMBOL:
            number()
            remember(take(number()))
        elif kind == _BYTE_CODE:
            number()
            left += [*[_ITEM] * items, _CONSTANTS]
            items = 1
        elif kind == _COMPACT:
            items = 3
        elif kind in (_ENVIRONMENT, *_NAMED_ENVIRONMENTS):
            remember(None)
            number()
            count(items := 4 if kind == _ENVIRONMENT else number())
        elif kind in (_POINTER, _WEAK_REFERENCE):
            remember(None)
            items += 2 * (kind == _POINTER)
        elif kind not in _EMPTY:
            raise ValueError(f"{kind} is not one of R's types")
        left += [_ITEM] * items
        while left and left[-1] != _ITEM:
            left += _inside_byte_code(left.pop(), number, count)
        if not left:
            return
        left.pop()
        flags = number()


def _inside_byte_code(
    step: int, number: Callable[[], int], count: Callable[[int], None]
) -> list[int]:
    """What follows this step, last first."""
    kind = number()
    if step == _CONSTANTS:
        count(kind)
        return [_CODE] * kind
    if kind == _BYTE_CODE:
        return [_CONSTANTS, _ITEM]
    if kind in (_REPEAT, _REPEATED):
        number()
        if kind == _REPEAT:
            return []
        kind = number()
    if kind in _CODE_PAIRS:
        return [_CODE, _CODE, _ITEM, *[_ITEM] * _CODE_PAIRS[kind]]
    return [_ITEM]
