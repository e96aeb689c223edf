"""Reading the items of R's serialization, within the stated limits.

R's values can be nested far deeper than Python may recurse. So each method that needs an item
yields the step that reads it, and `Parser.read` keeps the unfinished steps on a list of its own.
"""

from collections import defaultdict, deque
from collections.abc import Generator
from typing import Any, TypeAlias

import numpy as np

from rport._core.memory import require_memory
from rport.io import limits
from rport.io import stream_format as stream
from rport.io.compact import expand
from rport.io.language import with_text
from rport.io.soundness import require_sound
from rport.io.sources import AsciiSource, BinarySource
from rport.io.stream_format import Type
from rport.io.values import NULL, Inside, RValue, UnreadableError

Steps: TypeAlias = Generator[Any, RValue, RValue]
_Function: TypeAlias = tuple[memoryview, int, RValue]
"""Its bytes, the number of objects in it, and its value."""

_ATOMIC_KINDS = {int(code): kind for kind, code in stream.VECTOR_TYPES.items() if kind != "list"}
_ITEM_BYTES = {kind: np.dtype(dtype).itemsize for kind, dtype in stream.DTYPES.items()}
_DESCRIPTIONS = {
    **dict.fromkeys([*stream.FIXED_ENVIRONMENTS, *stream.NAMED_ENVIRONMENTS], "environment"),
    **dict.fromkeys([Type.CLOSURE, Type.SPECIAL, Type.BUILTIN], "function"),
    Type.OBJECT: "S4 object",
    Type.COMPACT: "vector in a package's own form",
}
_CELLS_IN_BYTECODE = {
    Type.PAIRLIST: Type.PAIRLIST,
    Type.CALL: Type.CALL,
    Type.PAIRLIST_WITH_ATTRIBUTES: Type.PAIRLIST,
    Type.CALL_WITH_ATTRIBUTES: Type.CALL,
}
_ITEMS_IN_CELL = {int(code): 1 + (code != plain) for code, plain in _CELLS_IN_BYTECODE.items()}
# Plain integers are quicker to look up and compare than members of an enumeration.
_NULL, _REFERENCE = int(Type.NULL), int(Type.REFERENCE)
_LIST, _PAIRLIST = int(Type.LIST), int(Type.PAIRLIST)
_NAMED_CELL = Type.PAIRLIST | stream.HAS_TAG
_BYTECODE, _REPEAT, _REPEATED = int(Type.BYTECODE), int(Type.REPEAT), int(Type.REPEATED)
# A recording holds code and other objects as one string with such a class.
_MARKS = {(f"rport_{kind}",): kind for kind in ("call", "formula", "function", "other")}
# And a deeply nested list as its nodes, parents first, each with NULL in its children's places.
_NESTED_MARK = ("rport_nested",)
_BYTES_PER_STRING = 64
_BYTES_PER_OBJECT = 400
_SHORT_STRING = 256
_MANY_STRINGS = 512
_START_OF_FUNCTION = 256  # Bytes by which a function is looked up among the earlier ones.
_MOST_ALIKE = 16
_ALWAYS_ROOM = 1000  # So few bytes or items are not worth asking for.


