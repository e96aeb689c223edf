"""R's code as a tree, and its text. Nothing here evaluates anything."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Symbol:
    """A name. The empty name is an argument that was left out, as in ``x[, 1]``."""

    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    """A literal. None is NULL, an int is R's integer, a float its double, and NaN its NA."""

    value: bool | int | float | str | None
    text: str


@dataclass(frozen=True, slots=True)
class Verbatim:
    """Python's own code for an argument, which is shown as it was written."""

    text: str


@dataclass(frozen=True, slots=True)
class Call:
    """A function or an operator with its arguments, each with its name or with ""."""

    head: "Code"
    arguments: "Sequence[tuple[str, Code]]"


Code: TypeAlias = Symbol | Constant | Verbatim | Call

ELIDED = Symbol("...")
"""Stands for what has no short text, such as the data that ``do.call`` writes into a call."""

NAME_PATTERN = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
SIGN = "unary + -"
_SPECIAL = "%any%"
# From the loosest to the tightest, as in R's ?Syntax.
_OPERATORS = (
    ("=",),
    ("<-", "<<-"),
    ("~",),
    ("|", "||"),
    ("&", "&&"),
    ("!",),
    ("==", "!=", "<", ">", "<=", ">="),
    ("+", "-"),
    ("*", "/"),
    (_SPECIAL,),
    (":",),
    (SIGN,),
    ("^",),
    ("$", "@", "::", ":::"),
)
_PRECEDENCE = {name: level for level, names in enumerate(_OPERATORS, 1) for name in names}
_UNSPACED = ("/", "^", ":", "$", "@", "::", ":::")
PREFIXES = ("-", "+", "!", "~")


def precedence(operator: str) -> int:
    """How tightly an operator binds, or 0 for any other name."""
    return _PRECEDENCE.get(_SPECIAL if operator.startswith("%") else operator, 0)


def text_constant(text: str) -> Constant:
    return Constant(text, json.dumps(text, ensure_ascii=False))


def deparse(code: Code) -> str:
    """R's text for `code`, on one line."""
    match code:
        case Symbol(name):
            return name if not name or re.fullmatch(NAME_PATTERN, name) else f"`{name}`"
        case Constant(_, text) | Verbatim(text):
            return text
    name = code.head.name if isinstance(code.head, Symbol) else ""
    match name, list(code.arguments):
        case "function", [(_, Call(_, parameters)), (_, body), *_]:
            listed = [
                deparse(Symbol(label)) if default == Symbol("") else _argument(label, default)
                for label, default in parameters
            ]
            return f"function({', '.join(listed)}) {deparse(body)}"
        case "function", [_, (_, body), *_]:
            return f"function() {deparse(body)}"
    parts = [_argument(label, argument) for label, argument in code.arguments]
    match name, parts:
        case _, [left, right] if precedence(name):
            return f"{left}{name}{right}" if name in _UNSPACED else f"{left} {name} {right}"
        case _, [operand] if name in PREFIXES:
            return name + operand
        case "[" | "[[", [owner, *indices]:
            return f"{owner}{name}{', '.join(indices)}{']' * len(name)}"
        case "(", [inside]:
            return f"({inside})"
        case "{", _:
            return f"{{ {'; '.join(parts)} }}"
        case "if", [condition, *branches] if 1 <= len(branches) <= 2:
            return f"if ({condition}) {' else '.join(branches)}"
        case "for", [variable, values, step]:
            return f"for ({variable} in {values}) {step}"
        case "while", [condition, step]:
            return f"while ({condition}) {step}"
    head = "FUN" if code.head == ELIDED else deparse(code.head)
    return f"{head}({', '.join(parts)})"


def _argument(label: str, code: Code) -> str:
    return f"{deparse(Symbol(label))} = {deparse(code)}" if label else deparse(code)
