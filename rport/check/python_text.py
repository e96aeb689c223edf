"""An argument's R code as Python, for the report: either right, or a gap that cannot run.

The text assumes ``import numpy as np`` and ``import rport as r``, and that the port has the
script's variables under the same names, with its matrices and data frames as DataFrames. R's value
for an argument only chooses among spellings. It is never pasted in place of the code.
"""

import ast
import inspect
import keyword
import math
import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rport._core.language import Call, Code, Constant, Symbol
from rport._core.parsing import parse_whole
from rport._core.registry import RFunction
from rport.check.functions import find_function
from rport.check.recording import Argument
from rport.io.values import RValue

_OPERATORS = {"+": "+", "-": "-", "*": "*", "/": "/", "^": "**", "%%": "%", "%/%": "//"}
_ELEMENTWISE = ("abs", "sqrt", "exp", "log", "log2", "log10", "log1p")
_EXTENTS = {"nrow": "len({})", "ncol": "{}.shape[1]"}
_CONSTANTS = {"T": "True", "F": "False", "pi": "np.pi", "Inf": "np.inf", "NaN": "np.nan"}
_ONLY_IN_R = re.compile(r"\.|\.\..*|NA_\w+_|letters|LETTERS|month\.\w+|\.Machine")
_NUMBER = re.compile(r"\d[\d.]*(e[+-]\d+)?")
_MODULES = ("r", "np", "pd")
_LONGEST_LIST = 8

Arguments = Sequence[tuple[str, Code]]


class _GapError(Exception):
    """The code has no sure counterpart in Python."""


class _Shape(Enum):
    """What is known of the value that some code gave in R."""

    UNKNOWN = auto()
    SCALAR = auto()
    BARE_VECTOR = auto()
    BARE_MATRIX = auto()
    ONE_ROW = auto()
    DATA_FRAME = auto()


class Parameters(NamedTuple):
    """The names that a function can be given, and whether it takes others too."""

    names: tuple[str, ...]
    takes_more: bool
    dots_first: bool

    def is_first(self, name: str) -> bool:
        """Whether R's leading argument is ours too, whatever R calls it."""
        return not name or not (self.dots_first or name in self.names[1:])

    def full_name(self, name: str) -> str | None:
        """As in R, a name may be abbreviated unless it comes after the dots."""
        if name in self.names or not name:
            return name
        matches = [full for full in self.names if full.startswith(name)]
        return matches[0] if len(matches) == 1 and not self.dots_first else None


@cache
def parameters_of(function: Callable[..., Any]) -> Parameters:
    listed = list(inspect.signature(function).parameters.values())
    kinds = [parameter.kind for parameter in listed]
    dots, more = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
    names = tuple(parameter.name for parameter in listed if parameter.kind not in (dots, more))
    return Parameters(names, more in kinds, kinds[:1] == [dots])


def argument_text(argument: Argument) -> str:
    value = argument.value
    if value.kind == "function":
        function = find_function(value.data[0])
        is_named = re.fullmatch(r"na\.\w+", value.data[0])
        if function or is_named:
            return f"r.{function.python_name}" if function else repr(value.data[0])
    if value.kind == "formula" and argument.written.startswith("~"):
        return repr(value.data[0])
    if value.kind == "double" and len(value) == 1 and _NUMBER.fullmatch(argument.written):
        return _literal(float(value.data[0]))  # R's text for a number has only 15 of its digits.
    return _translated(argument.written, _shape(value))


def call_line(declared: RFunction, arguments: list[tuple[str, str]]) -> str:
    """The call of a function with these keywords ("" for none) and texts."""
    texts = [_keyword_text(name, text) for name, text in arguments]
    if _is_order_lost(declared, [name for name, _ in arguments]):
        return f"r.{declared.python_name}({gap(', '.join(texts))})"
    order = sorted(range(len(texts)), key=lambda at: bool(arguments[at][0]))
    return f"r.{declared.python_name}({', '.join(texts[at] for at in order)})"


def _is_order_lost(declared: RFunction, names: list[str]) -> bool:
    """Python wants the keywords last, but the dots' order counts, as in ``table(a = x, y)``."""
    parameters = parameters_of(declared.function)
    is_named = [bool(name) for name in names if name not in parameters.names]
    return parameters.dots_first and is_named != sorted(is_named)


def _keyword_text(name: str, text: str) -> str:
    if not name:
        return text
    is_usable = name.isidentifier() and not keyword.iskeyword(name)
    return f"{name}={text}" if is_usable else f"**{{{name!r}: {text}}}"


def gap(code: str) -> str:
    """R's code, marked for the reader to translate. A line that holds it is a syntax error."""
    return f"<R: {' '.join(code.split())}>"


