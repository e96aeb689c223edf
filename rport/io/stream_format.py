"""The codes of R's serialization format, as the manual "R Internals" describes it."""

from enum import IntEnum

import numpy as np


class Type(IntEnum):
    """The low byte of the flags that start each item."""

    SYMBOL = 1
    PAIRLIST = 2
    CLOSURE = 3
    ENVIRONMENT = 4
    PROMISE = 5
    CALL = 6
    SPECIAL = 7
    BUILTIN = 8
    STRING = 9
    LOGICAL = 10
    INTEGER = 13
    DOUBLE = 14
    COMPLEX = 15
    CHARACTER = 16
    DOTS = 17
    LIST = 19
    EXPRESSION = 20
    BYTECODE = 21
    EXTERNAL_POINTER = 22
    WEAK_REFERENCE = 23
    RAW = 24
    OBJECT = 25
    COMPACT = 238
    PAIRLIST_WITH_ATTRIBUTES = 239  # This and the next occur only in byte code.
    CALL_WITH_ATTRIBUTES = 240
    BASE_ENVIRONMENT = 241
    EMPTY_ENVIRONMENT = 242
    REPEAT = 243  # As do this and the next.
    REPEATED = 244
    PERSISTENT = 247
    PACKAGE = 248
    NAMESPACE = 249
    BASE_NAMESPACE = 250
    MISSING_ARGUMENT = 251
    UNBOUND = 252
    GLOBAL_ENVIRONMENT = 253
    NULL = 254
    REFERENCE = 255


TYPE_MASK = 0xFF
HAS_CLASS = 1 << 8
HAS_ATTRIBUTES = 1 << 9
HAS_TAG = 1 << 10
LEVELS_SHIFT = 12
"""Above it are the bits whose meaning depends on the type, such as a string's encoding."""
IS_S4 = 1 << 16
LATIN1 = 1 << 14
UTF8 = 1 << 15
ASCII = 1 << 18
REFERENCE_SHIFT = 8
NA_LENGTH = -1
STRING_HEAD = 8
"""The bytes before each string in a binary stream: its flags and its length."""

VECTOR_TYPES = {
    "logical": Type.LOGICAL,
    "integer": Type.INTEGER,
    "double": Type.DOUBLE,
    "complex": Type.COMPLEX,
    "raw": Type.RAW,
    "character": Type.CHARACTER,
    "list": Type.LIST,
}
DTYPES = {"logical": "i4", "integer": "i4", "double": "f8", "complex": "c16", "raw": "u1"}

CHAINS = frozenset({Type.PAIRLIST, Type.CALL, Type.DOTS})
"""Linked cells, each with a value and perhaps a name."""
NAMED_ENVIRONMENTS = frozenset({Type.PERSISTENT, Type.PACKAGE, Type.NAMESPACE})
FIXED_ENVIRONMENTS = {
    Type.BASE_ENVIRONMENT: "base",
    Type.EMPTY_ENVIRONMENT: "R_EmptyEnv",
    Type.BASE_NAMESPACE: "namespace:base",
    Type.GLOBAL_ENVIRONMENT: "R_GlobalEnv",
}
CONSTANTS = frozenset({*FIXED_ENVIRONMENTS, Type.MISSING_ARGUMENT, Type.UNBOUND})
"""Their flags are all that is stored."""

WORKSPACE_MAGIC = b"RDX2\n"


def heads_at_each_byte(block: bytearray) -> np.ndarray:
    """A view whose element i is the head of the string that starts at byte i, as one word."""
    return np.ndarray(max(len(block) - STRING_HEAD + 1, 0), np.uint64, block, strides=(1,))
