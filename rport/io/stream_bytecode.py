"""Reading compiled code in R's serialization, of which only the source is kept."""

from collections.abc import Callable

from rport.io import stream_format as stream
from rport.io.stream_format import Type
from rport.io.stream_items import Steps, holding, name_of, set_attributes
from rport.io.stream_vectors import ATOMIC_KINDS, VectorReader
from rport.io.values import NULL, Inside, RValue

_CELLS_IN_BYTECODE = {
    Type.PAIRLIST: Type.PAIRLIST,
    Type.CALL: Type.CALL,
    Type.PAIRLIST_WITH_ATTRIBUTES: Type.PAIRLIST,
    Type.CALL_WITH_ATTRIBUTES: Type.CALL,
}
_ITEMS_IN_CELL = {int(code): 1 + (code != plain) for code, plain in _CELLS_IN_BYTECODE.items()}
# Plain integers are quicker to look up and compare than members of an enumeration.
_NULL, _REFERENCE, _PAIRLIST = int(Type.NULL), int(Type.REFERENCE), int(Type.PAIRLIST)
_BYTECODE, _REPEAT, _REPEATED = int(Type.BYTECODE), int(Type.REPEAT), int(Type.REPEATED)


class BytecodeReader:
    """`item` is how the parser reads the next ordinary item, given its flags if they were read."""

    def __init__(self, reader: VectorReader, item: Callable[..., RValue | Steps]) -> None:
        self._reader = reader
        self._source = reader.source
        self._item = item

    def source_code(self) -> Steps:
        """The code that was compiled, which is the first constant. R compiles it again."""
        repeated: dict[int, RValue] = {}
        self._source.integer()  # How many of its calls are repeated.
        yield self._item()
        count = self._source.integer()
        source = (yield self._constant(repeated, self._source.integer())) if count > 0 else NULL
        yield self._pass_over(count - 1)
        return source

    def _pass_over(self, constants: int) -> Steps:
        """Read past constants that are not kept, which are most of a file that holds a ggplot.

        A count of what is still to come is all that this needs. An item that a later one may refer
        to, such as a symbol, is read as usual.
        """
        integer, spend = self._source.integer, self._reader.spend
        items = 0
        while items or constants > 0:
            spend(4)
            flags = integer()
            if not items:
                constants -= 1
                if flags == _REPEATED:
                    _, flags = self._source.two_integers()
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
            elif code in ATOMIC_KINDS:
                self._reader.vector(ATOMIC_KINDS[code])
                items += has_attributes
            else:
                yield self._item(flags)
        return NULL

    def _constant(self, repeated: dict[int, RValue], code: int) -> RValue | Steps:
        self._reader.spend(4)
        if code == _BYTECODE:
            raise ValueError("compiled code does not start with its source")
        if code == _REPEAT:
            return repeated[self._source.integer()]
        number = None
        if code == _REPEATED:
            number, code = self._source.two_integers()
        return self._cells(repeated, code, number) if code in _CELLS_IN_BYTECODE else self._item()

    def _cells(self, repeated: dict[int, RValue], code: int, number: int | None) -> Steps:
        """A call or pairlist in compiled code. Plain cells join the first, as in any chain."""
        integer = self._source.integer
        inside = Inside(_CELLS_IN_BYTECODE[code])  # type: ignore[index]
        value = holding(inside)
        if code != inside.type:
            set_attributes(value, (yield self._item()))
        while True:
            tag = yield self._item()
            inside.names.append(name_of(tag) if tag else "")
            inside.levels.append(0)
            inside.parts.append((yield self._constant(repeated, integer())))
            if (code := integer()) != _PAIRLIST:
                break
        inside.rest = yield self._constant(repeated, code)
        if number is not None:
            repeated[number] = value
        return value