def _shape(value: RValue) -> _Shape:
    if "data.frame" in value.classes:
        return _Shape.DATA_FRAME
    if value.kind not in ("logical", "integer", "double", "character"):
        return _Shape.UNKNOWN
    if len(value.shape) == 2 and value.shape[0] == 1:
        return _Shape.ONE_ROW
    if not value.attributes:
        return _Shape.SCALAR if len(value) == 1 else _Shape.BARE_VECTOR
    return _Shape.BARE_MATRIX if value.attributes.keys() == {"dim"} else _Shape.UNKNOWN


@lru_cache(maxsize=4096)
def _translated(written: str, shape: _Shape) -> str:
    try:
        text = _python(parse_whole(written), shape)
        return ast.unparse(ast.parse(text, mode="eval"))  # This drops needless brackets.
    except (_GapError, SyntaxError, ValueError):
        return gap(written)


def _python(code: Code, shape: _Shape = _Shape.UNKNOWN) -> str:
    """Text that can stand as an operand, with brackets around it where it needs any."""
    match code:
        case Constant(value):
            return _literal(value)
        case Symbol(name):
            return _CONSTANTS.get(name) or _variable(name)
        case Call(Symbol("("), [("", inside)]):
            return _python(inside, shape)
        case Call(Symbol("-" | "+" as sign), [("", operand)]):
            return f"({sign}{_operand(operand, shape)})"
        case Call(Symbol(name), [("", left), ("", right)]) if name in _OPERATORS:
            # R recycles a vector down the columns, where pandas would match it to their names.
            if not (shape is _Shape.SCALAR or _is_scalar(left) or _is_scalar(right)):
                raise _GapError
            return f"({_operand(left, shape)} {_OPERATORS[name]} {_operand(right, shape)})"
        case Call(Symbol(":"), [("", first), ("", last)]):
            return _range(code, first, last)
        case Call(Symbol("c"), parts) if parts and all(_is_constant(*part) for part in parts):
            texts = [_python(part) for _, part in parts]
            return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"
        case Call(Symbol("c"), _) if numbers := _whole_numbers(code):
            return repr(numbers)
        case Call(Symbol("$"), [(_, owner), (_, Symbol(name))]):
            return f"{_python(owner)}[{name!r}]"  # As an attribute, `size` would be pandas' own.
        case Call(Symbol("[["), [(_, owner), ("", Constant(str(name)))]):
            return f"{_python(owner)}[{name!r}]"
        case Call(Symbol("["), [(_, owner), *indices]):
            return _indexed(_python(owner), indices, shape)
        case Call(Symbol("t"), [("", table)]) if shape is not _Shape.ONE_ROW:
            return f"{_python(table)}.T"  # R makes one row of a vector, which `.T` does not.
        case Call(Symbol(name), [("", operand)]) if name in _ELEMENTWISE:
            return f"np.{name}({_python(operand, shape)})"
        case Call(Symbol(name), [("", table)]) if name in _EXTENTS:
            return _EXTENTS[name].format(_python(table))
        case Call(Symbol(name), arguments):
            return _rport_call(find_function(name), arguments)
        case Call(Call(Symbol("::"), [(_, Symbol(package)), (_, Symbol(name))]), arguments):
            return _rport_call(find_function(name, package), arguments)
    raise _GapError


def _literal(value: bool | float | str | None) -> str:
    if not isinstance(value, float):
        return repr(value)
    if not math.isfinite(value):
        return "np.nan" if math.isnan(value) else "np.inf"
    return repr(value).removesuffix(".0")


def _variable(name: str) -> str:
    spelled = name.replace(".", "_")
    if not spelled.isidentifier() or _ONLY_IN_R.fullmatch(name):
        raise _GapError
    return f"{spelled}_" if keyword.iskeyword(spelled) or spelled in _MODULES else spelled


def _operand(code: Code, shape: _Shape) -> str:
    """In arithmetic, Python's list would repeat itself."""
    text = _python(code, shape if shape is _Shape.SCALAR else _Shape.UNKNOWN)
    return f"np.array({text})" if text.startswith("[") else text


def _is_constant(name: str, code: Code) -> bool:
    match code:
        case Call(Symbol("-"), [("", Constant(float() | int()))]):
            return not name
    return not name and isinstance(code, Constant) and code.value is not None


def _is_scalar(code: Code) -> bool:
    match code:
        case Call(Symbol(name), arguments) if name in (*_OPERATORS, *_ELEMENTWISE, "("):
            return all(_is_scalar(part) for _, part in arguments)
        case Call(Symbol(name), _):
            return name in _EXTENTS
    return isinstance(code, Constant) or code == Symbol("pi")


def _whole_numbers(code: Code) -> list[int] | None:
    """The value of code that is made of whole numbers, ``c``, ``:`` and minus signs alone."""
    match code:
        case Constant(float(number) | int(number)) if number % 1 == 0 and type(number) is not bool:
            return [int(number)]
        case Call(Symbol("(" | "-" | "c" | ":" as name), arguments) if arguments:
            parts = [None if label else _whole_numbers(part) for label, part in arguments]
            numbers = [number for part in parts for number in part or ()]
            if not all(parts) or (name == "-" and len(parts) > 1):
                return None
            if name != ":":
                return [-number for number in numbers] if name == "-" else numbers
            if len(numbers) == 2 and abs(numbers[1] - numbers[0]) < 10**6:
                step = 1 if numbers[0] <= numbers[1] else -1
                return list(range(numbers[0], numbers[1] + step, step))
    return None