class Parser:
    """Checks each size that the stream claims before it is used.

    With `as_stored`, what the recorder has marked as code or as a nested list is left as it is.
    """

    def __init__(
        self, source: BinarySource | AsciiSource, encoding: str, *, as_stored: bool = False
    ) -> None:
        self._as_stored = as_stored
        self.source = source
        self.encoding = encoding
        self.undecodable: str | None = None
        """The first string whose bytes are not valid in its encoding."""
        self._references: list[RValue] = []
        self._functions: dict[tuple[int, bytes], deque[_Function]] = defaultdict(
            lambda: deque(maxlen=_MOST_ALIKE)
        )
        self._bytes = self._objects = self._strings = 0

    def read(self) -> RValue:
        self._references.clear()
        self._functions.clear()
        unfinished: list[Steps] = []
        step = self._item()
        while True:
            if isinstance(step, RValue):
                if not unfinished:
                    return with_text(step)
                answer: Any = step
            else:
                unfinished.append(step)
                answer = None
                if len(unfinished) > limits.MAX_LINKS:
                    raise UnreadableError(f"is nested past the limit of {limits.MAX_LINKS:,} links")
            try:
                step = unfinished[-1].send(answer)
            except StopIteration as finished:
                unfinished.pop()
                step = finished.value

    def spend(self, size: int) -> None:
        self._bytes += size
        if size < 0 or self._bytes > limits.MAX_BYTES:  # R marks the longest vectors with -1.
            raise UnreadableError(f"is past the limit of {limits.MAX_BYTES >> 30} GiB of data")
        if size > _ALWAYS_ROOM:
            _require_room(2 * size)

    def spend_strings(self, count: int) -> None:
        self.spend(4 * count)
        self._strings += count
        if self._strings > limits.MAX_STRINGS:
            raise _too_many(limits.MAX_STRINGS, "strings")
        if count > _ALWAYS_ROOM:
            _require_room(_BYTES_PER_STRING * count)

    def _item(self, flags: int | None = None) -> RValue | Steps:
        """The next value if it holds no others, or else the steps that read it."""
        flags = self.source.integer() if flags is None else flags
        code = flags & stream.TYPE_MASK
        self._objects += 1
        if self._objects > limits.MAX_OBJECTS:
            raise _too_many(limits.MAX_OBJECTS, "objects")
        if code == _NULL:
            return NULL
        if code == _REFERENCE:
            return self._referenced(flags >> stream.REFERENCE_SHIFT or self.source.integer())
        if kind := _ATOMIC_KINDS.get(code):
            vector = self._vector(kind)
            return self._finished(vector, flags) if flags & stream.HAS_ATTRIBUTES else vector
        if code == _LIST:
            return self._list(flags)
        if code == Type.SYMBOL:
            self._references.append(symbol := _new(code, names=self._texts(1)))
            return symbol
        if code in stream.CONSTANTS:
            return _new(code)
        if code in stream.NAMED_ENVIRONMENTS:
            self.source.integer()
            self._references.append(named := _new(code, names=self._vector("character").data))
            return named
        if code in stream.CHAINS:
            return self._chain(flags)
        return self._function(flags) if code == Type.CLOSURE else self._composite(flags)

    def _referenced(self, number: int) -> RValue:
        if not 1 <= number <= len(self._references):
            raise ValueError("a value refers to one that is not there")
        found = self._references[number - 1]
        if found.kind == "call":  # A name is stored once, however often it is used.
            self.spend(len(_name(found)))
        return found

    def _vector(self, kind: str) -> RValue:
        length = self.source.integer()
        if kind == "character":
            return RValue(kind, self._texts(length))
        self.spend(length * _ITEM_BYTES[kind])
        return RValue(kind, self.source.array(stream.DTYPES[kind], length))

    def _texts(self, count: int) -> list[Any]:
        self.spend_strings(count)
        if count < _MANY_STRINGS or not isinstance(self.source, BinarySource):
            return self._one_by_one(count)
        found: list[Any] = []
        is_native_utf8 = self.encoding.lower() == "utf-8"
        while left := count - len(found):
            texts, size = self.source.plain_strings(left, is_native_utf8)
            self.spend(size)
            found += texts
            if len(texts) < _MANY_STRINGS:  # Another encoding, long strings, or the block's end.
                found += self._one_by_one(min(left - len(texts), 4 * _MANY_STRINGS))
        return found

    def _one_by_one(self, count: int) -> list[Any]:
        head, text = self.source.two_integers, self.source.text
        string, type_mask, is_ascii = int(Type.STRING), stream.TYPE_MASK, stream.ASCII
        found: list[str | None] = []
        short_bytes = 0
        for _ in range(count):
            flags, length = head()
            if flags & type_mask != string:
                raise ValueError("a character vector holds something other than strings")
            if 0 <= length <= _SHORT_STRING and short_bytes < limits.MAX_BYTES:
                short_bytes += length
            elif length == stream.NA_LENGTH:
                found.append(None)
                continue
            else:
                self.spend(short_bytes)
                self.spend(length)
                short_bytes = 0
            raw = text(length)
            found.append(raw.decode() if flags & is_ascii else self._decoded(raw, flags))
        self._bytes += short_bytes
        return found

    def _decoded(self, raw: bytes, flags: int) -> str:
        encoding = "utf-8" if flags & stream.UTF8 else self.encoding
        if flags & stream.LATIN1:
            encoding = "cp1252"  # R reads "latin1" so.
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            escaped = raw.decode(encoding, "backslashreplace")
            self.undecodable = self.undecodable or escaped
            return escaped

    def _finished(self, value: RValue, flags: int) -> Steps:
        """`value` with the attributes that follow it."""
        if flags & stream.HAS_ATTRIBUTES:
            yield from self._attributes(value)
        value.is_s4 = bool(flags & stream.IS_S4)
        if self._as_stored or "class" not in value.attributes:
            return value
        if value.kind == "character" and len(value) == 1 and value.classes in _MARKS:
            turns = {name: x for name, x in value.attributes.items() if name == "turns"}
            return RValue(_MARKS[value.classes], value.data, turns)
        if value.kind == "list" and value.classes == _NESTED_MARK:
            return _nested(value.data)
        return value

    def _attributes(self, value: RValue) -> Generator[Any, RValue, None]:
        """A pairlist, as `_chain` reads one, but with no value made of it."""
        flags = self.source.integer()
        while flags == _NAMED_CELL:
            tag = self._item()
            name = _name(tag if isinstance(tag, RValue) else (yield tag))
            part = self._item()
            value.attributes[name] = with_text(part if isinstance(part, RValue) else (yield part))
            flags = self.source.integer()
        if flags != _NULL:
            rest = yield self._item(flags)
            value.attributes |= {name: with_text(part) for name, part in rest.pairs()}
        require_sound(value)

    def _list(self, flags: int) -> Steps:
        return (yield from self._finished(RValue("list", (yield from self._elements())), flags))

    def _chain(self, flags: int) -> Steps:
        """A pairlist or a call. Its cells are gathered in a loop, since there can be millions."""
        inside = Inside(Type(flags & stream.TYPE_MASK))
        value = _holding(inside)
        if flags & stream.HAS_ATTRIBUTES:
            _set_attributes(value, (yield self._item()))
        while True:
            inside.names.append(_name((yield self._item())) if flags & stream.HAS_TAG else "")
            inside.levels.append(flags >> stream.LEVELS_SHIFT)
            inside.parts.append((yield self._item()))
            flags = self.source.integer()
            if flags & (stream.TYPE_MASK | stream.HAS_ATTRIBUTES) != Type.PAIRLIST:
                inside.rest = yield self._item(flags)
                return value

    def _composite(self, flags: int) -> Steps:
        code = flags & stream.TYPE_MASK
        value = _new(code)
        assert value.inside is not None
        parts = value.inside.parts
        match code:
            case Type.CLOSURE | Type.PROMISE:
                yield from self._finished(value, flags)
                parts.append((yield self._item()) if flags & stream.HAS_TAG else NULL)
                parts += [(yield self._item()), (yield self._item())]
                return value
            case Type.ENVIRONMENT:
                self._references.append(value)
                value.inside.levels.append(self.source.integer())
                parts += [(yield self._item()), (yield self._item()), (yield self._item())]
                _set_attributes(value, (yield self._item()))
                return value
            case Type.COMPACT:
                parts += [(yield self._item()), (yield self._item()), (yield self._item())]
                if vector := expand(parts[0], parts[1], self.spend, self.spend_strings):
                    _set_attributes(vector, parts[2])
                    vector.is_s4 = bool(flags & stream.IS_S4)
                return vector or value
            case Type.EXPRESSION:
                parts += yield from self._elements()
            case Type.EXTERNAL_POINTER:
                self._references.append(value)
                parts += [(yield self._item()), (yield self._item())]
            case Type.WEAK_REFERENCE:
                self._references.append(value)
            case Type.SPECIAL | Type.BUILTIN:
                self.spend(length := self.source.integer())
                value.inside.names.append(self.source.text(length).decode())
            case Type.BYTECODE:
                parts.append((yield self._bytecode()))
            case Type.OBJECT:
                pass
            case _:
                raise ValueError(f"{code} is not the type of a value")
        return (yield from self._finished(value, flags))

    def _elements(self) -> Generator[Any, RValue, list[RValue]]:
        length = self.source.integer()
        self.spend(4 * length)
        if self._objects + length > limits.MAX_OBJECTS:
            raise _too_many(limits.MAX_OBJECTS, "objects")
        if length > _ALWAYS_ROOM:
            _require_room(_BYTES_PER_OBJECT * length)
        elements = []
        for _ in range(length):
            part = self._item()
            elements.append(with_text(part if isinstance(part, RValue) else (yield part)))
        return elements

    def _function(self, flags: int) -> RValue | Steps:
        """R stores a function again wherever it is used, which in a ggplot is hundreds of times.

        So one that has the bytes of an earlier one is not parsed again.
        """
        if not isinstance(self.source, BinarySource):
            return self._composite(flags)
        block, at = self.source.ahead()
        alike = self._functions[flags, block[at : at + _START_OF_FUNCTION]]
        for stored, objects, function in alike:
            if block.startswith(stored, at):
                self.spend(len(self.source.text(len(stored))))
                self._objects += objects
                return function
        return self._new_function(flags, memoryview(block)[at:], self.source, alike)

    def _new_function(
        self, flags: int, ahead: memoryview, source: BinarySource, alike: deque[_Function]
    ) -> Steps:
        start, objects, references = source.position(), self._objects, len(self._references)
        function = yield self._composite(flags)
        size = source.position() - start
        # The same bytes would make a new environment, if these made one.
        if size <= len(ahead) and references == len(self._references):
            alike.append((ahead[:size], self._objects - objects, function))
        return function

    def _bytecode(self) -> Steps:
        """The code that was compiled, which is the first constant. R compiles it again."""
        repeated: dict[int, RValue] = {}
        self.source.integer()  # How many of its calls are repeated.
        yield self._item()
        count = self.source.integer()
        source = (yield self._constant(repeated, self.source.integer())) if count > 0 else NULL
        yield self._pass_over(count - 1)
        return source

    def _pass_over(self, constants: int) -> Steps:
        """Read past constants that are not kept, which are most of a file that holds a ggplot.

        A count of what is still to come is all that this needs. An item that a later one may refer
        to, such as a symbol, is read as usual.
        """
        integer = self.source.integer
        items = 0
        while items or constants > 0:
            self._bytes += 4
            if self._bytes > limits.MAX_BYTES:
                self.spend(0)
            flags = integer()
            if not items:
                constants -= 1
                if flags == _REPEATED:
                    _, flags = self.source.two_integers()
                if flags in _ITEMS_IN_CELL:
                    items, constants = _ITEMS_IN_CELL[flags], constants + 2
                elif flags == _REPEAT:
                    integer()
                elif flags == _BYTECODE:
                    yield self._item()
                    constants += max(integer(), 0)
                else:
                    items = 1
                continue
            items -= 1
            code = flags & stream.TYPE_MASK
            if code == _NULL or (code == _REFERENCE and flags >> stream.REFERENCE_SHIFT):
                continue
            has_attributes = bool(flags & stream.HAS_ATTRIBUTES)
            if code in stream.CHAINS:
                items += 2 + has_attributes + bool(flags & stream.HAS_TAG)
            elif code in _ATOMIC_KINDS:
                self._vector(_ATOMIC_KINDS[code])
                items += has_attributes
            else:
                yield self._item(flags)
        return NULL

    def _constant(self, repeated: dict[int, RValue], code: int) -> RValue | Steps:
        self.spend(4)
        if code == _BYTECODE:
            raise ValueError("compiled code does not start with its source")
        if code == _REPEAT:
            return repeated[self.source.integer()]
        number = None
        if code == _REPEATED:
            number, code = self.source.two_integers()
        return self._cells(repeated, code, number) if code in _CELLS_IN_BYTECODE else self._item()

    def _cells(self, repeated: dict[int, RValue], code: int, number: int | None) -> Steps:
        """A call or pairlist in compiled code. Plain cells join the first, as in `_chain`."""
        integer = self.source.integer
        inside = Inside(_CELLS_IN_BYTECODE[code])  # type: ignore[index]
        value = _holding(inside)
        if code != inside.type:
            _set_attributes(value, (yield self._item()))
        while True:
            tag = yield self._item()
            inside.names.append(_name(tag) if tag else "")
            inside.levels.append(0)
            inside.parts.append((yield self._constant(repeated, integer())))
            if (code := integer()) != _PAIRLIST:
                break
        inside.rest = yield self._constant(repeated, code)
        if number is not None:
            repeated[number] = value
        return value


