"""Reading the items of R's serialization, within the stated limits.

R's values can be nested far deeper than Python may recurse. So each method that needs an item
yields the step that reads it, and `Parser.read` keeps the unfinished steps on a list of its own.
"""

from collections import defaultdict, deque
from collections.abc import Generator
from typing import Any, TypeAlias

from rport.io import limits
from rport.io import stream_format as stream
from rport.io.compact import expand
from rport.io.language import with_text
from rport.io.soundness import require_sound
from rport.io.sources import AsciiSource, BinarySource
from rport.io.stream_bytecode import BytecodeReader
from rport.io.stream_format import Type
from rport.io.stream_items import Steps, holding, name_of, new_value, set_attributes
from rport.io.stream_vectors import ATOMIC_KINDS, VectorReader, too_many
from rport.io.values import NULL, Inside, RValue, UnreadableError

_Function: TypeAlias = tuple[memoryview, int, RValue]
"""Its bytes, the number of objects in it, and its value."""

# Plain integers are quicker to look up and compare than members of an enumeration.
_NULL, _REFERENCE, _LIST = int(Type.NULL), int(Type.REFERENCE), int(Type.LIST)
_NAMED_CELL = Type.PAIRLIST | stream.HAS_TAG
# A recording holds code and other objects as one string with such a class.
_MARKS = {(f"rport_{kind}",): kind for kind in ("call", "formula", "function", "other")}
# And a deeply nested list as its nodes, parents first, each with NULL in its children's places.
_NESTED_MARK = ("rport_nested",)
_START_OF_FUNCTION = 256  # Bytes by which a function is looked up among the earlier ones.
_MOST_ALIKE = 16
_ELEMENTS_BETWEEN_RUNS = 64


class Parser(VectorReader):
    """Reads whole values: lists, code and environments, and the vectors in them.

    With `as_stored`, what the recorder has marked as code or as a nested list is left as it is.
    """

    def __init__(
        self, source: BinarySource | AsciiSource, encoding: str, *, as_stored: bool = False
    ) -> None:
        super().__init__(source, encoding)
        self._as_stored = as_stored
        self._references: list[RValue] = []
        self._functions: dict[tuple[int, bytes], deque[_Function]] = defaultdict(
            lambda: deque(maxlen=_MOST_ALIKE)
        )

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

    def _item(self, flags: int | None = None) -> RValue | Steps:
        """The next value if it holds no others, or else the steps that read it."""
        flags = self.source.integer() if flags is None else flags
        code = flags & stream.TYPE_MASK
        self.objects += 1
        if self.objects > limits.MAX_OBJECTS:
            raise too_many(limits.MAX_OBJECTS, "objects")
        if code == _NULL:
            return NULL
        if code == _REFERENCE:
            return self._referenced(flags >> stream.REFERENCE_SHIFT or self.source.integer())
        if kind := ATOMIC_KINDS.get(code):
            vector = self.vector(kind)
            return self._finished(vector, flags) if flags & stream.HAS_ATTRIBUTES else vector
        if code == _LIST:
            return self._list(flags)
        if code == Type.SYMBOL:
            self._references.append(symbol := new_value(code, names=self.texts(1)))
            return symbol
        if code in stream.CONSTANTS:
            return new_value(code)
        if code in stream.NAMED_ENVIRONMENTS:
            self.source.integer()
            self._references.append(named := new_value(code, names=self.vector("character").data))
            return named
        if code in stream.CHAINS:
            return self._chain(flags)
        return self._function(flags) if code == Type.CLOSURE else self._composite(flags)

    def _referenced(self, number: int) -> RValue:
        if not 1 <= number <= len(self._references):
            raise ValueError("a value refers to one that is not there")
        found = self._references[number - 1]
        if found.kind == "call":  # A name is stored once, however often it is used.
            self.spend(len(name_of(found)))
        return found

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
            name = name_of(tag if isinstance(tag, RValue) else (yield tag))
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
        value = holding(inside)
        if flags & stream.HAS_ATTRIBUTES:
            set_attributes(value, (yield self._item()))
        while True:
            inside.names.append(name_of((yield self._item())) if flags & stream.HAS_TAG else "")
            inside.levels.append(flags >> stream.LEVELS_SHIFT)
            inside.parts.append((yield self._item()))
            flags = self.source.integer()
            if flags & (stream.TYPE_MASK | stream.HAS_ATTRIBUTES) != Type.PAIRLIST:
                inside.rest = yield self._item(flags)
                return value

    def _composite(self, flags: int) -> Steps:
        code = flags & stream.TYPE_MASK
        value = new_value(code)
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
                set_attributes(value, (yield self._item()))
                return value
            case Type.COMPACT:
                parts += [(yield self._item()), (yield self._item()), (yield self._item())]
                if vector := expand(parts[0], parts[1], self.spend, self.spend_strings):
                    set_attributes(vector, parts[2])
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
                parts.append((yield BytecodeReader(self, self._item).source_code()))
            case Type.OBJECT:
                pass
            case _:
                raise ValueError(f"{code} is not the type of a value")
        return (yield from self._finished(value, flags))

    def _elements(self) -> Generator[Any, RValue, list[RValue]]:
        length = self.source.integer()
        self.spend_elements(length)
        elements: list[RValue] = []
        while len(elements) < length:
            elements += self.run_of_vectors(length - len(elements))
            for _ in range(min(length - len(elements), _ELEMENTS_BETWEEN_RUNS)):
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
                self.objects += objects
                return function
        return self._new_function(flags, memoryview(block)[at:], self.source, alike)

    def _new_function(
        self, flags: int, ahead: memoryview, source: BinarySource, alike: deque[_Function]
    ) -> Steps:
        start, objects, references = source.position(), self.objects, len(self._references)
        function = yield self._composite(flags)
        size = source.position() - start
        # The same bytes would make a new environment, if these made one.
        if size <= len(ahead) and references == len(self._references):
            alike.append((ahead[:size], self.objects - objects, function))
        return function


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
