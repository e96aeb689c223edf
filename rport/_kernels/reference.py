"""A named tuple of arrays that steps pass to each other as one pointer.

numba passes a tuple as all its arrays' parts, some eighty values for ten arrays, and takes long to
compile each such call. Once the steps are inlined, the machine code is the same either way.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_getattr_generic, models, register_model

from rport._kernels.numba_private import on_stack, type_attributes

_I32 = ir.IntType(32)


class _Reference(types.Type):
    def __init__(self, target: Any) -> None:
        super().__init__(f"rport_reference({target})")
        self.target = target


@register_model(_Reference)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.target).get_value_type().as_pointer())


@intrinsic
def by_reference(context: Any, fields: Any) -> Any:
    """The tuple, with the same attributes, until the kernel returns. For borrowing kernels only."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return on_stack(builder, values[0])

    return _Reference(fields)(fields), emit


type_attributes(_Reference, lambda kind, name: kind.target[kind.target.fields.index(name)])


@lower_getattr_generic(_Reference)
def _field(context: Any, builder: Any, kind: _Reference, pointer: Any, name: str) -> Any:
    return builder.load(builder.gep(pointer, [_I32(0), _I32(kind.target.fields.index(name))]))