def _new(code: int, **held: Any) -> RValue:
    return _holding(Inside(Type(code), **held))


def _holding(inside: Inside) -> RValue:
    if inside.type in (Type.CALL, Type.SYMBOL, Type.MISSING_ARGUMENT):
        return RValue("call", inside=inside)
    what = _DESCRIPTIONS.get(inside.type) or inside.type.name.lower().replace("_", " ")
    return RValue("other", [what], inside=inside)


def _name(symbol: RValue) -> str:
    if symbol.inside is None or symbol.inside.type != Type.SYMBOL:
        raise ValueError("a name is not a symbol")
    return str(symbol.inside.names[0])


def _set_attributes(value: RValue, attributes: RValue) -> None:
    value.attributes = {name: with_text(part) for name, part in attributes.pairs()}
    require_sound(value)


def _too_many(limit: int, what: str) -> UnreadableError:
    return UnreadableError(f"is past the limit of {limit:,} {what}")


def _require_room(size: int) -> None:
    require_memory(size, "reading this file", "save a smaller part of the data in R")


def _nested(nodes: list[RValue]) -> RValue:
    branches: list[RValue] = []
    for node in reversed(nodes):
        if node.kind == "list":
            if len(node) > len(branches):
                raise ValueError("a nested list lacks some of its nodes")
            node = RValue("list", [branches.pop() for _ in node.data], node.attributes)
        branches.append(node)
    if len(branches) != 1:
        raise ValueError("a nested list has no single root")
    return branches[0]
