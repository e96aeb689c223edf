"""Short LLVM code for what kernels do most: loops over ranges, and reading and writing arrays.

numba writes about a hundred instructions for a loop and thirty for `x[i]`, which LLVM then takes
out again. Writing, parsing and removing them is much of a kernel's compilation. These forms mean
the same, except that a range with a step of 0 is empty and no error.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types

_I64 = ir.IntType(64)
_RANGE, _ITERATOR = types.range_state64_type, types.range_iter64_type
Models = Any  # numba's description of each type's parts.


def short_form(models: Models, operation: Any, signature: Any) -> Callable[..., Any] | None:
    """A function of a builder and the operands that emits an operation, if there is one here."""
    if not signature.args:
        return None
    result, (first, *others) = signature.return_type, signature.args
    if operation is range and result == _RANGE and set(signature.args) == {types.int64}:
        return partial(_range, models)
    if operation == "getiter" and first == _RANGE:
        return partial(_iterator, models)
    if operation == "iternext" and first == _ITERATOR:
        return partial(_next, models, result)
    if operation is len and isinstance(first, types.Array) and first.ndim:
        return lambda builder, values: builder.extract_value(
            shape(models, builder, first, *values), 0
        )
    if operation in (operator.getitem, operator.setitem) and _is_one_item(first, others[0]):
        if operation is operator.getitem:
            return partial(_read, models, first, others[0])
        if isinstance(first.dtype, types.Number) and others[1] == first.dtype:
            return partial(_write, models, first, others[0])
    return None


def shape(models: Models, builder: Any, kind: Any, array: Any) -> Any:
    return models[kind].get(builder, array, "shape")


def _filled(model: Any, builder: Any, **parts: Any) -> Any:
    value = model.get_value_type()(None)
    for name, part in parts.items():
        value = builder.insert_value(value, part, model.get_field_position(name))
    return value


def _range(models: Models, builder: Any, values: Sequence[Any]) -> Any:
    start, stop = (_I64(0), *values) if len(values) == 1 else values[:2]
    step = values[2] if len(values) == 3 else _I64(1)
    return _filled(models[_RANGE], builder, start=start, stop=stop, step=step)


def _iterator(models: Models, builder: Any, values: Sequence[Any]) -> Any:
    start, stop, step = (
        models[_RANGE].get(builder, *values, name) for name in ("start", "stop", "step")
    )
    with builder.goto_entry_block():
        position = builder.alloca(_I64)
    builder.store(start, position)
    return _filled(models[_ITERATOR], builder, iter=position, stop=stop, step=step)


def _next(models: Models, pair: Any, builder: Any, values: Sequence[Any]) -> Any:
    position, stop, step = (
        models[_ITERATOR].get(builder, *values, name) for name in ("iter", "stop", "step")
    )
    current = builder.load(position)
    builder.store(builder.add(current, step, flags=["nsw"]), position)
    is_below = builder.icmp_signed("<", current, stop)
    is_above = builder.icmp_signed(">", current, stop)
    is_falling = builder.and_(builder.icmp_signed("<", step, _I64(0)), is_above)
    is_valid = builder.select(builder.icmp_signed(">", step, _I64(0)), is_below, is_falling)
    return _filled(models[pair], builder, first=current, second=is_valid)


def _is_one_item(array: Any, index: Any) -> bool:
    """Whether an index picks one number or record from a C-ordered array."""
    kinds = _index_kinds(index)
    return (
        isinstance(array, types.Array)
        and isinstance(array.dtype, types.Number | types.Record)
        and array.layout == "C"
        and array.aligned
        and len(kinds) == array.ndim
        and all(kind in (types.int64, types.uint64) for kind in kinds)
    )


def _index_kinds(index: Any) -> list[Any]:
    kinds = index if isinstance(index, types.BaseTuple) else [index]
    return [types.unliteral(kind) for kind in kinds]


def _address(models: Models, kind: Any, index: Any, builder: Any, array: Any, at: Any) -> Any:
    offset = None
    for axis, position_kind in enumerate(_index_kinds(index)):
        length = builder.extract_value(shape(models, builder, kind, array), axis)
        position = builder.extract_value(at, axis) if isinstance(index, types.BaseTuple) else at
        if position_kind.signed:
            from_end = builder.icmp_signed("<", position, _I64(0))
            position = builder.select(from_end, builder.add(position, length), position)
        offset = position if offset is None else builder.add(builder.mul(offset, length), position)
    return builder.gep(models[kind].get(builder, array, "data"), [offset])


def _read(models: Models, kind: Any, index: Any, builder: Any, values: Sequence[Any]) -> Any:
    address = _address(models, kind, index, builder, *values)
    return models[kind.dtype].load_from_data_pointer(builder, address)


def _write(models: Models, kind: Any, index: Any, builder: Any, values: Sequence[Any]) -> None:
    builder.store(values[2], _address(models, kind, index, builder, *values[:2]))