def _range(code: Code, first: Code, last: Code) -> str:
    if numbers := _whole_numbers(code):
        if len(numbers) <= _LONGEST_LIST:
            return repr(numbers if len(numbers) > 1 else numbers[0])
        step = numbers[1] - numbers[0]
        return f"np.arange({numbers[0]}, {numbers[-1] + step}{', -1' if step < 0 else ''})"
    start, end = _rising(first, last)
    return f"np.arange({start}, {end} + 1)"


def _rising(first: Code, last: Code) -> tuple[int, str]:
    """The ends of ``1:k`` or ``2:ncol(x)``. Any other range might run downwards."""
    start = _whole_numbers(first)
    is_whole = isinstance(last, Symbol) or (_is_scalar(last) and "/" not in _python(last))
    if start not in ([1], [2]) or not is_whole:
        raise _GapError
    return start[0], _python(last, _Shape.SCALAR)


def _indexed(owner: str, indices: Arguments, shape: _Shape) -> str:
    drops = True
    match indices:
        case [*indices, ("drop", Constant(False) | Symbol("F"))]:
            drops = False
    match indices:
        case [("", columns)] if shape is _Shape.DATA_FRAME:
            rows, drops = Symbol(""), False
        case [("", elements)] if shape in (_Shape.BARE_VECTOR, _Shape.SCALAR):
            flat = f"np.ravel({owner}, order='F')"
            return f"{flat}[{_positions(elements, f'np.size({owner})', drops=True)}]"
        case [("", rows), ("", columns)]:
            drops &= shape is not _Shape.DATA_FRAME  # One row of a data frame stays a table.
        case _:
            raise _GapError
    if names := _names(columns):
        by_name = f"{owner}[{names[0] if len(names) == 1 and drops else names!r}]"
        return by_name if rows == Symbol("") else f"{by_name}.iloc[{_rows(rows, owner, drops)}]"
    numbers = _whole_numbers(columns) or [0]
    if shape is _Shape.DATA_FRAME and rows == Symbol("") and max(numbers) < -1:
        return f"{owner}.drop(columns={owner}.columns[{[-number - 1 for number in numbers]}])"
    table = f"np.asarray({owner})" if shape is _Shape.BARE_MATRIX else f"{owner}.iloc"
    down, across = _rows(rows, owner, drops), _positions(columns, f"{owner}.shape[1]", drops=drops)
    if shape is _Shape.BARE_MATRIX and ":" not in down + across:
        return f"{table}[{down}][:, {across}]"  # numpy would pair two lists of positions.
    return f"{table}[{down}, {across}]"


def _rows(index: Code, owner: str, drops: bool) -> str:
    return _positions(index, f"len({owner})", drops=drops)


def _names(index: Code) -> list[str] | None:
    match index:
        case Constant(str(name)):
            return [name]
        case Call(Symbol("c"), parts) if parts:
            names = [_names(part) for _, part in parts]
            return [name for some in names for name in some or ()] if all(names) else None
    return None


def _positions(index: Code, extent: str, *, drops: bool) -> str:
    """An index from 0. A variable could hold numbers, names or flags, so it is a gap."""
    if index == Symbol(""):
        return ":"
    numbers = _whole_numbers(index)
    if numbers is None:
        match index:
            case Call(Symbol(":"), [("", first), ("", last)]):
                start, end = _rising(first, last)
                return f"{start - 1 or ''}:{end}"
        raise _GapError
    places = [abs(number) - 1 for number in numbers]
    is_run = places == list(range(places[0], places[-1] + 1))
    if max(numbers) < 0:
        is_head = is_run and places[0] == 0
        return f"{len(places)}:" if is_head else f"np.delete(np.arange({extent}), {places})"
    if min(numbers) <= 0:
        raise _GapError
    if len(places) == 1 and drops:
        return str(places[0])
    return f"{places[0] or ''}:{places[-1] + 1}" if is_run else repr(places)


def _rport_call(declared: RFunction | None, arguments: Arguments) -> str:
    if declared is None:
        raise _GapError
    parameters = parameters_of(declared.function)
    names = [name.rstrip(".").replace(".", "_") for name, _ in arguments]
    names = [parameters.full_name(name) or name for name in names]
    by_name = dict.fromkeys(filter(None, names))
    try:
        inspect.signature(declared.function).bind(*[None] * names.count(""), **by_name)
    except TypeError:
        raise _GapError from None
    texts = [_passed(code) for _, code in arguments]
    return call_line(declared, list(zip(names, texts, strict=True)))


def _passed(code: Code) -> str:
    function = find_function(code.name) if isinstance(code, Symbol) else None
    return f"r.{function.python_name}" if function and function.passable else _python(code)
